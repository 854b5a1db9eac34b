"""The components that partial least squares finds, and the fit that they make."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array, read_only
from algorithms.regression.model import Fit


class Component(NamedTuple):
    """In centred and, if so chosen, scaled units."""

    direction: Array
    """w, which acts on what earlier components left of x."""
    rotation: Array
    """Gives the same score from x itself."""
    loading: Array
    slope: Array
    """q, for each target."""
    x_share: float
    y_share: float
    """The share of the variance that it explains."""


@dataclass(frozen=True, eq=False, kw_only=True)
class PLSFit(Fit):
    parts: tuple[Component, ...]
    x_units: tuple[Array, Array]
    y_units: tuple[Array, Array]
    """Each is a mean and a scale."""

    def _stacked(self, name: str) -> Array:
        rows = [getattr(part, name) for part in self.parts]
        return read_only(np.reshape(rows, (len(rows), self.basis.count)))

    @property
    def components(self) -> Array:
        return self._stacked("direction")

    def centred(self, X: Array) -> Array:
        return (self.basis.powers(X) - self.x_units[0]) / self.x_units[1]

    def transform(self, X: ArrayLike) -> Array:
        """The scores t, with a column for each component."""
        return self.centred(self._rows(X)) @ self._stacked("rotation").T
