"""A short walk of the random user. ``python -m tests.explorer.wandering`` takes a long one."""

import pytest
from PySide6.QtCore import QTimer, qWarning
from PySide6.QtWidgets import QApplication

from explorer.scenes.marks import Dots, flatten
from tests.explorer.wandering.inspection import assert_as_a_fresh_run, assert_no_nan
from tests.explorer.wandering.walk import walking
from tests.explorer.wandering.wanderer import Wanderer


@pytest.fixture
def walk(qtbot, tmp_path):
    with walking(0, tmp_path) as walk:
        yield walk
    assert not walk.faults
    assert not QApplication.topLevelWidgets()


def test_nothing_a_user_does_breaks_the_window(walk):
    each_once = [name for name in dir(Wanderer) if name.startswith(("do_", "rarely_"))]
    during_play = [action for name in each_once for action in ("do_play", name)]
    for turn, name in enumerate(during_play + [None] * 40):
        for fault in walk.take(turn, name):
            raise fault
    assert min(walk.tally["during play"], walk.tally["compared marks"]) > 10


def test_the_walk_notices_each_kind_of_fault(walk):
    user = walk.user
    QTimer.singleShot(0, lambda: qWarning("from Qt"))
    QTimer.singleShot(0, lambda: 1 / 0)
    assert {type(fault) for fault in walk.take(0, "do_stop")} == {Warning, ZeroDivisionError}
    user.window.finish()
    dots = next(m for m in flatten(user.plane.marks) if isinstance(m, Dots) and len(m.xy))
    dots.xy = dots.xy + 0.01
    with pytest.raises(AssertionError, match="other numbers"):
        assert_as_a_fresh_run(user)
    user.window.stage.alert("loss nan")
    with pytest.raises(AssertionError, match="loss nan"):
        assert_no_nan(user)
