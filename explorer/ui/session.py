"""The document at work: edits retrain it, and training advances in slices between frames."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from algorithms import InputError, Learner
from explorer.document import own_code
from explorer.document.points import Points
from explorer.document.state import Document, State
from explorer.document.training import trainings
from explorer.document.watchdog import Watchdog
from explorer.ui.housekeeping import Housekeeper

_FIRST_SLICE = 0.025
"""Seconds of training before an edit is first painted, so that small runs never flicker."""
_SLICE = 0.006


class Session(QObject):
    edited = Signal()
    advanced = Signal()
    failed = Signal(Exception)
    """Training raised something other than a complaint about its input."""

    def __init__(self, state: State, parent: QObject) -> None:
        super().__init__(parent)
        self.document = Document(state)
        self.watchdog = Watchdog()
        self._watch()
        self.trainings = trainings(state, None)
        self.training = self.trainings[state.slot]
        self.housekeeper = Housekeeper(self)
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self.train)
        self._timer.start()

    @property
    def state(self) -> State:
        return self.document.state

    def edit(self, state: State, gesture: object = None) -> None:
        """Throughout one ``gesture`` the position is kept even if a run is briefly too short."""
        continuing = gesture is not None and gesture is self.document.gesture
        self.document.apply(state, gesture)
        self._retrain(continuing)

    def edit_points(self, points: Points, gesture: object = None) -> None:
        self.edit(self.state.with_points(points), gesture)

    def begin(self, state: State, wanted: int | None) -> None:
        """Another document, with nothing to undo, at the step ``wanted``."""
        self.document = Document(state)
        self._start(wanted)

    def activate(self, slot: int) -> None:
        """Make another of the compared runs the one to step and change. It is no edit."""
        self.document.state = self.state.with_runs(self.state.runs, slot)
        self._start(None)

    def undo(self) -> None:
        self.document.undo()
        self._retrain(continuing=True)

    def redo(self) -> None:
        self.document.redo()
        self._retrain(continuing=True)

    def exchange(self, swap: Callable[[Learner], Learner]) -> None:
        """Put reloaded learners in place, in the undo history too, and train again. No edit."""

        def swapped(state: State) -> State:
            runs = [run._replace(learner=swap(run.learner)) for run in state.runs]
            return state if runs == state.runs else state.with_runs(runs, state.slot)

        document, timeline = self.document, self.training.timeline
        document.state = swapped(document.state)
        for history in (document.past, document.future):
            history[:] = map(swapped, history)
        for training in self.trainings:
            training.drawn &= not training.foreign  # or a comparison would keep it
        self._start(None if timeline.at_end else timeline.wanted)

    def _watch(self) -> None:
        for run in self.state.runs:
            self.watchdog.watch(own_code.modules(run.learner))

    def _retrain(self, continuing: bool) -> None:
        old = self.training
        ended = old.timeline.at_end and bool(old.timeline.steps) and not continuing
        restart = ended or type(old.learner) is not type(self.state.learner)
        self._start(None if restart else old.timeline.wanted)

    def _start(self, wanted: int | None) -> None:
        self._watch()
        before, self.trainings = self.trainings, trainings(self.state, wanted, self.trainings)
        self.training = self.trainings[self.state.slot]
        for old in before:
            if old not in self.trainings:
                self.housekeeper.discard(old.timeline.steps)
        self.train(_SLICE if self.housekeeper.litter else _FIRST_SLICE)
        self.edited.emit()

    @property
    def done(self) -> bool:
        return all(training.timeline.done for training in self.trainings)

    def train(self, seconds: float = _SLICE) -> None:
        busy = [training for training in self.trainings if not training.timeline.done]
        for training in busy:
            training.advance(seconds / len(busy))
            if training.failure and not isinstance(training.failure, InputError):
                self.failed.emit(training.failure)
        self.housekeeper.keep(sum(len(training.timeline.steps) for training in self.trainings))
        if self.done:
            self._timer.stop()
        else:
            self._timer.start()
        self.advanced.emit()

    def train_to(self, index: int | None) -> None:
        """Without handing back control: until that step exists, or with ``None`` to the end."""
        for timeline in (training.timeline for training in self.trainings):
            while not timeline.done and (index is None or timeline.last < index):
                self.train()

    def stop(self) -> None:
        for training in self.trainings:
            training.timeline.driver.stop()
        self.train()

    def close(self) -> None:
        self._timer.stop()
        self.watchdog.close()
        for training in self.trainings:
            if training.foreign:
                training.timeline.driver.stop()
        self.housekeeper.close()
