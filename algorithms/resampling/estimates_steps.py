"""What cross-validation, hold-out and the bootstrap say at each step."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.i18n import N_
from algorithms.core.step import Facts, Phase, Step
from algorithms.core.wording import as_error
from algorithms.evaluation.fitting import losses
from algorithms.evaluation.splits import Splits

MEAN = r"\bar E = \frac{1}{T} \sum_{t=1}^{T} E_t"
_PARTS = r"D = S_t \cup V_t, \quad S_t \cap V_t = \emptyset"
_MISSED = r"\left(1 - \frac{1}{m}\right)^m \to \frac{1}{e} \approx 0.368"

_START = Phase("start", 0, N_("Start"), "", MEAN, "T = {count}")
_HOLD = Phase("hold", 1, N_("Hold points out"), "", _PARTS, "{points} = {kept} + {held}", level=1)


def _pair(start: str, hold: str) -> tuple[Phase, Phase]:
    return _START.but(sentence=start), _HOLD.but(sentence=hold)


FOLDS = _pair(
    N_("The {points:points} are dealt into {folds} folds, and each fold in turn is held out."),
    N_("Fold {fold} is held out: {held:points} to judge on, leaving {kept} to train on."),
)
REPEATED_FOLDS = _pair(
    N_(
        "The {points:points} are dealt into {folds} folds, {repeats} times over, and each fold in"
        " turn is held out."
    ),
    N_(
        "Fold {fold} of repeat {repeat} is held out: {held:points} to judge on, leaving {kept} to"
        " train on."
    ),
)
ONE_OUT = _pair(
    N_("Each of the {points:points} in turn is held out, and predicted from all the others."),
    N_("Point {first:row} is held out, leaving {kept} to train on."),
)
HOLD_OUT = _pair(
    N_("A random share of the {points:points} is kept from training, to judge the model on."),
    N_("Split {number} holds out {held:points} at random, leaving {kept} to train on."),
)
BOOTSTRAP = (
    _START.but(
        sentence=N_(
            "Each sample is {points} draws with replacement, and the points that it misses judge"
            " its model."
        )
    ),
    _HOLD.but(
        action=N_("Draw a sample"),
        sentence=N_(
            "Sample {number} draws {kept} different points, and misses the other {held}: those are"
            " out of bag."
        ),
        formula=_MISSED,
        working=N_(
            "(1 − 1/{points}){points:power} = {chance:percent};"
            "   here {held}/{points} = {share:percent}"
        ),
    ),
)

_WRONG = Phase(
    "score",
    3,
    N_("Score the split"),
    N_(
        "The model is wrong on {wrong} of {held:points} that it never saw. The mean error so far"
        " is {mean:percent}."
    ),
    r"E_t = \frac{1}{|V_t|} \sum_{i \in V_t} [h_t(\mathbf{x}_i) \ne y_i]",
    "E = {lost} / {weight} = {error}",
)
_SQUARED = _WRONG.but(
    sentence=N_(
        "On {held:points} that the model never saw, its mean squared error is {error}. The mean so"
        " far is {mean}."
    ),
    formula=r"E_t = \frac{1}{|V_t|} \sum_{i \in V_t} (h_t(\mathbf{x}_i) - y_i)^2",
)
_DONE = Phase(
    "converged",
    4,
    N_("Finish"),
    N_(
        "The error on new points is estimated at {mean}, and the splits spread by {std} around"
        " that. The final model is trained on all the points."
    ),
    MEAN + r", \quad s^2 = \frac{1}{T - 1} \sum_{t=1}^{T} (E_t - \bar E)^2",
    "Ē = {total} / {count} = {mean},   s = {std}",
)
_DONE_ONCE = _DONE.but(
    sentence=N_(
        "The error on new points is estimated at {mean}, from one split alone. The final model is"
        " trained on all the points."
    ),
    formula=MEAN,
    working="Ē = {mean}",
)
_SHORT = N_(
    "The error on new points is estimated at {mean}, but {short} of the {fits} fits stopped short"
    " at a limit or diverged."
)


def name_of(splits: Splits, number: int) -> tuple[str, dict[str, Any]]:
    """A split's name, as a template and its fields."""
    repeat, fold = divmod(number, splits.folds)
    fields = {"number": number + 1, "repeat": repeat + 1, "fold": fold + 1}
    if splits.folds == 1:
        return N_("Split {number}"), fields
    return N_("Repeat {repeat}, fold {fold}") if splits.repeats > 1 else N_("Fold {fold}"), fields


def scoring(data: Data) -> Phase:
    return _WRONG if len(data.classes) else _SQUARED


def ending(model: Any, values: Mapping[str, Any], short: int, regression: bool) -> Step:
    phase, count = _DONE if model.scored > 1 else _DONE_ONCE, model.scored
    found = {"mean": model.mean_error, "std": model.std_error, "total": float(model.errors.sum())}
    found = {name: as_error(value, regression) for name, value in found.items()}
    record = Facts(model, (), {**values, **found, "short": short, "fits": count + 1})
    return Step(phase.but(kind="limit", sentence=_SHORT) if short else phase, record)


class Held(NamedTuple):
    model: Any
    number: int

    @property
    def focus(self) -> Array:
        return self.model.splits[self.number].test

    @property
    def values(self) -> Mapping[str, Any]:
        splits, held = self.model.splits, self.focus
        points = len(splits.rows)
        return name_of(splits, self.number)[1] | {
            "points": points,
            "held": len(held),
            "kept": points - len(held),
            "first": int(held[0]),
            "share": len(held) / points,
            "chance": (1 - 1 / points) ** points,
        }

    @property
    def detail(self) -> Mapping[str, Array]:
        return self.model.splits[self.number]._asdict()


class Scored(NamedTuple):
    """Its focus is the mistakes, or for a regression all the held-out rows."""

    model: Any
    number: int
    data: Data

    @property
    def focus(self) -> Array:
        detail = self.detail
        return detail["test"][detail["losses"] > 0] if len(self.data.classes) else detail["test"]

    @property
    def values(self) -> Mapping[str, Any]:
        detail = self.detail
        weights, lost = self.data.weights[detail["test"]], detail["losses"]
        return {
            "number": self.number + 1,
            "held": len(lost),
            "wrong": int(lost.sum()) if len(self.data.classes) else None,
            "lost": float(weights @ lost),
            "weight": float(weights.sum()),
            "error": as_error(self.model.ledger.errors[self.number], not len(self.data.classes)),
            "mean": self.model.mean_error,
        }

    @property
    def detail(self) -> Mapping[str, Array]:
        split = self.model.splits[self.number]
        predicted = self.model.ledger.predictions[self.number]
        return split._asdict() | {"losses": losses(self.data, split.test, predicted)}
