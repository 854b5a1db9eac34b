"""A window as a script opens it, and the turns of its event loop."""

import gc
from contextlib import contextmanager
from time import perf_counter

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtTest import QTest

import explorer


@contextmanager
def opened(learner, X=None, y=None):
    gc.collect()  # or this case would pay for freeing the windows before it
    window = explorer.show(learner, X, y, block=False)
    window.resize(1400, 900)
    window.start_typesetting()
    QTest.qWait(50)
    try:
        yield window
    finally:
        window.close()
        window.deleteLater()
        QTest.qWait(10)


def longest_stall(start, done, patience):
    """The seconds of the event loop's longest turn, from ``start()`` until ``done()``."""
    loop, turns = QEventLoop(), [perf_counter()]

    def turn():
        turns.append(perf_counter())
        if len(turns) > 4 and (done() or turns[-1] > turns[0] + patience):
            QTimer.singleShot(5, loop.quit)

    timer = QTimer(interval=1, timeout=turn)
    timer.start()
    start()
    turns.append(perf_counter())
    loop.exec()
    timer.stop()
    return float(np.diff(turns).max())
