"""The one widget that shows a chart: axes, marks, legend, zoom and pan."""

import sys
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView, QWidget

from algorithms.core.arrays import Array
from explorer.scenes.easing import blend
from explorer.scenes.geometry import Bounds, Viewport
from explorer.scenes.marks import Mark
from explorer.scenes.tables import clipped
from explorer.scenes.view import Chart, Page
from explorer.ui import theme
from explorer.ui.axis import Axis
from explorer.ui.drawing.breaking import headroom
from explorer.ui.drawing.legend import ROW, Sample, draw_legend, entries
from explorer.ui.drawing.lettering import lettered, measure
from explorer.ui.drawing.marks import paint
from explorer.ui.drawing.surface import Surface
from explorer.ui.scrolling import Scroll
from explorer.ui.widgets import magnification

_FOOT = 4


class Canvas(QGraphicsView):
    moved = Signal()
    """The user has zoomed or panned, or the canvas has changed size."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._scene = QGraphicsScene(self)
        self._scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setScene(self._scene)
        self.setFrameShape(QGraphicsView.Shape.NoFrame)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setInteractive(False)
        self.setAcceptDrops(False)
        self.setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)
        self.box = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.axes = Axis("bottom", self.box), Axis("left", self.box)
        for item in (self.box, *self.axes):
            self._scene.addItem(item)
        self.chart: Chart | None = None
        self.marks: Sequence[Mark] = ()
        self.overlay: Sequence[Mark] = ()
        """The pointer's own marks, over the chart's."""
        self.area = self._area = QRectF(0, 0, 1, 1)
        """In the widget's pixels, and in the chart's, which differ while it is magnified."""
        self._scale, self._size = 1.0, self.size()
        self.view = Viewport(0, 1, 0, 1, 1, 1)
        self._zoomed: Bounds | None = None
        self._arranged: tuple[object, ...] = ()
        self._earlier: Sequence[Mark] = ()
        self._progress = 1.0
        self._pan_from: QPointF | None = None
        self._page: Page | None = None
        self._scroll = Scroll()

    def present(self, chart: Chart) -> None:
        self.chart = chart
        self._arrange(chart)
        if self._page:
            self.view = self._scroll.viewport(self._page, self._area)
        self.marks = chart.draw(self.view)
        self.viewport().update()

    def mimic(self, other: "Canvas", chart: Chart) -> None:
        """Present a chart with exactly the axes of another canvas of the same size."""
        if other.chart:
            self._zoomed = other._zoomed
            self.present(replace(other.chart, draw=chart.draw))

    @property
    def legend(self) -> dict[str, Sample]:
        return (
            entries([*self.marks, *self.overlay]) if self.chart and self.chart.legend_rows else {}
        )

    def begin_easing(self) -> None:
        """What is on show now is where the next chart's marks will ease from."""
        self._earlier, self._progress = self._shown(), 0.0

    def ease(self, progress: float) -> None:
        if self._earlier:
            self._progress = progress
            self._earlier = self._earlier if progress < 1 else ()
            self.viewport().update()

    def _shown(self) -> Sequence[Mark]:
        return blend(self._earlier, self.marks, self._progress) if self._earlier else self.marks

    def _magnification(self, chart: Chart) -> float:
        """No more than leaves its panel the room that views are designed for."""
        panel = self.parentWidget() or self
        most = min(panel.width() / 400, panel.height() / 290, self.height() / 100)
        most = min(most, self.width() / 320) if chart.zoomable else most  # one of several planes
        return max(1.0, min(magnification(self), most))

    def _arrange(self, chart: Chart) -> None:
        """Place the axes and settle the range, if anything they depend on has changed."""
        self._page = chart.bounds if isinstance(chart.bounds, Page) else None
        bounds: Bounds = (
            (0, 1, 0, 1) if isinstance(chart.bounds, Page) else self._zoomed or chart.bounds
        )
        scale = self._magnification(chart)
        size = self.size() / scale
        title = (
            measure(chart.title, 12, False, size.width() - 16).height() + 4 if chart.title else 0
        )
        key = (
            bounds,
            size,
            scale,
            title,
            chart.axes,
            chart.equal,
            chart.log_y,
            chart.log_x,
            chart.zoomable,
            not self._page,
            chart.whole_x,
            chart.percent,
            chart.categories,
            chart.least_gutter,
            chart.legend_rows,
            theme.current(),
        )
        if key == self._arranged:
            return
        restyle = theme.current() not in self._arranged
        self._arranged, self._scale, self._size = key, scale, size
        self.setTransform(QTransform.fromScale(scale, scale))
        bottom, left = self.axes
        bottom.whole, bottom.log, left.log = chart.whole_x, chart.log_x, chart.log_y
        bottom.categories, left.percent = chart.categories, chart.percent
        bottom.picture = left.picture = None
        has_left = bool(chart.axes and chart.axes[1])
        # With room to spare where the user can zoom, so that the plot does not shift as they do.
        least = max(35 * chart.zoomable, chart.least_gutter)
        gutter = 27 + max(left.widest(*bounds[2:]), least) if has_left else 8
        below = (37 if chart.axes else 1) + chart.legend_rows * ROW + _FOOT
        top = int(title) + 6
        self._area = area = QRectF(
            gutter, top, max(size.width() - gutter - 12, 20), max(size.height() - top - below, 20)
        )
        self.area = self.transform().mapRect(area)
        self.setSceneRect(0, 0, size.width(), size.height())
        self.box.setGeometry(area)
        for axis, shown in zip(self.axes, (bool(chart.axes), has_left), strict=True):
            axis.setVisible(shown)  # first, because a hidden axis takes no size
            if restyle:
                axis.setPen(theme.current().colour("faint"))
                axis.setTextPen(theme.current().colour("soft"))
        bottom.setHeight(22)
        left.setWidth(gutter)
        bottom.setGeometry(area.left(), area.bottom(), area.width(), 22)
        left.setGeometry(0, area.top(), gutter, area.height())
        self.view = Viewport(*bounds, area.width(), area.height()).locked(chart.equal)
        self.box.setRange(xRange=self.view[:2], yRange=self.view[2:4], padding=0)

    def data_at(self, position: QPointF) -> Array:
        area = self.area
        return self.view.at(
            (position.x() - area.left()) / area.width(),
            (area.bottom() - position.y()) / area.height(),
        )

    def position_of(self, x: float, y: float) -> QPointF:
        return self.area.topLeft() + QPointF(*self.view.to_pixels(x, y)) * self._scale

    def look_at(self, bounds: Bounds | None) -> None:
        """``None`` goes back to the chart's own bounds."""
        self._zoomed = bounds
        self.moved.emit()

    @property
    def zoomed(self) -> bool:
        return self._zoomed is not None

    def forget_zoom(self) -> None:
        self._zoomed, self._scroll = None, Scroll()

    def zoom(self, factor: float, about: Array | None = None) -> None:
        view, factors = self.view, np.array([factor, factor])
        if self.chart and self.chart.least_height and not isinstance(self.chart.bounds, Page):
            x0, x1, y0, y1 = self.chart.bounds
            in_step = factor * (view.x1 - view.x0) * (y1 - y0) / (x1 - x0)
            factors[1] = max(in_step, self.chart.least_height) / (view.y1 - view.y0)
        self._show(view.zoomed(factors, view.centre if about is None else about))

    def pan(self, pixels: QPointF) -> None:
        pixels = pixels / self._scale
        if self._page:
            self._scroll.drag(pixels, self._page, self._area)
            self.moved.emit()
        else:
            self._show(self.view.shifted(self.view.pixel * (-pixels.x(), pixels.y())))

    def _show(self, view: Viewport) -> None:
        self.view = view
        self.look_at(view[:4])

    def begin_pan(self, position: QPointF) -> None:
        self._pan_from = position
        self._grip(position)

    def _grip(self, position: QPointF) -> bool:
        page = self._page
        return page is not None and self._scroll.grip(position / self._scale, page, self._area)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.MiddleButton and self.chart and self.chart.zoomable:
            self.begin_pan(event.position())
        elif self._grip(event.position()):
            self._pan_from = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pan_from is not None:
            self.pan(event.position() - self._pan_from)
            self._pan_from = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pan_from = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._page:
            self._scroll.turn(event)
            self.moved.emit()
        elif self.chart and self.chart.zoomable:
            self.zoom(0.9985 ** event.angleDelta().y(), self.data_at(event.position()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.moved.emit()

    def show_overlay(self, overlay: Sequence[Mark]) -> None:
        if overlay or self.overlay:
            self.overlay = overlay
            self.viewport().update()

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:  # type: ignore[override]
        painter.fillRect(rect, theme.current().colour("paper"))
        try:
            surface = Surface.over(self, painter)
            self._paint(surface._replace(ratio=surface.ratio * self._scale))
        except (Exception, SystemExit) as failure:  # raised through Qt, it would end the process
            self.marks = self.overlay = self._earlier = ()
            sys.excepthook(type(failure), failure, failure.__traceback__)

    def paint_on(self, surface: Surface) -> None:
        """All of it, axes too, on a device other than the screen."""
        self._paint(surface)
        self._scene.render(surface.painter, self.sceneRect(), self.sceneRect())

    def _paint(self, surface: Surface) -> None:
        painter, area, chart = surface.painter, self._area, self.chart
        if chart is None:
            return
        if chart.title:
            title = lettered(chart.title, surface.theme, "soft", longest=self._size.width() - 16)
            centred = min(area.center().x() - title.width / 2, self._size.width() - 8 - title.width)
            title.put(surface, 14 if self._page else max(8, centred), 4)
        if chart.axes:
            self._name_axes(surface, *chart.axes)
        top = self._size.height() - chart.legend_rows * ROW - _FOOT
        draw_legend(surface, self.legend, 10, top, self._size.width() - 14)
        painter.save()
        painter.translate(area.topLeft())
        inner = surface._replace(viewport=self.view)
        painter.setClipRect(inner.rect.toRect())
        try:
            paint([*self._shown(), *self.overlay], inner)
        finally:
            painter.restore()
        if self._page:
            for thumb in self._scroll.thumbs(self._page, area):
                painter.fillRect(thumb, surface.theme.colour("faint"))

    def _name_axes(self, surface: Surface, x: str, y: str) -> None:
        centre, painter = self._area.center(), surface.painter
        across, up = (
            lettered(clipped(name, room), surface.theme, "ink", longest=9999)
            for name, room in ((x, 1.15 * self._size.width()), (y, 1.15 * self._size.height()))
        )
        top = self._area.bottom() + 19 + headroom(x, 12)  # Chinese fills its line to the top
        across.put(surface, centre.x() - across.width / 2, top)
        if up.width <= 20:
            up.put(surface, max(4, 14 - up.width / 2), centre.y() - 8)
            return
        painter.save()
        painter.translate(5, round(centre.y() + up.width / 2))
        painter.rotate(-90)
        up.put(surface, 0, 0)
        painter.restore()
