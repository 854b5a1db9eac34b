"""Threshold moving: a trained classifier's probabilities, divided by the classes' sizes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array, grid_cells
from algorithms.core.columns import Table
from algorithms.core.data import Data
from algorithms.core.i18n import N_
from algorithms.core.jobs import Job
from algorithms.core.model import Classifier
from algorithms.core.odds import sigmoid
from algorithms.evaluation.balance import class_sizes

_NEWTON_STEPS, _CHUNK = 100, 500
_PROBABILITY_COST = 400
"""Probabilities have no shortcut over a grid, so it is kept coarser."""


def platt(scores: Array, positive: Array, weights: Array) -> Job[Array]:
    """A and B of P = σ(A f + B), by Newton's method on Platt's softened targets."""
    ones, zeros = weights @ positive, weights @ ~positive
    targets = np.where(positive, (ones + 1) / (ones + 2), 1 / (zeros + 2))
    scale = np.abs(scores).max() or 1.0
    F = np.column_stack([scores / scale, np.ones(len(scores))])
    theta = np.array([0.0, np.log((ones + 1) / (zeros + 1))])

    def loss(at: Array) -> float:
        return weights @ (np.logaddexp(0, F @ at) - targets * (F @ at))

    for _step in range(_NEWTON_STEPS):
        p = sigmoid(F @ theta)
        hessian = F.T * (weights * p * (1 - p)) @ F
        move = np.linalg.lstsq(hessian, F.T @ (weights * (p - targets)))[0]
        while np.abs(move).max() > 1e-9 and loss(theta - move) > loss(theta):
            move /= 2
            yield None
        theta -= move
        yield None
        if np.abs(move).max() <= 1e-9:
            break
    return theta / (scale, 1)


@dataclass(frozen=True, eq=False)
class Moved(Classifier):
    """Predicts the class whose probability is greatest for its size."""

    plain: Any
    sizes: Array
    attributes: Any
    sigmoids: Array | None
    """For a model with scores only, a column of Platt's A and B for each score."""
    score_name = N_("lead after moving the threshold")

    @classmethod
    def of(cls, plain: Any, data: Data) -> Job["Moved"]:
        sigmoids, rows = None, data.active
        if not hasattr(plain, "predict_proba"):
            parts, found = [], []
            for start in range(0, len(rows), _CHUNK):
                parts.append(plain._output(data.X[rows[start : start + _CHUNK]]))
                yield None
            scores = np.concatenate(parts).reshape(len(rows), -1).T
            for position, column in enumerate(scores, len(data.classes) - len(scores)):
                positive = data.y[rows] == position
                found.append((yield from platt(column, positive, data.weights[rows])))
            sigmoids = np.array(found).T
        return cls(data.classes, plain, class_sizes(data), data.attributes, sigmoids)

    @property
    def n_features(self) -> int:
        return self.plain.n_features

    @property
    def surface_cost(self) -> int:
        return self.plain.surface_cost + _PROBABILITY_COST * (self.sigmoids is None)

    def _rows(self, X: ArrayLike) -> Array:
        return self.plain._rows(X)

    def _calibrated(self, scores: Array) -> Array:
        assert self.sigmoids is not None
        if len(self.classes) > 2:
            return sigmoid(scores * self.sigmoids[0] + self.sigmoids[1])
        p = sigmoid(scores * self.sigmoids[0, 0] + self.sigmoids[1, 0])
        return np.column_stack([1 - p, p])

    def _shares(self, X: Array) -> Array:
        if self.sigmoids is not None:
            return self._rescaled(self._calibrated(self.plain._output(X)))
        mixed = any(attribute.values for attribute in self.attributes)
        return self._rescaled(self.plain.predict_proba(Table(X, self.attributes) if mixed else X))

    def _rescaled(self, probabilities: Array) -> Array:
        odds = (probabilities + 1e-300) / self.sizes
        return odds / odds.sum(axis=1, keepdims=True)

    @staticmethod
    def _lead(shares: Array) -> Array:
        return shares[:, 1] - shares[:, 0] if shares.shape[1] == 2 else shares

    def predict_proba(self, X: ArrayLike) -> Array:
        """What the probabilities would be if the classes were equally common."""
        return self._shares(self._rows(X))

    def _output(self, X: Array) -> Array:
        return self._lead(self._shares(X))

    def _surface(self, xs: Array, ys: Array) -> Array:
        if self.sigmoids is None:
            output = self._output(grid_cells(xs, ys))
        else:
            scores = self.plain._surface(xs, ys)
            output = self._lead(
                self._rescaled(self._calibrated(scores.reshape(-1, *scores.shape[2:])))
            )
        return output.reshape(len(ys), len(xs), *output.shape[1:])

    @property
    def neutral_score(self) -> float:
        return 0.0 if len(self.classes) == 2 else 0.5
