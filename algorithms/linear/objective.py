"""The loss of a linear model: a mean of pointwise losses of w·x + b, plus a penalty on w."""

from abc import abstractmethod
from functools import cached_property
from typing import Self

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.hyperplane import Hyperplane
from algorithms.optimise.objective import BatchGradient, Objective


class LinearObjective(Objective):
    """The weights are ``(w, b)`` on the features ``(x − origin) / unit``.

    The loss is the weighted mean of the pointwise losses plus ``penalty·‖coef‖² / 2``.
    """

    curvature: float
    """The greatest second derivative of the pointwise loss."""

    def __init__(
        self, data: Data, penalty: float = 0.0, units: tuple[Array, Array] | None = None
    ) -> None:
        self.data, self.penalty, self.size = data, penalty, data.features + 1
        self.origin: Array = units[0] if units else np.zeros(data.features)
        self.unit: Array = units[1] if units else np.ones(data.features)
        rows = data.active if data.weighted else slice(None)
        self.design = np.ones((len(data.active), self.size), order="F")
        np.subtract(data.X[rows], self.origin, out=self.design[:, :-1])
        self.design[:, :-1] /= self.unit
        self.targets = self.target_of(data)[rows]
        self.shares = data.weights[rows] / data.weights.sum()
        self.ridge = np.append(penalty / self.unit**2, 0.0)

    @abstractmethod
    def target_of(self, data: Data) -> Array: ...

    @abstractmethod
    def pointwise(self, z: Array, targets: Array) -> Array:
        """Each point's loss at the score ``z``."""

    @abstractmethod
    def slope(self, z: Array, targets: Array) -> Array:
        """The derivative of ``pointwise`` in ``z``."""

    @abstractmethod
    def bend(self, z: Array) -> Array:
        """The second derivative of ``pointwise`` in ``z``."""

    @property
    def spread(self) -> float:
        """The natural size of ``slope``, against which a gradient counts as small."""
        return 1.0

    def plane(self, w: Array) -> Hyperplane:
        return Hyperplane(w[:-1] / self.unit, float(w[-1]), self.origin)

    def loss(self, w: Array) -> float:
        mean = self.shares.dot(self.pointwise(self.design.dot(w), self.targets))
        return float(mean + (self.ridge * w).dot(w) / 2 if self.penalty else mean)

    @cached_property
    def _shared_design(self) -> Array:
        return self.design * self.shares[:, None]

    def gradient(self, w: Array) -> Array:
        gradient = self.slope(self.design.dot(w), self.targets).dot(self._shared_design)
        return gradient + self.ridge * w if self.penalty else gradient

    def batch_gradient(self, order: Array) -> BatchGradient:
        design, targets = np.ascontiguousarray(self.design[order]), self.targets[order]
        pull = design * (self.shares[order] * len(order))[:, None] if self.data.weighted else design
        slope, ridge = self.slope, self.ridge if self.penalty else None

        def gradient(w: Array, start: int, stop: int) -> Array:
            if stop - start == 1:
                mean = slope(design[start].dot(w), targets[start]) * pull[start]
            else:
                slopes = slope(design[start:stop].dot(w), targets[start:stop])
                mean = slopes.dot(pull[start:stop]) / len(slopes)
            return mean if ridge is None else mean + ridge * w

        return gradient

    def hessian(self, w: Array) -> Array:
        bent = self._shared_design.T * self.bend(self.design.dot(w))
        return bent @ self.design + np.diag(self.ridge)

    @cached_property
    def _standardised(self) -> tuple[Self, Array]:
        mean, variance = self.data.moments
        unit = np.sqrt(variance + self.penalty)
        unit[unit == 0] = 1.0
        to_raw = np.diag(np.append(1 / unit, 1.0))
        to_raw[-1, :-1] = -mean / unit
        return type(self)(self.data, self.penalty, (mean, unit)), to_raw

    def standardised(self) -> tuple[Self, Array]:
        return self._standardised

    @cached_property
    def _whitener(self) -> Array:
        scaled, to_raw = self.standardised()
        values, vectors = np.linalg.eigh(scaled.hessian(np.zeros(self.size)) / self.curvature)
        kept = values > 1e-14 * values[-1]
        return (vectors[:, kept] / np.sqrt(values[kept])).T @ to_raw.T / self.spread

    def steepness(self, gradient: Array) -> float:
        white = self._whitener.dot(gradient)
        return white.dot(white) ** 0.5

    @cached_property
    def curvatures(self) -> Array:
        """The Hessian's eigenvalues at zero, in rising order. Nowhere are they greater."""
        return np.maximum(np.linalg.eigvalsh(self.hessian(np.zeros(self.size))), 0)

    def safe_rate(self, batch: int) -> float:
        overall, count = float(self.curvatures[-1]), len(self.design)
        if batch >= count:
            return 1 / overall
        lengths = np.einsum("ij,ij->i", self._shared_design, self.design) * count
        worst = self.curvature * float(lengths.max()) + self.penalty
        return 1 / (overall + worst / batch)
