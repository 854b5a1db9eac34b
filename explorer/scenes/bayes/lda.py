"""Linear discriminant analysis on the plane: means, scatter ellipses, and points on the line."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.bayes.lda_model import DiscriminantModel
from algorithms.bayes.moments import per
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from explorer.scenes.bayes.common import class_members, contour, ellipse_key, mean_marks
from explorer.scenes.bayes.gaussian import Block, matrices_chart
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport, ellipse
from explorer.scenes.marks import Arrow, Cells, Dots, Line, Mark, Path, Segments, Text, Tone
from explorer.scenes.regions import boundary_style, halves, regions
from explorer.scenes.view import Chart, Look, MemberView
from explorer.scenes.workings import motion, picture, point_size, thinned

_STAGES = ("start", "mean", "scatter", "within", "between", "guess", "solve", "project")


def reached(frame: Frame, kind: str) -> bool:
    """Whether the run has got as far as steps of this kind."""
    now = frame.step.kind
    return now not in _STAGES or _STAGES.index(now) >= _STAGES.index(kind)


def _known(frame: Frame) -> tuple[int, int]:
    """How many classes have their mean, and how many their scatter."""
    if reached(frame, "within"):
        return len(frame.tones), len(frame.tones)
    means = frame.values.get("position", -1) + 1
    return means, means - (frame.step.kind == "mean")


@regions.register
def _regions(model: DiscriminantModel, viewport: Viewport, tones: Sequence[Tone]) -> list[Mark]:
    if model.plane:
        return halves(model.plane, viewport, tones, **boundary_style())
    heights = model.log_likelihood(viewport.centre[None])[:, 0] + np.log(model.priors)
    return [
        Cells(model.coef, heights, viewport.centre, tones, True, label=_("boundary"), key="regions")
    ]


def tip(frame: Frame, w: Array) -> Array:
    """Where the arrow along ``w`` ends: near the edge of the data, so that it is in view."""
    (low, high), centre = frame.data.extent, frame.member.scatters.moments.centre
    room = np.where(w > 0, high - centre, centre - low)
    limits = (room / np.where(w != 0, np.abs(w), np.nan))[(room > 0) & (w != 0)]
    return centre + 0.92 * w * (limits.min() if len(limits) else 1)


def class_shapes(frame: Frame, means: int, scatters: int) -> list[Mark]:
    """An ellipse is a scatter divided by its number of points, so that it is to their scale."""
    model: DiscriminantModel = frame.member
    moments, kind, current = model.scatters.moments, frame.step.kind, frame.values.get("position")
    marks: list[Mark] = []
    for k, tone in enumerate(frame.tones[:scatters]):
        shape = ellipse(moments.means[k], moments.scatters[k] / moments.counts[k], 2)
        lit = kind == "scatter" and k == current
        marks += contour(frame, shape, "accent" if lit else tone, 1.6, f"ellipse {k}")
    marks += [ellipse_key(_("scatter, at 2 σ"))] * bool(scatters)
    return marks + mean_marks(frame, moments.means[:means], current if kind == "mean" else None)


def line_marks(frame: Frame, w: Array, fallen: float | None, tone: Tone) -> list[Mark]:
    """The line along ``w``, with the points so far on their way down to it."""
    model: DiscriminantModel = frame.member
    centre = model.scatters.moments.centre

    def feet(xy: Array) -> Array:
        return centre + np.outer((xy - centre) @ w, w)

    marks: list[Mark] = [
        Line(np.array([-w[1], w[0]]), 0.0, centre, tone=tone, label=_("the line"), key="line")
    ]
    if fallen is not None:
        rows, label = thinned(frame.data.active, _("projection"))
        start = frame.X[rows]
        now, size = start + fallen * (feet(start) - start), max(4, point_size(len(rows)) - 3)
        faint = 0.4 if len(rows) <= 100 else 0.18
        marks.append(
            Segments(np.hstack([start, now]), tone="soft", opacity=faint, label=label, key="drops")
        )
        for k, own in enumerate(frame.tones):
            marks.append(
                Dots(
                    now[frame.data.y[rows] == k],
                    size,
                    "hollow",
                    tone=own,
                    key=f"feet {k}",
                    front=True,
                )
            )
    ends = np.hstack([model.centers, feet(model.centers)])
    return [
        *marks,
        Segments(ends, dashed=True, key="mean drops"),
        Arrow(centre, end := tip(frame, w), tone=tone, width=2.2, key="w", front=fallen is None),
        Text(end, "w", (-w[1], w[0]), 12, bold=True, tone=tone, front=True),
    ]


def _build(frame: Frame, progress: float, viewport: Viewport) -> list[Mark]:
    model: DiscriminantModel = frame.member
    moments, kind, marks = model.scatters.moments, frame.step.kind, list[Mark]()
    style: dict[str, Any] = {"tone": "accent", "width": 2}
    if kind not in _STAGES:
        marks += regions(model, viewport, frame.tones)
    elif kind == "mean":
        marks += class_members(frame)
    elif kind == "scatter":
        rows, label = thinned(frame.focus, _("x − μ"))
        ends = np.hstack(
            [frame.X[rows], np.tile(model.centers[frame.values["position"]], (len(rows), 1))]
        )
        marks.append(Segments(ends, tone="accent", opacity=0.3, label=label))
    elif kind == "within":
        pooled = per(model.scatters.within, moments.counts.sum())
        for mean in model.centers:
            marks.append(
                Path(ellipse(mean, pooled, 2), dashed=True, label=_("pooled scatter"), **style)
            )
    elif kind == "between":
        origin = model.centers[0] if len(model.centers) == 2 else moments.centre
        marks += [
            Arrow(origin, mean, label=_("gap between means"), front=True, **style)
            for mean in model.centers
        ]
    if (w := frame.detail.get("direction")) is not None and w.any():
        fallen = progress if kind == "project" else 1.0 if reached(frame, "project") else None
        marks += line_marks(frame, w, fallen, "accent" if kind in _STAGES else "ink")
    return marks + class_shapes(frame, *_known(frame))


@picture.register
def _picture(model: DiscriminantModel, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    return frame.once(
        "picture", (viewport, look.progress), lambda: _build(frame, look.progress, viewport)
    )


@motion.register
def _motion(model: DiscriminantModel, frame: Frame) -> float:
    return 0.9 * (frame.step.kind == "project")


class ScatterMatrices(MemberView):
    title = N_("Scatter")
    shows = DiscriminantModel

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        frame = frame.nearest_member()
        scatters, kind = frame.member.scatters, frame.step.kind
        moments, (means, known) = scatters.moments, _known(frame)
        blocks = [
            Block(
                frame.class_name(k),
                moments.means[k] if k < means else None,
                moments.scatters[k] if k < known else None,
                tone,
                k == frame.values.get("position"),
                moments.rows[k],
            )
            for k, tone in enumerate(frame.tones)
        ]
        for stage, heading in (
            ("within", _("Within the classes, Sw")),
            ("between", _("Between the classes, Sb")),
        ):
            done = reached(frame, stage)
            centre = moments.centre if done and stage == "between" else None
            blocks.append(
                Block(
                    heading, centre, getattr(scatters, stage) if done else None, lit=kind == stage
                )
            )
        return [matrices_chart(frame, blocks, "S", "")]


VIEWS = [ScatterMatrices()]
