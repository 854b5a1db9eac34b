"""The tests of one or two learners as runs, with their arithmetic and a verdict."""

import math
from collections.abc import Generator, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.i18n import N_
from algorithms.core.step import Facts, Phase, Run, Step
from algorithms.core.wording import Rate
from algorithms.evaluation.significance import (
    Binomial,
    McNemar,
    Outcome,
    Student,
    five_by_two,
    paired_t,
)


class Evidence(NamedTuple):
    """What a test has to go on so far. It is the ``model`` of a test's steps."""

    names: Sequence[str]
    alpha: float
    table: Array = np.empty((0, 0))
    """A row for each fold or data set, and a column for each learner."""
    outcome: Outcome | None = None
    verdict: str = ""
    """In a few words, as a template for the step's values."""


PAIRED_T = (
    N_("split the training points into folds"),
    N_("for each fold: train both without it, test on it"),
    N_("mean and spread of the differences"),
    N_("t ← mean, measured in units of its spread"),
    N_("they differ if |t| is beyond the critical value"),
)
FIVE_BY_TWO = (N_("five times, shuffle the points into halves"), *PAIRED_T[1:])
MCNEMAR = (
    N_("test both on the same held-out points"),
    N_("χ² ← from the points where just one is right"),
    N_("they differ if χ² is beyond the critical value"),
)
BINOMIAL = (
    N_("count the mistakes on held-out points"),
    N_("find the most that the stated rate allows"),
    N_("reject the stated rate if there are more"),
)

_GAP = r"\Delta_i = \epsilon_i^A - \epsilon_i^B"
_T_START = Phase(
    "start",
    0,
    N_("Start"),
    N_("Suppose that {a} and {b} are equally good. Then their errors differ only by chance."),
    _GAP,
)
_FOLD = Phase(
    "fold",
    1,
    N_("Test on a fold"),
    N_("Trained without fold {fold} and tested on it, {a} has error {first} and {b} has {second}."),
    _GAP,
    "Δ = {first} − {second} = {gap}",
)
_SPREAD = Phase(
    "spread",
    2,
    N_("Average"),
    N_("Over {count} folds the error of {a} less that of {b} averages {mean}, give or take {sd}."),
    r"\mu = \frac{1}{k} \sum_i \Delta_i,"
    r" \quad \sigma^2 = \frac{1}{k - 1} \sum_i (\Delta_i - \mu)^2",
    "μ = {total}/{count} = {mean},   σ² = {squares}/{df} = {variance}",
)
_T = Phase(
    "statistic",
    3,
    N_("Work out t"),
    N_(
        "By chance alone, |t| passes {critical} only {alpha:percent} of the time. The folds share"
        " training points, so this test finds differences a little too readily."
    ),
    r"t = \frac{\sqrt{k} \, \mu}{\sigma}",
    "t = √{count} × {mean:factor} / {sd} = {statistic}",
)
_HALVES = _SPREAD.but(
    sentence=N_(
        "Each repeat's two differences give a variance, and all five are pooled. Dietterich takes"
        " the very first difference as μ; Zhou takes the mean of the first two."
    ),
    formula=r"\sigma_i^2 = (\Delta_i^1 - \bar\Delta_i)^2 + (\Delta_i^2 - \bar\Delta_i)^2",
    working="μ = {mean},   Σσᵢ² = {squares}",
)
_T_OF_HALVES = _T.but(
    sentence=N_(
        "By chance alone, |t| passes {critical} only {alpha:percent} of the time. The two halves"
        " share no training point, which makes this test more cautious."
    ),
    formula=r"t = \frac{\mu}{\sqrt{0.2 \sum_i \sigma_i^2}}",
    working="t = {mean} / √(0.2 × {squares}) = {statistic}",
)
_TABLE = Phase(
    "start",
    0,
    N_("Start"),
    N_(
        "Of {count} held-out points, {a} alone is right on {only_a} and {b} alone on {only_b}. The"
        " others say nothing about which is better."
    ),
    r"H_0 \colon e_{01} = e_{10}",
    "e₀₁ = {only_a},   e₁₀ = {only_b}",
)
_CHI2 = Phase(
    "statistic",
    1,
    N_("Work out χ²"),
    N_(
        "By chance alone, χ² passes {critical} only {alpha:percent} of the time. That is an"
        " approximation: the exact p, as for tosses of a fair coin, is {exact}."
    ),
    r"\chi^2 = \frac{(|e_{01} - e_{10}| - 1)^2}{e_{01} + e_{10}}",
    "χ² = (|{only_a} − {only_b}| − 1)² / ({only_a} + {only_b}) = {statistic}",
)
_COUNT = Phase(
    "start",
    0,
    N_("Start"),
    N_(
        "The model makes {statistic:mistakes} on {count} held-out points. Could its true error rate"
        " still be at most {rate}?"
    ),
    r"H_0 \colon \epsilon \leq \epsilon_0",
    "{statistic}/{count} = {observed},   ε₀ = {rate}",
)
_ALLOWED = Phase(
    "statistic",
    1,
    N_("Find the limit"),
    N_(
        "With a true error rate of {rate}, more than {critical:mistakes} would happen at most"
        " {alpha:percent} of the time."
    ),
    r"P(X \geq k) = \sum_{i = k}^{m} \binom{m}{i} \epsilon_0^i (1 - \epsilon_0)^{m - i}",
    "P(X > {critical}) = {beyond} ≤ {alpha}",
)
_TAIL = _ALLOWED.but(working="m = {count},   p = P(X ≥ {statistic}) = {p}")

# Each verdict in a few words, and then in full.
_BETTER = (
    N_("{winner} is better (p = {p})"),
    N_(
        "{winner} is better. The statistic is beyond {critical}: between equally good learners,"
        " such a gap has a chance of {p}, which is under {alpha}."
    ),
)
_LEVEL = (
    N_("No significant difference (p = {p})"),
    N_(
        "Neither is shown to be better. The statistic is within {critical}: equally good learners"
        " differ this much with a chance of {p}, which is over {alpha}."
    ),
)
_ALIKE = (
    N_("No difference to test"),
    N_("The statistic is undefined, being 0/0: nothing here sets {a} and {b} apart."),
)
_NEVER_DISAGREE = (
    _ALIKE[0],
    N_("χ² is undefined: {a} and {b} are right and wrong on exactly the same points."),
)
_TOO_MANY = (
    N_("The error rate is above {rate} (p = {p})"),
    N_(
        "The true error rate is above {rate}. At that rate, {statistic:mistakes} or more in {count}"
        " have a chance of {p}, which is under {alpha}."
    ),
)
_PLAUSIBLE = (
    N_("The error rate may be {rate} or less (p = {p})"),
    N_(
        "A true error rate of {rate} or less is not ruled out. At that rate, {statistic:mistakes}"
        " or more in {count} have a chance of {p}, which is over {alpha}."
    ),
)


def told(phase: Phase, evidence: Evidence, **values: Any) -> Step:
    """A step whose templates can also name the learners and the outcome."""
    values |= {"alpha": evidence.alpha, **dict(zip("ab", evidence.names, strict=False))}
    if outcome := evidence.outcome:
        values["critical"] = outcome.critical(evidence.alpha)
        values |= {"statistic": outcome.statistic, "p": outcome.pvalue}
    return Step(phase, Facts(evidence, values=values))


def concluded(phase: Phase, evidence: Evidence, verdict: tuple[str, str], **values: Any) -> Step:
    """The last step, which keeps the formula of ``phase`` on show."""
    last = phase.but(
        kind="converged", line=phase.line + 1, action=N_("Give the verdict"), sentence=verdict[1]
    )
    return told(last, evidence._replace(verdict=verdict[0]), **values)


def _folds(
    errors: Iterable[Array | None], evidence: Evidence
) -> Generator[Step | None, None, Evidence]:
    yield told(_T_START, evidence)
    for pair in errors:
        if pair is None:
            yield None
            continue
        evidence = evidence._replace(table=read_only(np.array([*evidence.table, pair])))
        first, second = pair.tolist()
        fold = len(evidence.table)
        yield told(_FOLD, evidence, fold=fold, first=first, second=second, gap=first - second)
    return evidence


def _student(spread: Phase, statistic: Phase, evidence: Evidence, outcome: Student) -> Run:
    values: dict[str, Any] = {
        "count": len(evidence.table),
        "df": outcome.df,
        "total": outcome.mean * len(evidence.table),
        "mean": outcome.mean,
        "sd": outcome.deviation,
        "variance": outcome.deviation**2,
        "squares": outcome.deviation**2 * outcome.df,
        "winner": evidence.names[outcome.mean > 0],
    }
    yield told(spread, evidence, **values)
    evidence = evidence._replace(outcome=outcome)
    yield told(statistic, evidence, **values)
    verdict = _BETTER if outcome.significant(evidence.alpha) else _LEVEL
    yield concluded(
        statistic, evidence, _ALIKE if math.isnan(outcome.statistic) else verdict, **values
    )


def paired_t_steps(
    errors: Iterable[Array | None], names: Sequence[str] = "AB", alpha: float = 0.05
) -> Run:
    """``errors`` gives the two learners' errors on each fold in turn."""
    evidence = yield from _folds(errors, Evidence(names, alpha))
    yield from _student(_SPREAD, _T, evidence, paired_t(*evidence.table.T))


def five_by_two_steps(
    errors: Iterable[Array | None],
    names: Sequence[str] = "AB",
    alpha: float = 0.05,
    average_first: bool = False,
) -> Run:
    evidence = yield from _folds(errors, Evidence(names, alpha))
    outcome = five_by_two(*evidence.table.T, average_first=average_first)
    yield from _student(_HALVES, _T_OF_HALVES, evidence, outcome)


def mcnemar_steps(outcome: McNemar, names: Sequence[str] = "AB", alpha: float = 0.05) -> Run:
    only_a, only_b = outcome.table.item(0, 1), outcome.table.item(1, 0)
    values: dict[str, Any] = {
        "count": int(outcome.table.sum()),
        "only_a": only_a,
        "only_b": only_b,
        "exact": outcome.exact_pvalue,
        "winner": names[only_b > only_a],
    }
    evidence = Evidence(names, alpha, outcome.table)
    yield told(_TABLE, evidence, **values)
    evidence = evidence._replace(outcome=outcome)
    yield told(_CHI2, evidence, **values)
    verdict = _BETTER if outcome.significant(alpha) else _LEVEL
    yield concluded(_CHI2, evidence, verdict if only_a + only_b else _NEVER_DISAGREE, **values)


def binomial_steps(outcome: Binomial, alpha: float = 0.05) -> Run:
    values: dict[str, Any] = {
        "count": outcome.total,
        "rate": Rate(outcome.rate),
        "observed": Rate(outcome.statistic / outcome.total),
        "beyond": Binomial(outcome.critical(alpha) + 1, outcome.total, outcome.rate).pvalue,
    }
    evidence = Evidence((), alpha, outcome=outcome)
    yield told(_COUNT, evidence, **values)
    yield told(_ALLOWED, evidence, **values)
    verdict = _TOO_MANY if outcome.significant(alpha) else _PLAUSIBLE
    yield concluded(_TAIL, evidence, verdict, **values)
