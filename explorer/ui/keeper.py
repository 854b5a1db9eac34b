"""Saves the window's work, and asks before any of it is lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from algorithms import InputError
from algorithms.core.i18n import _
from explorer.document.state import State
from explorer.document.viewing import Viewing
from explorer.document.work import Work
from explorer.files import documents
from explorer.files.documents import SUFFIX
from explorer.files.jobs import Job
from explorer.ui import dialogs, preferences
from explorer.ui.autosave import Autosave
from explorer.ui.presenter import Presenter
from explorer.ui.session import Session
from explorer.ui.stage import Stage

Then = Callable[[], object]


def _nothing() -> None:
    pass


class Keeper(QObject):
    complained = Signal()

    def __init__(
        self, window: QWidget, session: Session, presenter: Presenter, stage: Stage
    ) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._presenter, self._stage = presenter, stage
        self._work = Work(session.state)
        self.autosave = Autosave(self, self._copy)
        self.autosave.failed.connect(self._cannot_autosave)
        session.edited.connect(self._follow)
        self._follow()

    @property
    def path(self) -> Path | None:
        return self._work.path

    @property
    def unsaved(self) -> bool:
        return self._work.unsaved(self._session.state)

    @property
    def at_risk(self) -> State | None:
        return self._work.at_risk(self._session.state)

    @property
    def _name(self) -> str:
        return self.path.name if self.path else self._session.state.dataset.title

    @property
    def stem(self) -> str:
        """What to call files made from this work."""
        plain = "".join(c for c in self._name if c not in '\\/:*?"<>|' and c.isprintable())
        known = Path(plain).suffix[1:].isalpha()
        return (Path(plain).stem if known else plain).strip(". ") or _("untitled")

    def _follow(self) -> None:
        title = _("{name} – ML Explorer").format(name=self._name)
        self._window.setWindowTitle(
            "• " * self.unsaved + (title if self._name else _("ML Explorer"))
        )
        if self._work.follow(self._session.document):
            self._stage.inform(_("Your own data has been replaced. Undo brings it back."))
        if self.at_risk:
            self.autosave.schedule()
        else:
            self.autosave.discard()

    def _copy(self, path: Path) -> Job[None]:
        state = self.at_risk or self._session.state
        viewing = self._presenter.viewing if state is self._session.state else Viewing()
        return documents.save(path, state, viewing, str(self.path or ""))

    def _cannot_autosave(self, cause: str) -> None:
        self._stage.alert(_("No copy can be kept against a crash. {cause}").format(cause=cause))

    def complain(self, problem: InputError) -> None:
        self.complained.emit()
        self._stage.alert(str(problem))

    def guard(self, then: Then) -> None:
        """Do something that gives up the open work, once that is saved or the user agrees."""
        if self.unsaved:
            answers = {
                _("Save"): partial(self.save, partial(self.guard, then)),
                _("Don't save"): partial(self._guard_replaced, then),
            }
            dialogs.ask(self._window, _("Unsaved changes"), _("Save your changes first?"), answers)
        elif self.at_risk:
            self._guard_replaced(then)
        else:
            then()

    def _guard_replaced(self, then: Then) -> None:
        """What is on show may go. Data that it replaced still needs an answer."""
        replaced = self._work.replaced

        def decline() -> None:
            self._work.give_up(self._session.state)
            replaced.clear()
            then()

        def bring_back() -> None:
            self._work.give_up(self._session.state)
            self._session.edit(replaced.popitem()[1])

        if not replaced:
            decline()
            return
        text, bring = _("Your own data was replaced before it was saved."), _("Bring it back")
        if len(replaced) > 1:
            text = _("{count} sets of your own data were replaced before they were saved.")
            text, bring = text.format(count=len(replaced)), _("Bring back the latest")
        answers = {bring: bring_back, _("Don't save"): decline}
        dialogs.ask(self._window, _("Unsaved changes"), text, answers)

    def save(self, then: Then = _nothing) -> None:
        if self.path:
            self.save_to(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then = _nothing) -> None:
        kinds = _("ML Explorer documents") + f" (*{SUFFIX})"
        dialogs.choose_file(
            self._window, _("Save as"), kinds, partial(self.save_to, then=then), self.stem + SUFFIX
        )

    def save_to(self, path: Path, then: Then = _nothing) -> None:
        state = self._session.state

        def saved(_nothing: None) -> None:
            self._work.path, self._work.saved = path.resolve(), state
            preferences.remember(path)
            self._follow()
            self._stage.inform(_("Saved {file}.").format(file=path.name))
            then()

        job = documents.save(path, state, self._presenter.viewing)
        dialogs.run(self._window, _("Saving…"), job, saved, self.complain)

    def begin(self, state: State, viewing: Viewing, path: Path | None = None) -> None:
        """Other work takes the place of what is open."""
        self._work = Work(state, path and path.resolve())
        self._session.begin(state, viewing.step)
        self._presenter.look_as(viewing)

    def recovered_from(self, copy: Path) -> None:
        """What has just begun is unsaved, and goes on being kept in that copy."""
        self._work.saved = None
        self.autosave.adopt(copy)
        self._follow()

    def borrow(self, state: State, viewing: Viewing, lent: bool = True) -> None:
        """Show a set-up. It comes as an edit, so that undo brings back what was there.

        Changes to data that a lesson has ``lent`` are not the user's own work.
        """
        self._work.path, self._work.saved = None, state
        if lent:
            self._work.lent.add(state.dataset.identity)
        self._session.edit(state)
        self._presenter.look_as(viewing)

    def hold(self, state: State | None) -> None:
        """``state`` is safe in a lecture."""
        self._work.held = state
        self._follow()

    def release(self) -> None:
        """The lesson is over, and any further edit to its data is the user's own work."""
        if self._session.state.dataset.identity in self._work.lent and not self.path:
            self._work.saved = self._session.state
        self._work.lent.clear()
        self.hold(None)

    def take_over(self, other: "Keeper", rename: Callable[[State], State]) -> None:
        """This window's work is the other's, saved or not as that is."""
        self._work = other._work.carried_over(other._session.state, self._session.state, rename)
        self._follow()
