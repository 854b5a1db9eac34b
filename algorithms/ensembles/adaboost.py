"""AdaBoost: each member is trained on weights that stress the last one's mistakes."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from algorithms.core.data import Data, Takes
from algorithms.core.i18n import N_
from algorithms.core.learner import Inner, Learner
from algorithms.core.parameters import declare
from algorithms.core.step import Facts, Run, Step
from algorithms.ensembles import adaboost_steps as say
from algorithms.ensembles.members import (
    INSPECT,
    EnsembleLearner,
    Recorder,
    evaluate,
    how_many,
    require_classes,
    shrinkage,
)
from algorithms.ensembles.model import Roster, WeightedVote, winners
from algorithms.ensembles.stump import DecisionStump

_LIGHTEST = 1e-200
"""No weight falls below this, so no point ever drops out."""
_CHANCE = 1e-12


class AdaBoost(EnsembleLearner):
    title = N_("AdaBoost")
    task = "classification"
    objective = r"\min\; \sum_i e^{-y_i f(\mathbf{x}_i)},\quad f = \sum_t \alpha_t h_t"
    levels = (N_("Round"), N_("Stage"))
    curves = {"ensemble_error": N_("training error"), "bound": N_("its bound")}
    pseudocode = (
        N_("give every point the same weight D"),
        N_("for each round t:"),
        N_("    train a member h on the weighted points"),
        N_("    add up the weights of its mistakes, ε"),
        N_("    give it a say α in the vote"),
        N_("    make its mistakes heavier and the rest lighter"),
        N_("predict by the weighted vote"),
    )

    n_estimators: int = declare(50, how_many(N_("Rounds"), N_("The most members to train.")))
    estimator: Learner = declare(
        DecisionStump(), Inner(N_("Member"), N_("What is trained in each round."))
    )
    learning_rate: float = declare(1.0, shrinkage(N_("Every α is multiplied by this."), "ν"))
    inspect: int | None = declare(None, INSPECT)

    @property
    def base(self) -> Learner:
        return self.estimator

    @property
    def takes(self) -> Takes:
        return self.estimator.takes

    def _trainer(self) -> Callable[[Data], Run]:
        """Stumps sort the columns once for all the rounds."""
        base = self.estimator
        return partial(base.on, []) if isinstance(base, DecisionStump) else base.run_on

    def train(self, data: Data) -> Run:
        require_classes(data)
        roster, classes, total = Roster(data, self.takes), len(data.classes), data.weights.sum()
        recorder, train = Recorder(self.base, self.n_estimators, self.inspect), self._trainer()
        phases = say.phases(classes > 2, self.learning_rate != 1)
        model, D = WeightedVote(data.classes, roster, 0), data.weights / total
        first, floor = D, _LIGHTEST * (D > 0)
        f, bound, all_alphas = np.zeros((len(D), *roster.shape)), 1.0, 0.0
        mistaken = float(1 - np.bincount(data.y, D).max())
        values = given = {
            "points": len(data.active),
            "classes": classes,
            "rate": self.learning_rate,
        }
        start = phases.weighted_start if data.weighted else phases.start
        yield Step(
            start,
            Facts(model, (), values | {"each": D.max()}, {"weights": D}),
            {"ensemble_error": mistaken},
        )

        ending = phases.done
        roster.weights.append(D)
        for t in range(self.n_estimators):
            # Members see the total weight that the data came with, so a penalty keeps its meaning.
            problem = partial(say.weighted, data, D, self.n_estimators)
            member = yield from recorder.follow(
                train(problem()), t, model, problem, N_("Round {number}")
            )
            votes = yield from evaluate(roster.term(member), data.X)
            wrong = winners(votes) != data.y
            error = float(D @ wrong)
            values = given | {"number": t + 1, "error": error}
            yield Step(phases.error, say.Round(model, values, D, wrong), size=17 * len(D))
            if error >= 1 - 1 / classes - _CHANCE:
                ending = phases.guessing
                break

            if error:
                odds = math.log1p(-error) - math.log(error) + math.log(classes - 1)
                alpha = self.learning_rate * odds / 2
                Z = (1 - error) * math.exp(-alpha) + error * math.exp(alpha)
            else:  # the formula gives ∞; any α that outvotes all the others does the same
                alpha, Z = 1 + all_alphas, 0.0
            roster.enrol(member, alpha)
            model, all_alphas = model.first(t + 1), all_alphas + alpha
            f += alpha * votes
            mistaken, bound = float(first @ (winners(f) != data.y)), min(bound * Z, 1e300)
            values = values | {"alpha": alpha, "Z": Z, "training_error": mistaken}
            scores = {"ensemble_error": mistaken, "bound": min(bound, 1.0)}
            roster.notes.append(scores | {"error": error, "alpha": alpha, "Z": Z})
            record = say.Round(model, values, D, wrong)
            yield Step(phases.alpha if error else phases.perfect, record, scores)
            if not error:
                ending = phases.flawless
                break

            factors = np.array([math.exp(-alpha), math.exp(alpha)]) / Z
            before, D = D, np.maximum(D * factors.take(wrong), floor)
            roster.weights.append(D)
            yield Step(phases.reweight, say.Round(model, values, D, wrong, before))

        values = {"rounds": model.size, "training_error": mistaken, "error": error, "last": t + 1}
        values |= {"bound": min(bound, 1.0), "chance": 1 - 1 / classes}
        yield Step(ending, Facts(model, (), values, {"weights": D}))
