"""Trains any classifier as if its classes were equally common."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.data import Data
from algorithms.core.i18n import N_
from algorithms.core.jobs import Job
from algorithms.core.learner import Inner, Learner
from algorithms.core.one_against_rest import require_classes
from algorithms.core.parameters import Choice, Flag, Number, declare, seed
from algorithms.core.standardised import Standardised
from algorithms.core.step import Facts, Run, Step
from algorithms.ensembles.members import Recorder
from algorithms.evaluation import balance
from algorithms.evaluation.balance import Synthetic, class_sizes
from algorithms.evaluation.fitting import baseline, predictions
from algorithms.kernel.svm import SVM
from algorithms.resampling import rebalanced_steps as say
from algorithms.resampling.around import Around, ClassHolder
from algorithms.resampling.threshold import Moved

_MOST_STEPS = 2000
"""With more of SMOTE's points than this, a step adds several."""

METHODS = {
    "undersample": N_("Undersample"),
    "oversample": N_("Oversample"),
    "smote": N_("SMOTE"),
    "threshold": N_("Move threshold"),
    "weights": N_("Class weights"),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Balanced(ClassHolder):
    method: str
    given: Data
    weights: Array
    """Of the caller's rows, as they now stand."""
    plain: Any = None
    """The estimator trained on the rows as they were given, if it has been."""
    synthetic: Synthetic | None = None
    made: int = 0
    """How many of the ``synthetic`` points exist so far."""

    @property
    def sizes(self) -> Array:
        """Each class's total weight, as it now stands."""
        data, count = self.given, len(self.classes)
        seeds = self.synthetic.seeds[: self.made] if self.synthetic else data.active[:0]
        added = np.bincount(data.y[seeds], data.weights[seeds], count)
        return np.bincount(data.y, self.weights, count) + added

    def holding(self, estimator: Any) -> "Balanced":
        return replace(self, estimator=estimator)

    def problem(self) -> Data:
        data = replace(self.given, budget=self.given.share(2))
        if self.synthetic:
            return self.synthetic.added_to(data)
        return data if self.weights is data.weights else data.reweighted(self.weights)


Stage = Generator[Step | None, None, Balanced]


def _recalls(model: Any, data: Data) -> Job[Array]:
    """The share of each class's own rows that it gets right."""
    rows = data.active
    right = (yield from predictions(model, data, rows)) == data.y[rows]
    return np.bincount(data.y[rows], data.weights[rows] * right) / class_sizes(data)


def _suits(learner: Learner) -> bool:
    inner = learner.learner if isinstance(learner, Standardised) else learner
    return learner.task == "classification" and not (
        inner.holds_out or isinstance(inner, Rebalanced)
    )


class Rebalanced(Around):
    title = N_("Rebalanced classes")
    classroom = {"compare": True}
    usual_level = 1
    levels = (N_("Fit"), N_("Stage"))

    method: str = declare(
        "smote", Choice(N_("Method"), N_("How the classes are evened out."), options=METHODS)
    )
    k_neighbors: int = declare(
        5,
        Number(
            N_("Neighbours", "how many"),
            N_("A new point lies towards one of this many nearest points of its class."),
            "k",
            when=lambda learner: learner.method == "smote",
            positive=True,
            whole=True,
            high=100,
            usual=(1, 15),
        ),
    )
    compare: bool = declare(
        False,
        Flag(
            N_("Compare with plain"),
            N_("First train on the points as they are, to show what rebalancing changes."),
            when=lambda learner: learner.method != "threshold",
        ),
    )
    estimator: Learner = declare(
        SVM(), Inner(N_("Learner"), N_("The classifier that is trained."), suits=_suits)
    )
    random_state: int = declare(
        0, seed(lambda learner: learner.method not in ("threshold", "weights"))
    )

    @property
    def scale_free(self) -> bool:
        return self.estimator.scale_free and self.method != "smote"

    @property
    def curves(self) -> Mapping[str, str]:
        return self.estimator.curves

    @property
    def objective(self) -> str:
        return say.METHODS[self.method][0].formula

    @property
    def pseudocode(self) -> Sequence[str]:
        return (
            N_("count the points of each class"),
            N_("train on the points as they are"),
            *say.METHODS[self.method][1:],
        )

    def train(self, data: Data) -> Run:
        require_classes(data)
        model = Balanced(
            data.classes,
            estimator=baseline(data),
            method=self.method,
            given=data,
            weights=data.weights,
        )
        recorder, before = Recorder(self.estimator, 1, 2), None
        yield say.start(model)

        if self.compare or self.method == "threshold":
            context = N_("As they are")
            plain = yield from self.follow(recorder, 0, model.problem, model.holding, context)
            model, before = replace(model, plain=plain), (yield from _recalls(plain, data))
            yield say.plain(model.holding(plain), before)

        if self.method == "threshold":
            model = model.holding((yield from Moved.of(model.plain, data)))
            yield say.moved(model)
        else:
            random = np.random.default_rng(self.random_state)
            even_out = self._interpolate if self.method == "smote" else self._reweigh
            model = yield from even_out(model, random)
            follow = partial(self.follow, recorder, 1, model.problem, model.holding)
            model = model.holding((yield from follow(N_("Rebalanced"))))
        yield say.ending(model, before, (yield from _recalls(model, data)), recorder.short)

    def _reweigh(self, model: Balanced, random: "np.random.Generator") -> Stage:
        data = model.given
        for position in range(len(data.classes)):
            factors = np.ones(len(data.X))
            if self.method == "undersample":
                factors[rows := balance.surplus(data, position, random)] = 0
            elif self.method == "oversample":
                rows = balance.shortfall(data, position, random)
                factors += np.bincount(rows, minlength=len(factors))
            else:
                rows = balance.rows_of(data, position)
                factors[rows] = balance.class_weights(data)[position]
            if len(rows):
                model = replace(model, weights=read_only(model.weights * factors))
                record = Facts(model, np.unique(rows), say.reweighed(model, position, len(rows)))
                yield Step(say.METHODS[self.method][0], record, size=16 * len(data.X))
        return model

    def _interpolate(self, model: Balanced, random: "np.random.Generator") -> Stage:
        synthetic = yield from balance.smote(model.given, self.k_neighbors, random)
        count = len(synthetic.seeds)
        for made in np.linspace(0, count, 1 + min(count, _MOST_STEPS))[1:].round().tolist():
            model = replace(model, synthetic=synthetic, made=int(made))
            yield Step(say.METHODS["smote"][0], say.Interpolated(model, self.k_neighbors))
        return model
