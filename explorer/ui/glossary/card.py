"""One term in full."""

from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget

from algorithms.core.i18n import _, language
from algorithms.core.punctuation import series
from explorer.teaching.glossary import Term, other_language, terms
from explorer.teaching.library import CHAPTERS
from explorer.ui import theme
from explorer.ui.drawing import formula
from explorer.ui.drawing.stamps import Stamp
from explorer.ui.drawing.surface import Surface
from explorer.ui.widgets import column, label, push, row

_WIDTH, _TALLEST = 296, 80


class _Formula(QWidget):
    def __init__(self, latex: str) -> None:
        super().__init__()
        self._latex = latex
        self.setAccessibleName(latex)
        self.setFixedHeight(round(stamp.height) + 6 if (stamp := self._stamp()) else 0)

    def _stamp(self) -> Stamp | None:
        return formula.typeset(self._latex, _WIDTH, _TALLEST, theme.current().ink)

    def paintEvent(self, event: QPaintEvent) -> None:
        if stamp := self._stamp():
            with QPainter(self) as painter:
                stamp.put(Surface.over(self, painter), 0, 3)


def _prose(text: str, role: str = "") -> QLabel:
    widget = label(text, role, wrap=True)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return widget


class Card(QWidget):
    def __init__(
        self, term: Term, follow: Callable[[str], object], show_example: Callable[[str], object]
    ) -> None:
        super().__init__()
        self.term = term
        links = (
            f'<a href="{key}" style="color: {theme.current().control}">'
            f"{escape(terms()[key].name)}</a>"
            for key in term.related
        )
        related = escape(_("See also: {terms}")).format(terms=series(links))
        self.related = QLabel(related, textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.related.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self.related.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        # Queued, because following a link deletes this card.
        self.related.linkActivated.connect(follow, Qt.ConnectionType.QueuedConnection)
        self.live = push(_("Show it live"), partial(show_example, term.example), "primary")
        also = _("Also: {names}").format(names=series(term.aliases))
        self.setLayout(
            column(
                row(
                    label(f"{term.chapter}  {_(CHAPTERS[term.chapter])}", "heading"),
                    None,
                    self.live,
                ),
                _prose("   ".join(term.titles), "title"),
                *([_prose(also, "note")] if term.aliases else []),
                _prose(term.definition[language()]),
                *map(_Formula, term.formulas),
                _prose(term.definition[other_language()], "note"),
                self.related,
                None,
                spacing=7,
            )
        )
        self.live.setVisible(bool(term.example))
