"""A support vector classifier: f(x) = Σ αᵢyᵢκ(xᵢ, x) + b."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.hyperplane import Hyperplane
from algorithms.core.model import Classifier
from algorithms.kernel.kernels import Kernel, Linear


class Basis(NamedTuple):
    """What every model of one run shares."""

    kernel: Kernel
    origin: Array
    columns: Array
    """The training points as columns, measured from ``origin``."""
    signs: Array
    box: Array
    """Each alpha's upper limit."""


@dataclass(frozen=True, eq=False)
class SupportModel(Classifier):
    basis: Basis
    alpha: Array
    """One for every training row; 0 unless it is a support vector."""
    offset: float
    """b, for points measured from ``basis.origin``."""

    @property
    def n_features(self) -> int:
        return len(self.basis.origin)

    @cached_property
    def support(self) -> Array:
        return read_only(np.flatnonzero(self.alpha))

    @property
    def bound(self) -> Array:
        """For each of ``support``, whether its alpha is at the upper limit."""
        return self.alpha[self.support] >= self.basis.box[self.support]

    @cached_property
    def _expansion(self) -> tuple[Array, Array]:
        rows = self.support
        return self.basis.columns[:, rows], self.alpha[rows] * self.basis.signs[rows]

    @cached_property
    def plane(self) -> Hyperplane | None:
        """The boundary in the input space, which only the linear kernel has."""
        if not isinstance(self.basis.kernel, Linear):
            return None
        vectors, weights = self._expansion
        return Hyperplane(read_only(vectors @ weights), self.offset, self.basis.origin)

    @property
    def coef(self) -> Array:
        if self.plane is None:
            raise AttributeError("coef exists only for the linear kernel")
        return self.plane.coef

    @property
    def intercept(self) -> float:
        return self.offset if self.plane is None else self.plane.intercept

    @property
    def surface_cost(self) -> int:
        return 0 if self.basis.kernel.has_shortcut else len(self.support)

    def _output(self, X: Array) -> Array:
        if self.plane is not None:
            return self.plane.at(X)
        return self.basis.kernel.combine(*self._expansion, (X - self.basis.origin).T) + self.offset

    def _surface(self, xs: Array, ys: Array) -> Array:
        if self.plane is not None:
            return self.plane.surface(xs, ys)
        x0, y0 = self.basis.origin
        return self.basis.kernel.surface(*self._expansion, xs - x0, ys - y0) + self.offset
