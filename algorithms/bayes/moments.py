"""Each class's rows, mean and scatter, and Gaussians that stay sound when a scatter is singular."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job
from algorithms.core.parameters import Number

MOST_FEATURES = 500
"""For full matrices, whose eigenvectors cannot be worked out a slice of time at a go."""
_CELLS = 200_000
_ROUNDING = 1e-12

DDOF = Number(
    N_("Divide by n −"),
    N_(
        "1 gives the unbiased variance, as in Zhou's worked example; 0 gives the maximum-likelihood"
        " one."
    ),
    whole=True,
    high=1,
)
VAR_FLOOR = Number(
    N_("Least variance"),
    N_(
        "A class with no spread would have an infinite density. So in no direction may its variance"
        " be under this share of the whole data's."
    ),
    low=1e-12,
    high=1,
)


def class_rows(data: Data) -> Job[list[Array]]:
    rows = []
    for code in range(len(data.classes)):
        member = data.y == code
        rows.append(
            read_only(np.flatnonzero(member & (data.weights > 0) if data.weighted else member))
        )
        yield
    return rows


def tally(weight: float) -> float:
    """A sum of weights, as a whole number where it is one, so that it is written as a count."""
    return int(weight) if float(weight).is_integer() and weight < 1e15 else float(weight)


def divisor(weight: Array, rows: Array, ddof: int) -> Array:
    """n − ddof. Weights count as repeats, unless they average under 1: then they are shares."""
    return weight - ddof * np.minimum(1, weight / np.maximum(rows, 1))


def per(total: Array, count: Array | float) -> Array:
    """``total / count``, and 0 where there is nothing to count."""
    return total / np.where(count > 0, count, np.inf)


class Gaussian(NamedTuple):
    mean: Array
    covariance: Array
    whitening: Array
    """Takes ``x − mean`` to coordinates of unit variance."""
    log_peak: float
    raised: int
    """In how many directions the variance was raised to the floor."""

    def log_density(self, X: Array) -> Array:
        z = self.whitening.T @ (X - self.mean).T
        return self.log_peak - 0.5 * np.einsum("ij,ij->j", z, z)

    def on_grid(self, xs: Array, ys: Array, out: Array) -> None:
        """The log-density, which as a quadratic is one small matrix product."""
        (a, b), (_b, c) = -0.5 * self.whitening @ self.whitening.T
        u, v = xs - self.mean[0], ys - self.mean[1]
        up = np.array([c * v * v + self.log_peak, 2 * b * v, np.full(len(v), a)])
        np.matmul(up.T, np.array([np.ones(len(u)), u, u * u]), out=out)


@dataclass(frozen=True, eq=False)
class Moments:
    """Each array has a class along its first axis."""

    rows: list[Array]
    counts: Array
    means: Array
    scatters: Array
    """Σ (x − μ)(x − μ)ᵀ."""
    regularised: bool
    """The learner adds some variance in every direction, so none need be left out."""

    @classmethod
    def of(cls, data: Data, regularised: bool) -> Job["Moments"]:
        if data.features > MOST_FEATURES:
            message = _("This learner takes at most {limit} features, and there are {count}.")
            raise InputError(message.format(limit=MOST_FEATURES, count=data.features))
        rows = yield from class_rows(data)
        counts = np.array([data.weights.take(own).sum() for own in rows])
        means = np.zeros((len(rows), data.features))
        scatters, stride = np.zeros((*means.shape, data.features)), _CELLS // data.features
        for k, own in enumerate(rows):
            first, parts = data.X[own[0]], []  # measured from a row, a constant is exactly 0
            for start in range(0, len(own), stride):
                part = own[start : start + stride]
                offsets, weights = data.X.T.take(part, 1) - first[:, None], data.weights.take(part)
                means[k] += offsets @ weights / counts[k]
                parts.append((offsets, weights))
                yield
            for offsets, weights in parts:
                offsets -= means[k][:, None]
                scatters[k] += (offsets * weights) @ offsets.T
                yield
            means[k] += first
        return cls(rows, read_only(counts), read_only(means), read_only(scatters), regularised)

    @property
    def size(self) -> int:
        return self.scatters.nbytes + sum(own.nbytes for own in self.rows)

    @cached_property
    def priors(self) -> Array:
        return read_only(self.counts / self.counts.sum())

    def divisors(self, ddof: int) -> Array:
        return divisor(self.counts, np.array([len(own) for own in self.rows]), ddof)

    @cached_property
    def centre(self) -> Array:
        return self.means[0] + self.priors @ (self.means - self.means[0])

    @cached_property
    def within(self) -> Array:
        return read_only(self.scatters.sum(axis=0))

    @cached_property
    def between(self) -> Array:
        offsets = self.means - self.centre
        return read_only(offsets.T * self.counts @ offsets)

    @cached_property
    def space(self) -> tuple[Array, Array, float]:
        """To and from coordinates in which the whole data has unit variance, and ln of their unit.

        Directions in which no point differs from another are left out: they tell no class apart.
        """
        total = (self.within + self.between) / self.counts.sum()
        spread = np.sqrt(total.diagonal())
        spread = np.where(spread > 0, spread, 1.0)[:, None]
        variances, axes = np.linalg.eigh(total / spread / spread.T)
        if self.regularised:
            variances[variances <= _ROUNDING] = 1
        kept = variances > _ROUNDING
        axes, lengths = axes[:, kept], np.sqrt(variances[kept])
        log_volume = float(np.log(lengths).sum() + np.log(spread).sum())
        return axes / lengths / spread, axes * lengths * spread, log_volume

    @property
    def idle(self) -> int:
        """How many directions ``space`` leaves out."""
        return self.space[0].shape[0] - self.space[0].shape[1]

    def gaussian(self, mean: Array, covariance: Array, floor: float) -> Gaussian:
        """In no direction is its variance under ``floor`` times the whole data's."""
        into, back, log_volume = self.space
        variances, axes = np.linalg.eigh(into.T @ covariance @ into)
        lift, variances = np.maximum(floor - variances, 0), np.maximum(variances, floor)
        covariance = covariance + (back @ axes * lift) @ (back @ axes).T
        log_peak = -0.5 * float(np.log(2 * np.pi * variances).sum()) - log_volume
        whitening = into @ axes / np.sqrt(variances)
        return Gaussian(mean, read_only(covariance), whitening, log_peak, int((lift > 0).sum()))
