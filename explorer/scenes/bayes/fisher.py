"""Fisher's ratio as the line is turned by hand, and the classes as they fall on it."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.bayes.lda_model import DiscriminantModel
from algorithms.bayes.moments import per
from algorithms.core.arrays import Array, drawn_from
from algorithms.core.i18n import N_, _
from algorithms.core.wording import number
from explorer.scenes.bayes.common import asked
from explorer.scenes.bayes.lda import class_shapes, line_marks, reached, tip
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport, extent_of, fit, heading
from explorer.scenes.marks import Boxes, Dots, Line, Mark, Path, Segments, Text, Tone
from explorer.scenes.regions import regions
from explorer.scenes.view import Action, Chart, Cue, Draw, Handle, Look, MemberView
from explorer.scenes.wishes import Choose
from explorer.scenes.workings import point_size

_BINS = 36
_MOST_POINTS = 3000


def _angle(w: Array) -> float:
    return math.degrees(math.atan2(w[1], w[0]))


def _turned(frame: Frame, look: Look) -> Array | None:
    """The user's own direction."""
    angle = look.numbers("angle")
    return None if angle is None or frame.data.features != 2 else heading(angle)


def _direction(frame: Frame, look: Look) -> Array:
    """The user's, or the step's, or before the run has one, the first feature's axis."""
    for w in (_turned(frame, look), frame.detail.get("direction")):
        if w is not None and w.any():
            return w
    return np.eye(1, frame.data.features)[0]


def _some_rows(frame: Frame) -> Array:
    draw = partial(drawn_from, frame.data.active, _MOST_POINTS)
    return frame.once_a_run("fisher rows", frame.step.path, draw)


def _ratio_chart(frame: Frame, look: Look) -> Chart:
    scatters, w = frame.member.scatters, _direction(frame, look)
    best = _angle(np.vstack([scatters.best(), w])[0]) % 180
    angles = np.sort(np.append(np.linspace(0, 180, 181), best))
    ratios, now = scatters.ratio(heading(angles)), (_angle(w) % 180, float(scatters.ratio(w)))
    top = float(ratios.max()) or 1.0
    tone: Tone = "accent" if _turned(frame, look) is None else "second"
    marks: list[Mark] = [Path(np.column_stack([angles, ratios]), width=1.6)]
    if reached(frame, "solve"):
        said = frame.say(N_("best {ratio}"), ratio=ratios.max())
        marks.append(Text((best, ratios.max()), said, (0, 1), 5, scale=0.9, tone="soft"))
    marks += [
        Segments(np.array([[now[0], 0, *now]]), tone=tone, key="stem"),
        Dots(np.array([now]), 10, tone=tone, key="ratio"),
    ]

    def hover(at: Array, _viewport: Viewport) -> Cue:
        across = Line(heading(at[0] + 90), 0.0, scatters.moments.centre, tone="second", dashed=True)
        return Cue(
            f"{at[0]:.0f}°: J = {number(float(scatters.ratio(heading(at[0]))))}",
            lambda _view: [across],
        )

    apart, spread = map(float, scatters.terms(w))
    title = f"J = {number(apart)} / {number(spread)} = {number(now[1])}"
    if _turned(frame, look) is not None:
        rows = _some_rows(frame)
        wrong = (
            frame.member.along(w).predict(frame.X[rows]) != frame.data.classes[frame.data.y[rows]]
        )
        said = N_("{wrong} of {count} wrong; {ratio}")
        title = frame.say(said, wrong=int(wrong.sum()), count=len(rows), ratio=title)
    return Chart(
        (-3, 183, 0, 1.38 * top),
        lambda _viewport: marks,
        (_("angle of w in degrees"), "J"),
        frame.captioned(title),
        hint=_("Drag along the curve to turn w."),
        hover=hover,
        press=lambda at, _viewport: Choose({"angle": round(float(np.clip(at[0], 0, 180)), 1)}),
        place=(0, 0, 1, 0.58),
    )


def _histogram(frame: Frame, look: Look) -> Chart:
    model: DiscriminantModel = frame.member
    w, rows = _direction(frame, look), _some_rows(frame)
    z, y = frame.X[rows] @ w, frame.data.y[rows]
    low, high = extent_of(z, 0.04)
    edges = np.linspace(low, high, _BINS + 1)
    bins = np.clip(((z - low) / (high - low) * _BINS).astype(int), 0, _BINS - 1)
    counts = np.bincount(y * _BINS + bins, frame.data.weights[rows], len(frame.tones) * _BINS)
    top, marks = 1.25 * float(counts.max()), list[Mark]()
    for k, (heights, tone) in enumerate(zip(counts.reshape(-1, _BINS), frame.tones, strict=True)):
        bars = np.column_stack([edges[:-1], edges[1:], np.zeros(_BINS), heights])
        marks.append(Boxes(bars, 0.55, width=0, tone=tone, key=f"bars {k}"))
        marks.append(
            Dots(
                np.array([[model.centers[k] @ w, 0.9 * top]]),
                10,
                "plus",
                tone=tone,
                key=f"mean {k}",
            )
        )
    if (
        "cut" in frame.values
        and frame.step.kind not in ("solve", "project")
        and _turned(frame, look) is None
    ):
        marks.append(
            Segments(np.array([[frame.values["cut"], 0, frame.values["cut"], top]]), width=2)
        )
    if (sample := asked(frame, look)).chosen:
        marks.append(
            Segments(
                np.array([[sample.row @ w, 0, sample.row @ w, top]]), tone="second", dashed=True
            )
        )

    def hover(at: Array, _viewport: Viewport) -> Cue:
        inside = rows[bins == int((at[0] - low) / (high - low) * _BINS)]
        return Cue(frame.say("{count:points}", count=len(inside)), rows=inside)

    name = (
        _("the points on the line, z = wᵀx")
        if len(rows) == len(frame.data.active)
        else _("a sample of the points on the line, z = wᵀx")
    )
    title = frame.captioned(f"J = {number(float(model.scatters.ratio(w)))}")
    return Chart((low, high, 0, top), lambda _viewport: marks, (name, ""), title, hover=hover)


def _projection(frame: Frame, look: Look) -> Chart:
    """The points on the two best directions, where the shared Gaussian is a circle."""
    model = replace(frame.member, kept=2)
    rows = _some_rows(frame)
    places, y = model.transform(frame.X[rows]), frame.data.y[rows]
    size = min(point_size(len(rows)), 7)
    marks: list[Mark] = [
        Dots(places[y == k], size, tone=tone) for k, tone in enumerate(frame.tones)
    ]
    marks.append(Dots(model.transform(model.centers), 13, "plus", label=_("class mean")))
    if (sample := asked(frame, look)).chosen:
        marks.append(
            Dots(
                model.transform(sample.X.codes),
                15,
                "plus",
                tone="second",
                label=_("the point asked about"),
            )
        )

    def hover(at: Array, viewport: Viewport) -> Cue | None:
        if (k := viewport.nearest(places, at)) is None:
            return None
        return Cue(frame.say(N_("row {row:row}"), row=rows[k]), rows=rows[[k]])

    shares = per(model.ratios, model.ratios.sum())
    across, up = (
        frame.say(name, share=share)
        for name, share in zip(("z₁: {share:percent}", "z₂: {share:percent}"), shares, strict=False)
    )
    title = frame.captioned(_("The two best directions, with their shares of Σλ"))
    return Chart(
        fit(places),
        lambda _viewport: marks,
        (across, up),
        title,
        equal=1,
        legend_rows=1,
        hover=hover,
    )


class Fisher(MemberView):
    title = N_("Fisher ratio")
    rank = 10
    shows = DiscriminantModel

    def controls(self, frame: Frame, look: Look) -> list[Action]:
        if frame.data.features != 2:
            return []
        back = None if _turned(frame, look) is None else lambda: Choose({"angle": None})
        return [Action("let go", _("Back to the learner's line"), back)]

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        frame = frame.nearest_member()
        if frame.data.features == 2:
            below = replace(_histogram(frame, look), title="", place=(0, 0.58, 1, 0.42))
            return [_ratio_chart(frame, look), below]
        return [(_projection if len(frame.member.directions) > 1 else _histogram)(frame, look)]

    def plane(self, frame: Frame, look: Look) -> Draw | None:
        if (w := _turned(frame, look)) is None or not isinstance(frame.member, self.shows):
            return None
        count, model = len(frame.tones), frame.member.along(w)
        return lambda viewport: [
            *regions(model, viewport, frame.tones),
            *line_marks(frame, w, 1.0, "second"),
            *class_shapes(frame, count, count),
        ]

    def handles(self, frame: Frame, look: Look) -> list[Handle]:
        drawn = reached(frame, "guess") or _turned(frame, look) is not None
        if not (drawn and isinstance(frame.member, self.shows)):
            return []
        centre = frame.member.scatters.moments.centre
        at = tip(frame, _direction(frame, look))
        return [
            Handle(
                at, lambda to: Choose({"angle": round(_angle(to - centre), 1)}), _("drag to turn w")
            )
        ]


VIEWS = [Fisher()]
