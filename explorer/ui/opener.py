"""Brings other work into the window: new, opened, dropped, pasted or recovered."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from algorithms.core.i18n import _
from explorer.document.column import Column
from explorer.document.dataset import Dataset
from explorer.document.state import State
from explorer.document.viewing import Viewing
from explorer.files import documents
from explorer.files.documents import SUFFIX, Opened
from explorer.ui import dialogs, preferences
from explorer.ui.autosave import abandoned
from explorer.ui.keeper import Keeper, Then
from explorer.ui.session import Session
from explorer.ui.stage import Stage

_LESSON = ".toml"


class Opener(QObject):
    taught = Signal(Path)
    """A lesson, quiz or lecture is to be opened."""

    def __init__(self, window: QWidget, session: Session, stage: Stage, keeper: Keeper) -> None:
        super().__init__(window)
        self._window, self._session, self._stage, self._keeper = window, session, stage, keeper
        self._awaiting: tuple[Path, str] | None = None
        """A document that opened without its learner, and the warning that names it."""

    def _begin(self, state: State, viewing: Viewing, path: Path | None = None) -> None:
        self._awaiting = None
        self._keeper.begin(state, viewing, path)

    def new_plane(self) -> None:
        state = self._session.state
        learner = (
            State.opening().learner if state.learner.task == "demonstration" else state.learner
        )
        blank = State.of(Dataset.placed(np.empty((0, 2))), learner.without_data())
        self._keeper.guard(lambda: self._begin(blank, Viewing()))

    def new_table(self, then: Then) -> None:
        names = [_("attribute {number}").format(number=k) for k in (1, 2)]
        blank = Dataset.of([Column(name, np.empty(0)) for name in (*names, _("class"))])

        def start() -> None:
            self._begin(self._session.state.with_table(blank.but(wide=True)), Viewing())
            then()

        self._keeper.guard(start)

    def choose(self) -> None:
        from explorer.files.tables import SUFFIXES

        patterns = " ".join(
            f"*{ending} *{ending.upper()}" for ending in (SUFFIX, _LESSON, *SUFFIXES)
        )
        kinds = _("Documents, lessons and tables") + f" ({patterns});;" + _("All files") + " (*)"
        dialogs.choose_file(self._window, _("Open"), kinds, self.open)

    def open(self, path: Path) -> None:
        """The open work is given up only once the file has been read."""
        if path.suffix.lower() == _LESSON:
            self.taught.emit(path)
            return
        if path.suffix.lower() == SUFFIX:
            self._load(path, partial(self._show, path))
            return
        from explorer.files.tables import read_table
        from explorer.ui.table.preview import preview

        def take(dataset: Dataset) -> None:
            preferences.remember(path)
            self._keeper.guard(
                lambda: self._begin(self._session.state.with_table(dataset), Viewing())
            )

        preview(self._window, path.name, partial(read_table, path), take, self._keeper.complain)

    def _show(self, path: Path, opened: Opened) -> None:
        """A document whose learner had to be replaced is not saved over without asking."""
        preferences.remember(path)
        self._begin(opened.state, opened.viewing, None if opened.warning else path)
        if opened.warning:
            message = _("{problem} The data has been opened with another.")
            self._stage.alert(message.format(problem=opened.warning))
            self._awaiting = path, opened.warning

    def reopen_with(self, names: Iterable[str]) -> bool:
        """Open the document again if it lacked one of these learners."""
        if self._awaiting and any(name in self._awaiting[1] for name in names):
            self.open(self._awaiting[0])
            return True
        return False

    def receive(self, given: QMimeData) -> None:
        """A dropped or pasted file is opened. Text replaces the data, as an edit."""
        from explorer.files.tables import read_text
        from explorer.ui.table.preview import preview

        def take(dataset: Dataset) -> None:
            self._session.edit(self._session.state.with_table(dataset.but(title=_("Pasted table"))))

        if files := [url.toLocalFile() for url in given.urls() if url.isLocalFile()]:
            self.open(Path(files[0]))
        else:
            preview(
                self._window,
                _("Pasted table"),
                partial(read_text, given.text()),
                take,
                self._keeper.complain,
            )

    def list_recent(self, menu: QMenu) -> None:
        menu.clear()
        entries: list[tuple[str, Then]] = [
            (self._recovery_title(path), partial(self.recover, path)) for path in abandoned()
        ]
        entries += [
            (f"{path.name}  –  {path.parent}", partial(self.open, path))
            for path in preferences.recent()
        ]
        for title, then in entries:
            menu.addAction(title.replace("&", "&&"), then)
        if not entries:
            menu.addAction(_("Nothing yet")).setEnabled(False)

    @staticmethod
    def _recovery_title(path: Path) -> str:
        time = datetime.fromtimestamp(path.stat().st_mtime).strftime("%Y-%m-%d %H:%M")
        return _("Unsaved work from {time}").format(time=time)

    def offer_recovery(self) -> None:
        for path in abandoned()[:1]:
            text = _(
                "ML Explorer did not close properly. {work} can be recovered, now or later from"
                " File › Open recent."
            )
            answers = {
                _("Recover"): partial(self.recover, path),
                _("Discard"): partial(path.unlink, missing_ok=True),
            }
            dialogs.ask(
                self._window,
                _("Recover work"),
                text.format(work=self._recovery_title(path)),
                answers,
            )

    def recover(self, path: Path) -> None:
        def show(opened: Opened) -> None:
            origin = Path(opened.origin) if opened.origin else None
            self._begin(opened.state, opened.viewing, origin)
            self._keeper.recovered_from(path)

        self._load(path, show)

    def _load(self, path: Path, show: Callable[[Opened], None]) -> None:
        dialogs.run(
            self._window,
            _("Opening…"),
            documents.load(path),
            lambda opened: self._keeper.guard(lambda: show(opened)),
            self._keeper.complain,
        )
