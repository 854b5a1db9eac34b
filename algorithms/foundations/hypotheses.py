"""Conjunctions of one condition a column, and the boundaries S and G of a set of them.

A hypothesis is a box of shape (2, columns): its lowest and highest values, both included. A
category is an interval of one code, "any" is endless, and x < 3 ends at the float just below 3.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array, read_only
from algorithms.core.checks import numbers
from algorithms.core.columns import Attribute, coded_as
from algorithms.core.data import Data
from algorithms.core.model import Classifier
from algorithms.core.one_against_rest import RestModel
from algorithms.core.wording import abridged, number

ANY = np.array([[-math.inf], [math.inf]])
MOST_GENERAL = 1500
MOST_LISTED = 100_000
"""A larger hypothesis space is not enumerated, and is known only by its boundaries."""


def covers(boxes: Array, X: Array) -> Array:
    """Shape (boxes, rows)."""
    inside = np.ones((len(boxes), len(X)), bool)
    for (low, high), column in zip(boxes.T[..., None], X.T, strict=True):
        inside &= (low <= column) & (column <= high)
    return inside


def contains(outer: Array, inner: Array) -> Array:
    """Shape (outer, inner): whether the first is at least as general as the second."""
    return covers(outer, inner[:, 0]) & covers(outer, inner[:, 1])


def _every_conjunction(attributes: Sequence[Attribute]) -> Array | None:
    sizes = [len(attribute.values) + 1 for attribute in attributes]
    if 1 in sizes or math.prod(sizes) > MOST_LISTED:
        return None
    codes = np.indices(sizes).reshape(len(sizes), -1).T[:, None] - 1.0
    return read_only(np.where(codes < 0, ANY, codes))


@dataclass(frozen=True, eq=False)
class Space(Classifier):
    """A version space. It predicts with the one hypothesis that its bias picks."""

    data: Data
    order: Array
    """The rows, as they arrive."""
    positive: int
    """A position in ``classes``."""
    bias: str
    specific: Array
    """S: one box, or none for ∅, which covers nothing."""
    general: Array
    listed: Array | None
    """Every member but ∅, where they can be enumerated."""

    @classmethod
    def whole(cls, data: Data, order: Array, positive: int, bias: str) -> Self:
        anything = read_only(np.tile(ANY, (1, 1, data.features)))
        listed = _every_conjunction(data.attributes)
        return cls(data.classes, data, order, positive, bias, anything[:0], anything, listed)

    @property
    def n_features(self) -> int:
        return self.data.features

    @cached_property
    def nominal(self) -> Array:
        return np.array([bool(attribute.values) for attribute in self.data.attributes])

    @property
    def count(self) -> int | None:
        return None if self.listed is None else len(self.listed) + (not len(self.specific))

    def verdicts(self, X: Array) -> Array:
        """For coded rows: 1 if every member covers it, −1 if none does, 0 if they disagree."""
        return covers(self.specific, X).sum(axis=0) - (covers(self.general, X).sum(axis=0) == 0)

    def with_positive(self, x: Array) -> Self:
        """For an example on which the members disagree, as for ``with_negative``."""
        corners = np.vstack([*self.specific, x])
        box = np.array([corners.min(axis=0), corners.max(axis=0)])
        box = np.where(self.nominal & (box[0] != box[1]), ANY, box)
        return self._narrowed(box[None], self.general[covers(self.general, x[None])[:, 0]], x, True)

    def with_negative(self, x: Array) -> Self | None:
        """``None`` if G would grow too large to keep."""
        wrong = covers(self.general, x[None])[:, 0]
        pieces = [self.general[:0]]
        for column, attribute in enumerate(self.data.attributes):
            boxes = self.general[wrong]
            if attribute.values:
                boxes = boxes[np.isinf(boxes[:, 0, column])]
                sides = [
                    (v, v) for v in np.arange(len(attribute.values), dtype=float) if v != x[column]
                ]
            else:
                below, above = np.nextafter(x[column], ANY[:, 0])
                sides = [(-math.inf, below), (above, math.inf)]
            for low, high in sides:
                cut = boxes.copy()
                cut[:, 0, column] = np.maximum(boxes[:, 0, column], low)
                cut[:, 1, column] = np.minimum(boxes[:, 1, column], high)
                real = cut[:, 0, column] <= cut[:, 1, column]
                pieces.append(cut[real & contains(cut, self.specific).all(axis=1)])
            if sum(map(len, pieces)) > MOST_GENERAL:
                return None
        new = np.unique(np.concatenate(pieces), axis=0)
        kept = self.general[~wrong]
        maximal = (contains(new, new).sum(axis=0) == 1) & ~contains(kept, new).any(axis=0)
        general = np.concatenate([kept, new[maximal]])
        if len(general) > MOST_GENERAL:
            return None
        return self._narrowed(self.specific, general, x, False)

    def _narrowed(self, specific: Array, general: Array, x: Array, positive: bool) -> Self:
        listed = self.listed
        if listed is not None:
            listed = read_only(listed[covers(listed, x[None])[:, 0] == positive])
        free = (general == ANY).all(axis=1)
        by_column = np.lexsort(np.hstack([general[:, 1], general[:, 0], np.fliplr(free)]).T)
        return replace(
            self, specific=read_only(specific), general=read_only(general[by_column]), listed=listed
        )

    @cached_property
    def favourites(self) -> Array:
        """The members that the bias likes best, those that test earlier columns first."""
        if self.bias == "specific" or not len(self.general):
            return self.specific
        merit = (
            -self.conditions(self.general) if self.bias == "occam" else self.shares(self.general)
        )
        return self.general[merit >= merit.max() - 1e-12]

    def conditions(self, boxes: Array) -> Array:
        """How many tests each takes to write: one a category, and one a side of an interval."""
        tests = np.isfinite(boxes)
        return tests[:, 0].sum(axis=1) + (tests[:, 1] & ~self.nominal).sum(axis=1)

    def shares(self, boxes: Array) -> Array:
        """The part that each covers of all categories, and of the range of the training points."""
        low, high = self.data.extent
        inside = np.diff(boxes.clip(low, high), axis=1)[:, 0] / np.where(high > low, high - low, 1)
        sizes = np.array([len(attribute.values) or 1 for attribute in self.data.attributes])
        of_values = np.where(np.isinf(boxes[:, 0]), 1, 1 / sizes)
        return np.where(self.nominal | (high == low), of_values, inside).prod(axis=1)

    @property
    def chosen(self) -> Array:
        """One box, or none for ∅."""
        return self.favourites[:1]

    def _rows(self, X: ArrayLike) -> Array:
        return self.coded(X)

    def coded(self, X: ArrayLike) -> Array:
        """A category that was never declared meets only "any"."""
        codes = coded_as(X, self.data.attributes)
        return numbers(np.where(self.nominal & np.isnan(codes), -1, codes), "X")

    def _output(self, X: Array) -> Array:
        return np.where(covers(self.chosen, X).any(axis=0) == bool(self.positive), 1.0, -1.0)

    def parts(self, box: Array) -> list[str]:
        """Each column's condition. Only S includes the ends of its intervals."""
        closed, written = any(np.array_equal(box, s) for s in self.specific), []
        for (low, high), attribute in zip(box.T.tolist(), self.data.attributes, strict=True):
            below, above = (
                number(math.nextafter(low, -math.inf)),
                number(math.nextafter(high, math.inf)),
            )
            if math.isinf(low) and math.isinf(high):
                written.append("*")
            elif attribute.values:
                written.append(str(attribute.values[int(low)]))
            elif closed:
                written.append(f"[{number(low)}, {number(high)}]")
            elif math.isinf(low) or math.isinf(high):
                written.append(f"< {above}" if math.isinf(low) else f"> {below}")
            else:
                written.append(f"({below}, {above})")
        return written

    def written(self, boxes: Array, most: int = 2) -> str:
        shown = [f"({', '.join(self.parts(box))})" for box in boxes[:most]]
        return abridged(shown, len(boxes), ",  ") or "∅"


@dataclass(frozen=True, eq=False)
class Spaces(RestModel):
    """A version space for each class against the rest."""

    def _rows(self, X: ArrayLike) -> Array:
        return self.members[0]._rows(X)
