"""The losses that boosted trees descend, each with its first two derivatives."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array, at_most, read_only
from algorithms.core.data import Data
from algorithms.core.i18n import N_
from algorithms.core.odds import log_sum_exp, softmax, softplus


def weighted_median(values: Array, weights: Array) -> float:
    """Halfway between the two middle values, where the weight divides exactly between them."""
    order = np.flatnonzero(weights)
    order = order[values[order].argsort()]
    reached = weights[order].cumsum()
    ends = reached.searchsorted(reached[-1] / 2 * np.array([1 - 1e-12, 1 + 1e-12]))
    return float(values[order[ends]].mean())


Watch = Callable[[Array], tuple[float, float]]
"""Given F after each of a round's trees in turn, it returns the loss and the error."""


class Loss(ABC):
    """``F`` is the model's output at each training point."""

    definition: str
    best_constant: str
    residual: str
    """The negative gradient. These three are LaTeX."""
    residual_working: str
    """The same for one point, with fields for its numbers."""
    start_sentence: str
    stiffness = 1
    """What the second derivatives of the softmax loss are multiplied by."""

    def __init__(self, data: Data) -> None:
        self.data, self.shares = data, data.weights / data.weights.sum()
        self._latest: tuple[Array, tuple[Array, Array]] | None = None

    @abstractmethod
    def start(self) -> Array:
        """The constant with the least loss."""

    @abstractmethod
    def mean(self, F: Array) -> float: ...

    @abstractmethod
    def derivatives(self, F: Array) -> tuple[Array, Array]:
        """The residuals, which are the gradient negated, and the second derivatives."""

    def error(self, F: Array) -> float:
        """The error rate, or for regression the mean squared error."""
        return float(self.shares @ np.square(self.data.y - F))

    def at(self, F: Array) -> tuple[Array, Array]:
        """``derivatives``, kept for the latest ``F``, which all the steps of a round share."""
        if self._latest is None or self._latest[0] is not F:
            residuals, hessians = map(read_only, self.derivatives(F))
            self._latest = F, (residuals, hessians)
        return self._latest[1]

    def watch(self, before: Array) -> Watch:
        return lambda F: (self.mean(F), self.error(F))


class Squared(Loss):
    definition = r"\frac{1}{2} (y_i - F(\mathbf{x}_i))^2"
    best_constant = r"F_0 = \bar y"
    residual = r"y_i - F(\mathbf{x}_i)"
    residual_working = "{y} − {F:factor}"
    start_sentence = N_("The model starts as the mean of the targets, {start}.")

    def start(self) -> Array:
        return np.asarray(self.shares @ self.data.y)

    def mean(self, F: Array) -> float:
        return self.error(F) / 2

    def derivatives(self, F: Array) -> tuple[Array, Array]:
        return self.data.y - F, np.ones(len(F))


class Absolute(Loss):
    definition = r"|y_i - F(\mathbf{x}_i)|"
    best_constant = r"F_0 = \operatorname{median}(y)"
    residual = r"\operatorname{sign}(y_i - F(\mathbf{x}_i))"
    residual_working = "sign({y} − {F:factor})"
    start_sentence = N_("The model starts as the median of the targets, {start}.")

    def start(self) -> Array:
        return np.asarray(weighted_median(self.data.y, self.data.weights))

    def mean(self, F: Array) -> float:
        return float(self.shares @ np.abs(self.data.y - F))

    def derivatives(self, F: Array) -> tuple[Array, Array]:
        return np.sign(self.data.y - F), np.zeros(len(F))


class Logistic(Loss):
    definition = r"-\ln p(y_i \mid \mathbf{x}_i)"
    best_constant = r"F_0 = \ln \frac{p}{1 - p}"
    residual = r"y_i - \sigma(F(\mathbf{x}_i))"
    residual_working = "{y} − σ({F})"
    start_sentence = N_("The model starts as the log-odds of “{label:class}”, {start}.")

    def start(self) -> Array:
        low, high = np.log(np.bincount(self.data.y, self.data.weights))
        return np.asarray(high - low)

    def mean(self, F: Array) -> float:
        return float(self.shares @ softplus(-self.data.signs * F))

    def derivatives(self, F: Array) -> tuple[Array, Array]:
        wrong = 1 / (1 + np.exp(at_most(self.data.signs * F, 700)))  # keeps its precision near 0
        return self.data.signs * wrong, wrong * (1 - wrong)

    def error(self, F: Array) -> float:
        return float(self.shares @ ((F > 0) != self.data.y))


class _Lead(NamedTuple):
    """Among some classes, each point's top score, the first class to have it, and Σ e^(F − top)."""

    top: Array
    winner: Array | int
    total: Array | float = 1.0

    def then(self, later: "_Lead") -> "_Lead":
        ahead, scale = self.top >= later.top, np.exp(-np.abs(self.top - later.top))
        total = np.where(ahead, self.total + scale * later.total, later.total + scale * self.total)
        winner = np.where(ahead, self.winner, later.winner)
        return _Lead(np.maximum(self.top, later.top), winner, total)


class Softmax(Loss):
    definition = Logistic.definition
    best_constant = r"F_{0k} = \ln p_k - \frac{1}{K} \sum_j \ln p_j"
    residual = r"[y_i = k] - p_k(\mathbf{x}_i)"
    residual_working = "{y} − {p}"
    start_sentence = N_(
        "Each class starts from the log of its share, less those logs' mean: {start}."
    )

    def start(self) -> Array:
        totals = np.bincount(self.data.y, self.data.weights)
        logs = np.log(totals / totals[0])
        return logs - logs.mean()

    def mean(self, F: Array) -> float:
        own = F.T.take(self._own)
        return float(self.shares @ (log_sum_exp(F.T) - own))

    @cached_property
    def _own(self) -> Array:
        """Where each point's own class is, among scores with a row for each class."""
        return self.data.y * len(self.data.y) + np.arange(len(self.data.y))

    def derivatives(self, F: Array) -> tuple[Array, Array]:
        p = softmax(F.T)
        residuals = (self.data.y == np.arange(len(p))[:, None]) - p
        return residuals.T, (self.stiffness * p * (1 - p)).T

    def watch(self, before: Array) -> Watch:
        """A tree changes one class's scores, so the others are summed up only once a round."""
        later = (_Lead(before[:, k], k) for k in range(before.shape[1] - 1, 0, -1))
        waiting, done = list(accumulate(later, lambda rest, lead: lead.then(rest))), list[_Lead]()

        def measure(F: Array) -> tuple[float, float]:
            k = F.shape[1] - 1 - len(waiting)
            done[:] = [done[0].then(_Lead(F[:, k], k)) if done else _Lead(F[:, k], k)]
            top, winner, total = done[0].then(waiting.pop()) if waiting else done[0]
            losses = np.log(total) + (top - F.T.take(self._own))
            return float(self.shares @ losses), float(self.shares @ (winner != self.data.y))

        return measure


def loss_for(data: Data, regression: type[Loss] = Squared) -> Loss:
    count = len(data.classes)
    return (regression if not count else Logistic if count == 2 else Softmax)(data)
