import numpy as np
import pytest

from algorithms import LinearRegression, LogisticRegression
from algorithms.neural.network import NeuralNetwork
from explorer.scenes.marks import Crowd, Inset, Segments, flatten
from explorer.scenes.optimise.landscape import Journey
from tests.explorer.user import of_type
from tests.support import clouds, of_kind, sloped


def small(**changes):
    return NeuralNetwork(hidden_layer_sizes=(3, 2), batch_size=10, max_iter=8).replace(**changes)


def middle(inset):
    return np.reshape(inset.corners, (2, 2)).mean(axis=1)


def test_mazurs_numbers_are_on_screen_step_by_step(user):
    def forward(steps):
        for _ in range(steps):
            user.push(user.window.transport.forward)

    user.load_example("mazur-backpropagation")
    forward(1)
    assert {"0.3775", "0.593269992", "0.596884378"} <= set(user.texts(user.charts[0]))
    assert "0.75136507" not in user.texts(user.charts[0])
    forward(3)
    assert {"0.75136507", "0.138498562", "0.00877135469"} <= set(user.texts(user.charts[0]))
    assert "δ = 0.009954" in user.texts(user.centre[0])
    forward(1)
    new = "0.149780716 0.199561432 0.249751144 0.299502287 0.35891648 0.408666186 0.51130127"
    assert {*new.split(), "0.561370121", "frozen"} <= set(user.texts(user.charts[0]))
    assert "0.45 → 0.4087" in [t.text for t in of_type(user.centre[0], Crowd)[0].texts]
    forward(1)
    assert user.window.explanation.working == "J = 0.291027774"
    user.keys("End")
    assert user.window.explanation.working == "J = 3.51018778×10⁻⁵"


@pytest.mark.parametrize(
    "name", ["network-xor", "network-spirals", "neuron-and", "neuron-or", "neuron-not"]
)
def test_a_preset_solves_its_problem(user, name):
    user.load_example(name)
    user.keys("End")
    data = user.window.presenter.frame.data
    assert user.step.kind == "converged"
    assert np.array_equal(user.step.model.predict(data.X), data.classes[data.y])


def test_each_thumbnail_is_its_neurons_output_and_hovering_puts_it_on_the_plane(open_window):
    user = open_window(small(), *clouds(0, 30))
    chart, model = user.charts[0], user.step.model
    insets = of_type(chart, Inset)
    assert len(insets) == 2 + 3 + 2 + 1
    assert sum(len(mark.ends) for mark in of_type(chart, Segments)) == 6 + 6 + 2
    (field,), (w1, w2), b = insets[3].marks, model.coefs[0][:, 1], model.intercepts[0][1]
    assert field.values == pytest.approx(
        np.tanh(w1 * field.grid.xs + w2 * field.grid.ys[:, None] + b)
    )
    user.hover(middle(insets[3]), chart)
    edge = np.vstack(user.mark("z(h¹₂) = 0").lines)
    assert edge @ (w1, w2) + b == pytest.approx(0, abs=1e-9)


def test_the_plane_draws_the_models_own_surface(open_window):
    user = open_window(small(), *clouds(0, 30))
    boundary = user.mark("boundary")
    assert len(boundary.grid.xs) == 256
    assert boundary.values == pytest.approx(user.step.model.surface(*boundary.grid), abs=1e-4)


def test_layers_are_edited_in_the_diagram_and_the_form(open_window):
    user = open_window(small(), *clouds(0, 30))

    def click(sign, which):
        texts = [m for m in flatten(user.charts[0].marks) if getattr(m, "text", "") == sign]
        user.click(texts[which].at, canvas=user.charts[0])
        return user.learner.hidden_layer_sizes

    assert [click("+", 0), click("−", 1), click("−", 1)] == [(4, 2), (4, 1), (4,)]
    user.push(user.control("add layer"))
    assert user.step.model.layout.sizes == (2, 4, 4, 1)
    user.enter("hidden_layer_sizes", "40")
    assert any(text.startswith("+") and text[1:].isdigit() for text in user.texts(user.charts[0]))
    user.push(user.control("remove layer"))
    assert "2-1, 3 parameters" in user.charts[0].chart.title


def test_the_gradient_shrinks_layer_by_layer(user):
    user.load_example("vanishing-gradients")
    user.keys("Home")
    heights = user.mark("latest gradient", user.charts[0]).corners[:, 3]
    first = user.step.detail["gradient"][:12].reshape(4, 3)[:, :2]
    assert 10 ** heights[0] == pytest.approx(np.sqrt(np.mean(first**2)))
    assert heights[0] < heights[-1] - 2.5


def test_the_derivative_that_is_plotted_is_the_functions_slope(open_window):
    user = open_window(small(), *clouds(0, 30))
    user.open_tab("Activation")
    for name in ("Sigmoid", "tanh", "ReLU"):
        user.pick(user.control("function"), name)
        (z, f), (_z, slope) = (user.mark(k, user.charts[0]).xy[:90].T for k in ("f(z)", "f′(z)"))
        assert slope[1:-1] == pytest.approx(np.gradient(f, z)[1:-1], abs=2e-3)


def test_clicking_the_best_epoch_shows_the_model_that_was_kept(user):
    user.load_example("network-early-stopping")
    kept = user.step
    assert len(user.mark("set aside").xy) == 36
    user.click(user.mark("best so far", user.charts[0]).xy[0], canvas=user.charts[0])
    assert user.step.values["epoch"] == kept.values["best_epoch"] < kept.values["epoch"]
    assert user.step.model.weights.tolist() == kept.model.weights.tolist()


def test_with_many_weights_the_path_lies_on_the_landscape(open_window):
    user = open_window(small(), *clouds(0, 30))
    user.open_tab("Loss landscape")
    frame = user.window.presenter.frame
    journey = Journey.of(frame, user.learner.objective_on(frame.data))
    assert journey.sheet.lifted(journey.sheet.flat(journey.anchors)) == pytest.approx(
        journey.anchors
    )
    assert user.mark("path", user.charts[0]).xy[-1] == pytest.approx(
        journey.sheet.flat(user.step.model.weights)
    )


def race_of(user):
    user.open_tab("Race")
    return user.charts[0]


def test_a_racers_path_is_the_one_that_it_would_train_along(open_window):
    X, y = sloped(0, 30, 1)
    user = open_window(LinearRegression(solver="gd"), X, y)
    chart = race_of(user)
    for solver, label in (("nesterov", "Nesterov"), ("adam", "Adam")):
        alone = of_kind(list(LinearRegression(solver=solver, max_iter=9).steps(X, y)), "update")
        assert user.mark(label, chart).xy[1:10].tolist() == [
            s.detail["weights"].tolist() for s in alone
        ]
    user.keys("Home", "Right")
    w, b = user.mark("Newton", chart).xy[-1]
    assert (w, b) == pytest.approx(np.polyfit(X[:, 0], y, 1))
    line = user.mark("Newton").xy
    assert line[:, 1] == pytest.approx(w * line[:, 0] + b)


@pytest.mark.parametrize("learner", [LogisticRegression(), small()], ids=["logistic", "network"])
def test_all_seven_race_in_every_display(open_window, learner):
    user = open_window(learner, *clouds(0, 30, classes=3))
    race_of(user)
    user.pick(user.control("racers"), "All seven")
    assert len(user.mark("stochastic", race_of(user)).xy) == 151
    user.pick(user.control("race"), "Losses")
    assert user.marks("mini-batch", user.charts[0])
    user.pick(user.control("race"), "Standings")
    assert {"stochastic", "150", "Newton"} <= set(user.texts(user.charts[0]))


def test_clicking_a_standard_surface_starts_the_race_there(user):
    user.load_example("race-two-minima")
    assert (
        user.mark("batch", user.centre[0]).xy[-1, 0]
        < 0
        < user.mark("momentum", user.centre[0]).xy[-1, 0]
    )
    user.click((1, -1), canvas=user.centre[0])
    path = user.mark("batch", user.centre[0]).xy
    assert path[0] == pytest.approx((1, -1), abs=0.03)
    assert path[-1, 0] > 2
