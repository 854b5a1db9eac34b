"""Sums written out term by term."""

from collections.abc import Iterable

from algorithms.core.wording import Names, abridged, fill


def terms(template: str, *columns: Iterable[float], most: int = 9) -> str:
    """``template`` for each row of ``columns``, whose entries it calls a and b, added up."""
    rows = [dict(zip("ab", row, strict=False)) for row in zip(*columns, strict=True)]
    written = [fill(template, row, Names()) for row in rows[:most]]
    return abridged(written, len(rows)) or "0"
