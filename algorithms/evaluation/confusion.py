"""The two-class confusion matrix and the measures read from it."""

from typing import NamedTuple


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


class Confusion(NamedTuple):
    """A measure whose denominator is 0 is undefined, and is ``None``."""

    tp: int
    fp: int
    fn: int
    tn: int

    @property
    def precision(self) -> float | None:
        return _share(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float | None:
        return _share(self.tp, self.tp + self.fn)

    @property
    def f1(self) -> float | None:
        return _share(2 * self.tp, 2 * self.tp + self.fp + self.fn)
