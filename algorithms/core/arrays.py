"""Array types, and the read-only views that keep recorded history from changing."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def read_only(values: ArrayLike) -> Array:
    view = np.asarray(values).view()
    view.setflags(write=False)
    return view
