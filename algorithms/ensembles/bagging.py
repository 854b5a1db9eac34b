"""Bagging: members trained on random bags of the points, and combined as equals."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data, Takes
from algorithms.core.i18n import N_
from algorithms.core.learner import Inner, Learner
from algorithms.core.parameters import Flag, Number, declare, seed
from algorithms.core.step import Facts, Phase, Run, Step
from algorithms.ensembles import bagging_steps as say
from algorithms.ensembles.bagging_steps import Bags, Drawn
from algorithms.ensembles.grove import Grove, grows_together
from algorithms.ensembles.members import (
    INSPECT,
    TASK,
    EnsembleLearner,
    Recorder,
    evaluate,
    how_many,
)
from algorithms.ensembles.model import Bagged, Roster, Vote, winners
from algorithms.ensembles.tally import Tally
from algorithms.evaluation.fitting import run_of
from algorithms.trees.cart import CART, RegressionTree
from algorithms.trees.learner import OnTables

MEMBERS = how_many(N_("How many"), N_("How many members are trained."))
BOOTSTRAP = Flag(
    N_("With replacement"), N_("A point may be drawn more than once for the same bag.")
)
BAG_SIZE = Number(
    N_("Bag size"),
    N_("The draws for each bag, as a share of the points."),
    "m/n",
    positive=True,
    high=1,
    usual=(0.05, 1),
)
Trainer = Callable[[int, bool], Run]
"""A member's run, given its number and whether any step but the last is wanted."""


class BagsOfMembers(EnsembleLearner):
    """The loop that bagging, forests and random subspaces share."""

    levels = (N_("Member"), N_("Stage"))
    curves = {"ensemble_error": N_("training error"), "oob_error": N_("out-of-bag error")}

    @property
    def objective(self) -> str:
        return say.phases(self.task == "regression").start.formula

    @property
    def takes(self) -> Takes:
        return self.base.takes._replace(targets=False)

    def combine(
        self,
        bags: Bags,
        draw: Phase,
        train: Trainer,
        problem: Callable[[int], Data],
        inspect: int | None,
        known: dict[int, tuple[Array, Array]] | None = None,
    ) -> Run:
        """``train`` may leave in ``known`` a tree's leaf for each row, and its out-of-bag rows."""
        data, phases = bags.data, say.phases(self.task == "regression")
        roster, recorder = Roster(data, self.takes), Recorder(self.base, bags.members, inspect)
        model = Vote(data.classes, roster, 0) if len(data.classes) else Bagged(roster, 0)
        tally, values = Tally(data), {"count": bags.members}
        yield Step(phases.start, Facts(model, (), values))

        for t in range(bags.members):
            yield Step(draw, Drawn(model, bags, t))
            run = train(t, recorder.wants(t))
            member = yield from recorder.follow(run, t, model, partial(problem, t))
            term = roster.enrol(member)
            if known:
                leaves, out = known.pop(t)
                output = member.nodes.output
                votes = (member.label if roster.shape else term.amounts(member._raw(output)))[
                    leaves
                ]
            else:
                votes, out = (yield from evaluate(term, data.X)), bags.counts(t) == 0
                votes = winners(votes) if roster.shape else votes
            errors, model = tally.add(votes, out), model.first(t + 1)
            scores = {"ensemble_error": errors["training_error"]}
            scores |= {"oob_error": errors["oob_error"]} if "oob_error" in errors else {}
            roster.notes.append(errors | scores)
            phase = phases.join if "oob_error" in errors else phases.join_unscored
            yield Step(phase, Drawn(model, bags, t, errors), scores, 8 * len(data.X))

        ending = phases.done if "oob_error" in errors else phases.done_unscored
        record = Facts(model, (), errors | values | {"short": recorder.short})
        yield Step(phases.short if recorder.short else ending, record)


def _combinable(learner: Learner) -> bool:
    return learner.task in TASK.options and not isinstance(learner, EnsembleLearner)


def tree_for(task: str) -> OnTables:
    return RegressionTree() if task == "regression" else CART()


class Bagging(BagsOfMembers):
    """The task follows the base learner, and choosing the other task brings a tree for it."""

    title = N_("Bagging")
    classroom = {"n_estimators": 20}

    task: str = declare("classification", TASK)
    n_estimators: int = declare(10, MEMBERS)
    estimator: Learner = declare(
        CART(),
        Inner(
            N_("Member"),
            N_("What is trained on each bag."),
            suits=_combinable,
            needs=N_("a single classifier or regression, such as CART()"),
        ),
    )
    max_samples: float = declare(1.0, BAG_SIZE)
    bootstrap: bool = declare(True, BOOTSTRAP)
    random_state: int = declare(0, seed())
    inspect: int | None = declare(None, INSPECT)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.estimator == CART():
            object.__setattr__(self, "estimator", tree_for(self.task))
        object.__setattr__(self, "task", self.estimator.task)

    def replace(self, **changes: Any) -> Self:
        task, base = changes.get("task", self.task), self.estimator
        if isinstance(chosen := changes.get("estimator"), Learner) and _combinable(chosen):
            changes["task"] = chosen.task
        elif task != self.task and task in tuple(TASK.options):
            both = "task" in base.parameters()
            changes.setdefault("estimator", base.replace(task=task) if both else tree_for(task))
        return super().replace(**changes)

    @property
    def base(self) -> Learner:
        return self.estimator

    @property
    def pseudocode(self) -> Sequence[str]:
        return (
            N_("for each member t:"),
            N_("    draw a bag of the points at random"),
            N_("    train the base learner on the bag"),
            N_("    score it on the points left out of the bag"),
            N_("predict by the members' vote or mean"),
        )

    def train(self, data: Data) -> Run:
        bags = Bags(data, self.random_state, self.n_estimators, self.max_samples, self.bootstrap)
        draw = say.BOOTSTRAP if self.bootstrap else say.SAMPLE
        if isinstance(self.estimator, OnTables) and grows_together(self.estimator):
            grove = Grove(self.estimator, bags)
            return self.combine(bags, draw, grove.run, grove.problem, self.inspect, grove.known)
        return self.combine(bags, draw, partial(self._member, bags), bags.problem, self.inspect)

    def _member(self, bags: Bags, member: int, _wanted: bool) -> Run:
        problem, base = bags.problem(member), self.estimator
        if (own := getattr(base, "random_state", None)) is not None:
            mixed = np.random.SeedSequence([own, self.random_state, member]).generate_state(1)
            base = base.replace(random_state=mixed.item())
        return run_of(base, problem)
