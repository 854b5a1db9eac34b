"""The loss over the weights, with the optimiser's path across it."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job, to_its_end
from algorithms.optimise.descent import Differentiable
from algorithms.optimise.newton import newton
from algorithms.optimise.objective import Objective
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Bounds, Viewport, fit
from explorer.scenes.marks import Arrow, Dots, Mark, Path, Tone
from explorer.scenes.optimise.terrain import Sheet, require_drawable, sets_start, spaced, tame
from explorer.scenes.progress import ghost
from explorer.scenes.view import Chart, Cue, Look, Option, View
from explorer.scenes.wishes import Adjust

_TAIL = 40
"""The last steps of a long path are drawn one by one, and the earlier part thinned."""
_ANCHORS = 48
_UNMOVED = ("forward", "loss", "backward")
_SHORTEST_ARROW = 36


def _lowest(objective: Objective) -> Job[Array | None]:
    step = yield from to_its_end(newton(objective, np.zeros(objective.size), 1e-4, 30))
    return step.detail["weights"] if step.kind == "converged" else None


class Journey(NamedTuple):
    """A run's path through the weights."""

    objective: Objective
    places: Array
    path: Array
    best: Array | None
    bounds: Bounds
    sheet: Sheet
    """It is anchored evenly along the part of the path that is on show."""

    @classmethod
    def of(cls, frame: Frame, objective: Objective) -> "Journey":
        steps = frame.timeline.steps
        stops = [
            (k, steps[k].detail["weights"], steps[k].scores["loss"]) for k in frame.scored("loss")
        ]
        places, path, losses = (np.array(column) for column in zip(*stops, strict=True))
        best, zero = None, np.zeros(objective.size)
        if objective.convex and objective.size <= 3:
            best = frame.slowly("best weights", frame.step.path, lambda: _lowest(objective))
        shown, extra = tame(path, losses), [] if best is None else [best]
        sheet = Sheet.through(objective, np.vstack([spaced(shown, _ANCHORS), *extra]))
        bounds = fit(sheet.flat(np.vstack([shown, *[zero] * objective.convex, *extra])), 0.3)
        return cls(objective, places, path, best, bounds, sheet)

    @property
    def anchors(self) -> Array:
        return self.sheet.anchors


def _pushes(frame: Frame, sheet: Sheet, viewport: Viewport) -> list[Mark]:
    """The parts of this step's move, tip to tail, magnified together if they are too short."""
    detail, values = frame.detail, frame.values
    if "before" not in detail or "rate" not in values:
        return []
    parts = [
        (
            "−η m̂/√ŝ"
            if "spread" in detail
            else "−η H⁻¹∇J"
            if "direction" in detail
            else _("gradient step −η∇J"),
            -values["rate"] * sheet.flat(detail.get("direction", detail["gradient"])),
        )
    ]
    if "velocity" in detail:
        parts.insert(0, (_("momentum βv"), values["beta"] * sheet.flat(detail["velocity"])))
    longest = max(float(np.hypot(*(move / viewport.pixel))) for _name, move in parts)
    if longest < 1e-9:
        return []
    zoom = 1 if longest >= _SHORTEST_ARROW / 2 else int(float(f"{_SHORTEST_ARROW / longest:.1g}"))
    marks: list[Mark] = []
    start = sheet.flat(detail["before"])
    tones: tuple[Tone, ...] = ("second", "accent")
    for (name, move), tone in zip(parts, tones[-len(parts) :], strict=True):
        label = name if zoom == 1 else frame.say("{name} (×{zoom})", name=name, zoom=zoom)
        marks.append(
            Arrow(start, start + zoom * move, tone=tone, width=2.2, label=label, key=f"push {tone}")
        )
        start = start + zoom * move
    return marks


class Landscape(View):
    title = N_("Loss landscape")
    rank = 15

    def offers(self, frame: Frame) -> bool:
        return isinstance(frame.learner, Differentiable)

    def controls(self, frame: Frame, look: Look) -> list[Option]:
        choices = {
            "path": _("Curved slice along the path"),
            "step": _("Flat slice through this step"),
        }
        size = len(frame.nearest_member().detail.get("weights", ()))
        return [Option("slice", _("Slice"), choices)] if size > 2 else []

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        frame, learner = frame.nearest_member(), frame.learner
        if not isinstance(learner, Differentiable) or "weights" not in frame.detail:
            raise Unavailable(_("Training is starting."))
        member, here = frame.step.path, frame.detail["weights"]
        require_drawable(len(here))
        journey = frame.once_a_run(
            "journey", member, lambda: Journey.of(frame, learner.objective_on(frame.data))
        )
        objective, sheet, once = journey.objective, journey.sheet, frame.once_a_run
        starts = sets_start(frame)
        title = ""
        for option in self.controls(frame, look):
            caption = N_("{name} follows the path, now {here}")
            if option.chosen(look) == "step":
                caption, once = N_("{name} is held at {here}"), frame.once
                sheet = sheet._replace(anchors=here[None])
            if objective.size > 3:
                caption = N_("A slice through {count} weights")
            title = frame.say(caption, name=sheet.names[-1], here=here[-1], count=objective.size)

        def draw(viewport: Viewport) -> list[Mark]:
            first = max(frame.member_span()[0], frame.index - _TAIL)
            steps = frame.timeline.steps[first : frame.index]
            recent = [step.detail["weights"] for step in steps if step.kind not in _UNMOVED]
            path = sheet.flat(np.vstack([journey.path[journey.places < first], *recent, here]))
            marks: list[Mark] = [
                once("terrain", (member, viewport), lambda: sheet.terrain(viewport))
            ]
            if journey.best is not None:
                marks.append(Dots(sheet.flat(journey.best[None]), 11, "cross", label=_("minimum")))
            marks += [
                Path(path, width=1.5, label=_("path")),
                Dots(path[: 0 if len(path) > 60 else None], 4),
                Dots(path[:1], 9, "hollow", label=_("start")),
            ]
            return [
                *marks,
                *_pushes(frame, sheet, viewport),
                Dots(path[-1:], 9, tone="accent", key="here"),
            ]

        def hover(at: Array, viewport: Viewport) -> Cue:
            w = sheet.under(at, viewport)
            return Cue(
                frame.say("θ = {w}\nJ = {loss}", w=w, loss=objective.loss(w)),
                ghost(objective.model(w)),
            )

        def press(at: Array, viewport: Viewport) -> Adjust:
            return Adjust({"init": sheet.under(at, viewport)})

        return [
            Chart(
                journey.bounds,
                draw,
                sheet.axes,
                frame.captioned(title),
                equal=1,
                legend_rows=2,
                zoomable=True,
                hover=hover,
                press=press if starts else None,
                hint=_("Click to move the start.") if starts else "",
            )
        ]


VIEWS = [Landscape()]
