"""What the two panels share: their frame, and keeping the window from telling the answer."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from algorithms.core.i18n import _
from explorer.document.built_in import DATA_SETS
from explorer.document.generators import SHAPES
from explorer.document.state import Source
from explorer.document.training import Training
from explorer.scenes.composition import offered
from explorer.scenes.frame import Frame
from explorer.scenes.view import View
from explorer.teaching.practice.exercise import unveil
from explorer.ui.tools import TOOLS, Tool
from explorer.ui.widgets import Item, Menu, Scroller, column, holder, label, push, row, rule

if TYPE_CHECKING:
    from explorer.ui.window import Window

_MARGINS = (14, 8, 14, 8)


def paragraph(text: str = "", role: str = "") -> QLabel:
    """It wraps to the panel's width, however long a word is."""
    widget = label(text, role, wrap=True)
    widget.setMinimumWidth(1)
    return widget


def text_box(name: str, text: str = "") -> QLineEdit:
    box = QLineEdit(text, maxLength=120)
    box.setAccessibleName(name)
    return box


def paragraphs(texts: Iterable[str], role: str = "") -> list[QLabel]:
    return [paragraph(text, role) for text in texts if text]


class Activity(QWidget):
    """A panel in the settings' place, with a body that scrolls and a foot that does not."""

    def __init__(self, window: "Window", title: str) -> None:
        super().__init__()
        window.teacher.close_lesson()  # it would fight over the run
        for place in ("over", "beside"):
            window.desk.dismiss(window.desk.activities.get(place))
        self.main, self.session = window, window.session
        self.setAccessibleName(title)
        self._veiled: Training | None = None
        self._tool, self._wanted = window.plane.tool, window.linked.wanted
        self.scroller = Scroller()
        self.leave = push(_("Close"), lambda: window.desk.dismiss(self), "quiet")
        self.head = column(row(label(title, "title"), None, self.leave), margins=(14, 8, 8, 6))
        self.foot = column(margins=_MARGINS)
        self.setLayout(column(self.head, self.scroller, rule(), self.foot, spacing=0))
        self.setMinimumWidth(330)
        window.desk.open(self, "beside", self._closed)
        self.session.edited.connect(self._edited)
        self._above = window.desk.activities.get("above")

    def _edited(self) -> None:
        """It gives way to a lesson or lecture that has been opened since."""
        if self.main.desk.activities.get("above") not in (None, self._above):
            self.main.desk.dismiss(self)
        else:
            self.follow()

    def follow(self) -> None:
        """Keep up with an edit."""

    def data_menu(self, sources: Mapping[str, Source]) -> Menu:
        """The panel covers the settings, where data is otherwise chosen."""
        menu, session = Menu(_("Data set")), self.session
        menu.setPlaceholderText(_("Choose other data…"))
        titles = {name: _((SHAPES | DATA_SETS)[name].title) for name in sources}
        menu.offer(titles, None)
        menu.activated.connect(lambda: session.edit(session.state.with_source(sources[menu.value])))
        return menu

    def fill(self, *items: Item) -> None:
        """Replace the body."""
        body = holder(column(*items, None, spacing=8, margins=_MARGINS))
        body.setObjectName("settings")
        self.scroller.put(body)

    def curtain(
        self, views: Callable[[Frame], list[View]] | None, tool: Tool | None = None
    ) -> None:
        """Put ``views`` beside the plane, and ``tool`` on it. ``None`` gives back the usual."""
        window, training = self.main, self.session.training
        if self._veiled and (views is None or self._veiled is not training):
            unveil(self._veiled)
        self._veiled = training if views else None
        window.linked.source = views or offered
        window.linked.wanted = "" if views else self._wanted
        if window.plane.tool in TOOLS.values():
            self._tool = window.plane.tool
        window.plane.tool = tool or self._tool
        for name in TOOLS:
            window.commands[name].setEnabled(tool is None and training.problem.on_plane)
        window.presenter.frame = None  # it may have remembered steps that are now hidden
        window.presenter.request()

    def _closed(self) -> None:
        self.session.edited.disconnect(self._edited)
        self.curtain(None)
        self.main.player.reset_secondary()
        self.main.player.drive_secondary(False)
        self.main.plane.setFocus()
