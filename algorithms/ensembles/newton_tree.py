"""XGBoost's tree, scored by the sums of the loss's first and second derivatives."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from algorithms.core.arrays import Array
from algorithms.trees.addends import QUANTA, Addends, Groups
from algorithms.trees.impurity import Criterion
from algorithms.trees.model import ValueTree
from algorithms.trees.search import midpoint

LEAST_GAIN = 1e-6
FLATTEST = 1e-16
"""These two are the xgboost library's."""


def _cost(reg_lambda: float, lightest: float, sums: Array) -> Array:
    G, H = sums[0], sums[1]
    cost = np.subtract(-reg_lambda, H)
    np.divide(G, cost, cost)
    cost *= G
    np.putmask(cost, H < lightest, np.inf)
    return cost


class SecondOrder(Criterion):
    """A node's summary is its weight, G and H."""

    learns_direction = True
    least_gain = LEAST_GAIN

    def __init__(
        self, g: Array, h: Array, weights: Array, reg_lambda: float, min_child_weight: float
    ) -> None:
        """``g`` and ``h`` may have a row for each of several trees. The rows' ``weights`` are
        given once, here, since no row is ever shared out."""
        self.stacked, self.reg_lambda = len(g) * (g.ndim > 1), reg_lambda
        self._derivatives = np.array([g * weights, h * weights]).reshape(2, -1)
        self._rounding = 1e-15 * float(np.maximum.reduce(np.abs(g), None))
        self._lightest = max(min_child_weight * (1 - 1e-9), FLATTEST / 2 * (not reg_lambda))
        self._lightest = self._lightest or -np.inf

    def summarise(self, groups: Groups) -> Array:
        summary = np.empty((3, len(groups.sizes)))
        summary[0] = groups.sizes if groups.weights is None else groups.sums(groups.weights)
        summary[1:] = groups.sums(self._derivatives.take(groups.rows, 1))
        G = summary[1]
        G[np.abs(G) < self._rounding * summary[0]] = 0
        return summary

    @cached_property
    def _whole(self) -> tuple[Array, Callable[[Array], Array], float]:
        """g and h as whole numbers, the cost of their sums, and its unit."""
        sizes = np.add.reduce(np.abs(self._derivatives), 1).tolist()
        g, h = (2.0 ** math.frexp(max(size, 1e-100))[1] / QUANTA for size in sizes)
        scaled = self._derivatives / np.array([[g], [h]])
        np.ceil(scaled[1], scaled[1])  # so that no side is quite flat
        cost = partial(_cost, max(self.reg_lambda / h, 1e-20), self._lightest / h)
        return scaled.astype(np.int64), cost, g / h * g

    def addends(self, groups: Groups, summary: Array, numeric: bool) -> Addends:
        amounts, cost, unit = self._whole
        return Addends(groups, amounts.take(groups.rows, 1), cost, unit)

    def impurity(self, summary: Array) -> Array:
        """−G²/(H + λ), twice what the best weight does to the objective."""
        return summary[-2] / np.minimum(-self.reg_lambda - summary[-1], -FLATTEST) * summary[-2]

    def cost(self, sums: Array) -> Array:
        return np.where(sums[-1] < self._lightest, np.inf, self.impurity(sums))

    def pure(self, summary: Array) -> Array:
        return summary[2] < 2 * self._lightest

    def output(self, summary: Array) -> Array:
        _weight, G, H = summary
        return np.where(H < self._lightest, 0, -G / np.maximum(H + self.reg_lambda, FLATTEST))


@dataclass(frozen=True, eq=False)
class NewtonTree(ValueTree):
    """Each leaf holds its weight w, before shrinkage."""

    @cached_property
    def gains(self) -> Array:
        """Of every node that has been, or will be, cut."""
        costs = self.search.criterion.impurity(self.nodes.summary.T)
        return costs - self.nodes.over_children(costs)


def quantile_edges(values: Array, order: Array, masses: Array, bins: int) -> Array:
    """Thresholds that part a column, sorted by ``order``, into bins of about equal mass."""
    order = order[masses.take(order) > 0]
    rising, reached = values.take(order), masses.take(order).cumsum()
    rises = np.flatnonzero(rising[1:] > rising[:-1])
    if len(rises) >= bins:
        wanted = reached[-1] * np.arange(1, bins) / bins * (1 - 1e-12)
        rises = np.unique(rises.take(reached[rises].searchsorted(wanted), mode="clip"))
    return midpoint(rising[rises], rising[rises + 1])


def pruned(tree: NewtonTree, gamma: float) -> NewtonTree:
    """With the cuts that gain less than γ undone, from the bottom up."""
    nodes, count = tree.nodes, tree.size
    kept = (nodes.arity > 0) & (tree.gains >= gamma)
    for level in nodes.levels[:0:-1]:
        kept[nodes.parent[level][kept[level]]] = True
    undone = np.flatnonzero((nodes.arity > 0) & ~kept)[::-1]
    times = np.full(count, count + 1)
    times[undone] = np.arange(1, len(undone) + 1)
    return replace(tree, pruned_at=times, time=len(undone))
