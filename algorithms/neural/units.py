"""What a neuron does with its net input z, and how an output layer is scored."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_
from algorithms.core.odds import sigmoid, softmax

ROUNDING = 1e-12
"""A threshold takes a net input this small for the zero that a hand calculation would give."""


class Activation(NamedTuple):
    title: str
    apply: Callable[[Array], Array]
    """Overwrites z, which spares the training loop an allocation."""
    slope: Callable[[Array], Array]
    """The derivative f′(z), from the output a = f(z)."""
    formula: str
    slope_formula: str

    def __call__(self, z: Array) -> Array:
        return self.apply(z.copy())


ACTIVATIONS = {
    "logistic": Activation(
        N_("Sigmoid"),
        lambda z: sigmoid(z, z),
        lambda a: a * (1 - a),
        r"1 / (1 + e^{-z})",
        "a\\,(1 - a)",
    ),
    "tanh": Activation(
        "tanh", lambda z: np.tanh(z, out=z), lambda a: 1 - a * a, r"\tanh z", "1 - a^2"
    ),
    "relu": Activation(
        "ReLU", lambda z: np.maximum(z, 0, out=z), np.sign, r"\max(0, z)", "[z > 0]"
    ),
    "identity": Activation(N_("Linear"), lambda z: z, np.ones_like, "z", "1"),
    "step": Activation(
        N_("Threshold"), lambda z: np.greater(z, ROUNDING, out=z), np.zeros_like, "[z > 0]", "0"
    ),
}
SOFTMAX = Activation(
    N_("Softmax"), lambda z: softmax(z, z), np.ones_like, r"e^{z_k} / \sum_j e^{z_j}", ""
)


class Output(NamedTuple):
    """An output layer with its loss. Arrays have a row for each neuron and a column a point."""

    name: str
    activation: Activation
    loss: Callable[[Array, Array], Array]
    """Each neuron's part of the loss E, from z and the targets."""
    formula: str
    chained: bool = False
    """δ is (a − t)·f′(z). Otherwise f′ cancels against the loss's derivative, leaving a − t."""

    def delta(self, a: Array, t: Array) -> Array:
        return (a - t) * self.activation.slope(a) if self.chained else a - t

    def bend(self, a: Array, change: Array) -> Array:
        """The Gauss–Newton curvature of E in z, times ``change``: (outputs, weights, points)."""
        a = a[:, None]
        if self.activation is SOFTMAX:
            return a * (change - (a * change).sum(axis=0))
        return self.activation.slope(a) ** (2 if self.chained else 1) * change


def _squared(name: str, chained: bool = False) -> Output:
    f = ACTIVATIONS[name]
    formula = r"E = \frac{1}{2} \sum_k (a_k - t_k)^2"
    return Output(name, f, lambda z, t: 0.5 * np.square(f(z) - t), formula, chained)


def _two_class_entropy(z: Array, t: Array) -> Array:
    return np.log1p(np.exp(-np.abs(z))) + (np.maximum(z, 0) - t * z)


def _entropy(z: Array, t: Array) -> Array:
    z = z - z.max(axis=0)
    return t * (np.log(np.exp(z).sum(axis=0)) - z)


LINEAR, LOGISTIC, THRESHOLD = _squared("identity"), _squared("logistic", True), _squared("step")
"""A threshold has no useful derivative. Leaving it out, δ = a − t, is the perceptron's rule."""
TWO_CLASS = Output(
    "entropy", ACTIVATIONS["logistic"], _two_class_entropy, r"E = -t \ln a - (1 - t) \ln(1 - a)"
)
MANY_CLASS = Output("softmax", SOFTMAX, _entropy, r"E = -\sum_k t_k \ln a_k")
