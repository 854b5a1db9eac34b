"""The perceptron: a wrong point is added to w, and the line swings round."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.hyperplane import Hyperplane
from algorithms.core.i18n import N_, _
from algorithms.linear.perceptron_dual import DualModel
from algorithms.linear.perceptron_steps import PerceptronModel
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport, fit
from explorer.scenes.linear.fits import discs
from explorer.scenes.marks import Arrow, Dots, Mark, Segments
from explorer.scenes.regions import boundary_style, halves, level_line
from explorer.scenes.view import Chart, Look, View
from explorer.scenes.workings import (
    MOST_MARKS,
    picture,
    point_size,
    sides,
    spotlight,
    thinned,
    witnesses,
)


def _plane(frame: Frame, suffix: str = "") -> Hyperplane:
    return Hyperplane(frame.detail["w" + suffix], frame.values["b" + suffix], np.zeros(2))


def _addition(frame: Frame, start: Array, scale: float, numbered: bool) -> list[Mark]:
    """The old w, the wrong point laid from its tip, and their sum."""
    w = _plane(frame).coef

    def name(symbol: str, vector: Array) -> str:
        return (
            frame.say("{symbol} = {vector}", symbol=symbol, vector=vector) if numbered else symbol
        )

    marks: list[Mark] = []
    if frame.step.kind == "update":
        old, tone = frame.detail["w_before"], frame.tones[frame.values["y"] > 0]
        tip = start + scale * old
        marks = [
            Arrow(start, tip, tone="soft", width=2, label=_("w before"), front=True),
            Arrow(
                tip,
                start + scale * w,
                tone=tone,
                width=2,
                label=name("ηyx", w - old),
                key="added",
                front=True,
            ),
        ]
    arrow = Arrow(start, start + scale * w, "w", tone="accent", width=2.5, key="w", front=True)
    arrow.label = name("w", w) if numbered else _("w, at right angles to the line")
    return [*marks, arrow]


@picture.register
def _picture(model: PerceptronModel, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    plane = _plane(frame)
    marks = halves(plane, viewport, frame.tones, **boundary_style())
    longest = float(np.hypot(*plane.coef))
    if frame.step.kind == "update":
        before = _plane(frame, "_before")
        longest = max(longest, float(np.hypot(*before.coef)))
        marks.append(level_line(before, viewport, tone="soft", dashed=True, label=_("line before")))
    if model.intercept != plane.intercept or (model.coef != plane.coef).any():
        marks.append(
            level_line(
                model.plane, viewport, tone="second", width=2, label=_("pocket"), key="pocket"
            )
        )

    wrong = frame.X[np.flatnonzero(frame.data.signs * plane.at(frame.X) <= 0)[:MOST_MARKS]]
    if 0 < len(wrong) < MOST_MARKS:
        size = point_size(len(frame.problem.points)) + 7
        marks.append(Dots(wrong, size, "ring", tone="soft", label=_("mistake")))
    if isinstance(model, DualModel) and len(model.support):
        rows, label = thinned(model.support, _("sized by α"))
        missed = 0.1 + 0.9 * model.alpha[rows] / model.alpha.max()
        marks.append(discs(frame, frame.X[rows], missed, label))
    if longest:
        chord = viewport.chord(plane.coef, plane.offset, plane.origin)
        foot = viewport.centre if chord is None else chord.mean(axis=0)
        foot = np.clip(foot, viewport.at(0.2, 0.22), viewport.at(0.8, 0.78))  # room for the arrows
        reach = 0.2 * min(viewport.width, viewport.height) * viewport.pixel[0]
        marks += _addition(frame, foot, reach / longest, numbered=False)
    if "x" in frame.detail:
        marks += spotlight(frame, frame.X[frame.focus], frame.focus, _("this point"))
    return marks + witnesses(frame) + sides(frame)


class Weights(View):
    """The update as vector addition, to scale and from the origin."""

    title = N_("Weight vector")
    rank = 10

    def offers(self, frame: Frame) -> bool:
        return frame.data.features == 2 and isinstance(
            frame.nearest_member().member, PerceptronModel
        )

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        frame, origin = frame.nearest_member(), np.zeros(2)

        def trail() -> tuple[Array, Array]:
            steps = frame.timeline.steps
            places = frame.scored("errors")
            return np.array(places), np.array([steps[k].detail["w"] for k in places]).reshape(-1, 2)

        places, tips = frame.once_a_run("weight trail", frame.step.path, trail)
        w = _plane(frame).coef
        earlier = tips[places < frame.index][-30:]

        def draw(viewport: Viewport) -> list[Mark]:
            x0, x1, y0, y1 = viewport[:4]
            return [
                Segments(np.array([[x0, 0, x1, 0], [0, y0, 0, y1]]), tone="faint"),
                Dots(earlier, 5, tone="faint", label=_("earlier w") * bool(len(earlier))),
                *_addition(frame, origin, 1.0, numbered=True),
                Dots(origin[None][: not w.any()], 8, tone="accent"),
            ]

        bounds = fit(np.vstack([tips, origin, w, frame.detail.get("w_before", w)]), 0.15)
        return [Chart(bounds, draw, ("w₁", "w₂"), frame.captioned(""), equal=1, legend_rows=2)]


VIEWS = [Weights()]
