"""One node looked at closely: every number behind its choice, worked out when it is asked for."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algorithms.core.arrays import Array
from algorithms.trees.addends import by_node
from algorithms.trees.columns import Kind
from algorithms.trees.frontier import Frontier, Scorer, Sweep
from algorithms.trees.impurity import TIE, TINY, Measure, entropy
from algorithms.trees.model import Tree
from algorithms.trees.nodes import Tests, project
from algorithms.trees.search import Cuts, midpoint


@dataclass(frozen=True, eq=False)
class Trial:
    """A node cut on one feature. Impurities are those of the rows that have its value."""

    test: Tests
    known: Array
    branches: Array
    """The criterion's summaries of those rows, and of each branch as a column."""
    weights: Array
    impurities: Array
    """Of each branch."""
    impurity: float
    rho: float
    """Those rows' share of the node's weight."""

    @property
    def score(self) -> float:
        """The branches' mean impurity."""
        return float(self.weights @ self.impurities / self.weights.sum())

    @property
    def gain(self) -> float:
        fall = self.impurity - self.score
        return self.rho * fall if abs(fall) > TIE * abs(self.impurity) else 0.0

    def under(self, measure: Measure) -> "Trial":
        """The same cut of some classes, by another impurity."""
        impurity = float(measure.cost(self.known[:, None])[0] / self.weights.sum())
        impurities = measure.cost(self.branches) / (self.weights + TINY)
        return replace(self, impurity=impurity, impurities=impurities)

    @property
    def portions(self) -> Array:
        """The weight of each branch, and lastly of the rows that lack the value."""
        return np.append(self.weights, self.weights.sum() * (1 / self.rho - 1))

    @property
    def intrinsic(self) -> float:
        return float(entropy(self.portions[:, None])[0] / self.portions.sum())

    @property
    def ratio(self) -> float:
        return self.gain / (self.intrinsic + TINY)


class Survey:
    def __init__(self, tree: Tree, node: int) -> None:
        self.nodes, self.search, self.node = tree.nodes, tree.search, node
        data = self.search.columns.data
        weights = data.weights if tree.weights is None else tree.weights
        active = data.active if tree.weights is None else np.flatnonzero(weights)
        self.rows, self.fractions = tree.reaching(node, data.X, active)
        self.weights = weights.take(self.rows) * self.fractions
        self._trials: dict[int, Trial | None] = {}
        self._sweeps: dict[int, Sweep] = {}

    @staticmethod
    def of(tree: Tree, node: int) -> "Survey":
        """The last one is kept, because neighbouring steps are about the same node."""
        memo = tree.search.columns.memo
        last = memo.get("survey")
        if last is None or last.nodes is not tree.nodes or last.node != node:
            memo["survey"] = last = Survey(tree, node)
        return last

    @cached_property
    def scorer(self) -> Scorer:
        one, summary = np.zeros(1, np.intp), self.nodes.summary[self.node][:, None]
        sizes = np.array([len(self.rows)])
        return self.search.scorer(Frontier(self.rows, self.weights, sizes, summary, one, one))

    @property
    def _normal(self) -> Array:
        return self.nodes.tests.normal[[self.node]]

    def _sweep(self, feature: int) -> Sweep:
        if feature not in self._sweeps:
            search = self.search
            if search.kinds[feature] == Kind.SLANT:
                ranks = search.slanted_ranks(self.scorer, self._normal)
            else:
                ranks = search.columns.ranks[feature].take(self.rows)[None]
            self._sweeps = {feature: self.scorer.sweep(ranks, search.gappy)}
        return self._sweeps[feature]

    def curve(self, feature: int) -> tuple[Array, Array]:
        """Every threshold that a feature allows, and the gain of cutting there."""
        columns, sweep = self.search.columns, self._sweep(feature)
        if self.search.kinds[feature] == Kind.SLANT:
            values = project(columns.cells, self.rows, self._normal, self.scorer.node)
        else:
            values = columns.cells[feature].take(self.rows)
        values, at = values.take(sweep.places[0]), (sweep.cost[0] < np.inf).nonzero()[0]
        thresholds, edges = midpoint(values[at], values[at + 1]), columns.edges.get(feature)
        if edges is not None:
            thresholds = edges.take(edges.searchsorted(values[at]), mode="clip")
        return thresholds, self._gains(sweep, sweep.cost[0, at])

    def trial(self, feature: int) -> Trial | None:
        """The feature's best cut, if it has any."""
        if feature not in self._trials:
            self._trials[feature] = None
            if self.nodes.usable[self.node, feature]:
                cuts = Cuts(self.search.features, 1)
                cuts.normal = self._normal if self.search.rules.slanted else None
                if feature in self.search.grouped:
                    self.search.categories(self.scorer, cuts, feature)
                self._trials[feature] = self._best(cuts, feature, self._sweep(feature))
        return self._trials[feature]

    def along(self, normal: Array) -> Trial | None:
        """The best slanted cut in any direction."""
        search, cuts = self.search, Cuts(self.search.features, 1)
        cuts.normal = normal[None]
        sweep = self.scorer.sweep(search.slanted_ranks(self.scorer, cuts.normal))
        return self._best(cuts, search.features - 1, sweep) if sweep.cost.min() < np.inf else None

    def gains_along(self, normals: Array) -> Array:
        """Only what the best cut gains in each direction; −∞ where there is none."""
        ranks = [self.search.slanted_ranks(self.scorer, normal[None]) for normal in normals]
        sweep = self.scorer.sweep(np.concatenate(ranks))
        return self._gains(sweep, sweep.cost.min(axis=1))

    def _gains(self, sweep: Sweep, costs: Array) -> Array:
        return (sweep.before.item(0) - costs) * self.scorer.unit / self.nodes.weight[self.node]

    def _best(self, cuts: Cuts, feature: int, sweep: Sweep) -> Trial:
        search, scorer = self.search, self.scorer
        question = search.question(scorer, cuts, np.array([feature]), scorer.cut(sweep))
        return self._tried(search.tests(question))

    @cached_property
    def made(self) -> Trial:
        """The cut that the node really has."""
        return self._tried(Tests(*(array[[self.node]] for array in self.nodes.tests)))

    @cached_property
    def own_choice(self) -> Trial:
        """The cut that it would have if none were forced on it."""
        cuts = Cuts(self.search.features, 1)
        for feature in range(self.search.features):
            if trial := self.trial(feature):
                cuts.gain[feature] = trial.gain * self.nodes.weight[self.node] / self.scorer.unit
                cuts.intrinsic[feature] = trial.intrinsic
        return self.trial(int(self.search.choose(self.scorer, cuts)[0][0])) or self.made

    @cached_property
    def mean_gain(self) -> float:
        """Over the features that can cut the node."""
        trials = map(self.trial, range(self.search.features))
        return float(np.mean([trial.gain for trial in trials if trial] or [0.0]))

    def branches(self, test: Tests) -> Array:
        """Where a question sends each of ``rows``; −1 for one that is shared out."""
        at = np.zeros(len(self.rows), np.intp)
        branch = test.branches(self.search.columns.cells, self.rows, at, self.search.gappy)
        if self.search.criterion.learns_direction:
            branch[branch < 0] = not test.missing_left[0]
        return branch

    def _tried(self, test: Tests) -> Trial:
        criterion, branch = self.search.criterion, self.branches(test)
        rows, weights, rho = self.rows, self.weights, 1.0
        known, count = self.nodes.summary[self.node][:, None], self.search.arity[test.feature[0]]
        if not (has := branch >= 0).all():
            rows, weights, branch = rows[has], weights[has], branch[has]
            known = criterion.summaries(rows, weights, np.array([len(rows)]))
            rho = float(weights.sum() / self.weights.sum())
        branches = criterion.summaries(*by_node(rows, weights, branch, int(count)))
        sizes = criterion.weight(branches)
        impurities = np.where(sizes > 0, criterion.impurity(branches), 0) / (sizes + TINY)
        impurity = float(criterion.impurity(known)[0] / sizes.sum())
        return Trial(test, known[:, 0], branches, sizes, impurities, impurity, rho)
