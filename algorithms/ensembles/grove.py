"""Grows the trees of many bags together, on columns that are sorted once."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.data import Data
from algorithms.core.learner import Learner
from algorithms.core.step import Run, Step
from algorithms.ensembles.bagging_steps import Bags
from algorithms.trees.grower import Grower
from algorithms.trees.learner import OnTables
from algorithms.trees.model import Tree, ValueTree
from algorithms.trees.records import Ending
from algorithms.trees.search import Search
from algorithms.trees.telling import Teller, tell
from algorithms.trees.tree_steps import phases

_ROWS_AT_ONCE = 60_000


def told(tree: Tree, budget: int, wanted: bool) -> Run:
    """The steps that grew a tree, or only the last."""
    if wanted:
        return tell(tree, budget)
    if tree.search.gappy:  # where the ending counts the errors afresh
        return Teller(tree).end()
    errors = float(
        tree.search.criterion.errors(tree.nodes.summary.compress(tree.is_leaf, axis=0).T).sum()
    )
    done = phases(tree.search, isinstance(tree, ValueTree)).done
    return iter([Step(done, Ending(tree, errors), size=tree.nodes.bytes)])


def grows_together(learner: Learner) -> bool:
    """Whether it is a tree with nothing to do before or after growing."""
    return (
        isinstance(learner, OnTables)
        and (learner.pruning, learner.binning) == ("none", "node")
        and not (learner.ccp_alpha or learner.forced_splits)
    )


class Grove:
    def __init__(self, learner: OnTables, bags: Bags, max_features: int | None = None) -> None:
        self._learner, self._bags, self._max_features = learner, bags, max_features
        self._search: Search | None = None
        self._waiting: dict[int, Tree] = {}
        self.known: dict[int, tuple[Array, Array]] = {}
        """For the latest trees, where growing found it: the leaf of each training point,
        and whether the point is out of the bag."""

    def problem(self, member: int) -> Data:
        """Every tree keeps all the classes, even one that its bag lacks."""
        data = self._bags.data
        weights = read_only(self._bags.counts(member) * data.weights)
        return replace(data, weights=weights, weighted=True)

    def run(self, member: int, wanted: bool) -> Run:
        if member not in self._waiting:
            yield from self._grow(member)
        yield from told(
            self._waiting.pop(member), self._bags.data.share(self._bags.members), wanted
        )

    def _grow(self, first: int) -> Generator[None, None, None]:
        bags, data = self._bags, self._bags.data
        if self._search is None:
            plain = yield from self._learner.prepare(data)
            rules = plain.rules._replace(max_features=self._max_features)
            self._search = Search(plain.columns, plain.criterion, rules)
        # Many classes make wide nodes. A forest's draws depend on its batches, which so stay.
        rows = _ROWS_AT_ONCE // (1 if self._max_features else len(data.classes) // 12 + 1)
        batch = range(first, bags.members)[: max(1, rows // len(data.active))]
        weights, allowed = np.array([bags.counts(k) for k in batch]) * data.weights, None
        if bags.width:
            allowed = np.zeros((len(batch), data.features), bool)
            np.put_along_axis(allowed, np.array([bags.features(k) for k in batch]), True, axis=1)
        yield None
        random = np.random.default_rng([bags.seed, first, 2]) if self._max_features else None
        grower = Grower(self._search, weights, allowed, random, tracks=True)
        nodes = yield from grower.grow()
        yield None
        for k, own, row in zip(batch, nodes.apart(), weights, strict=True):
            self._waiting[k] = Tree.of(own, self._search, row)
        yield None
        if (leaves := grower.ledger.leaves(nodes)) is not None:
            ends = zip(nodes.own_numbers(leaves), weights == 0, strict=True)
            self.known.update(zip(batch, ends, strict=True))
