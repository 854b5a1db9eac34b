"""What the perceptron records and says at each step."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.hyperplane import Hyperplane, LinearClassifier
from algorithms.core.i18n import N_
from algorithms.core.step import Facts, Phase

PSEUDOCODE = (
    N_("choose the starting w and b"),
    N_("repeat, in passes over the points:"),
    N_("    find a point with y(w·x + b) ≤ 0"),
    N_("    w ← w + η y x,  b ← b + η y"),
    N_("    with a pocket: keep w, b if best so far"),
    N_("until no point is wrong, or the passes run out"),
)

START = Phase(
    "start",
    0,
    N_("Start"),
    N_("Training starts from w = {w} and b = {b}, which makes {errors:mistakes}."),
    r"f(\mathbf{x}) = \operatorname{sign}(\mathbf{w}\cdot\mathbf{x} + b)",
    N_("y = +1 for {positive:class}, y = −1 for {negative:class}"),
)
START_MEMBER = START.but(working=N_("y = +1 for this class, y = −1 for the rest"))
FROM_ZERO = N_(
    "Training starts from w = {w} and b = 0. Every y(w·x + b) is then 0, which counts as a mistake."
)
MISTAKE = Phase(
    "mistake",
    2,
    N_("Find a mistake"),
    N_("Point {row:row} is a mistake, because its y(w·x + b) is {margin}, not above 0."),
    r"y_i\,(\mathbf{w}\cdot\mathbf{x}_i + b) \le 0",
    "{y:sign} × ({w}·{x} + {b:factor}) = {margin} ≤ 0",
    level=1,
)
UPDATE = Phase(
    "update",
    3,
    N_("Update w and b"),
    N_("Update {update} corrects w and b for point {row:row}, which leaves {errors:mistakes}."),
    r"\mathbf{w} \leftarrow \mathbf{w} + \eta\, y_i\, \mathbf{x}_i, \quad"
    r" b \leftarrow b + \eta\, y_i",
    "w = {w_before} + {rate} × ({y:sign}) × {x} = {w}\nb = {b_before} + {rate} × ({y:sign}) = {b}",
)
POCKETED = UPDATE.but(
    line=4,
    lead=1,
    sentence=N_(
        "Update {update}, for point {row:row}, leaves {errors:mistakes}: the best line so far,"
        " so it goes in the pocket."
    ),
)
CONVERGED = Phase(
    "converged",
    5,
    N_("Finish"),
    N_("Every point is on its own side of the line after update {update}, so training is done."),
    r"\min_i\; y_i\,(\mathbf{w}\cdot\mathbf{x}_i + b) > 0",
    "w = {w},  b = {b}\nmin y(w·x + b) = {least}",
)
SLOW = CONVERGED.but(
    kind="limit",
    action=N_("Stop"),
    sentence=N_(
        "Stopped at the limit of {passes:passes} with {errors:mistakes}; a separating line does"
        " exist, and a longer run would find one."
    ),
    formula=r"\min_i\; y_i\,(\mathbf{w}\cdot\mathbf{x}_i + b) \le 0",
)
BADLY_SCALED = SLOW.but(
    sentence=N_(
        "Stopped at the limit of {passes:passes} with {errors:mistakes}; a separating line does"
        " exist, but the features' scale makes it slow to reach, so standardise them."
    ),
    blames_scale=True,
)
INSEPARABLE = SLOW.but(
    sentence=N_(
        "Stopped at the limit of {passes:passes}: the classes are not linearly separable, because"
        " no line gets even points {witnesses:row} all right."
    ),
)
IN_POCKET = N_("in the pocket: w = {w},  b = {b}\nmin y(w·x + b) = {least}")


@dataclass(frozen=True, eq=False)
class PerceptronModel(LinearClassifier):
    pass


class Problem:
    """Each point as ``y·(x, 1)``, so that it is right exactly when its product with w is > 0.

    Training must agree with a hand calculation in decimals, where a point often lands exactly on
    the line. So the weights are kept as ``u = (w, b) / η``, which makes b a whole number, and what
    rounding leaves of a zero in w or in a margin counts as zero.
    """

    def __init__(self, data: Data, rate: float, finest: float = 1) -> None:
        """``finest`` is the size of the starting u, if that is less than an update's."""
        self.data, self.rows, self.rate = data, data.active, rate
        signs = data.signs[self.rows, None]
        self.signed = np.asfortranarray(np.hstack([data.X[self.rows] * signs, signs]))
        self.weights = data.weights[self.rows]
        self.moves = np.ascontiguousarray(self.signed * self.weights[:, None])
        self.dust = 1e-13 * finest * self.weights.max() * np.abs(self.signed).max(axis=0)
        self.dust[-1] = 0.0
        # However large the features, a margin that b alone provides is no rounding error.
        self.zero = np.minimum(np.abs(self.signed) @ self.dust, 1e-3 * self.weights.max())

    def real(self, u: Array) -> Array:
        return self.rate * np.where(np.abs(u) > self.dust, u, 0.0)

    def model(self, u: Array) -> PerceptronModel:
        return PerceptronModel(self.data.classes, Hyperplane.from_weights(self.real(u)))

    def margin(self, u: Array, point: int) -> float:
        margin = float(self.signed[point].dot(u))
        return self.rate * margin if abs(margin) > self.zero[point] else 0.0

    def wrong(self, u: Array) -> Array:
        return self.signed.dot(u) <= self.zero

    def errors(self, u: Array) -> int:
        return int(np.count_nonzero(self.wrong(u)))

    def cost(self, u: Array) -> float:
        """What the pocket keeps least of: the weight of the wrong points."""
        return float(self.weights @ self.wrong(u)) if self.data.weighted else self.errors(u)

    def summary(self, u: Array, **values: Any) -> Facts:
        w = self.real(u)
        values["negative"], values["positive"] = self.data.classes.tolist()
        values |= {"b": float(w[-1]), "errors": self.errors(u), "points": len(self.rows)}
        values["least"] = self.margin(u, int(self.signed.dot(u).argmin()))
        return Facts(self.model(u), (), values, {"w": w[:-1]})


class Visit(NamedTuple):
    """The record of a mistake (``after`` is ``before``) or of the update that follows it."""

    problem: Problem
    point: int
    update: int
    before: Array
    after: Array
    pocket: Array | None

    @property
    def model(self) -> PerceptronModel:
        return self.problem.model(self.after if self.pocket is None else self.pocket)

    @property
    def focus(self) -> list[int]:
        return [int(self.problem.rows[self.point])]

    @property
    def values(self) -> Mapping[str, Any]:
        problem = self.problem
        return {
            "row": self.focus[0],
            "update": self.update,
            "y": int(problem.signed[self.point, -1]),
            "rate": problem.rate * float(problem.weights[self.point]),
            "margin": problem.margin(self.before, self.point),
            "b_before": float(problem.real(self.before)[-1]),
            "b": float(problem.real(self.after)[-1]),
            "errors": problem.errors(self.after),
        }

    @property
    def detail(self) -> Mapping[str, Array]:
        problem = self.problem
        return {
            "x": problem.data.X[self.focus[0]],
            "w_before": problem.real(self.before)[:-1],
            "w": problem.real(self.after)[:-1],
        }
