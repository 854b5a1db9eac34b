"""What the views that train the learner many times over have in common."""

from collections.abc import Callable, Hashable
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from algorithms import InputError, Learner, Standardised
from algorithms.core.arrays import Array
from algorithms.core.i18n import _
from algorithms.core.step import Run
from explorer.document.points import Points
from explorer.document.timeline import Timeline
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Contours, Grid, Mark, Path
from explorer.scenes.regions import lead_of
from explorer.scenes.view import Action, Look, View
from explorer.scenes.wishes import Choose

_KEPT = 6
_TERMS = 500_000
"""For each of many surfaces."""
_FLAT = 1e-9
"""A surface that varies less is rounding error, whose contour has thousands of pieces."""


def subject(frame: Frame) -> Learner:
    """The learner that is being judged, without any resampling around it."""
    learner = frame.training.learner
    return learner.alone if learner.holds_out else learner


def as_trained(frame: Frame, learner: Learner) -> Learner:
    return Standardised(learner=learner) if frame.problem.standardised else learner


def error_name(frame: Frame) -> str:
    return _("mean squared error") if frame.problem.regression else _("error rate")


def grid_for(model: Any, viewport: Viewport) -> Grid:
    cost = getattr(model, "inner", model).surface_cost
    return viewport.grid(int(np.clip((_TERMS / max(cost, 1)) ** 0.5, 40, 128)))


def outputs(frame: Frame, model: Any, grid: Grid, own: bool = False) -> Array:
    """Over a grid in the frame's units, for a model in the table's or in the frame's ``own``."""
    mean, scale = (not own and frame.units) or (np.zeros(2), np.ones(2))
    xs, ys = grid.xs * scale[0] + mean[0], grid.ys * scale[1] + mean[1]
    return model.predict(xs) if model.n_features == 1 else model.surface(xs, ys)


def traced(frame: Frame, grid: Grid, values: Array, **style: Any) -> list[Mark]:
    """The curve or boundary of some ``outputs``."""
    if values.ndim == 1:
        return [Path(np.column_stack([grid.xs, values]), **style)] * frame.problem.regression
    if np.ptp(values) < _FLAT:
        return []
    if values.ndim == 2:
        return [] if frame.problem.regression else [Contours(grid, values, [0.0], **style)]
    scores = np.ascontiguousarray(np.moveaxis(values, -1, 0))
    return [Contours(grid, lead_of(scores, k), [0.0], **style) for k in range(len(scores) - 1)]


def sketch(
    frame: Frame, model: Any, viewport: Viewport, own: bool = False, **style: Any
) -> list[Mark]:
    """The curve or boundary of some other model than the frame's."""
    grid = grid_for(model, viewport)
    return traced(frame, grid, outputs(frame, model, grid, own), **style)


def run_switch(running: bool, wish: Choose) -> Action:
    tip = _("While it runs, every change is worked out again. Stopping keeps the results so far.")
    return Action("run", _("Stop") if running else _("Run"), lambda: wish, tip)


class Refitting(View):
    """Its work is long, so it waits for *Run*, and outlives the training that it began beside."""

    def __init__(self) -> None:
        self._kept: WeakKeyDictionary[Points, dict[Hashable, Any]] = WeakKeyDictionary()

    def offers(self, frame: Frame) -> bool:
        return len(frame.problem.targets) == 1

    def job(self, frame: Frame, look: Look) -> tuple[Hashable, Callable[[], tuple[Any, Run]]]:
        """What the work depends on besides the points, and how to begin it."""
        raise NotImplementedError

    def invitation(self) -> str:
        raise NotImplementedError

    def running(self, look: Look) -> bool:
        return look.options.get(f"run {self.name}") is True

    def _shelf(self, frame: Frame, look: Look) -> tuple[dict[Hashable, Any], Hashable]:
        problem = frame.problem
        key = self.job(frame, look)[0], problem.standardised, problem.sampled
        return self._kept.setdefault(problem.points, {}), key

    def work(self, frame: Frame, look: Look) -> tuple[Any, Timeline]:
        shelf, key = self._shelf(frame, look)
        if f"run {self.name}" not in look.options or not (key in shelf or self.running(look)):
            raise Unavailable(self.invitation())
        if key not in shelf:
            try:
                results, run = self.job(frame, look)[1]()
            except InputError as refusal:
                raise Unavailable(str(refusal)) from None
            # Undo keeps old points alive, and with them would keep every model ever fitted.
            self._kept = WeakKeyDictionary({frame.problem.points: shelf})
            for old in list(shelf)[:-_KEPT]:
                del shelf[old]
            shelf[key] = results, Timeline(run)
        return shelf[key]

    def switch(self, frame: Frame, look: Look) -> Action:
        on = self.running(look)
        return run_switch(on, Choose({f"run {self.name}": not on}))
