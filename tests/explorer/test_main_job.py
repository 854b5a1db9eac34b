"""Click points in, step to the end and back, and check what is drawn."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtTest import QTest

from algorithms import CART, LEARNERS, SVM, Learner, Perceptron
from explorer.document.state import for_classroom
from explorer.scenes.view import Page
from explorer.ui.drawing.marks import PALE
from tests.explorer.user import LEFT, RIGHT
from tests.support import EXHAUSTIVE, LI_HANG, clouds, in_turn, record, sloped


def test_click_points_in_then_step_to_the_end_and_back(user):
    assert "Click to add" in user.window.stage.hint.text
    user.push("clear")
    assert "add some points" in user.notice
    user.click((0, 0))
    user.click((1, -0.5))
    assert "one class" in user.notice
    user.click((1, 2), RIGHT)
    user.click((2, 1), RIGHT)
    assert user.notice == ""
    assert user.points.label.tolist() == [0, 0, 1, 1]
    assert user.points.xy == pytest.approx(np.array([(0, 0), (1, -0.5), (1, 2), (2, 1)]), abs=0.02)

    expected, explanation = (
        record(Perceptron(), user.points.xy, user.points.label),
        user.window.explanation,
    )
    user.keys("Home")
    pictures = []
    for index, step in enumerate(expected):
        assert user.index == index
        assert (explanation.sentence, explanation.formula, explanation.line) == (
            step.text,
            step.formula,
            step.line,
        )
        normals = [line.normal.tolist() for line in user.marks("boundary")]
        assert normals == [step.model.coef.tolist()] * bool(step.model.coef.any())
        if step.kind in ("mistake", "update"):
            assert user.mark("this point").xy.tolist() == user.points.xy[step.focus].tolist()
        if step is not expected[-1]:
            assert (
                user.window.transport.forward.text() == "Next: " + expected[index + 1].phase.action
            )
        pictures.append(user.picture())
        user.keys("Right")

    for xy, label in zip(user.points.xy, user.points.label.tolist(), strict=True):
        assert user.shows(xy, label)
    for xy in ((-1, -0.8), (2.6, 2.6)):
        assert user.shows(xy, int(expected[-1].model.predict([xy])[0]), PALE)
    for picture in reversed(pictures):
        assert user.picture() == picture
        user.keys("Left")


def pictures_of(user):
    """A table keeps its scroll position for as long as it can, so it is left out."""
    charts = [canvas for canvas in user.canvases if not isinstance(canvas.chart.bounds, Page)]
    return [widget.grab().toImage() for widget in (*charts, user.window.explanation)]


@pytest.mark.parametrize(("name", "classes"), in_turn(LEARNERS, [2, 3]))
def test_going_back_restores_every_view_exactly(open_window, name, classes):
    learner = for_classroom(LEARNERS[name])
    user = open_window(
        learner,
        *(sloped(0, 30, 1) if learner.task == "regression" else clouds(0, 30, classes=classes)),
    )
    places = [0, 2, len(user.window.steps) // 2, -1]
    for view in user.window.linked.views[: None if EXHAUSTIVE else 1]:
        user.window.seek(-1)
        user.window.linked.choose(view)
        pictures = [user.window.seek(place) or pictures_of(user) for place in places]
        assert pictures[0] != pictures[-1]
        for place, picture in zip(places[::-1], pictures[::-1], strict=True):
            user.window.seek(place)
            assert pictures_of(user) == picture, (view.title, place)


def test_seek_returns_with_every_visible_panel_painted(open_window):
    user, painted = open_window(SVM(), *clouds(0)), set()

    class Spy(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                painted.add(watched)
            return False

    spy, window = Spy(), user.window
    panels = {
        window.explanation,
        window.transport.scrubber,
        *(c.viewport() for c in (user.plane, *user.charts)),
    }
    for panel in panels:
        panel.installEventFilter(spy)
    window.seek(10)
    assert painted == panels
    assert window.explanation.sentence == window.steps[10].text


def test_the_transport_buttons_levels_and_slider(open_window):
    user = open_window(Perceptron(), *LI_HANG)
    transport = user.window.transport
    user.push("first")
    user.push(transport.forward)
    assert user.step.kind == "mistake"
    user.pick(transport.level, "Update")
    assert transport.forward.text() == "Next: Update w and b"
    user.keys("Right", "Right", "Right")
    assert (user.step.kind, user.step.values["update"]) == ("update", 3)
    user.push("back")
    assert (user.step.kind, user.step.values["update"]) == ("update", 2)
    QTest.mouseClick(transport.scrubber, LEFT, pos=QPoint(transport.scrubber.width() * 2 // 3, 20))
    user.settle()
    assert transport.caption.aside == "step 10 / 15"
    user.push("last")
    assert user.step.kind == "converged"
    assert not transport.forward.isEnabled()


def test_space_plays_from_the_start_to_the_end_and_pauses(user, qtbot):
    user.keys("Space")
    assert (user.window.player.playing, user.index) == (True, 0)
    user.keys("Space")
    assert not user.window.player.playing
    user.pick(user.window.transport.speed, "100 / s")
    user.keys("Space")
    qtbot.waitUntil(lambda: not user.window.player.playing)
    assert user.step.kind == "converged"


def test_a_single_step_eases_and_then_rests(open_window, qtbot):
    user = open_window(Perceptron(), *LI_HANG)
    user.window.seek(4)
    resting = user.picture()
    user.window.seek(3)
    user.window.player.step(1)
    user.window.presenter.flush()
    assert user.picture() != resting
    qtbot.waitUntil(lambda: not user.window.player.easing)
    assert user.picture() == resting


def test_an_edit_keeps_the_position_or_stays_at_the_end(open_window):
    user, slopes = open_window(SVM(kernel="linear"), *LI_HANG), []

    def note():
        assert user.step.kind == "converged"
        slopes.append(tuple(user.mark("boundary").normal))

    user.drag((1, 1), (1.5, 1.2), (2, 1.3), (2.5, 1.4), each=note)
    assert len(set(slopes)) == 3
    user.window.seek(1)
    user.window.move_point(2, 0.5, 0.5)
    user.enter("C", 5)
    assert (user.index, user.learner.C) == (1, 5)


def test_editing_during_play_is_safe(user, qtbot):
    user.choose_data("XOR")
    user.pick(user.window.transport.speed, "100 / s")
    user.keys("Space")
    qtbot.waitUntil(lambda: user.index > 3)
    user.click((0.1, 0.1))
    user.push("clear")
    user.keys("Ctrl+Z")
    user.window.finish()
    assert (
        user.step.model.coef.tolist()
        == user.learner.fit(user.points.xy, user.points.label).coef.tolist()
    )


def test_long_training_shows_progress_and_can_be_stopped(user, qtbot):
    user.choose_data("XOR")
    user.window.session.edit(user.window.session.state.but(learner=Perceptron(max_iter=10**6)))
    qtbot.waitUntil(user.window.transport.stop.isVisible)
    QTest.mouseClick(user.window.transport.stop, LEFT)
    user.settle()
    assert user.window.explanation.sentence.startswith("You stopped the run")
    assert user.marks("boundary")


class Faulty(Learner):
    def steps(self, X, y=None, **more):
        yield next(CART().steps(X, y))
        raise KeyError("<b>oops</b>")


def test_an_exception_in_training_is_shown_and_keeps_the_points(open_window):
    user = open_window(Faulty(), *LI_HANG)
    assert "KeyError: '<b>oops</b>'" in user.notice
    assert (len(user.points), len(user.window.steps)) == (3, 1)
    user.choose_learner("cart")
    assert user.step.kind == "converged"
