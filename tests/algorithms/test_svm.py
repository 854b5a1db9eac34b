import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel
from sklearn.svm import SVC

from algorithms import SVM, Standardised
from algorithms.kernel.duality import Conditions, best_scale
from algorithms.kernel.kernels import KERNELS
from tests.support import LI_HANG, clouds, record, separable

REFERENCES = {
    "laplacian": lambda A, B: laplacian_kernel(A, B, gamma=0.4),
    "laplacian-l2": lambda A, B: np.exp(-0.4 * cdist(A, B)),
}


@pytest.mark.parametrize("C", [np.inf, 1, 0.25])
def test_li_hangs_example(C):
    last = record(SVM(kernel="linear", C=C), *LI_HANG)[-1]
    assert last.model.coef.tolist() == [0.5, 0.5]
    assert last.model.intercept == -2
    assert last.model.alpha.tolist() == [0.25, 0, 0.25]
    assert last.model.support.tolist() == [0, 2]
    assert (LI_HANG[1] * last.model.decision_function(LI_HANG[0])).tolist() == [1, 1.5, 1]
    assert last.values["width"] == pytest.approx(2.828427, abs=1e-6)
    assert last.values["dual"] == last.values["primal"] == 0.25


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_scikit_learn(kernel, seed):
    X, y = clouds(seed, 80, features=2 + 4 * (seed % 2), apart=0.8)
    gamma = {"sigmoid": 0.02, "rbf": "scale", "poly": "auto"}.get(kernel, 0.4)
    settings = {
        "C": (0.1, 1, 10, 3)[seed],
        "gamma": gamma,
        "coef0": (kernel == "poly") * 1.0,
        "tol": 1e-7,
    }
    weights = np.random.default_rng(seed).uniform(0.5, 2, len(X)) if seed == 3 else None
    reference = SVC(kernel=REFERENCES.get(kernel, kernel), **settings).fit(X, y, weights)
    model = SVM(kernel=kernel, **settings).fit(X, y, sample_weight=weights)
    assert model.decision_function(X) == pytest.approx(reference.decision_function(X), abs=2e-3)
    assert model.intercept == pytest.approx(reference.intercept_[0], abs=2e-3)
    assert model.support.tolist() == sorted(reference.support_)


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_surface_shortcuts_are_exact(kernel):
    model = SVM(kernel=kernel, degree=5, coef0=0.5).fit(*clouds(0))
    xs, ys = np.array([2.0, -1, 0.3, 4]), np.linspace(-3, 3, 9)
    direct = model.decision_function([(x, y) for y in ys for x in xs]).reshape(9, 4)
    assert model.surface(xs, ys) == pytest.approx(direct, abs=1e-8)


@pytest.mark.parametrize("seed", range(5))
def test_a_hard_margin_clears_every_point(seed):
    X, y = separable(seed)
    model = SVM(kernel="linear", C=np.inf, tol=1e-8).fit(X, y)
    assert ((2 * y - 1) * model.decision_function(X)).min() == pytest.approx(1)
    assert model.coef == pytest.approx(
        SVC(kernel="linear", C=1e9, tol=1e-8).fit(X, y).coef_[0], rel=1e-4
    )


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_hard_margin_reports_inseparable_data_at_once(kernel):
    X, y = clouds(0, 200, apart=0.3)
    if kernel not in ("linear", "poly", "sigmoid"):  # these others separate any distinct points
        X[1] = X[0]
    steps = record(SVM(kernel=kernel, C=np.inf), X, y)
    assert steps[-1].kind == "diverged"
    assert "not separable" in steps[-1].text
    assert len(steps) < 2000
    assert np.isfinite(steps[-1].model.decision_function(X)).all()


def test_a_kernel_gives_xor_a_hard_margin():
    X, y = [[-1, -1], [1, 1], [-1, 1], [1, -1]], [0, 0, 1, 1]
    model = SVM(kernel="poly", degree=2, gamma=1, coef0=1, C=np.inf, tol=1e-9).fit(X, y)
    assert model.alpha == pytest.approx([1 / 8] * 4)


def test_too_many_points_and_overflow_are_refused():
    with pytest.raises(ValueError, match="at most 20,000 points"):
        SVM().fit(np.zeros((20_001, 2)), np.arange(20_001) % 2)
    with pytest.raises(ValueError, match="overflow"):
        SVM(kernel="poly", degree=20, gamma=1).fit(LI_HANG[0] * 1e9, LI_HANG[1])


def test_a_run_that_rounding_would_ruin_is_never_called_converged():
    X, y = clouds(0, 20)
    X[1] = X[0]
    last = record(SVM(kernel="linear"), X * 1e9, y)[-1]
    assert (last.kind, last.phase.blames_scale) == ("limit", True)


@pytest.mark.parametrize(
    ("spread", "settings"), [(1, {}), (1, {"gamma": 1, "coef0": 1}), (1000, {"gamma": 1})]
)
def test_a_quadratic_kernel_near_100000_ends_promptly_with_a_result_or_a_reason(spread, settings):
    learner = SVM(kernel="poly", degree=2, **settings)
    X, y = separable(0)
    assert np.array_equal(learner.fit(X * spread + 1e5, y).predict(X * spread + 1e5), y)

    X, y = clouds(0, 200, apart=0.8)
    last = record(learner, X * spread + 1e5, y)[-1]
    assert (last.kind, last.phase.blames_scale) == ("limit", True)
    assert "standardise" in last.text
    assert last.values["updates"] <= learner.max_iter / 10
    assert record(Standardised(learner), X * spread + 1e5, y)[-1].kind == "converged"


@pytest.mark.parametrize("gamma", [0.01, 1, 4])
def test_scoring_many_points_at_once_is_exact_to_rounding(gamma):
    random = np.random.default_rng(0)
    vectors, points = random.uniform(-3, 3, (2, 900)), random.uniform(-2.5, 2.5, (2, 900))
    weights = random.normal(size=900)
    direct = weights @ rbf_kernel(vectors.T, points.T, gamma=gamma)
    assert KERNELS["rbf"](gamma).combine(vectors, weights, points) == pytest.approx(
        direct, abs=1e-11
    )


def test_the_conditions_agree_with_the_solver_at_every_step():
    X, y = clouds(5, 30, apart=0.6)
    steps = record(SVM(kernel="linear", C=2), X + 5, y)
    for step in steps:
        found = Conditions(step.model, step.model.decision_function(X + 5))
        assert found.half_norm + found.penalty == pytest.approx(step.values["primal"])
        assert found.half_norm + found.priced == pytest.approx(step.values["dual"])
        assert found.dual == pytest.approx(step.values["dual"])
        assert found.breach.max() <= step.values["violation"] + 1e-12
    free = step.model.support[~step.model.bound]
    assert found.wanted[free] == pytest.approx(2 * y[free] - 1 - (X[free] + 5) @ step.model.coef)
    assert found.wanted[free].mean() == pytest.approx(step.model.intercept)


@pytest.mark.parametrize("seed", range(8))
def test_the_best_scale_of_a_line_minimises_the_objective(seed):
    random = np.random.default_rng(seed)
    distances, box = random.normal(seed / 3 - 0.5, 1, 12), random.uniform(0.1, 2, 12)

    def cost(norm):
        return norm**2 / 2 + box @ np.maximum(0, 1 - norm * distances)

    best = minimize_scalar(cost, bounds=(0, 50), method="bounded", options={"xatol": 1e-9})
    assert best_scale(distances, box) == pytest.approx(best.x, abs=1e-6)


@pytest.mark.parametrize(("gamma", "spread"), [(0.05, 1), (0.05, 1e6), (1e6, 1)])
def test_the_gaussian_kernel_of_many_features_is_exact_near_and_far(gamma, spread):
    X = np.random.default_rng(0).normal(size=(30, 12))
    X[15:] += spread
    expected = np.exp(-gamma * np.square(X[:, None] - X).sum(axis=2))
    assert KERNELS["rbf"](gamma).against(X.T)(X.T) == pytest.approx(expected, abs=1e-13)
