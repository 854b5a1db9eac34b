"""The numbers along a chart's edge."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg

from algorithms.core.wording import Precise, number
from explorer.scenes.tables import clipped
from explorer.ui import theme

_TICKS = 11
"""The size of the axes' numbers."""
_OVERHANG = 12


class Axis(pg.AxisItem):
    """One level of ticks, each with a number that tells it from its neighbours."""

    def __init__(self, side: str, box: pg.ViewBox) -> None:
        super().__init__(side, linkView=box, maxTickLength=4)
        self.log = self.whole = self.percent = False
        self.categories: Sequence[str] = ()
        self.setStyle(
            tickFont=theme.font(_TICKS),
            hideOverlappingLabels=_OVERHANG,
            tickAlpha=255,
            tickTextOffset=3,
        )

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        widest = 0 if self.orientation == "left" else self.widest(low, high)
        room = 26 + widest if widest else 34
        least = max(abs(high - low) * max(room / max(size, 1), 1 / 11), self.whole, 1e-200)
        power = 10 ** np.floor(np.log10(least))
        rounds = power * np.array([0.2, 0.5, 1, 2, 5, 10])
        spacing = rounds[rounds >= least][0]
        # One number alone gives no scale, so a short axis takes them closer together.
        closer = rounds[(rounds < spacing) & (rounds >= max(0.4 * least, self.whole))]
        # A number that overhangs the end is not drawn, so it does not count.
        high -= max(0, widest / 2 - _OVERHANG) * (high - low) / max(size, 1)
        if np.floor(high / spacing) <= np.ceil(low / spacing) and len(closer):
            spacing = closer[-1]
        return [(float(spacing), 0)]

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        """On a logarithmic axis they are round numbers too, not round logarithms."""
        spacing = self.tickSpacing(low, high, size)[0][0]
        if not self.log or spacing >= 1 or max(-low, high) > 300:
            return super().tickValues(low, high, size)
        leading = (1, 3) if spacing > 0.3 else (1, 2, 5) if spacing > 0.1 else (1, 1.5, 2, 3, 5, 7)
        ticks = np.add.outer(np.arange(np.floor(low), high + 1), np.log10(leading)).ravel()
        if len(ticks := ticks[(ticks >= low) & (ticks <= high)]) < 2:
            return super().tickValues(low, high, size)
        return [(spacing, ticks.tolist())]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self.categories:
            names = dict(enumerate(self.categories))
            return [clipped(names.get(round(value), ""), 70) for value in values]
        times, sign = (100, "%") if self.percent else (1, "")
        if self.log:
            return [number(times * 10**value, 2) + sign for value in values]
        exact = (Precise.within(times * v, times * spacing) for v in values)
        return [number(v if abs(v) > times * spacing * 1e-6 else 0) + sign for v in exact]

    def widest(self, low: float, high: float) -> int:
        """About the width of the longest number on such an axis."""
        spacing = 10 ** np.floor(np.log10((high - low) / 11))
        ends = [round(end / spacing) * spacing + k * spacing for end in (low, high) for k in (0, 1)]
        return 7 * max(3, *map(len, self.tickStrings(ends, 1, spacing))) + 6 * self.percent
