"""What CART records and says at each step."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.i18n import N_
from algorithms.core.step import Phase
from algorithms.core.wording import Precise, number
from algorithms.trees.frontier import Cuts, Frontier, midpoint
from algorithms.trees.impurity import CRITERIA, Criterion
from algorithms.trees.model import Nodes, Stop, Tree

REASONS = {
    Stop.PURE: N_("Node {number} becomes a leaf for “{label:class}”: it holds no other class."),
    Stop.DEPTH: N_("Node {number} becomes a leaf for “{label:class}”: it is at the depth limit."),
    Stop.SMALL: N_("Node {number} becomes a leaf for “{label:class}”: too few points to cut."),
    Stop.IDENTICAL: N_(
        "Node {number} becomes a leaf for “{label:class}”: its points all coincide."
    ),
    Stop.NO_GAIN: N_("Node {number} becomes a leaf for “{label:class}”: no cut lowers its error."),
}


class Phases(NamedTuple):
    start: Phase
    node: Phase
    sweep: Phase
    no_cut: Phase
    split: Phase
    leaves: Mapping[int, Phase]
    done: Phase


@cache
def phases(name: str) -> Phases:
    criterion = CRITERIA[name]
    symbol = criterion.symbol
    of = rf"\operatorname{{{symbol}}}"
    start = Phase(
        "start",
        0,
        N_("Start"),
        N_("The tree starts as one node that holds {points:points} and predicts “{label:class}”."),
        f"{of}(D) = {criterion.definition}",
        symbol + " = {arithmetic} = {impurity}",
    )
    node = start.but(
        kind="node",
        line=1,
        level=1,
        action=N_("Take the next node"),
        sentence=N_("Node {number} holds {points:points} of mixed classes, so it looks for a cut."),
    )
    sweep = Phase(
        "sweep",
        3,
        N_("Sweep a feature"),
        N_("Along {feature:feature}, the purest sides come from cutting at {threshold}."),
        rf"S = \frac{{|D_L|}}{{|D|}} {of}(D_L) + \frac{{|D_R|}}{{|D|}} {of}(D_R)",
        "S = {left}/{weight} × {left_impurity} + {right}/{weight} × {right_impurity} = {score}",
        level=1,
    )
    no_cut = sweep.but(sentence=N_("Along {feature:feature} no cut is allowed."), working="")
    split = Phase(
        "split",
        4,
        N_("Make the best cut"),
        N_(
            "The best cut is {feature:feature} ≤ {threshold}, so node {number} sends {left} of its"
            " {weight} one way and {right} the other."
        ),
        rf"\operatorname{{Gain}} = {of}(D) - \min S",
        "Gain = {impurity} − {score} = {gain}",
    )
    leaf = start.but(kind="leaf", line=2, action=N_("Make a leaf"))
    done = Phase(
        "converged",
        5,
        N_("Finish"),
        N_("No node is waiting, so the tree is complete, with {leaves:leaves} and depth {depth}."),
        r"E = \frac{1}{n} \sum_i [\hat y_i \ne y_i]",
        "E = {errors}/{weight} = {error_rate:percent}",
    )
    leaves = {int(stop): leaf.but(sentence=text) for stop, text in REASONS.items()}
    return Phases(start, node, sweep, no_cut, split, leaves, done)


def _arithmetic(criterion: Criterion, counts: Array) -> str:
    shares = [f"{number(count)}/{number(counts.sum())}" for count in np.sort(counts)[::-1] if count]
    if criterion is CRITERIA["error"]:
        return "1 − " + shares[0]
    if criterion is CRITERIA["gini"]:
        return "1 − " + " − ".join(f"({share})²" for share in shares)
    return "−" + " − ".join(f"{share} log₂({share})" for share in shares)


class Growth(NamedTuple):
    """What all the steps of one run share."""

    data: Data
    nodes: Nodes
    criterion: Criterion
    min_leaf: int

    def impurity(self, counts: Array) -> float:
        total = counts.sum(keepdims=True)
        return float(self.criterion.measure(counts[:, None], total)[0] / total[0])


class Visit(NamedTuple):
    """The record of a step at one node. With ``cuts``, it is about the best cut on ``feature``."""

    growth: Growth
    node: int
    size: int
    decided: int
    feature: int | None = None
    cuts: list[Cuts] | None = None
    slot: int = 0
    """The node's position in ``cuts``."""

    @property
    def model(self) -> Tree:
        return Tree(self.growth.data.classes, self.growth.nodes, self.size, self.decided)

    @property
    def focus(self) -> Array:
        data = self.growth.data
        return self.model.reaching(self.node, data.X, data.active)

    @property
    def values(self) -> Mapping[str, Any]:
        growth, (data, nodes, criterion, _min_leaf) = self.growth, self.growth
        counts = nodes.counts[self.node]
        values = {
            "node": self.node,
            "number": self.node + 1,
            "points": int(nodes.rows[self.node]),
            "weight": float(counts.sum()),
            "label": data.classes.tolist()[nodes.label[self.node]],
            "impurity": growth.impurity(counts),
            "arithmetic": _arithmetic(criterion, counts),
        }
        if self.cuts is None or self.feature is None:
            return values
        values["feature"] = self.feature
        score, low, high, _size = (column[self.slot] for column in self.cuts[self.feature])
        if score == np.inf:
            return values
        rows = self.focus
        goes_right = data.X[:, self.feature].take(rows) > low
        cells = data.y.take(rows) + len(counts) * goes_right
        left, right = np.bincount(cells, data.weights.take(rows), 2 * len(counts)).reshape(2, -1)
        gain = values["impurity"] - float(score)
        return values | {
            "threshold": Precise.within(float(midpoint(low, high)), float(high - low)),
            "score": float(score),
            "gain": gain if gain > 1e-12 * values["impurity"] else 0.0,
            "left": float(left.sum()),
            "right": float(right.sum()),
            "left_impurity": growth.impurity(left),
            "right_impurity": growth.impurity(right),
        }

    @property
    def detail(self) -> Mapping[str, Array]:
        data, nodes, criterion, min_leaf = self.growth
        detail = {"counts": nodes.counts[self.node]}
        if self.cuts is not None and self.feature is not None:
            frontier = Frontier.single(data, criterion, min_leaf, self.focus, [self.feature])
            values, cost, unit = frontier.sweep(self.feature)
            allowed = (cost < np.inf).nonzero()[0]
            detail["thresholds"] = midpoint(values[allowed], values[allowed + 1])
            detail["scores"] = cost[allowed] / unit
            detail["best_scores"] = np.array([cuts.score[self.slot] for cuts in self.cuts])
        return detail
