"""Captures, edits and saves the slides of a lecture, and never loses one that is being made."""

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
from explorer.teaching.script import SUFFIX, Page, Script
from explorer.ui import dialogs, preferences
from explorer.ui.keeper import Then
from explorer.ui.teaching.reader import on_show

if TYPE_CHECKING:
    from explorer.ui.teaching.teacher import Teacher
    from explorer.ui.window import Window

_DELAY = 500
"""Milliseconds from a change to a lecture to its draft."""


def drafts_folder() -> Path:
    return preferences.home() / "drafts"


def choose_script(
    window: "Window", title: str, then: Callable[[Path], object], suggested: str = ""
) -> None:
    kinds = _("Lessons, quizzes and lectures") + f" (*{SUFFIX})"
    dialogs.choose_file(window, title, kinds, then, suggested)


class Lecturer(QObject):
    """A lecture with unsaved changes is also kept as a draft, which the start screen lists."""

    def __init__(self, window: "Window", teacher: "Teacher") -> None:
        super().__init__(window)
        self._window, self._teacher = window, teacher
        self.deleted: tuple[int, Page] | None = None
        self.draft: Path | None = None
        self._timer = QTimer(self, singleShot=True, interval=_DELAY)
        self._timer.timeout.connect(self._keep_draft)

    @property
    def _has_slides(self) -> bool:
        teacher = self._teacher
        return bool(teacher.reader and teacher.tray and teacher.reader.script.pages)

    def end(self) -> None:
        """The lecture is being closed. Its draft stays on disk."""
        if self._timer.isActive():
            self._keep_draft()
        if self.draft:
            self._window.stage.inform(_("The unsaved lecture is kept on the start screen."))
        self.deleted = self.draft = None

    def drafts(self) -> list[Path]:
        return sorted(path for path in drafts_folder().glob(f"[!.]*{SUFFIX}") if path != self.draft)

    def revise(self, change: Callable[[Script], Script], place: int | None = None) -> None:
        """With a ``place``, that slide becomes the current one, and the plane stays as it is."""
        if not (reader := self._teacher.reader):
            return
        try:
            reader.script = change(reader.script)
        except InputError as problem:
            self._window.keeper.complain(problem)
            return
        self.draft = self.draft or drafts_folder() / f"{token_hex(8)}{SUFFIX}"
        self._timer.start()
        if not reader.script.pages:
            self.drop_draft()
        if place is not None:
            reader.stay(place)
        reader.controls.refresh()

    def capture(self, replacing: bool = False) -> None:
        window = self._window
        now = on_show(window)
        job = lectures.slide(now.state, now.viewing, window.commands["enlarge"].isChecked())
        add = partial(self._add, replacing, now.state)
        dialogs.run(window, _("Saving…"), job, add, self._window.keeper.complain)

    def _add(self, replacing: bool, state: State, slide: Page) -> None:
        window, teacher = self._window, self._teacher
        if not teacher.tray:
            teacher.play(Script.lecture(_("untitled")))
        if (reader := teacher.reader) and (tray := teacher.tray):
            pages, place = reader.script.pages, reader.place
            change = lectures.recaptured if replacing and pages else lectures.inserted
            place += bool(pages) and not replacing
            self.revise(lambda lecture: change(lecture, place, slide), place)
            window.keeper.hold(state)
            if window.projector.on or replacing:
                window.stage.inform(_("Captured as slide {number}.").format(number=place + 1))
            else:
                tray.caption.setFocus()

    def delete_slide(self) -> None:
        if reader := self._teacher.reader:
            place, count = reader.place, len(reader.script.pages)
            with suppress(InputError):  # the deletion will say what is wrong
                self.deleted = place, lectures.loosened(reader.script)[place]
            self.revise(partial(lectures.without, index=place), max(0, min(place, count - 2)))
            if count > 1 and not self._window.keeper.unsaved:
                reader.go(reader.place)
            self._window.keeper.hold(None)

    def undelete(self) -> None:
        if (reader := self._teacher.reader) and self.deleted:
            (place, page), self.deleted = self.deleted, None
            place = min(place, len(reader.script.pages))
            self.revise(partial(lectures.inserted, index=place, page=page), place)
            reader.go(place)

    def _keep_draft(self) -> None:
        self._timer.stop()
        if (reader := self._teacher.reader) and self.draft:
            try:
                self.draft.parent.mkdir(0o700, parents=True, exist_ok=True)
                script.save(self.draft, reader.script)
            except (InputError, OSError) as problem:
                said = _("No copy can be kept against a crash. {cause}")
                self._window.stage.alert(said.format(cause=problem))

    def drop_draft(self) -> None:
        self._timer.stop()
        if self.draft:
            with suppress(OSError):
                self.draft.unlink()
        self.draft = None

    def save_foremost(self) -> None:
        """The one key for saving means the lecture, unless a document has changes of its own."""
        keeper = self._window.keeper
        (self.save if self._has_slides and not (keeper.path and keeper.unsaved) else keeper.save)()

    def save(self, then: Then = lambda: None, ask: bool = False) -> None:
        path = self._teacher.path
        if not self._has_slides:
            self._window.stage.inform(_("Capture a slide first."))
        elif path and not ask and path not in library.shipped():
            self._save_to(then, path)
        else:
            name = path.name if path else _("lecture") + SUFFIX
            choose_script(self._window, _("Save the lecture"), partial(self._save_to, then), name)

    def _save_to(self, then: Then, path: Path) -> None:
        if not (reader := self._teacher.reader):
            return
        lecture = reader.script
        if self._teacher.path is None or lecture.head["title"] == self._teacher.path.stem:
            lecture = lecture._replace(head={**lecture.head, "title": path.stem})
        try:
            script.save(path, lecture)
        except InputError as problem:
            self._window.keeper.complain(problem)
            return
        reader.script, self._teacher.path = lecture, path
        self.drop_draft()
        preferences.remember(path)
        reader.refresh()
        self._window.stage.inform(_("Saved {file}.").format(file=path.name))
        then()
