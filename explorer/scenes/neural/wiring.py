"""Where a diagram's neurons and links lie, in pixels with y negative downwards."""

from functools import lru_cache

import numpy as np

from algorithms.core.arrays import Array
from algorithms.neural.layers import Layout

HEADER, LINE = 26, 14
LEAST_GAP = 58
_LEAST_PITCH, _MOST_PITCH, _MOST_SHOWN, _LARGEST = 17, 230, 16, 76


class Wiring:
    """A layer with more neurons than fit shows its first few, and a count of the rest."""

    def __init__(
        self, layout: Layout, width: float, height: float, margins: tuple[float, float]
    ) -> None:
        room = max(height - HEADER - 8, 2 * _LEAST_PITCH)
        slots = np.minimum(layout.sizes, min(_MOST_SHOWN, int(room // _LEAST_PITCH)))
        self.shown: list[int] = (slots - (slots < layout.sizes)).tolist()
        pitches = np.minimum(room / slots, _MOST_PITCH)
        across = width - sum(margins)
        self.lines = (
            3 if pitches.min() >= 120 and across / len(slots) > 130 else int(pitches.min() >= 40)
        )
        """How many lines of numbers fit under a neuron."""
        under = LINE * (self.lines + (self.lines > 1))
        sides = np.minimum(pitches - under - 4, min(0.42 * across / len(slots), _LARGEST))
        self.sides: Array = 2 * (np.minimum(sides, 1.6 * sides.min()) // 2)
        self.xs = np.rint(
            np.linspace(
                margins[0] + self.sides[0] / 2, width - margins[1] - self.sides[-1] / 2, len(slots)
            )
        )
        middle = -HEADER - 3 - room / 2 + LINE * (self.lines > 0) * max(1, self.lines - 1) / 2
        self.ys = [
            np.rint(middle - pitch * (np.arange(n) - (n - 1) / 2))
            for n, pitch in zip(slots, pitches, strict=True)
        ]

        layer, to, source = layout.links.T
        shown = np.array(self.shown)
        self.links = np.flatnonzero(
            (source >= 0) & (to < shown[layer]) & (source < shown[layer - 1])
        )
        """The weights that are drawn, by their place in the flat vector."""
        self.biases = np.flatnonzero((source < 0) & (to < shown[layer]))
        heights = np.array([np.pad(ys, (0, slots.max() - len(ys))) for ys in self.ys])
        left, right = self.xs - self.sides / 2, self.xs + self.sides / 2
        k, j, i = layout.links[self.links].T
        self.ends = np.column_stack([right[k - 1], heights[k - 1, i], left[k], heights[k, j]])
        k, j, _bias = layout.links[self.biases].T
        self.corners = np.column_stack([left[k], heights[k, j] + self.sides[k] / 2])
        """Where each bias is drawn."""

    def boxes(self, layer: int) -> Array:
        ys, x, half = self.ys[layer][: self.shown[layer]], self.xs[layer], self.sides[layer] / 2
        return np.column_stack(np.broadcast_arrays(x - half, x + half, ys - half, ys + half))

    def along(self, share: Array | float) -> Array:
        """A point on each link."""
        return self.ends[:, :2] + np.reshape(share, (-1, 1)) * (self.ends[:, 2:] - self.ends[:, :2])

    def buttons(self) -> list[tuple[Array, int, int]]:
        """Above each hidden layer: a place, the layer, and how many neurons a click there adds."""
        return [
            (np.array([x + 18 * more, -HEADER / 2]), layer, more)
            for layer, x in enumerate(self.xs[1:-1], 1)
            for more in (-1, 1)
        ]

    def button_at(self, at: Array) -> tuple[int, int] | None:
        return next(
            ((k, more) for xy, k, more in self.buttons() if np.abs(xy - at).max() <= 9), None
        )

    def neuron_at(self, at: Array) -> tuple[int, int] | None:
        layer = int(np.abs(self.xs - at[0]).argmin())
        apart = np.abs(self.ys[layer][: self.shown[layer]] - at[1])
        inside = max(apart.min(), abs(self.xs[layer] - at[0])) <= self.sides[layer] / 2
        return (layer, int(apart.argmin())) if inside else None

    def weight_at(self, at: Array) -> int | None:
        """The bias or link under the pointer."""
        if (apart := np.abs(self.corners - at).max(axis=1)).min() <= 5:
            return int(self.biases[apart.argmin()])
        if self.neuron_at(at):
            return None
        run = self.ends[:, 2:] - self.ends[:, :2]
        share = ((at - self.ends[:, :2]) * run).sum(axis=1) / np.square(run).sum(axis=1)
        apart = np.hypot(*(self.along(np.clip(share, 0, 1)) - at).T)
        return int(self.links[apart.argmin()]) if apart.min() <= 5 else None


wiring_of = lru_cache(4)(Wiring)
