"""Gradient boosting against scikit-learn, and XGBoost against the xgboost library."""

import numpy as np
import pytest
import xgboost
from sklearn import ensemble

from algorithms.ensembles import boosting
from algorithms.ensembles.gradient_boosting import GradientBoosting
from algorithms.ensembles.newton_tree import quantile_edges
from algorithms.ensembles.xgboost import XGBoost
from tests.support import clouds, of_kind, record, sloped, table_of


def problem(classes, count=150):
    """In float32, as the libraries work, and weighted so that no two cuts tie."""
    X, y = clouds(2, count, 3, classes, apart=0.8) if classes else sloped(2, count, 3)
    weights = np.random.default_rng(0).uniform(1, 2, count)
    task = "classification" if classes else "regression"
    return X.astype(np.float32).astype(float), y, weights, task


def raw(model, X):
    return model.decision_function(X) if hasattr(model, "classes") else model.predict(X)


@pytest.mark.parametrize("init", ["mean", "zero"])
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_gradient_boosting_agrees_with_scikit_learn(classes, init):
    X, y, weights, task = problem(classes)
    same = {"n_estimators": 8, "learning_rate": 0.3, "max_depth": 2, "min_samples_leaf": 3}
    ours = GradientBoosting(task=task, init=init, **same).fit(X, y, sample_weight=weights)
    kind = ensemble.GradientBoostingClassifier if classes else ensemble.GradientBoostingRegressor
    theirs = kind(init="zero" if init == "zero" else None, **same).fit(X, y, sample_weight=weights)
    assert len(ours.members) == theirs.estimators_.size
    assert raw(ours, X) == pytest.approx(
        (theirs.decision_function if classes else theirs.predict)(X)
    )
    assert not classes or ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))


def test_absolute_error_agrees_with_scikit_learn_and_ignores_an_outlier():
    X, y, weights, task = problem(0)
    same = {"loss": "absolute_error", "n_estimators": 1, "max_depth": 1}
    ours = GradientBoosting(task=task, **same).fit(X, y, sample_weight=weights)
    theirs = ensemble.GradientBoostingRegressor(**same).fit(X, y, sample_weight=weights)
    assert ours.predict(X) == pytest.approx(theirs.predict(X))
    y[y.argmax()] = 1e6
    wild = GradientBoosting(task=task, **same).fit(X, y, sample_weight=weights)
    assert wild.predict(X) == pytest.approx(ours.predict(X))


@pytest.mark.parametrize(
    "more",
    [{}, {"gamma": 2.5}, {"reg_lambda": 0, "min_child_weight": 4}, {"base_score": 0.3}],
    ids=str,
)
@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_xgboost_agrees_with_the_library(classes, gaps, more):
    X, y, weights, task = problem(classes)
    X[(np.random.default_rng(1).random(X.shape) < 0.2) & gaps] = np.nan
    same = {"n_estimators": 4, "max_depth": 3, "tree_method": "exact"} | more
    ours = XGBoost(task=task, **same).fit(X, y, sample_weight=weights)
    kind = xgboost.XGBClassifier if classes else xgboost.XGBRegressor
    theirs = kind(n_jobs=1, **same).fit(X, y, sample_weight=weights)
    if classes:
        assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-5)
    else:
        assert ours.predict(X) == pytest.approx(theirs.predict(X), abs=1e-5)


def test_a_side_that_missing_cells_may_not_take_is_not_offered_as_better():
    learner = XGBoost(task="regression", n_estimators=1, max_depth=1, min_child_weight=2)
    (split,) = of_kind(record(learner, [0, 1, 1, np.nan], [9, 0, 0, 0]), "split")
    assert split.text.endswith("go left, where H would be too small without them.")


def test_a_gain_can_be_checked_from_the_figures_shown():
    X, y, _weights, _task = problem(0, 60)
    for step in of_kind(record(XGBoost(task="regression", n_estimators=1), X, y + 9), "split"):
        terms, gain = step.working.replace("−", "-").replace("²", "**2").split(" = ")
        assert eval(terms) == pytest.approx(float(gain), rel=0.01)


def test_quantiles_share_out_the_curvature_and_enough_of_them_are_exact():
    values = np.arange(8.0)
    assert quantile_edges(values, np.arange(8), np.ones(8), 4).tolist() == [1.5, 3.5, 5.5]
    assert quantile_edges(values, np.arange(8), 1 + 6.0 * (values == 0), 2).tolist() == [0.5]
    X, y, _weights, task = problem(0, 60)
    exact, fine, coarse = (
        XGBoost(task=task, n_estimators=3, **more).fit(X, y)
        for more in ({}, {"tree_method": "approx"}, {"tree_method": "approx", "max_bin": 2})
    )
    assert fine.predict(X) == pytest.approx(exact.predict(X))
    for tree in coarse.members:
        assert tree.threshold[tree.is_cut] == pytest.approx(
            np.median(X, axis=0)[tree.feature[tree.is_cut]]
        )


@pytest.mark.parametrize("method", ["exact", "approx"])
def test_being_missing_can_itself_be_the_cut(method):
    X, y = [1, 1, np.nan, np.nan], [0, 0, 4, 4]
    settings = {"n_estimators": 1, "learning_rate": 1, "reg_lambda": 0, "tree_method": method}
    steps = record(XGBoost(task="regression", **settings), X, y)
    (split,) = of_kind(steps, "split")
    assert "parts the rows that lack" in split.text
    assert not len(split.detail["thresholds"])
    assert steps[-1].model.predict(X).tolist() == y


def test_a_probability_out_of_range_is_named():
    with pytest.raises(ValueError, match="base_score"):
        XGBoost(base_score=2).fit(*clouds(0))


def test_gradient_boosting_takes_categories_with_gaps():
    X, y = table_of("watermelon-2.0a")
    last = record(GradientBoosting(n_estimators=30, learning_rate=0.5), X, y)[-1]
    assert last.values["error"] == np.mean(last.model.predict(X) != y) == 0


@pytest.mark.parametrize("kind", [GradientBoosting, XGBoost])
def test_a_rounds_trees_are_the_same_grown_together_or_alone(kind, monkeypatch):
    X, y = clouds(2, 90, 2, 5, apart=0.8)
    learner = kind(n_estimators=3, subsample=0.8)
    together = learner.fit(X, y)
    for rows in (1, 200):
        monkeypatch.setattr(boosting, "_ROWS_AT_ONCE", rows)
        apart = learner.fit(X, y)
        assert apart.decision_function(X) == pytest.approx(together.decision_function(X))
        for one, other in zip(apart.members, together.members, strict=True):
            assert np.array_equal(one.threshold, other.threshold)


def test_rounding_is_not_shown_as_a_gain_or_a_mean():
    X, y = sloped(0, 60)
    steps = record(GradientBoosting(task="regression", n_estimators=3), X, y)
    assert {step.values["output"] for step in of_kind(steps, "start")[1:]} == {0}
    steps = record(XGBoost(n_estimators=3, reg_lambda=0, min_child_weight=0), *clouds(0))
    gains = [abs(step.values["gain"]) for step in of_kind(steps, "sweep")]
    assert min(gains) == 0
    assert min(filter(None, gains)) > 1e-12
