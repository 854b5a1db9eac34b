"""What a state asks of its learner: the rows and columns that it is given."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from algorithms import InputError, Labels, Model, Standardised, Table
from algorithms.core.arrays import Array
from algorithms.core.data import MAX_CLASSES, Data
from algorithms.core.i18n import _
from algorithms.core.jobs import Job
from algorithms.core.learner import Demonstration
from algorithms.core.step import Run
from algorithms.core.wording import Names, counted, number
from explorer.document.dataset import Part
from explorer.document.state import State

CHUNK = 500
"""Rows scored at a time, so that even a slow model hands back control often."""


class Problem:
    """The rows and columns of a state's table that its learner can use."""

    def __init__(self, state: State) -> None:
        self.learner, self.points, self.dataset = state.learner, state.points, state.dataset
        task, takes, dataset = self.learner.task, self.learner.takes, state.dataset
        self.source, self.task, self.regression = state.source, task, task == "regression"
        self.standardised = state.standardise and not self.learner.scale_free
        if self.standardised:
            takes = Standardised(learner=self.learner).takes
        self.targets = dataset.targets[: None if takes.targets and self.regression else 1]
        if task not in ("classification", "regression"):
            self.targets = ()

        usable, wide = dataset.features if takes.mixed else dataset.numeric_features, dataset.wide
        if wide is None:
            wide = task == "projection" or usable != dataset.numeric_features
        self.wide = wide or not self.points.coordinates
        self.features = usable if self.wide else list(dataset.axes)
        if set(self.features) == set(dataset.axes):
            self.features = list(dataset.axes)
        self.on_plane = (
            task != "demonstration"
            and bool(self.points.coordinates)
            and (self.features == list(dataset.axes) and len(self.targets) <= 1)
        )
        """The model is one of the plane's own coordinates."""

        self.predictable = self._complete([] if takes.missing else self.features)
        self.usable = self.predictable & self._complete(self.targets)
        self.rows = self.rows_of(Part.TRAINING)
        limit = self.learner.max_points or math.inf
        self.sampled = state.sampled and len(self.rows) > limit
        if self.sampled:
            chosen = np.random.default_rng(0).choice(self.rows, int(limit), replace=False)
            self.rows = np.sort(chosen)

    def _complete(self, columns: Any) -> Array:
        complete = np.ones(len(self.dataset), bool)
        for k in columns:
            complete &= ~self.dataset.columns[k].missing
        return complete

    def rows_of(self, part: Part) -> Array:
        """The usable ones."""
        return np.flatnonzero(self.usable & (self.dataset.part == part))

    def table_rows(self, rows: Array | int) -> Array:
        """The table's row for each of the learner's; −1 for one that it made up, as SMOTE does."""
        return np.where(np.less(rows, len(self.rows)), self.rows.take(rows, mode="clip"), -1)

    @property
    def omissions(self) -> list[str]:
        """What the learner cannot use, in words."""
        if isinstance(self.learner, Demonstration):
            return []
        rows = len(self.dataset) - int(self.usable.sum())
        columns = len(self.dataset.features) - len(self.features) if self.wide else 0
        said = (
            (_("{count} with missing cells left out"), rows, "rows"),
            (_("{count} of categories left out"), columns, "columns"),
        )
        notes = [text.format(count=counted(count, things)) for text, count, things in said if count]
        if self.wide and not self.targets and (target := self.dataset.target) and target.numeric:
            notes.append(
                _("“{column}” is the target, so it is left out").format(column=target.name)
            )
        return notes

    def _cells(self, columns: Any, rows: Array) -> Array:
        cells = [self.dataset.columns[k].cells for k in columns]
        return np.array([part.take(rows) for part in cells]).reshape(len(cells), len(rows)).T

    def inputs(self, rows: Array) -> Any:
        """Some of the table's rows as the learner's ``X``."""
        attributes = tuple(self.dataset.columns[k].attribute for k in self.features)
        X = self._cells(self.features, rows)
        return Table(X, attributes) if any(values for values, _ordered in attributes) else X

    def outputs(self, rows: Array) -> Any:
        """The same rows' ``y``."""
        if not self.targets:
            return None
        if self.regression:
            y = self._cells(self.targets, rows)
            return y if len(self.targets) > 1 else y[:, 0]
        return Labels(self.points.label.take(rows).astype(np.intp), self._classes)

    @cached_property
    def _classes(self) -> Array:
        return np.array((self.points.classes and self.points.classes.values) or ())

    @cached_property
    def slots(self) -> dict[Any, int]:
        """For each label, its class's number in the table, which picks its colour and shape."""
        return {label: slot for slot, label in enumerate(self._classes.tolist())}

    @cached_property
    def names(self) -> Names:
        return Names([self.dataset.columns[k].name for k in self.features], None, self.rows)

    def _require_target(self) -> None:
        target, task = self.dataset.target, self.learner.task
        if task not in ("classification", "regression"):
            return
        if target is None:
            raise InputError(_("This learner needs a target column. Choose one."))
        if self.regression and not all(self.dataset.columns[k].numeric for k in self.targets):
            message = _("Regression needs a target of numbers, and “{column}” holds categories.")
            raise InputError(message.format(column=target.name))
        if not self.regression and self.points.classes is None:
            message = _(
                "“{column}” has {count} different values. Classes must be at most {limit} names or"
                " whole numbers: choose another target, or a learner for regression."
            )
            count = number(len(target.values or target.distinct))
            raise InputError(message.format(column=target.name, count=count, limit=MAX_CLASSES))

    @cached_property
    def given(self) -> Data:
        """The training set. Test rows are left out here, so no learner can ever see them."""
        if not len(self.dataset):
            empty = _("Click on the plane to add some points.")
            raise InputError(empty if self.on_plane else _("The table has no rows."))
        self._require_target()
        if not self.features:
            raise InputError(
                _("This learner needs columns of numbers. For categories, choose a decision tree.")
                if self.dataset.features
                else _("There is no column to learn from besides the target.")
            )
        if not self.usable.any():
            raise InputError(_("Every row has a missing cell that this learner needs."))
        if not len(self.rows):
            raise InputError(_("Every point is held out. Add more, or lower the test share."))
        held = self.rows_of(Part.VALIDATION)
        validation = (self.inputs(held), self.outputs(held)) if len(held) and self.targets else None
        data = self.learner.check(self.inputs(self.rows), self.outputs(self.rows), None, validation)
        if len(data.classes) == 1 and self.on_plane:
            raise InputError(
                _("All the training points have one class. Right-click to add another.")
            )
        return data

    def run(self) -> Run:
        if isinstance(self.learner, Demonstration):
            yield from self.learner.run()
        else:
            learner = Standardised(learner=self.learner) if self.standardised else self.learner
            yield from learner.run_on(self.given)

    def error(
        self, model: Model, rows: Array, groups: tuple[tuple[Any, ...], ...] = ()
    ) -> Job[float | None]:
        """The error rate, or for regression the mean squared error, a chunk at a time.

        ``groups`` are the classes that the model calls −1 and +1, if it is such a member.
        """
        total, count = 0.0, 0
        for start in range(0, len(rows), CHUNK):
            chunk = rows[start : start + CHUNK]
            predicted, true = model.predict(self.inputs(chunk)), np.asarray(self.outputs(chunk))
            if groups:
                true = np.isin(true, groups[1]) * 1 - np.isin(true, groups[0])
                predicted, true = predicted[true != 0], true[true != 0]
            total += float(
                (np.square(predicted - true) if self.regression else predicted != true).sum()
            )
            count += true.size
            yield
        return total / count if count else None
