"""On generated data: the best boundary there can be, and how far any classifier falls short."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms import Classifier
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job
from algorithms.core.wording import Rate, number
from explorer.document.generators import Recipe
from explorer.document.truth import Truth
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Boxes, Contours, Field, Grid, Group, Mark, Segments, Text, Tone
from explorer.scenes.regions import lead_of, regions, sample
from explorer.scenes.view import Chart, Cue, Draw, Look, View


class _Optimum(NamedTuple):
    """What no step changes, with the plane's own axes."""

    truth: Truth
    best: Array
    error: float
    peopled: Array
    """The cells in which a point is at all likely."""
    edges: list[Contours]
    picture: Group
    reach: float
    """Nearly every point lies within this of the origin, along each axis."""


_latest: dict[tuple[Recipe, bool], _Optimum] = {}
"""It outlasts a training, so that the view does not blink while a parameter is dragged."""


def _work_out(recipe: Recipe, swapped: bool) -> Job[_Optimum]:
    truth = yield from Truth.of(recipe)
    if swapped:
        truth = Truth(truth.axis, truth.logs.swapaxes(1, 2), truth.masses.swapaxes(1, 2))
    grid, best, edges = Grid(truth.axis, truth.axis), truth.best, []
    for k in range(1, len(truth.logs)):  # the first class's edges are all some other's too
        lead = lead_of(truth.logs, k)
        label = _("best possible boundary")
        edges.append(Contours(grid, lead, [0.0], tone="second", width=2, label=label, front=True))
        yield
    density = truth.masses.sum(axis=0)
    depth = np.sqrt(density / density.max())
    field = Field(grid, depth, list(range(len(truth.logs))), best.astype(np.uint8), depth=4)
    picture = Group([field, *(replace(edge, width=1.2, label="") for edge in edges)], still=True)
    reach = np.abs(truth.axis[(np.maximum(depth, depth.T) > 0.1).any(axis=0)]).max()
    return _Optimum(truth, best, truth.error(best), depth > 0.04, edges, picture, float(reach))


def _optimum(frame: Frame) -> _Optimum:
    recipe, swapped = frame.problem.source, frame.problem.features[0] > frame.problem.features[1]
    assert isinstance(recipe, Recipe)
    if (recipe, swapped) not in _latest:
        found = frame.slowly("optimum", None, lambda: _work_out(recipe, swapped))
        _latest.clear()
        _latest[recipe, swapped] = found
    return _latest[recipe, swapped]


def _verdicts(frame: Frame, axis: Array) -> Array:
    """The model's class for each of the truth's cells. A costly model's scores are interpolated."""
    square = Viewport(axis[0], axis[-1], axis[0], axis[-1], 1, 1)
    scores = sample(frame.model, square.in_units(frame.units))[1]
    if (cells := len(scores)) != len(axis):
        places = np.linspace(0, cells - 1, len(axis))[:, None]
        blend = np.maximum(1 - np.abs(places - np.arange(cells)), 0)
        scores = (blend @ scores.T @ blend.T).T
    slots = np.array(frame.tones_of(frame.model.classes))
    return slots.take((scores > 0) * 1 if scores.ndim == 2 else scores.argmax(axis=2))


def _judged(frame: Frame) -> tuple[Array, float]:
    truth = _optimum(frame).truth

    def judge() -> tuple[Array, float]:
        verdicts = _verdicts(frame, truth.axis)
        return verdicts, truth.error(verdicts)

    return frame.once("true error", None, judge)


def _runs(cells: Array, axis: Array) -> Array:
    """The true cells of a grid as boxes, one for each unbroken run in a row."""
    rows, columns = np.nonzero(np.diff(cells, prepend=False, append=False))
    edges = np.append(axis, 2 * axis[-1] - axis[-2]) - (axis[1] - axis[0]) / 2
    return edges[np.column_stack([columns[::2], columns[1::2], rows[::2], rows[::2] + 1])]


def _percent(share: float) -> str:
    """No closer than the grid can tell."""
    return number(Rate(round(share, 3)))


def _errors_chart(least: float, actual: float) -> Chart:
    top = max(actual, 0.25)  # a fixed scale, so that a small error looks small
    bars: list[tuple[float, float, float, Tone, str]] = [
        (0, 0, least, "second", _("unavoidable")),
        (1, 0, least, "second", ""),
        (1, least, actual, "accent", _("excess")),
    ]
    marks: list[Mark] = [
        Boxes(
            np.array([[x - 0.3, x + 0.3, low, high]]),
            0.7,
            width=0,
            tone=tone,
            label=label,
            key=f"bar {k}",
        )
        for k, (x, low, high, tone, label) in enumerate(bars)
    ]
    marks.append(Segments(np.array([[-0.5, 0, 1.5, 0]]), tone="faint"))
    for x, (name, error) in enumerate(((_("Bayes error"), least), (_("this model"), actual))):
        marks += [
            Text((x, error), _percent(error), (0, 1), 2, bold=True),
            Text((x, 0), name, (0, -1), 2, scale=0.9, tone="soft"),
        ]
    notes = (
        _("Where the classes overlap,\nevery rule makes mistakes."),
        _("Its error on endlessly\nmany new points."),
    )
    return Chart(
        (-0.55, 1.55, -0.14 * top, 1.16 * top),
        lambda _viewport: marks,
        title=_("Error on new points"),
        legend_rows=2,
        hover=lambda at, _viewport: Cue(notes[int(at[0] > 0.5)]),
        place=(0.56, 0, 0.44, 1),
    )


class BayesOptimum(View):
    title = N_("Optimum")
    rank = 95

    def offers(self, frame: Frame) -> bool:
        source = frame.problem.source
        generated = isinstance(source, Recipe) and source.task == "classification"
        return generated and frame.problem.on_plane and isinstance(frame.model, Classifier)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        optimum, (x, y) = _optimum(frame), frame.problem.points.axis_names
        truth, names = optimum.truth, frame.problem.points.class_names

        def hover(at: Array, _viewport: Viewport) -> Cue:
            column, row = np.abs(truth.axis - at[:, None]).argmin(axis=1)
            logs = truth.logs[:, row, column]
            k, share = int(logs.argmax()), float(np.exp(logs.max() - np.logaddexp.reduce(logs)))
            return Cue(f"P({names[k]} | x) ≈ {share:.2f}" if k < len(names) else "")

        densities = Chart(
            (-optimum.reach, optimum.reach) * 2,
            lambda _viewport: [optimum.picture],
            (x, y),
            _("Where the points come from"),
            equal=1,
            hover=hover,
            place=(0, 0, 0.56, 1),
        )
        return [densities, _errors_chart(optimum.error, _judged(frame)[1])]

    def plane(self, frame: Frame, look: Look) -> Draw:
        optimum = _optimum(frame)
        boxes = _runs((_judged(frame)[0] != optimum.best) & optimum.peopled, optimum.truth.axis)
        differs = Boxes(boxes, 0.25, width=0, tone="accent", label=_("where the excess is made"))
        marks: list[Mark] = [differs, *optimum.edges]
        mean, scale = frame.units or (np.zeros(2), np.ones(2))
        overlay = Group(marks, (-mean / scale, 1 / scale))  # back to the plane's own units

        def draw(viewport: Viewport) -> list[Mark]:
            own = regions(frame.model, viewport, frame.tones_of(frame.model.classes))
            return [*own, overlay]

        return lambda viewport: frame.once("optimum", viewport, lambda: draw(viewport))


VIEWS = [BayesOptimum()]
