"""The bars that concern the window. All go through ``explorer.show``."""

from contextlib import contextmanager
from time import perf_counter

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtTest import QTest
from sklearn import linear_model, svm, tree

import explorer
from algorithms import CART, SVM, LinearRegression, LogisticRegression, Perceptron
from explorer.document.state import for_classroom
from tests.benchmarks.common import Result, Script, dataset, median_time, ratio


@contextmanager
def opened(learner, X, y):
    window = explorer.show(learner, X, y, block=False)
    window.resize(1400, 900)
    window.start_typesetting()
    QTest.qWait(50)
    try:
        yield window
    finally:
        window.close()
        window.deleteLater()
        QTest.qWait(10)


def _open_roc(window):
    window.linked.tabs.setCurrentIndex(window.linked.tabs.count() - 1)


def _seek_time(window, low, high):
    places = np.random.default_rng(0).permutation(np.linspace(low, high, 41).astype(int)).tolist()
    return median_time(lambda k: window.seek(places[k]), 40)


def seeks(seed):
    cases = {
        "perceptron": Perceptron(max_iter=2),
        "linear SVM": SVM(kernel="linear"),
        "RBF SVM": SVM(),
        "L2 Laplacian SVM": SVM(kernel="laplacian-l2"),
        "CART": CART(),
        "logistic": for_classroom(LogisticRegression),
        "linear regression": for_classroom(LinearRegression),
    }
    for count, bar in ((2000, 3), (100_000, 20)):
        X, y = dataset("moons", count, seed)
        script = Script(X, y)
        surface = script.surface(linear_model.LogisticRegression())
        redraw = median_time(
            lambda _, script=script, surface=surface: script.redraw(surface),
            15 if count < 10_000 else 3,
        )
        for name, learner in cases.items():
            if count <= (learner.max_points or count):
                with opened(
                    learner,
                    *(dataset("line", count, seed) if learner.task == "regression" else (X, y)),
                ) as window:
                    window.finish()
                    yield ratio(
                        "Seek to painted frame",
                        f"{name}, {count:,}",
                        _seek_time(window, 0, len(window.steps) - 1),
                        redraw,
                        bar,
                    )
        with opened(cases["logistic"], X, y) as window:
            window.finish()
            _open_roc(window)
            yield ratio(
                "Seek to painted frame",
                f"logistic with ROC open, {count:,}",
                _seek_time(window, 1, len(window.steps) - 1),
                redraw,
                bar,
            )

    with opened(Perceptron(max_iter=200), *dataset("moons", 2000, seed)) as window:
        window.finish()
        early, late = _seek_time(window, 10, 90), _seek_time(window, 100_000, 100_080)
        yield Result(
            "Seek to painted frame",
            "step 100,000 against step 10",
            f"{late / early:.2f} of the time",
            "about 1",
            late < 1.25 * early,
        )


def drags(seed):
    for name, learner, rival, shape, count, bar in (
        ("perceptron", Perceptron(), linear_model.Perceptron(), "separable", 200, 2),
        ("linear SVM", SVM(kernel="linear"), svm.SVC(kernel="linear"), "blobs", 200, 2),
        ("RBF SVM", SVM(), svm.SVC(), "moons", 200, 2),
        ("CART", CART(), tree.DecisionTreeClassifier(), "moons", 200, 2),
        (
            "logistic, Newton",
            LogisticRegression(),
            linear_model.LogisticRegression(),
            "blobs",
            200,
            2,
        ),
        (
            "logistic, descent",
            for_classroom(LogisticRegression),
            linear_model.LogisticRegression(),
            "blobs",
            200,
            2,
        ),
        ("RBF SVM", SVM(), svm.SVC(), "moons", 2000, 10),
    ):
        X, y = dataset(shape, count, seed)
        script = Script(X, y)
        theirs = median_time(
            lambda _, script=script, rival=rival: script.redraw(script.surface(rival)), 9
        )
        with opened(learner, X, y) as window:

            def drag(k, window=window, start=X[0]):
                window.move_point(0, *(start + 0.004 * k))
                window.finish()

            yield ratio(
                "Drag to final model painted",
                f"{name}, {count:,}",
                median_time(drag, 30),
                theirs,
                bar,
            )


def _longest_stall(window):
    """Retrains from an edit, with the event loop running, and times the gaps between its turns."""
    loop, turns = QEventLoop(), [perf_counter()]

    def turn():
        turns.append(perf_counter())
        if window.session.training.timeline.done:
            QTimer.singleShot(200, loop.quit)

    timer = QTimer(interval=1, timeout=turn)
    timer.start()
    window.move_point(0, 0.5, 0.5)
    loop.exec()
    timer.stop()
    return float(np.diff(turns).max())


def stalls(seed):
    for count, bar in ((10_000, 50), (100_000, 250)):
        for name, learner in (
            ("perceptron", Perceptron()),
            ("RBF SVM", SVM()),
            ("RBF SVM with ROC open", SVM()),
            ("CART", CART()),
            ("logistic SGD", LogisticRegression(solver="sgd")),
        ):
            if count <= (learner.max_points or count):
                with opened(learner, *dataset("moons", count, seed)) as window:
                    window.finish()
                    if "ROC" in name:
                        _open_roc(window)
                    stall = 1000 * _longest_stall(window)
                yield Result(
                    "Longest stall in training",
                    f"{name}, {count:,}",
                    f"{stall:.0f} ms",
                    f"{bar} ms",
                    stall <= bar,
                )


def sizes(seed):
    for name, learner, shape in (
        ("perceptron", Perceptron(), "separable"),
        ("CART", CART(), "moons"),
        ("logistic", LogisticRegression(), "moons"),
        ("linear regression", LinearRegression(), "line"),
    ):
        X, y = dataset(shape, 1_000_000, seed)
        start = perf_counter()
        with opened(learner, X, y) as window:
            window.finish()
            seconds, ending = perf_counter() - start, window.steps[-1].kind
        yield Result(
            "1,000,000 points open and train",
            name,
            f"{seconds:.1f} s, {ending}",
            "converged",
            ending == "converged",
        )
