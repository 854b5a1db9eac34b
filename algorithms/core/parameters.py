"""Parameters declared as data, so that checks, forms and help all come from one place."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from typing import Any, Self, dataclass_transform

import numpy as np

from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.punctuation import series
from algorithms.core.wording import number

LARGEST = 1e30
"""No input may be larger in size. Products of several inputs then still fit in a float."""


@dataclass(frozen=True)
class Parameter:
    """A parameter that takes any value. Subclasses narrow it."""

    label: str
    help: str
    symbol: str = ""
    """The textbook's symbol, with the conversion where it differs."""
    when: Callable[[Any], bool] | None = None
    """Whether the parameter has any effect, given the others."""
    shown: bool = True
    """Whether the window's form offers it."""
    of_data: bool = False
    """It names rows, columns or classes, so the window resets it when those become others."""

    def accept(self, value: Any) -> Any:
        """``value`` in its plain form, or a ``ValueError`` that says what is allowed."""
        return value


@dataclass(frozen=True)
class Number(Parameter):
    low: float = 0
    high: float = LARGEST
    positive: bool = False
    whole: bool = False
    usual: tuple[float, float] | None = None
    """The span of a slider, which is logarithmic for a positive parameter."""
    special: Mapping[Any, str] = field(default_factory=dict)
    """Allowed values that are not ordinary numbers (``None``, ``"scale"``, ``inf``), named."""

    def usual_with(self, features: int) -> tuple[float, float] | None:
        """The span worth sweeping on so many features."""
        return self.usual

    def accept(self, value: Any) -> Any:
        if isinstance(value, Real | str | None) and value in self.special:
            return value
        if isinstance(value, Real) and not isinstance(value, bool):
            plain = float(value)
            low = 1 / LARGEST if self.positive else self.low
            if low <= plain <= self.high and (not self.whole or plain.is_integer()):
                return int(plain) if self.whole else plain
        if self.whole:
            allowed = _("a whole number from {low} to {high}")
        elif self.positive:
            tiny = isinstance(value, float) and 0 < value < 1 / LARGEST
            allowed = (
                _("a number from {low} to {high}") if tiny else _("a number above 0, up to {high}")
            )
        else:
            allowed = _("a number from {low} to {high}")
        low = (1 if self.whole else 1 / LARGEST) if self.positive else self.low
        raise ValueError(allowed.format(low=number(low), high=number(self.high)))


@dataclass(frozen=True)
class Choice(Parameter):
    options: Mapping[str, str] = field(default_factory=dict)
    """Each allowed value with its name on screen."""

    def accept(self, value: Any) -> str:
        if isinstance(value, str) and value in self.options:
            return value
        raise ValueError(_("one of {options}").format(options=series(self.options)))


class Flag(Parameter):
    def accept(self, value: Any) -> bool:
        if isinstance(value, bool | np.bool_):
            return bool(value)
        raise ValueError(_("True or False"))


def _numbers(value: Any) -> tuple[float, ...] | None:
    """``None`` if ``value`` is not a list of numbers."""
    try:
        items = tuple(float(item) for item in value)
    except (TypeError, ValueError):
        return None
    return items if not isinstance(value, str) and all(abs(v) <= LARGEST for v in items) else None


@dataclass(frozen=True)
class Vector(Parameter):
    """A list of numbers, or ``None`` for the learner's own choice."""

    blank: str = N_("zero")
    """What the form calls ``None``."""

    def accept(self, value: Any) -> tuple[Any, ...] | None:
        if value is not None and (value := _numbers(value)) is None:
            raise ValueError(_("a list of finite numbers"))
        return value


@dataclass(frozen=True)
class Matrix(Vector):
    """Rows of numbers, all of one length, or ``None``."""

    by_class: bool = False
    """It has a row and a column for each class, and ``None`` is 1 everywhere off the diagonal."""

    def accept(self, value: Any) -> tuple[Any, ...] | None:
        if value is None:
            return None
        rows = tuple(map(_numbers, value)) if np.iterable(value) else ()
        if not all(rows) or len({len(row or ()) for row in rows}) != 1:
            raise ValueError(_("rows of finite numbers, all of one length"))
        return rows


@dataclass(frozen=True)
class ColumnOrder(Parameter):
    """Some 0-based columns, in order, or ``None``."""

    of_data: bool = True

    def accept(self, value: Any) -> tuple[int, ...] | None:
        if value is None:
            return None
        items = _numbers(value)
        if items is None or not all(item >= 0 and item.is_integer() for item in items):
            raise ValueError(_("a list of columns, counted from 0"))
        return tuple(map(int, items))


@dataclass(frozen=True)
class ClassLabel(Parameter):
    """One of the classes, or ``None``."""

    of_data: bool = True
    blank: str = N_("the last class")

    def accept(self, value: Any) -> Any:
        return value.item() if isinstance(value, np.generic) else value


def declare(default: Any, parameter: Parameter) -> Any:
    """Declare a field of a ``Settings`` class."""
    return field(default=default, metadata={"parameter": parameter})


def seed(when: Callable[[Any], bool] | None = None) -> Number:
    return Number(
        N_("Seed"),
        N_("The same seed always gives the same random choices."),
        when=when,
        whole=True,
        high=2**32 - 1,
    )


@dataclass_transform(kw_only_default=True, frozen_default=True)
@dataclass(frozen=True)
class _Frozen:
    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)


class Settings(_Frozen):
    """A frozen set of declared parameters, checked when it is built."""

    def __post_init__(self) -> None:
        for name, parameter in self.parameters().items():
            value = getattr(self, name)
            try:
                object.__setattr__(self, name, parameter.accept(value))
            except ValueError as allowed:
                message = _("{name} must be {allowed}, not {value}.")
                raise InputError(
                    message.format(name=name, allowed=allowed, value=repr(value))
                ) from None

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {f.name: f.metadata["parameter"] for f in fields(cls) if "parameter" in f.metadata}

    def is_active(self, name: str) -> bool:
        """Whether a parameter has any effect, given the others."""
        when = self.parameters()[name].when
        return when is None or bool(when(self))

    def without_data(self) -> Self:
        """With the parameters that name rows, columns or classes back at their defaults."""
        changes = {}
        for entry in fields(self):
            value, parameter = getattr(self, entry.name), entry.metadata.get("parameter")
            if parameter and parameter.of_data:
                changes[entry.name] = entry.default
            elif isinstance(value, Settings):
                changes[entry.name] = value.without_data()
        return self.replace(**changes)

    def replace(self, **changes: Any) -> Self:
        return replace(self, **changes)
