"""Several runs on the same data, side by side."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from algorithms import Learner
from algorithms.core.i18n import _
from algorithms.core.parameters import Choice, Number
from algorithms.core.punctuation import clauses
from algorithms.core.wording import counted, number
from explorer.document.training import Training
from explorer.scenes.composition import own_picture
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Bounds, Viewport
from explorer.scenes.marks import Group, Mark, Text, Tone, flatten
from explorer.scenes.plane import plane_chart
from explorer.scenes.registry import views
from explorer.scenes.view import Chart, Look, Place

LETTERS = "ABCD"
RUN_TONES: tuple[Tone, ...] = ("ink", "second", 2, 5)
"""For the runs' curves. None is the colour of either of the first two classes."""
KEY_HEIGHT, _KEY_ROW = 54, 17.5
_HEADING = 20
_SHORT_TITLE = 8
_ACRONYM = re.compile(r"[(（]([A-Z][A-Z\d.]+)[)）]$")
_FIGURE = re.compile(r"[,，][^,，=]*\d.*")


def _short(learner: Learner) -> str:
    name, title = type(learner).__name__, _(learner.title)
    if bracketed := _ACRONYM.search(title):
        return bracketed[1]
    return name if name.isupper() and len(title) > _SHORT_TITLE else title or name


def _setting(learner: Learner, name: str) -> str:
    parameter, value = learner.parameters()[name], getattr(learner, name)
    if isinstance(value, Learner):
        return _short(value)
    if isinstance(parameter, Choice):
        return _(parameter.options[value])
    if isinstance(value, bool):
        return (_("{name} on") if value else _("{name} off")).format(name=_(parameter.label))
    if isinstance(parameter, Number):
        said = _(parameter.special[value]) if value in parameter.special else number(value)
    else:
        said = "…" if value else "–"
    return f"{parameter.symbol.partition(' ')[0] or _(parameter.label)} = {said}"


def _differences(learner: Learner, others: Sequence[Any]) -> list[str]:
    alike, said = [other for other in others if type(other) is type(learner)], []
    for name in filter(learner.is_active, learner.parameters()):
        value, rest = getattr(learner, name), [getattr(other, name) for other in alike]
        if any(value != other for other in rest):
            inner = _differences(value, rest) if isinstance(value, Learner) else []
            said += inner or [_setting(learner, name)]
    return said


def run_name(training: Training) -> str:
    """Its letter, its learner, and what sets it apart from others of that learner."""
    learner, fellows = training.learner, training.fellows or [training]
    said = _differences(learner, [fellow.learner for fellow in fellows])
    if training.problem.standardised and not all(f.problem.standardised for f in fellows):
        said.append(_("standardised"))
    if len(features := training.problem.features) > min(
        len(f.problem.features) or math.inf for f in fellows
    ):
        said.append(counted(len(features), "columns"))
    title = clauses([_short(learner), *said])
    return f"{LETTERS[fellows.index(training)]}  {title}" if training.fellows else title


def position(frame: Frame | None) -> str:
    return f"{number(frame.index)} / {number(frame.timeline.last)}" if frame else ""


def places(count: int) -> list[Place]:
    height = 1 if count <= 2 else 0.5
    return (
        [(0, 0, 1, 1)]
        if count == 1
        else [(k % 2 / 2, k // 2 / 2, 0.5, height) for k in range(count)]
    )


def key_place(count: int, height: int) -> tuple[Place, float]:
    """For the legend of so many runs, with the share of the height that it leaves them."""
    if count == 3:
        return (0.56, 0.56, 0.44, 0.44), 1.0
    return (0, 1 - KEY_HEIGHT / height, 1, KEY_HEIGHT / height), 1 - KEY_HEIGHT / height


def portrait(
    training: Training,
    step: int | None,
    view: str,
    look: Look,
    bounds: Bounds,
    memo: dict[str, object],
) -> tuple[Frame | None, list[Chart]]:
    """A run that is not the active one: its plane or, failing that, the ``view`` of it."""
    index, frame = training.timeline.last, memo.get("frame")
    index = index if step is None else min(step, index)
    if not (isinstance(frame, Frame) and frame.training is training and frame.index == index):
        memo["frame"] = frame = Frame(training, index) if index >= 0 else None
    look = Look(look.probe, row=look.row)
    if training.problem.on_plane:
        views()  # brings in its pictures
        return frame, [plane_chart(training, frame, look, None, bounds, memo)]
    return frame, own_picture(training, frame, view, look)


def key_chart(marks: Sequence[Mark], height: float, place: Place = (0, 0, 1, 1)) -> Chart:
    """One legend for all the planes, without the figures that belong to just one of them."""

    def draw(_viewport: Viewport) -> list[Mark]:
        named = (mark for mark in flatten(marks) if mark.label)
        return [Group([replace(m, label=_FIGURE.sub("", m.label)) for m in named], opacity=0)]

    return Chart((0, 1, 0, 1), draw, legend_rows=int(height / _KEY_ROW), place=place)


def _heading(text: str, place: Place) -> Chart:
    marks = [Text((0, 0.5), text, (1, 0), bold=True, loose=True)]
    return Chart((0, 1, 0, 1), lambda _viewport: marks, place=place)


def tiled(
    fellows: Sequence[Training], panes: Sequence[tuple[Frame | None, list[Chart]]], height: int
) -> list[Chart]:
    """The whole comparison as charts, for a picture ``height`` pixels high."""
    planes = [
        charts[0] for run, (_f, charts) in zip(fellows, panes, strict=True) if run.problem.on_plane
    ]
    key, room = key_place(len(panes), height)
    room, heading = room if planes else 1, _HEADING / height
    equal = next((plane.equal for plane in planes if plane.equal == 1), None)
    drawn: list[Mark] = []
    result = []

    def noting(chart: Chart) -> Chart:
        def draw(viewport: Viewport) -> Sequence[Mark]:
            drawn.extend(marks := chart.draw(viewport))
            return marks

        return replace(chart, draw=draw, legend_rows=0, equal=equal)

    for run, (frame, charts), (x, y, width, tall) in zip(
        fellows, panes, places(len(panes)), strict=True
    ):
        top, tall = y * room + heading, tall * room - heading
        strip = x, top - heading - 6 / height, width, heading + 10 / height
        result.append(_heading(f"{run_name(run)}  ·  {position(frame)}", strip))
        for chart in charts:
            a, b, c, d = chart.place
            place = x + a * width, top + b * tall, c * width, d * tall
            result.append(replace(noting(chart) if chart in planes else chart, place=place))
    return result + [key_chart(drawn, key[3] * height, key)] * bool(planes)
