"""The views of margins, kernels and many classes, worked with the mouse."""

import numpy as np
import pytest
from sklearn.metrics import hinge_loss, log_loss

from algorithms import SVM, LogisticRegression, OneVsOne
from algorithms.core.wording import number
from explorer.scenes.geometry import Viewport
from explorer.scenes.kernel.cube import Camera
from explorer.scenes.marks import Tiles
from explorer.scenes.regions import sample
from explorer.scenes.registry import views
from explorer.scenes.tables import ROW
from tests.support import LI_HANG, clouds

HARD = SVM(kernel="linear", C=np.inf)


def test_a_dragged_line_is_measured_against_the_optimum(open_window):
    user = open_window(HARD, *LI_HANG)
    user.open_tab("Margin")
    for handle, place in enumerate([(2, 1), (2, 3)]):
        user.drag(user.plane.handles[handle].at, place)
    (x0, y0), (x1, y1) = (handle.at for handle in user.plane.handles[:2])
    least = min(abs((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)) for x, y in LI_HANG[0])
    least /= np.hypot(x1 - x0, y1 - y0)
    assert least == pytest.approx(1, abs=0.03)
    assert f"2 × {number(least)} = {number(2 * least)}" in user.texts(user.charts[0])
    assert "2 × 1.414 = 2.828" in user.texts(user.charts[0])

    user.drag(user.plane.handles[2].at, (3.5, 2))
    assert user.mark("on the wrong side").xy.tolist() == [[3, 3]]
    user.push(user.control("snap"))
    assert user.texts(user.charts[0]).count("2 × 1.414 = 2.828") == 2
    assert user.points.xy.tolist() == LI_HANG[0].tolist()


def test_li_hangs_example_from_primal_to_kkt_table_to_gram_matrix(open_window):
    user = open_window(HARD, *LI_HANG)
    user.open_tab("Dual")
    assert {"L = 0.25 + 0 = 0.25", "w = (0.5, 0.5),  b = −2"} <= set(user.texts(user.charts[0]))

    user.open_tab("KKT")
    cells = " ".join(filter(None, user.texts(table := user.charts[0])))
    assert "1 0.25 1 0 0.75 0.75 −2 3 0.25 1 0 −0.25 −0.25 −2" in cells
    assert "2 0 1.5 0" in cells
    assert cells.endswith("Σ 0.5 0 0.5 0.5 −2")
    user.hover((100, -3.5 * ROW), table)
    assert user.window.presenter.cue.rows.tolist() == [2]
    user.click((100, -3.5 * ROW), canvas=table)
    assert user.plane.selection.tolist() == [2]

    user.open_tab("Gram")
    assert user.texts(user.charts[0])[2:11] == "18 21 6 21 25 7 6 7 2".split()  # noqa: SIM905
    assert user.marks("the chosen point", user.charts[0])
    user.hover((1.5, -0.5), user.charts[0])
    assert user.window.presenter.cue.text == "κ(x₁, x₂) = 21"
    assert any(isinstance(mark, Tiles) for mark in user.charts[0].marks)


def test_lifted_circles_are_cut_where_the_boundary_is_and_can_be_turned(user):
    user.load_example("lifted-circles")
    cube = user.charts[0]
    assert "gets 0 of 80 wrong" in cube.chart.title
    before = user.mark("the cut", cube).ends
    user.drag((0, 0), (0.5, -0.3), canvas=cube)
    camera = Camera(*user.window.presenter.options["camera"])
    assert camera == pytest.approx((0.15, 0.57), abs=0.03)
    assert not np.allclose(user.mark("the cut", cube).ends, before)

    user.pick(user.control("lift"), "(x₁², x₂², √2 x₁x₂)")
    lifting = user.window.linked.view._lifted(
        user.window.presenter.frame, user.window.presenter.composition.look
    )[1]
    heights = lifting.plane.at(lifting.place(user.points.xy))
    assert heights == pytest.approx(user.step.model.decision_function(user.points.xy))


def test_dragging_the_tubes_edge_sets_epsilon(user):
    user.load_example("svr-tube")
    user.open_tab("Tube")
    user.drag((0, 0.5), (0, 0.25), canvas=user.charts[0])
    assert user.learner.epsilon == pytest.approx(0.25, abs=0.02)
    _x, y, _x, edge = user.mark("slack").ends.T
    assert np.abs(y - edge).sum() == pytest.approx(
        np.maximum(
            np.abs(user.points.xy[:, 1] - user.step.model.predict(user.points.xy[:, 0]))
            - user.learner.epsilon,
            0,
        ).sum(),
        abs=0.02,
    )


def test_the_losses_are_scikit_learns_for_any_scorer(open_window):
    X, y = clouds(0, 40, apart=0.8)
    user = open_window(LogisticRegression(), X, y)
    user.open_tab("Losses")
    model, legend = user.step.model, user.charts[0].legend
    assert f"hinge: {number(hinge_loss(y, model.decision_function(X)), 3)}" in legend
    assert f"logistic: {number(log_loss(y, model.predict_proba(X)) / np.log(2), 3)}" in legend
    assert f"0/1: {number(np.mean(model.predict(X) != y), 3)}" in legend


def test_sub_problems_are_picked_by_a_click_and_votes_counted_by_key(open_window):
    X, y = clouds(0, 30, classes=3)
    user = open_window(OneVsOne(), X, y)
    user.click((1.5, -0.5), canvas=user.charts[0])
    assert (user.step.kind, user.step.path) == ("member", (1,))
    starts = np.vstack([mark.ends[:, :2] for mark in user.marks("slack")] or [X[:0]])
    assert not np.isin(starts[:, 0], X[y == 1, 0]).any()

    user.window.finish()
    user.plane.select([4])
    user.open_tab("Verdict")
    votes = np.rint(user.step.model.decision_function(X[4:5])[0])
    assert user.texts(user.charts[0])[-3:] == list(map(number, votes))
    user.keys("Home", "Right")
    assert "so it votes for" in user.window.explanation.sentence
    assert sum(map(int, user.texts(user.charts[0])[-3:])) == 1


def test_a_convolved_surface_is_as_close_as_the_grid_allows():
    model = SVM(kernel="laplacian-l2", gamma=0.5).fit(*clouds(0, 80, apart=0.5))
    views()  # brings in the scene
    grid, values = sample(model, Viewport(-5, 5, -4, 4.5, 600, 500))
    exact = model.surface(grid.xs[::3], grid.ys[::3])
    errors = np.abs(values[::3, ::3] - exact)
    assert 0 < errors.max() < 0.5 * (grid.xs[1] - grid.xs[0])
    assert np.median(errors) < 5e-4
