"""Boosted trees: what is left to explain, and the tree that is fitted to it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.ensembles.model import Boosted
from explorer.scenes.ensembles.members import EnsembleView
from explorer.scenes.ensembles.plane import inside, so_far, weights_of
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Viewport, fit
from explorer.scenes.marks import Dots, Mark, Path, Segments
from explorer.scenes.regions import outline
from explorer.scenes.trees.plane import margins
from explorer.scenes.view import Chart, Control, Cue, Look, Option
from explorer.scenes.wishes import Select
from explorer.scenes.workings import (
    Appearance,
    appearance,
    picture,
    point_size,
    predictions,
    spotlight,
    surroundings,
    thinned,
)

_MOST_FEATURES = 40


def residuals_of(frame: Frame) -> Array | None:
    """What the step's tree is fitted to."""
    return frame.data.y if inside(frame) else frame.detail.get("residuals")


def _in_play(frame: Frame) -> Array:
    weights, data = weights_of(frame), frame.whole_data
    return data.active if weights is None else np.flatnonzero(weights)


@appearance.register
def _appearance(model: Boosted, frame: Frame) -> Appearance:
    weights, residuals = weights_of(frame), residuals_of(frame)
    if weights is not None and residuals is not None and not frame.problem.points.curve:
        weights = (weights > 0) * (np.abs(residuals) + 1e-12)
    return Appearance(weights, _("not in this round"))


def _stalks(frame: Frame, model: Boosted, **style: Any) -> Mark:
    """From the model's curve to each point."""
    data, (rows, label) = frame.whole_data, thinned(_in_play(frame), _("residual"))
    x, F = data.X[rows, 0], model.predict(data.X[rows])
    ends = np.column_stack([x, F, x, data.y[rows]])[~np.isnan(x)]
    return Segments(ends, label=label, key="residuals", **style)


@picture.register
def _picture(model: Boosted, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    marks = list(predictions(frame, viewport))
    if frame.step.kind == "add":
        style = {"tone": "soft", "dashed": True, "width": 1.2, "label": _("before this tree")}
        marks += (
            outline(model.first(model.size - 1), viewport, **style)
            if frame.problem.points.curve or len(frame.data.classes)
            else []
        )
    if frame.problem.points.curve:
        marks.append(
            _stalks(
                frame,
                model,
                tone="accent" if frame.step.kind == "residuals" else "second",
                opacity=0.7,
            )
        )
    places = frame.places(frame.focus)
    if len(places) and not np.isnan(places).any():
        marks += spotlight(frame, places, frame.focus, _("this point"))
    return marks


@surroundings.register
def _surroundings(model: Boosted, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    behind = (
        so_far(model, frame, viewport)
        if inside(frame) and (model.size or frame.problem.points.curve)
        else []
    )
    if not frame.problem.points.curve:
        key = Dots(np.empty((0, 2)), 12, "disc", tone="soft", label=_("area: size of residual"))
        return behind + [key] * (residuals_of(frame) is not None) + margins(frame, viewport)
    if not inside(frame):
        return []
    rows, label = thinned(frame.data.active, _("residual, drawn from 0"))
    xy = frame.places(rows)
    return [
        *behind,
        Dots(xy[~np.isnan(xy[:, 0])], point_size(len(rows)) - 2, "plus", tone="soft", label=label),
    ]


class BoostingResiduals(EnsembleView):
    title = N_("Correction")
    rank = 6
    kind = Boosted

    def _along(self, frame: Frame) -> Option:
        features = range(min(frame.whole_data.features, _MOST_FEATURES))
        return Option("along", _("Along"), {k: frame.problem.names.feature(k) for k in features})

    def controls(self, frame: Frame, look: Look) -> Sequence[Control]:
        return [self._along(frame)] * (frame.whole_data.features > 1)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        if frame.step.kind in ("start", "converged"):
            frame = Frame(
                frame.training, min(frame.timeline.last, frame.index - 1 if frame.index else 1)
            )
        if (residuals := residuals_of(frame)) is None:
            raise Unavailable(_("Step forward to see the residuals."))
        data, feature, rows = frame.whole_data, self._along(frame).chosen(look), _in_play(frame)
        rows, label = thinned(rows[~np.isnan(data.X[rows, feature])], _("residual"))
        xy, size = (
            np.column_stack([data.X[rows, feature], residuals[rows]]),
            point_size(4 * len(rows)) - 1,
        )
        tree = frame.member if frame.step.path else None
        if frame.step.kind in ("leaves", "add"):
            tree = frame.model.roster.terms[: frame.values["number"]][-1].model
        fitted = xy[:0] if tree is None else np.column_stack([xy[:, 0], tree._output(data.X[rows])])
        lit = frame.problem.table_rows(rows) == look.row
        if look.cue and look.cue.rows is not None:
            lit |= np.isin(rows, look.cue.rows)

        def draw(viewport: Viewport) -> list[Mark]:
            marks: list[Mark] = [viewport.level(0)]
            tones = frame.tones_of(data.classes)
            marks += [
                Dots(xy[data.y[rows] == k], size, tone=t, key=f"r{k}") for k, t in enumerate(tones)
            ]
            marks.append(
                Dots(
                    xy[:0] if tones else xy, size, tone="soft" if tones else 0, label=label, key="r"
                )
            )
            if tree is not None and data.features == 1 and not data.attributes[0].values:
                xs = np.linspace(viewport.x0, viewport.x1, 400)
                curve = np.column_stack([xs, tree._output(xs[:, None])])
                marks.append(Path(curve, tone="accent", width=2, label=_("the tree"), key="tree"))
            elif tree is not None:
                half = np.array([3 * viewport.pixel[0], 0])
                ends = np.hstack([fitted - half, fitted + half])
                marks.append(
                    Segments(ends, tone="accent", width=2, label=_("the tree, at each point"))
                )
            return [*marks, Dots(xy[lit], size + 9, "halo", tone="second")]

        def nearest(at: Array, viewport: Viewport) -> int:
            return viewport.nearest(xy, at, np.inf) or 0

        def hover(at: Array, viewport: Viewport) -> Cue:
            k = nearest(at, viewport)
            return Cue(frame.say("r{row:sub} = {r}", row=rows[k], r=xy[k, 1]), rows=rows[k : k + 1])

        if not len(rows):
            raise Unavailable(_("No point has a value for this feature."))
        both = np.vstack([xy, fitted])
        names = tuple(map(str, data.attributes[feature].values))
        x0, x1, y0, y1 = fit(np.vstack([both, both * (1, -1)]))
        return [
            Chart(
                (-0.5, len(names) - 0.5, y0, y1) if names else (x0, x1, y0, y1),
                draw,
                (frame.problem.names.feature(feature), _("residual")),
                whole_x=bool(names),
                categories=names,
                legend_rows=1,
                hover=hover,
                press=lambda at, view: Select(
                    int(frame.problem.table_rows(rows[nearest(at, view)]))
                ),
            )
        ]


VIEWS = [BoostingResiduals()]
