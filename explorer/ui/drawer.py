"""The place under the plane where the table is edited."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray

from explorer.ui import preferences
from explorer.ui.widgets import discard

if TYPE_CHECKING:
    from explorer.ui.table.panel import TablePanel
    from explorer.ui.window import Window


class Drawer:
    """The table exists only while it is on show, so that it costs a drag nothing."""

    def __init__(self, window: "Window") -> None:
        self._window = window
        self.table: TablePanel | None = None

    def recall(self) -> None:
        self._window.commands["table"].setChecked(preferences.fetch("table", str) == "shown")
        self.follow()

    def remember(self) -> None:
        window = self._window
        preferences.store("table", "shown" if window.commands["table"].isChecked() else "hidden")
        if self.table and not self.table.isHidden():
            preferences.store("rows", window.desk.middle.saveState())

    def follow(self) -> None:
        window = self._window
        wanted, middle = window.commands["table"].isChecked(), window.desk.middle
        if self.table and not wanted:
            self.remember()
            discard(self.table)
            self.table = None
            window.focus_stage()
        elif wanted and not self.table:
            from explorer.ui.table.panel import TablePanel

            self.table = table = TablePanel(window.session, window.plane)
            table.refused.connect(window.stage.alert)
            table.overflowed.connect(window.paste)
            window.presenter.presented.connect(table.refresh)
            middle.addWidget(table)
            middle.setSizes([600, 400])
            middle.restoreState(preferences.fetch("rows", QByteArray))
            window.presenter.request()

    def start_typing(self) -> None:
        self._window.commands["table"].setChecked(True)
        self.follow()
        if self.table:
            self.table.grid.setFocus()
            self.table.grid.setCurrentIndex(self.table.table.index(0, 0))
