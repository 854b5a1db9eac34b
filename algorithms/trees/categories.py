"""Scores the ways to split nodes on a column of categories."""

from functools import cache
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.trees.frontier import Scorer

MOST_TRIED = 8
"""With up to so many values, every grouping into two is tried."""


class Grouping(NamedTuple):
    gain: Array
    """−∞ for a node that cannot be split."""
    weights: Array
    """Of the branches, shape (branches, nodes)."""
    inside: Array | None
    """For a split in two, the values that go left, shape (nodes, values)."""


@cache
def _subsets(count: int) -> Array:
    """Each split in two as its smaller side, smallest first. Shape (values, splits)."""
    numbers = sorted(range(1, 2**count), key=int.bit_count)[: 2**count - 2]
    kept = [k for k in numbers if (2 * k.bit_count(), not k & 1) < (count, True)]
    return (np.array(kept or [1]) >> np.arange(count)[:, None] & 1) * 1.0


def group(scorer: Scorer, feature: int) -> Grouping:
    columns, cost, least = scorer.columns, scorer.addends.cost, scorer.min_leaf
    count, nodes = columns.sizes[feature], len(scorer.sizes)
    codes = np.fmin(columns.cells[feature].take(scorer.rows), count).astype(np.intp)
    cells = scorer.node * (count + 1) + codes
    tables = [np.bincount(cells, a, nodes * (count + 1)) for a in (*scorer.addends.amounts, None)]
    table = np.array(tables).reshape(-1, nodes, count + 1)[..., :count]
    sums, rows, known = table[:-1], table[-1], table.sum(axis=2)
    before = np.where(known[-1] > 0, cost(known[:-1]), 0)

    if columns.splits == "multiway":
        filled = rows > 0
        usable = (filled.sum(axis=1) > 1) & ((rows >= least) == filled).all(axis=1)
        gain = before - np.where(filled, cost(sums), 0).sum(axis=1)
        return Grouping(np.where(usable, gain, -np.inf), scorer.criterion.weight(sums).T, None)

    every = np.arange(nodes)
    if columns.splits == "single":
        left = table
    elif count <= MOST_TRIED:
        left = table @ _subsets(count)
    else:  # for two classes or a number, the best grouping is a cut of this order (Breiman)
        order = np.where(rows > 0, scorer.criterion.leaning(sums), np.inf).argsort(kind="stable")
        left = table[:, every[:, None], order].cumsum(axis=2)
    right = known[..., None] - left
    after = cost(left[:-1]) + cost(right[:-1])
    after[np.minimum(left[-1], right[-1]) < least] = np.inf
    lowest = after.min(axis=1)
    best = (after <= (lowest + scorer.slack)[:, None]).argmax(axis=1)
    if columns.splits == "single":
        inside = np.arange(count) == best[:, None]
    elif count <= MOST_TRIED:
        inside = _subsets(count).T[best] > 0
    else:
        inside = order.argsort() <= best[:, None]
    weights = [scorer.criterion.weight(side[:-1, every, best]) for side in (left, right)]
    gain = np.subtract(before, lowest, out=np.full(nodes, -np.inf), where=lowest < np.inf)
    return Grouping(gain, np.array(weights), inside)
