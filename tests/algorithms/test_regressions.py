import re

import numpy as np
import pytest
from sklearn import linear_model

from algorithms import LinearRegression, LogisticRegression
from tests.support import clouds, of_kind, points_of, record, separable, sloped

ACCURACY = {
    "normal": 1e-10,
    "newton": 1e-5,
    "gd": 1e-4,
    "momentum": 1e-4,
    "sgd": 0.05,
    "minibatch": 0.05,
}
FIRST_ORDER = ["gd", "sgd", "minibatch", "momentum"]
# Anscombe (1973): intercept, slope and residual sum of squares.
ANSCOMBE = [
    (3.000091, 0.500091, 13.762690),
    (3.000909, 0.5, 13.776291),
    (3.002455, 0.499727, 13.756192),
    (3.001727, 0.499909, 13.742490),
]


def weights_of(model):
    return np.append(model.coef, model.intercept)


@pytest.mark.parametrize("number", range(4))
def test_anscombes_quartet(number):
    x, y = points_of(f"anscombe-{number + 1}").xy.T
    model = LinearRegression().fit(x[:, None], y)
    found = model.intercept, model.coef[0], np.sum((model.predict(x) - y) ** 2)
    assert found == pytest.approx(ANSCOMBE[number], abs=5e-7)


@pytest.mark.parametrize("solver", ACCURACY)
@pytest.mark.parametrize("seed", range(3))
def test_linear_regression_agrees_with_scikit_learn(solver, seed):
    X, y = sloped(seed, features=1 + seed)
    weights = np.random.default_rng(seed).uniform(0.5, 2, len(X)) if seed else None
    reference = linear_model.LinearRegression().fit(X, y, weights)
    model = LinearRegression(solver=solver).fit(X, y, sample_weight=weights)
    assert weights_of(model) == pytest.approx(
        [*reference.coef_, reference.intercept_], abs=ACCURACY[solver]
    )


@pytest.mark.parametrize("solver", ["newton", *FIRST_ORDER])
@pytest.mark.parametrize("seed", range(3))
def test_logistic_regression_agrees_with_scikit_learn(solver, seed):
    X, y = clouds(seed, features=1 + seed, apart=0.5)
    C, weights = (
        (1, 0.1, 30)[seed],
        np.random.default_rng(seed).uniform(0.5, 2, len(X)) if seed else None,
    )
    reference = linear_model.LogisticRegression(C=C, solver="newton-cg", tol=1e-12).fit(
        X, y, weights
    )
    model = LogisticRegression(solver=solver, C=C).fit(X, y, sample_weight=weights)
    assert weights_of(model) == pytest.approx(
        [*reference.coef_[0], *reference.intercept_], abs=ACCURACY[solver]
    )
    assert model.predict_proba(X) == pytest.approx(reference.predict_proba(X), abs=ACCURACY[solver])


def test_a_singular_problem_gets_the_least_weights_and_says_so():
    X, y = sloped(0)
    X = np.column_stack([X, 10 * X[:, 0], np.full(len(X), 0.1)])
    last = record(LinearRegression(), X, y)[-1]
    assert last.model.coef == pytest.approx(linear_model.LinearRegression().fit(X, y).coef_)
    assert "no inverse" in last.text


@pytest.mark.parametrize("learner", [LinearRegression(), LogisticRegression(C=np.inf)])
def test_the_defaults_do_not_mind_units(learner):
    X, y = clouds(0, apart=0.5)
    X = np.round(X * 64) / 64
    moved = X * (1, 1e-9) + (1e9, 0)
    assert learner.fit(moved, y).coef * (1, 1e-9) == pytest.approx(learner.fit(X, y).coef, rel=1e-5)


def test_a_pass_uses_every_point_once_and_closes_at_the_coarse_level():
    steps = of_kind(
        record(LinearRegression(solver="minibatch", batch_size=4, max_iter=1), *sloped(0, 10)),
        "update",
    )
    assert sorted(np.concatenate([step.focus for step in steps])) == list(range(10))
    assert [step.level for step in steps] == [1, 1, 0]


@pytest.mark.parametrize("solver", FIRST_ORDER)
@pytest.mark.parametrize("rate", [5, 1e4, 1e30])
@pytest.mark.parametrize("scale", [1, 1e25])
def test_too_large_a_rate_diverges_with_its_history_intact(solver, rate, scale):
    X, y = sloped(0)
    steps = record(LinearRegression(solver=solver, eta0=rate), X * scale, y)
    assert steps[-1].kind == "diverged"
    assert abs(int(re.search(r"diverged at step (\d+)", steps[-1].text)[1]) - (len(steps) - 2)) <= 1
    assert all(np.isfinite([*weights_of(step.model), step.values["loss"]]).all() for step in steps)


def test_a_rate_just_past_the_edge_is_still_called_diverged():
    X, y = [[-1], [1]], [0, 2]
    assert (
        record(LinearRegression(solver="gd", eta0=2.001, max_iter=50), X, y)[-1].kind == "diverged"
    )
    assert "bounce" in record(LinearRegression(solver="gd", eta0=1.999, max_iter=50), X, y)[-1].text


@pytest.mark.parametrize("solver", FIRST_ORDER)
@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
@pytest.mark.parametrize("kind", [LinearRegression, LogisticRegression])
def test_the_automatic_rate_never_diverges(kind, solver, scale):
    X, y = clouds(1, 30)
    X[0] *= 30
    steps = record(kind(solver=solver, max_iter=40), X * scale, y)
    assert steps[-1].kind != "diverged"
    assert steps[-1].values["loss"] < 1.1 * steps[0].values["loss"]


def test_separable_data_without_a_penalty_has_no_minimum_and_says_so():
    X, y = separable(0)
    last = record(LogisticRegression(C=np.inf), X, y)[-1]
    assert (last.kind, "no minimum" in last.text) == ("limit", True)
    assert np.array_equal(last.model.predict(X), y)


def test_newton_recovers_from_a_start_far_away():
    X, y = clouds(0)
    far = LogisticRegression(init=(300, -500, 900)).fit(X, y)
    assert weights_of(far) == pytest.approx(weights_of(LogisticRegression().fit(X, y)), abs=1e-4)


def test_a_logistic_loss_that_stays_high_diverges_long_before_the_limit():
    steps = record(LogisticRegression(solver="gd", eta0=40), *clouds(3, 200, apart=0.3))
    assert (steps[-1].kind, len(steps) < 200) == ("diverged", True)
