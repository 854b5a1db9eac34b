"""Input checks: what a caller passes becomes a private, read-only ``Data``."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array, read_only
from algorithms.core.driver import MAX_STEPS
from algorithms.core.errors import InputError
from algorithms.core.i18n import _
from algorithms.core.parameters import LARGEST
from algorithms.core.wording import number

MAX_CLASSES = 100


def numbers(values: ArrayLike | None, name: str, largest: float = LARGEST) -> Array:
    """A column-major float copy of ``values``, all of them finite and within ``largest``."""
    try:
        given = np.asarray(values)
        if given.dtype.kind == "c":
            raise TypeError(_("complex numbers are not supported"))
        array = np.array(given, dtype=float, order="F", ndmin=1)
    except (TypeError, ValueError, OverflowError) as cause:
        message = _("{name} must hold only numbers, in rows of equal length ({cause}).")
        raise InputError(message.format(name=name, cause=cause)) from None
    if array.size and not -largest <= array.min() <= array.max() <= largest:
        place = np.argwhere(~(np.abs(array) <= largest))[0]
        where = _("row {row}, column {column}") if array.ndim > 1 else _("row {row}")
        if np.isnan(array[tuple(place)]):
            message = _("{name} has a missing value (NaN) in {where}.")
        else:
            message = _("{name} has a value in {where} that is infinite or beyond ±{limit}.")
        where = where.format(row=place[0] + 1, column=place[-1] + 1)
        raise InputError(message.format(name=name, where=where, limit=number(largest)))
    return array


def table(X: ArrayLike, features: int | None = None) -> Array:
    """``X`` as a row per point. A flat list is one feature."""
    array = numbers(X, "X")
    if array.ndim == 1:
        array = array[:, None]
    if array.ndim != 2 or array.shape[1] == 0:
        raise InputError(_("X must be a table with a row per point and at least one feature."))
    if features is not None and array.shape[1] != features:
        message = _("The model was trained on {expected} features, but X has {found}.")
        if array.shape == (features, 1):
            message += " " + _("For a single point, write a list of one row: [[x₁, x₂]].")
        raise InputError(message.format(expected=features, found=array.shape[1]))
    return array


def column(values: Array, name: str, length: int) -> Array:
    """``values`` as one entry for each of ``length`` points."""
    if values.shape not in ((length,), (length, 1)):
        message = _("{name} must have one value for each of the {count} points, not shape {shape}.")
        raise InputError(message.format(name=name, count=length, shape=values.shape))
    return values.reshape(length)


def labels(y: ArrayLike | None, length: int) -> Array:
    """``y`` as a label per point, with none missing."""
    array = column(np.asarray(y), "y", length)
    if array.dtype.kind in "OUS" and not isinstance(y, np.ndarray):
        original = np.asarray(y, dtype=object).reshape(length)  # numpy would turn NaN into "nan"
    else:
        original = array
    missing = original != original
    if original.dtype == object:
        missing |= np.array([label is None for label in original], dtype=bool)
    if missing.any():
        message = _("y has a missing label (None or NaN) in row {row}.")
        raise InputError(message.format(row=missing.argmax() + 1))
    return array


def encode(y: Array, counted: Array | slice = slice(None)) -> tuple[Array, Array]:
    """The sorted labels of the ``counted`` rows, and every row's position among them."""
    try:
        classes, _counts = np.unique(y[counted], return_counts=True)  # sorts: beats hashing
        codes = np.minimum(np.searchsorted(classes, y), len(classes) - 1)
    except TypeError:
        raise InputError(_("y mixes kinds of label, such as text and numbers.")) from None
    if len(classes) > MAX_CLASSES:
        message = _("y has {count} classes and the limit is {limit}. Is it a regression target?")
        raise InputError(message.format(count=len(classes), limit=MAX_CLASSES))
    return read_only(classes), codes


@dataclass(frozen=True, eq=False)
class Data:
    """A checked training set. Rows keep the caller's numbering; weight 0 leaves a row out."""

    X: Array
    y: Array
    """The target, or each row's position in ``classes``."""
    weights: Array
    weighted: bool
    classes: Array
    is_member: bool = False
    """The labels are a composite learner's ±1, not the caller's classes."""
    budget: int = MAX_STEPS
    """The steps of history that this problem may use. Members share it, so that all get trained."""

    @classmethod
    def check(
        cls, task: str, X: ArrayLike, y: ArrayLike | None, sample_weight: ArrayLike | None
    ) -> "Data":
        points = table(X)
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
            classes, target = encode(labels(y, count), weights > 0 if weighted else slice(None))
        elif task == "regression":
            target = column(numbers(y, "y"), "y", count)
        return cls(read_only(points), read_only(target), read_only(weights), weighted, classes)

    @property
    def features(self) -> int:
        return self.X.shape[1]

    @cached_property
    def active(self) -> Array:
        """The rows that take part in training."""
        return read_only(np.flatnonzero(self.weights) if self.weighted else np.arange(len(self.X)))

    @cached_property
    def signs(self) -> Array:
        """+1 for the second of two classes and −1 for the first."""
        return read_only(2.0 * self.y - 1.0)

    @cached_property
    def extent(self) -> tuple[Array, Array]:
        """Each feature's least and greatest value."""
        X = self.X[self.active] if self.weighted else self.X
        return X.min(axis=0), X.max(axis=0)

    @cached_property
    def moments(self) -> tuple[Array, Array]:
        """Each feature's weighted mean and variance; exactly 0 for a constant one."""
        first = self.X[self.active[0]]
        shifted, total = self.X - first, self.weights.sum()
        mean = self.weights @ shifted / total
        shifted -= mean
        return first + mean, self.weights @ np.square(shifted, out=shifted) / total

    @property
    def badly_scaled(self) -> bool:
        """Whether some feature's offset or spread makes iterative training crawl.

        The test is the condition number of fitting a line to that feature alone, which
        standardising brings to its least value, 4.
        """
        mean, variance = self.moments
        return bool(((variance > 0) & ((mean**2 + variance + 1) ** 2 > 50 * variance)).any())

    def against_rest(self, code: int) -> "Data":
        """The two-class problem of one class (+1) against all the others (−1)."""
        y = read_only((self.y == code) * 1)
        budget = (self.budget - 2) // len(self.classes)
        return replace(self, y=y, classes=read_only([-1, 1]), is_member=True, budget=budget)
