"""Between scores and probabilities, in forms that cannot overflow."""

import numpy as np

from algorithms.core.arrays import Array


def sigmoid(z: Array, out: Array | None = None) -> Array:
    """σ(z), as (1 + tanh(z/2)) / 2. For a far tail to full precision, use ``softplus``."""
    out = np.multiply(z, 0.5, out)
    np.tanh(out, out)
    out *= 0.5
    out += 0.5
    return out


def softmax(scores: Array, out: Array | None = None) -> Array:
    """Along the first axis."""
    out = np.subtract(scores, scores.max(axis=0), out)
    np.exp(out, out)
    out /= out.sum(axis=0)
    return out


def softplus(z: Array) -> Array:
    """ln(1 + eᶻ)."""
    tail = np.exp(-np.abs(z))
    tail = np.log1p(tail, out=tail)
    tail += np.maximum(z, 0)
    return tail


def log_sum_exp(scores: Array) -> Array:
    """Along the first axis."""
    top = scores.max(axis=0)
    return top + np.log(np.exp(scores - top).sum(axis=0))
