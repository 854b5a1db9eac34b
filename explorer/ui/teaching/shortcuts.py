"""The sheet of every key, read from the menus so that it cannot go out of date."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QGridLayout, QMainWindow, QMenu

from algorithms.core.i18n import _
from explorer.ui.dialogs import Dialog
from explorer.ui.widgets import label

_COLUMNS = 3


def _groups(window: QMainWindow) -> dict[str, list[tuple[str, str]]]:
    groups = {}
    for heading in window.menuBar().actions():
        menu = heading.menu()
        entries = [
            (action.shortcut().toString(QKeySequence.SequenceFormat.NativeText), action.iconText())
            for action in (menu.actions() if isinstance(menu, QMenu) else ())
            if not action.shortcut().isEmpty()
        ]
        if entries:
            groups[heading.iconText().partition("(")[0]] = entries  # Chinese ends in its Alt key
    return groups | {
        _("On the plane"): [
            ("1 … 9, 0", _("Choose a class")),
            (_("Shift+arrows"), _("Move the selection or the probe")),
            (_("Right button"), _("Add a point of another class")),
            (_("Wheel"), _("Zoom")),
        ]
    }


def show_shortcuts(window: QMainWindow) -> None:
    dialog, grid, groups = Dialog(window, _("Keyboard shortcuts")), QGridLayout(), _groups(window)
    grid.setVerticalSpacing(3)
    grid.setHorizontalSpacing(12)
    used = [0] * _COLUMNS
    for title, entries in sorted(groups.items(), key=lambda group: -len(group[1])):
        k = used.index(min(used))
        grid.addWidget(label(title, "title"), used[k], 3 * k, 1, 2)
        for line, (key, meaning) in enumerate(entries, used[k] + 1):
            grid.addWidget(label(key, "key"), line, 3 * k)
            grid.addWidget(label(meaning), line, 3 * k + 1)
        used[k] += len(entries) + 2
        grid.setColumnMinimumWidth(3 * k + 2, 10)
    dialog.cancel.setText(_("Close"))
    dialog.fill(grid)
    dialog.open()
