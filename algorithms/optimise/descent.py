"""Gradient descent in its full-batch, stochastic, mini-batch and momentum forms."""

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
from algorithms.optimise.newton import newton
from algorithms.optimise.objective import Objective
from algorithms.optimise.records import Move, standing
from algorithms.optimise.watch import HUGE, Watch

SOLVERS = {
    "gd": N_("Gradient descent"),
    "sgd": N_("Stochastic descent"),
    "minibatch": N_("Mini-batch descent"),
    "momentum": N_("Momentum"),
    "newton": N_("Newton's method"),
}
_STOCHASTIC = ("sgd", "minibatch")
_FIRST_ORDER = ("gd", "momentum", *_STOCHASTIC)
_PASSES = 5000


def solver(options: dict[str, str]) -> Choice:
    return Choice(N_("Solver"), N_("How the least loss is found."), options=options)


class Descending(Learner, ABC):
    """A learner that minimises a differentiable ``Objective``."""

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
    momentum: float = declare(
        0.9,
        Number(
            N_("Momentum"),
            N_("The share of the last move that carries over into the next."),
            "β",
            lambda p: p.solver == "momentum",
            high=0.999,
            usual=(0, 0.99),
        ),
    )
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
            N_("Start"),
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

    @abstractmethod
    def objective_on(self, data: Data) -> Objective: ...

    def minimise(self, data: Data) -> Run:
        objective = self.objective_on(data)
        w = np.zeros(objective.size) if self.init is None else np.array(self.init)
        if len(w) != objective.size:
            message = _(
                "The start needs {expected} numbers (weights, then intercept), not {found}."
            )
            raise InputError(message.format(expected=objective.size, found=len(w)))
        if self.solver == "newton":
            return newton(objective, w, self.tol, self.max_iter or _PASSES)
        return self._descend(objective, w)

    def _descend(self, objective: Objective, w: Array) -> Run:
        points, stochastic = len(objective.data.active), self.solver in _STOCHASTIC
        batch, passes, safe_rate = self._plan(objective)
        rate = first_rate = self.eta0 or safe_rate
        decay = first_rate * objective.flattest if self.eta0 is None and batch < points else 0.0
        opening = phases.START.but(formula=objective.formula)
        yield standing(opening, objective, w, eta0=rate, max_iter=passes)

        watch = Watch(objective, w, rash=rate > safe_rate)
        closing = phases.UPDATES[self.solver]
        within = closing.but(level=1)
        random = np.random.default_rng(self.random_state)
        velocity = np.zeros_like(w) if self.solver == "momentum" else None
        count, order, size = 0, None, 3 * w.nbytes + 8 * batch * stochastic

        def end(phase: Phase) -> Step:
            steepness = float(objective.steepness(objective.gradient(w)))
            limits = {"passes": passes, "tol": self.tol, "rate": rate, "safe_rate": safe_rate}
            return standing(phase, objective, w, step=count, steepness=steepness, **limits)

        gradient = full = objective.gradient(w)
        for epoch in range(1, passes + 1):
            if objective.steepness(full) <= self.tol:
                break
            if stochastic:
                order = random.permutation(points)
                batch_gradient = objective.batch_gradient(order)
            for first in range(0, points, batch):
                last = first + batch
                gradient = batch_gradient(w, first, last) if stochastic else full
                if decay:
                    rate = first_rate / (1 + decay * count)
                before, carried, count = w, velocity, count + 1
                if velocity is None:
                    w = w - rate * gradient
                else:
                    velocity = self.momentum * velocity - rate * gradient
                    w = w + velocity
                if w.dot(w) > HUGE:
                    w = before
                    yield end(phases.DIVERGED)
                    return
                scores = {"loss": objective.loss(w)} if due(count) else None
                extras = order, first, last, carried, self.momentum
                move = Move(objective, count, epoch, rate, before, gradient, w, *extras)
                yield Step(within if last < points else closing, move, scores, size)
                if scores and watch.diverged(scores["loss"]):
                    yield end(phases.DIVERGED)
                    return
            full = objective.gradient(w)
        yield end(watch.verdict(w, gradient, self.tol, sampled=batch < points))

    def _plan(self, objective: Objective) -> tuple[int, int, float]:
        """The batch size, the most passes, and a learning rate that is sure to be stable."""
        points = len(objective.data.active)
        batch = min(points, {"sgd": 1, "minibatch": self.batch_size}.get(self.solver, points))
        batches = math.ceil(points / batch)
        automatic = min(200, max(2, 10_000 // batches)) if self.solver in _STOCHASTIC else _PASSES
        passes = min(self.max_iter or automatic, max(1, (objective.data.budget - 3) // batches))
        return batch, passes, objective.safe_rate(batch) * (0.5 if self.solver == "momentum" else 1)
