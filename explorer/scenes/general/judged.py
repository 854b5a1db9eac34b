"""What the views that judge a model share: which points to judge on, and its answers for them."""

from collections.abc import Callable, Hashable
from time import perf_counter
from typing import Any

import numpy as np

from algorithms import Classifier
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job
from algorithms.core.step import Run
from algorithms.evaluation.given import ScoreModel
from explorer.document.dataset import Part
from explorer.document.problem import CHUNK, Problem
from explorer.document.timeline import Timeline
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.marks import Dots, Tone
from explorer.scenes.view import Cue, Option
from explorer.scenes.workings import MOST_MARKS, point_size

_QUICK = 0.002
"""A chunk that takes less than this many seconds is followed by a larger one."""


def classifies(frame: Frame) -> bool:
    return isinstance(frame.model, Classifier) and len(frame.model.classes) > 1


def part_option(frame: Frame) -> Option:
    parts = {"training": _("Training points"), "test": _("Test points")}
    if (frame.problem.dataset.part == Part.VALIDATION).any():
        parts["validation"] = _("Validation points")
    return Option("part", _("Points to judge on"), parts)


def held_out_option(frame: Frame) -> Option:
    """The same choice in fewer words, starting on the test points if there are any."""
    words = {"training": _("Training"), "test": _("Test"), "validation": _("Validation")}
    option, tested = part_option(frame), (frame.problem.dataset.part == Part.TEST).any()
    parts = ["test", *option.choices] if tested else option.choices
    return option._replace(choices={part: words[part] for part in parts})


def positive_option(frame: Frame) -> Option:
    labels = frame.model.classes.tolist()[::-1]
    if isinstance(frame.model, ScoreModel):
        labels.insert(0, frame.model.classes.item(frame.model.owners[-1]))
    choices = {k: frame.say(N_("Positive: {label:class}"), label=k) for k in labels}
    return Option("positive", _("Positive class"), choices)


def rows_in(problem: Problem, part: str) -> Array:
    rows = problem.rows if part == "training" else problem.rows_of(Part[part.upper()])
    if not len(rows):
        raise Unavailable(_("There are no test points. Raise the test share, under Data."))
    return rows


def answers(frame: Frame, rows: Array, ask: Callable[[Any], Array]) -> Job[Array]:
    """``ask`` of the table's ``rows``, in chunks as large as the model's speed allows."""
    parts, start, size = list[Array](), 0, CHUNK
    while start < len(rows):
        if parts:
            yield
        began = perf_counter()
        parts.append(ask(frame.inputs(rows[start : start + size])))
        start += size
        size *= 4 if perf_counter() - began < _QUICK else 1
    return np.concatenate(parts)


def predicted(frame: Frame, part: str) -> Array:
    """Raises ``Pending`` until it is done, as does ``scored``."""
    return frame.slowly(
        f"predicted {part}",
        frame.index,
        lambda: answers(frame, rows_in(frame.problem, part), frame.model.predict),
    )


def scored(frame: Frame, part: str, position: int) -> Array:
    def ask(X: Any) -> Array:
        return frame.model.class_score(X, position)

    return frame.slowly(
        f"scored {part} {position}",
        frame.index,
        lambda: answers(frame, rows_in(frame.problem, part), ask),
    )


def recorded(frame: Frame, key: Hashable, run: Callable[[], Run]) -> Timeline:
    """A short secondary run, recorded to its end."""
    return frame.once("recorded", key, lambda: Timeline.whole(run()))


def lit_points(frame: Frame, rows: Array, tone: Tone, label: str) -> Dots:
    size, xy = point_size(len(frame.problem.points)) + 11, frame.inputs(rows[:MOST_MARKS])
    return Dots(xy, size, "halo", tone=tone, label=label, front=True)


def rows_cue(frame: Frame, text: str, rows: Array) -> Cue:
    """Lights some of the table's rows, on the plane or in the table."""
    if frame.problem.on_plane:
        return Cue(text, lambda _viewport: [lit_points(frame, rows, "second", "")])
    return Cue(text, rows=np.flatnonzero(np.isin(frame.problem.rows, rows)))
