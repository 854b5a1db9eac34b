"""The model that k-means makes, and its two passes over the points."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array, blocks, grid_sum, read_only
from algorithms.core.jobs import Job
from algorithms.core.model import Model


def squared_distances(columns: Array, centre: Array) -> Array:
    """From points that are the columns of an array. Subtracting first keeps ties exact."""
    gaps = columns - centre[:, None]
    return np.add.reduce(np.square(gaps, out=gaps))


def nearest(columns: Array, centres: Array) -> Job[tuple[Array, Array]]:
    """Each point's nearest centre, the first of any that tie, and its squared distance."""
    count = columns.shape[1]
    labels, least = np.zeros(count, np.int8), np.empty(count)
    for part in blocks(columns.T, 64):
        chosen, best = labels[part], least[part]
        best[:] = squared_distances(columns[:, part], centres[0])
        for j in range(1, len(centres)):
            other = squared_distances(columns[:, part], centres[j])
            np.maximum(chosen, (other < best).view(np.int8) * j, out=chosen)
            np.minimum(best, other, out=best)
        yield None
    return labels, least


def means(
    columns: Array, weights: Array | None, labels: Array, centres: Array
) -> Job[tuple[Array, float]]:
    """Each cluster's mean, and the objective about those. An empty one keeps its centre.

    Sums are measured from a member of the cluster, so that equal points have an exact mean.
    """
    moved, objective = centres.copy(), 0.0
    for j in range(len(centres)):
        if len(members := (labels == j).nonzero()[0]):
            gaps = columns.take(members, axis=1)
            moved[j] = gaps[:, 0]
            gaps -= moved[j, :, None]
            weighted = gaps if weights is None else gaps * weights.take(members)
            size = len(members) if weights is None else weights.take(members).sum()
            shift = np.add.reduce(weighted, axis=1) / size
            moved[j] += shift
            objective += float(np.vdot(weighted, gaps) - size * shift.dot(shift))
        yield None
    return read_only(moved), max(objective, 0.0)


@dataclass(frozen=True, eq=False)
class Clusters(Model):
    """Its output is minus the squared distance to each centre."""

    centers: Array
    labels: Array
    """Each training row's cluster; −1 before the first assignment, and for a row of weight 0."""
    inertia: float | None
    """The objective, once there are clusters."""
    before: "Clusters | None" = None
    """The model at the end of the round before, or at the start."""
    midway: bool = False
    """The points have been assigned, and the centres have yet to move."""

    @property
    def n_features(self) -> int:
        return self.centers.shape[1]

    def _output(self, X: Array) -> Array:
        return -np.array([squared_distances(X.T, centre) for centre in self.centers]).T

    def _surface(self, xs: Array, ys: Array) -> Array:
        across, up = np.square(xs - self.centers[:, :1]), np.square(ys - self.centers[:, 1:])
        return grid_sum(-across, -up).transpose(1, 2, 0)

    def predict(self, X: ArrayLike) -> Array:
        return self._output(self._rows(X)).argmax(axis=1)

    def transform(self, X: ArrayLike) -> Array:
        """Each row's distance to each centre."""
        return np.sqrt(-self._output(self._rows(X)))

    def restated(self, name: str, mean: Array, scale: Array) -> Any:
        return self.inertia if name == "inertia" else super().restated(name, mean, scale)

    def rounds(self) -> list["Clusters"]:
        """The model at the start, and after each move up to this one."""
        models = [self]
        while (earlier := models[-1].before) is not None:
            models.append(earlier)
        return models[self.midway :][::-1]

    def __repr__(self) -> str:
        return f"Clusters(centers={self.centers!r}, inertia={self.inertia!r})"
