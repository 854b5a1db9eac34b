"""What naive Bayes records and says at each step of training."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from algorithms.bayes.moments import tally
from algorithms.bayes.naive_model import Bells, Counts, Estimate, NaiveModel
from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.i18n import N_
from algorithms.core.punctuation import clauses, labelled
from algorithms.core.step import Facts, Phase, Step
from algorithms.core.wording import number

_LISTED = 4

START = Phase(
    "start",
    0,
    N_("Start"),
    N_("Nothing has been counted yet, so every class is as likely as any other."),
    r"P(c \mid \mathbf{x}) \propto P(c) \prod_i P(x_i \mid c)",
    "P(c) = {prior}",
)
PRIOR = Phase(
    "prior",
    0,
    N_("Count a class"),
    N_("Of {total} rows, {count} are “{label:class}”, so its prior is {prior}."),
    r"P(c) = \frac{|D_c|}{|D|}",
    "P({label:class}) = {fraction} = {prior}",
)
SMOOTHED_PRIOR = PRIOR.but(
    sentence=N_(
        "Of {total} rows, {count} are “{label:class}”. With {alpha} added to every class, its prior"
        " is {prior}."
    ),
    formula=r"P(c) = \frac{|D_c| + \alpha}{|D| + \alpha N}",
)
COUNT = Phase(
    "count",
    2,
    N_("Count the values"),
    N_(
        "Each value of {feature:feature} is counted among the rows of “{label:class}” that have"
        " one, {known} in all."
    ),
    r"P(x_i \mid c) = \frac{|D_{c,x_i}|}{|D_c|}",
    "{fractions}",
)
ZERO = COUNT.but(
    sentence=N_(
        "No row of “{label:class}” has {feature:feature} = {unseen}. That 0 will rule the class out"
        " for any such sample, whatever its other attributes say."
    )
)
SMOOTHED = COUNT.but(formula=r"P(x_i \mid c) = \frac{|D_{c,x_i}| + \alpha}{|D_c| + \alpha N_i}")
CURED = SMOOTHED.but(
    sentence=N_(
        "No row of “{label:class}” has {feature:feature} = {unseen}, but adding {alpha} to every"
        " count turns that 0 into {cured}."
    )
)
UNCOUNTED = COUNT.but(
    sentence=N_(
        "No row of “{label:class}” has a value for {feature:feature}, so all its values are taken"
        " to be equally likely."
    ),
    formula=r"P(x_i \mid c) = \frac{1}{N_i}",
)
GAUSSIAN = Phase(
    "gaussian",
    3,
    N_("Fit a Gaussian"),
    N_(
        "In “{label:class}”, {feature:feature} has mean {mean} and standard deviation {deviation},"
        " which fix its bell curve."
    ),
    r"p(x_i \mid c) = \frac{1}{\sqrt{2\pi}\,\sigma}"
    r" \exp\left(-\frac{(x_i - \mu)^2}{2\sigma^2}\right)",
    "μ = {sum} / {known} = {mean}\nσ² = {squares} / {divisor} = {variance},  σ = {deviation}",
)
FLOORED = GAUSSIAN.but(
    sentence=N_(
        "In “{label:class}”, {feature:feature} has next to no spread. Its bell would be a spike, so"
        " the variance is raised to the least allowed."
    ),
    working="μ = {sum} / {known} = {mean}\nΣ(x − μ)² = {squares},  σ² ← {variance}",
)
BORROWED = GAUSSIAN.but(
    sentence=N_(
        "No row of “{label:class}” has a value for {feature:feature}, so it borrows the Gaussian of"
        " the whole column."
    ),
    working="μ = {mean},  σ = {deviation}",
)
CONSTANT = GAUSSIAN.but(
    sentence=N_(
        "No two rows differ in {feature:feature}, so it tells no class apart and is left out of the"
        " product."
    ),
    working="σ = 0",
)
FINISH = Phase(
    "converged",
    4,
    N_("Finish"),
    N_(
        "Every factor is known. A sample gets the class with the largest product, worked out as a"
        " sum of logarithms so that it cannot underflow."
    ),
    r"\max_c\; \ln P(c) + \sum_i \ln P(x_i \mid c)",
    "P(c) = {priors},  c = {labels:class}",
)


def fraction(estimate: Counts, row: int, value: int) -> str:
    """A share as the book writes it."""
    known, count = tally(estimate.known[row]), tally(estimate.counts[row, value])
    alpha, values = estimate.alpha, estimate.counts.shape[1]
    if not alpha:
        return f"{number(count)}/{number(known)}" if known else f"1/{values}"
    return f"({number(count)} + {number(alpha)})/({number(known)} + {number(alpha * values)})"


class Fitted(NamedTuple):
    """One class's part of an attribute. The model takes it in once every class has had its turn."""

    model: NaiveModel
    estimate: Estimate
    data: Data
    column: int
    position: int
    rows: Array

    @property
    def focus(self) -> Array:
        return self.rows[~np.isnan(self.data.X[:, self.column].take(self.rows))]

    @property
    def values(self) -> Mapping[str, Any]:
        estimate, k = self.estimate, self.position
        values = {
            "feature": self.column,
            "position": k,
            "label": self.model.classes.tolist()[k],
            "known": tally(estimate.known[k]),
        }
        if isinstance(estimate, Counts):
            return values | self._counted(estimate)
        return values | {
            "sum": float(estimate.means[k] * estimate.known[k]),
            "mean": float(estimate.means[k]),
            "squares": float(estimate.squares[k]),
            "divisor": tally(estimate.divisors[k]),
            "variance": float(estimate.variances[k]),
            "deviation": float(np.sqrt(estimate.variances[k])),
        }

    def _counted(self, estimate: Counts) -> dict[str, Any]:
        k, names = self.position, self.data.attributes[self.column].values
        shares, rarest = estimate.shares[k], int(estimate.counts[k].argmin())
        listed = [
            labelled(name, f"{fraction(estimate, k, v)} = {number(shares[v])}")
            for v, name in enumerate(names[:_LISTED])
        ]
        fractions = "\n".join(listed) if len(names) <= 3 else clauses(listed)
        fractions += " …" * (len(names) > _LISTED)
        values = {"fractions": fractions, "alpha": estimate.alpha}
        if estimate.counts[k, rarest]:
            return values
        return values | {"unseen": str(names[rarest]), "cured": float(shares[rarest])}

    @property
    def detail(self) -> Mapping[str, Array]:
        estimate, k = self.estimate, self.position
        if isinstance(estimate, Bells):
            return {}
        return {"counts": estimate.counts[k], "shares": estimate.shares[k]}


def _phases(estimate: Estimate) -> list[Phase]:
    if isinstance(estimate, Counts):
        full, gappy = (SMOOTHED, CURED) if estimate.alpha else (COUNT, ZERO)
        return [full if row.all() else gappy if row.any() else UNCOUNTED for row in estimate.counts]
    if not estimate.floor:
        return [CONSTANT] * len(estimate.known)
    return [
        BORROWED if not known else GAUSSIAN if variance > estimate.floor else FLOORED
        for known, variance in zip(estimate.known, estimate.variances, strict=True)
    ]


_FINER = {
    phase: phase.but(level=1)
    for phases in (
        (PRIOR, SMOOTHED_PRIOR, COUNT, ZERO, SMOOTHED, CURED, UNCOUNTED),
        (GAUSSIAN, FLOORED, BORROWED, CONSTANT),
    )
    for phase in phases
}
"""For every class but the last, which completes the attribute."""


def priors(
    before: NaiveModel, after: NaiveModel, rows: list[Array], sizes: Counts
) -> Iterator[Step]:
    phase = SMOOTHED_PRIOR if sizes.alpha else PRIOR
    for k, label in enumerate(after.classes.tolist()):
        values = {
            "position": k,
            "label": label,
            "count": tally(sizes.counts[0, k]),
            "total": tally(sizes.known[0]),
            "alpha": sizes.alpha,
            "fraction": fraction(sizes, 0, k),
            "prior": float(after.priors[k]),
        }
        last = k == len(rows) - 1
        facts = Facts(after if last else before, rows[k], values, {"priors": after.priors})
        yield Step(phase if last else _FINER[phase], facts, size=rows[k].nbytes)


def attribute(
    before: NaiveModel, after: NaiveModel, data: Data, rows: list[Array]
) -> Iterator[Step]:
    column, estimate = len(before.estimates), after.estimates[-1]
    before = replace(before, pending=estimate)
    for k, phase in enumerate(_phases(estimate)):
        last = k == len(rows) - 1
        record = Fitted(after if last else before, estimate, data, column, k, rows[k])
        size = (estimate[0].nbytes + 8 * column) * last
        yield Step(phase if last else _FINER[phase], record, size=size)


def finish(model: NaiveModel, phase: Phase, values: Mapping[str, Any]) -> Step:
    detail = {"labels": model.classes, "priors": model.priors, "cost": model.losses}
    return Step(phase, Facts(model, (), values, detail))
