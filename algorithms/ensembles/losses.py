"""The losses that boosted trees descend, each with its first two derivatives."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from algorithms.core.arrays import Array, at_most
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

    def error(self, F: Array) -> float:
        return float(self.shares @ (F.argmax(axis=1) != self.data.y))


def loss_for(data: Data, regression: type[Loss] = Squared) -> Loss:
    count = len(data.classes)
    return (regression if not count else Logistic if count == 2 else Softmax)(data)
