"""The one loop that runs a generator of steps and tells the observers."""

import math
from collections.abc import Callable
from time import perf_counter

import numpy as np

from algorithms.core.history import collector_paused
from algorithms.core.i18n import N_
from algorithms.core.step import TERMINAL, Facts, Phase, Run, Step
from algorithms.core.threads import one_thread

MAX_STEPS = 1_000_000
MAX_BYTES = 500_000_000
"""The history budget. It holds whether or not anyone records, so observing changes nothing."""

np.empty(4_000_000)
"""Once it has freed a large block, glibc stops handing smaller ones back to the system. Loops over
mid-sized arrays would otherwise spend about a quarter of their time on page faults."""

_BURST = 0.02
"""Seconds of training between the garbage collector's turns."""

Observer = Callable[[Step], object]

_FULL = Phase(
    "limit",
    0,
    N_("Stop"),
    N_("Stopped after {steps:steps} because the history is full; this is the model so far."),
    interrupts=True,
)
_STOPPED = _FULL.but(
    sentence=N_("You stopped the run after {steps:steps}. Any edit starts it again.")
)


class Driver:
    """Advances a run, to its end or a slice of time at a go."""

    def __init__(self, run: Run, *observers: Observer) -> None:
        self._run: Run = run
        self._observers = observers
        self._count = self._bytes = 0
        self.last: Step | None = None
        self.done = False

    def advance(self, seconds: float = math.inf) -> None:
        """Run for about this long, or to the end."""
        deadline = perf_counter() + seconds
        while not self.done:
            with collector_paused(), one_thread():
                self._burst(min(deadline, perf_counter() + _BURST))
            if perf_counter() > deadline:
                return

    def _burst(self, deadline: float) -> None:
        for step in self._run:
            if step is not None:
                self._emit(step)
                self._bytes += step._size
                if self._count >= MAX_STEPS - 1 or self._bytes > MAX_BYTES:
                    self._end(_FULL)
                    return
            if perf_counter() > deadline:
                if step is None or step.kind not in TERMINAL:
                    return
                break
        self.done = True

    def stop(self) -> None:
        """End the run where it stands, with a last step that says so."""
        self._end(_STOPPED)

    def _emit(self, step: Step) -> None:
        self._count += 1
        self.last = step
        for observer in self._observers:
            observer(step)

    def _end(self, phase: Phase) -> None:
        self._run, self.done = iter(()), True
        if self.last is not None and self.last.kind not in TERMINAL:
            facts = Facts(self.last.model, values={"steps": self._count})
            self._emit(Step(phase.but(line=self.last.line), facts))
