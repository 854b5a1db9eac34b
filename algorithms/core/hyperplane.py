"""The function w·x + b, and the models that are nothing more."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.model import Classifier, Model


class Hyperplane(NamedTuple):
    """``coef·(x − origin) + offset``. An origin inside the data keeps far-off data precise."""

    coef: Array
    offset: float
    origin: Array

    @classmethod
    def from_weights(cls, weights: Array) -> "Hyperplane":
        """From ``(w₁, …, w_d, b)``."""
        return cls(weights[:-1], float(weights[-1]), np.zeros(len(weights) - 1))

    @property
    def intercept(self) -> float:
        return float(self.offset - self.coef @ self.origin)

    def at(self, X: Array) -> Array:
        return (X - self.origin) @ self.coef + self.offset

    def surface(self, xs: Array, ys: Array) -> Array:
        across = (xs - self.origin[0]) * self.coef[0] + self.offset
        return across + ((ys - self.origin[1]) * self.coef[1])[:, None]


@dataclass(frozen=True, eq=False)
class LinearModel(Model):
    plane: Hyperplane

    @property
    def n_features(self) -> int:
        return len(self.plane.coef)

    @property
    def coef(self) -> Array:
        return read_only(self.plane.coef)

    @property
    def intercept(self) -> float:
        return self.plane.intercept

    def _output(self, X: Array) -> Array:
        return self.plane.at(X)

    def _surface(self, xs: Array, ys: Array) -> Array:
        return self.plane.surface(xs, ys)


@dataclass(frozen=True, eq=False)
class LinearClassifier(LinearModel, Classifier):
    """Built as ``LinearClassifier(classes, plane)``."""
