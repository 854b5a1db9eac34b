"""Softmax regression."""

import numpy as np
import pytest
from sklearn import linear_model

from algorithms import LogisticRegression, SoftmaxRegression
from tests.algorithms.weights import assert_same_weights
from tests.support import clouds, record


@pytest.mark.parametrize(
    ("solver", "tolerance"),
    [("newton", 1e-5), ("momentum", 1e-3), ("minibatch", 0.06), ("sgd", 0.06)],
)
def test_softmax_agrees_with_scikit_learn(solver, tolerance):
    X, y = clouds(1, 48, 3, classes=4, apart=0.6)
    weights = np.random.default_rng(0).uniform(0.5, 2, len(X))
    reference = linear_model.LogisticRegression(C=0.2, solver="newton-cg", tol=1e-12).fit(
        X, y, weights
    )
    model = SoftmaxRegression(solver=solver, C=0.2).fit(X, y, sample_weight=weights)
    assert_same_weights(model, reference, tolerance)
    assert model.predict_proba(X) == pytest.approx(reference.predict_proba(X), abs=tolerance)
    chance = model.predict_proba(X)[:, 2]
    assert model.class_score(X, 2) == pytest.approx(np.log(chance / (1 - chance)))


def test_softmax_on_two_classes_is_logistic_regression_with_twice_the_cost():
    X, y = clouds(0)
    ours, logistic = SoftmaxRegression(C=1).fit(X, y), LogisticRegression(C=2).fit(X, y)
    assert ours.decision_function(X) == pytest.approx(logistic.decision_function(X), abs=1e-4)
    assert "no minimum" in record(SoftmaxRegression(C=np.inf), [0, 1, 2], [0, 1, 2])[-1].text
