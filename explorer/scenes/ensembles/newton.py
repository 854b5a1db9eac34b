"""Inside one of XGBoost's trees: each node's sums, and the gain of every cut."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.wording import number
from algorithms.ensembles.model import Boosted
from algorithms.ensembles.newton_tree import NewtonTree
from algorithms.trees.rules import arrival
from explorer.scenes.ensembles.plane import correction
from explorer.scenes.ensembles.stump import sweep_chart
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Boxes, Mark, Segments, Text
from explorer.scenes.regions import GRID, outline
from explorer.scenes.tables import Cell, Row, table_chart
from explorer.scenes.trees.plane import across
from explorer.scenes.view import Chart, Cue, Look, View
from explorer.scenes.workings import picture, predictions, probe_note, thinned

_DEEPEST_INDENT = 6


def _box(tree: NewtonTree, node: int, viewport: Viewport) -> Array:
    box = np.vstack([tree.box(node), [[-np.inf, np.inf]]])[:2]
    return np.clip(box, *np.reshape(viewport[:4], (2, 2)).T[..., None])


def _cuts(box: Array, feature: int, thresholds: Array) -> Array:
    return across(box.reshape(1, 4).repeat(len(thresholds), axis=0), feature, thresholds)


@picture.register
def _picture(tree: NewtonTree, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    values = frame.values
    if frame.problem.points.curve or not isinstance(frame.model, Boosted):
        marks = list(predictions(frame, viewport))
    else:
        marks = [correction(frame, tree, viewport.grid(GRID), frame.model.size, 1.5)]
        marks += outline(tree, viewport, opacity=0.75, label=_("cut"))
    if "node" not in values:
        return marks
    box = _box(tree, values["node"], viewport)
    marks.append(
        Boxes(box.reshape(1, 4), tone="accent", width=1.5, label=_("this node"), key="node")
    )
    if "feature" not in values:
        text = frame.say("w = {w}", w=values["w"])
        return [
            *marks,
            Text(box.mean(axis=1), text, boxed=True, bold=True, tone="accent", front=True),
        ]
    feature = values["feature"]
    if edges := tree.search.columns.edges:
        inside = edges[feature][
            (edges[feature] > box[feature, 0]) & (edges[feature] < box[feature, 1])
        ]
        candidates, label = thinned(inside, _("candidate cuts"))
        marks.append(
            Segments(_cuts(box, feature, candidates), tone="soft", dashed=True, label=label)
        )
    cut = _cuts(box, feature, np.clip([values["threshold"]], *box[feature]))
    text = frame.say(N_("gain {gain}"), gain=values["gain"])
    return [
        *marks,
        Segments(cut, tone="accent", width=3, label=_("best cut"), key="cut", front=True),
        Text(
            cut.reshape(2, 2).mean(axis=0), text, (1, 1), 5, boxed=True, tone="accent", front=True
        ),
    ]


@probe_note.register
def _note(tree: NewtonTree, frame: Frame, row: Array) -> str:
    leaf = int(tree.apply(row)[0])
    return frame.say(N_("w = {w} in node {number}"), w=tree.value[leaf], number=leaf + 1)


class NodeSums(View):
    title = N_("Nodes")
    rank = 7
    shows = NewtonTree

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        tree, current = frame.member, frame.values.get("node")
        nodes, gappy = tree.nodes, tree.search.gappy
        order, X = nodes.spans[0][: tree.size].argsort().tolist(), look.sample(frame)
        leaf = None if X is None else tree.apply(X)[0]

        def row(k: int) -> Row:
            node = order[k]
            name = arrival(tree, node, frame.problem.names) if node else _("the root")
            if node and nodes.tests.threshold[nodes.parent[node]] == np.inf:
                name = name.rsplit(" ", 2)[0] + (" = ?" if tree.share[node] else " ≠ ?")
            elif node and gappy and tree.share[node]:
                name += ", ?"
            cells = [
                Cell(str(node + 1), "soft"),
                Cell("· " * min(nodes.depth[node], _DEEPEST_INDENT) + name),
            ]
            cells += [Cell(number(value)) for value in nodes.summary[node, 1:].tolist()]
            cells.append(
                Cell(number(nodes.output[node]), bold=True) if tree.is_leaf[node] else Cell("")
            )
            cells.append(Cell(number(tree.gains[node]) if tree.was_cut[node] else ""))
            lit = "accent" if node == current else "second" if node == leaf else None
            return Row(cells, lit, not tree.alive[node])  # type: ignore[arg-type]

        def hover(k: int, _column: int) -> Cue:
            node = order[k]
            text = frame.say(
                N_("node {number}: {count:points}"), number=node + 1, count=nodes.rows[node]
            )
            return Cue(
                text,
                lambda view: [
                    Boxes(_box(tree, node, view).reshape(1, 4), tone="second", width=2.5)
                ],
            )

        return [
            table_chart(
                ["#", _("branch"), "G", "H", "w", _("gain")],
                len(order),
                row,
                title=_("? marks the side that missing cells take") * gappy,
                follow=None if current is None else order.index(current),
                hover=hover,
            )
        ]


class CutGains(NodeSums):
    title = N_("Gain")
    rank = 9

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        if not len(frame.detail.get("gains", ())):
            raise Unavailable(_("Step to a sweep or a cut to see every threshold's gain."))
        level = frame.values["gamma"], _("least gain γ")
        return [sweep_chart(frame, look, frame.detail["gains"], _("gain"), level)]


VIEWS = [NodeSums(), CutGains()]
