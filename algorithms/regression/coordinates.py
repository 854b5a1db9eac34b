"""Coordinate descent on MSE/2 + l1·‖w‖₁ + l2·‖w‖²/2, with the intercept always at its best."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.history import Journal, due
from algorithms.core.step import Phase, Run, Step
from algorithms.linear.objective import weight_names
from algorithms.regression import coordinate_steps as phases
from algorithms.regression.basis import Basis
from algorithms.regression.model import Fit
from algorithms.regression.squares import Squares


def soft_threshold(rho: Any, threshold: float) -> Any:
    return rho - np.minimum(np.maximum(rho, -threshold), threshold)


class Bowl:
    """The loss as a function of w alone."""

    def __init__(self, squares: Squares, l1: float, l2: float) -> None:
        self.squares, self.l1, self.l2 = squares, l1, l2
        self.gram = squares.power_rows.T @ squares.power_rows
        self.moment = squares.targets @ squares.power_rows
        lengths = np.sqrt(self.gram.diagonal() + l2)
        self.lengths = lengths + (lengths == 0)
        self.spread = math.sqrt(squares.variance) or 1.0

    def penalty(self, w: Array) -> Any:
        """For a vector, or for each of several rows."""
        return self.l1 * np.abs(w).sum(axis=-1) + self.l2 * np.square(w).sum(axis=-1) / 2

    def error(self, w: Array) -> Any:
        """MSE/2, likewise."""
        missed = w @ self.squares.power_rows.T - self.squares.targets
        return (np.square(missed).sum(axis=-1) + self.squares.floor) / 2

    def loss(self, w: Array) -> float:
        missed = self.squares.power_rows.dot(w) - self.squares.targets
        smooth = missed.dot(missed) + self.squares.floor + self.l2 * w.dot(w)
        return float(smooth / 2 + self.l1 * np.sign(w).dot(w))

    def _even_rows(self) -> Array:
        """With the squared penalty as more rows, and every column of length 1."""
        rows, count = self.squares.power_rows, len(self.gram)
        stack = np.zeros((len(rows) + count, count))
        stack[: len(rows)] = rows
        stack[len(rows) :].ravel()[:: count + 1] = math.sqrt(self.l2)
        return stack / self.lengths

    def steepness(self, w: Array, enough: float) -> float:
        """About how far the fit is from the best, in deviations of y; or more than ``enough``.

        A small move is no proof, because in a narrow valley every move is small. So the least
        subgradient is measured with the columns whitened.
        """
        l1, downhill = self.l1, self.moment - self.gram.dot(w) - self.l2 * w
        slopes = [
            (pull - (math.copysign(l1, weight) if weight else max(-l1, min(l1, pull))))
            / (length * self.spread)
            for pull, weight, length in zip(
                downhill.tolist(), w.tolist(), self.lengths.tolist(), strict=True
            )
        ]
        singly = max(map(abs, slopes))
        if singly > enough or not singly:
            return singly
        slope = np.array(slopes)
        moving = np.logical_or(w, slope)
        white = np.linalg.lstsq(self._even_rows().T[moving], slope[moving])[0]
        return max(singly, math.sqrt(white.dot(white)))

    def best(self) -> Array:
        """The exact minimum, for pictures.

        The lasso's dual is the nearest point of a polytope, and its multipliers are w. Lawson and
        Hanson's least-distance programming finds those by non-negative least squares.
        """
        if not self.l1:
            return self.squares.solve(self.l2).coef
        from scipy.optimize import nnls

        rows, scale = self._even_rows(), self.lengths * self.spread
        walls = np.append(self.moment - self.l1, -self.moment - self.l1) / np.tile(scale, 2)
        walls = np.maximum(walls, -2.0)  # such a wall is out of reach anyway
        system = np.vstack([np.hstack([rows, -rows]), walls])
        mixture = nnls(system, np.append(np.zeros(len(rows)), 1), maxiter=100 * len(walls))[0]
        up, down = np.split(mixture / (1 - walls @ mixture), 2)
        return (up - down) * self.spread / self.lengths


class Standing(NamedTuple):
    """The record of the first step or the last."""

    bowl: Bowl
    w: Array
    more: Mapping[str, Any]
    focus: tuple[()] = ()

    @property
    def model(self) -> Fit:
        return self.bowl.squares.fit_of(self.w)

    @property
    def values(self) -> Mapping[str, Any]:
        bowl, w = self.bowl, self.w
        return {
            **self.more,
            "loss": bowl.loss(w),
            "b": self.model.intercept,
            "zeros": int((w == 0).sum()),
            "count": len(w),
            "error": float(bowl.error(w)),
            "penalty": float(bowl.penalty(w)),
        }

    @property
    def detail(self) -> Mapping[str, Array]:
        fit = self.model
        return {"weights": fit.weights, "w": fit.coef}


class Visit(NamedTuple):
    """The record of one coordinate's update."""

    bowl: Bowl
    journal: Journal
    time: int
    rho: float
    before: float
    focus: tuple[()] = ()

    @property
    def model(self) -> Fit:
        return self.bowl.squares.fit_of(self.journal.at(self.time))

    @property
    def values(self) -> Mapping[str, Any]:
        bowl, w = self.bowl, self.journal.at(self.time)
        sweep, j = divmod(self.time - 1, len(w))
        return {
            "sweep": sweep + 1,
            "j": j,
            "name": weight_names(len(w))[j],
            "rho": self.rho,
            "z": float(bowl.gram[j, j]),
            "l1": bowl.l1,
            "l2": bowl.l2,
            "shrunk": float(soft_threshold(self.rho, bowl.l1)),
            "old": self.before,
            "new": float(w[j]),
            "loss_before": bowl.loss(self.journal.at(self.time - 1)),
            "loss": bowl.loss(w),
        }

    @property
    def detail(self) -> Mapping[str, Array]:
        previous = self.bowl.squares.fit_of(self.journal.at(self.time - 1))
        return {"weights": self.model.weights, "previous": previous.weights}


def coordinate_descent(
    data: Data, degree: int, l1: float, l2: float, tol: float, max_iter: int, says: phases.Wording
) -> Run:
    squares = yield from Squares.of(data, Basis.of(data, degree))
    bowl, count = Bowl(squares, l1, l2), squares.basis.count
    journal, sweeps = Journal(count), min(max_iter, max(1, (data.budget - 2) // count))
    w, moments, variances = journal.now, bowl.moment.tolist(), bowl.gram.diagonal().tolist()

    def standing(phase: Phase, **values: Any) -> Step:
        return Step(phase, Standing(bowl, w.copy(), values), {"loss": bowl.loss(w)})

    yield standing(phases.START, max_iter=sweeps)
    sweep, steepness = 0, math.inf
    while sweep < sweeps and steepness > tol:
        for j, z in enumerate(variances):
            old = w.item(j)
            rho = moments[j] - float(bowl.gram[j].dot(w)) + z * old
            shrunk = rho - max(-l1, min(l1, rho))
            journal.write(j, shrunk / (z + l2) if z else 0.0)
            phase = says.of(constant=not z, zeroed=bool(l1 and not shrunk), last=j == count - 1)
            scores = {"loss": bowl.loss(w)} if due(journal.time) else None
            yield Step(phase, Visit(bowl, journal, journal.time, rho, old), scores, 16 + count // 8)
        sweep, steepness = sweep + 1, bowl.steepness(w, tol)
    if steepness <= tol:
        ending = phases.SPARSE if l1 and np.count_nonzero(w) < count else phases.CONVERGED
    else:
        ending = phases.OFF_CENTRE if degree > 1 and data.badly_scaled else phases.LIMIT
    yield standing(ending.cramped_if(sweeps < max_iter), sweeps=sweep, steepness=steepness, tol=tol)
