"""The plane: the points, the step's picture, and whatever the pointer is asking about."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import _
from algorithms.core.wording import number
from explorer.document.dataset import Part
from explorer.document.problem import Problem
from explorer.document.training import Training
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Bounds, Viewport
from explorer.scenes.marks import (
    Band,
    Boxes,
    Cells,
    Cloud,
    Dots,
    Field,
    Group,
    Mark,
    Shade,
    Style,
    Tone,
)
from explorer.scenes.tables import clipped
from explorer.scenes.view import Chart, Draw, Look
from explorer.scenes.workings import (
    Appearance,
    appearance,
    picture,
    point_size,
    spotlight,
    surroundings,
    weighted_sizes,
)

MOST_SYMBOLS = 10_000
_DENSE = 4000
"""More points than this would hide the model, so its lines go over them."""
_SHADES = 9
_MOST_NAMED = 12
_STYLES: tuple[Style, ...] = ("solid", "dotted", "hollow")
"""For each ``Part``."""


def _kinds(problem: Problem, looks: Appearance) -> tuple[Array, list[Tone], list[str]]:
    """Each point's kind, and each kind's tone and name. The last kind is for the unlabelled."""
    points, target = problem.points, problem.dataset.target
    tones: list[Tone]
    if looks.groups is not None:
        kind = np.full(len(points), -1)
        kind[problem.rows] = looks.groups
        tones, names = list(range(len(looks.names))), list(looks.names)
        return kind, [*tones, "soft"], [*names, _("point")]
    if points.shaded and target is not None:
        kind = np.fmax(np.rint((points.shade(target.cells) + 1) * (_SHADES // 2)), -1).astype(
            np.int8
        )
        tones = [Shade(place) for place in np.linspace(-1, 1, _SHADES).tolist()]
        low, high = (f"{target.name} = {number(end)}" for end in points.span)
        names = [low, *[""] * (_SHADES - 2), high]
    elif points.classes is None:
        kind, tones, names = points.label, [0], [_("point")]
    else:
        kind, names = points.label, list(points.class_names)
        tones = list(range(len(names)))
    return kind, [*tones, "faint"], [*names, _("no target")]


def _sizes(problem: Problem, weights: Array, plain: int) -> Array:
    """Rows that a learner has made up come last, and are not among the points."""
    sizes, weights = np.full(len(problem.points), float(plain)), weights[: len(problem.rows)]
    sizes[problem.rows] = weighted_sizes(weights, plain) * (weights > 0)
    return sizes


def point_marks(problem: Problem, looks: Appearance) -> Group:
    points, parts = problem.points, problem.dataset.part
    kind, tones, names = _kinds(problem, looks)
    size, binned, none = point_size(len(points)), len(points) > MOST_SYMBOLS, points.xy[:0]
    sizes = None if binned or looks.weights is None else _sizes(problem, looks.weights, size)
    marks: list[Mark] = []
    if binned:
        shown = slice(None) if points.placed.all() else points.placed
        marks.append(Cloud(points.xy[shown], kind[shown] % len(tones), tones, parts[shown] > 0))
    held = [part for part in (Part.VALIDATION, Part.TEST) if (parts == part).any()]
    present = np.flatnonzero(np.bincount(kind + 1, minlength=1)) - 1
    for rank, k in enumerate(present.tolist()):
        label = clipped(names[k], 190) if rank < _MOST_NAMED or k < 0 else ""
        if binned:
            marks.append(Dots(none, size, tone=tones[k], label=label))
            continue
        for part in (Part.TRAINING, *held):
            rows = (kind == k) & (parts == part)
            dots = Dots(
                points.xy[rows], size, _STYLES[part], tone=tones[k], label=label * (not part)
            )
            if sizes is not None and not part:
                dots.size, dots.key = sizes[rows], f"points {k}"
                unused = points.xy[rows & (sizes == 0)]
                marks.append(Dots(unused, size - 2, "cross", tone=tones[k], opacity=0.55))
            marks.append(dots)
    if sizes is not None and not sizes.all():
        marks.append(Dots(none, size, "cross", tone="soft", label=looks.absent or _("left out")))
    if binned and held:
        marks.append(Dots(none, size, "hollow", tone="soft", label=_("held out (paler)")))
    for part in [] if binned else held:
        name = _("test point") if part == Part.TEST else _("validation point")
        marks.append(Dots(none, size, _STYLES[part], tone="soft", label=name))
    return Group(marks, still=True, key="points" * (sizes is not None))


def _points_layer(training: Training, frame: Frame | None, memo: dict[str, object]) -> Group:
    """The same object for as long as the points look the same, so that it is painted only once."""
    looks = (
        frame.once("appearance", None, lambda: appearance(frame.model, frame))
        if frame
        else Appearance()
    )
    if len(training.points) > MOST_SYMBOLS:
        looks = looks._replace(weights=None)
    key, layer = (training.points, *looks), memo.get("layer")
    before = memo.get("key")
    if not (
        isinstance(layer, Group) and isinstance(before, tuple) and all(map(_same, key, before))
    ):
        memo["key"], memo["layer"] = key, (layer := point_marks(training.problem, looks))
    return layer


def _same(a: object, b: object) -> bool:
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return a is b or (
            isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and np.array_equal(a, b)
        )
    return a == b


def _is_ground(mark: Mark) -> bool:
    return isinstance(mark, Field | Cells | Band) or (isinstance(mark, Boxes) and not mark.width)


def _compose(
    points: Group, frame: Frame | None, look: Look, instead: Draw | None, viewport: Viewport
) -> Sequence[Mark]:
    if frame is None:
        return [points]
    own = viewport.in_units(frame.units)
    if instead:
        marks = instead(own)
    else:
        marks = [
            *picture(frame.member, frame, look, own),
            *(mark for model in frame.holders for mark in surroundings(model, frame, look, own)),
        ]
    dense = len(frame.problem.points) > _DENSE
    front = [mark for mark in marks if mark.front or (dense and not _is_ground(mark))]
    if look.cue and look.cue.plane:
        front += look.cue.plane(own)
    if look.cue and look.cue.rows is not None and len(rows := look.cue.rows):
        front += spotlight(frame, frame.places(rows), rows, "")
    back = Group([mark for mark in marks if mark not in front], frame.units, key="back")
    return [back, points, Group(front, frame.units, key="front")]


def natural_aspect(training: Training, frame: Frame | None) -> float | None:
    """Equal scales in the learner's units, where it uses distances or angles."""
    if training.points.curve or training.learner.scale_free:
        return None
    units = frame.units if frame else None
    return 1.0 if units is None else float(units[1][0] / units[1][1])


def plane_chart(
    training: Training,
    frame: Frame | None,
    look: Look,
    instead: Draw | None,
    bounds: Bounds,
    memo: dict[str, object],
) -> Chart:
    """``instead`` is a linked view's picture, to take the place of the training's own."""
    draw = partial(_compose, _points_layer(training, frame, memo), frame, look, instead)
    x, y = training.points.axis_names
    equal = natural_aspect(training, frame)
    return Chart(bounds, draw, (x, y), equal=equal, legend_rows=3, zoomable=True)
