"""Two distributions as bars to drag, and each measure of them as an area."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.wording import number
from algorithms.foundations.information import OUTCOMES, Distributions
from algorithms.foundations.information_steps import unit_after
from explorer.scenes.foundations.drawing import columns, reach, snapped
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport, notch
from explorer.scenes.marks import Boxes, Crowd, Mark, Segments, Text, Tone
from explorer.scenes.rows import centrepiece
from explorer.scenes.view import Chart, Cue, Look, Place, Pull
from explorer.scenes.wishes import Adjust

TRUTH, MODEL = 0, 1


class _Area(NamedTuple):
    """A measure, as rectangles that are p wide."""

    own: str
    """The costs that fill them."""
    other: str
    """The costs that they are compared with."""
    title: str
    axis: str


_ENTROPY = _Area("entropy", "", N_("The area is the entropy: {entropy} {unit}"), "{unit}")
_WASTE = _ENTROPY._replace(
    other="cross_entropy",
    title=N_("Area under the lines: {cross_entropy} = entropy {entropy} + KL {divergence}"),
)
_AREAS = {
    "start": _ENTROPY._replace(title=N_("Each outcome will be as high as it is surprising")),
    "surprise": _ENTROPY._replace(title=N_("The rarer an outcome, the more it tells you")),
    "entropy": _ENTROPY,
    "cross_entropy": _WASTE._replace(
        title=N_("The area under the lines is the cross-entropy: {cross_entropy} {unit}")
    ),
    "codes": _Area(
        "code_p",
        "code_q",
        N_("The areas are the average code lengths: {code_p} and {code_q} bits"),
        N_("bits"),
    ),
    "gini": _Area("gini", "", N_("The area is the Gini index: {gini}"), "1 − p"),
    "error": _Area("error", "", N_("The area is the error: {error}"), N_("guessed wrongly")),
}
_LEGEND = {
    "entropy": "−log p",
    "cross_entropy": "−log q",
    "code_p": N_("code for p"),
    "code_q": N_("code for q"),
}


def with_share(shares: Array, outcome: int, share: float | Array) -> Array:
    """The other outcomes keep their proportions, or if they had nothing share what is left."""
    own = np.arange(len(shares)) == outcome
    rest = np.where(own, 0, shares if shares[~own].any() else 1)
    return np.multiply.outer(share, own) + np.multiply.outer(1 - share, rest / rest.sum())


def lit_outcome(frame: Frame, look: Look) -> int | None:
    if look.cue and isinstance(look.cue.value, int):
        return look.cue.value
    return frame.member.told - 1 if frame.step.kind == "surprise" else None


def _cue(frame: Frame, outcome: int) -> Cue:
    pair: Distributions = frame.member
    text = frame.say(
        "{name}: −{log} p = {own},  −{log} q = {other}",
        name=OUTCOMES[outcome],
        log=frame.values["log"],
        own=pair.costs["entropy"][outcome],
        other=pair.costs["cross_entropy"][outcome],
    )
    return Cue(text, value=outcome)


def _bars(frame: Frame, look: Look, name: str, tone: Tone, title: str, place: Place) -> Chart:
    shares = getattr(frame.member, name)
    xs, lit = np.arange(len(shares)), lit_outcome(frame, look)
    corners = columns(xs - 0.36, xs + 0.36, 0, shares)
    marks: list[Mark] = [
        Boxes(columns(xs - 0.36, xs + 0.36, 0, 1), 0.07, width=0, tone="soft"),
        Boxes(corners, 0.45, width=0, tone=tone, key="bars"),
        Segments(corners[:, [0, 3, 1, 3]], width=3, tone=tone, key="tops"),
        Segments(columns(-0.5, 0, len(xs) - 0.5, 0), tone="faint"),
        Boxes(corners[xs == lit], tone="accent", width=2),
    ]
    for x, share in enumerate(shares.tolist()):
        small = 1 if len(xs) < 7 else 0.85
        marks += [Text((x, share), number(share, 3), (0, 1), 3, scale=small)]
        marks += [Text((x, 0), OUTCOMES[x], (0, -1), 2, bold=True)]

    def under(at: Array) -> int:
        return notch(at, 0, len(xs) - 1)

    def grab(start: Array, _viewport: Viewport) -> Pull:
        def pull(at: Array) -> Adjust:
            moved = with_share(shares, under(start), snapped(at[1], 0, 1))
            hundredths = np.diff(np.rint(100 * moved.cumsum() + 1e-9), prepend=0)
            return Adjust({name: hundredths / 100})

        return pull

    return Chart(
        (-0.5, len(xs) - 0.5, -0.12, 1.12),
        lambda _viewport: marks,
        title=title,
        hint=_("Drag a bar to change its probability."),
        grab=grab,
        hover=lambda at, _viewport: _cue(frame, under(at)),
        place=place,
    )


def _areas(frame: Frame, look: Look) -> Chart:
    pair: Distributions = frame.member
    area, edges, lit = (
        _AREAS.get(frame.step.kind, _WASTE),
        np.append(0, pair.p.cumsum()),
        lit_outcome(frame, look),
    )
    shown = np.flatnonzero(pair.p[: pair.told])
    left, right, own = edges[shown], edges[shown + 1], pair.costs[area.own][shown]
    both = np.array([pair.costs[name] for name in ("entropy", "cross_entropy", area.own)])[
        :, pair.p > 0
    ]
    top = 1.0 if area.own in ("gini", "error") else reach(both[np.isfinite(both)], 4)
    marks: list[Mark] = [
        Boxes(
            columns(left, right, 0, own),
            0.4,
            width=0,
            tone=TRUTH,
            key="own",
            label=_(_LEGEND.get(area.own, "")),
        )
    ]
    highest = own
    if area.other:
        other = np.minimum(pair.costs[area.other][shown], 2 * top)
        highest, more = np.maximum(own, other), other > own
        gaps = columns(left, right, np.minimum(own, other), highest)
        marks += [
            Boxes(gaps[more], 0.3, width=0, tone=MODEL, label=_("wasted by q")),
            Boxes(gaps[~more], 0.65, width=0, tone="paper"),
            Boxes(
                gaps[:0],
                0.1,
                width=1,
                tone=TRUTH,
                label=_("saved by q") if (other < own).any() else "",
            ),
            Segments(
                columns(left, other, right, other),
                tone=MODEL,
                width=2.5,
                key="other",
                label=_(_LEGEND[area.other]),
            ),
        ]
    marks.append(Boxes(columns(left, right, 0, own), tone=TRUTH, key="outlines"))
    marks.append(Boxes(columns(left, right, 0, highest)[shown == lit], tone="accent", width=2))
    texts = [
        Text(((edges[k] + edges[k + 1]) / 2, 0), OUTCOMES[k], (0, 1), 2, bold=True)
        for k in np.flatnonzero(pair.p).tolist()
    ]
    for name, tone in ((area.other, MODEL), (area.own, TRUTH))[not area.other :]:
        for middle, cost in zip((left + right) / 2, pair.costs[name][shown].tolist(), strict=True):
            at = middle, min(cost, 1.04 * top)
            texts.append(Text(at, number(cost), (0, 1), 2, tone=tone, bold=True))
    marks += [
        Segments(columns(edges, 0, edges, top / 25), tone="soft"),
        Crowd(texts, np.empty((0, 2))),
    ]
    return Chart(
        (0, 1, 0, 1.14 * top),
        lambda _viewport: marks,
        (
            _("each outcome is as wide as its probability p"),
            frame.say(area.axis, unit=unit_after(None, frame.model.unit)),
        ),
        frame.say(area.title, **frame.values),
        legend_rows=1,
        hover=lambda at, _viewport: _cue(frame, int(edges[1:-1].searchsorted(at[0]))),
        place=(0, 0.42, 1, 0.58),
    )


@centrepiece.register
def _centrepiece(pair: Distributions, frame: Frame, look: Look) -> list[Chart]:
    return [
        _bars(frame, look, "p", TRUTH, _("The truth p"), (0, 0, 0.5, 0.42)),
        _bars(frame, look, "q", MODEL, _("The model q"), (0.5, 0, 0.5, 0.42)),
        _areas(frame, look),
    ]
