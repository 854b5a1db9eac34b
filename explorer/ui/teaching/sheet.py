"""Where a page is shown: in a strip above the plane, or on a card that covers the window."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.ui.teaching.page import PageView
from explorer.ui.widgets import Scroller, column, flag

if TYPE_CHECKING:
    from explorer.ui.window import Window

_CARD_WIDTH, _SCROLL_BAR = 960, 8


class _Scroller(Scroller):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """PageUp and PageDown turn pages, even from a box on one."""
        event.ignore()


class Sheet(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self.setObjectName("reader")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._window = window
        self.covering = False
        self.scroller = _Scroller()
        self._card, self.body = QWidget(), column(self.scroller, spacing=3)
        self._card.setLayout(self.body)
        self._card.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._frame = column(self._card, None, spacing=0)
        self.setLayout(self._frame)

    def cover(self, covering: bool) -> None:
        self.covering = covering
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Preferred, policy.Preferred if covering else policy.Fixed)
        self.fit()  # first, or a card's margins would widen the window from within the strip
        self._frame.activate()
        self._window.desk.open(self, "over" if covering else "above")

    def put(self, page: QWidget) -> None:
        self.scroller.put(page)
        page.setAutoFillBackground(False)

    def fit(self) -> None:
        """The page gets the height that it needs, and scrolls only past a share of the window's."""
        spare = max(20, (self.width() - _CARD_WIDTH) // 2)
        self._frame.setContentsMargins(*((spare, 28, spare, 12) if self.covering else (0, 0, 0, 0)))
        left, *others = (28, 18, 20, 22) if self.covering else (14, 3, 6, 6)
        self.body.setContentsMargins(left, *others)
        self.body.setSpacing(14 if self.covering else 3)
        flag(self._card, "card", self.covering)
        if page := self.scroller.widget():
            page.ensurePolished()
            width = self.width() - 2 * spare * self.covering - left - others[1] - _SCROLL_BAR
            wanted = (page.height_for if isinstance(page, PageView) else page.heightForWidth)(width)
            most = self._window.height() - 200 if self.covering else self._window.height() * 2 // 5
            self.scroller.setFixedHeight(
                min(wanted if wanted > 0 else page.sizeHint().height(), most)
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.covering or event.size().width() != event.oldSize().width():
            self.fit()
