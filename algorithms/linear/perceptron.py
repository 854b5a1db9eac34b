"""Rosenblatt's perceptron, in the primal form of Li Hang's algorithm 2.1."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.history import due
from algorithms.core.hyperplane import Hyperplane, LinearClassifier
from algorithms.core.i18n import N_
from algorithms.core.learner import NEURAL_NETWORKS, Learner, Validation
from algorithms.core.one_against_rest import one_against_rest
from algorithms.core.parameters import Choice, Flag, Number, declare, seed
from algorithms.core.separability import overlap
from algorithms.core.step import Facts, Phase, Run, Step

START = Phase(
    "start",
    0,
    N_("Start"),
    N_("Training starts from w = {w} and b = {b}, with {errors} of {points:points} wrong."),
    r"f(\mathbf{x}) = \operatorname{sign}(\mathbf{w}\cdot\mathbf{x} + b)",
    N_("y = +1 for {positive:class}, y = −1 for {negative:class}"),
)
START_MEMBER = START.but(working=N_("y = +1 for this class, y = −1 for the rest"))
MISTAKE = Phase(
    "mistake",
    2,
    N_("Find a mistake"),
    N_("Point {row:row} is not on its own side of the line, so it counts as a mistake."),
    r"y_i\,(\mathbf{w}\cdot\mathbf{x}_i + b) \le 0",
    "{y:sign} × ({w}·{x} + {b:factor}) = {margin} ≤ 0",
    level=1,
)
UPDATE = Phase(
    "update",
    3,
    N_("Update w and b"),
    N_("Update {update} turns the line to suit point {row:row}, leaving {errors} wrong."),
    r"\mathbf{w} \leftarrow \mathbf{w} + \eta\, y_i\, \mathbf{x}_i, \quad"
    r" b \leftarrow b + \eta\, y_i",
    "w = {w_before} + {rate} × ({y:sign}) × {x} = {w}\nb = {b_before} + {rate} × ({y:sign}) = {b}",
)
POCKETED = UPDATE.but(
    line=4,
    sentence=N_(
        "Update {update}, for point {row:row}, leaves {errors} wrong: the best line so far, so it"
        " goes in the pocket."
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
        "Stopped at the limit of {passes:passes} with {errors} wrong; a separating line does"
        " exist, and more passes would find one."
    ),
    formula=r"\min_i\; y_i\,(\mathbf{w}\cdot\mathbf{x}_i + b) \le 0",
)
BADLY_SCALED = SLOW.but(
    sentence=N_(
        "Stopped at the limit of {passes:passes} with {errors} wrong; a separating line does"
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


@dataclass(frozen=True, eq=False)
class PerceptronModel(LinearClassifier):
    pass


class _Problem:
    """Each point as ``y·(x, 1)``, so that it is right exactly when its product with w is > 0.

    Training must agree with a hand calculation in decimals, where a point often lands exactly on
    the line. So the weights are kept as ``u = (w, b) / η``, which makes b a whole number, and what
    rounding leaves of a zero in w or in a margin counts as zero.
    """

    def __init__(self, data: Data, rate: float) -> None:
        self.data, self.rows, self.rate = data, data.active, rate
        signs = data.signs[self.rows, None]
        self.signed = np.asfortranarray(np.hstack([data.X[self.rows] * signs, signs]))
        self.weights = data.weights[self.rows]
        self.moves = np.ascontiguousarray(self.signed * self.weights[:, None])
        self.dust = 1e-13 * self.weights.max() * np.abs(self.signed).max(axis=0)
        self.dust[-1] = 0.0
        self.zero = np.abs(self.signed) @ self.dust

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


class _Visit(NamedTuple):
    """The record of a mistake (``after`` is ``before``) or of the update that follows it."""

    problem: _Problem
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


def _next_mistake(signed: Array, zero: Array, u: Array, start: int) -> int:
    """The first wrong point from ``start`` on, or −1. Looks ahead in growing blocks."""
    block = 32
    while start < len(signed):
        stop = start + block
        first = (signed[start:stop].dot(u) <= zero[start:stop]).tobytes().find(1)
        if first >= 0:
            return start + first
        start, block = stop, block * 4
    return -1


class Perceptron(Learner):
    title = N_("Perceptron")
    chapter = NEURAL_NETWORKS
    classroom = {"max_iter": 100}
    task = "classification"
    objective = r"\min_{\mathbf{w},b}\; -\sum_{i \in M} y_i(\mathbf{w}\cdot\mathbf{x}_i + b)"
    levels = (N_("Update"), N_("Half-step"))
    curves = {"errors": N_("points wrong")}
    pseudocode = (
        N_("choose the starting w and b"),
        N_("repeat, in passes over the points:"),
        N_("    find a point with y(w·x + b) ≤ 0"),
        N_("    w ← w + η y x,  b ← b + η y"),
        N_("    with a pocket: keep w, b if best so far"),
        N_("until no point is wrong, or the passes run out"),
    )

    eta0: float = declare(
        1.0,
        Number(
            N_("Learning rate"),
            N_("How much of a wrong point is added to w. From a zero start it only scales w."),
            "η",
            positive=True,
            usual=(0.01, 10),
        ),
    )
    order: str = declare(
        "cyclic",
        Choice(
            N_("Visit"),
            N_("Which wrong point is corrected next."),
            options={
                "cyclic": N_("Each in turn"),
                "first": N_("First wrong point"),
                "worst": N_("Most wrong point"),
            },
        ),
    )
    shuffle: bool = declare(
        False, Flag(N_("Shuffle every pass"), N_("Put the points in a new random order each pass."))
    )
    init: str = declare(
        "zero",
        Choice(
            N_("Start"),
            N_("The weights that training starts from."),
            options={"zero": N_("Zero"), "random": N_("Random")},
        ),
    )
    pocket: bool = declare(
        False,
        Flag(N_("Keep the best line (pocket)"), N_("The model is the line with fewest mistakes.")),
    )
    max_iter: int = declare(
        1000,
        Number(
            N_("Most passes"),
            N_("A pass visits every point once, or makes as many updates as there are points."),
            positive=True,
            whole=True,
            high=10**9,
        ),
    )
    random_state: int = declare(0, seed(lambda p: p.shuffle or p.init == "random"))

    def steps(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        *,
        sample_weight: ArrayLike | None = None,
        validation: Validation = None,
    ) -> Run:
        return one_against_rest(self.check(X, y, sample_weight), self._train)

    def _train(self, data: Data) -> Run:
        problem, random = _Problem(data, self.eta0), np.random.default_rng(self.random_state)
        u = np.zeros(data.features + 1)
        if self.init == "random":
            u = random.normal(size=len(u)).round(2) / self.eta0
        pocket, least = (u, problem.cost(u)) if self.pocket else (None, 0.0)
        start = START_MEMBER if data.is_member else START
        yield Step(start, problem.summary(u), {"errors": problem.errors(u)})

        updates, moves, size = 0, problem.moves, u.nbytes
        for order, signed, zero in self._passes(problem, random):
            updates_before, position = updates, -1
            for _ in range(len(order)):
                position = self._find(signed, zero, u, position)
                if position < 0:
                    break
                i, updates = order.item(position), updates + 1
                yield Step(MISTAKE, _Visit(problem, i, updates, u, u, pocket))
                before, u, phase = u, u + moves[i], UPDATE
                if pocket is not None and (cost := problem.cost(u)) < least:
                    pocket, least, phase = u, cost, POCKETED
                scores = {"errors": problem.errors(u)} if due(updates) else None
                yield Step(phase, _Visit(problem, i, updates, before, u, pocket), scores, size)
            if updates == updates_before:
                break
        yield None
        yield self._ending(problem, u if pocket is None else pocket, updates)

    def _passes(
        self, problem: _Problem, random: "np.random.Generator"
    ) -> Iterator[tuple[Array, Array, Array]]:
        """Each pass's visiting order, with ``signed`` and ``zero`` in that order."""
        order, zero = np.arange(len(problem.rows)), problem.zero
        signed = np.ascontiguousarray(problem.signed)
        for _ in range(self.max_iter):
            if self.shuffle:
                order = random.permutation(len(order))
                signed, zero = problem.signed[order], problem.zero[order]
            yield order, signed, zero

    def _find(self, signed: Array, zero: Array, u: Array, previous: int) -> int:
        if self.order != "worst":
            return _next_mistake(signed, zero, u, previous + 1 if self.order == "cyclic" else 0)
        margins = signed.dot(u)
        return int((margins <= np.minimum(zero, margins.min() + zero)).tobytes().find(1))

    def _ending(self, problem: _Problem, u: Array, updates: int) -> Step:
        facts = problem.summary(u, update=updates, passes=self.max_iter)
        scores, data, rows = {"errors": facts.values["errors"]}, problem.data, problem.rows
        if not scores["errors"]:
            return Step(CONVERGED, facts, scores)
        found = overlap(data.X[rows], data.signs[rows])
        if found is None:
            return Step(BADLY_SCALED if data.badly_scaled else SLOW, facts, scores)
        detail = {**facts.detail, "witnesses": rows[found]}
        return Step(INSEPARABLE, facts._replace(focus=rows[found], detail=detail), scores)
