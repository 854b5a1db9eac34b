"""A least-squares problem, boiled down to a few rows whatever the number of points."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.jobs import Job
from algorithms.regression.basis import Basis
from algorithms.regression.model import Fit, swept

_FLAT = 1e-13
"""A mixture of terms that varies less than this is constant, but for rounding."""


@lru_cache(8)
def _upper(size: int) -> Array:
    return np.tri(size).T


@dataclass(frozen=True, eq=False)
class Squares:
    """With the best intercept, the weights u of the terms leave a mean squared error of
    ``‖rows·u − targets‖² + floor``. Forming XᵀX instead would square the rounding error."""

    basis: Basis
    total: float
    """The points' weight."""
    rows: Array
    targets: Array
    floor: Any
    means: Array
    """Of the terms."""
    level: Any
    """The mean of y."""
    idle: Array
    """Rows that span the u which change no prediction."""

    @classmethod
    def of(cls, data: Data, basis: Basis, weights: Array | None = None) -> Job["Squares"]:
        """``weights``, one for each active row, take the place of the data's own."""
        X, y = data.of_active(data.X), data.of_active(data.y)
        if weights is None and data.weighted:
            weights = data.weights[data.active]
        total, count = float(len(X) if weights is None else weights.sum()), basis.count
        Y = (y - y[0]).reshape(len(y), -1)
        size = 1 + count + Y.shape[1]
        R = np.zeros((size, size))
        for block in basis.blocks(len(X)):
            given = Y[block]
            stack = np.empty((len(given) + size, size), order="F")
            new = stack[:-size]
            new[:, 0], new[:, count + 1 :] = 1, given
            new[:, 1 : count + 1] = basis.terms(X[block])
            stack[-size:] = R
            if weights is not None:
                new *= np.sqrt(weights[block])[:, None]
            R = np.linalg.qr(stack, mode="raw")[0].T[:size] * _upper(size)
            yield None
        # The first row holds the means, and the others what is left once they are taken away.
        means, rest = R[0, 1:] / R[0, 0], R[1:, 1:] / math.sqrt(total)
        left, lengths, right = np.linalg.svd(rest[:count, :count])
        rank, right = np.count_nonzero(lengths > _FLAT), swept(right, 1.0)
        targets = rest[:, count if y.ndim == 1 else slice(count, None)]
        sizes = np.abs(targets).max(axis=0)
        targets[:count] = left.T.dot(targets[:count])
        turned = swept(targets, sizes)
        return cls(
            basis,
            total,
            lengths[:rank, None] * right[:rank],
            turned[:rank],
            np.vecdot(turned[rank:].T, turned[rank:].T),
            swept(means[:count], 1.0),
            swept(y[0] + (means[count] if y.ndim == 1 else means[count:]), abs(y[0])),
            right[rank:],
        )

    @cached_property
    def variance(self) -> Any:
        """Of y."""
        return np.vecdot(self.targets.T, self.targets.T) + self.floor

    def mse(self, fit: Fit) -> float:
        missed = swept(self.rows @ fit.series[:-1] - self.targets, np.sqrt(self.variance))
        errors = np.square(missed).sum(axis=0) + self.floor
        return float(errors.sum() / errors.size)

    def distance(self, one: Fit, other: Fit) -> float:
        """The root mean square gap between two fits' predictions."""
        change = other.series - one.series
        shift = self.means.dot(change[:-1]) + change[-1]
        return math.hypot(*self.rows.dot(change[:-1]).tolist(), shift)

    def _series(self, u: Array) -> Array:
        middle = swept(self.level - self.means.dot(u), np.abs(u).sum(axis=0))
        return np.concatenate([u, [middle]])

    @cached_property
    def power_means(self) -> Array:
        return self.means.dot(self.basis.from_powers[:-1, :-1]) + self.basis.from_powers[-1, :-1]

    @cached_property
    def power_rows(self) -> Array:
        """``rows``, for the weights w of the powers. A constant power's column is exactly 0."""
        change = self.basis.from_powers[:-1, :-1]
        rows = self.rows @ change
        return rows * (np.abs(rows).max(axis=0, initial=0) > _FLAT * np.abs(change).max(axis=0))

    def fit_of(self, w: Array) -> Fit:
        """With the best intercept."""
        b = swept(self.level - self.power_means.dot(w), np.abs(self.power_means).dot(np.abs(w)))
        series = self._series(self.basis.from_powers[:-1, :-1] @ w)
        return Fit(self.basis, series, np.concatenate([w, [b]]))

    def _factored(self, strength: float, *more: Array) -> tuple[Array, Array]:
        """Q and the inverse of R, for ``rows`` over ``√strength·w`` and any more rows.

        Their sizes can differ vastly. Taking the largest rows and the highest powers first keeps
        the small ones from being lost.
        """
        penalty = math.sqrt(strength) * self.basis.to_powers[:-1, :-1]
        stack = np.concatenate([self.rows, penalty, *more])[:, ::-1]
        order = (-np.abs(stack).max(axis=1)).argsort(kind="stable")
        Q, R = np.linalg.qr(stack.take(order, axis=0))
        return Q.take(order.argsort(), axis=0), np.linalg.inv(R)[::-1]

    def whitening(self, strength: float) -> tuple[Array, Array]:
        """For coordinates v in which the penalised loss is a round bowl: the matrices that take v
        to a series, and to ``√strength·w``."""
        Q, inverse = self._factored(strength, self.idle)
        to_series = np.eye(len(inverse) + 1)
        to_series[:-1, :-1], to_series[-1, :-1] = inverse, -self.means @ inverse
        return to_series, np.pad(Q[len(self.rows) :][: len(inverse)], ((0, 0), (0, 1)))

    def solve(self, strength: float = 0.0) -> Fit:
        """The least MSE + strength·‖w‖². Of several equally good fits, that of least ‖w‖."""
        if strength:
            with suppress(np.linalg.LinAlgError):  # a penalty that rounding wipes out is none
                return self._penalised(strength)
        u = self.targets / np.square(self.rows).sum(axis=1) @ self.rows
        if len(self.idle):
            to_powers = self.basis.to_powers[:-1, :-1]
            u -= np.linalg.lstsq(to_powers @ self.idle.T, to_powers @ u)[0] @ self.idle
        return Fit(self.basis, self._series(swept(u, np.abs(u).max() / 10)))

    def _penalised(self, strength: float) -> Fit:
        Q, inverse = self._factored(strength)
        along = self.targets @ Q[: len(self.rows)]
        u = inverse @ along
        if self.basis.degree == 1:
            return Fit(self.basis, self._series(u))
        # There are two routes to w. Each weight takes the one that rounding harms less.
        to_powers, root = self.basis.to_powers[:-1, :-1], math.sqrt(strength)
        sizes = np.abs(to_powers) @ np.abs(u)
        safe = root * sizes < np.linalg.norm(along)
        w = np.where(safe, swept(to_powers @ u, sizes), Q[len(self.rows) :] @ along / root)
        return Fit(self.basis, self._series(u), self.fit_of(w).given)

    def normal_equations(self) -> tuple[Array, Array]:
        """XᵀX and Xᵀy, for the powers and then the column of ones."""
        X = np.vstack([np.pad(self.power_rows, ((0, 0), (0, 1))), np.append(self.power_means, 1)])
        y = np.append(self.targets, self.level)
        lengths = 25 * np.linalg.norm(X, axis=0)
        gram = swept(X.T @ X, np.outer(lengths, lengths / 25))
        return self.total * gram, self.total * swept(y @ X, lengths * np.linalg.norm(y))
