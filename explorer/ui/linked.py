"""The panel beside the plane, with a tab for each view that can show the current model."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QTabBar, QToolButton

from algorithms.core.i18n import _
from explorer.scenes.composition import offered
from explorer.scenes.frame import Frame
from explorer.scenes.view import View
from explorer.ui.board import Board
from explorer.ui.controls import ControlBar
from explorer.ui.widgets import Sheet, button, column, control, row

_TAB_GAP = 19


class LinkedPanel(Sheet):
    switched = Signal()

    def __init__(self, enlarge: QAction) -> None:
        super().__init__()
        self.views: list[View] = []
        self.view: View | None = None
        self.wanted = ""
        """The name of the view that the user chose, which comes back whenever it is on offer."""
        self.source: Callable[[Frame], list[View]] = offered
        """What is on offer. An exercise puts its own view in the place of those that would tell."""
        self._tabbed: list[View] = []
        self.tabs = control(
            QTabBar(drawBase=False, expanding=False, usesScrollButtons=False), _("Linked view")
        )
        self.tabs.setMinimumWidth(1)
        self.tabs.currentChanged.connect(lambda index: self.choose(self._tabbed[index]))
        self.more = control(QToolButton(), _("More views"), "more")
        self.more.setText(_("More"))
        self.more.setMenu(QMenu(self.more))
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.controls, self.board = ControlBar(), Board()
        self.setLayout(
            column(
                row(self.tabs, self.more, None, button(enlarge), spacing=0, margins=(14, 0, 6, 0)),
                self.controls,
                self.board,
                spacing=3,
            )
        )
        self.more.hide()

    def choose(self, view: View) -> None:
        self.view, self.wanted = view, "" if view is self.views[0] else view.name
        self.board.forget_zoom()
        self._lay_tabs()
        self.switched.emit()

    def offer(self, frame: Frame | None) -> None:
        """Settle the tabs. Without a frame they stay as they are, ready for the next one."""
        views = self.source(frame) if frame else self.views
        view = next((view for view in views if view.name == self.wanted), next(iter(views), None))
        if view is not self.view:
            self.board.forget_zoom()
        if views != self.views or view is not self.view:
            self.views, self.view = views, view
            self._lay_tabs()

    def _fitting(self) -> list[View]:
        """As many as there is room for, with the one on show always among them."""
        metrics = self.tabs.fontMetrics()
        widths = {v: metrics.horizontalAdvance(_(v.title)) + _TAB_GAP for v in self.views}
        room = self.width() - 50
        if sum(widths.values()) <= room or self.view is None:
            return self.views
        room -= self.more.sizeHint().width() + widths[self.view]
        others = [view for view in self.views if view is not self.view]
        while others and sum(widths[view] for view in others) > room:
            others.pop()
        return [view for view in self.views if view is self.view or view in others]

    def _lay_tabs(self) -> None:
        tabbed, menu = self._fitting(), self.more.menu()
        with QSignalBlocker(self.tabs):
            if tabbed != self._tabbed:
                self._tabbed = tabbed
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for view in tabbed:
                    self.tabs.addTab(_(view.title))
            self.tabs.setCurrentIndex(tabbed.index(self.view) if self.view else -1)
        for action in menu.actions():
            menu.removeAction(action)
            action.deleteLater()
        for view in (view for view in self.views if view not in tabbed):
            menu.addAction(_(view.title), partial(self.choose, view))
        self.more.setVisible(len(tabbed) < len(self.views))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_tabs()
