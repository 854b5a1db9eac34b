"""What a tree's cuts are scored by.

Sums have shape (statistics, ...). A cost is impurity × weight: in that form the branches of a cut
simply add, and a nearly pure node loses no precision.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array, at_least, at_most
from algorithms.core.i18n import N_
from algorithms.core.wording import number
from algorithms.trees.addends import Addends, Deviations, Groups

TIE = 1e-12
"""Scores within this share of a node's impurity are equal."""
TINY = 1e-300
_FEW = 3
"""Up to so many classes, it is quickest to pass over the rows once for each."""
_WRITTEN = 6
"""A longer sum is cut short with an ellipsis."""


def written(terms: list[str], sign: str) -> str:
    return f" {sign} ".join(terms if len(terms) <= _WRITTEN else [*terms[:3], "…", terms[-1]])


def gini(counts: Array) -> Array:
    """1 − Σp², as the chance that two draws differ."""
    if len(counts) == 2:
        total, pairs = counts[0] + counts[1], counts[0] * counts[1]
        pairs *= 2
    else:
        total = counts.sum(axis=0)
        pairs = np.einsum("k...,k...->...", counts, total - counts)
    total += TINY
    pairs /= total
    return pairs


def entropy(counts: Array) -> Array:
    """−Σp log₂p."""
    logs = counts / (counts.sum(axis=0) + TINY)
    np.log2(at_least(logs, TINY), out=logs)
    return 0.0 - np.einsum("k...,k...->...", counts, logs)


def error(counts: Array) -> Array:
    """1 − max p."""
    return counts.sum(axis=0) - counts.max(axis=0)


class Measure(NamedTuple):
    cost: Callable[[Array], Array]
    title: str
    symbol: str
    definition: str
    """LaTeX."""
    pattern: str
    term: str
    """Together they write out the arithmetic, with a term for each class's share."""

    def arithmetic(self, counts: Array) -> str:
        shares = [f"{number(c)}/{number(counts.sum())}" for c in np.sort(counts)[::-1] if c]
        terms = [self.term.format(share) for share in shares[: 1 if self.cost is error else None]]
        return self.pattern.format(written(terms, "−")) if terms else "0"


# fmt: off
MEASURES = {
    "gini": Measure(gini, N_("Gini index"), "Gini", r"1 - \sum_k p_k^2", "1 − {}", "({})²"),
    "entropy": Measure(
        entropy, N_("Entropy"), "Ent", r"-\sum_k p_k \log_2 p_k", "−{}", "{0} log₂({0})"
    ),
    "error": Measure(error, N_("Misclassification"), "Err", r"1 - \max_k p_k", "1 − {}", "{}"),
}
# fmt: on


class Criterion:
    """A new one needs ``statistics``, whose first is the row's weight, ``cost`` and ``output``.

    A node's *summary* is by default the sums of its rows' statistics. ``weights`` of ``None`` are
    all 1.
    """

    symbol = ""
    definition = ""
    least_gain: float | None = None
    """A cut must lower the cost by more than this."""
    learns_direction = False
    """Rows that lack a value all take the better side, instead of being shared out."""
    stacked = 0
    """How many trees it has targets for, end to end, if each has its own. Their rows are then
    numbered end to end too."""

    def statistics(self, rows: Array, weights: Array | None) -> Array:
        raise NotImplementedError

    def cost(self, sums: Array) -> Array:
        """Infinite for a branch that is not allowed. ``pure`` must stop any such node."""
        raise NotImplementedError

    def output(self, summary: Array) -> Array:
        """What each node predicts, along the first axis."""
        raise NotImplementedError

    def weight(self, sums: Array) -> Array:
        return sums[0]

    def summarise(self, groups: Groups) -> Array:
        return groups.sums(self.statistics(groups.rows, groups.weights)).astype(float)

    def summaries(self, rows: Array, weights: Array | None, sizes: Array) -> Array:
        """Of nodes with so many of ``rows`` each. That of an empty one is all zeros."""
        if np.count_nonzero(sizes) == len(sizes):
            return self.summarise(Groups.of(rows, weights, sizes))
        filled = self.summarise(Groups.of(rows, weights, sizes[sizes > 0]))
        summary = np.zeros((len(filled), len(sizes)))
        summary[:, sizes > 0] = filled
        return summary

    def addends(self, groups: Groups, summary: Array, numeric: bool) -> Addends:
        """What to sum along a column. ``numeric`` says that only their ``costs`` will be used."""
        return Addends(groups, self.statistics(groups.rows, groups.weights), self.cost)

    def impurity(self, summary: Array) -> Array:
        """Each node's own cost."""
        return self.cost(summary)

    def pure(self, summary: Array) -> Array:
        """Whether each node is a leaf without looking at any cut."""
        return np.zeros(summary.shape[1], bool)

    def errors(self, summary: Array) -> Array:
        """What each node adds to the run's curve as a leaf."""
        return self.impurity(summary)

    def leaning(self, sums: Array) -> Array:
        """What to order a category's values by, from sums of shape (statistics, nodes, values)."""
        return sums[1] / (sums[-1 if len(sums) > 2 else 0] + TINY)

    def facts(self, summary: Array, branches: Array | None) -> Mapping[str, Any]:
        """Further fields for the sentences about one node and, if it is cut, its branches."""
        return {}


class Impurity(Criterion):
    """How mixed the classes are. The statistics are the weight of each class."""

    def __init__(self, name: str, y: Array, classes: int, whole: bool) -> None:
        """``whole`` promises that all weights are counts of rows, so that every sum is exact."""
        self.measure, self.y, self.whole = MEASURES[name], y, whole
        self._codes = y.astype(np.int8)  # so that a million rows stay in the processor's cache
        self.symbol, self.definition = self.measure.symbol, self.measure.definition
        self._classes = np.arange(classes, dtype=np.int8)[:, None]
        # Under this measure most cuts gain nothing, and would only peel off a point at a time.
        self.least_gain = 0.0 if name == "error" else None

    def cost(self, sums: Array) -> Array:
        return self.measure.cost(sums if self.whole else np.abs(sums))

    def output(self, summary: Array) -> Array:
        return (summary / (summary.sum(axis=0) + TINY)).T

    def weight(self, sums: Array) -> Array:
        return sums.sum(axis=0)

    def statistics(self, rows: Array, weights: Array | None) -> Array:
        return self._weighed(self._codes.take(rows) == self._classes, weights)

    def _weighed(self, own: Array, weights: Array | None) -> Array:
        if weights is None:
            return own.astype(np.int32)
        return own * (weights.astype(np.int32) if self.whole else weights)

    def summarise(self, groups: Groups) -> Array:
        if (classes := len(self._classes)) <= _FEW:
            return super().summarise(groups)
        sums = np.bincount(self._cells(groups), groups.weights, classes * len(groups.sizes))
        return sums.reshape(-1, classes).T.astype(float, "C")

    def _cells(self, groups: Groups) -> Array:
        """Each row's place in a table of shape (nodes, classes)."""
        firsts = np.arange(0, len(groups.sizes) * len(self._classes), len(self._classes))
        return groups.spread(firsts) + self._codes.take(groups.rows)

    def addends(self, groups: Groups, summary: Array, numeric: bool) -> Addends:
        weights = groups.weights
        if len(summary) <= _FEW:
            own = self._codes.take(groups.rows) == self._classes
        else:  # a node holds few of the classes, so each numbers its own afresh
            numbers = np.add.accumulate(summary.T > 0, 1, np.int8)
            own = numbers.take(self._cells(groups)) == self._classes[: numbers[:, -1].max()] + 1
        if self.whole or weights is None:
            return Addends(groups, self._weighed(own, weights), self.cost)
        unit = summary.sum(axis=0)  # or the products of a light node's weights could underflow
        return Addends(groups, own * (weights / groups.spread(unit)), self.cost, unit)

    def pure(self, summary: Array) -> Array:
        return np.add.reduce(summary > 0) <= 1

    def errors(self, summary: Array) -> Array:
        return error(summary)

    def leaning(self, sums: Array) -> Array:
        commonest = sums.sum(axis=2).argmax(axis=0)
        return sums[commonest, np.arange(len(commonest))] / (sums.sum(axis=0) + TINY)

    def facts(self, summary: Array, branches: Array | None) -> Mapping[str, Any]:
        return {"arithmetic": self.measure.arithmetic(summary)}


class SquaredError(Criterion):
    """A node's summary is its weight, its mean and its sum of squares about that mean."""

    symbol = "MSE"
    definition = r"\frac{1}{|D|} \sum_{i \in D} (y_i - \bar y)^2"

    def __init__(self, y: Array) -> None:
        self.y, self.stacked = y.ravel(), len(y) * (y.ndim > 1)

    def cost(self, sums: Array) -> Array:
        """Less the sum of squares, which no cut changes. Weights here are shares of a node."""
        below = np.negative(sums[0])
        return np.divide(np.square(sums[1]), at_most(below, -1e-15), out=below)

    def output(self, summary: Array) -> Array:
        return summary[1]

    def _centred(self, groups: Groups, weight: Array) -> tuple[Array, Array]:
        """Each row's deviation from its node's mean, and those means."""
        y = self.y.take(groups.rows)
        origin = y.take(groups.starts)
        y -= groups.spread(origin)  # measured from one of its own, equal targets have no spread
        shift = groups.sums(y if groups.weights is None else y * groups.weights) / weight
        y -= groups.spread(shift)
        return y, origin + shift

    def summarise(self, groups: Groups) -> Array:
        weights = groups.weights
        weight = groups.sizes.astype(float) if weights is None else groups.sums(weights)
        y, mean = self._centred(groups, weight)
        y *= y if weights is None else y * weights
        return np.array([weight, mean, groups.sums(y)])

    def addends(self, groups: Groups, summary: Array, numeric: bool) -> Addends:
        weight, unit, weights = summary[0], summary[2] + TINY, groups.weights
        pulls = self._centred(groups, weight)[0]
        if weights is not None:
            pulls *= weights
        if numeric:
            return Deviations(groups, pulls, weight, unit)
        amounts = np.array([np.ones(len(pulls)) if weights is None else weights, pulls])
        amounts /= groups.spread(np.array([weight, np.sqrt(weight) * np.sqrt(unit)]))
        return Addends(groups, amounts, self.cost, unit, summary[2] / unit)

    def impurity(self, summary: Array) -> Array:
        return summary[2]

    def pure(self, summary: Array) -> Array:
        return summary[2] == 0

    def facts(self, summary: Array, branches: Array | None) -> Mapping[str, Any]:
        weight, mean, squares = summary.tolist()
        return {"mean": mean, "arithmetic": f"{number(squares)}/{number(weight)}"}
