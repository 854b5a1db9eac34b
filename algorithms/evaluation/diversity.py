"""How accurate an ensemble's members are, and how much they differ."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.jobs import Job
from algorithms.core.standardised import StandardisedModel
from algorithms.evaluation.fitting import error, predictions
from algorithms.evaluation.splits import Split
from algorithms.evaluation.sweeps import errors


def disagreement(answers: Array, weights: Array | None = None) -> float:
    """The share of rows on which two members differ, averaged over all pairs.

    ``answers`` has a row for each member, of classes as positions.
    """
    count = len(answers)
    votes = np.array([(answers == k).sum(axis=0) for k in range(answers.max() + 1)])
    differing = count**2 - np.square(votes).sum(axis=0)
    return float(np.average(differing, weights=weights)) / max(1, count * (count - 1))


def ambiguity(answers: Array, weights: Array | None = None) -> float:
    """The members' variance, by which their mean's squared error is below their mean error."""
    return float(np.average(answers.var(axis=0), weights=weights))


def diversity(model: Any, data: Data, split: Split) -> Job[Mapping[str, float]]:
    """A sweep's measure for an ensemble whose ``members`` each predict the target."""
    scaled, answers = isinstance(model, StandardisedModel), []
    for member in getattr(model.inner if scaled else model, "members", ()):
        own = replace(model, inner=member) if scaled else member
        answers.append((yield from predictions(own, data, split.test)))
    answers = answers or [(yield from predictions(model, data, split.test))]
    spread = disagreement if len(data.classes) else ambiguity
    return {
        **(yield from errors(model, data, split)),
        "members": float(np.mean([error(data, split.test, answer) for answer in answers])),
        "diversity": spread(np.array(answers), data.weights[split.test]),
    }
