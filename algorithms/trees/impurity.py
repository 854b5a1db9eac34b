"""How mixed a set of points is.

Each measure takes one array of weights a class and their total, and returns impurity × total.
In that form the two sides of a cut simply add, and a nearly pure node loses no precision.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_

_TINY = 1e-300


def gini(counts: Sequence[Array], total: Array) -> Array:
    """1 − Σp², as the chance that two draws differ."""
    if len(counts) == 1:
        return np.zeros_like(total)
    seen, pairs = counts[0], counts[0] * counts[1]
    for previous, count in pairwise(counts[1:]):
        seen = seen + previous
        pairs += seen * count
    pairs /= total
    pairs += pairs
    return pairs


def entropy(counts: Sequence[Array], total: Array) -> Array:
    """−Σp log₂p."""
    return 0.0 - reduce(np.add, (c * np.log2(np.maximum(c / total, _TINY)) for c in counts))


def error(counts: Sequence[Array], total: Array) -> Array:
    """1 − max p."""
    return total - reduce(np.maximum, counts)


class Criterion(NamedTuple):
    measure: Callable[[Sequence[Array], Array], Array]
    title: str
    symbol: str
    definition: str
    """LaTeX."""
    needs_gain: bool = False
    """A cut that gains nothing is refused, because under this measure most cuts gain nothing."""


CRITERIA = {
    "gini": Criterion(gini, N_("Gini index"), "Gini", r"1 - \sum_k p_k^2"),
    "entropy": Criterion(entropy, N_("Entropy"), "Ent", r"-\sum_k p_k \log_2 p_k"),
    "error": Criterion(error, N_("Misclassification"), "Err", r"1 - \max_k p_k", needs_gain=True),
}
