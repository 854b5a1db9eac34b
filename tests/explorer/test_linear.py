"""The linear models' views, as a user works them."""

import numpy as np
import pytest
from sklearn import linear_model, metrics

from algorithms import PLS, Lasso, LinearRegression, LogisticRegression, Perceptron
from algorithms.core.wording import number
from explorer.document.dataset import Part
from explorer.scenes.marks import Boxes, Dots, Tiles
from tests.explorer.user import of_type
from tests.support import clouds, sloped


def test_residuals_are_measured_plotted_counted_and_linked(open_window):
    X, y = sloped(0, 40, 1)
    user = open_window(LinearRegression(), X, y)
    session = user.window.session
    session.edit(session.state.but(points=user.points.split(0.25, 0)))
    user.settle()
    user.open_tab("Residuals")
    user.pick(user.control("part"), "Test points")
    held = np.flatnonzero(user.points.dataset.part == Part.TEST)
    predicted, (plot, histogram, measures) = user.step.model.predict(X[held]), user.charts
    for measure in (metrics.mean_squared_error, metrics.mean_absolute_error, metrics.r2_score):
        assert number(measure(y[held], predicted)) in user.texts(measures)
    xy = of_type(plot, Dots)[0].xy
    assert xy == pytest.approx(np.column_stack([predicted, y[held] - predicted]))
    assert of_type(histogram, Boxes)[0].corners[:, 1].sum() == len(held)
    user.click(xy[2], canvas=plot)
    assert user.plane.selection.tolist() == [held[2]]
    assert of_type(user.charts[0], Dots)[-1].xy == pytest.approx(xy[2:3])


def test_a_dragged_outlier_moves_least_squares_but_not_huber(user):
    user.load_example("huber-outlier")
    row, before = 2, user.step.model.coef[0]
    user.drag((13, 12.74), (13, 10.5))
    (x0, y0), (x1, y1) = user.mark("least squares").xy
    assert user.step.model.coef[0] == pytest.approx(before, abs=0.002)
    assert (y1 - y0) / (x1 - x0) == pytest.approx(0.418, abs=0.003)
    delta = user.step.model.delta
    assert abs(user.mark("point", user.charts[0]).xy[row, 1]) == pytest.approx(delta)
    user.open_tab("Losses")
    r, loss = user.mark("residual", user.charts[0]).xy[row]
    assert loss == pytest.approx(delta * (abs(r) - delta / 2))
    user.pick(user.control("loss"), "L1")
    assert user.mark("residual", user.charts[0]).xy[row, 1] == pytest.approx(abs(r))


def test_the_lasso_zigzags_to_the_corner_where_the_contour_touches(user):
    user.load_example("lasso-diamond")
    chart, w = user.charts[0], user.step.model.coef
    assert w[0] == 0
    assert np.abs(user.mark("||w||₁", chart).xy).sum(axis=1) == pytest.approx(w[1], abs=1e-3)
    assert np.abs(user.mark("equal error", chart).xy).sum(axis=1).min() == pytest.approx(
        w[1], abs=0.02
    )
    assert ((np.diff(user.mark("path", chart).xy[-40:], axis=0) != 0).sum(axis=1) <= 1).all()
    user.open_tab("Threshold")
    user.keys("Home", "Right", "Right")
    arrow, values = user.mark("the penalty", user.charts[0]), user.step.values
    assert arrow.end == pytest.approx([values["rho"], values["new"]])


def test_clicking_the_path_sets_alpha(open_window):
    X, y = sloped(1, 40, 3)
    user = open_window(Lasso(alpha=0.01), X, y)
    user.open_tab("Path of α")
    user.click((np.log10(0.2), 0), canvas=user.charts[0])
    assert user.learner.alpha == pytest.approx(0.2, rel=0.05)
    reference = linear_model.Lasso(user.learner.alpha, tol=1e-10).fit(X, y)
    assert user.mark("this step", user.charts[0]).xy[:, 1] == pytest.approx(
        reference.coef_, abs=1e-4
    )


def test_the_matrices_are_anscombes(user):
    user.load_example("normal-equations")
    assert {"1001", "99", "11", "797.6", "82.51", "0.5001"} <= set(user.texts(user.charts[0]))
    user.keys("Home")
    assert {"10", "8.04"} <= set(user.texts(user.charts[0]))


def test_the_link_straightens_the_curve(user):
    user.load_example("log-linear-growth")
    x, y = user.points.xy.T
    assert of_type(user.charts[1], Dots)[0].xy == pytest.approx(np.column_stack([x, np.log(y)]))


def test_pls_drops_the_points_on_its_direction(open_window):
    X, y = sloped(0, 30)
    user = open_window(PLS(scale=False), X, y)
    user.keys("Home", "Right")
    w, centred = user.step.detail["direction"], X - X.mean(axis=0)
    assert user.mark("score t").xy == pytest.approx(X.mean(axis=0) + np.outer(centred @ w, w))
    user.keys("Right", "Right")
    assert of_type(user.charts[0], Dots)[0].xy.prod(axis=1).sum() == pytest.approx(0, abs=1e-9)


def test_the_sigmoid_gives_the_selected_points_numbers_and_the_path_sets_c(open_window):
    X, y = clouds(3, 20, apart=0.5)
    user = open_window(LogisticRegression(), X, y)
    user.open_tab("Sigmoid")
    user.plane.select([5])
    user.settle()
    p = user.step.model.predict_proba(X)[5, 1]
    assert user.charts[0].chart.title.endswith(f") = {number(p)}")
    user.pick(user.control("curve"), "Cross-entropy")
    assert user.charts[0].chart.title == f"−ln {number(p)} = {number(-np.log(p))}"
    user.open_tab("Path of C")
    user.click((-2, 0), canvas=user.charts[0])
    assert user.learner.C == pytest.approx(0.01, rel=0.05)
    line = user.marks("x", user.charts[0])[0].xy
    assert np.interp(np.log10(user.learner.C), *line.T) == pytest.approx(
        user.step.model.coef[0], abs=1e-3
    )


def test_softmax_tabulates_the_selected_point(user):
    user.load_example("softmax-iris")
    user.plane.select([70])
    user.settle()
    chances = user.step.model.predict_proba(user.points.xy[70:71])[0]
    assert {"point 71", *map(number, chances)} <= set(user.texts(user.charts[1]))


def test_the_gram_matrix_is_li_hangs_and_a_larger_one_is_shaded(open_window):
    user = open_window()
    user.load_example("li-hang-2.2")
    texts = " ".join(user.texts(user.charts[0]))
    assert "x₁ +1 2 18 21 6 x₂ +1 0 21 25 7 x₃ −1 5 6 7 2" in texts
    X, y = clouds(0, 30)
    user = open_window(Perceptron(form="dual", max_iter=3), X, y)
    ordered = X[np.argsort(y, kind="stable")]
    gram = ordered @ ordered.T
    assert of_type(user.charts[0], Tiles)[0].values == pytest.approx(gram / np.abs(gram).max())
    user.click((0.5, 0.99), canvas=user.charts[0])
    assert user.plane.selection.tolist() == [0]
