"""Estimates a learner's error on new points by training it on some rows and testing on the rest."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from algorithms.core.data import Data
from algorithms.core.i18n import N_
from algorithms.core.learner import Inner, Learner
from algorithms.core.one_against_rest import require_classes
from algorithms.core.parameters import Flag, Number, declare, seed
from algorithms.core.standardised import Scaling, Standardised, StandardisedModel
from algorithms.core.step import Facts, Phase, Run, Step
from algorithms.ensembles.members import Recorder
from algorithms.evaluation import splits as make
from algorithms.evaluation.fitting import baseline, error, part, predictions
from algorithms.evaluation.splits import Splits
from algorithms.kernel.svm import SVM
from algorithms.resampling import estimates_steps as say
from algorithms.resampling.around import Around
from algorithms.resampling.judged import Ledger, judged

_RECORDED = 3
"""The history is shared by the first split, the inspected one and the final fit."""

ESTIMATOR = Inner(
    N_("Learner"),
    N_("The learner that is judged."),
    suits=lambda learner: (
        learner.task in ("classification", "regression") and not learner.holds_out
    ),
    needs=N_("a classifier or regression, such as SVM()"),
)
INSPECT = Number(
    N_("Step into split"),
    N_(
        "A large run records the steps inside its first split and this one only, counted from 1."
        " The errors are the same whichever it is."
    ),
    positive=True,
    whole=True,
    high=1_000_000,
    special={None: N_("the first")},
)


def _repeats(most: int, **more: Any) -> Number:
    meaning = N_("How many times the points are split afresh.")
    return Number(
        N_("Repeats"), meaning, "p", positive=True, whole=True, high=1000, usual=(1, most), **more
    )


def _stratify(when: Any = lambda learner: True) -> Flag:
    return Flag(
        N_("Stratified"),
        N_("Every part has the classes in the same proportions as the whole."),
        when=lambda learner: learner.task == "classification" and when(learner),
    )


class Estimate(Around):
    holds_out = True
    usual_level = 1
    levels = (N_("Split"), N_("Stage"))
    split_line: ClassVar[str] = ""

    if TYPE_CHECKING:
        inspect: int | None

    def splits(self, data: Data) -> Splits:
        raise NotImplementedError

    def phases(self, splits: Splits) -> tuple[Phase, Phase]:
        """The start, and the making of a split."""
        raise NotImplementedError

    @property
    def objective(self) -> str:
        return say.MEAN

    @property
    def curves(self) -> Mapping[str, str]:
        return {"mean_held_out": N_("mean so far"), "held_out": N_("held-out error")}

    @property
    def pseudocode(self) -> Sequence[str]:
        return (
            N_("for each split t:"),
            self.split_line,
            N_("    train on the training part alone"),
            N_("    Eₜ ← the error on the held-out part"),
            N_("report the mean; train on all the points"),
        )

    def _untrained(self, data: Data) -> Any:
        if isinstance(self.estimator, Standardised):
            return StandardisedModel(Scaling.of(data), baseline(data))
        return baseline(data)

    def train(self, data: Data) -> Run:
        if len(data.classes):
            require_classes(data)
        splits = self.splits(data)
        ledger, count, (start, hold) = Ledger(splits), len(splits), self.phases(splits)
        recorder = Recorder(self.estimator, count + 1, self.inspect)
        values = {"count": count, "points": len(splits.rows), "folds": splits.folds}
        values |= {"repeats": splits.repeats}
        yield Step(start, Facts(judged(ledger, 0, None, self._untrained(data)), (), values))

        def problem(t: int) -> Data:
            return part(data, splits[t].train, _RECORDED)

        for t, split in enumerate(splits):
            untrained = judged(ledger, t, t, self._untrained(problem(t)))
            yield Step(hold, say.Held(untrained, t), size=len(data.X) // splits.folds)
            whole, (context, fields) = partial(judged, ledger, t, t), say.name_of(splits, t)
            model = yield from self.follow(
                recorder, t, partial(problem, t), whole, context, **fields
            )
            predicted = yield from predictions(model, data, split.test)
            ledger.errors.append(error(data, split.test, predicted))
            ledger.shares.append(len(split.test) / len(splits.rows))
            ledger.predictions.append(predicted)
            ledger.models.append(model)
            scores = {"held_out": ledger.errors[t], "mean_held_out": sum(ledger.errors) / (t + 1)}
            record = say.Scored(judged(ledger, t + 1, t, model), t, data)
            yield Step(say.scoring(data), record, scores, 32 * len(data.X))

        short, whole = recorder.short, partial(judged, ledger, count, None)
        everything = partial(part, data, data.active, _RECORDED)
        recorder = Recorder(self.estimator, 1, None)
        model = yield from self.follow(recorder, count, everything, whole, N_("All the points"))
        yield say.ending(whole(model), values, short + recorder.short, not len(data.classes))


def _in_folds(learner: "CrossValidation") -> bool:
    return learner.n_splits is not None


class CrossValidation(Estimate):
    title = N_("Cross-validation")
    classroom = {"n_splits": 5}
    split_line = N_("    hold out the next fold")

    n_splits: int | None = declare(
        10,
        Number(
            N_("Folds"),
            N_("How many parts the points are dealt into. Leave it empty to leave one point out."),
            "k",
            low=2,
            high=1_000_000,
            whole=True,
            usual=(2, 20),
            special={None: N_("leave one out")},
        ),
    )
    n_repeats: int = declare(1, _repeats(10, when=_in_folds))
    stratify: bool = declare(True, _stratify(_in_folds))
    shuffle: bool = declare(
        True,
        Flag(
            N_("Shuffle"), N_("Otherwise the folds follow the order of the rows."), when=_in_folds
        ),
    )
    random_state: int = declare(0, seed(lambda learner: _in_folds(learner) and learner.shuffle))
    estimator: Learner = declare(SVM(), ESTIMATOR)
    inspect: int | None = declare(None, INSPECT)

    def splits(self, data: Data) -> Splits:
        if self.n_splits is None:
            return make.leave_one_out(data)
        return make.k_fold(
            data,
            self.n_splits,
            self.n_repeats,
            stratify=self.stratify,
            shuffle=self.shuffle,
            random_state=self.random_state,
        )

    def phases(self, splits: Splits) -> tuple[Phase, Phase]:
        if self.n_splits is None:
            return say.ONE_OUT
        return say.REPEATED_FOLDS if splits.repeats > 1 else say.FOLDS


class HoldOut(Estimate):
    title = N_("Hold-out")
    classroom = {"n_repeats": 10}
    split_line = N_("    hold out a random share of the points")

    test_size: float = declare(
        0.3,
        Number(
            N_("Held-out share"),
            N_("The share of the points that is kept from training, rounded up."),
            low=0.001,
            high=0.999,
            usual=(0.05, 0.9),
        ),
    )
    n_repeats: int = declare(1, _repeats(100))
    stratify: bool = declare(True, _stratify())
    random_state: int = declare(0, seed())
    estimator: Learner = declare(SVM(), ESTIMATOR)
    inspect: int | None = declare(None, INSPECT)

    def splits(self, data: Data) -> Splits:
        return make.hold_out(
            data,
            self.test_size,
            self.n_repeats,
            stratify=self.stratify,
            random_state=self.random_state,
        )

    def phases(self, splits: Splits) -> tuple[Phase, Phase]:
        return say.HOLD_OUT


class Bootstrap(Estimate):
    title = N_("Bootstrap")
    split_line = N_("    draw m of the m points, with replacement")

    n_repeats: int = declare(20, _repeats(200))
    random_state: int = declare(0, seed())
    estimator: Learner = declare(SVM(), ESTIMATOR)
    inspect: int | None = declare(None, INSPECT)

    def splits(self, data: Data) -> Splits:
        return make.bootstrap(data, self.n_repeats, random_state=self.random_state)

    def phases(self, splits: Splits) -> tuple[Phase, Phase]:
        return say.BOOTSTRAP
