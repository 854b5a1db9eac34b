"""Where a tree's nodes go in its diagram."""

from collections.abc import Callable
from operator import sub
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array, every_nth
from algorithms.trees.model import Tree
from explorer.scenes.geometry import Bounds, Viewport

_MOST_TIDY = 600
_MOST_LABELLED = 36
"""In a larger tree not all labels can show, so the nodes are evenly spaced."""
_MOST_GHOSTS = 80
"""In a larger tree, what has been pruned away gives up its room."""
_MOST_ROWS = 24
_NARROWEST = 9
"""A subtree narrower than this many pixels is folded into a stub until it is zoomed in on."""


def _tidy(first_child: list[int], arity: list[int], widths: list[float]) -> Array:
    """Reingold and Tilford's layout: subtrees close up until two nodes of some depth touch."""
    offsets = [0.0] * len(arity)
    outlines: dict[int, tuple[list[float], list[float]]] = {}
    for node in reversed(range(len(arity))):
        children = range(first_child[node], first_child[node] + arity[node])
        left, right, shift = list[float](), list[float](), 0.0
        for child in children:
            near, far = outlines.pop(child)
            offsets[child] = shift = max(map(sub, right, near), default=0)
            left += [x + shift for x in near[len(left) :]]
            right = [x + shift for x in far] + right[len(far) :]
        for child in children:
            offsets[child] -= shift / 2
        outlines[node] = (
            [-widths[node] / 2, *(x - shift / 2 for x in left)],
            [widths[node] / 2, *(x - shift / 2 for x in right)],
        )
    for node, first in enumerate(first_child):
        for child in range(first, first + arity[node]):
            offsets[child] += offsets[node]
    return np.array(offsets)


class Layout(NamedTuple):
    xy: Array
    """x runs from 0 to 1, and y falls from 0 by one ``row`` a level."""
    forks: Array
    """The nodes whose children have a place."""
    leaves: Array
    """How many places at the bottom lie under each node."""
    pitch: float
    """The least distance between two nodes of one depth."""
    row: float
    tidy: bool

    @classmethod
    def of(cls, tree: Tree, width: Callable[[int], float]) -> "Layout":
        """``width`` is what a node's labels need, where a leaf's symbol and count need 1."""
        nodes, size = tree.nodes, tree.size
        forks = tree.was_cut if size <= _MOST_GHOSTS else tree.is_cut
        placed = forks.take(tree.parent)
        placed[0] = True
        places, ends = (column[:size] for column in nodes.spans)
        before = np.zeros(len(nodes) + 1)
        before[places[placed & ~forks] + 1] = 1
        before.cumsum(out=before)
        leaves, kept = before.take(ends) - before.take(places), np.flatnonzero(placed)
        x, levels = before.take(places) + leaves / 2, int(tree.depth[kept[-1]])
        halves = np.full(len(kept), 0.5)
        if tidy := len(kept) <= _MOST_TIDY and levels <= 2 * _MOST_ROWS:
            arity = (nodes.arity[:size] * forks)[kept]
            if len(kept) <= _MOST_LABELLED:
                halves = np.array([width(node) / 2 for node in kept.tolist()])
            firsts = (arity.cumsum() - arity + 1).tolist()
            x[kept] = _tidy(firsts, arity.tolist(), (2 * halves).tolist())
        left = (x[kept] - halves).min()
        pitch = 1 / float((x[kept] + halves).max() - left)
        rows = max(3, min(levels, _MOST_ROWS if tidy else 12))
        xy = np.column_stack([(x - left) * pitch, -tree.depth / rows])
        return cls(xy, forks, leaves, pitch, 1 / rows, tidy)

    def bounds(self, tree: Tree, node: int) -> Bounds:
        """The top of the tree or, if ``node`` is below that, the subtree around it."""
        rows = round(1 / self.row)
        if len(self.xy) == 1:
            return 0, 1, -0.75, 0.43
        if tree.depth[node] <= rows:
            return -0.02, 1.01, -1.11, 0.07
        top = tree.lineage(node)[1 - rows]
        x, y = self.xy[top].tolist()
        half = max(float(self.leaves[top]), 8) * self.pitch * (1 if self.tidy else 0.6)
        return x - half, x + half, y - 1.11, y + 0.07

    def shown(self, tree: Tree, viewport: Viewport) -> tuple[Array, Array]:
        """The nodes to draw, and for every node whether its children are among them."""
        (x, y), half = self.xy.T, self.leaves * self.pitch
        roomy = half >= _NARROWEST * viewport.pixel[0] * (1 if self.tidy else 3)
        opened = self.forks & roomy & (x + half > viewport.x0) & (x - half < viewport.x1)
        drawn = opened[tree.parent]
        drawn[0] = True
        drawn &= (y > viewport.y0 - self.row) & (y < viewport.y1 + self.row)
        nodes = np.flatnonzero(drawn)
        return every_nth(nodes, 3000), opened
