"""Huber regression: how hard each point pulls on the fit, beside what least squares would allow."""

import numpy as np

from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job
from algorithms.regression.huber_model import HuberFit
from algorithms.regression.model import Fit
from algorithms.regression.squares import Squares
from explorer.scenes.frame import Frame
from explorer.scenes.general.point_charts import Plotted, sampled
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Boxes, Mark, Path, Segments
from explorer.scenes.regions import outline
from explorer.scenes.regression.plane import weighing
from explorer.scenes.view import Chart, Draw, Look, View
from explorer.scenes.workings import picture


class Influence(View):
    title = N_("Pull")
    rank = 10
    shows = HuberFit

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        rows, label = sampled(frame, look)
        r, v, delta = weighing(frame, rows)
        points = Plotted.own(frame, rows, r, v * r, N_("r = {x}, weight v = {v}"), v=v)
        reach = 1.1 * max(float(np.abs(r).max()), 2 * delta)
        xs = np.array([-reach, -delta, delta, reach])
        marks: list[Mark] = [
            Boxes(
                np.array([[-delta, delta, -np.inf, np.inf]]),
                0.13,
                width=0,
                tone="soft",
                label="|r| ≤ δ",
            ),
            Path(
                np.column_stack([xs, xs]), tone=0, width=1.5, label=_("least squares"), key="square"
            ),
            Path(
                np.column_stack([xs, np.clip(xs, -delta, delta)]),
                width=2.2,
                label=_("Huber"),
                key="huber",
            ),
            Segments(
                np.column_stack([r, r, r, v * r]),
                tone="soft",
                opacity=0.6,
                label=_("pull taken away"),
                key="taken",
            ),
            points.dots(tone=0, label=label, key="points"),
        ]
        return [
            Chart(
                (-reach, reach, -reach, reach),
                lambda viewport: [viewport.level(), *marks, *points.lit(look)],
                (_("residual r = y − ŷ"), _("pull v r")),
                frame.captioned(""),
                hint=_("Drag a point far away: its pull stops at δ.") * frame.problem.on_plane,
                legend_rows=2,
                hover=points.hover,
                press=points.press,
            )
        ]

    def plane(self, frame: Frame, look: Look) -> Draw | None:
        """The step's own picture, with the least-squares fit to compare."""
        if frame.member is not frame.model or not frame.problem.points.curve:
            return None

        def work() -> Job[Fit]:
            return (yield from Squares.of(frame.data, frame.member.basis)).solve()

        plain = frame.slowly("least squares", None, work)

        def draw(viewport: Viewport) -> list[Mark]:
            rival = outline(plain, viewport, tone=0, width=1.5, label=_("least squares"))
            return [*rival, *picture(frame.member, frame, look, viewport)]

        return draw


VIEWS = [Influence()]
