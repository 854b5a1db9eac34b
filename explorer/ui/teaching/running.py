"""Runs on to the next step of a chosen kind, or the next that touches the selection."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from algorithms.core.i18n import _
from explorer.teaching import events
from explorer.ui import dialogs

if TYPE_CHECKING:
    from explorer.ui.window import Window


class Runner:
    def __init__(self, window: "Window") -> None:
        self._window, self._player = window, window.player
        self._action = ""

    def list_kinds(self, menu: QMenu) -> None:
        menu.clear()
        for action in events.actions(self._player.timeline):
            entry = menu.addAction(_(action), partial(self._to_kind, action))
            entry.setCheckable(True)
            entry.setChecked(action == self._action)
        if menu.isEmpty():
            menu.addAction(_("Nothing yet")).setEnabled(False)

    def choose(self) -> None:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.list_kinds(menu)
        corner = QPoint(0, -menu.sizeHint().height())
        menu.popup(self._window.transport.forward.mapToGlobal(corner))
        menu.setActiveAction(menu.actions()[0])

    def again(self) -> None:
        if self._action in events.actions(self._player.timeline):
            self._to_kind(self._action)
        else:
            self.choose()

    def _to_kind(self, action: str) -> None:
        self._action = action
        none = _("No later step is “{action}”. Home goes back to the start.")
        self._go(none.format(action=_(action)), events.next_action(self._player.timeline, action))

    def to_selection(self) -> None:
        window = self._window
        own = np.flatnonzero(np.isin(window.session.training.problem.rows, window.plane.selection))
        if not len(own):
            window.stage.inform(_("Select a training point first: press V and click it."))
            return
        self._player.drive_secondary(False)
        none = _("No later step touches the selection. Home goes back to the start.")
        search = events.next_touching(self._player.timeline, own)
        dialogs.run(
            window, _("Searching…"), search, partial(self._go, none), window.keeper.complain
        )

    def _go(self, none: str, index: int | None) -> None:
        self._player.pause()
        if index is None:
            self._window.stage.inform(none)
        else:
            self._player.seek(index, ease=True)
