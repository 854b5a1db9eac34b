"""The two sets of similarities in t-SNE, and the forces that bring them together.

Weights have a mean of 1. A point's weight multiplies its share of both p and q.
"""

import math
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.jobs import Job

_PAIRS = 60_000
"""Handled at a time: few enough to stay in the processor's cache."""
_FEW = 150
_NEAR = 100.0
"""More points than ``_FEW``, all this near the origin, are moved in single precision."""


def gaps_from(X: Array, rows: Array) -> Array:
    """Squared distances from ``rows`` to all points, less the least. Each has 0 for itself."""
    from scipy.spatial.distance import cdist

    gaps, own = cdist(X[rows], X, "sqeuclidean"), (np.arange(len(rows)), rows)
    gaps[own] = np.inf
    gaps -= gaps.min(axis=1, keepdims=True)
    gaps[own] = 0
    return gaps


def conditional(gaps: Array, rows: Array, beta: Array, weights: Array) -> Array:
    """p(j|i) for each i of ``rows``, where ``beta`` is 1/(2σ²)."""
    p = np.exp(np.maximum(gaps * -beta[:, None], -200))  # underflow is slow
    p *= weights
    p[np.arange(len(rows)), rows] = 0
    p /= p.sum(axis=1, keepdims=True)
    return p


def _calibrate(gaps: Array, rows: Array, weights: Array, perplexity: float) -> Job[Array]:
    """Each row's β, by Newton's method on log β inside a shrinking bracket."""
    rank = min(int(perplexity) + 1, gaps.shape[1] - 1)
    typical = np.partition(gaps, rank, axis=1)[:, rank]
    typical = np.where(typical > 0, typical, gaps.max(axis=1))
    place = np.log(2 / np.where(typical > 1e-200, typical, 1.0))
    low, high, open_ = place - 30, place + 30, np.arange(len(rows))
    for _attempt in range(60):
        beta, at = np.exp(place[open_]), place[open_]
        p = conditional(gaps[open_], rows[open_], beta, weights)
        excess = -np.einsum("ij,ij->i", p, np.log(p + 1e-300)) - math.log(perplexity)
        energy = np.minimum(gaps[open_] * beta[:, None], 200)
        p *= energy
        slope = np.einsum("ij,ij->i", p, energy) - np.square(p.sum(axis=1))
        below, above = np.where(excess > 0, at, low[open_]), np.where(excess > 0, high[open_], at)
        guess = at + np.clip(excess / np.maximum(slope, 1e-12), -3, 3)
        guess = np.where((below < guess) & (guess < above), guess, (below + above) / 2)
        going = (np.abs(excess) > 1e-6) & (above - below > 1e-6)
        low[open_], high[open_], place[open_] = below, above, np.where(going, guess, at)
        yield None
        if not len(open_ := open_[going]):
            break
    return np.exp(place)


class Affinities(NamedTuple):
    strips: list[tuple[int, Array]]
    """P on and above the diagonal, a few rows at a time, with the first row of each."""
    beta: Array
    weights: Array
    constant: float
    """The part of the divergence that no map changes."""


def affinities(X: Array, weights: Array, perplexity: float) -> Job[Affinities]:
    count = len(X)
    joint, beta = np.empty((count, count), float if count <= _FEW else np.float32), np.empty(count)
    stride = max(1, int(_PAIRS / count / max(1, X.shape[1] / 50)))
    for start in range(0, count, stride):
        rows = np.arange(start, min(start + stride, count))
        gaps = gaps_from(X, rows)
        beta[rows] = yield from _calibrate(gaps, rows, weights, perplexity)
        p = conditional(gaps, rows, beta[rows], weights) * (weights[rows, None] / (2 * count))
        joint[rows] = np.where(p > 1e-20, p, 0)  # products of less would be slow denormals
    strips, start, constant = [], 0, 0.0
    while start < count:
        end = start + max(32, _PAIRS // (count - start))
        strips.append((start, strip := joint[start:end, start:] + joint[start:, start:end].T))
        pairs = np.maximum(np.outer(weights[start:end], weights[start:]), 1e-200)
        constant += _over_pairs(strip * np.log(strip / pairs + 1e-300))
        start = end
        yield None
    return Affinities(strips, beta, weights, constant)


def _over_pairs(strip: Array) -> float:
    """What lies right of a strip's leading square also stands for its mirror image."""
    return 2 * float(strip.sum()) - float(strip[:, : len(strip)].sum())


class Forces(NamedTuple):
    """On each point, for each unit of its weight. Minus the gradient is pull + push."""

    pull: Array
    push: Array
    divergence: float | None


def forces(P: Affinities, Y: Array, measure: bool, precise: bool = False) -> Job[Forces]:
    """All pairs, exactly. The divergence costs more, so it is left out unless ``measure``."""
    (count, dimensions), weights = Y.shape, P.weights[:, None]
    kind = float if precise or count <= _FEW or np.abs(Y).max() > _NEAR else np.float32
    norms, ones = np.einsum("ij,ij->i", Y, Y)[:, None], np.ones((count, 1))
    # A row of `left` times a row of `right` is 1 + ‖yᵢ − yⱼ‖².
    left = np.concatenate([-2 * Y, 1 + norms, ones], axis=1, dtype=kind)
    right = np.concatenate([Y, ones, norms], axis=1, dtype=kind)
    heavy, across = (right * weights).astype(kind), np.ascontiguousarray(right.T)
    near, far, logs = np.zeros(right.shape), np.zeros(right.shape), 0.0
    for start, p in P.strips:
        height, width = p.shape
        end = start + height
        kernel = left[start:end] @ across[:, start:]
        if measure:
            logs += _over_pairs(p * np.log(kernel))
        np.divide(1, kernel, out=kernel)
        kernel.ravel()[:: width + 1] = 0
        for sums, terms, places in (
            (near, p * kernel, right),
            (far, np.square(kernel, out=kernel), heavy),
        ):
            sums[start:end] += terms @ places[start:]
            if end < count:
                sums[end:] += terms[:, height:].T @ places[start:end]
        yield None
    total = max(float(np.vdot(left * weights, far)), 1e-200)
    pull, push = (sums[:, :dimensions] - Y * sums[:, dimensions, None] for sums in (near, far))
    divergence = max(P.constant + logs + math.log(total), 0.0) if measure else None
    return Forces(pull * (4 / weights), push * (-4 / total), divergence)
