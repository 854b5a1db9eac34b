import numpy as np
import pytest

from algorithms import CART, KNN, LEARNERS, SVM
from algorithms.ensembles.bagging import Bagging
from algorithms.evaluation.sweeps import numeric_parameters, with_value
from algorithms.resampling.estimates import CrossValidation
from algorithms.resampling.rebalanced import Rebalanced
from explorer.document.state import for_classroom
from explorer.scenes import composition
from explorer.scenes.general.sweeps import Overfitting, usual_values
from explorer.scenes.marks import Dots, flatten
from explorer.scenes.view import Look
from tests.support import clouds, of_kind


def test_a_click_goes_to_a_fold_whose_held_out_points_and_mistakes_are_marked(open_window):
    X, y = clouds(0, 40, apart=0.5)
    user = open_window(CrossValidation(n_splits=4), X, y)
    user.open_tab("Splits")
    user.click((3, 0.1), canvas=user.charts[1])
    assert (user.step.kind, user.step.values["number"]) == ("score", 3)
    held = user.step.detail["test"]
    wrong = held[user.step.model.predict(X[held]) != y[held]]
    assert user.mark("held-out mistake").xy == pytest.approx(X[wrong])
    hollow = [
        m.xy for m in flatten(user.plane.marks) if isinstance(m, Dots) and m.style == "hollow"
    ]
    assert sorted(np.vstack(hollow).tolist()) == sorted(X[held].tolist())


def test_smote_is_drawn_between_neighbours_against_the_plain_boundary(open_window):
    X, y = clouds(0, 40)[0], np.arange(40) < 8
    user = open_window(Rebalanced(compare=True), X, y)
    step = of_kind(user.window.steps, "interpolate")[2]
    user.window.seek(user.window.steps.index(step))
    assert user.mark("new point").xy[0] == pytest.approx(step.detail["point"])
    assert user.marks("before rebalancing")
    user.window.finish()
    user.open_tab("Balance")
    found = user.step.model.predict(X[y]).mean()
    assert f"{found:.3g}" in user.texts(user.charts[1])


@pytest.mark.parametrize(
    "around", [lambda inner: inner, lambda inner: CrossValidation(estimator=inner)]
)
def test_clicking_the_validation_curve_trains_with_that_value_and_keeps_the_curve(
    open_window, around
):
    user = open_window(around(SVM()), *clouds(0, 30))
    user.open_tab("Sweep")
    assert not user.charts
    user.push(user.control("run"))
    run = user.window.presenter.composition.secondary.timeline
    value = run.steps[2].values["value"]
    user.click((np.log10(value), 0.1), canvas=user.charts[0])
    assert user.learner == around(SVM(C=value))
    assert user.window.presenter.composition.secondary.timeline is run
    assert user.mark("on the plane", user.charts[0]).ends[0, 0] == pytest.approx(np.log10(value))


def test_stopping_keeps_what_is_done_and_starts_nothing_new(open_window):
    user = open_window(KNN(), *clouds(0, 30))
    user.open_tab("Variance")
    user.push(user.control("run"))
    assert len(user.marks("one fit")) == 30
    user.push(user.control("run"))
    assert user.marks("mean fit")
    user.enter("n_neighbors", 2)
    assert not user.charts


def test_smaller_bags_make_more_diverse_members(open_window):
    user = open_window(
        Bagging(estimator=CART(max_depth=2), n_estimators=3), *clouds(0, 30, apart=3)
    )
    user.open_tab("Diversity")
    user.push(user.control("run"))
    spread = user.mark("ensemble", user.charts[0]).xy[:, 0]
    assert spread[0] > spread[-1]


def test_a_sweep_stopped_midway_stands_still_and_then_carries_on(open_window, monkeypatch):
    monkeypatch.setattr(composition, "_SLICE", 0)
    window = open_window(SVM(), *clouds(0, 30)).window
    frame, view = window.presenter.frame, Overfitting()

    def shown(running):
        look = Look(options={"run overfitting": running})
        return composition.compose(frame.training, frame, view, look, lambda run: None)

    while len((run := shown(True).secondary).timeline.steps) < 3:
        pass
    stopped = shown(False)
    assert not stopped.pending
    assert stopped.linked[0].title == shown(False).linked[0].title == "10 of 55 fits done"
    assert shown(True).secondary.timeline is run.timeline


@pytest.mark.parametrize(("features", "highest"), [(1, 15), (2, 15), (3, 7), (13, 2), (30, 2)])
def test_a_sweep_of_the_degree_stops_short_of_hundreds_of_terms(features, highest):
    assert usual_values(LEARNERS["huber-regression"](), "degree", features)[-1] == highest


@pytest.mark.parametrize("name", LEARNERS)
def test_every_numeric_parameter_can_be_swept(name):
    learner = for_classroom(LEARNERS[name])
    for parameter in numeric_parameters(learner):
        values = usual_values(learner, parameter)
        assert len({with_value(learner, parameter, value) for value in values}) > 1
