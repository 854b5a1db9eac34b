"""The picture of a step on the plane. A model type with geometry of its own registers one here."""

from collections.abc import Sequence
from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array, every_nth
from algorithms.core.i18n import N_, _
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Boxes, Crowd, Dots, Mark, Path, Text
from explorer.scenes.regions import regions, relief
from explorer.scenes.view import Look

MOST_MARKS = 400
"""Marks that come one a point, such as residuals, stop at this many so as not to hide the rest."""


_POINT_SIZES = ((60, 11), (300, 9), (1000, 7), (4000, 5))
"""Up to so many points, a symbol is so many pixels across."""


def point_size(count: int) -> int:
    return next((size for most, size in _POINT_SIZES if count <= most), 4)


def weighted_sizes(weights: Array, plain: int) -> Array:
    """Area follows weight, and the mean weight in use has the plain size."""
    return np.clip(plain * np.sqrt(weights / weights[weights > 0].mean()), 3, 3 * plain)


@singledispatch
def picture(model: Any, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    """``model`` is the frame's member."""
    return predictions(frame, viewport) if model is not None and frame.problem.targets else []


@singledispatch
def surroundings(model: Any, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    """What the whole ``model`` adds to its member's picture."""
    return []


class Appearance(NamedTuple):
    """How a step changes the points themselves. Each array has an entry for each learner's row."""

    weights: Array | None = None
    """They become the points' areas."""
    absent: str = ""
    """What to call a point of weight 0."""
    groups: Array | None = None
    """They take the classes' place, as positions in ``names``; −1 is in no group."""
    names: Sequence[str] = ()


@singledispatch
def appearance(model: Any, frame: Frame) -> Appearance:
    """``model`` is the whole one."""
    return Appearance(frame.data.weights if frame.data.weighted else None)


@singledispatch
def motion(model: Any, frame: Frame) -> float:
    """The seconds for which the picture moves by itself, following ``Look.progress``."""
    return 0.0


@singledispatch
def probe_note(model: Any, frame: Frame, row: Array) -> str:
    """What the frame's member, ``model``, makes of one point."""
    if not frame.problem.targets:
        return ""
    predicted = model.predict(row).tolist()[0]
    if not hasattr(model, "classes"):
        return frame.say(N_("prediction {value}"), value=predicted)
    position = model.classes.tolist().index(predicted)
    if hasattr(model, "predict_proba"):
        share = float(model.predict_proba(row)[0, position])
        return frame.say(
            N_("{name}, probability {share}"), name=frame.class_name(position), share=share
        )
    score = model.decision_function(row)[0]
    score = float(score[position] if score.ndim else score)
    return frame.say(N_("{name}, f(x) = {score}"), name=frame.class_name(position), score=score)


def thinned(rows: Array, label: str) -> tuple[Array, str]:
    """At most ``MOST_MARKS`` of the rows, evenly picked, with a label that owns up to it."""
    if len(rows) <= MOST_MARKS:
        return rows, label
    return every_nth(rows, MOST_MARKS), _("{marks} (a sample)").format(marks=label)


def predictions(frame: Frame, viewport: Viewport) -> list[Mark]:
    """The member's curve, regions or shaded surface."""
    return frame.once("regions", viewport, lambda: predictions_of(frame.member, frame, viewport))


def predictions_of(model: Any, frame: Frame, viewport: Viewport) -> list[Mark]:
    """The same, drawn afresh for a stand-in."""
    if frame.data.features == 2 and not len(frame.data.classes):
        y = frame.data.y
        span = frame.once_a_run("span", frame.step.path, lambda: (y.min(), y.max()))
        return relief(model, viewport, *span)
    return regions(model, viewport, frame.tones)


def sides(frame: Frame, names: tuple[str, str] = ("−1", "+1")) -> list[Mark]:
    """Legend entries for the two regions, with the y that the learner gives each."""
    return [
        Boxes(np.empty((0, 4)), 0.15, width=0, tone=tone, label=f"y = {name}")
        for tone, name in zip(frame.tones, names, strict=True)
    ]


def spotlight(frame: Frame, xy: Array, rows: Array, label: str) -> list[Mark]:
    """Lights the points that a step is about, and numbers them if they are few."""
    size = point_size(len(frame.problem.points)) + (14 if len(rows) <= 8 else 7)
    marks: list[Mark] = [
        Dots(xy[:MOST_MARKS], size, "halo", tone="accent", label=label, key="focus", front=True)
    ]
    if len(rows) <= 6:
        # Each number lies on the outer side, so that neighbours' do not clash.
        outward = np.where(xy >= xy.mean(axis=0), 1, -1).tolist()
        numbers = [
            Text(
                at,
                str(frame.problem.names.row(row)),
                (right, up),
                size / 3,
                boxed=True,
                bold=True,
                tone="accent",
                front=True,
            )
            for at, row, (right, up) in zip(xy, rows.tolist(), outward, strict=True)
        ]
        marks += numbers if len(rows) <= 2 else [Crowd(numbers, xy[:0], len(rows), front=True)]
    return marks


def witnesses(frame: Frame, straight: bool = True) -> list[Mark]:
    """The few points that prove the classes inseparable, and for a straight line, how."""
    rows = frame.detail.get("witnesses")
    if rows is None:
        return []
    marks = spotlight(frame, frame.X[rows], rows, _("these cannot be separated"))
    for side, tone in enumerate(frame.tones):
        corners = frame.X[rows[frame.data.y[rows] == side]]
        if straight and len(corners) > 1:
            marks.append(
                Path(
                    corners[[*range(len(corners)), 0]],
                    tone=tone,
                    width=2,
                    label=_("the classes overlap"),
                )
            )
    return marks


def asked_row(frame: Frame, look: Look) -> int | None:
    """The learner's row that is selected or pointed at."""
    rows = frame.problem.rows
    if look.row is None or (place := int(rows.searchsorted(look.row))) == len(rows):
        return None
    return place if rows[place] == look.row else None
