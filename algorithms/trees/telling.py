"""Turns a grown tree into the steps that grew it."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.step import Phase, Run, Step
from algorithms.trees.columns import Kind
from algorithms.trees.impurity import TIE, Impurity, SquaredError
from algorithms.trees.model import ClassTree, Tree
from algorithms.trees.pruning import Verdict, losses
from algorithms.trees.records import Ending, Tier, Visit
from algorithms.trees.tree_steps import Phases, phases

SWEEPS_SHOWN = 10
"""With more features than this on offer, only the winning one's sweep is a step of its own."""
NODES_TOLD = 1000
"""Nodes that get steps of their own. After them a step is a whole depth."""


class Checks(NamedTuple):
    """Pre-pruning's verdict on each cut, and what to say of one that is kept or refused."""

    verdicts: Mapping[int, Verdict]
    say: tuple[Phase, Phase]


class Teller:
    """Keeps the training error and the pruning up to date from step to step."""

    def __init__(self, tree: Tree, say: Phases | None = None) -> None:
        self.tree, self.nodes, self.time = tree, tree.nodes, 0
        self.say = say or phases(
            tree.search, not isinstance(tree, ClassTree), tree.weights is not None
        )
        self._own = tree.search.criterion.errors(self.nodes.summary.T)
        self._unit = 1.0 if isinstance(tree, ClassTree) else 1 / float(self.nodes.weight[0])
        self._errors = float(self._own[0])
        self._dust = TIE * abs(self._errors)

    @property
    def _scores(self) -> dict[str, float]:
        return {"errors": self._errors * self._unit if abs(self._errors) > self._dust else 0.0}

    def start(self) -> Step:
        return Step(self.say.start, Visit(self.tree, 0, 1, 0), self._scores)

    def growth(
        self, budget: int, fine: bool = True, checks: Checks | None = None
    ) -> Iterator[Step]:
        """A step for each node and, if ``fine``, for each feature that it tried.

        To stay within ``budget``, later nodes lose their fine steps, and then their own.
        """
        tree, nodes, say, each = self.tree, self.nodes, self.say, 1 + bool(checks)
        told = min(len(nodes), NODES_TOLD, budget // (each + 1))
        depths = int(nodes.depth[-1] - nodes.depth[told]) + 1 if told < len(nodes) else 0
        tiers = min(depths, budget // 3)
        spare, skipped, scores = (budget - each * told - tiers) * fine, set[int](), self._scores
        saved = (self._own - nodes.over_children(self._own)) * (nodes.arity > 0)
        splits = say.splits, say.ties, say.shared, [say.forced] * len(say.splits)
        features, plain, size, time = len(say.splits), tree.search.plain, 1, 0
        for node, offered, stop, arity, best, fall, all_cut, sort in self._outline(told, saved):
            if node in skipped:
                continue
            if offered and spare > SWEEPS_SHOWN:
                opening = say.node if len(offered) == features else say.offer
                yield Step(opening, Visit(tree, node, size, node, time))
                if len(offered) > SWEEPS_SHOWN:
                    tried = [best]
                else:
                    tried = offered if all_cut or plain else self._left(node, offered)
                for feature in tried:
                    usable = all_cut or nodes.usable.item(node, feature)
                    phase = say.sweeps[feature] if usable else say.no_cut
                    yield Step(phase, Visit(tree, node, size, node, time, feature), scores)
                spare -= len(tried) + 1
            if not arity:
                yield Step(say.leaves[stop], Visit(tree, node, size, node + 1, time))
                continue
            size += arity
            if fall:
                self._errors -= fall
                scores = self._scores
            yield Step(splits[sort][best], Visit(tree, node, size, node + 1, time, best), scores)
            if checks:
                if (verdict := checks.verdicts[node]._replace(node=node)).prune:
                    self._errors += fall
                    skipped.update(nodes.children(node))
                yield self._verdict(verdict, checks.say, size, node + 1)
                scores, time = self._scores, self.time
        if depths:
            yield from self._tiers(told, tiers, saved, checks)

    def _outline(self, count: int, saved: Array) -> Iterator[tuple[Any, ...]]:
        """What picks each of the first nodes' steps, as plain numbers."""
        nodes = self.nodes
        sort = np.maximum(nodes.rivals[:count].any(axis=1), 3 * nodes.forced[:count])
        if self.tree.search.gappy:
            sort = np.maximum(sort, 2 * (nodes.over_children(nodes.rows) > nodes.rows)[:count])
        listed = nodes.offered[:count].nonzero()[1].tolist()
        ends = np.add.accumulate(np.add.reduce(nodes.offered[:count], 1)).tolist()
        offers = [listed[start:end] for start, end in pairwise([0, *ends])]
        all_cut = np.logical_and.reduce(nodes.usable[:count], 1)
        columns = nodes.stop, nodes.arity, nodes.tests.feature, saved, all_cut, sort
        return zip(range(count), offers, *(c[:count].tolist() for c in columns), strict=True)

    def _tiers(self, first: int, count: int, saved: Array, checks: Checks | None) -> Iterator[Step]:
        nodes, refused = self.nodes, np.zeros(len(self.nodes), bool)
        if checks:
            refused[[node for node, verdict in checks.verdicts.items() if verdict.prune]] = True
        ends = [level.stop for level in nodes.levels if level.stop > first]
        for end in ends[:: -(len(ends) // (count + 1) + 1)][::-1][-max(count, 1) :]:
            span = slice(first, end)
            if self.tree.pruned_at is not None and refused[span].any():
                self.tree.pruned_at[span][refused[span]] = self.time = self.time + 1
            size = int(nodes.first_child[end - 1] + nodes.arity[end - 1])
            self._errors -= float(saved[span] @ ~refused[span])
            if count:
                yield Step(
                    self.say.tier, Tier(self.tree, first, size, end, self.time), self._scores
                )
            first = end

    def _left(self, node: int, offered: list[int]) -> list[int]:
        """The features on offer, less the categories that an ancestor has used up."""
        nodes, search = self.nodes, self.tree.search
        above = self.tree.lineage(node)[:-1] if search.grouped else []
        used = [nodes.tests.feature[k] for k in above if nodes.tests.kind[k] == Kind.VALUES]
        if search.rules.slanted and not nodes.usable[node, -1]:
            used.append(search.features - 1)
        return [feature for feature in offered if feature not in used]

    def _verdict(self, verdict: Verdict, say: tuple[Phase, Phase], size: int, decided: int) -> Step:
        node, prune, values = verdict
        if prune and self.tree.pruned_at is not None:
            self.tree.pruned_at[node] = self.time = self.time + 1
        scores = self._scores
        if "held" in values:
            scores["validation"] = values["after" if values["adopted"] else "before"]
        return Step(
            say[prune], Visit(self.tree, node, size, decided, self.time, None, values), scores
        )

    @property
    def model(self) -> Tree:
        return self.tree.at(len(self.nodes), len(self.nodes), self.time) if self.time else self.tree

    def pruning(
        self, verdicts: Iterator[Verdict | None], say: tuple[Phase, Phase], budget: int
    ) -> Run:
        count, (places, ends) = len(self.nodes), self.nodes.spans
        standing = np.zeros(count)  # each leaf's errors, in depth-first order
        standing[places] = self._own * self.model.is_leaf
        stride = -(-int(self.model.is_cut.sum() + 1) // max(budget, 1))
        turn = 0
        for verdict in verdicts:
            if verdict is None:
                yield None
                continue
            if verdict.prune:
                node = verdict.node
                under, own = standing[places[node] : ends[node]], self._own[node]
                self._errors += float(own - under.sum())
                under[:], under[0] = 0, own
            step = self._verdict(verdict, say, count, count)
            turn += 1
            yield None if turn % stride else step

    def end(self, phase: Phase | None = None) -> Run:
        tree, scores = self.model, self._scores
        errors, search = scores["errors"] / self._unit, tree.search
        if search.gappy and isinstance(search.criterion, Impurity | SquaredError):
            # The leaves count fractions of rows, but each row gets one prediction.
            data, errors = search.columns.data, 0.0
            weights = data.weights if tree.weights is None else tree.weights
            for rows in np.array_split(np.arange(len(weights)), len(weights) // 4096 + 1):
                wrong = losses(tree, tree.outputs(data.X[rows]), search.criterion.y[rows])
                errors += float(weights[rows] @ wrong)
                yield None
        yield Step(phase or self.say.done, Ending(tree, errors), scores, tree.nodes.bytes)


def tell(tree: Tree, budget: int, fine: bool = True, say: Phases | None = None) -> Run:
    """The whole run of a tree that is already grown, in at most ``budget`` steps."""
    teller = Teller(tree, say)
    yield teller.start()
    yield from teller.growth(budget - 2, fine)
    yield from teller.end()
