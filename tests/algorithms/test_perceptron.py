from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import Perceptron as Reference

from algorithms import Perceptron
from tests.support import LI_HANG, clouds, of_kind, record, separable

# Li Hang, Statistical Learning Methods, table 2.1: the point, then w and b after the update.
TABLE = [
    (1, 3, 3, 1),
    (3, 2, 2, 0),
    (3, 1, 1, -1),
    (3, 0, 0, -2),
    (1, 3, 3, -1),
    (3, 2, 2, -2),
    (3, 1, 1, -3),
]
XOR = [[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]


def updates(steps):
    return [(s.focus[0] + 1, *s.model.coef, s.model.intercept) for s in of_kind(steps, "update")]


@pytest.mark.parametrize("order", ["cyclic", "first"])
def test_li_hangs_example(order):
    steps = record(Perceptron(order=order), *LI_HANG)
    assert updates(steps) == TABLE
    assert steps[-1].kind == "converged"
    assert steps[4].working == "w = (3, 3) + 1 × (−1) × (1, 1) = (2, 2)\nb = 1 + 1 × (−1) = 0"


def test_li_hangs_dual_example():
    steps = record(Perceptron(form="dual"), *LI_HANG)
    alphas = [(1, 0, 0), (1, 0, 1), (1, 0, 2), (1, 0, 3), (2, 0, 3), (2, 0, 4), (2, 0, 5)]
    assert [tuple(step.model.alpha) for step in of_kind(steps, "update")] == alphas
    assert updates(steps) == TABLE
    assert steps[5].working == "−1 × (1×(+1)×6 + 1×(−1)×2 + 0) = −4 ≤ 0"
    assert steps[-1].model.support.tolist() == [0, 2]


def test_the_dual_form_shows_what_the_gram_matrix_gives():
    X, y = clouds(2, 12, features=3, apart=0.5)
    weights, signs = np.arange(12) % 3, 2 * y - 1
    learner = Perceptron(form="dual", eta0=0.3, shuffle=True, pocket=True, max_iter=5)
    mistakes = of_kind(record(learner, X, y, sample_weight=weights), "mistake")
    assert len(mistakes) > 5
    for step in mistakes:
        (i,), signed = step.focus, step.model.alpha * signs
        assert step.values["margin"] == pytest.approx(signs[i] * (signed @ (X @ X[i] + 1)))
        assert step.model.coef == pytest.approx(signed @ X)


@pytest.mark.parametrize("seed", range(30))
def test_agrees_with_exact_arithmetic_on_decimal_points(seed):
    tenths = np.random.default_rng(seed).integers(-4, 5, (6, 2))
    signs, w, expected = [1, -1] * 3, np.array([Fraction(0)] * 3), []
    for row in list(range(6)) * 10:
        signed = signs[row] * np.array([*(Fraction(int(t), 10) for t in tenths[row]), 1])
        if signed @ w <= 0:
            w = w + Fraction(1, 10) * signed
            expected.append((row + 1, *map(float, w)))
    found = updates(record(Perceptron(eta0=0.1, max_iter=10), tenths / 10, signs))
    assert np.array(found) == pytest.approx(np.array(expected), rel=1e-9, abs=0)


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_scikit_learn(seed):
    X, y = clouds(seed, 300, features=3)
    weights = np.random.default_rng(seed).uniform(0.5, 2, len(X))
    reference = Reference(shuffle=False, tol=None, max_iter=7, eta0=0.3).fit(
        X, y, sample_weight=weights
    )
    model = Perceptron(max_iter=7, eta0=0.3).fit(X, y, sample_weight=weights)
    assert [*model.coef, model.intercept] == pytest.approx(
        [*reference.coef_[0], *reference.intercept_]
    )


@pytest.mark.parametrize("order", ["cyclic", "first", "worst"])
@pytest.mark.parametrize("seed", range(4))
def test_separable_data_is_separated_in_any_order_from_any_start(order, seed):
    X, y = separable(seed)
    steps = record(
        Perceptron(order=order, shuffle=seed > 1, init=("zero", "random")[seed % 2]), X, y
    )
    assert steps[-1].kind == "converged"
    assert np.array_equal(steps[-1].model.predict(X), y)
    for mistake in of_kind(steps, "mistake"):
        margins = (2 * y - 1) * mistake.model.decision_function(X)
        assert mistake.values["margin"] == pytest.approx(margins[mistake.focus[0]])
        assert mistake.values["margin"] <= (margins.min() + 1e-9 if order == "worst" else 0)


def test_xor_stops_at_the_limit_and_says_why():
    last = record(Perceptron(max_iter=30), *XOR)[-1]
    assert last.kind == "limit"
    assert "not linearly separable" in last.text
    assert last.focus.tolist() == [0, 1, 2, 3]


def test_separable_data_that_runs_out_of_passes_is_not_called_inseparable():
    assert "line does exist" in record(Perceptron(max_iter=2), *LI_HANG)[-1].text


def test_the_pocket_keeps_the_best_line_seen():
    X, y = clouds(1, apart=0.7)
    plain = record(Perceptron(max_iter=10), X, y)
    fewest = min(step.values["errors"] for step in of_kind(plain, "update"))
    assert np.sum(Perceptron(max_iter=10, pocket=True).fit(X, y).predict(X) != y) == fewest
    assert fewest < plain[-1].values["errors"]


def test_a_margin_of_one_is_not_taken_for_rounding_among_huge_features():
    X, y = np.array([[0, 0], [0, 1e9], [1e9, 0], [1e9, 1e9]]), [0, 0, 1, 1]
    assert [step.focus[0] for step in of_kind(record(Perceptron(), X, y), "mistake")][:2] == [0, 2]
