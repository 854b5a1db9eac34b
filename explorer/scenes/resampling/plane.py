"""Held-out rows and their mistakes, and what rebalancing does to the points and the boundary."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import _
from algorithms.evaluation.fitting import Baseline, Majority
from algorithms.resampling.around import ClassHolder, Holder
from algorithms.resampling.judged import Judged
from algorithms.resampling.rebalanced import Balanced
from explorer.scenes.frame import Frame
from explorer.scenes.general.refitting import sketch
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Boxes, Dots, Group, Mark, Segments, Tone
from explorer.scenes.plane import MOST_SYMBOLS
from explorer.scenes.regions import above, outline, regions, relief
from explorer.scenes.view import Look
from explorer.scenes.workings import (
    Appearance,
    appearance,
    picture,
    point_size,
    probe_note,
    spotlight,
    surroundings,
    thinned,
)

_SKETCHED = 10
_NOWHERE = np.empty((0, 2))
_EVERYWHERE = np.array([[-np.inf, np.inf, -np.inf, np.inf]])


@regions.register
def _regions(model: Holder, viewport: Viewport, tones: Sequence[Tone]) -> list[Mark]:
    return regions(model.estimator, viewport, tones)


@regions.register
def _one_class(model: Majority, viewport: Viewport, tones: Sequence[Tone]) -> list[Mark]:
    return [Boxes(_EVERYWHERE, 0.15, width=0, tone=tones[0])] * (len(model.classes) == 1)


@outline.register
def _outline(model: Holder, viewport: Viewport, **style: Any) -> list[Mark]:
    return outline(model.estimator, viewport, **style)


@above.register
def _above(model: ClassHolder, *where: Any, **style: Any) -> list[Mark]:
    return above(model.estimator, *where, **style)


def _untrained(model: Holder) -> bool:
    inner = model.estimator
    return isinstance(inner, Baseline) and len(getattr(inner, "classes", ())) != 1


@probe_note.register
def _note(model: Holder, frame: Frame, row: Array) -> str:
    if _untrained(model):
        return _("not trained yet")
    if frame.problem.regression:
        return probe_note.dispatch(object)(model, frame, row)
    return frame.say("{label:class}", label=model.predict(row)[0])


def _predictions(model: Holder, frame: Frame, viewport: Viewport) -> list[Mark]:
    """A fold's model may know fewer classes than the frame does."""

    def draw() -> list[Mark]:
        if frame.problem.regression and model.n_features == 2:
            return relief(model, viewport, frame.data.y.min(), frame.data.y.max())
        classes = getattr(model, "classes", _NOWHERE)
        return regions(
            model, viewport, frame.tones if frame.data.groups else frame.tones_of(classes)
        )

    return [] if _untrained(model) else list(frame.once("fold regions", viewport, draw))


def _places(frame: Frame, rows: Array) -> Array:
    X = frame.whole_data.X[rows]
    return np.column_stack([X, frame.problem.given.y[rows]]) if frame.problem.points.curve else X


def _by_class(frame: Frame, xy: Array, rows: Array, size: float, **style: Any) -> list[Mark]:
    """Symbols in the colours of those of the table's rows."""
    data = frame.problem.given
    if not len(data.classes):
        return [Dots(xy, size, tone=0 if frame.problem.points.curve else "ink", **style)]
    tones = frame.tones_of(data.classes)
    return [Dots(xy[data.y[rows] == k], size, tone=tone, **style) for k, tone in enumerate(tones)]


def _held_rows(model: Judged, frame: Frame) -> Array:
    if model.current is None:
        return frame.focus[:0]
    number = model.current
    return frame.once_a_run("held rows", number, lambda: model.splits[number].test)


@appearance.register
def _split_looks(model: Judged, frame: Frame) -> Appearance:
    """Held-out rows are drawn over, so only repeats and rebalancing change the points."""
    count, inner = len(frame.problem.rows), model.estimator
    if isinstance(inner, Balanced):
        weights = inner.weights.copy()
    elif model.current is None:
        return Appearance()
    else:
        weights = np.bincount(model.splits[model.current].train, minlength=count) * 1.0
    weights[_held_rows(model, frame)] = 1
    return Appearance(None if (weights == 1).all() else weights, _("dropped"))


@surroundings.register
def _held_out(model: Judged, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    inner, rows = model.estimator, _held_rows(model, frame)
    marks = surroundings(inner, frame, look, viewport) if isinstance(inner, Balanced) else []
    if not len(rows):
        return marks
    repeated = model.splits.folds == 1 and model.splits.counts(model.current or 0).max() > 1
    label = _("out of bag") if repeated else _("held out")
    if len(frame.problem.points) > MOST_SYMBOLS:
        rows, label = thinned(rows, label)
    xy, size = _places(frame, rows), point_size(len(frame.problem.points))
    tone: Tone = "accent" if frame.step.kind == "hold" else "soft"
    marks += [
        Dots(xy, size + 11, "disc", tone=tone, opacity=0.8),
        *_by_class(frame, xy, rows, size + 2, style="hollow", front=True),
        Dots(_NOWHERE, size + 2, "hollow", tone="soft", label=label),
    ]
    return marks + [Dots(_NOWHERE, 12, "disc", tone="soft", label=_("area: times drawn"))] * bool(
        repeated
    )


@picture.register
def _judged(model: Judged, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    marks = _predictions(model, frame, viewport)
    if model.current is None:
        style: dict[str, Any] = {"tone": "soft", "opacity": 0.45, "label": _("the splits' models")}
        others = model.estimators[-_SKETCHED:]
        return marks + frame.once(
            "splits",
            viewport,
            lambda: [m for o in others for m in sketch(frame, o, viewport, **style)],
        )
    if frame.step.kind != "score" or not len(frame.focus):
        return marks
    if not frame.problem.regression:
        rows, label = thinned(frame.focus, _("held-out mistake"))
        size = point_size(len(frame.problem.points)) + 11
        ring = Dots(_places(frame, rows), size, "double", tone="accent", label=label, front=True)
        return [*marks, ring]
    if frame.problem.points.curve:
        rows, label = thinned(frame.focus, _("held-out residual"))
        xy = _places(frame, rows)
        ends = np.column_stack([xy, xy[:, 0], model.predict(xy[:, :1])])
        marks.append(Segments(ends, tone="accent", width=1.8, label=label))
    return marks


@appearance.register
def _balanced_looks(model: Balanced, frame: Frame) -> Appearance:
    return Appearance(None if (model.weights == 1).all() else model.weights, _("dropped"))


def _synthetic(model: Balanced, frame: Frame) -> list[Mark]:
    if (made := model.synthetic) is None:
        return []
    shown, label = np.arange(model.made), _("made by SMOTE")
    if model.made > MOST_SYMBOLS // 5:
        shown, label = thinned(shown, label)
    size, seeds = point_size(len(frame.problem.points)), made.seeds[shown]
    paths = thinned(shown, "")[0]
    ends = np.hstack([model.given.X[made.seeds[paths]], model.given.X[made.partners[paths]]])
    return [
        Segments(np.unique(ends, axis=0), tone="soft", opacity=0.4, label=_("between neighbours")),
        *_by_class(frame, made.X[shown], seeds, size, style="plus"),
        Dots(_NOWHERE, size, "plus", tone="soft", label=label),
    ]


@surroundings.register
def _changes(model: Balanced, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    marks = _synthetic(model, frame)
    if model.method in ("oversample", "weights") and model.weights is not model.given.weights:
        label = _("area: weight") if model.method == "weights" else _("area: times repeated")
        marks.append(Dots(_NOWHERE, 12, "disc", tone="soft", label=label))
    if (plain := model.plain) is not None and plain is not model.estimator:
        style: dict[str, Any] = {
            "tone": "second",
            "width": 1.8,
            "dashed": True,
            "label": _("before rebalancing"),
        }
        marks += frame.once_a_run(
            "plain",
            (id(plain), viewport),
            lambda: [Group(sketch(frame, plain, viewport, own=True, **style), still=True)],
        )
    return marks


@picture.register
def _balanced(model: Balanced, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    marks = _predictions(model, frame, viewport)
    if frame.step.kind == "interpolate":
        X, near = model.given.X, frame.detail["neighbours"]
        pair, size = X[frame.focus], point_size(len(frame.problem.points))
        fan = np.column_stack([pair[:1].repeat(len(near), axis=0), X[near]])
        new = frame.detail["point"][None]
        marks += [
            Segments(fan, tone="ink", dashed=True, label=_("nearest of its class")),
            Segments(pair.reshape(1, 4), tone="accent", width=2.5, front=True),
            *spotlight(frame, pair, frame.focus, ""),
            Dots(new, size + 1, tone="accent", label=_("new point"), front=True),
        ]
    return marks
