"""What an XGBoost tree records and says as it grows and is pruned."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_
from algorithms.core.learner import Learner
from algorithms.core.step import Phase, Run, Step
from algorithms.core.wording import Precise
from algorithms.ensembles.newton_tree import NewtonTree
from algorithms.trees.impurity import TIE
from algorithms.trees.nodes import Stop
from algorithms.trees.rules import threshold_of
from algorithms.trees.survey import Survey
from algorithms.trees.telling import SWEEPS_SHOWN


class TreeGrowth(Learner):
    """Names the steps inside one of XGBoost's trees."""

    scale_free = True
    task = "regression"
    levels = (N_("Node"), N_("Feature"))
    pseudocode = (
        N_("add up g and h over all the points"),
        N_("for each node, breadth first:"),
        N_("    for each feature, find the gain of every cut"),
        N_("    cut at the best; missing cells take the better side"),
        N_("    or make it a leaf of weight w"),
        N_("bottom up, undo cuts that gain less than γ"),
        N_("hand back the tree"),
    )


_WEIGHT, _WEIGHT_WORKING = r"w = -\frac{G}{H + \lambda}", "w = −{G:factor}/({H} + {penalty}) = {w}"
_GAIN = (
    r"\operatorname{Gain} = \frac{G_L^2}{H_L + \lambda} + \frac{G_R^2}{H_R + \lambda}"
    r" - \frac{G^2}{H + \lambda}"
)
_GAIN_WORKING = (
    "{G_left:factor}²/({H_left} + {penalty}) + {G_right:factor}²/({H_right} + {penalty})"
    " − {G:factor}²/({H} + {penalty}) = {gain}"
)
_START = Phase(
    "start",
    0,
    N_("Start"),
    N_("The root holds {points:points}, whose g add up to G = {G} and whose h to H = {H}."),
    _WEIGHT,
    _WEIGHT_WORKING,
)
_SWEEP = Phase(
    "sweep",
    2,
    N_("Sweep a feature"),
    N_("Along {feature:feature}, node {number} gains most, {gain}, by a cut at {threshold}."),
    _GAIN,
    _GAIN_WORKING,
    level=1,
)
_SPLIT = _SWEEP.but(
    kind="split",
    line=3,
    level=0,
    action=N_("Make the best cut"),
    sentence=N_("Node {number} is cut at {feature:feature} ≤ {threshold}, which gains {gain}."),
)
_MISSING = (
    _SPLIT.but(
        sentence=N_(
            "Node {number} is cut at {feature:feature} ≤ {threshold}. Rows that lack the value go"
            " right, which gains {gain}; left would gain {other_gain}."
        )
    ),
    _SPLIT.but(
        sentence=N_(
            "Node {number} is cut at {feature:feature} ≤ {threshold}. Rows that lack the value go"
            " left, which gains {gain}; right would gain {other_gain}."
        )
    ),
)
_ONLY_SIDE = (
    _SPLIT.but(
        sentence=N_(
            "Node {number} is cut at {feature:feature} ≤ {threshold}, which gains {gain}. Rows that"
            " lack the value go right, where H would be too small without them."
        )
    ),
    _SPLIT.but(
        sentence=N_(
            "Node {number} is cut at {feature:feature} ≤ {threshold}, which gains {gain}. Rows that"
            " lack the value go left, where H would be too small without them."
        )
    ),
)
_LEAF = _START.but(kind="leaf", line=4, action=N_("Make a leaf"))
# fmt: off
_LEAVES = {
    stop: _LEAF.but(sentence=sentence)
    for stop, sentence in {
        Stop.PURE: N_("Node {number} is a leaf of weight {w}: its H is too small to share out."),
        Stop.DEPTH: N_("Node {number} is a leaf of weight {w}: it is at the depth limit."),
        Stop.SMALL: N_("Node {number} is a leaf of weight {w}: no cut leaves enough on each side."),
        Stop.IDENTICAL: N_("Node {number} is a leaf of weight {w}: no threshold parts its points."),
        Stop.NO_GAIN: N_("Node {number} is a leaf of weight {w}: no cut gains anything."),
    }.items()
}
# fmt: on
_TOO_LIGHT = _LEAF.but(
    sentence=N_("The root's H = {H} is below the least allowed in a leaf, so its weight is 0."),
    formula="w = 0",
    working="",
)
_PRUNE = Phase(
    "prune",
    5,
    N_("Undo a cut"),
    N_(
        "The cut of node {number} gains less than γ, so it is undone, leaving a leaf of weight {w}."
    ),
    r"\operatorname{Gain} < \gamma",
    "{gain} < {gamma}",
)
_DONE = Phase(
    "converged",
    6,
    N_("Finish"),
    N_("The tree is complete, with {leaves:leaves}. Its cuts gain {total} in all."),
    r"\sum \operatorname{Gain} = \sum_j \frac{G_j^2}{H_j + \lambda} - \frac{G^2}{H + \lambda}",
    "{scores} − {root} = {total}",
)


@dataclass(slots=True, eq=False)
class Visit:
    """The record of a step at one node. With a ``feature``, it is about a cut on that."""

    tree: NewtonTree
    known: Mapping[str, float]
    node: int
    size: int
    decided: int
    feature: int | None = None
    time: int = 0

    @property
    def model(self) -> NewtonTree:
        return self.tree.at(self.size, self.decided, self.time)

    @property
    def focus(self) -> Array:
        return Survey.of(self.tree, self.node).rows

    @property
    def values(self) -> Mapping[str, Any]:
        nodes, node, criterion = self.tree.nodes, self.node, self.tree.search.criterion
        _weight, G, H = nodes.summary[node].tolist()
        values = {"node": node, "number": node + 1, "points": int(nodes.rows[node]), "G": G, "H": H}
        values |= {"w": float(nodes.output[node]), **self.known}
        if self.feature is None:
            return values | ({"gain": float(self.tree.gains[node])} if self.time else {})
        survey = Survey.of(self.tree, node)
        trial = survey.made if self.decided > node else survey.trial(self.feature)
        assert trial
        sides, before = trial.branches, criterion.impurity(nodes.summary[node, :, None])[0]
        (values["G_left"], values["G_right"]), (values["H_left"], values["H_right"]) = sides[
            1:
        ].tolist()
        values |= {"feature": self.feature, "threshold": threshold_of(trial.test, 0)}
        gain = float(before - criterion.impurity(sides).sum())
        values["gain"] = gain if abs(gain) > TIE * abs(before) else 0.0
        if self.tree.search.columns.gappy[self.feature]:
            lacking = np.isnan(self.tree.search.columns.cells[self.feature].take(survey.rows))
            rows, left = survey.rows[lacking], bool(trial.test.missing_left[0])
            lost = criterion.summaries(rows, survey.weights[lacking], np.array([len(rows)]))
            moved = sides + lost * ((-1, 1) if left else (1, -1))
            values |= {"lacking": len(rows) if self.decided > node else None, "missing_left": left}
            other = float(before - criterion.cost(moved[1:]).sum())
            values["other_gain"] = other if other > -np.inf else None
        # The gain is a small difference of large terms, so it takes more figures to check it.
        closeness = max(abs(values["gain"] / (before or 1)), 1e-3) / 10
        sums = "G", "H", "G_left", "H_left", "G_right", "H_right"
        return values | {k: Precise.within(values[k], abs(values[k]) * closeness) for k in sums}

    @property
    def detail(self) -> Mapping[str, Array]:
        if self.feature is None:
            return {}
        survey = Survey.of(self.tree, self.node)
        thresholds, gains = survey.curve(self.feature)
        real = thresholds < np.nanmax(self.tree.search.columns.cells[self.feature][survey.rows])
        return {
            "thresholds": thresholds[real],
            "gains": gains[real] * self.tree.nodes.weight[self.node],
        }


class _Ending(NamedTuple):
    model: NewtonTree
    focus: tuple[()] = ()
    detail: Mapping[str, Array] = {}

    @property
    def values(self) -> Mapping[str, Any]:
        tree = self.model
        scores = -tree.search.criterion.impurity(tree.nodes.summary.T)
        values = {"scores": float(scores[tree.is_leaf].sum()), "root": float(scores[0])}
        return values | {"leaves": tree.n_leaves, "total": float(tree.gains[tree.is_cut].sum())}


def _split(visit: Visit, feature: int) -> Phase:
    columns, tests, node = visit.tree.search.columns, visit.tree.nodes.tests, visit.node
    if not columns.gappy[feature]:
        return _SPLIT
    if tests.threshold[node] == np.inf:
        return _PARTED
    if not np.isnan(columns.cells[feature].take(visit.focus)).any():
        return _SPLIT
    sides = _ONLY_SIDE if visit.values["other_gain"] is None else _MISSING
    return sides[int(tests.missing_left[node])]


_PARTED = _SPLIT.but(
    sentence=N_(
        "Node {number} parts the rows that lack {feature:feature} from the rest, and gains {gain}."
    )
)


def tell(tree: NewtonTree, known: Mapping[str, float], budget: int, wanted: bool) -> Run:
    """The steps that grew a tree, or only the last. Too large a tree loses its sweeps first."""
    nodes, size = tree.nodes, 1
    if wanted and 2 * len(nodes) + 2 <= budget:
        light = nodes.summary[0, 2] < known["lightest"] * (1 - 1e-9)
        start = _TOO_LIGHT.but(kind="start", line=0, action=_START.action) if light else _START
        yield Step(start, Visit(tree, known, 0, 1, 0))
        fine = (SWEEPS_SHOWN + 2) * len(nodes) <= budget
        columns = nodes.arity, nodes.stop, nodes.tests.feature, nodes.usable
        for node, (arity, stop, best, usable) in enumerate(
            zip(*(c.tolist() for c in columns), strict=True)
        ):
            for feature, can_cut in enumerate(usable if fine else ()):
                if can_cut and (len(usable) <= SWEEPS_SHOWN or feature == best):
                    yield Step(_SWEEP, Visit(tree, known, node, size, node, feature))
            if arity:
                size += arity
                visit = Visit(tree, known, node, size, node + 1, best)
                yield Step(_split(visit, best), visit)
            else:
                yield Step(
                    _TOO_LIGHT if light else _LEAVES[stop], Visit(tree, known, node, size, node + 1)
                )
        for time, node in enumerate(np.flatnonzero(tree.pruned)[::-1].tolist(), 1):
            yield Step(_PRUNE, Visit(tree, known, node, size, size, None, time))
    yield Step(_DONE, _Ending(tree), size=nodes.bytes)
