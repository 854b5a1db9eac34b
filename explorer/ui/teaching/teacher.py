"""Opens and closes lessons, quizzes and lectures, and never loses a lecture that is being made."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from algorithms import InputError
from algorithms.core.i18n import _
from explorer.document.state import State
from explorer.teaching import lectures, library, script
from explorer.teaching.rehearsal import rehearse
from explorer.teaching.script import SUFFIX, Page, Script
from explorer.ui import dialogs, preferences
from explorer.ui.keeper import Then
from explorer.ui.teaching.reader import Reader, on_show
from explorer.ui.teaching.start import StartScreen
from explorer.ui.teaching.tray import Tray

if TYPE_CHECKING:
    from explorer.ui.window import Window

_DELAY = 500
"""Milliseconds from a change to a lecture to its draft."""


def _drafts() -> Path:
    return preferences.home() / "drafts"


class Teacher(QObject):
    """A lecture with unsaved changes is also kept as a draft, which the start screen lists."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.reader: Reader | None = None
        self.tray: Tray | None = None
        self.path: Path | None = None
        self.deleted: tuple[int, Page] | None = None
        self._draft: Path | None = None
        self._timer = QTimer(self, singleShot=True, interval=_DELAY)
        self._timer.timeout.connect(self._keep_draft)

    def show_start(self) -> None:
        if not isinstance(self._window.desk.activities.get("over"), StartScreen):
            self._window.player.pause()
            self._window.desk.open(screen := StartScreen(self._window), "over")
            self._window.session.edited.connect(screen.leave.click)
            screen.setFocus()

    def drafts(self) -> list[Path]:
        return sorted(path for path in _drafts().glob(f"[!.]*{SUFFIX}") if path != self._draft)

    def following(self) -> tuple[Path, Script] | None:
        """The next of the course, if what is open is part of it. A quiz leads to a quiz."""
        if self.path not in library.shipped():
            return None
        course = sorted(
            ((path, script.load(path)) for path in library.shipped()), key=lambda e: e[1].rank
        )
        later = course[[path for path, _script in course].index(self.path) + 1 :]
        quizzing = self.reader is not None and self.reader.script.kind == "quiz"
        return next((entry for entry in later if entry[1].kind == "quiz" or not quizzing), None)

    def _complain(self, problem: InputError) -> None:
        self._window.keeper.complain(problem)

    def _choose(self, title: str, then: Callable[[Path], object], suggested: str = "") -> None:
        kinds = _("Lessons, quizzes and lectures") + f" (*{SUFFIX})"
        dialogs.choose_file(self._window, title, kinds, then, suggested)

    def choose(self) -> None:
        self._choose(_("Open"), self.open)

    def open(self, path: Path) -> None:
        """Whatever is open is given up only once the file has been read."""
        try:
            opened = script.load(path)
        except InputError as problem:
            self._complain(problem)
            return
        if path not in library.shipped() and path.parent != _drafts():
            preferences.remember(path)
        self.guard(lambda: self.play(opened, path))

    def check_file(self) -> None:
        def check(path: Path) -> None:
            def report(text: object) -> None:
                dialogs.ask(
                    self._window, path.name, str(text), {_("Open it"): partial(self.open, path)}
                )

            sound = _("Every page can be played to its end.")
            try:
                job = rehearse(script.load(path))
            except InputError as problem:
                self._complain(problem)
            else:
                dialogs.run(self._window, _("Checking…"), job, lambda _none: report(sound), report)

        self._choose(_("Check a lesson file"), check)

    def play(self, opened: Script, path: Path | None = None) -> None:
        def begin() -> None:
            drafted = path is not None and path.parent == _drafts()
            reader = self._begin(opened, *((None, path) if drafted else (path, None)))
            reader.go(reader.progress.resumed if opened.kind == "quiz" else 0)

        if opened.kind == "quiz" or not opened.pages:
            begin()
        else:
            self._window.keeper.guard(begin)

    def _begin(self, opened: Script, path: Path | None, draft: Path | None) -> Reader:
        window = self._window
        window.desk.dismiss(self.reader)
        window.desk.dismiss(window.desk.activities.get("above"))
        self.path, self._draft = path, draft
        self.reader = reader = Reader(window, opened)
        window.desk.open(reader, "above", self._closed)
        if opened.kind == "lecture":
            self.tray = Tray(window, reader)
            reader.body.addWidget(self.tray)
        return reader

    def take_over(self, other: "Teacher") -> None:
        """Go on from the page that another window is at. An unsaved lecture stays unsaved."""
        if theirs := other.reader:
            reader = self._begin(theirs.script, other.path, other._draft)
            reader.order = theirs.order
            if self.tray:  # what is on show may be meant for its next slide
                reader.stay(theirs.place)
            else:
                reader.go(theirs.place)

    def _closed(self) -> None:
        if self._timer.isActive():
            self._keep_draft()
        if self._draft:
            self._window.stage.inform(_("The unsaved lecture is kept on the start screen."))
        self.reader = self.tray = self.path = self.deleted = self._draft = None
        self._window.keeper.release()

    def leave(self) -> None:
        if self.reader and self.reader.covering:
            self.show_start()
            return
        self.guard(lambda: self._window.desk.dismiss(self.reader))

    def close_lesson(self) -> None:
        """A lecture stays, since whatever is opened next may be for its next slide."""
        if not self.tray:
            self._window.desk.dismiss(self.reader)

    def turn(self, by: int) -> None:
        if self.reader:
            self.reader.turn(by)

    def reset(self) -> None:
        if self.reader:
            self.reader.reset()

    def follow_layout(self) -> None:
        """A lecture shows its captions in full screen, and otherwise the means to edit it."""
        if self.reader and self.tray:
            presenting, pages = self._window.projector.on, self.reader.script.pages
            page = pages[self.reader.place] if pages else None
            plain = page is not None and page.entries.keys() <= {"text", "setup", "enlarged"}
            self.tray.setVisible(not presenting)
            self.reader.scroller.setVisible(
                presenting or not plain or "${" in str(page and page.text)
            )
        if self.reader:
            self.reader.refresh()

    @property
    def unsaved(self) -> bool:
        return self._draft is not None

    def guard(self, then: Then) -> None:
        def discard() -> None:
            self._drop_draft()
            self._window.keeper.hold(None)
            then()

        if self.unsaved:
            answers: dict[str, Then] = {
                _("Save"): partial(self.save, then),
                _("Don't save"): discard,
            }
            dialogs.ask(self._window, _("Unsaved lecture"), _("Save your lecture first?"), answers)
        else:
            then()

    def new_lecture(self) -> None:
        self.guard(lambda: self.play(Script.lecture(_("untitled"))))

    def revise(self, change: Callable[[Script], Script], place: int | None = None) -> None:
        """With a ``place``, that slide becomes the current one, and the plane stays as it is."""
        if not (reader := self.reader):
            return
        try:
            reader.script = change(reader.script)
        except InputError as problem:
            self._complain(problem)
            return
        self._draft = self._draft or _drafts() / f"{token_hex(8)}{SUFFIX}"
        self._timer.start()
        if not reader.script.pages:
            self._drop_draft()
        if place is not None:
            reader.stay(place)
        reader.controls.refresh()

    def capture(self, replacing: bool = False) -> None:
        window = self._window
        now = on_show(window)
        job = lectures.slide(now.state, now.viewing, window.commands["enlarge"].isChecked())
        add = partial(self._add, replacing, now.state)
        dialogs.run(window, _("Saving…"), job, add, self._complain)

    def _add(self, replacing: bool, state: State, slide: Page) -> None:
        window = self._window
        if not self.tray:
            self.play(Script.lecture(_("untitled")))
        if self.reader and self.tray:
            pages, place = self.reader.script.pages, self.reader.place
            change = lectures.recaptured if replacing and pages else lectures.inserted
            place += bool(pages) and not replacing
            self.revise(lambda lecture: change(lecture, place, slide), place)
            window.keeper.hold(state)
            if window.projector.on or replacing:
                window.stage.inform(_("Captured as slide {number}.").format(number=place + 1))
            else:
                self.tray.caption.setFocus()

    def delete_slide(self) -> None:
        if reader := self.reader:
            place, count = reader.place, len(reader.script.pages)
            with suppress(InputError):  # the deletion will say what is wrong
                self.deleted = place, lectures.loosened(reader.script)[place]
            self.revise(partial(lectures.without, index=place), max(0, min(place, count - 2)))
            if count > 1 and not self._window.keeper.unsaved:
                reader.go(reader.place)
            self._window.keeper.hold(None)

    def undelete(self) -> None:
        if self.reader and self.deleted:
            (place, page), self.deleted = self.deleted, None
            place = min(place, len(self.reader.script.pages))
            self.revise(partial(lectures.inserted, index=place, page=page), place)
            self.reader.go(place)

    def _keep_draft(self) -> None:
        self._timer.stop()
        if self.reader and self._draft:
            try:
                self._draft.parent.mkdir(0o700, parents=True, exist_ok=True)
                script.save(self._draft, self.reader.script)
            except (InputError, OSError) as problem:
                said = _("No copy can be kept against a crash. {cause}")
                self._window.stage.alert(said.format(cause=problem))

    def _drop_draft(self) -> None:
        self._timer.stop()
        if self._draft:
            with suppress(OSError):
                self._draft.unlink()
        self._draft = None

    def save_foremost(self) -> None:
        """The one key for saving means the lecture, unless a document has changes of its own."""
        keeper = self._window.keeper
        lecturing = self.reader and self.tray and self.reader.script.pages
        (self.save if lecturing and not (keeper.path and keeper.unsaved) else keeper.save)()

    def save(self, then: Then = lambda: None, ask: bool = False) -> None:
        if not (self.reader and self.tray and self.reader.script.pages):
            self._window.stage.inform(_("Capture a slide first."))
        elif self.path and not ask and self.path not in library.shipped():
            self._save_to(then, self.path)
        else:
            name = self.path.name if self.path else _("lecture") + SUFFIX
            self._choose(_("Save the lecture"), partial(self._save_to, then), name)

    def _save_to(self, then: Then, path: Path) -> None:
        if not (reader := self.reader):
            return
        lecture = reader.script
        if self.path is None or lecture.head["title"] == self.path.stem:
            lecture = lecture._replace(head={**lecture.head, "title": path.stem})
        try:
            script.save(path, lecture)
        except InputError as problem:
            self._complain(problem)
            return
        reader.script, self.path = lecture, path
        self._drop_draft()
        preferences.remember(path)
        reader.refresh()
        self._window.stage.inform(_("Saved {file}.").format(file=path.name))
        then()
