"""Whether a model that a run calls converged is the optimum, by SciPy or by the conditions."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import huber, log_softmax

import algorithms as ml


def assert_optimal(learner, model, X, y):
    """A loose tolerance promises little, and high powers are beyond the references."""
    check = CHECKS.get(type(learner))
    polynomial = "kernel" not in learner.parameters() and getattr(learner, "degree", 1) > 1
    if check and getattr(learner, "tol", 0) <= 1e-3 and not polynomial:
        check(learner, model, np.asarray(X, float), np.asarray(y))


def _assert_least(loss, outputs, coef, X, columns=1):
    """``loss(outputs, coef)`` is convex, so no search from elsewhere may end lower."""
    centred = X - X[0] - (X - X[0]).mean(axis=0)
    spread = np.where(np.ptp(X, axis=0) > 0, centred.std(axis=0), np.inf)

    def standardised(theta):
        theta = theta.reshape(columns, -1)
        w = theta[:, :-1] / spread
        return loss((centred @ w.T + theta[:, -1]).squeeze(), w)

    start = np.zeros(columns * (X.shape[1] + 1))
    with np.errstate(all="ignore"):
        least = minimize(standardised, start).fun
    assert loss(outputs, coef) <= least + 1e-4 * standardised(start) + 1e-12


def _squares(learner, model, X, y):
    l1 = l2 = 0
    outputs = model.predict(X)
    if isinstance(learner, ml.Ridge):
        l2 = learner.alpha / len(X)
    elif isinstance(learner, ml.Lasso | ml.ElasticNet):
        l1 = learner.alpha * getattr(learner, "l1_ratio", 1)
        l2 = learner.alpha * (1 - getattr(learner, "l1_ratio", 1))

    def loss(z, w):
        return np.mean((y - z) ** 2) / 2 + l1 * np.abs(w).sum() + l2 * np.sum(w**2) / 2

    _assert_least(loss, outputs, model.coef, X)


def _huber(learner, model, X, y):
    def loss(z, w):
        pulls = huber(model.delta, y - z).sum() / model.scale
        return (pulls + learner.alpha * np.sum(w**2) / 2) / len(X)

    _assert_least(loss, model.predict(X), model.coef, X)
    if learner.solver == "irls" and not learner.scale:
        spread = np.sqrt(np.mean(np.minimum(abs(y - model.predict(X)), model.delta) ** 2))
        assert model.scale == pytest.approx(spread, rel=1e-3, abs=1e-6)


def _logistic(learner, model, X, y):
    def loss(z, w, signs):
        return np.logaddexp(0, -signs * z).mean() + np.sum(w**2) / (2 * learner.C * len(X))

    for signs, own in _against_the_rest(model, y):
        _assert_least(lambda z, w, s=signs: loss(z, w, s), own.decision_function(X), own.coef, X)


def _softmax(learner, model, X, y):
    classes, own = np.unique(y, return_inverse=True)

    def loss(z, w):
        entropy = -log_softmax(z, axis=1)[np.arange(len(X)), own].mean()
        return entropy + np.sum(w**2) / (2 * learner.C * len(X))

    z, w = model.decision_function(X), model.coef
    if len(classes) == 2:
        z, w = np.outer(z, [-0.5, 0.5]), np.outer([-0.5, 0.5], w)
    _assert_least(loss, z, w, X, len(classes))


def _against_the_rest(model, y):
    if len(model.classes) == 2:
        return [(np.where(y == model.classes[1], 1, -1), model)]
    pairs = zip(model.classes, model.members, strict=True)
    return [(np.where(y == label, 1, -1), member) for label, member in pairs]


def _perceptron(_learner, model, X, y):
    for signs, own in _against_the_rest(model, y):
        assert (signs * own.decision_function(X) > 0).all()


def _svm(learner, model, X, y):
    for signs, own in _against_the_rest(model, y):
        margins, alpha = signs * own.decision_function(X), own.alpha
        assert (margins[alpha < learner.C] >= 1 - 2e-3).all()
        assert (margins[alpha > 0] <= 1 + 2e-3).all()
        assert 0 <= alpha.min() <= alpha.max() <= learner.C
        assert abs(alpha @ signs) <= 1e-9 * alpha.sum()


def _svr(learner, model, X, y):
    misses, alpha = y - model.predict(X), model.alpha
    assert (abs(misses)[abs(alpha) < learner.C] <= learner.epsilon + 2e-3).all()
    assert ((np.sign(alpha) * misses)[alpha != 0] >= learner.epsilon - 2e-3).all()
    assert abs(alpha.sum()) <= 1e-9 * abs(alpha).sum()


def _kmeans(_learner, model, X, _y):
    distances = np.linalg.norm(X[:, None] - model.centers, axis=2)
    rounding = 1e-12 * np.abs(X).max()
    assert (distances[np.arange(len(X)), model.labels] <= distances.min(axis=1) + rounding).all()
    for k in np.unique(model.labels):
        assert model.centers[k] == pytest.approx(X[model.labels == k].mean(axis=0), abs=rounding)


def _pca(_learner, model, X, _y):
    if len(X) > 1:
        variances = np.linalg.eigvalsh(np.cov((X - X[0]).T))[::-1]
        kept, rounding = variances[: len(model.components)], np.spacing(np.abs(X).max()) ** 2
        assert model.explained_variance == pytest.approx(kept, abs=1e-9 * variances[0] + rounding)


CHECKS = dict.fromkeys((ml.LinearRegression, ml.Ridge, ml.Lasso, ml.ElasticNet), _squares) | {
    ml.HuberRegression: _huber,
    ml.LogisticRegression: _logistic,
    ml.SoftmaxRegression: _softmax,
    ml.Perceptron: _perceptron,
    ml.SVM: _svm,
    ml.SVR: _svr,
    ml.KMeans: _kmeans,
    ml.PCA: _pca,
}
