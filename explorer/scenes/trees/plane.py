"""A tree's partition of the plane, as exact boxes or polygons."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import _
from algorithms.trees.columns import Kind
from algorithms.trees.model import ClassTree, Tree, ValueTree
from algorithms.trees.nodes import Tests
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Polygon, Viewport, cut
from explorer.scenes.marks import (
    Area,
    Boxes,
    Contours,
    Dots,
    Field,
    Mark,
    Path,
    Segments,
    Shade,
    Tone,
)
from explorer.scenes.regions import above, outline, regions
from explorer.scenes.workings import thinned

_MOST_BOXES = 1500
"""A tree with more nodes than this on show is painted cell by cell instead."""
_MOST_POLYGONS = 300
_SHADES = 33
_AXES = np.eye(2)
_ORIGIN = np.zeros(2)


def within(boxes: Array, viewport: Viewport) -> Array:
    x0, x1, y0, y1 = viewport[:4]
    return np.clip(boxes, (x0, x0, y0, y0), (x1, x1, y1, y1))


def across(boxes: Array, features: Array | int, thresholds: Array | float) -> Array:
    """The segment that cuts each box."""
    ends = boxes[:, [0, 2, 1, 3]]
    rows = np.arange(len(ends))
    ends[rows, features] = ends[rows, features + 2] = thresholds
    return ends


def normal_of(tests: Tests, node: int) -> Array:
    return tests.normal[node] if tests.kind[node] == Kind.SLANT else _AXES[tests.feature[node]]


def _side(polygon: Polygon, tests: Tests, node: int, branch: int) -> tuple[Polygon, Polygon]:
    sign = 2 * branch - 1
    return cut(polygon, sign * normal_of(tests, node), -sign * float(tests.threshold[node]))


def region(tree: Tree, node: int, viewport: Viewport) -> Array:
    """The corners of what shows of a node's region, anticlockwise. On one feature it is a band."""
    if tree.search.plain:
        box = np.append(tree.box(node), (-np.inf, np.inf))[:4]
        return within(box, viewport)[[[0, 2], [1, 2], [1, 3], [0, 3]]]
    polygon, nodes = viewport.corners(_ORIGIN), tree.nodes
    for parent, child in pairwise(tree.lineage(node)):
        polygon = _side(polygon, nodes.tests, parent, child - nodes.first_child[parent])[0]
    return np.reshape(polygon, (-1, 2))


def chord(corners: Array, normal: Array, threshold: float) -> Array:
    """Where ``normal·x = threshold`` crosses a region, as none or one of ``Segments.ends``."""
    crossings = cut(corners.tolist(), normal, -threshold)[1] if np.isfinite(threshold) else []
    return np.reshape(crossings[:2], (-1, 4))


def framed(corners: Array, fill: float = 0.0, **style: Any) -> list[Mark]:
    if not len(corners):
        return []
    edge = Path(corners[[*range(len(corners)), 0]], **style)
    return [Area(corners, tone=edge.tone, opacity=fill)] * bool(fill) + [edge]


def margins(frame: Frame, viewport: Viewport) -> list[Mark]:
    """Training rows that lack one coordinate have no place on the plane, so they line its edges."""
    data = frame.whole_data
    if frame.problem.points.curve or not len(data.classes):
        return []
    rows = frame.once_a_run(
        "half placed", None, lambda: np.flatnonzero(np.isnan(data.X).sum(axis=1) == 1)
    )
    rows, label = thinned(rows, _("at the edge: a value is missing"))
    if not len(rows):
        return []
    edge = np.array([viewport.x0, viewport.y0]) + 8 * viewport.pixel
    xy = np.where(np.isnan(data.X[rows]), edge, data.X[rows])
    tones = enumerate(frame.tones_of(data.classes))
    return [
        *(Dots(xy[data.y[rows] == k], 8, tone=tone, front=True) for k, tone in tones),
        Dots(xy, 14, "ring", tone="soft", label=label, front=True),
    ]


def _polygons(tree: Tree, viewport: Viewport) -> Iterator[tuple[int, Polygon, Polygon]]:
    """Each node on show, breadth first, with its region and the ends of any cut."""
    queue = [(0, viewport.corners(_ORIGIN))]
    for node, polygon in queue:
        crossings: Polygon = []
        for branch, child in enumerate(tree.nodes.children(node) if tree.is_cut[node] else ()):
            part, crossings = _side(polygon, tree.nodes.tests, node, branch)
            queue += [(child, part)] * bool(part)
        yield node, polygon, crossings[:2]


def _visible(tree: Tree, viewport: Viewport) -> tuple[Array, Array]:
    boxes = within(tree.boxes.reshape(-1, 4), viewport)
    return boxes, (boxes[:, 0] < boxes[:, 1]) & (boxes[:, 2] < boxes[:, 3]) & tree.alive


def _painted(
    tree: Tree, viewport: Viewport, slots: Array, tones: Sequence[Tone], fill: Array | float = 0.15
) -> list[Mark]:
    """Each leaf's region in ``tones[slots[leaf]]``. There may be a ``fill`` for each tone."""
    fills = np.broadcast_to(fill, len(tones))
    if tree.search.plain:
        boxes, seen = _visible(tree, viewport)
        if seen.sum() <= _MOST_BOXES:
            boxes, slots = boxes[seen & tree.is_leaf], slots[seen & tree.is_leaf]
            used = np.unique(slots).tolist()
            return [
                Boxes(boxes[slots == k], fills[k], width=0, tone=tones[k]) for k in map(int, used)
            ]
    elif len(shapes := list(islice(_polygons(tree, viewport), _MOST_POLYGONS))) < _MOST_POLYGONS:
        return [
            Area(np.array(polygon), tone=tones[int(slots[node])], opacity=fills[int(slots[node])])
            for node, polygon, _ends in shapes
            if tree.is_leaf[node]
        ]
    grid = viewport.grid(512 if tree.search.plain else 160)
    cells = tree.painted(slots.astype(np.uint8), *grid)
    depths = fills[cells] / fills.max() if np.ndim(fill) else np.ones(1)
    return [Field(grid, depths, tones, cells, depth=fills.max() / 0.15)]


def shades(tree: Tree, low: float, high: float) -> tuple[Array, list[Tone]]:
    """For each node, a position in the tones that run from ``low`` to ``high``."""
    places = np.clip((tree.nodes.output[: tree.size] - low) / (high - low or 1), 0, 1)
    tones: list[Tone] = [Shade(place) for place in np.linspace(-1, 1, _SHADES).tolist()]
    return np.rint(places * (_SHADES - 1)).astype(np.intp), tones


def poles(frame: Frame, number: int) -> Sequence[Tone]:
    """The tones for low and high outputs of an ensemble's regression tree of this ``number``."""
    tones = frame.tones_of(frame.whole_data.classes) or [0, 1]
    return tones if len(tones) == 2 else ("soft", tones[number % len(tones)])


def terraces(
    tree: Tree, viewport: Viewport, low: float, high: float, ends: Sequence[Tone]
) -> list[Mark]:
    """A regression on two features, shaded as ``relief`` shades any other."""
    cuts = outline(tree, viewport, opacity=0.6, label=_("cut"))
    places = np.linspace(-1, 1, _SHADES)
    tones = [ends[int(place > 0)] for place in places]
    return _painted(tree, viewport, shades(tree, low, high)[0], tones, 0.39 * abs(places)) + cuts


@regions.register
def _regions(tree: ClassTree, viewport: Viewport, tones: Sequence[Tone]) -> list[Mark]:
    cuts = outline(tree, viewport, opacity=0.75, label=_("cut"))
    return _painted(tree, viewport, tree.label, tones) + cuts


def _stairs(tree: Tree, viewport: Viewport) -> Array:
    leaves = np.flatnonzero(tree.is_leaf)
    spans = np.clip(tree.boxes[leaves, 0], viewport.x0, viewport.x1)
    seen = np.flatnonzero(spans[:, 0] < spans[:, 1])
    seen = seen[spans[seen, 0].argsort()][:: len(seen) // _MOST_BOXES + 1]
    return np.column_stack([spans[seen].ravel(), tree.nodes.output[leaves[seen]].repeat(2)])


@outline.register(ClassTree)
@outline.register(ValueTree)
def _cuts(tree: Tree, viewport: Viewport, **style: Any) -> list[Mark]:
    if tree.n_features == 1:
        return [replace(Path(_stairs(tree, viewport), **style), key="")]
    if tree.search.plain:
        boxes, seen = _visible(tree, viewport)
        cuts = np.flatnonzero(seen & tree.is_cut & (tree.threshold < np.inf))[:_MOST_BOXES]
        ends = across(boxes[cuts], tree.feature[cuts], tree.threshold[cuts])
    else:
        shapes = islice(_polygons(tree, viewport), _MOST_POLYGONS)
        ends = np.reshape([crossings for *_rest, crossings in shapes if crossings], (-1, 4))
    return [Segments(ends, **style)] if len(ends) else []


@above.register
def _above(
    tree: ClassTree,
    viewport: Viewport,
    position: int,
    threshold: float,
    tones: Sequence[Tone],
    **style: Any,
) -> list[Mark]:
    """The edge is exact: it follows the grid of all the visible thresholds."""
    called = tree.shares[:, position] >= threshold
    marks, cuts = _painted(tree, viewport, called, tones), np.flatnonzero(tree.is_cut)[:_MOST_BOXES]
    if not tree.search.plain:
        grid = viewport.grid(200)
        return [*marks, Contours(grid, tree.painted(called * 1.0, *grid), [0.5], **style)]
    xs, ys = (
        np.unique(np.clip(np.append(tree.threshold[cuts[tree.feature[cuts] == axis]], ends), *ends))
        for axis, ends in enumerate(((viewport.x0, viewport.x1), (viewport.y0, viewport.y1)))
    )
    inside = tree.painted(called, xs[1:], ys[1:])
    j, i = np.nonzero(inside[:, 1:] != inside[:, :-1])
    upright = np.column_stack([xs[i + 1], ys[j], xs[i + 1], ys[j + 1]])
    j, i = np.nonzero(inside[1:] != inside[:-1])
    level = np.column_stack([xs[i], ys[j + 1], xs[i + 1], ys[j + 1]])
    return [*marks, replace(Segments(np.vstack([upright, level]), **style), key="")]
