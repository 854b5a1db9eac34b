"""Softmax regression: the classes' weights on the plane, and scores becoming probabilities."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.odds import softmax
from algorithms.core.wording import number
from algorithms.linear.softmax import SoftmaxModel, log_odds
from explorer.scenes.frame import Frame
from explorer.scenes.general.point_charts import Plotted, sampled
from explorer.scenes.geometry import Viewport
from explorer.scenes.linear.fits import batch, discs
from explorer.scenes.marks import (
    Arrow,
    Contours,
    Dots,
    Grid,
    Mark,
    Path,
    Segments,
    Text,
    Tone,
)
from explorer.scenes.regions import above, highest, lead_of, level_line, outline, regions, shaded
from explorer.scenes.tables import Cell, Row, clipped, table_chart
from explorer.scenes.view import Chart, Look, View
from explorer.scenes.workings import picture, thinned

_SURE = 0.9
_MOST_ARROWS = 10


def _scores(model: SoftmaxModel, grid: Grid) -> Array:
    return np.array([plane.surface(*grid) for plane in model.planes])


@regions.register
def _regions(model: SoftmaxModel, viewport: Viewport, tones: Sequence[Tone]) -> list[Mark]:
    return [highest([level_line(plane, viewport) for plane in model.planes], tones, key="regions")]


@outline.register
def _outline(model: SoftmaxModel, viewport: Viewport, **style: Any) -> list[Mark]:
    grid = viewport.grid(64)
    scores = _scores(model, grid)
    return [Contours(grid, lead_of(scores, k), [0.0], **style) for k in range(len(scores))]


@above.register
def _above(
    model: SoftmaxModel,
    viewport: Viewport,
    position: int,
    threshold: float,
    tones: Sequence[Tone],
    **style: Any,
) -> list[Mark]:
    grid = viewport.grid(128)
    return shaded(grid, 3 * (log_odds(_scores(model, grid), position) - threshold), tones, **style)


def _arrows(model: SoftmaxModel, viewport: Viewport, tones: Sequence[Tone]) -> list[Mark]:
    """From where the scores are most nearly level, each along the way that its score rises."""
    normals = np.array([plane.coef for plane in model.planes])
    heights = np.array([plane.at(viewport.centre) for plane in model.planes])
    if not (longest := np.hypot(*normals.T).max()) or len(normals) > _MOST_ARROWS:
        return []
    level = np.linalg.lstsq(normals - normals.mean(axis=0), heights.mean() - heights, 1e-6)[0]
    foot = np.clip(viewport.centre + level, viewport.at(0.2, 0.2), viewport.at(0.8, 0.8))
    scale = 0.17 * min(viewport.width, viewport.height) * viewport.pixel[0] / longest
    return [
        Arrow(
            foot,
            foot + scale * w,
            tone=tone,
            width=2.5,
            label=_("a class's w"),
            key=f"w {k}",
            front=True,
        )
        for k, (w, tone) in enumerate(zip(normals, tones, strict=True))
    ]


@picture.register
def _picture(model: SoftmaxModel, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    def build() -> list[Mark]:
        grid, marks = viewport.grid(72), regions(model, viewport, frame.tones)
        chances = np.clip(softmax(_scores(model, grid)), 1e-12, 1 - 1e-12)
        marks += [
            Contours(
                grid,
                odds,
                [np.log(_SURE / (1 - _SURE))],
                tone=tone,
                label=f"p = {_SURE}",
                key=f"sure {tone}",
            )
            for odds, tone in zip(np.log(chances / (1 - chances)), frame.tones, strict=True)
        ]
        rows, label = thinned(frame.data.active, _("1 − p of its own class"))
        own = softmax(model.scores(frame.X[rows]))[frame.data.y[rows], np.arange(len(rows))]
        marks.append(discs(frame, frame.X[rows], 1 - own, label))
        return marks + _arrows(model, viewport, frame.tones) + batch(frame, frame.X[frame.focus])

    return frame.once("picture", viewport, build)


def _table(frame: Frame, scores: Array, title: str) -> Chart:
    top = scores.max() if abs(scores.max()) > 30 else 0.0
    odds, chances = np.exp(scores - top), softmax(scores)

    def row(k: int) -> Row:
        tone, best = frame.tones[k], bool(k == chances.argmax())
        chance = Cell(number(chances[k]), tone, best, 0.02 + 0.35 * chances[k])
        return Row(
            [Cell(frame.class_name(k), symbol=tone), number(scores[k]), number(odds[k]), chance]
        )

    headers = title, "z = w·x + b", "exp(z − max z)" if top else "exp z", "p"
    footer = Row([Cell(_("sum"), "soft"), "", number(odds.sum()), "1"])
    return table_chart(headers, len(scores), row, footer=footer, place=(0, 0.6, 1, 0.4))


class Softmax(View):
    """Each class has a corner, and a point lies at the mean of the corners by its probabilities."""

    title = N_("Softmax")
    rank = 10
    shows = SoftmaxModel

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        model, rows, count = frame.member, sampled(frame, look)[0], len(frame.tones)
        angles = np.pi / 2 + 2 * np.pi * np.arange(count) / count + np.pi / 2 * (count == 2)
        corners = np.column_stack([np.cos(angles), np.sin(angles)]).round(9)
        chances, y = softmax(model.scores(frame.X[rows])).T, frame.data.y[rows]
        xy = chances @ corners
        if count == 2:  # a row for each class, or all would lie on one line
            xy[:, 1] = 0.2 * y - 0.1
        points = Plotted.own(frame, rows, xy[:, 0], xy[:, 1], "p = {p}", p=chances)

        sample, title = look.sample(frame), _("the probe")
        if sample is None:
            row = frame.focus[0] if len(frame.focus) else rows[0]
            sample, title = frame.X[row : row + 1], frame.say(N_("point {row:row}"), row=row)
        elif look.row is not None:
            title = _("point {number}").format(number=look.row + 1)
        scores = model.scores(sample)[:, 0]

        between = (corners + np.roll(corners, 1, axis=0)) / 2
        marks: list[Mark] = [
            Path(np.vstack([corners, corners[0]]), tone="soft"),
            Segments(np.hstack([between, 0 * between]), tone="faint", dashed=True),
            *(
                points.dots(y == k, tone=tone, key=f"class {k}")
                for k, tone in enumerate(frame.tones)
            ),
            Dots(softmax(scores)[None] @ corners, 18, "halo", tone="second", key="asked"),
        ]
        marks += [
            Text(
                at,
                f"p({clipped(frame.class_name(k), 70)}) = 1",
                (1 if at[0] >= 0 else -1, 0),
                14,
                tone=frame.tones[k],
            )
            for k, at in enumerate(corners[: count * (count <= 8)])
        ]
        bounds = (
            -1.9,
            1.9,
            min(corners[:, 1].min(), -0.3) - 0.12,
            max(corners[:, 1].max(), 0.3) + 0.16,
        )
        polygon = Chart(
            bounds,
            lambda _viewport: marks,
            equal=1,
            hover=points.hover,
            press=points.press,
            place=(0, 0, 1, 0.6),
        )
        return [polygon, _table(frame, scores, title)]


VIEWS = [Softmax()]
