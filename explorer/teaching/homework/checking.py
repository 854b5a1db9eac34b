"""Goes through a tree with a student, a node at a time, and finds their first mistake."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from algorithms import InputError
from algorithms.core.i18n import _
from algorithms.core.punctuation import sentences, series
from algorithms.core.wording import Precise, number
from algorithms.trees.nodes import Stop
from explorer.teaching.homework.assignment import Solution
from explorer.teaching.homework.working import Sum, Working
from explorer.teaching.practice.rounding import agrees, read, slack_at

Field = tuple[int, int]
"""A feature, and a place in ``Working.titles`` or ``THRESHOLD``."""
THRESHOLD = -1
IMPURITY: Field = (-1, 0)


class Choice(NamedTuple):
    leaf: bool
    which: int
    """The leaf's class, or the feature to split on."""


class Mistake(NamedTuple):
    field: Field | None
    """``None`` is the choice."""
    text: str
    working: tuple[str, ...] = ()
    counts: bool = True
    """False if the entry is merely unreadable or unfinished."""


class Check:
    def __init__(self, solution: Solution) -> None:
        self.solution, self.node = solution, 0
        self.work: Working | None = solution.working(0)
        """The node to be done; ``None`` once the tree is finished."""
        self.done = self.corrected = 0
        self.note = ""
        """What was said of the last node."""
        self._missed = False

    @property
    def step(self) -> int:
        """The step that tells nothing about the node yet."""
        steps = self.solution.training.timeline.steps
        for index, step in enumerate(steps if self.work else ()):
            if step.kind in ("node", "split", "leaf") and step.values["node"] == self.node:
                return index - (step.kind != "node")
        return len(steps) - 1

    @property
    def choices(self) -> dict[Choice, str]:
        if (work := self.work) is None:
            return {}
        split, leaf = _("Split on {question}"), _("Make a leaf for “{label}”")
        classes = enumerate(self.solution.tree.classes.tolist())
        return {Choice(False, f): split.format(question=work.name(f)) for f in work.unused} | {
            Choice(True, k): leaf.format(label=label) for k, label in classes
        }

    @property
    def features(self) -> list[int]:
        """Those to be scored. At the depth limit or in an empty branch there are none."""
        spared = self.solution.tree.stop(self.node) in (Stop.DEPTH, Stop.EMPTY)
        return [] if spared or self.work is None else self.work.unused

    def submit(self, entries: Mapping[Field, str], choice: Choice | None) -> Mistake | None:
        """Returns the first mistake, or else moves on. A blank entry is not marked."""
        if (work := self.work) is None:
            return None
        entries = {field: text for field, text in entries.items() if text.strip()}
        for field, text in entries.items():
            try:
                read(text)
            except InputError as problem:
                return Mistake(field, str(problem), counts=False)
        cuts: dict[int, float] = {}
        if (mistake := self._first_mistake(work, entries, cuts)) is None:
            if choice is None:
                return Mistake(
                    None, _("No mistake so far. Now choose what this node becomes."), counts=False
                )
            mistake = self._mark_choice(work, choice)
        if mistake or choice is None:
            self._missed = True
            return mistake
        self._follow(work, choice, cuts.get(choice.which))
        return None

    def _forcing(self, work: Working, feature: int, threshold: float | None) -> Solution:
        state = self.solution.state
        forced = (*work.rules.forced, (work.path, feature, threshold))
        learner = state.learner.replace(forced_splits=forced)
        return Solution(state.but(learner=learner), self.solution.places)

    def _first_mistake(
        self, work: Working, entries: Mapping[Field, str], cuts: dict[int, float]
    ) -> Mistake | None:
        """A tied threshold that the student took goes into ``cuts``, and is scored as theirs."""
        slack = slack_at(self.solution.places)
        if IMPURITY in entries and not agrees(entries[IMPURITY], work.impurity.value, slack):
            return _wrong(IMPURITY, entries[IMPURITY], work.impurity)
        for feature in work.unused:
            if feature not in work.trials:
                text = entries.get((feature, 0))
                nothing = work.impurity.value * work.by_index
                if text and not agrees(text, nothing, slack):
                    return Mistake((feature, 0), work.why_not(feature))
                continue
            if work.numeric(feature):
                threshold = _threshold(work, feature, entries.get((feature, THRESHOLD)))
                if isinstance(threshold, Mistake):
                    return threshold
                cut = (
                    self._forcing(work, feature, threshold).working(self.node)
                    if threshold is not None
                    else None
                )
                work.use(feature, cut.survey.made if cut else None)
                cuts |= {} if threshold is None else {feature: threshold}
            for place, line in enumerate(work.scores(feature)):
                # Dividing by a small IV magnifies what rounding did to the gain.
                room = slack / min(1.0, work.trials[feature].intrinsic) if place == 2 else slack
                if (text := entries.get((feature, place))) and not agrees(text, line.value, room):
                    parts = _branches(work, feature) if not place else ()
                    return _wrong((feature, place), text, line, *parts)
        return None

    def _mark_choice(self, work: Working, choice: Choice) -> Mistake | None:
        solution = self.solution
        if work.chosen is None:
            if choice.leaf and choice.which in work.majorities:
                return None
            said = (
                _("That is not the class of this leaf.")
                if choice.leaf
                else _("This node is not split.")
            )
            return Mistake(None, said, (solution.leaf(self.node),))
        if choice.leaf:
            return Mistake(None, _("These rows have mixed classes and can still be split."))
        if choice.which in work.winners:
            return None
        return Mistake(None, work.why_not(choice.which), (work.shortlist, work.decision))

    def _follow(self, work: Working, choice: Choice, threshold: float | None) -> None:
        said = [_("Node {number} is right.").format(number=self.node + 1)]
        if choice.leaf:
            said.append(self.solution.tied_vote(self.node))
        else:
            if choice.which != work.chosen or threshold is not None:
                self.solution = self._forcing(work, choice.which, threshold)
            if len(work.winners) > 1:
                said += [work.decision, _("The tree follows your choice.")]
        self.note = sentences(said)
        self.done, self.corrected, self._missed = (
            self.done + 1,
            self.corrected + self._missed,
            False,
        )
        stops = self.solution.tree.nodes.stop
        waiting = (k for k in range(self.node + 1, len(stops)) if stops[k] != Stop.PURE)
        self.node = next(waiting, 0)
        self.work = self.solution.working(self.node) if self.node else None


def _wrong(field: Field, text: str, line: Sum, *before: str) -> Mistake:
    said = _("{name} is {value}, not {given}.")
    said = said.format(name=line.name, value=line.shown, given=text.strip())
    return Mistake(field, said, (*before, str(line)))


def _branches(work: Working, feature: int) -> list[str]:
    counts = enumerate(work.trials[feature].branches.T)
    return [str(work.impurity_of(c, work.branch(feature, k))) for k, c in counts if c.any()]


def _threshold(work: Working, feature: int, text: str | None) -> Mistake | float | None:
    """The tied threshold that parts the rows as the student's does, unless it is the lowest."""
    if text is None:
        return None
    thresholds, _gains, best = work.thresholds(feature)
    tied, values = thresholds[best], work.tree.search.columns.cells[feature][work.survey.rows]
    same = (values[:, None] <= tied).sum(axis=0) == np.count_nonzero(values <= read(text)[0])
    if same.any():
        return None if same[0] else float(tied[same][0])
    listed = series(number(Precise.within(t, abs(t) / 1000)) for t in tied.tolist())
    said = _("The best threshold for {feature} is {best}, not {given}.")
    said = said.format(feature=work.name(feature), best=listed, given=text.strip())
    return Mistake((feature, THRESHOLD), said)
