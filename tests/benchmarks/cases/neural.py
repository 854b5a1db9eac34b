from sklearn.compose import TransformedTargetRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler

from algorithms.neural.network import NeuralNetwork
from explorer.document.state import for_classroom
from tests.benchmarks.cases import Case

_EQUAL = {
    "hidden_layer_sizes": (8, 8),
    "activation": "tanh",
    "learning_rate_init": 0.02,
    "max_iter": 20,
    "n_iter_no_change": 20,
    "random_state": 0,
}
_SCALED = TransformedTargetRegressor(MLPRegressor(**_EQUAL), transformer=StandardScaler())
"""Ours scales its target."""

CASES = {
    "network": Case(
        NeuralNetwork(**_EQUAL), "moons", MLPClassifier(**_EQUAL), rounds=("max_iter", 2, 20)
    ),
    "network regression": Case(
        NeuralNetwork(task="regression", **_EQUAL), "wave", _SCALED, seeks=(2000,)
    ),
    "network in the window": Case(for_classroom(NeuralNetwork).replace(max_iter=2), "moons"),
    "network SGD": Case(NeuralNetwork(solver="sgd", max_iter=1), "moons", seeks=(), update_bar=100),
    "network Adam, by points": Case(
        NeuralNetwork(batch_size=1, max_iter=1), "moons", seeks=(), update_bar=100
    ),
    "network, stopping early": Case(NeuralNetwork(early_stopping=True), "moons", seeks=(2000,)),
}
