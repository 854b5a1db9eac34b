"""Hunt's algorithm, a depth at a time, for one tree or many at once."""

from collections.abc import Generator, Iterator

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.errors import InputError
from algorithms.core.i18n import _
from algorithms.core.wording import number
from algorithms.trees.addends import Groups, by_node
from algorithms.trees.columns import Kind
from algorithms.trees.forcing import Forcing
from algorithms.trees.frontier import Cut, Frontier, Scorer
from algorithms.trees.impurity import TIE, TINY
from algorithms.trees.ledger import Ledger
from algorithms.trees.nodes import Imposed, Nodes, Stop, Tests, share_out
from algorithms.trees.search import CELLS, Cuts, Search

MOST_NODES = 5_000_000
MOST_FRACTIONS = 20_000_000
"""Of rows that missing values have spread over the nodes of one depth."""
_SMALL, _NO_GAIN = int(Stop.SMALL), int(Stop.NO_GAIN)

Children = tuple[Array, Array | None, Array, Array]
"""Their rows and weights, node after node, and each one's size and root."""


class Grower:
    def __init__(
        self,
        search: Search,
        weights: Array | None = None,
        allowed: Array | None = None,
        random: "np.random.Generator | None" = None,
        tracks: bool = False,
    ) -> None:
        """``weights``, of shape (trees, rows), are by default the data's own. With a stacked
        criterion one row of them serves all its trees.

        ``allowed`` is a mask of shape (trees, features). ``random`` serves ``max_features``.
        ``tracks`` asks the ``ledger`` to note where each row ends.
        """
        self.search, self.allowed, self.random = search, allowed, random
        self.ledger, self._forcing = Ledger(search, tracks), Forcing(search)
        data, rules, stacked = search.columns.data, search.rules, search.criterion.stacked
        self._least = max(rules.min_split, 2 * rules.min_leaf)
        self._offer = min(
            rules.max_features or search.features,
            search.features if allowed is None else int(allowed.sum(axis=1).max()),
        )
        self._depth = self._waiting = 0

        if weights is None and not (data.weighted or search.gappy):
            rows = np.arange(stacked * len(data.X)) if stacked else data.active
            sizes = np.array([len(data.X)] * (stacked or 1))
        else:
            weights = np.tile(data.weights if weights is None else weights, (stacked or 1, 1))
            held = weights > 0
            rows, sizes = held.ravel().nonzero()[0], np.count_nonzero(held, axis=1)
            weights = weights.take(rows)
            if not stacked:
                rows -= np.arange(0, held.size, len(data.X)).repeat(sizes)
        self._lightest = weights.min() * (1 - TIE) if search.gappy and weights is not None else 0
        self._frontier = self._create(rows, weights, sizes, np.arange(len(sizes)))

    def nodes(self) -> Nodes:
        """All that has been grown so far."""
        return self.ledger.nodes(self._frontier.ids)

    def grow(self) -> Generator[None, None, Nodes]:
        search, ledger, forcing = self.search, self.ledger, self._forcing
        yield from search.columns.sort()
        while len(self._frontier.ids):
            self._depth, self._waiting, below = self._depth + 1, 0, []
            for part, keys in self._parts():
                scorer = search.scorer(part)
                cuts = yield from (
                    search.every_feature(scorer)
                    if keys is None
                    else search.drawn(scorer, keys, self._offer)
                )
                feature, gain, tied = search.choose(scorer, cuts)
                imposed = forcing.impose(scorer, cuts.gain, feature) if forcing.paths else {}
                stop = self._refusals(scorer, cuts, gain, imposed)
                cut = search.cut(scorer, cuts, feature)
                question = search.question(scorer, cuts, feature, cut)
                ledger.tried(part, cuts, tied, question, stop, imposed)
                if search.numeric and not forcing.paths:
                    children = self._halves(scorer, cut, stop)
                else:
                    children = self._routed(scorer, search.tests(question).imposing(imposed), stop)
                below.append(self._create(*children))
            self._frontier = Frontier.joined(below)
        return ledger.nodes()

    def _parts(self) -> Iterator[tuple[Frontier, Array | None]]:
        """The frontier in parts that fit the cache, each with the keys that draw its features."""
        search, cells = self.search, CELLS if self.random else 2 * CELLS
        most_rows, most_nodes = max(cells // self._offer, 4096), max(8 * CELLS // search.width, 1)
        fewer = max(6 * CELLS // len(self._frontier.summary), 8192)  # for many classes
        for drawn in self._frontier.parts(most_rows, most_nodes):  # a seed's draws depend on these
            keys, first = self._keys(drawn), 0
            for part in drawn.parts(fewer, most_nodes):
                yield part, None if keys is None else keys[:, first : first + len(part.ids)]
                first += len(part.ids)

    def _keys(self, part: Frontier) -> Array | None:
        if self.allowed is None and self._offer == self.search.features:
            return None
        shape = self.search.features, len(part.ids)
        keys = np.zeros(shape) if self.random is None else self.random.random(shape)
        return keys if self.allowed is None else keys + ~self.allowed.take(part.roots, axis=0).T

    def _refusals(self, scorer: Scorer, cuts: Cuts, gain: Array, imposed: Imposed) -> Array | None:
        """Why each node is a leaf after all, now that its cuts are scored; ``None`` if none is."""
        search, least = self.search, self.search.criterion.least_gain
        refused = gain <= (-np.inf if least is None else least / scorer.unit + scorer.slack)
        if search.gappy and not search.criterion.learns_direction:
            refused |= self._futile(scorer, cuts, gain)
        if imposed:
            refused[list(imposed)] = False
        if not np.count_nonzero(refused):
            return None
        stop, stuck = refused * _NO_GAIN, gain == -np.inf
        stop[stuck] = _SMALL
        if search.columns.repeats and np.count_nonzero(stuck):
            spent = self._depth > search.features and set(search.kinds) == {Kind.VALUES}
            stop[self._alike(scorer, cuts, stuck)] = Stop.EXHAUSTED if spent else Stop.IDENTICAL
        return stop

    def _alike(self, scorer: Scorer, cuts: Cuts, stuck: Array) -> Array:
        """Those of the ``stuck`` nodes whose rows agree on every feature that is offered."""
        columns, nodes = self.search.columns, stuck.nonzero()[0]
        groups = Groups.of(scorer.rows[stuck.repeat(scorer.sizes)], None, scorer.sizes.take(nodes))
        known = ranks = columns.ranks.take(groups.rows, axis=1)
        if self.search.gappy:
            known = np.where(ranks == columns.missing, 0, ranks)
        highest = np.maximum.reduceat(known, groups.starts, 1)
        varies = highest > np.minimum.reduceat(ranks, groups.starts, 1)
        if cuts.offered is not None:
            varies &= cuts.offered[: len(varies), nodes]
        return nodes[~varies.any(axis=0)]

    def _futile(self, scorer: Scorer, cuts: Cuts, gain: Array) -> Array:
        """The nodes where the rows that have a value agree, on every feature that could cut.

        Each branch would be the node in miniature, and so on down to single rows.
        """
        criterion, part = self.search.criterion, scorer.part
        futile = np.abs(gain) <= scorer.slack
        for cells, gains in zip(self.search.columns.cells, cuts.gain, strict=True):
            if not futile.any():
                break
            has = futile.repeat(part.sizes) & ~np.isnan(cells.take(scorer.rows))
            weights = None if part.weights is None else part.weights[has]
            sizes = np.add.reduceat(has, scorer.starts)
            agree = criterion.pure(criterion.summaries(part.rows[has], weights, sizes))
            futile &= agree | (gains == -np.inf)
        return futile

    def _halves(self, scorer: Scorer, cut: Cut, stop: Array | None) -> Children:
        """The winning column's order already has each left child before its right one."""
        part, places = scorer.part, cut.places
        sizes = np.empty((len(part.sizes), 2), np.intp)
        np.subtract(cut.first_right, scorer.starts, sizes[:, 0])
        np.subtract(scorer.ends, cut.first_right, sizes[:, 1])
        roots = part.roots
        if stop is not None:
            going = stop == 0
            places, sizes, roots = places[going.repeat(part.sizes)], sizes[going], roots[going]
        weights = None if part.weights is None else part.weights.take(places)
        return part.rows.take(places), weights, sizes.ravel(), roots.repeat(2)

    def _routed(self, scorer: Scorer, tests: Tests, stop: Array | None) -> Children:
        """Put each node's question to its rows."""
        search, part, at = self.search, scorer.part, scorer.node
        rows, weights, arity = part.rows, part.weights, search.arity.take(tests.feature)
        branch = tests.branches(search.columns.cells, scorer.rows, at, search.gappy)
        if stop is not None:
            arity[stop > 0], going = 0, (stop == 0).repeat(part.sizes)
            rows, at, branch = rows[going], at[going], branch[going]
            weights = None if weights is None else weights[going]
        first, roots = arity.cumsum() - arity, part.roots.repeat(arity)
        self._forcing.follow(part.ids, self.ledger.count + first, arity)
        if search.gappy and search.criterion.learns_direction:
            branch = np.where(branch < 0, ~tests.missing_left.take(at), branch)
        child = first.take(at) + branch
        if weights is not None and search.gappy and (branch < 0).any():
            known = np.bincount(child[branch >= 0], weights[branch >= 0], len(roots))
            parent = np.arange(len(arity)).repeat(arity)
            shares = known / (np.bincount(parent, known).take(parent) + TINY)
            rows, weights, child = share_out(
                rows, weights, first.take(at), arity.take(at), branch, shares
            )
            self._waiting += len(rows)
        self._check_room(len(roots))
        return *by_node(rows, weights, child, len(roots)), roots

    def _check_room(self, more: int) -> None:
        if self.ledger.count + more > MOST_NODES or self._waiting > MOST_FRACTIONS:
            message = _(
                "The tree outgrew {limit} nodes or fractions of rows. Limit its depth, or leave out"
                " columns that have very many values or missing cells."
            )
            limit = MOST_FRACTIONS if self._waiting > MOST_FRACTIONS else MOST_NODES
            raise InputError(message.format(limit=number(limit)))

    def _create(self, rows: Array, weights: Array | None, sizes: Array, roots: Array) -> Frontier:
        """Record new nodes, and return those that must look for a cut in their turn."""
        search, criterion, ledger = self.search, self.search.criterion, self.ledger
        if not len(sizes):
            return Frontier(rows, weights, sizes, self._frontier.summary[:, :0], roots, roots)
        self._check_room(len(sizes))
        summary = criterion.summaries(rows, weights, sizes)
        ids = ledger.born(roots, sizes, summary, self._depth)
        born = Frontier(rows, weights, sizes, summary, ids, roots)
        if self._depth == search.rules.max_depth:
            ledger.ended(born)
            none = ids[:0]
            return Frontier(
                none, None if weights is None else weights[:0], none, summary[:, :0], none, none
            )
        leaves = criterion.pure(summary) | (sizes < self._least)
        if self._lightest:  # less than one whole row: cutting such crumbs would never end
            leaves |= criterion.weight(summary) < self._lightest
        if not np.count_nonzero(leaves):
            return born
        ledger.ended(born, leaves)
        return born.only(~leaves)
