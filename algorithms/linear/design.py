"""The rows that a linear model's weights multiply."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.hyperplane import Hyperplane


class Design(NamedTuple):
    rows: Array
    """One for each active point. The last weight is the intercept."""
    ridge: Array | None
    """The penalty's Hessian or, where that is all it has, its diagonal."""
    read: Callable[[Array], Any]
    """The function of x that some weights stand for."""
    steadier: Callable[[], tuple["Design", Array]] | None = None
    """The same in well-conditioned weights ``u``, and ``T`` such that ``w = T u``."""

    @property
    def size(self) -> int:
        return self.rows.shape[1]

    def standardised(self) -> tuple["Design", Array]:
        return self.steadier() if self.steadier else (self, np.eye(self.size))

    def pull(self, w: Array) -> Array:
        """The penalty's gradient, for a vector of weights or for rows of them."""
        if self.ridge is None:
            return np.zeros_like(w)
        return w * self.ridge if self.ridge.ndim == 1 else w.dot(self.ridge)

    def penalty(self, w: Array) -> float:
        return 0.0 if self.ridge is None else float(np.vdot(self.pull(w), w)) / 2


def plain(data: Data, penalty: float) -> Design:
    """The features as they are, with ``penalty·‖w‖² / 2``. Weights read as a ``Hyperplane``."""

    def in_units(origin: Array, unit: Array) -> Design:
        rows = np.empty((len(data.active), data.features + 1), order="F")
        rows[:, -1] = 1
        np.subtract(data.of_active(data.X), origin, out=rows[:, :-1])
        rows[:, :-1] /= unit
        ridge = np.concatenate([penalty / unit**2, [0.0]]) if penalty else None
        return Design(rows, ridge, lambda w: Hyperplane(w[:-1] / unit, float(w[-1]), origin))

    def steadier() -> tuple[Design, Array]:
        mean, variance = data.moments
        unit = np.sqrt(variance + penalty)
        unit[unit == 0] = 1.0
        to_raw = np.diag(np.concatenate([1 / unit, [1.0]]))
        to_raw[-1, :-1] = -mean / unit
        return in_units(mean, unit), to_raw

    return in_units(np.zeros(data.features), np.ones(data.features))._replace(steadier=steadier)
