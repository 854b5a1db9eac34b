"""The user's own points are still their work after a data set has taken their place."""

import pytest

from algorithms import SVM
from explorer.examples import examples
from explorer.files import documents
from explorer.files.jobs import finished
from tests.explorer.reading import LESSON, look
from tests.support import LI_HANG


@pytest.fixture
def own(user):
    user.click((0.1, 0.1))
    points = user.window.session.state.points
    user.choose_data("Circles")
    return points


def test_a_notice_says_how_to_get_them_back(user, own):
    assert "Undo" in user.notice


def test_closing_asks_and_brings_them_back(user, own):
    user.choose_data("Spirals")
    user.window.windowHandle().close()
    user.answer("Bring it back")
    assert user.window.session.state.points is own
    assert user.window.keeper.unsaved


def test_closing_goes_ahead_once_they_are_given_up(user, own):
    user.window.windowHandle().close()
    user.answer("Don't save")
    assert not user.window.isVisible()


def test_nothing_is_asked_once_they_are_saved(user, own, tmp_path, qtbot):
    user.keys("Ctrl+Z")
    user.window.keeper.save_to(tmp_path / "own.mlexp")
    qtbot.waitUntil(lambda: not user.window.keeper.unsaved)
    user.window.windowHandle().close()
    assert not user.window.isVisible()


def test_the_recovery_copy_holds_them(user, own, qtbot):
    copy = user.window.keeper.autosave.path
    qtbot.waitUntil(copy.exists, timeout=10_000)
    assert (finished(documents.load(copy)).state.points.xy == own.xy).all()


@pytest.fixture
def later(user, own):
    user.click((0.2, 0.2))
    return user.points


@pytest.mark.parametrize("answer", ["Save", "Don't save"])
def test_each_of_two_replaced_sets_can_be_brought_back(user, own, later, answer, tmp_path):
    user.choose_data("Spirals")
    user.window.windowHandle().close()
    user.answer("Bring back the latest")
    assert user.points is later
    user.window.windowHandle().close()
    user.answer(answer)
    if answer == "Save":
        user.name_file(tmp_path / "later.mlexp")
    user.answer("Bring it back")
    assert user.points is own
    assert user.window.keeper.unsaved
    assert user.window.keeper.path is None, "or the next save would overwrite the later set"


def test_cancelling_the_second_question_gives_up_nothing(user, own, later):
    user.window.windowHandle().close()
    user.answer("Don't save")
    user.answer("Cancel")
    assert user.window.isVisible()
    assert user.window.keeper.unsaved


def test_they_outlast_the_undo_history(user, own):
    user.window.session.document.past.clear()
    user.window.windowHandle().close()
    user.answer("Bring it back")
    assert user.points is own


def test_choosing_the_data_set_that_they_came_from_does_not_forget_them(user):
    user.choose_data("Iris")
    user.window.move_point(0, 5.0, 3.0)
    own = user.points
    user.choose_data("Circles")
    user.choose_data("Iris")
    user.window.windowHandle().close()
    user.answer("Bring it back")
    assert user.points is own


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
