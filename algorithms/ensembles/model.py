"""What ensembles produce: a vote, an average, or a start with corrections added to it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array, read_only
from algorithms.core.checks import numbers, table
from algorithms.core.columns import coded_as
from algorithms.core.data import Data, Takes
from algorithms.core.i18n import N_
from algorithms.core.model import Classifier, Model
from algorithms.core.odds import sigmoid, softmax
from algorithms.ensembles.sums import Sums, Term

_NUDGE = 1e-13
"""Added to a tied vote, so that the score still points to the class that is predicted."""


class Roster(Sums):
    """The members of one run, with what their models need to know of the data."""

    def __init__(self, data: Data, takes: Takes, start: Array | float | None = None) -> None:
        count = len(data.classes)
        super().__init__(() if count in (0, 2) else (count,))
        self.attributes, self.takes, self.classes = data.attributes, takes, data.classes
        self._places = {label: k for k, label in enumerate(data.classes.tolist())}
        self.ballots = np.array([-1.0, 1.0]) if count == 2 else np.eye(count)
        """What one vote for each class adds to the sum."""
        if start is None and count:
            start = 9 * _NUDGE * self.ballots[commonest(np.bincount(data.y, data.weights, count))]
        self.start = np.average(data.y, weights=data.weights) if start is None else start
        """The output before there is any member."""
        self.notes: list[Mapping[str, float]] = []
        """Each member's numbers, such as its error, and the ensemble's once it had joined."""
        self.weights: list[Array] = []
        """For AdaBoost, the points' weights in each round."""

    def enrol(self, model: Any, weight: Array | float = 1.0) -> Term:
        self.terms.append(term := self.term(model, weight))
        return term

    def term(self, model: Any, weight: Array | float = 1.0) -> Term:
        """A classifier may know only some of the classes."""
        if not isinstance(model, Classifier):
            return Term(model, np.asarray(weight))
        return Term(model, weight * self.ballots[[self._places[k] for k in model.classes.tolist()]])


def commonest(totals: Array) -> Any:
    """The position of the greatest along the last axis; of equals, the last."""
    return totals.shape[-1] - 1 - totals[..., ::-1].argmax(axis=-1)


def winners(votes: Array) -> Array:
    """Each row's class, as a position, from its sum of ballots."""
    return votes >= 0 if votes.ndim == 1 else commonest(votes)


def probabilities(scores: Array) -> Array:
    """The logistic function of one score a row, or the softmax of several."""
    return sigmoid(scores) if scores.ndim == 1 else softmax(scores.T).T


def _both(shares: Array) -> Array:
    return np.column_stack([1 - shares, shares]) if shares.ndim == 1 else shares


@dataclass(frozen=True, eq=False)
class Ensemble(Model):
    """The first ``size`` members of a run."""

    roster: Roster
    size: int

    def first(self, size: int) -> Self:
        """The ensemble of the run's first so many members."""
        return replace(self, size=size)

    @property
    def terms(self) -> list[Term]:
        return self.roster.terms[: self.size]

    @property
    def members(self) -> tuple[Any, ...]:
        return tuple(term.model for term in self.terms)

    @property
    def n_features(self) -> int:
        return len(self.roster.attributes)

    @property
    def surface_cost(self) -> int:
        """The same for all of a run's models, so that they share one grid and its sums."""
        return 16 * self.roster.terms[0].model.surface_cost if self.size else 0

    def _rows(self, X: ArrayLike) -> Array:
        takes = self.roster.takes
        if not takes.mixed:
            return table(X, self.n_features, takes.missing)
        codes = coded_as(X, self.roster.attributes)
        return codes if takes.missing else numbers(codes, "X")

    def combine(self, total: Array, size: int) -> Array:
        """The output, from the sum over so many members."""
        return total + self.roster.start

    def _output(self, X: Array) -> Array:
        return self.combine(self.roster.at(X, self.size), self.size)

    def _surface(self, xs: Array, ys: Array) -> Array:
        return self.combine(self.roster.over(xs, ys, self.size), self.size)

    def staged(self, X: ArrayLike) -> Iterator[Array]:
        """The output with no member, with the first, the first two, and so on."""
        rows = self._rows(X)
        total = np.zeros((len(rows), *self.roster.shape))
        yield self.combine(total, 0)
        for size, term in enumerate(self.terms, 1):
            total += term.at(rows)
            yield self.combine(total, size)


@dataclass(frozen=True, eq=False)
class Bagged(Ensemble):
    """Members of equal standing. As it is, a regression: their mean."""

    def combine(self, total: Array, size: int) -> Array:
        return total / size if size else total + self.roster.start


@dataclass(frozen=True, eq=False)
class _Ballot(Ensemble, Classifier):
    """Members vote. The output is nudged where they tie, and the scores that are shown are not."""

    @property
    def _nudge(self) -> float:
        return _NUDGE

    def _count(self, total: Array, size: int) -> Array:
        return total

    def combine(self, total: Array, size: int) -> Array:
        votes, shape = (
            self._count(total, size) if size else total + self.roster.start,
            self.roster.shape,
        )
        nudge = self._nudge if size else _NUDGE
        if shape:
            return votes + np.linspace(0, nudge, shape[0])
        return np.where(np.abs(votes) < nudge, nudge, votes)

    def class_score(self, X: ArrayLike, position: int) -> Array:
        votes = self._count(self.roster.at(self._rows(X), self.size), max(self.size, 1))
        scores = votes[:, position] if votes.ndim > 1 else votes if position else -votes
        return np.where(np.abs(scores) < self._nudge, 0.0, scores)


@dataclass(frozen=True, eq=False)
class Vote(_Ballot, Bagged):
    """Its score is each class's share of the votes, or for two classes the second's lead."""

    score_name = N_("lead in the vote")

    def _count(self, total: Array, size: int) -> Array:
        return total / size

    def predict_proba(self, X: ArrayLike) -> Array:
        rows, count = self._rows(X), len(self.classes)
        if not self.size:
            return np.full((len(rows), count), 1 / count)
        shares = self.roster.at(rows, self.size) / self.size
        return _both((1 + shares) / 2) if count == 2 else shares

    @property
    def neutral_score(self) -> float:
        return 0.5 if self.roster.shape else 0.0


@dataclass(frozen=True, eq=False)
class WeightedVote(_Ballot):
    """AdaBoost's f(x) = Σ α h(x). With more than two classes, each has the α of its voters."""

    margin_loss = "exponential"

    @property
    def _nudge(self) -> float:
        """Far below the votes, however small the learning rate makes them."""
        first = float(np.abs(self.roster.terms[0].worth).max()) if self.size else 1.0
        return _NUDGE * min(first, 1.0)

    @property
    def estimator_weights(self) -> Array:
        """Each member's α."""
        return read_only([np.abs(term.worth).max() for term in self.terms])


@dataclass(frozen=True, eq=False)
class Boosted(Ensemble):
    """A constant, plus each tree's shrunken correction. As it is, a regression."""


@dataclass(frozen=True, eq=False)
class BoostedClassifier(Boosted, Classifier):
    """Its score is the log-odds. With more than two classes, a round has a tree for each."""

    score_name = N_("score F(x)")
    margin_loss = "logistic"

    def predict_proba(self, X: ArrayLike) -> Array:
        return _both(probabilities(self.decision_function(X)))
