"""Nodes that wait to be cut, held together so that numpy does the looping over them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.trees.addends import Groups
from algorithms.trees.columns import Columns
from algorithms.trees.impurity import TIE, TINY, Criterion, entropy

_MANY = 200
"""With fewer repeated values than this, leaving their cuts unscored saves nothing."""


class Frontier(NamedTuple):
    """``rows`` and ``weights`` run node after node. A row may be in several nodes."""

    rows: Array
    weights: Array | None
    """``None`` if all are 1."""
    sizes: Array
    summary: Array
    """The criterion's, shape (statistics, nodes)."""
    ids: Array
    roots: Array

    @classmethod
    def joined(cls, parts: Sequence["Frontier"]) -> "Frontier":
        if len(parts) == 1:
            return parts[0]
        rows, weights, *rest = zip(*parts, strict=True)
        together = None if weights[0] is None else np.concatenate(weights)
        return cls(np.concatenate(rows), together, *(np.concatenate(a, axis=-1) for a in rest))

    def only(self, chosen: Array) -> "Frontier":
        """The nodes marked in ``chosen``."""
        rows, weights, sizes, summary, ids, roots = self
        inside = chosen.repeat(sizes)
        return Frontier(
            rows[inside],
            None if weights is None else weights[inside],
            sizes[chosen],
            summary.compress(chosen, 1),
            ids[chosen],
            roots[chosen],
        )

    def parts(self, most_rows: int, most_nodes: int) -> Iterator["Frontier"]:
        """Runs of nodes small enough for the processor's cache. A larger node is alone."""
        if len(self.rows) <= most_rows and len(self.sizes) <= most_nodes:
            yield self
            return
        ends, first, start = self.sizes.cumsum(), 0, 0
        while first < len(ends):
            last = int(ends.searchsorted(start + most_rows, "right"))
            last = min(max(last, first + 1), first + most_nodes)
            span = slice(start, int(ends[last - 1]))
            weights = None if self.weights is None else self.weights[span]
            yield Frontier(self.rows[span], weights, *(a[..., first:last] for a in self[2:]))
            first, start = last, span.stop


class Sweep(NamedTuple):
    """Some columns, each sorted within every node, and a cut after each position."""

    places: Array
    """Positions in the frontier's rows, shape (columns, rows)."""
    cost: Array
    """Infinite where no cut is allowed."""
    before: Array
    """For each node, the cost that a cut's is compared with."""
    sides: Array | None
    """The sums of the known rows, shape (statistics, 2, columns, rows), if they were needed."""
    missing_left: Array | None

    @staticmethod
    def joined(parts: Sequence["Sweep"]) -> "Sweep":
        """Enough of them to find a ``Cut`` in."""
        if len(parts) == 1:
            return parts[0]
        places, cost, before, _sides, left = zip(*parts, strict=True)
        went = None if left[0] is None else np.concatenate(left)
        return Sweep(np.concatenate(places), np.concatenate(cost), before[0], None, went)


class Cut(NamedTuple):
    """Each node's best threshold along one column, which may differ from node to node."""

    places: Array
    last_left: Array
    first_right: Array
    """Positions in ``places``, on either side of the threshold."""
    missing_left: Array | None


class Scorer:
    """Scores cuts of one frontier's nodes. Its costs and gains are in each node's ``unit``."""

    def __init__(
        self, part: Frontier, columns: Columns, criterion: Criterion, min_leaf: int, numeric: bool
    ) -> None:
        """``numeric`` promises that every cut is a threshold and every cell is known."""
        self.part, self.columns, self.criterion, self.min_leaf = part, columns, criterion, min_leaf
        rows, weights, sizes, summary, _ids, _roots = part
        self.sizes, self.ends = sizes, np.add.accumulate(sizes)
        self.starts = self.ends - sizes
        self.rows = rows % columns.length if criterion.stacked else rows
        self.groups = Groups(rows, weights, sizes, self.starts)
        self.addends = addends = criterion.addends(self.groups, summary, numeric)
        self.unit, self.slack = addends.unit, TIE * np.abs(addends.impurity)
        self._keys = self._positions = np.arange(len(rows))
        if len(sizes) > 1:
            step = 1 << columns.row_bits + columns.rank_bits
            self._keys = np.arange(0, len(sizes) * step, step).repeat(sizes) + self._positions

    @cached_property
    def node(self) -> Array:
        """Of each row."""
        return np.arange(len(self.sizes)).repeat(self.sizes)

    def sweep(
        self, ranks: Array, gappy: bool = False, repeats: bool = True, sides: bool = False
    ) -> Sweep:
        """``ranks``, of shape (columns, rows) and shifted like the columns' own, is used up.

        ``repeats`` says that some of them may be equal, and ``sides`` asks for those sums.
        """
        addends, bits, missing = self.addends, self.columns.row_bits, self.columns.missing
        ranks += self._keys
        ranks.sort()
        places, limits = ranks & (1 << bits) - 1, self.ends
        present, level = ranks & missing != missing if gappy else None, None
        if repeats:
            flat = np.right_shift(ranks, bits, ranks).ravel()
            level = flat[1:] == flat[:-1]
        if present is not None:
            sweep, limits = self._with_gaps(places, present)
        elif sides:
            sums = addends.sides(places)
            sweep = Sweep(places, np.add(*addends.cost(sums)), addends.before, sums, None)
        elif level is not None and np.count_nonzero(level) > 0.9 * len(level) + _MANY:
            at, level = (~level).nonzero()[0], None  # few values, and so few cuts to score
            sweep = Sweep(places, np.full(places.shape, np.inf), addends.before, None, None)
            sweep.cost.put(at, addends.costs_at(places, at))
        else:
            sweep = Sweep(places, addends.costs(places), addends.before, None, None)

        cost = sweep.cost
        if level is not None:
            np.putmask(cost.ravel()[:-1], level, np.inf)
        if gappy or self.min_leaf > 1:
            cramped = self._positions >= self.groups.spread(limits - self.min_leaf)
            cramped |= self._positions < self.groups.spread(self.starts + (self.min_leaf - 1))
            np.copyto(cost, np.inf, where=cramped)
        else:
            cost[:, limits - 1] = np.inf
        return sweep

    def _with_gaps(self, places: Array, present: Array) -> tuple[Sweep, Array]:
        """Also the position at which each node's rows that a cut may part come to an end."""
        cost, spread = self.addends.cost, self.groups.spread
        sides, known, lost = self.addends.known_sides(places, present)
        limits = self.starts + np.add.reduceat(present, self.starts, axis=1)
        if not self.criterion.learns_direction:
            return Sweep(places, np.add(*cost(sides)), cost(known), sides, None), limits
        alone, joined = cost(sides), cost(sides + spread(lost)[:, None])
        right, left = alone[0] + joined[1], joined[0] + alone[1]
        left[self._positions >= spread(limits - 1)] = np.inf
        sweep = Sweep(places, np.minimum(left, right), self.addends.before, sides, left < right)
        return sweep, np.minimum(limits + 1, self.ends)  # a cut may part the known from the missing

    def gains(self, sweep: Sweep) -> Array:
        """Of each node's best cut, shape (columns, nodes); −∞ where there is none."""
        return sweep.before - np.minimum.reduceat(sweep.cost, self.starts, 1)

    def _best(self, cost: Array, starts: Array) -> Array:
        """Flat positions in ``cost``. Of tied cuts, the one with the lowest threshold."""
        lowest = np.minimum.reduceat(cost, self.starts, -1)
        enough = lowest + (self.slack + TIE * np.abs(lowest))
        good = (cost <= self.groups.spread(enough)).ravel().nonzero()[0]
        return good.take(good.searchsorted(starts))

    def cut(self, sweep: Sweep, column: Array | None = None) -> Cut:
        """``column`` says which of the sweep's each node is cut along, if there are several."""
        places, cost, _before, _sides, left = sweep
        if column is None or len(places) == 1:
            last = self._best(cost[0], self.starts)
            return Cut(places[0], last, last + 1, None if left is None else left.take(last))
        chosen = self.groups.spread(column * places.shape[1]) + self._positions
        last = self._best(cost.take(chosen), self.starts)
        went = None if left is None else left.take(chosen.take(last))
        return Cut(places.take(chosen), last, last + 1, went)

    def branch_weights(self, sweep: Sweep) -> Array:
        """Of each node's best cut along each column, shape (2, columns, nodes)."""
        cost, sides = sweep.cost, sweep.sides
        assert sides is not None
        at = self._best(cost, self.starts + np.arange(0, cost.size, cost.shape[1])[:, None])
        return self.criterion.weight(sides.reshape(len(sides), 2, -1)[..., at])

    def intrinsic(self, branches: Array) -> Array:
        """The entropy of the branches' weights. Rows that lack the value count as one more."""
        whole = self.criterion.weight(self.addends.totals)
        lost = whole - branches.sum(axis=0)
        lost[lost < TIE * whole] = 0
        return entropy(np.abs(np.concatenate([branches, lost[None]]))) / whole + TINY
