"""Comparing a linear model's weights with scikit-learn's."""

import pytest
from sklearn.preprocessing import PolynomialFeatures


def assert_same_weights(model, reference, tolerance):
    assert model.coef == pytest.approx(reference.coef_, abs=tolerance)
    assert model.intercept == pytest.approx(reference.intercept_, abs=tolerance)


def powers(X, degree):
    return PolynomialFeatures(degree, include_bias=False).fit_transform(X)
