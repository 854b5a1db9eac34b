"""Fresh samples from the generator behind the points, with the truth to judge fits against."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.data import Data
from algorithms.core.jobs import Job
from explorer.document.generators import SHAPES, Recipe
from explorer.document.problem import Problem
from explorer.document.truth import Truth

_PROBES, _MOST_POINTS = 1000, 10_000


def generator_of(problem: Problem) -> Recipe | None:
    """The recipe, if the learner is given its columns and classes just as it makes them."""
    recipe, columns = problem.source, list(range(len(problem.dataset.columns)))
    if not isinstance(recipe, Recipe) or recipe.task != problem.task:
        return None
    same = [*problem.features, *problem.targets] == columns and len(problem.rows) <= _MOST_POINTS
    whole = problem.regression or len(problem.given.classes) == len(recipe.shares)
    return recipe if same and whole else None


class Redrawn(NamedTuple):
    like: Data
    X: Array
    y: Array
    """The probes, and then one sample after another."""

    @classmethod
    def of(cls, recipe: Recipe, like: Data, count: int) -> "Redrawn":
        """All in one draw, since another seed may also turn or shift the pattern."""
        size, shares, other = _PROBES + count * len(like.X), recipe.shares, np.random.default_rng(1)
        labels = other.choice(len(shares), size, p=shares)
        cells = SHAPES[recipe.shape].draw(labels, len(shares), recipe.noise, recipe.labelled()[1])
        order = other.permutation(size)
        y = labels if len(like.classes) else cells[:, -1]
        return cls(like, cells[order, : like.features], y[order])

    def _rows(self, start: int, count: int) -> Data:
        X, y = read_only(self.X[start : start + count]), read_only(self.y[start : start + count])
        return replace(self.like, X=X, y=y, weights=read_only(np.ones(count)), weighted=False)

    @property
    def probes(self) -> Data:
        return self._rows(0, _PROBES)

    def sample(self, number: int) -> tuple[Data, Array]:
        data = self._rows(_PROBES + number * len(self.like.X), len(self.like.X))
        return data.reweighted(data.weights), np.arange(_PROBES)  # which drops any absent class

    def truth(self, recipe: Recipe) -> Job[Array]:
        """At each probe, the expected target or the classes' probabilities."""
        X, mean = self.X[:_PROBES], SHAPES[recipe.shape].mean
        if mean is not None:
            return mean(X)
        axis, logs, _masses = yield from Truth.of(recipe)
        across, up = np.interp(X, axis, np.arange(len(axis))).round().astype(np.intp).T
        odds = np.exp(logs[:, up, across] - logs[:, up, across].max(axis=0))
        return (odds / odds.sum(axis=0)).T
