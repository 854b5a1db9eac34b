"""Any regressor's errors: the usual measures, a residual plot and a histogram."""

from typing import NamedTuple

import numpy as np

from algorithms import Model
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _, pgettext
from algorithms.core.jobs import Job
from algorithms.core.wording import number
from algorithms.evaluation.regression import Errors, regression_errors
from explorer.scenes.frame import Frame
from explorer.scenes.general.judged import answers, part_option, rows_in
from explorer.scenes.general.point_charts import Plotted, pointing_at
from explorer.scenes.geometry import Viewport, extent_of
from explorer.scenes.marks import Boxes, Mark, Text
from explorer.scenes.tables import clipped
from explorer.scenes.view import Chart, Control, Cue, Look, Option, View
from explorer.scenes.workings import thinned

_STRIP = 0.17
_SPLIT = 0.72
_MOST_CHOICES = 30


class Judged(NamedTuple):
    """The whole model on some of the table's rows."""

    rows: Array
    true: Array
    predicted: Array
    residuals: Array
    errors: Errors

    def sample(self, look: Look) -> tuple[Array, str]:
        """Positions of few enough rows to draw, with the worst two and the one asked about."""
        picked, label = thinned(np.arange(len(self.rows)), _("residual"))
        if len(picked) < len(self.rows):
            extremes = self.residuals.argmin(), self.residuals.argmax()
            picked = np.union1d(picked, [*extremes, *np.flatnonzero(self.rows == (look.row or 0))])
        return picked, label

    def plotted(self, frame: Frame, picked: Array, x: Array, y: Array) -> Plotted:
        def describe(k: int) -> str:
            true, predicted = self.true[picked[k]], self.predicted[picked[k]]
            return frame.say(
                "y − ŷ = {y} − {p:factor} = {r}", y=true, p=predicted, r=true - predicted
            )

        return Plotted(frame, self.rows[picked], np.column_stack([x, y]), describe)

    @property
    def reach(self) -> float:
        """Of an axis of residuals. Mere rounding errors are not blown up to fill it."""
        return float(max(np.abs(self.residuals).max(), 1e-9 * np.abs(self.true).max())) or 1.0


def is_regressor(frame: Frame) -> bool:
    return frame.problem.regression and isinstance(frame.model, Model)


def judged(frame: Frame, part: str = "training", target: int = 0) -> Judged:
    def work() -> Job[Judged]:
        rows = rows_in(frame.problem, part)
        called = yield from answers(frame, rows, frame.model.predict)
        true, predicted = (
            np.reshape(values, (len(rows), -1))[:, target]
            for values in (frame.problem.outputs(rows), called)
        )
        predicted = np.clip(predicted, -1e100, 1e100)
        residuals = true - predicted
        residuals[np.abs(residuals) < 1e-14 * np.abs(true).max()] = 0
        errors = regression_errors(true, np.where(residuals, predicted, true))
        return Judged(rows, true, predicted, residuals, errors)

    return frame.slowly("residuals", (frame.index, part, target), work)


def _measures(errors: Errors) -> Chart:
    marks: list[Mark] = []
    for k, (name, value) in enumerate(zip(("MSE", "RMSE", "MAE", "R²"), errors, strict=True)):
        marks += [
            Text((k + 0.5, 0.78), name, tone="soft", scale=0.9, loose=True),
            Text((k + 0.5, 0.34), number(value), bold=True, scale=1.15, loose=True),
        ]
    return Chart((0, 4, 0, 1), lambda _viewport: marks, place=(0, 0, 1, _STRIP))


def _histogram(frame: Frame, look: Look, result: Judged) -> Chart:
    """On its side, so that it shares the plot's axis."""
    bins = 2 * int(np.clip(len(result.rows) ** 0.5, 3, 15)) + 1
    edges = np.linspace(-result.reach, result.reach, bins + 1)
    which = np.minimum((result.residuals - edges[0]) * (bins / 2 / edges[-1]), bins - 1).astype(int)
    counts, gap = np.bincount(which, minlength=bins), (edges[1] - edges[0]) / 16
    bars = np.column_stack([0 * counts, counts, edges[:-1] + gap, edges[1:] - gap])
    asked = which[result.rows == look.row] if look.row is not None else which[:0]

    def draw(viewport: Viewport) -> list[Mark]:
        return [
            viewport.level(),
            Boxes(bars, 0.55, width=0, tone=0, key="bars"),
            Boxes(bars[asked], 0.8, width=0, tone="second"),
        ]

    def hover(at: Array, _viewport: Viewport) -> Cue | None:
        if not 0 <= (k := int(edges.searchsorted(at[1])) - 1) < bins or not counts[k]:
            return None
        text = N_("{count:points} from {low} to {high}")
        said = frame.say(text, count=int(counts[k]), low=edges[k], high=edges[k + 1])
        return pointing_at(frame, result.rows[which == k], said)

    bounds = 0, 1.1 * counts.max(), -1.12 * result.reach, 1.12 * result.reach
    place = _SPLIT, _STRIP, 1 - _SPLIT, 1 - _STRIP
    return Chart(
        bounds, draw, (pgettext("how many", "points"), ""), whole_x=True, hover=hover, place=place
    )


class Residuals(View):
    title = N_("Residuals")
    rank = 55

    def offers(self, frame: Frame) -> bool:
        return is_regressor(frame)

    def _options(self, frame: Frame) -> list[Option]:
        problem, columns = frame.problem, frame.problem.dataset.columns
        across = {-1: _("Against ŷ")} | {
            k: _("Against {column}").format(column=clipped(columns[k].name, 70))
            for k in problem.features[:_MOST_CHOICES]
            if columns[k].numeric and not columns[k].missing.any()
        }
        targets = {k: clipped(columns[c].name, 70) for k, c in enumerate(problem.targets)}
        return [
            part_option(frame),
            Option("against", _("Horizontal axis"), across),
            Option("target", _("Target"), targets),
        ]

    def controls(self, frame: Frame, look: Look) -> list[Control]:
        return [option for option in self._options(frame) if len(option.choices) > 1]

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        part, against, target = (option.chosen(look) for option in self._options(frame))
        result = judged(frame, part, target)
        picked, label = result.sample(look)
        x, name = result.predicted[picked], _("prediction ŷ")
        if against >= 0:
            column = frame.problem.dataset.columns[against]
            x, name = column.cells[result.rows[picked]], clipped(column.name, 200)
        points = result.plotted(frame, picked, x, result.residuals[picked])

        def draw(viewport: Viewport) -> list[Mark]:
            marks = [viewport.level(), points.dots(tone=0, key="residuals"), *points.lit(look)]
            if len(picked) < len(result.rows):
                marks.append(Text(viewport.at(0.01, 1), label, (1, -1), tone="soft", scale=0.9))
            return marks

        span = x if np.ptp(x) > 1e-12 * np.abs(x).max() else np.append(x, result.true[picked])
        bounds = (
            *extent_of(span, 0.06),
            -1.12 * result.reach,
            1.12 * result.reach,
        )
        plot = Chart(
            bounds,
            draw,
            (name, _("residual y − ŷ")),
            hover=points.hover,
            press=points.press,
            place=(0, _STRIP, _SPLIT, 1 - _STRIP),
        )
        return [plot, _histogram(frame, look, result), _measures(result.errors)]


VIEWS = [Residuals()]
