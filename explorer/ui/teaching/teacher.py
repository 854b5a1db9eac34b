"""Opens and closes lessons, quizzes and lectures."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from algorithms import InputError
from algorithms.core.i18n import _
from explorer.teaching import library, script
from explorer.teaching.rehearsal import rehearse
from explorer.teaching.script import Script
from explorer.ui import dialogs, preferences
from explorer.ui.keeper import Then
from explorer.ui.teaching.lecturer import Lecturer, choose_script, drafts_folder
from explorer.ui.teaching.reader import Reader
from explorer.ui.teaching.start import StartScreen
from explorer.ui.teaching.tray import Tray

if TYPE_CHECKING:
    from explorer.ui.window import Window


class Teacher:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self.reader: Reader | None = None
        self.tray: Tray | None = None
        self.path: Path | None = None
        self.lecturer = Lecturer(window, self)

    def show_start(self) -> None:
        if not isinstance(self._window.desk.activities.get("over"), StartScreen):
            self._window.player.pause()
            self._window.desk.open(screen := StartScreen(self._window), "over")
            self._window.session.edited.connect(screen.leave.click)
            screen.setFocus()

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

    def choose(self) -> None:
        choose_script(self._window, _("Open"), self.open)

    def open(self, path: Path) -> None:
        """Whatever is open is given up only once the file has been read."""
        try:
            opened = script.load(path)
        except InputError as problem:
            self._window.keeper.complain(problem)
            return
        if path not in library.shipped() and path.parent != drafts_folder():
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
                self._window.keeper.complain(problem)
            else:
                dialogs.run(self._window, _("Checking…"), job, lambda _none: report(sound), report)

        choose_script(self._window, _("Check a lesson file"), check)

    def play(self, opened: Script, path: Path | None = None) -> None:
        def begin() -> None:
            drafted = path is not None and path.parent == drafts_folder()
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
        self.path, self.lecturer.draft = path, draft
        self.reader = reader = Reader(window, opened)
        window.desk.open(reader, "above", self._closed)
        if opened.kind == "lecture":
            self.tray = Tray(window, reader)
            reader.body.addWidget(self.tray)
        return reader

    def take_over(self, other: "Teacher") -> None:
        """Go on from the page that another window is at. An unsaved lecture stays unsaved."""
        if theirs := other.reader:
            reader = self._begin(theirs.script, other.path, other.lecturer.draft)
            reader.order = theirs.order
            if self.tray:  # what is on show may be meant for its next slide
                reader.stay(theirs.place)
            else:
                reader.go(theirs.place)

    def _closed(self) -> None:
        self.lecturer.end()
        self.reader = self.tray = self.path = None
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
        return self.lecturer.draft is not None

    def guard(self, then: Then) -> None:
        def discard() -> None:
            self.lecturer.drop_draft()
            self._window.keeper.hold(None)
            then()

        if self.unsaved:
            answers: dict[str, Then] = {
                _("Save"): partial(self.lecturer.save, then),
                _("Don't save"): discard,
            }
            dialogs.ask(self._window, _("Unsaved lecture"), _("Save your lecture first?"), answers)
        else:
            then()

    def new_lecture(self) -> None:
        self.guard(lambda: self.play(Script.lecture(_("untitled"))))
