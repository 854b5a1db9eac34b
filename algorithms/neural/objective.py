"""A network's loss as a function of its weights, with the gradient by backpropagation."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.jobs import Job
from algorithms.neural.layers import Layout, with_ones
from algorithms.neural.model import NetworkClassifier, NetworkModel
from algorithms.optimise.objective import BatchGradient, Objective

_PICTURED = 4000
"""A picture of the loss visits about this many neurons, over all its points, for each place."""


def targets_of(layout: Layout, data: Data, rows: Array) -> Array:
    """What each output neuron should give for these rows."""
    y, outputs = data.y[rows], layout.sizes[-1]
    if not len(data.classes):
        return np.ascontiguousarray(y.reshape(len(rows), outputs).T) / layout.unit
    return (np.arange(len(data.classes))[-outputs:, None] == y) * 1.0


class NetworkLoss(Objective):
    """The weighted mean of the points' losses E, plus ``alpha·‖weights‖² / 2n``."""

    convex = False
    flattest = 0.0
    formula = r"\partial E / \partial w_{ji} = \delta_j\, a_i"

    def __init__(self, layout: Layout, data: Data, alpha: float = 0, frozen: bool = False) -> None:
        self.layout, self.data, self.size, self.frozen = layout, data, layout.size, frozen
        rows, total = data.active, data.weights.sum()
        self.inputs, self.targets = with_ones(data.X[rows]), targets_of(layout, data, rows)
        self.shares, self.penalty = data.weights[rows] / total, float(alpha / total)
        self.ridge = self.penalty * layout.is_weight

    def model(self, w: Array) -> NetworkModel:
        if len(self.data.classes):
            return NetworkClassifier(self.data.classes, self.layout, w)
        return NetworkModel(self.layout, w)

    def _pieces(self, piece: int = 0) -> Iterator[tuple[Array, Array, Array]]:
        piece = piece or self.layout.piece
        for first in range(0, len(self.shares), piece):
            part = slice(first, first + piece)
            yield self.inputs[:, part], self.targets[:, part], self.shares[part]

    def _partial_losses(self, w: Array) -> Iterator[float]:
        layout, layers = self.layout, self.layout.layers(w)
        for inputs, targets, shares in self._pieces():
            yield layout.output.loss(layout.forward(layers, inputs)[1], targets).dot(shares).sum()
        yield (self.ridge * w).dot(w) / 2

    def loss(self, w: Array) -> float:
        return float(sum(self._partial_losses(w)))

    def loss_slowly(self, w: Array) -> Job[float]:
        total = 0.0
        for part in self._partial_losses(w):
            total += part
            yield
        return float(total)

    def _backpropagate(self, w: Array, inputs: Array, targets: Array, pull: Array | float) -> Array:
        """The sum over some points of ``pull`` times the gradient of E."""
        layout, layers, output = self.layout, self.layout.layers(w), self.layout.output
        signals, z = layout.forward(layers, inputs)
        delta = output.delta(output.activation.apply(z), targets)
        deltas = layout.backward(layers, signals, delta * pull)
        return np.concatenate([d.dot(a.T) for d, a in zip(deltas, signals, strict=True)], None)

    def _finish(self, gradient: Array, w: Array) -> Array:
        if self.penalty:
            gradient += self.ridge * w
        return gradient * self.layout.is_weight if self.frozen else gradient

    def gradient(self, w: Array) -> Array:
        parts = [self._backpropagate(w, *piece) for piece in self._pieces()]
        return self._finish(sum(parts[1:], parts[0]), w)

    def batch_gradient(self, order: Array) -> BatchGradient:
        inputs, targets = self.inputs.take(order, 1), self.targets.take(order, 1)
        weights = self.shares[order] * len(order) if self.data.weighted else None

        def gradient(w: Array, start: int, stop: int) -> Array:
            batch = inputs[:, start:stop]
            pull = (1 if weights is None else weights[start:stop]) / batch.shape[1]
            return self._finish(self._backpropagate(w, batch, targets[:, start:stop], pull), w)

        return gradient

    def gauss_newton(self, w: Array) -> Array:
        """The Hessian without the terms that can make it curve downwards."""
        layout, layers, total = self.layout, self.layout.layers(w), np.diag(self.ridge)
        outputs = layout.sizes[-1]
        for inputs, _targets, shares in self._pieces(max(16, 200_000 // (self.size * outputs))):
            signals, z = layout.forward(layers, inputs)
            jacobian = np.empty((outputs, self.size, len(shares)))
            for k, seed in enumerate(np.eye(outputs)):
                deltas = layout.backward(layers, signals, np.outer(seed, np.ones(len(shares))))
                for (span, _shape), delta, signal in zip(
                    layout.spans, deltas, signals, strict=True
                ):
                    jacobian[k, span] = (delta[:, None] * signal).reshape(-1, len(shares))
            bent = layout.output.bend(layout.output.activation(z), jacobian) * shares
            total += np.tensordot(bent, jacobian, ((0, 2), (0, 2)))
        return total * np.outer(layout.is_weight, layout.is_weight) if self.frozen else total

    def hessian(self, w: Array) -> Array:
        """Damped by ‖g‖, which keeps a step shorter than 1 and fades as the ground flattens."""
        curvature = self.gauss_newton(w)
        damping = self.steepness(self.gradient(w)) + 1e-12 * np.trace(curvature)
        return curvature + damping * np.eye(self.size)

    @cached_property
    def reach(self) -> float:
        """The mean of ‖x‖² + 1, which the first layer's curvature grows with."""
        return float(np.square(self.inputs).sum(axis=0) @ self.shares)

    def safe_rate(self, batch: int) -> float:
        """A rule of thumb: unlike a linear model's, a network's curvature has no bound."""
        room = 1 / max(self.reach, max(self.layout.sizes[1:]) / 2 + 1) / (1 + self.penalty)
        if self.layout.output.name == "identity":
            room /= 4
        return room * (1.0 if batch >= len(self.shares) else min(1.0, batch**0.5 / 8))

    def steepness(self, gradient: Array) -> float:
        return float(np.linalg.norm(gradient))

    def standardised(self) -> tuple["NetworkLoss", Array]:
        return self, np.eye(self.size)

    @property
    def pictured_points(self) -> int:
        return min(len(self.shares), max(16, _PICTURED // sum(self.layout.sizes)))

    def losses(self, many: Array, near: Array) -> Array:
        layout, count = self.layout, self.pictured_points
        rows = np.random.default_rng(0).choice(len(self.shares), count, replace=False)
        inputs, targets, shares = (
            self.inputs[:, rows],
            self.targets[:, None, rows],
            self.shares[rows],
        )
        many, means = np.vstack([many, near]), []
        for some in np.array_split(many, 1 + len(many) * count // layout.piece // 2):
            z = inputs[:-1]
            for k, (span, shape) in enumerate(layout.spans):
                layer = some[:, span].reshape(-1, *shape)
                z = layer[..., :-1] @ (layout.hidden.apply(z) if k else z) + layer[..., -1:]
            means.append(layout.output.loss(z.swapaxes(0, 1), targets).sum(axis=0) @ shares)
        heights = np.concatenate(means) / shares.sum() + np.square(many) @ self.ridge / 2
        return heights[:-1] + self.loss(near) - heights[-1]
