"""Newton's method, with the step halved until the loss falls."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.step import Phase, Run, Step
from algorithms.optimise import phases
from algorithms.optimise.objective import Objective
from algorithms.optimise.records import without_dust

_DAMPING = 1e-12
"""Added to the Hessian's diagonal, so that a flat direction still has a finite step."""
_ROUNDING = 1e-6
"""A slope this gentle lowers the loss by too little for floating point to tell."""


class _Place(NamedTuple):
    """The record of a step. It holds standardised weights, and reports the caller's."""

    model: Any
    to_raw: Array
    u: Array
    gradient: Array
    others: Mapping[str, Array]
    values: Mapping[str, Any]
    focus: tuple[()] = ()

    @property
    def detail(self) -> Mapping[str, Array]:
        gradient = without_dust(self.gradient @ np.linalg.inv(self.to_raw))
        others = {name: self.to_raw @ vector for name, vector in self.others.items()}
        return {"weights": self.to_raw @ self.u, "gradient": gradient} | others


def newton(objective: Objective, start: Array, tol: float, max_iter: int) -> Run:
    """Stops when the Newton decrement, √(gᵀH⁻¹g), is within ``tol`` of √(loss at zero).

    The method does not depend on the units of the weights, so it works in standardised ones, where
    rounding does no harm, and reports the caller's.
    """
    scaled, to_raw = objective.standardised()
    u = np.linalg.inv(to_raw) @ start if start.any() else np.zeros(len(start))
    loss, gradient = scaled.loss(u), scaled.gradient(u)
    unit = (scaled.loss(np.zeros_like(u)) if u.any() else loss) or 1.0

    def record(phase: Phase, detail: dict[str, Array], **values: float) -> Step:
        place = _Place(scaled.model(u), to_raw, u, gradient, detail, values | {"loss": loss})
        return Step(phase, place, {"loss": loss})

    yield record(phases.START.but(formula=objective.formula), {})
    ending, count, damping = phases.LIMIT, 0, _DAMPING * np.eye(len(u))
    while True:
        hessian = scaled.hessian(u)
        direction = np.linalg.solve(hessian + damping * max(1, hessian.max()), gradient)
        descent = float(gradient.dot(direction))
        steepness = math.sqrt((max(descent, 0) if objective.convex else abs(descent)) / unit)
        if steepness <= tol:
            ending = phases.CONVERGED
            break
        if count == max_iter:
            break
        rate = math.copysign(1, descent)  # where the loss curves down, −H⁻¹g leads uphill
        while (lower := scaled.loss(u - rate * direction)) >= loss and abs(rate) > 1e-20:
            rate /= 2
            yield None
        if lower >= loss:
            flat = min(steepness, scaled.steepness(gradient)) <= _ROUNDING
            ending = phases.CONVERGED if flat else phases.STALLED
            break
        detail = {"before": u, "direction": direction}
        u, loss_before, loss, count = u - rate * direction, loss, lower, count + 1
        yield record(
            phases.UPDATES["newton"], detail, step=count, rate=rate, loss_before=loss_before
        )
        gradient = scaled.gradient(u)
    yield record(
        phases.UNBOUNDED if scaled.unbounded(u) else ending,
        {},
        step=count,
        passes=count,
        steepness=steepness,
        tol=tol,
    )
