"""The glossary beside the plane: a search, the terms that it finds, and the chosen one."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from algorithms.core.i18n import _
from explorer.examples import examples
from explorer.teaching.glossary import search, terms
from explorer.teaching.glossary_page import write_page
from explorer.teaching.library import CHAPTERS
from explorer.ui import theme
from explorer.ui.drawing import formula
from explorer.ui.glossary.card import Card
from explorer.ui.widgets import Scroller, column, control, label, push, row, rule

if TYPE_CHECKING:
    from explorer.ui.window import Window

_KEY = Qt.ItemDataRole.UserRole
_CLEAR = "QScrollArea, QScrollArea > QWidget > QWidget, .QWidget { background: transparent; }"


def show_glossary(window: "Window", key: str = "") -> None:
    """At the term ``key``, or ready for typing."""
    window.start_typesetting()
    panel = window.desk.activities.get("beside")
    if not isinstance(panel, GlossaryPanel):
        panel = GlossaryPanel(window)
    window.desk.dismiss(window.desk.activities.get("over"))
    window.desk.open(panel, "beside", closed=window.focus_stage)
    if key:
        panel.show_term(key)
    else:
        panel.query.setFocus()
        panel.query.selectAll()


class GlossaryPanel(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window = window
        self.card: Card | None = None
        self.query = QLineEdit(placeholderText=_("Search in English or Chinese"))
        self.query.setAccessibleName(_("Search the glossary"))
        self.query.setClearButtonEnabled(True)
        self.found = control(QListWidget(), _("Terms"), "slides")
        self._page = Scroller()
        self._page.setStyleSheet(_CLEAR)
        self.found.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        close = push(_("Close"), partial(window.desk.dismiss, self), "quiet")
        layout = column(
            row(label(_("Glossary"), "title"), None, close),
            self.query,
            self.found,
            self._page,
            rule(),
            row(
                label(_("To print:"), "note"),
                push(_("Glossary") + "…", partial(self._save, False)),
                push(_("Formula sheet") + "…", partial(self._save, True)),
                None,
            ),
            spacing=8,
            margins=(12, 8, 12, 8),
        )
        layout.setStretchFactor(self.found, 2)
        layout.setStretchFactor(self._page, 3)
        self.setLayout(layout)
        self.query.textChanged.connect(self._list)
        self.found.currentItemChanged.connect(self._show_current)
        self._list()

    def show_term(self, key: str) -> None:
        if key not in self._items:
            self.query.clear()
        self.found.setCurrentItem(self._items[key])
        self.found.scrollToItem(self._items[key], QListWidget.ScrollHint.PositionAtCenter)

    def _list(self) -> None:
        query, chapter = self.query.text().strip(), 0
        self._items: dict[str, QListWidgetItem] = {}
        self.found.clear()
        for term in search(query) if query else terms().values():
            if not query and term.chapter != chapter:
                chapter = term.chapter
                heading = QListWidgetItem(f"{chapter}  {_(CHAPTERS[chapter])}", self.found)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setFont(theme.font(12, bold=True))
            self._items[term.key] = QListWidgetItem("   ".join(term.titles), self.found)
            self._items[term.key].setData(_KEY, term.key)
        if self._items:
            self.found.setCurrentItem(next(iter(self._items.values())))
        else:
            self.card = None
            note = label(_("No term matches. Try fewer or shorter words."), "note", wrap=True)
            note.setAlignment(Qt.AlignmentFlag.AlignTop)
            self._page.setWidget(note)

    def _show_current(self) -> None:
        if self._items and (item := self.found.currentItem()) and item.data(_KEY):
            self.card = Card(terms()[item.data(_KEY)], self.show_term, self._show_example)
            self._page.setWidget(self.card)

    def _show_example(self, name: str) -> None:
        self._window.open_example(examples()[name])

    def _save(self, formulas_only: bool) -> None:
        title = _("Formula sheet") if formulas_only else _("Glossary")
        said = _("Saved {file}. Open it in a browser to print it.")
        self._window.exporter.write(
            title, ".html", lambda path: write_page(path, formula.svg, formulas_only), title, said
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Up and Down move through the terms without leaving the search box."""
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.query.hasFocus():
            self.found.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.card:
            self._show_current()  # its links carry the theme's colour
