"""The array type, grids, and the read-only views that keep recorded history from changing."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Rows = TypeVar("Rows", Array, list[int])

_LONG = 2500
_CACHED = 50_000
"""So many numbers stay in the processor's cache."""


def read_only(values: ArrayLike) -> Array:
    if isinstance(values, np.ndarray) and not values.flags.writeable:
        return values
    view = np.asarray(values).view()
    view.setflags(write=False)
    return view


def blocks(table: Array, least: int = 1) -> list[slice]:
    """Its rows, in parts that fit in the cache. An empty table has one part."""
    size = max(least, _CACHED // max(1, table[:1].size))
    return [slice(start, start + size) for start in range(0, max(1, len(table)), size)]


def column_major(table: Array) -> Array:
    """A copy as floats. Turning a large table at one go would read all of it for each column."""
    if table.size <= _CACHED or table.flags.f_contiguous:
        return np.array(table, dtype=float, order="F", ndmin=1)
    copy = np.empty(table.shape, order="F")
    for rows in blocks(table, 64):
        copy[rows] = table[rows]
    return copy


def at_least(values: Array, low: float) -> Array:
    """Overwrites ``values``. Against one number, ``clip`` is slower to start than ``maximum``
    and then more than twice as fast."""
    if values.size < _LONG:
        return np.maximum(values, low, out=values)
    return values.clip(low, np.inf, out=values)


def at_most(values: Array, high: float) -> Array:
    """Likewise."""
    if values.size < _LONG:
        return np.minimum(values, high, out=values)
    return values.clip(-np.inf, high, out=values)


def inner(first: Array, second: Array) -> Array:
    """``first @ second.T``. For a few long rows, separate dot products are four times as fast."""
    return np.vecdot(first[:, None], second) if len(first) * len(second) < 36 else first @ second.T


def grid_cells(xs: Array, ys: Array) -> Array:
    """Every cell of a grid as a row (x, y), running along ``xs`` first."""
    return np.array([np.tile(xs, len(ys)), np.repeat(ys, len(xs))]).T


def grid_sum(across: Array, up: Array) -> Array:
    """``across[..., x] + up[..., y]`` at each cell (y, x). As a product it is the same to the bit,
    and three times as fast as broadcasting."""
    left, right = np.empty((*up.shape, 2)), np.empty((*across.shape[:-1], 2, across.shape[-1]))
    left[..., 1] = right[..., 0, :] = 1
    left[..., 0], right[..., 1, :] = up, across
    return left @ right


def every_nth(rows: Rows, most: int) -> Rows:
    """At most so many, evenly picked."""
    return rows[:: max(1, -(-len(rows) // most))]


def drawn_from(rows: Array, most: int) -> Array:
    """At most so many, picked at random but the same every time."""
    return rows if len(rows) <= most else np.random.default_rng(0).choice(rows, most, replace=False)
