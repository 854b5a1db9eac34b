"""Boosting on one feature: the weights as bars along its axis, over the growing sum."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import _
from algorithms.core.wording import number
from algorithms.ensembles.model import WeightedVote
from algorithms.ensembles.stump import Stump
from explorer.scenes.ensembles.plane import newest, weights_of
from explorer.scenes.ensembles.stump import rule
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport, extent_of, standing
from explorer.scenes.marks import Boxes, Dots, Mark, Path, Segments, Text
from explorer.scenes.regions import regions
from explorer.scenes.rows import centrepiece, rows_chart
from explorer.scenes.view import Chart, Cue, Look
from explorer.scenes.wishes import Select
from explorer.scenes.workings import point_size, thinned

_LABELLED = 14
"""The most bars, or stretches of the sum, that have their numbers written on them."""


def _points(frame: Frame, rows: Array, heights: Array, named: bool) -> list[Mark]:
    xy, y = np.column_stack([frame.X[rows, 0], heights]), frame.data.y[rows]
    return [
        Dots(
            xy[y == k],
            point_size(len(rows)),
            tone=tone,
            label=frame.class_name(k) * named,
            key=f"class {k}",
        )
        for k, tone in enumerate(frame.tones)
    ]


def _weights(
    frame: Frame, look: Look, rows: Array, span: tuple[float, float], place: float
) -> Chart:
    weights = weights_of(frame)
    shares = frame.data.weights if weights is None else weights
    x, heights = frame.X[rows, 0], shares[rows] / shares.sum()
    before = frame.detail["before"][rows] if frame.step.kind == "reweight" else None
    stump = frame.member if isinstance(frame.member, Stump) else newest(frame)
    half = 0.28 * (span[1] - span[0]) / (len(rows) + 1)
    top = 1.45 * max(
        heights.max(), 1.8 / len(frame.data.active), 0 if before is None else before.max()
    )
    lit = frame.problem.table_rows(rows) == look.row
    if look.cue and look.cue.rows is not None:
        lit |= np.isin(rows, look.cue.rows)

    def draw(viewport: Viewport) -> list[Mark]:
        bars, y = standing(x, heights, 2 * half), frame.data.y[rows]
        tips, marks = np.column_stack([x, heights]), list[Mark]()
        if isinstance(stump, Stump):
            marks += regions(stump, viewport, frame.tones)
            at = min(stump.threshold, viewport.x1), viewport.y1
            marks.append(Text(at, rule(frame, stump), (-1, -1), 6, boxed=True, bold=True))
        marks += [
            Boxes(bars[y == k], 0.4, width=0, tone=tone, key=f"bars {k}")
            for k, tone in enumerate(frame.tones)
        ]
        if before is not None:
            ends = np.column_stack([x - 1.3 * half, before, x + 1.3 * half, before])
            marks.append(Segments(ends, tone="soft", dashed=True, label=_("weight before")))
        marks += _points(frame, rows, heights, named=True)
        size = point_size(len(rows)) + 10
        if (wrong := np.isin(rows, frame.focus)).any():
            label = _("the member's mistakes")
            marks.append(Dots(tips[wrong], size, "ring", tone="accent", label=label, key="wrong"))
        marks.append(Dots(tips[lit], size + 4, "halo", tone="second"))
        if len(rows) <= _LABELLED:
            marks += [Text(tip, number(tip[1]), (0, 1), 12, scale=0.92) for tip in tips]
        return marks

    def nearest(at: Array) -> int:
        return int(np.abs(x - at[0]).argmin())

    def hover(at: Array, _viewport: Viewport) -> Cue:
        k = nearest(at)
        return Cue(frame.say("D({row:row}) = {D}", row=rows[k], D=heights[k]), rows=rows[k : k + 1])

    return Chart(
        (*span, 0, top),
        draw,
        (frame.problem.names.feature(0), _("weight D")),
        legend_rows=2,
        hover=hover,
        press=lambda at, _viewport: Select(int(frame.problem.table_rows(rows[nearest(at)]))),
        place=(0, 0, 1, place),
    )


def _sum(model: WeightedVote, frame: Frame, rows: Array, span: tuple[float, float]) -> Chart:
    edges = np.linspace(*span, 400)
    if all(isinstance(member, Stump) for member in model.members):
        edges = np.unique(np.clip([*span, *(stump.threshold for stump in model.members)], *span))
    middles = (edges[:-1] + edges[1:]) / 2
    f = model.decision_function(middles) * bool(model.size)
    scores = model.decision_function(frame.X[rows]) * bool(model.size)
    reach = 1.4 * max(np.abs(f).max(), 1.0)

    def draw(viewport: Viewport) -> list[Mark]:
        boxes = np.column_stack([edges[:-1], edges[1:], np.minimum(f, 0), np.maximum(f, 0)])
        steps = np.column_stack([edges.repeat(2)[1:-1], f.repeat(2)])
        marks: list[Mark] = [
            *(Boxes(boxes[(f > 0) == k], 0.22, width=0, tone=frame.tones[k]) for k in (0, 1)),
            viewport.level(0, tone="soft"),
            Path(steps, width=2, label=_("the sum of α h(x) so far")),
            *_points(frame, rows, scores, named=False),
        ]
        if model.size and len(f) <= _LABELLED:
            marks += [
                Text(at, number(at[1]), (0, np.sign(at[1])), 9, bold=True)
                for at in zip(middles.tolist(), f.tolist(), strict=True)
            ]
        return marks

    axes = frame.problem.names.feature(0), "f(x)"
    return Chart((*span, -reach, reach), draw, axes, legend_rows=1, place=(0, 0.54, 1, 0.46))


def _along_one_feature(_member: object, frame: Frame, look: Look) -> list[Chart]:
    data, model = frame.data, frame.model
    if data.features > 1 or data.attributes[0].values or np.isnan(data.X).any():
        return [rows_chart(frame.problem, frame, look)]
    rows, span = thinned(data.active, "")[0], extent_of(frame.whole_data.X[:, 0], 0.07)
    if isinstance(model, WeightedVote) and len(model.classes) == 2:
        return [_weights(frame, look, rows, span, 0.54), _sum(model, frame, rows, span)]
    return [_weights(frame, look, rows, span, 1)]


centrepiece.register(Stump, _along_one_feature)
centrepiece.register(WeightedVote, _along_one_feature)
