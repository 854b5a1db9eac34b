"""How the best weights change with a penalty's parameter."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from algorithms import Model
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.wording import number
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport, extent_of
from explorer.scenes.marks import Dots, Group, Mark, Path, Tone
from explorer.scenes.progress import ghost
from explorer.scenes.tables import clipped
from explorer.scenes.view import Chart, Cue, Look
from explorer.scenes.wishes import Adjust

NAMED = 9
_MOST_LINES = 60


class WeightPath(NamedTuple):
    values: Array
    """The parameter's, in rising order."""
    models: Sequence[Model]
    weights: Array
    lines: Group

    @classmethod
    def of(
        cls,
        values: Array,
        models: Sequence[Model],
        weights: Array,
        names: Sequence[str],
        tones: Sequence[Tone],
    ) -> "WeightPath":
        """``names`` and ``tones`` are for the first few weights."""
        lines = [
            Path(
                np.column_stack([np.log10(values), column]),
                tone=tones[j] if j < len(tones) else "soft",
                width=1.8 if j < len(tones) else 1,
                label=clipped(names[j], 60 if len(names) > 4 else 110) if j < len(names) else "",
            )
            for j, column in enumerate(weights.T[:_MOST_LINES])
        ]
        unnamed_beneath = lines[len(tones) :] + lines[: len(tones)]
        return cls(values, models, weights, Group(unnamed_beneath, still=True))

    def chart(self, frame: Frame, look: Look, name: str, symbol: str, now: Array) -> Chart:
        """``name`` is the learner's parameter, and ``now`` the weights at this step."""
        logs, value = np.log10(self.values), getattr(frame.learner, name)
        here = float(np.log10(np.clip(value, self.values[0], self.values[-1])))

        def draw(viewport: Viewport) -> list[Mark]:
            dots = np.column_stack([np.full(len(now), here), now])[:_MOST_LINES]
            marks = [viewport.level(), self.lines, viewport.upright(here, tone="accent")]
            if look.cue and isinstance(look.cue.value, float):
                marks.append(viewport.upright(look.cue.value, tone="soft", dashed=True))
            return [*marks, Dots(dots, 7, tone="accent", label=_("this step"), key="now")]

        def hover(at: Array, _viewport: Viewport) -> Cue:
            k = int(np.abs(logs - at[0]).argmin())
            text = frame.say(
                "{symbol} = {value}\nw = {w}",
                symbol=symbol,
                value=self.values[k],
                w=self.weights[k],
            )
            return Cue(text, ghost(self.models[k]), float(logs[k]))

        def press(at: Array, _viewport: Viewport) -> Adjust:
            return Adjust({name: float(f"{10 ** np.clip(at[0], -29, 29):.3g}")})

        heights = np.array([self.weights.min(initial=0), self.weights.max(initial=0)])
        low, high = extent_of(heights)
        mine = frame.learner is frame.training.learner
        return Chart(
            (logs[0] - 0.05, logs[-1] + 0.05, low, high),
            draw,
            (symbol, _("best weight")),
            frame.captioned(f"{symbol} = {number(value)}"),
            hint=frame.say(N_("Drag to change {symbol}."), symbol=symbol) * mine,
            log_x=True,
            legend_rows=2,
            hover=hover,
            press=press if mine else None,
        )
