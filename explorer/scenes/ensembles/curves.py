"""The ensemble as its members join: its errors, and its output at one point."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from algorithms import Classifier
from algorithms.core.arrays import Array, every_nth
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job
from algorithms.core.wording import Rate
from algorithms.ensembles.model import Bagged, Ensemble, Vote, winners
from explorer.document.dataset import Part
from explorer.scenes.ensembles.members import EnsembleView, require_members, round_ends
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Viewport, fit_curves, notch
from explorer.scenes.marks import Dots, Group, Mark, Path, Tone
from explorer.scenes.view import Chart, Cue, Look
from explorer.scenes.wishes import Seek

_MOST_HELD = 5000
"""Held-out rows that the curves are measured on."""
_HELD = {Part.VALIDATION: N_("validation"), Part.TEST: N_("test")}


class Series(NamedTuple):
    label: str
    tone: Tone
    heights: Array
    """With each number of members from ``first`` on; NaN where there is none."""
    dashed: bool = False


def _by_members(
    frame: Frame,
    key: object,
    series: list[Series],
    axis: str,
    level: float,
    first: int,
    title: str = "",
    percent: bool = False,
) -> Chart:
    lines = [np.column_stack([first + np.arange(len(s.heights)), s.heights]) for s in series]
    lines = [xy[~np.isnan(xy[:, 1])] for xy in lines]
    last, size = first + len(series[0].heights) - 1, frame.model.size
    layer = frame.once_a_run(
        "by members",
        (key, axis),
        lambda: Group(
            [
                Path(xy, tone=s.tone, width=1.6, dashed=s.dashed, label=s.label)
                for s, xy in zip(series, lines, strict=True)
                if len(xy)
            ],
            still=True,
        ),
    )

    def draw(viewport: Viewport) -> list[Mark]:
        return [
            viewport.level(level),
            layer,
            viewport.upright(size, tone="accent", key="now"),
            *(
                Dots(xy[xy[:, 0] == size], 7, tone=s.tone)
                for s, xy in zip(series, lines, strict=True)
            ),
        ]

    def nearest(at: Array) -> int:
        return notch(at, first, last)

    def hover(at: Array, _viewport: Viewport) -> Cue:
        count = nearest(at)
        shown = Rate if percent else float
        parts = [frame.say("{count:members}", count=count)] + [
            frame.say("{name} {value}", name=s.label, value=shown(s.heights[count - first]))
            for s in series[:4]
        ]
        return Cue("  ·  ".join(parts), step=end_of(count))

    def end_of(count: int) -> int:
        ends = round_ends(frame)
        return ends[min(count, len(ends) - 1)]

    return Chart(
        fit_curves(np.vstack([*lines, [[0, level], [last, level]]]), 0.05),
        draw,
        (_("members"), axis),
        title,
        whole_x=True,
        percent=percent,
        legend_rows=2,
        hover=hover,
        press=lambda at, _viewport: Seek(end_of(nearest(at))),
    )


def _finished(frame: Frame) -> Any:
    """The ensemble with every member that the run has so far."""
    return frame.model.first(len(frame.model.roster.notes))


def _held_errors(frame: Frame, model: Ensemble, part: Part) -> Job[Array]:
    if not len(rows := frame.problem.rows_of(part)):
        return np.empty(0)
    rows = every_nth(rows, _MOST_HELD)
    true, errors = np.asarray(frame.problem.outputs(rows)), []
    for output in model.staged(frame.inputs(rows)):
        if isinstance(model, Classifier):
            errors.append(np.mean(model.classes[winners(output) * 1] != true))
        else:
            errors.append(np.mean(np.square(output - true)))
        yield None
    return np.array(errors[1:])


class EnsembleErrors(EnsembleView):
    title = N_("Errors")
    rank = 12

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        model = _finished(frame)
        if not model.size:
            raise Unavailable(_("No member has joined the ensemble."))

        def noted() -> list[Series]:
            named: list[tuple[str, str, Tone]] = [
                ("ensemble_error", _("training"), "ink"),
                ("oob_error", _("out of bag"), "ink"),
                ("bound", _("bound ΠZ"), "soft"),
                (
                    "error",
                    _("member, out of bag") if isinstance(model, Bagged) else _("member's ε"),
                    "faint",
                ),
            ]
            notes, dashed = model.roster.notes, ("oob_error", "bound")
            return [
                Series(label, tone, np.array([n.get(name, np.nan) for n in notes]), name in dashed)
                for name, label, tone in named
                if name in notes[-1]
            ]

        series = list(frame.once_a_run("noted", _("training"), noted))
        for part, label in _HELD.items() if frame.timeline.done else ():
            errors = frame.slowly(label, None, partial(_held_errors, frame, model, part))
            series += [Series(_(label), "second", errors, part == Part.TEST)] * bool(len(errors))
        axis = _("mean squared error") if frame.problem.regression else _("error rate")
        return [
            _by_members(
                frame, len(series), series, axis, 0, 1, percent=not frame.problem.regression
            )
        ]


def _staged(model: Ensemble, X: Any) -> Job[Array]:
    outputs = []
    for output in model.staged(X):
        outputs.append(output[0])
        yield None
    return np.array(outputs)


class RunningSum(EnsembleView):
    """How the answer at one point builds up."""

    title = N_("One point")
    rank = 22

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        require_members(frame)
        model, X, title = _finished(frame), look.sample(frame), _("At the probe")
        if X is None or (look.probe is None or not frame.problem.on_plane):
            row = int(frame.problem.rows[0]) if X is None or look.row is None else look.row
            said = N_("Point {row}") if frame.problem.on_plane else N_("Row {row}")
            X, title = frame.inputs(np.array([row])), frame.say(said, row=row + 1)
        key = model.size, model._rows(X).tobytes()
        outputs = frame.slowly("staged", key, lambda: _staged(model, X))
        first = int(isinstance(model, Bagged))
        outputs, classes = outputs[first:], frame.whole_data.classes
        if not len(classes):
            series = [Series(_("prediction"), "ink", outputs)]
            return [_by_members(frame, key, series, _("prediction"), outputs[0], first, title)]
        tones, names = frame.tones_of(classes), [str(label) for label in classes.tolist()]
        if isinstance(model, Vote) and outputs.ndim == 1:
            outputs = np.column_stack([1 - outputs, 1 + outputs]) / 2
        if outputs.ndim == 1:
            series = [Series(_("above 0 means {name}").format(name=names[1]), "ink", outputs)]
        else:
            series = [Series(*entry) for entry in zip(names, tones, outputs.T, strict=True)][:10]
        series = [s._replace(heights=s.heights.round(10)) for s in series]
        axis = _("share of the votes") if isinstance(model, Vote) else _(model.score_name)
        return [_by_members(frame, key, series, axis, 0, first, title, isinstance(model, Vote))]


VIEWS = [EnsembleErrors(), RunningSum()]
