"""A regression on the plane: the fit, its residuals, the fit before, and Huber's band."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import _
from algorithms.core.wording import superscript
from algorithms.regression.huber_model import HuberFit, trust
from algorithms.regression.log_linear import LogFit
from algorithms.regression.model import Fit
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.linear.fits import batch, discs
from explorer.scenes.marks import Dots, Mark, Path, Segments
from explorer.scenes.regions import outline
from explorer.scenes.view import Look
from explorer.scenes.workings import (
    MOST_MARKS,
    Appearance,
    appearance,
    picture,
    point_size,
    predictions,
    spotlight,
    thinned,
)


def term_names(frame: Frame, most: int | None = None) -> list[str]:
    """Such as x₁, x₁² and x₁·x₂."""
    basis, name = frame.member.basis, frame.problem.names.feature
    if basis.degree == 1:
        return [name(j) for j in range(basis.count)[:most]]
    return [
        "·".join(name(j) + superscript(k) * (k > 1) for j, k in enumerate(powers) if k)
        for powers in basis.exponents[:-1][:most].tolist()
    ]


def fit_before(frame: Frame) -> Fit | None:
    """The member as it was before this step, if the step says."""
    model, detail = frame.member, frame.detail
    if (weights := detail.get("before", detail.get("previous"))) is None:
        return None
    series = detail["series"] if "series" in detail else model.basis.from_powers @ weights
    if isinstance(model, LogFit):
        return LogFit(model.basis, series, weights, model.shift)
    return Fit(model.basis, series, weights)


def residuals(model: Fit, frame: Frame) -> Mark:
    if frame.problem.points.curve:
        rows, label = thinned(frame.data.active, _("residual"))
        x, y = frame.X[rows, 0], frame.data.y[rows]
        ends = np.column_stack([x, y, x, model.predict(x)])
        return Segments(ends, tone="second", opacity=0.7, label=label, key="residuals")
    rows, label = thinned(frame.data.active, _("size of residual"))
    y = frame.data.y[rows]
    missed = np.abs(y - model.predict(frame.X[rows])) / (np.ptp(y) or 1)
    return discs(frame, frame.X[rows], np.minimum(2 * missed, 1), label)


def _fit_marks(model: Fit, frame: Frame, viewport: Viewport) -> list[Mark]:
    marks = [*predictions(frame, viewport), residuals(model, frame)]
    if before := fit_before(frame):
        marks += outline(before, viewport, tone="soft", dashed=True, label=_("fit before"))
    return marks


@picture.register
def _picture(model: Fit, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    return _fit_marks(model, frame, viewport) + batch(frame, frame.places(frame.focus))


def weighing(frame: Frame, rows: Array | slice = slice(None)) -> tuple[Array, Array, float]:
    """The residuals that this step's weights come from, those weights, and their δ."""
    source, delta = frame.member, frame.member.delta
    if "series" in frame.detail:
        source, delta = fit_before(frame), frame.values["delta_before"]
    missed = frame.data.y[rows] - source.score(frame.X[rows])
    unweighed = frame.step.kind == "start" and "gradient" not in frame.detail
    return missed, np.ones(len(missed)) if unweighed else trust(missed, delta), delta


@picture.register
def _huber(model: HuberFit, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    marks = _fit_marks(model, frame, viewport)
    for curve in outline(model, viewport):
        assert isinstance(curve, Path)
        label = frame.say("±δ = {delta}", delta=model.delta)
        marks += [
            Path(
                curve.xy + np.array([0, side * model.delta]),
                dashed=True,
                label=label,
                key=f"δ {side}",
            )
            for side in (-1, 1)
        ]
    rows = thinned(frame.data.active, "")[0]
    beyond = rows[np.abs(frame.data.y[rows] - model.score(frame.X[rows])) > model.delta]
    size = point_size(len(frame.problem.points)) + 7
    label = _("beyond δ: weight δ/|r|") if len(beyond) else ""
    marks.append(Dots(frame.places(beyond), size, "ring", tone="second", label=label))
    if frame.step.kind == "weigh" and len(frame.focus):
        return marks + spotlight(frame, frame.places(frame.focus), frame.focus, _("the furthest"))
    return marks + batch(frame, frame.places(frame.focus))


@appearance.register
def _weighed(model: HuberFit, frame: Frame) -> Appearance:
    """Many points keep one size, so that they need not be painted again at every step."""
    return Appearance(weighing(frame)[1] if len(frame.X) <= MOST_MARKS else None)
