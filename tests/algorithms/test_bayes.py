"""Naive Bayes, Gaussian Bayes and LDA against Zhou's numbers, scikit-learn and SciPy."""

import numpy as np
import pytest
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from algorithms import Labels, Standardised, Table
from algorithms.bayes.gaussian import GaussianBayes
from algorithms.bayes.lda import LDA
from algorithms.bayes.naive import NaiveBayes
from algorithms.bayes.product import product
from tests.support import clouds, of_kind, record, table_of

MELONS = table_of("watermelon-3.0")
ALL = [NaiveBayes(), GaussianBayes(), GaussianBayes(covariance_type="tied"), LDA()]


def skewed(seed, classes=3, features=3):
    """Correlated classes of unequal size."""
    X, y = clouds(seed, 90, features, classes)
    kept = (y > 0) | (np.arange(90) < 45)
    return (X @ np.random.default_rng(seed + 9).normal(size=(features, features)))[kept], y[kept]


@pytest.mark.parametrize(
    ("alpha", "ddof", "good", "bad", "posterior"),
    [
        (0, 1, "0.0523787", "6.85842e-05", 0.998692),
        (1, 1, "0.025631", "7.72236e-05", 0.996996),
        (0, 0, "0.0445523", "4.36588e-05", 0.999021),
        (1, 0, "0.0218012", "4.91583e-05", 0.997750),
    ],
)
def test_zhou_test_sample_1(alpha, ddof, good, bad, posterior):
    model = NaiveBayes(alpha=alpha, ddof=ddof).fit(*MELONS)
    sample = [["green", "curly", "muffled", "clear", "hollow", "hard", 0.697, 0.460]]
    assert [f"{p:.6g}" for p in np.exp(model.log_product(sample)[0])] == [bad, good]
    assert round(model.predict_proba(sample)[0, 1], 6) == posterior
    assert model.predict(sample) == ["good"]


@pytest.mark.parametrize(
    ("alpha", "good", "bad"),
    [
        (0, "8/17 3/8 5/8 6/8 7/8 5/8 6/8", "9/17 3/9 3/9 4/9 2/9 2/9 6/9"),
        (1, "9/19 4/11 6/11 7/11 8/11 6/11 7/10", "10/19 4/12 4/12 5/12 3/12 3/12 7/11"),
    ],
)
def test_zhou_factor_by_factor(alpha, good, bad):
    model = NaiveBayes(alpha=alpha).fit(*MELONS)
    steps = list(product(model, MELONS[0].codes[0]))
    factors = np.exp([step.detail["log_factor"] for step in steps[:-1]])
    for column, written in zip(factors.T, (bad, good), strict=True):
        assert column[:7] == pytest.approx(
            [np.divide(*map(int, f.split("/"))) for f in written.split()]
        )
    assert factors[7:].round(6).tolist() == [[1.203304, 1.959012], [0.066221, 0.788052]]
    products = np.exp([step.detail["log_product"] for step in steps[:-1]])
    assert products[1:] == pytest.approx(products[:-1] * factors[1:])
    assert alpha or "good: 0.4706 × 0.375 = 0.1765" in steps[1].working


def test_zhou_gaussians_and_the_zero_that_laplace_cures():
    plain, smoothed = (record(NaiveBayes(alpha=alpha), *MELONS) for alpha in (0, 1))
    fitted = [
        [round(s.values[k], 6) for k in ("mean", "deviation")] for s in of_kind(plain, "gaussian")
    ]
    assert fitted == [
        [0.496111, 0.194719],
        [0.57375, 0.129211],
        [0.154222, 0.107795],
        [0.27875, 0.100924],
    ]
    for step in of_kind(plain, "gaussian"):
        cells, said = MELONS[0].codes[step.focus, step.values["feature"]], step.values
        assert (said["sum"], said["known"]) == (pytest.approx(cells.sum()), len(cells))
        assert said["squares"] / said["divisor"] == pytest.approx(cells.var(ddof=1))
    assert "crisp: 0/8 = 0" in plain[8].working
    assert "crisp: (0 + 1)/(8 + 3) = 0.09091" in smoothed[8].working
    crisp = MELONS[0][9:10]
    assert plain[-1].model.predict_proba(crisp).tolist() == [[1, 0]]
    assert smoothed[-1].model.predict_proba(crisp).min() > 0
    assert any("wipes out" in step.text for step in product(plain[-1].model, crisp.codes[0]))


def test_when_every_product_is_zero_the_verdict_is_that_of_a_tiny_alpha():
    X, y = [["a", "p"], ["a", "p"], ["a", "q"], ["b", "r"], ["c", "r"]], [0, 0, 0, 1, 1]
    plain, tiny = (NaiveBayes(alpha=alpha).fit(X, y) for alpha in (0, 1e-9))
    assert np.isinf(plain.log_product([["a", "r"]])).all()
    assert plain.predict_proba([["a", "r"]]) == pytest.approx(tiny.predict_proba([["a", "r"]]))
    assert "0/0" in list(product(plain, np.array([0.0, 2])))[-1].text


@pytest.mark.parametrize("seed", range(3))
def test_naive_bayes_agrees_with_scikit_learn(seed):
    (X, y), random = skewed(seed), np.random.default_rng(seed)
    weights = random.uniform(0.2, 3, len(y))
    theirs = GaussianNB(var_smoothing=0).fit(X, y, weights)
    ours = NaiveBayes(alpha=0, ddof=0).fit(X, y, sample_weight=weights)
    assert ours.log_product(X) == pytest.approx(theirs.predict_joint_log_proba(X))
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))

    codes = random.integers(4, size=X.shape)
    table = Table.of(codes, nominal=dict.fromkeys(range(3), range(5)))
    ours = NaiveBayes(alpha=0.5).fit(table, y, sample_weight=weights)
    theirs = CategoricalNB(alpha=0.5, class_prior=ours.priors, min_categories=5).fit(
        codes, y, weights
    )
    assert ours.log_product(codes) == pytest.approx(theirs.predict_joint_log_proba(codes))


def test_a_missing_or_unseen_cell_drops_its_factor_and_no_other():
    X = [["a", 1.0], ["a", 2], [None, 6], ["b", None], ["b", 5], ["a", 7], ["b", None]]
    model = NaiveBayes(alpha=0).fit(X, [0, 0, 0, 0, 1, 1, 1])
    bells = stats.norm.pdf(4, [3, 6], np.sqrt([7, 2]))
    priors, shares = np.array([4, 3]) / 7, np.array([2, 1]) / 3
    expected = [priors * shares * bells, priors * bells, priors * bells, priors * shares]
    asked = [["a", 4], [None, 4], ["new", 4], ["a", None]]
    assert np.exp(model.log_product(asked)) == pytest.approx(np.array(expected))


def test_a_class_without_any_value_and_an_empty_column_are_explained():
    X = [["a", 1, None], ["b", 3, None], [None, None, None]]
    steps = record(NaiveBayes(alpha=0), X, [0, 0, 1])
    said = " ".join(step.text for step in steps)
    assert all(words in said for words in ("equally likely", "borrows", "left out"))
    assert np.isfinite(steps[-1].model.decision_function(X)).all()


def test_thousands_of_factors_do_not_underflow():
    X, y = clouds(0, 12, 1200)
    model = NaiveBayes().fit(X, y)
    assert np.exp(model.log_product(X)).max() == 0
    assert model.predict_proba(X)[np.arange(12), y] == pytest.approx(1)


@pytest.mark.parametrize(("ddof", "r"), [(0, 0), (1, 0), (1, 0.3)])
def test_gaussian_bayes_agrees_with_scipy(ddof, r):
    X, y = skewed(ddof)
    steps = record(GaussianBayes(ddof=ddof, reg_param=r), X, y)
    model, joint = steps[-1].model, []
    for k, step in enumerate(of_kind(steps, "covariance")):
        covariance = (1 - r) * np.cov(X[y == k].T, ddof=ddof) + r * np.eye(3)
        joint.append(stats.multivariate_normal(X[y == k].mean(axis=0), covariance).pdf(X))
        offsets = X[step.focus] - step.model.centers[k]
        assert step.detail["scatter"] == pytest.approx(offsets.T @ offsets)
        assert step.values["divisor"] == len(offsets) - ddof
        assert step.detail["covariance"] == pytest.approx(covariance)
    assert np.exp(model.log_likelihood(X)) == pytest.approx(np.array(joint))
    joint = np.transpose(joint) * np.bincount(y)
    assert model.predict_proba(X) == pytest.approx(joint / joint.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("kind", [NaiveBayes, GaussianBayes])
@pytest.mark.parametrize("classes", [2, 4])
def test_costs_choose_the_least_risk_and_leave_the_posteriors(kind, classes):
    X, y = clouds(5, 200, 2, classes, apart=0.7)
    cost = np.random.default_rng(classes).uniform(1, 9, (classes, classes))
    np.fill_diagonal(cost, [-1, 0.5, 0, 0][:classes])
    plain, model = kind().fit(X, y), kind(cost=cost).fit(X, y)
    posteriors = plain.predict_proba(X)
    assert np.array_equal(model.predict_proba(X), posteriors)
    assert np.array_equal(model.predict(X), (posteriors @ cost).argmin(axis=1))
    assert (model.predict(X) != plain.predict(X)).any()
    if classes == 2:
        assert np.array_equal(model.predict(X), posteriors[:, 1] > model.threshold)


def test_costs_follow_the_callers_classes_even_if_one_has_no_rows():
    X, y = clouds(0)
    labels = Labels.of(np.array(["z", "a"])[y], ["z", "absent", "a"])
    last = record(GaussianBayes(cost=[[0, 7, 1], [7, 0, 7], [4, 7, 0]]), X, labels)[-1]
    assert last.working == "1 / (1 + 4) = 0.2"
    with pytest.raises(ValueError, match="each of the 2 classes"):
        NaiveBayes(cost=[[0, 1, 1]]).fit(X, y)


@pytest.mark.parametrize("classes", [2, 3, 5])
@pytest.mark.parametrize("shrinkage", [0, 0.4])
def test_lda_agrees_with_scikit_learn(classes, shrinkage):
    X, y = skewed(classes, classes)
    theirs = LinearDiscriminantAnalysis("eigen", shrinkage).fit(X, y)
    ours = LDA(ddof=0, shrinkage=shrinkage).fit(X, y)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))
    if classes == 2:
        assert ours.coef == pytest.approx(theirs.coef_[0])
        assert ours.intercept == pytest.approx(theirs.intercept_[0])
    if not shrinkage:
        expected = theirs.transform(X) - theirs.transform(X).mean(axis=0)
        assert np.abs(ours.transform(X)) == pytest.approx(np.abs(expected))
        assert LDA(n_components=1).fit(X, y).transform(X).shape == (len(X), 1)
        tied = GaussianBayes(covariance_type="tied").fit(X, y)
        assert tied.predict_proba(X) == pytest.approx(LDA().fit(X, y).predict_proba(X))


def test_shrinkage_copes_with_more_features_than_points():
    X, y = clouds(0, 12, 30, apart=0.3)
    X *= np.linspace(1, 5, 30)
    theirs = LinearDiscriminantAnalysis("lsqr", 0.3).fit(X, y)
    assert LDA(ddof=0, shrinkage=0.3).fit(X, y).coef == pytest.approx(theirs.coef_[0])


@pytest.mark.parametrize("learner", ALL)
def test_weights_count_as_repeats_and_small_ones_as_shares(learner):
    X, y = skewed(2)
    repeats = np.arange(len(y)) % 3
    weighted = learner.fit(X, y, sample_weight=repeats)
    repeated = learner.fit(X.repeat(repeats, axis=0), y.repeat(repeats))
    assert weighted.predict_proba(X) == pytest.approx(repeated.predict_proba(X))
    if isinstance(learner, NaiveBayes):
        learner = learner.replace(alpha=0)
    shares = learner.fit(X, y, sample_weight=np.full(len(y), 1 / len(y)))
    assert shares.predict_proba(X) == pytest.approx(learner.fit(X, y).predict_proba(X))


@pytest.mark.parametrize("learner", ALL)
def test_units_and_idle_columns_change_nothing(learner):
    X, y = skewed(3)
    expected = learner.fit(X, y).predict_proba(X)
    wider = np.column_stack([X * (1e-6, 1, 1e6) + (0, 1e4, 0), np.full(len(X), 0.1)])
    if not isinstance(learner, NaiveBayes):
        wider = np.column_stack([wider, X[:, 0] - 2 * X[:, 2]])
    steps = record(learner, wider, y)
    assert any("left out" in step.text for step in steps)
    assert steps[-1].model.predict_proba(wider) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("learner", ALL)
def test_a_direction_without_spread_is_floored_explained_and_used(learner):
    X, y = clouds(0, 20, apart=0)
    X[:, 0] = y
    steps = record(learner, X, y)
    assert any("least allowed" in step.text for step in steps)
    assert np.array_equal(steps[-1].model.predict(X + 0.01), y)


@pytest.mark.parametrize("learner", ALL)
def test_penguins(learner):
    table, y = table_of("penguins", "bill length", "bill depth", "flipper length", "body mass")
    complete = ~np.isnan(table.codes).any(axis=1)
    X, y = table.codes[complete], y[complete]
    last = record(Standardised(learner), X, y)[-1]
    assert last.kind == "converged"
    assert np.mean(last.model.predict(X) == y) > 0.96
    assert last.model.predict_proba(X) == pytest.approx(learner.fit(X, y).predict_proba(X))


def test_naive_bayes_takes_the_whole_penguins_table():
    X, y = table_of("penguins")
    assert np.mean(NaiveBayes().fit(X, y).predict(X) == y) > 0.96
