"""Turns a sentence template and a step's numbers into text."""

import math
from collections.abc import Mapping, Sequence
from string import Formatter
from typing import Any, NamedTuple, cast

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import _, ngettext
from algorithms.core.punctuation import series
from algorithms.core.spacing import Template

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_PLAIN = float, np.float64
_LISTED = 6
"""A longer vector or list of rows is cut short with an ellipsis."""


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def abridged(parts: Sequence[str], count: int, between: str = " + ") -> str:
    """The first few of ``count`` things, and an ellipsis for any others."""
    return between.join([*parts, *["…"] * (count > len(parts))])


class Precise(float):
    """A number that must be shown closely enough to tell it from one ``gap`` away."""

    digits: int

    @classmethod
    def within(cls, value: float, gap: float) -> "Precise":
        result = cls(value)
        needed = math.ceil(math.log10(abs(value) / gap)) + 2 if value and gap > 0 else 0
        result.digits = min(17, max(4, needed))
        return result


class Rate(float):
    """A share, such as an error rate, that is shown as a percentage."""


def as_error(value: Any, regression: bool) -> Any:
    """An error as it is reported: a rate, unless it is a regression's or undefined."""
    return value if regression or value is None else Rate(value)


def number(value: float | None, digits: int = 4) -> str:
    """``value`` to ``digits`` significant figures, with a real minus sign and no ``nan``."""
    if value is None or math.isnan(value):
        return _("undefined")
    if isinstance(value, Rate):
        return number(100 * value, 3) + "%"
    digits = getattr(value, "digits", digits)
    if math.isinf(value):
        text = "∞" if value > 0 else "-∞"
    elif isinstance(value, int | np.integer):
        text = f"{value:,}" if abs(value) >= 10_000 else str(value)
    elif 10 ** (digits - 1) <= abs(value) < 1e7:
        text = f"{value:.0f}"
    else:
        value = value * (1 + 1e-13 * (digits < 10)) + 0.0  # halves round up, as on a calculator
        text, _e, exponent = f"{value:.{digits}g}".partition("e")
        if exponent:
            text += "×10" + superscript(int(exponent))
    return text.replace("-", "−")


def factor(value: float, digits: int = 4) -> str:
    """In brackets if it is negative or has an exponent, which a square would run into."""
    text = number(value, digits)
    return f"({text})" if value < 0 or "×" in text else text


def counted(count: int, things: str) -> str:
    """A count with its noun in the right form."""
    forms = {
        "points": ngettext("{count} point", "{count} points", count),
        "passes": ngettext("{count} pass", "{count} passes", count),
        "leaves": ngettext("{count} leaf", "{count} leaves", count),
        "mistakes": ngettext("{count} mistake", "{count} mistakes", count),
        "steps": ngettext("{count} step", "{count} steps", count),
        "updates": ngettext("{count} update", "{count} updates", count),
        "rows": ngettext("{count} row", "{count} rows", count),
        "columns": ngettext("{count} column", "{count} columns", count),
        "rounds": ngettext("{count} round", "{count} rounds", count),
        "members": ngettext("{count} member", "{count} members", count),
        "votes": ngettext("{count} vote", "{count} votes", count),
        "epochs": ngettext("{count} epoch", "{count} epochs", count),
    }
    return forms[things].format(count=number(count))


class Names(NamedTuple):
    """What the reader calls the columns, classes and rows that a learner knows by position."""

    features: Sequence[str] = ()
    classes: Mapping[Any, str] | None = None
    rows: Array | None = None
    """The reader's 0-based row for each row the learner was given."""

    def feature(self, index: int) -> str:
        return self.features[index] if self.features else "x" + subscript(index + 1)

    def label(self, label: Any) -> str:
        return self.classes[label] if self.classes else str(label)

    def row(self, index: int) -> int:
        """The number on screen, counted from 1. Rows that a learner made up follow the last."""
        if self.rows is None or not len(self.rows):
            return int(index) + 1
        beyond = max(0, int(index) + 1 - len(self.rows))
        return int(self.rows[index - beyond]) + 1 + beyond


class _Filler(Formatter):
    def __init__(self, names: Names) -> None:
        self.names = names

    def get_value(self, key: Any, args: Sequence[Any], fields: Mapping[str, Any]) -> Any:
        """A value and its ``_before`` get the figures that it takes to tell them apart."""
        value = fields[key]
        twin = fields.get(key.removesuffix("_before") if "_before" in key else key + "_before")
        alike = type(value) in _PLAIN and type(twin) in _PLAIN and number(value) == number(twin)
        if alike and abs(value - cast(float, twin)) > 1e-7 * abs(value):
            return Precise.within(value, 10 * abs(value - cast(float, twin)))
        return value

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, np.ndarray):
            shown = [self.format_field(item, format_spec) for item in value[:_LISTED]]
            shown += ["…"] * (len(value) > _LISTED)
            return series(shown) if format_spec or len(value) == 1 else f"({', '.join(shown)})"
        match format_spec:
            case "feature":
                return self.names.feature(value)
            case "class":
                return self.names.label(value)
            case "row":
                return str(self.names.row(value))
            case "sub":
                return subscript(self.names.row(value))
            case "sign":
                return "+1" if value > 0 else "−1"
            case "factor":
                return factor(value)
            case "percent":
                return number(Rate(value))
            case "power":
                return str(value).translate(_SUPERSCRIPTS)
            case "digits":
                return number(value, 9)
            case str() if format_spec:
                return counted(value, format_spec)
        return value if isinstance(value, str) else number(value)


def fill(template: str, fields: Mapping[str, Any], names: Names) -> str:
    """Translate ``template`` and substitute ``fields``.

    A field is a number or vector unless its format says otherwise: ``feature``, ``class`` and
    ``row`` look up names, ``sub`` is a row as a subscript, ``sign`` is ±1, ``factor`` brackets a
    negative number, ``percent`` is a share, ``power`` is a superscript, ``digits`` gives nine
    figures, and a plural such as ``points`` adds that noun.
    """
    text, filler = _(template), _Filler(names)
    if isinstance(text, Template):
        return text.filled(filler, fields)
    return filler.vformat(text, (), fields)
