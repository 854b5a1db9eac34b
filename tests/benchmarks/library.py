"""The bars that concern the Python API."""

import statistics

from sklearn import linear_model, svm, tree

from algorithms import CART, SVM, LinearRegression, LogisticRegression, Perceptron
from tests.benchmarks.common import Result, axes_of, cells_of, dataset, median_time, ratio

BATCH = {
    "linear SVM": (SVM(kernel="linear"), svm.SVC(kernel="linear"), "blobs"),
    "RBF SVM": (SVM(), svm.SVC(), "moons"),
    "CART": (CART(), tree.DecisionTreeClassifier(), "moons"),
    "logistic": (LogisticRegression(), linear_model.LogisticRegression(), "blobs"),
    "linear regression": (LinearRegression(), linear_model.LinearRegression(), "plane"),
}


def _fit_times(learner, rival, X, y):
    xs, ys = axes_of(X)
    cells = cells_of(xs, ys)
    ours = median_time(lambda _: learner.fit(X, y, observer=[].append).surface(xs, ys), 9)
    return ours, median_time(lambda _: rival.fit(X, y).predict(cells), 5)


def fits(seed):
    action, ratios, slow = "Recorded fit and surface", [], []
    for name, (learner, rival, shape) in BATCH.items():
        for count in (200, 2000, 20_000):
            ours, theirs = _fit_times(learner, rival, *dataset(shape, count, seed))
            ratios.append(theirs / ours)
            slow += [name] * (ours > 2 * theirs and ours >= 0.016)
            yield ratio(action, f"{name}, {count:,}", ours, theirs, None)
    mean = statistics.geometric_mean(ratios)
    yield Result(action, "geometric mean", f"{mean:.1f}x", "3x", mean >= 3)
    yield Result(action, "over 2x slower and 16 ms", str(len(slow)), "none", not slow)


def updates(seed):
    for name, learner, shape in (
        ("perceptron", Perceptron(max_iter=40), "moons"),
        ("logistic SGD", LogisticRegression(solver="sgd", max_iter=10), "moons"),
        ("linear SGD", LinearRegression(solver="sgd", max_iter=10), "plane"),
    ):
        X, y, steps = *dataset(shape, 2000, seed), []
        learner.fit(X, y, observer=steps.append)
        seconds = median_time(lambda _, f=learner.fit, X=X, y=y: f(X, y, observer=[].append), 5)
        each = 1e6 * seconds / sum(step.kind == "update" for step in steps)
        yield Result("A recorded update", name, f"{each:.1f} µs", "10 µs", each <= 10)
