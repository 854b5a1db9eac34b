"""The plane: the points, the step's picture, and whatever the pointer is asking about."""

from collections.abc import Sequence

import numpy as np

from algorithms.core.i18n import _
from explorer.document.points import Points
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Band, Boxes, Cells, Cloud, Dots, Field, Group, Mark
from explorer.scenes.view import Draw, Look
from explorer.scenes.workings import picture, point_size

MOST_SYMBOLS = 10_000
_DENSE = 4000
"""More points than this would hide the model, so its lines go over them."""


def point_marks(points: Points, regression: bool) -> Group:
    label = np.zeros(len(points), np.int8) if regression else points.label
    size, binned, names = point_size(len(points)), len(points) > MOST_SYMBOLS, points.class_names
    marks: list[Mark] = [Cloud(points.xy, label, points.test)] if binned else []
    for k in [0] if regression else np.flatnonzero(points.tally).tolist():
        xy, test = points.xy[:0], points.test[:0]
        if not binned:
            xy, test = points.xy[label == k], points.test[label == k]
        marks.append(Dots(xy[~test], size, tone=k, label=_("point") if regression else names[k]))
        if test.any():
            marks.append(Dots(xy[test], size, "hollow", tone=k))
    if points.test.any():
        name = _("test point (paler)") if binned else _("test point")
        marks.append(Dots(points.xy[:0], size, "hollow", tone="soft", label=name))
    return Group(marks, still=True)


def _is_ground(mark: Mark) -> bool:
    return isinstance(mark, Field | Cells | Band) or (isinstance(mark, Boxes) and not mark.width)


def compose(
    points: Group, frame: Frame | None, look: Look, instead: Draw | None, viewport: Viewport
) -> Sequence[Mark]:
    """``instead`` is a linked view's picture, to take the place of the training's own."""
    if frame is None:
        return [points]
    own = viewport.in_units(frame.units)
    marks = instead(own) if instead else picture(frame.member, frame, look, own)
    dense = len(frame.training.points) > _DENSE
    front = [mark for mark in marks if mark.front or (dense and not _is_ground(mark))]
    if look.cue and look.cue.plane:
        front += look.cue.plane(own)
    back = Group([mark for mark in marks if mark not in front], frame.units, key="back")
    return [back, points, Group(front, frame.units, key="front")]
