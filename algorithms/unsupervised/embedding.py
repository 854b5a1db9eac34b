"""The map that t-SNE makes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array, read_only
from algorithms.core.data import Data
from algorithms.core.model import Model
from algorithms.unsupervised.affinities import conditional, gaps_from

_ANCHORS = 3
"""The nearest training points that a new row is placed among."""


@dataclass(frozen=True, eq=False)
class Embedding(Model):
    data: Data
    places: Array
    """Of the rows that take part."""
    sigma: Array | None = None
    """The same rows' widths, once they are known."""

    @property
    def n_features(self) -> int:
        return self.data.features

    def _output(self, X: Array) -> Array:
        from scipy.spatial import KDTree

        ranks = list(range(1, min(_ANCHORS, len(self.places)) + 1))
        distances, nearest = KDTree(self.data.X[self.data.active]).query(X, ranks)
        shares = np.square((distances[:, :1] + 1e-100) / (distances + 1e-100))
        return np.einsum(
            "ij,ijk->ik", shares / shares.sum(axis=1, keepdims=True), self.places[nearest]
        )

    def transform(self, X: ArrayLike) -> Array:
        """t-SNE learns no function, so a new row is put among its nearest training points."""
        return self.predict(X)

    @cached_property
    def embedding(self) -> Array:
        if len(self.places) == len(self.data.X):
            return self.places
        whole = self._output(self.data.X)
        whole[self.data.active] = self.places
        return read_only(whole)

    def similarities(self, i: int) -> tuple[Array, Array]:
        """How the ``i``-th of ``places`` shares its attention out, in the data and on the map."""
        rows, weights = np.array([i]), even_weights(self.data)
        beta = np.zeros(1) if self.sigma is None else 0.5 / np.square(self.sigma[rows])
        p = conditional(gaps_from(self.data.X[self.data.active], rows), rows, beta, weights)[0]
        q = weights / (1 + np.square(self.places - self.places[i]).sum(axis=1))
        q[i] = 0
        return p, q / q.sum()


def even_weights(data: Data) -> Array:
    """Of the rows that take part, with a mean of 1."""
    weights = data.weights[data.active]
    return np.maximum(weights / weights.mean(), 1e-12)
