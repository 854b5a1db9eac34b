"""Finds a direction for each node's slanted cut: Fisher's, then turned while the cut improves."""

from collections.abc import Generator

import numpy as np

from algorithms.core.arrays import Array
from algorithms.trees.frontier import Scorer

_TURNS = [np.radians(turns) for turns in (np.r_[0:180:15], [0, -5, 5, -10, 10], [0, -2, 2])]
"""A coarse fan of angles, then finer ones about the best so far."""
_MOST_AXES = 6
_RIDGE = 1e-6
_CELLS = 1 << 16


def _unit(vectors: Array) -> Array:
    return vectors / (np.sqrt(np.square(vectors).sum(axis=0)) + 1e-150)


def _fisher(scorer: Scorer, Z: Array, shares: Array) -> Generator[None, None, Array]:
    """Between each node's commonest class and the rest, for standardised rows ``Z``."""
    commonest = scorer.addends.totals.argmax(axis=0).take(scorer.node)
    inside = scorer.addends.amounts[commonest, np.arange(len(commonest))] > 0
    apart = np.add.reduceat(Z * (shares * inside), scorer.starts, axis=1)
    scatter = []
    for row in Z:
        scatter.append(np.add.reduceat(Z * (row * shares), scorer.starts, axis=1))
        yield None
    matrices = np.array(scatter).T + _RIDGE * np.eye(len(Z))
    normal = _unit(np.linalg.solve(matrices, apart.T[..., None])[..., 0].T)
    normal[0, ~normal.any(axis=0)] = 1
    return normal


def _lowest(scorer: Scorer, along: Array, reach: float) -> Array:
    """The best cut's cost along each direction. Rounding stands in for ranking, which is slower."""
    scale = ((1 << scorer.columns.rank_bits - 1) - 2) / reach
    ranks = ((along + reach) * scale).astype(np.int64) << scorer.columns.row_bits
    return np.minimum.reduceat(scorer.sweep(ranks).cost, scorer.starts, axis=1)


def directions(scorer: Scorer) -> Generator[None, None, Array]:
    """Shape (nodes, features), of length 1. The search is in each node's own standard units."""
    starts, sizes = scorer.starts, scorer.sizes
    shares = scorer.addends.amounts.sum(axis=0) / scorer.addends.totals.sum(axis=0).repeat(sizes)
    Z = scorer.columns.cells.take(scorer.rows, axis=1)
    Z -= Z[:, starts].repeat(sizes, axis=1)
    Z -= np.add.reduceat(Z * shares, starts, axis=1).repeat(sizes, axis=1)
    spread = np.sqrt(np.add.reduceat(Z * Z * shares, starts, axis=1))
    scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-100)
    Z *= scale.repeat(sizes, axis=1)
    reach, block = float(np.sqrt(np.square(Z).sum(axis=0).max())) + 1, _CELLS // Z.shape[1] + 1
    normal = yield from _fisher(scorer, Z, shares)

    axes = np.abs(normal).argsort(axis=0)[: min(len(Z) - 1, _MOST_AXES)]
    for turns in _TURNS:
        for axis in axes:
            towards = (np.arange(len(Z))[:, None] == axis) * 1.0
            towards = _unit(towards - normal * (normal * towards).sum(axis=0))
            pair = np.array([(Z * v.repeat(sizes, axis=1)).sum(axis=0) for v in (normal, towards)])
            mixes, costs = np.column_stack([np.cos(turns), np.sin(turns)]), []
            for first in range(0, len(turns), block):
                costs.append(_lowest(scorer, mixes[first : first + block] @ pair, reach))
                yield None
            cost = np.concatenate(costs)
            cos, sin = mixes[(cost <= cost.min(axis=0) + scorer.slack).argmax(axis=0)].T
            normal = _unit(cos * normal + sin * towards)
    normal *= scale
    return _unit(normal * np.where(normal[-1] < 0, -1, 1)).T
