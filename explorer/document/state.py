"""The document: one immutable ``State``, and the history that undo walks through."""

from dataclasses import dataclass, replace
from typing import Any, Self

from numpy.typing import ArrayLike

from algorithms import LEARNERS, Learner, Standardised
from algorithms.core.learner import require_learner
from explorer.document.examples import Example
from explorer.document.generators import Recipe
from explorer.document.points import Points

Source = Recipe | Example

UNDO_BYTES = 500_000_000
"""The oldest edits are forgotten once their points take more than this."""
_FIRST_DATA = {"classification": Recipe(random_state=11), "regression": Recipe(shape="line")}


def for_classroom(kind: type[Learner]) -> Learner:
    return kind(**kind.classroom)


@dataclass(frozen=True)
class State:
    points: Points
    learner: Learner
    standardise: bool = False
    sampled: bool = False
    """Train on a random sample if there are more points than the learner takes."""
    source: Source | None = None
    """What the points came from, until they are edited."""

    @classmethod
    def opening(
        cls, learner: Learner | None = None, X: ArrayLike | None = None, y: ArrayLike | None = None
    ) -> Self:
        learner = learner or for_classroom(LEARNERS["perceptron"])
        require_learner(learner)
        if isinstance(learner, Standardised):
            return cls.opening(learner.learner, X, y).but(standardise=True)
        if X is not None:
            return cls(Points.from_arrays(learner.task, X, y), learner)
        source = _FIRST_DATA[learner.task]
        return cls(source.points(), learner, source=source)

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def with_points(self, points: Points) -> Self:
        return self.but(points=points, source=None)

    def with_source(self, source: Source) -> Self:
        """Data for another task brings the first learner of that task with it."""
        learner = self.learner
        if source.task != learner.task:
            learner = next(
                k for k in map(for_classroom, LEARNERS.values()) if k.task == source.task
            )
        points = source.points().split(self.points.test_share)
        return self.but(points=points, learner=learner, source=source)

    def with_learner(self, learner: Learner) -> Self:
        """Points that the user made stay; a preset for another task gives way to a fitting one."""
        state = self.but(learner=learner)
        if self.source is not None and self.source.task != learner.task:
            return state.with_source(_FIRST_DATA[learner.task])
        return state


class Document:
    def __init__(self, state: State) -> None:
        self.state = state
        self.past: list[State] = []
        self.future: list[State] = []
        self.gesture: object = None

    def apply(self, state: State, gesture: object = None) -> None:
        """Edits in a row that share a ``gesture``, such as one drag, undo together."""
        if gesture is None or gesture is not self.gesture:
            self.past.append(self.state)
            self._forget()
        self.state, self.gesture = state, gesture
        self.future.clear()

    def undo(self) -> None:
        self._shift(self.past, self.future)

    def redo(self) -> None:
        self._shift(self.future, self.past)

    def _shift(self, source: list[State], target: list[State]) -> None:
        if source:
            target.append(self.state)
            self.state, self.gesture = source.pop(), None

    def _forget(self) -> None:
        held, newer = 0, None
        for age, state in enumerate(reversed(self.past)):
            held += state.points.nbytes if state.points is not newer else 0
            newer = state.points
            if held > UNDO_BYTES:
                del self.past[:-age]
                return
