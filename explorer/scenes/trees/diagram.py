"""The tree as a diagram. However large it is, the nodes that matter most keep their labels."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.columns import coded_as
from algorithms.core.i18n import N_, _
from algorithms.core.wording import number
from algorithms.trees.columns import Kind
from algorithms.trees.model import ClassTree, Tree
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Boxes, Crowd, Dots, Mark, Path, Segments, Text, Tone
from explorer.scenes.tables import clipped, text_width
from explorer.scenes.trees.common import (
    TreeView,
    asked,
    cued,
    describe,
    node_cue,
    node_tones,
    prediction,
    seek_node,
)
from explorer.scenes.trees.layout import Layout
from explorer.scenes.view import Chart, Look

Lit = tuple[int, Tone, str]
_PITCH = 44
"""Pixels between two leaves at which every label is at its full size."""
_NUMBERED = 24
"""The same at which a node's number still fits between them."""
_ALONE = 30
"""The size of a root that has no branches."""


def _branch_value(tree: Tree, child: int) -> str:
    """Empty unless its parent has a branch for each value."""
    tests, parent = tree.nodes.tests, tree.parent[child]
    if not (child and tree.alive[child]) or tests.kind[parent] != Kind.VALUES:
        return ""
    return str(tree.attributes[tests.feature[parent]].values[child - tree.first_child[parent]])


def _width(frame: Frame, node: int) -> float:
    tree = frame.member
    words = _branch_value(tree, node).split(maxsplit=1)
    widths = [_PITCH, *(0.9 * min(text_width(word), 110) + 8 for word in words)]
    if tree.is_cut[node]:
        widths.append(min(text_width(asked(frame, node)), 220) + 22)
    return max(widths) / _PITCH


def layout_of(frame: Frame) -> Layout:
    return frame.once("layout", None, lambda: Layout.of(frame.member, partial(_width, frame)))


class _Drawing:
    def __init__(self, frame: Frame, layout: Layout, viewport: Viewport) -> None:
        self.frame, self.layout, self.viewport, self.xy = frame, layout, viewport, layout.xy
        self.tree: Tree = frame.member
        self.nodes, self.opened = layout.shown(self.tree, viewport)
        self.room, self.drop = layout.pitch / viewport.pixel[0], layout.row / viewport.pixel[1]
        self.alone = len(layout.xy) == 1
        self.size = _ALONE if self.alone else int(np.clip(0.85 * self.room, 5, 13))
        self.small = 0.88 if self.room >= _PITCH + 2 else 0.75 if self.room < 38 else 0.8
        self.large = float(np.clip(self.room / (_PITCH - 4), 0.8, 1))
        self.leaves = self.nodes[self.tree.is_leaf[self.nodes]]
        self.most = int(viewport.width * viewport.height / 3000)

    def edges(self, children: Array) -> Array:
        return np.hstack([self.xy[self.tree.parent[children]], self.xy[children]])

    def branches(self) -> list[Mark]:
        children = self.nodes[self.nodes > 0]
        alive = self.tree.alive[children]
        marks: list[Mark] = [Segments(self.edges(children[alive]), tone="soft", opacity=0.7)]
        if len(gone := children[~alive]):
            marks += [
                Segments(
                    self.edges(gone), tone="soft", opacity=0.4, dashed=True, label=_("pruned")
                ),
                Dots(self.xy[gone], 5, tone="soft", opacity=0.4),
            ]
        return marks

    def symbols(self) -> list[Mark]:
        tree, xy, (slots, tones) = self.tree, self.xy, node_tones(self.frame)
        cuts = self.nodes[tree.is_cut[self.nodes]]
        waiting, settled = (self.leaves[(self.leaves < tree.decided) == k] for k in (False, True))
        marks: list[Mark] = [Dots(xy[cuts[self.opened[cuts]]], 4, tone="soft")]
        for slot in np.unique(slots[settled]).tolist():
            own = settled[slots[settled] == slot]
            empty = tree.nodes.rows[own] == 0
            marks.append(Dots(xy[own[~empty]], self.size, tone=tones[slot]))
            marks.append(Dots(xy[own[empty]], self.size, "dotted", tone=tones[slot]))
        for nodes, mark in (
            (waiting, Dots(xy[waiting], self.size, "hollow", tone="soft", label=_("waiting"))),
            (
                folded := cuts[~self.opened[cuts]],
                Dots(xy[folded], 7, "plus", tone="soft", label=_("more: zoom in")),
            ),
            (
                settled[tree.nodes.rows[settled] == 0],
                Dots(xy[:0], self.size, "dotted", tone="soft", label=_("empty")),
            ),
        ):
            marks += [mark] * bool(len(nodes))
        return marks

    def questions(self, urgent: dict[int, Tone]) -> tuple[list[Text], int]:
        tree, xy, nodes = self.tree, self.xy, self.nodes
        cuts = nodes[self.opened[nodes] & tree.is_cut[nodes] & self.viewport.holds(xy[nodes])]
        cuts = cuts[np.argsort(-self.layout.leaves[cuts], kind="stable")][: self.most].tolist()
        first = [node for node in urgent if tree.is_cut[node]]
        texts = [
            Text(
                xy[node],
                clipped(asked(self.frame, node), 220),
                boxed=True,
                bold=bool(tree.nodes.forced[node]),
                scale=self.large,
                tone=urgent.get(node, "ink"),
            )
            for node in dict.fromkeys([0] * bool(tree.is_cut[0]) + first + cuts)
        ]
        return texts, max(len(first), 1)

    def answers(self, ringed: Sequence[int]) -> list[Text]:
        """The value on each branch of a many-way split, and what each leaf says."""
        if self.alone:
            return [Text(self.xy[0], describe(self.frame, 0), (0, -1), _ALONE)]
        tree, tests, texts = self.tree, self.tree.nodes.tests, []
        children = self.nodes[(self.nodes > 0) & tree.alive[self.nodes]]
        children = children[tests.kind[tree.parent[children]] == Kind.VALUES]
        for child in children[: 2 * self.most].tolist() if self.room >= 14 else ():
            value = _branch_value(tree, child)
            if self.small * text_width(value) > 1.15 * self.room and self.drop >= 42:
                value = "\n".join(clipped(word, 110) for word in value.split(maxsplit=1))
            side, gap = (0, 1), 10 if tree.is_cut[child] else self.size / 2 + 1
            gap += 4 * (child in ringed)
            texts.append(Text(self.xy[child], value, side, gap, scale=self.small, tone="ink"))
        leaves = self.leaves[: self.most].tolist() if self.room >= 28 else []
        answers = [prediction(self.frame, leaf) if leaf < tree.decided else "" for leaf in leaves]
        counts = [f"({number(tree.weight[leaf], 3)})" for leaf in leaves]
        if isinstance(tree, ClassTree):
            both = [" ".join(pair).strip() for pair in zip(answers, counts, strict=True)]
            answers = both if all(self.small * text_width(t) < self.room for t in both) else counts
        for leaf, said, count in zip(leaves, answers, counts, strict=True):
            gap = self.size / 2 + 2 + 4 * (leaf in ringed)
            texts.append(
                Text(self.xy[leaf], said or count, (0, -1), gap, scale=self.small, tone="soft")
            )
        return texts

    def numbers(self, questions: Sequence[Text], ringed: Sequence[int]) -> list[Text]:
        """What the sentences and tables call each node, beside it."""
        if self.room < _NUMBERED or len(self.nodes) > self.most:
            return []
        half = {tuple(text.at): text.scale * text_width(text.text) / 2 + 7 for text in questions}
        return [
            Text(
                self.xy[node],
                str(node + 1),
                (-1, 0),
                half.get(tuple(self.xy[node]), self.size / 2 + 1 + 6 * (node in ringed)),
                scale=0.75,
                tone="second",
            )
            for node in self.nodes[self.tree.alive[self.nodes]].tolist()
        ]

    def clearing(self, texts: Sequence[Text]) -> Mark:
        """Paper behind texts that stand on a branch, so that it does not strike them through."""
        boxes = []
        for text in texts:
            lines = text.text.splitlines() or [""]
            half = min(self.small * max(map(text_width, lines)), 1.15 * self.room) / 2
            extent = np.array([-half, half, text.gap + 1, text.gap + 13 * len(lines)])
            boxes.append(np.repeat(text.at, 2) + extent * self.viewport.pixel.repeat(2))
        return Boxes(np.reshape(boxes, (-1, 4)), 1.0, width=0, tone="paper")

    def streams(self, children: Array, fractions: Array, tone: Tone, label: str) -> list[Mark]:
        """Parts of a row going down branches, as wide as they are large."""
        marks: list[Mark] = []
        for child, fraction in zip(children[:60].tolist(), fractions.tolist(), strict=False):
            ends = self.edges(np.array([child]))[0]
            width = 1.5 + 7 * fraction
            marks.append(Segments(ends[None], tone=tone, width=width, opacity=0.45, label=label))
            if self.tree.is_leaf[child]:
                text, gap = number(fraction, 3), self.size / 2 + 2
                marks.append(
                    Text(ends[2:], text, (0, -1), gap, boxed=True, scale=self.small, tone=tone)
                )
        return marks


def _marks(drawing: _Drawing, lit: Sequence[Lit], flow: tuple[Array, Array] | None) -> list[Mark]:
    frame, tree, xy = drawing.frame, drawing.tree, drawing.xy
    marks, urgent, tags, rings = drawing.branches(), dict[int, Tone](), [], []
    for node, tone, label in lit:
        path = tree.lineage(node)
        marks.append(Path(xy[path[-200:]], tone=tone, width=2.5, opacity=0.6, label=label))
        rings += [Dots(xy[[node]], drawing.size + 8, "halo", tone=tone)] * (not tree.is_cut[node])
        urgent |= dict.fromkeys(path[: -drawing.most - 1 : -1], tone)
        if not tree.is_cut[node] and label and drawing.room >= 22:
            name = frame.say(N_("node {number}"), number=node + 1)
            tags.append(Text(xy[node], name, (1, 0), 14, boxed=True, scale=0.9, tone=tone))
    if flow:
        marks += drawing.streams(*flow, "second", _("parts of this row"))
    elif frame.values.get("lacking"):
        children = np.array(tree.nodes.children(frame.values["node"]))
        children = children[tree.share[children] > 0]
        marks += drawing.streams(children, tree.share[children], "accent", _("rows that lack it"))
    questions, first = drawing.questions(urgent)
    ringed = [node for node, *_style in lit if not tree.is_cut[node]]
    answers = drawing.answers(ringed)
    parts = [mark for mark in marks if isinstance(mark, Text)]
    texts = [*parts, *questions, *answers, *(drawing.numbers(questions, ringed) or tags)]
    crowd = Crowd(texts, xy[drawing.leaves], first + len(parts))
    lines = [mark for mark in marks if not isinstance(mark, Text)]
    paper = drawing.clearing([text for text in answers if text.side[1] > 0])
    return [*lines, paper, *rings, *drawing.symbols(), crowd]


class Diagram(TreeView):
    title = N_("Tree")
    rank = 10

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        tree, flow, lit = frame.member, None, list[Lit]()
        layout = layout_of(frame)
        if "node" in frame.values:
            lit.append(
                (frame.values["node"], "accent", frame.say(N_("node {number}"), **frame.values))
            )
        if (node := cued(look, "node")) is not None and node < tree.size:
            lit.append((node, "second", ""))
        elif (sample := look.sample(frame)) is not None:
            X = coded_as(sample, tree.attributes)
            if len(leaves := tree.flow(X)[1]) == 1:
                name = _("the probe's path") if look.probe is not None else _("this row's path")
                lit.append((int(leaves[0]), "second", name))
            else:
                _rows, nodes, parts = map(np.concatenate, zip(*tree.descent(X), strict=True))
                flow = nodes[1:], parts[1:]

        def under(at: Array, viewport: Viewport) -> int | None:
            nodes = layout.shown(tree, viewport)[0]
            k = viewport.nearest(layout.xy[nodes], at, 24)
            return None if k is None else int(nodes[k])

        binary = (tree.nodes.tests.kind[: tree.size][tree.is_cut] != Kind.VALUES).any()
        title = N_("{leaves:leaves}. Yes goes left.") if binary else "{leaves:leaves}"
        return [
            Chart(
                layout.bounds(tree, frame.values.get("node", 0)),
                lambda viewport: _marks(_Drawing(frame, layout, viewport), lit, flow),
                None,
                frame.say(title, leaves=tree.n_leaves),
                legend_rows=1 + (tree.pruned_at is not None and tree.search.gappy),
                zoomable=True,
                least_height=min(8 * layout.row, 1.18),
                hover=lambda *at: None if (k := under(*at)) is None else node_cue(frame, k),
                press=lambda *at: None if (k := under(*at)) is None else seek_node(frame, k),
                hint=_("Click a node to go to its step. Scroll to zoom."),
            )
        ]


VIEWS = [Diagram()]
