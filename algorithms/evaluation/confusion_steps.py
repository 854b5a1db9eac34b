"""A run that reads the measures off a confusion matrix, one at a time."""

from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_
from algorithms.core.step import Facts, Phase, Run, Step
from algorithms.core.wording import Rate
from algorithms.evaluation.confusion import WHY_UNDEFINED, ConfusionMatrix, Measure

PSEUDOCODE = (
    N_("count each true class against each prediction"),
    N_("for each class as the positive one:"),
    N_("    precision, recall, and their F"),
    N_("macro: average the classes' measures"),
    N_("micro: add up their counts, then measure"),
    N_("weigh each mistake by its cost"),
)
_START = Phase(
    "start",
    0,
    N_("Count"),
    N_(
        "The diagonal holds the points that are called by their own class: {right} of {total}. The"
        " rest are mistakes."
    ),
    r"E = \frac{1}{m} \sum_i [f(\mathbf{x}_i) \neq y_i], \quad \operatorname{acc} = 1 - E",
    "E = {wrong}/{total} = {error},   acc = {right}/{total} = {accuracy}",
)
_OF_A_CLASS: dict[Measure, Phase] = {
    "precision": Phase(
        "precision",
        2,
        N_("Precision"),
        N_(
            "Precision reads down a column: of {called:points} called {label:class}, the model is"
            " right about {tp}."
        ),
        r"P = \frac{TP}{TP + FP}",
        "P = {tp}/({tp} + {fp}) = {value}",
    ),
    "recall": Phase(
        "recall",
        2,
        N_("Recall"),
        N_("Recall reads along a row: of {members:points} of {label:class}, the model finds {tp}."),
        r"R = \frac{TP}{TP + FN}",
        "R = {tp}/({tp} + {fn}) = {value}",
    ),
    "f": Phase(
        "f",
        2,
        N_("Combine them"),
        N_(
            "For {label:class}, F1 is {f1}, the harmonic mean of precision and recall. With β ="
            " {beta} it is {value}; a larger β favours recall."
        ),
        r"F_\beta = \frac{(1 + \beta^2) P R}{\beta^2 P + R}"
        r" = \frac{(1 + \beta^2) TP}{(1 + \beta^2) TP + \beta^2 FN + FP}",
        "Fβ = {more} × {tp} / ({more} × {tp} + {square} × {fn} + {fp}) = {value}",
    ),
}
_MACRO = Phase(
    "macro",
    3,
    N_("Macro average"),
    N_(
        "A macro average gives every class one vote. Zhou's macro-F1, from macro P and R, is {f1};"
        " scikit-learn's, the mean of each F1, is {mean_f1}."
    ),
    r"\bar P = \frac{1}{n} \sum_i P_i, \quad \bar R = \frac{1}{n} \sum_i R_i,"
    r" \quad F_1 = \frac{2 \bar P \bar R}{\bar P + \bar R}",
    "F1 = 2 × {precision} × {recall} / ({precision} + {recall}) = {f1}",
)
_NO_MACRO = _MACRO.but(
    sentence=N_(
        "A mean with an undefined term is undefined, and {label:class} has one. The mean of each F1"
        " is {mean_f1}."
    ),
    working="P = {precision},   R = {recall}",
)
_MICRO = Phase(
    "micro",
    4,
    N_("Micro average"),
    N_(
        "A micro average gives every point one vote. Each mistake is one class's FP and another's"
        " FN, so P, R and F all equal the accuracy."
    ),
    r"P = \frac{\Sigma TP}{\Sigma TP + \Sigma FP},"
    r" \quad R = \frac{\Sigma TP}{\Sigma TP + \Sigma FN}",
    "P = R = {right}/({right} + {wrong}) = {micro}",
)
_COST = Phase(
    "converged",
    5,
    N_("Weigh the mistakes"),
    N_(
        "If missing a point of {label:class} costs {cost} and any other mistake costs 1, the"
        " cost-sensitive error is {value}."
    ),
    r"E_c = \frac{1}{m} \sum_i c_{y_i, f(\mathbf{x}_i)}",
    "E = ({fn} × {cost} + {others} × 1) / {total} = {value}",
)


def miss_costs(classes: int, positive: int, cost: float) -> Array:
    """Missing the class at ``positive`` costs ``cost``, and any other mistake 1."""
    costs = 1 - np.eye(classes)
    costs[positive] *= cost
    return costs


def measure_steps(
    matrix: ConfusionMatrix, beta: float = 1, positive: int = -1, cost: float = 1
) -> Run:
    names, each = matrix.classes.tolist(), matrix.each
    whole = {
        "total": matrix.total,
        "wrong": matrix.wrong,
        "right": matrix.total - matrix.wrong,
        "error": Rate(matrix.error_rate),
        "accuracy": Rate(matrix.accuracy),
        "micro": matrix.accuracy,
    }

    def step(phase: Phase, **values: Any) -> Step:
        return Step(phase, Facts(values=whole | values, detail={"counts": matrix.counts}))

    yield step(_START)
    for position, (label, one) in enumerate(zip(names, each, strict=True)):
        for name, phase in _OF_A_CLASS.items():
            value = one.measure(name, beta)
            yield step(
                phase.but(sentence=WHY_UNDEFINED[name]) if value is None else phase,
                **one._asdict(),
                position=position,
                label=label,
                called=one.tp + one.fp,
                members=one.tp + one.fn,
                value=value,
                f1=one.f1,
                beta=beta,
                square=beta**2,
                more=1 + beta**2,
            )
    gaps = [k for k, one in zip(names, each, strict=True) if None in (one.precision, one.recall)]
    yield step(
        _NO_MACRO if gaps else _MACRO,
        label=next(iter(gaps), None),
        precision=matrix.macro("precision"),
        recall=matrix.macro("recall"),
        f1=matrix.f_of_macros(),
        mean_f1=matrix.macro("f"),
    )
    yield step(_MICRO)
    yield step(
        _COST,
        position=positive % len(names),
        label=names[positive],
        cost=cost,
        fn=each[positive].fn,
        others=matrix.wrong - each[positive].fn,
        value=matrix.cost_error(miss_costs(len(names), positive, cost)),
    )
