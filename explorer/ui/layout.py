"""Where the window's panels stand, and the places that an activity's panel can take."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QByteArray, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSplitter, QWidget

from explorer.ui import preferences
from explorer.ui.board import Board
from explorer.ui.canvas import Canvas
from explorer.ui.widgets import Scroller, column, holder, rule

Place = Literal["beside", "above", "over"]
"""Instead of the settings, in a strip above the plane, or over the whole window."""

_SIDEBAR, _STAGE, _SIDE_PANEL, _ACTIVITY = 276, 660, 430, 340


def _holder(*panels: QWidget) -> QWidget:
    return holder(column(*panels, spacing=0))


class Desk(QWidget):
    """Each place holds one activity at a time."""

    vacated, entered = Signal(), Signal()

    def __init__(
        self, settings: list[QWidget], stage: QWidget, side: list[QWidget], transport: QWidget
    ) -> None:
        super().__init__()
        form = QWidget()
        form.setObjectName("settings")
        first, second = settings
        form.setLayout(column(first, rule(), second, None, spacing=8, margins=(12, 8, 12, 6)))
        self.sidebar = Scroller()
        self.sidebar.setWidget(form)
        self.sidebar.setMinimumWidth(_SIDEBAR)
        self.middle = QSplitter(Qt.Orientation.Vertical, handleWidth=3, childrenCollapsible=False)
        self.middle.addWidget(stage)
        self._left, centre, right = _holder(self.sidebar), _holder(self.middle), _holder(*side)
        right.setMinimumWidth(380)
        self.splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        for index, panel in enumerate((self._left, centre, right)):
            self.splitter.addWidget(panel)
            self.splitter.setStretchFactor(index, index > 0)
        self._work = _holder(self.splitter, rule(), transport)
        self.setLayout(column(self._work, spacing=0))
        self._holders: dict[Place, QWidget] = {"beside": self._left, "above": centre, "over": self}
        self.activities: dict[Place, QWidget] = {}
        self._farewells: dict[QWidget, Callable[[], object]] = {}
        self._enlarged = self._bare = False
        self._shown = False, True
        self.splitter.setSizes([_SIDEBAR, _STAGE, _SIDE_PANEL])
        self.splitter.restoreState(preferences.fetch("columns", QByteArray))

    def remember(self) -> None:
        if not (self._enlarged or self._bare or "beside" in self.activities):
            preferences.store("columns", self.splitter.saveState())

    def open(
        self, panel: QWidget, place: Place = "beside", closed: Callable[[], object] | None = None
    ) -> None:
        """Show ``panel``, or move it. Whatever had the place, or would cover it, is dismissed."""
        if (other := self.activities.get(place)) and other is not panel:
            self.dismiss(other)
        if (cover := self.activities.get("over")) is not panel:
            self.dismiss(cover)
        if self.activities.get(place) is panel:
            return
        self.activities = {k: v for k, v in self.activities.items() if v is not panel}
        self.activities[place] = panel
        if closed:
            self._farewells[panel] = closed
        self._holders[place].layout().insertWidget(0, panel)  # type: ignore[union-attr]
        self._arrange()
        panel.show()

    def dismiss(self, panel: QWidget | None) -> None:
        """Take ``panel`` away if it is on show, call its ``closed``, and delete it."""
        if panel is None or panel not in self.activities.values():
            return
        self.activities = {k: v for k, v in self.activities.items() if v is not panel}
        panel.hide()
        self._arrange()
        if closed := self._farewells.pop(panel, None):
            closed()
        for timer in panel.findChildren(QTimer):
            timer.stop()
        panel.deleteLater()
        self.vacated.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter on the plane or a view is for the activity, which asked for the click before it."""
        entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if entered and isinstance(self.window().focusWidget(), Canvas | Board):
            self.entered.emit()
        event.ignore()

    def uncover(self) -> None:
        self.dismiss(self.activities.get("over"))

    def enlarge(self, enlarged: bool) -> None:
        """The side panel takes the room of the settings."""
        self._enlarged = enlarged
        self._arrange(share=True)

    def bare(self, bare: bool) -> None:
        """The plane takes the room of the settings."""
        self._bare = bare
        self._arrange(share=True)

    def _arrange(self, share: bool = False) -> None:
        beside = "beside" in self.activities
        settings = not (beside or self._enlarged or self._bare)
        share = share or (beside, settings) != self._shown
        self._shown = beside, settings
        self._work.setVisible("over" not in self.activities)
        self.sidebar.setVisible(settings)
        self._left.setVisible(beside or settings)
        if share:
            left = _ACTIVITY if beside else _SIDEBAR * settings
            room = self.width() - left
            side = int(room * (0.58 if self._enlarged else _SIDE_PANEL / (_STAGE + _SIDE_PANEL)))
            self.splitter.setSizes([left, room - side, side])
