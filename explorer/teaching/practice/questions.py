"""What a question is made of, and how each of its parts is marked."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from algorithms import InputError
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.punctuation import sentences
from algorithms.core.wording import number
from explorer.document.training import Training
from explorer.scenes.frame import Frame, innermost
from explorer.scenes.view import Chart, Draw, Look, Secondary
from explorer.teaching.practice.rounding import agrees

DIGITS = 6
"""The significant figures of a number in a question's table."""


@dataclass
class Answer:
    rows: set[int] = field(default_factory=set)
    """The learner's."""
    choice: Any = None
    place: Array | None = None
    """Where the student clicked, in the learner's units. Typing takes its place."""
    texts: dict[int, str] = field(default_factory=dict)


class Verdict(NamedTuple):
    right: bool
    text: str


class Points(NamedTuple):
    """Rows to pick: any one of ``wanted``, or if there are ``many``, all of them."""

    wanted: frozenset[int]
    many: bool = False
    also: Callable[[set[int]], bool] = lambda _rows: False
    """Whether some other set is just as right."""

    def mark(self, answer: Answer, frame: Frame) -> Verdict:
        def say(template: str, rows: Any) -> str:
            return frame.say(template, rows=np.array(sorted(rows)), count=len(rows)) if rows else ""

        rows, wanted = answer.rows, self.wanted
        if not rows:
            raise InputError(_("Click a point on the plane, or a row of the table."))
        if not self.many:
            if rows <= wanted:
                return Verdict(
                    True, say(N_("Any of {rows:row} is right."), wanted if wanted - rows else ())
                )
            return Verdict(False, say(N_("You chose point {rows:row}."), rows))
        if rows == wanted or self.also(rows):
            return Verdict(
                True, _("Your set ties with the one that the run found.") * (rows != wanted)
            )
        missed = say(N_("You missed {count:points}: {rows:row}"), wanted - rows)
        extra = say(N_("You picked {count:points} too many: {rows:row}"), rows - wanted)
        return Verdict(False, f"{missed}\n{extra}".strip())


class Options(NamedTuple):
    titles: Mapping[Any, str]
    wanted: Sequence[Any]
    why_not: Callable[[Any], str] = lambda _choice: ""

    def mark(self, answer: Answer, frame: Frame) -> Verdict:
        if answer.choice is None:
            raise InputError(_("Choose one of the answers."))
        right = answer.choice in self.wanted
        return Verdict(right, "" if right else self.why_not(answer.choice))


class Quantity(NamedTuple):
    title: str
    value: float | Callable[[Answer], float]
    """It may depend on which of several tied choices was made."""
    slack: float


class Numbers(NamedTuple):
    """To type. With a ``reach`` they are a place, and a click that near to it will do."""

    quantities: Sequence[Quantity]
    reach: float = 0.0

    def values(self, answer: Answer) -> Array:
        return np.array(
            [q.value(answer) if callable(q.value) else q.value for q in self.quantities]
        )

    def mark(self, answer: Answer, frame: Frame) -> Verdict:
        if answer.place is not None:
            off = float(np.linalg.norm(answer.place - self.values(answer)))
            said = N_("Your click is {off} away; up to {reach} counts.")
            return Verdict(off <= self.reach, frame.say(said, off=off, reach=self.reach))
        wrong, values = [], self.values(answer).tolist()
        for index, (title, _value, slack) in enumerate(self.quantities):
            if not (text := answer.texts.get(index, "").strip()):
                raise InputError(_("Fill in “{name}” too.").format(name=title))
            if not agrees(text, values[index], slack):
                said = _("{name} is {value}, not {given}.")
                wrong.append(said.format(name=title, value=number(values[index]), given=text))
        return Verdict(not wrong, sentences(wrong))


class Rows(NamedTuple):
    """The rows to work from, with further columns."""

    rows: Array
    more: Mapping[str, Array] = {}
    option: Callable[[int], Any] = lambda _feature: None
    """What a click in a feature's column chooses."""
    features: bool = True
    """Whether the features are among the columns."""


@dataclass(eq=False)
class Question:
    frame: Frame
    """The last step on show while it is open."""
    answered_at: int
    """The step that gives the answer."""
    prompt: str
    worked: Sequence[str]
    given: str = ""
    points: Points | None = None
    options: Options | None = None
    numbers: Numbers | None = None
    table: Rows | None = None
    plane: Draw | None = None
    """A picture that tells less than the step's own."""
    charts: Callable[[Look, bool], list[Chart]] | None = None
    """Beside the plane, instead of the table. It is told whether the answer is out."""
    sweep: tuple[Secondary, int] | None = None
    """The run that is asked about and its last step on show, if that is not the training."""

    def mark(self, answer: Answer) -> Verdict:
        """Raises ``InputError`` if the answer is incomplete."""
        parts = (self.points, self.options, self.numbers)
        verdicts = [part.mark(answer, self.frame) for part in parts if part]
        said = sentences(verdict.text for verdict in verdicts)
        return Verdict(all(verdict.right for verdict in verdicts), said)


class Topic(NamedTuple):
    """A family's file lists these in ``TOPICS``."""

    title: str
    model: type
    """It is on offer where the model, or a member of it, is of this type."""
    questions: Callable[[Training], Iterator[Question]]
    learner: str
    """One to try it on, by its command-line name."""
    rank: int = 10
    """10 for a learner's own steps, 50 for what any can be asked."""


def steps_of(training: Training, kind: str, model: type) -> Iterator[int]:
    """The steps of one kind on a type of model, whether it is the whole or a member."""
    for index, step in enumerate(training.timeline.steps):
        if step.phase.kind == kind and isinstance(innermost(step).model, model):
            yield index


def told(frame: Frame) -> list[str]:
    """A step's own sentence and working."""
    said = frame.step.explain(frame.problem.names)
    return [said.sentence, said.working]
