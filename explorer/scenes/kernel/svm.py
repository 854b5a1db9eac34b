"""The SVM on the plane: its margin, slack and support vectors."""

import math

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.hyperplane import Hyperplane
from algorithms.core.i18n import N_, _
from algorithms.kernel.model import SupportModel
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.kernel.support import pair, rings, slack_lines
from explorer.scenes.marks import (
    Arrow,
    Band,
    Contours,
    Grid,
    Mark,
)
from explorer.scenes.regions import boundary_style, halves, level_line, sample, shaded
from explorer.scenes.view import Look
from explorer.scenes.workings import (
    MOST_MARKS,
    picture,
    sides,
    witnesses,
)


def _margin_label(frame: Frame, template: str) -> str:
    width = frame.values.get("width")
    return _("margin") if width is None else frame.say(template, width=width)


def _straight(plane: Hyperplane, frame: Frame, viewport: Viewport) -> list[Mark]:
    cells, boundary = halves(plane, viewport, frame.tones, **boundary_style())
    norm = float(plane.coef @ plane.coef)
    if not norm:
        return [cells]
    middle = level_line(plane, viewport)
    label = (
        _("margin")
        if frame.problem.standardised
        else _margin_label(frame, N_("margin, width {width}"))
    )
    marks = [
        cells,
        Band(middle.normal, middle.offset, middle.origin, tone="paper", opacity=0.6, key="band"),
    ]
    marks += [
        level_line(plane, viewport, side, dashed=True, label=label, key=f"margin {side}")
        for side in (-1, 1)
    ]

    signs, across = frame.data.signs, plane.coef / norm
    slack = 1 - signs * plane.at(frame.X)
    rows = np.flatnonzero((slack > 2e-3) & (frame.data.weights > 0))
    moves = (slack[rows] * signs[rows])[:, None] * across
    marks += [*slack_lines(np.hstack([frame.X[rows], frame.X[rows] + moves])), boundary]
    return marks + _gauge(plane, frame, viewport)


def _gauge(plane: Hyperplane, frame: Frame, viewport: Viewport) -> list[Mark]:
    """An arrow across the margin, as high up as all of it can be seen."""
    chord = viewport.chord(plane.coef, plane.offset, plane.origin)
    if chord is None:
        return []
    norm = float(plane.coef @ plane.coef)
    (low, high), across = chord[np.argsort(chord[:, 1])], plane.coef / norm
    template = (
        N_("2/||w|| = {width}, standardised") if frame.problem.standardised else "2/||w|| = {width}"
    )
    for share in (0.85, 0.7, 0.5):
        ends = low + share * (high - low) + np.array([-across, across])
        if viewport.holds(ends).all():
            text = frame.say(template, width=2 / math.sqrt(norm))
            return [
                Arrow(ends[0], ends[1], text, both_ends=True, width=1.5, key="width", front=True)
            ]
    return []


def _interpolate(grid: Grid, values: Array, xy: Array) -> Array:
    """Bilinear, for points inside the grid."""
    cells = len(grid.xs) - 1
    u, v = ((xy[:, k] - axis[0]) / (axis[-1] - axis[0]) * cells for k, axis in enumerate(grid))
    i, j = np.minimum(u.astype(int), cells - 1), np.minimum(v.astype(int), cells - 1)
    below = values[j, i] + (u - i) * (values[j, i + 1] - values[j, i])
    over = values[j + 1, i] + (u - i) * (values[j + 1, i + 1] - values[j + 1, i])
    return below + (v - j) * (over - below)


def _curved(model: SupportModel, frame: Frame, viewport: Viewport) -> list[Mark]:
    """A slack segment runs to the nearest point of the margin that its point should be behind."""
    grid, values = sample(model, viewport)
    field, boundary = shaded(grid, values, frame.tones, **boundary_style())
    if not len(model.support):
        return [field]
    label = _margin_label(frame, N_("margin, width {width} in feature space"))
    margins = [
        Contours(grid, values, [side], dashed=True, label=label, key=f"margin {side}")
        for side in (-1, 1)
    ]
    rows = np.flatnonzero(viewport.holds(frame.X) & (frame.data.weights > 0))
    rows = rows[frame.data.signs[rows] * _interpolate(grid, values, frame.X[rows]) < 0.99]
    ends = [np.empty((0, 4))]
    for side, margin in enumerate(margins if len(rows) <= MOST_MARKS else []):
        starts = frame.X[rows[frame.data.y[rows] == side]]
        if margin.lines:
            edge = np.concatenate(margin.lines)
            near, far = edge - viewport.centre, starts - viewport.centre
            nearest = (np.square(near).sum(axis=1) / 2 - far @ near.T).argmin(axis=1)
            ends.append(np.hstack([starts, edge[nearest]]))
    return [field, *margins, *slack_lines(np.vstack(ends)), boundary]


@picture.register
def _picture(model: SupportModel, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    def build() -> list[Mark]:
        marks = (
            _straight(model.plane, frame, viewport)
            if model.plane
            else _curved(model, frame, viewport)
        )
        marks += rings(model, frame)
        marks.sort(key=lambda mark: mark.key == "boundary")  # over the rings
        marks += pair(frame)
        return marks + witnesses(frame, straight=model.plane is not None) + sides(frame)

    return frame.once("picture", viewport, build)
