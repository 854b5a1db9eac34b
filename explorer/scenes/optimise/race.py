"""Several optimisers' paths on one landscape: for the user's data, and on standard surfaces."""

from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from algorithms import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job
from algorithms.optimise.descent import Differentiable
from algorithms.optimise.race import FIELD_NAMES, FIELDS, PSEUDOCODE, RACERS, Standings, race
from explorer.document.timeline import Timeline
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Bounds, Viewport, fit
from explorer.scenes.marks import Mark
from explorer.scenes.optimise.race_charts import Course, loss_chart, map_chart, standings_table
from explorer.scenes.optimise.terrain import Sheet, require_drawable, spaced, tame
from explorer.scenes.regions import outline
from explorer.scenes.rows import centrepiece
from explorer.scenes.view import Chart, Draw, Look, Option, Secondary, View

_UPDATES = 150


class _Heat(NamedTuple):
    """A race on the user's data."""

    timeline: Timeline
    course: Course
    sheet: Sheet
    bounds: Bounds


def _run(frame: Frame, learner: Differentiable, field: str) -> Job[_Heat]:
    objective = learner.objective_on(frame.data)
    require_drawable(objective.size)
    start, plans = learner.start_on(objective), {}
    for solver in FIELDS[field]:
        with suppress(InputError):  # it cannot train this model, so the others race without it
            learner.replace(solver=solver).admit(frame.data)
            plans[solver] = learner.plan(objective, start, solver)
    if not plans:
        raise Unavailable(_("None of these optimisers can train this model."))
    timeline = Timeline(race(objective, start, plans, getattr(learner, "solver", ""), _UPDATES))
    while not timeline.done:
        timeline.driver.advance(0.005)
        yield
    course = Course.of(timeline.steps)
    shown = list(map(tame, course.paths, course.losses))
    order = np.argsort(-course.losses[:, -1])
    sheet = Sheet.through(objective, np.vstack([spaced(shown[k], 12) for k in order]))
    return _Heat(timeline, course, sheet, fit(sheet.flat(np.vstack(shown)), 0.15))


class Race(View):
    title = N_("Race")
    rank = 30

    def offers(self, frame: Frame) -> bool:
        return isinstance(frame.learner, Differentiable)

    def controls(self, frame: Frame, look: Look) -> list[Option]:
        shows = {"paths": _("Paths"), "losses": _("Losses"), "table": _("Standings")}
        fields = {name: _(title) for name, title in FIELD_NAMES.items()}
        return [Option("racers", _("Racers"), fields), Option("race", _("Show"), shows)]

    def _heat(self, frame: Frame, look: Look) -> _Heat:
        frame, field = frame.nearest_member(), self.controls(frame, look)[0].chosen(look)
        if (
            not isinstance(learner := frame.learner, Differentiable)
            or "weights" not in frame.detail
        ):
            raise Unavailable(_("Training is starting."))
        return frame.slowly("race", (field, frame.step.path), lambda: _run(frame, learner, field))

    def secondary(self, frame: Frame, look: Look) -> Secondary:
        return Secondary(
            _("Race"),
            self._heat(frame, look).timeline,
            PSEUDOCODE,
            {"loss": N_("lowest loss")},
            afresh=True,
        )

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        timeline, course, sheet, bounds = self._heat(frame, look)
        now, show = timeline.steps[look.secondary].model, self.controls(frame, look)[1].chosen(look)
        if show == "losses":
            return [loss_chart(course, now, course.losses.min(), look, secondary=True)]
        return [
            standings_table(now, look)
            if show == "table"
            else map_chart(course, now, sheet, bounds, frame, look)
        ]

    def plane(self, frame: Frame, look: Look) -> Draw | None:
        timeline, course, *_map_of_it = self._heat(frame, look)
        now: Standings = timeline.steps[look.secondary].model

        def draw(viewport: Viewport) -> list[Mark]:
            return [
                mark
                for k, racer in enumerate(now.racers)
                for mark in frame.once(
                    f"racer {k}",
                    (id(timeline), now.step, viewport, *course.style(k, look).values()),
                    partial(
                        outline,
                        now.objective.model(racer.weights),
                        viewport,
                        width=2,
                        label=_(RACERS[racer.solver]),
                        key=racer.solver,
                        **course.style(k, look),
                    ),
                )
            ]

        lined = len(frame.data.classes) == 2 or (
            frame.data.features == 1 and not len(frame.data.classes)
        )
        return draw if lined else None


def _course(frame: Frame) -> Course:
    return frame.once_a_run("course", None, lambda: Course.of(frame.timeline.steps))


@centrepiece.register
def _surface(now: Standings, frame: Frame, look: Look) -> list[Chart]:
    surface: Any = now.objective
    course = _course(frame)
    x0, x1, y0, y1 = surface.shape.bounds
    x, y = course.paths[0, 0]
    bounds = fit(np.array([[x0, y0], [x1, y1], [x, y]]), 0.0)
    return [
        map_chart(course, now, Sheet.through(surface, course.paths[0, :1]), bounds, frame, look)
    ]


class RaceLosses(View):
    title = N_("Losses")
    rank = 10

    def offers(self, frame: Frame) -> bool:
        return frame.problem.task == "demonstration" and isinstance(frame.model, Standings)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        surface = frame.model.objective
        least = min(surface.loss(at) for at, _kind in surface.level_places)
        return [loss_chart(_course(frame), frame.model, least, look, secondary=False)]


class RaceStandings(RaceLosses):
    title = N_("Standings")
    rank = 20

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        return [standings_table(frame.model, look)]


VIEWS = [Race(), RaceLosses(), RaceStandings()]
