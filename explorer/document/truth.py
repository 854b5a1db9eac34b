"""The distribution behind generated classes, and the least error that any classifier can have."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.jobs import Job
from explorer.document.generators import SHAPES, Recipe

_CELLS, _STRIPS = 256, 4


class Truth(NamedTuple):
    """On a square grid that holds nearly all the probability. Arrays go by class, y and x."""

    axis: Array
    logs: Array
    """ln(P(c) p(x | c))."""
    masses: Array
    """The probability that a new point is of this class and in this cell."""

    @classmethod
    def of(cls, recipe: Recipe) -> Job["Truth"]:
        shape, priors = SHAPES[recipe.shape], recipe.shares
        if shape.density is None:
            raise ValueError(f"{recipe.shape} has no classes")
        count, random = len(priors), recipe.labelled()[1]
        state = random.bit_generator.state
        reach = (
            1.25 * np.abs(shape.draw(np.arange(2000) % count, count, recipe.noise, random)).max()
        )
        axis, strips = np.linspace(-1, 1, _CELLS) * max(reach, 4), []
        for label in range(count):
            for ys in np.split(axis, _STRIPS):
                random.bit_generator.state = state
                strips.append(shape.density(label, count, recipe.noise, random, axis, ys))
                yield
        logs = np.reshape(strips, (count, _CELLS, _CELLS))
        masses = np.exp(np.maximum(logs, -200))
        masses *= (priors / masses.sum(axis=(1, 2)))[:, None, None]
        return cls(axis, logs + np.log(priors)[:, None, None], masses)

    def error(self, verdicts: Array) -> float:
        """How often a rule that gives each cell this class is wrong about a new point."""
        return float(sum(mass[verdicts != k].sum() for k, mass in enumerate(self.masses)))

    @property
    def best(self) -> Array:
        return self.logs.argmax(axis=0)
