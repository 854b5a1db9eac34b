"""How each kind of mark is painted."""

import math
from collections.abc import Sequence
from functools import singledispatch
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from algorithms.core.arrays import Array
from explorer.scenes import marks
from explorer.scenes.geometry import Polygon, Viewport, cut
from explorer.scenes.marks import Mark
from explorer.ui.drawing.fields import PALE, draw_field, draw_tiles
from explorer.ui.drawing.formula import draw_formula
from explorer.ui.drawing.lettering import draw_crowd, draw_figure, draw_text
from explorer.ui.drawing.surface import Surface, blank, polygon, primitives
from explorer.ui.drawing.symbols import draw_cloud, draw_dots

_stills: WeakKeyDictionary[Mark, list[tuple[object, QPixmap]]] = WeakKeyDictionary()
"""The last two pictures of each, since a chart's size differs inside and outside a member."""
_SMOOTH = QPainter.RenderHint.Antialiasing


def paint(items: Sequence[Mark], surface: Surface) -> None:
    painter = surface.painter
    for mark in (mark for mark in items if mark.opacity):
        painter.setOpacity(mark.opacity)
        painter.setRenderHint(_SMOOTH)
        draw(mark, surface)
    painter.setOpacity(1)


@singledispatch
def draw(mark: Mark, surface: Surface) -> None:
    raise TypeError(f"no way to draw a {type(mark).__name__}")


draw.register(marks.Dots, draw_dots)
draw.register(marks.Cloud, draw_cloud)
draw.register(marks.Text, draw_text)
draw.register(marks.Figure, draw_figure)
draw.register(marks.Crowd, draw_crowd)
draw.register(marks.Formula, draw_formula)
draw.register(marks.Field, draw_field)
draw.register(marks.Tiles, draw_tiles)


@draw.register
def _inset(inset: marks.Inset, surface: Surface) -> None:
    left, right, bottom, top = inset.corners
    box = QRectF(surface.point((left, top)), surface.point((right, bottom))).toRect()
    if box.isValid() and box.intersects(surface.rect.toRect()):
        surface.painter.save()
        surface.painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
        surface.painter.translate(box.topLeft())
        try:
            paint(
                inset.marks,
                surface._replace(viewport=Viewport(*inset.bounds, box.width(), box.height())),
            )
        finally:
            surface.painter.restore()


@draw.register
def _group(group: marks.Group, surface: Surface) -> None:
    inner = surface._replace(viewport=surface.viewport.in_units(group.units))
    if surface.vector or not group.still:
        paint(group.marks, inner)
        return
    kept = _stills.setdefault(group, [])
    if (pixmap := next((image for key, image in kept if key == inner[1:]), None)) is None:
        pixmap = blank(*surface.viewport[4:], surface.ratio)
        with QPainter(pixmap) as painter:
            paint(group.marks, inner._replace(painter=painter))
        kept[:] = [*kept[-1:], (inner[1:], pixmap)]
    surface.painter.drawPixmap(0, 0, pixmap)


@draw.register
def _line(line: marks.Line, surface: Surface) -> None:
    if (chord := surface.viewport.chord(line.normal, line.offset, line.origin)) is not None:
        surface.use_pen(line)
        surface.painter.drawLine(surface.point(chord[0]), surface.point(chord[1]))


def _fill(surface: Surface, corners: Polygon, origin: Array, colour: QColor) -> None:
    """Unsmoothed, because a line is drawn over its edge."""
    if corners:
        surface.painter.setRenderHint(_SMOOTH, False)
        surface.painter.setPen(Qt.PenStyle.NoPen)
        surface.painter.setBrush(colour)
        surface.painter.drawConvexPolygon(polygon(surface.pixels(np.array(corners) + origin)))


@draw.register
def _band(band: marks.Band, surface: Surface) -> None:
    corners = cut(surface.viewport.corners(band.origin), band.normal, band.offset + 1)[0]
    _fill(
        surface,
        cut(corners, -band.normal, 1 - band.offset)[0],
        band.origin,
        surface.theme.colour(band.tone),
    )


@draw.register
def _cells(cells: marks.Cells, surface: Surface) -> None:
    whole, normals, offsets, edges = (
        surface.viewport.corners(cells.origin),
        cells.normals,
        cells.offsets,
        [],
    )
    for k, tone in enumerate(cells.tones):
        corners = whole
        for other in range(len(offsets)):
            if other != k:
                corners = cut(corners, normals[k] - normals[other], offsets[k] - offsets[other])[0]
        _fill(surface, corners, cells.origin, surface.theme.tint(tone, PALE))
        edges += [(*a, *b) for a, b in zip(corners, corners[1:] + corners[:1], strict=True)]
    if cells.outlined and edges:
        ends = np.array(edges)
        (x0, y0), (x1, y1) = whole[0], whole[2]
        rim = np.isin(ends[:, 0], (x0, x1)) & (ends[:, 0] == ends[:, 2])
        rim |= np.isin(ends[:, 1], (y0, y1)) & (ends[:, 1] == ends[:, 3])
        paint([marks.Segments(ends[~rim] + np.tile(cells.origin, 2), width=1.8)], surface)


def _crisp(pixels: Array, width: float, ratio: float) -> Array:
    """Moved so that an upright or level line of this width covers whole device pixels."""
    shift = round(width * ratio) % 2 / 2
    return (np.rint(pixels * ratio - shift) + shift) / ratio


@draw.register
def _segments(segments: marks.Segments, surface: Surface) -> None:
    ends = surface.pixels(segments.ends)
    if ((ends[:, 0] == ends[:, 2]) | (ends[:, 1] == ends[:, 3])).all():
        ends = _crisp(ends, segments.width, surface.ratio)
    surface.use_pen(segments)
    surface.lines(ends)


@draw.register
def _path(path: marks.Path, surface: Surface) -> None:
    surface.use_pen(path)
    surface.polyline(surface.pixels(path.xy))


@draw.register
def _contours(contours: marks.Contours, surface: Surface) -> None:
    surface.use_pen(contours)
    for line in contours.lines:
        surface.polyline(surface.pixels(line))


@draw.register
def _area(area: marks.Area, surface: Surface) -> None:
    if not len(area.xy):
        return
    surface.painter.setRenderHint(_SMOOTH, False)
    surface.painter.setPen(Qt.PenStyle.NoPen)
    surface.painter.setBrush(surface.theme.colour(area.tone))
    surface.painter.drawPolygon(polygon(np.clip(surface.pixels(area.xy), -1e5, 1e5)))


def _rectangles(boxes: marks.Boxes, edge: float, surface: Surface) -> None:
    viewport, ratio = surface.viewport, surface.ratio
    limits = (viewport.width + 5, viewport.height + 5) * 2
    if len(boxes.corners) == 1:  # a table has hundreds of these, and numpy is slow to start
        left, right, bottom, top = boxes.corners[0].tolist()
        sides = (*viewport.to_pixels(left, top), *viewport.to_pixels(right, bottom))
        within = [min(max(side, -5), limit) for side, limit in zip(sides, limits, strict=True)]
        x0, y0, x1, y1 = _crisp(np.array(within), edge, ratio).tolist()
        surface.painter.drawRect(QRectF(x0, y0, x1 - x0, y1 - y0))
        return
    rows = _crisp(np.clip(surface.pixels(boxes.corners[:, [0, 3, 1, 2]]), -5, limits), edge, ratio)
    rows[:, 2:] -= rows[:, :2]
    array = primitives(QRectF, rows)
    surface.painter.drawRects(*array.drawargs())


@draw.register
def _boxes(boxes: marks.Boxes, surface: Surface) -> None:
    painter = surface.painter
    if boxes.fill and len(boxes.corners):
        colour = QColor(surface.theme.colour(boxes.tone))
        colour.setAlphaF(boxes.fill)
        painter.setRenderHint(_SMOOTH, False)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        _rectangles(boxes, 0, surface)
    if boxes.width and len(boxes.corners):
        painter.setRenderHint(_SMOOTH)
        surface.use_pen(boxes)
        _rectangles(boxes, boxes.width, surface)


@draw.register
def _arrow(arrow: marks.Arrow, surface: Surface) -> None:
    start, end = surface.pixels(np.array([arrow.start, arrow.end]))
    length = math.dist(start, end)
    if length < 2:
        return
    along = (end - start) / length
    head = min(4 + 2.6 * arrow.width, length / (1 + arrow.both_ends))
    surface.use_pen(arrow)
    surface.lines(np.hstack([start + along * head * arrow.both_ends, end - along * head])[None])
    surface.painter.setPen(Qt.PenStyle.NoPen)
    surface.painter.setBrush(surface.theme.colour(arrow.tone))
    wing = 0.42 * head * np.array([along[1], -along[0]])
    for tip, back in [(end, -along), (start, along)][: 1 + arrow.both_ends]:
        if np.abs(tip).max() < 1e5:
            surface.painter.drawConvexPolygon(
                polygon(np.array([tip, tip + head * back + wing, tip + head * back - wing]))
            )
    if arrow.text:
        boxed = len(arrow.text) > 2
        away = along + along[::-1] * (1, -1) * (not boxed)  # off any line that it lies on
        side = float(np.clip(2 * away[0], -1, 1)), float(np.clip(-2 * away[1], -1, 1))
        draw_text(
            marks.Text(arrow.end, arrow.text, side, 3, boxed, not boxed, tone=arrow.tone), surface
        )
