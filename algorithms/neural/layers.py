"""A network's layout, and the two sweeps through it: forward, and back.

A layer is a matrix with a row for each neuron: its weights, then its bias. Signals have a column
for each point, and a last row of ones for the next layer's biases to multiply.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.wording import subscript, superscript
from algorithms.neural.units import Activation, Output

_CACHED = 60_000
"""Signals of about this many numbers stay in the processor's cache."""


def with_ones(X: Array) -> Array:
    """Rows of a table as a signal."""
    signal = np.ones((X.shape[1] + 1, len(X)))
    signal[:-1] = X.T
    return signal


class Trace(NamedTuple):
    """One point's numbers. Each list has an entry for each layer, and entry 0 is the input's."""

    nets: list[Array]
    outputs: list[Array]
    deltas: list[Array]
    """Empty, like the rest, for a point without a target."""
    target: Array = np.empty(0)
    losses: Array = np.empty(0)


@dataclass(frozen=True, eq=False)
class Layout:
    sizes: tuple[int, ...]
    """The inputs, each hidden layer, then the outputs."""
    hidden: Activation
    output: Output
    unit: float = 1.0
    """A regression predicts this many times its output."""

    @cached_property
    def spans(self) -> list[tuple[slice, tuple[int, int]]]:
        """Each layer's place in the flat vector of weights, and its shape."""
        shapes = [(neurons, inputs + 1) for inputs, neurons in pairwise(self.sizes)]
        ends = pairwise([0, *accumulate(rows * columns for rows, columns in shapes)])
        return [(slice(*end), shape) for end, shape in zip(ends, shapes, strict=True)]

    @property
    def size(self) -> int:
        return self.spans[-1][0].stop

    @property
    def depth(self) -> int:
        """How many layers have weights."""
        return len(self.sizes) - 1

    @property
    def piece(self) -> int:
        """How many points to send through at a time."""
        return max(16, _CACHED // sum(self.sizes))

    def layers(self, w: Array) -> list[Array]:
        return [w[span].reshape(shape) for span, shape in self.spans]

    @cached_property
    def links(self) -> Array:
        """For each weight: its layer, its neuron, and the neuron it comes from (−1 for a bias)."""
        parts = []
        for layer, (_span, (rows, columns)) in enumerate(self.spans, 1):
            to, source = np.divmod(np.arange(rows * columns), columns)
            parts.append([np.full_like(to, layer), to, np.where(source == columns - 1, -1, source)])
        return np.hstack(parts).T

    @cached_property
    def is_weight(self) -> Array:
        """1 for a weight and 0 for a bias."""
        return (self.links[:, 2] >= 0) * 1.0

    def name(self, layer: int, neuron: int) -> str:
        """x₁ is an input, h₁ is hidden (h²₁ in the second of several layers) and o₁ an output."""
        letter = "x" if not layer else "o" if layer == self.depth else "h"
        which = superscript(layer) * (letter == "h" and self.depth > 2)
        return letter + which + subscript(neuron + 1)

    def link_name(self, index: int) -> str:
        layer, neuron, source = self.links[index].tolist()
        to = self.name(layer, neuron)
        return f"b({to})" if source < 0 else f"w({self.name(layer - 1, source)}→{to})"

    def forward(self, layers: list[Array], signal: Array) -> tuple[list[Array], Array]:
        """What enters each layer, and the last layer's net input z."""
        signals, f = [signal], self.hidden.apply
        for layer in layers[:-1]:
            a = np.empty((len(layer) + 1, signal.shape[1]), signal.dtype)
            f(layer.dot(signal, a[:-1]))
            a[-1] = 1
            signals.append(signal := a)
        return signals, layers[-1].dot(signal)

    def backward(self, layers: list[Array], signals: list[Array], delta: Array) -> list[Array]:
        """Each layer's δ = ∂E/∂z, given the last one's."""
        deltas, slope = [delta], self.hidden.slope
        for k in range(len(layers) - 1, 0, -1):
            delta = (layers[k].T.dot(delta) * slope(signals[k]))[:-1]
            deltas.append(delta)
        return deltas[::-1]

    def nets(self, layers: list[Array], signals: list[Array]) -> list[Array]:
        """Each layer's z, which ``forward`` does not keep."""
        return [layer @ signal for layer, signal in zip(layers, signals, strict=True)]

    def trace(self, w: Array, x: Array, target: Array | None = None) -> Trace:
        layers = self.layers(w)
        signals, z = self.forward(layers, with_ones(x[None]))
        a = self.output.activation(z)
        nets = [x, *(net[:, 0] for net in self.nets(layers, signals))]
        outputs = [*(signal[:-1, 0] for signal in signals), a[:, 0]]
        if target is None:
            return Trace(nets, outputs, [])
        deltas = self.backward(layers, signals, self.output.delta(a, target[:, None]))
        losses = self.output.loss(z, target[:, None])[:, 0]
        return Trace(nets, outputs, [x[:0], *(delta[:, 0] for delta in deltas)], target, losses)
