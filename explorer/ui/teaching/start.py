"""The start screen: every lesson, quiz and worked example, by chapter."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from algorithms import InputError
from algorithms.core.i18n import _
from explorer.document.state import State
from explorer.examples import Example, examples
from explorer.teaching import library
from explorer.teaching.library import CHAPTERS, Progress, fingerprint
from explorer.teaching.moment import Moment
from explorer.teaching.rehearsal import cover_of
from explorer.teaching.script import KINDS, SUFFIX, Script, load
from explorer.ui import preferences
from explorer.ui.teaching.gallery import Gallery, Item
from explorer.ui.teaching.imports import gradually
from explorer.ui.widgets import column, label, push, row, rule

if TYPE_CHECKING:
    from explorer.ui.window import Window

_TONES = {"lesson": "control", "quiz": "second", "lecture": "accent"}
_WAYS_IN = ("open", "new lecture", "predict", "set homework", "check homework", "glossary")


def _standing(script: Script) -> str:
    progress = Progress(preferences.home() / "progress", script)
    right, count = len(progress.having(True)), len(progress.asked)
    if len(progress.having(None)) == count:
        return ""
    said = _("{right} of {count} right") if script.kind == "quiz" else _("{right} of {count} done")
    return "✓ " * (right == count) + said.format(right=right, count=count)


def _example_cover(example: Example) -> Moment:
    return Moment(example.state(State.opening()), example.viewing._replace(step=None))


class StartScreen(QWidget):
    """It is filled between frames, because that reads every lesson and imports every learner."""

    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window = window
        self.setAccessibleName(_("Start screen"))
        self.gallery, self.scroller = Gallery(), QScrollArea(widgetResizable=True)
        self.scroller.setWidget(self.gallery)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setAccessibleName(_("Lessons, quizzes and examples"))
        self.setFocusProxy(self.scroller)
        self.search = QLineEdit(placeholderText=_("Search lessons and examples"))
        self.search.setAccessibleName(self.search.placeholderText())
        self.search.setFixedSize(240, 30)
        self.search.textChanged.connect(self.gallery.search)
        self.search.textChanged.connect(lambda: self.scroller.verticalScrollBar().setValue(0))
        self.leave = push(_("Go to the plane (Esc)"), self._leave, "primary")
        self.leave.setFixedHeight(30)
        self._chapters = column(spacing=0)
        ways = [
            push(window.commands[name].text(), partial(self._run, name), "entry")
            for name in _WAYS_IN
            if name in window.commands
        ]
        name = column(
            label(_("ML Explorer"), "chapter"),
            label(_("Place points, pick a learner, and step through its training."), "note"),
            spacing=0,
        )
        side = QWidget()
        side.setFixedWidth(236)
        side.setLayout(
            column(self._chapters, 6, rule(), 6, *ways, None, spacing=0, margins=(14, 14, 4, 8))
        )
        self.setLayout(
            column(
                row(name, None, self.search, self.leave, spacing=10, margins=(24, 10, 28, 10)),
                rule(),
                row(side, self.scroller, spacing=0),
                spacing=0,
            )
        )
        self._filling, self._timer = self._fill(), QTimer(self, interval=0)
        self._timer.timeout.connect(lambda: next(self._filling, None))
        self._timer.start()

    def _leave(self) -> None:
        self._window.desk.dismiss(self)

    def _run(self, name: str) -> None:
        if name != "open":
            self._leave()
        self._window.commands[name].trigger()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._leave()
        elif event.text().isalnum():
            self.search.setFocus()
            self.search.insert(event.text())

    def _file(self, path: Path, chapter: str, script: Script) -> Item:
        return Item(
            chapter,
            _(KINDS[script.kind]),
            script.said("title"),
            script.said("summary"),
            fingerprint(script.head, [page.setup for page in script.pages]),
            partial(cover_of, script),
            partial(self._window.teacher.open, path),
            _standing(script),
            _TONES[script.kind],
        )

    def _fill(self) -> Iterator[None]:
        ranked: list[tuple[tuple[int, int, int], Item]] = []
        shipped, drafts = library.shipped(), self._window.teacher.lecturer.drafts()
        recent = [path for path in preferences.recent() if path.suffix.lower() == SUFFIX]
        for path in dict.fromkeys([*drafts, *recent, *shipped]):
            yield
            try:
                script = load(path)
            except InputError:  # it has been moved or spoilt since it was last opened
                continue
            rank = script.rank if path in shipped else (0, 0, 0)
            item = self._file(path, _(CHAPTERS.get(rank[0], "")) or _("Your own"), script)
            item = item._replace(standing=_("not saved")) if path in drafts else item
            ranked.append((rank, item))
        yield from gradually("explorer.examples")
        for name, example in examples().items():
            yield
            number, chapter = (learner := example.learner()).chapter
            key = fingerprint(name, repr(learner), example.viewing)
            cover, open_it = (
                partial(_example_cover, example),
                partial(self._window.open_example, example),
            )
            item = Item(
                _(chapter), _("Example"), _(example.title), _(example.credit), key, cover, open_it
            )
            ranked.append(((number, 9, 0), item))
        self._timer.stop()
        self.gallery.fill([item for _rank, item in sorted(ranked, key=lambda entry: entry[0])])
        for chapter in self.gallery.headings:
            self._chapters.addWidget(push(chapter, partial(self._scroll_to, chapter), "entry"))

    def _scroll_to(self, chapter: str) -> None:
        self.search.clear()
        self.gallery.resize(self.gallery.width(), self.gallery.minimumHeight())
        self.scroller.verticalScrollBar().setValue(self.gallery.headings[chapter].y() - 8)
