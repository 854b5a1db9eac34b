"""The loop of gradient boosting: each tree corrects what the trees before it left."""

from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.i18n import N_
from algorithms.core.parameters import Number, seed
from algorithms.core.step import Facts, Run, Step
from algorithms.ensembles.bagging_steps import Bags
from algorithms.ensembles.boosting_steps import Phases, Stage, Turn
from algorithms.ensembles.losses import Loss
from algorithms.ensembles.members import EnsembleLearner, Recorder, how_many
from algorithms.ensembles.model import Boosted, BoostedClassifier, Roster
from algorithms.trees.grower import Grower
from algorithms.trees.impurity import Criterion
from algorithms.trees.nodes import Nodes
from algorithms.trees.search import Search

ROUNDS = how_many(N_("Rounds"), N_("Each adds a tree, or with more than two classes one a class."))
SUBSAMPLE = Number(
    N_("Subsample"),
    N_("The share of the points, drawn afresh each round, that a tree is grown on."),
    positive=True,
    high=1,
    usual=(0.1, 1),
)
SEED = seed(lambda learner: learner.subsample < 1)

_ROWS_AT_ONCE = 20_000
"""A round's trees, one for each class, are grown together up to so many rows in all."""

Follow = Callable[[Run], Generator[Step | None, None, Any]]
"""Reports a tree's own steps, and returns the tree."""


class Grown(NamedTuple):
    search: Search
    nodes: Nodes
    leaves: Array | None
    """Of the training points, where growing found them."""
    hessians: Array


Grow = Callable[[Turn, Array, Array], Generator[None, None, list[Grown]]]
"""Given residuals and second derivatives with a row for each of some trees, it grows the first
of those or all."""
Settle = Callable[[Stage, Grown, Follow, bool], Generator[Step | None, None, tuple[Any, Array]]]
"""Tells a tree's growth, in full if that is wanted, and sets its leaves. It returns the tree and
its output at each training point."""


def grow_by(
    search: Search,
    criterion: Callable[[Array, Array], Criterion],
    turn: Turn,
    residuals: Array,
    hessians: Array,
) -> Generator[None, None, list[Grown]]:
    """Grows a tree for each row of ``residuals``, all together."""
    own = [search.by(criterion(*pair)) for pair in zip(residuals, hessians, strict=True)]
    together = own[0] if len(own) == 1 else search.by(criterion(residuals, hessians))
    grower = Grower(together, turn.sample, tracks=True)
    nodes = yield from grower.grow()
    leaves = grower.ledger.leaves(nodes)
    ends = [None] * len(own) if leaves is None else nodes.own_numbers(leaves)
    return list(map(Grown, own, nodes.apart(), ends, hessians))


def bags_for(data: Data, rounds: int, subsample: float, random_state: int) -> Bags:
    trees = len(data.classes) if len(data.classes) > 2 else 1
    return Bags(data, random_state, rounds * trees, subsample, replace=False)


class BoostedTrees(EnsembleLearner):
    levels = (N_("Tree"), N_("Stage"))
    curves = {"ensemble_loss": N_("training loss")}
    scale_free = True
    max_points = None

    def levels_on(self, classes: int) -> Sequence[str]:
        return [*self.levels, *self.base.levels]

    def boost(
        self,
        loss: Loss,
        start: Array | None,
        bags: Bags,
        rate: float,
        say: Phases,
        grow: Grow,
        settle: Settle,
        inspect: int | None,
    ) -> Run:
        """``start`` is ``None`` for the best constant. ``bags`` has a member for each tree."""
        data, labels = loss.data, loss.data.classes.tolist()
        first = loss.start() if start is None else start
        roster, recorder = (
            Roster(data, self.takes, first),
            Recorder(self.base, bags.members, inspect),
        )
        model = BoostedClassifier(data.classes, roster, 0) if labels else Boosted(roster, 0)
        columns: Sequence[int | None] = range(len(labels)) if roster.shape else [None]
        F = np.full((len(data.X), *roster.shape), first, float, "F")
        at_once, waiting = max(_ROWS_AT_ONCE // len(F), 1), list[Grown]()
        values = {"loss": (mean := loss.mean(F)), "label": labels[-1] if labels else None}
        record = Facts(model, (), values, {"start": np.atleast_1d(first)})
        yield Step(say.start if start is None else say.given_start, record, {"ensemble_loss": mean})

        for t in range(rounds := bags.members // len(columns)):
            before, F = F, F.copy("F")
            residuals, hessians = (a.T.reshape(-1, len(F)) for a in loss.at(before))
            yield None
            measure = loss.watch(before)
            for k in columns:
                turn, known = Turn(loss, before, bags, t, k), {"number": model.size + 1}
                known |= {} if k is None else {"label": labels[k]}
                stage = Stage(model, turn, known)
                yield Step(say.residuals, stage, size=24 * len(F))

                if not waiting:
                    some = slice(k, (k or 0) + at_once)
                    waiting = yield from grow(turn, residuals[some], hessians[some])
                follow, wanted = _follower(recorder, stage), recorder.wants(model.size)
                tree, output = yield from settle(stage, waiting.pop(0), follow, wanted)
                roster.enrol(tree, rate if k is None else rate * roster.ballots[k])
                turn.own(F)[:] += rate * output
                model = model.first(model.size + 1)
                values, (mean, error) = known | {"rate": rate, "before": mean}, measure(F)
                roster.notes.append({"ensemble_error": error})
                yield Step(
                    say.add, Stage(model, turn, values | {"loss": mean}), {"ensemble_loss": mean}
                )

        yield Step(say.done, Facts(model, (), {"rounds": rounds, "loss": mean, "error": error}))


def _follower(recorder: Recorder, stage: Stage) -> Follow:
    model, turn = stage.model, stage.turn
    context = N_("Tree {number}") if turn.column is None else N_("Tree {number}, for {label:class}")
    return lambda run: recorder.follow(run, model.size, model, turn.problem, context, **stage.known)
