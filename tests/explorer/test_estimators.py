import threading

import numpy as np
import pytest
from sklearn.cluster import DBSCAN, KMeans
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import explorer
from algorithms import LEARNERS, SVM, InputError, Labels, Standardised
from algorithms.core.arrays import grid_cells
from explorer.document.estimators import as_learner
from explorer.document.state import State
from explorer.document.training import Training

X = np.random.default_rng(0).normal(size=(60, 2))
NAMES = np.array(["c", "a", "b"])
Y = NAMES[np.digitize(X[:, 0] + X[:, 1] ** 2, [0.2, 1.2])]
SIDE = np.linspace(-3, 3, 25)


@pytest.mark.parametrize(
    ("estimator", "y"),
    [
        (estimator, y)
        for y in (Y, np.where(Y == "c", "c", "a"))
        for estimator in (
            SVC(),
            SVC(decision_function_shape="ovo"),
            KNeighborsClassifier(4),
            make_pipeline(StandardScaler(), LogisticRegression()),
        )
    ]
    + [
        (
            FixedThresholdClassifier(LogisticRegression(), threshold=0.8),
            np.where(Y == "c", "c", "a"),
        )
    ],
)
def test_predictions_and_regions_are_the_estimators_own(estimator, y):
    order = [name for name in NAMES.tolist() if name in y]
    model = as_learner(estimator).fit(X, Labels.of(y, order=order))
    grid = grid_cells(SIDE, SIDE)
    expected = estimator.fit(X, y).predict(grid)
    surface = model.surface(SIDE, SIDE)
    drawn = (surface > 0) * 1 if surface.ndim == 2 else surface.argmax(axis=2)
    assert (
        model.predict(grid).tolist() == model.classes[drawn.ravel()].tolist() == expected.tolist()
    )
    if hasattr(estimator, "predict_proba"):
        assert model.predict_proba(X)[:, 0] == pytest.approx(estimator.predict_proba(X)[:, -1])


def test_estimators_are_compared_with_learners(open_window, tmp_path):
    given = [SVC(C=3), Standardised(SVM()), make_pipeline(StandardScaler(), LogisticRegression())]
    user = open_window(given, X, Y)
    runs = user.window.session.state.runs
    assert [run.standardise for run in runs] == [False, True, False]
    assert runs[0].learner.title == "SVC(C=3)"
    assert [step.kind for step in user.window.steps] == ["start", "converged"]
    assert not hasattr(given[0], "support_")
    user.open_tab("ROC")
    user.keys("Home", "End")
    user.window.keeper.save_to(tmp_path / "work.mlexp")
    user.window.opener.open(tmp_path / "work.mlexp")
    assert user.window.session.state.runs == runs
    user.window.close()
    assert "SVC(C=3)" not in LEARNERS


@pytest.mark.parametrize(
    "estimator", [KMeans(3, random_state=0), GaussianMixture(3, random_state=0)]
)
def test_a_clusterer_colours_the_points(open_window, estimator):
    user = open_window(estimator, X)
    labels = estimator.fit(X).predict(X)
    assert len(user.mark("cluster 2").xy) == (labels == 1).sum()
    assert user.marks("boundary")


def test_a_regressor_draws_its_curve(open_window):
    user = open_window(Ridge(), X[:, :1], X[:, 1])
    x, y = user.mark("fit").xy.T
    assert y == pytest.approx(Ridge().fit(X[:, :1], X[:, 1]).predict(x[:, None]))


def test_an_estimators_complaint_is_shown(open_window):
    assert "could not be fitted. InvalidParameterError" in open_window(SVC(C=-1), X, Y).notice


def test_an_endless_fit_can_be_stopped():
    class Endless:
        predict = predict_proba = None

        def fit(self, X, y):
            while True:
                pass

    before = set(threading.enumerate())
    training = Training(State.opening(as_learner(Endless()), X, Y))
    while not (fitting := set(threading.enumerate()) - before):
        training.advance(0.01)
    training.timeline.driver.stop()
    (thread,) = fitting
    thread.join(20)
    assert not thread.is_alive()


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (DBSCAN(), "predict method"),
        (SVC, "Expected a learner"),
        ([SVC()] * 5, "not 5"),
        ([], "not 0"),
        ([SVC(), Ridge()], "one task"),
    ],
)
def test_what_cannot_be_shown_is_refused(given, said):
    with pytest.raises(InputError, match=said):
        explorer.show(given, X, Y, block=False)
