"""A table of text as a chart. Only the rows on show are ever built, so it can be of any length."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple
from unicodedata import east_asian_width

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import _
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Boxes, Dots, Figure, Mark, Segments, Tone
from explorer.scenes.view import Chart, Cue, Page, Place
from explorer.scenes.wishes import Wish

ROW = 20
_PAD, _SYMBOL, _WIDEST = 6, 14, 200
_CUT_NUMBER = re.compile(r"(?<= )−?[\d.,]+$")
"""Part of a number would be read as another number."""
_SIZES = 1, 11 / 12, 10 / 12
_MEASURED = 24


class Cell(NamedTuple):
    text: str
    tone: Tone = "ink"
    bold: bool = False
    fill: float = 0.0
    """How strongly its background is tinted with its tone, from 0 to about 0.3."""
    symbol: Tone | None = None
    """A class's symbol to put before the text."""


class Row(NamedTuple):
    cells: Sequence[Cell | str]
    lit: Tone | None = None
    faded: bool = False
    heading: bool = False
    """Its one cell runs across all the columns."""
    plain: bool = False
    """Such a cell is a line of ordinary text, with no band and no bold type."""


_LETTERS = {
    **dict.fromkeys(" .,:;'|ijlI", 3.4),
    **dict.fromkeys("()[]/-frt", 4.6),
    **dict.fromkeys("acekszvxy", 6.8),
    **dict.fromkeys("ABCDGHKNOQUVXYZ=+−×", 8.6),
    **dict.fromkeys("mwMW%→", 11),
}
"""Pixels at the usual size, for those that are not about as wide as a digit."""


@cache
def _letter_width(letter: str) -> float:
    return _LETTERS.get(letter) or (12.5 if east_asian_width(letter) in "WF" else 7.4)


@lru_cache(4096)
def text_width(text: str) -> float:
    return sum(map(_letter_width, text))


@lru_cache(4096)
def clipped(text: str, room: float) -> str:
    """On one line, and cut short with an ellipsis if it needs more than ``room`` pixels."""
    text = " ".join(text[:200].splitlines())
    if text_width(text) <= room + 0.5:
        return text
    while text and text_width(text) + 9 > room:
        text = text[:-1]
    return (_CUT_NUMBER.sub("", text) or text) + "…"


def _cell(cell: Cell | str) -> Cell:
    return Cell(cell) if isinstance(cell, str) else cell


def _is_number(text: str) -> bool:
    return text.lstrip("−+-")[:1].isdigit() or text in ("", "–", "?", "∞", _("undefined"))


class _Layout:
    def __init__(self, headers: Sequence[str], rows: Sequence[Row], footer: Row | None) -> None:
        rows = [row for row in (*rows, footer) if row and not row.heading]
        columns = [[_cell(row.cells[k]) for row in rows] for k in range(len(headers))]
        widths = [
            max(
                [
                    text_width(name),
                    *(text_width(c.text[:60]) + _SYMBOL * (c.symbol is not None) for c in cells),
                ]
            )
            for name, cells in zip(headers, columns, strict=True)
        ]
        self.widths = [min(width, _WIDEST) + 2 * _PAD for width in widths]
        self.width = sum(self.widths)
        bodies = (cells[:-1] if footer and len(cells) > 1 else cells for cells in columns)
        self.numeric = [all(_is_number(c.text) and c.symbol is None for c in cs) for cs in bodies]

    def edges(self, viewport: Viewport) -> list[float]:
        """Spare room is shared out, up to a point."""
        widths = np.array(self.widths) * self.squeeze(viewport.width)
        spare = np.clip((viewport.width - widths.sum()) / len(widths), 0, 40)
        return [0.0, *np.cumsum(widths + spare).tolist()]

    def squeeze(self, room: float) -> float:
        """The type is up to two sizes smaller if that lets all the columns show."""
        return next((k for k in _SIZES if k * self.width <= room), 1)

    def marks(self, row: Row, top: float, edges: list[float], viewport: Viewport) -> list[Mark]:
        marks: list[Mark] = []
        middle, opacity = top - ROW / 2, 0.5 if row.faded else 1.0
        if row.lit is not None or (row.heading and not row.plain):
            band = np.array([[0, edges[-1], top - ROW, top]])
            marks.append(Boxes(band, 0.13, width=0, tone="soft" if row.lit is None else row.lit))
        scale = self.squeeze(viewport.width)
        pad = _PAD * scale
        if row.heading:
            edges = [viewport.x0, viewport.x1]
        for k, cell in enumerate(map(_cell, row.cells)):
            left, right = edges[k], edges[k + 1]
            if left > viewport.x1:
                break
            if right < viewport.x0:
                continue
            if cell.fill:
                box = np.array([[left, right, top - ROW, top]])
                marks += [Boxes(box, 1.0, width=0, tone="paper")] * (
                    row.lit not in (None, cell.tone)
                )
                marks.append(Boxes(box, cell.fill, width=0, tone=cell.tone))
            if k and self.numeric[k - 1] and not self.numeric[k]:  # or the two columns would touch
                left += min(2 * pad, max(right - left - scale * self.widths[k], 0))
            if cell.symbol is not None:
                at = np.array([[left + pad + 5 * scale, middle]])
                marks.append(Dots(at, 9, tone=cell.symbol, opacity=opacity))
                left += _SYMBOL * scale
            to_right, room = self.numeric[k] and not row.heading, right - left - 2 * pad
            room += 1.5 * pad * to_right  # a longer number than those measured may take the padding
            size, needed = scale, text_width(cell.text)
            if not row.heading and scale * needed > room + 0.5:
                fitting = (s for s in _SIZES if s * needed <= room + 0.5)
                size = next(fitting, _SIZES[-1] if to_right else scale)
            marks.append(
                Figure(
                    (right - pad if to_right else left + pad, middle),
                    clipped(cell.text, room / size),
                    (-1 if to_right else 1, 0),
                    bold=cell.bold or (row.heading and not row.plain),
                    tone="ink" if cell.fill else cell.tone,
                    opacity=opacity,
                    scale=size,
                    loose=True,
                )
            )
        return marks


def measured(count: int) -> list[int]:
    """The rows that a table's widths are taken from, which are built whatever is on show."""
    spread = np.linspace(0, count - 1, min(count, _MEASURED)).astype(int).tolist()
    return sorted({*range(min(count, 12)), *spread})


def table_chart(
    headers: Sequence[str],
    count: int,
    row: Callable[[int], Row],
    *,
    title: str = "",
    hint: str = "",
    footer: Row | None = None,
    follow: int | tuple[int, int] | None = None,
    hover: Callable[[int, int], Cue | None] | None = None,
    press: Callable[[int, int], Wish | None] | None = None,
    place: Place = (0, 0, 1, 1),
) -> Chart:
    """The headers and ``footer`` stay in view, and the table scrolls to the row to ``follow``,
    or to all from a first row to a last.

    ``hover`` and ``press`` are given the row and the column under the pointer.
    """
    row = lru_cache(256)(row)
    layout = _Layout(headers, list(map(row, measured(count))), footer)
    height = ROW * (count + 1 + (footer is not None))

    def draw(viewport: Viewport) -> list[Mark]:
        edges, marks = layout.edges(viewport), list[Mark]()
        first, last = int(-viewport.y1 // ROW), min(count, math.ceil(-viewport.y0 / ROW) - 1)
        for index in range(max(first, 0), last):
            marks += layout.marks(row(index), -ROW * (index + 1), edges, viewport)
        fixed = [(Row([Cell(name, "soft", True) for name in headers]), viewport.y1, ROW)]
        if footer:
            fixed.append((footer, max(viewport.y0, -height) + ROW, 0))
        for line, top, rule in fixed:
            marks += [
                Boxes(np.array([[0, edges[-1], top - ROW, top]]), 1.0, width=0, tone="paper"),
                *layout.marks(line, top, edges, viewport),
                Segments(np.array([[0, top - rule, edges[-1], top - rule]]), tone="faint"),
            ]
        return marks

    def under(at: Array, viewport: Viewport) -> tuple[int, int] | None:
        index, column = int(-at[1] // ROW) - 1, bisect_left(layout.edges(viewport), at[0]) - 1
        covered = at[1] > viewport.y1 - ROW or (footer and at[1] < viewport.y0 + ROW)
        inside = 0 <= index < count and 0 <= column < len(headers)
        return (index, column) if inside and not covered else None

    span = (follow, follow) if isinstance(follow, int | np.integer) else follow
    depths = span and (ROW * span[0], ROW * (span[1] + 2 + (footer is not None)))
    return Chart(
        Page(layout.width, height, depths, 10 / 12),
        draw,
        title=title,
        hint=hint,
        hover=lambda at, view: hover(*cell) if hover and (cell := under(at, view)) else None,
        press=lambda at, view: press(*cell) if press and (cell := under(at, view)) else None,
        place=place,
    )
