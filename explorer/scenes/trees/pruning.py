"""Pruning: the verdicts one by one, and the whole cost-complexity path."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job
from algorithms.core.wording import number
from algorithms.trees.model import ClassTree, Tree
from algorithms.trees.pruning import losses, weakest_links
from algorithms.trees.rules import question
from explorer.scenes.frame import Frame, Pending, Unavailable
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Dots, Mark, Path, Text, Tone
from explorer.scenes.regions import outline
from explorer.scenes.tables import Cell, Row, clipped, table_chart
from explorer.scenes.trees.common import cued, node_cue, own_learner
from explorer.scenes.view import Chart, Cue, Look, View
from explorer.scenes.wishes import Adjust, Seek

_MOST_SUBTREES = 60
_MOST_JUDGED = 5000
"""Validation rows that each subtree on the path is scored on."""


def _finished(frame: Frame) -> Tree:
    if not frame.timeline.done:
        raise Pending(_("Working it out…"))
    return frame.timeline.steps[-1].model


def _hearings(frame: Frame) -> Job[list[int]]:
    found = []
    for index, step in enumerate(frame.timeline.steps):
        found += [index] * (step.kind in ("keep", "prune"))
        if not index % 2048:
            yield None
    return found


class Verdicts(View):
    title = N_("Pruning")
    rank = 12

    def offers(self, frame: Frame) -> bool:
        learner = own_learner(frame)
        return learner is not None and (learner.pruning != "none" or learner.ccp_alpha > 0)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        tree, steps = _finished(frame), frame.timeline.steps
        if not (heard := frame.slowly("hearings", None, lambda: _hearings(frame))):
            raise Unavailable(_("The tree has no cut to prune."))

        def row(index: int) -> Row:
            step = steps[heard[index]]
            values, pruned = step.values, step.kind == "prune"
            if "alpha" in values:
                figures = [f"g = {number(values['alpha'])}", f"α = {number(values['ccp_alpha'])}"]
            elif "held" not in values:
                figures = [number(values["as_subtree"]), number(values["as_leaf"])]
            elif isinstance(tree, ClassTree):
                said = "{right}/{held} = {share:percent}"
                figures = [
                    frame.say(
                        said, right=values[f"total_{k}"], held=values["held"], share=values[k]
                    )
                    for k in ("before", "after")
                ]
            else:
                figures = [number(values["before"]), number(values["after"])]
            verdict = Cell(
                _("prune") if pruned else _("keep"), "accent" if pruned else "ink", pruned
            )
            asked = question(tree, tree.nodes.tests, values["node"], frame.problem.names)
            cells = [str(values["number"]), clipped(asked, 110), *figures]
            lit: Tone | None = "accent" if heard[index] == frame.index else None
            return Row([*cells, verdict], lit, heard[index] > frame.index)

        def hover(index: int, _column: int) -> Cue | None:
            node = steps[heard[index]].values["node"]
            return node_cue(frame, node) if node < frame.member.size else None

        titles = {
            "pre": _("On the validation rows, before and after each cut"),
            "post": _("On the validation rows, before and after pruning"),
            "pessimistic": _("Expected errors, before and after pruning"),
        }
        method = getattr(own_learner(frame), "pruning", "")
        middle = (
            [_("before"), _("after")] if method in titles else [_("gain a leaf"), _("its cost")]
        )
        return [
            table_chart(
                [_("node"), _("cut"), *middle, _("verdict")],
                len(heard),
                row,
                title=titles.get(method, _("The weakest link each time")),
                follow=min(int(np.searchsorted(heard, frame.index)), len(heard) - 1),
                hover=hover,
                press=lambda index, _column: Seek(heard[index]),
            )
        ]


class Subtrees(NamedTuple):
    """Some of the trees on the path, each best from its ``alpha`` up to the next one's."""

    alpha: Array
    leaves: Array
    errors: Array
    """A column for the training rows, and one for any validation rows."""
    whole: Tree
    times: list[int]

    def tree(self, index: int) -> Tree:
        return replace(self.whole, time=self.times[index])


def _subtrees(grown: Tree) -> Job[Subtrees]:
    count, alphas = len(grown.nodes), [0.0]
    pruned_at = np.full(count, count + 1)
    whole = replace(grown, size=count, decided=count, pruned_at=pruned_at, time=0)
    for link in weakest_links(whole):
        if link:
            pruned_at[link.node] = len(alphas)
            alphas.append(max(link.values["alpha"], alphas[-1]))
        yield None
    last = np.flatnonzero(np.append(np.diff(alphas) > 1e-9 * np.array(alphas[1:]), True))
    if len(last) > _MOST_SUBTREES:  # the smallest trees differ most, so all of those are kept
        last = last[
            -np.unique(np.geomspace(1, len(last), _MOST_SUBTREES).round().astype(int))[::-1]
        ]
    own, held = (
        grown.search.criterion.errors(grown.nodes.summary.T),
        grown.search.columns.data.validation,
    )
    leaves, errors = [], []
    for time in last.tolist():
        tree = replace(whole, time=time)
        leaves.append(tree.n_leaves)
        errors.append([own @ tree.is_leaf / tree.weight[0]])
        if held:
            X, y = held.X[:_MOST_JUDGED], held.y[:_MOST_JUDGED]
            errors[-1].append(losses(tree, tree.outputs(X), y).mean())
        yield None
    return Subtrees(
        np.array(alphas)[last], np.array(leaves), np.array(errors), whole, last.tolist()
    )


class CostPath(View):
    title = N_("Cost path")
    rank = 23

    def offers(self, frame: Frame) -> bool:
        learner = own_learner(frame)
        return learner is not None and learner.pruning != "pre"

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        grown = _finished(frame)
        path = frame.slowly("cost path", None, lambda: _subtrees(grown))
        if path.alpha[-1] <= 0:
            raise Unavailable(_("The tree has no cut to prune."))
        least = path.alpha[path.alpha > 0][0]
        edges = np.log10(np.append(np.maximum(path.alpha, least / 2), path.alpha[-1] * 2))
        middles, alpha = (edges[:-1] + edges[1:]) / 2, getattr(own_learner(frame), "ccp_alpha", 0)
        here, xs = float(np.log10(alpha or 1e-300)), (float(edges[0]), float(edges[-1]))

        def step_at(at: Array) -> int:
            return int(np.clip(edges.searchsorted(at[0], "right") - 1, 0, len(middles) - 1))

        def stairs(heights: Array, tone: Tone, label: str) -> list[Mark]:
            line = np.column_stack([edges.repeat(2)[1:-1], heights.repeat(2)])
            k = cued(look, "subtree")
            pointed = np.column_stack([middles, heights])[k or 0 :][: k is not None]
            return [Path(line, tone=tone, width=2, label=label), Dots(pointed, 9, tone=tone)]

        def rule(viewport: Viewport, label: str) -> Mark:
            if not xs[0] <= here <= xs[1]:  # 0 has no place on a logarithmic axis
                beyond = here > xs[1]
                text = f"α = {number(alpha)} →" if beyond else f"← α = {number(alpha)}"
                at, side = (xs[beyond], viewport.y1), (1 - 2 * beyond, -1)
                return Text(at, text * bool(label), side, 4, tone="accent", bold=True)
            return viewport.upright(here, tone="accent", label=label, key="alpha")

        def errors(viewport: Viewport) -> list[Mark]:
            kinds: list[tuple[Tone, str]] = [("ink", _("training")), ("second", _("validation"))]
            curves = zip(path.errors.T, kinds, strict=False)
            return [
                *(m for ys, kind in curves for m in stairs(ys, *kind)),
                rule(viewport, _("your α")),
            ]

        def hover(at: Array, _viewport: Viewport) -> Cue:
            k = step_at(at)
            said = N_("From α = {alpha}: {leaves:leaves}, error {errors}")
            both = " / ".join(number(frame.error(error)) for error in path.errors[k])
            text = frame.say(said, alpha=path.alpha[k], leaves=path.leaves[k], errors=both)
            style = {"tone": "second", "width": 2.5}
            return Cue(text, lambda plane: outline(path.tree(k), plane, **style), ("subtree", k))

        def press(at: Array, _viewport: Viewport) -> Adjust:
            k = step_at(at)
            return Adjust({"ccp_alpha": float(f"{10 ** middles[k]:.4g}") * bool(path.times[k])})

        most, worst = path.leaves[0], path.errors.max() or 1
        leaves = Chart(
            (*xs, 0, 1.1 * most),
            lambda viewport: [*stairs(path.leaves, "ink", ""), rule(viewport, "")],
            ("", _("leaves")),
            hint=_("Click to prune with that α."),
            log_x=True,
            least_gutter=35,
            hover=hover,
            press=press,
            place=(0, 0, 1, 0.44),
        )
        bounds = *xs, -0.06 * worst, 1.25 * worst
        lower = replace(leaves, bounds=bounds, draw=errors, axes=("α", _("error")), legend_rows=1)
        rates = not frame.problem.regression
        return [leaves, replace(lower, percent=rates, place=(0, 0.44, 1, 0.56))]


VIEWS = [Verdicts(), CostPath()]
