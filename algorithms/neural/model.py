"""A network with its weights."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array
from algorithms.core.hyperplane import Hyperplane
from algorithms.core.i18n import N_
from algorithms.core.model import Classifier, Model
from algorithms.core.odds import softmax, softplus
from algorithms.neural.layers import Layout, with_ones
from algorithms.neural.units import ROUNDING, SOFTMAX, THRESHOLD


@dataclass(frozen=True, eq=False)
class NetworkModel(Model):
    layout: Layout
    weights: Array
    """Layer by layer and neuron by neuron: its weights, then its bias."""
    sketch: bool = field(default=False, kw_only=True)
    """Its surface is only for a picture, so single precision and unnormalised scores will do."""

    @property
    def n_features(self) -> int:
        return self.layout.sizes[0]

    @property
    def n_parameters(self) -> int:
        return self.layout.size

    @property
    def coefs(self) -> list[Array]:
        """As scikit-learn's ``coefs_``: for each layer, a row an input and a column a neuron."""
        return [layer[:, :-1].T for layer in self.layout.layers(self.weights)]

    @property
    def intercepts(self) -> list[Array]:
        return [layer[:, -1] for layer in self.layout.layers(self.weights)]

    @property
    def surface_cost(self) -> int:
        return sum(self.layout.sizes) + self.layout.size // 16

    def restated(self, name: str, mean: Array, scale: Array) -> Any:
        if name == "coefs":
            return [self.coefs[0] / scale[:, None], *self.coefs[1:]]
        if name == "intercepts":
            return [self.intercepts[0] - (mean / scale) @ self.coefs[0], *self.intercepts[1:]]
        return self.n_parameters if name == "n_parameters" else super().restated(name, mean, scale)

    def _scores(self, z: Array) -> Array:
        return self.layout.output.activation(z) * self.layout.unit

    def _nets(self, X: Array) -> Array:
        """The output layer's z."""
        layout, layers = self.layout, self.layout.layers(self.weights)
        pieces = np.array_split(X, 1 + len(X) // layout.piece)
        return np.hstack([layout.forward(layers, with_ones(piece))[1] for piece in pieces])

    def _output(self, X: Array) -> Array:
        scores = self._scores(self._nets(X))
        return scores[0] if len(scores) == 1 else scores.T

    def _surface(self, xs: Array, ys: Array) -> Array:
        """The first layer sees the grid from its middle, where single precision is enough."""
        layout, kind = self.layout, np.float32 if self.sketch else np.float64
        layers, middle = layout.layers(self.weights.copy()), [xs[len(xs) // 2], ys[len(ys) // 2]]
        layers[0][:, -1] += layers[0][:, :-1] @ middle
        if np.abs(self.weights).max() > 1e2 or max(np.ptp(xs), np.ptp(ys)) > 1e6:
            kind = np.float64
        layers, rows = [layer.astype(kind) for layer in layers], max(1, layout.piece // len(xs))
        signal = np.ones((3, rows, len(xs)), kind)
        signal[0], pieces = xs - middle[0], []
        for first in range(0, len(ys), rows):
            part = ys[first : first + rows, None] - middle[1]
            signal[1, : len(part)] = part
            pieces.append(layout.forward(layers, signal[:, : len(part)].reshape(3, -1))[1])
        scores = self._scores(np.hstack(pieces)).reshape(-1, len(ys), len(xs))
        return scores[0] if len(scores) == 1 else np.moveaxis(scores, 0, -1)


@dataclass(frozen=True, eq=False)
class NetworkClassifier(NetworkModel, Classifier):
    """Two classes share one output neuron, which stands for the second."""

    score_name = N_("log-odds; 0 is probability ½")

    @property
    def plane(self) -> Hyperplane | None:
        """A single neuron's boundary is flat."""
        return Hyperplane.from_weights(self.weights) if self.layout.sizes[1:] == (1,) else None

    def _scores(self, z: Array) -> Array:
        """Each class's log-odds against the rest."""
        if self.layout.output is THRESHOLD:
            return np.where(np.abs(z) > ROUNDING, z, 0.0)
        if self.layout.output.activation is not SOFTMAX or self.sketch:
            return z
        z = z - z.max(axis=0)
        odds, top = np.exp(z), np.arange(len(z))[:, None] == z.argmax(axis=0)
        others = np.where(top, 0, odds).sum(axis=0)  # summed apart, or 1 would swamp them
        return z - np.log(np.where(top, np.maximum(others, 1e-300), 1 + others - odds))

    def predict_proba(self, X: ArrayLike) -> Array:
        """Outputs that do not sum to 1 by themselves are scaled so that they do."""
        z, f = self._nets(self._rows(X)), self.layout.output.activation
        if len(z) == 1:
            return np.vstack([1 - f(z), f(z)]).T
        if self.layout.output is THRESHOLD:
            return np.eye(len(z))[z.argmax(axis=0)]
        return softmax(z if f is SOFTMAX else -softplus(-z)).T
