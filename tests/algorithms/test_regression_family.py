"""The regressors: penalties, Huber, the log link and PLS."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn import linear_model, metrics
from sklearn.cross_decomposition import PLSRegression

from algorithms import (
    PLS,
    ElasticNet,
    HuberRegression,
    Lasso,
    LinearRegression,
    LogisticRegression,
    LogLinearRegression,
    Ridge,
    SoftmaxRegression,
    Standardised,
)
from algorithms.core.jobs import finish
from algorithms.evaluation.regression import regression_errors
from algorithms.regression.basis import Basis
from algorithms.regression.coordinates import Bowl
from algorithms.regression.squares import Squares
from tests.algorithms.weights import assert_same_weights, powers
from tests.support import awry, of_kind, points_of, record, sloped, table_of

TIGHT = {"tol": 1e-12, "max_iter": 100_000}
PAIRS = {
    "least squares": (LinearRegression(), linear_model.LinearRegression(), 1e-10),
    "by Newton": (LinearRegression(solver="newton"), linear_model.LinearRegression(), 1e-8),
    "ridge": (Ridge(alpha=7), linear_model.Ridge(7), 1e-10),
    **{
        f"ridge by {solver}": (Ridge(alpha=7, solver=solver), linear_model.Ridge(7), 1e-4)
        for solver in ("cd", "newton", "momentum")
    },
    "lasso": (Lasso(alpha=0.15), linear_model.Lasso(0.15, **TIGHT), 1e-4),
    "elastic net": (
        ElasticNet(alpha=0.2, l1_ratio=0.7),
        linear_model.ElasticNet(0.2, l1_ratio=0.7, **TIGHT),
        1e-4,
    ),
    **{
        f"Huber by {solver}": (
            HuberRegression(solver=solver, alpha=0.5),
            linear_model.HuberRegressor(alpha=0.5, tol=1e-10, max_iter=999),
            1e-3,
        )
        for solver in ("irls", "newton", "momentum")
    },
}


@pytest.mark.parametrize(("seed", "features", "degree"), [(0, 1, 1), (1, 4, 1), (2, 2, 2)])
@pytest.mark.parametrize("name", PAIRS)
def test_agrees_with_scikit_learn(name, seed, features, degree):
    (ours, theirs, tolerance), (X, y, weights) = PAIRS[name], awry(seed, features)
    last = record(ours.replace(degree=degree), X, y, sample_weight=weights)[-1]
    theirs.fit(powers(X, degree), y, weights)
    assert last.kind == "converged"
    assert_same_weights(last.model, theirs, tolerance)
    assert (last.model.coef == 0).tolist() == (theirs.coef_ == 0).tolist()
    assert last.model.predict(X) == pytest.approx(
        theirs.predict(powers(X, degree)), abs=10 * tolerance
    )
    if hasattr(theirs, "scale_"):
        assert last.model.scale == pytest.approx(theirs.scale_, abs=1e-3)


def test_tiny_steps_in_a_narrow_valley_are_not_called_convergence():
    x = np.linspace(-1, 1, 20)
    last = record(Lasso(alpha=0, degree=2, max_iter=50), x + 1e4, x**2)[-1]
    assert (last.kind, last.phase.blames_scale) == ("limit", True)


@pytest.mark.parametrize(("count", "ratio"), [(40, 1), (40, 0.5), (6, 1)])
def test_the_pictured_path_is_scikit_learns(count, ratio):
    X, y, _weights = awry(0, 3, count)
    data, terms = Lasso().check(X, y), powers(X, 2)
    squares = finish(Squares.of(data, Basis.of(data, 2)))
    alphas, coefs, _gaps = linear_model.enet_path(
        terms - terms.mean(axis=0), y - y.mean(), l1_ratio=ratio, alphas=[30, 1, 0.3, 0.02], **TIGHT
    )
    for alpha, coef in zip(alphas, coefs.T, strict=True):
        assert Bowl(squares, alpha * ratio, alpha * (1 - ratio)).best() == pytest.approx(
            coef, abs=1e-7
        )


def test_dragging_an_outlier_further_does_not_move_hubers_line():
    x, y = points_of("anscombe-3").xy.T
    near, far = (HuberRegression().fit(x, y + push * (x == 13)) for push in (0, 1000))
    assert far.coef == pytest.approx(near.coef, abs=1e-6)
    assert near.coef == pytest.approx(0.345, abs=0.002)


@pytest.mark.parametrize("solver", ["irls", "gd", "newton"])
def test_huber_finds_an_exact_line(solver):
    x = np.arange(-4.0, 5)
    last = record(HuberRegression(solver=solver, alpha=0), x, 2 * x + 1)[-1]
    assert (last.kind, last.model.coef) == ("converged", pytest.approx(2, abs=1e-4))


@pytest.mark.parametrize("solver", ["normal", "gd"])
def test_log_linear_is_least_squares_on_the_logarithm(solver):
    X, logs = sloped(0)
    steps = record(LogLinearRegression(solver=solver), X, np.exp(logs))
    reference = linear_model.LinearRegression().fit(X, logs)
    assert_same_weights(steps[-1].model, reference, 1e-4)
    assert steps[-1].model.predict(X) == pytest.approx(np.exp(reference.predict(X)), rel=1e-3)
    assert steps[0].values["log"] == pytest.approx(logs[0])


def test_log_linear_refuses_a_target_of_zero_unless_it_is_shifted_or_has_no_weight():
    x, y = [0, 1, 2, 3], [0, 1, 3, 7]
    with pytest.raises(ValueError, match="positive targets, and one is 0"):
        LogLinearRegression().fit(x, y)
    assert LogLinearRegression(shift=1).fit(x, y).predict([4]) == pytest.approx(15)
    assert LogLinearRegression().fit(x, y, sample_weight=[0, 1, 1, 0]).coef == pytest.approx(
        np.log(3)
    )
    assert "c = 0.7," in record(LogLinearRegression(shift=None), x, y)[0].text


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("targets", [1, 3])
def test_pls_agrees_with_scikit_learn_component_by_component(targets, scale):
    X, y, _weights = awry(0, 5)
    X = X * (1, 10, 0.2, 3, 1)
    y = y if targets == 1 else np.column_stack([y, X[:, 1] - y, np.sin(X[:, 3])])
    for count, step in enumerate(
        of_kind(record(PLS(n_components=4, scale=scale), X, y), "update"), 1
    ):
        reference = PLSRegression(count, scale=scale, tol=1e-24, max_iter=5000).fit(X, y)
        signs = np.sign(np.sum(step.model.components * reference.x_weights_.T, axis=1))
        assert step.model.predict(X) == pytest.approx(reference.predict(X), abs=1e-7)
        assert step.model.coef == pytest.approx(reference.coef_.squeeze(), abs=1e-7)
        assert step.model.transform(X) * signs == pytest.approx(reference.x_scores_, abs=1e-7)
        assert step.values["mse"] == pytest.approx(np.mean((y - reference.predict(X)) ** 2))
    assert count == 4


@pytest.mark.parametrize(
    "learner",
    [
        LinearRegression(degree=2),
        Ridge(alpha=5, degree=2),
        HuberRegression(alpha=2, scale=0.7),
        LogLinearRegression(shift=None),
        LogisticRegression(C=0.3),
        SoftmaxRegression(C=0.3),
    ],
    ids=lambda learner: type(learner).__name__,
)
def test_gradients_match_finite_differences(learner):
    X, y, weights = awry(1)
    if learner.task == "classification":
        y = np.arange(len(X)) % (2 if learner.two_class else 3)
    raw = learner.objective_on(learner.check(X, y, weights))
    random, (scaled, to_raw) = np.random.default_rng(0), raw.standardised()
    w, moved = 0.5 * random.normal(size=(2, raw.size))
    assert scaled.loss(w) == pytest.approx(raw.loss(to_raw @ w))
    for objective in (raw, scaled):
        gradient, batch = objective.gradient(w), objective.batch_gradient(np.arange(len(X)))
        assert gradient == pytest.approx(approx_fprime(w, objective.loss), abs=1e-5)
        assert gradient == pytest.approx(batch(w, 0, len(X)))
        assert gradient == pytest.approx(
            np.mean([batch(w, k, k + 1) for k in range(len(X))], axis=0)
        )
        # Along a gradient, which leaves out the directions that change no softmax.
        bent = approx_fprime(w, objective.gradient) @ gradient
        assert objective.hessian(w) @ gradient == pytest.approx(bent, rel=1e-4, abs=1e-4)
        assert objective.losses(moved[None], w) == pytest.approx(objective.loss(moved), rel=1e-5)


@pytest.mark.parametrize(
    "kind",
    [
        LinearRegression,
        Ridge,
        Lasso,
        ElasticNet,
        HuberRegression,
        LogLinearRegression,
        PLS,
        LogisticRegression,
        SoftmaxRegression,
    ],
)
def test_converges_on_the_penguins(kind):
    table, species = table_of(
        "penguins", "bill length", "bill depth", "flipper length", "body mass"
    )
    known = ~np.isnan(table.codes).any(axis=1)
    X = table.codes[known]
    regression = kind().task == "regression"
    X, y = (X[:, :3], X[:, 3]) if regression else (X, species[known])
    last = record(Standardised(kind()), X, y)[-1]
    assert last.kind == "converged"
    score = (
        regression_errors(y, last.model.predict(X)).r2
        if regression
        else np.mean(last.model.predict(X) == y)
    )
    assert score > 0.68


def test_the_measures_agree_with_scikit_learn():
    y, predicted = np.random.default_rng(0).normal(size=(2, 30))
    measures = (
        metrics.mean_squared_error,
        metrics.root_mean_squared_error,
        metrics.mean_absolute_error,
        metrics.r2_score,
    )
    assert regression_errors(y, predicted) == pytest.approx([f(y, predicted) for f in measures])
    assert regression_errors([0.1] * 3, [0, 1, 2]).r2 is None
    with pytest.raises(ValueError, match="one value for each"):
        regression_errors([1, 2], [1, 2, 3])


def test_all_of_plss_components_make_least_squares():
    X, y, _weights = awry(0, 3)
    last = record(PLS(n_components=9, scale=False), X, y)[-1]
    assert "After component 3 nothing" in last.text
    assert_same_weights(last.model, linear_model.LinearRegression().fit(X, y), 1e-10)


def test_newton_on_a_tiny_huber_scale_ends_with_a_result_or_a_reason():
    for seed in range(12):
        last = record(HuberRegression(solver="newton", scale=1e-12), *sloped(seed, 30))[-1]
        assert last.kind == "converged" or "no Newton step" in last.text
    with pytest.raises(ValueError, match="lost in the rounding"):
        HuberRegression(scale=1e-20).fit(*sloped(0))
