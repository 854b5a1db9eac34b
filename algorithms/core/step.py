"""One recorded moment of a run."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array, read_only
from algorithms.core.i18n import N_
from algorithms.core.punctuation import labelled, sentences
from algorithms.core.wording import Names, fill

TERMINAL = frozenset({"converged", "limit", "diverged"})
_NOTHING: Mapping[str, Any] = MappingProxyType({})
_CRAMPED = N_("The history is full, so the run can go no further.")


@dataclass(frozen=True)
class Phase:
    """What all steps of one sort share. Templates are filled in by ``wording.fill``."""

    kind: str
    line: int
    """The 0-based line of the learner's pseudocode."""
    action: str
    """What the forward button calls such a step."""
    sentence: str
    formula: str = ""
    """LaTeX, in symbols."""
    working: str = ""
    """The formula again, with fields for the step's numbers."""
    level: int = 0
    """A step that completes a unit of work has that unit's level; 0 is the coarsest."""
    lead: int = 0
    """How many of the lines just above ``line`` the step also carries out."""
    blames_scale: bool = False
    """The run stopped short, and standardising the features would help."""
    interrupts: bool = False
    """The run was ended from outside, so the step has only the model of the one before it."""
    cramped: bool = False
    """The limit that the run met was lower than the user's, to fit the history."""

    def but(self, **changes: Any) -> "Phase":
        return replace(self, **changes)

    def cramped_if(self, lowered: bool) -> "Phase":
        return self.but(cramped=True) if lowered and self.kind == "limit" else self


class Record(Protocol):
    """A step's content. A hot loop stores a small object whose properties work it out on demand.

    A dataclass with slots is made in half the time of a named tuple.
    """

    @property
    def model(self) -> Any: ...
    @property
    def focus(self) -> ArrayLike: ...
    @property
    def values(self) -> Mapping[str, Any]: ...
    @property
    def detail(self) -> Mapping[str, Array]: ...


class Facts(NamedTuple):
    """A ``Record`` that holds its content ready-made."""

    model: Any = None
    focus: ArrayLike = ()
    values: Mapping[str, Any] = _NOTHING
    detail: Mapping[str, Array] = _NOTHING


class Explanation(NamedTuple):
    context: str
    """Which member of a composite model is in training, if any."""
    sentence: str
    working: str
    reason: str = ""
    """Why the run stopped short, where the sentence does not say: perhaps in a member's words."""

    @property
    def text(self) -> str:
        text = labelled(self.context, self.sentence) if self.context else self.sentence
        return sentences([text, self.reason])


class Wrapper(NamedTuple):
    """How a composite learner presents the steps of a learner inside it."""

    assemble: Callable[[Any], Any]
    """The outer model, given the inner one."""
    member: int | None = None
    """Which member the inner learner trains; ``None`` if it trains the whole model."""
    context: str = ""
    fields: Mapping[str, Any] = _NOTHING
    data: Callable[[], Any] | None = None
    """The ``Data`` that the inner learner trains on, with the caller's numbering of rows."""
    learner: Any = None
    """The inner learner, if it is another: its pseudocode is shown while it trains."""
    depth: int = 1
    """How many levels the outer learner has above the member's own."""
    scaling: Any = None
    """How the inner learner's features have been standardised, if they have."""


class Step:
    """Immutable. Text is formatted and translated when it is read.

    ``scores`` are the step's points on the run's curves, where it has any. ``size`` is the bytes
    of arrays that this step alone keeps alive, which count against the history budget.
    """

    __slots__ = ("_phase", "_record", "_scores", "_size")

    def __init__(
        self, phase: Phase, record: Record, scores: Mapping[str, float] | None = None, size: int = 0
    ) -> None:
        self._phase = phase
        self._record = record
        self._scores = scores
        self._size = size

    def __repr__(self) -> str:
        return f"<Step {self.kind}: {self.text}>"

    @property
    def phase(self) -> Phase:
        return self._phase

    @property
    def size(self) -> int:
        return self._size

    @property
    def scores(self) -> Mapping[str, float]:
        return MappingProxyType(self._scores) if self._scores else _NOTHING

    @property
    def kind(self) -> str:
        return self._phase.kind

    @property
    def level(self) -> int:
        return self._phase.level

    @property
    def path(self) -> tuple[int, ...]:
        return ()

    @property
    def wrappers(self) -> tuple[Wrapper, ...]:
        """The composite learners around this step's own, outermost first."""
        return ()

    @property
    def line(self) -> int:
        return self._phase.line

    @property
    def formula(self) -> str:
        return self._phase.formula

    @property
    def focus(self) -> Array:
        return read_only(np.asarray(self._record.focus, dtype=np.intp))

    @property
    def values(self) -> Mapping[str, Any]:
        return MappingProxyType({k: v for k, v in self._record.values.items() if v is not None})

    @property
    def detail(self) -> Mapping[str, Array]:
        return MappingProxyType({k: read_only(v) for k, v in self._record.detail.items()})

    @property
    def model(self) -> Any:
        return self._record.model

    @property
    def member(self) -> Any:
        return self.model

    @property
    def text(self) -> str:
        return self.explain().text

    @property
    def working(self) -> str:
        return self.explain().working

    def explain(self, names: Names | None = None) -> Explanation:
        """The step in words, calling columns, classes and rows by ``names``."""
        phase, fields, names = self._phase, _Fields(self._record), names or Names()
        reason = fill(_CRAMPED, fields, names) if phase.cramped else ""
        return Explanation(
            "", fill(phase.sentence, fields, names), fill(phase.working, fields, names), reason
        )


class _Fields(dict[str, Any]):
    """A record's values, then its detail, which may be costly and is fetched only if named."""

    def __init__(self, record: Record) -> None:
        super().__init__(record.values)
        self.record = record

    def __missing__(self, key: str) -> Any:
        detail = self.record.detail
        self.update(detail)
        return detail[key]


class WrappedStep(Step):
    """An inner learner's step, as the composite learner around it reports it."""

    __slots__ = ("_inner", "_wrapper")

    def __init__(self, inner: Step, wrapper: Wrapper) -> None:
        self._phase, self._record = inner._phase, inner._record  # a call to super() costs as much
        self._scores, self._size = inner._scores, inner._size
        # A plain step can be made again, so a long run need not keep two objects for each.
        self._inner, self._wrapper = None if type(inner) is Step else inner, wrapper

    @property
    def inner(self) -> Step:
        return self._inner or Step(self._phase, self._record, self._scores, self._size)

    @property
    def wrappers(self) -> tuple[Wrapper, ...]:
        return self._wrapper, *self.inner.wrappers

    @property
    def kind(self) -> str:
        kind = (self._inner or self._phase).kind
        return "member" if kind in TERMINAL and self._wrapper.member is not None else kind

    @property
    def level(self) -> int:
        own, depth = self._inner or self._phase, self._wrapper.depth
        if self._wrapper.member is None:
            return own.level
        return depth - 1 if own.kind in TERMINAL else own.level + depth

    @property
    def path(self) -> tuple[int, ...]:
        member, path = self._wrapper.member, self._inner.path if self._inner else ()
        return path if member is None else (member, *path)

    @property
    def model(self) -> Any:
        return self._wrapper.assemble(self.inner.model)

    @property
    def member(self) -> Any:
        member = self.inner.member
        return self._wrapper.assemble(member) if self._wrapper.member is None else member

    def explain(self, names: Names | None = None) -> Explanation:
        inner, wrapper = self.inner.explain(names), self._wrapper
        context = fill(wrapper.context, wrapper.fields, names or Names())
        return inner._replace(context=" › ".join(filter(None, (context, inner.context))))


Run = Iterator[Step | None]
"""Any generator of steps. ``None`` hands back control without recording anything."""
