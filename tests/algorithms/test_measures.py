import math

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from algorithms import KNN
from algorithms.evaluation.confusion import ConfusionMatrix
from algorithms.evaluation.confusion_steps import measure_steps
from algorithms.evaluation.contests import fold_errors
from algorithms.evaluation.curves import (
    CostCurve,
    cost_curve,
    cost_sweep,
    precision_recall,
    precision_sweep,
)
from algorithms.evaluation.friedman_steps import FriedmanTest
from algorithms.evaluation.given import GivenScores
from algorithms.evaluation.ranks import friedman, nemenyi_q
from algorithms.evaluation.roc import Ranking
from algorithms.evaluation.significance import binomial_test, five_by_two, mcnemar, paired_t
from algorithms.evaluation.significance_steps import (
    binomial_steps,
    five_by_two_steps,
    mcnemar_steps,
    paired_t_steps,
)
from algorithms.evaluation.splits import k_fold
from tests.algorithms.test_contract import legible
from tests.algorithms.test_roc import CLASSES, SCORES
from tests.support import clouds

ZHOU_RANKS = np.array([[1, 2, 3], [1, 2.5, 2.5], [1, 2, 3], [1, 2, 3]])


def as_nan(values):
    return pytest.approx([math.nan if v is None else v for v in values], nan_ok=True)


@pytest.mark.parametrize("seed", range(12))
def test_measures_agree_with_scikit_learn_with_empty_classes(seed):
    random, names = np.random.default_rng(seed), ["d", "a", "c", "b"]
    y, called = (random.choice(random.permutation(names)[: 2 + seed % 3], 14) for _ in "yc")
    matrix = ConfusionMatrix.of(y, called, names)
    assert np.array_equal(matrix.counts, metrics.confusion_matrix(y, called, labels=names))
    assert matrix.accuracy == pytest.approx(metrics.accuracy_score(y, called))
    assert matrix.error_rate == pytest.approx(metrics.zero_one_loss(y, called))

    def theirs(average, zero):
        return metrics.precision_recall_fscore_support(
            y, called, labels=names, beta=0.5, average=average, zero_division=zero
        )

    each, macro, micro = theirs(None, np.nan), theirs("macro", 0), theirs("micro", 0)
    for k, name in enumerate(("precision", "recall", "f")):
        assert each[k].tolist() == as_nan(one.measure(name, 0.5) for one in matrix.each)
        assert [each[k].mean()] == as_nan([matrix.macro(name, 0.5)])
        assert matrix.macro(name, 0.5, zero_division=0) == pytest.approx(macro[k])
        assert matrix.micro.measure(name, 0.5) == pytest.approx(micro[k])


def test_the_two_macro_f1s_and_the_cost_by_hand():
    matrix = ConfusionMatrix.of(list("aaaabb"), list("aabbbb"))
    assert (matrix.f_of_macros(), matrix.macro("f")) == pytest.approx((0.75, 2 / 3))
    assert matrix.cost_error([[0, 3], [7, 0]]) == 1
    steps = list(measure_steps(matrix, beta=2, positive=0, cost=3))
    assert steps[3].working == "Fβ = 5 × 2 / (5 × 2 + 4 × 2 + 0) = 0.5556"
    assert steps[-1].working == "E = (2 × 3 + 0 × 1) / 6 = 1"
    assert all(legible(step.formula) for step in steps)


def test_an_undefined_measure_says_why():
    texts = [step.text for step in measure_steps(ConfusionMatrix.of(list("ab"), list("aa")))]
    assert "Precision is undefined: no point is called b." in texts
    assert "undefined term" in texts[-3]


def test_fawcetts_precision():
    curve = precision_recall(CLASSES, SCORES)
    assert curve.average_precision == pytest.approx(0.735748, abs=5e-7)
    assert curve.break_even == 0.6
    assert precision_recall([1, 0, 0, 0], [1, 1, 1, 1]).break_even == 0.25


@pytest.mark.parametrize("seed", range(9))
def test_curves_agree_with_scikit_learn_and_with_every_cost_line(seed):
    random = np.random.default_rng(seed)
    y = random.permutation(np.arange(60) % 3 == 0)
    scores = (random.normal(size=60) + y * (seed - 2)).round(seed % 3)
    curve = precision_recall(y, scores)
    precision, recall, thresholds = metrics.precision_recall_curve(y, scores)
    assert np.allclose(curve[:3], [precision[-2::-1], recall[-2::-1], thresholds[::-1]])
    assert curve.average_precision == pytest.approx(metrics.average_precision_score(y, scores))

    fpr, tpr, _ = metrics.roc_curve(y, scores, drop_intermediate=False)
    x = np.linspace(0, 1, 2001)
    lines = np.outer(1 - tpr, x) + np.outer(fpr, 1 - x)
    for upto in (0, 1, len(fpr) // 2, len(fpr) - 1):
        costs = CostCurve.of(Ranking.of(y, scores), upto)
        assert np.allclose(np.interp(x, *costs[:2]), lines[: upto + 1].min(axis=0))
    assert cost_curve(y, scores).area == pytest.approx(lines.min(axis=0).mean(), abs=1e-3)


def test_the_cost_curve_is_built_a_line_at_a_time():
    ranking = Ranking.of(CLASSES, SCORES)
    steps = list(cost_sweep(ranking, ranking.stops()))
    assert steps[6].working == "c = 5/10 · x + 1/10 · (1 − x)"
    areas = [step.values["area"] for step in steps]
    assert (areas[0], areas) == (0.5, sorted(areas, reverse=True))
    assert legible(steps[0].formula)
    assert list(precision_sweep(ranking, ranking.stops()))[6].working.startswith("P = 5/6 = 0.8333")
    assert legible(steps[-1].formula)


@pytest.mark.parametrize("seed", range(6))
def test_tests_agree_with_scipy(seed):
    random = np.random.default_rng(seed)
    a, b = random.random((2, 10)).round(1)
    ours = paired_t(a, b)
    assert (ours.statistic, ours.pvalue) == pytest.approx(tuple(stats.ttest_rel(a, b)))
    assert ours.critical(0.1) == pytest.approx(stats.t.isf(0.05, 9))
    assert ours.density(a) == pytest.approx(stats.t.pdf(a, 9))

    gaps = (a - b).reshape(5, 2)
    spread = np.sqrt(0.2 * np.square(gaps - gaps.mean(axis=1, keepdims=True)).sum())
    assert five_by_two(a, b).pvalue == pytest.approx(2 * stats.t.sf(abs(gaps[0, 0]) / spread, 5))
    assert five_by_two(a, b, average_first=True).statistic == pytest.approx(gaps[0].mean() / spread)

    errors, null = 4 * seed, stats.binom(20, 0.3)
    ours = binomial_test(errors, 20, 0.3)
    assert ours.pvalue == pytest.approx(stats.binomtest(errors, 20, 0.3, "greater").pvalue)
    assert ours.critical() == null.isf(0.05)
    assert ours.density(np.arange(21)) == pytest.approx(null.pmf(np.arange(21)))

    y, first, second = random.integers(3, size=(3, 50))
    ours = mcnemar(y, first, second)
    only = int(((first == y) & (second != y)).sum()), int(((first != y) & (second == y)).sum())
    assert ours.statistic == (abs(only[0] - only[1]) - 1) ** 2 / sum(only)
    assert ours.pvalue == pytest.approx(stats.chi2.sf(ours.statistic, 1))
    assert ours.exact_pvalue == pytest.approx(stats.binomtest(only[0], sum(only)).pvalue)
    assert ours.density(a + 1) == pytest.approx(stats.chi2.pdf(a + 1, 1))

    scores = random.integers(4, size=(7, 3 + seed))
    ours = friedman(scores, tie_correction=True)
    assert ours.chi2 == pytest.approx(stats.friedmanchisquare(*scores.T).statistic)
    assert np.array_equal(ours.ranks, stats.rankdata(-scores, axis=1))
    assert ours.pvalue == pytest.approx(stats.f.sf(ours.statistic, *ours.df))
    assert ours.density(a + 1) == pytest.approx(stats.f.pdf(a + 1, *ours.df))


def test_zhous_friedman_and_nemenyi_example():
    result = friedman(-ZHOU_RANKS)
    assert (result.mean_ranks.tolist(), result.chi2) == ([1, 2.125, 2.875], 7.125)
    found = result.statistic, result.critical(), result.critical_difference()
    assert found == pytest.approx((24.428571, 5.143253, 1.657247), abs=5e-7)
    assert result.differing() == [(0, 2)]
    assert friedman(-ZHOU_RANKS, tie_correction=True).chi2 == pytest.approx(7.6)
    workings = [step.working for step in FriedmanTest(scores=ZHOU_RANKS, better="lower").run()]
    assert workings[-4:-1] == [
        "χ² = 12 × 4 / (3 × 4) × 1.78125 = 7.125",
        "F = 3 × 7.125 / (4 × 2 − 7.125) = 24.429",
        "CD = 2.344 × √(3 × 4 / (6 × 4)) = 1.657",
    ]


def test_nemenyis_q():
    found = [nemenyi_q(k, alpha) for alpha in (0.05, 0.1) for k in (2, 3, 10)]
    expected = [1.959964, 2.343701, 3.163684, 1.644854, 2.052293, 2.919889]
    assert found == pytest.approx(expected, abs=6e-7)


WORSE = np.column_stack([np.linspace(0.3, 0.5, 10), np.full(10, 0.1)])


@pytest.mark.parametrize(
    ("run", "verdict"),
    [
        (lambda: paired_t_steps(WORSE), "B is better"),
        (lambda: paired_t_steps(WORSE - (0.29, 0)), "Neither"),
        (lambda: paired_t_steps(WORSE[:, [0, 0]]), "undefined"),
        (lambda: paired_t_steps(np.array([[0.1, 0.2], [0.2, 0.3]])), "A is better"),
        (lambda: five_by_two_steps(WORSE[:, ::-1]), "A is better"),
        (lambda: mcnemar_steps(mcnemar([0] * 9, [1] * 9, [0] * 9)), "B is better"),
        (lambda: mcnemar_steps(mcnemar([0, 1], [1, 1], [1, 1])), "undefined"),
        (lambda: binomial_steps(binomial_test(6, 10, 0.3)), "is above 30%"),
        (lambda: binomial_steps(binomial_test(5, 10, 0.3)), "not ruled out"),
        (lambda: binomial_steps(binomial_test(1, 1, 0.3)), "not ruled out"),
        (lambda: FriedmanTest(scores=[[3, 2, 1]] * 2).run(), "so few data sets"),
        (
            lambda: FriedmanTest(scores=[[3, 2, 1], [3, 2, 1], [3, 1.5, 1.5]], alpha=0.02).run(),
            "no gap exceeds",
        ),
        (lambda: FriedmanTest(scores=[[1, 1]] * 2).run(), "none is shown"),
        (lambda: FriedmanTest(scores=[[1, 1]] * 2, tie_correction=True).run(), "undefined"),
    ],
)
def test_verdicts(run, verdict):
    steps = list(run())
    assert (steps[0].kind, steps[-1].kind) == ("start", "converged")
    assert verdict in steps[-1].text
    assert all(legible(step.formula) and "nan" not in step.text + step.working for step in steps)


def test_fold_errors_agree_with_scikit_learn():
    X, y = clouds(0, 60, apart=0.7)
    splits = k_fold(y, 5)
    ours = fold_errors([KNN(n_neighbors=1), KNN(n_neighbors=7)], X, y, splits)
    for errors, k in zip(ours.T, (1, 7), strict=True):
        assert 1 - errors == pytest.approx(
            cross_val_score(KNeighborsClassifier(k), X, y, cv=splits)
        )


@pytest.mark.parametrize(("label", "called"), [(None, "ppn"), ("n", "nnp")])
def test_a_given_score_at_the_threshold_is_positive(label, called):
    model = GivenScores(threshold=0.54, pos_label=label).fit(SCORES, CLASSES)
    assert model.predict([0.55, 0.54, 0.53]).tolist() == list(called)
    assert model.class_score(SCORES, int(label is None)).tolist() == SCORES


@pytest.mark.parametrize(
    "names", [(1, 0), ("yes", "no"), ("正例", "反例"), ("阳性", "阴性"), ("+", "-")]
)
def test_the_scored_class_is_known_by_its_name(names):
    assert GivenScores().fit([0.9, 0.1], names).predict([1, 0]).tolist() == list(names)


def test_only_a_column_named_like_a_score_is_taken_for_one():
    assert all(
        GivenScores.made_for([n]) for n in ("Score", "y_pred", "probability", "预测概率", "得分")
    )
    assert not any(GivenScores.made_for([n]) for n in ("credit score", "problem", "x₁", "density"))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: paired_t([1], [2]), "at least two"),
        (lambda: paired_t([1, 2], [1, 2, 3]), "same folds"),
        (lambda: paired_t([1, np.nan], [1, 2]), "NaN"),
        (lambda: five_by_two([1, 2], [1, 3]), "ten scores"),
        (lambda: mcnemar([0, 1], [0], [0, 1]), "one value for each"),
        (lambda: mcnemar([0, 1], ["0", "1"], [0, 1]), "both be text"),
        (lambda: binomial_test(3, 2, 0.1), "whole number"),
        (lambda: binomial_test(1, 2, 1), "between 0 and 1"),
        (lambda: friedman([[1, 2, 3]]), "two data sets"),
        (lambda: FriedmanTest(scores=None), "two rows"),
        (lambda: ConfusionMatrix.of([], []), "no points"),
        (lambda: ConfusionMatrix.of([0, 1], [0, 2], [0, 1]), "not in classes"),
        (lambda: ConfusionMatrix.of([0, 1], [0, 1]).cost_error([1, 2]), "each of the 2"),
        (lambda: GivenScores(columns=[1]).fit(SCORES, CLASSES), "does not have"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
