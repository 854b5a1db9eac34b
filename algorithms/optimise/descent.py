"""Gradient descent in all its forms, for a learner whose loss is convex."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.history import due
from algorithms.core.i18n import N_, _
from algorithms.core.learner import Learner
from algorithms.core.parameters import Choice, Number, Vector, declare, seed
from algorithms.core.step import Phase, Run, Step
from algorithms.optimise import phases
from algorithms.optimise.moves import Plan, descend
from algorithms.optimise.newton import newton
from algorithms.optimise.objective import Objective
from algorithms.optimise.records import standing
from algorithms.optimise.rules import rule_of
from algorithms.optimise.watch import HUGE, Watch

SOLVERS = {
    "gd": N_("Gradient descent"),
    "sgd": N_("Stochastic descent"),
    "minibatch": N_("Mini-batch descent"),
    "momentum": N_("Momentum"),
    "nesterov": N_("Nesterov momentum"),
    "adam": N_("Adam"),
    "newton": N_("Newton's method"),
}
_STOCHASTIC = ("sgd", "minibatch")
COASTING = ("momentum", "nesterov")
_FIRST_ORDER = ("gd", "adam", *COASTING, *_STOCHASTIC)
_PASSES = 5000

MOMENTUM = Number(
    N_("Momentum"),
    N_("The share of the last move that carries over into the next."),
    "β",
    lambda p: p.solver in COASTING,
    high=0.999,
    usual=(0, 0.99),
)
BETA_1 = Number(
    N_("Mean decay"),
    N_("The share of Adam's running mean of the gradient that each update keeps."),
    "β₁",
    lambda p: p.solver == "adam",
    high=0.999,
)
BETA_2 = Number(
    N_("Square decay"),
    N_("The share of Adam's running mean of the squared gradient that each update keeps."),
    "β₂",
    lambda p: p.solver == "adam",
    high=0.999999,
)


def solver(options: dict[str, str]) -> Choice:
    return Choice(N_("Solver"), N_("How the least loss is found."), options=options)


class Differentiable(Learner, ABC):
    """A learner that any optimiser can train. Its steps have their ``weights`` in ``detail``."""

    @abstractmethod
    def objective_on(self, data: Data) -> Objective: ...

    @abstractmethod
    def start_on(self, objective: Objective) -> Array: ...

    @abstractmethod
    def plan(self, objective: Objective, w: Array, solver: str) -> Plan:
        """How ``solver``, which need not be the learner's own, would set out from ``w``."""


class Descending(Differentiable):
    """A learner that minimises a convex ``Objective``, until the gradient is about 0."""

    classroom = {"solver": "gd", "tol": 1e-3}
    curves = {"loss": N_("loss")}

    solver: str = declare("gd", solver(SOLVERS))
    eta0: float | None = declare(
        None,
        Number(
            N_("Learning rate"),
            N_(
                "A rate you give stays constant. The automatic one follows from the data, cannot"
                " diverge, and shrinks over time for random batches."
            ),
            "η",
            lambda p: p.solver in _FIRST_ORDER,
            positive=True,
            usual=(0.001, 10),
            special={None: N_("auto")},
        ),
    )
    momentum: float = declare(0.9, MOMENTUM)
    beta_1: float = declare(0.9, BETA_1)
    beta_2: float = declare(0.999, BETA_2)
    batch_size: int = declare(
        8,
        Number(
            N_("Batch size"),
            N_("How many points each step looks at."),
            "|B|",
            lambda p: p.solver == "minibatch",
            positive=True,
            whole=True,
            high=10**9,
            usual=(1, 128),
        ),
    )
    init: ArrayLike | None = declare(
        None,
        Vector(
            N_("Start", "initial values"),
            N_("The starting weights, then the intercept. Zero if not given."),
            "θ₀",
            lambda p: p.solver in SOLVERS,
        ),
    )
    max_iter: int | None = declare(
        None,
        Number(
            N_("Most passes"),
            N_(
                "A pass uses every point once. The automatic limit is 5,000 passes; for random"
                " batches it is about 10,000 steps, but 2 to 200 passes if the history allows."
            ),
            when=lambda p: p.solver in SOLVERS,
            positive=True,
            whole=True,
            high=10**9,
            special={None: N_("auto")},
        ),
    )
    tol: float = declare(
        1e-6,
        Number(
            N_("Tolerance"),
            N_("Stop when the gradient, measured in standardised units, is this small."),
            when=lambda p: p.solver in SOLVERS,
            high=1,
        ),
    )
    random_state: int = declare(0, seed(lambda p: p.solver in _STOCHASTIC))

    @property
    def pseudocode(self) -> Sequence[str]:
        return phases.PSEUDOCODE[self.solver]

    @property
    def levels(self) -> Sequence[str]:
        finer = {"sgd": N_("Point"), "minibatch": N_("Batch")}.get(self.solver)
        return (N_("Pass"), finer) if finer else (N_("Update"),)

    def start_on(self, objective: Objective) -> Array:
        w = np.zeros(objective.size) if self.init is None else np.array(self.init)
        if len(w) != objective.size:
            message = _(
                "The start needs {expected} numbers (weights, then intercept), not {found}."
            )
            raise InputError(message.format(expected=objective.size, found=len(w)))
        return w

    def plan(self, objective: Objective, w: Array, solver: str) -> Plan:
        points, batch = len(objective.data.active), self._batch(objective, solver)
        rate = self.eta0 or self._safe_rate(objective, w, solver)
        decay = rate * objective.flattest if self.eta0 is None and batch < points else 0.0
        rule = rule_of(solver, self.momentum, self.beta_1, self.beta_2)
        return Plan(rule, rate, batch if solver in _STOCHASTIC else None, self.random_state, decay)

    def minimise(self, data: Data) -> Run:
        objective = self.objective_on(data)
        w = self.start_on(objective)
        if self.solver == "newton":
            return newton(objective, w, self.tol, self.max_iter or _PASSES)
        return self._descend(objective, w)

    def _descend(self, objective: Objective, w: Array) -> Run:
        plan, points = self.plan(objective, w, self.solver), len(objective.data.active)
        passes = self._passes(objective)
        safe_rate = self._safe_rate(objective, w, self.solver) if self.eta0 else plan.rate
        opening = phases.START.but(formula=objective.formula)
        yield standing(opening, objective, w, eta0=plan.rate, max_iter=passes)

        watch = Watch(objective, w, rash=plan.rate > safe_rate)
        closing = phases.UPDATES[self.solver]
        within, size = closing.but(level=1), plan.bytes_a_move(w)
        at_w = plan.batch is None and self.solver != "nesterov"
        count, rate, gradient = 0, plan.rate, np.zeros_like(w)

        def end(phase: Phase) -> Step:
            steepness = float(objective.steepness(objective.gradient(w)))
            limits = {"passes": passes, "tol": self.tol, "rate": rate, "safe_rate": safe_rate}
            return standing(phase, objective, w, step=count, steepness=steepness, **limits)

        for move in descend(objective, w, plan):
            if not move.start:
                full = move.gradient if at_w else objective.gradient(w)
                if objective.steepness(full) <= self.tol:
                    break
            count, rate, gradient, after = move.step, move.rate, move.gradient, move.weights
            if after.dot(after) > HUGE:
                yield end(phases.DIVERGED)
                return
            w, closes = after, move.stop >= points
            scores = {"loss": objective.loss(w)} if due(count) else None
            yield Step(closing if closes else within, move, scores, size)
            if scores and watch.diverged(scores["loss"]):
                yield end(phases.DIVERGED)
                return
            if closes:
                watch.passes.append(w)
                if move.epoch == passes:
                    break
        verdict = watch.verdict(w, gradient, self.tol, sampled=(plan.batch or points) < points)
        yield end(verdict.cramped_if(passes < (self.max_iter or 0)))

    def _batch(self, objective: Objective, solver: str) -> int:
        points = len(objective.data.active)
        return min(points, {"sgd": 1, "minibatch": self.batch_size}.get(solver, points))

    def _passes(self, objective: Objective) -> int:
        batches = math.ceil(len(objective.data.active) / self._batch(objective, self.solver))
        automatic = min(200, max(2, 10_000 // batches)) if self.solver in _STOCHASTIC else _PASSES
        return min(self.max_iter or automatic, max(1, (objective.data.budget - 3) // batches))

    def _safe_rate(self, objective: Objective, w: Array, solver: str) -> float:
        """A learning rate that is sure to be stable."""
        rate = objective.safe_rate(self._batch(objective, solver))
        if solver == "adam":  # its rate is a distance: about as far as a safe first step would go
            return rate * (float(np.abs(objective.gradient(w)).mean()) or 1.0) / 2
        return rate / 2 if solver in COASTING else rate
