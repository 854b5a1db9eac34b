"""The margin by hand: the user drags a line, and sees how it compares with the optimum."""

import math
from functools import cached_property, partial

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.hyperplane import Hyperplane
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job
from algorithms.core.step import Step
from algorithms.kernel.duality import best_scale
from algorithms.kernel.svm import SVM
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Viewport
from explorer.scenes.kernel.support import draws_on_plane, slack_lines, trained
from explorer.scenes.marks import Band, Boxes, Dots, Mark, Segments, Text, Tone
from explorer.scenes.regions import halves, level_line
from explorer.scenes.view import Action, Chart, Control, Cue, Draw, Handle, Look, Option, View
from explorer.scenes.wishes import Choose
from explorer.scenes.workings import MOST_MARKS, asked_row, sides, spotlight, thinned


class Attempt:
    """A line, with the margin that suits it best. ``unit`` gives signed distances from it."""

    def __init__(self, frame: Frame, unit: Hyperplane, hard: bool) -> None:
        self.rows, self.hard = frame.data.active, hard
        self.signs, self.box = frame.data.signs[self.rows], frame.member.basis.box[self.rows]
        self.unit, self.distances = unit, self.signs * unit.at(frame.X[self.rows])
        self.wrong = self.rows[self.distances <= 0]

    @classmethod
    def through(cls, frame: Frame, ends: Array, hard: bool) -> "Attempt":
        """Facing whichever way suits the points better."""
        along = ends[1] - ends[0]
        normal = np.array([along[1], -along[0]]) / np.hypot(*along)
        both = (cls(frame, Hyperplane(side * normal, 0.0, ends[0]), hard) for side in (1, -1))
        return min(both, key=lambda line: len(line.wrong) if hard else line.cost)

    @cached_property
    def norm(self) -> float:
        """‖w‖, or 0 where the line has no margin."""
        if self.hard:
            return 0.0 if len(self.wrong) else 1 / float(self.distances.min())
        return best_scale(self.distances, self.box)

    @property
    def width(self) -> float:
        return 2 / self.norm if self.norm else 0.0

    @property
    def penalty(self) -> float:
        return float(self.box @ np.maximum(0, 1 - self.norm * self.distances))

    @property
    def cost(self) -> float:
        return self.norm**2 / 2 + self.penalty


def _optima(frame: Frame) -> dict[str, Step]:
    """The last step of a run for each goal that has a solution."""
    learner, data = frame.learner, frame.data
    assert isinstance(learner, SVM)

    def work() -> Job[dict[str, Step]]:
        found = {}
        for goal, C in (("hard", math.inf), ("soft", learner.C))[: 1 + (learner.C < math.inf)]:
            last = yield from trained(learner.replace(C=C, tol=1e-6, max_iter=20_000), data)
            if last.kind != "diverged" and last.model.coef.any():
                found[goal] = last
        return found

    if not (found := frame.slowly(f"optima {frame.step.path}", None, work)):
        raise Unavailable(_("No line has a margin on these points. Move some, or lower C."))
    return found


def _direction(plane: Hyperplane) -> Hyperplane:
    norm = float(np.hypot(*plane.coef))
    return Hyperplane(plane.coef / norm, plane.offset / norm, plane.origin)


def _ends(frame: Frame, unit: Hyperplane, turn: float = 0.0) -> Array:
    """Two places on a line near the middle of the points, after turning it about that middle."""
    low, high = frame.data.extent
    middle = (low + high) / 2
    angle = math.atan2(unit.coef[0], -unit.coef[1]) + turn
    along = np.array([math.cos(angle), math.sin(angle)])
    reach = 0.3 * float(np.abs(along) @ (high - low)) or 0.3 * float((high - low).max())
    return middle - unit.at(middle) * unit.coef + reach * np.array([-along, along])


def _placing(frame: Frame, ends: Array) -> Choose:
    """Kept in the plane's own units, so that standardising does not move it."""
    mean, scale = frame.units or (0, 1)
    return Choose({"line": tuple(map(tuple, (ends * scale + mean).tolist()))})


def _bars(frame: Frame, yours: Attempt, best: Attempt, name: str) -> Chart:
    top = (best.width if yours.hard else yours.cost) or 1.0
    marks: list[Mark] = []
    lines: list[tuple[Attempt, str, Tone]] = [
        (yours, _("your line"), "accent"),
        (best, name, "ink"),
    ]
    for height, (line, label, tone) in zip((1.0, 0.0), lines, strict=True):
        if not line.hard:
            parts = [line.norm**2 / 2, line.cost]
            said = frame.say("{a} + {b} = {sum}", a=parts[0], b=line.penalty, sum=line.cost)
        elif len(line.wrong):
            parts = [0.0, 0.0]
            said = frame.say(N_("none: {wrong:points} on the wrong side"), wrong=len(line.wrong))
        else:
            parts = [line.width] * 2
            said = frame.say("2 × {least} = {width}", least=line.width / 2, width=line.width)
        corners = np.array([[0, part / top, height + 0.1, height + 0.4] for part in parts])
        marks += [
            Boxes(corners, 0.5, width=0, tone=tone),
            Text((0, height + 0.68), label, (1, 0), tone=tone, bold=True),
            Text((1, height + 0.68), said, (-1, 0)),
        ]
    title = (
        _("Width 2/||w||: wider is better") if yours.hard else _("½||w||² + C Σξ: lower is better")
    )
    return Chart(
        (-0.01, 1.01, 0, 2), lambda _v: marks, None, frame.captioned(title), place=(0, 0, 1, 0.48)
    )


def _strip(frame: Frame, look: Look, line: Attempt) -> Chart:
    """The points seen along the line, so that the margin is a gap between the classes."""
    rows, _label = thinned(line.rows, "")
    heights = frame.data.y + 0.5 * (np.arange(len(frame.X)) * 0.618 % 1 - 0.5)
    every = np.column_stack([line.unit.at(frame.X), heights])
    reach, half = 1.08 * float(np.abs(every[line.rows, 0]).max()) or 1.0, line.width / 2
    asked = asked_row(frame, look)
    marks: list[Mark] = [
        Boxes(np.array([[-half, half, -1, 2]]), 0.13, width=0, tone="accent"),
        Segments(np.array([[0.0, -1, 0, 2]]), tone="accent", width=2),
        *(Dots(every[rows[frame.data.y[rows] == k]], 7, tone=t) for k, t in enumerate(frame.tones)),
        Dots(every[[] if asked is None else [asked]], 16, "halo", tone="second"),
    ]

    def hover(at: Array, viewport: Viewport) -> Cue | None:
        if (k := viewport.nearest(every[rows], at)) is None:
            return None
        return Cue(frame.say(N_("distance {distance}"), distance=every[rows[k], 0]), rows=rows[[k]])

    axes = _("distance from your line, (w·x + b)/||w||"), ""
    return Chart(
        (-reach, reach, -0.5, 1.5), lambda _v: marks, axes, hover=hover, place=(0, 0.48, 1, 0.52)
    )


def _on_plane(frame: Frame, yours: Attempt, best: Attempt, name: str, view: Viewport) -> list[Mark]:
    cells, line = halves(
        yours.unit, view, frame.tones, tone="accent", width=2.5, label=_("your line")
    )
    marks, unit, half = [cells], yours.unit, yours.width / 2
    if half:
        middle = level_line(unit, view)
        marks.append(
            Band(
                middle.normal / half, middle.offset / half, middle.origin, tone="paper", opacity=0.7
            )
        )
        marks += [
            level_line(unit, view, side * half, tone="accent", dashed=True, label=_("your margin"))
            for side in (-1, 1)
        ]
    marks.append(level_line(best.unit, view, tone="soft", width=1.5, label=name))
    marks += [
        level_line(
            best.unit, view, side * best.width / 2, tone="soft", dashed=True, label=_("its margin")
        )
        for side in (-1, 1)
    ]
    X, gaps = frame.X[yours.rows], half - yours.distances
    if not yours.hard:
        moved = X + (gaps * yours.signs)[:, None] * unit.coef
        marks += slack_lines(np.hstack([X, moved])[gaps > 1e-6 * half])
    elif len(yours.wrong):
        wrong = frame.X[yours.wrong[:MOST_MARKS]]
        marks.append(Dots(wrong, 19, "ring", tone="accent", label=_("on the wrong side")))
    else:
        near = gaps > -1e-4 * half
        feet = X[near] - unit.at(X[near])[:, None] * unit.coef
        marks.append(Segments(np.hstack([X[near], feet]), tone="accent", width=1.5))
        marks += spotlight(frame, X[near], yours.rows[near], _("nearest point"))
    return [*marks, line, *sides(frame)]


class MarginByHand(View):
    title = N_("Margin")
    rank = 11

    def offers(self, frame: Frame) -> bool:
        return draws_on_plane(frame) and bool(frame.nearest_member().member.plane)

    def _goal(self, frame: Frame) -> Option:
        names = {"hard": _("Hard margin"), "soft": _("Soft margin")}
        return Option("goal", _("What to aim for"), {goal: names[goal] for goal in _optima(frame)})

    def _lines(self, frame: Frame, look: Look) -> tuple[Array, Attempt, Attempt, str]:
        goal = self._goal(frame).chosen(look)
        last = _optima(frame)[goal]
        best = Attempt(frame, _direction(last.model.plane), goal == "hard")
        ends = look.numbers("line", 2, 2)
        ends = None if ends is None else frame.own(ends)
        if ends is None or (ends[0] == ends[1]).all():
            ends = _ends(frame, best.unit, 0.15)
        name = _("optimum") if last.kind == "converged" else _("best found")
        return ends, Attempt.through(frame, ends, goal == "hard"), best, name

    def controls(self, frame: Frame, look: Look) -> list[Control]:
        frame = frame.nearest_member()
        snap = partial(_placing, frame, _ends(frame, self._lines(frame, look)[2].unit))
        return [
            self._goal(frame),
            Action("snap", _("Go to the optimum"), snap),
            Action("reset", _("Reset"), lambda: Choose({"line": None})),
        ]

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        frame = frame.nearest_member()
        _places, yours, best, name = self._lines(frame, look)
        return [_bars(frame, yours, best, name), _strip(frame, look, yours)]

    def plane(self, frame: Frame, look: Look) -> Draw:
        frame = frame.nearest_member()
        return partial(_on_plane, frame, *self._lines(frame, look)[1:])

    def handles(self, frame: Frame, look: Look) -> list[Handle]:
        frame = frame.nearest_member()
        first, second = ends = self._lines(frame, look)[0]
        middle = ends.mean(axis=0)

        def put(*places: Array) -> Choose | None:
            return _placing(frame, np.array(places)) if (places[0] != places[1]).any() else None

        return [
            Handle(first, lambda at: put(at, second), _("drag to turn or slide")),
            Handle(second, lambda at: put(first, at), ""),
            Handle(middle, lambda at: put(*(ends + at - middle)), ""),
        ]


VIEWS = [MarginByHand()]
