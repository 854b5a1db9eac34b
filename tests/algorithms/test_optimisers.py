import numpy as np
import pytest
from scipy import optimize
from sklearn import linear_model

from algorithms import LinearRegression, LogisticRegression
from algorithms.optimise.surfaces import SHAPES, OptimiserRace, Surface
from tests.support import clouds, of_kind, record, sloped


@pytest.mark.parametrize("solver", ["nesterov", "adam"])
def test_the_answer_agrees_with_scikit_learn(solver):
    for ours, theirs, (X, y) in (
        (LinearRegression, linear_model.LinearRegression(), sloped(0)),
        (LogisticRegression, linear_model.LogisticRegression(tol=1e-10), clouds(3)),
    ):
        last = record(ours(solver=solver), X, y)[-1]
        assert last.kind == "converged"
        assert last.model.coef == pytest.approx(theirs.fit(X, y).coef_.ravel(), abs=1e-4)


@pytest.mark.parametrize("solver", ["nesterov", "adam"])
@pytest.mark.parametrize("scale", [1e-3, 1, 1e4])
def test_the_automatic_rate_never_diverges(solver, scale):
    X, y = sloped(0)
    steps = record(LinearRegression(solver=solver, max_iter=60), X * scale, y)
    assert steps[-1].kind != "diverged"
    assert steps[-1].values["loss"] < steps[0].values["loss"]


@pytest.mark.parametrize("name", SHAPES)
def test_a_surface_has_the_derivatives_and_minima_that_it_claims(name):
    surface, w = Surface(SHAPES[name], 0), np.array([0.7, -1.2])
    assert surface.gradient(w) == pytest.approx(optimize.approx_fprime(w, surface.loss), abs=1e-5)
    assert surface.hessian(w) == pytest.approx(
        optimize.approx_fprime(w, surface.gradient), abs=1e-5
    )
    assert surface.batch_gradient(np.arange(64))(w, 0, 64) == pytest.approx(surface.gradient(w))
    assert surface.place_of(optimize.minimize(surface.loss, w).x) == "least"


def race(**parameters):
    steps = list(filter(None, OptimiserRace(**parameters).run()))
    last = steps[-1].model
    return steps, {racer.solver: last.objective.place_of(racer.weights) for racer in last.racers}


def test_momentum_leaves_the_local_minimum_that_holds_plain_descent():
    steps, ends = race()
    assert (ends["gd"], ends["momentum"], ends["nesterov"]) == ("local", "least", "least")
    assert "carries momentum over the ridge" in of_kind(steps, "escape")[0].text
    assert "at the least loss: momentum, Nesterov" in steps[-1].working
    assert race(momentum=0.3)[1]["momentum"] == "local"


def test_newton_solves_the_ravine_at_once_but_stops_at_the_saddle():
    assert race(surface="ravine", max_iter=1)[1]["newton"] == "least"
    ends = race(surface="saddle")[1]
    assert (ends["newton"], ends["adam"]) == ("saddle", "least")


def test_newton_turns_round_where_the_surface_curves_down():
    assert race(init=(0.3, 0), max_iter=20)[1]["newton"] == "least"


def test_a_racer_that_diverges_drops_out():
    steps, _ends = race(surface="ravine", eta0=1, racers="all", max_iter=30)
    assert "diverged: batch, stochastic, mini-batch, momentum, Nesterov" in steps[-1].working
    assert all(step.text and step.formula for step in steps)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"solver": "sgd", "eta0": 1e-5}, "still going downhill"),
        ({"solver": "sgd", "eta0": 0.1}, "wander"),
        ({"solver": "momentum", "momentum": 0.999}, "swing back"),
    ],
)
def test_a_run_at_its_limit_says_how_it_was_moving(settings, said):
    learner = LinearRegression(max_iter=40, **settings)
    *_, last = filter(None, learner.steps([-1, 0, 1, 2], [0, 2, 1, 3]))
    assert said in last.text


@pytest.mark.parametrize("solver", ["gd", "newton"])
def test_a_gradient_that_cancels_by_hand_is_shown_as_zero(solver):
    X, y = [[1, 2], [2, 1], [3, 4], [4, 3], [0, 1], [5, 5]], list("aabbba")
    start, first, *_ = filter(None, LogisticRegression(solver=solver, max_iter=1).steps(X, y))
    assert "∇J = (0.08333, 0, 0)" in start.working
    assert first.detail["gradient"][1:].tolist() == [0, 0]
