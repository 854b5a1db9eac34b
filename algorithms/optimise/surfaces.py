"""Standard surfaces, and a race of the optimisers across them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.learner import NEURAL_NETWORKS, Demonstration
from algorithms.core.parameters import Choice, Number, Vector, declare, seed
from algorithms.core.punctuation import series
from algorithms.core.step import Facts, Run, Step
from algorithms.optimise.descent import MOMENTUM
from algorithms.optimise.moves import Plan
from algorithms.optimise.objective import BatchGradient, Objective
from algorithms.optimise.race import FIELD_NAMES, FIELDS, PSEUDOCODE, RACERS, Racer, race
from algorithms.optimise.rules import rule_of

_TILTS, _BATCH, _NOISE = 64, 8, 1.5
_NEAR = 0.05
"""How close to a level place counts as being at it."""


class Shape(NamedTuple):
    """J(θ) = p(θ₁) + q(θ₂), with each polynomial's coefficients from its highest power down."""

    title: str
    formula: str
    p: tuple[float, ...]
    q: tuple[float, ...]
    start: tuple[float, float]
    rate: float
    bounds: tuple[float, float, float, float]


SHAPES = {
    "ravine": Shape(
        N_("Ravine"),
        r"J = \frac{1}{2} \theta_1^2 + 15\, \theta_2^2",
        (0.5, 0, 0),
        (15, 0, 0),
        (-4, 1.5),
        0.04,
        (-4.6, 2, -2.2, 2.2),
    ),
    "saddle": Shape(
        N_("Saddle"),
        r"J = \frac{1}{2} \theta_1^2 + \frac{1}{16} (\theta_2^2 - 4)^2",
        (0.5, 0, 0),
        (1 / 16, 0, -0.5, 0, 1),
        (-3, 0.01),
        0.05,
        (-3.6, 2.4, -2.7, 3.1),
    ),
    "two-minima": Shape(
        N_("Two minima"),
        r"J = \frac{1}{16} (\theta_1^2 - 4)^2 - \frac{1}{4} \theta_1 + \frac{1}{2} \theta_2^2 + 1",
        (1 / 16, 0, -0.5, -0.25, 2),
        (0.5, 0, 0),
        (-3.6, 1.8),
        0.05,
        (-4, 3.8, -2.2, 2.4),
    ),
}


class Surface(Objective):
    """The mean of some tilted copies J(θ) + tᵢ·θ, whose tilts cancel. Each copy plays the part of
    one point's loss, so that a batch's gradient is noisy as it is on real data."""

    size, convex, flattest, pictured_points = 2, False, 0.0, 0
    names = ("θ₁", "θ₂")

    def __init__(self, shape: Shape, seed: int) -> None:
        tilts = np.random.default_rng(seed).normal(0, _NOISE, (_TILTS, 2))
        self.shape, self.formula, self._parts = shape, shape.formula, (shape.p, shape.q)
        self.data = Data.check("demonstration", tilts - tilts.mean(axis=0), None)
        self._slopes = [np.polyder(part) for part in self._parts]

    def model(self, w: Array) -> Any:
        return None

    def loss(self, w: Array) -> float:
        return float(self.losses(w, w))

    def losses(self, many: Array, near: Array) -> Array:
        return np.polyval(self.shape.p, many[..., 0]) + np.polyval(self.shape.q, many[..., 1])

    def gradient(self, w: Array) -> Array:
        return np.array(list(map(np.polyval, self._slopes, w)))

    def batch_gradient(self, order: Array) -> BatchGradient:
        return lambda w, start, stop: self.gradient(w) + self.data.X[order[start:stop]].mean(axis=0)

    def hessian(self, w: Array) -> Array:
        return np.diag(list(map(np.polyval, map(np.polyder, self._slopes), w)))

    def safe_rate(self, batch: int) -> float:
        return self.shape.rate

    def steepness(self, gradient: Array) -> float:
        return float(np.hypot(*gradient))

    def standardised(self) -> tuple["Surface", Array]:
        return self, np.eye(2)

    @cached_property
    def level_places(self) -> list[tuple[Array, str]]:
        """Where the gradient is zero, and whether that is the "least", "local" or a "saddle"."""
        across, up = (np.roots(slope).real for slope in self._slopes)
        places = [np.array([x, y]) for x in across for y in up]
        least = min(map(self.loss, places))

        def kind(w: Array) -> str:
            if self.hessian(w).diagonal().min() < 0:
                return "saddle"
            return "least" if self.loss(w) < least + 1e-9 else "local"

        return [(w, kind(w)) for w in places]

    def place_of(self, w: Array) -> str:
        """The kind of level place that ``w`` is at, if it is at one."""
        return next((kind for at, kind in self.level_places if np.hypot(*(w - at)) < _NEAR), "")

    def in_local_valley(self, w: Array) -> bool:
        """Whether plain descent from here would end in a minimum that is not the least."""
        places = {kind: at[0] for at, kind in self.level_places}
        return (
            "local" in places
            and (w[0] - places["saddle"]) * (places["local"] - places["saddle"]) > 0
        )


_ESCAPE = N_(
    "Update {step} carries {who} over the ridge, out of the local minimum's valley. The working"
    " is for {followed}."
)
_ENDINGS = {
    "least": N_("at the least loss: {who}"),
    "local": N_("held in a local minimum: {who}"),
    "saddle": N_("held at the saddle: {who}"),
    "diverged": N_("diverged: {who}"),
    "": N_("still on the way: {who}"),
}


def _named(racers: Iterable[Racer]) -> str:
    return series(_(RACERS[racer.solver]) for racer in racers)


class _Remark(NamedTuple):
    """A race's record, with some racers named, or with where each has ended."""

    model: Any
    who: tuple[Racer, ...] = ()

    focus: tuple[()] = ()

    @property
    def values(self) -> Mapping[str, Any]:
        ends: dict[str, list[Racer]] = {kind: [] for kind in _ENDINGS}
        for racer in self.model.racers:
            lost = racer.state == "diverged"
            ends["diverged" if lost else self.model.objective.place_of(racer.weights)].append(racer)
        lines = (_(_ENDINGS[kind]).format(who=_named(who)) for kind, who in ends.items() if who)
        return {**self.model.values, "who": _named(self.who), "endings": "\n".join(lines)}

    @property
    def detail(self) -> Mapping[str, Array]:
        return self.model.detail


class OptimiserRace(Demonstration):
    title = N_("Optimiser race")
    chapter = NEURAL_NETWORKS
    pseudocode = PSEUDOCODE
    levels = (N_("Update"),)
    curves = {"loss": N_("lowest loss")}

    surface: str = declare(
        "two-minima",
        Choice(
            N_("Surface"),
            N_("The loss to race across."),
            options={name: shape.title for name, shape in SHAPES.items()},
        ),
    )
    racers: str = declare(
        "rules", Choice(N_("Racers"), N_("Which optimisers take part."), options=FIELD_NAMES)
    )
    follow: str = declare(
        "momentum",
        Choice(
            N_("Working for"),
            N_("Whose arithmetic is shown. If it is not racing, batch descent's is."),
            options=RACERS,
        ),
    )
    eta0: float | None = declare(
        None,
        Number(
            N_("Learning rate"),
            N_("For all but Adam and Newton's method. The automatic one suits the surface."),
            "η",
            positive=True,
            usual=(0.003, 1),
            special={None: N_("auto")},
        ),
    )
    momentum: float = declare(0.9, replace(MOMENTUM, when=lambda p: p.racers != "batches"))
    adam_rate: float = declare(
        0.15,
        Number(
            N_("Adam's rate"),
            N_("About how far Adam moves each weight in one update."),
            "η",
            lambda p: p.racers != "batches",
            positive=True,
            usual=(0.01, 1),
        ),
    )
    init: ArrayLike | None = declare(
        None,
        Vector(
            N_("Start", "initial values"),
            N_("Where every optimiser starts. Clicking the surface sets it."),
            "θ₀",
            blank=N_("usual"),
        ),
    )
    max_iter: int = declare(
        200,
        Number(N_("Most updates"), N_("When time is up."), positive=True, whole=True, high=5000),
    )
    random_state: int = declare(0, seed(lambda p: p.racers != "rules"))

    @property
    def objective(self) -> str:
        return SHAPES[self.surface].formula

    def _plan(self, solver: str, rate: float) -> Plan:
        rate, batch = (
            self.adam_rate if solver == "adam" else rate,
            {"sgd": 1, "minibatch": _BATCH}.get(solver),
        )
        return Plan(rule_of(solver, self.momentum), rate, batch, self.random_state)

    def run(self) -> Run:
        surface = Surface(SHAPES[self.surface], self.random_state)
        start, rate = (
            np.array(self.init or surface.shape.start, float),
            self.eta0 or surface.shape.rate,
        )
        if len(start) != 2 or np.abs(start).max() > 1000:
            raise InputError(_("The start needs two numbers, each from −1000 to 1000."))
        plans = {solver: self._plan(solver, rate) for solver in FIELDS[self.racers]}
        for step in race(surface, start, plans, self.follow, self.max_iter):
            yield step and _remarked(step, surface, rate)


def _remarked(step: Step, surface: Surface, rate: float) -> Step:
    now, phase, held = step.model, step.phase, surface.in_local_valley
    if step.kind == "start":
        return Step(phase, Facts(now, (), {**now.values, "eta0": rate}, now.detail), step.scores)
    if step.kind == "converged":
        return Step(phase.but(working="{endings}"), _Remark(now), step.scores)
    moved = (racer for racer in now.racers if racer.move and racer.move.step == now.step)
    if free := tuple(r for r in moved if held(r.move.before) and not held(r.weights)):
        return Step(phase.but(kind="escape", sentence=_ESCAPE), _Remark(now, free), step.scores)
    return step
