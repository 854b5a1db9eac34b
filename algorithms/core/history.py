"""Tools for keeping a long run's history small and its steps cheap."""

import gc
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from algorithms.core.arrays import Array, read_only


@contextmanager
def collector_paused() -> Iterator[None]:
    """For making many lasting objects, which the collector would spend as long again walking."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def due(count: int) -> bool:
    """Whether update number ``count`` should pay for a score that needs all the points.

    Each of the first 64 does, then 32 in every doubling: enough for a smooth curve.
    """
    return count < 64 or not count & ((1 << (count.bit_length() - 6)) - 1)


class Journal:
    """A vector that changes a few entries at a time and can be read as it was, bit for bit."""

    def __init__(self, size: int) -> None:
        self.now = np.zeros(size)
        self._places, self._values = array("q"), array("d")
        self._times, self._checkpoints = [0], [self.now.copy()]
        self._interval = max(256, size // 4)
        self.time = 0

    def write(self, place: int, value: float) -> None:
        self.now[place] = value
        self._places.append(place)
        self._values.append(value)
        self.time += 1
        if self.time % self._interval == 0:
            self._times.append(self.time)
            self._checkpoints.append(self.now.copy())

    def at(self, time: int) -> Array:
        """The vector after ``time`` writes."""
        nearest = bisect_right(self._times, time) - 1
        since = slice(self._times[nearest], time)
        vector = self._checkpoints[nearest].copy()
        vector[np.asarray(self._places[since])] = self._values[since]
        return read_only(vector)
