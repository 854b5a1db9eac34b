"""What a caller passes becomes a private, read-only ``Data``."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array, read_only
from algorithms.core.checks import column, encode, labels, numbers, present, table
from algorithms.core.columns import Attribute, Labels, Table, coded_as
from algorithms.core.driver import MAX_STEPS
from algorithms.core.errors import InputError
from algorithms.core.i18n import _
from algorithms.core.parameters import LARGEST

MAX_CLASSES = 100

Validation = tuple[ArrayLike, ArrayLike] | None


class Takes(NamedTuple):
    """What a learner accepts beyond a full table of numbers and one target."""

    mixed: bool = False
    """Columns of categories."""
    missing: bool = False
    targets: bool = False
    """A regression target of several columns."""


def _classes(y: ArrayLike | None, count: int, counted: Array | slice) -> tuple[Array, Array]:
    if isinstance(y, Labels):
        classes, codes = present(column(y.codes, "y", count), y.values, counted)
    else:
        classes, codes = encode(labels(y, count), counted)
    if len(classes) > MAX_CLASSES:
        message = _("y has {count} classes and the limit is {limit}. Is it a regression target?")
        raise InputError(message.format(count=len(classes), limit=MAX_CLASSES))
    return classes, codes


def _targets(y: ArrayLike | None, count: int, several: bool) -> Array:
    values = numbers(y, "y")
    if several and values.ndim == 2 and len(values) == count and values.shape[1] > 1:
        return values
    return column(values, "y", count)


@dataclass(frozen=True, eq=False)
class Data:
    """A checked training set. Rows keep the caller's numbering; weight 0 leaves a row out."""

    X: Array
    """For a learner that takes them, a category is its position and a missing cell is NaN."""
    y: Array
    """The target, or each row's position in ``classes``."""
    weights: Array
    weighted: bool
    classes: Array
    """Sorted, unless the caller gave an order."""
    attributes: tuple[Attribute, ...]
    named: tuple[Any, ...] = ()
    """Every class that the caller named, with any that no training row has."""
    validation: "Data | None" = None
    """Coded like the training rows. Its ``y`` is −1 for a class that they lack."""
    groups: tuple[tuple[Any, ...], ...] = ()
    """Where the labels are a composite learner's ±1: the caller's classes on each side."""
    budget: int = MAX_STEPS
    """The steps of history that this problem may use. Members share it, so that all get trained."""

    @classmethod
    def check(
        cls,
        task: str,
        X: ArrayLike,
        y: ArrayLike | None,
        sample_weight: ArrayLike | None = None,
        takes: Takes = Takes(),  # noqa: B008
    ) -> "Data":
        if takes.mixed:
            given = Table.of(X)
            points, attributes = given.codes, given.attributes
            if not takes.missing:
                numbers(points, "X")
        else:
            points = table(X, missing=takes.missing)
            attributes = (Attribute(),) * points.shape[1]
        count = len(points)
        if count == 0:
            raise InputError(_("There are no points to learn from."))
        weights = np.ones(count)
        if sample_weight is not None:
            weights = column(numbers(sample_weight, "sample_weight"), "sample_weight", count)
            if weights.min() < 0 or weights.max() < 1 / LARGEST:
                raise InputError(_("sample_weight must not be negative, nor all zero."))
        weighted = sample_weight is not None and bool((weights != 1).any())
        classes, target = np.empty(0), np.zeros(count)
        if y is None and task in ("classification", "regression"):
            raise InputError(_("y is missing: this learner needs a label or target per point."))
        if task == "classification":
            classes, target = _classes(y, count, weights > 0 if weighted else slice(None))
        elif task == "regression":
            target = _targets(y, count, takes.targets)
        named = tuple((y.values if isinstance(y, Labels) else classes).tolist())
        return cls(
            read_only(points),
            read_only(target),
            read_only(weights),
            weighted,
            classes,
            attributes,
            named,
        )

    def validated_on(self, validation: Validation, takes: Takes) -> "Data":
        if validation is None:
            return self
        try:
            if not isinstance(validation, tuple | list) or len(validation) != 2:
                raise InputError(_("It must be a pair (X, y)."))
            X = coded_as(validation[0], self.attributes)
            X = X if takes.missing else numbers(X, "X")
            if len(self.classes):
                places = {label: k for k, label in enumerate(self.classes.tolist())}
                y = np.array([places.get(k, -1) for k in labels(validation[1], len(X)).tolist()])
            else:
                y = _targets(validation[1], len(X), takes.targets)
        except InputError as cause:
            raise InputError(_("In validation: {cause}").format(cause=cause)) from None
        held = Data(
            read_only(X), read_only(y), np.ones(len(X)), False, self.classes, self.attributes
        )
        return replace(self, validation=held if len(X) else None)

    @property
    def table(self) -> Table:
        """``X`` in a form that any model of this data takes."""
        return Table(self.X, self.attributes)

    def pair(self) -> tuple[Any, Array]:
        """``X`` and ``y`` as a caller would pass them, less rows of an unknown class."""
        X = self.table if any(attribute.values for attribute in self.attributes) else self.X
        if not len(self.classes):
            return X, self.y
        return X[self.y >= 0], self.classes[self.y[self.y >= 0]]

    @property
    def features(self) -> int:
        return self.X.shape[1]

    @cached_property
    def active(self) -> Array:
        """The rows that take part in training."""
        return read_only(np.flatnonzero(self.weights) if self.weighted else np.arange(len(self.X)))

    def of_active(self, values: Array) -> Array:
        """``values[active]``, without a copy if that is every row."""
        return values[self.active] if self.weighted else values

    @cached_property
    def signs(self) -> Array:
        """+1 for the second of two classes and −1 for the first."""
        return read_only(2.0 * self.y - 1.0)

    @cached_property
    def extent(self) -> tuple[Array, Array]:
        """Each feature's least and greatest value."""
        X = self.of_active(self.X)
        return X.min(axis=0), X.max(axis=0)

    @cached_property
    def mean(self) -> Array:
        """Each feature's, by weight. Measured from a point, a constant one's is exact."""
        first = self.X[self.active[0]]
        return first + self.weights @ (self.X - first) / self.weights.sum()

    @cached_property
    def moments(self) -> tuple[Array, Array]:
        """Each feature's weighted mean and variance; exactly 0 for a constant one."""
        gaps = self.X - self.mean
        return self.mean, self.weights @ np.square(gaps, out=gaps) / self.weights.sum()

    @property
    def badly_scaled(self) -> bool:
        """Whether some feature's offset or spread makes iterative training crawl.

        The test is the condition number of fitting a line to that feature alone, which
        standardising brings to its least value, 4.
        """
        mean, variance = self.moments
        return bool(((variance > 0) & ((mean**2 + variance + 1) ** 2 > 50 * variance)).any())

    def share(self, members: int) -> int:
        """The budget of each of so many members."""
        return (self.budget - 2) // members

    def reweighted(self, weights: Array, members: int = 1) -> "Data":
        """A member's problem. A class left with no weight is no longer among its classes."""
        changed = replace(
            self, weights=read_only(weights), weighted=True, budget=self.share(members)
        )
        if not len(self.classes):
            return changed
        classes, y = present(self.y, self.classes, weights > 0)
        if len(classes) == len(self.classes):
            return changed
        kept = np.isin(self.classes, classes)
        held = self._validation_as(np.where(kept, kept.cumsum() - 1, -1), classes)
        return replace(changed, y=read_only(y), classes=classes, validation=held)

    def _validation_as(self, codes: Array, classes: Array) -> "Data | None":
        """With each class's new code, less the rows of those whose code is −1."""
        if (held := self.validation) is None:
            return None
        y = np.append(codes, -1).take(held.y)
        X, y = read_only(held.X[y >= 0]), read_only(y[y >= 0])
        return replace(held, X=X, y=y, weights=np.ones(len(y)), classes=classes) if len(y) else None

    def regrouped(self, negative: Sequence[int], positive: Sequence[int], members: int) -> "Data":
        """The two-class problem of some classes (+1) against others (−1), given by position.

        Rows of any further class get weight 0.
        """
        side = np.full(len(self.classes), -1)
        side[list(negative)], side[list(positive)] = 0, 1
        sides, partial = side.take(self.y), bool((side < 0).any())
        return replace(
            self,
            y=read_only(np.maximum(sides, 0)),
            weights=read_only(self.weights * (sides >= 0)) if partial else self.weights,
            weighted=self.weighted or partial,
            classes=read_only([-1, 1]),
            named=(-1, 1),
            validation=self._validation_as(side, read_only([-1, 1])),
            groups=tuple(tuple(self.classes[side == k].tolist()) for k in (0, 1)),
            budget=self.share(members),
        )
