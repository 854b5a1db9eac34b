from itertools import combinations

import numpy as np
import pytest
from sklearn import calibration, linear_model, neighbors, svm
from sklearn import model_selection as reference
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from algorithms import CART, KNN, LEARNERS, SVM, LinearRegression, LogisticRegression, Standardised
from algorithms import evaluation as ours
from algorithms.core.driver import Driver
from algorithms.core.jobs import finish
from algorithms.ensembles.bagging import Bagging
from algorithms.evaluation.diversity import disagreement, diversity
from algorithms.evaluation.fitting import fitted
from algorithms.evaluation.variance import Refits
from algorithms.resampling.estimates import ESTIMATOR, CrossValidation, HoldOut
from algorithms.resampling.rebalanced import METHODS, Rebalanced
from explorer.document.generators import Recipe
from explorer.document.redrawing import Redrawn
from tests.support import clouds, of_kind, points_of, record, sloped

GRID = np.linspace(-4, 4, 9), np.linspace(-3, 3, 7)


def uneven(classes=2):
    X, y = clouds(2, 90, classes=classes)
    kept = (y == 0) | (np.arange(90) < 20)
    return X[kept], y[kept]


def same_splits(splits, theirs):
    return [[rows.tolist() for rows in split] for split in splits] == [
        [rows.tolist() for rows in split] for split in theirs
    ]


@pytest.mark.parametrize("seed", range(4))
def test_folds_are_those_of_scikit_learn(seed):
    y, k = (
        np.random.default_rng(seed).choice(["c", "a", "b"], 61 + seed, p=[0.5, 0.3, 0.2]),
        2 + seed,
    )
    repeated = reference.RepeatedStratifiedKFold(n_splits=k, n_repeats=3, random_state=seed)
    for splits, theirs in (
        (ours.k_fold(y, k, 3, random_state=seed), repeated),
        (ours.k_fold(y, k, shuffle=False), reference.StratifiedKFold(k)),
        (ours.k_fold(y, k, shuffle=False, stratify=False), reference.KFold(k)),
        (ours.leave_one_out(y), reference.LeaveOneOut()),
    ):
        assert same_splits(splits, theirs.split(y, y))


def test_hold_out_keeps_the_classes_in_proportion():
    y = np.repeat([0, 1, 2], [50, 31, 12])
    theirs = next(reference.StratifiedShuffleSplit(test_size=0.3, random_state=0).split(y, y))[1]
    splits = list(ours.hold_out(y, 0.3, 4))
    assert len({tuple(split.test) for split in splits}) == 4
    for train, test in splits:
        assert sorted([*train, *test]) == list(range(93))
        assert np.bincount(y[test]).tolist() == np.bincount(y[theirs]).tolist()


def test_the_bootstrap_misses_a_share_near_one_over_e():
    splits = list(ours.bootstrap(np.zeros(500), 100))
    assert all(len(train) == 500 and not np.isin(test, train).any() for train, test in splits)
    assert np.mean([len(split.test) / 500 for split in splits]) == pytest.approx(0.368, abs=0.004)


def test_too_many_folds_are_refused():
    with pytest.raises(ValueError, match="4 points cannot make 10 folds"):
        CrossValidation().fit(*clouds(0, 4))


def test_errors_agree_with_scikit_learn():
    X, y = clouds(0, 80, classes=3)
    X *= (1, 100)
    model = Standardised(
        CrossValidation(estimator=KNN(n_neighbors=1), n_splits=4, n_repeats=2)
    ).fit(X, y)
    rival = make_pipeline(StandardScaler(), neighbors.KNeighborsClassifier(1))
    cv = reference.RepeatedStratifiedKFold(n_splits=4, n_repeats=2, random_state=0)
    errors = 1 - reference.cross_val_score(rival, X, y, cv=cv)
    assert model.errors == pytest.approx(errors)
    assert (model.mean_error, model.std_error) == pytest.approx((errors.mean(), errors.std(ddof=1)))
    assert np.array_equal(model.predict(X + 0.3), rival.fit(X, y).predict(X + 0.3))

    X, y = sloped(0, 20)
    model = CrossValidation(estimator=LinearRegression(), n_splits=None).fit(X, y)
    rival, scoring = linear_model.LinearRegression(), "neg_mean_squared_error"
    assert model.errors == pytest.approx(
        -reference.cross_val_score(rival, X, y, cv=20, scoring=scoring)
    )
    assert model.coef == pytest.approx(rival.fit(X, y).coef_)


def brief(kind):
    short = {"max_iter": 5, "n_estimators": 3}
    return kind(**{k: v for k, v in short.items() if k in kind.parameters()})


INNER = {name: brief(kind) for name, kind in LEARNERS.items() if ESTIMATOR.suits(kind())}
INNER |= {method: Rebalanced(method=method) for method in METHODS}


@pytest.mark.parametrize("name", INNER)
def test_no_held_out_row_influences_training(name):
    """The held-out rows are moved far away and given other targets, and the model is the same."""
    X, y = sloped(0, 30) if INNER[name].task == "regression" else uneven()
    y = y if INNER[name].task == "classification" else np.exp(y / 4) / 100
    learner = Standardised(HoldOut(estimator=INNER[name], stratify=False))
    before = record(learner, X, y)[-1].model
    test = before.splits[0].test
    X[test], y[test] = X[test] * 0.5 + (30, -9), 1 - y[test]
    after = record(learner, X, y)[-1].model
    assert np.array_equal(before.splits[0].test, after.splits[0].test)
    assert after.estimators[0].surface(*GRID) == pytest.approx(
        before.estimators[0].surface(*GRID), abs=1e-9
    )
    assert not np.array_equal(after.predict(X), before.predict(X))


def test_a_fold_without_the_rare_class_predicts_the_other():
    model = CrossValidation(n_splits=None).fit([[0], [1], [2], [9]], list("aaab"))
    assert model.errors.tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("method", ["undersample", "oversample", "smote", "weights"])
def test_rebalancing_evens_out_the_classes(method, classes):
    X, y = uneven(classes)
    steps = record(Rebalanced(method=method), X, y)
    counts, data = np.bincount(y), steps[-2].wrappers[0].data()
    size = {"undersample": counts.min(), "weights": counts.mean()}.get(method, counts.max())
    assert np.bincount(data.y, data.weights) == pytest.approx([size] * classes)
    assert steps[-1].model.sizes == pytest.approx([size] * classes)
    assert all(step.text.endswith(".") and step.working for step in steps if not step.path)


def test_smote_interpolates_towards_a_near_neighbour_of_the_same_class():
    X, y = uneven()
    rare = np.flatnonzero(y == 1)
    near = neighbors.NearestNeighbors(n_neighbors=3).fit(X[rare]).kneighbors()[1]
    steps = of_kind(record(Rebalanced(k_neighbors=3), X, y), "interpolate")
    assert len(steps) == len(y) - 2 * len(rare)
    for step in steps:
        seed, partner = step.focus
        assert partner in step.detail["neighbours"]
        assert set(step.detail["neighbours"]) == set(rare[near[rare.tolist().index(seed)]])
        between = X[seed] + step.values["gap"] * (X[partner] - X[seed])
        assert step.detail["point"] == pytest.approx(between)


def test_smote_and_folds_take_a_mixed_table():
    X = [["red", 1.0], ["red", 2.0], ["blue", None], *[["green", k] for k in range(5, 14)]]
    y, learner = ["a"] * 3 + ["b"] * 9, Rebalanced(estimator=CART())
    assert set(learner.fit(X, y).synthetic.X[:, 0]) <= {0, 1}
    for method in METHODS:
        model = CrossValidation(estimator=learner.replace(method=method), n_splits=3).fit(X, y)
        assert model.predict([["red", 1.5], ["green", 9]]).tolist() == ["a", "b"]


def test_class_weights_agree_with_scikit_learn():
    X, y = uneven()
    model = Rebalanced(method="weights", estimator=SVM(kernel="linear", tol=1e-8)).fit(X, y)
    rival = svm.SVC(kernel="linear", class_weight="balanced", tol=1e-8).fit(X, y)
    assert model.decision_function(X) == pytest.approx(rival.decision_function(X), abs=1e-4)


def test_the_threshold_moves_to_the_class_ratio():
    (X, y), probes = uneven(), clouds(5, 300)[0]
    model = Rebalanced(method="threshold", estimator=LogisticRegression()).fit(X, y)
    p = model.plain.predict_proba(probes)[:, 1]
    assert np.array_equal(model.predict(probes), p / (1 - p) > y.sum() / (1 - y).sum())
    assert (model.predict(probes) != model.plain.predict(probes)).any()

    model = Rebalanced(method="threshold").fit(X, y)
    theirs = calibration._sigmoid_calibration(model.plain.decision_function(X), y)
    assert -model.sigmoids[:, 0] == pytest.approx(theirs, abs=1e-3)


def test_the_curves_agree_with_scikit_learn():
    X, y = clouds(0, 60)
    cv, values, rival = ours.k_fold(y, 3), [0.1, 1, 30], svm.SVC(tol=1e-6)
    sweep = ours.validation_curve(SVM(tol=1e-6), X, y, "gamma", values, cv)
    theirs = reference.validation_curve(
        rival, X, y, param_name="gamma", param_range=values, cv=list(cv)
    )
    assert 1 - sweep.scores("training") == pytest.approx(theirs[0])
    assert 1 - sweep.scores("held_out") == pytest.approx(theirs[1])

    sweep = ours.learning_curve(SVM(tol=1e-6), X, y, [10, 40, 41], cv)
    assert [position.value for position in sweep.positions] == [10, 40]
    for size, held_out in zip((10, 40), sweep.scores("held_out"), strict=True):
        parts = [sweep.setup(size, split)[1] for split in cv]
        assert {len(train) for train, _test in parts} == {size}
        assert 1 - held_out == pytest.approx(reference.cross_val_score(rival, X, y, cv=parts))


def refitted(learner, recipe, count):
    like = learner.check(*(sloped(0, 40, 1) if learner.task == "regression" else clouds(0, 40)))
    fresh = Redrawn.of(recipe, like, count)
    refits = Refits(learner, count, fresh.sample, fresh.probes, finish(fresh.truth(recipe)))
    Driver(refits.run()).advance()
    return refits.parts[-1], np.array([m.predict(fresh.probes.X) for m in refits.models]), refits


def test_bias_variance_and_noise_add_up_and_bagging_lowers_the_variance():
    sine, bagging = Recipe(shape="sine"), Bagging(task="regression", n_estimators=8)
    tree, answers, refits = refitted(bagging.estimator, sine, 10)
    truth = 2 * np.sin(1.3 * refits.probes.X[:, 0])
    assert tree.bias == pytest.approx(np.square(answers.mean(axis=0) - truth).mean())
    assert tree.variance == pytest.approx(answers.var(axis=0).mean())
    assert tree.noise == pytest.approx(0.4**2, rel=0.1)
    assert refitted(bagging, sine, 10)[0].variance < 0.8 * tree.variance

    parts, answers, refits = refitted(CART(), Recipe(shape="gap", random_state=3), 10)
    assert parts.noise < 0.005
    assert parts.error == pytest.approx((answers != refits.probes.y).mean(), abs=0.005)


def test_a_rigid_learner_has_more_bias():
    points = points_of(Recipe(shape="xor", size=120))
    X, y = points.xy, points.label
    rigid, supple = (ours.bias_variance(KNN(n_neighbors=k), X, y, 10) for k in (100, 1))
    assert rigid.bias > 2 * supple.bias
    assert rigid.noise is None


def test_diversity_is_what_an_ensemble_gains_over_its_members():
    answers = np.random.default_rng(0).integers(3, size=(5, 40))
    pairs = [(a != b).mean() for a, b in combinations(answers, 2)]
    assert disagreement(answers) == pytest.approx(np.mean(pairs))

    learner = Standardised(Bagging(task="regression", n_estimators=4))
    data = learner.check(*sloped(0, 40))
    split = ours.hold_out(data)[0]
    found = finish(diversity(finish(fitted(learner, data, split.train)), data, split))
    assert found["held_out"] == pytest.approx(found["members"] - found["diversity"])
    assert found["diversity"] > 0


def test_a_sweep_owns_up_to_fits_that_stopped_short():
    learner = LinearRegression(solver="gd", max_iter=200)
    sweep = ours.validation_curve(learner, *sloped(0, 30, 1), "degree", [1, 9])
    assert [position.short for position in sweep.positions] == [0, 5]
    assert "5 of the 5 fits stopped" in [*filter(None, sweep.run())][2].working
