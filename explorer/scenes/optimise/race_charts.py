"""A race as paths on a map, as loss curves, and as a table."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from algorithms import Step
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.punctuation import labelled
from algorithms.core.wording import number
from algorithms.optimise.race import RACERS, Standings
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Bounds, Viewport, fit, notch
from explorer.scenes.marks import Dots, Mark, Path, Text, Tone
from explorer.scenes.optimise.terrain import Sheet, sets_start
from explorer.scenes.tables import Cell, Row, table_chart
from explorer.scenes.view import Chart, Cue, Look
from explorer.scenes.wishes import Adjust, Seek

TONES: dict[str, Tone] = {
    "gd": "ink",
    "sgd": 3,
    "minibatch": 7,
    "momentum": 0,
    "nesterov": 1,
    "adam": 2,
    "newton": "second",
}
_STATES = {"moving": N_("moving"), "resting": N_("at rest"), "diverged": N_("diverged")}
_PLACES = {"least": N_("least loss"), "local": N_("local minimum"), "saddle": N_("saddle")}


class Course(NamedTuple):
    """A whole race, with a row for each racer and a column for each update."""

    solvers: list[str]
    paths: Array
    losses: Array

    @classmethod
    def of(cls, steps: Sequence[Step]) -> "Course":
        laps = [step.model.racers for step in steps if step.kind != "converged"]
        paths = np.array([[racer.weights for racer in lap] for lap in laps]).swapaxes(0, 1)
        losses = np.array([[racer.loss for racer in lap] for lap in laps]).T
        return cls([racer.solver for racer in laps[0]], paths, losses)

    def style(self, k: int, look: Look) -> dict[str, Any]:
        """The racer that is pointed at stands out in every view."""
        solver, lit = self.solvers[k], look.cue.value if look.cue else None
        dim = isinstance(lit, str) and lit in self.solvers and lit != solver
        return {"tone": TONES[solver], "opacity": 0.2 if dim else 1.0}

    def trails(self, lines: Array, now: Standings, look: Look) -> list[Mark]:
        marks: list[Mark] = []
        for k, (solver, line) in enumerate(
            zip(self.solvers, lines[:, : now.step + 1], strict=True)
        ):
            style = self.style(k, look)
            marks.insert(k, Path(line, width=1.6, label=_(RACERS[solver]), **style))
            marks.append(Dots(line[-1:], 9, key=solver, **style))
        return marks


def _describe(now: Standings, k: int) -> Cue:
    racer = now.racers[k]
    return Cue(labelled(_(RACERS[racer.solver]), f"J = {number(racer.loss)}"), value=racer.solver)


def map_chart(
    course: Course, now: Standings, sheet: Sheet, bounds: Bounds, frame: Frame, look: Look
) -> Chart:
    paths = sheet.flat(course.paths)
    level_places = getattr(sheet.objective, "level_places", ())
    starts = sets_start(frame)

    def draw(viewport: Viewport) -> list[Mark]:
        key = viewport, tuple(course.solvers), frame.step.path
        marks: list[Mark] = [
            frame.once_a_run(
                "race terrain",
                key,
                lambda: sheet.terrain(viewport, 20 if level_places else 10),
            )
        ]
        return [
            *marks,
            *(Dots(at[None], 9, "cross") for at, _kind in level_places),
            *course.trails(paths, now, look),
            *(Text(at, _(_PLACES[kind]), (0, -1), 30, boxed=True) for at, kind in level_places),
            Dots(paths[0, :1], 9, "hollow", label=_("start")),
        ]

    def hover(at: Array, viewport: Viewport) -> Cue:
        apart = np.abs((paths[:, : now.step + 1] - at) / viewport.pixel).max(axis=2).min(axis=1)
        if apart.min() < 6:
            return _describe(now, int(apart.argmin()))
        w = sheet.under(at, viewport)
        return Cue(frame.say("θ = {w}\nJ = {loss}", w=w, loss=sheet.objective.loss(w)))

    def press(at: Array, viewport: Viewport) -> Adjust:
        return Adjust({"init": sheet.under(at, viewport)})

    return Chart(
        bounds,
        draw,
        sheet.axes,
        equal=1,
        legend_rows=3,
        zoomable=True,
        hover=hover,
        press=press if starts else None,
    )


def loss_chart(course: Course, now: Standings, floor: float, look: Look, secondary: bool) -> Chart:
    """How far each racer is above ``floor``, on a logarithmic scale."""
    first = (course.losses[0, 0] - floor) or 1.0
    heights = np.log10(np.clip(course.losses - floor, 1e-8 * first, 1e3 * first))
    lines = np.stack(np.broadcast_arrays(np.arange(heights.shape[1]), heights), axis=2)

    def draw(viewport: Viewport) -> list[Mark]:
        rule = viewport.upright(now.step, tone="accent", key="now")
        ahead = [
            Path(line, tone=TONES[s], opacity=0.15)
            for s, line in zip(course.solvers, lines, strict=True)
        ]
        return [rule, *ahead, *course.trails(lines, now, look)]

    def nearest(at: Array) -> int:
        return notch(at, 0, heights.shape[1] - 1)

    def hover(at: Array, _viewport: Viewport) -> Cue:
        k = int(np.abs(heights[:, nearest(at)] - at[1]).argmin())
        text = labelled(
            _(RACERS[course.solvers[k]]), f"J = {number(course.losses[k, nearest(at)])}"
        )
        return Cue(text, value=course.solvers[k])

    return Chart(
        fit(lines.reshape(-1, 2), 0.04),
        draw,
        (_("update"), _("loss above the least")),
        log_y=True,
        whole_x=True,
        legend_rows=3,
        hover=hover,
        press=lambda at, _viewport: Seek(nearest(at), secondary),
    )


def standings_table(now: Standings, look: Look) -> Chart:
    order = sorted(
        range(len(now.racers)), key=lambda k: (now.racers[k] is not now.leader, now.racers[k].loss)
    )

    def row(place: int) -> Row:
        racer = now.racers[order[place]]
        cells: list[Cell | str] = [
            Cell(_(RACERS[racer.solver]), TONES[racer.solver], True),
            number(racer.loss),
            number(racer.move.step if racer.move else 0),
            number(racer.seen),
            _(_STATES[racer.state]),
        ]
        lit = look.cue and isinstance(look.cue.value, str) and look.cue.value == racer.solver
        return Row(cells, "soft" if lit else None)

    headers = [_("optimiser"), _("loss"), _("updates"), _("points seen"), ""]
    return table_chart(
        headers,
        len(order),
        row,
        hover=lambda place, _column: _describe(now, order[place])._replace(text=""),
    )
