"""A lecture's slides in a row, with the means to capture, order, caption and delete them."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from algorithms.core.i18n import _
from explorer.teaching import lectures
from explorer.teaching.library import fingerprint
from explorer.teaching.rehearsal import start_of
from explorer.teaching.setups import stands_alone
from explorer.ui import theme
from explorer.ui.teaching.reader import Reader
from explorer.ui.teaching.thumbnails import Thumbnails
from explorer.ui.widgets import column, control, push, row, set_tip

if TYPE_CHECKING:
    from explorer.ui.window import Window

_ICON = QSize(72, 45)


class Tray(QWidget):
    def __init__(self, window: "Window", reader: Reader) -> None:
        super().__init__()
        self._window, self._reader, self._teacher = window, reader, window.teacher
        self._thumbnails = Thumbnails(self, kept=False)
        self._thumbnails.ready.connect(self._picture)
        self._keys: list[str] = []
        self.caption = QLineEdit(placeholderText=_("Type this slide's caption"))
        self.caption.setAccessibleName(_("Caption"))
        self.caption.setMinimumHeight(28)
        self.caption.textEdited.connect(self._recaption)
        self.caption.returnPressed.connect(window.focus_stage)
        self.slides = slides = control(QListWidget(), _("Slides"), "slides")
        slides.setFlow(QListWidget.Flow.LeftToRight)
        slides.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        slides.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        slides.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        slides.setIconSize(_ICON)
        slides.setFixedHeight(_ICON.height() + 18)
        slides.itemClicked.connect(lambda item: reader.go(slides.row(item)))
        slides.model().rowsMoved.connect(self._dragged)
        commands = window.commands
        self.buttons = {
            "capture": push(_("Capture"), commands["capture"].trigger, "primary"),
            "recapture": push(_("Update"), commands["recapture"].trigger),
            "earlier": push(_("Move earlier"), partial(self._shift, -1), "quiet"),
            "later": push(_("Move later"), partial(self._shift, 1), "quiet"),
            "delete": push(_("Delete"), self._teacher.lecturer.delete_slide, "quiet"),
            "restore": push(_("Undelete"), self._teacher.lecturer.undelete, "quiet"),
            "save lecture": push(_("Save"), commands["save lecture"].trigger),
            "present": push(_("Present"), commands["present"].trigger),
        }
        for name in self.buttons.keys() & commands.keys():
            set_tip(self.buttons[name], commands[name].toolTip())
        *editing, save, present = self.buttons.values()
        buttons = row(*editing, None, save, present, spacing=3)
        self.setLayout(column(self.caption, slides, buttons, spacing=4, margins=(0, 0, 8, 0)))
        reader.turned.connect(self.refresh)

    def refresh(self) -> None:
        pages, index = self._reader.script.pages, self._reader.index
        self._keys = [
            fingerprint(page.setup, stands_alone(page.setup) or k) for k, page in enumerate(pages)
        ]
        with QSignalBlocker(self.slides):
            while self.slides.count() != len(pages):
                more = self.slides.count() < len(pages)
                self.slides.addItem(QListWidgetItem()) if more else self.slides.takeItem(0)
            for k, page in enumerate(pages):
                self.slides.item(k).setText(str(k + 1))
                self.slides.item(k).setData(
                    Qt.ItemDataRole.AccessibleDescriptionRole, str(page.text)
                )
            self.slides.setCurrentRow(-1 if index is None else index)
        self._picture()
        self.caption.setText("" if index is None else str(pages[index].text))
        self.caption.setCursorPosition(0)
        for widget in (self.caption, self.slides):
            widget.setVisible(bool(pages))
        for name in ("recapture", "delete", "save lecture", "present"):
            self.buttons[name].setEnabled(bool(pages))
        self.buttons["earlier"].setEnabled(bool(index))
        self.buttons["later"].setEnabled(index is not None and index < len(pages) - 1)
        self.buttons["restore"].setVisible(self._teacher.lecturer.deleted is not None)
        self._teacher.follow_layout()

    def _picture(self) -> None:
        for k, key in enumerate(self._keys):
            image, pixmap = (
                self._thumbnails.of(key, partial(start_of, self._reader.script, k)),
                QPixmap(_ICON * 2),
            )
            pixmap.fill(theme.current().hover)
            if not image.isNull():
                smooth = Qt.TransformationMode.SmoothTransformation
                pixmap = QPixmap.fromImage(image.scaled(_ICON * 2, mode=smooth))
            icon = QIcon(pixmap)
            icon.addPixmap(pixmap, QIcon.Mode.Selected)
            self.slides.item(k).setIcon(icon)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._picture()

    def _recaption(self, text: str) -> None:
        reader = self._reader
        self._teacher.lecturer.revise(partial(lectures.captioned, index=reader.place, caption=text))

    def _move(self, index: int, to: int) -> None:
        order = list(range(len(self._keys)))
        order.insert(to, order.pop(index))
        self._teacher.lecturer.revise(
            partial(lectures.moved, index=index, to=to), order.index(self._reader.place)
        )

    def _shift(self, by: int) -> None:
        self._move(self._reader.place, self._reader.place + by)

    def _dragged(
        self, _parent: object, index: int, _last: int, _target: object, before: int
    ) -> None:
        QTimer.singleShot(0, self, partial(self._move, index, before - (before > index)))
