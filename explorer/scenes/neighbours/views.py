"""One prediction, neighbour by neighbour, and the error for each choice of k."""

from dataclasses import replace

import numpy as np

from algorithms import Step
from algorithms.core.arrays import Array, drawn_from
from algorithms.core.i18n import N_, _
from algorithms.core.wording import number
from algorithms.neighbours.knn import KNN, leave_one_out
from algorithms.neighbours.knn_steps import PSEUDOCODE, explain
from algorithms.neighbours.model import Neighbours, NeighbourVote
from explorer.document.timeline import Timeline
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Viewport, fit, notch
from explorer.scenes.marks import Boxes, Dots, Mark, Path, Segments, Text
from explorer.scenes.neighbours.plane import ball, ground
from explorer.scenes.tables import Cell, Row, clipped, table_chart
from explorer.scenes.view import Chart, Cue, Draw, Look, Place, Secondary, View
from explorer.scenes.wishes import Adjust, Seek

_MOST_BARS = 6
_MOST_JUDGED = 2000
_USUAL_K = 30


def _asked(frame: Frame, look: Look) -> Array:
    """Until the user asks about a place, the middle of the data stands in."""
    sample = look.sample(frame)
    if sample is not None:
        return np.asarray(sample, float)[0]
    mean, variance = frame.data.moments
    return np.where(np.abs(mean) < 1e-12 * np.sqrt(variance), 0.0, mean)  # not 2e-16


def _tally_chart(frame: Frame, step: Step, place: Place) -> Chart:
    """A bar for each class, built from its neighbours' votes."""
    detail, found = step.detail, len(step.focus)
    weights, classes = detail["weights"], frame.data.y[detail["rows"]]
    final = np.bincount(classes, weights, len(frame.data.classes))
    shown = np.sort(np.argsort(-final, kind="stable")[:_MOST_BARS]).tolist()
    winner = step.values.get("winner")
    if winner is not None and winner not in shown:
        shown[-1] = winner

    def draw(viewport: Viewport) -> list[Mark]:
        marks: list[Mark] = []
        for slot, c in enumerate(shown):
            ends = np.append(0, weights[:found][classes[:found] == c].cumsum())
            top = (
                viewport.y1
                - (24 + slot * min(44, (viewport.height - 6) / len(shown))) * viewport.pixel[1]
            )
            gap = np.diff(ends) > 5 * viewport.pixel[0]
            blocks = np.column_stack(
                [
                    ends[:-1],
                    ends[1:] - gap * 2 * viewport.pixel[0],
                    np.tile([top - 15 * viewport.pixel[1], top], (len(gap), 1)),
                ]
            )
            name = clipped(frame.class_name(c), viewport.width - 70) + " ✓" * (c == winner)
            marks += [
                Boxes(
                    np.array([[0, final.max(), top - 15 * viewport.pixel[1], top]]),
                    0.08,
                    width=0,
                    tone="soft",
                ),
                Boxes(blocks, 0.85, width=0, tone=frame.tones[c]),
                Text((0, top), name, (1, 1), bold=c == winner),
                Text((final.max(), top), number(ends.item(-1)), (-1, 1), bold=c == winner),
            ]
        return marks

    most, title = (
        float(final.max()),
        _("Votes") if len(shown) == len(final) else _("Leading classes"),
    )
    return Chart((-0.02 * most, 1.02 * most, 0, 1), draw, title=title, place=place)


def _mean_chart(frame: Frame, step: Step, place: Place) -> Chart:
    """The neighbours' targets, and their mean as each joins."""
    detail, found = step.detail, len(step.focus)
    weights, targets = detail["weights"], frame.data.y[detail["rows"]]
    xy = np.column_stack([np.arange(len(targets)) + 1, targets])
    running = np.column_stack([xy[:, 0], (weights * targets).cumsum() / weights.cumsum()])[:found]
    marks: list[Mark] = [
        Dots(xy[found:], 7, "hollow", tone="faint"),
        Path(running, tone="accent", width=2, label=_("mean so far")),
        Dots(xy[:found], 4 + 5 * np.sqrt(weights[:found] / weights.max()), tone=0),
        Dots(running[-1:], 8, tone="accent", key="mean"),
    ]
    bounds = (0.3, len(xy) + 0.7, *fit(xy)[2:])
    return Chart(
        bounds,
        lambda _viewport: marks,
        (_("neighbour"), _("target")),
        whole_x=True,
        legend_rows=1,
        place=place,
    )


def _list_chart(frame: Frame, step: Step, place: Place) -> Chart:
    detail, found, model = step.detail, len(step.focus), frame.member
    rows, weighed = detail["rows"], model.by_distance or frame.data.weighted
    newest = found - 1 if step.kind == "neighbour" else None

    def row(j: int) -> Row:
        y = frame.data.y[rows[j]]
        voting = isinstance(model, NeighbourVote)
        cells: list[Cell | str] = [
            str(frame.problem.names.row(rows[j])),
            number(detail["distances"][j]),
            Cell(clipped(frame.class_name(y), 66), symbol=frame.tones[y]) if voting else number(y),
        ]
        return Row(
            cells + [number(detail["weights"][j])] * weighed,
            "accent" if j == newest else None,
            j >= found,
        )

    return table_chart(
        [_("point"), "d", "y", *["w"] * weighed],
        len(rows),
        row,
        follow=newest,
        hover=lambda j, _column: Cue(
            frame.say(N_("neighbour {rank}"), rank=j + 1), rows=rows[j : j + 1]
        ),
        press=lambda j, _column: Seek(j + 1, secondary=True),
        place=place,
    )


class NearestNeighbours(View):
    title = N_("Neighbours")
    rank = 10
    shows = Neighbours

    def _timeline(self, frame: Frame, look: Look) -> Timeline:
        x = _asked(frame, look)

        def build() -> Timeline:
            names = [frame.class_name(c) for c in range(len(frame.data.groups))]
            return Timeline.whole(explain(frame.member, x, names))

        return frame.once("prediction", x.tobytes(), build)

    def secondary(self, frame: Frame, look: Look) -> Secondary:
        timeline = self._timeline(frame, look)
        return Secondary(
            _("Prediction"),
            timeline,
            PSEUDOCODE,
            {"radius": N_("radius")},
            place_of=lambda step: np.inf if step == timeline.last else step,
            leads=not frame.step.path,
        )

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        step = self._timeline(frame, look).steps[look.secondary]
        outcome = _tally_chart if isinstance(frame.member, NeighbourVote) else _mean_chart
        split = 0.62 if frame.member.by_distance else 0.52
        listed = _list_chart(frame, step, (0, 0, split, 1))
        title = (
            _("Nearest to the middle of the data")
            if look.sample(frame) is None
            else _("Nearest to the probe")
        )
        return [replace(listed, title=title), outcome(frame, step, (split, 0, 1 - split, 1))]

    def plane(self, frame: Frame, look: Look) -> Draw:
        step = self._timeline(frame, look).steps[look.secondary]
        x, radius, whole = step.detail["x"], step.scores["radius"], step.kind == "converged"
        return lambda viewport: (
            ground(frame, viewport) + ball(frame, viewport, x, radius, step.focus, whole)
        )


class ChooseNeighbours(View):
    title = N_("Choose k")

    def offers(self, frame: Frame) -> bool:
        return isinstance(frame.training.learner, KNN)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        model, rows = frame.model, frame.data.active
        most = min(len(rows) - 1, max(_USUAL_K, min(2 * model.k, 100)))
        if most < 1:
            raise Unavailable(_("Leaving one point out needs at least two. Add more."))
        title = _("Each point, predicted from the others")
        if len(rows) > _MOST_JUDGED:
            rows = drawn_from(rows, _MOST_JUDGED)
            title = _("A sample of points, each predicted from the others")
        errors = frame.slowly("leave one out", None, lambda: leave_one_out(model, rows, most))
        xy, best = np.column_stack([np.arange(most) + 1, errors]), int(errors.argmin())
        top, regression = 1.15 * float(errors.max() or 1), frame.problem.regression
        marks: list[Mark] = [
            Segments(np.array([[model.k, 0, model.k, top]]), tone="accent", label=f"k = {model.k}"),
            Path(xy, width=1.5),
            Dots(xy, 5),
            Dots(
                xy[[best]],
                13,
                "halo",
                tone="accent",
                label=frame.say(N_("least, at k = {k}"), k=best + 1),
            ),
        ]

        def under(at: Array) -> int:
            return notch(at, 1, most)

        def hover(at: Array, _viewport: Viewport) -> Cue:
            template = N_("k = {k}: error {error}. Click to use it.")
            return Cue(frame.say(template, k=under(at), error=frame.error(errors[under(at) - 1])))

        axes = "k", _("leave-one-out MSE") if regression else _("leave-one-out error")
        return [
            Chart(
                (0, most + 1, -0.04 * top, top),
                lambda _viewport: marks,
                axes,
                title,
                whole_x=True,
                percent=not regression,
                legend_rows=1,
                hover=hover,
                press=lambda at, _viewport: Adjust({"n_neighbors": under(at)}),
            )
        ]


VIEWS = [NearestNeighbours(), ChooseNeighbours()]
