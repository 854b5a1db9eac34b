"""Scores the cuts of every node at one depth together, so that numpy does the looping."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.trees.impurity import Criterion

TIE = 1e-12
"""Scores within this share of a node's impurity are equal."""


def midpoint(low: Array, high: Array) -> Array:
    """A threshold with ``low <= t < high``, even between neighbouring floats."""
    middle = (low + high) / 2
    return np.where(middle < high, middle, low)


class Cuts(NamedTuple):
    """The best cut of each node along one feature. Where there is none, ``score`` is infinite."""

    score: Array
    """The weighted mean impurity of the two sides."""
    low: Array
    high: Array
    """The values on either side of the threshold."""
    size: Array
    """How many rows go left."""


@dataclass(frozen=True, eq=False)
class Frontier:
    """Nodes waiting to be cut. ``order[f]`` lists their rows, node after node, each sorted by f."""

    data: Data
    criterion: Criterion
    min_leaf: int
    order: list[Array]
    nodes: Array
    sizes: Array
    counts: Array
    """The weight of each class in each node, shape (classes, nodes)."""

    @classmethod
    def single(
        cls, data: Data, criterion: Criterion, min_leaf: int, rows: Array, features: Iterable[int]
    ) -> "Frontier":
        """One node that holds ``rows``. Only the given features can be swept."""
        order = [rows] * data.features
        for feature in features:
            order[feature] = rows.take(data.X[:, feature].take(rows).argsort())
        counts = np.bincount(data.y[rows], data.weights[rows], len(data.classes))
        return cls(
            data, criterion, min_leaf, order, np.array([0]), np.array([len(rows)]), counts[:, None]
        )

    @cached_property
    def starts(self) -> Array:
        return self.sizes.cumsum() - self.sizes

    @cached_property
    def totals(self) -> Array:
        return self.counts.sum(axis=0)

    @cached_property
    def impurity(self) -> Array:
        return self.criterion.measure(self.counts, self.totals) / self.totals

    @property
    def identical(self) -> Array:
        """Whether each node's rows are the same in every feature."""
        X, ends = self.data.X, self.starts + self.sizes - 1
        return np.all(
            [X[r[self.starts], f] == X[r[ends], f] for f, r in enumerate(self.order)], axis=0
        )

    @cached_property
    def _rows_each_side(self) -> tuple[Array, Array, Array]:
        """For a cut after each position: rows to its left and right, and whether too few."""
        left = np.arange(1.0, len(self.order[0]) + 1) - self.starts.repeat(self.sizes)
        right = self.sizes.repeat(self.sizes) - left
        cramped = right < self.min_leaf
        if self.min_leaf > 1:
            cramped |= left < self.min_leaf
        return left, right, cramped

    def sweep(self, feature: int) -> tuple[Array, Array, Array]:
        """The sorted values, the cost of a cut after each, and each node's weight in that unit."""
        data, rows, counts, unit = self.data, self.order[feature], self.counts, self.totals
        values = data.X[:, feature].take(rows)
        n_left, n_right, cramped = self._rows_each_side
        amounts = data.y.take(rows) == np.arange(len(counts))[:, None]
        if data.weighted:  # as shares of each node, so that a light node keeps its precision
            amounts = amounts * (data.weights.take(rows) / unit.repeat(self.sizes))
            counts, unit = counts / unit, np.ones(len(unit))
        else:  # whole numbers, so every sum is exact
            amounts, counts = amounts.astype(np.int32), counts.astype(np.int32)
        amounts[:, self.starts[1:]] -= counts[:, :-1]  # makes the running sums restart at each node
        left = amounts.cumsum(axis=1, out=amounts).astype(float, copy=False)
        right = (counts * 1.0).repeat(self.sizes, axis=1)
        right -= left
        if data.weighted:
            left, right = np.abs(left), np.abs(right)
            n_left, n_right = left.sum(axis=0), right.sum(axis=0)
        cost = self.criterion.measure(left, n_left + 1e-300)
        cost += self.criterion.measure(right, n_right + 1e-300)
        blocked = cramped.copy()
        blocked[:-1] |= values[1:] == values[:-1]
        cost[blocked] = np.inf
        return values, cost, unit

    def best(self, feature: int) -> Cuts:
        """Of tied cuts, the one with the lowest threshold."""
        values, cost, unit = self.sweep(feature)
        enough = np.minimum.reduceat(cost, self.starts) + TIE * self.impurity * unit
        good = (cost <= enough.repeat(self.sizes)).nonzero()[0]
        at = good[good.searchsorted(self.starts)]
        return Cuts(cost[at] / unit, values[at], values[at + 1], at - self.starts + 1)

    def children(self, features: Array, left_sizes: Array) -> tuple[Array, Array, Array]:
        """Cut each node. Returns the rows child by child, and each child's size and counts."""
        rows, chosen = self.order[0], features.repeat(self.sizes)
        for feature in range(1, len(self.order)):
            rows = np.where(chosen == feature, self.order[feature], rows)
        sizes = np.column_stack([left_sizes, self.sizes - left_sizes]).ravel()
        child, classes = np.arange(len(sizes)).repeat(sizes), len(self.counts)
        weights = self.data.weights.take(rows) if self.data.weighted else None
        counts = np.bincount(
            child * classes + self.data.y.take(rows), weights, len(sizes) * classes
        )
        return rows, sizes, counts.reshape(-1, classes)

    def descend(
        self, rows: Array, sizes: Array, counts: Array, nodes: Array, growing: Array
    ) -> "Frontier":
        """The next depth: the ``growing`` ones of ``children``, all left ones then all right ones.

        Filtering keeps every feature's order, so nothing is ever sorted twice.
        """
        side = np.arange(len(sizes)) & 1
        fate = np.empty(len(self.data.X), np.int8)
        fate[rows] = np.where(growing, side, 2).astype(np.int8).repeat(sizes)
        order = []
        for sorted_rows in self.order:
            fates = fate.take(sorted_rows)
            order.append(np.concatenate([sorted_rows.compress(fates == s) for s in (0, 1)]))
        kept = np.concatenate([(growing & (side == s)).nonzero()[0] for s in (0, 1)])
        return replace(
            self, order=order, nodes=nodes[kept], sizes=sizes[kept], counts=counts[kept].T * 1.0
        )
