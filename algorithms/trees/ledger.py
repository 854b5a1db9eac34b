"""Notes what growing decides, as cheaply as it can, and makes the tree's arrays at the end."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.trees.boxes import hop
from algorithms.trees.frontier import Frontier
from algorithms.trees.nodes import Imposed, Nodes, Stop, Tests
from algorithms.trees.search import Cuts, Question, Search

_PURE, _DEPTH, _SMALL, _EMPTY = map(int, (Stop.PURE, Stop.DEPTH, Stop.SMALL, Stop.EMPTY))


def _joined(parts: Sequence[Any], axis: int = 0) -> Any:
    return parts[0] if len(parts) == 1 or parts[0] is None else np.concatenate(parts, axis)


class Ledger:
    def __init__(self, search: Search, tracks: bool) -> None:
        """``tracks`` asks it to note where each row ends, for ``leaves``."""
        self.search, self.tracks, self.count = search, tracks and search.numeric, 0
        self._born: list[tuple[Array, Array, Array, int, int]] = []
        self._tried: list[tuple[Any, ...]] = []
        self._asked: list[Question] = []
        self._refused: list[tuple[Array, Array]] = []
        self._ended: list[tuple[Array, Array]] = []
        self._imposed: Imposed = {}

    def born(self, roots: Array, sizes: Array, summary: Array, depth: int) -> Array:
        """Returns the new nodes' numbers."""
        self._born.append((roots, sizes, summary, depth, len(roots)))
        self.count += len(roots)
        return np.arange(self.count - len(roots), self.count)

    def tried(
        self,
        part: Frontier,
        cuts: Cuts,
        tied: Array,
        question: Question,
        stop: Array | None,
        imposed: Imposed,
    ) -> None:
        """``stop`` is 0 for the nodes that are cut, or ``None`` if all are."""
        self._tried.append((part.ids, cuts.offered, cuts.gain > -np.inf, tied))
        self._asked.append(question)
        if stop is not None:
            self._refused.append((part.ids, stop))
            self.ended(part, stop > 0)
        for slot, cut in imposed.items():
            self._imposed[int(part.ids[slot])] = cut

    def ended(self, nodes: Frontier, leaves: Array | None = None) -> None:
        """These nodes, or the ones marked, are leaves."""
        if self.tracks and leaves is None:
            self._ended.append((nodes.rows, nodes.ids))
        elif self.tracks and leaves is not None:
            self._ended.append((nodes.rows[leaves.repeat(nodes.sizes)], nodes.ids[leaves]))

    def nodes(self, waiting: Array | None = None) -> Nodes:
        """All that has been grown. The nodes ``waiting`` are neither cuts nor leaves yet."""
        search, count, criterion = self.search, self.count, self.search.criterion
        roots, sizes, summaries, depths, counts = zip(*self._born, strict=True)
        root, rows, summary = _joined(roots), _joined(sizes), _joined(summaries, 1)
        depth, stop = np.array(depths).repeat(counts), np.full(count, _SMALL)
        if depths[-1] == search.rules.max_depth:
            stop[depth == depths[-1]] = _DEPTH
        stop[criterion.pure(summary)] = _PURE
        tests, arity = search.no_tests(count), np.zeros(count, np.intp)
        choices, forced = np.zeros((3, count, search.features), bool), np.zeros(count, bool)
        if self._tried:
            ids = self._fill(tests, *choices)
            arity[ids], stop[ids] = search.arity.take(tests.feature.take(ids)), 0
        if self._refused:
            ids, reasons = map(_joined, zip(*self._refused, strict=True))
            arity[ids[reasons > 0]], stop[ids] = 0, reasons
        if waiting is not None:
            stop[waiting] = 0
        if self._imposed:
            forced[list(self._imposed)] = True
            tests.imposing(self._imposed)
        weight, output = criterion.weight(summary), criterion.output(summary)
        contents = summary.T, weight, output, choices[0], choices[1], choices[2], forced
        nodes = Nodes(tests, arity, depth, root, rows, stop, *contents)
        if not search.plain:
            stop[rows == 0], output[rows == 0] = _EMPTY, output[nodes.parent[rows == 0]]
        return nodes

    def _fill(self, tests: Tests, offered: Array, usable: Array, rivals: Array) -> Array:
        """Write in what the nodes that looked for a cut found. Returns those nodes."""
        search, (tried, offers, usables, ties) = self.search, zip(*self._tried, strict=True)
        ids, asked = _joined(tried), Question(*map(_joined, zip(*self._asked, strict=True)))
        for array, found in zip(tests, search.tests(asked), strict=True):
            if array.size:
                array[ids] = found
        offered[ids] = offers[0] is None or _joined(offers, 1).T
        usable[ids], rivals[ids] = _joined(usables, 1).T, _joined(ties, 1).T
        rivals[ids, asked.feature] = False
        if search.rules.slanted:  # a slanted cut has no name to give
            rivals[:, -1] = False
        return ids

    def leaves(self, nodes: Nodes) -> Array | None:
        """Each row's leaf in each grown tree, shape (trees, rows). Only rows of weight 0 need
        routing. ``None`` unless every cut is a threshold and every cell is known."""
        if not self.tracks:
            return None
        X, (rows, ids) = self.search.columns.data.X, map(_joined, zip(*self._ended, strict=True))
        sizes, flat = nodes.rows.take(ids), np.full(nodes.roots * len(X), -1)
        if nodes.roots > 1 and not self.search.criterion.stacked:
            rows = rows + (nodes.root.take(ids) * len(X)).repeat(sizes)
        flat[rows] = ids.repeat(sizes)
        if len(rows) < len(flat):
            absent = (flat < 0).nonzero()[0]
            root, depth = absent // len(X), int(nodes.depth[-1])
            flat[absent] = hop(nodes, nodes.arity > 0, X, depth, absent - root * len(X), root)
        return flat.reshape(-1, len(X))
