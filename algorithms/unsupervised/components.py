"""The model that PCA makes, and the covariance matrix that it comes from."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array, blocks, read_only
from algorithms.core.checks import table
from algorithms.core.data import Data
from algorithms.core.jobs import Job
from algorithms.core.model import Model


@dataclass(frozen=True, eq=False)
class Components(Model):
    """Until the search begins, the components are the features' own axes."""

    X: Array
    mean: Array
    components: Array
    """A row for each direction so far; the last may still be turning."""
    explained_variance: Array
    """Along each. It is empty until the search begins."""
    covariance: Array
    eigenvalues: Array
    """All of them, largest first. Both are empty until the covariance is known."""

    @classmethod
    def unfitted(cls, X: Array) -> "Components":
        features, nothing = X.shape[1], read_only(np.empty(0))
        axes = read_only(np.eye(min(features, 2), features))
        return cls(X, read_only(np.zeros(features)), axes, nothing, nothing, nothing)

    def with_last(self, w: Array) -> "Components":
        """With its last component still turning, and now at ``w``."""
        variances = np.append(self.explained_variance[:-1], w @ self.covariance @ w)
        directions = np.concatenate([self.components[:-1], w[None]])
        return replace(
            self, components=read_only(directions), explained_variance=read_only(variances)
        )

    @property
    def n_features(self) -> int:
        return len(self.mean)

    def _output(self, X: Array) -> Array:
        return np.concatenate([(X[rows] - self.mean) @ self.components.T for rows in blocks(X, 64)])

    def transform(self, X: ArrayLike) -> Array:
        return self.predict(X)

    def inverse_transform(self, Z: ArrayLike) -> Array:
        return self.mean + table(Z, len(self.components)) @ self.components

    @property
    def embedding(self) -> Array:
        return read_only(self._output(self.X))

    @property
    def explained_variance_ratio(self) -> Array:
        return self.explained_variance / (self.eigenvalues.sum() or 1)

    def restated(self, name: str, mean: Array, scale: Array) -> Any:
        if name == "inverse_transform":
            return lambda Z: self.inverse_transform(Z) * scale + mean
        if name == "mean":
            return self.mean * scale + mean
        if name in ("explained_variance_ratio", "covariance", "eigenvalues"):
            return getattr(self, name)
        return super().restated(name, mean, scale)


def covariance_of(data: Data) -> Job[Array]:
    """Weights are scaled to a mean of 1, and the divisor is one less than the points."""
    count, total = len(data.active), np.zeros((data.features, data.features))
    unit = data.weights.sum() / count
    for rows in blocks(data.X, 64):
        centred = data.X[rows] - data.mean
        if data.weighted:
            centred *= np.sqrt(data.weights[rows, None] / unit)
        total += centred.T @ centred
        yield None
    return read_only(total / max(count - 1, 1))


def principal_axes(covariance: Array) -> tuple[Array, Array]:
    """Eigenvalues, largest first, and eigenvectors as rows with their largest entry positive."""
    values, vectors = np.linalg.eigh(covariance)
    values, vectors = values[::-1], vectors.T[::-1]
    sizes = np.abs(vectors)
    signs = np.sign(vectors[np.arange(len(vectors)), sizes.argmax(axis=1)])
    # What is within rounding of zero, beside the variances that it is made from, is zero.
    noise = 1e-14 * np.square(sizes.dot(np.sqrt(covariance.diagonal())))
    values, vectors = np.where(values > noise, values, 0.0), vectors * signs[:, None] + 0.0
    return read_only(values), read_only(vectors)
