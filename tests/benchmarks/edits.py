"""From an edit in the window to the final model, painted."""

from functools import partial

from PySide6.QtTest import QTest
from sklearn import base, linear_model, svm, tree

from algorithms import CART, SVM, LogisticRegression, Perceptron
from explorer.document.state import for_classroom
from explorer.ui.housekeeping import REST
from tests.benchmarks.cases import cases, each_learner
from tests.benchmarks.common import Cell, figure, median_time, ratio
from tests.benchmarks.data import dataset
from tests.benchmarks.script import Script
from tests.benchmarks.window import longest_stall, opened

_LOGISTIC = linear_model.LogisticRegression()
_DRAGS = (
    ("perceptron", Perceptron(), linear_model.Perceptron(), "separable", 200, 2),
    ("linear SVM", SVM(kernel="linear"), svm.SVC(kernel="linear"), "blobs", 200, 2),
    ("RBF SVM", SVM(), svm.SVC(), "moons", 200, 2),
    ("RBF SVM", SVM(), svm.SVC(), "moons", 2000, 10),
    ("CART", CART(), tree.DecisionTreeClassifier(), "moons", 200, 2),
    ("logistic, Newton", LogisticRegression(), _LOGISTIC, "blobs", 200, 2),
    ("logistic, descent", for_classroom(LogisticRegression), _LOGISTIC, "blobs", 200, 2),
)


def _drag_time(learner, X, y, repeats):
    with opened(learner, X, y) as window:

        def drag(k):
            window.move_point(0, *(window.plane.points.xy[0] + 0.004))
            window.finish()

        return median_time(drag, repeats), window.steps[-1].kind


def _script_time(rival, X, y):
    script, rival = Script(X, y), base.clone(rival)
    return median_time(lambda _: script.redraw(script.result(rival)), 7)


def drags(seed, only):
    """Drag to final model painted"""
    for name, learner, rival, shape, count, bar in _DRAGS:
        if only.casefold() in name.casefold():
            X, y = dataset(shape, count, seed)
            ours, _ending = _drag_time(learner, X, y, 30)
            row = f"{name}, {count:,} points"
            yield ratio(row, "Ratio", ours, _script_time(rival, X, y), bar)
            yield Cell(row, "Bar", f"{bar}x")


def retrains(seed, only):
    """The same for every learner"""
    for name, case in each_learner(only).items():
        for count in case.sizes:
            X, y = dataset(case.shape, count, seed)
            ours, ending = _drag_time(case.learner, X, y, 5)
            if case.rival is None or count > 20_000:
                yield Cell(name, f"{count:,}", f"{figure(ours)} s", detail=ending)
            else:
                yield ratio(name, f"{count:,}", ours, _script_time(case.rival, X, y), 1, ending)


def _stalls(window):
    """Yields each view's name and longest stall after an edit. The first is watched longest."""
    presenter, plane = window.presenter, window.plane
    window.session.stop()
    window.seek(1)
    QTest.qWait(REST + 50)  # as a user would look at it first

    def done():
        return window.session.done and not presenter.composition.pending

    def edit():
        window.move_point(0, *(plane.points.xy[0] + 0.004))
        window.player.jump(None, secondary=False)

    for place, view in enumerate(window.linked.views):
        if view not in window.linked.views:  # it was only for a kind of step that has passed
            continue
        longest_stall(partial(window.linked.choose, view), done, 0.05)  # for first imports
        yield view.name, 1000 * longest_stall(edit, done, 0.25 if place else 2)


def stalls(seed, only):
    """The longest stall in training, in milliseconds"""
    for count, like, bar in ((10_000, 2000, 50), (100_000, 100_000, 250)):
        for name, case in cases(only).items():
            if like in case.seeks and count <= (case.learner.max_points or count):
                with opened(case.learner, *dataset(case.shape, count, seed)) as window:
                    found = dict(_stalls(window))
                view, longest = max(found.items(), key=lambda pair: pair[1])
                detail = ", ".join(f"{view} {stall:.0f}" for view, stall in found.items())
                yield Cell(
                    name, f"{count:,}", f"{longest:.0f} `{view}`", longest <= bar, None, detail
                )
