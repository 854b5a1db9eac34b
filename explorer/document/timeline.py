"""The recorded steps of a run, and the place in them that the user is looking at."""

from array import array
from collections import defaultdict

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.driver import Driver
from algorithms.core.step import Run, Step

_STRETCHES = 120


class _Recording:
    """The observer. It is apart from ``Timeline`` so that a dropped run is freed at once."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.levels = bytearray()
        self.curves: dict[str, tuple[array[int], array[float]]] = defaultdict(
            lambda: (array("q"), array("d"))
        )

    def add(self, step: Step) -> None:
        for name, score in step.scores.items():
            places, scores = self.curves[name]
            places.append(len(self.steps))
            scores.append(score)
        self.steps.append(step)
        self.levels.append(step.level)


class Timeline:
    def __init__(self, run: Run, wanted: int | None = None) -> None:
        self._recording = _Recording()
        self.driver = Driver(run, self._recording.add)
        self.steps = self._recording.steps
        self.wanted = wanted
        """The step to show as soon as it exists; ``None`` follows the end."""

    @classmethod
    def whole(cls, run: Run) -> "Timeline":
        """A short run, recorded to its end."""
        timeline = cls(run)
        timeline.driver.advance()
        return timeline

    def veil(self, last: int | None) -> None:
        """Hide the steps after ``last`` from all who read the timeline; ``None`` hides none."""
        recorded = self._recording.steps
        self.steps = recorded if last is None else recorded[: last + 1]

    @property
    def veiled(self) -> bool:
        return len(self.steps) < len(self._recording.steps)

    @property
    def done(self) -> bool:
        return self.driver.done

    @property
    def last(self) -> int:
        return len(self.steps) - 1

    @property
    def index(self) -> int:
        return self.last if self.wanted is None else min(self.wanted, self.last)

    @property
    def at_end(self) -> bool:
        return self.wanted is None or (self.done and self.wanted >= self.last)

    def seek(self, index: int | None) -> None:
        ends = index is None or (self.done and index >= self.last)
        self.wanted = None if ends or index is None else max(index, 0)

    def after(self, index: int, level: int) -> int:
        """The next step at ``level`` or coarser, or failing that the last."""
        best = self.last
        for wanted in range(level, -1, -1):
            if (found := self._recording.levels.find(wanted, index + 1, best)) >= 0:
                best = found
        return best

    def before(self, index: int, level: int) -> int:
        best = 0
        for wanted in range(level, -1, -1):
            best = max(best, self._recording.levels.rfind(wanted, best, index))
        return best

    def at_level(self, level: int, first: int, last: int) -> list[int]:
        """The steps in that range at ``level`` or coarser."""
        levels = np.frombuffer(self._recording.levels[first : last + 1], np.uint8)
        return (first + np.flatnonzero(levels <= level)).tolist()

    def curve(self, name: str) -> tuple[Array, Array]:
        """Step numbers and scores. A long run keeps only the highest and lowest of each stretch."""
        places, scores = map(np.array, self._recording.curves[name])
        if self.veiled:
            places, scores = places[places <= self.last], scores[places <= self.last]
        stride = len(places) // _STRETCHES
        if stride < 3:
            return places, scores
        stretches = np.pad(scores, (0, -len(scores) % stride), "edge").reshape(-1, stride)
        starts, kept = np.arange(0, len(scores), stride), np.zeros(len(scores), bool)
        kept[starts + stretches.argmin(axis=1)] = kept[starts + stretches.argmax(axis=1)] = True
        kept[[0, -1]] = True
        return places[kept], scores[kept]
