"""A line with Gaussian noise about it, and the prior, likelihood and posterior of its slope."""

import math

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.foundations.gaussian import MOST_POINTS
from algorithms.foundations.parameters import REACH
from algorithms.foundations.prior import NoiseAndPrior, Slope
from explorer.scenes.foundations.drawing import (
    Companion,
    columns,
    hill,
    knob,
    reach,
    snapped,
    swapped,
)
from explorer.scenes.foundations.gaussian import NARROWEST_DRAG
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Area, Dots, Line, Mark, Path, Segments, Text, Tone
from explorer.scenes.rows import centrepiece
from explorer.scenes.view import Action, Chart, Look, Pull
from explorer.scenes.wishes import Adjust

_LIKELIHOOD, _PRIOR, _POSTERIOR = 0, 1, 2
_STAGES = ("start", "point", "likelihood", "prior", "converged")
_MOST_BELLS = 8


def _points(frame: Frame) -> Array:
    assert isinstance(frame.learner, NoiseAndPrior)
    return np.array(frame.learner.points)


def _reached(frame: Frame, kind: str) -> bool:
    return _STAGES.index(frame.step.kind) >= _STAGES.index(kind)


def _slopes(frame: Frame) -> Array:
    """The range of w on show, which is the same at every step."""
    likelihood = frame.timeline.steps[-1].model.belief(0) or (0, 0)
    return min(reach([frame.values["w"], 1.2 * likelihood[0]], 2), REACH) * np.linspace(-1, 1, 401)


def _line(w: float, tone: Tone, label: str) -> Mark:
    return Line(
        np.array([w, -1]), 0, np.zeros(2), tone=tone, width=2, label=label, key=f"line {tone}"
    )


def _scatter(slope: Slope, frame: Frame) -> Chart:
    points, w, sigma, counted = _points(frame), frame.values["w"], slope.sigma, len(slope.x)
    wide, high = (min(reach(points[:, k], least), REACH) for k, least in enumerate((3, 4)))
    handle = -0.9 * min(wide, high / max(abs(w), 1e-9))
    knobs = columns([handle, 0], [w * handle, sigma])
    marks: list[Mark] = [
        Segments(np.array([[-2 * wide, 0, 2 * wide, 0], [0, -2 * high, 0, 2 * high]]), tone="faint")
    ]
    noise = sigma * np.linspace(-3, 3, 49)
    for x in (0, *slope.x[-_MOST_BELLS:]):
        bell = columns(x + _bulge(noise, sigma, wide), w * x + noise)
        marks.append(Area(bell, tone="second", opacity=0.16, label=_("noise")))
    residuals = columns(slope.x, w * slope.x, slope.x, slope.y)
    marks += [
        Segments(residuals, tone="second", opacity=0.7, label=_("residual")),
        _line(w, "second", _("your guess")),
    ]
    if frame.step.kind == "point":
        marks.append(Segments(residuals[-1:], tone="accent", width=3, key="residual"))
        marks.append(
            Dots(residuals[-1:, 2:], 22, "halo", tone="accent", key="point", label=_("this point"))
        )
    if _reached(frame, "likelihood") and (likelihood := slope.belief(0)):
        marks.append(_line(likelihood[0], _LIKELIHOOD, _("least squares")))
    if "probable" in frame.values:
        marks.append(_line(frame.values["probable"], _POSTERIOR, _("ridge")))
    marks += [
        Dots(points[counted:], 10, "hollow"),
        Dots(points[:counted], 10),
        *knob(knobs, "knobs"),
        *(
            Text(at, name, (-1, 1), 5, bold=True, tone="second")
            for at, name in zip(knobs, "wσ", strict=True)
        ),
    ]

    def grab(start: Array, viewport: Viewport) -> Pull | None:
        k = viewport.nearest(np.vstack([knobs, points]), start)
        if k == 0:
            return lambda at: Adjust({"w": snapped(at[1] / min(at[0], -wide / 20), -REACH, REACH)})
        if k == 1:
            return lambda at: Adjust({"sigma": snapped(abs(at[1]), NARROWEST_DRAG, high)})
        if k is None and len(points) == MOST_POINTS:
            return None
        index = len(points) if k is None else k - len(knobs)

        def pull(at: Array) -> Adjust:
            point = snapped(at[0], -wide, wide, 1), snapped(at[1], -high, high, 1)
            return Adjust({"points": swapped(points.tolist(), index, point)})

        return pull

    return Chart(
        (-1.08 * wide, 1.08 * wide, -1.08 * high, 1.08 * high),
        lambda _viewport: marks,
        ("x", "y"),
        hint=_("Drag the rings or the points, or click to add a point."),
        legend_rows=1,
        grab=grab,
        place=(0, 0, 1, 0.6),
    )


def _bulge(noise: Array, sigma: float, wide: float) -> Array:
    return wide / 9 * _peaked(noise, 0, sigma)


def _peaked(xs: Array, middle: float, deviation: float) -> Array:
    """A Gaussian whose peak is 1."""
    return np.exp(-np.square((xs - middle) / deviation) / 2)


def _beliefs(slope: Slope, frame: Frame) -> Chart:
    ws, w = _slopes(frame), frame.values["w"]
    curves = [(_LIKELIHOOD, slope.belief(0) or (0, math.inf), _("likelihood"))]
    curves += [(_PRIOR, (0, slope.tau), _("prior"))] * _reached(frame, "prior")
    if "probable" in frame.values and (posterior := slope.belief(slope.penalty)):
        curves.append((_POSTERIOR, posterior, _("posterior")))
    marks: list[Mark] = []
    for tone, (middle, deviation), label in curves:
        xs = np.sort(np.append(ws, middle + min(deviation, ws[-1]) * np.linspace(-3, 3, 61)))
        marks += hill(xs, _peaked(xs, middle, deviation), tone, f"belief {tone}", label)
    knobs = columns([w, min(slope.tau, ws[-1])], [0, math.exp(-0.5)])[
        : 1 + _reached(frame, "prior")
    ]
    marks += knob(knobs[:1], "guess", _("your guess"))
    if len(knobs) > 1:
        marks += [
            *knob(knobs[1:], "tau", tone=_PRIOR),
            Text(knobs[1], "τ", (-1, 0), 11, bold=True, tone=_PRIOR),
        ]

    def grab(start: Array, viewport: Viewport) -> Pull:
        if viewport.nearest(knobs, start) == 1:
            return lambda at: Adjust({"tau": snapped(abs(at[0]), NARROWEST_DRAG, ws[-1])})
        return lambda at: Adjust({"w": snapped(at[0], ws[0], ws[-1])})

    return Chart(
        (1.03 * ws[0], 1.03 * ws[-1], -0.08, 1.08),
        lambda _viewport: marks,
        (_("slope w"), _("share of the peak")),
        legend_rows=1,
        grab=grab,
        place=(0, 0.61, 1, 0.39),
    )


@centrepiece.register
def _centrepiece(slope: Slope, frame: Frame, look: Look) -> list[Chart]:
    return [_scatter(slope, frame), _beliefs(slope, frame)]


class LossAndPenalty(Companion):
    title = N_("As losses")
    model = Slope

    def controls(self, frame: Frame, look: Look) -> list[Action]:
        fewer = Adjust({"points": _points(frame)[:-1]})
        return [
            Action(
                "fewer", _("Remove a point"), (lambda: fewer) if len(_points(frame)) > 1 else None
            )
        ]

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        slope: Slope = frame.member
        ws, w = _slopes(frame), frame.values["w"]
        curves = [(_LIKELIHOOD, 1, 0.0, _("squared loss"))]
        if _reached(frame, "prior"):
            name = frame.say("λw²,  λ = {penalty}", **frame.values)
            curves += [
                (_PRIOR, 0, slope.penalty, name),
                (_POSTERIOR, 1, slope.penalty, _("their sum")),
            ]
        marks: list[Mark] = []
        for tone, share, penalty, label in curves:
            heights = share * slope.loss(ws) + penalty * ws**2
            marks.append(
                Path(columns(ws, heights), tone=tone, width=2, label=label, key=f"loss {tone}")
            )
            if share and (belief := slope.belief(penalty)):
                lowest = columns(belief[0], slope.loss(belief[0]) + penalty * belief[0] ** 2)
                marks.append(Dots(lowest, 8, tone=tone, key=f"lowest {tone}"))
        top = 2 * float(frame.timeline.steps[-1].model.loss(0)) or 1
        return [
            Chart(
                (ws[0], ws[-1], -0.04 * top, top),
                lambda viewport: [viewport.upright(w, tone="second"), *marks],
                ("w", _("loss")),
                legend_rows=1,
                press=lambda at, _viewport: Adjust({"w": snapped(at[0], ws[0], ws[-1])}),
            )
        ]


class PriorShrinkage(Companion):
    title = N_("Shrinkage")
    model = Slope
    rank = 20

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        slope: Slope = frame.timeline.steps[-1].model
        xy, xx, now = slope.x @ slope.y, slope.x @ slope.x, math.log10(slope.penalty)
        powers = np.linspace(min(-2, now), max(3, now), 200)
        ws = xy / (xx + 10**powers)
        low, high = min(ws[0], 0), max(ws[0], 0)
        said = frame.say("λ = {sigma}² / {tau}² = {penalty}", **frame.values)
        marks = [
            Path(columns(powers, ws), tone=_POSTERIOR, width=2, label=_("most probable slope")),
            *knob(columns(now, xy / (xx + slope.penalty)), "penalty", said, _PRIOR),
        ]

        def press(at: Array, _viewport: Viewport) -> Adjust:
            tau = slope.sigma / 10 ** (np.clip(at[0], powers[0], powers[-1]) / 2)
            return Adjust({"tau": float(f"{np.clip(tau, 1 / REACH, REACH):.3g}")})

        pad = 0.1 * (high - low) or 1
        bounds = powers[0] - 0.1, powers[-1] + 0.1, low - pad, high + pad
        return [
            Chart(
                bounds,
                lambda _viewport: marks,
                ("λ", "w"),
                hint=_("Drag λ, and the prior's width τ follows."),
                log_x=True,
                legend_rows=1,
                press=press,
            )
        ]


VIEWS = [LossAndPenalty(), PriorShrinkage()]
