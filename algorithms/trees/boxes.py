"""Shortcuts for a tree whose every cut is a threshold on one feature, so that nodes are boxes.

A box has shape (features, 2), and holds the values above the first up to the second.
"""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.trees.nodes import Nodes


def _limits(nodes: Nodes, children: Array) -> tuple[Array, Array, Array]:
    """The feature, side and bound that each child's parent sets. An upper bound is negated."""
    parent = nodes.parent.take(children)
    side = 1 - children + nodes.first_child.take(parent)
    bound = nodes.tests.threshold.take(parent) * (1 - 2 * side)
    return nodes.tests.feature.take(parent), side, bound


def box_of(nodes: Nodes, lineage: Array, features: int) -> Array:
    box, (feature, side, bound) = np.full((features, 2), -np.inf), _limits(nodes, lineage[1:])
    np.maximum.at(box, (feature, side), bound)
    return box * (1, -1)


def boxes_of(nodes: Nodes, size: int, features: int) -> Array:
    """Of the first ``size`` nodes. Each round takes in twice as many ancestors as the last."""
    bounds, above = np.full((size, features, 2), -np.inf), nodes.parent[:size]
    children = np.arange(nodes.roots, size)
    feature, side, bound = _limits(nodes, children)
    bounds.put((children * features + feature) * 2 + side, bound)
    for _round in range(max(int(nodes.depth[size - 1]) - 1, 0).bit_length()):
        bounds, above = np.maximum(bounds, bounds.take(above, axis=0)), above.take(above)
    bounds[..., 1] *= -1
    return bounds


def box_holding(boxes: Array, X: Array) -> Array | None:
    """Which box each row is in; ``None`` if some row lacks a value."""
    inside = np.ones((len(X), len(boxes)), bool)
    for values, (low, high) in zip(X.T, boxes.transpose(1, 2, 0), strict=True):
        inside &= (values[:, None] > low) & (values[:, None] <= high)
    return inside.argmax(axis=1) if inside.any(axis=1).all() else None


def hop(nodes: Nodes, cut: Array, X: Array, depth: int, rows: Array, at: Array) -> Array:
    """The leaf of each of some complete ``rows``, which start from the nodes ``at``.

    Rows wait in their leaves, and are sifted out now and then.
    """
    cells, size = X.T.ravel(), len(cut)
    onward = np.where(cut, nodes.first_child[:size], np.arange(size))
    limits = np.where(cut, nodes.tests.threshold[:size], np.inf)
    offsets = nodes.tests.feature[:size] * len(X)
    places, leaves = np.arange(len(rows)), np.zeros(len(rows), np.intp)
    for level in range(1, depth + 1):
        at = onward.take(at) + (cells.take(offsets.take(at) + rows) > limits.take(at))
        if not level % 4 and level < depth and len(rows) > 500:
            leaves[places], going = at, cut.take(at).nonzero()[0]
            places, rows, at = places.take(going), rows.take(going), at.take(going)
    leaves[places] = at
    return leaves


def paint(boxes: Array, outputs: Array, xs: Array, ys: Array) -> Array:
    """A grid tiled by boxes, as each cell's box's output.

    Neighbouring rows or columns that no edge parts are one band. Each box's number is added at
    its corners, and two running sums spread it over the bands.
    """
    spans, spreads = [], []
    for axis, values in enumerate((xs, ys)):
        order = values.argsort()
        span = values[order].searchsorted(boxes[:, axis], side="right")
        edge = np.zeros(len(values) + 1, np.intp)
        edge[span] = 1
        band = edge.cumsum() - 1
        spans.append(band[span])
        spreads.append(band[order.argsort()])
    width, height = spans[0].max() + 1, spans[1].max() + 1
    corners = spans[1][:, :, None] * width + spans[0][:, None]
    marks = np.arange(len(boxes))[:, None] * (1, -1, -1, 1)
    sums = np.bincount(corners.ravel(), marks.ravel(), width * height).astype(np.int32)
    bands = sums.reshape(height, width).cumsum(1, np.int32).cumsum(0, np.int32)
    if outputs.ndim > 1:  # a score for each class is too much to copy three times
        return outputs.take(bands.take(spreads[0], axis=1).take(spreads[1], axis=0), axis=0)
    return outputs.take(bands, axis=0).take(spreads[0], axis=1).take(spreads[1], axis=0)
