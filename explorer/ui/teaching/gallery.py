"""Cards with a thumbnail, in rows under their chapters' headings."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPainterPath, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QLabel, QWidget

from algorithms.core.i18n import _
from algorithms.core.punctuation import labelled
from explorer.teaching.moment import Moment
from explorer.ui import theme
from explorer.ui.drawing.breaking import write_fitted
from explorer.ui.teaching.thumbnails import Thumbnails
from explorer.ui.widgets import label, set_tip

_WIDTH, _WORDS, _GAP, _HEADING = 196, 66, 14, 52


class Item(NamedTuple):
    chapter: str
    kind: str
    title: str
    summary: str
    key: str
    """Changes whenever its picture would."""
    cover: Callable[[], Moment]
    open: Callable[[], object]
    standing: str = ""
    """How far the student has got."""
    tone: str = "soft"

    @property
    def words(self) -> str:
        return " ".join((self.chapter, self.kind, self.title, self.summary)).casefold()


class Card(QAbstractButton):
    def __init__(self, parent: QWidget, item: Item, thumbnails: Thumbnails) -> None:
        super().__init__(parent)
        self.item, self._thumbnails = item, thumbnails
        self.setAccessibleName(labelled(item.kind, item.title))
        self.setAccessibleDescription(item.summary)
        set_tip(self, item.summary or item.title)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: item.open())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, item, outline = theme.current(), self.item, QPainterPath()
        outline.addRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 8, 8)
        top = QRect(0, 0, self.width(), self.height() - _WORDS)
        image, ratio = self._thumbnails.of(item.key, item.cover), self.devicePixelRatioF()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(outline, colours.colour("paper"))
            painter.setClipPath(outline)
            if image.isNull():
                painter.fillRect(top, colours.hover)
            else:
                smooth = Qt.TransformationMode.SmoothTransformation
                painter.drawImage(top, image.scaled(top.size() * ratio, mode=smooth))
            painter.setClipping(False)
            line = QRect(11, top.bottom() + 6, self.width() - 22, 15)
            painter.setFont(theme.font(11, bold=True))
            painter.setPen(getattr(colours, item.tone))
            painter.drawText(line, Qt.AlignmentFlag.AlignLeft, item.kind)
            painter.setPen(colours.colour("soft"))
            painter.setFont(theme.font(11))
            painter.drawText(line, Qt.AlignmentFlag.AlignRight, item.standing)
            painter.setPen(colours.colour("ink"))
            write_fitted(painter, QRect(11, line.bottom() + 3, line.width(), 36), item.title, 13)
            lit = self.underMouse() or self.hasFocus()
            painter.strokePath(
                outline, QPen(QColor(colours.control if lit else colours.line), 1 + lit)
            )


class Gallery(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("settings")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.thumbnails = Thumbnails(self, kept=True)
        self.thumbnails.ready.connect(self.update)
        self.cards: list[Card] = []
        self.headings: dict[str, QLabel] = {}
        self._words: list[str] = []
        self._found = label("", "chapter")
        self._found.setParent(self)

    def fill(self, items: list[Item]) -> None:
        """In the order given, which keeps each chapter's together."""
        for item in items:
            if item.chapter not in self.headings:
                self.headings[item.chapter] = heading = label(item.chapter, "chapter")
                heading.setParent(self)
            self.cards.append(Card(self, item, self.thumbnails))
        self._arrange()

    def search(self, words: str) -> None:
        self._words = words.casefold().split()
        self._arrange()

    def _arrange(self) -> None:
        room = self.width() - 2 * _GAP
        across = max(1, room // (_WIDTH + _GAP))
        width = room // across - _GAP
        size, y = QSize(width, width * 5 // 8 + _WORDS), 0
        matching = [c for c in self.cards if all(w in c.item.words for w in self._words)]
        for card in self.cards:
            card.setVisible(card in matching)
        groups = (
            [(self._found, matching)]
            if self._words
            else [
                (heading, [card for card in matching if card.item.chapter == chapter])
                for chapter, heading in self.headings.items()
            ]
        )
        self._found.setText(_("{count} found").format(count=len(matching)))
        for heading in (self._found, *self.headings.values()):
            heading.setVisible((heading is self._found) == bool(self._words))
        for heading, found in groups:
            heading.setGeometry(_GAP, y + 8, room, _HEADING - 12)
            y += _HEADING
            for k, card in enumerate(found):
                line, place = divmod(k, across)
                card.resize(size)
                card.move(_GAP + place * (width + _GAP), y + line * (size.height() + _GAP))
            y += -(-len(found) // across) * (size.height() + _GAP)
        self.setMinimumHeight(y + _GAP)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
