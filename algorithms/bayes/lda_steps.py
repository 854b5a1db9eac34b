"""What linear discriminant analysis says at each step."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.bayes import gaussian_steps
from algorithms.bayes.lda_model import DiscriminantModel
from algorithms.bayes.moments import per
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_
from algorithms.core.step import Facts, Phase, Step

RATIO = r"\frac{\mathbf{w}^{\mathsf{T}} S_b \mathbf{w}}{\mathbf{w}^{\mathsf{T}} S_w \mathbf{w}}"
_J = "J = {apart} / {spread} = {ratio}"

START = Phase(
    "start",
    0,
    N_("Start"),
    N_("The aim is a line on which the class means fall far apart while each class stays tight."),
    "J = " + RATIO,
)
MEAN = gaussian_steps.MEAN.but(
    line=0,
    sentence=N_("Of {total} points, {count} are “{label:class}”, and their mean is {mean}."),
    formula=r"\mu_c = \frac{1}{|D_c|} \sum_{\mathbf{x} \in D_c} \mathbf{x}",
    working="μ = {sum} / {count} = {mean}",
)
SCATTER = Phase(
    "scatter",
    0,
    N_("Find a scatter"),
    N_("The scatter of “{label:class}” adds up how its points stray from their own mean."),
    "S_c = " + gaussian_steps.SCATTER,
    "S = {scatter}",
    level=1,
)
WITHIN = Phase(
    "within",
    1,
    N_("Add the scatters"),
    N_("The classes' scatters add up to the spread that the line should keep small."),
    r"S_w = \sum_c S_c",
    "Sw = {within}",
)
SHRUNK = WITHIN.but(
    sentence=N_(
        "The classes' scatters are added up, and drawn {shrinkage:percent} of the way to a circle."
    ),
    formula=r"S_w = (1 - s) \sum_c S_c + \frac{s}{d}\, \mathrm{tr}\left(\sum_c S_c\right) I",
)
SINGULAR = WITHIN.but(
    sentence=N_(
        "In some direction no class has any spread to speak of, so Sw cannot safely be inverted."
        " The variance there is raised to the least allowed."
    ),
    working="Sw ← {within}",
)
IDLE = WITHIN.but(
    sentence=N_(
        "Some features are constant or follow from others, so Sw has no inverse. Directions without"
        " any spread ({idle} of them) are left out."
    )
)
BETWEEN = Phase(
    "between",
    2,
    N_("Compare the means"),
    N_("How far the class means lie from the overall mean is what the line should keep large."),
    r"S_b = \sum_c |D_c|\, (\mu_c - \mu)(\mu_c - \mu)^{\mathsf{T}}",
    "μ = {centre}\nSb = {between}",
)
BETWEEN_TWO = BETWEEN.but(
    sentence=N_("The gap between the two means is what the line should keep large."),
    formula=r"S_b = (\mu_1 - \mu_0)(\mu_1 - \mu_0)^{\mathsf{T}}",
    working="μ₁ − μ₀ = {gap}\nSb = {between}",
)
GUESS = Phase(
    "guess",
    3,
    N_("Try a line"),
    N_(
        "The obvious line is the one along which the means lie furthest apart. It takes no account"
        " of the spread, and its ratio is {ratio}."
    ),
    "J = " + RATIO,
    "w = {direction}\n" + _J,
)
SOLVE = Phase(
    "solve",
    3,
    N_("Turn the line"),
    N_(
        "The best line is the eigenvector with the largest eigenvalue, and that eigenvalue is its"
        " ratio, {ratio}."
    ),
    r"S_b \mathbf{w} = \lambda\, S_w \mathbf{w}",
    "λ = {ratios}\nw = {direction}\n" + _J,
)
SOLVE_TWO = SOLVE.but(
    sentence=N_(
        "Dividing the gap by the scatter turns the line away from where the classes are wide. No"
        " line has a greater ratio than this one's {ratio}."
    ),
    formula=r"\mathbf{w} \propto S_w^{-1} (\mu_1 - \mu_0)",
    working="Sw⁻¹(μ₁ − μ₀) = {solved}\nw = {direction}\n" + _J,
)
HOPELESS = SOLVE.but(
    sentence=N_(
        "The class means coincide, so every line has a ratio of 0 and only the priors count."
    ),
    working="J = 0",
)
PROJECT = Phase(
    "project",
    4,
    N_("Project"),
    N_("Each point drops straight onto the line and becomes a single number, z."),
    r"z = \mathbf{w}^{\mathsf{T}} \mathbf{x}",
    "w = {direction}\nz(μ) = {places}",
)
FINISH = Phase(
    "converged",
    5,
    N_("Finish"),
    N_(
        "A point gets the class whose projected mean is nearest, measured in standard deviations"
        " over all the directions found and allowing for the priors."
    ),
    r"\min_c\; \frac{1}{2} \| W^{\mathsf{T}} (\mathbf{x} - \mu_c) \|^2 - \ln P(c)",
    "λ = {ratios}\nP(c) = {priors},  c = {labels:class}",
)
CUT = FINISH.but(
    sentence=N_(
        "The line is cut at z = {cut}: midway between the projected means, then shifted away from"
        " the larger class, if there is one."
    ),
    formula=r"z^* = \frac{z_0 + z_1}{2} + \frac{\sigma^2}{z_1 - z_0} \ln \frac{P(0)}{P(1)}",
    working="z* = {middle} + {variance} / {distance} × {log_odds:factor} = {cut}\n" + _J,
)


def scatter(model: DiscriminantModel, k: int) -> Step:
    moments = model.scatters.moments
    values = {"position": k, "label": model.classes.tolist()[k]}
    phase = SCATTER if k < len(model.classes) - 1 else SCATTER.but(level=0)
    return Step(phase, Facts(model, moments.rows[k], values, {"scatter": moments.scatters[k]}))


def within(model: DiscriminantModel, shrinkage: float) -> Step:
    scatters, idle = model.scatters, model.scatters.moments.idle
    phase = (
        SINGULAR if scatters.pooled.raised else SHRUNK if shrinkage else IDLE if idle else WITHIN
    )
    values = {"shrinkage": shrinkage, "idle": idle}
    return Step(phase, Facts(model, (), values, {"within": scatters.within}))


def between(model: DiscriminantModel) -> Step:
    means, scatters = model.centers, model.scatters
    detail = {"between": scatters.between, "centre": scatters.moments.centre}
    if len(means) == 2:
        return Step(BETWEEN_TWO, Facts(model, detail=detail | {"gap": means[1] - means[0]}))
    return Step(BETWEEN, Facts(model, detail=detail))


def _line(model: DiscriminantModel, w: Array) -> tuple[dict[str, Any], dict[str, Array]]:
    """The numbers of the line along ``w``, which is given unit length."""
    w = per(w, float(np.linalg.norm(w)))
    apart, spread = model.scatters.terms(w)
    values = {"apart": float(apart), "spread": float(spread), "ratio": float(per(apart, spread))}
    return values, {"direction": w, "places": model.centers @ w, "ratios": model.ratios}


def guess(model: DiscriminantModel, w: Array) -> Step:
    values, detail = _line(model, w)
    phase = GUESS if values["spread"] else GUESS.but(working=HOPELESS.working)
    return Step(phase, Facts(model, (), values, detail))


def solution(model: DiscriminantModel) -> Iterator[Step]:
    values, detail = _line(model, model.directions[0])
    detail |= {"labels": model.classes, "priors": model.priors}
    solve, finish = SOLVE if values["ratio"] else HOPELESS, FINISH
    if model.plane and values["ratio"]:
        solve, finish, w = SOLVE_TWO, CUT, detail["direction"]
        detail["solved"] = model.coef / model.scatters.divisor
        middle, distance = detail["places"].mean(), (model.centers[1] - model.centers[0]) @ w
        variance = values["spread"] / model.scatters.divisor
        log_odds = np.log(model.priors[0] / model.priors[1])
        values |= {"middle": middle, "distance": distance, "variance": variance}
        values |= {"log_odds": log_odds, "cut": middle + variance / distance * log_odds}
    for phase in (solve, PROJECT, finish):
        yield Step(phase, Facts(model, (), values, detail))
