"""What a model predicts across the plane, drawn from its structure wherever it has one."""

from collections.abc import Sequence
from functools import singledispatch
from typing import Any

import numpy as np

from algorithms import Classifier, Model
from algorithms.core.arrays import Array
from algorithms.core.hyperplane import Hyperplane
from algorithms.core.i18n import _
from algorithms.core.one_against_rest import RestModel
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Cells, Contours, Field, Grid, Line, Mark, Path, Tone

GRID = 256
_SURFACE_TERMS = 6_000_000
"""A model that must sum many terms for every cell gets a coarser grid, to stay within this."""
BOUNDARY_WIDTH = 2.0
_UNSEEN: dict[str, Any] = {"label": ""}
"""A line that is nowhere has no entry in the legend."""


def plane_of(model: Any) -> Hyperplane | None:
    return getattr(model, "plane", None)


def level_line(plane: Hyperplane, viewport: Viewport, level: float = 0.0, **style: Any) -> Line:
    """Measured from the middle of the view, so that it is precise and eases smoothly."""
    centre = viewport.centre
    style = style if plane.coef.any() else style | _UNSEEN
    return Line(plane.coef, float(plane.at(centre)) - level, centre, **style)


@singledispatch
def sample(model: Model, viewport: Viewport) -> tuple[Grid, Array]:
    """The model's surface, as closely as a picture needs it."""
    cells = int(np.clip((_SURFACE_TERMS / max(model.surface_cost, 1)) ** 0.5, 48, GRID))
    grid = viewport.grid(cells)
    return grid, model.surface(*grid)


def _edge(grid: Grid, values: Array, **style: Any) -> Mark:
    """A surface that is flat but for rounding has no line to trace."""
    if np.ptp(values) > 1e-12:
        return Contours(grid, values, [0.0], **style)
    return Contours(grid, values, [], **style | _UNSEEN)


def lead_of(scores: Array, k: int) -> Array:
    """How far class ``k``, along the first axis, is ahead of the best of the others."""
    return scores[k] - np.delete(scores, k, axis=0).max(axis=0)


def top_two(scores: Array, floor: float) -> tuple[Array, Array, Array]:
    """Along the first axis: the winner, its score, and the runner-up's or else ``floor``."""
    best, second = scores[0], np.full(scores[0].shape, floor)
    slots = np.zeros(best.shape, np.uint8)
    for slot, score in enumerate(scores[1:], 1):
        slots[score > best] = slot
        best, second = np.maximum(best, score), np.maximum(second, np.minimum(best, score))
    return slots, best, second


def highest(lines: Sequence[Line], tones: Sequence[Tone], **style: Any) -> Cells:
    """Where each of some ``level_line``s has the highest score."""
    normals, offsets = np.array([m.normal for m in lines]), np.array([m.offset for m in lines])
    return Cells(normals, offsets, lines[0].origin, tones, True, label=_("boundary"), **style)


def shaded(grid: Grid, values: Array, tones: Sequence[Tone], **style: Any) -> list[Mark]:
    """Two regions that pale towards the contour between them."""
    shade = np.clip(values, -1, 1) * 0.55 + np.clip(values, -0.09, 0.09) * 5
    return [Field(grid, shade, tones, key="regions"), _edge(grid, values, **style)]


def relief(model: Model, viewport: Viewport, low: float, high: float) -> list[Mark]:
    """A regression on two features, shaded as points are from ``low`` to ``high``."""
    grid, values = sample(model, viewport)
    shade = (2 * values - (low + high)) / (high - low or 1)
    levels = np.linspace(-1, 1, 9).tolist()
    return [
        Field(grid, shade, (0, 1), depth=2.6, key="regions"),
        Contours(grid, shade, levels, tone="soft", opacity=0.6, label=_("equal prediction")),
    ]


def boundary_style() -> dict[str, Any]:
    return {"width": BOUNDARY_WIDTH, "label": _("boundary"), "key": "boundary"}


def halves(
    plane: Hyperplane, viewport: Viewport, tones: Sequence[Tone], level: float = 0.0, **style: Any
) -> list[Mark]:
    line = level_line(plane, viewport, level, **style)
    normals, offsets = np.array([-line.normal, line.normal]), np.array([-line.offset, line.offset])
    return [Cells(normals, offsets, line.origin, tones, key="regions"), line]


@singledispatch
def regions(model: Model, viewport: Viewport, tones: Sequence[Tone]) -> list[Mark]:
    """A regression's curve, or a classifier's regions and boundary."""
    return outline(model, viewport, width=2.5, label=_("fit"), key="fit", front=True)


@regions.register
def _classes(model: Classifier, viewport: Viewport, tones: Sequence[Tone]) -> list[Mark]:
    if (plane := plane_of(model)) is not None:
        return halves(plane, viewport, tones, **boundary_style())
    grid, values = sample(model, viewport)
    if values.ndim == 2:
        return shaded(grid, values, tones, **boundary_style())
    scores = np.moveaxis(values, -1, 0)
    slots, best, second = top_two(scores, -np.inf)
    leads = (score - np.where(slots == slot, second, best) for slot, score in enumerate(scores))
    edges = [Contours(grid, lead, [0.0], width=1.5, label=_("boundary")) for lead in leads]
    return [Field(grid, 2 * (best - second), tones, slots), *edges]


@regions.register
def _one_against_rest(model: RestModel, viewport: Viewport, tones: Sequence[Tone]) -> list[Mark]:
    planes = [plane for member in model.members if (plane := plane_of(member)) is not None]
    if len(planes) < len(model.members):
        return _classes(model, viewport, tones)
    lines = [
        level_line(plane, viewport, tone=tone, dashed=True, label=_("one class against the rest"))
        for plane, tone in zip(planes, tones, strict=True)
    ]
    return [highest(lines, tones), *lines]


@singledispatch
def outline(model: Model, viewport: Viewport, **style: Any) -> list[Mark]:
    """Only the curve or boundary, such as that of a step being pointed at."""
    if model.n_features != 1:
        return []
    xs = np.linspace(viewport.x0, viewport.x1, 2 if plane_of(model) else 400)
    return [Path(np.column_stack([xs, model.predict(xs)]), **style)]


@outline.register
def _boundary(model: Classifier, viewport: Viewport, **style: Any) -> list[Mark]:
    if (plane := plane_of(model)) is not None:
        return [level_line(plane, viewport, **style)]
    if len(model.classes) > 2:
        return []
    grid, values = sample(model, viewport)
    return [_edge(grid, values, **style)] if values.ndim == 2 else []


@singledispatch
def above(
    model: Classifier,
    viewport: Viewport,
    position: int,
    threshold: float,
    tones: Sequence[Tone],
    **style: Any,
) -> list[Mark]:
    """The region where ``class_score`` reaches ``threshold``, the rest, and the edge between."""
    if (plane := plane_of(model)) is not None:
        sides = tones if position else tones[::-1]
        return halves(plane, viewport, sides, threshold if position else -threshold, **style)
    grid, values = sample(model, viewport)
    scores = values[..., position] if values.ndim > 2 else values if position else -values
    level = np.abs(scores - threshold) < 1e-12
    if level.sum() > len(
        grid.xs
    ):  # a plateau at the threshold is called positive, to its very edge
        return shaded(grid, np.where(level, 1, np.sign(scores - threshold)), tones, **style)
    return shaded(grid, 3 * (scores - threshold), tones, **style)


@above.register
def _member_above(
    model: RestModel,
    viewport: Viewport,
    position: int,
    threshold: float,
    tones: Sequence[Tone],
    **style: Any,
) -> list[Mark]:
    return above(model.members[position], viewport, 1, threshold, tones, **style)
