"""One state's training: which rows the learner is given, and its run."""

import math
from collections.abc import Generator
from functools import cached_property
from typing import Any

import numpy as np

from algorithms import InputError, Model, Standardised
from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.i18n import N_, _
from algorithms.core.standardised import Scaling
from algorithms.core.step import Run
from algorithms.core.wording import Names
from explorer.document.state import State
from explorer.document.timeline import Timeline

CHUNK = 500
"""Rows scored at a time, so that even a slow model hands back control often."""


def _run(state: State, standardised: bool, X: Array, y: Array) -> Run:
    if not len(state.points):
        raise InputError(_("Click on the plane to add some points."))
    if not len(y):
        raise InputError(_("Every point is a test point. Add more, or lower the test share."))
    if state.learner.task == "classification" and (y == y[0]).all():
        raise InputError(_("All the training points have one class. Right-click to add another."))
    yield from (Standardised(learner=state.learner) if standardised else state.learner).steps(X, y)


class Training:
    """Test points are left out here, so no learner can ever see them."""

    def __init__(self, state: State, wanted: int | None = None) -> None:
        self.learner, self.points = state.learner, state.points
        self.regression = self.learner.task == "regression"
        self.rows = np.flatnonzero(~self.points.test)
        limit = self.learner.max_points or math.inf
        self.sampled = state.sampled and len(self.rows) > limit
        if self.sampled:
            self.rows = np.sort(
                np.random.default_rng(0).choice(self.rows, int(limit), replace=False)
            )
        self.standardised = state.standardise and not self.learner.scale_free
        self.X, self.y = self.part(self.rows)
        self.timeline = Timeline(_run(state, self.standardised, self.X, self.y), wanted)
        self.failure: Exception | None = None
        self.memo: dict[Any, Any] = {}

    def part(self, rows: Array) -> tuple[Array, Array]:
        """Some of the document's rows as a learner takes them."""
        xy, label = self.points.xy, self.points.label
        if len(rows) < len(xy):
            xy, label = xy.T.take(rows, axis=1).T, label[rows]
        return (
            (xy[:, :1], xy[:, 1]) if self.regression else (xy, self.points.class_labels.take(label))
        )

    def advance(self, seconds: float = math.inf) -> None:
        """Train on. Whatever the learner raises ends the run and keeps the steps so far."""
        try:
            self.timeline.driver.advance(seconds)
        except Exception as failure:
            self.failure, self.timeline.driver.done = failure, True

    @property
    def levels(self) -> list[str]:
        """The learner's own levels, under one for its members if it trains several."""
        steps = self.timeline.steps
        return [N_("Class")] * (len(steps) > 1 and len(steps[1].path)) + list(self.learner.levels)

    @cached_property
    def test_rows(self) -> Array:
        return np.flatnonzero(self.points.test)

    @cached_property
    def slots(self) -> dict[Any, int]:
        """For each label, its class's number in the document, which picks its colour and shape."""
        return {label: slot for slot, label in enumerate(self.points.class_labels.tolist())}

    @cached_property
    def names(self) -> Names:
        classes = {label: self.points.class_names[slot] for label, slot in self.slots.items()}
        return Names(self.points.axis_names(self.learner.task), classes, self.rows)

    @cached_property
    def scaling(self) -> Scaling | None:
        return Scaling.of(self.learner.check(self.X, self.y)) if self.standardised else None

    @cached_property
    def data(self) -> Data:
        """The training set in the units the learner works in."""
        return self.learner.check(
            self.X if self.scaling is None else self.scaling.apply(self.X), self.y
        )

    def error(self, model: Model, rows: Array, positive: Any) -> Generator[None, None, float]:
        """The error rate, or for regression the mean squared error, a chunk at a time.

        ``positive`` is the class that the model tells from the rest, if it is such a member.
        """
        (X, y), total = self.part(rows), 0.0
        y = y if positive is None else np.where(y == positive, 1, -1)
        for start in range(0, len(y), CHUNK):
            predicted, true = model.predict(X[start : start + CHUNK]), y[start : start + CHUNK]
            total += float(
                np.square(predicted - true).sum() if self.regression else (predicted != true).sum()
            )
            yield
        return total / len(y)
