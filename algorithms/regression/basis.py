"""Polynomial features.

Weights are reported for the plain powers x, x², …, as a book writes them. Those are nearly
parallel at a high degree or far from the origin, so fits are worked out and evaluated in Chebyshev
polynomials over the data's range, which span the same functions.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.parameters import Number
from algorithms.core.wording import number

MOST_TERMS = 500
_MOST_DIGITS = 140
"""Products of two powers must still fit in a float."""
_CELLS = 80_000
_USUAL_TERMS = 140
"""A solve costs their cube, and a robust fit that can touch most points takes 500 solves."""


class _Degree(Number):
    def usual_with(self, features: int) -> tuple[float, float] | None:
        assert self.usual
        low, high = map(int, self.usual)
        modest = (d for d in range(high, 2, -1) if math.comb(features + d, d) <= _USUAL_TERMS)
        return low, next(modest, 2)


DEGREE = _Degree(
    N_("Degree"),
    N_("The features become all their powers and products up to this degree: x, x², x³ and so on."),
    "d",
    low=1,
    high=100,
    whole=True,
    usual=(1, 15),
)


@lru_cache(16)
def _exponents(features: int, degree: int) -> Array:
    rows = [
        np.bincount(factors, minlength=features)
        for total in range(1, degree + 1)
        for factors in combinations_with_replacement(range(features), total)
    ]
    return read_only([*rows, np.zeros(features, int)])


def _chebyshev(z: Array, degree: int) -> Array:
    """T₀(z) to T_degree(z), along a new first axis. Far outside −1 to 1 they level off."""
    table = np.ones((degree + 1, *z.shape))
    far = 10 ** (100 / degree) / 2 + 1
    table[1] = z = z.clip(-far, far)
    for k in range(2, degree + 1):
        table[k] = 2 * z * table[k - 1] - table[k - 2]
    return table


@dataclass(frozen=True, eq=False)
class Basis:
    """Terms come in scikit-learn's order, and then the constant."""

    degree: int
    centre: Array
    half: Array
    """Half of each feature's range."""

    @classmethod
    def of(cls, data: Data, degree: int) -> "Basis":
        low, high = data.extent
        basis = cls(degree, (low + high) / 2, np.where(high > low, (high - low) / 2, 1.0))
        if degree == 1:
            return basis
        if basis.count > MOST_TERMS:
            message = _("Degree {degree} makes {count} terms, and the limit is {limit}.")
            count = number(basis.count)
            raise InputError(message.format(degree=degree, count=count, limit=MOST_TERMS))
        reach = np.maximum(np.abs(basis.centre) + basis.half, 1)
        if degree * math.log10(max(reach.max(), 2.5 * (reach / basis.half).max())) > _MOST_DIGITS:
            message = _(
                "At degree {degree} the powers or their weights are too large to work with."
                " Standardise the features, or lower the degree."
            )
            raise InputError(message.format(degree=degree))
        return basis

    @cached_property
    def count(self) -> int:
        """Of terms, without the constant."""
        return math.comb(len(self.centre) + self.degree, self.degree) - 1

    @property
    def exponents(self) -> Array:
        """A row for each term, with each feature's power in it."""
        return _exponents(len(self.centre), self.degree)

    def blocks(self, count: int) -> Iterator[slice]:
        """So many rows, in parts that fit in the cache and take a few milliseconds to factor."""
        width = self.count + 2
        size = max(2 * self.count, min(_CELLS // width, 20_000_000 // width**2))
        return (slice(start, start + size) for start in range(0, max(count, 1), size))

    def _products(self, table: Array) -> Array:
        """From ``table[power, feature]`` to a column a term."""
        terms = np.ones((self.count, table.shape[-1]))
        for term, feature in zip(*np.nonzero(self.exponents), strict=True):
            terms[term] *= table[self.exponents[term, feature], feature]
        return terms.T

    def powers(self, X: Array) -> Array:
        if self.degree == 1:
            return X
        return self._products(np.cumprod([np.ones_like(X.T), *[X.T] * self.degree], axis=0))

    def terms(self, X: Array) -> Array:
        """The Chebyshev terms that stand in for ``powers``."""
        Z = X - self.centre
        Z /= self.half
        return Z if self.degree == 1 else self._products(_chebyshev(Z.T, self.degree))

    def surface(self, series: Array, xs: Array, ys: Array) -> Array:
        """Each term is a function of x times one of y, so a grid is two matrix products."""
        across, up = (
            _chebyshev((axis - centre) / half, self.degree)
            for axis, centre, half in zip((xs, ys), self.centre, self.half, strict=True)
        )
        square = np.zeros((self.degree + 1, self.degree + 1))
        square[tuple(self.exponents.T)] = series
        return up.T @ square.T @ across

    def _across_features(self, tables: Array) -> Array:
        """The change of basis for all terms, from ``tables[column, feature, row]`` for each."""
        change = np.ones((self.count + 1, self.count + 1))
        for feature, powers in enumerate(self.exponents.T):
            change *= tables[powers, feature, powers[:, None]]
        return change

    @staticmethod
    def _affine(slopes: Array, offsets: Array) -> Array:
        change = np.zeros((len(slopes) + 1, len(slopes) + 1))
        change.ravel()[: -1 : len(slopes) + 2] = slopes
        change[-1, :-1], change[-1, -1] = offsets, 1
        return change

    @cached_property
    def to_powers(self) -> Array:
        """Takes the weights of the terms to those of the powers."""
        if self.degree == 1:
            return self._affine(1 / self.half, -self.centre / self.half)
        tables = np.zeros((self.degree + 1, len(self.centre), self.degree + 1))
        tables[0, :, 0] = 1
        for k in range(1, self.degree + 1):
            times_x = np.roll(tables[k - 1], 1, axis=1)
            times_z = (times_x - self.centre[:, None] * tables[k - 1]) / self.half[:, None]
            tables[k] = 2 * times_z - tables[k - 2] if k > 1 else times_z
        return self._across_features(tables)

    @cached_property
    def from_powers(self) -> Array:
        """The inverse of ``to_powers``."""
        if self.degree == 1:
            return self._affine(self.half, self.centre)
        times_z = (np.eye(self.degree + 1, k=1) + np.eye(self.degree + 1, k=-1)) / 2
        times_z[0, 1] = 1
        tables = np.zeros((self.degree + 1, len(self.centre), self.degree + 1))
        tables[0, :, 0] = 1
        for k in range(1, self.degree + 1):
            last = tables[k - 1]
            tables[k] = self.centre[:, None] * last + self.half[:, None] * (last @ times_z)
        return self._across_features(tables)
