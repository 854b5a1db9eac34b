"""Lessons in the real window."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from algorithms import CART, SVM
from explorer.teaching import library, script
from tests.explorer.reading import LESSON, look, press, start_screen, words


def test_a_lesson_notices_the_right_drag_and_no_other(user):
    user.window.opener.open(LESSON)
    reader = look(user)
    support, xy = user.step.model.support, user.points.xy
    width = user.step.values["width"]
    assert f"{width:.2f}" in words(user)
    area = user.plane.geometry(), user.window.stage.geometry()

    user.drag(xy[support[0]], xy[support[0]] + (0.3, 0.3))
    assert not look(user).view.done
    user.keys("R")
    assert np.array_equal(user.points.xy, xy)
    look(user)
    user.drag(xy[0], xy[0] - (0.3, 0.1), xy[0] - (0.5, 0.2))
    assert look(user).view.done
    assert "has not moved" in words(user)
    assert area == (user.plane.geometry(), user.window.stage.geometry())

    made = user.points
    user.keys("Return")
    assert (look(user).index, user.points, user.dialog) == (1, made, None)
    press(user, "Show me")
    assert f"from {width:.2f} to {user.step.values['width']:.2f}" in words(user)
    press(user, "Next")
    user.enter("C", 0.05)
    assert look(user).view.done
    press(user, "Next")
    user.push(reader.view.form.rows[0].button)
    press(user, "Check")
    press(user, "Finish")
    assert "4 of 4 done" in words(user)


def test_a_lesson_opened_from_the_start_screen_has_room_for_its_page(user, qtbot):
    start_screen(user, qtbot)
    user.window.opener.open(LESSON)
    reader = look(user)
    qtbot.waitUntil(lambda: reader.height() >= reader.sizeHint().height())
    foot, page = reader.controls.foot.geometry(), reader.scroller.geometry()
    assert page.bottom() < foot.top() < foot.bottom() < reader.height()
    assert reader.scroller.verticalScrollBar().maximum() == 0


def test_a_fault_in_one_page_leaves_the_others(user, tmp_path):
    path = tmp_path / "mine.toml"
    head = f'format = "{script.FORMAT}"\nversion = 1\nkind = "lesson"\ntitle = "t"\n'
    path.write_text(head + '[[page]]\nsetup.data = "irsi"\n[[page]]\nsetup.data = "iris"')
    user.window.opener.open(path)
    assert "page 1: setup: “irsi” is not known here" in words(user)
    user.keys("PgDown")
    assert len(user.points) == 150
    path.write_text(head + "[[page]\n")
    user.window.opener.open(path)
    assert "line 5" in user.notice
    assert look(user).index == 1


def test_the_chapter_on_svms_can_be_finished_in_the_window(user):
    """``test_lesson_files`` plays every file, without a window."""
    for path in (path for path in library.shipped() if "svm" in path.stem):
        user.window.opener.open(path)
        reader = look(user)
        while reader.index is not None:
            view, place = reader.view, (path.stem, reader.index + 1)
            assert not view.done, place
            if view.page.until:
                reader.show_me()
            elif view.form:
                question = view.page.question
                for k in question.right_choices(view.start) if view.form.rows else ():
                    view.form.rows[k].button.click()
                view.form.entry.setText("" if view.form.rows else question.solution(view.start))
                reader.advance()
            look(user)
            assert view.done or not (view.page.until or view.form), place
            assert "${" not in words(user), place
            reader.advance()
            look(user)
        assert reader.progress.having(True) == reader.progress.asked


def test_show_me_recovers_from_whatever_the_student_did(user):
    user.window.opener.open(LESSON)
    look(user)
    press(user, "Show me")
    user.choose_learner("cart")
    press(user, "Next")
    assert isinstance(user.learner, CART)
    assert press(user, "Show me").view.done
    assert isinstance(user.learner, SVM)


def test_enter_checks_a_choice_that_was_clicked_in_a_lesson(user):
    user.window.opener.open(LESSON)
    look(user).go(3)
    reader = look(user)
    QTest.mouseClick(reader.view.form.rows[0], Qt.MouseButton.LeftButton)
    user.keys("Return")
    assert reader.progress[3] is True
    user.keys("Return")
    assert reader.index is None


def test_a_written_lesson_keeps_its_own_data_in_view(user, tmp_path):
    (path := tmp_path / "far.toml").write_text(
        """format = "ml-explorer-lesson"
        version = 1
        kind = "lesson"
        title = "Far"
        [[page]]
        text = "One"
        setup = { example = "li-hang-7.1" }
        [[page]]
        text = "Two"
        [[page]]
        task = "Lower C."
        until = { parameters = { C = { at_most = 0.1 } } }
        show = { parameters = { C = 0.1 } }
        setup.columns = ["a", "b", "class"]
        setup.rows = [[100, 100, "A"], [104, 103, "B"]]
        setup.learner = "svm"
        """
    )
    user.window.opener.open(path)
    look(user)
    user.choose_data("Circles")
    press(user, "Next")
    assert len(user.points) == 3
    press(user, "Next")
    press(user, "Show me")
    assert user.plane.view[0] < 100 < 104 < user.plane.view[1]
