"""The room under the tools: the active run alone, or up to four runs side by side."""

from functools import partial

from PySide6.QtCore import QEvent, QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QToolButton, QWidget

from algorithms.core.i18n import _
from explorer.document.training import Training
from explorer.scenes.comparison import key_chart, key_place, places, portrait, position, run_name
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import fit
from explorer.scenes.view import Chart, Look
from explorer.ui.board import Board, placed
from explorer.ui.canvas import Canvas
from explorer.ui.plane import PlaneCanvas
from explorer.ui.session import Session
from explorer.ui.widgets import control, row, set_tip

_HEADER = 26


class Mirror(Canvas):
    """Another run's plane. It has the real one's size and range, so the pointer acts on that."""

    def __init__(self, parent: QWidget, plane: PlaneCanvas) -> None:
        super().__init__(parent)
        self._plane = plane
        self.setFocusProxy(plane)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._plane.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._plane.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._plane.mouseReleaseEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._plane.wheelEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._plane.leaveEvent(event)


class Pane:
    def __init__(self, parent: QWidget, plane: PlaneCanvas) -> None:
        self.header, self.mirror, self.board = QWidget(parent), Mirror(parent, plane), Board()
        self.board.setParent(parent)
        self.board.setMinimumHeight(0)
        self.name = control(QPushButton(checkable=True), "", "pane")  # type: ignore[call-overload]
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.close = control(QToolButton(), _("Remove this run"), "class")
        self.close.setText("×")
        set_tip(self.close, _("Remove this run"))
        line = row(self.name, self.close, spacing=0, margins=(8, 0, 4, 0))
        line.setStretch(0, 1)
        self.header.setLayout(line)
        self.memo: dict[str, object] = {}

    def hide(self) -> None:
        for widget in (self.header, self.mirror, self.board):
            widget.hide()
        self.memo = {}

    def entitle(self, training: Training, frame: Frame | None, active: bool) -> None:
        name, aside = run_name(training), "  ·  " + position(frame) if frame else ""
        metrics = self.name.fontMetrics()
        room = self.header.width() - 52 - metrics.horizontalAdvance(aside)
        self.name.setText(
            metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room).replace("&", "&&") + aside
        )
        self.name.setChecked(active)
        self.name.setAccessibleName(name)
        set_tip(self.name, name + "\n" + _("Click to step and change this run."))


class Panes(QWidget):
    changed = Signal()

    def __init__(self, session: Session, plane: PlaneCanvas, board: Board) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(160)
        self._session, self._plane, self._board = session, plane, board
        board.setMinimumHeight(0)
        for widget in (plane, board):
            widget.setParent(self)
        self.panes: list[Pane] = []
        self._key: Canvas | None = None

    @property
    def canvases(self) -> list[Canvas]:
        """Those of the runs that are not active."""
        return [
            c for pane in self.panes for c in (pane.mirror, *pane.board.canvases) if c.isVisible()
        ]

    def _grow(self, count: int) -> None:
        self._key = self._key or Canvas(self)
        for slot in range(len(self.panes), count):
            self.panes.append(pane := Pane(self, self._plane))
            pane.name.clicked.connect(partial(self._activate, slot))
            pane.close.clicked.connect(partial(self._remove, slot))
            pane.board.changed.connect(self.changed)

    def _activate(self, slot: int, _checked: bool = False) -> None:
        self._session.activate(slot)

    def _remove(self, slot: int, _checked: bool = False) -> None:
        self._session.edit(self._session.state.unpinned(slot))

    def arrange(self) -> None:
        """All panes have exactly one size, which is what keeps their planes in step."""
        session, box = self._session, self.rect()
        count = len(session.training.fellows)
        keyed = count > 0 and not self._plane.isHidden()
        key, share = key_place(count, max(self.height(), 1))
        if count:
            self._grow(count)
            room = QSize(
                self.width() // 2 * 2, round(self.height() * (share if keyed else 1)) // 2 * 2
            )
            for slot, (pane, place) in enumerate(zip(self.panes, places(count), strict=False)):
                whole = placed(place, room)
                pane.header.setGeometry(QRect(whole.topLeft(), QSize(whole.width(), _HEADER)))
                pane.header.show()
                for widget in (pane.mirror, pane.board):
                    widget.setGeometry(whole.adjusted(0, _HEADER, 0, 0))
                box = pane.mirror.geometry() if slot == session.state.slot else box
        if self._key:
            self._key.setGeometry(placed(key, self.size()))
            self._key.setVisible(keyed)
        for pane in self.panes[count:]:
            pane.hide()
        for own in (self._plane, self._board):
            with QSignalBlocker(own):
                own.setGeometry(box)

    def refresh(self, look: Look, view: str) -> None:
        plane, active = self._plane, self._session.training
        marks = [*plane.marks, *plane.overlay]
        for pane, training in zip(self.panes, active.fellows, strict=False):
            frame, charts = None, list[Chart]()
            if training is not active:
                bounds = fit(training.points.extent) if plane.isHidden() else plane.view[:4]
                frame, charts = portrait(
                    training, training.timeline.wanted, view, look, bounds, pane.memo
                )
            elif training.timeline.steps:
                frame = Frame(training, training.timeline.index)
            pane.entitle(training, frame, training is active)
            mirrored = bool(charts) and training.problem.on_plane and not plane.isHidden()
            pane.mirror.setVisible(mirrored)
            pane.board.setVisible(training is not active and not mirrored)
            if mirrored:
                pane.mirror.mimic(plane, charts[0])
                pane.mirror.show_overlay(plane.pointer_marks(frame, own=False))
                marks += pane.mirror.marks
            elif training is not active:
                pane.board.present(
                    charts * bool(frame), "" if frame else str(training.failure or "")
                )
        if self._key and active.fellows:
            self._key.present(key_chart(marks, self._key.height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()
        self.changed.emit()
