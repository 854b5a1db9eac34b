"""Training and held-out error against a parameter, or against the number of points."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.driver import Driver
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job
from algorithms.core.learner import Learner
from algorithms.core.parameters import Number
from algorithms.core.standardised import Standardised
from algorithms.core.step import Facts, Phase, Run, Step
from algorithms.core.wording import as_error
from algorithms.evaluation.fitting import error_of, last_step
from algorithms.evaluation.splits import Split, Splits, k_fold

Measure = Callable[[Any, Data, Split], Job[Mapping[str, float]]]
"""Named numbers for one fold's model."""

CURVES = {"held_out": N_("held-out error")}
PSEUDOCODE = (
    N_("deal the points into k folds, once"),
    N_("for each position:"),
    N_("    train k times, each without one fold"),
    N_("    average the training and held-out errors"),
    N_("find the least held-out error"),
)
_START = Phase(
    "start",
    0,
    N_("Start"),
    N_("Each of {count} positions is trained {folds} times, always on the same folds."),
    r"\bar E = \frac{1}{k} \sum_{t=1}^{k} E_t",
    "k = {folds}",
)
_AT_VALUE = _START.but(
    kind="position",
    line=3,
    action=N_("Next position"),
    sentence=N_(
        "With {name} = {value}, the error is {training} on the training points and {held_out} on"
        " those held out."
    ),
    working="Ē = {total} / {folds} = {held_out}",
)
_AT_SIZE = _AT_VALUE.but(
    sentence=N_(
        "Trained on {value:points}, the error is {training} on those and {held_out} on those held"
        " out."
    )
)
_REFUSED = _AT_VALUE.but(
    sentence=N_("The learner cannot be trained at {value}. {reason}"), working=""
)
_BEST = _AT_VALUE.but(
    kind="converged",
    line=4,
    action=N_("Finish"),
    sentence=N_(
        "The held-out error is least, {held_out}, at {name} = {value}. Having picked the best of"
        " several, confirm it on test points."
    ),
)
_MOST = _BEST.but(
    sentence=N_(
        "With {value:points} the held-out error is {held_out} and the training error {training}."
        " More points help while a gap remains."
    )
)
_SHORT = N_(
    "Ē = {total} / {folds} = {held_out}\n{short} of the {folds} fits stopped at a limit or diverged"
)
_NONE = _BEST.but(kind="limit", sentence=N_("No position could be trained. {reason}"), working="")


def numeric_parameters(learner: Learner) -> dict[str, Number]:
    """Those with an effect, less seeds. An inner learner's are named as in ``estimator__C``."""
    found: dict[str, Number] = {}
    for name, parameter in learner.parameters().items():
        if not learner.is_active(name) or name in ("random_state", "inspect"):
            continue
        if isinstance(parameter, Number):
            found[name] = parameter
        elif isinstance(inner := getattr(learner, name), Learner):
            found |= {f"{name}__{k}": v for k, v in numeric_parameters(inner).items()}
    return found


def value_of(learner: Any, name: str) -> Any:
    for part in name.split("__"):
        learner = getattr(learner, part)
    return learner


def with_value(learner: Learner, name: str, value: Any) -> Learner:
    if isinstance(learner, Standardised):
        return Standardised(learner=with_value(learner.learner, name, value))
    first, _bar, rest = name.partition("__")
    if first not in learner.parameters():
        raise InputError(_("The learner has no parameter called {name}.").format(name=first))
    return learner.replace(
        **{first: with_value(getattr(learner, first), rest, value) if rest else value}
    )


def errors(model: Any, data: Data, split: Split) -> Job[Mapping[str, float]]:
    return {
        "training": (yield from error_of(model, data, split.train)),
        "held_out": (yield from error_of(model, data, split.test)),
    }


class Position(NamedTuple):
    value: Any
    scores: Mapping[str, Array]
    """Each measure, with an entry for each fold."""
    model: Any
    """The first fold's."""
    short: int
    """How many of the fits stopped at a limit or diverged."""

    def mean(self, name: str) -> float:
        return float(self.scores[name].mean())


@dataclass(eq=False)
class Sweep:
    """``run()`` fills in ``positions``, leaving out any value that the learner refuses."""

    data: Data
    splits: Splits
    values: Sequence[Any]
    setup: Callable[[Any, Split], tuple[Learner, Split]]
    """What to train at a value, and on which of a fold's rows."""
    name: str = ""
    """The parameter's, or empty if the values are numbers of points."""
    measure: Measure = errors
    positions: list[Position] = field(default_factory=list)
    fits: int = 0
    """How many have been done, of ``len(values) * len(splits)``."""

    @classmethod
    def over(
        cls, learner: Learner, data: Data, name: str, values: Sequence[Any], splits: Splits
    ) -> "Sweep":
        return cls(
            data, splits, values, lambda v, split: (with_value(learner, name, v), split), name
        )

    @classmethod
    def growing(cls, learner: Learner, data: Data, sizes: Sequence[int], splits: Splits) -> "Sweep":
        """Each training set holds the smaller ones, and has the classes in proportion."""
        order, strata = np.zeros(len(data.X)), data.y * bool(len(data.classes))
        random = np.random.default_rng(0)
        for stratum in range(max(1, len(data.classes))):
            rows = np.flatnonzero((strata == stratum) & (data.weights > 0))
            order[rows] = random.permutation(len(rows)) / len(rows)

        def setup(size: int, split: Split) -> tuple[Learner, Split]:
            if not 0 < size <= len(split.train):
                message = _("A fold leaves {count} points to train on.")
                raise InputError(message.format(count=len(split.train)))
            first = split.train[order[split.train].argsort(kind="stable")[:size]]
            return learner, split._replace(train=np.sort(first))

        return cls(data, splits, sizes, setup)

    def scores(self, name: str) -> Array:
        """A row for each of ``positions`` and a column for each fold."""
        return np.array([position.scores[name] for position in self.positions])

    @property
    def best(self) -> Position:
        return min(self.positions, key=lambda position: round(position.mean("held_out"), 12))

    def _position(self, value: Any) -> Job[Position]:
        found, first, short = [], None, 0
        for fold in self.splits:
            learner, split = self.setup(value, fold)
            last = yield from last_step(learner, self.data, split.train)
            model, short = last.model, short + (last.kind != "converged")
            found.append((yield from self.measure(model, self.data, split)))
            first, self.fits = first or model, self.fits + 1
        return Position(value, {k: np.array([f[k] for f in found]) for k in found[0]}, first, short)

    def _step(self, phase: Phase, position: Position) -> Step:
        shown = partial(as_error, regression=not len(self.data.classes))
        values = {name: shown(position.mean(name)) for name in position.scores}
        about = {"name": self.name, "value": position.value, "folds": len(self.splits)}
        total = {"total": shown(float(position.scores["held_out"].sum()))}
        if position.short:
            phase, about["short"] = phase.but(working=_SHORT), position.short
        scores = {"held_out": values["held_out"]} if phase.kind == "position" else None
        return Step(phase, Facts(position.model, (), values | about | total), scores)

    def run(self) -> Run:
        counts, reason = {"count": len(self.values), "folds": len(self.splits)}, ""
        yield Step(_START, Facts(None, (), counts))
        for done, value in enumerate(self.values, 1):
            try:
                self.positions.append((yield from self._position(value)))
            except InputError as refusal:
                reason, self.fits = str(refusal), done * len(self.splits)
                yield Step(_REFUSED, Facts(None, (), {"value": value, "reason": reason}))
            else:
                yield self._step(_AT_VALUE if self.name else _AT_SIZE, self.positions[-1])
        if not self.positions:
            yield Step(_NONE, Facts(None, (), {"reason": reason}))
        else:
            yield self._step(*((_BEST, self.best) if self.name else (_MOST, self.positions[-1])))


def usual_folds(data: Data) -> Splits:
    return k_fold(data, max(2, min(5, len(data.active))))


def usual_sizes(data: Data, splits: Splits, count: int = 8) -> list[int]:
    most = min(len(split.train) for split in splits)
    least = min(most, max(2, len(data.classes), most // 20))
    return np.unique(np.geomspace(least, most, count).round()).astype(int).tolist()


def validation_curve(
    learner: Learner,
    X: ArrayLike,
    y: ArrayLike,
    param_name: str,
    param_range: Sequence[Any],
    cv: Splits | None = None,
) -> Sweep:
    for value in param_range:
        with_value(learner, param_name, value)  # a caller's mistake is raised, not skipped
    data = learner.check(X, y)
    sweep = Sweep.over(learner, data, param_name, param_range, cv or usual_folds(data))
    Driver(sweep.run()).advance()
    return sweep


def learning_curve(
    learner: Learner,
    X: ArrayLike,
    y: ArrayLike,
    train_sizes: Sequence[int] | None = None,
    cv: Splits | None = None,
) -> Sweep:
    data = learner.check(X, y)
    splits = cv or usual_folds(data)
    sizes = usual_sizes(data, splits) if train_sizes is None else train_sizes
    sweep = Sweep.growing(learner, data, sizes, splits)
    Driver(sweep.run()).advance()
    return sweep
