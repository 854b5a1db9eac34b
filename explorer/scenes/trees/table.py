"""The table in the plane's place, with its rows grouped by the node that they are in."""

from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.columns import coded_as
from algorithms.core.i18n import N_, _
from algorithms.core.punctuation import clauses
from algorithms.core.wording import number
from algorithms.trees.model import ClassTree, Tree
from algorithms.trees.rules import condition, conditions, leaves_in_order
from algorithms.trees.survey import Survey
from explorer.document.dataset import Part
from explorer.scenes.frame import Frame
from explorer.scenes.rows import centrepiece, row_cells, row_headers, rows_chart
from explorer.scenes.tables import Cell, Row, table_chart
from explorer.scenes.trees.common import by_impurity, contents, node_cue, own_learner, prediction
from explorer.scenes.trees.scores import scores_chart, trials_at
from explorer.scenes.view import Chart, Look
from explorer.scenes.wishes import Select

_MOST_GROUPED = 3000
"""Of a longer table, only the rows of the step's own node are listed."""
_MOST_SCORED = 200_000
"""Cells. The scores of a larger table take too long to show beneath it at every step."""
_NONE = np.zeros(0, np.intp)


class Group(NamedTuple):
    node: int
    rows: Array
    """The learner's."""
    weights: Array
    held: Array = _NONE
    """The table's validation rows."""
    branch: int | None = None
    """Of the cut being tried; −1 for the rows that lack the value."""


def _by_leaf(tree: Tree, X: Array, rows: Array, leaves: Array) -> list[tuple[Array, Array]]:
    """For each leaf, those of ``rows`` that end in it, and their fractions."""
    places, at, fractions = tree.flow(X)
    order = np.lexsort((places, at))
    rows, at = rows[places[order]], at[order]
    fractions = np.ones(len(at)) if fractions is None else fractions[order]
    spans = map(slice, at.searchsorted(leaves), at.searchsorted(leaves, "right"))
    return [(rows[span], fractions[span]) for span in spans]


def _leaves(frame: Frame, tree: Tree) -> list[Group]:
    data, leaves = tree.search.columns.data, leaves_in_order(tree)
    weights = data.weights if tree.weights is None else tree.weights
    active = np.flatnonzero(weights)
    held = frame.problem.rows_of(Part.VALIDATION)[: _MOST_GROUPED if own_learner(frame) else 0]
    judged = [(_NONE, _NONE)] * len(leaves)
    if len(held):
        judged = _by_leaf(tree, coded_as(frame.inputs(held), tree.attributes), held, leaves)
    trained = _by_leaf(tree, data.X[active], active, leaves)
    return [
        Group(leaf, rows, weights[rows] * fractions, others)
        for leaf, (rows, fractions), (others, _parts) in zip(
            leaves.tolist(), trained, judged, strict=True
        )
    ]


def _groups(frame: Frame, tree: Tree) -> list[Group]:
    """The leaves from left to right. One that is trying a feature is divided as that would."""
    node = frame.values.get("node", 0)
    survey = Survey.of(tree, node)
    groups = [Group(node, survey.rows, survey.weights)]
    if tree.nodes.rows[0] <= _MOST_GROUPED:
        groups = _leaves(frame, tree)
    if frame.step.kind != "sweep" or not (trial := survey.trial(frame.values["feature"])):
        return groups
    branch, place = survey.branches(trial.test), [group.node for group in groups].index(node)
    order = branch.argsort(kind="stable")
    found, starts = np.unique(branch[order], return_index=True)
    parts = [
        Group(node, survey.rows[some], survey.weights[some], branch=k)
        for k, some in zip(found.tolist(), np.split(order, starts[1:]), strict=True)
    ]
    return [*groups[:place], *sorted(parts, key=lambda g: g.branch == -1), *groups[place + 1 :]]


def _heading(frame: Frame, tree: Tree, group: Group) -> str:
    node, names = group.node, frame.problem.names
    if group.branch == -1:
        said = N_("Node {number}, {feature:feature} missing: not scored")
        return frame.say(said, number=node + 1, feature=frame.values["feature"])
    if group.branch is not None and (trial := Survey.of(tree, node).trial(frame.values["feature"])):
        return frame.say(
            N_("Node {number}, if {condition}:  {contents}"),
            number=node + 1,
            condition=condition(tree, trial.test, 0, group.branch, names),
            contents=contents(frame, trial.branches[:, group.branch]),
        )
    path = conditions(tree, node, names)
    route = clauses(["…"] * (len(path) > 2) + path[-2:]) or _("the root")
    fields = {
        "number": node + 1,
        "route": route,
        "contents": contents(frame, tree.nodes.summary[node]),
    }
    if tree.is_cut[node] or node >= tree.decided:
        return frame.say(N_("Node {number} ({route}):  {contents}"), **fields)
    said = N_("Leaf {number} → {answer} ({route}):  {contents}")
    return frame.say(said, answer=prediction(frame, node), **fields)


def _made_up(frame: Frame, row: int, columns: int) -> list[Cell]:
    """A row that the table lacks, such as one of SMOTE's."""
    values, label = frame.X[row, : columns - 2].tolist(), int(frame.data.y[row])
    target = Cell(frame.class_name(label), symbol=frame.tones[label])
    return [Cell("+", "soft"), *(Cell(number(value)) for value in values), target]


def _grouped_chart(frame: Frame, tree: Tree, look: Look) -> Chart:
    problem, groups = frame.problem, frame.once("groups", None, lambda: _groups(frame, tree))
    starts = [0, *accumulate(1 + len(group.rows) + len(group.held) for group in groups)]
    (places, ends), node = tree.nodes.spans, frame.values.get("node")
    active = [node is not None and places[node] <= places[g.node] < ends[node] for g in groups]
    weighted = tree.search.gappy or tree.weights is not None or tree.search.columns.data.weighted
    judged = own_learner(frame) is not None and tree.search.columns.data.validation is not None
    fitted = getattr(tree.search.criterion, "y", None) if not isinstance(tree, ClassTree) else None
    residual = fitted is not None and bool(frame.step.path) and fitted is not frame.whole_data.y
    headers = row_headers(problem)
    pointed = set(look.cue.rows.tolist()) if look.cue and look.cue.rows is not None else set()

    def locate(index: int) -> tuple[int, int, int | None]:
        """The group, the place in it, and the table's row unless it is the heading."""
        group = groups[which := bisect_right(starts, index) - 1]
        if (k := index - starts[which] - 1) < 0:
            return which, k, None
        own = len(group.rows)
        return which, k, int(problem.table_rows(group.rows[k]) if k < own else group.held[k - own])

    def verdict(row: int) -> Cell:
        said = tree.predict(frame.inputs(np.array([row]))).tolist()[0]
        if problem.regression or problem.dataset.target is None:
            return Cell(number(said), "soft")
        right = said == problem.dataset.target.value(row)
        return Cell(_("✓ right") if right else _("✗ wrong"), "second" if right else "accent", True)

    def line(index: int) -> Row:
        which, k, row = locate(index)
        group, faded = groups[which], node is not None and not active[which]
        if row is None:
            heading = _heading(frame, tree, group)
            return Row([heading], "accent" if active[which] else None, faded, True)
        own = k < len(group.rows)
        cells = (
            row_cells(problem, row) if row >= 0 else _made_up(frame, group.rows[k], len(headers))
        )
        column = frame.values.get("feature", tree.n_features) + 1
        if active[which] and column <= min(tree.n_features, len(cells) - 2):
            cells[column] = cells[column]._replace(tone="accent", fill=0.16)
        if fitted is not None and residual:
            cells.append(Cell(number(fitted[group.rows[k]])))
        cells += [Cell(number(group.weights[k]) if own else "")] * weighted
        cells += [Cell("") if own else verdict(row)] if judged else []
        chosen = row == look.row or (own and group.rows[k] in pointed)
        return Row(cells, "second" if chosen else None, faded and not chosen)

    def press(index: int, _column: int) -> Select | None:
        row = locate(index)[2]
        return None if row is None or row < 0 else Select(None if row == look.row else row)

    first = active.index(True) if any(active) else None
    last = len(active) - active[::-1].index(True) if any(active) else 0
    return table_chart(
        headers
        + [_("fitted to")] * residual
        + [_("weight")] * weighted
        + [_("validation")] * judged,
        starts[-1],
        line,
        follow=None
        if first is None
        else (starts[first], min(starts[last] - 1, starts[first] + 13)),
        hover=lambda index, _column: (
            node_cue(frame, groups[at[0]].node) if (at := locate(index))[2] is None else None
        ),
        press=press,
    )


@centrepiece.register
def _centrepiece(tree: Tree, frame: Frame, look: Look) -> list[Chart]:
    if "node" in frame.values or tree.nodes.rows[0] <= _MOST_GROUPED:
        rows = _grouped_chart(frame, tree, look)
    else:
        rows = rows_chart(frame.problem, frame, look)
    choosing = frame.step.kind in ("node", "sweep", "split", "leaf")
    if not (choosing and by_impurity(tree) and tree.search.columns.cells.size <= _MOST_SCORED):
        return [rows]
    if not (trials := frame.once("trials", None, lambda: dict(trials_at(frame)))):
        return [rows]
    share = min(0.105 + 0.038 * tree.search.features, 0.41)
    scores = scores_chart(frame, look, trials, 560, (0, 1 - share, 1, share))
    return [replace(rows, place=(0, 0, 1, 1 - share)), scores]
