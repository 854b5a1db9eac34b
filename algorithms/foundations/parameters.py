"""Short lists and small grids of numbers, which a demonstration has instead of a data set."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.i18n import _
from algorithms.core.parameters import Matrix, Vector
from algorithms.core.punctuation import series
from algorithms.core.wording import number

REACH = 1000
"""No number that is placed or typed may be larger in size."""


@dataclass(frozen=True)
class Numbers(Vector):
    blank: str = ""
    count: tuple[int, int] = (1, 100)
    """The fewest and the most entries."""
    span: tuple[float, float] = (-REACH, REACH)

    def accept(self, value: Any) -> tuple[float, ...]:
        items = super().accept(value) or ()
        if _within(len(items), self.count) and _within(items, self.span):
            return items
        allowed = _("{fewest} to {most} numbers from {low} to {high}")
        raise ValueError(_limits(allowed, self.count, self.span))


@dataclass(frozen=True)
class Bits(Numbers):
    def accept(self, value: Any) -> tuple[int, ...]:
        items = Vector.accept(self, value) or ()
        if _within(len(items), self.count) and set(items) <= {0, 1}:
            return tuple(map(int, items))
        raise ValueError(_limits(_("{fewest} to {most} zeros and ones"), self.count, self.span))


@dataclass(frozen=True)
class Rows(Matrix):
    blank: str = ""
    count: tuple[int, int] = (1, 100)
    """The fewest and the most rows."""
    lengths: tuple[int, ...] = (2,)
    span: tuple[float, float] = (-REACH, REACH)

    def accept(self, value: Any) -> tuple[tuple[float, ...], ...]:
        rows = super().accept(value) or ()
        if not (_within(len(rows), self.count) and _within(rows, self.span)):
            allowed = _("{fewest} to {most} rows of numbers from {low} to {high}")
            raise ValueError(_limits(allowed, self.count, self.span))
        if len(rows[0]) not in self.lengths:
            lengths = series(map(str, self.lengths))
            raise ValueError(_("rows of one of these lengths: {lengths}").format(lengths=lengths))
        return rows


def _within(values: Any, span: tuple[float, float]) -> bool:
    return bool(span[0] <= np.min(values) and np.max(values) <= span[1])


def _limits(allowed: str, count: tuple[int, int], span: tuple[float, float]) -> str:
    return allowed.format(fewest=count[0], most=count[1], low=number(span[0]), high=number(span[1]))
