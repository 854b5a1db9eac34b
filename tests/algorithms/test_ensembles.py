"""Bagging, forests and AdaBoost, against the textbook and scikit-learn."""

import math
import pickle
from itertools import product

import numpy as np
import pytest
from sklearn import ensemble, tree

from algorithms import CART, SVM, GradientBoosting, LinearRegression, Perceptron, XGBoost
from algorithms.core.errors import ConvergenceWarning
from algorithms.ensembles import members, sums
from algorithms.ensembles.adaboost import AdaBoost
from algorithms.ensembles.bagging import Bagging
from algorithms.ensembles.forest import RandomForest, RandomSubspace
from algorithms.ensembles.stump import DecisionStump
from tests.support import clouds, of_kind, record, sloped, table_of

TEN = np.arange(10.0), np.array([1, 1, 1, -1, -1, -1, 1, 1, 1, -1])


def column(steps, kind, name):
    return [step.values[name] for step in of_kind(steps, kind)]


def test_li_hang_example_8_1():
    steps = record(AdaBoost(n_estimators=3), *TEN)
    model = steps[-1].model
    assert [(s.threshold, s.below) for s in model.members] == [(2.5, 1), (8.5, 1), (5.5, 0)]
    assert column(steps, "alpha", "error") == pytest.approx([3 / 10, 3 / 14, 2 / 11], abs=1e-15)
    assert model.estimator_weights == pytest.approx([0.423649, 0.649641, 0.752039], abs=5e-7)
    assert column(steps, "alpha", "Z") == pytest.approx([0.916515, 0.820652, 0.771389], abs=5e-7)
    assert column(steps, "alpha", "training_error") == pytest.approx([0.3, 0.3, 0])
    groups = [0, 0, 0, 1, 1, 1, 2, 2, 2, 0]
    exact = np.array([[1 / 14, 1 / 14, 1 / 6], [1 / 22, 1 / 6, 7 / 66], [1 / 8, 11 / 108, 7 / 108]])
    weights = [step.detail["weights"] for step in of_kind(steps, "reweight")]
    assert np.array(weights) == pytest.approx(exact[:, groups], abs=1e-15)
    scores = model.decision_function([0, 3, 6, 9])
    assert scores == pytest.approx([0.321252, -0.526046, 0.978031, -0.321252], abs=5e-7)
    assert of_kind(steps, "error")[1].working == "ε = 3 × 0.07143 = 0.2143"
    assert DecisionStump(tie_threshold="higher").fit(*TEN).threshold == 8.5


@pytest.mark.parametrize(("seed", "classes"), list(product(range(3), (2, 3))))
def test_a_stump_has_the_least_weighted_error(seed, classes):
    X, y = clouds(seed, 24, 3, classes)
    X, weights = X.round(1), np.random.default_rng(seed).uniform(size=len(X))
    sides = [pair for pair in product(range(classes), repeat=2) if classes > 2 or len({*pair}) > 1]
    least = min(
        weights @ (np.where(x <= cut, *pair) != y)
        for x in X.T
        for cut in np.unique(x)[:-1]
        for pair in sides
    )
    last = record(DecisionStump(), X, y, sample_weight=weights)[-1]
    assert weights @ (last.model.predict(X) != y) == pytest.approx(least)
    assert last.values["error"] == pytest.approx(least / weights.sum())
    assert last.detail["errors"].min() == pytest.approx(last.values["error"])


@pytest.mark.parametrize(("classes", "rate"), [(2, 1), (2, 0.4), (3, 1), (4, 0.5)])
def test_adaboost_agrees_with_scikit_learn_on_the_same_members(classes, rate):
    X, y = clouds(2, 120, 3, classes, apart=0.8)
    settings = {"n_estimators": 12, "learning_rate": rate}
    weights = np.random.default_rng(0).uniform(1, 2, len(X))  # so that nothing ties
    ours = AdaBoost(estimator=CART(max_depth=1), **settings).fit(X, y, sample_weight=weights)
    theirs = ensemble.AdaBoostClassifier(**settings).fit(X, y, sample_weight=weights)
    assert 2 * ours.estimator_weights == pytest.approx(theirs.estimator_weights_)
    assert np.array_equal(ours.predict(X), theirs.predict(X))


def test_adaboost_ends_early_on_a_flawless_or_a_useless_member():
    assert "No mistake is left" in record(AdaBoost(), [0, 1, 2], [0, 0, 1])[-1].text
    last = record(AdaBoost(), [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])[-1]
    assert (last.kind, last.model.members) == ("converged", ())
    assert "guessing" in last.text


def test_bagging_is_the_vote_of_scikit_learns_trees_on_the_same_bags():
    X, y = clouds(4, 80, 1, classes=3)
    w = np.random.default_rng(0).uniform(1, 2, len(X))
    steps = record(Bagging(estimator=CART(max_depth=2), n_estimators=9), X, y, sample_weight=w)
    bags = np.array([step.detail["counts"] for step in of_kind(steps, "draw")])
    assert (bags.sum(axis=1) == 80).all()
    rival = tree.DecisionTreeClassifier(max_depth=2)
    votes = np.eye(3)[[rival.fit(X, y, sample_weight=bag * w).predict(X) for bag in bags]]
    assert steps[-1].model.predict_proba(X) == pytest.approx(votes.mean(axis=0))

    unseen = (votes * (bags == 0)[..., None]).sum(axis=0)
    wrong, judged = 2 - unseen[:, ::-1].argmax(axis=1) != y, w * unseen.any(axis=1)
    assert steps[-1].values["oob_error"] == pytest.approx(np.average(wrong, weights=judged))
    assert f"{judged @ wrong:.4g}/{judged.sum():.4g}" in steps[-1].working


def test_a_bootstrap_leaves_out_about_a_third():
    draw = of_kind(record(Bagging(estimator=DecisionStump()), *clouds(0, 5000)), "draw")[0]
    assert draw.values["expected"] == pytest.approx(1 / math.e, abs=1e-4)
    assert draw.values["share_out"] == pytest.approx(1 / math.e, abs=0.02)


def test_bagging_takes_the_task_of_its_members():
    X, y = sloped(0)
    model = Bagging(estimator=LinearRegression(), n_estimators=4).fit(X, y)
    assert model.predict(X) == pytest.approx(np.mean([m.predict(X) for m in model.members], axis=0))
    assert Bagging(estimator=SVM()).replace(task="regression").estimator.task == "regression"
    assert Bagging(task="regression").replace(task="classification") == Bagging()
    assert Bagging(task="regression").replace(estimator=CART()) == Bagging()


def test_bags_that_lack_classes_still_vote_for_the_right_ones():
    X, y = np.arange(5.0), ["a", "b", "c", "d", "e"]
    for size in (0.2, 0.6):
        model = Bagging(estimator=SVM(), max_samples=size, n_estimators=6).fit(X, y)
        said = np.array([member.predict(X) for member in model.members])
        assert model.predict_proba(X) == pytest.approx((said[..., None] == y).mean(axis=0))


def test_members_that_stop_short_are_owned_up_to():
    with pytest.warns(ConvergenceWarning, match="2 stopped at a limit"):
        Bagging(estimator=Perceptron(max_iter=2), n_estimators=2).fit(*clouds(0, apart=0))


def test_a_long_run_records_only_the_first_member_and_the_one_asked_for(monkeypatch):
    X, y = clouds(0)
    whole = Bagging(n_estimators=5).fit(X, y)
    monkeypatch.setattr(members, "_STEPS", 10)
    steps = record(Bagging(n_estimators=5, inspect=4), X, y)
    counts = np.bincount([step.path[0] for step in steps if step.path])
    assert (counts > 1).tolist() == [True, False, False, True, False]
    assert np.array_equal(steps[-1].model.predict_proba(X), whole.predict_proba(X))


@pytest.mark.parametrize("gap", [0, np.nan])
@pytest.mark.parametrize("kind", [RandomForest, GradientBoosting, XGBoost])
def test_a_members_last_step_says_the_same_whether_or_not_it_is_recorded(monkeypatch, kind, gap):
    X, y = clouds(0, apart=0.5)
    X[::7, 0] = gap
    learner = kind(n_estimators=3, max_depth=2)
    recorded = of_kind(record(learner, X, y), "member")
    monkeypatch.setattr(members, "_STEPS", 1)
    unrecorded = of_kind(record(learner, X, y), "member")
    assert [step.explain() for step in unrecorded] == [step.explain() for step in recorded]


@pytest.mark.parametrize("learner", [AdaBoost(n_estimators=40), Bagging(estimator=SVM())])
def test_sums_do_not_depend_on_what_was_asked_before(learner):
    X, y = clouds(1, apart=0.5)
    model, xs, ys = learner.fit(X, y), np.array([1.0, -1, 0, 0]), np.linspace(2, -2, 3)
    cells = np.column_stack([np.tile(xs, 3), ys.repeat(4)])
    staged = list(model.staged(cells))
    for size in np.random.default_rng(0).integers(model.size + 1, size=20):
        earlier, fresh = model.first(size), pickle.loads(pickle.dumps(model.first(size)))
        assert np.array_equal(earlier.decision_function(cells), staged[size])
        assert np.array_equal(earlier.surface(xs, ys), fresh.surface(xs, ys))
        assert earlier.surface(xs, ys).ravel() == pytest.approx(staged[size])


def test_a_late_round_evaluates_no_more_members_than_an_early_one(monkeypatch):
    X, y = clouds(1, apart=0.5)
    model, calls = AdaBoost(n_estimators=500).fit(X, y), []
    model.predict(X)
    kind = type(model.members[0])
    monkeypatch.setattr(kind, "_output", lambda s, X, f=kind._output: calls.append(s) or f(s, X))
    for size in (5, 499, 250):
        calls.clear()
        model.first(size).predict(X)
        assert len(calls) <= 5


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_forest_with_nothing_random_is_scikit_learns(task):
    X, y = sloped(1, 80, 3) if task == "regression" else clouds(1, 80, 3, 3)
    w = np.random.default_rng(0).uniform(1, 2, len(X))
    same = {"n_estimators": 3, "bootstrap": False, "max_features": None, "max_depth": 3}
    kind = getattr(ensemble, f"RandomForest{'Regressor' if task == 'regression' else 'Classifier'}")
    ours = RandomForest(task=task, **same).fit(X, y, sample_weight=w)
    assert ours.predict(X) == pytest.approx(kind(**same).fit(X, y, sample_weight=w).predict(X))


def test_a_forests_out_of_bag_error_is_near_scikit_learns():
    X, y = clouds(1, 400, 6, apart=0.6)
    ours = record(RandomForest(n_estimators=40), X, y)[-1].values["oob_error"]
    theirs = ensemble.RandomForestClassifier(40, oob_score=True, random_state=0).fit(X, y)
    assert ours == pytest.approx(1 - theirs.oob_score_, abs=0.04)


def test_a_forest_draws_features_at_every_node_and_a_subspace_once_a_tree():
    X, y = clouds(0, 80, 9, apart=0.3)
    steps = record(RandomForest(n_estimators=1), X, y)
    offers = [(step.values["feature"], step.detail["offered"]) for step in of_kind(steps, "split")]
    assert all(len(offered) == 3 and feature in offered for feature, offered in offers)
    assert len({tuple(offered) for _feature, offered in offers}) > 3

    steps = record(RandomSubspace(n_estimators=4), X, y)
    drawn = [set(step.detail["features"].tolist()) for step in of_kind(steps, "draw")]
    assert [set(m.feature[m.is_cut].tolist()) for m in steps[-1].model.members] == drawn
    assert len({frozenset(features) for features in drawn}) > 1


def test_trees_grown_together_are_those_grown_one_by_one():
    X, y = table_of("watermelon-2.0a")
    steps = record(Bagging(n_estimators=6), X, y)
    for draw, member in zip(of_kind(steps, "draw"), steps[-1].model.members, strict=True):
        alone = CART().fit(X, y, sample_weight=draw.detail["counts"])
        assert member.predict_proba(X) == pytest.approx(alone.predict_proba(X))


@pytest.mark.parametrize("learner", [RandomForest(n_estimators=6), Bagging(n_estimators=6)])
def test_the_errors_of_many_classes_are_those_of_counting_the_votes(learner):
    X, y = clouds(3, 120, 2, 7, apart=0.7)
    votes, unseen = np.zeros((2, 120, 7))
    for step in of_kind(record(learner, X, y), "vote"):
        ballots = np.eye(7)[step.model.members[-1].predict(X)]
        votes += ballots
        unseen += ballots * (step.detail["counts"] == 0)[:, None]
        wrong = [6 - table[:, ::-1].argmax(axis=1) != y for table in (votes, unseen)]
        assert step.values["training_error"] == pytest.approx(wrong[0].mean())
        assert step.values["oob_error"] == pytest.approx(wrong[1][unseen.any(axis=1)].mean())


def test_a_tied_vote_scores_exactly_zero():
    X, y = clouds(1, apart=0.3)
    forest = RandomForest(n_estimators=2).fit(X, y)
    assert set(forest.class_score(X, 1)) == {-1, 0, 1}
    assert not AdaBoost().fit(X, y).first(0).class_score(X, 1).any()


def test_the_smallest_votes_still_outweigh_the_rule_for_ties():
    X, y = clouds(1)
    model = AdaBoost(n_estimators=2, learning_rate=1e-30).fit(X, y)
    assert np.array_equal(model.predict(X), model.members[0].predict(X))


def test_thinning_the_checkpoints_changes_no_sum(monkeypatch):
    X, y = clouds(1, apart=0.5)
    monkeypatch.setattr(sums, "_QUERY_BYTES", 3 * y.size * 8)
    model = AdaBoost(n_estimators=100).fit(X, y)
    staged = list(model.staged(X))
    for size in (100, 3, 64, 63, 99, 33):
        assert np.array_equal(model.first(size).decision_function(X), staged[size])
    assert [len(query.checkpoints) <= 3 for query in model.roster._queries.values()] == [True]
