"""A loss over any number of weights, drawn as a map of a sheet that passes through a path."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array, grid_cells
from algorithms.core.i18n import _
from algorithms.core.wording import subscript
from algorithms.optimise.objective import Objective
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Contours, Field, Group

_MOST_WEIGHTS = 1000


def require_drawable(size: int) -> None:
    if size > _MOST_WEIGHTS:
        message = _(
            "A landscape can be drawn for up to {limit} weights, and this model has {count}."
        )
        raise Unavailable(message.format(limit=_MOST_WEIGHTS, count=size))


def sets_start(frame: Frame) -> bool:
    """Whether a click on the map can choose where training starts."""
    learner = frame.training.learner
    return "init" in learner.parameters() and learner.is_active("init")


def tame(path: Array, losses: Array) -> Array:
    """A diverging path soon leaves the picture, rather than shrinking the valley to a dot."""
    kept = path[: 1 + int(np.logical_and.accumulate(losses <= 8 * losses[0]).sum())]
    return kept if losses[len(kept) - 1] <= 1000 * losses[0] else kept[:-1]


def spaced(path: Array, count: int) -> Array:
    """Up to ``count`` of a path's places, spread evenly along it."""
    walked = np.append(0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum())
    return path[np.unique(walked.searchsorted(np.linspace(0, walked[-1], count)))]


def lift(xy: Array, anchors: Array) -> Array:
    """Whole weight vectors for points of the picture, on a sheet that passes through ``anchors``.

    The weights off the axes follow a plane fitted to the anchors, bent to meet each one by
    blending what is left over by inverse distance.
    """
    if anchors.shape[1] == 2:
        return xy
    middle = anchors.mean(axis=0)
    on, off = anchors[:, :2] - middle[:2], anchors[:, 2:] - middle[2:]
    spread = on.T @ on
    tilt = np.linalg.solve(spread + (0.02 * np.trace(spread) or 1) * np.eye(2), on.T @ off)
    squares = np.square(xy[:, :1] - anchors[:, 0]) + np.square(xy[:, 1:] - anchors[:, 1]) + 1e-200
    pull = (squares.min(axis=1, keepdims=True) / squares) ** 1.5
    bend = pull @ (off - on @ tilt) / pull.sum(axis=1, keepdims=True)
    return np.hstack([xy, middle[2:] + (xy - middle[:2]) @ tilt + bend])


class Sheet(NamedTuple):
    """Up to three weights are drawn on the first two's axes; more, on the two directions along
    which the anchors spread most."""

    objective: Objective
    directions: Array
    """The picture's two axes, as orthonormal columns."""
    anchors: Array

    @classmethod
    def through(cls, objective: Objective, anchors: Array) -> "Sheet":
        directions = np.eye(objective.size, 2)
        if objective.size > 3 and len(anchors) > 1:
            directions = np.linalg.svd(anchors - anchors.mean(axis=0), full_matrices=False).Vh[:2].T
            directions = directions * np.where((anchors[-1] - anchors[0]) @ directions < 0, -1, 1)
        return cls(objective, directions, anchors)

    @property
    def names(self) -> list[str]:
        """Of the weights."""
        size = self.objective.size
        plain = ["w" + subscript(k) * (size > 2) for k in range(1, size)]
        return list(getattr(self.objective, "names", ()) or [*plain, "b"])

    @property
    def axes(self) -> tuple[str, str]:
        if self.objective.size > 3:
            return _("main direction of travel"), _("second direction")
        return self.names[0], self.names[1]

    def flat(self, weights: Array) -> Array:
        return weights @ self.directions

    def lifted(self, xy: Array) -> Array:
        on = self.flat(self.anchors)
        off = self.anchors - on @ self.directions.T
        rest = lift(xy, np.hstack([on, off]))[:, 2:] if self.objective.size > 2 else 0
        return xy @ self.directions.T + rest

    def under(self, at: Array, viewport: Viewport) -> Array:
        """The weights under the pointer, to no more decimals than a pixel deserves."""
        decimals = -int(np.floor(np.log10(viewport.pixel[0]))) + (self.objective.size > 3)
        return self.lifted(at[None])[0].round(decimals)

    def terrain(self, viewport: Viewport, lines: int = 10) -> Group:
        objective, near = self.objective, self.anchors[-1]
        grid = viewport.grid(33 if objective.pictured_points or objective.size > 3 else 96)
        losses = objective.losses(self.lifted(grid_cells(*grid)), near).reshape(len(grid.ys), -1)
        rise = losses - min(losses.min(), objective.loss(near))
        height = np.sqrt(rise / (rise.max() or 1.0))
        levels = (np.arange(1, lines + 1) / (lines + 1)) ** 1.4
        return Group(
            [
                Field(grid, np.square(1 - height), ["soft", "soft"], depth=2.6),
                Contours(
                    grid, height, levels.tolist(), tone="soft", opacity=0.45, label=_("equal loss")
                ),
            ],
            still=True,
        )
