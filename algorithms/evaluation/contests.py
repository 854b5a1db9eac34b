"""Trains several learners on the same splits, which is what the paired tests need."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array, read_only
from algorithms.core.data import Data
from algorithms.core.jobs import Job
from algorithms.core.learner import Learner
from algorithms.evaluation.fitting import error, held_out
from algorithms.evaluation.splits import Split

Errors = Iterator[Array | None]
"""A row of errors at a time, one for each learner. ``None`` only hands back control."""


class Entrant(NamedTuple):
    """Each has its own ``data``, as learners may take different columns of the same rows."""

    learner: Learner
    data: Data


def errors_on(entrants: Sequence[Entrant], split: Split) -> Job[Array]:
    errors = []
    for learner, data in entrants:
        predicted = yield from held_out(learner, data, split)
        errors.append(error(data, split.test, predicted))
    return read_only(np.array(errors))


def each_split(entrants: Sequence[Entrant], splits: Iterable[Split]) -> Errors:
    for split in splits:
        errors = yield from errors_on(entrants, split)
        yield errors


def fold_errors(
    learners: Sequence[Learner], X: ArrayLike, y: ArrayLike, splits: Iterable[Split]
) -> Array:
    """The error rate or mean squared error: a row for each split, a column for each learner."""
    entrants = [Entrant(learner, learner.check(X, y)) for learner in learners]
    return np.array([row for row in each_split(entrants, splits) if row is not None])
