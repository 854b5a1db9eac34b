"""Polynomials and the normal equations."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn import linear_model

from algorithms import Lasso, LinearRegression, Ridge, Standardised
from tests.algorithms.weights import assert_same_weights, powers
from tests.support import awry, record, sloped


def exact_ridge(x, y, degree, alpha):
    """The intercept, the weights and the fitted values, in rational arithmetic."""
    X = np.array([[Fraction(value) ** k for k in range(degree + 1)] for value in x])
    system = X.T @ np.column_stack([X, list(map(Fraction, y))])
    system[range(1, degree + 1), range(1, degree + 1)] += alpha
    for k in range(degree + 1):
        pivot = system[k] / system[k, k]
        system -= np.outer(system[:, k], pivot)
        system[k] = pivot
    return system[:, -1].astype(float), (X @ system[:, -1]).astype(float)


@pytest.mark.parametrize("alpha", [0, 3])
@pytest.mark.parametrize(("centre", "spread"), [(0, 1), (2000, 10), (1e6, 1), (1e9, 1), (0, 1e4)])
def test_a_polynomial_far_from_the_origin_matches_exact_arithmetic(centre, spread, alpha):
    z = np.linspace(-3, 3, 17)
    x, y = centre + spread * z, np.round(np.sin(z + 1) * 64) / 64
    weights, fitted = exact_ridge(x, y, 6, alpha)
    for solver in ("newton", "normal"):
        model = Ridge(degree=6, alpha=alpha, solver=solver).fit(x, y)
        assert model.predict(x) == pytest.approx(fitted, abs=1e-9)
    assert model.coef == pytest.approx(weights[1:], abs=1e-6 * np.abs(weights[1:]).max())
    assert model.intercept == pytest.approx(weights[0], rel=1e-6)


def test_a_high_degree_interpolates_and_an_impossible_one_says_why():
    x = 1000 + np.cos(np.linspace(0, np.pi, 31))
    y = np.random.default_rng(0).normal(size=31)
    assert LinearRegression(degree=30).fit(x, y).predict(x) == pytest.approx(y, abs=1e-9)
    with pytest.raises(ValueError, match="Standardise"):
        LinearRegression(degree=90).fit(x, y)
    with pytest.raises(ValueError, match="3002 terms"):
        LinearRegression(degree=5).fit(*sloped(0, 20, 10))


def test_a_standardised_polynomial_reports_weights_in_original_units():
    X, y, _weights = awry(0)
    X = X * (30, 0.1) + (100, -2)
    model = Standardised(Lasso(alpha=0.05, degree=3)).fit(X, y)
    assert powers(X, 3) @ model.coef + model.intercept == pytest.approx(model.predict(X))


@pytest.mark.parametrize("alpha", [0, 2.5])
def test_the_normal_equations_show_the_true_matrices(alpha):
    X, y, weights = awry(1)
    last = record(Ridge(alpha=alpha, degree=2), X, y, sample_weight=weights)[-1]
    design = np.column_stack([powers(X, 2), np.ones(len(X))])
    gram = design.T * weights @ design + alpha * np.diag([1, 1, 1, 1, 1, 0])
    assert last.detail["gram"] == pytest.approx(gram)
    assert last.detail["moment"] == pytest.approx(weights * y @ design)
    assert last.detail["inverse"] == pytest.approx(np.linalg.inv(gram))
    errors = weights @ (y - last.model.predict(X)) ** 2 + alpha * np.sum(last.model.coef**2)
    assert last.values["loss"] == pytest.approx(errors / (2 * weights.sum()))


def test_whole_numbers_show_no_rounding_error():
    last = record(LinearRegression(degree=2), [-3, -1, 1, 3], [18, 2, 2, 18])[-1]
    assert last.working.endswith("Xᵀy = (0, 328, 40)\nθ = (w, b) = (0, 2, 0)")
    assert (last.values["loss"], last.detail["gram"][0, 1]) == (0, 0)


def test_too_few_points_give_a_direction_that_changes_nothing():
    x, y = np.array([[1.0], [2], [4]]), [1, 0, 2]
    *_earlier, singular, last = record(LinearRegression(degree=4), x, y)
    assert "rank 3, not 5, because 3 points" in singular.text
    assert np.column_stack([powers(x, 4), [1, 1, 1]]) @ singular.detail["idle"] == pytest.approx(
        [0, 0, 0], abs=1e-10
    )
    assert_same_weights(last.model, linear_model.LinearRegression().fit(powers(x, 4), y), 1e-9)
