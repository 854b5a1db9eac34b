"""Regression losses as the optimisers take them, and the base of the learners that use those."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import finish
from algorithms.core.learner import LINEAR_MODELS
from algorithms.core.parameters import declare
from algorithms.core.step import Facts, Phase, Run, Step
from algorithms.core.wording import number
from algorithms.linear.design import Design
from algorithms.linear.objective import LinearObjective
from algorithms.optimise import phases
from algorithms.optimise.descent import Descending
from algorithms.regression.basis import DEGREE, Basis
from algorithms.regression.model import Fit
from algorithms.regression.squares import Squares

_MOST_CELLS = 30_000_000
_NARROW = N_(
    "Stopped at the limit of {passes:passes}: the powers of x make the loss a long, narrow valley,"
    " so choose a solver that is not a descent."
)

Dress = Callable[[Fit], Fit]
"""Makes a learner's own kind of model from a plain fit."""


def undressed(fit: Fit) -> Fit:
    return fit


def retold(step: Step, phase: Phase, **values: Any) -> Step:
    """The same step in other words."""
    return Step(
        phase, Facts(step.model, step.focus, {**step.values, **values}, step.detail), step.scores
    )


def polynomial(data: Data, basis: Basis, penalty: float) -> Design:
    """The powers of the features, with ``penalty·‖w‖² / 2``. Weights read as a ``Fit``."""
    X = data.of_active(data.X)
    if basis.degree > 1 and len(X) * basis.count > _MOST_CELLS:
        message = _("This solver holds at most {limit} numbers. Lower the degree, or use another.")
        raise InputError(message.format(limit=number(_MOST_CELLS)))

    def with_ones(columns: Array) -> Array:
        rows = np.ones((len(X), basis.count + 1), order="F")
        rows[:, :-1] = columns
        return rows

    def steadier() -> tuple[Design, Array]:
        squares = finish(Squares.of(data, basis))
        to_series, root = squares.whitening(penalty)
        rows = with_ones((basis.terms(X) - squares.means) @ to_series[:-1, :-1])
        ridge = root.T @ root if penalty else None
        return Design(rows, ridge, lambda u: Fit(basis, to_series @ u)), basis.to_powers @ to_series

    ridge = np.append(np.full(basis.count, penalty), 0.0) if penalty else None
    return Design(with_ones(basis.powers(X)), ridge, partial(Fit.of_weights, basis), steadier)


@dataclass(eq=False)
class SquaredLoss(LinearObjective):
    dress: Dress = undressed
    formula: str = r"\nabla J = \frac{1}{n} \sum_i (\hat y_i - y_i)\, (\mathbf{x}_i, 1)"
    curvature = 1.0
    pictured_points = 0

    def pointwise(self, z: Array, targets: Array) -> Array:
        return 0.5 * np.square(z - targets)

    def slope(self, z: Array, targets: Array) -> Array:
        return z - targets

    def bend(self, z: Array, targets: Array) -> Array:
        return np.ones_like(z)

    def model(self, w: Array) -> Fit:
        return self.dress(self.design.read(w))

    @cached_property
    def spread(self) -> float:
        shifted = self.targets - self.targets[0]
        variance = self.shares @ np.square(shifted - self.shares @ shifted)
        return float(np.sqrt(variance) or abs(self.targets[0]) or 1.0)

    @property
    def flattest(self) -> float:
        return float(self.curvatures[0]) / 2

    def safe_rate(self, batch: int) -> float:
        """Capped so that a round bowl takes a few dozen steps to watch, instead of one."""
        rate, least = super().safe_rate(batch), float(self.curvatures[0])
        return 0.25 / least if rate * least > 0.25 else rate

    def losses(self, many: Array, near: Array) -> Array:
        away = many - near
        bowl = np.einsum("ij,ij->i", away @ self._steepest, away) / 2
        return np.maximum(self.loss(near) + away @ self.gradient(near) + bowl, 0)


class Regression(Descending):
    """It has solvers of its own beside the optimisers."""

    chapter = LINEAR_MODELS
    task = "regression"

    degree: int = declare(1, DEGREE)

    def is_active(self, name: str) -> bool:
        return self.solver != "normal" if name in ("max_iter", "tol") else super().is_active(name)

    def descend(self, data: Data) -> Run:
        """``minimise``, with the likely cause if a polynomial stops short."""
        run = self.minimise(data)
        return run if self.degree == 1 or self.solver == "newton" else map(_blame_powers, run)


def _blame_powers(step: Step | None) -> Step | None:
    if step and step.kind == "limit" and step.phase in (phases.LIMIT, phases.BADLY_SCALED):
        return retold(step, step.phase.but(sentence=_NARROW))
    return step
