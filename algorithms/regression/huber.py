"""Huber regression: squared loss near the fit and absolute loss beyond δ, so outliers pull less."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.parameters import Number, declare
from algorithms.core.step import Run, Step
from algorithms.core.wording import number
from algorithms.evaluation.regression import huber_loss
from algorithms.linear.objective import LinearObjective
from algorithms.optimise.descent import SOLVERS, solver
from algorithms.regression import huber_steps as told
from algorithms.regression.basis import Basis
from algorithms.regression.huber_model import HuberFit, best_scale, trust
from algorithms.regression.model import Fit
from algorithms.regression.objective import Regression, polynomial, retold
from algorithms.regression.squares import Squares

_ROUNDS = 500
_ROUNDING = 1e-14
_LEAST_SCALE = 1e-9
"""In deviations of y. Where most points lie exactly on the fit, the best σ would be 0."""


@dataclass(eq=False)
class HuberLoss(LinearObjective):
    """With σ held still."""

    scale: float
    delta: float
    formula = (
        r"\nabla J = \frac{1}{n\sigma} \sum_i [\hat y_i - y_i]_{-\delta}^{\delta}\,"
        r" (\mathbf{x}_i, 1) + \frac{\alpha}{n} (\mathbf{w}, 0)"
    )

    @property
    def curvature(self) -> float:
        return 1 / self.scale

    def pointwise(self, z: Array, targets: Array) -> Array:
        return self.scale / 2 + huber_loss(z - targets, self.delta) / self.scale

    def slope(self, z: Array, targets: Array) -> Array:
        return np.minimum(np.maximum(z - targets, -self.delta), self.delta) / self.scale

    def bend(self, z: Array, targets: Array) -> Array:
        return (np.abs(z - targets) <= self.delta) / self.scale

    def model(self, w: Array) -> HuberFit:
        fit = self.design.read(w)
        return HuberFit(fit.basis, fit.series, fit.given, self.scale, self.delta)

    @cached_property
    def flattest(self) -> float:
        return float(self.curvatures[0]) / 4


class HuberRegression(Regression):
    title = N_("Huber regression")
    classroom = {"tol": 1e-3}
    objective = (
        r"J = \frac{\sigma}{2} + \frac{1}{n\sigma} \sum_i L_\delta(r_i)"
        r" + \frac{\alpha {\Vert\mathbf{w}\Vert}^2}{2n}"
    )

    solver: str = declare("irls", solver({"irls": N_("Reweighting")} | SOLVERS))
    epsilon: float = declare(
        1.35,
        Number(
            N_("Threshold"),
            N_("The loss is squared up to δ = εσ and straight beyond. A small ε resists outliers."),
            "ε",
            low=1,
            usual=(1, 5),
        ),
    )
    scale: float | None = declare(
        None,
        Number(
            N_("Scale"),
            N_("The size of an ordinary residual. Give one to fix δ = εσ; otherwise it is fitted."),
            "σ",
            positive=True,
            usual=(0.01, 10),
            special={None: N_("auto")},
        ),
    )
    alpha: float = declare(1e-4, Number(N_("Penalty"), N_("A larger α makes w shorter."), "α"))

    @property
    def pseudocode(self) -> Sequence[str]:
        return told.PSEUDOCODE if self.solver == "irls" else super().pseudocode

    @property
    def levels(self) -> Sequence[str]:
        return told.LEVELS if self.solver == "irls" else super().levels

    def objective_on(self, data: Data) -> HuberLoss:
        """A σ that was not given is the one that reweighting ends with."""
        scale = self.scale or self._held(deque(self._reweight(data), 1)[0])
        design = polynomial(data, Basis.of(data, self.degree), self.alpha / data.weights.sum())
        return HuberLoss(data, design, scale, self.epsilon * scale)

    @staticmethod
    def _held(last: Step | None) -> float:
        """A perfect fit is the best at any σ, and at a tiny one a descent could not move."""
        assert last is not None
        exact = last.values["sigma"] <= _LEAST_SCALE * last.values["spread"]
        return last.values["spread" if exact and not last.values["outliers"] else "sigma"]

    def admit(self, data: Data) -> Data:
        if self.scale and self.scale < _ROUNDING * np.median(np.abs(data.y[data.active])):
            message = _("A scale of {scale} is lost in the rounding of these targets, so raise it.")
            raise InputError(message.format(scale=number(self.scale)))
        return super().admit(data)

    def train(self, data: Data) -> Run:
        if self.solver == "irls":
            yield from self._reweight(data)
            return
        last = None
        for last in () if self.scale else self._reweight(data):  # noqa: B007
            yield None
        scale = self.scale or self._held(last)
        run = self.replace(scale=max(scale, 1e-30)).descend(data)
        start = next(filter(None, run))
        yield retold(start, start.phase, scale=scale)
        yield from run

    def _reweight(self, data: Data) -> Run:
        basis, X, y = Basis.of(data, self.degree), data.of_active(data.X), data.of_active(data.y)
        weights = data.of_active(data.weights)
        plain = yield from Squares.of(data, basis)
        shares, spread = weights / plain.total, math.sqrt(plain.variance) or abs(y[0]) or 1.0
        rounds = min(self.max_iter or _ROUNDS, max(1, data.budget // 2 - 1))
        fixed = {"epsilon": self.epsilon, "spread": spread, "max_iter": rounds}
        report = told.Report(data.active, shares, self.alpha, plain.total, fixed)

        def with_scale(fit: Fit, sigma: float) -> tuple[HuberFit, Array]:
            residuals, least = y - fit.score(X), _LEAST_SCALE * spread
            sigma = self.scale or max(best_scale(residuals, shares, self.epsilon, sigma), least)
            return HuberFit(basis, fit.series, fit.given, sigma, self.epsilon * sigma), residuals

        fit, residuals = with_scale(plain.solve(), spread)
        yield report.start(fit, residuals)
        for _round in range(rounds):
            v = trust(residuals, fit.delta)
            yield report.weighed(fit)

            squares = yield from Squares.of(data, basis, weights * v)
            before, better = fit, squares.solve(self.alpha * fit.scale / squares.total)
            fit, residuals = with_scale(better, fit.scale)
            moved = plain.distance(before, fit)
            yield report.refitted(before, fit, residuals, moved)

            if moved <= max(self.tol * fit.scale, _ROUNDING * (spread + abs(plain.level))):
                yield report.step(told.CONVERGED, fit)
                return
        yield report.step(told.LIMIT.cramped_if(rounds < (self.max_iter or 0)), fit)
