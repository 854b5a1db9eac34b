"""Decides whether a hyperplane can separate two classes, and finds the proof when none can."""

import numpy as np

from algorithms.core.arrays import Array

_TOUCHING = 1e-9
"""Hulls closer than this, in units of the data's spread, count as overlapping."""


def overlap(X: Array, signs: Array) -> Array | None:
    """A few rows whose two classes' convex hulls meet, or ``None`` if the classes are separable.

    By Gordan's theorem either some hyperplane has every ``y·(x, 1)`` on its positive side, or a
    convex combination of those vectors is zero. Non-negative least squares finds that combination,
    and uses at most ``features + 2`` rows for it.
    """
    from scipy.optimize import nnls

    centred = X - X[0]
    centred -= centred.mean(axis=0)
    spread = np.abs(centred).max(axis=0)
    centred /= np.where(spread > 0, spread, 1.0)
    system = np.vstack([centred.T * signs, signs, np.ones(len(X))])
    target = np.zeros(len(system))
    target[-1] = 1.0
    mixture, distance = nnls(system, target, maxiter=100 * sum(system.shape))
    return np.flatnonzero(mixture > _TOUCHING) if distance < _TOUCHING else None


def contradiction(X: Array, signs: Array) -> Array | None:
    """Two rows that coincide but differ in class, which no model at all can separate."""
    order = np.lexsort((signs, *X.T))
    same = (X[order[1:]] == X[order[:-1]]).all(axis=1) & (signs[order[1:]] != signs[order[:-1]])
    return np.sort(order[same.argmax() :][:2]) if same.any() else None
