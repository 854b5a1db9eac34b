"""Backpropagation, layer by layer, against a plain forward pass and finite differences."""

import numpy as np
from scipy.special import expit, softmax

from algorithms import NeuralNetwork
from tests.algorithms.arithmetic.audit import Among, audits, near
from tests.algorithms.arithmetic.descent import Optimiser
from tests.algorithms.extremes import accepted
from tests.support import clouds

_UNITS = {
    "logistic": (expit, lambda a: a * (1 - a)),
    "tanh": (np.tanh, lambda a: 1 - a**2),
    "relu": (lambda z: np.maximum(z, 0), lambda a: 1.0 * (a > 0)),
    "identity": (lambda z: z, np.ones_like),
    "step": (lambda z: 1.0 * (z > 0), np.zeros_like),
}


def weights_of(model):
    """Each neuron's weights and then its bias, layer by layer."""
    layers = zip(model.coefs, model.intercepts, strict=True)
    return np.concatenate([np.column_stack([W.T, b]).ravel() for W, b in layers])


class Network:
    def __init__(self, run):
        self.learner, self.X, y = run[:3]
        classes = len(set(y)) * (self.learner.task == "classification")
        self.T = np.eye(classes)[y] if classes > 2 else y[:, None]
        self.sizes = self.X.shape[1], *self.learner.hidden_layer_sizes, self.T.shape[1]
        self.entropy = bool(classes) and self.learner.output == "auto"
        self.is_weight = np.concatenate(
            [np.tile([1] * m + [0], k) for m, k in zip(self.sizes, self.sizes[1:], strict=False)]
        )

    def layers(self, w):
        for m, k in zip(self.sizes, self.sizes[1:], strict=False):
            yield w[: (m + 1) * k].reshape(k, m + 1)
            w = w[(m + 1) * k :]

    def sweep(self, w):
        """For all the points: each layer's z, a and δ, from the inputs on, and the losses."""
        (f, slope), output, T = _UNITS[self.learner.activation], self.learner.output, self.T
        layers, zs, signals = list(self.layers(w)), [None], [self.X]
        for W in layers:
            zs.append(signals[-1] @ W[:, :-1].T + W[:, -1])
            signals.append(f(zs[-1]))
        if self.entropy:
            a = softmax(zs[-1], axis=1) if T.shape[1] > 1 else expit(zs[-1])
            losses = -T * np.log(a) - (1 - T) * np.log(1 - a) * (T.shape[1] == 1)
        else:
            a = _UNITS["identity" if output == "auto" else output][0](zs[-1])
            losses = (a - T) ** 2 / 2
        signals[-1], deltas = a, [(a - T) * (a * (1 - a) if output == "logistic" else 1)]
        for W, a in zip(layers[:0:-1], signals[-2:0:-1], strict=True):
            deltas.insert(0, deltas[0] @ W[:, :-1] * slope(a))
        return zs, signals, [None, *deltas], losses

    def loss(self, w, rows=slice(None)):
        penalty = self.learner.alpha * (self.is_weight * w) @ w / (2 * len(self.X))
        return self.sweep(w)[3][rows].sum(axis=1).mean() + penalty

    def gradient(self, w, rows):
        _zs, signals, deltas, _losses = self.sweep(w)
        inputs = (np.column_stack([a, np.ones(len(a))])[rows] for a in signals)
        g = np.concatenate([d[rows].T @ a for d, a in zip(deltas[1:], inputs, strict=False)], None)
        g = g / len(rows) + self.learner.alpha * self.is_weight * w / len(self.X)
        if self.learner.output != "step":
            way = 1e-6 * np.cos(np.arange(len(w)))
            rise = self.loss(w + way, rows) - self.loss(w - way, rows)
            assert 1e6 * g @ way == near(1e6 * rise / 2, 1e-4)
        return g * self.is_weight if self.learner.freeze_biases else g

    def at_layer(self, w, row, kind, k):
        zs, signals, deltas, losses = self.sweep(w)
        z, a, d, layers = zs[k][row], signals[k][row], deltas[k][row], list(self.layers(w))
        shown = {"point": row, "layer": k, "z": z, "a": a, "d": d, "outputs": a, "deltas": d}
        shown |= {"z1": z[0], "a1": a[0], "d1": d[0], "t1": self.T[row, 0], "targets": self.T[row]}
        shown |= {"error": losses[row].sum(), "total": Among([*losses[row], losses[row].sum()])}
        if kind == "forward":
            weights, inputs = layers[k - 1][0], signals[k - 1][row]
            shown["terms"] = [*np.ravel([weights[:-1], inputs], "F")[:4], weights[-1]]
        elif kind == "backward":
            shown["terms"] = np.ravel([layers[k][:, 0], deltas[k + 1][row]], "F")[:4]
            shown["slope"] = _UNITS[self.learner.activation][1](a)[0]
        return shown


_SMALL = NeuralNetwork(hidden_layer_sizes=(3, 2), batch_size=5, alpha=0.1, max_iter=2)
_SOLVERS = NeuralNetwork.parameters()["solver"].options


@audits(
    *accepted(_SMALL, "solver", _SOLVERS),
    *accepted(_SMALL.replace(solver="gd"), "activation", ["logistic", "relu", "identity"]),
    _SMALL.replace(output="logistic", freeze_biases=True, learning_rate_init=0.5),
    _SMALL.replace(task="regression", target_unit=1),
    NeuralNetwork(hidden_layer_sizes=(), output="step", solver="sgd", alpha=0, max_iter=2),
    on=clouds(2, 8),
)
@audits(_SMALL, _SMALL.replace(output="logistic"), on=clouds(2, 9, classes=3))
def backpropagation(run):
    learner, net, everyone = run.learner, Network(run), np.arange(len(run.X))
    rule = Optimiser(learner.solver, learner.momentum, learner.beta_1, learner.beta_2)
    depth, epochs, losses, turn = len(net.sizes) - 1, 0, [], 0
    for before, step in run.pairs:
        w = weights_of(before or step.model)
        shown = {"step": rule.t + 1, "epoch": epochs + 1}
        if step.kind in ("forward", "loss", "backward"):
            turn += 1
            k = turn if turn <= depth else 2 * depth + 1 - turn
            shown |= net.at_layer(rule.ahead(w), step.focus[0], step.kind, k)
        elif step.kind == "update":
            rows, turn = step.focus if len(step.focus) else everyone, 0
            g, rate = net.gradient(rule.ahead(w), rows), step.values["rate"]
            assert rate == (learner.learning_rate_init or rate)
            moved = rule.move(w, g, rate, np.eye(len(w)))
            if learner.solver == "newton":  # test_network.py holds its matrix to the Hessian
                solved = step.detail["direction"]
                moved |= {"direction": solved, "weights": w - rate * solved}
                assert net.loss(moved["weights"]) < net.loss(w)
            k, change = step.values.get("link", 0), np.abs(moved["weights"] - w)
            assert change[k] == near(change.max())
            own = {name: vector[k] for name, vector in moved.items() if np.ndim(vector)}
            shown |= {f"{way}_{name}": x for name, x in own.items() for way in ("its", "by")}
            shown |= moved | {"old": w[k], "new": own["weights"], "batch_size": len(rows)}
            w = moved["weights"]
        else:
            epochs += step.kind == "epoch"
            losses.append(net.loss(w))
            terms = np.ravel([(m, 1, k) for m, k in zip(net.sizes, net.sizes[1:], strict=False)])
            shown = {"shape": net.sizes, "parameters": len(w), "count": terms, "epoch": epochs}
            shown |= {"loss": losses[-1], "loss_before": losses[-2:][0], "first_loss": losses[0]}
            shown |= {"epochs": epochs} if step.kind == "limit" else {}
        assert weights_of(step.model) == near(w)
        yield shown
