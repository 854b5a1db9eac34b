"""The epochs of backpropagation."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.jobs import Job
from algorithms.core.step import Facts, Phase, Run, Step
from algorithms.neural import training_steps as say
from algorithms.neural.objective import NetworkLoss
from algorithms.neural.records import Change, Sweep, layout_values
from algorithms.neural.stopping import Referee, Schedule
from algorithms.neural.units import THRESHOLD
from algorithms.optimise.moves import Plan, moves

_HUGE = 1e16
"""Past this ‖θ‖², a deep network's next sweep might overflow."""


def backpropagation(
    objective: NetworkLoss, held: NetworkLoss | None, w: Array, plan: Plan, schedule: Schedule
) -> Run:
    layout, points = objective.layout, len(objective.data.active)
    sweeps, updating = say.sweeps(layout), say.update(schedule.solver)
    perceptron, digits = layout.output is THRESHOLD, 9 if schedule.by_hand else 4
    epoch, count, size = 0, 0, plan.bytes_a_move(w)
    gradient = objective.batch_gradient(np.arange(min(points, 1000)))(w, 0, points)

    scores = yield from _scores(objective, held, w)
    referee = Referee(schedule, perceptron, first_loss := scores["loss"])
    referee.see(scores, epoch, w)
    fixed = layout_values(layout) | {"epochs": schedule.epochs, "tol": schedule.tol}

    def standing(phase: Phase, **more: float | None) -> Step:
        values = {"epoch": epoch, "step": count, "rate": plan.rate, **referee.patience.values}
        detail = {"weights": w, "gradient": gradient}
        facts = Facts(objective.model(w), (), fixed | values | scores | more, detail)
        return Step(say.worded(phase, bool(held), schedule.by_hand), facts, scores, 1000)

    chosen = {"learning_rate_init": plan.rate, "batch_size": plan.batch}
    yield standing(say.start(layout), **chosen, max_iter=schedule.epochs)

    ending = say.SETTLED  # also if Newton's method runs out of moves
    for move in moves(objective, w, plan):
        if move is None:
            yield None
            continue
        if not move.weights.dot(move.weights) < _HUGE:
            ending, scores = say.OVERFLOWING, (yield from _scores(objective, held, w))
            break
        for phase, layer in sweeps:
            yield Step(phase, Sweep(move, layer, digits), None, 150)
        idle = perceptron and not move.gradient.any() and (move.weights == w).all()
        yield Step(say.IDLE if idle else updating, Change(move, digits), None, size)
        w, count, gradient = move.weights, move.step, move.gradient

        if move.stop >= points:
            epoch, before = move.epoch, scores["loss"]
            scores = yield from _scores(objective, held, w)
            verdict = referee.see(scores, epoch, w)
            yield standing(say.EPOCH, loss_before=before)
            if verdict:
                ending = verdict
                break

    if schedule.early_stopping and ending.kind != "diverged":
        ending = say.LIMIT_RETURNED if ending.kind == "limit" else say.RETURNED
        w = referee.patience.weights
        scores = yield from _scores(objective, held, w)
    ending = referee.explained(ending, scores["loss"], objective.data.badly_scaled)
    yield standing(ending.cramped_if(schedule.cramped), first_loss=first_loss)


def _scores(objective: NetworkLoss, held: NetworkLoss | None, w: Array) -> Job[dict[str, float]]:
    scores = {"loss": (yield from objective.loss_slowly(w))}
    if held:
        scores["validation"] = yield from held.loss_slowly(w)
    return scores
