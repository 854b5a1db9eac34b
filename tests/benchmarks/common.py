"""Timing, and the cells of the benchmark's tables."""

import statistics
from time import perf_counter
from typing import NamedTuple

_ENOUGH = 0.4
"""Seconds, after which a measurement is not repeated."""


class Cell(NamedTuple):
    row: str
    column: str
    text: str
    met: bool = True
    ratio: float | None = None
    """The rival's time over ours, by which the worst are found."""
    detail: str = ""


def figure(value):
    return f"{value:.0f}" if value >= 9.95 else f"{value:.2g}" if value < 0.995 else f"{value:.1f}"


def ratio(row, column, ours, theirs, bar=0, detail=""):
    detail = f"{1000 * ours:.3g} ms against {1000 * theirs:.3g} {detail}"
    return Cell(
        row, column, figure(theirs / ours) + "x", theirs / ours >= bar, theirs / ours, detail
    )


def timed(work):
    start = perf_counter()
    work()
    return perf_counter() - start


def median_time(work, repeats):
    """Seconds. ``work`` is given the repeat's number, and its first call only warms it up.

    Long work is repeated less, and not at all once warming up makes no difference.
    """
    times = []
    while len(times) <= repeats and (sum(times[1:]) < _ENOUGH or len(times) < 4):
        times.append(timed(lambda: work(len(times))))
        if min(times) > _ENOUGH and sum(times) > 3 * _ENOUGH:
            return min(times)
    return statistics.median(times[1:])
