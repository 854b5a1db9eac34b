"""Finds the nearest stored points. Of points equally far, the earlier row is the nearer."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.core.arrays import Array

_MOST_FOUND = 2_000_000
"""Neighbours held at a time."""
_MANY_FEATURES = 12
_ROW_BITS = 32
_THREADED = 4000
"""This many places are worth sharing out among the processor's cores."""


def _first_copies(X: Array, copies: int) -> Array:
    """The rows, less those that already have so many identical ones before them."""
    across = np.sort(X[:, 0])
    if not (across[copies:] == across[:-copies]).any():
        return np.arange(len(X))
    order = np.lexsort(X.T)
    surplus = (X[order[copies:]] == X[order[:-copies]]).all(axis=1)
    return np.delete(np.arange(len(X)), order[copies:][surplus])


class _Scan:
    """With many features a tree visits nearly every point, and a matrix product is faster."""

    def __init__(self, X: Array) -> None:
        self._X, self._middle = X, np.median(X[:: 1 + len(X) // 100], axis=0)
        self._centred = X - self._middle
        self._halves = np.einsum("ij,ij->i", self._centred, self._centred) / 2

    def query(self, places: Array, ranks: list[int], **_ignored: Any) -> tuple[Array, Array]:
        """The product only picks the points. Their distances are measured exactly."""
        count = ranks[-1]
        distances, found = np.empty((len(places), count)), np.empty((len(places), count), np.intp)
        stride = max(1, _MOST_FOUND // max(len(self._X), count * places.shape[1]))
        for start in range(0, len(places), stride):
            part = slice(start, start + stride)
            scores = (self._middle - places[part]) @ self._centred.T
            scores += self._halves
            found[part] = scores.argpartition(count - 1)[:, :count]
            distances[part] = np.linalg.norm(self._X[found[part]] - places[part, None], axis=2)
        order = distances.argsort()[:, np.array(ranks) - 1]
        return np.take_along_axis(distances, order, 1), np.take_along_axis(found, order, 1)


class Search:
    """For up to ``most`` neighbours among some ``rows`` of ``X``, by the Minkowski distance."""

    def __init__(self, X: Array, rows: Array, p: float, most: int) -> None:
        self._X, self._rows, self.p, self.most = X, rows, p, min(most, len(rows))

    @cached_property
    def _index(self) -> tuple[Any, Array]:
        rows = self._rows[_first_copies(self._X[self._rows], self.most)]
        if self.p == 2 and self._X.shape[1] > _MANY_FEATURES:
            return _Scan(self._X[rows]), rows
        from scipy.spatial import cKDTree

        return cKDTree(self._X[rows], balanced_tree=False), rows

    def _query(self, places: Array, ranks: list[int]) -> tuple[Array, Array]:
        workers = -1 if len(places) >= _THREADED else 1
        return self._index[0].query(places, ranks, p=self.p, workers=workers)

    def reach(self, places: Array) -> Array:
        """The distance to each place's furthest neighbour."""
        return self._query(places, [self.most])[0][:, 0]

    def batches(self, places: Array, width: int = 0) -> Iterator[slice]:
        stride = max(1, _MOST_FOUND // max(self.most + 1, width))
        return (slice(start, start + stride) for start in range(0, len(places), stride))

    def nearest(self, places: Array, extra: int = 1) -> tuple[Array, Array]:
        """Distances and rows, nearest first. The tree orders ties as it likes, so the search
        looks ``extra`` points further, and further still wherever a tie runs off the end."""
        k, rows = self.most, self._index[1]
        count = min(k + extra, len(rows))
        distances, found = self._query(places, list(range(1, count + 1)))
        if (ties := distances[:, 1:] == distances[:, :-1]).any():
            found[:, 1:] |= np.cumsum(~ties, axis=1) << _ROW_BITS  # one sort by distance, then row
            found.sort()
            found &= (1 << _ROW_BITS) - 1
        chosen = rows.take(found[:, :k])
        if count < len(rows):
            unsure = np.flatnonzero(distances[:, k - 1] == distances[:, -1])
            for part in self.batches(unsure, k + 5 * extra):
                chosen[unsure[part]] = self.nearest(places[unsure[part]], 5 * extra)[1]
        return distances[:, :k], chosen
