"""What partial least squares says at each step."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_
from algorithms.core.step import Facts, Phase, Step
from algorithms.regression.pls_model import Component, PLSFit
from algorithms.regression.squares import Squares

LEVELS = (N_("Component"), N_("Part"))
PSEUDOCODE = (
    N_("centre X and y"),
    N_("for each component:"),
    N_("    w ← Xᵀy, scaled to length 1"),
    N_("    t ← Xw; regress y on t, with slope q"),
    N_("    take what t explains out of X and y"),
    N_("predict the mean of y plus the sum of q t"),
)

START = Phase(
    "start",
    0,
    N_("Start"),
    N_("X and y are centred. With no component yet, the prediction is the mean of y, {mean}."),
    r"X \leftarrow X - \bar{\mathbf{x}}, \quad \mathbf{y} \leftarrow \mathbf{y} - \bar y",
    "MSE = {mse}",
)
START_SCALED = START.but(
    sentence=N_(
        "X and y are centred and scaled to deviation 1. With no component yet, the prediction is"
        " the mean of y, {mean}."
    ),
    formula=r"x_j \leftarrow \frac{x_j - \bar x_j}{s_j}, \quad y \leftarrow \frac{y - \bar y}{s_y}",
)
AIMED = Phase(
    "direction",
    2,
    N_("Find a direction"),
    N_("Component {k} points along w = {direction}, where what is left of X covaries most with y."),
    r"\mathbf{w} = \frac{X^{\mathsf{T}} \mathbf{y}}{\Vert X^{\mathsf{T}} \mathbf{y} \Vert}",
    "Xᵀy = {pull}\nw = Xᵀy / {length} = {direction}",
    level=1,
)
AIMED_AT_SEVERAL = AIMED.but(
    formula=r"\mathbf{w} \propto X^{\mathsf{T}} Y \mathbf{c}, \quad"
    r" \mathbf{c} = \arg\max_{\Vert\mathbf{c}\Vert = 1} \Vert X^{\mathsf{T}} Y \mathbf{c} \Vert",
    working=AIMED.working.replace("Xᵀy", "XᵀYc"),
)
REGRESSED = Phase(
    "update",
    3,
    N_("Regress on it"),
    N_(
        "Regressing on component {k}'s scores gives the slope {q}, and {y_share:percent} of the"
        " variance of y is now explained."
    ),
    r"\mathbf{t} = X\mathbf{w}, \quad"
    r" q = \frac{\mathbf{t}^{\mathsf{T}} \mathbf{y}}{\mathbf{t}^{\mathsf{T}} \mathbf{t}}",
    "q = {ty} / {tt} = {q}\nMSE = {mse}",
    level=1,
)
DEFLATED = Phase(
    "deflate",
    4,
    N_("Take it out"),
    N_(
        "What component {k} explains is taken out, so that the next finds something new;"
        " {x_share:percent} of the variance of X is now used."
    ),
    r"X \leftarrow X - \mathbf{t}\,\mathbf{p}^{\mathsf{T}}, \quad"
    r" \mathbf{y} \leftarrow \mathbf{y} - q\,\mathbf{t}",
    "p = Xᵀt / tᵀt = {tx} / {tt}\n   = {p}",
)
CONVERGED = Phase(
    "converged",
    5,
    N_("Finish"),
    N_(
        "Up to component {count}, {x_share:percent} of the variance of X explains"
        " {y_share:percent} of that of y."
    ),
    r"\hat y = \bar y + \sum_k q_k\, t_k",
    N_("weights of x: {coef},  b = {b}\nMSE = {mse}"),
)
EXHAUSTED = CONVERGED.but(
    sentence=N_(
        "After component {count} nothing left in X covaries with y, so this is the least-squares"
        " fit, which explains {y_share:percent} of the variance."
    )
)
FIRST_TARGET = N_("for the first target, weights of x: {coef},  b = {b}\nMSE = {mse}")


class Found:
    """The components so far, and the steps that tell of them. Sums are over all the points."""

    def __init__(self, squares: Squares, x_unit: Array, y_unit: Array) -> None:
        self._squares, self._x_unit, self._y_unit = squares, x_unit, y_unit
        self.several = squares.targets.ndim > 1
        """There are several targets."""
        self.parts: list[Component] = []
        self._coef = np.zeros((len(x_unit), len(y_unit)))
        self._now = self._facts()

    def add(self, part: Component) -> None:
        self.parts.append(part)
        self._coef += np.outer(part.rotation, part.slope)
        self._now = self._facts()

    def _facts(self) -> Facts:
        squares, parts = self._squares, tuple(self.parts)
        w = self._coef * self._y_unit / self._x_unit[:, None]
        plain = squares.fit_of(w if self.several else w[:, 0])
        fit = PLSFit(
            plain.basis,
            plain.series,
            plain.given,
            parts=parts,
            x_units=(squares.power_means, self._x_unit),
            y_units=(np.atleast_1d(squares.level), self._y_unit),
        )
        values = {"mse": squares.mse(fit), "count": len(parts)}
        values["x_share"] = sum(part.x_share for part in parts)
        values["y_share"] = sum(part.y_share for part in parts)
        values["b"] = float(np.ravel(fit.intercept)[0])
        return Facts(fit, (), values, {"coef": w[:, 0], "mean": fit.y_units[0]})

    def step(self, phase: Phase, detail: Mapping[str, Array] = {}, **values: Any) -> Step:
        now = self._now
        facts = Facts(now.model, (), {**values, **now.values}, {**detail, **now.detail})
        return Step(phase, facts, {"mse": now.values["mse"]}, 3 * self._coef.nbytes)

    def aimed(self, w: Array, rotation: Array, pull: Array) -> Step:
        total, phase = self._squares.total, AIMED_AT_SEVERAL if self.several else AIMED
        detail = {"direction": w, "rotation": rotation, "pull": total * pull}
        length = float(total * np.linalg.norm(pull))
        return self.step(phase, detail, k=len(self.parts) + 1, length=length)

    def worked(self, phase: Phase, square: float, products: tuple[Array, Array]) -> Step:
        """For the last component, given the mean products of its t with itself, X and Y."""
        part, total = self.parts[-1], self._squares.total
        detail = {"direction": part.direction, "rotation": part.rotation, "q": part.slope}
        detail |= {"p": part.loading, "tx": total * products[0], "ty": total * products[1]}
        return self.step(phase, detail, k=len(self.parts), tt=total * square)

    def ending(self, asked: int) -> Step:
        phase = CONVERGED if len(self.parts) == asked else EXHAUSTED
        return self.step(phase.but(working=FIRST_TARGET) if self.several else phase)
