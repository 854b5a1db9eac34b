"""Bias and variance: many fits to redrawn samples on the plane, and the split of their error."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from algorithms import Facts, InputError, Phase, Step
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.parameters import LARGEST
from algorithms.core.step import Run
from algorithms.core.wording import number
from explorer.document.generators import SHAPES, Recipe
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.general import refitting
from explorer.scenes.general.refitting import Refitting, as_trained, error_name, subject, traced
from explorer.scenes.geometry import Viewport, notch
from explorer.scenes.marks import Area, Boxes, Field, Grid, Mark, Segments, Text, Tone
from explorer.scenes.view import Chart, Control, Cue, Draw, Look, Option, Secondary
from explorer.scenes.wishes import Seek

_COUNTS = (30, 10, 100)
_MOST_TRACED = 30
_REFUSED = Phase("limit", 1, N_("Stop"), N_("The learner refuses one of the samples. {reason}"))


@dataclass(eq=False)
class Study:
    """The fits, and what has been drawn of them in the last viewport."""

    refits: Any
    recipe: Recipe | None
    drawn: dict[Hashable, list[tuple[Array, list[Mark]]]] = field(default_factory=dict)

    def run(self, truth: Any) -> Run:
        steps = self.refits.run()
        self.refits.truth = yield from truth
        try:
            yield from steps
        except InputError as refusal:
            yield Step(_REFUSED, Facts(None, (), {"reason": str(refusal)}))

    def _answers(self, frame: Frame, grid: Grid, model: Any) -> tuple[Array, list[Mark]]:
        """A regression's predictions, or a plane for each class of where it is chosen."""
        values = refitting.outputs(frame, model, grid)
        marks = traced(frame, grid, values, tone="soft", opacity=0.35, label=_("one fit"))
        if frame.problem.regression:
            return values, marks
        chosen = (values > 0) * 1 if values.ndim == 2 else values.argmax(axis=-1)
        return (self.refits.probes.classes[:, None] == model.classes)[:, chosen], marks

    def picture(self, frame: Frame, count: int, newest: bool, viewport: Viewport) -> list[Mark]:
        models, key = self.refits.models[:count], (viewport, np.array(frame.units or 0).tobytes())
        grid = refitting.grid_for(models[0], viewport)
        self.drawn = {key: (fits := self.drawn.get(key, []))}
        fits += [self._answers(frame, grid, model) for model in models[len(fits) :]]
        mean = sum((answers for answers, _marks in fits[:count]), np.zeros(())) / count
        marks = [mark for _answers, own in fits[:count][-_MOST_TRACED:] for mark in own]
        style: dict[str, Any] = {"width": 2.5, "label": _("mean fit"), "key": "mean"}
        if mean.ndim == 1:
            if self.recipe and (truth := SHAPES[self.recipe.shape].mean):
                shift, scale = frame.units or (np.zeros(2), np.ones(2))
                true = truth(grid.xs[:, None] * scale[0] + shift[0])
                marks += traced(frame, grid, true, tone="second", width=2, label=_("truth"))
            marks += traced(frame, grid, mean, front=True, **style)
        elif frame.problem.regression:
            spread = np.std([answers for answers, _marks in fits[:count]], axis=0)
            shade = spread / (spread.max() or 1)
            marks += [
                Field(grid, shade, ("second", "second"), depth=3),
                Boxes(np.empty((0, 4)), 0.3, width=0, tone="second", label=_("where fits differ")),
            ]
        else:
            tones, ranked = frame.tones_of(self.refits.probes.classes), np.sort(mean, axis=0)
            slots = mean.argmax(axis=0).astype(np.uint8)
            marks[:0] = [Field(grid, ranked[-1] - ranked[-2], tones, slots, 1.4)]
            marks += traced(frame, grid, np.moveaxis(mean, 0, -1), **style)
        lit: dict[str, Any] = {"tone": "accent", "width": 1.5, "label": _("newest fit")}
        return marks + (refitting.sketch(frame, models[-1], viewport, **lit) if newest else [])


def _unknown() -> Any:
    yield from ()


class BiasVariance(Refitting):
    title = N_("Variance", "with bias")
    rank = 61

    def invitation(self) -> str:
        return _(
            "Press Run to train the learner on many redrawn samples, and split its error into"
            " bias², variance and noise."
        )

    def _count(self, frame: Frame) -> Option:
        choices = {count: frame.say(N_("{count} samples"), count=count) for count in _COUNTS}
        return Option("samples", _("How many samples to fit"), choices)

    def controls(self, frame: Frame, look: Look) -> list[Control]:
        return [self._count(frame), self.switch(frame, look)]

    def job(self, frame: Frame, look: Look) -> tuple[Hashable, Callable[[], tuple[Any, Run]]]:
        learner, count = as_trained(frame, subject(frame)), self._count(frame).chosen(look)

        def begin() -> tuple[Study, Run]:
            from algorithms.evaluation.variance import Refits
            from explorer.document.redrawing import Redrawn, generator_of

            data = frame.problem.given
            if (recipe := generator_of(frame.problem)) is None:
                study = Study(Refits.bootstrapped(learner, data, count), None)
                return study, study.run(_unknown())
            fresh = Redrawn.of(recipe, data, count)
            study = Study(Refits(learner, count, fresh.sample, fresh.probes), recipe)
            return study, study.run(fresh.truth(recipe))

        return (learner, count, frame.problem.source), begin

    def secondary(self, frame: Frame, look: Look) -> Secondary | None:
        from algorithms.evaluation.variance import CURVES, PSEUDOCODE

        timeline = self.work(frame, look)[1]
        live = self.running(look) or timeline.done
        return (
            Secondary(_("Bias and variance"), timeline, PSEUDOCODE, CURVES, afresh=True)
            if live
            else None
        )

    def _shown(self, frame: Frame, look: Look) -> tuple[Study, int]:
        """With how many fits the step has."""
        study, timeline = self.work(frame, look)
        live, count = self.running(look) or timeline.done, len(study.refits.parts)
        if timeline.steps and timeline.steps[-1].phase is _REFUSED:
            raise Unavailable(timeline.steps[-1].text)
        return study, min(look.secondary, count) if live else count

    def plane(self, frame: Frame, look: Look) -> Draw:
        study, count = self._shown(frame, look)
        newest = look.secondary <= study.refits.count
        draw = partial(study.picture, frame, count, newest)
        key = id(study), count, newest
        return lambda view: frame.once("fits", (key, view), lambda: draw(view) if count else [])

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        study, count = self._shown(frame, look)
        refits, known = study.refits, study.recipe is not None
        parts = np.reshape([(p.noise or 0, p.bias, p.variance) for p in refits.parts], (-1, 3))
        edges = np.column_stack([np.zeros(len(parts)), np.fmin(parts, LARGEST).cumsum(axis=1)])
        xs, top = 1 + np.arange(len(parts)), edges.max(initial=0) or 1.0
        layers: list[tuple[str, Tone]] = [
            (_("noise"), "soft"),
            (_("bias²") if known else _("bias² + noise"), "ink"),
            (_("variance"), "second"),
        ]

        def draw(viewport: Viewport) -> list[Mark]:
            marks, floor = list[Mark](), -8 * viewport.pixel[1]
            for k, (name, tone) in list(enumerate(layers))[not known :] if len(parts) else ():
                rim = np.append(edges[:, k], edges[::-1, k + 1])
                band = np.column_stack([np.append(xs, xs[::-1]), rim])
                marks.append(Area(band, tone=tone, opacity=0.2 + 0.15 * k))
                if not count:
                    continue
                floor = max(edges[count - 1, k : k + 2].mean(), floor + 16 * viewport.pixel[1])
                text = f"{name}  {number(frame.error(parts[count - 1, k]), 3)}"
                marks.append(Text((refits.count, floor), text, (1, 0), 6, bold=True, tone=tone))
            ends = np.array([[count, 0, count, viewport.y1]])
            return [*marks, Segments(ends, tone="accent", key="fits")]

        def nearest(at: Array) -> int:
            return notch(at, 1, len(parts))

        def hover(at: Array, _viewport: Viewport) -> Cue:
            model = refits.models[nearest(at) - 1]
            text = frame.say(N_("fit {number}"), number=nearest(at))
            return Cue(text, partial(refitting.sketch, frame, model, tone="accent", width=2))

        if len(parts) < refits.count or not count:
            title = frame.say(
                N_("{done} of {total} fits done"), done=len(parts), total=refits.count
            )
        else:
            source = N_("Fresh samples: error {error}") if known else N_("Bootstrap: error {error}")
            title = frame.say(source, error=frame.error(edges[count - 1, -1]))
        return [
            Chart(
                (0, refits.count * (1.45 if known else 1.65), 0, 1.15 * top),
                draw,
                (_("fits"), error_name(frame)),
                title,
                whole_x=True,
                percent=not frame.problem.regression,
                hover=hover if len(parts) else None,
                press=lambda at, _viewport: Seek(nearest(at), secondary=True),
            )
        ]


VIEWS = [BiasVariance()]
