"""The learner's rows as points in a chart of their own, and a projection as the plane's data."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.wording import subscript
from explorer.document.column import Column
from explorer.document.dataset import Dataset
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Bounds, Viewport
from explorer.scenes.marks import Cloud, Dots, Group, Mark, Shade, Tone
from explorer.scenes.plane import MOST_SYMBOLS
from explorer.scenes.tables import clipped
from explorer.scenes.view import Action, Chart, Cue, Draw, Look
from explorer.scenes.wishes import Load, Select
from explorer.scenes.workings import MOST_MARKS, asked_row, point_size

_MOST_NAMED = 8


class Colouring(NamedTuple):
    kinds: Array
    """For each of the learner's rows, a position in the other two; −1 is the last."""
    tones: Sequence[Tone]
    names: Sequence[str]


def by_target(frame: Frame) -> Colouring:
    """The learner never saw it, so any pattern in the colours is one that it found."""
    points, rows, target = frame.problem.points, frame.problem.rows, frame.problem.dataset.target
    if points.classes is not None:
        names = points.class_names
        return Colouring(
            points.label[rows], [*range(len(names)), "faint"], [*names, _("no target")]
        )
    if target is None or not target.numeric:
        return Colouring(np.zeros(len(rows), np.int8), [0], [_("point")])
    kinds = np.fmax(np.rint(3 * points.shade(target.cells[rows]) + 3), -1).astype(np.int8)
    low, high = (frame.say("{name} = {end}", name=target.name, end=end) for end in points.span)
    shades = [Shade(k / 3) for k in range(-3, 4)]
    return Colouring(kinds, [*shades, "faint"], [low, *[""] * 5, high, _("no target")])


def pair_of(places: Array) -> Array:
    """The first two columns, with zeros for any that is missing."""
    return (
        places[:, :2] if places.shape[1] > 1 else np.column_stack([places, np.zeros(len(places))])
    )


def _dots(xy: Array, colouring: Colouring, small: bool) -> Group:
    kinds, tones, names = colouring
    size, binned = max(4, point_size(len(xy)) - 3 * small), len(xy) > MOST_SYMBOLS
    marks: list[Mark] = [Cloud(xy, kinds % len(tones), tones, np.zeros(1, bool))] if binned else []
    for rank, k in enumerate((np.flatnonzero(np.bincount(kinds + 1)) - 1).tolist()):
        label = clipped(names[k], 150) if rank < _MOST_NAMED and not small else ""
        marks.append(
            Dots(
                xy[:0] if binned else xy[kinds == k],
                size,
                tone=tones[k],
                label=label,
                key=f"kind {k}",
            )
        )
    return Group(marks, still=binned, key="" if binned else "points")


def scatter_chart(
    frame: Frame,
    look: Look,
    xy: Array,
    colouring: Colouring,
    bounds: Bounds,
    axes: tuple[str, str],
    title: str,
    under: Draw = lambda _viewport: (),
    over: Draw = lambda _viewport: (),
    small: bool = False,
) -> Chart:
    """A ``small`` one is beside the plane, whose legend names the colours."""
    points = frame.once("scatter", (axes, small), lambda: _dots(xy, colouring, small))
    lit = [] if (row := asked_row(frame, look)) is None else [row]
    if look.cue and look.cue.rows is not None:
        lit += look.cue.rows[:MOST_MARKS].tolist()
    halo = Dots(xy[lit], point_size(len(xy)) + 8, "halo", tone="second", key="lit")

    def hover(at: Array, viewport: Viewport) -> Cue | None:
        if (i := viewport.nearest(xy, at)) is None:
            return None
        text = frame.say(N_("point {row:row} at ({x}, {y})"), row=i, x=xy[i, 0], y=xy[i, 1])
        return Cue(text, rows=np.array([i]))

    def press(at: Array, viewport: Viewport) -> Select:
        i = viewport.nearest(xy, at)
        return Select(None if i is None else int(frame.problem.rows[i]))

    return Chart(
        bounds,
        lambda viewport: [*under(viewport), points, *over(viewport), halo],
        axes,
        title,
        equal=1 if axes[1] else None,
        legend_rows=1 if small else 3,
        hover=hover,
        press=press,
    )


def _projected(frame: Frame, letter: str) -> Dataset:
    """Held-out rows are placed by the finished model, which has not seen them."""
    problem, model = frame.problem, frame.timeline.steps[-1].model
    dataset, trained = problem.dataset, model.embedding
    places = np.full((len(dataset), trained.shape[1]), np.nan)
    places[problem.rows] = trained
    if len(others := np.flatnonzero(problem.predictable & np.isnan(places[:, 0]))):
        places[others] = model.transform(problem.inputs(others))
    new = [Column(letter + subscript(k + 1), cells) for k, cells in enumerate(places.T)]
    kept = [k for k in range(len(dataset.columns)) if k not in problem.features]
    old = [dataset.columns[k].but(used=k in dataset.targets) for k in kept]
    targets = tuple(len(new) + kept.index(k) for k in dataset.targets)
    title = _("{data}, by {learner}").format(data=dataset.title, learner=_(frame.learner.title))
    return Dataset(
        (*new, *old),
        dataset.part,
        targets,
        shares=dataset.shares,
        title=title if dataset.title else "",
        credit=dataset.credit,
    ).with_both_axes()


def load_action(frame: Frame, letter: str) -> Action:
    ready = frame.timeline.done and not frame.training.failure
    return Action(
        "load",
        _("Use as the data"),
        (lambda: Load(_projected(frame, letter))) if ready else None,
        _(
            "Put the finished projection on the plane, for any learner to train on. Undo brings"
            " the table back."
        ),
    )
