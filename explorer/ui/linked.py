"""The panel beside the plane, with a tab for each view that can show the current model."""

from typing import Any

from PySide6.QtCore import QEvent, QPointF, QRect, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QTabBar, QWidget

from algorithms.core.i18n import _
from explorer.scenes.frame import Frame
from explorer.scenes.marks import Text
from explorer.scenes.registry import VIEWS
from explorer.scenes.view import Chart, Cue, Look, View
from explorer.ui.canvas import Canvas
from explorer.ui.widgets import Menu, Sheet, button, column, control, label, row

_CLICK = 6


class ChartCanvas(Canvas):
    """Passes the pointer on to its chart. A zoomable chart pans on a drag."""

    cued = Signal(object)
    asked = Signal(object)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._pressed: QPointF | None = None

    def _press(self, position: QPointF) -> None:
        if self.chart and self.chart.press:
            self.asked.emit(self.chart.press(self.data_at(position), self.view))

    def _cue(self, position: QPointF | None) -> None:
        cue = None
        if (
            position is not None
            and self.chart
            and self.chart.hover
            and self.area.contains(position)
        ):
            at = self.data_at(position)
            cue = self.chart.hover(at, self.view)
        self.show_overlay(
            [Text(at, cue.text, (1, 1 if at[1] < self.view.centre[1] else -1), 14, boxed=True)]
            if cue
            else []
        )
        self.cued.emit(cue)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if (
            event.button() == Qt.MouseButton.LeftButton
            and self.chart
            and self.area.contains(event.position())
        ):
            self._pressed = event.position()
            self._cue(None)
            if not self.chart.zoomable:
                self._press(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self._pressed is None:
            self._cue(None if event.buttons() else event.position())
        elif self.chart and not self.chart.zoomable:
            self._press(event.position())
        elif (event.position() - self._pressed).manhattanLength() > _CLICK:
            self.begin_pan(self._pressed)
            self._pressed = None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._pressed is not None and self.chart and self.chart.zoomable:
            self._press(self._pressed)
        self._pressed = None

    def leaveEvent(self, event: QEvent) -> None:
        self._cue(None)


class Board(QWidget):
    """Lays a view's charts out where they ask to be."""

    changed = Signal()
    cued = Signal(object)
    asked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(160)
        self._pool: list[ChartCanvas] = []
        self.canvases: list[ChartCanvas] = []
        self.message = label(role="note", wrap=True)
        self.message.setParent(self)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def present(self, charts: list[Chart], message: str = "") -> None:
        while len(self._pool) < len(charts):
            self._pool.append(canvas := ChartCanvas(self))
            canvas.moved.connect(self.changed)
            canvas.cued.connect(self.cued)
            canvas.asked.connect(self.asked)
        self.canvases = self._pool[: len(charts)]
        for canvas in self._pool[len(charts) :]:
            canvas.hide()
        for canvas, chart in zip(self.canvases, charts, strict=True):
            x, y, width, height = chart.place
            left, right = round(x * self.width()), round((x + width) * self.width())
            top, bottom = round(y * self.height()), round((y + height) * self.height())
            with QSignalBlocker(canvas):
                canvas.setGeometry(QRect(left, top, right - left, bottom - top))
                canvas.show()
            canvas.present(chart)
        self.message.setText(message)
        self.message.setVisible(bool(message))

    def forget_zoom(self) -> None:
        for canvas in self._pool:
            canvas.forget_zoom()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.message.setGeometry(self.rect().adjusted(30, 0, -30, 0))
        self.changed.emit()


class LinkedPanel(Sheet):
    changed = Signal()
    switched = Signal()

    def __init__(self, enlarge: QAction) -> None:
        super().__init__()
        self.views: list[View] = []
        self.view: View | None = None
        self.options: dict[str, Any] = {}
        self.cue: Cue | None = None
        self.tabs = control(
            QTabBar(drawBase=False, expanding=False, usesScrollButtons=False), _("Linked view")
        )
        self.tabs.currentChanged.connect(self._switch)
        self.board = Board()
        self.board.changed.connect(self.changed)
        self.board.cued.connect(self._set_cue)
        self.menus: dict[str, Menu] = {}
        self._menus = row(None, margins=(12, 0, 12, 0))
        self.setLayout(
            column(
                row(self.tabs, None, button(enlarge), margins=(14, 0, 6, 0)),
                self._menus,
                self.board,
                spacing=3,
            )
        )

    def _set_cue(self, cue: Cue | None) -> None:
        if cue or self.cue:
            self.cue = cue
            self.changed.emit()

    def drop_cue(self) -> None:
        """A cue belongs to the step that it was given on."""
        self.cue = None
        for canvas in self.board.canvases:
            canvas.show_overlay([])

    def _switch(self, index: int) -> None:
        self.view = self.views[index]
        self.board.forget_zoom()
        self.drop_cue()
        self.switched.emit()

    def offer(self, frame: Frame | None) -> None:
        """Settle the tabs. Without a frame they stay as they are, ready for the next one."""
        views = [view for view in VIEWS if view.offers(frame)] if frame else self.views
        if views == self.views:
            return
        chose = self.view in views and self.view is not self.views[0]
        self.views, self.view = views, self.view if chose else next(iter(views), None)
        self.board.forget_zoom()
        with QSignalBlocker(self.tabs):
            while self.tabs.count():
                self.tabs.removeTab(0)
            for view in views:
                self.tabs.addTab(_(view.title))
            self.tabs.setCurrentIndex(views.index(self.view) if self.view else -1)

    def show_options(self, frame: Frame | None, look: Look) -> None:
        options = {
            option.name: option
            for option in (self.view.options(frame) if self.view and frame else [])
        }
        for name, option in options.items():
            if name not in self.menus:
                self.menus[name] = menu = Menu(option.title)
                menu.setSizeAdjustPolicy(Menu.SizeAdjustPolicy.AdjustToContents)
                menu.setMaximumWidth(230)
                menu.activated.connect(lambda _index, name=name: self._choose(name))
                self._menus.insertWidget(self._menus.count() - 1, menu)
            self.menus[name].offer(option.choices, option.chosen(look))
        for name, menu in self.menus.items():
            menu.setVisible(name in options)

    def _choose(self, name: str) -> None:
        self.options = self.options | {name: self.menus[name].value}
        self.drop_cue()
        self.changed.emit()
