"""A table's columns, sorted once. Any number of trees can then be grown on them."""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data

MOST_ROWS = 10_000_000
"""A node, a rank and a row must fit in one 64-bit sorting key."""


class Kind(IntEnum):
    """The form of a node's question."""

    THRESHOLD = 0
    VALUES = 1
    """A branch for every value."""
    GROUP = 2
    """Is the value in this set?"""
    SLANT = 3
    """A threshold on a weighted sum of the features."""


def dense_ranks(values: Array) -> Array:
    """Each value's place among the distinct ones."""
    order = values.argsort()
    rising, ranks = values.take(order), np.zeros(len(values), np.int64)
    ranks[order[1:]] = (rising[1:] != rising[:-1]).cumsum()
    return ranks


class Columns:
    def __init__(
        self, data: Data, splits: str = "binary", edges: Mapping[int, Array] | None = None
    ) -> None:
        """``splits`` is how categories are split: "multiway", "binary" or "single".

        ``edges`` lists, in rising order, the only thresholds that some columns may be cut at.
        """
        self.data, self.splits, self.edges = data, splits, edges or {}
        self.cells = np.ascontiguousarray(data.X.T)
        self.sizes = [len(attribute.values) for attribute in data.attributes]
        self.kinds = [
            Kind.VALUES
            if values and splits == "multiway"
            else Kind.GROUP
            if values and not ordered
            else Kind.THRESHOLD
            for values, ordered in data.attributes
        ]
        self.gappy: list[bool] = np.isnan(self.cells).any(axis=1).tolist()
        self.row_bits = max(17, len(data.X).bit_length())
        self.rank_bits = max(22, self.row_bits)
        self.missing = (1 << self.rank_bits) - 1 << self.row_bits
        self.ranks = np.empty(self.cells.shape, np.int64)
        """Shifted left by ``row_bits``. A missing cell has the highest, ``missing``."""
        self.length, self._sorted = len(data.X), 0
        self.repeats = any(self.gappy)
        """Whether some cells of a column have one rank, once all are sorted."""
        self.memo: dict[Any, Any] = {}

    def sort(self) -> Iterator[None]:
        """Fill in ``ranks``, unless that has been done."""
        for feature in range(self._sorted, len(self.cells)):
            values, edges = self.cells[feature], self.edges.get(feature)
            ranks = dense_ranks(values) if edges is None else edges.searchsorted(values)
            self.repeats |= edges is not None or int(ranks.max()) < len(ranks) - 1
            np.left_shift(ranks, self.row_bits, out=self.ranks[feature])
            if self.gappy[feature]:
                self.ranks[feature, np.isnan(values)] = self.missing
            self._sorted = feature + 1
            yield None
