"""A grown tree as arrays, with its nodes numbered breadth first."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from operator import attrgetter, itemgetter, methodcaller
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.trees.columns import Kind


class Stop(IntEnum):
    """Why a node is a leaf."""

    NONE = 0
    PURE = 1
    DEPTH = 2
    SMALL = 3
    IDENTICAL = 4
    NO_GAIN = 5
    EMPTY = 6
    EXHAUSTED = 7
    PRUNED = 8


Imposed = dict[int, tuple[float, float] | None]
"""Nodes whose cut the user has chosen, with its threshold and gap unless only the feature was."""


def project(cells: Array, rows: Array, normal: Array, at: Array) -> Array:
    """Summed in one fixed order, so that training and prediction agree to the last bit."""
    total = np.zeros(len(rows))
    for column, weights in zip(cells, normal.T, strict=True):
        total += column.take(rows) * weights.take(at)
    return total


class Tests(NamedTuple):
    """The question that each of some nodes asks. Yes is the first branch."""

    feature: Array
    """One past the last column, for a slanted cut."""
    threshold: Array
    gap: Array
    """The distance between the training values on either side of the threshold."""
    kind: Array
    inside: Array
    """The values of a ``GROUP``, as packed bits."""
    normal: Array
    """The best slanted direction, whether or not it won."""
    missing_left: Array
    """Where rows that lack the value go, under a criterion that learns it."""

    def values(self, node: int, count: int) -> Array:
        """Whether each of a category's values is in a node's group."""
        return np.unpackbits(self.inside[node], count=count, bitorder="little") > 0

    def imposing(self, imposed: Imposed) -> "Tests":
        """Changes the arrays themselves."""
        for node, cut in imposed.items():
            if cut is not None:
                self.threshold[node], self.gap[node] = cut
        return self

    def branches(self, cells: Array, rows: Array, at: Array, gappy: bool) -> Array:
        """The branch that each of ``rows`` takes at its node, or −1 if it lacks the value."""
        values = cells.take(self.feature.take(at) * cells.shape[1] + rows, mode="clip")
        kind = self.kind.take(at) if np.count_nonzero(self.kind) else None
        if kind is not None and self.normal.size:
            values = np.where(kind == Kind.SLANT, project(cells, rows, self.normal, at), values)
        branch = (values > self.threshold.take(at)).astype(np.intp)
        if kind is not None and not self.normal.size:
            codes = np.where(kind > 0, np.fmax(values, 0), 0).astype(np.intp)
            if self.inside.size:
                codes = 1 - (self.inside[at, codes >> 3] >> (codes & 7) & 1)
            branch = np.where(kind > 0, codes, branch)
        if gappy:
            branch[np.isnan(values)] = -1
        return branch


def share_out(
    rows: Array, weights: Array, first: Array, arity: Array, branch: Array, shares: Array
) -> tuple[Array, Array, Array]:
    """Send rows to children. One without a branch goes to every child that has a share.

    ``first`` and ``arity`` are those of each row's node. Returns the rows, weights and children.
    """
    lost = branch < 0
    copies = np.where(lost, arity, 1)
    source = np.arange(len(rows)).repeat(copies)
    nth = np.arange(len(source)) - (copies.cumsum() - copies).take(source)
    child = (first + np.maximum(branch, 0)).take(source) + nth
    weights = weights.take(source) * np.where(lost.take(source), shares.take(child), 1)
    kept = weights > 0
    return rows.take(source)[kept], weights[kept], child[kept]


@dataclass(frozen=True, eq=False)
class Nodes:
    """One tree, or several whose roots come first. Every array has a row for each node."""

    tests: Tests
    arity: Array
    """How many children; 0 for a leaf."""
    depth: Array
    root: Array
    rows: Array
    stop: Array
    summary: Array
    """The criterion's statistics."""
    weight: Array
    output: Array
    """What it predicts as a leaf. An empty one has its parent's."""
    offered: Array
    """Which features it was allowed to try; none if it tried none."""
    usable: Array
    """Which of those could cut it."""
    rivals: Array
    """Which of those tied with the winner."""
    forced: Array

    def __len__(self) -> int:
        return len(self.arity)

    def _each(self, pick: Callable[[Array], Array]) -> "Nodes":
        return Nodes(Tests(*map(pick, self.tests)), *map(pick, _ARRAYS(self)))

    def take(self, kept: Array) -> "Nodes":
        return self._each(methodcaller("take", kept, 0))

    @property
    def bytes(self) -> int:
        return len(self) * 100 + 2 * (self.summary.nbytes + self.offered.size)

    @cached_property
    def roots(self) -> int:
        return int(self.depth.searchsorted(1))

    @cached_property
    def first_child(self) -> Array:
        return self.arity.cumsum() - self.arity + self.roots

    @cached_property
    def parent(self) -> Array:
        """A root is its own."""
        every = np.arange(len(self))
        return np.concatenate([every[: self.roots], every.repeat(self.arity)])

    @cached_property
    def levels(self) -> list[slice]:
        """The nodes at each depth."""
        edges = self.depth.searchsorted(np.arange(self.depth[-1] + 2)).tolist()
        return [slice(*span) for span in pairwise(edges)]

    @cached_property
    def spans(self) -> tuple[Array, Array]:
        """Each node's place in depth-first order, and the place after its last descendant."""
        parent, count = self.parent.tolist(), [1] * len(self)
        for node in range(len(self) - 1, 0, -1):
            count[parent[node]] += count[node]
        counts = np.array(count)
        before = counts.cumsum() - counts
        place = before - before.take(self.first_child.take(self.parent), mode="clip") + 1
        place[0], above = 0, self.parent
        for _doubling in range(int(self.depth[-1]).bit_length()):
            place, above = place + place.take(above), above.take(above)
        return place, place + counts

    def children(self, node: int) -> range:
        first = int(self.first_child[node])
        return range(first, first + int(self.arity[node]))

    def over_children(self, amounts: Array) -> Array:
        """For each node, the sum of its children's ``amounts``."""
        return np.bincount(self.parent[self.roots :], amounts[self.roots :], len(self))

    @cached_property
    def _by_root(self) -> tuple[Array, Array]:
        """The nodes tree after tree, and where each tree begins."""
        order = self.root.astype(np.uint16).argsort(kind="stable")
        return order, self.root.take(order).searchsorted(np.arange(self.roots + 1))

    def own_numbers(self, nodes: Array) -> Array:
        """What some nodes are called in their own trees."""
        if self.roots == 1:
            return nodes
        (order, edges), place = self._by_root, np.empty_like(self.root)
        place[order] = np.arange(len(self))
        return (place - edges.take(self.root)).take(nodes)

    def apart(self) -> list["Nodes"]:
        """Each root's own tree."""
        if self.roots == 1:
            return [self]
        grouped, edges = self.take(self._by_root[0]), self._by_root[1].tolist()
        return [grouped._each(itemgetter(slice(*span))) for span in pairwise(edges)]

    def cut_back(self, leaves: Array, why: Stop = Stop.PRUNED) -> "Nodes":
        """With the nodes marked in ``leaves`` made leaves, and the rest numbered afresh."""
        leaves = leaves & (self.arity > 0)
        stop = np.where(leaves, int(why), self.stop)
        kept = np.flatnonzero(~self.below(leaves))
        return replace(self, arity=self.arity * ~leaves, stop=stop).take(kept)

    def below(self, marked: Array) -> Array:
        """Whether each of the first ``len(marked)`` nodes has a marked ancestor."""
        above = self.parent[: len(marked)]
        found = marked.take(above)
        found[: self.roots] = False
        for _doubling in range(int(self.depth[len(marked) - 1]).bit_length()):
            found, above = found | found.take(above), above.take(above)
        return found


_ARRAYS = attrgetter(*(field.name for field in fields(Nodes)[1:]))
