"""One walk: a window, a wanderer, and an inspection after each action."""

import random
from collections import Counter
from contextlib import contextmanager

from PySide6.QtCore import QCoreApplication, QEvent

import explorer
from explorer.resources import use_language
from tests.algorithms.arithmetic.printed import assert_adds_up
from tests.explorer.wandering.inspection import (
    assert_as_a_fresh_run,
    assert_no_nan,
    faults_collected,
)
from tests.explorer.wandering.wanderer import Wanderer


class Walk:
    def __init__(self, seed, folder, faults):
        self.user = Wanderer(explorer.show(block=False), random.Random(), folder)
        self.user.window.resize(1366, 738)
        self.user.window.activateWindow()
        self.seed, self.faults, self.tally = seed, faults, Counter()

    def take(self, turn, name=None):
        """One action. Returns its faults."""
        user = self.user
        user.dice.seed(f"{self.seed} {turn}")  # timing then alters one action, not all that follow
        name = name or user.choose_action()
        self.tally["during play"] += user.window.player.playing
        self.tally["during training"] += not user.window.session.done
        self.tally["in an activity"] += bool(user.window.desk.activities)
        try:
            user.act(name)
            assert self.faults or not user.trouble, user.trouble
            assert_no_nan(user)
            assert_adds_up(user.window.explanation.working)
            self.tally[f"compared {assert_as_a_fresh_run(user)}"] += 1
        except Exception as failure:
            self.faults.append(failure)
        found, self.faults[:] = list(self.faults), []
        for fault in found:
            fault.add_note(f"after action {turn}, {name}, on {user.learner}")
            user.window.stage.dismiss()
        return found


@contextmanager
def walking(seed, folder):
    with faults_collected() as faults:
        walk = Walk(seed, folder, faults)
        try:
            yield walk
        finally:
            walk.user.window.close()
            walk.user.window.deleteLater()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            use_language("en")
