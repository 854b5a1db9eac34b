"""Rosenblatt's perceptron, in the primal and dual forms of Li Hang's algorithms 2.1 and 2.2."""

from collections.abc import Iterator, Sequence

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.history import due
from algorithms.core.i18n import N_
from algorithms.core.learner import NEURAL_NETWORKS, Learner
from algorithms.core.one_against_rest import one_against_rest
from algorithms.core.parameters import Choice, Flag, Number, declare, seed
from algorithms.core.separability import overlap
from algorithms.core.step import Run, Step
from algorithms.linear import perceptron_dual as dual
from algorithms.linear import perceptron_steps as phases
from algorithms.linear.perceptron_steps import Problem, Visit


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


def _is_primal(learner: "Perceptron") -> bool:
    return learner.form == "primal"


class Perceptron(Learner):
    two_class = True
    title = N_("Perceptron")
    chapter = NEURAL_NETWORKS
    classroom = {"max_iter": 100}
    task = "classification"
    objective = r"\min_{\mathbf{w},b}\; -\sum_{i \in M} y_i(\mathbf{w}\cdot\mathbf{x}_i + b)"
    levels = (N_("Update"), N_("Half-step"))
    curves = {"errors": N_("mistakes")}

    form: str = declare(
        "primal",
        Choice(
            N_("Form"),
            N_("The dual form counts each point's corrections, and needs only inner products."),
            options={"primal": N_("Primal"), "dual": N_("Dual")},
        ),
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
            N_("Start", "initial values"),
            N_("The weights that training starts from."),
            when=_is_primal,
            options={"zero": N_("Zero"), "random": N_("Random")},
        ),
    )
    pocket: bool = declare(
        False,
        Flag(
            N_("Keep the best line (pocket)"),
            N_("The model is the line with fewest mistakes."),
            when=_is_primal,
        ),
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
    random_state: int = declare(
        0, seed(lambda p: p.shuffle or (p.init == "random" and _is_primal(p)))
    )

    @property
    def pseudocode(self) -> Sequence[str]:
        return phases.PSEUDOCODE if _is_primal(self) else dual.PSEUDOCODE

    def train(self, data: Data) -> Run:
        if _is_primal(self):
            return one_against_rest(data, self._two_classes)
        primal = self.replace(init="zero", pocket=False)
        return one_against_rest(
            data, lambda two: dual.counted(primal._two_classes(two), two, self.eta0)
        )

    def _two_classes(self, data: Data) -> Run:
        random = np.random.default_rng(self.random_state)
        problem = Problem(data, self.eta0, min(1, 1 / self.eta0) if self.init == "random" else 1)
        u = np.zeros(data.features + 1)
        if self.init == "random":
            u = random.normal(size=len(u)).round(2) / self.eta0
        pocket, least = (u, problem.cost(u)) if self.pocket else (None, 0.0)
        start = phases.START_MEMBER if data.groups else phases.START
        start = start if u.any() else start.but(sentence=phases.FROM_ZERO)
        scores: dict[str, int] | None = {"errors": problem.errors(u)}
        yield Step(start, problem.summary(u), scores)

        updates, passes, moves, size = 0, 0, problem.moves, u.nbytes
        most = data.budget // 2 - 2
        for order, signed, zero in self._passes(problem, random):
            passes, updates_before, position = passes + 1, updates, -1
            for _ in range(min(len(order), most - updates)):
                position = self._find(signed, zero, u, position)
                if position < 0:
                    break
                i, updates = order.item(position), updates + 1
                yield Step(phases.MISTAKE, Visit(problem, i, updates, u, u, pocket), scores)
                before, u, phase = u, u + moves[i], phases.UPDATE
                if pocket is not None and (cost := problem.cost(u)) < least:
                    pocket, least, phase = u, cost, phases.POCKETED
                scores = {"errors": problem.errors(u)} if due(updates) else None
                yield Step(phase, Visit(problem, i, updates, before, u, pocket), scores, size)
            if updates in (updates_before, most):
                break
        yield None
        last = u if pocket is None else pocket
        yield _ending(problem, last, updates, passes, self.pocket, cramped=updates == most)

    def _passes(
        self, problem: Problem, random: "np.random.Generator"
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


def _ending(
    problem: Problem, u: Array, updates: int, passes: int, pocket: bool, cramped: bool
) -> Step:
    facts = problem.summary(u, update=updates, passes=passes)
    scores, data, rows = {"errors": facts.values["errors"]}, problem.data, problem.rows
    if not scores["errors"]:
        return Step(phases.CONVERGED, facts, scores)
    found = overlap(data.X[rows], data.signs[rows])
    phase = phases.BADLY_SCALED if data.badly_scaled else phases.SLOW
    if found is not None:
        detail = {**facts.detail, "witnesses": rows[found]}
        phase, facts = phases.INSEPARABLE, facts._replace(focus=rows[found], detail=detail)
    phase = phase.but(working=phases.IN_POCKET) if pocket else phase
    return Step(phase.cramped_if(cramped), facts, scores)
