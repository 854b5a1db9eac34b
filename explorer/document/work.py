"""Which of a window's states are the user's own work, and would be lost with it."""

from collections.abc import Callable
from pathlib import Path

from explorer.document.state import Document, State


class Work:
    def __init__(self, state: State | None, path: Path | None = None) -> None:
        self.path, self.saved = path, state
        self.held: State | None = None
        """A state that is safe in a lecture."""
        self.lent: set[object] = set()
        """The identities of data that a lesson or lecture has put on show."""
        self.replaced: dict[object, State] = {}
        """Unsaved work that other data has taken the place of, by identity and oldest first."""
        self._own: State | None = None

    def unsaved(self, state: State) -> bool:
        """Trying learners on data as it came, or playing with a lesson, is not worth a question."""
        elsewhere = state.source or state is self.held or state.dataset.identity in self.lent
        untouched = self.saved is not None and state.dataset is self.saved.dataset
        return state is not self.saved and (self.path is not None or not (elsewhere or untouched))

    def at_risk(self, state: State) -> State | None:
        """The newest work that would be lost."""
        return state if self.unsaved(state) else next(reversed(self.replaced.values()), None)

    def follow(self, document: Document) -> bool:
        """Take note of a change, and say whether it has replaced unsaved work."""
        state, own = document.state, self._own
        self._own = state if self.unsaved(state) else None
        self.replaced.pop(state.dataset.identity, None)
        edited = own is not None and bool(document.past) and document.past[-1] is own
        if own and edited and own.dataset.identity is not state.dataset.identity:
            self.replaced[own.dataset.identity] = own
            return True
        return False

    def give_up(self, state: State) -> None:
        """``state`` needs no saving, and the next save asks where to."""
        self.path, self.saved, self._own = None, state, None

    def carried_over(self, old: State, new: State, rename: Callable[[State], State]) -> "Work":
        """For a window in another language, which shows ``old`` as ``new``."""
        work = Work(None if self.unsaved(old) else new, self.path)
        work.replaced = {identity: rename(state) for identity, state in self.replaced.items()}
        return work
