"""Partial least squares: regression on a few directions, each the one that covaries most with y."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data, Takes
from algorithms.core.i18n import N_
from algorithms.core.learner import LINEAR_MODELS, Learner
from algorithms.core.parameters import Flag, Number, declare
from algorithms.core.step import Run
from algorithms.regression import pls_steps as told
from algorithms.regression.basis import DEGREE, Basis
from algorithms.regression.model import swept
from algorithms.regression.pls_model import Component
from algorithms.regression.squares import Squares

_SPENT = 1e-11
"""What deflation leaves of a column that is used up, as a share of its length."""


class PLS(Learner):
    title = N_("Partial least squares")
    chapter = LINEAR_MODELS
    classroom = {"scale": False}
    task = "regression"
    takes = Takes(targets=True)
    objective = (
        r"\max_{\Vert\mathbf{w}\Vert = 1} \Vert \operatorname{cov}(X\mathbf{w}, \mathbf{y}) \Vert"
    )
    levels = told.LEVELS
    pseudocode = told.PSEUDOCODE
    curves = {"mse": N_("mean squared error")}

    n_components: int = declare(
        2,
        Number(
            N_("Components"),
            N_("How many directions to regress on. With as many as features it is least squares."),
            "k",
            low=1,
            high=10_000,
            whole=True,
            usual=(1, 10),
        ),
    )
    degree: int = declare(1, DEGREE)
    scale: bool = declare(
        True,
        Flag(N_("Scale the columns"), N_("Give each column of X and y a standard deviation of 1.")),
    )

    def _unit(self, variance: Array, points: int) -> Array:
        sample = variance * points / max(points - 1, 1)
        return np.sqrt(np.where(sample > 0, sample, 1.0)) if self.scale else np.ones_like(variance)

    def train(self, data: Data) -> Run:
        """X and Y here are the few rows of ``Squares``: every product of columns is the same."""
        squares = yield from Squares.of(data, Basis.of(data, self.degree))
        x_variance = np.square(squares.power_rows).sum(axis=0)
        y_variance = np.atleast_1d(squares.variance)
        x_unit, y_unit = (self._unit(v, len(data.active)) for v in (x_variance, y_variance))
        x_lengths, y_length = np.sqrt(x_variance) / x_unit, np.linalg.norm(y_variance**0.5 / y_unit)
        X = squares.power_rows / x_unit
        Y = squares.targets.reshape(len(X), len(y_unit)) / y_unit
        found = told.Found(squares, x_unit, y_unit)
        yield found.step(told.START_SCALED if self.scale else told.START)

        for _component in range(self.n_components):
            cross = swept(X.T @ Y, 25 * y_length * np.linalg.norm(X, axis=0)[:, None])
            if not cross.any():
                break
            pull = _strongest(cross) if found.several else cross[:, 0]
            w = pull / np.linalg.norm(pull)
            rotation = w - sum(part.rotation * (part.loading @ w) for part in found.parts)
            yield found.aimed(w, rotation, pull)

            t = X @ w
            square = float(t @ t)
            p, q = t @ X / square, t @ Y / square
            shares = square * (p @ p) / (x_lengths @ x_lengths), square * (q @ q) / y_length**2
            found.add(Component(w, rotation, p, q, *map(float, shares)))
            yield found.worked(told.REGRESSED, square, products := (t @ X, t @ Y))

            X, Y = X - np.outer(t, p), Y - np.outer(t, q)
            X[:, np.linalg.norm(X, axis=0) <= _SPENT * x_lengths] = 0
            yield found.worked(told.DEFLATED, square, products)
        yield found.ending(self.n_components)


def _strongest(cross: Array) -> Array:
    """Xᵀy for the mixture of several targets that covaries most with X."""
    mixture = np.linalg.svd(cross, full_matrices=False).Vh[0]
    return cross @ mixture * np.sign(mixture[np.abs(mixture).argmax()])
