"""Every sub-problem as a small picture, filled in as its turn comes."""

import math

import numpy as np

from algorithms.core.arrays import Array, every_nth
from algorithms.core.i18n import N_, _
from algorithms.core.one_against_rest import Combination, contest
from algorithms.core.wording import subscript
from algorithms.multiclass.reductions import Reduction
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport, fit
from explorer.scenes.marks import Boxes, Dots, Group, Inset, Mark, Text, Tone
from explorer.scenes.progress import ghost
from explorer.scenes.regions import outline
from explorer.scenes.view import Chart, Cue, Look, Option, View
from explorer.scenes.wishes import Seek

_SHOWN, _POINTS = 12, 120
_CAPTION, _GAP, _SYMBOL = 21, 4, 11


def name_of(frame: Frame, k: int) -> str:
    template, fields = contest(frame.model.classes, frame.model.code[:, k])
    return frame.say(template, **fields)


def turn_of(frame: Frame) -> int:
    """The member in training: −1 before the first, and past the last at the end."""
    return (
        frame.step.path[0] if frame.step.path else len(frame.model.members) if frame.index else -1
    )


def last_step(frame: Frame, k: int) -> Seek | None:
    """To the step that finishes a member, once there is one."""
    index = 0
    for _member in range(k + 1):
        index = frame.timeline.after(index, 0)
    return Seek(index) if frame.timeline.steps[index].path[:1] == (k,) else None


def _points(frame: Frame, k: int) -> list[Mark]:
    """Each class in its own colour, filled if it is +1 here and hollow if it is −1."""
    data = frame.whole_data
    rows = every_nth(data.active, _POINTS)
    xy = data.X[rows]
    tones = frame.tones_of(data.classes)
    return [
        Dots(xy[data.y[rows] == c], 6, "solid" if side > 0 else "hollow", tone=tones[c])
        for c, side in enumerate(frame.model.code[:, k].tolist())
        if side
    ]


def _caption(frame: Frame, k: int, start: Array, pixel: float, width: float) -> list[Mark]:
    """The member's name, then the symbols of its +1 and its −1 classes if there is room."""
    column, tones = frame.model.code[:, k], frame.tones_of(frame.model.classes)
    marks: list[Mark] = [Text(start, "f" + subscript(k + 1), (1, 0), bold=True)]
    order = [*np.flatnonzero(column > 0), None, *np.flatnonzero(column < 0)]
    for slot, c in enumerate(order if 22 + _SYMBOL * len(order) <= width else []):
        at = start + np.array([28 + _SYMBOL * slot, 0]) * pixel
        if c is None:
            marks.append(Text(at, ":", tone="soft"))
        else:
            marks.append(Dots(at[None], 8, "solid" if column[c] > 0 else "hollow", tone=tones[c]))
    return marks


class SubProblems(View):
    title = N_("Sub-problems")
    rank = 8

    def offers(self, frame: Frame) -> bool:
        return isinstance(frame.training.learner, Reduction) and frame.problem.on_plane

    def controls(self, frame: Frame, look: Look) -> list[Option]:
        count, pages = len(frame.model.members), {-1: _("Follow the training")}
        for first in range(0, count, _SHOWN):
            said = N_("{first} to {last} of {count}")
            pages[first] = frame.say(
                said, first=first + 1, last=min(first + _SHOWN, count), count=count
            )
        return [Option("page", _("The sub-problems to show"), pages)] * (count > _SHOWN)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        model: Combination = frame.model
        turn, count = turn_of(frame), len(model.members)
        page = next((pages.chosen(look) for pages in self.controls(frame, look)), -1)
        first = min(max(turn, 0), count - 1) // _SHOWN * _SHOWN if page < 0 else page
        shown = range(first, min(first + _SHOWN, count))
        across = (1, 2, 2, 2, 3, 3)[len(shown) - 1] if len(shown) <= 6 else 4
        down = math.ceil(len(shown) / across)
        bounds = fit(np.array(frame.whole_data.extent))

        def tile(k: int, viewport: Viewport) -> list[Mark]:
            (row, column), (dx, dy) = divmod(k - first, across), viewport.pixel
            box = (
                column + _GAP * dx,
                column + 1 - _GAP * dx,
                -row - 1 + _GAP * dy,
                -row - _CAPTION * dy,
            )
            width, height = max((box[1] - box[0]) / dx, 1), max((box[3] - box[2]) / dy, 1)
            view = Viewport(*bounds, width, height)
            marks = _points(frame, k)
            if k <= turn:
                marks += outline(model.members[k], view, width=1.5)
            tone: Tone = "accent" if k == turn else "faint"
            return [
                Inset(box, bounds, marks),
                Boxes(np.array([box]), tone=tone, width=2 if k == turn else 1),
                *_caption(frame, k, np.array([box[0], box[3] + 10 * dy]), dx, width),
            ]

        def draw(viewport: Viewport) -> list[Mark]:
            none = np.empty((0, 2))
            others = frame.once_a_run(
                "sub-problems",
                (turn, viewport, first),
                lambda: Group(
                    [m for k in shown if k != turn for m in tile(k, viewport)], still=True
                ),
            )
            return [
                others,
                *(tile(turn, viewport) if turn in shown else []),
                Dots(none, 7, tone="soft", label="y = +1"),
                Dots(none, 7, "hollow", tone="soft", label="y = −1"),
            ]

        def under(at: Array) -> int | None:
            k = first + across * math.floor(-at[1]) + math.floor(at[0])
            return k if k in shown else None

        def hover(at: Array, _viewport: Viewport) -> Cue | None:
            if (k := under(at)) is None:
                return None
            return Cue(name_of(frame, k), ghost(model.members[k]) if k <= turn else None)

        return [
            Chart(
                (0, across, -down, 0),
                draw,
                hint=_("Click one to go to the end of its training."),
                legend_rows=1,
                hover=hover,
                press=lambda at, _viewport: (
                    None if (k := under(at)) is None else last_step(frame, k)
                ),
            )
        ]


VIEWS = [SubProblems()]
