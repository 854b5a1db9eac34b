"""Trains a learner on some rows without recording, and judges it on others.

A ``Job`` yields ``None`` every few milliseconds and returns its result. ``finish`` runs one.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array
from algorithms.core.columns import Attribute, coded_as
from algorithms.core.data import Data
from algorithms.core.i18n import N_
from algorithms.core.jobs import Job, to_its_end
from algorithms.core.learner import Learner
from algorithms.core.model import Classifier, Model
from algorithms.core.step import Facts, Phase, Run, Step
from algorithms.evaluation.splits import Split

_CHUNK = 500
_ONE_CLASS = Phase(
    "converged",
    0,
    N_("Train"),
    N_("Every training point is {label:class}, so that is predicted everywhere."),
    r"h(\mathbf{x}) = c",
)


@dataclass(frozen=True, eq=False)
class Baseline(Model):
    """Ignores the features. As it is, a regression: the mean."""

    attributes: tuple[Attribute, ...]
    output: Array

    @property
    def n_features(self) -> int:
        return len(self.attributes)

    def _rows(self, X: ArrayLike) -> Array:
        return coded_as(X, self.attributes)

    def _output(self, X: Array) -> Array:
        return np.full((len(X), *self.output.shape), self.output)


@dataclass(frozen=True, eq=False)
class Majority(Baseline, Classifier):
    """Predicts the commonest class."""


def baseline(data: Data) -> Baseline:
    if not len(data.classes):
        return Baseline(data.attributes, np.asarray(np.average(data.y, 0, data.weights)))
    shares = np.bincount(data.y, data.weights, len(data.classes)) / data.weights.sum()
    output = np.asarray(shares[1] - shares[0]) if len(shares) == 2 else shares
    return Majority(data.classes, data.attributes, output)


def part(data: Data, rows: Array, members: int = 1) -> Data:
    """The problem of only these rows. One that is listed twice has twice its weight."""
    return data.reweighted(data.weights * np.bincount(rows, minlength=len(data.X)), members)


def run_of(learner: Learner, data: Data) -> Run:
    """``learner.run_on(data)``, but a sample that happens to hold one class is no error."""
    if len(data.classes) != 1:
        return learner.run_on(data)
    return iter([Step(_ONE_CLASS, Facts(baseline(data), (), {"label": data.classes.item()}))])


def last_step(learner: Learner, data: Data, rows: Array | None = None) -> Job[Step]:
    """Of training on ``rows`` or on all."""
    return (yield from to_its_end(run_of(learner, data if rows is None else part(data, rows))))


def fitted(learner: Learner, data: Data, rows: Array | None = None) -> Job[Any]:
    return (yield from last_step(learner, data, rows)).model


def codes_of(predicted: Array, classes: Array) -> Array:
    """Labels as positions in ``classes``."""
    return (predicted[..., None] == classes).argmax(axis=-1)


def predictions(model: Any, data: Data, rows: Array) -> Job[Array]:
    """For some rows, coded like ``data.y``: a class is its position in ``data.classes``."""
    X = data.table if any(attribute.values for attribute in data.attributes) else data.X
    parts = [data.y[:0]]
    for start in range(0, len(rows), _CHUNK):
        predicted = model.predict(X[rows[start : start + _CHUNK]])
        parts.append(codes_of(predicted, data.classes) if len(data.classes) else predicted)
        yield None
    return np.concatenate(parts)


def held_out(learner: Learner, data: Data, split: Split) -> Job[Array]:
    """The ``predictions`` for ``split.test`` of a model trained on ``split.train`` alone."""
    model = yield from fitted(learner, data, split.train)
    return (yield from predictions(model, data, split.test))


def losses(data: Data, rows: Array, predicted: Array) -> Array:
    """For each row, 1 for a wrong class, or the squared error."""
    if len(data.classes):
        return (predicted != data.y[rows]) * 1.0
    return np.square(predicted - data.y[rows]).reshape(len(rows), -1).mean(axis=1)


def error(data: Data, rows: Array, predicted: Array) -> float:
    """The error rate or the mean squared error, by the rows' weights."""
    return float(np.average(losses(data, rows, predicted), weights=data.weights[rows]))


def error_of(model: Any, data: Data, rows: Array) -> Job[float]:
    return error(data, rows, (yield from predictions(model, data, rows)))
