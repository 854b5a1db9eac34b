"""Sums over the first so many members, which cost no more late in a run than early."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property, singledispatch
from itertools import pairwise
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.model import Classifier, Model
from algorithms.trees.boxes import boxes_of
from algorithms.trees.model import Tree

_STRIDE, _PAINTED_STRIDE = 8, 24
"""Members between checkpoints. Boxes cost far less to add than a checkpoint does to copy."""
_SIGNS = np.array([1.0, -1.0, -1.0, 1.0])
_KEPT_BYTES = 80_000_000
_QUERY_BYTES = 40_000_000
"""Past this, a query's checkpoints are thinned out."""
_KEPT_QUERIES = 400
_KEPT_CELLS = 100_000
"""A larger table of rows is summed afresh: it is a caller's prediction, not a frame's."""


@singledispatch
def patches(model: Model) -> tuple[Array, Array] | None:
    """For a model of two features that is constant on boxes: the boxes, and its output in each.

    They have shape (boxes, 2, 2), and run from above the first bound up to the second.
    """
    return None


@patches.register
def _leaves(tree: Tree) -> tuple[Array, Array] | None:
    if not tree.search.plain:
        return None
    leaves = tree.is_leaf.nonzero()[0]
    boxes = boxes_of(tree.nodes, tree.size, tree.n_features)  # which a forest should not keep
    return boxes.take(leaves, axis=0), tree._raw(tree.nodes.output.take(leaves, axis=0))


@dataclass(frozen=True, eq=False)
class Term:
    """One member's part in the sum."""

    model: Any
    worth: Array
    """For a classifier, what each of its classes adds. Otherwise its output is multiplied by it."""

    def amounts(self, output: Array, axes: int = 1) -> Array:
        """``output`` has so many ``axes`` before any for the classes."""
        if not isinstance(self.model, Classifier):
            return np.multiply.outer(output, self.worth)
        chosen = output.argmax(axis=-1) if output.ndim > axes else (output > 0).astype(np.intp)
        return self.worth.take(chosen, axis=0)

    def at(self, X: Array) -> Array:
        return self.amounts(self.model._output(X))

    @cached_property
    def patches(self) -> tuple[Array, Array] | None:
        found = patches(self.model)
        return found and (found[0], self.amounts(found[1]))


_Add = Callable[[Array, list[Term]], None]


class _Running:
    """One query's sums. Terms are always added in order, so the cache never changes a bit."""

    def __init__(self, zero: Array, add: _Add, stride: int) -> None:
        self.checkpoints, self.add, self.stride = [zero], add, stride
        self.count, self.total = 0, zero

    def upto(self, terms: list[Term], count: int) -> Array:
        if count != self.count:
            stride = self.stride
            start = min(count // stride, len(self.checkpoints) - 1) * stride
            if start <= self.count < count:
                start, total = self.count, self.total.copy()
            else:
                total = self.checkpoints[start // stride].copy()
            while start < count:
                due = self.stride * len(self.checkpoints)
                self.add(total, terms[start : min(due, count)])
                if (start := min(due, count)) == due:
                    self.checkpoints.append(total.copy())
                    if len(self.checkpoints) > max(_QUERY_BYTES // max(total.nbytes, 1), 2):
                        self.checkpoints, self.stride = self.checkpoints[::2], 2 * self.stride
            self.count, self.total = count, total
        return self.total


class Sums:
    """The terms of one run. The list only grows, so every earlier model is a prefix of it."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.shape = shape
        """Of the sum at one point."""
        self.terms: list[Term] = []
        self._queries: dict[Hashable, _Running] = {}
        self._boxed = 0
        """So many of the first terms are known to have patches."""

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_queries": {}}

    def _sum(
        self, key: Hashable, count: int, cells: tuple[int, ...], add: _Add, stride: int = _STRIDE
    ) -> Array:
        queries = self._queries
        if (running := queries.pop(key, None)) is None:
            running = _Running(np.zeros(cells + self.shape), add, stride)
            held = sum(q.total.nbytes * len(q.checkpoints) for q in queries.values())
            while held > _KEPT_BYTES or len(queries) > _KEPT_QUERIES:
                oldest = queries.pop(next(iter(queries)))
                held -= oldest.total.nbytes * len(oldest.checkpoints)
        queries[key] = running
        return running.upto(self.terms, count)

    def at(self, X: Array, count: int) -> Array:
        if X.size > _KEPT_CELLS:
            return sum((term.at(X) for term in self.terms[:count]), np.zeros((len(X), *self.shape)))
        rows = X.copy("F")

        def add(total: Array, terms: list[Term]) -> None:
            for term in terms:
                total += term.at(rows)

        return self._sum(rows.tobytes(), count, (len(X),), add)

    def over(self, xs: Array, ys: Array, count: int) -> Array:
        """The sum on a grid, with a row for each of ``ys``."""
        key = xs.tobytes(), ys.tobytes()
        while self._boxed < count and self.terms[self._boxed].patches:
            self._boxed += 1
        if count <= self._boxed:
            return self._painted(key, xs, ys, count)

        def add(total: Array, terms: list[Term]) -> None:
            for term in terms:
                total += term.amounts(term.model._surface(xs, ys), 2)

        return self._sum(key, count, (len(ys), len(xs)), add)

    def _painted(self, key: Hashable, xs: Array, ys: Array, count: int) -> Array:
        """Each box adds only to its four corners, and two running sums then fill them all in."""
        across, up = np.sort(xs), np.sort(ys)
        width, scores = len(xs) + 1, math.prod(self.shape)

        def add(total: Array, terms: list[Term]) -> None:
            boxes, amounts = map(
                np.concatenate, zip(*(t.patches or () for t in terms), strict=True)
            )
            columns = across.searchsorted(boxes[:, 0], "right")
            rows = up.searchsorted(boxes[:, 1], "right") * width
            corners = rows.repeat(2, axis=1) + np.concatenate([columns, columns], axis=1)
            if self.shape:  # most boxes add to only one class
                box, label = amounts.nonzero()
                corners, amounts = corners[box] * scores + label[:, None], amounts[box, label]
            np.add.at(total.ravel(), corners.ravel(), (amounts[:, None] * _SIGNS).ravel())

        cells = ((len(ys) + 1) * width,)
        corners = self._sum((key, "boxes"), count, cells, add, _PAINTED_STRIDE * scores)
        total = corners.reshape(-1, width, *self.shape)[:-1, :-1].copy()
        for below, row in pairwise(total):  # several times faster than cumsum down the columns
            row += below
        if self.shape:
            for left, column in pairwise(total.swapaxes(0, 1)):
                column += left
        else:
            total.cumsum(axis=1, out=total)
        if not np.array_equal(up, ys):
            total = total.take(up.searchsorted(ys), axis=0)
        return total if np.array_equal(across, xs) else total.take(across.searchsorted(xs), axis=1)
