"""A parameter that is either the name of a method or the numbers themselves."""

from dataclasses import dataclass
from typing import Any

from algorithms.core.i18n import N_, _
from algorithms.core.parameters import Choice, Matrix
from algorithms.core.punctuation import series


@dataclass(frozen=True)
class ChoiceOrMatrix(Choice):
    by_hand: str = N_("By hand")
    """What the form calls a matrix."""

    @property
    def matrix(self) -> Matrix:
        return Matrix(self.by_hand, self.help, blank="1, 2; 3, 4")

    def accept(self, value: Any) -> Any:
        try:
            return (
                super().accept(value)
                if isinstance(value, str | None)
                else self.matrix.accept(value)
            )
        except ValueError:
            allowed = _("one of {options}, or rows of finite numbers, all of one length")
            raise ValueError(allowed.format(options=series(self.options))) from None
