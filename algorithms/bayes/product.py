"""One sample's product under naive Bayes, factor by factor, as a run of its own."""

import math
from typing import Any

import numpy as np

from algorithms.bayes.decision import RISK
from algorithms.bayes.naive_model import Bells, NaiveModel
from algorithms.core.arrays import Array
from algorithms.core.columns import Table
from algorithms.core.i18n import N_
from algorithms.core.punctuation import labelled
from algorithms.core.step import Facts, Phase, Run, Step
from algorithms.core.wording import number

_LISTED = 3
PSEUDOCODE = (
    N_("each class's product ← P(c)"),
    N_("for each attribute i that has a value:"),
    N_("    multiply by P(xᵢ | c)"),
    N_("divide by the sum; choose the class"),
)

START = Phase(
    "start",
    0,
    N_("Start"),
    N_("Before any attribute is looked at, each class's product is its prior."),
    "P(c)",
    "{lines}",
)
SHARE = Phase(
    "factor",
    2,
    N_("Multiply"),
    N_(
        "The sample has {feature:feature} = {value}, which is likeliest in “{favoured:class}”. Each"
        " product is multiplied by that value's share of its class."
    ),
    r"P(c) \prod_{j \le i} P(x_j \mid c)",
    "{lines}",
)
DENSITY = SHARE.but(
    sentence=N_(
        "The sample has {feature:feature} = {value}, where the bell of “{favoured:class}” is"
        " highest. Each product is multiplied by its bell's height there."
    )
)
EVEN = SHARE.but(
    sentence=N_(
        "The sample has {feature:feature} = {value}, which is as likely in one class as in another,"
        " so this factor favours none."
    )
)
WIPED = SHARE.but(
    sentence=N_(
        "No training row of “{wiped:class}” had {feature:feature} = {value}, so one factor of 0"
        " wipes out its product. The Laplace correction, α = 1, cures that."
    )
)
MISSING = SHARE.but(
    line=1,
    sentence=N_("The sample has no known value for {feature:feature}, so that factor is left out."),
)
IDLE = MISSING.but(
    sentence=N_("No two training rows differ in {feature:feature}, so that factor is left out.")
)
VERDICT = Phase(
    "converged",
    3,
    N_("Decide"),
    N_("The largest product is that of “{label:class}”, whose posterior is {posterior}."),
    r"P(c \mid \mathbf{x}) = P(c, \mathbf{x}) \,/\, \sum_t P(t, \mathbf{x})",
    "{lines}",
)
TIED = VERDICT.but(
    sentence=N_("The largest products are equal, so the first of them, “{label:class}”, is chosen.")
)
CHEAPEST = VERDICT.but(
    sentence=N_(
        "Given the costs, “{label:class}” is the least risk. Its posterior is {posterior}."
    ),
    formula=RISK,
)
ALL_ZERO = VERDICT.but(
    sentence=N_(
        "Every product is 0, so the posterior is 0/0. The verdict, “{label:class}”, is the one that"
        " the slightest smoothing would give."
    )
)


def from_log(log: float) -> str:
    """The number with this natural logarithm, even if no float could hold it."""
    return number(math.exp(log)) if abs(log) < 700 or math.isinf(log) else f"exp({number(log)})"


def _lines(model: NaiveModel, template: str, *columns: Array) -> str:
    """A line for each class, of numbers given by their logarithms."""
    labels = model.classes.tolist()
    lines = [
        labelled(label, template.format(*(from_log(column[k]) for column in columns)))
        for k, label in enumerate(labels[:_LISTED])
    ]
    return "\n".join(lines) + "  …" * (len(labels) > _LISTED)


def cell_text(model: NaiveModel, row: Array, column: int) -> str:
    cell, names = row[column], model.attributes[column].values
    return "?" if np.isnan(cell) else str(names[int(cell)]) if names else number(cell)


def _phase(model: NaiveModel, row: Array, column: int, factor: Array) -> Phase:
    estimate = model.estimates[column]
    if np.isnan(row[column]):
        return MISSING
    if isinstance(estimate, Bells) and not estimate.floor:
        return IDLE
    if np.isinf(factor).any():
        return WIPED
    return EVEN if np.ptp(factor) < 1e-12 else DENSITY if isinstance(estimate, Bells) else SHARE


def product(model: NaiveModel, row: Array) -> Run:
    """``row`` is one coded sample."""
    factors, labels = model.log_factors(row), model.classes.tolist()
    running = factors.cumsum(axis=0)

    def step(phase: Phase, index: int, **values: Any) -> Step:
        detail = {"log_factor": factors[index], "log_product": running[index]}
        return Step(phase, Facts(model, (), values, detail))

    yield step(START, 0, lines=_lines(model, "{}", factors[0]))
    for column, factor in enumerate(factors[1:]):
        yield step(
            _phase(model, row, column, factor),
            column + 1,
            feature=column,
            value=cell_text(model, row, column),
            favoured=labels[factor.argmax()],
            wiped=labels[factor.argmin()] if np.isinf(factor).any() else None,
            lines=_lines(model, "{} × {} = {}", running[column], factor, running[column + 1]),
        )

    sample, logs = Table(row[None], model.attributes), running[-1]
    label, posteriors = model.predict(sample).tolist()[0], model.predict_proba(sample)[0]
    if np.isinf(logs).all():
        phase, lines = ALL_ZERO, _lines(model, "{}", logs)
    elif model.cost is not None:
        risks = zip(labels[:_LISTED], model.risk(sample)[0], strict=False)
        phase, lines = CHEAPEST, "\n".join(f"R({name}) = {number(risk)}" for name, risk in risks)
    else:
        total = np.full(len(logs), np.logaddexp.reduce(logs))
        phase = TIED if (logs == logs.max()).sum() > 1 else VERDICT
        lines = _lines(model, "{} / {} = {}", logs, total, logs - total)
    yield step(
        phase, -1, label=label, posterior=float(posteriors[labels.index(label)]), lines=lines
    )
