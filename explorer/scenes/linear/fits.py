"""Logistic regression on the plane: the boundary, its residuals and the current batch."""

import math

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.hyperplane import Hyperplane
from algorithms.core.i18n import _
from algorithms.core.odds import sigmoid
from algorithms.linear.logistic import LogisticModel
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Dots, Mark, Text
from explorer.scenes.regions import level_line
from explorer.scenes.view import Look
from explorer.scenes.workings import picture, point_size, predictions, sides, spotlight, thinned


def batch(frame: Frame, xy: Array) -> list[Mark]:
    label = _("this batch") if len(xy) > 1 else _("this point")
    return spotlight(frame, xy, frame.focus, label) if len(xy) else []


def discs(frame: Frame, xy: Array, missed: Array, label: str) -> Dots:
    """Behind the points, with an area that grows as ``missed`` goes from 0 to 1."""
    sizes = point_size(len(frame.problem.points)) * np.sqrt(1 + 13 * missed)
    return Dots(xy, sizes, "disc", tone="second", label=label, key="residuals")


def _before(frame: Frame) -> Hyperplane | None:
    return Hyperplane.from_weights(frame.detail["before"]) if "before" in frame.detail else None


@picture.register
def _logistic(model: LogisticModel, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    cells, boundary = predictions(frame, viewport)
    marks = [cells]
    for chance in (0.1, 0.9):
        line = level_line(
            model.plane, viewport, math.log(chance / (1 - chance)), tone=frame.tones[chance > 0.5]
        )
        line.key, line.label = f"p = {chance}", _("equal probability")
        marks.append(line)
        if (chord := viewport.chord(line.normal, line.offset, line.origin)) is not None:
            low, high = chord[np.argsort(chord[:, 1])]
            marks.append(
                Text(0.02 * low + 0.98 * high, line.key, boxed=True, tone=line.tone, front=True)
            )
    rows, label = thinned(frame.data.active, _("residual |y − p|"))
    xy, signs = frame.X[rows], frame.data.signs[rows]
    missed = sigmoid(-signs * model.plane.at(xy))
    marks.append(discs(frame, xy, missed, label))
    if before := _before(frame):
        marks.append(level_line(before, viewport, tone="soft", dashed=True, label=_("line before")))
    return [*marks, boundary, *batch(frame, frame.X[frame.focus]), *sides(frame, ("0", "1"))]
