"""The running sums that score every cut along a column, for many nodes at once.

They are kept as whole numbers, which add ten times as fast as floats. They are also exact, so one
sum can pass through all the nodes, and two cuts that part the rows alike tie to the last bit.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array

QUANTA = 2.0**61
"""What a node's amounts, taken without their signs, are scaled to add up to."""
_FAINTEST = 1e-280
_AT_ONCE = 8000
"""More sums than this are costed a side at a time, to stay in the processor's cache."""


class Groups(NamedTuple):
    """Some nodes' rows, node after node. A row may be in several nodes, and no node is empty."""

    rows: Array
    weights: Array | None
    """``None`` if all are 1."""
    sizes: Array
    starts: Array

    @staticmethod
    def of(rows: Array, weights: Array | None, sizes: Array) -> "Groups":
        return Groups(rows, weights, sizes, np.add.accumulate(sizes) - sizes)

    def sums(self, values: Array) -> Array:
        """For each node, along the last axis."""
        return np.add.reduceat(values, self.starts, -1, values.dtype)

    def spread(self, values: Array) -> Array:
        """Each node's value for each of its rows, in a form that broadcasts."""
        return values if len(self.sizes) == 1 else values.repeat(self.sizes, -1)


def by_node(
    rows: Array, weights: Array | None, node: Array, count: int
) -> tuple[Array, Array | None, Array]:
    """Rows and their weights put node after node, and the size of each of ``count`` nodes."""
    order = node << 32
    order += np.arange(len(node))
    order.sort()
    sizes = np.diff(order.searchsorted(np.arange(count + 1) << 32))
    order &= 0xFFFFFFFF
    return rows.take(order), None if weights is None else weights.take(order), sizes


class Addends:
    """Statistics of shape (statistics, rows), whose sums have a ``cost`` in each node's ``unit``.

    ``places``, below, lists the rows in some columns' orders, with shape (columns, rows).
    """

    def __init__(
        self,
        groups: Groups,
        amounts: Array,
        cost: Callable[[Array], Array],
        unit: Array | float = 1.0,
        impurity: Array | None = None,
    ) -> None:
        """``impurity`` is each node's own, if its ``cost`` leaves a part of that out."""
        self.groups, self.amounts, self.cost, self.unit = groups, amounts, cost, unit
        self.lanes, self._whole, self._quantum = len(amounts), amounts, None
        if amounts.dtype.kind == "f":
            self._quantum = (groups.sums(np.abs(amounts)) + _FAINTEST) / QUANTA
            self._whole = (amounts / groups.spread(self._quantum)).astype(np.int64)
        self._totals = groups.sums(self._whole)[:, None]
        self._bounds = _bounds(groups, self._totals)
        self.totals = self._of_nodes(self._totals)[:, 0]
        self.before = cost(self.totals)
        """For each node, the cost that a cut's is compared with."""
        self.impurity = self.before if impurity is None else impurity

    def _of_nodes(self, sums: Array) -> Array:
        return sums.astype(float) if self._quantum is None else sums * self._quantum[:, None]

    def _real(self, sums: Array) -> Array:
        """Overwrites running sums that are in quanta."""
        if self._quantum is not None:
            sums *= np.expand_dims(
                self.groups.spread(self._quantum), tuple(range(1, sums.ndim - 1))
            )
        return sums

    def _sides(self, ordered: Array, bounds: tuple[Array, Array]) -> Array:
        return self._real(_parted(ordered, *bounds).astype(float))

    def sides(self, places: Array) -> Array:
        """The sums up to and after each place, shape (statistics, 2, columns, rows)."""
        return self._sides(self._whole.take(places, 1), self._bounds)

    def known_sides(self, places: Array, present: Array) -> tuple[Array, Array, Array]:
        """``sides`` of only the rows that are ``present``. Then each node's sums of those rows and
        of the others, with shape (statistics, columns, nodes)."""
        ordered = self._whole.take(places, 1) * present
        known = self.groups.sums(ordered)
        sides = self._sides(ordered, _bounds(self.groups, known))
        return sides, self._of_nodes(known), self._of_nodes(self._totals - known)

    def costs_at(self, places: Array, at: Array) -> Array:
        """Of cuts after only some places, which are given as flat positions."""
        running, totals = self._whole.take(places, 1), self._totals[:, 0]
        np.add.accumulate(running, -1, running.dtype, running)
        node = self.groups.starts.searchsorted(at % places.shape[1], "right") - 1
        right = np.add.accumulate(totals, 1, totals.dtype).take(node, 1)
        right -= running.reshape(self.lanes, -1).take(at, 1)
        sides = np.stack([totals.take(node, 1) - right, right], 1).astype(float)
        if self._quantum is not None:
            sides *= self._quantum.take(node, 1)[:, None]
        return np.add(*self.cost(sides))

    def costs(self, places: Array) -> Array:
        """Of a cut after each place."""
        if places.size * self.lanes < _AT_ONCE:
            return np.add(*self.cost(self.sides(places)))
        running, (begins, ends) = self._whole.take(places, 1), self._bounds
        np.add.accumulate(running, -1, running.dtype, running)
        side = np.subtract(running, begins, np.empty(running.shape))
        costs = self.cost(self._real(side))
        costs += self.cost(self._real(np.subtract(ends, running, side)))
        return costs


def _bounds(groups: Groups, totals: Array) -> tuple[Array, Array]:
    """What the running sum has reached where each row's node begins, and where it ends."""
    reached = np.add.accumulate(totals, -1, totals.dtype)
    return groups.spread(reached - totals), groups.spread(reached)


def _parted(ordered: Array, begins: Array, ends: Array) -> Array:
    """The running sum may overflow, since only its differences are used."""
    sides = np.empty((len(ordered), 2, *ordered.shape[1:]), ordered.dtype)
    np.add.accumulate(ordered, -1, ordered.dtype, ordered)
    np.subtract(ordered, begins, sides[:, 0])
    np.subtract(ends, ordered, sides[:, 1])
    return sides


class Deviations(Addends):
    """For squared error, where the two sides' deviations from the node's mean cancel.

    So a cut's gain needs only one sum: it is S² W / (W_left W_right). It has no ``sides``.
    """

    def __init__(self, groups: Groups, pulls: Array, weight: Array, squares: Array) -> None:
        """``pulls`` are the weighted deviations, and ``squares`` is never 0."""
        self.groups, self.lanes, self.before = groups, 2, np.zeros(len(weight))
        pulls *= groups.spread(QUANTA / np.sqrt(weight) / np.sqrt(squares))
        self._whole = pulls.astype(np.int64)
        self._whole[groups.starts] -= groups.sums(self._whole)  # which leaves no rounding over
        if groups.weights is None:  # then the sides' weights are the same along every column
            left = np.arange(1, len(pulls) + 1) - groups.spread(groups.starts)
            self._products = (left - groups.spread(groups.sizes)) * left * QUANTA**2 - 1
            self.impurity = weight**-2
            self.unit = squares / self.impurity
        else:
            shares = groups.weights * groups.spread(QUANTA / weight)
            self._shares = shares.astype(np.int64)[None] + 1
            self._bounds = _bounds(groups, groups.sums(self._shares))
            self.impurity, self.unit = self.before + 1, squares

    def costs_at(self, places: Array, at: Array) -> Array:
        return self.costs(places).take(at)

    def costs(self, places: Array) -> Array:
        sums = self._whole.take(places)
        costs = np.add.accumulate(sums, 1, None, sums).astype(float)
        costs *= costs
        if self.groups.weights is None:
            return np.divide(costs, self._products, costs)
        left, right = _parted(self._shares.take(places, 1), *self._bounds)[0].astype(float)
        left *= right
        return np.divide(costs, np.subtract(-1, left, left), costs)
