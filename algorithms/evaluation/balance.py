"""Ways to even out classes of different sizes. A class's size is the sum of its rows' weights."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.data import Data
from algorithms.core.jobs import Job

_DISTANCES = 400_000
"""Worked out between two pauses."""


def class_sizes(data: Data) -> Array:
    return np.bincount(data.y, data.weights, len(data.classes))


def rows_of(data: Data, position: int) -> Array:
    return data.active[data.y[data.active] == position]


def class_weights(data: Data) -> Array:
    """m / (K m_c) for each class, as scikit-learn's ``class_weight="balanced"``."""
    sizes = class_sizes(data)
    return sizes.sum() / (len(sizes) * sizes)


def _rows_for(data: Data, rows: Array, size: float) -> int:
    """How many rows like these come to about that size."""
    return round(size / data.weights[rows].mean())


def surplus(data: Data, position: int, random: "np.random.Generator") -> Array:
    """Random rows to drop from a class, to bring it down to the smallest."""
    rows = rows_of(data, position)
    kept = max(1, _rows_for(data, rows, class_sizes(data).min()))
    return np.sort(random.permutation(rows)[kept:])


def shortfall(data: Data, position: int, random: "np.random.Generator") -> Array:
    """Random rows of a class, with replacement, enough to bring it up to the largest."""
    rows = rows_of(data, position)
    return random.choice(rows, _rows_for(data, rows, class_sizes(data).max()) - len(rows))


class Synthetic(NamedTuple):
    """SMOTE's new points, each ``gaps`` of the way from its seed to its partner."""

    seeds: Array
    partners: Array
    gaps: Array
    X: Array

    def added_to(self, data: Data) -> Data:
        """They follow the caller's rows, with their seeds' classes and weights."""
        y, weights = (read_only(np.append(v, v[self.seeds])) for v in (data.y, data.weights))
        X = read_only(np.asfortranarray(np.vstack([data.X, self.X])))
        return replace(data, X=X, y=y, weights=weights)


def neighbours(data: Data, seeds: Array, k: int) -> Array:
    """For rows of one class, the ``k`` others of it that are nearest. A lone row is its own."""
    rows = rows_of(data, data.y[seeds[0]])
    distances = np.zeros((len(seeds), len(rows)))
    for column, (values, _ordered) in zip(data.X.T, data.attributes, strict=True):
        gaps = column[seeds, None] - column[rows]
        # A differing category or a missing cell counts as one unit.
        distances += gaps != 0 if values else np.nan_to_num(np.square(gaps), nan=1.0)
    distances[np.arange(len(seeds)), rows.searchsorted(seeds)] = np.inf
    k = max(1, min(k, len(rows) - 1))
    return rows[np.sort(distances.argpartition(k - 1, axis=1)[:, :k], axis=1)]


def smote(data: Data, k_neighbors: int, random: "np.random.Generator") -> Job[Synthetic]:
    """Brings every class up to the largest (Chawla et al. 2002)."""
    seeds, partners = [], [data.active[:0]]
    for position in range(len(data.classes)):
        seeds.append(drawn := shortfall(data, position, random))
        distinct, which = np.unique(drawn, return_inverse=True)
        size, found = max(1, _DISTANCES // len(rows_of(data, position)) // data.features), []
        for start in range(0, len(distinct), size):
            found.append(neighbours(data, distinct[start : start + size], k_neighbors))
            yield None
        if found:
            near = np.vstack(found)
            partners.append(near[which, random.integers(near.shape[1], size=len(drawn))])
    first, second = np.concatenate(seeds), np.concatenate(partners)
    gaps, a, b = random.random((len(first), 1)), data.X[first], data.X[second]
    between = a + gaps * (b - a)
    # A category cannot be interpolated, nor a missing cell, so it is the nearer parent's.
    whole = np.isnan(between) | [bool(attribute.values) for attribute in data.attributes]
    X = np.where(whole, np.where(gaps < 0.5, a, b), between)
    return Synthetic(*map(read_only, (first, second, gaps[:, 0], X)))
