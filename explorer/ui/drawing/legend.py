"""The legend: a sample of every labelled mark, with its name."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from explorer.scenes import marks
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Mark, Style, Tone, flatten
from explorer.ui.drawing.lettering import lettered, measure
from explorer.ui.drawing.marks import paint
from explorer.ui.drawing.stamps import Stamp
from explorer.ui.drawing.surface import Surface
from explorer.ui.drawing.symbols import SHAPED
from explorer.ui.theme import Theme

ROW = 17
_SIZE = 11
_GAP = 12


class Sample(NamedTuple):
    kind: type
    tone: Tone
    style: Style = "solid"
    width: float = 1.5
    dashed: bool = False
    fill: float = 0.0

    @classmethod
    def of(cls, mark: Mark) -> "Sample":
        if isinstance(mark, marks.Dots):
            return cls(marks.Dots, mark.tone, mark.style)
        if isinstance(mark, marks.Boxes):
            return cls(
                marks.Boxes, mark.tone, width=mark.width, fill=mark.fill and max(mark.fill, 0.25)
            )
        if isinstance(mark, marks.Area):
            return cls(marks.Boxes, mark.tone, width=0, fill=max(mark.opacity, 0.25))
        if isinstance(mark, marks.Stroke):
            kind = marks.Arrow if isinstance(mark, marks.Arrow) else marks.Segments
            return cls(kind, mark.tone, width=min(mark.width, 2), dashed=mark.dashed)
        return cls(marks.Segments, mark.tone)

    @property
    def room(self) -> int:
        return 16 if self.kind in (marks.Dots, marks.Boxes) else 20

    def mark(self) -> Mark:
        """In a box from (0, 0) to (1, 1)."""
        if self.kind is marks.Dots:
            return marks.Dots(
                np.array([[0.45, 0.5]]),
                9 if self.style in SHAPED else 11,
                self.style,
                tone=self.tone,
            )
        if self.kind is marks.Boxes:
            return marks.Boxes(
                np.array([[0.1, 0.75, 0.2, 0.8]]), self.fill, tone=self.tone, width=self.width
            )
        if self.kind is marks.Arrow:
            return marks.Arrow(
                np.array([0.05, 0.5]), np.array([0.85, 0.5]), tone=self.tone, width=1.5
            )
        return marks.Segments(
            np.array([[0.05, 0.5, 0.78, 0.5]]), tone=self.tone, width=self.width, dashed=self.dashed
        )


@lru_cache(256)
def _swatch(sample: Sample, theme: Theme, ratio: float, vector: bool) -> Stamp:
    box = Viewport(0, 1, 0, 1, sample.room, ROW)
    return Stamp(
        sample.room,
        ROW,
        lambda painter: paint([sample.mark()], Surface(painter, box, theme, ratio, vector)),
    )


def _rank(mark: Mark) -> int:
    shaped = isinstance(mark, marks.Dots) and mark.style in SHAPED
    return isinstance(mark.tone, str) if shaped else 2


def entries(items: Sequence[Mark]) -> dict[str, Sample]:
    """The classes come first, so that they stay in one place from step to step."""
    named = [mark for mark in flatten(items) if mark.label]
    named.sort(key=_rank)
    found: dict[str, Sample] = {}
    for mark in named:
        found.setdefault(mark.label, Sample.of(mark))
    return found


def arrange(legend: dict[str, Sample], width: float) -> list[tuple[float, int]]:
    """Each entry's distance along its row, and the row."""
    places, x, row = [], 0.0, 0
    for label, sample in legend.items():
        extent = sample.room + measure(label, _SIZE, False, 9999).width()
        if x and x + extent > width:
            x, row = 0, row + 1
        places.append((x, row))
        x += extent + _GAP
    return places


def draw_legend(
    surface: Surface, legend: dict[str, Sample], left: float, top: float, width: float
) -> None:
    for (label, sample), (x, row) in zip(legend.items(), arrange(legend, width), strict=True):
        _swatch(sample, *surface[2:]).put(surface, left + x, top + row * ROW)
        text = lettered(label, surface.theme, "soft", _SIZE, longest=9999)
        text.put(surface, left + x + sample.room, top + row * ROW + 1)
