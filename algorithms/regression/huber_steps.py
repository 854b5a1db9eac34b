"""What Huber regression says as it reweights."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_
from algorithms.core.step import Facts, Phase, Step
from algorithms.evaluation.regression import huber_loss
from algorithms.regression.huber_model import HuberFit

LEVELS = (N_("Round"), N_("Half-step"))
PSEUDOCODE = (
    N_("fit by least squares; find σ, and δ ← εσ"),
    N_("repeat:"),
    N_("    weigh each point by v = min(1, δ / |r|)"),
    N_("    fit by weighted least squares; renew σ and δ"),
    N_("until the fit stops moving"),
)
_BAND = "δ = {epsilon} × {sigma} = {delta}"

START = Phase(
    "start",
    0,
    N_("Start"),
    N_("Training starts from the least-squares fit, which a far point pulls on hardest of all."),
    r"L_\delta(r) = \begin{cases} r^2 / 2 & |r| \le \delta \\"
    r" \delta\,(|r| - \delta / 2) & |r| > \delta \end{cases}",
    "θ = (w, b) = {weights}\n" + _BAND + "\nJ = {loss}",
)
WEIGHED = Phase(
    "weigh",
    2,
    N_("Weigh the points"),
    N_(
        "Round {round} lowers the weight of {outliers:points} beyond δ = {delta}; the furthest,"
        " point {row:row}, now counts for {trust}."
    ),
    r"v_i = \min\left(1, \frac{\delta}{|r_i|}\right), \quad \delta = \varepsilon\sigma",
    _BAND + "\nv{row:sub} = {delta} / {size} = {trust}",
    level=1,
)
ALL_INSIDE = WEIGHED.but(
    sentence=N_("In round {round} every point is within δ = {delta}, so all keep their weight."),
    working=_BAND + "\nmax |r| = {size}",
)
REFITTED = Phase(
    "update",
    3,
    N_("Fit again"),
    N_(
        "Round {round} fits again with those weights, and the loss goes from {loss_before} to"
        " {loss}."
    ),
    r"\theta \leftarrow (X^{\mathsf{T}} V X + \alpha\sigma I)^{-1} X^{\mathsf{T}} V \mathbf{y}",
    "θ = {previous} → {weights}\n" + _BAND,
)
CONVERGED = Phase(
    "converged",
    4,
    N_("Finish"),
    N_(
        "The fit has settled after round {round}, with {outliers:points} beyond δ, where going"
        " further out would not pull it any harder."
    ),
    r"|L_\delta'(r)| = \min(|r|, \delta)",
    "θ = (w, b) = {weights}\n" + _BAND + "\nJ = {loss}",
)
LIMIT = CONVERGED.but(
    kind="limit",
    action=N_("Stop"),
    sentence=N_(
        "Stopped at the limit of {round:rounds}, while the fit still moves by {moved} a round."
    ),
)


class Report:
    """Makes a run's steps. Each has the numbers of the latest fit."""

    def __init__(
        self, rows: Array, shares: Array, alpha: float, total: float, fixed: Mapping[str, Any]
    ) -> None:
        self._rows, self._shares, self._alpha, self._total = rows, shares, alpha, total
        self._values = {**fixed, "round": 0}

    def _measure(self, fit: HuberFit, residuals: Array) -> None:
        mean = float(self._shares.dot(huber_loss(residuals, fit.delta))) / fit.scale
        penalty = self._alpha * float(fit.coef.dot(fit.coef)) / (2 * self._total)
        sizes = np.abs(residuals)
        size = sizes.item(worst := sizes.argmax())
        self._values |= {
            "loss": fit.scale / 2 + mean + penalty,
            "sigma": fit.scale,
            "delta": fit.delta,
            "outliers": int(np.count_nonzero(sizes > fit.delta)),
            "row": self._rows.item(worst),
            "size": size,
            "trust": fit.delta / max(size, fit.delta),
        }

    def step(self, phase: Phase, fit: HuberFit, focus: Any = (), **detail: Array) -> Step:
        facts = Facts(fit, focus, self._values.copy(), {"weights": fit.weights, **detail})
        return Step(phase, facts, {"loss": self._values["loss"]}, 2 * fit.series.nbytes)

    def start(self, fit: HuberFit, residuals: Array) -> Step:
        self._measure(fit, residuals)
        return self.step(START, fit)

    def weighed(self, fit: HuberFit) -> Step:
        self._values["round"] += 1
        if self._values["outliers"]:
            return self.step(WEIGHED, fit, [self._values["row"]])
        return self.step(ALL_INSIDE, fit)

    def refitted(self, before: HuberFit, fit: HuberFit, residuals: Array, moved: float) -> Step:
        loss = self._values["loss"]
        self._values |= {"loss_before": loss, "delta_before": before.delta, "moved": moved}
        self._measure(fit, residuals)
        return self.step(REFITTED, fit, previous=before.weights, series=before.series)
