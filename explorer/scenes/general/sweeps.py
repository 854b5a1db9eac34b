"""Over- and underfitting: errors against a parameter, the number of points, or diversity."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import fields
from functools import partial
from typing import Any

import numpy as np

from algorithms import Learner
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _, pgettext
from algorithms.core.learner import ENSEMBLES
from algorithms.core.parameters import LARGEST
from algorithms.core.step import Run
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.general.refitting import Refitting, as_trained, error_name, sketch, subject
from explorer.scenes.geometry import Viewport, extent_of
from explorer.scenes.marks import Area, Dots, Mark, Path, Segments, Text, Tone
from explorer.scenes.view import Chart, Control, Cue, Look, Option, Secondary
from explorer.scenes.wishes import Adjust, Seek, Wish

_POSITIONS = 11
_SIZE = ""
"""In place of a parameter's name: the learning curve."""
_OPTIMISER = ("eta0", "learning_rate_init", "momentum", "batch_size")
_DIVERSIFY = ("max_features", "max_samples")
Lines = Mapping[str, tuple[str, Tone]]


def usual_values(learner: Learner, name: str, features: int = 1) -> list[Any]:
    """Across the parameter's slider, or without one, around its default."""
    from algorithms.evaluation.sweeps import value_of

    path, _bar, own = name.rpartition("__")
    owner = value_of(learner, path) if path else learner
    parameter: Any = owner.parameters()[own]
    default = next(entry.default for entry in fields(owner) if entry.name == own)
    middle = default if isinstance(default, int | float) and 0 < default < np.inf else 0
    counts = min(1, parameter.high - 1), max(middle, 30)
    around = counts if parameter.whole else np.array([0.01, 100]) * (middle or 0.01)
    low, high = np.clip(parameter.usual_with(features) or around, parameter.low, parameter.high)
    spread = np.geomspace if low > 0 and high >= 10 * low else np.linspace
    values = spread(low, high, _POSITIONS).tolist()
    if parameter.whole:
        return sorted(set(map(round, values)))
    return sorted({min(max(float(f"{v:.2g}"), parameter.low), parameter.high) for v in values})


def _parameters(frame: Frame) -> dict[str, str]:
    """Those worth sliding come first, and the model's own before its optimiser's."""
    from algorithms.evaluation.sweeps import numeric_parameters

    found = sorted(
        numeric_parameters(subject(frame)).items(),
        key=lambda item: (not item[1].usual, item[0].rpartition("__")[2] in _OPTIMISER),
    )
    inner = _("{parameter} (inner)")
    return {
        name: inner.format(parameter=_(p.label)) if "__" in name else _(p.label)
        for name, p in found
    }


def _adjusted(frame: Frame, name: str, value: Any) -> Adjust:
    from algorithms.evaluation.sweeps import with_value

    learner = frame.training.learner
    name = "estimator__" * learner.holds_out + name
    first = name.partition("__")[0]
    return Adjust({first: getattr(with_value(learner, name, value), first)})


def _lines(xs: Array, positions: Sequence[Any], lines: Lines, banded: bool) -> list[Mark]:
    marks: list[Mark] = []
    for name, (label, tone) in lines.items() if positions else ():
        scores = np.fmin([position.scores[name] for position in positions], LARGEST)
        mean, spread = scores.mean(axis=1), scores.std(axis=1, ddof=1)
        if banded:
            edge = np.append(mean + spread, np.maximum(mean - spread, 0)[::-1])
            band = np.column_stack([np.append(xs, xs[::-1]), edge])
            marks.append(Area(band, tone=tone, opacity=0.1, label=_("± s over the folds")))
        xy = np.column_stack([xs, mean])
        marks += [Path(xy, tone=tone, width=1.8, label=_(label)), Dots(xy, 6, tone=tone)]
    return marks


class Sweeping(Refitting):
    lines: Lines = {}

    def option(self, frame: Frame) -> Option:
        raise NotImplementedError

    def controls(self, frame: Frame, look: Look) -> list[Control]:
        return [self.option(frame), self.switch(frame, look)]

    def begin(self, frame: Frame, name: str) -> Any:
        from algorithms.evaluation.sweeps import Sweep, usual_folds, usual_sizes

        learner, data = subject(frame), frame.problem.given
        trained, splits = as_trained(frame, learner), usual_folds(data)
        if name == _SIZE:
            return Sweep.growing(trained, data, usual_sizes(data, splits), splits)
        return Sweep.over(trained, data, name, usual_values(learner, name, data.features), splits)

    def job(self, frame: Frame, look: Look) -> tuple[Hashable, Callable[[], tuple[Any, Run]]]:
        from algorithms.evaluation.sweeps import with_value

        name, rest = self.option(frame).chosen(look), subject(frame)
        if name != _SIZE:
            rest = with_value(rest, name, usual_values(rest, name)[-1])
        return (name, rest), lambda: (sweep := self.begin(frame, name), sweep.run())

    def secondary(self, frame: Frame, look: Look) -> Secondary | None:
        from algorithms.evaluation.sweeps import CURVES, PSEUDOCODE

        timeline = self.work(frame, look)[1]
        live = self.running(look) or timeline.done
        return Secondary(_(self.title), timeline, PSEUDOCODE, CURVES, afresh=True) if live else None

    def chart(
        self, frame: Frame, look: Look, xs: Array, ends: Array, more: Any, **style: Any
    ) -> Chart:
        """``xs`` places the positions, ``ends`` must be in view, and ``more`` draws the rest."""
        sweep, timeline = self.work(frame, look)
        positions, total = list(sweep.positions), len(sweep.values) * len(sweep.splits)
        if timeline.done and not positions:
            raise Unavailable(timeline.steps[-1].text)
        name = self.option(frame).choices[sweep.name]
        means = np.fmin([[p.mean(line) for p in positions] for line in self.lines], LARGEST)
        top = min(means.max(), 6 * np.median(means.max(axis=0)) or np.inf) if positions else 1.0
        marks = _lines(xs, positions, self.lines, "training" in self.lines)
        if short := [
            [x, p.mean("held_out")] for x, p in zip(xs, positions, strict=True) if p.short
        ]:
            marks.append(Dots(np.array(short), 13, "cross", label=_("training stopped short")))
        told = timeline.steps[look.secondary] if self.running(look) or timeline.done else None
        for k, position in enumerate(positions):
            if told and told.values.get("value") == position.value:
                at = np.array([[xs[k], position.mean("held_out")]])
                best = told.kind == "converged" and sweep.name
                label = _("least error") if best else _("this step")
                marks.append(Dots(at, 16, "halo", tone="accent", label=label, key="position"))

        def nearest(at: Array) -> Any:
            return positions[np.abs(xs - at[0]).argmin()]

        def hover(at: Array, _viewport: Viewport) -> Cue:
            near = nearest(at)
            text = frame.say(
                N_("{name} {value}: held-out error {error}"),
                name=name,
                value=near.value,
                error=frame.error(near.mean("held_out")),
            )
            style: dict[str, Any] = {"tone": "accent", "width": 1.5, "dashed": True}
            return Cue(text, partial(sketch, frame, near.model, **style))

        def press(at: Array, _viewport: Viewport) -> Wish:
            value = nearest(at).value
            if sweep.name:
                return _adjusted(frame, sweep.name, value)
            return Seek(sweep.values.index(value) + 1, secondary=True)

        if not timeline.done:
            title = frame.say(N_("{done} of {total} fits done"), done=sweep.fits, total=total)
        else:
            title = frame.say(N_("Means over {count} folds"), count=len(sweep.splits))
        x0, x1 = extent_of(ends, 0.06)
        return Chart(
            (x0, x1, -0.08 * (top or 0.1), 1.2 * (top or 0.1)),
            lambda viewport: [*marks, *more(viewport)],
            title=title,
            hint=_("Click a position to train with it.") if sweep.name else "",
            percent=not frame.problem.regression,
            legend_rows=2,
            hover=hover if positions else None,
            press=press if positions else None,
            **style,
        )


class Overfitting(Sweeping):
    title = N_("Sweep")
    rank = 60
    lines = {"training": (N_("training"), "ink"), "held_out": (N_("held out"), "second")}

    def invitation(self) -> str:
        return _(
            "Press Run to see where the learner under- and overfits: its training and held-out"
            " errors across a parameter, or as the points grow in number."
        )

    def option(self, frame: Frame) -> Option:
        choices = _parameters(frame) | {_SIZE: pgettext("how many", "Training points")}
        return Option("swept", _("What to vary"), choices)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        from algorithms.evaluation.sweeps import value_of

        sweep = self.work(frame, look)[0]
        log = bool(sweep.name) and 0 < 10 * sweep.values[0] <= sweep.values[-1]
        place: Any = np.log10 if log else np.array
        now = value_of(subject(frame), sweep.name) if sweep.name else None
        shown = isinstance(now, int | float) and sweep.values[0] <= now <= sweep.values[-1]

        def more(viewport: Viewport) -> list[Mark]:
            label = _("on the plane")
            return [viewport.upright(place(now), tone="accent", label=label)] if shown else []

        xs, ends = place([p.value for p in sweep.positions]), place(sweep.values)
        name = self.option(frame).choices[sweep.name]
        axes = name[0].lower() + name[1:] if name[1:2].islower() else name, error_name(frame)
        whole = not log and isinstance(sweep.values[0], int)
        return [self.chart(frame, look, xs, ends, more, axes=axes, log_x=log, whole_x=whole)]


class Diversity(Sweeping):
    title = N_("Diversity")
    rank = 62
    lines = {"members": (N_("a member, on average"), "ink"), "held_out": (N_("ensemble"), "second")}

    def offers(self, frame: Frame) -> bool:
        if subject(frame).chapter != ENSEMBLES:
            return False
        from algorithms.ensembles.model import Bagged, WeightedVote

        return isinstance(frame.model, Bagged | WeightedVote)

    def invitation(self) -> str:
        return _(
            "Press Run to vary a parameter, and see the members' error and the ensemble's against"
            " how much the members differ."
        )

    def option(self, frame: Frame) -> Option:
        choices = sorted(_parameters(frame).items(), key=lambda item: item[0] not in _DIVERSIFY)
        return Option("diversified", _("What to vary"), dict(choices))

    def begin(self, frame: Frame, name: str) -> Any:
        from algorithms.evaluation.diversity import diversity

        sweep = super().begin(frame, name)
        sweep.measure = diversity
        return sweep

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        positions = list(self.work(frame, look)[0].positions)
        xs = np.array([position.mean("diversity") for position in positions])
        gains = [
            (x, p.mean("members"), x, p.mean("held_out"))
            for x, p in zip(xs, positions, strict=True)
        ]
        marks: list[Mark] = [
            Segments(np.reshape(gains, (-1, 4)), tone="soft", opacity=0.5, label=_("gain"))
        ]
        for k in {xs.argmin(), xs.argmax()} if positions else ():
            text = frame.say("{value}", value=positions[k].value)
            marks.append(Text(gains[k][:2], text, (0, 1), 6, tone="soft"))
        spread = _("ambiguity") if frame.problem.regression else _("disagreement of two members")
        ends = xs if positions else np.array([0, 0.5])
        axes = spread, error_name(frame)
        return [self.chart(frame, look, xs, ends, lambda _viewport: marks, axes=axes)]


VIEWS = [Overfitting(), Diversity()]
