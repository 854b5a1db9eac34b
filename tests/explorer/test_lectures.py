"""Making and giving a lecture in the real window."""

import numpy as np
import pytest
from PySide6.QtWidgets import QWidget

from algorithms import CART
from tests.explorer.reading import look, make_lecture, press, start_screen, words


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
    assert user.window.teacher.lecturer.drafts() == []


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
    assert not other.teacher.lecturer.drafts()
