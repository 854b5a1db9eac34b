"""Logistic regression: the log-odds of the second class are w·x + b."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.hyperplane import LinearClassifier
from algorithms.core.i18n import N_
from algorithms.core.learner import LINEAR_MODELS
from algorithms.core.odds import softmax, softplus
from algorithms.core.one_against_rest import RestModel, one_against_rest
from algorithms.core.parameters import Number, declare
from algorithms.core.step import Run
from algorithms.linear.design import Design, plain
from algorithms.linear.objective import LinearObjective
from algorithms.optimise.descent import SOLVERS, Descending, solver

_LOG_ODDS = N_("log-odds; 0 is probability ½")


@dataclass(frozen=True, eq=False)
class LogisticModel(LinearClassifier):
    score_name = _LOG_ODDS

    def predict_proba(self, X: ArrayLike) -> Array:
        z = self.decision_function(X)
        return np.exp(-softplus(np.stack([z, -z], axis=1)))


@dataclass(frozen=True, eq=False)
class LogisticRestModel(RestModel):
    score_name = _LOG_ODDS

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each class's probability against the rest, scaled so that a row sums to 1."""
        return softmax(-softplus(-self.decision_function(X)).T).T


class CrossEntropy(LinearObjective):
    curvature = 0.25
    formula = (
        r"\nabla J = \frac{1}{n} \sum_i (p_i - y_i)\, (\mathbf{x}_i, 1)"
        r" + \frac{(\mathbf{w}, 0)}{Cn}"
    )

    @cached_property
    def targets(self) -> Array:
        return self.data.signs[self._kept]

    def pointwise(self, z: Array, targets: Array) -> Array:
        return softplus(-targets * z)

    def slope(self, z: Array, targets: Array) -> Array:
        return 0.5 * (np.tanh(0.5 * z) - targets)  # σ(z) − y, in a form that cannot overflow

    def bend(self, z: Array, targets: Array) -> Array:
        tail = np.exp(-np.abs(z))
        return tail / np.square(1 + tail)

    def model(self, w: Array) -> LogisticModel:
        return LogisticModel(self.data.classes, self.design.read(w))

    @property
    def flattest(self) -> float:
        return float(self.curvatures[0]) / 16

    def safe_rate(self, batch: int) -> float:
        """Nearer the stable limit of twice this, because the loss flattens as the fit improves."""
        return super().safe_rate(batch) * (1.5 if batch >= len(self.shares) else 0.5)

    def unbounded(self, w: Array) -> bool:
        return self.design.ridge is None and bool((self.design.rows @ w * self.targets > 0).all())

    def _mean_losses(self, away: Array, near: Array, picked: Array | slice) -> Array:
        """Scores are taken relative to ``near``, so that single precision is enough."""
        rows, shares = self.design.rows[picked], self.shares[picked]
        wrongness = (np.vstack([rows.T, rows @ near]) * -self.targets[picked]).astype(np.float32)
        moves = np.column_stack([away, np.ones(len(away))]).astype(np.float32)
        parts = np.array_split(moves, 1 + len(moves) * len(rows) // 30_000)
        shares = (shares / shares.sum()).astype(np.float32)
        return np.concatenate([softplus(part @ wrongness) @ shares for part in parts])


class Probabilistic(Descending):
    """A classifier that minimises cross-entropy, with a penalty set by ``C``."""

    chapter = LINEAR_MODELS
    task = "classification"

    solver: str = declare("newton", solver(SOLVERS))
    C: float = declare(
        1.0,
        Number(
            N_("Cost of error"),
            N_("A larger C fits the points more closely; a smaller one keeps w small."),
            "C",
            positive=True,
            usual=(0.01, 1000),
            special={math.inf: N_("no penalty")},
        ),
    )

    def design_on(self, data: Data) -> Design:
        return plain(data, 1 / (self.C * float(data.weights.sum())))


class LogisticRegression(Probabilistic):
    two_class = True
    title = N_("Logistic regression")
    objective = (
        r"J = -\frac{1}{n} \sum_i \ln p(y_i | \mathbf{x}_i) + \frac{{\Vert\mathbf{w}\Vert}^2}{2Cn}"
    )

    def objective_on(self, data: Data) -> CrossEntropy:
        return CrossEntropy(data, self.design_on(data))

    def train(self, data: Data) -> Run:
        return one_against_rest(data, self.minimise, LogisticRestModel)
