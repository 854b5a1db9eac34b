"""k-nearest neighbours on the plane: its regions, and the ball round the probe."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.neighbours.model import NeighbourMean, Neighbours, NeighbourVote
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport, circle
from explorer.scenes.marks import (
    Area,
    Boxes,
    Contours,
    Dots,
    Field,
    Grid,
    Group,
    Mark,
    Path,
    Segments,
    Text,
    Tone,
)
from explorer.scenes.regions import boundary_style, outline, regions, relief, sample
from explorer.scenes.view import Look
from explorer.scenes.workings import MOST_MARKS, picture, point_size, spotlight

_MOST_REFINED = 4000
_HALVINGS = 3


def _edges(model: NeighbourVote, grid: Grid, winners: Array) -> list[Array]:
    """The vote jumps, so a contour of it is a staircase. Bisection finds where it really is."""
    cells = Grid(np.arange(len(grid.xs)), np.arange(len(grid.ys)))
    classes = range(len(model.classes) - 1)
    lines = [line for c in classes for line in Contours(cells, (winners == c) * 1.0, [0.5]).lines]
    if not lines:
        return []
    corners = np.vstack(lines)
    low, high = np.floor(corners).astype(int).T, np.ceil(corners).astype(int).T
    near, far = (np.column_stack([grid.xs[x], grid.ys[y]]) for x, y in (low, high))
    own = model.classes[winners[low[1], low[0]]]
    for _halving in range(_HALVINGS if len(corners) <= _MOST_REFINED else 0):
        middle = (near + far) / 2
        same = (model.predict(middle) == own)[:, None]
        near, far = np.where(same, middle, near), np.where(same, far, middle)
    return np.split((near + far) / 2, np.cumsum([len(line) for line in lines])[:-1])


@regions.register
def _regions(model: NeighbourVote, viewport: Viewport, tones: Sequence[Tone]) -> list[Mark]:
    """The larger the winner's share of the vote, the deeper the shade."""
    grid, values = sample(model, viewport)
    if values.ndim == 2:
        winners = (values > 0).astype(np.intp)
        field = Field(grid, np.sign(values) * 0.15 + 0.85 * values, tones)
    else:
        winners, even = values.argmax(axis=2), 1 / max(len(tones), 2)
        share = np.take_along_axis(values, winners[..., None], axis=2)[..., 0]
        field = Field(grid, 0.15 + 0.85 * (share - even) / (1 - even), tones, winners)
    style: dict[str, Any] = boundary_style() | {"width": 1.5, "key": ""}
    return [
        field,
        Group([Path(line, **style) for line in _edges(model, grid, winners)], still=True),
    ]


@outline.register
def _staircase(model: NeighbourMean, viewport: Viewport, **style: Any) -> list[Mark]:
    if model.n_features != 1:
        return []
    xs = np.linspace(
        viewport.x0, viewport.x1, int(np.clip(100_000 / model.k, 100, 2 * viewport.width))
    )
    ys = model.predict(xs)
    flat = np.r_[False, (ys[1:-1] == ys[:-2]) & (ys[1:-1] == ys[2:]), False]
    return [Path(np.column_stack([xs, ys])[~flat], **style)]


def ground(frame: Frame, viewport: Viewport) -> list[Mark]:
    """The model is the same at every step, so this is worked out once for them all."""
    model = frame.member

    def build() -> list[Mark]:
        if isinstance(model, NeighbourMean) and model.n_features == 2:
            return relief(model, viewport, frame.data.y.min(), frame.data.y.max())[:1]
        return regions(model, viewport, frame.tones)

    return frame.once_a_run("neighbours' ground", (frame.step.path, viewport, _("boundary")), build)


def _unit_ball(p: float) -> Array:
    rays = circle(128)
    return rays / np.linalg.norm(rays, p, axis=1, keepdims=True)


def ball(
    frame: Frame, viewport: Viewport, x: Array, radius: float, rows: Array, whole: bool
) -> list[Mark]:
    """The neighbours within ``radius`` of ``x``. They are all k if ``whole``."""
    model, xy = frame.member, frame.places(rows[-MOST_MARKS:])
    label = _("ball round the probe")
    marks: list[Mark]
    if frame.problem.points.curve:
        band = np.array(
            [
                [
                    x[0] - radius,
                    x[0] + radius,
                    viewport.y0 - 9 * viewport.pixel[1],
                    viewport.y1 + 9 * viewport.pixel[1],
                ]
            ]
        )
        marks = [Boxes(band, 0.07, tone="accent", label=label, key="ball")]
        if whole:
            at = np.array([[x[0], model.predict(x[None])[0]]])
            marks += [
                Segments(
                    np.column_stack([xy, xy[:, 0], np.full(len(xy), at[0, 1])]),
                    tone="accent",
                    opacity=0.6,
                ),
                Segments(
                    np.array([[band[0, 0], at[0, 1], band[0, 1], at[0, 1]]]),
                    tone="accent",
                    front=True,
                ),
                Dots(at, 11, tone="accent", label=_("their mean"), front=True),
            ]
    else:
        rim = x + radius * _unit_ball(model.p)
        marks = [
            Area(rim, tone="paper", opacity=0.55),
            Path(rim, tone="accent", width=2, label=label, key="ball", front=True),
            Segments(np.hstack([xy, np.broadcast_to(x, xy.shape)]), tone="accent", opacity=0.55),
            Dots(x[None], 13, "plus", tone="second", label=_("the probe"), front=True),
        ]
        if radius > 12 * viewport.pixel[1]:
            text = frame.say(N_("radius {radius}"), radius=radius)
            marks.append(
                Text(
                    x - (0, radius),
                    text,
                    (0, -1),
                    9,
                    boxed=True,
                    tone="accent",
                    front=True,
                    key="radius",
                )
            )
    if len(rows):
        size = point_size(len(frame.problem.points)) + 7
        marks.append(Dots(xy, size, "ring", tone="accent", label=_("neighbour"), front=True))
    if len(rows) and not whole:
        marks += spotlight(frame, xy[-1:], rows[-1:], _("just reached"))
    return marks


@picture.register
def _picture(model: Neighbours, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    if (probe := look.sample(frame)) is None:
        return ground(frame, viewport)
    distances, rows = model.kneighbors(probe)
    return ground(frame, viewport) + ball(
        frame, viewport, probe[0], distances.item(-1), rows[0], True
    )
