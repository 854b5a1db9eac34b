"""The picture of a step on the plane. A model type with geometry of its own registers one here."""

from functools import singledispatch
from typing import Any

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Dots, Mark, Path, Text
from explorer.scenes.regions import regions
from explorer.scenes.view import Look

MOST_MARKS = 400
"""Marks that come one a point, such as residuals, stop at this many so as not to hide the rest."""


def point_size(count: int) -> int:
    return (
        11
        if count <= 60
        else 9
        if count <= 300
        else 7
        if count <= 1000
        else 5
        if count <= 4000
        else 4
    )


@singledispatch
def picture(model: Any, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    """``model`` is the frame's member."""
    return [] if model is None else predictions(frame, viewport)


@singledispatch
def motion(model: Any, frame: Frame) -> float:
    """The seconds for which the picture moves by itself, following ``Look.progress``."""
    return 0.0


@singledispatch
def probe_note(model: Any, frame: Frame, row: Array) -> str:
    """What the whole ``model`` makes of one point."""
    predicted = model.predict(row).tolist()[0]
    if frame.training.regression:
        return frame.say(N_("prediction {value}"), value=predicted)
    position = model.classes.tolist().index(predicted)
    if hasattr(model, "predict_proba"):
        share = float(model.predict_proba(row)[0, position])
        return frame.say(N_("{label:class}, probability {share}"), label=predicted, share=share)
    score = model.decision_function(row)[0]
    score = float(score[position] if score.ndim else score)
    return frame.say(N_("{label:class}, f(x) = {score}"), label=predicted, score=score)


def predictions(frame: Frame, viewport: Viewport) -> list[Mark]:
    return frame.once("regions", viewport, lambda: regions(frame.member, viewport, frame.tones))


def spotlight(frame: Frame, xy: Array, rows: Array, label: str) -> list[Mark]:
    """Lights the points that a step is about, and numbers them if they are few."""
    size = point_size(len(frame.training.points)) + (14 if len(rows) <= 8 else 7)
    marks: list[Mark] = [
        Dots(xy[:MOST_MARKS], size, "halo", tone="accent", label=label, key="focus", front=True)
    ]
    if len(rows) <= 4:
        marks += [
            Text(
                at,
                str(frame.training.names.row(row)),
                (1, 1),
                size / 3,
                bold=True,
                tone="accent",
                front=True,
            )
            for at, row in zip(xy, rows.tolist(), strict=True)
        ]
    return marks


def witnesses(frame: Frame) -> list[Mark]:
    """The few points that prove the classes inseparable, each class's joined up."""
    rows = frame.detail.get("witnesses")
    if rows is None:
        return []
    marks = spotlight(frame, frame.X[rows], rows, _("these cannot be separated"))
    for side, tone in enumerate(frame.tones):
        corners = frame.X[rows[frame.data.y[rows] == side]]
        if 1 < len(corners) <= 3:
            marks.append(
                Path(
                    corners[[*range(len(corners)), 0]],
                    tone=tone,
                    width=2,
                    label=_("the classes overlap"),
                )
            )
    return marks
