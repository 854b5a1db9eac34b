"""Which rows each split holds out, the splits' errors, and the bootstrap's out-of-bag share."""

from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.evaluation.fitting import losses
from algorithms.resampling.estimates import Bootstrap
from algorithms.resampling.estimates_steps import name_of
from algorithms.resampling.judged import Judged
from explorer.scenes.frame import Frame
from explorer.scenes.general.refitting import error_name, sketch
from explorer.scenes.geometry import notch
from explorer.scenes.marks import Boxes, Dots, Mark, Path, Segments, Text
from explorer.scenes.view import Chart, Cue, Look, View
from explorer.scenes.wishes import Seek

_BLOCK, _MOST_COLUMNS = 10, 150


def _cue(frame: Frame, number: int) -> Cue:
    model: Judged = frame.model
    template, fields = name_of(model.splits, number)
    name, rows = frame.say(template, **fields), model.splits[number].test
    if number >= model.scored:
        return Cue(name, rows=rows)
    error = frame.error(model.ledger.errors[number])
    text = frame.say(N_("{name}: error {error}"), name=name, error=error)
    style: dict[str, Any] = {"tone": "accent", "width": 1.5, "dashed": True}
    return Cue(text, partial(sketch, frame, model.ledger.models[number], **style), rows=rows)


def _seek(frame: Frame, number: int) -> Seek | None:
    ends = frame.timeline.at_level(0, 1, frame.timeline.last)
    return Seek(ends[number]) if number < len(ends) else None


def _by_split(frame: Frame, marks: list[Mark], low: float, high: float, **style: Any) -> Chart:
    count = len(frame.model.splits)

    def nearest(at: Array) -> int:
        return notch(at, 1, count) - 1

    return Chart(
        (0.5 - 0.01 * count, 1.01 * count + 0.5, low, high),
        lambda _viewport: marks,
        whole_x=True,
        hover=lambda at, _viewport: _cue(frame, nearest(at)),
        press=lambda at, _viewport: _seek(frame, nearest(at)),
        **style,
    )


def _dots(model: Judged, heights: Array, label: str = "") -> list[Mark]:
    xy = np.column_stack([1 + np.arange(len(heights)), heights])
    size = 8 if len(model.splits) <= 30 else 5
    now = xy[:0] if model.current is None else xy[model.current : model.current + 1]
    return [Dots(xy, size, tone="ink", label=label), Dots(now, size + 9, "halo", tone="accent")]


def _errors_chart(frame: Frame) -> Chart:
    model: Judged = frame.model
    mean, std = frame.error(model.mean_error), frame.error(model.std_error)
    right = len(model.splits) + 0.5
    marks, title = list[Mark](), _("No split is scored yet")
    if mean is not None:
        marks.append(
            Segments(np.array([[0.5, mean, right, mean]]), tone="second", width=2, key="m")
        )
        title = frame.say(N_("Mean {mean}"), mean=mean)
    if mean is not None and std is not None:
        band = np.array([[0.5, right, mean - std, mean + std]])
        marks.append(Boxes(band, 0.14, width=0, tone="second", key="spread"))
        title = frame.say(N_("Mean {mean} (line) ± {std} (band)"), mean=mean, std=std)
    top = max(model.ledger.errors, default=0) or 0.1
    short = _("squared error") if frame.problem.regression else error_name(frame)
    style: dict[str, Any] = {
        "axes": (_("split"), short),
        "title": title,
        "percent": not frame.problem.regression,
        "place": (0, 0.44, 1, 0.56),
    }
    return _by_split(frame, marks + _dots(model, model.errors), -0.12 * top, 1.2 * top, **style)


def _cells(columns: Array, line: Array | int) -> Array:
    ones = np.ones(len(columns))
    return np.column_stack([columns, columns + 1, ones * (-line - 0.9), ones * (-line - 0.1)])


def _plan_chart(frame: Frame, look: Look) -> Chart:
    """A line for each of the splits near this one, and a column for each row, class by class."""
    model: Judged = frame.model
    splits, data = model.splits, frame.problem.given
    now = max(model.scored - 1, 0) if model.current is None else model.current
    group = splits.folds if splits.folds > 1 else len(splits)
    first = now - now % group % _BLOCK
    numbers = range(first, min(first + _BLOCK, now - now % group + group))

    def lay_out() -> tuple[Array, Array]:
        count = min(len(splits.rows), _MOST_COLUMNS)
        places = np.arange(count) * len(splits.rows) // count
        held = np.array([splits.counts(t)[places] == 0 for t in numbers])
        turn = np.where(held.any(axis=0), held.argmax(axis=0), _BLOCK) * (splits.folds > 1)
        strata = data.y[splits.rows[places]] * bool(len(data.classes))
        order = np.lexsort((turn, strata) if splits.folds < len(splits.rows) else (places,))
        return splits.rows[places[order]], held[:, order]

    rows, held = frame.once_a_run("plan", first, lay_out)
    kinds = data.y[rows] if len(data.classes) else np.zeros(len(rows))
    tones, width = frame.tones_of(data.classes) or [0], len(rows)
    marks, wrong = list[Mark](), [np.empty((0, 2))]
    for k, tone in enumerate(tones):
        for out, fill in ((False, 0.14), (True, 0.85)):
            lines, columns = np.nonzero((kinds == k) & (held == out))
            marks.append(Boxes(_cells(columns, lines), fill, width=0, tone=tone))
    for line, t in enumerate(numbers):
        if t < model.scored and len(data.classes):
            test = splits[t].test
            missed = np.isin(rows, test[losses(data, test, model.ledger.predictions[t]) > 0])
            wrong.append(_cells(np.flatnonzero(missed), line).reshape(-1, 2, 2).mean(axis=2))
        if len(numbers) <= 6 or line in (0, len(numbers) - 1):
            marks.append(Text((0, -line - 0.5), str(t + 1), (-1, 0), 4, tone="soft", scale=0.85))
        if t == model.current:
            box = np.array([[0, width, -line - 1, -line]])
            marks.append(Boxes(box, tone="accent", width=1.8, key="split"))
    if len(data.classes):
        marks.append(Dots(np.vstack(wrong), 5, tone="ink"))
    for column in np.flatnonzero(frame.problem.rows[rows] == look.row):
        marks.append(Boxes(np.array([[column, column + 1, -len(numbers), 0]]), tone="second"))

    def under(at: Array) -> tuple[int, int]:
        line = int(np.clip(-at[1], 0, len(numbers) - 1))
        return numbers[line], int(rows[int(np.clip(at[0], 0, width - 1))])

    title = _("Solid: held out. Dot: a mistake") if len(data.classes) else _("Solid: held out")
    return Chart(
        (-0.08 * width, 1.01 * width, -len(numbers) - 0.15, 0.15),
        lambda _viewport: marks,
        title=_("{marks} (a sample)").format(marks=title) if width < len(splits.rows) else title,
        hover=lambda at, _viewport: _cue(frame, under(at)[0]),
        press=lambda at, _viewport: _seek(frame, under(at)[0]),
        place=(0, 0, 1, 0.44),
    )


class Folds(View):
    title = N_("Splits")
    rank = 5

    def offers(self, frame: Frame) -> bool:
        return isinstance(frame.model, Judged)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        return [_plan_chart(frame, look), _errors_chart(frame)]


class MissedShare(View):
    title = N_("Out of bag")
    rank = 6

    def offers(self, frame: Frame) -> bool:
        return isinstance(frame.training.learner, Bootstrap)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        model: Judged = frame.model
        shares, points, count = model.held_out_shares, len(model.splits.rows), len(model.splits)
        numbers, expected = 1 + np.arange(len(shares)), (1 - 1 / points) ** points
        running = np.column_stack([numbers, shares.cumsum() / numbers])
        exact = frame.say(
            "(1 − 1/{points}){points:power} = {share:percent}", points=points, share=expected
        )
        marks = [
            Segments(
                np.array([[0, 1 / np.e, 2 * count, 1 / np.e]]), tone="soft", label="1/e = 36.8%"
            ),
            Segments(
                np.array([[0, expected, 2 * count, expected]]),
                tone="soft",
                dashed=True,
                label=exact,
            ),
            *_dots(model, shares, _("one sample")),
            Path(running, tone="second", width=2.2, label=_("mean so far")),
        ]
        reach = 1.2 * np.abs(np.append(model.ledger.shares, expected - 0.01) - 1 / np.e).max()
        title = _("No split is scored yet")
        if len(shares):
            title = frame.say(N_("On average {share:percent} are never drawn"), share=shares.mean())
        style: dict[str, Any] = {
            "axes": (_("sample"), _("share out of bag")),
            "title": title,
            "percent": True,
            "legend_rows": 2,
        }
        return [_by_split(frame, marks, 1 / np.e - reach, 1 / np.e + reach, **style)]


VIEWS = [Folds(), MissedShare()]
