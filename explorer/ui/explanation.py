"""What happened at this step: a sentence, the formula with its numbers, and the pseudocode."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from algorithms import Step
from algorithms.core.i18n import _
from algorithms.core.step import Explanation
from algorithms.core.wording import Names
from explorer.scenes.composition import Telling
from explorer.scenes.tables import clipped
from explorer.ui import theme
from explorer.ui.drawing import formula
from explorer.ui.drawing.breaking import write_fitted
from explorer.ui.drawing.lettering import lettered
from explorer.ui.drawing.surface import Surface
from explorer.ui.widgets import magnification

_MARGIN, _FEW = 14, 3
_HEADING, _SENTENCE, _FORMULA, _WORKING, _LINE = 26, 58, 52, 52, 18
"""Each part has a fixed height, so that nothing jumps about as the steps go by."""
_PROSE, _LISTING = _HEADING + _SENTENCE + _FORMULA + _WORKING, 350
_WIDE = 2 * _LISTING + 40


class ExplanationPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(_("What happened"))
        self.heading = self.sentence = self.formula = self.working = ""
        self.pseudocode: Sequence[str] = ()
        self.line, self._lead, self._rows = -1, 0, 0
        self._step: Step | None = None
        self._listed: Sequence[str] = ()
        self.underline: Callable[[Surface, QRect, str], None] | None = None
        """Marks the glossary's terms in the sentence. An export's panel has none."""
        self.present(Telling(None, (), ""), Names())

    def present(self, told: Telling, names: Names) -> None:
        step = told.step
        if step is self._step and self.heading and (step or told.pseudocode is self._listed):
            return
        self._step, self._listed = step, told.pseudocode
        said = (
            step.explain(names) if step else Explanation("", _("Nothing has been trained yet."), "")
        )
        self.sentence, self.working = said.sentence, said.reason or said.working
        self.heading = "  ·  ".join(filter(None, (_("What happened"), said.context, told.note)))
        self.formula, self.line = (step.formula, step.line) if step else ("", -1)
        self.pseudocode = [_(line) for line in told.pseudocode]
        self.setAccessibleDescription(f"{self.sentence}\n{self.working}")
        self._lead, self._rows = step.phase.lead if step else 0, told.rows
        self.fit_height()
        self.update()

    @property
    def _wide(self) -> bool:
        """There is room for the pseudocode beside the rest, instead of beneath it."""
        return self.width() / self._scale >= _WIDE

    @property
    def _scale(self) -> float:
        """Above an enlarged view it stays wide and low, to leave that the room."""
        enlarged = self.width() > self.window().width() / 2
        return max(1.0, min(magnification(self), self.width() / (_WIDE + 1 if enlarged else 380)))

    @property
    def _lines(self) -> range:
        """Large type leaves room only for those about the lit one."""
        count = len(self.pseudocode)
        if magnification(self) == 1 or self._wide:
            return range(count)
        first = max(0, min(self.line - 1, count - _FEW))
        return range(first, min(first + _FEW, count))

    @property
    def _room(self) -> int:
        return max(len(self._lines), self._rows * (magnification(self) == 1))

    def fit_height(self) -> None:
        listing = _LINE * self._room + 14
        height = max(_PROSE, listing) if self._wide else _PROSE + listing
        self.setFixedHeight(round(height * self._scale))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_height()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.current().colour("paper"))
            painter.scale(self._scale, self._scale)
            surface = Surface.over(self, painter)
            self.paint_on(surface._replace(ratio=surface.ratio * self._scale))

    def paint_on(self, surface: Surface) -> None:
        whole = QRect(QPoint(), self.size() / self._scale)
        prose = QRect(0, 0, whole.width() - _LISTING * self._wide, _PROSE)
        listing = whole.adjusted(*((prose.width(), 0) if self._wide else (0, _PROSE)), 0, 0)
        self._paint_prose(surface, prose.width() - 2 * _MARGIN)
        self._paint_listing(surface, listing)

    def _paint_prose(self, surface: Surface, width: int) -> None:
        painter, colours = surface.painter, surface.theme
        heading = clipped(self.heading, 1.2 * width)
        lettered(heading, colours, "soft", 11, True, longest=9999).put(surface, _MARGIN, 9)
        painter.setPen(colours.colour("ink"))
        room = QRect(_MARGIN, _HEADING, width, _SENTENCE)
        written = write_fitted(painter, room, self.sentence, 15)
        if self.underline:
            self.underline(surface, room, written)
        top = _HEADING + _SENTENCE
        if picture := formula.typeset(self.formula, width, _FORMULA - 8, colours.ink):
            picture.put(surface, _MARGIN, top + (_FORMULA - picture.height) / 2)
        write_fitted(painter, QRect(_MARGIN, top + _FORMULA, width, _WORKING), self.working, 13)

    def _paint_listing(self, surface: Surface, rect: QRect) -> None:
        painter, colours, left = surface.painter, surface.theme, rect.left()
        painter.fillRect(rect, colours.panel)
        top = rect.top() + (rect.height() - _LINE * self._room) // 2
        for index in (lines := self._lines):
            text = self.pseudocode[index]
            lit, y = self.line - self._lead <= index <= self.line, top + (index - lines[0]) * _LINE
            if lit:
                painter.fillRect(left, y, rect.width(), _LINE, colours.tint("accent", 0.14))
                painter.fillRect(left, y, 3, _LINE, colours.colour("accent"))
            lettered(str(index + 1), colours, "soft", 11).put(surface, left + _MARGIN, y + 2)
            indent = _MARGIN + 18 + 5 * (len(text) - len(text.lstrip()))
            for size in (13, 12, 11, 10):
                line = lettered(text.strip(), colours, "ink" if lit else "soft", size, longest=9999)
                if indent + line.width <= rect.width():
                    break
            line.put(surface, left + indent, y + (_LINE + 1 - line.height) / 2)
