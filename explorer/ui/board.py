"""Charts side by side, each passing the pointer on to its scene."""

from PySide6.QtCore import QEvent, QPointF, QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from algorithms.core.arrays import Array
from algorithms.core.punctuation import sentences
from explorer.scenes.marks import Text
from explorer.scenes.view import Chart, Page, Place, Pull
from explorer.ui.canvas import Canvas
from explorer.ui.widgets import Line, label

_CLICK = 6


def placed(place: Place, size: QSize) -> QRect:
    x, y, width, height = place
    left, right = round(x * size.width()), round((x + width) * size.width())
    top, bottom = round(y * size.height()), round((y + height) * size.height())
    return QRect(left, top, right - left, bottom - top)


class ChartCanvas(Canvas):
    """A chart that zooms or scrolls pans on a drag."""

    cued = Signal(object)
    asked = Signal(object, object)
    """A wish, and the gesture that it is part of."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._pressed: QPointF | None = None
        self._pull: Pull | None = None
        self._gesture = object()

    @property
    def _pans(self) -> bool:
        return bool(self.chart and (self.chart.zoomable or isinstance(self.chart.bounds, Page)))

    def _press(self, at: Array) -> None:
        if self._pull:
            self.asked.emit(self._pull(at), self._gesture)
        elif self.chart and self.chart.press:
            self.asked.emit(self.chart.press(at, self.view), self._gesture)

    def _cue(self, position: QPointF | None) -> None:
        cue, marks = None, []
        if (
            position is not None
            and self.chart
            and self.chart.hover
            and self.area.contains(position)
        ):
            at = self.data_at(position)
            if (cue := self.chart.hover(at, self.view)) and cue.text:
                side = 1, 1 if at[1] < self.view.centre[1] else -1
                marks = [Text(at, cue.text, side, 14, boxed=True)]
        self.show_overlay(marks)
        self.cued.emit(cue)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        left = event.button() == Qt.MouseButton.LeftButton
        if left and self._pan_from is None and self.chart and self.area.contains(event.position()):
            self._pressed, self._gesture, at = (
                event.position(),
                object(),
                self.data_at(event.position()),
            )
            self._cue(None)
            self._pull = self.chart.grab(at, self.view) if self.chart.grab else None
            if self._pull or not self._pans:
                self._press(at)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self._pressed is None:
            self._cue(None if event.buttons() else event.position())
        elif self._pull or not self._pans:
            self._press(self.data_at(event.position()))
        elif (event.position() - self._pressed).manhattanLength() > _CLICK:
            self.begin_pan(self._pressed)
            self._pressed = None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._pressed is not None and self._pans and not self._pull:
            self._press(self.data_at(self._pressed))
        self._pressed = self._pull = None

    def leaveEvent(self, event: QEvent) -> None:
        self._cue(None)


class Board(QWidget):
    """Lays charts out where they ask to be."""

    changed = Signal()
    cued = Signal(object)
    asked = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(160)
        self._pool: list[ChartCanvas] = []
        self.canvases: list[ChartCanvas] = []
        self.hint = Line()
        self.hint.setParent(self)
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
        self.hint.say(sentences(dict.fromkeys(chart.hint for chart in charts if chart.hint)))
        self.hint.setVisible(bool(self.hint.text))
        room = self.rect().adjusted(0, self.hint.height() * bool(self.hint.text), 0, 0)
        for canvas, chart in zip(self.canvases, charts, strict=True):
            with QSignalBlocker(canvas):
                canvas.setGeometry(placed(chart.place, room.size()).translated(room.topLeft()))
                canvas.show()
            canvas.present(chart)
        self.message.setText(message)
        self.message.setVisible(bool(message))

    def forget_zoom(self) -> None:
        for canvas in self._pool:
            canvas.forget_zoom()

    def drop_cue(self) -> None:
        for canvas in self.canvases:
            canvas.show_overlay([])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.hint.setGeometry(14, 0, self.width() - 22, self.hint.height())
        self.message.setGeometry(self.rect().adjusted(30, 0, -30, 0))
        self.changed.emit()
