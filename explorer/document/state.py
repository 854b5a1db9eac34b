"""The document: one immutable ``State``, and the history that undo walks through."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple, Self

from numpy.typing import ArrayLike

from algorithms import LEARNERS, InputError, Learner, Standardised
from algorithms.core.learner import require_learner
from algorithms.registry import FIRST
from explorer.document.built_in import BuiltIn
from explorer.document.dataset import Dataset
from explorer.document.generators import Recipe
from explorer.document.points import Points

Source = Recipe | BuiltIn

MOST_RUNS = 4
UNDO_BYTES = 500_000_000
"""The oldest edits are forgotten once their cells take more than this."""
_UNEVEN = 10
"""Features are standardised on loading if one's spread is this many times another's."""
_FIRST_DATA = {"regression": Recipe(shape="line"), "clustering": Recipe(shape="blobs", classes=3)}


def for_classroom(kind: type[Learner]) -> Learner:
    return kind(**kind.classroom)


def put_around(outer: Learner, current: Learner) -> Learner:
    """``outer`` around ``current``, or around the learner within that, if either will do."""
    for candidate in (current.alone,) if current.holds_out else (current, current.alone):
        with suppress(InputError):
            return outer.wrapping(candidate)
    return outer


def _first_data(task: str) -> Recipe:
    return _FIRST_DATA.get(task, Recipe(random_state=11))


def _suits(learner: Learner, dataset: Dataset, task: str) -> bool:
    unsupervised = learner.task in ("clustering", "projection") and (
        task != "regression" or len(dataset.numeric_features) > 1
    )
    able = learner.takes.mixed or bool(dataset.numeric_features)
    return (
        (learner.task == task or unsupervised) and able and _made_for(learner, dataset) is not False
    )


def _made_for(learner: Learner | type[Learner], dataset: Dataset) -> bool | None:
    return learner.made_for([dataset.columns[k].name for k in dataset.numeric_features])


def _specialist(dataset: Dataset) -> Learner | None:
    """One that is made for just such a table, as of labels and scores."""
    single = len(dataset.numeric_features) == 1 and dataset.task == "classification"
    kinds = (kind for kind in LEARNERS.values() if _made_for(kind, dataset))
    return next(map(for_classroom, kinds), None) if single else None


def learner_for(dataset: Dataset, task: str, current: Learner) -> Learner:
    """``current`` if it can learn from the data, else the first learner that can."""
    if _suits(current, dataset, task):
        return current
    candidates = chain([current.for_task(task)], map(for_classroom, LEARNERS.values()))
    return next((learner for learner in candidates if _suits(learner, dataset, task)), current)


def unevenly_scaled(dataset: Dataset) -> bool:
    columns = (dataset.columns[k] for k in dataset.numeric_features)
    known = (cells for column in columns if len(cells := column.cells[~column.missing]))
    spreads = [(spread, abs(cells.mean())) for cells in known if (spread := cells.std()) > 0]
    widths = [spread for spread, _mean in spreads] or [1]
    far_off = any(not 1e-2 < spread < 1e2 or mean > 100 * spread for spread, mean in spreads)
    return bool(far_off or max(widths) > _UNEVEN * min(widths))


def _vocabulary(dataset: Dataset) -> object:
    """What a parameter that names columns or classes refers to."""
    classes = dataset.target and dataset.target.values
    return dataset.identity, dataset.features, dataset.axes, dataset.wide, classes


class Pinned(NamedTuple):
    """Another run on the same data."""

    learner: Learner
    standardise: bool = False
    sampled: bool = False


@dataclass(frozen=True)
class State:
    points: Points
    learner: Learner
    standardise: bool = False
    sampled: bool = False
    """Train on a random sample if there are more points than the learner takes."""
    source: Source | None = None
    """What the points came from, until they are edited."""
    others: tuple[Pinned, ...] = ()
    """The runs that this one is compared with. They go if the task becomes another."""
    slot: int = 0
    """This run's place among them."""

    def __post_init__(self) -> None:
        if self.points.task != self.learner.task:
            object.__setattr__(self, "points", Points.of(self.dataset, self.learner.task))
        if any(other.learner.task != self.learner.task for other in self.others):
            object.__setattr__(self, "others", ())
            object.__setattr__(self, "slot", 0)

    @classmethod
    def of(cls, dataset: Dataset, learner: Learner, **more: Any) -> Self:
        return cls(Points.of(dataset, learner.task), learner, **more)

    @classmethod
    def opening(
        cls, learner: Learner | None = None, X: ArrayLike | None = None, y: ArrayLike | None = None
    ) -> Self:
        learner = learner or for_classroom(LEARNERS[FIRST])
        require_learner(learner)
        if isinstance(learner, Standardised):
            return cls.opening(learner.learner, X, y).but(standardise=True)
        if X is not None:
            return cls.of(Dataset.from_arrays(learner.task, X, y), learner)
        source = _first_data(learner.task)
        return cls.of(source.dataset(), learner, source=source)

    @property
    def dataset(self) -> Dataset:
        return self.points.dataset

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    @property
    def runs(self) -> list[Pinned]:
        """All of them, this one included, in the order in which they are shown."""
        own = Pinned(self.learner, self.standardise, self.sampled)
        return [*self.others[: self.slot], own, *self.others[self.slot :]]

    def with_runs(self, runs: list[Pinned], slot: int) -> Self:
        others = (*runs[:slot], *runs[slot + 1 :])
        return self.but(**runs[slot]._asdict(), others=others, slot=slot)

    def pinned(self) -> Self:
        """This run stays as it is, and a copy of it becomes the one to change.

        Whatever that becomes, it learns from the same columns.
        """
        state, dataset = self, self.dataset
        if (
            dataset.wide is None
            and dataset.features != dataset.numeric_features
            and self.learner.task != "projection"
        ):
            state = self.but(
                points=Points.of(dataset.but(wide=self.learner.takes.mixed), self.learner.task)
            )
        return state.with_runs([*self.runs, self.runs[self.slot]], len(self.runs))

    def unpinned(self, slot: int) -> Self:
        runs = [run for k, run in enumerate(self.runs) if k != slot]
        return self.with_runs(runs, min(self.slot - (slot < self.slot), len(runs) - 1))

    def with_points(self, points: Points) -> Self:
        return self.but(points=points, source=None)

    def with_dataset(self, dataset: Dataset, learner: Learner | None = None) -> Self:
        """Parameters that named columns or classes which are now others go back to defaults."""
        learner, others = learner or self.learner, self.others
        points = Points.of(dataset, learner.task)
        if _vocabulary(points.dataset) != _vocabulary(self.dataset):
            learner = learner.without_data()
            others = tuple(run._replace(learner=run.learner.without_data()) for run in others)
        same = [id(c.cells) for c in dataset.columns] == [id(c.cells) for c in self.dataset.columns]
        return self.but(
            points=points, learner=learner, others=others, source=self.source if same else None
        )

    def with_roles(self, dataset: Dataset) -> Self:
        """For a new choice of target, which brings a learner that can predict it."""
        return self.with_dataset(dataset, learner_for(dataset, dataset.task, self.learner))

    def with_edited(self, dataset: Dataset) -> Self:
        """For an edit in the table, which may give the target another type or leave no numbers."""
        before, target = self.dataset.target, dataset.target
        if target is None or before is None or self.learner.task == "demonstration":
            return self.with_dataset(dataset)
        if dataset.targets != self.dataset.targets and target.cells is not before.cells:
            return self.with_roles(dataset)
        task = "regression" if target.numeric else "classification"
        if target.numeric == before.numeric:
            task = self.learner.task
        return self.with_dataset(dataset, learner_for(dataset, task, self.learner))

    def with_table(self, dataset: Dataset) -> Self:
        """For a table from outside."""
        learner = _specialist(dataset) or learner_for(dataset, dataset.task, self.learner)
        state = self.with_dataset(dataset, learner)
        return state._scaled_for(state.dataset).but(sampled=False, source=None)

    def _scaled_for(self, dataset: Dataset) -> Self:
        """Compared runs that agreed on standardising still do, or the contest would be unfair."""
        wanted, others = unevenly_scaled(dataset), self.others
        if any(run.standardise != self.standardise for run in others):
            return self
        return self.but(
            standardise=wanted, others=tuple(r._replace(standardise=wanted) for r in others)
        )

    def with_source(self, source: Source) -> Self:
        """Data for another task brings the first learner of that task with it."""
        dataset = source.dataset()
        state = self.with_dataset(dataset, learner_for(dataset, source.task, self.learner))
        if not (isinstance(source, Recipe) and isinstance(self.source, Recipe)):
            state = state._scaled_for(dataset)
        return state.but(points=state.points.split(*self.dataset.shares[::-1]), source=source)

    def with_learner(self, learner: Learner) -> Self:
        """The user's own data stays; a preset for another task gives way to a fitting one."""
        state, source = self.but(learner=learner), self.source
        if source is None or learner.task == "demonstration":
            return state
        if (source.task == "regression") != (learner.task == "regression") and (
            len(self.dataset.columns) <= 3 or not state.dataset.numeric_features
        ):
            return state.with_source(_first_data(learner.task))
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
        held, newer = 0, set[object]()
        for age, state in enumerate(reversed(self.past)):
            parts: set[Any] = {state.points, *state.dataset.columns}
            held += sum(16 if part is state.points else 8 for part in parts - newer) * len(
                state.points
            )
            newer = parts
            if held > UNDO_BYTES and age:
                del self.past[:-age]
                return
