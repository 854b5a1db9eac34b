"""What the Gaussian Bayes classifier says at each step."""

from typing import Any

from algorithms.bayes.decision import BayesModel
from algorithms.bayes.moments import Gaussian, Moments, tally
from algorithms.core.i18n import N_
from algorithms.core.step import Facts, Phase, Step

_DEVIATIONS = r"(\mathbf{x} - \mu_c)(\mathbf{x} - \mu_c)^{\mathsf{T}}"
SCATTER = r"\sum_{\mathbf{x} \in D_c} " + _DEVIATIONS

START = Phase(
    "start",
    0,
    N_("Start"),
    N_("No class has a Gaussian yet, so every class is as likely as any other."),
    r"P(c \mid \mathbf{x}) = \frac{P(c)\, p(\mathbf{x} \mid c)}{p(\mathbf{x})}",
    "P(c) = {prior}",
)
MEAN = Phase(
    "mean",
    1,
    N_("Find a mean"),
    N_("Of {total} points, {count} are “{label:class}”. Its Gaussian is centred on their mean."),
    r"P(c) = \frac{|D_c|}{|D|}, \quad \mu_c = \frac{1}{|D_c|} \sum_{\mathbf{x} \in D_c} \mathbf{x}",
    "P({label:class}) = {count} / {total} = {prior}\nμ = {sum} / {count} = {mean}",
    level=1,
)
COVARIANCE = Phase(
    "covariance",
    2,
    N_("Find a covariance"),
    N_(
        "How the points of “{label:class}” stray from their mean gives its ellipse a size and a"
        " tilt."
    ),
    r"\Sigma_c = \frac{1}{|D_c| - \mathrm{ddof}} " + SCATTER,
    "Σ = {scatter} / {divisor}\n= {covariance}",
)
SINGULAR = COVARIANCE.but(
    sentence=N_(
        "The points of “{label:class}” have next to no spread in some direction, so Σ cannot safely"
        " be inverted. Its variance there is raised to the least allowed."
    ),
    working="S = {scatter}\nΣ ← {covariance}",
)
POOL = Phase(
    "pool",
    3,
    N_("Pool"),
    N_("The classes' scatters are pooled, so all their ellipses take one shape."),
    r"\Sigma = \frac{1}{|D| - N \cdot \mathrm{ddof}} \sum_c " + SCATTER,
    COVARIANCE.working,
)
POOL_SINGULAR = POOL.but(
    sentence=N_(
        "Even pooled, the classes have next to no spread in some direction, so the variance there"
        " is raised to the least allowed."
    ),
    working=SINGULAR.working,
)
CURVED = Phase(
    "converged",
    4,
    N_("Finish"),
    N_(
        "Every mistake costs the same, so the least risk is the most probable class. Where ellipses"
        " differ in shape, the boundary between them curves."
    ),
    r"\max_c\; \ln P(c) - \frac{1}{2} \ln |\Sigma_c| - \frac{1}{2}"
    r" (\mathbf{x} - \mu_c)^{\mathsf{T}} \Sigma_c^{-1} (\mathbf{x} - \mu_c)",
    "P(c) = {priors},  c = {labels:class}",
)
STRAIGHT = CURVED.but(
    sentence=N_(
        "Every mistake costs the same, so the least risk is the most probable class. With one Σ the"
        " squared terms cancel, and the boundaries are straight."
    )
)
IDLE = CURVED.but(
    sentence=N_(
        "A point gets the most probable class. Some features are constant or follow from others,"
        " so directions without any spread ({idle} of them) are left out."
    )
)


def mean(phase: Phase, model: BayesModel, moments: Moments, k: int) -> Step:
    values = {
        "position": k,
        "label": model.classes.tolist()[k],
        "count": tally(moments.counts[k]),
        "total": tally(moments.counts.sum()),
        "prior": float(moments.priors[k]),
    }
    detail = {"mean": moments.means[k], "sum": moments.means[k] * moments.counts[k]}
    return Step(phase, Facts(model, moments.rows[k], values, detail))


def _spread(phase: Phase, gaussian: Gaussian, facts: Facts) -> Step:
    if not facts.values["divisor"]:
        phase = phase.but(working=SINGULAR.working)
    elif facts.values["r"] and not gaussian.raised:
        phase = phase.but(working="Σ = (1 − {r}) × {scatter} / {divisor} + {r} I\n= {covariance}")
    return Step(phase, facts, size=2 * gaussian.covariance.nbytes)


def covariance(
    model: BayesModel, moments: Moments, gaussian: Gaussian, k: int, divisor: float, r: float
) -> Step:
    values: dict[str, Any] = {"position": k, "label": model.classes.tolist()[k]}
    detail = {"scatter": moments.scatters[k], "covariance": gaussian.covariance}
    facts = Facts(model, moments.rows[k], values | {"divisor": divisor, "r": r}, detail)
    return _spread(SINGULAR if gaussian.raised else COVARIANCE, gaussian, facts)


def pooled(
    model: BayesModel, moments: Moments, gaussian: Gaussian, divisor: float, r: float
) -> Step:
    detail = {"scatter": moments.within, "covariance": gaussian.covariance}
    facts = Facts(model, (), {"divisor": divisor, "r": r}, detail)
    return _spread(POOL_SINGULAR if gaussian.raised else POOL, gaussian, facts)


def ending(moments: Moments, tied: bool) -> Phase:
    return IDLE if moments.idle else STRAIGHT if tied else CURVED
