"""A fit under the Huber loss, its scale σ, and the weight that it gives each point."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.regression.model import Fit


@dataclass(frozen=True, eq=False)
class HuberFit(Fit):
    scale: float = 1.0
    """σ."""
    delta: float = 1.0
    """Where the loss turns from squared to straight."""

    def restated(self, name: str, mean: Array, scale: Array) -> Any:
        in_y = name in ("scale", "delta")
        return getattr(self, name) if in_y else super().restated(name, mean, scale)


def trust(residuals: Array, delta: float) -> Array:
    """The weights with which least squares pulls as hard as the Huber loss does."""
    return delta / np.maximum(np.abs(residuals), delta)


def best_scale(residuals: Array, shares: Array, epsilon: float, guess: float) -> float:
    """The σ at which the mean of min(r², ε²σ²) is σ².

    That mean is concave and piecewise linear in σ², so Newton's method ends on it exactly.
    """
    squares = np.square(residuals)
    parts = shares * squares

    def improved(variance: float) -> float:
        beyond = (squares > epsilon**2 * variance).astype(float)
        room = 1 - epsilon**2 * float(shares.dot(beyond))
        return float(parts.dot(1 - beyond)) / room if room > 1e-12 else float(parts.sum())

    variance = improved(guess**2)  # at or above the answer, and from there it only falls
    while variance and (lower := improved(variance)) < variance:
        variance = lower
    return math.sqrt(variance)
