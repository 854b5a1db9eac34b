"""Checks on the arrays that a caller passes. Each message names the row and column at fault."""

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array, column_major, read_only
from algorithms.core.errors import InputError
from algorithms.core.i18n import _
from algorithms.core.parameters import LARGEST
from algorithms.core.punctuation import sentences
from algorithms.core.wording import number

_FEW = 128
"""Labels that are whole numbers below this are counted instead of sorted."""


def numbers(
    values: ArrayLike | None, name: str, largest: float = LARGEST, missing: bool = False
) -> Array:
    """A column-major float copy of ``values``, within ``largest``, and NaN only if ``missing``."""
    try:
        given = np.asarray(values)
        if given.dtype.kind == "c":
            raise TypeError(_("complex numbers are not supported"))
        array = column_major(given)
    except (TypeError, ValueError, OverflowError) as cause:
        message = _("{name} must hold only numbers, in rows of equal length ({cause}).")
        raise InputError(message.format(name=name, cause=cause)) from None
    flat = array.ravel("F")  # argmin and argmax start sooner than min and max, and stop at a NaN
    if (
        flat.size
        and not -largest <= flat.item(flat.argmin()) <= flat.item(flat.argmax()) <= largest
    ):
        wrong = np.abs(array) > largest if missing else ~(np.abs(array) <= largest)
        if not wrong.any():
            return array
        place = np.argwhere(wrong)[0]
        where = _("row {row}, column {column}") if array.ndim > 1 else _("row {row}")
        if np.isnan(array[tuple(place)]):
            message = _("{name} has a missing value (NaN) in {where}.")
        else:
            message = _("{name} has a value in {where} that is infinite or beyond ±{limit}.")
        where = where.format(row=place[0] + 1, column=place[-1] + 1)
        raise InputError(message.format(name=name, where=where, limit=number(largest)))
    return array


def table(X: ArrayLike, features: int | None = None, missing: bool = False) -> Array:
    """``X`` as a row per point. A flat list is one feature."""
    return shaped(numbers(X, "X", missing=missing), features)


def shaped(array: Array, features: int | None = None) -> Array:
    if array.ndim == 1:
        array = array[:, None]
    if array.ndim != 2 or array.shape[1] == 0:
        raise InputError(_("X must be a table with a row per point and at least one feature."))
    if features is not None and array.shape[1] != features:
        message = _("The model was trained on {expected} features, but X has {found}.")
        if array.shape == (features, 1):
            hint = _("For a single point, write a list of one row: [[x₁, x₂]].")
            message = sentences([message, hint])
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
    if array.dtype.kind in "biu":
        return array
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


def present(codes: Array, values: Array, counted: Array | slice) -> tuple[Array, Array]:
    """Those of ``values`` that the ``counted`` rows have, and each row's position among them."""
    found = np.bincount(codes[counted], minlength=len(values)).nonzero()[0]
    places = np.zeros(len(values), np.intp)
    places[found] = np.arange(len(found))
    return read_only(values.take(found)), places.take(codes)


def encode(y: Array, counted: Array | slice = slice(None)) -> tuple[Array, Array]:
    """The sorted labels of the ``counted`` rows, and every row's position among them."""
    if y.dtype == np.intp and len(y) and 0 <= y.item(y.argmin()) <= y.item(y.argmax()) < _FEW:
        return present(y, np.arange(_FEW), counted)
    try:
        classes, _counts = np.unique(y[counted], return_counts=True)  # sorts: beats hashing
        codes = np.minimum(np.searchsorted(classes, y), len(classes) - 1)
    except TypeError:
        raise InputError(_("y mixes kinds of label, such as text and numbers.")) from None
    return read_only(classes), codes
