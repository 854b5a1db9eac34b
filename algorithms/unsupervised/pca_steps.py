"""What PCA says at each step."""

from collections.abc import Iterator
from typing import Any

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.i18n import N_
from algorithms.core.step import Facts, Phase, Step
from algorithms.core.wording import subscript
from algorithms.unsupervised.components import Components

SPREAD = r"\mathbf{w}^\top \mathbf{C}\, \mathbf{w}"

START = Phase(
    "start",
    0,
    N_("Start"),
    N_("PCA looks for the directions along which the {count:points} spread most."),
    r"\max_{\Vert\mathbf{w}\Vert = 1}\; " + SPREAD,
    "m = {count},  d = {features}",
)
CENTRE = Phase(
    "centre",
    1,
    N_("Centre"),
    N_("The mean is subtracted from every point, so that all directions pass through the middle."),
    r"\mathbf{\mu} = \frac{1}{m} \sum_i \mathbf{x}_i, \quad \mathbf{x}_i \leftarrow \mathbf{x}_i"
    r" - \mathbf{\mu}",
    "μ = {sum} / {count} = {mean}",
)
COVARIANCE = Phase(
    "covariance",
    2,
    N_("Covariance"),
    N_(
        "The covariance matrix gives the variance along every direction. Its diagonal adds up to"
        " the total variance, {total}."
    ),
    r"\mathbf{C} = \frac{1}{m - 1} \sum_i \mathbf{x}_i \mathbf{x}_i^\top",
    "C₁₁ = {squares} / {divisor} = {first}\nCⱼⱼ = {diagonal}",
)
GUESS = Phase(
    "guess",
    4,
    N_("Pick a direction"),
    N_("The search for component 1 starts from a random direction, with variance {variance}."),
    r"\sigma^2 = " + SPREAD,
    "w = {w}\nσ² = {variance}",
    level=1,
)
NEXT_GUESS = GUESS.but(
    sentence=N_(
        "The search for component {j} starts at right angles to the earlier ones, with variance"
        " {variance}."
    )
)
TURN = Phase(
    "turn",
    5,
    N_("Turn"),
    N_(
        "Multiplying by C turns the direction {angle}° towards greater spread, and its variance"
        " rises from {before} to {variance}."
    ),
    r"\mathbf{w} \leftarrow \frac{\mathbf{C}\mathbf{w}}{\Vert\mathbf{C}\mathbf{w}\Vert}, \quad"
    r" \sigma^2 = " + SPREAD,
    "Cw = {pulled}\nw = Cw / {length} = {w}",
    level=1,
)
COMPONENT = Phase(
    "component",
    6,
    N_("Fix a component"),
    N_(
        "Component {j} is the eigenvector of C where turning would end. Its variance is the"
        " eigenvalue {variance}, or {share:percent} of the total."
    ),
    r"\mathbf{C}\mathbf{w}_j = \lambda_j \mathbf{w}_j",
    "w{index} = {w}\nλ{index} / Σλ = {variance} / {total} = {share}",
)
PROJECT = Phase(
    "project",
    7,
    N_("Project"),
    N_(
        "Each point becomes its position along the components. Keeping {kept} of {features}"
        " directions keeps {share:percent} of the variance."
    ),
    r"\mathbf{z}_i = \mathbf{W}^\top (\mathbf{x}_i - \mathbf{\mu})",
    "x{row:sub} − μ = {centred}\nz{row:sub} = {z}",
)
CONVERGED = Phase(
    "converged",
    8,
    N_("Reconstruct"),
    N_(
        "The points are rebuilt from their projections. What is lost is the variance of the"
        " directions left out, {lost}, or {lost_share:percent} of the total."
    ),
    r"\hat{\mathbf{x}}_i = \mathbf{\mu} + \mathbf{W}\mathbf{z}_i",
    "x{row:sub} = {x} → {rebuilt}\nΣ ||x − μ − Wz||² / {divisor} = {lost}",
)
LOSSLESS = CONVERGED.but(
    sentence=N_(
        "The components hold all the variance, so the points are rebuilt exactly: PCA has only"
        " turned the axes."
    )
)


def _sizes(data: Data) -> dict[str, Any]:
    count = len(data.active)
    return {"count": count, "features": data.features, "divisor": max(count - 1, 1)}


def _scored(phase: Phase, facts: Facts, size: int = 0) -> Step:
    return Step(phase, facts, {"variance": sum(facts.model.explained_variance.tolist(), 0.0)}, size)


def _latest(model: Components, values: dict[str, Any], **detail: Array) -> Facts:
    """About the last component."""
    values = values | {"j": len(model.components), "variance": model.explained_variance.item(-1)}
    return Facts(model, (), values, detail | {"w": model.components[-1]})


def start(model: Components, data: Data, kept: int | None) -> Step:
    return Step(START, Facts(model, (), _sizes(data) | {"n_components": kept}))


def centred(model: Components, data: Data) -> Step:
    detail = {"mean": model.mean, "sum": len(data.active) * model.mean}
    return Step(CENTRE, Facts(model, (), _sizes(data), detail))


def covariance(model: Components, data: Data) -> Step:
    C, values = model.covariance, _sizes(data)
    values |= {"total": float(C.trace()), "first": C.item(0)}
    values["squares"] = C.item(0) * values["divisor"]
    return _scored(COVARIANCE, Facts(model, (), values, {"diagonal": C.diagonal()}))


def guess(model: Components) -> Step:
    return _scored(NEXT_GUESS if len(model.components) > 1 else GUESS, _latest(model, {}))


def turn(before: Components, model: Components, pulled: Array, length: float, angle: float) -> Step:
    values = {"angle": angle, "length": length, "before": before.explained_variance.item(-1)}
    facts = _latest(model, values, pulled=pulled, previous=before.components[-1])
    return _scored(TURN, facts, 4 * pulled.nbytes)


def component(model: Components) -> Step:
    total = float(model.covariance.trace())
    share = model.explained_variance.item(-1) / (total or 1)
    values = {"index": subscript(len(model.components)), "total": total, "share": share}
    phase = COMPONENT if total else COMPONENT.but(working="w{index} = {w}")
    return _scored(phase, _latest(model, values))


def projected_and_rebuilt(model: Components, data: Data) -> Iterator[Step]:
    """Both are worked through for the first point."""
    row, kept = int(data.active[0]), len(model.components)
    x, lost = data.X[row], float(model.eigenvalues[kept:].sum())
    z, share = model.components @ (x - model.mean), lost / (float(model.covariance.trace()) or 1)
    values = {"row": row, "kept": kept, "lost": lost, "share": 1 - share, "lost_share": share}
    rebuilt = model.mean + z @ model.components
    detail = {"x": x, "centred": x - model.mean, "z": z, "rebuilt": rebuilt}
    facts = Facts(model, (row,), _sizes(data) | values, detail)
    yield _scored(PROJECT, facts)
    yield _scored(CONVERGED if lost else LOSSLESS, facts)
