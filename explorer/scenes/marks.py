"""Everything a canvas can draw. Positions are in data units, sizes in pixels."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from algorithms.core.arrays import Array


class Shade(NamedTuple):
    """A colour for a quantity, from −1 (the first class's) through grey to 1 (the second's)."""

    place: float


Tone = int | Shade | Literal["ink", "soft", "faint", "paper", "accent", "second"]
"""A class's number, or a role: ``accent`` is for what the step is about."""
Point = Array | tuple[float, float]
Style = Literal["solid", "hollow", "dotted", "ring", "double", "halo", "disc", "cross", "plus"]


@dataclass(eq=False, repr=False)
class Mark:
    """Marks are never changed once built, so a canvas may cache what it has drawn of one."""

    _: KW_ONLY
    tone: Tone = "ink"
    label: str = ""
    """Its entry in the legend."""
    key: str = ""
    """A mark eases into the next step's mark of the same key; others fade."""
    opacity: float = 1.0
    front: bool = False
    """Drawn over the points rather than under them."""
    eased: ClassVar[tuple[str, ...]] = ()


@dataclass(eq=False, repr=False)
class Stroke(Mark):
    _: KW_ONLY
    width: float = 1.0
    dashed: bool = False


@dataclass(eq=False, repr=False)
class Dots(Mark):
    """Symbols. A class's tone brings its shape too, for the solid, hollow and dotted styles."""

    xy: Array
    size: Array | float = 9
    style: Style = "solid"
    eased = ("xy", "size")


@dataclass(eq=False, repr=False)
class Cloud(Mark):
    """Too many points for symbols: binned to an image."""

    xy: Array
    kinds: Array
    tones: Sequence[Tone]
    """For each kind."""
    held: Array


@dataclass(eq=False, repr=False)
class Line(Stroke):
    """The endless line ``normal·(x − origin) + offset = 0``."""

    normal: Array
    offset: float
    origin: Array
    eased = ("normal", "offset")


@dataclass(eq=False, repr=False)
class Band(Mark):
    """The strip where ``|normal·(x − origin) + offset| <= 1``."""

    normal: Array
    offset: float
    origin: Array
    eased = ("normal", "offset")


@dataclass(eq=False, repr=False)
class Cells(Mark):
    """Pale regions, each where one of several linear scores is the highest."""

    normals: Array
    offsets: Array
    origin: Array
    tones: Sequence[Tone]
    outlined: bool = False
    eased = ("normals", "offsets")


@dataclass(eq=False, repr=False)
class Segments(Stroke):
    ends: Array
    """Shape (n, 4): x and y of one end, then of the other."""
    eased = ("ends",)


@dataclass(eq=False, repr=False)
class Path(Stroke):
    xy: Array
    eased = ("xy",)


@dataclass(eq=False, repr=False)
class Area(Mark):
    """A filled polygon."""

    xy: Array


@dataclass(eq=False, repr=False)
class Boxes(Stroke):
    """Rectangles, filled with ``fill`` of the tone and outlined if ``width`` is not 0."""

    corners: Array
    """Shape (n, 4): left, right, bottom, top. A side may be infinite."""
    fill: float = 0.0
    eased = ("corners",)


@dataclass(eq=False, repr=False)
class Arrow(Stroke):
    start: Array
    end: Array
    text: str = ""
    both_ends: bool = False
    eased = ("start", "end")


class Grid(NamedTuple):
    xs: Array
    ys: Array


@dataclass(eq=False, repr=False)
class Field(Mark):
    """A shaded grid.

    With two ``tones``, a value runs from −1 (the first) through 0 (blank) to 1 (the second). With
    ``slots``, it runs from 0 to 1 in the tone that each cell's slot picks.
    """

    grid: Grid
    values: Array
    tones: Sequence[Tone]
    slots: Array | None = None
    depth: float = 1.0
    """How strong the deepest shade is, where 1 is a pale region."""
    eased = ("values",)


class _Traced(NamedTuple):
    grid: Grid
    values: Array

    def __hash__(self) -> int:
        return id(self.values)

    def __eq__(self, other: Any) -> bool:
        return self.grid is other.grid and self.values is other.values


@lru_cache(1)
def _tracer(traced: _Traced) -> Any:
    """Setting it up costs three times what a line does, so lines of one surface share it."""
    from contourpy import contour_generator

    return contour_generator(*traced.grid, traced.values, line_type="Separate")


@dataclass(eq=False, repr=False)
class Contours(Stroke):
    grid: Grid
    values: Array
    levels: Sequence[float]
    eased = ("values",)

    @cached_property
    def lines(self) -> list[Array]:
        tracer = _tracer(_Traced(self.grid, self.values))
        return [np.asarray(line) for level in self.levels for line in tracer.lines(level)]


@dataclass(eq=False, repr=False)
class Text(Mark):
    """Plain text. ``side`` says which way from ``at`` it lies, as (right, up) from −1 to 1."""

    at: Point
    text: str
    side: tuple[float, float] = (0, 0)
    gap: float = 0.0
    boxed: bool = False
    bold: bool = False
    scale: float = 1.0
    loose: bool = False
    """It stays where it is put even at the edge, instead of moving into view or vanishing."""


class Figure(Text):
    """One line of a table, to the left or right of ``at``. It seldom recurs, so is never cached."""


@dataclass(eq=False, repr=False)
class Formula(Mark):
    """LaTeX, shrunk if need be to the chart's width. Each string is typeset once and kept, which
    takes longer than a frame: keep a step's numbers out of it, in a ``Text`` beneath."""

    at: Point
    latex: str
    side: tuple[float, float] = (0, 0)
    scale: float = 1.0


@dataclass(eq=False, repr=False)
class Tiles(Mark):
    """A matrix as crisp cells, with its first row at the top.

    Values run from −1 (the first tone) through 0 (blank) to 1 (the second).
    """

    corners: tuple[float, float, float, float]
    """Left, right, bottom, top."""
    values: Array
    tones: tuple[Tone, Tone] = (0, 1)
    eased = ("values",)


@dataclass(eq=False, repr=False)
class Crowd(Mark):
    """Texts in order of importance. One that would cover an earlier one is left out."""

    texts: Sequence[Text]
    avoid: Array
    """Points that only the first ``urgent`` texts may cover."""
    urgent: int = 0


@dataclass(eq=False, repr=False)
class Group(Mark):
    marks: Sequence[Mark]
    units: tuple[Array, Array] | None = None
    """The marks' coordinates are ``(x − mean) / scale`` for this mean and scale."""
    still: bool = False
    """The same object will be drawn frame after frame, so it is worth caching as an image."""


@dataclass(eq=False, repr=False)
class Inset(Mark):
    """A small picture: ``marks`` within their own ``bounds``, clipped to a box."""

    corners: tuple[float, float, float, float]
    bounds: tuple[float, float, float, float]
    marks: Sequence[Mark]


def flatten(marks: Sequence[Mark]) -> list[Mark]:
    return [
        m for mark in marks for m in (flatten(mark.marks) if isinstance(mark, Group) else [mark])
    ]
