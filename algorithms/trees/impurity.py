"""How mixed a set of points is.

Each measure takes weights of shape (classes, sets) and their totals, and returns impurity × total.
In that form the two sides of a cut simply add, and a nearly pure node loses no precision.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_

_TINY = 1e-300


def gini(counts: Array, total: Array) -> Array:
    """1 − Σp², as the chance that two draws differ."""
    pairs = (
        2 * counts[0] * counts[1]
        if len(counts) == 2
        else np.einsum("km,km->m", counts, total - counts)
    )
    pairs /= total
    return pairs


def entropy(counts: Array, total: Array) -> Array:
    """−Σp log₂p."""
    logs = counts / total
    np.log2(np.maximum(logs, _TINY, out=logs), out=logs)
    return 0.0 - np.einsum("km,km->m", counts, logs)


def error(counts: Array, total: Array) -> Array:
    """1 − max p."""
    return total - counts.max(axis=0)


class Criterion(NamedTuple):
    measure: Callable[[Array, Array], Array]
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
