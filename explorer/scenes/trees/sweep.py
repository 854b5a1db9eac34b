"""A tree's step: the node in hand, and the threshold sweeping across it."""

from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.trees.columns import Kind
from algorithms.trees.model import ClassTree, Tree, ValueTree
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Viewport, fit
from explorer.scenes.marks import Area, Arrow, Dots, Mark, Path, Segments, Text
from explorer.scenes.trees.common import (
    TreeView,
    asked,
    by_impurity,
    cued,
    force,
    own_learner,
    seek_node,
    span,
    subject,
)
from explorer.scenes.trees.plane import (
    across,
    chord,
    framed,
    margins,
    normal_of,
    poles,
    region,
    terraces,
)
from explorer.scenes.view import Chart, Cue, Look
from explorer.scenes.workings import motion, picture, predictions, probe_note, surroundings, thinned

_STRIP = 64
"""The height in pixels of the impurity curve along the edge of the plane."""


def _swept(frame: Frame, look: Look) -> tuple[Array, int, int]:
    """The impurity curve, how much of it has been swept, and where the threshold stands on it."""

    def sparse() -> Array:
        thresholds, scores = frame.detail["thresholds"], frame.detail["scores"]
        best = np.abs(thresholds - frame.values["threshold"]).argmin()
        kept = np.union1d(np.linspace(0, len(scores) - 1, 400).astype(int), [best])
        return np.column_stack([thresholds[kept], scores[kept]])

    curve = frame.once("impurity", None, sparse)
    best = int(np.abs(curve[:, 0] - frame.values["threshold"]).argmin())
    if frame.step.kind != "sweep" or look.progress >= 0.9:
        return curve, len(curve), best
    reached = int(look.progress / 0.9 * len(curve))
    return curve, reached + 1, reached


def _direction(frame: Frame) -> Array:
    return (
        frame.detail["normal"] if "normal" in frame.detail else np.eye(2)[frame.values["feature"]]
    )


def _strip(frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    """Beside the axis that the threshold moves along, the impurity that it would leave."""
    curve, count, at = _swept(frame, look)
    feature, lowest = frame.values["feature"], curve[:, 1].min()
    base, height = viewport.at(0, 0)[1 - feature], _STRIP * viewport.pixel[1 - feature]
    rise = (curve[:, 1] - lowest) / (max(frame.values["known_impurity"] - lowest, 0) or 1)
    along = np.column_stack(
        [curve[:count, 0], base + height * (0.2 + 0.8 * rise[:count].clip(0, 1))]
    )
    axes = [feature, 1 - feature]
    area = np.vstack([along, [[along[-1, 0], base], [along[0, 0], base]]])[:, axes]
    line, dot = along[:, axes], along[at, axes]
    guide = across(np.array([viewport[:4]]), feature, curve[at, 0])
    return [
        Area(area, tone="second", opacity=0.14),
        Path(line, tone="second", width=1.5, label=_("impurity S after a cut here")),
        Segments(guide, tone="accent", opacity=0.5, dashed=True),
        Dots(dot[None], 8, tone="accent"),
        Text(dot, frame.say("S = {S}", S=curve[at, 1]), (1, 1), 5, boxed=True, tone="accent"),
    ]


def _levels(frame: Frame, corners: Array, threshold: float | None) -> list[Mark]:
    """On one feature: the mean of the node or of each side, and the residuals that it leaves."""
    rows, weights, targets = frame.focus, frame.detail["weights"], frame.member.search.criterion.y
    x, y = frame.member.search.columns.cells[0].take(rows), targets.take(rows)
    edges = [corners[0, 0], *([] if threshold is None else [threshold]), corners[1, 0]]
    known = np.flatnonzero(~np.isnan(x) | (threshold is None))
    side = (x > edges[1]) * (threshold is not None) * 1
    totals = [np.bincount(side[known], a[known], len(edges) - 1) for a in (weights * y, weights)]
    means = totals[0] / np.maximum(totals[1], 1e-300)
    some, label = thinned(np.flatnonzero(~np.isnan(x)), _("residual"))
    residuals = np.column_stack([x[some], y[some], x[some], means[side[some]]])
    levels = np.column_stack([edges[:-1], means, edges[1:], means])
    return [
        Segments(residuals, tone="second", opacity=0.7, label=label),
        Segments(levels, tone="accent", width=3, label=_("mean")),
    ]


def _sweep_marks(frame: Frame, look: Look, viewport: Viewport, corners: Array) -> list[Mark]:
    tree, threshold, marks = frame.member, float(frame.values["threshold"]), list[Mark]()
    if by_impurity(tree):
        curve, _count, at = _swept(frame, look)
        threshold = float(curve[at, 0])
    ends = chord(corners, normal := _direction(frame), threshold)
    if "normal" not in frame.detail:
        marks += _strip(frame, look, viewport) if by_impurity(tree) else []
    elif len(ends):
        middle, onscreen = (ends[0, :2] + ends[0, 2:]) / 2, normal * viewport.pixel
        tip = middle + 45 * viewport.pixel * onscreen / np.linalg.norm(onscreen)
        marks.append(Arrow(middle, tip, tone="accent", width=1.5, label=_("the way w·x grows")))
    if tree.n_features == 1 and by_impurity(tree):
        marks += _levels(frame, corners, threshold)
    return [*marks, Segments(ends, tone="accent", width=2.5, label=_("threshold"))]


def _cut_marks(frame: Frame, node: int, corners: Array, viewport: Viewport) -> list[Mark]:
    tests, kind = frame.member.nodes.tests, frame.step.kind
    ends = chord(corners, normal_of(tests, node), float(tests.threshold[node]))
    if not len(ends):
        return []
    label = {"prune": _("pruned cut"), "keep": _("kept cut")}.get(kind, _("best cut"))
    cramped = (np.ptp(corners, axis=0) / viewport.pixel).min() < 90
    at = corners.max(axis=0) if cramped else (ends[0, :2] + ends[0, 2:]) / 2
    if tests.kind[node] == Kind.SLANT:  # its label is long, and the middle is where the points are
        at = ends[0, :2] if ends[0, 1] > ends[0, 3] else ends[0, 2:]
    return [
        Segments(ends, tone="accent", width=3.5, dashed=kind == "prune", label=label, key="cut"),
        Text(at, asked(frame, node), (1, 1), 5, boxed=True, bold=True, tone="accent"),
    ]


def partition(frame: Frame, viewport: Viewport) -> list[Mark]:
    tree = frame.member
    if isinstance(tree, ValueTree) and tree.n_features == 2:
        ends = poles(frame, frame.step.path[0] if frame.step.path else 0)
        return frame.once("regions", viewport, lambda: terraces(tree, viewport, *span(frame), ends))
    return predictions(frame, viewport)


@picture.register
def _picture(tree: Tree, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    marks = list(partition(frame, viewport))
    if look.probe is not None:
        leaf = region(tree, int(tree.apply(frame.own(look.probe))[0]), viewport)
        marks += framed(leaf, tone="second", width=2.5, label=_("the probe's leaf"))
    if "node" not in frame.values:
        return marks
    node, edge = frame.values["node"], np.array(viewport.corners(np.zeros(2)))
    corners = region(tree, node, viewport)
    hole = corners[[0, *range(len(corners) - 1, -1, -1)]] if len(corners) else corners
    front: list[Mark] = [Area(np.vstack([edge, edge[:1], hole]), tone="paper", opacity=0.55)]
    key = "node" * tree.search.plain
    front += framed(corners, tone="accent", width=1.5, label=_("this node"), key=key)
    if frame.step.kind in ("split", "keep", "prune"):
        front += _cut_marks(frame, node, corners, viewport)
    elif "threshold" in frame.values:
        front += _sweep_marks(frame, look, viewport, corners)
    elif tree.n_features == 1 and by_impurity(tree):
        front += _levels(frame, corners, None)
    return marks + [replace(mark, front=True) for mark in front]


@surroundings.register
def _surroundings(tree: Tree, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    return margins(frame, viewport)


@motion.register
def _motion(tree: Tree, frame: Frame) -> float:
    swept = frame.step.kind == "sweep" and "threshold" in frame.values
    return 1.0 if swept and by_impurity(tree) else 0.0


@probe_note.register
def _note(tree: Tree, frame: Frame, row: Array) -> str:
    leaves = tree.flow(tree._rows(row))[1]
    if len(leaves) > 1:
        return probe_note.dispatch(object)(tree, frame, row)
    leaf = int(leaves[0])
    if not isinstance(tree, ClassTree):
        said = N_("{value}, from node {number}")
        return frame.say(said, value=tree.nodes.output[leaf], number=leaf + 1)
    counts, label = tree.counts[leaf], tree.label[leaf]
    return frame.say(
        N_("{label}, by {votes} of {total} in node {number}"),
        label=frame.class_name(label),
        votes=counts[label],
        total=counts.sum(),
        number=leaf + 1,
    )


class Impurity(TreeView):
    """The sweep's curve on axes of its own."""

    title = N_("Impurity")
    rank = 21

    def offers(self, frame: Frame) -> bool:
        return by_impurity(frame.member) and bool(len(frame.member.search.swept))

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        if "threshold" not in frame.values:  # then the cut that led here, as in the scores
            settling = seek_node(frame, max(subject(frame), 0))
            index = min(settling.step if settling else frame.index, frame.index)
            frame = frame.once("cut", None, partial(Frame, frame.training, index))
        if "threshold" not in frame.values:
            raise Unavailable(_("Step to a sweep or a cut to see every threshold's impurity."))
        curve, count, at = _swept(frame, look)
        tree, node, feature = frame.member, frame.values["node"], frame.values["feature"]
        before, slanted = frame.values["known_impurity"], feature == tree.n_features
        name = "w·x" if slanted else frame.problem.names.feature(feature)

        def draw(viewport: Viewport) -> list[Mark]:
            pointed = curve[cued(look, "threshold") or 0 :][: cued(look, "threshold") is not None]
            return [
                viewport.level(before, tone="soft", dashed=True, label=_("before the cut")),
                Path(curve[:count], tone="second", width=1.5, label=_("after a cut here")),
                Dots(curve[: count if len(curve) <= 60 else 0], 5, tone="second"),
                Dots(pointed, 13, "ring"),
                Dots(curve[at : at + 1], 10, tone="accent", label=_("this cut")),
            ]

        def nearest(where: Array) -> int:
            return int(np.abs(curve[:, 0] - where[0]).argmin())

        def hover(where: Array, _viewport: Viewport) -> Cue:
            threshold, score = curve[k := nearest(where)].tolist()
            gain = frame.values["rho"] * max(before - score, 0)
            text = N_("{name} ≤ {t}:  S = {S}, a gain of {gain}")

            def line(plane: Viewport) -> list[Mark]:
                ends = chord(region(tree, node, plane), _direction(frame), threshold)
                return [Segments(ends, width=2, dashed=True)]

            said = frame.say(text, name=name, t=threshold, S=score, gain=gain)
            return Cue(said, line, ("threshold", k))

        forces = own_learner(frame) is not None and not slanted
        return [
            Chart(
                (*fit(curve)[:2], -0.05 * before, 1.1 * before or 1),
                draw,
                (name, _("impurity S")),
                frame.say(N_("Thresholds at node {number}"), number=node + 1),
                hint=_("Click a threshold to cut there instead.") * forces,
                legend_rows=1,
                hover=hover,
                grab=lambda where, _viewport: (
                    (lambda _at: force(frame, node, feature, float(curve[nearest(where), 0])))
                    if forces
                    else None
                ),
            )
        ]


VIEWS = [Impurity()]
