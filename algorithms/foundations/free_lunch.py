"""No free lunch, by trying two learners on every target function of a tiny domain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.learner import Demonstration
from algorithms.core.parameters import Choice, declare
from algorithms.core.step import Facts, Phase, Run, Step
from algorithms.core.wording import Rate
from algorithms.foundations.parameters import Bits

MOST_POINTS = 8


def _nearest(labels: Array, seen: Array, unseen: Array) -> Array:
    """Of two equally near points, the left one decides."""
    return labels[:, np.abs(unseen[:, None] - seen).argmin(axis=1)]


def _majority(labels: Array, seen: Array, unseen: Array) -> Array:
    """A tie goes to 1."""
    return 1 * (2 * labels.sum(axis=1, keepdims=True) >= len(seen))


RULES: dict[str, tuple[str, Callable[[Array, Array, Array], Any]]] = {
    "nearest": (N_("Nearest point"), _nearest),
    "contrary": (N_("Opposite of it"), lambda *given: 1 - _nearest(*given)),
    "majority": (N_("Majority"), _majority),
    "minority": (N_("Minority"), lambda *given: 1 - _majority(*given)),
    "zero": (N_("Always 0"), lambda *given: 0),
}
"""Each is given only the training labels, with a row for each target."""

_MEAN = r"\bar{E}_{ote}(\mathfrak{L}) = \frac{1}{|F|} \sum_{f \in F} E_{ote}(\mathfrak{L} \mid f)"
_MEANS = (
    "A: {total_a} / ({tried} × {unseen}) = {mean_a}\nB: {total_b} / ({tried} × {unseen}) = {mean_b}"
)
START = Phase(
    "start",
    0,
    N_("Start"),
    N_(
        "Both learners see the labels of {seen:points} and guess the other {unseen}. Any of"
        " {count} target functions could be the truth."
    ),
    r"f : \mathcal{X} \to \{0, 1\}",
    N_("2 labels and {size:points} make {functions} functions"),
)
TARGET = Phase(
    "target",
    3,
    N_("Try a target"),
    N_(
        "If the truth is {target}, A makes {wrong_a:mistakes} on the unseen points and B makes"
        " {wrong_b}."
    ),
    r"E_{ote}(\mathfrak{L} \mid f) = \sum_{x \notin X} P(x)\, \mathbb{I}(h(x) \ne f(x))",
    N_(
        "A: {wrong_a} / {unseen} = {error_a},  mean so far {mean_a}\n"
        "B: {wrong_b} / {unseen} = {error_b},  mean so far {mean_b}"
    ),
    lead=1,
)
NO_LUNCH = Phase(
    "converged",
    4,
    N_("Finish"),
    N_(
        "Over all {count} targets each learner is wrong exactly half the time: whatever it"
        " guesses for an unseen point, half of the targets say otherwise."
    ),
    _MEAN + r" = \frac{1}{2}",
    _MEANS,
)
ASSUMED = NO_LUNCH.but(
    sentence=N_(
        "Over only the {count} smooth targets, A's error is {mean_a} and B's is {mean_b}. A"
        " learner can win only by a bias that suits the targets."
    ),
    formula=_MEAN,
)


@dataclass(frozen=True, eq=False)
class Contest:
    seen: Array
    """Whether each point of the domain is in the training set."""
    targets: Array
    """A row of labels for each function."""
    guesses: Array
    """Shape (2, targets, points)."""
    mistakes: Array
    """Shape (2, targets)."""
    tried: int = 0


def _learner(label: str) -> Choice:
    return Choice(
        label,
        N_("How it labels a point that it has not seen, going by the training points."),
        options={name: title for name, (title, _rule) in RULES.items()},
    )


class NoFreeLunch(Demonstration):
    title = N_("No free lunch")
    levels = (N_("Target", "function"),)
    curves = {"mean_a": N_("mean error of A"), "mean_b": N_("mean error of B")}
    pseudocode = (
        N_("fix the training points X"),
        N_("for every target function f:"),
        N_("    train both learners on f's labels of X"),
        N_("    count their mistakes outside X"),
        N_("average over the targets"),
    )

    first: str = declare("nearest", _learner(N_("Learner A")))
    second: str = declare("contrary", _learner(N_("Learner B")))
    targets: str = declare(
        "all",
        Choice(
            N_("Targets"),
            N_("A smooth target changes its label at most once from left to right."),
            options={"all": N_("All"), "smooth": N_("Smooth")},
        ),
    )
    seen: Sequence[int] = declare(
        (1, 0, 1, 0, 0, 1),
        Bits(
            N_("Seen"),
            N_("For each point of the domain, 1 if it is a training point and 0 if not."),
            "X",
            count=(2, MOST_POINTS),
        ),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(set(self.seen)) < 2:
            raise InputError(_("Keep at least one training point, and one point unseen."))

    def _contest(self) -> Contest:
        seen, size = np.array(self.seen, bool), len(self.seen)
        targets = np.arange(2**size)[:, None] >> np.arange(size)[::-1] & 1
        if self.targets == "smooth":
            targets = targets[np.count_nonzero(np.diff(targets), axis=1) <= 1]
        guesses = np.array([targets, targets])
        for guess, name in zip(guesses, (self.first, self.second), strict=True):
            guess[:, ~seen] = RULES[name][1](targets[:, seen], *map(np.flatnonzero, (seen, ~seen)))
        mistakes = (guesses != targets).sum(axis=2)
        return Contest(read_only(seen), read_only(targets), read_only(guesses), read_only(mistakes))

    @property
    def objective(self) -> str:
        """The theorem holds only over all the targets."""
        if self.targets == "smooth":
            return _MEAN
        return r"\sum_f E_{ote}(\mathfrak{L}_a \mid f) = \sum_f E_{ote}(\mathfrak{L}_b \mid f)"

    def run(self) -> Run:
        contest, size, seen = self._contest(), len(self.seen), sum(self.seen)
        unseen, totals = size - seen, contest.mistakes.cumsum(axis=1)
        values: dict[str, Any] = {"size": size, "seen": seen, "unseen": unseen}
        values |= {"count": len(contest.targets), "functions": 2**size}
        yield Step(START, Facts(contest, values=values))
        for k, target in enumerate(contest.targets.tolist()):
            values = values | {"tried": k + 1, "target": "".join(map(str, target))}
            for side, wrong, total in zip("ab", contest.mistakes[:, k], totals[:, k], strict=True):
                values[f"wrong_{side}"], values[f"error_{side}"] = int(wrong), Rate(wrong / unseen)
                values[f"total_{side}"], values[f"mean_{side}"] = (
                    total,
                    Rate(total / (unseen * (k + 1))),
                )
            facts = Facts(replace(contest, tried=k + 1), values=values)
            scores = {name: values[name] for name in self.curves}
            yield Step(TARGET, facts, scores)
        yield Step(NO_LUNCH if len(contest.targets) == 2**size else ASSUMED, facts, scores)
