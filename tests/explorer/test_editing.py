"""The plane's tools and the side panel, by mouse and keyboard."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

import explorer
from algorithms import CART, SVM, Perceptron, Standardised
from explorer.ui.drawing.marks import PALE
from tests.explorer.user import LEFT, MIDDLE, RIGHT
from tests.support import clouds, separable

CORNERS = np.array([[0.0, 0], [0, 4], [4, 0], [4, 4]]), [0, 0, 1, 1]


@pytest.fixture
def user(open_window):
    return open_window(SVM(kernel="linear"), *CORNERS)


def test_every_edit_undoes_and_redoes_as_one_step(user):
    edits = [
        lambda: user.click((1, 1)),
        lambda: user.drag((1, 1), (1.5, 1), (1.5, 2)),
        lambda: (user.push("spray"), user.drag((3, 2), (3.2, 2.2), (3.4, 2.4), button=RIGHT)),
        lambda: (user.keys("L"), user.drag((0, 3.5), (0, 4), button=RIGHT)),
        lambda: (user.keys("E"), user.drag((4, 0), (4, 2), (4, 4))),
        lambda: user.enter("test_percent", 30),
        lambda: user.enter("C", 10),
        lambda: user.choose_learner("tree"),
        lambda: user.push("clear"),
        lambda: user.choose_data("Sine"),
    ]
    states = [user.window.session.state]
    for edit in edits:
        edit()
        assert user.window.session.state is not states[-1]
        states.append(user.window.session.state)
    assert states[2].points.xy[4] == pytest.approx((1.5, 2), abs=0.03)
    assert set(states[3].points.label[5:]) == {1}
    assert states[4].points.label[1] == 1
    assert len(states[5].points) == len(states[4].points) - 2
    for state in states[-2::-1]:
        user.keys("Ctrl+Z")
        assert user.window.session.state is state
    for state in states[1:]:
        user.push("redo")
        assert user.window.session.state is state


def test_a_box_selects_points_to_move_relabel_and_delete(user):
    user.push("select")
    user.drag((-0.2, -0.2), (1, 1), (1, 4.2))
    assert user.plane.selection.tolist() == [0, 1]
    user.drag((0, 0), (0.5, 0), (1, 0))
    assert user.points.xy[:2] == pytest.approx(np.array([(1, 0), (1, 4)]), abs=0.03)
    user.keys("0")
    assert user.points.label.tolist() == [9, 9, 1, 1]
    user.keys("Del")
    assert user.points.xy.tolist() == [[4, 0], [4, 4]]


def test_ten_classes_train_and_the_view_stays_put(user):
    view = user.plane.view
    for k in range(2, 10):
        user.push(user.window.data_panel.chips.button(k))
        user.click((0.4 * k, 1 + k % 3))
    assert user.step.model.classes.tolist() == list(range(10))
    assert user.plane.view == view


def test_zoom_pan_and_fit(user):
    fitted, anchor = user.plane.view, user.plane.position_of(1, 3)
    user.scroll((1, 3), 3)
    assert user.plane.view.pixel[0] < 0.7 * fitted.pixel[0]
    assert (user.plane.position_of(1, 3) - anchor).manhattanLength() < 2
    for button in (LEFT, MIDDLE):
        before = user.plane.view.centre
        user.drag((2, 2), (2.5, 2), (3, 2), button=button)
        assert user.plane.view.centre == pytest.approx(before - (1, 0), abs=0.03)
    user.keys("F")
    assert user.plane.view == fitted
    assert fitted.pixel[0] == pytest.approx(fitted.pixel[1])
    assert len(user.points) == 4


def test_the_probe_reads_the_model_under_the_cursor(user):
    user.hover((3, 2))
    score = float(user.window.stage.readout.text.split("f(x) = ")[1])
    assert score == pytest.approx(0.5, abs=0.01)
    user.hover((4, 4))
    assert user.window.stage.readout.text == "point 4 at (4, 4)  →  1, f(x) = 1"


def test_points_can_be_placed_by_keyboard(user):
    user.keys("2", "Shift+Up", "Shift+Up", "N")
    assert user.points.label[-1] == 1
    assert user.points.xy[-1] == pytest.approx((2, 2.1), abs=0.05)


def test_test_points_are_hollow_and_never_trained_on(open_window):
    user = open_window(CART(), *clouds(0, 40))
    user.enter("test_percent", 25)
    test, surface = user.points.test, user.step.model.surface(range(-3, 4), range(-3, 4))
    assert np.bincount(user.points.label[test]).tolist() == [5, 5]
    assert (
        sum(len(mark.xy) for mark in user.marks("") if getattr(mark, "style", "") == "hollow") == 10
    )
    assert "test error" in user.window.stage.readout.aside
    user.window.move_point(int(test.argmax()), 0.123, 0.456)
    user.window.finish()
    assert np.array_equal(user.step.model.surface(range(-3, 4), range(-3, 4)), surface)


def test_sentences_count_the_documents_rows(open_window):
    user = open_window(Perceptron(), *separable(0))
    user.enter("test_percent", 50)
    user.window.seek(3)
    row = int(user.window.explanation.sentence.split()[1]) - 1
    assert user.mark("this point").xy.tolist() == [user.points.xy[row].tolist()]


def test_the_form_checks_what_is_typed_and_shows_only_what_applies(user):
    form = user.window.learner_panel.form
    for text in ("-1", "many", "nan"):
        user.enter("C", text)
        assert form.error.text().startswith("Cost of slack must be a number above 0")
        assert (user.learner.C, form.editors["C"].entry.text()) == (1, "1")
    assert not form.editors["degree"].isVisible()
    user.pick(form.editors["kernel"].menu, "Polynomial")
    assert (form.editors["degree"].isVisible(), form.error.isVisible()) == (True, False)
    user.push(form.editors["C"].switch)
    assert user.learner.C == np.inf
    slider = form.editors["C"].slider
    QTest.mouseClick(slider, LEFT, pos=QPoint(slider.width() - 4, 7))
    assert 1 < user.learner.C <= 1000


def test_a_regression_learner_keeps_the_users_points_but_swaps_a_preset(user):
    user.choose_learner("linear reg")
    assert (user.learner.solver, len(user.points)) == ("gd", 4)
    user.choose_data("Moons")
    assert user.learner.task == "classification"
    user.choose_learner("linear reg")
    assert user.window.data_panel.presets.currentText() == "Line with outliers"


def test_a_run_that_blames_the_scale_offers_the_switch(user):
    user.choose_data("Anscombe I")
    assert "Anscombe" in user.window.data_panel.credit.text()
    user.enter("max_iter", 100)
    user.push(user.window.stage.notice.button)
    assert user.step.kind == "converged"
    assert user.step.model.coef[0] == pytest.approx(0.5, abs=0.01)
    assert user.shows((6.5, 6.25), "ink")


def test_standardised_scenes_are_drawn_in_original_units(open_window):
    X = CORNERS[0] * (100, 0.01)
    user = open_window(Standardised(SVM(kernel="linear")), X, CORNERS[1])
    assert user.window.learner_panel.standardise.isChecked()
    assert user.plane.view.pixel[0] / user.plane.view.pixel[1] == pytest.approx(1e4)
    assert user.colour_at((200, 0.02)).max() < 160


def test_too_many_points_offers_a_sample(open_window, monkeypatch):
    monkeypatch.setattr(SVM, "max_points", 30)
    user = open_window(SVM(), *clouds(0, 50))
    assert "at most 30 points" in user.notice
    user.push(user.window.stage.notice.button)
    assert len(user.step.model.alpha) == 30
    assert "sample of 30" in user.window.stage.readout.aside


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((SVM(), *clouds(0, 202, classes=101)), "limit is 100"),
        ((SVM(), [[0, np.inf]], [0]), "infinite"),
        ((SVM,), "Expected a learner"),
    ],
)
def test_show_refuses_what_it_cannot_draw(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        explorer.show(*arguments, block=False)


def test_a_change_of_aspect_keeps_placed_points_in_view(user):
    user.click((user.plane.view.x1 - 0.1, 2))
    user.choose_learner("cart")
    assert user.plane.view.holds(user.points.xy).all()


def test_an_automatic_parameter_shows_what_it_came_to(user):
    user.pick(user.editor("kernel").menu, "Gaussian (RBF)")
    assert user.editor("gamma").entry.placeholderText() == "0.125"


@pytest.mark.parametrize("labels", [(-1, 1), (1, 2), ("bad", "good"), (False, True), (0.5, 2.5)])
def test_the_window_trains_on_the_callers_own_labels(open_window, labels):
    X, y, learner = [[0, 0], [1, 1]] * 2, np.repeat(labels, 2), CART(tie_class=labels[0])
    user = open_window(learner, X, y)
    assert (
        user.step.model.predict(X).tolist()
        == learner.fit(X, y).predict(X).tolist()
        == [labels[0]] * 4
    )
    assert user.shows((0.3, 0.3), 0, PALE)
    user.keys("4")
    user.click((0.9, 0.1))
    user.open_tab("ROC")
    user.hover((0.9, 0.1))
    assert f"→  {user.points.class_names[3]}," in user.window.stage.readout.text


def test_undo_and_redo_keep_the_place_through_a_shorter_run(open_window):
    user = open_window(Perceptron(max_iter=20), *CORNERS)
    user.click((0, 2), RIGHT)
    user.window.seek(60)
    user.keys("Ctrl+Z", "Ctrl+Y")
    assert user.index == 60


def test_space_enters_a_typed_number_and_plays(user):
    entry = user.editor("C").entry
    entry.setFocus()
    entry.selectAll()
    QTest.keyClicks(entry, "7 ")
    assert (user.learner.C, user.window.player.playing) == (7, True)


def test_the_picture_is_the_same_after_shrinking_and_growing(user, qtbot):
    before = user.picture()
    for height in (590, 738):
        user.window.resize(1366, height)
        qtbot.wait(20)
        user.settle()
    assert user.picture() == before


def test_searching_the_catalogue_prefers_the_closest_name(user):
    for words, kind in (("neural", "NeuralNetwork"), ("ridge", "Ridge"), ("knn", "KNN")):
        user.choose_learner(words)
        assert type(user.learner).__name__ == kind
