"""What the tree's views share: the node in hand, and nodes in words."""

from bisect import bisect_right

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.punctuation import clauses
from algorithms.core.wording import number
from algorithms.trees.grower import MOST_NODES
from algorithms.trees.impurity import Impurity, SquaredError
from algorithms.trees.learner import TreeLearner
from algorithms.trees.model import ClassTree, Tree
from algorithms.trees.nodes import Stop
from algorithms.trees.rules import question
from algorithms.trees.survey import Survey
from algorithms.trees.tree_steps import CLASS_REASONS, VALUE_REASONS
from explorer.scenes.frame import Frame, innermost
from explorer.scenes.marks import Tone
from explorer.scenes.trees.plane import framed, region, shades
from explorer.scenes.view import Cue, Look, View
from explorer.scenes.wishes import Adjust, Seek

_MOST_LIT = 2000
"""A node with more rows than this lights only its region."""


class TreeView(View):
    shows = Tree


def by_impurity(tree: object) -> bool:
    """Whether it is a tree whose cuts lower a mean impurity."""
    return isinstance(tree, Tree) and isinstance(tree.search.criterion, Impurity | SquaredError)


def own_learner(frame: Frame) -> TreeLearner | None:
    """The tree's learner, unless the tree is a member of something."""
    learner = frame.training.learner
    return learner if isinstance(learner, TreeLearner) else None


def subject(frame: Frame) -> int:
    """The step's node if that looked for a cut, or else the nearest that did."""
    nodes, node = frame.member.nodes, frame.values.get("node", 0)
    return node if nodes.offered[node].any() else int(nodes.parent[node])


def span(frame: Frame) -> tuple[float, float]:
    """The range of a regression tree's targets. In a classifier they pull either way from 0."""
    y = getattr(frame.member.search.criterion, "y", frame.member.nodes.output)
    low, high = frame.once_a_run("tree span", frame.step.path, lambda: (y.min(), y.max()))
    return (low, high) if frame.problem.regression else (min(low, -high), max(high, -low))


def node_tones(frame: Frame) -> tuple[Array, list[Tone]]:
    """Each node's prediction as a position in some tones."""
    tree = frame.member
    return (tree.label, frame.tones) if isinstance(tree, ClassTree) else shades(tree, *span(frame))


def prediction(frame: Frame, node: int) -> str:
    tree = frame.member
    if isinstance(tree, ClassTree):
        return frame.class_name(tree.label[node])
    return number(float(tree.nodes.output[node]))


def contents(frame: Frame, summary: Array) -> str:
    """What a node holds, from the criterion's summary of it."""
    criterion = frame.member.search.criterion
    if not (weight := float(criterion.weight(summary))):
        return _("no rows")
    if not isinstance(criterion, Impurity):
        value = float(criterion.output(summary[:, None])[0])
        return frame.say(N_("n = {weight}, value {value}"), weight=weight, value=value)
    present = np.flatnonzero(summary).tolist()
    return clauses(f"{number(summary[k])} × {frame.class_name(k)}" for k in present[::-1])


def asked(frame: Frame, node: int) -> str:
    tree, names = frame.member, frame.problem.names
    return frame.once(f"asked {node}", None, lambda: question(tree, tree.nodes.tests, node, names))


def describe(frame: Frame, node: int) -> str:
    tree, classes = frame.member, isinstance(frame.member, ClassTree)
    if not tree.alive[node]:
        verdict = frame.say(N_("Node {number} was pruned away."), number=node + 1)
    elif tree.is_cut[node]:
        asks = N_("Node {number} asks: {question}?")
        verdict = frame.say(asks, number=node + 1, question=asked(frame, node))
    elif (stop := tree.stop(node)) == Stop.NONE:
        verdict = frame.say(N_("Node {number} is waiting in the queue."), number=node + 1)
    else:
        said = prediction(frame, node)
        template = (CLASS_REASONS if classes else VALUE_REASONS)[stop]
        verdict = frame.say(template, number=node + 1, label=said, output=said)
    return f"{verdict}\n{contents(frame, tree.nodes.summary[node])}"


def node_cue(frame: Frame, node: int) -> Cue:
    """Lights a node in the diagram, and its region on the plane or its rows in the table."""
    tree, rows = frame.member, None
    if not frame.problem.on_plane and tree.nodes.rows[0] <= _MOST_LIT:
        rows = Survey(tree, node).rows
    return Cue(
        describe(frame, node),
        lambda plane: framed(region(tree, node, plane), 0.15, tone="second", width=2),
        ("node", node),
        rows=rows,
    )


def cued(look: Look, what: str) -> int | None:
    value = look.cue.value if look.cue else None
    return value[1] if isinstance(value, tuple) and value[:1] == (what,) else None


def seek_node(frame: Frame, node: int) -> Seek | None:
    """To the step that settles a node. Nodes are settled in order."""
    steps, members = frame.timeline.steps, frame.member_span()
    place = bisect_right(members, node, key=lambda k: _decided(innermost(steps[k]).model))
    return Seek(members[place]) if place < len(members) else None


def _decided(tree: object) -> int:
    return tree.decided if isinstance(tree, Tree) else MOST_NODES


def force(frame: Frame, node: int, feature: int, threshold: float | None = None) -> Adjust | None:
    """Have a node cut on another feature. Choices made below it no longer apply."""
    if (learner := own_learner(frame)) is None:
        return None
    nodes, lineage = frame.member.nodes, frame.member.lineage(node)
    path = tuple((lineage[1:] - nodes.first_child[lineage[:-1]]).astype(int).tolist())
    others = [forced for forced in learner.forced_splits if forced[0][: len(path)] != path]
    return Adjust({"forced_splits": (*others, (path, feature, threshold))})
