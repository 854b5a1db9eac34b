"""A stump: its two sides, and the weighted error of every threshold."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.wording import Precise
from algorithms.ensembles.stump import Stump
from explorer.scenes.ensembles.plane import mistakes
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Viewport, extent_of, fit
from explorer.scenes.marks import Boxes, Dots, Line, Mark, Path, Text, Tone
from explorer.scenes.regions import outline, regions
from explorer.scenes.tables import text_width
from explorer.scenes.view import Chart, Cue, Look, View
from explorer.scenes.workings import MOST_MARKS, picture, predictions

_MOST_THRESHOLDS = 400


def rule(frame: Frame, stump: Stump) -> str:
    if stump.threshold == np.inf:
        return frame.say(N_("always {label:class}"), label=stump.classes[stump.below])
    return frame.say(
        N_("{below:class} if {feature:feature} ≤ {threshold}"),
        below=stump.classes[stump.below],
        feature=stump.feature,
        threshold=Precise.within(stump.threshold, stump.gap),
    )


def cut_line(feature: int, threshold: float, viewport: Viewport, **style: Any) -> list[Mark]:
    centre = viewport.centre
    return [Line(np.eye(2)[feature], centre[feature] - threshold, centre, **style)]


@outline.register
def _outline(stump: Stump, viewport: Viewport, **style: Any) -> list[Mark]:
    if stump.threshold == np.inf:
        return []
    return cut_line(stump.feature, stump.threshold, viewport, **style)


@regions.register
def _regions(stump: Stump, viewport: Viewport, tones: Sequence[Tone]) -> list[Mark]:
    sides = (stump.below, stump.above)[: 1 + (stump.threshold < np.inf)]
    return [
        Boxes(box.reshape(1, 4), 0.15, width=0, tone=tones[side])
        for box, side in zip(stump.boxes, sides, strict=False)
    ] + outline(stump, viewport, width=2, label=_("cut"))


def _clear_place(
    stump: Stump, xy: Array, text: str, viewport: Viewport
) -> tuple[Array, tuple[int, int]]:
    """The end and side of the cut where its label hides the fewest points."""
    half = viewport.pixel * (0.55 * text_width(text) + 10, 15)

    def place(side: tuple[int, int]) -> tuple[Array, tuple[int, int]]:
        at = viewport.at(0.5 - 0.48 * side[0], 0.5 - 0.47 * side[1])
        at[stump.feature] = stump.threshold
        return at, side

    def hidden(at: Array, side: tuple[int, int]) -> int:
        return int((np.abs(xy - at - half * side) < half).all(axis=1).sum())

    places = map(place, ((1, -1), (1, 1), (-1, -1), (-1, 1)))
    return min(places, key=lambda place: hidden(*place))


@picture.register
def _picture(stump: Stump, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    marks = predictions(frame, viewport) + mistakes(frame)
    if stump.threshold < np.inf:
        text = frame.say(
            N_("{rule}:  ε = {error}"), rule=rule(frame, stump), error=frame.values["error"]
        )
        at, side = _clear_place(stump, frame.X[:MOST_MARKS], text, viewport)
        marks.append(Text(at, text, side, 5, boxed=True, bold=True, tone="accent", front=True))
    return marks


def sweep_chart(
    frame: Frame, look: Look, scores: Array, name: str, level: tuple[float, str]
) -> Chart:
    """A score for each of the step's ``thresholds``, with a dashed ``level`` to compare it with."""
    feature, thresholds = frame.values["feature"], frame.detail["thresholds"]
    best = int(np.abs(thresholds - frame.values["threshold"]).argmin())
    kept = np.union1d(np.linspace(0, len(scores) - 1, _MOST_THRESHOLDS).astype(int), [best])
    curve = np.column_stack([thresholds, scores])[kept]
    chosen = curve[(kept == best) & np.isfinite(frame.values["threshold"])]

    def draw(viewport: Viewport) -> list[Mark]:
        cued = curve[[look.cue.value] if look.cue and look.cue.value is not None else []]
        return [
            viewport.level(level[0], tone="soft", dashed=True, label=level[1]),
            Path(curve, tone="second", width=1.5, label=_("a cut here")),
            Dots(curve[: len(curve) if len(curve) <= 60 else 0], 5, tone="second"),
            Dots(cued, 13, "ring"),
            Dots(chosen, 10, tone="accent", label=_("best")),
        ]

    def hover(where: Array, _viewport: Viewport) -> Cue:
        k = int(np.abs(curve[:, 0] - where[0]).argmin())
        at, score = curve[k].tolist()
        text = frame.say(
            N_("{f:feature} = {at}:  {name} {score}"), f=feature, at=at, name=name, score=score
        )
        return Cue(text, lambda plane: cut_line(feature, at, plane, width=2, dashed=True), k)

    heights = np.append(curve[:, 1], [0, level[0]])
    bounds = (*fit(curve)[:2], *extent_of(heights))
    axes = frame.problem.names.feature(feature), name
    return Chart(bounds, draw, axes, legend_rows=1, hover=hover)


class StumpErrors(View):
    title = N_("Thresholds")
    rank = 18
    shows = Stump

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        if "threshold" not in frame.values:
            raise Unavailable(_("Step to a sweep to see every threshold's weighted error."))
        guessing = 1 - 1 / len(frame.member.classes), _("guessing")
        return [sweep_chart(frame, look, frame.detail["errors"], _("weighted error"), guessing)]


VIEWS = [StumpErrors()]
