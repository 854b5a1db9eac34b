"""Frozen memory is still freed."""

import gc
import weakref

from algorithms import Perceptron
from tests.support import clouds


class Knot:
    def __init__(self):
        self.itself = self


def test_an_abandoned_history_and_the_garbage_frozen_with_it_are_freed(open_window, qtbot):
    window = open_window(Perceptron(max_iter=1), *clouds(0, 200, apart=0.2)).window
    knot = Knot()
    window.session.edit(window.session.state.but(learner=Perceptron(max_iter=300)))
    window.finish()
    assert len(window.steps) > 10_000
    watched = [weakref.ref(each) for each in (knot, window.session.training)]
    del knot
    gc.collect()
    assert watched[0]() is not None

    window.session.edit(window.session.state.but(learner=Perceptron(max_iter=1)))
    qtbot.waitUntil(lambda: all(ref() is None for ref in watched), timeout=20_000)
    assert not window.session.housekeeper.litter
