"""Finds each node's best question: every feature's best cut, and then the best feature."""

from collections.abc import Generator, Iterator
from typing import Any, NamedTuple, Self

import numpy as np

from algorithms.core.arrays import Array
from algorithms.trees import slants
from algorithms.trees.categories import MOST_TRIED, group
from algorithms.trees.columns import Columns, Kind, dense_ranks
from algorithms.trees.frontier import Cut, Frontier, Scorer, Sweep
from algorithms.trees.impurity import TIE, Criterion
from algorithms.trees.nodes import Tests, project

CELLS = 1 << 15
"""How many cells of the table to sweep at a time, which keeps the work in the cache."""
_KEPT = 4
"""Sweeps of up to so many features are kept until one wins. Of more, the winner's is repeated."""

Forced = tuple[tuple[int, ...], int, float | None]
"""The branches that lead to a node, the feature to cut it on, and perhaps the threshold."""


def midpoint(low: Array, high: Array) -> Array:
    """A threshold with ``low <= t < high``, even between neighbouring floats."""
    middle = (low + high) / 2
    return np.where(middle < high, middle, low)


class Rules(NamedTuple):
    """What varies between trees, apart from the criterion and the columns."""

    max_depth: int | None = None
    min_leaf: int = 1
    min_split: int = 2
    max_features: int | None = None
    """How many features to draw afresh at each node."""
    priority: tuple[int, ...] = ()
    """Features that win a tie, in order. The others follow in column order."""
    favourite: int | None = None
    """The class that wins a tied vote."""
    ratio: bool = False
    """Features compete by gain ratio."""
    above_average: bool = False
    """Only features of at least average gain compete."""
    slanted: bool = False
    forced: tuple[Forced, ...] = ()


class Cuts:
    """What each feature's best cut of each node gains, in arrays of shape (features, nodes)."""

    offered: Array | None = None
    """The features that each node may use, unless it may use all."""
    normal: Array | None = None
    sweep: Sweep | None = None
    """The one that holds every usable cut, if it has been kept."""
    column: Array | None = None
    """Which of its columns each feature is, unless they are in order."""

    def __init__(self, features: int, nodes: int) -> None:
        self.gain, self.intrinsic = np.empty((features, nodes)), np.zeros((features, nodes))
        self.gain.fill(-np.inf)
        self.inside: dict[int, Array] = {}


class Question(NamedTuple):
    """``Tests`` in the making. A part that no node could need is ``None``."""

    feature: Array
    low: Array
    high: Array
    """The rows on either side of the threshold."""
    inside: Array | None
    normal: Array | None
    missing_left: Array | None


class Search:
    """All that decides how a tree is grown. A slanted cut counts as one more feature."""

    def __init__(self, columns: Columns, criterion: Criterion, rules: Rules) -> None:
        self.columns, self.criterion, self.rules = columns, criterion, rules
        self.kinds = columns.kinds + [Kind.SLANT] * rules.slanted
        self.features = len(self.kinds)
        self.gappy, self.plain = any(columns.gappy), not any(self.kinds)
        self.numeric = self.plain and not self.gappy
        """Every cut is a threshold on one feature, and every cell is known."""
        self.swept = np.array([f for f, kind in enumerate(self.kinds) if not kind], np.intp)
        self.grouped = [f for f, kind in enumerate(columns.kinds) if kind]
        self.priority = np.array(list(dict.fromkeys([*rules.priority, *range(self.features)])))
        self._complete = np.logical_not(columns.gappy)
        self._kinds = np.array(self.kinds, np.int8)
        self.arity = np.array(
            [columns.sizes[f] if k == Kind.VALUES else 2 for f, k in enumerate(self.kinds)]
        )
        most = max((columns.sizes[f] for f in self.grouped), default=0)
        self._bytes = (most + 7) // 8 * (Kind.GROUP in self.kinds)
        self.width = max(
            most, 2**MOST_TRIED * bool(self._bytes), self.features ** (1 + rules.slanted)
        )
        """The cells that each node needs, however few its rows."""

    def by(self, criterion: Criterion) -> Self:
        """The same search under another criterion, for the next tree of a boosted run."""
        search = object.__new__(type(self))
        search.__dict__ = self.__dict__ | {"criterion": criterion}
        return search

    def scorer(self, part: Frontier) -> Scorer:
        return Scorer(part, self.columns, self.criterion, self.rules.min_leaf, self.numeric)

    def every_feature(self, scorer: Scorer) -> Generator[None, None, Cuts]:
        cuts = Cuts(self.features, len(scorer.sizes))
        yield from self.thresholds(scorer, cuts, self.swept)
        for feature in self.grouped:
            self.categories(scorer, cuts, feature)
            yield None
        if self.rules.slanted:
            cuts.normal = yield from slants.directions(scorer)
            cuts.gain[-1:] = scorer.gains(scorer.sweep(self.slanted_ranks(scorer, cuts.normal)))
        return cuts

    def _ranks(self, scorer: Scorer, features: Array) -> Array:
        """Of the scorer's rows, for ``features`` of shape (columns, nodes)."""
        offsets = scorer.groups.spread(features * self.columns.length)
        return self.columns.ranks.take(offsets + scorer.rows)

    def thresholds(self, scorer: Scorer, cuts: Cuts, features: Array) -> Iterator[None]:
        """``features`` is a list for all the nodes, or has a column for each."""
        columns, ratio, rows = self.columns, self.rules.ratio, scorer.rows
        block, sweeps = max(1, 2 * CELLS // (scorer.addends.lanes * len(rows))), []
        for first in range(0, len(features), block):
            where: Any = slice(first, first + block)
            if features.ndim > 1:
                ranks = self._ranks(scorer, features[where])
                where = features[where], np.arange(features.shape[1])
            else:
                where = where if len(features) == self.features else features[where]
                ranks = columns.ranks[where].take(rows, 1)
            sweep = scorer.sweep(ranks, self.gappy, columns.repeats, ratio)
            cuts.gain[where] = scorer.gains(sweep)
            if ratio:
                cuts.intrinsic[where] = scorer.intrinsic(scorer.branch_weights(sweep))
            if self.plain and len(features) <= max(block, _KEPT):
                sweeps.append(sweep)
            yield None
        cuts.sweep = Sweep.joined(sweeps) if sweeps else None

    def categories(self, scorer: Scorer, cuts: Cuts, feature: int) -> None:
        cuts.gain[feature], weights, inside = group(scorer, feature)
        if self.rules.ratio:
            cuts.intrinsic[feature] = scorer.intrinsic(weights)
        if inside is not None:
            cuts.inside[feature] = np.packbits(inside, axis=1, bitorder="little")

    def slanted_ranks(self, scorer: Scorer, normal: Array) -> Array:
        along = project(self.columns.cells, scorer.rows, normal, scorer.node)
        return dense_ranks(along)[None] << self.columns.row_bits

    def drawn(self, scorer: Scorer, keys: Array, count: int) -> Generator[None, None, Cuts]:
        """Try only each node's ``count`` features of lowest key.

        While none of them can cut, a node draws another. A key of 1 or more is never drawn.
        """
        order = keys.argsort(axis=0)
        every, turn = np.arange(keys.shape[1]), np.empty_like(order)
        turn[order, every] = np.arange(len(keys))[:, None]
        offered = (turn < count) & (keys < 1)
        if self.plain:
            cuts = Cuts(*keys.shape)
            yield from self.thresholds(scorer, cuts, order[:count])
            cuts.column = np.minimum(turn, count - 1) if count > 1 else None
        else:
            cuts = yield from self.every_feature(scorer)
        stuck = ~np.logical_or.reduce(offered & (cuts.gain > -np.inf))
        if self.rules.max_features and stuck.any():
            if self.plain:
                others = yield from self.every_feature(self.scorer(scorer.part.only(stuck)))
                cuts.gain[:, stuck], cuts.intrinsic[:, stuck] = others.gain, others.intrinsic
                cuts.sweep = None if (others.gain > -np.inf).any() else cuts.sweep
            needed = np.where(cuts.gain > -np.inf, turn, len(keys)).min(axis=0)
            offered |= (turn <= needed) & (keys < 1)
        cuts.gain[~offered], cuts.offered = -np.inf, offered
        return cuts

    def choose(self, scorer: Scorer, cuts: Cuts) -> tuple[Array, Array, Array]:
        """Each node's winning feature, the greatest gain, and all the features that tie to win."""
        merit, rules = cuts.gain, self.rules
        greatest = best = np.maximum.reduce(merit)
        slack = scorer.slack + TIE * np.abs(best)
        if rules.ratio:
            usable = merit > -np.inf
            if rules.above_average:
                total = np.where(usable, merit, 0).sum(axis=0)
                usable &= merit >= total / np.maximum(usable.sum(axis=0), 1) - slack
            gains = np.where(merit > slack, merit, 0)
            merit = np.divide(gains, cuts.intrinsic, out=np.full_like(gains, -np.inf), where=usable)
            best = merit.max(axis=0)
            slack = scorer.slack + TIE * np.abs(best)
        tied = merit >= best - slack
        if rules.priority:
            return self.priority[tied[self.priority].argmax(axis=0)], greatest, tied
        return tied.argmax(axis=0), greatest, tied

    def cut(self, scorer: Scorer, cuts: Cuts, feature: Array) -> Cut:
        """Each node's best threshold on its ``feature``. For a category it means nothing."""
        if cuts.sweep is not None:
            column = (
                feature if cuts.column is None else cuts.column[feature, np.arange(len(feature))]
            )
            return scorer.cut(cuts.sweep, column)
        slanted = len(self.columns.cells)
        ranks = self._ranks(scorer, np.minimum(feature, slanted - 1)[None])
        if cuts.normal is not None:
            along = self.slanted_ranks(scorer, cuts.normal)
            ranks = np.where(scorer.groups.spread(feature == slanted), along, ranks)
        return scorer.cut(scorer.sweep(ranks, self.gappy))

    def question(self, scorer: Scorer, cuts: Cuts, feature: Array, cut: Cut) -> Question:
        rows, places, inside = scorer.rows, cut.places, None
        low, high = rows.take(places.take(cut.last_left)), rows.take(places.take(cut.first_right))
        if self._bytes:
            inside = np.zeros((len(feature), self._bytes), np.uint8)
            for column, bits in cuts.inside.items():
                inside[feature == column, : bits.shape[1]] = bits[feature == column]
        return Question(feature, low, high, inside, cuts.normal, cut.missing_left)

    def tests(self, question: Question) -> Tests:
        feature, *rows, inside, normal, missing_left = question
        columns, cells, count = self.columns, self.columns.cells, len(feature)
        ends = cells.take(np.array(rows) + feature * columns.length, mode="clip")
        if normal is not None:
            along = [project(cells, side, normal, np.arange(count)) for side in rows]
            ends = np.where(feature == len(cells), along, ends)
        low, high = ends[0], ends[1]
        threshold, gap = midpoint(low, high), high - low
        for column, edges in columns.edges.items():
            if len(edges) and (chosen := feature == column).any():
                threshold[chosen] = edges.take(edges.searchsorted(low[chosen]), mode="clip")
        if missing_left is None:
            missing_left = np.full(count, self.criterion.learns_direction)
        else:
            threshold[np.isnan(high)] = np.inf
            missing_left = missing_left | self._complete.take(feature)
        inside = np.empty((count, 0), np.uint8) if inside is None else inside
        normal = np.empty((count, 0)) if normal is None else normal
        return Tests(
            feature, threshold, gap, self._kinds.take(feature), inside, normal, missing_left
        )

    def no_tests(self, count: int) -> Tests:
        return Tests(
            np.zeros(count, np.intp),
            np.zeros(count),
            np.zeros(count),
            np.zeros(count, np.int8),
            np.zeros((count, self._bytes), np.uint8),
            np.zeros((count, (self.features - 1) * self.rules.slanted)),
            np.zeros(count, bool),
        )
