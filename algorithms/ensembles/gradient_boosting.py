"""Friedman's gradient boosting: least-squares trees on the residuals."""

from collections.abc import Generator
from functools import partial

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data, Takes
from algorithms.core.i18n import N_
from algorithms.core.parameters import Choice, declare
from algorithms.core.step import Run, Step
from algorithms.ensembles.boosting import (
    ROUNDS,
    SEED,
    SUBSAMPLE,
    BoostedTrees,
    Follow,
    Grown,
    bags_for,
    grow_by,
)
from algorithms.ensembles.boosting_steps import LeafValues, Stage, leaf_phase, phases
from algorithms.ensembles.grove import told
from algorithms.ensembles.losses import Absolute, Logistic, Loss, Squared, loss_for, weighted_median
from algorithms.ensembles.members import INSPECT, TASK, require_classes, shrinkage
from algorithms.trees.cart import RegressionTree
from algorithms.trees.impurity import SquaredError
from algorithms.trees.model import Tree, ValueTree
from algorithms.trees.parameters import MAX_DEPTH, MIN_LEAF
from algorithms.trees.search import Search

_LOSSES: dict[str, type[Loss]] = {"squared_error": Squared, "absolute_error": Absolute}
_FLATTEST = 1e-150
"""A leaf whose loss curves less than this takes no step."""


class GradientBoosting(BoostedTrees):
    title = N_("Gradient boosting")
    takes = Takes(mixed=True, missing=True)
    classroom = {"n_estimators": 30, "learning_rate": 0.3, "max_depth": 2}
    pseudocode = (
        N_("start with a constant F"),
        N_("for each round:"),
        N_("    find the residuals, the loss's downhill slopes"),
        N_("    fit a regression tree f to the residuals"),
        N_("    set each leaf to the step that lowers the loss most"),
        N_("    add the tree, shrunk by ν, to F"),
        N_("predict by F"),
    )

    task: str = declare("classification", TASK)
    loss: str = declare(
        "squared_error",
        Choice(
            N_("Loss"),
            N_("What a regression minimises. Absolute error is swayed less by outliers."),
            when=lambda learner: learner.task == "regression",
            options={"squared_error": N_("Squared error"), "absolute_error": N_("Absolute error")},
        ),
    )
    n_estimators: int = declare(100, ROUNDS)
    learning_rate: float = declare(0.1, shrinkage(N_("Each tree is multiplied by this."), "ν"))
    max_depth: int | None = declare(3, MAX_DEPTH)
    min_samples_leaf: int = declare(1, MIN_LEAF)
    init: str = declare(
        "mean",
        Choice(
            N_("Start from"),
            N_("The best constant is the mean, the median or the log-odds, as the loss requires."),
            options={"mean": N_("The best constant"), "zero": N_("Zero")},
        ),
    )
    subsample: float = declare(1.0, SUBSAMPLE)
    random_state: int = declare(0, SEED)
    inspect: int | None = declare(None, INSPECT)

    @property
    def base(self) -> RegressionTree:
        return RegressionTree(max_depth=self.max_depth, min_samples_leaf=self.min_samples_leaf)

    @property
    def objective(self) -> str:
        loss = _LOSSES[self.loss] if self.task == "regression" else Logistic
        return rf"\min\; \frac{{1}}{{n}} \sum_i {loss.definition}"

    def train(self, data: Data) -> Run:
        require_classes(data)
        loss, base = loss_for(data, _LOSSES[self.loss]), self.base
        start = None if self.init == "mean" else np.zeros_like(loss.start())
        bags = bags_for(data, self.n_estimators, self.subsample, self.random_state)
        say = phases(type(loss), False, self.task == "regression")
        search = Search(base.columns(data), SquaredError(data.y), base.rules(data))
        grow = partial(grow_by, search, _least_squares)
        return self.boost(loss, start, bags, self.learning_rate, say, grow, _settle, self.inspect)


def _least_squares(residuals: Array, _hessians: Array) -> SquaredError:
    return SquaredError(residuals)


def _settle(
    stage: Stage, grown: Grown, follow: Follow, wanted: bool
) -> Generator[Step | None, None, tuple[Tree, Array]]:
    (search, nodes, known, hessians), turn = grown, stage.turn
    loss, data, sample = turn.loss, turn.loss.data, turn.sample
    tree = Tree.of(nodes, search, sample)
    yield from follow(told(tree, data.share(turn.bags.members), wanted))

    rows, leaves, fractions = (
        tree.flow(data.X) if known is None else (np.arange(len(data.X)), known, None)
    )
    if isinstance(tree, ValueTree) and not isinstance(loss, Squared):  # whose best step is the mean
        weights = (data.weights if sample is None else sample).take(rows)
        weights = weights if fractions is None else weights * fractions
        pulls = tree.nodes.output * tree.nodes.weight
        curves = np.bincount(leaves, weights * hessians.take(rows), tree.size)
        if isinstance(loss, Absolute):
            steps = _medians(tree, leaves, (data.y - turn.F).take(rows), weights)
        else:
            share = 1 if turn.column is None else 1 - 1 / len(data.classes)
            steps = share * pulls / np.where(curves > _FLATTEST, curves, np.inf)
        tree = tree.with_values(np.where(tree.is_leaf, steps, tree.value))
        yield Step(leaf_phase(type(loss)), LeafValues(stage, tree, pulls, curves))
    outputs = tree.nodes.output.take(leaves)
    if known is None:
        outputs = np.bincount(rows, outputs if fractions is None else outputs * fractions)
    return tree, outputs


def _medians(tree: Tree, leaves: Array, misses: Array, weights: Array) -> Array:
    medians, order = np.zeros(tree.size), leaves.argsort()
    for part in np.split(order, np.flatnonzero(np.diff(leaves[order])) + 1):
        medians[leaves[part[0]]] = weighted_median(misses[part], weights[part])
    return medians
