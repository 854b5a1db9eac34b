"""Bayes decision theory: from priors and likelihoods to posteriors, risks and a verdict."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array, grid_cells, read_only
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.model import Classifier
from algorithms.core.parameters import Matrix
from algorithms.core.step import Phase

COST = Matrix(
    N_("Cost: true ↓, called →"),
    N_(
        "What it costs to call a point of the row's class by the column's name. The class with the"
        " least expected cost is chosen."
    ),
    "λ",
    of_data=True,
    blank=N_("all 1"),
    by_class=True,
)
RISK = r"R(c \mid \mathbf{x}) = \sum_{t} \lambda_{tc}\, P(t \mid \mathbf{x})"
LEAST_RISK = Phase(
    "converged",
    0,
    N_("Weigh the costs"),
    N_(
        "Mistakes do not all cost the same, so a point gets the class of least risk, which need not"
        " be the most probable."
    ),
    RISK,
    "λ = {cost}",
)
LEAST_RISK_OF_TWO = LEAST_RISK.but(
    sentence=N_(
        "Given the costs, calling a point “{second:class}” is the smaller risk once its posterior"
        " passes {threshold}."
    ),
    formula=r"P(1 \mid \mathbf{x}) > \frac{\lambda_{01} - \lambda_{00}}"
    r"{(\lambda_{01} - \lambda_{00}) + (\lambda_{10} - \lambda_{11})}",
    working="{false_alarm} / ({false_alarm} + {miss}) = {threshold}",
)


def checked_cost(cost: Any, data: Data) -> Array | None:
    """The part that concerns the classes in training, or ``None`` if every mistake costs 1."""
    if cost is None:
        return None
    matrix, classes = np.array(cost, float), data.classes.tolist()
    if matrix.shape == (len(data.named),) * 2:
        present = [data.named.index(label) for label in classes]
        matrix = matrix[np.ix_(present, present)]
    if matrix.shape != (len(classes),) * 2:
        message = _("cost must have a row and a column for each of the {count} classes.")
        raise InputError(message.format(count=len(data.named or classes)))
    return None if np.array_equal(matrix, 1 - np.eye(len(classes))) else read_only(matrix)


def even_priors(data: Data) -> Array:
    """What a model believes before anything is counted."""
    return read_only(np.full(len(data.classes), 1 / len(data.classes)))


def normalise(logs: Array) -> Array:
    """In place: the logarithms of shares that sum to 1 along the first axis."""
    logs -= logs.max(axis=0)
    total, part = np.zeros(logs.shape[1:]), np.empty(logs.shape[1:])
    for own in logs:
        total += np.exp(np.maximum(own, -700, out=part), out=part)  # underflow is slow
    logs -= np.log(total, out=total)
    return logs


@dataclass(frozen=True, eq=False)
class BayesModel(Classifier):
    """Its arrays of logarithms have a class along the first axis."""

    priors: Array
    cost: Array | None
    """A row for each true class and a column for each verdict; ``None`` is the 0/1 loss."""

    @abstractmethod
    def log_likelihood(self, X: Array) -> Array:
        """ln p(x | c) for checked rows, give or take a term that all classes share."""

    def _grid_likelihood(self, xs: Array, ys: Array) -> Array:
        return self.log_likelihood(grid_cells(xs, ys)).reshape(-1, len(ys), len(xs))

    def _joint(self, likelihood: Array) -> Array:
        """Takes over its argument."""
        np.add(likelihood.T, np.log(self.priors), out=likelihood.T)
        return likelihood

    def _scores(self, likelihood: Array) -> Array:
        logs = self._joint(likelihood)
        if self.cost is not None:
            regret = self.cost - self.cost.min(axis=1, keepdims=True)
            risks = np.tensordot(regret.T, np.exp(np.maximum(normalise(logs), -600)), 1)
            logs = -np.log(np.maximum(risks, 1e-300))
        return logs[1] - logs[0] if len(logs) == 2 else np.moveaxis(normalise(logs), 0, -1)

    def _output(self, X: Array) -> Array:
        return self._scores(self.log_likelihood(X))

    def _surface(self, xs: Array, ys: Array) -> Array:
        return self._scores(self._grid_likelihood(xs, ys))

    def predict_proba(self, X: ArrayLike) -> Array:
        """The posteriors, which costs do not change."""
        return np.exp(normalise(self._joint(self.log_likelihood(self._rows(X))))).T

    @property
    def losses(self) -> Array:
        return 1 - np.eye(len(self.classes)) if self.cost is None else self.cost

    def risk(self, X: ArrayLike) -> Array:
        """The expected cost of giving each row each class."""
        return self.predict_proba(X) @ self.losses

    @property
    def threshold(self) -> float | None:
        """Of two classes, the second's posterior above which it is the smaller risk."""
        if len(self.classes) != 2:
            return None
        false_alarm, miss = self.regrets
        return false_alarm / (false_alarm + miss) if min(false_alarm, miss) > 0 else None

    @property
    def regrets(self) -> tuple[float, float]:
        """Of two classes, how much more it costs to be wrong about each than to be right."""
        (right_0, wrong_0), (wrong_1, right_1) = self.losses.tolist()
        return wrong_0 - right_0, wrong_1 - right_1

    @property
    def score_name(self) -> str:  # type: ignore[override]
        if self.cost is not None:
            return N_("log-ratio of the risks")
        return N_("log-odds") if len(self.classes) == 2 else N_("log-posterior")

    @property
    def neutral_score(self) -> float:
        return 0.0 if len(self.classes) == 2 else -float(np.log(2))


def verdict(model: BayesModel, plain: Phase) -> tuple[Phase, dict[str, Any]]:
    """The last step of training, with its values: ``plain``, unless there are costs."""
    if model.cost is None:
        return plain, {}
    if model.threshold is None:
        return LEAST_RISK.but(line=plain.line), {}
    false_alarm, miss = model.regrets
    values = {"false_alarm": false_alarm, "miss": miss, "threshold": model.threshold}
    return LEAST_RISK_OF_TWO.but(line=plain.line), values | {"second": model.classes.tolist()[1]}
