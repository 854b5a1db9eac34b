"""The Friedman and Nemenyi tests as a run, on trained learners or on a typed table."""

import math
from collections.abc import Iterable, Sequence
from string import ascii_uppercase
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.learner import EVALUATION, Demonstration
from algorithms.core.parameters import Choice, Flag, Matrix, Number, declare
from algorithms.core.punctuation import series
from algorithms.core.step import Phase, Run
from algorithms.core.wording import Precise, number
from algorithms.evaluation.ranks import Friedman, friedman, nemenyi_q, ranked
from algorithms.evaluation.significance_steps import Evidence, concluded, told

MOST_LEARNERS = 12
PSEUDOCODE = (
    N_("for each data set: rank the learners"),
    N_("χ² ← how far the mean ranks are spread"),
    N_("F ← a less cautious form of χ²"),
    N_("if F is beyond the critical value:"),
    N_("    CD ← Nemenyi's critical difference"),
    N_("    two differ if their gap is more than CD"),
)
_MEAN_RANK = r"r_j = \frac{1}{N} \sum_i r_{ij}"
_START = Phase(
    "start",
    0,
    N_("Start"),
    N_(
        "Suppose that all {k} learners are equally good. Then each should rank {middle} on average."
    ),
    _MEAN_RANK,
)
_RANK = Phase(
    "rank",
    0,
    N_("Rank a data set"),
    N_("On data set {sets} the ranks are {ranks}. The best is 1, and ties share their ranks."),
    _MEAN_RANK,
    "r = {sums} / {sets} = {means}",
)
_CHI2 = Phase(
    "chi2",
    1,
    N_("Work out χ²"),
    N_("The mean ranks are {means}. χ² grows as they stray from {middle}."),
    r"\chi^2 = \frac{12 N}{k (k + 1)} \sum_j (r_j - \frac{k + 1}{2})^2",
    "χ² = 12 × {sets} / ({k} × {more}) × {between} = {chi2}",
)
_CHI2_WITH_TIES = _CHI2.but(
    formula=r"\chi^2 = (k - 1) N^2 \sum_j (r_j - \bar r)^2 \; / \; \sum_{i,j} (r_{ij} - \bar r)^2",
    working="χ² = {df1} × {sets}² × {between} / {spread} = {chi2}",
)
_F = Phase(
    "statistic",
    2,
    N_("Work out F"),
    N_(
        "By chance alone, F with {df1} and {df2} degrees of freedom passes {critical} only"
        " {alpha:percent} of the time."
    ),
    r"F = \frac{(N - 1) \chi^2}{N (k - 1) - \chi^2}",
    "F = {fewer} × {chi2} / ({sets} × {df1} − {chi2}) = {f}",
)
_UNANIMOUS = _F.but(
    sentence=N_(
        "Every data set gives the same order, so F is infinite and only a rough guide. The exact"
        " chance of such agreement is {exact}."
    )
)
_CD = Phase(
    "difference",
    4,
    N_("Work out CD"),
    N_(
        "F = {f} is beyond {critical}, so the learners are not all alike. Two of them differ if"
        " their mean ranks are more than {cd} apart."
    ),
    r"CD = q_\alpha \sqrt{\frac{k (k + 1)}{6 N}}",
    "CD = {q} × √({k} × {more} / (6 × {sets})) = {cd}",
)
_SOME = (
    N_("Significantly better: {pairs}"),
    N_(
        "F = {f} is beyond {critical}, so the learners are not all alike. Better by more than the"
        " critical difference, {cd}: {pairs}. No other pair is shown to differ."
    ),
)
_NO_PAIR = (
    N_("Not all alike, but no pair stands apart"),
    N_(
        "F = {f} is beyond {critical}, so the learners are not all alike. But no gap exceeds the"
        " critical difference, {cd}: it takes more data sets to say which differ."
    ),
)
_NONE = (
    N_("No significant difference (p = {p})"),
    N_(
        "F = {f} is within {critical}, so none is shown to be better: equally good learners differ"
        " this much with a chance of {p}."
    ),
)
_TOO_FEW = (
    N_("Too few data sets to tell (p = {exact})"),
    N_(
        "F is infinite, but it is no guide on so few data sets. Equally good learners come out in"
        " one order every time with a chance of {exact}, which is over {alpha}."
    ),
)
_ALL_TIED = (
    N_("No difference to test"),
    N_("F is undefined, being 0/0: the learners tie on every data set."),
)


def _arithmetic(outcome: Friedman, evidence: Evidence) -> dict[str, Any]:
    (sets, k), means, names = outcome.ranks.shape, outcome.mean_ranks, evidence.names
    middle = (k + 1) / 2
    return {
        "sets": sets,
        "fewer": sets - 1,
        "k": k,
        "more": k + 1,
        "middle": middle,
        "means": _listed(means),
        "between": Precise.within(float(np.square(means - middle).sum()), 1e-3),
        "spread": float(np.square(outcome.ranks - middle).sum()),
        "chi2": outcome.chi2,
        "f": Precise.within(outcome.statistic, 0.1)
        if outcome.statistic < 1e9
        else outcome.statistic,
        "df1": outcome.df[0],
        "df2": outcome.df[1],
        "exact": float(math.factorial(k)) ** (1 - sets),
        "q": nemenyi_q(k, evidence.alpha),
        "cd": outcome.critical_difference(evidence.alpha),
        "pairs": series(
            f"{names[a]}\N{NBSP}>\N{NBSP}{names[b]}" for a, b in outcome.differing(evidence.alpha)
        ),
    }


def _listed(values: Array) -> str:
    return f"({', '.join(map(number, values.tolist()))})"


def friedman_steps(
    scores: Iterable[Array | None],
    names: Sequence[str],
    alpha: float = 0.05,
    tie_correction: bool = False,
) -> Run:
    """``scores`` gives the learners' scores on each data set in turn; higher is better."""
    evidence = Evidence(names, alpha, np.empty((0, len(names))))
    yield told(_START, evidence, k=len(names), middle=(len(names) + 1) / 2)
    sums = np.zeros(len(names))
    for row in scores:
        if row is None:
            yield None
            continue
        evidence = evidence._replace(table=read_only(np.vstack([evidence.table, row])))
        sums, sets = sums + ranked(row), len(evidence.table)
        lists = {"ranks": ranked(row), "sums": sums, "means": sums / sets}
        yield told(_RANK, evidence, sets=sets, **{k: _listed(v) for k, v in lists.items()})

    outcome = friedman(evidence.table, tie_correction=tie_correction)
    values = _arithmetic(outcome, evidence)
    yield told(_CHI2_WITH_TIES if tie_correction else _CHI2, evidence, **values)
    evidence = evidence._replace(outcome=outcome)
    unanimous = math.isinf(outcome.statistic) and bool(np.diff(np.sort(sums)).all())
    yield told(_UNANIMOUS if unanimous else _F, evidence, **values)
    if unanimous and values["exact"] > alpha:
        yield concluded(_F, evidence, _TOO_FEW, **values)
        return
    if not outcome.significant(alpha):
        yield concluded(_F, evidence, _ALL_TIED if math.isnan(outcome.chi2) else _NONE, **values)
        return
    yield told(_CD, evidence, **values)
    yield concluded(_CD, evidence, _SOME if values["pairs"] else _NO_PAIR, **values)


class FriedmanTest(Demonstration):
    title = N_("Friedman test")
    chapter = EVALUATION
    objective = r"H_0 \colon r_1 = r_2 = \dots = r_k"
    pseudocode = PSEUDOCODE

    scores: Sequence[Sequence[float]] = declare(
        (
            (0.91, 0.88, 0.85, 0.79),
            (0.84, 0.86, 0.80, 0.77),
            (0.95, 0.93, 0.93, 0.90),
            (0.78, 0.74, 0.75, 0.70),
            (0.89, 0.87, 0.81, 0.83),
            (0.97, 0.96, 0.92, 0.91),
        ),
        Matrix(
            N_("Scores"), N_("A row for each data set, and a column for each learner."), blank=""
        ),
    )
    better: str = declare(
        "higher",
        Choice(
            N_("Better is"),
            N_("Higher for accuracies; lower for errors, or for a table of ranks."),
            options={"higher": N_("Higher"), "lower": N_("Lower")},
        ),
    )
    alpha: float = declare(
        0.05,
        Number(
            N_("Level"),
            N_("The accepted chance of finding a difference where there is none."),
            "α",
            low=0.001,
            high=0.5,
            usual=(0.01, 0.2),
        ),
    )
    tie_correction: bool = declare(
        False, Flag(N_("Correct for ties"), N_("SciPy does, and the textbooks do not."))
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.scores and len(self.scores) > 1 and 1 < len(self.scores[0]) <= MOST_LEARNERS):
            message = _("scores must be at least two rows, of 2 to {most} numbers each.")
            raise InputError(message.format(most=MOST_LEARNERS))

    def run(self) -> Run:
        table = np.array(self.scores) * (1 if self.better == "higher" else -1)
        names = ascii_uppercase[: table.shape[1]]
        return friedman_steps(table, names, self.alpha, self.tie_correction)
