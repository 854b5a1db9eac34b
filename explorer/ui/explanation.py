"""What happened at this step: a sentence, the formula with its numbers, and the pseudocode."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from algorithms import Step
from algorithms.core.i18n import _
from algorithms.core.wording import Names
from explorer.ui import formula, theme
from explorer.ui.drawing.lettering import lettered, stamp

_MARGIN = 14
_HEADING, _SENTENCE, _FORMULA, _WORKING, _LINE = 26, 58, 52, 52, 18
"""Each part has a fixed height, so that nothing jumps about as the steps go by."""
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap


class ExplanationPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(_("What happened"))
        self.heading = self.sentence = self.formula = self.working = ""
        self.pseudocode: Sequence[str] = ()
        self.line = -1
        self._step: Step | None = None
        self.present(None, Names(), (), "")

    def present(
        self, step: Step | None, names: Names, pseudocode: Sequence[str], note: str
    ) -> None:
        if step is self._step and self.heading:
            return
        self._step = step
        context, self.sentence, self.working = (
            step.explain(names) if step else ("", _("Nothing has been trained yet."), "")
        )
        self.heading = "  ·  ".join(filter(None, (_("What happened"), context, note)))
        self.formula, self.line = (step.formula, step.line) if step else ("", -1)
        self.pseudocode = [_(line) for line in pseudocode]
        self.setAccessibleDescription(f"{self.sentence}\n{self.working}")
        self.setFixedHeight(
            _HEADING + _SENTENCE + _FORMULA + _WORKING + _LINE * len(pseudocode) + 14
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, ratio, width = (
            theme.current(),
            self.devicePixelRatioF(),
            self.width() - 2 * _MARGIN,
        )
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colours.colour("paper"))
            stamp(
                painter,
                lettered(self.heading, colours, "soft", ratio, 11, True, longest=9999),
                _MARGIN,
                9,
            )
            painter.setPen(colours.colour("ink"))
            top = _HEADING
            self._fitted(painter, QRect(_MARGIN, top, width, _SENTENCE), self.sentence, 15)
            top += _SENTENCE
            if picture := formula.typeset(self.formula, width, _FORMULA - 4, ratio):
                stamp(painter, picture, _MARGIN, top + (_FORMULA - picture.height() / ratio) / 2)
            top += _FORMULA
            self._fitted(painter, QRect(_MARGIN, top, width, _WORKING), self.working, 13)
            top += _WORKING
            painter.fillRect(0, top, self.width(), self.height() - top, colours.panel)
            for index, text in enumerate(self.pseudocode):
                lit, y = index == self.line, top + 7 + index * _LINE
                if lit:
                    painter.fillRect(
                        QRectF(0, y, self.width(), _LINE), colours.tint("accent", 0.14)
                    )
                    painter.fillRect(QRectF(0, y, 3, _LINE), colours.colour("accent"))
                stamp(painter, lettered(str(index + 1), colours, "soft", ratio, 11), _MARGIN, y + 2)
                indent = 5 * (len(text) - len(text.lstrip()))
                line = lettered(
                    text.strip(), colours, "ink" if lit else "soft", ratio, 13, longest=9999
                )
                stamp(painter, line, _MARGIN + 18 + indent, y + 1)

    @staticmethod
    def _fitted(painter: QPainter, rect: QRect, text: str, size: int) -> None:
        """In smaller type if that is what it takes to show all of it."""
        for pixels in range(size, 8, -1):
            painter.setFont(theme.font(pixels))
            if (
                len(text) < 80
                or painter.boundingRect(rect, _WRAPPED, text).height() <= rect.height()
            ):
                break
        painter.drawText(rect, _WRAPPED, text)
