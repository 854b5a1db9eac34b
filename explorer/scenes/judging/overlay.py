"""The compared runs' curves on one pair of axes, above a table of their measures."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import _
from algorithms.core.jobs import Job
from algorithms.core.wording import Rate, number
from algorithms.evaluation.confusion import WHY_UNDEFINED, Confusion
from algorithms.evaluation.regression import regression_errors
from explorer.document.dataset import Part
from explorer.document.training import Training
from explorer.scenes.comparison import RUN_TONES, run_name
from explorer.scenes.frame import Frame, Pending, Unavailable
from explorer.scenes.general.judged import (
    answers,
    classifies,
    held_out_option,
    positive_option,
    predicted,
    rows_in,
)
from explorer.scenes.general.measures import matrix_of
from explorer.scenes.general.roc_charts import sweep_of
from explorer.scenes.geometry import Viewport, fit_curves
from explorer.scenes.judging.curve_charts import Traced, overlaid, traced
from explorer.scenes.marks import Dots, Mark, Path, Segments, Tone
from explorer.scenes.progress import are_rates, heights, step_cue
from explorer.scenes.tables import Cell, Row, clipped, table_chart
from explorer.scenes.view import Chart, Control, Cue, Look, Option
from explorer.scenes.wishes import Seek

_JUDGED_STEPS = 40
_NAME_WIDTH = 160
_UNEVEN = 20
"""If one run is this many times as long as another, the steps go on a logarithmic axis."""


class Run(NamedTuple):
    tone: Tone
    frame: Frame


class Series(NamedTuple):
    run: Run
    steps: Array
    values: Array
    dashed: bool = False


def standing(frame: Frame, training: Training) -> Frame:
    """A compared run at its own step."""
    index = training.timeline.index
    if training is frame.training:
        return frame
    name = f"fellow {training.fellows.index(training)}"
    return frame.once(name, (training, index), lambda: Frame(training, index))


def _runs(frame: Frame) -> list[Run]:
    pairs = zip(RUN_TONES, frame.training.fellows, strict=False)
    return [Run(tone, standing(frame, run)) for tone, run in pairs if run.timeline.steps]


def _shown(frame: Frame) -> Option:
    choices = {"ranking": _("ROC and P-R")} if classifies(frame) else {}
    if frame.problem.targets:
        choices["error"] = _("Error by step")
    for training in frame.training.fellows:
        choices |= {title: _(title) for title in training.learner.curves.values()}
    return Option("curves", _("Curves to overlay"), choices or {"": _("No curves")})


def controls(frame: Frame) -> list[Control]:
    options: list[Control] = [_shown(frame)]
    options += [held_out_option(frame)] if frame.problem.targets else []
    return options + ([positive_option(frame)] if classifies(frame) else [])


def _errors(training: Training, part: str) -> Job[tuple[Array, Array]]:
    """At evenly spread steps, and more of the early ones, where most changes."""
    problem, last = training.problem, training.timeline.last
    spread = np.linspace(0, last, _JUDGED_STEPS), np.geomspace(1, last + 1, _JUDGED_STEPS // 2) - 1
    steps, errors = np.unique(np.concatenate(spread).round().astype(int)), []
    rows = rows_in(problem, part)
    true = np.asarray(problem.outputs(rows))
    for index in steps.tolist():
        then = Frame(training, index)
        called = yield from answers(then, rows, then.model.predict)
        errors.append(np.mean(np.square(called - true) if problem.regression else called != true))
        yield
    return steps, np.array(errors)


def _error_series(frame: Frame, runs: Sequence[Run], part: str) -> list[Series]:
    """On the training points, and on held-out ones if there are any."""
    held = "test" if part == "training" and len(frame.problem.rows_of(Part.TEST)) else part
    series = []
    for run in (run for run in runs if run.frame.timeline.done):
        for name in dict.fromkeys(("training", held)):
            work = partial(_errors, run.frame.training, name)
            steps, errors = run.frame.slowly(f"errors {name}", None, work)
            series.append(Series(run, steps, errors, name != held))
    return series


def _own_series(runs: Sequence[Run], title: str) -> list[Series]:
    return [
        Series(run, *run.frame.timeline.curve(name))
        for run in runs
        for name, its in run.frame.training.learner.curves.items()
        if its == title
    ]


def _by_step(
    frame: Frame, series: Sequence[Series], name: str, lit: Tone | None, top: float, rates: bool
) -> Chart:
    series = [one for one in series if len(one.steps)]
    plotted, log_y = heights([one.values for one in series]) if series else ([], False)
    lengths = [max(one.run.frame.timeline.last, 1) for one in series] or [1]
    log_x = max(lengths) > _UNEVEN * min(lengths)

    def across(steps: Array) -> Array:
        return np.log10(steps + 1) if log_x else steps

    lines = [np.column_stack([across(s.steps), h]) for s, h in zip(series, plotted, strict=True)]
    marks: list[Mark] = []
    for one, xy in zip(series, lines, strict=True):
        tone = one.run.tone
        width = 1.2 if one.dashed else 2.6 if tone == lit else 1.8
        marks.append(Path(xy, tone=tone, width=width, dashed=one.dashed))
        reached = xy[one.steps <= one.run.frame.index][-1:]
        marks += [Dots(reached, 8, tone=tone, key=f"at {tone}")] * (not one.dashed)
    if dashed := any(one.dashed for one in series):
        marks.append(
            Segments(np.empty((0, 4)), tone="soft", dashed=True, label=_("training points"))
        )
        marks.append(Segments(np.empty((0, 4)), tone="soft", width=1.8, label=_("held-out points")))

    def draw(viewport: Viewport) -> list[Mark]:
        x = across(np.array(frame.index))
        return [
            viewport.upright(float(x), tone="accent", key="now"),
            *marks,
        ]

    def nearest(at: Array) -> int:
        return max(0, round(10 ** at[0] - 1 if log_x else at[0]))

    return Chart(
        fit_curves(np.vstack(lines), 0.05) if lines else (0, 1, 0, 1),
        draw,
        (_("step + 1") if log_x else _("step"), name),
        log_x=log_x,
        log_y=log_y,
        whole_x=not log_x,
        legend_rows=int(dashed),
        hover=lambda at, _viewport: step_cue(frame, min(nearest(at), frame.timeline.last)),
        press=lambda at, _viewport: Seek(nearest(at)),
        percent=rates,
        place=(0, 0, 1, top),
    )


def _ranking(frame: Frame, part: str, label: object) -> Traced | str:
    """A run's curves, or why it has none."""
    try:
        if classifies(frame) and label in frame.model.classes.tolist():
            return traced(frame, sweep_of(frame, part, label))
    except Pending:
        raise
    except Unavailable as reason:
        return str(reason)
    return _("This model gives no score for the positive class.")


Figure = float | str
"""A measure, or why it is undefined."""


def _classification(frame: Frame, part: str, label: object) -> list[Figure]:
    matrix, curves = matrix_of(frame, part), _ranking(frame, part, label)
    each = dict(zip(matrix.classes.tolist(), matrix.each, strict=True))
    one = each.get(label, Confusion(0, 0, 0, matrix.total))
    own = [
        frame.say(why, label=label) if (value := one.measure(name)) is None else value
        for name, why in WHY_UNDEFINED.items()
    ]
    return [Rate(matrix.error_rate), *own, curves if isinstance(curves, str) else curves.auc]


def _regression(frame: Frame, part: str) -> list[Figure]:
    called, true = predicted(frame, part), frame.problem.outputs(rows_in(frame.problem, part))
    first = (values.reshape(len(values), -1)[:, 0] for values in (true, called))
    *errors, r2 = regression_errors(*first)
    return [*errors, _("0/0: the target is constant on these points") if r2 is None else r2]


def _latest(run: Run, title: str) -> list[Figure]:
    reached = [s.values[s.steps <= run.frame.index] for s in _own_series([run], title)]
    known = len(reached) and len(reached[0])
    return [run.frame.index, reached[0][-1] if known else _("This run has no such score here.")]


def _table(
    runs: Sequence[Run], headers: dict[str, int], figures: Sequence[list[Figure]], top: float
) -> Chart:
    """``headers`` say which way is better, so that the best of each column is in bold."""
    best = [
        max((way * value for value in column if not isinstance(value, str)), default=None)
        for way, column in zip(headers.values(), zip(*figures, strict=True), strict=True)
    ]

    def row(k: int) -> Row:
        cells = [
            Cell(number(None), "soft")
            if isinstance(value, str)
            else Cell(number(value, 3), bold=bool(way) and way * value == most)
            for value, way, most in zip(figures[k], headers.values(), best, strict=True)
        ]
        name = clipped(run_name(runs[k].frame.training), _NAME_WIDTH)
        return Row([Cell(name, runs[k].tone, True), *cells])

    def hover(k: int, column: int) -> Cue:
        said = [run_name(runs[k].frame.training), *figures[k]][column]
        return Cue(said if isinstance(said, str) else "", value=runs[k].tone)

    return table_chart(
        [_("run"), *headers], len(runs), row, hover=hover, place=(0, top, 1, 1 - top)
    )


def charts(frame: Frame, look: Look) -> list[Chart]:
    runs, shown, lit = _runs(frame), _shown(frame), look.cue.value if look.cue else None
    part, curves = held_out_option(frame).chosen(look), shown.chosen(look)
    top, label = 0.9 - 0.085 * len(runs), None
    if classifies(frame):
        label = positive_option(frame).chosen(look)
        headers = {_("error"): -1, "P": 1, "R": 1, "F1": 1, "AUC": 1}
        figures = [_classification(run.frame, part, label) for run in runs]
    elif frame.problem.regression:
        headers = {"MSE": -1, "RMSE": -1, "MAE": -1, "R²": 1}
        figures = [_regression(run.frame, part) for run in runs]
    else:
        headers = {_("step"): 0, shown.choices[curves]: 0}
        figures = [_latest(run, curves) for run in runs]
    if part == "training":  # the closest fit to the training points is no winner
        headers = dict.fromkeys(headers, 0)
    table = _table(runs, headers, figures, top)
    if curves == "ranking":
        found = [(run.tone, _ranking(run.frame, part, label)) for run in runs]
        return [*overlaid([(t, c) for t, c in found if not isinstance(c, str)], lit, top), table]
    if curves == "error":
        name = "MSE" if frame.problem.regression else _("error rate")
        series = _error_series(frame, runs, part)
    else:
        name, series = shown.choices[curves], _own_series(runs, curves)
    return [_by_step(frame, series, name, lit, top, are_rates(frame, [curves])), table]
