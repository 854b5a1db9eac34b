"""The start screen, running to a step, and the sheet of keys."""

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
)

from algorithms import SVM
from explorer.examples import examples
from explorer.teaching import library
from tests.explorer.reading import make_lecture, start_screen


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
