import warnings

import numpy as np
import pytest
from scipy import optimize
from sklearn.neural_network import MLPClassifier, MLPRegressor

from algorithms import Standardised
from algorithms.neural.network import NeuralNetwork
from algorithms.optimise.descent import SOLVERS
from explorer.examples import examples
from tests.support import clouds, of_kind, record, sloped, table_of

MAZUR = examples()["mazur-backpropagation"].learner(), [[0.05, 0.10]], [[0.01, 0.99]]
CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]
PROBLEMS = {
    "two classes": ("classification", *clouds(0, 24)),
    "three classes": ("classification", *clouds(1, 24, 3, classes=3)),
    "one target": ("regression", *sloped(0, 24)),
    "two targets": ("regression", sloped(0, 24)[0], sloped(1, 24)[0]),
}


def nine(expected):
    return pytest.approx(expected, abs=5e-10)


def test_mazurs_example_comes_out_exactly():
    learner, X, y = MAZUR
    start, hidden, output, loss, back, update, epoch, _end = record(
        learner.replace(max_iter=1), X, y
    )
    assert hidden.detail["net"] == nine([0.3775, 0.3925])
    assert hidden.detail["output"] == nine([0.593269992, 0.596884378])
    assert output.detail["net"] == nine([1.105905967, 1.224921404])
    assert output.detail["output"] == nine([0.751365070, 0.772928465])
    assert loss.detail["losses"] == nine([0.274811083, 0.023560026])
    assert start.values["loss"] == nine(0.298371109)
    assert loss.detail["delta"] == nine([0.138498562, -0.038098237])
    assert back.detail["delta"] == nine([0.008771355, 0.009954255])
    gradients = [0.000438568, 0.000877135, 0.000497713, 0.000995425]
    gradients += [0.082167041, 0.082667628, -0.022602540, -0.022740242]
    new = [0.149780716, 0.199561432, 0.249751144, 0.299502287]
    new += [0.358916480, 0.408666186, 0.511301270, 0.561370121]
    assert update.detail["gradient"].reshape(4, 3)[:, :2].ravel() == nine(gradients)
    assert update.model.weights.reshape(4, 3)[:, :2].ravel() == nine(new)
    assert np.concatenate(update.model.intercepts).tolist() == [0.35, 0.35, 0.6, 0.6]
    assert epoch.working == "J = 0.291027774"
    assert "0.15 × 0.05 + 0.2 × 0.1 + 0.35 = 0.3775" in hidden.working
    assert "0.45 − 0.5 × 0.0826676278 = 0.408666186" in update.working


def test_mazurs_example_after_ten_thousand_steps_and_with_trained_biases():
    learner, X, y = MAZUR
    last = record(learner, X, y)[-1]
    assert (last.values["step"], last.values["loss"]) == (10_000, nine(0.000035102))
    assert last.model.predict(X)[0] == nine([0.015913620, 0.984064274])
    last = record(learner.replace(max_iter=1, freeze_biases=False), X, y)[-1]
    biases = [0.345614323, 0.345022873, 0.530750719, 0.619049118]
    assert np.concatenate(last.model.intercepts) == nine(biases)
    assert last.values["loss"] == nine(0.280471447)


def objective_and_start(problem, weights=None, **parameters):
    task, X, y = PROBLEMS[problem]
    learner = NeuralNetwork(task=task, hidden_layer_sizes=(4, 3), alpha=0.7, **parameters)
    objective = learner.objective_on(learner.check(X, y, weights))
    return objective, learner.start_on(objective)


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("output", ["auto", "logistic"])
@pytest.mark.parametrize("activation", ["logistic", "tanh", "relu", "identity"])
def test_gradients_match_finite_differences(problem, output, activation):
    objective, w = objective_and_start(
        problem, np.arange(24) % 4, output=output, activation=activation
    )
    assert objective.gradient(w) == pytest.approx(
        optimize.approx_fprime(w, objective.loss), abs=2e-6
    )
    batch = objective.batch_gradient(np.arange(18)[::-1])
    assert (batch(w, 0, 9) + batch(w, 9, 18)) / 2 == pytest.approx(objective.gradient(w))
    many = w + np.random.default_rng(0).normal(size=(3, len(w)))
    assert objective.losses(many, w) == pytest.approx(list(map(objective.loss, many)))


@pytest.mark.parametrize("problem", PROBLEMS)
def test_without_hidden_layers_gauss_newton_is_the_hessian(problem):
    task, X, y = PROBLEMS[problem]
    learner = NeuralNetwork(task=task, hidden_layer_sizes=(), alpha=0.7)
    w = learner.start_on(objective := learner.objective_on(learner.check(X, y)))
    assert objective.gauss_newton(w) == pytest.approx(
        optimize.approx_fprime(w, objective.gradient), abs=1e-6
    )


def flat(reference):
    layers = zip(reference.coefs_, reference.intercepts_, strict=True)
    return np.concatenate([np.vstack([W, b]).T for W, b in layers], None)


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize(
    ("solver", "activation", "theirs"),
    [
        ("minibatch", "logistic", {"solver": "sgd", "momentum": 0}),
        ("momentum", "relu", {"solver": "sgd", "nesterovs_momentum": False}),
        ("nesterov", "tanh", {"solver": "sgd"}),
        ("adam", "tanh", {"solver": "adam"}),
    ],
)
def test_every_weight_agrees_with_scikit_learn(problem, solver, activation, theirs):
    task, X, y = PROBLEMS[problem]
    shared = {"hidden_layer_sizes": (4, 3), "activation": activation, "batch_size": 8}
    shared |= {"shuffle": False, "max_iter": 6, "random_state": 0}
    kind = MLPClassifier if task == "classification" else MLPRegressor
    with warnings.catch_warnings(action="ignore"):
        start = flat(kind(**shared, **theirs, learning_rate_init=1e-300).fit(X, y))
        reference = kind(**shared, **theirs, learning_rate_init=0.03, alpha=0.1).fit(X, y)
    # Its penalty is divided by the batch's size, a third of the whole.
    learner = NeuralNetwork(
        task=task, solver=solver, learning_rate_init=0.03, alpha=0.3, init=start, **shared
    )
    last = of_kind(record(learner, X, y), "update")[-1]
    w = last.model.weights
    if solver == "nesterov":  # it keeps the look-ahead point
        w = w + 0.9 * (w - last.detail["before"])
    assert w == pytest.approx(flat(reference), abs=1e-4 if solver == "adam" else 1e-10)
    if solver == "momentum":
        assert last.model.predict(X) == pytest.approx(reference.predict(X))
        assert last.model.coefs[1] == pytest.approx(reference.coefs_[1])
        if task == "classification":
            assert last.model.predict_proba(X) == pytest.approx(reference.predict_proba(X))


def test_three_five_one_has_26_parameters():
    start = record(NeuralNetwork(hidden_layer_sizes=5, max_iter=1), *clouds(0, 10, 3))[0]
    assert start.model.n_parameters == 26
    assert start.working.startswith("(3 + 1) × 5 + (5 + 1) × 1 = 26")


@pytest.mark.parametrize(
    ("truth", "kind"),
    [
        ((0, 0, 0, 1), "converged"),
        ((0, 1, 1, 1), "converged"),
        ((1, 1, 0, 0), "converged"),
        ((0, 1, 1, 0), "limit"),
    ],
)
def test_a_threshold_neuron_learns_and_or_and_not_but_never_xor(truth, kind):
    last = record(examples()["neuron-and"].learner(), CORNERS, truth)[-1]
    assert last.kind == kind
    assert (tuple(last.model.predict(CORNERS)) == truth) == (kind == "converged")


def test_typed_threshold_neurons_do_xor():
    init = (1, -1, -0.5, -1, 1, -0.5, 1, 1, -0.5)
    learner = NeuralNetwork(hidden_layer_sizes=2, activation="step", output="step", init=init)
    assert learner.fit(CORNERS, [0, 1, 1, 0]).weights.tolist() == list(init)


@pytest.mark.parametrize("given", [True, False])
def test_early_stopping_returns_to_the_best_epoch(given):
    X, y = clouds(3, 60, apart=0.5)
    learner = NeuralNetwork(
        early_stopping=True, validation_fraction=0.3, n_iter_no_change=15, tol=0
    )
    steps = record(learner, X[:40], y[:40], validation=(X[40:], y[40:]) if given else None)
    epochs = [steps[0], *of_kind(steps, "epoch")]
    best = int(np.argmin([step.scores["validation"] for step in epochs]))
    assert len(epochs) - 1 == best + 15
    assert steps[-1].model.weights.tolist() == epochs[best].model.weights.tolist()
    trained = {row for step in of_kind(steps, "update") for row in step.focus}
    held = np.arange(40, 60) if given else np.setdiff1d(np.arange(40), list(trained))
    assert np.bincount(y[held]).tolist() == ([10, 10] if given else [6, 6])
    chances = steps[-1].model.predict_proba(X[held])[np.arange(len(held)), y[held]]
    assert steps[-1].scores["validation"] == pytest.approx(-np.log(chances).mean())


def penguins():
    X, y = table_of("penguins")
    X = X.codes[:, [not attribute.values for attribute in X.attributes]]
    whole = ~np.isnan(X).any(axis=1)
    return X[whole], y[whole]


def test_standardised_defaults_converge_on_the_penguins_and_raw_ones_blame_the_scale():
    X, y = penguins()
    last = record(Standardised(NeuralNetwork()), X, y)[-1]
    assert (last.kind, last.model.n_parameters) == ("converged", 139)
    assert np.mean(last.model.predict(X) == y) > 0.99
    assert record(NeuralNetwork(), X, y)[-1].phase.blames_scale

    start, *_rest, last = record(Standardised(NeuralNetwork(task="regression")), X[:, :3], X[:, 3])
    assert (last.kind, start.values["target_unit"]) == ("converged", 1000)
    assert np.var(last.model.predict(X[:, :3]) - X[:, 3]) < 0.2 * np.var(X[:, 3])
    a = X[:, :3]
    for W, b in zip(last.model.coefs, last.model.intercepts, strict=True):
        a = np.tanh(z := a @ W + b)
    assert 1000 * z[:, 0] == pytest.approx(last.model.predict(X[:, :3]))


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("activation", ["tanh", "relu", "identity"])
def test_automatic_rates_go_downhill_at_any_scale(solver, activation):
    X, y = sloped(0, 20)
    for scale in (1, 1000):
        learner = NeuralNetwork(
            task="regression", solver=solver, activation=activation, max_iter=25
        )
        steps = record(learner, X * scale, y)
        assert steps[-1].values["loss"] < steps[0].values["loss"]


def test_too_large_a_rate_diverges_with_a_finite_model():
    X, y = sloped(0, 20)
    last = record(
        NeuralNetwork(task="regression", activation="relu", solver="sgd", learning_rate_init=50),
        X,
        y,
    )[-1]
    assert last.kind == "diverged"
    assert np.isfinite(last.model.predict(X)).all()


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"init": [1e30] * 105}, "larger than"),
        ({"init": [1, 2]}, "needs 105 numbers"),
        ({"hidden_layer_sizes": [3, 0]}, "whole numbers"),
        ({"hidden_layer_sizes": [2.5]}, "whole numbers"),
        ({"hidden_layer_sizes": [30, 30], "solver": "newton"}, "at most 400"),
    ],
)
def test_what_cannot_be_trained_says_why(parameters, cause):
    with pytest.raises(ValueError, match=cause):
        NeuralNetwork(**parameters).fit(*clouds(0))


def test_an_update_too_large_to_take_is_not_blamed_on_the_loss():
    *_, last = filter(None, NeuralNetwork(learning_rate_init=1e30).steps([[0], [1]], [0, 1]))
    assert last.kind == "diverged"
    assert "weights too large" in last.text
