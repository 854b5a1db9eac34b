"""Keeps the freeing of memory out of the user's way.

A full garbage collection walks every object, which takes several frames with the libraries alone.
So whatever lasts is frozen, and walked only while the window is at rest.
"""

import gc
import sys

from PySide6.QtCore import QObject, QTimer

from algorithms import Step

_LONG = 10_000
"""Steps."""
_SWEPT = 8000
"""Steps freed at a time."""
REST = 1000
"""Milliseconds without a new frame."""


class Housekeeper(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.litter: list[Step] = []
        self._frozen_steps = 0
        self._modules = 0
        """How many there were at the last collection; 0 once another is due."""
        self._sweeper = QTimer(self, interval=0)
        self._sweeper.timeout.connect(self._sweep)
        self._rest = QTimer(self, interval=REST, singleShot=True)
        self._rest.timeout.connect(self._collect)

    def keep(self, recorded: int) -> None:
        """The runs now hold this many steps."""
        self._frozen_steps = min(self._frozen_steps, recorded)
        if recorded > self._frozen_steps + _LONG:
            gc.freeze()
            self._frozen_steps, self._modules = recorded, 0
        self.postpone()

    def discard(self, steps: list[Step]) -> None:
        """A long history is freed a little at a time."""
        if len(steps) > _LONG:
            del self.litter[: -4 * _SWEPT]  # edits cannot outrun the sweeper
            self.litter += steps
            self._sweeper.start()

    def postpone(self) -> None:
        self._rest.start()

    def close(self) -> None:
        gc.unfreeze()
        self.litter.clear()

    def _sweep(self) -> None:
        del self.litter[-_SWEPT:]
        if not self.litter:
            self._sweeper.stop()

    def _collect(self) -> None:
        if self._modules != len(sys.modules) and self._frozen_steps <= _LONG:
            gc.unfreeze()
            gc.collect()
            gc.freeze()
            self._modules = len(sys.modules)
