"""The members so far, as thumbnails or a list. A click steps into one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from algorithms import Classifier
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.punctuation import labelled
from algorithms.core.wording import number
from algorithms.ensembles.members import EnsembleLearner
from algorithms.ensembles.model import Boosted, Ensemble, WeightedVote
from algorithms.ensembles.stump import Stump
from algorithms.ensembles.sums import Term
from algorithms.trees.model import Tree
from explorer.scenes.ensembles.plane import correction
from explorer.scenes.ensembles.stump import rule
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Bounds, Viewport, fit
from explorer.scenes.marks import Boxes, Dots, Field, Group, Inset, Mark, Path, Text, Tone
from explorer.scenes.progress import ghost
from explorer.scenes.tables import Cell, Row, table_chart
from explorer.scenes.view import Action, Chart, Control, Cue, Look, Page, View
from explorer.scenes.wishes import Adjust, Seek

_ACROSS = 5
_HEIGHT, _CAPTION, _GAP = 72, 16, 4
_CELLS = 56


class EnsembleView(View):
    kind: type[Ensemble] = Ensemble

    def offers(self, frame: Frame) -> bool:
        outermost = isinstance(frame.training.learner, EnsembleLearner)
        return outermost and isinstance(frame.model, self.kind)


def round_ends(frame: Frame) -> list[int]:
    """The start, and then the step at which each member's turn is over."""
    return frame.timeline.at_level(0, 0, frame.timeline.last)


def step_into(frame: Frame, member: int) -> Seek:
    steps, ends = frame.timeline.steps, round_ends(frame)
    later = range(ends[min(member, len(ends) - 1)], len(steps))
    return Seek(next((k for k in later if steps[k].path[:1] == (member,)), frame.index))


def in_hand(frame: Frame) -> int | None:
    """The member that the step is about."""
    if frame.step.path:
        return frame.step.path[0]
    return frame.values["number"] - 1 if "number" in frame.values else None


def member_cue(frame: Frame, k: int) -> Cue:
    text = frame.say(N_("member {number}: click to step into it"), number=k + 1)
    shown = frame.problem.on_plane and not isinstance(frame.model, Boosted)
    return Cue(text, ghost(frame.model.roster.terms[k].model) if shown else None, ("member", k))


def says(frame: Frame, term: Term, X: Any) -> Cell:
    """What one member makes of one row."""
    rows = frame.model._rows(X)
    if not isinstance(term.model, Classifier):
        return Cell(number(float(term.at(rows).sum())))
    scores = term.model._output(rows)[0]
    label = term.model.classes.tolist()[scores.argmax() if scores.ndim else int(scores > 0)]
    return Cell(str(label), symbol=frame.problem.slots[label])


def _sketch(frame: Frame, model: Any, k: int, bounds: Bounds) -> Inset:
    grid = Viewport(*bounds, 1, 1).grid(_CELLS)
    marks: list[Mark]
    if frame.problem.points.curve:
        xy = np.column_stack([grid.xs, model.predict(grid.xs)])
        marks = [Path(xy, width=1.3)]
        if isinstance(frame.model, Boosted):
            reach = 1.25 * np.abs(xy[:, 1]).max() or 1
            bounds = (*bounds[:2], -reach, reach)
            marks.insert(0, Path(xy[[0, -1]] * (1, 0), tone="faint"))
    elif isinstance(model, Classifier):
        values = model.surface(*grid)
        slots = (values > 0 if values.ndim == 2 else values.argmax(axis=2)).astype(np.uint8)
        marks = [Field(grid, np.ones(slots.shape), frame.tones_of(model.classes), slots, 2.6)]
    else:
        marks = [correction(frame, model, grid, k, 3.5)]
    return Inset(bounds, bounds, marks)


def _extent(frame: Frame) -> Bounds:
    data = frame.whole_data
    xy = np.column_stack([data.X, data.y]) if frame.problem.points.curve else data.X
    return fit(xy[~np.isnan(xy).any(axis=1)], 0.04)


def _gallery(frame: Frame, look: Look) -> Chart:
    model, current, X = frame.model, in_hand(frame), look.sample(frame)
    count = max(model.size, 0 if current is None else current + 1)
    bounds = frame.once_a_run("members' extent", None, lambda: _extent(frame))
    sketches: dict[int, Inset] = frame.once_a_run("members' sketches", None, dict)

    def corners(k: int, viewport: Viewport) -> tuple[float, float, float, float]:
        (row, column), width = divmod(k, _ACROSS), (viewport.width - 10) / _ACROSS
        top = -row * _HEIGHT - _GAP
        return (
            column * width + _GAP,
            (column + 1) * width - _GAP,
            top - _HEIGHT + _CAPTION + _GAP,
            top,
        )

    def thumbnail(k: int, viewport: Viewport) -> list[Mark]:
        left, right, bottom, top = box = corners(k, viewport)
        caption, marks = str(k + 1), list[Mark]()
        if k < model.size:
            term = model.roster.terms[k]
            if k not in sketches:
                sketch = _sketch(frame, term.model, k, bounds)
                sketches[k] = replace(sketch, marks=[Group(sketch.marks, still=True)])
            marks.append(Inset(box, sketches[k].bounds, sketches[k].marks))
            if isinstance(model, WeightedVote):
                caption += f"  α {number(float(np.abs(term.worth).max()), 3)}"
            if X is not None:
                said = says(frame, term, X)
                if said.symbol is None:
                    caption = labelled(caption, said.text)
                else:
                    marks.append(Dots(np.array([[right - 9, top - 9]]), 10, tone=said.symbol))
        text = Text((left, bottom), caption, (1, -1), 1, scale=0.85, tone="soft", loose=True)
        return [*marks, text]

    def page(shown: range, viewport: Viewport) -> Group:
        marks = [mark for k in shown for mark in thumbnail(k, viewport)]
        frames = np.array([corners(k, viewport) for k in shown]).reshape(-1, 4)
        return Group([*marks, Boxes(frames, tone="faint")], still=True)

    def lit(shown: range, viewport: Viewport) -> list[Mark]:
        cued = [k for k in shown if look.cue is not None and look.cue.value == ("member", k)]
        tones: dict[int | None, Tone] = {**dict.fromkeys(cued, "second"), current: "accent"}
        return [
            Boxes(np.array([corners(k, viewport)]), tone=tones[k], width=2)
            for k in shown
            if k in tones
        ]

    def draw(viewport: Viewport) -> list[Mark]:
        first, last = max(0, int(-viewport.y1 // _HEIGHT)), int(-viewport.y0 // _HEIGHT) + 1
        shown = range(first * _ACROSS, min(count, last * _ACROSS))
        key = viewport, count, model.size, look.row, repr(look.probe)
        growing: list[Mark] = []
        if frame.step.path and len(frame.step.path) == 1 and model.size in shown:
            live = frame.once(
                "sketch", None, lambda: _sketch(frame, frame.member, model.size, bounds)
            )
            growing.append(Inset(corners(model.size, viewport), live.bounds, live.marks))
        still = frame.once_a_run("gallery", key, lambda: page(shown, viewport))
        return [*growing, still, *lit(shown, viewport)]

    def under(at: Array, viewport: Viewport) -> int | None:
        column = int(at[0] * _ACROSS // (viewport.width - 10))
        k = int(-at[1] // _HEIGHT) * _ACROSS + column
        return k if 0 <= column < _ACROSS and 0 <= k < model.size else None

    depth = (count - 1) // _ACROSS * _HEIGHT
    return Chart(
        Page(0, depth + _HEIGHT, None if current is None else (depth, depth + _HEIGHT)),
        draw,
        title=_("Each member, with its answer at the probe") if X is not None else "",
        hover=lambda at, view: None if (k := under(at, view)) is None else member_cue(frame, k),
        press=lambda at, view: None if (k := under(at, view)) is None else step_into(frame, k),
    )


def _described(frame: Frame, member: Any) -> str:
    if isinstance(member, Stump):
        return rule(frame, member)
    used = member.feature[member.is_cut] if isinstance(member, Tree) else np.empty(0)
    used = np.array(list(dict.fromkeys(used[used < member.n_features].tolist())))
    return frame.say("{features:feature}", features=used) or "–"


def member_table(frame: Frame, look: Look, columns: dict[str, str]) -> Chart:
    """A row a member. ``columns`` gives the heading of each of the numbers in its ``notes``."""
    model, current, X = frame.model, in_hand(frame), look.sample(frame)
    first = model.roster.terms[0].model
    about = [_("stump")] if isinstance(first, Stump) else [_("cuts on")] * isinstance(first, Tree)

    def figure(name: str, value: float) -> str:
        """Error rates are percentages, but ε stays the fraction that α is worked out from."""
        rate = name.endswith("error") and columns[name] != "ε" and not frame.problem.regression
        return frame.say("{rate:percent}", rate=value) if rate else number(value)

    def row(k: int) -> Row:
        term, notes = model.roster.terms[k], model.roster.notes[k]
        cells = [Cell(str(k + 1), "soft")]
        cells += [Cell(_described(frame, term.model)) for _heading in about]
        cells += [Cell(figure(name, notes[name]) if name in notes else "–") for name in columns]
        cells += [] if X is None else [says(frame, term, X)]
        return Row(cells, "accent" if k == current else None)

    return table_chart(
        ["t", *about, *columns.values(), *[_("says")] * (X is not None)],
        model.size,
        row,
        follow=None if current is None else model.size - 1,
        hover=lambda k, _column: member_cue(frame, k),
        press=lambda k, _column: step_into(frame, k),
    )


def require_members(frame: Frame) -> None:
    if not frame.model.size:
        raise Unavailable(_("Step forward: members appear here as they join."))


class Members(EnsembleView):
    title = N_("Members")
    rank = 8

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        if not (frame.problem.on_plane and frame.step.path):
            require_members(frame)
        if frame.problem.on_plane:
            return [_gallery(frame, look)]
        name = "ε" if isinstance(frame.model, WeightedVote) else _("out of bag")
        own = {"error": name} if "error" in frame.model.roster.notes[0] else {}
        return [member_table(frame, look, own | {"ensemble_error": _("ensemble error")})]

    def controls(self, frame: Frame, look: Look) -> Sequence[Control]:
        step, steps = frame.step, frame.timeline.steps
        if step.kind != "member" or steps[frame.index - 1].path or not step.path[0]:
            return []
        wish = partial(Adjust, {"inspect": step.path[0] + 1})
        tip = _("The run is too long to keep the steps inside every member.")
        return [Action("inspect", _("Record this member's steps"), wish, tip)]


VIEWS = [Members()]
