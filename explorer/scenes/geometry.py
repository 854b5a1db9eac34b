"""The visible rectangle, and exact clipping to it."""

from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from explorer.scenes.marks import Grid, Segments

Bounds = tuple[float, float, float, float]
"""Left, right, bottom, top."""
REACH = 12
"""How many pixels from a mark the pointer may be."""


def fit(xy: Array, padding: float = 0.08) -> Bounds:
    """Bounds around ``xy``. An axis without any spread borrows the other's."""
    if not len(xy):
        return -3.0, 3.0, -3.0, 3.0
    low, high = xy.min(axis=0), xy.max(axis=0)
    middle, span = (low + high) / 2, high - low
    span = np.where(span > 0, span, span.max() or np.abs(middle).max() or 2.0)
    half = np.maximum(span, np.maximum(1e-11 * np.abs(middle), 1e-100)) * (0.5 + padding)
    (x0, y0), (x1, y1) = (middle - half).tolist(), (middle + half).tolist()
    return x0, x1, y0, y1


def extent_of(values: Array, padding: float = 0.08) -> tuple[float, float]:
    """The same for one axis."""
    return fit(np.column_stack([values, values]), padding)[:2]


def notch(at: Array, low: int, high: int) -> int:
    """The whole x that is nearest to the pointer, within limits."""
    return int(np.clip(round(at[0]), low, high))


def heading(degrees: Array | float) -> Array:
    """A unit vector for each angle."""
    return np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], axis=-1)


def circle(sides: int = 96) -> Array:
    """A closed path of radius 1."""
    return heading(np.linspace(0, 360, sides + 1))


def fit_curves(xy: Array, padding: float) -> Bounds:
    """For scores against a count. Level ones have no use for the count's spread."""
    if len(xy) and not np.ptp(xy[:, 1]):
        xy = np.vstack([xy, xy[0] + np.array([0, 0.1 * abs(xy[0, 1]) or 0.1])])
    return fit(xy, padding)


def ellipse(centre: Array, covariance: Array, deviations: float = 1.0) -> Array:
    """A closed path, so many standard deviations from the centre. It eases smoothly."""
    variances, directions = np.linalg.eigh(covariance)
    root = directions * np.sqrt(np.maximum(variances, 0)) @ directions.T
    return centre + deviations * circle() @ root


def standing(middles: Array, heights: Array, width: float = 0.76, base: float = 0.0) -> Array:
    """The corners of a bar chart's bars."""
    sides = middles - width / 2, middles + width / 2
    return np.column_stack([*sides, np.full(len(middles), base), heights])


class Viewport(NamedTuple):
    """The data range on show, and its size in pixels."""

    x0: float
    x1: float
    y0: float
    y1: float
    width: float
    height: float

    @property
    def centre(self) -> Array:
        return np.array([(self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2])

    @property
    def pixel(self) -> Array:
        """One pixel, in data units along each axis."""
        return np.array([(self.x1 - self.x0) / self.width, (self.y1 - self.y0) / self.height])

    def at(self, across: float, up: float) -> Array:
        """The point at these fractions of the width and height."""
        return np.array(
            [self.x0 + across * (self.x1 - self.x0), self.y0 + up * (self.y1 - self.y0)]
        )

    def to_pixels(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Numbers or arrays, measured from the top left corner."""
        across, down = self.width / (self.x1 - self.x0), self.height / (self.y1 - self.y0)
        return (x - self.x0) * across, (self.y1 - y) * down

    def holds(self, xy: Array) -> Array:
        x, y = xy[..., 0], xy[..., 1]
        return (x >= self.x0) & (x <= self.x1) & (y >= self.y0) & (y <= self.y1)

    def nearest(self, xy: Array, at: Array, reach: float = REACH) -> int | None:
        """Which of ``xy`` is nearest to ``at`` on screen, if any is within ``reach`` pixels."""
        gaps = np.hypot(*((xy - at) / self.pixel).T)
        return int(gaps.argmin()) if len(gaps) and gaps.min() <= reach else None

    def upright(self, x: float, **style: Any) -> Segments:
        """A line right across the chart, as is ``level``."""
        return Segments(np.array([[x, self.y0, x, self.y1]]), **{"tone": "faint", **style})

    def level(self, y: float = 0.0, **style: Any) -> Segments:
        return Segments(np.array([[self.x0, y, self.x1, y]]), **{"tone": "faint", **style})

    def grid(self, cells: int) -> Grid:
        return Grid(np.linspace(self.x0, self.x1, cells), np.linspace(self.y0, self.y1, cells))

    def locked(self, equal: float | None) -> "Viewport":
        """Widened along one axis, so that a unit of y is as long as ``equal`` units of x."""
        if equal is None:
            return self
        across = max(self.pixel[0], self.pixel[1] * equal)
        return self._around(
            self.centre, np.array([across * self.width, across / equal * self.height])
        )

    def zoomed(self, factor: Array, about: Array) -> "Viewport":
        """Stops where floating point could no longer tell pixels apart."""
        span = self.pixel * self[4:] * factor
        if (span < np.maximum(1e-12 * np.abs(about), 1e-100)).any() or span.max() > 1e31:
            return self
        return self._around(about + (self.centre - about) * factor, span)

    def shifted(self, by: Array) -> "Viewport":
        return self._around(self.centre + by, self.pixel * self[4:])

    def _around(self, centre: Array, span: Array) -> "Viewport":
        (x0, y0), (x1, y1) = (centre - span / 2).tolist(), (centre + span / 2).tolist()
        return self._replace(x0=x0, x1=x1, y0=y0, y1=y1)

    def in_units(self, units: tuple[Array, Array] | None) -> "Viewport":
        """The same rectangle in the coordinates ``(x − mean) / scale``."""
        if units is None:
            return self
        low, high = ((self.at(corner, corner) - units[0]) / units[1] for corner in (0, 1))
        return self._replace(x0=low.item(0), x1=high.item(0), y0=low.item(1), y1=high.item(1))

    def corners(self, origin: Array) -> list[tuple[float, float]]:
        x0, x1, y0, y1 = (np.array(self[:4]) - origin.repeat(2)).tolist()
        return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]

    def chord(self, normal: Array, offset: float, origin: Array) -> Array | None:
        """The two ends of the visible part of ``normal·(x − origin) + offset = 0``."""
        crossings = cut(self.corners(origin), normal, offset)[1]
        return np.array(crossings[:2]) + origin if len(crossings) > 1 else None


Polygon = list[tuple[float, float]]


def cut(polygon: Polygon, normal: Array, offset: float) -> tuple[Polygon, Polygon]:
    """The part of a convex polygon where ``normal·x + offset > 0``, and where its edge was cut."""
    a, b = normal.tolist()
    heights = [a * x + b * y + offset for x, y in polygon]
    kept, crossings = [], []
    for k, ((x, y), height) in enumerate(zip(polygon, heights, strict=True)):
        (last_x, last_y), last = polygon[k - 1], heights[k - 1]
        if (height > 0) != (last > 0):
            t = last / (last - height)
            crossings.append((last_x + t * (x - last_x), last_y + t * (y - last_y)))
            kept.append(crossings[-1])
        if height > 0:
            kept.append((x, y))
    return kept, crossings


def clip_segments(ends: Array, low: float, high: float) -> Array:
    """The parts of segments, shape (n, 4), that lie in the square from ``low`` to ``high``."""
    flip = np.abs(ends[:, :2]).max(axis=1) > np.abs(ends[:, 2:]).max(axis=1)
    ends = np.where(flip[:, None], np.roll(ends, 2, axis=1), ends)  # measure from the nearer end
    start, along = ends[:, :2], ends[:, 2:] - ends[:, :2]
    safe = np.where(np.abs(along) < 1e-12, 1e-12, along)
    walls = (low - start) / safe, (high - start) / safe
    enter = np.maximum(np.minimum(*walls).max(axis=1), 0)[:, None]
    leave = np.minimum(np.maximum(*walls).min(axis=1), 1)[:, None]
    return np.hstack([start + enter * along, start + leave * along])[(enter < leave)[:, 0]]
