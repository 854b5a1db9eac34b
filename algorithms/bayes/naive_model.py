"""What naive Bayes knows: the priors, and for each attribute a table of counts or of Gaussians."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.bayes.decision import BayesModel
from algorithms.bayes.moments import divisor, per
from algorithms.core.arrays import Array, grid_sum, read_only
from algorithms.core.columns import Attribute, coded_as
from algorithms.core.errors import InputError
from algorithms.core.i18n import _

_RULED_OUT = 1000.0
"""A product of 0 is put this far below the best logarithm: finite, yet a posterior of exactly 0."""
_NO_SPREAD = 1e-200


class Counts(NamedTuple):
    """A nominal attribute: a row for each class and a column for each value."""

    counts: Array
    alpha: float

    @property
    def known(self) -> Array:
        """Each class's rows that have a value here."""
        return self.counts.sum(axis=1)

    @property
    def shares(self) -> Array:
        """P(value | class). A class with no known value finds them all equally likely."""
        counts = self.counts + self.alpha + (self.known + self.alpha == 0)[:, None]
        return counts / counts.sum(axis=1, keepdims=True)

    def logs(self, cells: Array) -> Array:
        """ln P(cell | class), and 0 for a missing cell."""
        logs = np.zeros((len(self.counts), self.counts.shape[1] + 1))
        with np.errstate(divide="ignore"):
            logs[:, :-1] = np.log(self.shares)
        return logs.take(np.where(np.isnan(cells), -1, cells).astype(np.intp), axis=1)


class Bells(NamedTuple):
    """A continuous attribute: a Gaussian for each class."""

    known: Array
    means: Array
    squares: Array
    """Σ (x − μ)²."""
    divisors: Array
    variances: Array
    floor: float
    """0 if the column is constant, which leaves it out."""

    @classmethod
    def of(cls, sums: Array, ddof: int, var_floor: float) -> "Bells":
        """From each class's ``summary``. One with no value borrows the whole column's."""
        rows, known, means, squares = sums.T
        origin, shares = means[known.argmax()], per(known, known.sum())
        shift = shares @ (means - origin)
        whole = float(per(squares.sum(), known.sum()) + shares @ np.square(means - origin - shift))
        floor, divisors = var_floor * whole * (whole > _NO_SPREAD), divisor(known, rows, ddof)
        variances = np.where(known > 0, np.maximum(per(squares, divisors), floor), whole)
        means = np.where(known > 0, means, origin + shift)
        return cls(known, read_only(means), squares, divisors, read_only(variances), floor)

    @staticmethod
    def summary(cells: Array, weights: Array) -> tuple[float, float, float, float]:
        """The known cells' number, weight, mean and sum of squared deviations."""
        if (gaps := np.isnan(cells)).any():
            cells, weights = cells[~gaps], weights[~gaps]
        if not len(cells):
            return 0, 0, 0, 0
        offsets, total = cells - cells[0], weights.sum()
        shift = weights @ offsets / total
        return len(cells), total, cells[0] + shift, weights @ np.square(offsets - shift)

    def logs(self, cells: Array) -> Array:
        """ln p(cell | class), and 0 for a missing cell."""
        if not self.floor:
            return np.zeros((len(self.means), len(cells)))
        variances = self.variances[:, None]
        logs = np.square(cells - self.means[:, None]) / (-2 * variances)
        logs -= np.log(2 * np.pi * variances) / 2
        return np.where(gaps, 0.0, logs) if (gaps := np.isnan(cells)).any() else logs


Estimate = Counts | Bells


@dataclass(frozen=True, eq=False)
class NaiveModel(BayesModel):
    attributes: tuple[Attribute, ...]
    estimates: tuple[Estimate, ...]
    """For the first so many attributes: those that every class has been through."""
    pending: Estimate | None = None
    """The next attribute's, while its classes take their turns. It counts for nothing yet."""

    @property
    def n_features(self) -> int:
        return len(self.attributes)

    def _rows(self, X: ArrayLike) -> Array:
        return coded_as(X, self.attributes)

    def log_likelihood(self, X: Array) -> Array:
        """Zeros are counted apart. If every class has some, it ends as it would for a tiny α."""
        total = np.zeros((len(self.classes), len(X)))
        zeros = np.zeros(total.shape, np.int32)
        for estimate, cells in zip(self.estimates, X.T, strict=False):
            logs = estimate.logs(cells)
            if isinstance(estimate, Counts) and (zero := np.isinf(logs)).any():
                zeros += zero
                logs = np.where(zero, -np.log(np.maximum(estimate.known, 1e-300))[:, None], logs)
            total += logs
        if not zeros.any():
            return total
        out = zeros > zeros.min(axis=0)
        return np.where(out, np.where(out, -np.inf, total).max(axis=0) - _RULED_OUT, total)

    def _grid_likelihood(self, xs: Array, ys: Array) -> Array:
        if any(attribute.values for attribute in self.attributes):
            raise InputError(_("A surface needs two columns of numbers."))
        across, up = (
            self.estimates[k].logs(axis)
            if k < len(self.estimates)
            else np.zeros((len(self.classes), len(axis)))
            for k, axis in enumerate((xs, ys))
        )
        return grid_sum(across, up)

    def log_factors(self, row: Array) -> Array:
        """For one coded row: the prior, then each attribute's factor, with a column a class."""
        factors = (estimate.logs(row[k : k + 1])[:, 0] for k, estimate in enumerate(self.estimates))
        return np.array([np.log(self.priors), *factors])

    def log_product(self, X: ArrayLike) -> Array:
        """ln(P(c) ∏ P(xᵢ | c)) for each row and class; −∞ where a count of 0 wipes it out."""
        X = self._rows(X)
        logs = (estimate.logs(cells) for estimate, cells in zip(self.estimates, X.T, strict=False))
        return self._joint(sum(logs, np.zeros((len(self.classes), len(X))))).T
