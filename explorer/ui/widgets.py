"""Small builders that the panels share."""

import html
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QFontMetrics,
    QPainter,
    QPaintEvent,
    QStandardItemModel,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QWidget,
)

from explorer.ui import theme

W = TypeVar("W", bound=QWidget)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Always plain text, so that a user's names are never read as markup."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def set_tip(widget: QWidget, text: str) -> None:
    widget.setToolTip("<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>")


def control(widget: W, name: str, role: str = "") -> W:
    """A click leaves the keyboard with the plane, so that Space and the arrows keep stepping."""
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setAccessibleName(name)
    widget.setProperty("role", role)
    return widget


def button(action: QAction, named: bool = False, role: str = "") -> QToolButton:
    widget = control(QToolButton(), action.iconText(), role)
    widget.setDefaultAction(action)
    widget.setIconSize(QSize(18, 18))
    if named:
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return widget


def chip(name: str, role: str) -> QToolButton:
    """A small button that stays down."""
    widget = control(QToolButton(), name, role)
    widget.setCheckable(True)
    return widget


def push(text: str, run: Callable[[], object], role: str = "") -> QPushButton:
    """With the role ``primary`` it is the thing to do next; with ``quiet`` it has no border."""
    widget = control(QPushButton(text.replace("&", "&&")), text, role)
    widget.clicked.connect(lambda _checked=False: run())
    return widget


def flag(widget: QWidget, name: str, value: bool) -> None:
    """Set a property that the style sheet selects on."""
    if bool(widget.property(name)) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)


def magnification(widget: QWidget) -> float:
    """How much larger than usual its window wants type and marks."""
    return widget.window().property("magnification") or 1.0


def discard(widget: QWidget) -> None:
    """It goes from view at once, and is deleted when any click on it is over."""
    widget.hide()
    widget.deleteLater()


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class Scroller(QScrollArea):
    """It scrolls only up and down, and never takes the keyboard."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def put(self, page: QWidget) -> None:
        """The old page may be in the middle of a click, so it goes later."""
        if old := self.takeWidget():
            old.setParent(self)
            discard(old)
        self.setWidget(page)


def rule() -> QFrame:
    line = QFrame()
    line.setObjectName("rule")
    line.setFixedHeight(1)
    return line


Item = QWidget | QLayout | int | None


def _box(
    direction: QBoxLayout.Direction,
    items: tuple[Item, ...],
    spacing: int,
    margins: tuple[int, int, int, int],
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for item in items:
        if isinstance(item, QWidget):
            layout.addWidget(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        elif item is None:
            layout.addStretch()
        else:
            layout.addSpacing(item)
    return layout


def row(
    *items: Item, spacing: int = 6, margins: tuple[int, int, int, int] = (0, 0, 0, 0)
) -> QBoxLayout:
    """A number is a gap of that many pixels, and ``None`` one that stretches."""
    return _box(QBoxLayout.Direction.LeftToRight, items, spacing, margins)


def column(
    *items: Item, spacing: int = 6, margins: tuple[int, int, int, int] = (0, 0, 0, 0)
) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, spacing, margins)


class Sheet(QWidget):
    """A panel with the plane's background."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.current().colour("paper"))


class Line(QWidget):
    """One line of changing plain text, with an ``aside`` at its right end.

    Unlike a label, it never makes the window lay out again.
    """

    def __init__(self, size: int = 12) -> None:
        super().__init__()
        self.text = self.aside = ""
        self.set_size(size)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def set_size(self, size: int) -> None:
        self._font = theme.font(size)
        self.setFixedHeight(size + 8)

    def say(self, text: str | None = None, aside: str | None = None) -> None:
        said = self.text if text is None else text, self.aside if aside is None else aside
        if said != (self.text, self.aside):
            self.text, self.aside = said
            self.setAccessibleName(" ".join(said))
            self.update()

    @property
    def shown(self) -> str:
        """The sentences that fit, or as much as does of the first."""
        metrics = QFontMetrics(self._font)
        room = self.width() - metrics.horizontalAdvance(self.aside) - 12 * bool(self.aside)
        text = metrics.elidedText(self.text, Qt.TextElideMode.ElideRight, room)
        whole = re.match(r".*(\.(?= )|。)", text) if text != self.text else None
        return whole[0] if whole else text

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(theme.current().colour("soft"))
            painter.setFont(self._font)
            middle = Qt.AlignmentFlag.AlignVCenter
            painter.drawText(self.rect(), middle | Qt.AlignmentFlag.AlignLeft, self.shown)
            painter.drawText(self.rect(), middle | Qt.AlignmentFlag.AlignRight, self.aside)


class Menu(QComboBox):
    """A drop-down list of values. A ``Heading`` among them is shown but cannot be chosen."""

    class Heading(str):
        pass

    def __init__(self, name: str) -> None:
        super().__init__()
        control(self, name)
        self.setMaxVisibleItems(24)
        self._choices: dict[Any, str] = {}

    def offer(self, choices: Mapping[Any, str], chosen: Any) -> None:
        with QSignalBlocker(self):
            if list(choices.items()) != list(self._choices.items()):
                self._choices = dict(choices)
                self.clear()
                self.addItems(list(choices.values()))
                model = self.model()
                for index, value in enumerate(choices):
                    if isinstance(value, Menu.Heading) and isinstance(model, QStandardItemModel):
                        model.item(index).setEnabled(False)
                        model.item(index).setFont(theme.font(11, bold=True))
            self.setCurrentIndex(list(choices).index(chosen) if chosen in choices else -1)

    @property
    def value(self) -> Any:
        return list(self._choices)[self.currentIndex()]

    def paintEvent(self, event: QPaintEvent) -> None:
        self.initStyleOption(option := QStyleOptionComboBox())
        room, text = self.width() - 30, self.currentText() or self.placeholderText()
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change what is under the pointer
