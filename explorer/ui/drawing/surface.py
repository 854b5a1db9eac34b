"""A painter together with the mapping from data units to its pixels."""

from typing import Any, NamedTuple

import numpy as np
from pyqtgraph import functions
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QWidget

from algorithms.core.arrays import Array
from explorer.scenes.geometry import Viewport, clip_segments
from explorer.scenes.marks import Point, Stroke
from explorer.ui.theme import Theme, current

_OVERHANG = 200
"""Geometry further off than this many pixels is clipped first: Qt is slow or wrong with it."""
_UNSEEN = 0.06
"""Pixels."""


def blank(width: float, height: float, ratio: float) -> QPixmap:
    pixmap = QPixmap(max(1, round(width * ratio)), max(1, round(height * ratio)))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


def primitives(kind: type, rows: Array) -> Any:
    """Rows of numbers as a C array of Qt objects. Keep it alive while its ``drawargs`` are used."""
    array = PrimitiveArray(kind, rows.shape[1])
    array.resize(len(rows))
    array.ndarray()[:] = rows
    return array


def polygon(pixels: Array) -> QPolygonF:
    result: QPolygonF = functions.create_qpolygonf(len(pixels))
    functions.ndarray_from_qpolygonf(result)[:] = pixels
    return result


def _simplified(pixels: Array) -> Array:
    """Less the corners that bend a long line too little to see. Qt strokes each at some cost."""
    for _ in range(3):
        if len(pixels) < 80:
            break
        at = pixels.view(complex).ravel()
        before, after = at[1:-1:2] - at[:-2:2], at[2::2] - at[1:-1:2]
        turn, kept = before.conj() * after, np.ones(len(at), bool)
        kept[1:-1:2] = (np.abs(turn.imag) > _UNSEEN * np.abs(before + after)) | (turn.real < 0)
        pixels = pixels[kept]
    return pixels


class Surface(NamedTuple):
    """The painter's origin is the top left corner of the viewport."""

    painter: QPainter
    viewport: Viewport
    theme: Theme
    ratio: float
    vector: bool = False
    """The device keeps shapes, not pixels, so nothing may be copied from a cached image."""

    @classmethod
    def over(cls, widget: QWidget, painter: QPainter) -> "Surface":
        """For painting the whole of a widget in its own pixels."""
        width, height = widget.width(), widget.height()
        whole = Viewport(0, width, -height, 0, width, height)
        return cls(painter, whole, current(), widget.devicePixelRatioF())

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.viewport.width, self.viewport.height)

    def pixels(self, xy: Array) -> Array:
        """Any array whose last axis alternates x and y."""
        result = np.empty(xy.shape)
        result[..., 0::2], result[..., 1::2] = self.viewport.to_pixels(xy[..., 0::2], xy[..., 1::2])
        return result

    def point(self, xy: Point) -> QPointF:
        return QPointF(*self.viewport.to_pixels(xy[0], xy[1]))

    def use_pen(self, mark: Stroke) -> None:
        pen = QPen(self.theme.colour(mark.tone), mark.width)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap if mark.dashed else Qt.PenCapStyle.SquareCap)
        if mark.dashed:
            pen.setDashPattern([5 / mark.width, 4 / mark.width])
        self.painter.setPen(pen)
        self.painter.setBrush(Qt.BrushStyle.NoBrush)

    def _near(self, pixels: Array) -> bool:
        return bool(pixels.min() > -_OVERHANG and pixels.max() < max(self.viewport[4:]) + _OVERHANG)

    def lines(self, ends: Array) -> None:
        """``ends`` is in pixels, shape (n, 4)."""
        if len(ends) and not self._near(ends):
            ends = clip_segments(ends, -_OVERHANG, max(self.viewport[4:]) + _OVERHANG)
        if len(ends):
            array = primitives(QLineF, ends)
            self.painter.drawLines(*array.drawargs())

    def polyline(self, pixels: Array) -> None:
        if len(pixels) > 1 and self._near(pixels):
            self.painter.drawPolyline(polygon(_simplified(pixels)))
        else:
            self.lines(np.hstack([pixels[:-1], pixels[1:]]))
