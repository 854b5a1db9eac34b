"""PCA on the plane, and the points as seen along its directions."""

from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.wording import subscript
from algorithms.unsupervised.components import Components
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport, ellipse, fit
from explorer.scenes.marks import Area, Arrow, Crowd, Dots, Line, Mark, Path, Segments, Text, Tone
from explorer.scenes.regions import outline
from explorer.scenes.rows import centrepiece
from explorer.scenes.tables import clipped
from explorer.scenes.unsupervised.scatter import by_target, pair_of, scatter_chart
from explorer.scenes.view import Chart, Look
from explorer.scenes.workings import picture, point_size, probe_note, spotlight, thinned

SEARCHING = ("guess", "turn")

_MOST_FEATURES = 8


def axis_line(w: Array, mean: Array, **style: Any) -> Line:
    return Line(np.array([-w[1], w[0]]), 0.0, mean, **style)


def shadows(frame: Frame, mean: Array, w: Array, tone: Tone, label: str, lost: str) -> list[Mark]:
    """Where the points fall on the line along ``w``, and how far they fall."""
    rows, label = thinned(frame.data.active, label)
    X = frame.X[rows]
    feet = mean + np.outer((X - mean) @ w, w)
    return [
        Segments(np.hstack([X, feet]), tone="soft", opacity=0.45, label=lost, key=f"drops {tone}"),
        Dots(
            feet,
            max(4, point_size(len(frame.X)) - 4),
            tone=tone,
            label=label,
            key=f"feet {tone}",
            front=True,
        ),
    ]


def _spread(centre: Array, covariance: Array) -> list[Mark]:
    rim, outer = (ellipse(centre, covariance, deviations) for deviations in (1, 2))
    return [
        Area(outer, tone="second", opacity=0.05),
        Path(outer, tone="second", opacity=0.5, key="outer ellipse"),
        Path(rim, tone="second", width=1.5, label=_("covariance, at σ and 2σ"), key="ellipse"),
    ]


def _directions(model: Components, frame: Frame) -> list[Mark]:
    """Each arrow is one standard deviation long."""
    kind, marks, last = frame.step.kind, list[Mark](), len(model.components) - 1
    for j, (w, variance) in enumerate(zip(model.components, model.explained_variance, strict=True)):
        tone: Tone = "accent" if j == last and "j" in frame.values else "ink"
        name = "w" if kind in SEARCHING and j == last else "w" + subscript(j + 1)
        tip = model.mean + np.sqrt(variance) * w
        marks += [
            axis_line(w, model.mean, tone=tone, key=f"line {j}"),
            Arrow(
                model.mean,
                tip,
                name,
                tone=tone,
                width=2.5,
                label=_("direction, σ long"),
                key=f"arrow {j}",
                front=True,
            ),
        ]
    if kind == "turn":
        marks.append(
            axis_line(
                frame.detail["previous"],
                model.mean,
                tone="soft",
                dashed=True,
                label=_("before this turn"),
            )
        )
    if "j" in frame.values:
        return (
            shadows(frame, model.mean, model.components[-1], "accent", _("projection"), "") + marks
        )
    if not last:
        ending = kind == "converged"
        label = _("rebuilt point") if ending else _("projection")
        marks = (
            shadows(
                frame, model.mean, model.components[0], "accent", label, _("what is lost") * ending
            )
            + marks
        )
    return marks + spotlight(frame, frame.X[frame.focus], frame.focus, _("this point"))


@picture.register
def _picture(model: Components, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    def build() -> list[Mark]:
        marks = _spread(model.mean, model.covariance) if model.covariance.size else []
        if model.explained_variance.size:
            marks += _directions(model, frame)
        else:
            label = _("axes through the mean") if frame.index else _("axes through the origin")
            marks += [
                axis_line(w, model.mean, tone="soft", label=label, key=f"axis {k}")
                for k, w in enumerate(np.eye(2))
            ]
        if frame.step.kind == "centre":
            X = frame.X[thinned(frame.data.active, "")[0]]
            marks.append(
                Segments(
                    np.hstack([X, np.broadcast_to(model.mean, X.shape)]),
                    tone="accent",
                    opacity=0.3,
                    label="x − μ",
                )
            )
        if frame.step.kind != "start":
            marks.append(Dots(model.mean[None], 11, "hollow", label=_("mean μ"), front=True))
        return marks

    marks = frame.once("picture", None, build)
    if model.explained_variance.size and (probe := look.sample(frame)) is not None:
        w = model.components[-1 if "j" in frame.values else 0]
        foot = model.mean + np.outer((probe - model.mean) @ w, w)
        return [
            *marks,
            Segments(np.hstack([probe, foot]), tone="second", dashed=True, width=1.5),
            Dots(foot, 9, tone="second", front=True),
        ]
    return marks


@outline.register
def _outline(model: Components, viewport: Viewport, **style: Any) -> list[Mark]:
    return [
        axis_line(w, model.mean, **style) for w in model.components[: len(model.explained_variance)]
    ]


@probe_note.register
def _probe_note(model: Components, frame: Frame, row: Array) -> str:
    return frame.say("z = {z}", z=model.transform(row)[0]) if model.explained_variance.size else ""


def _viewpoint(model: Components, frame: Frame) -> tuple[Array, tuple[str, str]]:
    """The directions to look along, and their names. The second is that of the step, if any."""
    W, count = model.components, len(model.explained_variance)
    if not count:
        names = [frame.problem.names.feature(k) for k in range(len(W))]
        names = (
            [_("{feature}, centred").format(feature=name) for name in names]
            if frame.index
            else names
        )
        return W, (names[0], names[1] if len(W) > 1 else "")

    def name(j: int) -> str:
        share = model.explained_variance_ratio[j]
        return frame.say(
            N_("z{j}, {share:percent} of the variance"), j=subscript(j + 1), share=share
        )

    if count > 1:
        second = count - 1 if "j" in frame.values else 1
        return W[[0, second]], (name(0), name(second))
    if "j" not in frame.values or model.n_features == 1:
        return W, (name(0), "")
    final = frame.once_a_run("least used", None, lambda: _least_used(frame))
    across = np.eye(1, model.n_features, final)[0] - W[0, final] * W[0]
    return np.array([W[0], across / (np.linalg.norm(across) or 1)]), (
        name(0),
        _("a direction at right angles"),
    )


def _least_used(frame: Frame) -> int:
    """The feature that the first component ends up furthest from."""
    return int(np.abs(Frame(frame.training, frame.timeline.last).model.components[0]).argmin())


def projection_chart(frame: Frame, look: Look, small: bool) -> Chart:
    model = frame.model
    W, axes = _viewpoint(model, frame)
    xy = frame.once("projected", None, lambda: pair_of((W @ (frame.X - model.mean).T).T))
    marks: list[Mark] = [axis_line(w, np.zeros(2), tone="faint") for w in np.eye(2)]
    if model.covariance.size and len(W) > 1:
        marks += _spread(np.zeros(2), W @ model.covariance @ W.T)
    bounds = fit(xy)
    over: list[Mark] = []
    if model.explained_variance.size:
        # The same span for every direction, so that the spread can be seen to grow.
        reach = 2.2 * np.sqrt(model.eigenvalues[0])
        bounds = fit(np.array([xy.min(axis=0), xy.max(axis=0), (-reach, 0), (reach, 0)]))
        if not small and len(W) > 1:
            over = _features(frame, W.T * reach / 2)
    title = _("The points, seen along the directions") if model.explained_variance.size else ""
    if not title and model.n_features > 2:
        title = frame.say(N_("The first two of {count} features"), count=model.n_features)
    colouring = frame.once_a_run("colouring", _("point"), lambda: by_target(frame))
    return scatter_chart(
        frame, look, xy, colouring, bounds, axes, title, lambda _v: marks, lambda _v: over, small
    )


def _features(frame: Frame, tips: Array) -> list[Mark]:
    """A biplot: the features' own axes as they look from here, the longest of them."""
    lengths = np.hypot(*tips.T)
    shown = np.argsort(-lengths, kind="stable")[:_MOST_FEATURES].tolist()

    def side(k: int) -> tuple[float, float]:
        """Beyond the tip, or if another tip is close, on the side away from that."""
        right, up = np.clip(1.5 * tips[k] / (lengths[k] or 1), -1, 1).tolist()
        for other in shown:
            if other != k and np.hypot(*(tips[k] - tips[other])) < 0.25 * lengths.max():
                return right, 1 if tips[k, 1] > tips[other, 1] else -1
        return right, up

    names = [
        Text(tips[k], clipped(frame.problem.names.feature(k), 120), side(k), 3, boxed=True)
        for k in shown
    ]
    arrows = [
        Arrow(np.zeros(2), tips[k], width=1.5, label=_("a feature's axis"), key=f"feature {k}")
        for k in shown
    ]
    return [*arrows, Crowd(names, tips[:0])]


@centrepiece.register
def _centrepiece(model: Components, frame: Frame, look: Look) -> list[Chart]:
    return [projection_chart(frame, look, small=False)]
