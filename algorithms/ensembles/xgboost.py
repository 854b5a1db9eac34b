"""XGBoost: boosting on a second-order model of the loss, with a penalty on each tree."""

import math
from collections.abc import Generator
from functools import partial

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data, Takes
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.learner import Learner
from algorithms.core.parameters import LARGEST, Choice, Number, declare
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
from algorithms.ensembles.boosting_steps import Stage, Turn, phases
from algorithms.ensembles.losses import loss_for
from algorithms.ensembles.members import INSPECT, TASK, require_classes, shrinkage
from algorithms.ensembles.newton_steps import TreeGrowth, tell
from algorithms.ensembles.newton_tree import (
    FLATTEST,
    NewtonTree,
    SecondOrder,
    pruned,
    quantile_edges,
)
from algorithms.trees.columns import Columns
from algorithms.trees.impurity import Criterion
from algorithms.trees.parameters import MAX_DEPTH
from algorithms.trees.search import Rules, Search


class XGBoost(BoostedTrees):
    title = N_("XGBoost")
    takes = Takes(missing=True)
    classroom = {"n_estimators": 20, "max_depth": 2}
    objective = (
        r"\min\; \sum_i L_i + \sum_t \Omega(f_t) \\ "
        r"\Omega = (\gamma J + \lambda \|\mathbf{w}\|^2) / 2"
    )
    pseudocode = (
        N_("start with a constant F"),
        N_("for each round:"),
        N_("    find each point's slope g and curvature h"),
        N_("    grow a tree f by the gain in G²/(H + λ)"),
        N_("    give each leaf the weight −G/(H + λ)"),
        N_("    add the tree, shrunk by η, to F"),
        N_("predict by F"),
    )

    task: str = declare("classification", TASK)
    n_estimators: int = declare(100, ROUNDS)
    learning_rate: float = declare(0.3, shrinkage(N_("Each tree is multiplied by this."), "η"))
    max_depth: int | None = declare(6, MAX_DEPTH)
    reg_lambda: float = declare(
        1.0,
        Number(N_("Penalty"), N_("Pulls every leaf's weight towards 0."), "λ", usual=(0, 20)),
    )
    gamma: float = declare(
        0.0,
        Number(
            N_("Least gain"),
            N_("A cut that gains less is undone. As in the library, it is twice the paper's γ."),
            "γ",
            usual=(0, 10),
        ),
    )
    min_child_weight: float = declare(
        1.0, Number(N_("Least H in a leaf"), N_("Each side of a cut needs this sum of h."))
    )
    tree_method: str = declare(
        "exact",
        Choice(
            N_("Thresholds"),
            N_("Try every threshold, or only quantiles weighted by h that each tree proposes."),
            options={"exact": N_("All"), "approx": N_("Quantiles")},
        ),
    )
    max_bin: int = declare(
        256,
        Number(
            N_("Bins"),
            N_("The quantiles part each feature into at most this many bins."),
            when=lambda learner: learner.tree_method == "approx",
            low=2,
            high=10**6,
            whole=True,
            usual=(2, 64),
        ),
    )
    base_score: float | None = declare(
        None,
        Number(
            N_("Start from"),
            N_("The first prediction. For two classes it is a probability."),
            low=-LARGEST,
            special={None: N_("the best")},
        ),
    )
    subsample: float = declare(1.0, SUBSAMPLE)
    random_state: int = declare(0, SEED)
    inspect: int | None = declare(None, INSPECT)

    @property
    def base(self) -> Learner:
        return TreeGrowth()

    def _start(self, classes: int) -> Array | None:
        if (score := self.base_score) is None:
            return None
        if classes != 2:
            return np.full(classes or (), float(score))
        if not 0 < score < 1:
            raise InputError(_("For two classes base_score is a probability, between 0 and 1."))
        return np.asarray(math.log(score) - math.log1p(-score))

    def train(self, data: Data) -> Run:
        require_classes(data)
        loss, start = loss_for(data), self._start(len(data.classes))
        loss.stiffness = 2 if len(data.classes) > 2 else 1
        bags = bags_for(data, self.n_estimators, self.subsample, self.random_state)
        say = phases(type(loss), True, self.task == "regression")
        search = Search(Columns(data), Criterion(), Rules(self.max_depth))
        grow, rate = partial(self._grow, search, []), self.learning_rate
        return self.boost(loss, start, bags, rate, say, grow, self._settle, self.inspect)

    def _proposed(
        self, whole: Columns, orders: list[Array], masses: Array
    ) -> Generator[None, None, Columns]:
        """The columns, binned at their weighted quantiles. ``orders`` is filled only once."""
        edges = {}
        for feature, values in enumerate(whole.cells):
            if feature == len(orders):
                orders.append(values.argsort()[: np.count_nonzero(~np.isnan(values))])
            inner = quantile_edges(values, orders[feature], masses, self.max_bin)
            edges[feature] = np.append(inner, np.inf)  # which parts the known from the missing
            yield None
        return Columns(whole.data, edges=edges)

    def _grow(
        self, search: Search, orders: list[Array], turn: Turn, residuals: Array, hessians: Array
    ) -> Generator[None, None, list[Grown]]:
        hessians, weights = np.maximum(hessians, FLATTEST), turn.weights
        if self.tree_method == "approx":  # each tree has its own thresholds, and so grows alone
            residuals, hessians = residuals[:1], hessians[:1]
            columns = yield from self._proposed(search.columns, orders, hessians[0] * weights)
            search = Search(columns, search.criterion, search.rules)

        def criterion(residuals: Array, h: Array) -> SecondOrder:
            return SecondOrder(-residuals, h, weights, self.reg_lambda, self.min_child_weight)

        return (yield from grow_by(search, criterion, turn, residuals, hessians))

    def _settle(
        self, stage: Stage, grown: Grown, follow: Follow, wanted: bool
    ) -> Generator[Step | None, None, tuple[NewtonTree, Array]]:
        (search, nodes, leaves, _hessians), turn = grown, stage.turn
        data, count = turn.loss.data, len(nodes)
        tree = NewtonTree(
            nodes=nodes, search=search, weights=turn.sample, size=count, decided=count
        )
        tree = pruned(tree, self.gamma) if self.gamma else tree
        known = {"penalty": self.reg_lambda, "gamma": self.gamma, "lightest": self.min_child_weight}
        yield from follow(tell(tree, known, data.share(turn.bags.members), wanted))
        if leaves is None or tree.time:
            return tree, tree.outputs(data.X)
        return tree, nodes.output.take(leaves)
