"""Lessons, quizzes and lectures in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollBar,
    QWidget,
)

from algorithms import CART, SVM, InputError
from explorer.examples import examples
from explorer.files.learners import kind_named
from explorer.resources import ASSETS
from explorer.teaching import library, script
from tests.support import LI_HANG

LESSON, QUIZ = (ASSETS / "lessons" / f"{n}.toml" for n in ("svm-support-vectors", "quiz-svm"))


def look(user):
    """Lets the player notice what has been done."""
    user.settle()
    reader = user.window.teacher.reader
    reader.watch()
    QApplication.processEvents()
    user.settle()
    return reader


def press(user, text):
    buttons = user.window.findChildren(QAbstractButton)
    user.push(next(b for b in buttons if b.isVisible() and b.text() == text))
    return user.window.teacher.reader and look(user)


def words(user):
    labels = user.window.teacher.reader.findChildren(QLabel)
    return " ".join(label.text() for label in labels if label.isVisible())


def start_screen(user, qtbot):
    user.keys("Ctrl+Home")
    screen = user.window.desk.activities["over"]
    qtbot.waitUntil(lambda: bool(screen.gallery.cards), timeout=30_000)
    return screen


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


def test_a_lesson_does_not_take_the_place_of_unsaved_work_unasked(open_window):
    user = open_window(SVM(), *LI_HANG)
    user.click((2, 3))
    own = user.points
    user.window.opener.open(LESSON)
    user.answer("Cancel")
    assert (user.points, user.window.teacher.reader) == (own, None)
    user.window.opener.open(LESSON)
    user.answer("Don't save")
    assert len(look(user).view.start.state.points) == 10
    assert user.dialog is None


def test_a_quiz_keeps_its_marks_and_retries_the_mistakes(open_window):
    user = open_window()
    before = user.points
    user.window.opener.open(QUIZ)
    reader = look(user)
    assert not user.plane.isVisible()
    for typed, said in (("half", "Type a number"), ("0.5", "2 numbers"), ("1/2, 0.50", "Right.")):
        reader.view.form.entry.setText(typed)
        user.keys("Return")
        assert said in words(user)
    user.keys("Return")
    QTest.keyClicks(look(user).view.form.entry, "1.414")
    user.keys("Return")
    assert "The answer is 2.828." in words(user)
    assert user.points is before
    press(user, "Open the live example")
    assert user.plane.isVisible()
    assert user.step.values["width"] == pytest.approx(8**0.5)
    user.window.close()

    user = open_window()
    user.window.opener.open(QUIZ)
    look(user)
    reader = press(user, "Answer those I skipped")
    assert reader.index == 2
    user.keys("1", "Return")
    reader.go(len(reader.order))
    assert f"2 of {len(reader.script.pages)} right" in words(user)
    press(user, "Retry my mistakes")
    assert reader.order == [1]
    QTest.keyClicks(reader.view.form.entry, "2.83")
    user.keys("Return")
    assert "Give 3 decimals" in words(user)
    reader.retry([1])
    QTest.keyClicks(look(user).view.form.entry, "2.829")
    user.keys("Return")
    assert reader.progress.having(False) == []


def make_lecture(user):
    user.load_example("li-hang-7.1")
    user.keys("Home", "Right", "Ctrl+L")
    QTest.keyClicks(user.window.focusWidget(), "<b>A</b> {pair} ${oops}")
    user.keys("Return")
    user.load_example("lifted-circles")
    user.keys("X", "Ctrl+L", "Return", "X")
    user.choose_learner("cart")
    user.keys("Ctrl+L", "Return")
    return look(user)


def test_a_lecture_is_captured_ordered_saved_and_given(open_window, tmp_path):
    user = open_window()
    make_lecture(user)
    press(user, "Move earlier")
    user.window.teacher.tray.caption.setFocus()
    user.keys("Return")
    press(user, "Delete")
    press(user, "Undelete")
    user.keys("Ctrl+S")
    user.name_file(tmp_path / "margins")
    assert not user.window.teacher.unsaved
    user.window.close()

    user = open_window()
    user.window.opener.open(tmp_path / "margins.toml")
    assert look(user).script.said("title") == "margins"
    user.keys("F5")
    look(user)
    assert words(user) == "<b>A</b> {pair} ${oops}"
    assert (user.index, user.learner.C) == (1, np.inf)
    assert user.plane.view.width < user.plane.area.width()
    user.drag((1, 1), (1.2, 1.2), (1.5, 1.5))
    assert user.points.xy[2] == pytest.approx((1.5, 1.5), abs=0.03)
    user.keys("R")
    assert user.points.xy[2].tolist() == [1, 1]
    user.keys("PgDown")
    assert isinstance(user.learner, CART)
    user.keys("PgDown", "PgDown")
    assert (user.learner.kernel, user.window.linked.view.name) == ("poly", "lift")
    assert user.window.commands["enlarge"].isChecked()
    user.keys("PgUp", "Esc")
    assert isinstance(user.learner, CART)
    assert user.window.sidebar.isVisible()
    assert user.plane.view.width == user.plane.area.width()


def test_an_unsaved_lecture_is_asked_about_and_outlasts_its_window(open_window, qtbot):
    user = open_window()
    make_lecture(user)
    QWidget.close(user.window)
    user.answer("Cancel")
    assert user.window.isVisible()
    user.window.close()

    user = open_window()
    card = start_screen(user, qtbot).gallery.cards[0]
    assert card.item.standing == "not saved"
    user.push(card)
    assert len(look(user).script.pages) == 3
    press(user, "×")
    user.answer("Don't save")
    assert user.window.teacher.drafts() == []


def test_the_start_screen_lists_everything_and_keeps_keys_from_the_plane(user, qtbot):
    assert not user.window.desk.activities
    screen, index = start_screen(user, qtbot), user.index
    assert len(screen.gallery.cards) == len(library.shipped()) + len(examples())
    user.keys("Left", "Home")
    assert user.index == index
    QTest.keyClicks(user.window.focusWidget(), "l")
    QTest.keyClicks(user.window.focusWidget(), "i hang 7.1")
    card = next(c for c in screen.gallery.cards if c.isVisible() and c.item.kind == "Example")
    thumbnail = lambda: screen.gallery.thumbnails.of(card.item.key, card.item.cover)  # noqa: E731
    qtbot.waitUntil(lambda: not thumbnail().isNull(), timeout=30_000)
    user.push(card)
    assert user.plane.isVisible()
    assert isinstance(user.learner, SVM)
    user.keys("Ctrl+Home", "Esc")
    assert user.plane.hasFocus()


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


def test_a_question_with_a_figure_needs_every_right_choice(user, tmp_path):
    (path := tmp_path / "mine.toml").write_text(
        f'format = "{script.FORMAT}"\nversion = 1\nkind = "quiz"\ntitle = "t"\n[[page]]\n'
        'setup = { example = "li-hang-7.1", step = 0 }\nfigure = true\nformula = "a^2"\n'
        'choices = [1, { text = "2", why = "It is outside." }, 3]\nanswer = [1, 3]\n'
    )
    user.window.opener.open(path)
    reader = look(user)
    assert not reader.view.exhibits[0].pixmap().isNull()
    user.keys("1", "2", "3", "Return")
    assert "Not quite. It is outside." in words(user)
    for picks, right in (("1", False), ("13", True)):
        reader.retry([0])
        user.keys(*picks, "Return")
        assert reader.progress[0] is right


def test_running_to_a_kind_of_step_or_to_a_point(user):
    user.load_example("li-hang-2.1")
    steps = user.window.steps
    updates = [k for k, step in enumerate(steps) if step.kind == "update"]
    user.keys("Home", "J")
    user.choose_from(QApplication.activePopupWidget(), steps[updates[0]].phase.action)
    user.keys("J")
    assert user.index == updates[1]
    user.keys("Home", "K")
    assert "Select" in user.notice
    user.keys("V")
    user.click((1, 1))
    user.keys("K")
    assert user.index == next(k for k, step in enumerate(steps) if k and 2 in step.focus)


def test_every_key_is_on_the_sheet_and_every_control_has_a_name(user):
    make_lecture(user)
    kinds = QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QAbstractItemView
    controls = [w for kind in kinds for w in user.window.findChildren(kind) if w.isVisible()]
    assert [w for w in controls if not (w.accessibleName() or isinstance(w, QScrollBar))] == []
    keys = [
        key.toString() for action in user.window.commands.values() for key in action.shortcuts()
    ]
    assert len(keys) == len(set(keys))
    user.keys("F1")
    listed = {label.text() for label in user.dialog.findChildren(QLabel)}
    named = (a for a in user.window.commands.values() if a.text() and a.shortcuts())
    assert {action.iconText() for action in named} <= listed
    QTest.keyClick(user.dialog, Qt.Key.Key_Escape)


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


def test_a_quiz_is_worked_by_keys_and_reopens_on_its_mistakes(user):
    user.window.opener.open(QUIZ)
    size, reader = user.window.size(), look(user)
    reader.view.form.entry.setText("1, 1")
    user.keys("Return", "PgDown")
    assert reader.place == 1
    user.window.opener.open(QUIZ)
    look(user)
    reader = press(user, "Retry my mistakes")
    reader.view.form.entry.setText("1/2, 1/2")
    user.keys("Return")
    press(user, "Open the live example")
    assert user.window.size() == size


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


def test_an_example_asks_before_it_replaces_the_users_own_points(user):
    user.click((0.1, 0.1))
    own = user.points
    user.window.open_example(examples()["li-hang-7.1"])
    user.answer("Cancel")
    assert user.points is own
    user.window.open_example(examples()["li-hang-7.1"])
    user.answer("Don't save")
    user.choose_learner("perceptron")
    assert len(user.points) == 3
    assert not user.window.keeper.unsaved
    user.click((2, 2))
    assert user.window.keeper.unsaved


def test_full_screen_enlarges_the_transport_and_gives_it_back(user):
    transport = user.window.transport
    usual = transport.height(), transport.forward.font().pixelSize()
    transport.magnify(1.5)
    assert (transport.height(), transport.forward.font().pixelSize()) == (90, 20)
    user.keys("F5", "F5")
    assert (transport.height(), transport.forward.font().pixelSize()) == usual


def test_an_unsaved_lecture_comes_through_a_change_of_language_still_unsaved(user, open_window):
    user.keys("Ctrl+L")
    lecture, other = user.window.teacher.reader.script, open_window().window
    other.teacher.take_over(user.window.teacher)
    user.window.close()
    assert other.teacher.reader.script == lecture
    assert other.teacher.unsaved
    assert not other.teacher.drafts()


def test_a_misspelt_learner_is_answered_with_the_nearest():
    with pytest.raises(InputError, match="Did you mean “svm”"):
        kind_named("SVM")
