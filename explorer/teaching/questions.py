"""A question's right answer, and the marking of a student's."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from algorithms import InputError
from algorithms.core.arrays import Array
from algorithms.core.i18n import _
from algorithms.core.punctuation import series
from algorithms.core.wording import Names
from explorer.teaching.entries import LANGUAGES, Text, at, expect, table, text
from explorer.teaching.moment import Moment
from explorer.teaching.quantities import parts, quantity, worded

_NUMBER = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,2})?)(?:/(\d+\.?\d*))?(%)?")
_CHOICE: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(LANGUAGES, (str,)),
    "text": (str,),
    "why": (str, dict),
    "value": (str, float, bool),
}


class Choice(NamedTuple):
    text: Text
    why: Text = Text()
    """Said to whoever picks it."""
    value: Any = None
    """What a computed answer is compared with, if not the text."""


def _choice(given: Any) -> Choice:
    if not isinstance(expect(given, str, float, dict), dict):
        return Choice(Text(str(given)), value=given)
    table(given, _CHOICE)
    said = Text(given.get("en", given.get("text", "")), given.get("zh", ""))
    return Choice(said, text(given, "why"), given.get("value"))


def numbers_in(typed: str) -> Array:
    """Decimals, fractions or percentages, parted by commas or spaces."""
    plain = unicodedata.normalize("NFKC", typed).replace("−", "-").replace("。", ".").lower()
    plain = re.sub(r"\s*([/⁄])\s*", "/", re.sub(r"\s+%", "%", plain))
    found = [_NUMBER.fullmatch(word) for word in re.split(r"[\s,;、()\[\]]+", plain) if word]
    if not found or not all(part and len(part[0]) < 40 and float(part[2] or 1) for part in found):
        raise InputError(_("Type a number, such as 0.25, 1/4 or 25%."))
    return np.array(
        [float(Fraction(p[1]) / Fraction(p[2] or 1) / (100 if p[3] else 1)) for p in found if p]
    )


class Question(NamedTuple):
    answer: Any
    """The right choices counted from 1, or numbers, or the name of a quantity."""
    choices: tuple[Choice, ...] = ()
    decimals: int = 3
    tolerance: float | None = None

    @classmethod
    def read(cls, page: Mapping[str, Any]) -> "Question":
        with at("choices"):
            choices = tuple(map(_choice, page.get("choices", ())))
        with at("answer"):
            if isinstance(answer := page["answer"], str):
                parts(answer)
            else:
                listed = answer if isinstance(answer, list) else [answer]
                for item in listed:
                    expect(item, int if choices else float)
                if not listed or (choices and not all(1 <= k <= len(choices) for k in listed)):
                    message = _("Choices are counted from 1 to {count}.")
                    raise InputError(message.format(count=len(choices)))
        if not (0 <= page.get("decimals", 3) <= 12 and page.get("tolerance", 0) >= 0):
            raise InputError(_("decimals must be from 0 to 12, and tolerance at least 0."))
        return cls(answer, choices, page.get("decimals", 3), page.get("tolerance"))

    @property
    def several(self) -> bool:
        """Every right choice must be ticked."""
        return bool(self.choices) and isinstance(self.answer, list)

    def _value(self, moment: Moment) -> Any:
        return quantity(self.answer, moment) if isinstance(self.answer, str) else self.answer

    def right_choices(self, moment: Moment) -> set[int]:
        """Counted from 0."""
        values = np.ravel(self._value(moment)).tolist()
        if not isinstance(self.answer, str):
            return {k - 1 for k in values}
        right = {
            k
            for k, choice in enumerate(self.choices)
            if choice.value in values or set(choice.text) & set(map(str, values))
        }
        if not right:
            message = _("The answer is {value}, which is none of the choices.")
            raise InputError(message.format(value=series(map(str, values))))
        return right

    def right_numbers(self, moment: Moment) -> Array:
        values = np.ravel(self._value(moment))
        if values.dtype.kind not in "iuf" or not len(values) or not np.isfinite(values).all():
            raise InputError(_("An answer that is not a number needs choices."))
        return values

    def solution(self, moment: Moment) -> str:
        """For numbers, as a student should type them."""
        values = self.right_numbers(moment)
        return worded(values, str(0 if values.dtype.kind in "iu" else self.decimals), Names())

    def marks(self, given: str | Collection[int], moment: Moment) -> bool:
        """A number may be out by one in its last decimal, as rounding along the way makes it.

        One that is right as far as it goes is asked for again rather than marked.
        """
        if not isinstance(given, str):
            right = self.right_choices(moment)
            return set(given) == right if self.several else bool(given) and set(given) <= right
        typed, values = numbers_in(given), self.right_numbers(moment)
        if len(typed) != len(values):
            message = _("The answer has {count} numbers, parted by commas.")
            one = _("The answer is one number. Write decimals with a point.")
            raise InputError(message.format(count=len(values)) if len(values) > 1 else one)
        exact = values.dtype.kind in "iu"
        usual = 0 if exact else 10.0**-self.decimals if self.decimals else 0.5
        room = usual if self.tolerance is None else self.tolerance
        close = bool((np.abs(typed - values) <= room + 1e-12).all())
        if not close and any(np.allclose(typed, values.round(k)) for k in range(1, self.decimals)):
            raise InputError(_("Give {count} decimals.").format(count=self.decimals))
        return close
