"""The version space: rectangles on the plane, and the list of its members."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.foundations.hypotheses import Space, Spaces, contains, covers
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Boxes, Mark, Tone
from explorer.scenes.regions import outline, regions
from explorer.scenes.tables import Cell, Row, table_chart
from explorer.scenes.view import Chart, Cue, Look, MemberView
from explorer.scenes.workings import Appearance, appearance, picture, probe_note, spotlight

_EVERYWHERE = np.array([[-np.inf, np.inf] * 2])
_PALE = 0.15


def _corners(boxes: Array) -> Array:
    return boxes.transpose(0, 2, 1).reshape(-1, 4)


def among(boxes: Array, others: Array) -> Array:
    return (contains(others, boxes) & contains(boxes, others).T).sum(axis=0) > 0


def earlier(frame: Frame) -> Space:
    """The space before this step's example."""
    if frame.step.kind not in ("positive", "negative"):
        return frame.member
    return Frame(frame.training, frame.index - 1).member


@outline.register
def _outline(space: Space, viewport: Viewport, **style: Any) -> list[Mark]:
    return [Boxes(_corners(space.chosen), **style)]


@regions.register
def _regions(space: Space, viewport: Viewport, tones: Sequence[Tone]) -> list[Mark]:
    return [
        *_ground(space, space.chosen, space.chosen, tones),
        *_outline(space, viewport, width=2, label=_("boundary")),
    ]


def _ground(
    space: Space, inner: Array, outer: Array, tones: Sequence[Tone], names: Sequence[str] = ("", "")
) -> list[Mark]:
    """Positive within ``inner``, negative beyond ``outer``, and blank between."""
    return [
        Boxes(_EVERYWHERE, _PALE, width=0, tone=tones[1 - space.positive], label=names[0]),
        Boxes(_corners(outer), 1.0, width=0, tone="paper"),
        Boxes(
            _corners(inner),
            2 * _PALE,
            width=0,
            tone=tones[space.positive],
            label=names[1],
            key="inside",
        ),
    ]


@picture.register
def _picture(space: Space, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    if space.n_features != 2:
        return []
    names = _("all say negative"), _("all say positive")
    marks = _ground(space, space.specific, space.general, frame.tones, names)
    veil = min(0.06, 0.3 / len(space.general))  # the more members cover a place, the darker it is
    marks.insert(
        2, Boxes(_corners(space.general), veil, width=0, tone="soft", label=_("they disagree"))
    )
    if (before := earlier(frame)) is not space:
        covered = covers(before.general, frame.X[frame.focus])[:, 0]
        gone = before.general[covered == (frame.step.kind == "negative")]
        marks.append(
            Boxes(
                _corners(gone),
                tone="accent",
                dashed=True,
                opacity=0.6,
                label=_("just ruled out") if len(gone) else "",
            )
        )
    marks += [
        Boxes(
            _corners(space.general),
            tone="second",
            opacity=0.8 if len(space.general) < 20 else 0.35,
            label=_("G, most general"),
        ),
        Boxes(
            _corners(space.specific),
            tone=frame.tones[space.positive],
            width=2,
            key="S",
            label=_("S, most specific"),
        ),
    ]
    if frame.step.kind in ("converged", "member"):
        marks += _outline(space, viewport, width=2.5, label=_("the bias's pick"))
    if len(frame.focus):
        marks += spotlight(frame, frame.X[frame.focus], frame.focus, _("this point"))
    return marks


@appearance.register(Space)
@appearance.register(Spaces)
def _appearance(model: Space | Spaces, frame: Frame) -> Appearance:
    if not (seen := frame.values.get("seen")):
        return Appearance()
    arrived = np.zeros(len(frame.X))
    arrived[frame.member.order[:seen]] = 1
    return Appearance(arrived, _("not seen yet"))


@probe_note.register
def _probe_note(space: Space, frame: Frame, row: Array) -> str:
    name = frame.class_name(int(space.decision_function(row)[0] > 0))
    if space.verdicts(space.coded(row))[0]:
        return frame.say(N_("{name}: all the hypotheses agree"), name=name)
    return frame.say(N_("the hypotheses disagree, and the bias says {name}"), name=name)


def members(space: Space) -> Array:
    """All that can be listed, from the most general down; else only G and S."""
    if space.listed is None:
        return np.concatenate(
            [space.general, space.specific[~among(space.specific, space.general)]]
        )
    tested = np.isfinite(space.listed[:, 0])
    return space.listed[np.lexsort([*~tested.T[::-1], tested.sum(axis=1)])]


def member_cue(space: Space, frame: Frame, box: Array) -> Cue:
    """Lights the hypothesis itself on the plane, or in a table the rows that it covers."""
    rows = space.order[covers(box[None], space.data.X[space.order])[0]]
    text = frame.say(N_("{h} covers {count:rows}"), h=space.written(box[None]), count=len(rows))
    if not frame.problem.on_plane:
        return Cue(text, value=box, rows=rows)
    return Cue(
        text, lambda _viewport: [Boxes(_corners(box[None]), 0.12, tone="accent", width=2)], box
    )


class Hypotheses(MemberView):
    title = N_("Hypotheses")
    rank = 10
    shows = Space

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        sample, frame = look.sample(frame), frame.nearest_member()
        space: Space = frame.member
        boxes = frame.once_a_run("members", space, lambda: members(space))
        says = None if sample is None else covers(boxes, space.coded(sample))[:, 0]
        nothing, extra = not len(space.specific), [_("says")] * (says is not None)

        def verdict(covered: bool) -> list[Cell]:
            position = space.positive if covered else 1 - space.positive
            return [Cell(frame.class_name(position), symbol=frame.tones[position])] * len(extra)

        def row(k: int) -> Row:
            if k == len(boxes):
                cells = [Cell("S", "second", True), *[Cell("∅")] * space.n_features]
                return Row([*cells, *verdict(False)], None if len(space.chosen) else "second")
            box = boxes[k : k + 1]
            sets = [n for n, s in (("G", space.general), ("S", space.specific)) if among(box, s)[0]]
            cells = [Cell(" ".join(sets), "second", True), *map(Cell, space.parts(box[0]))]
            lit: Tone | None = "second" if among(box, space.chosen)[0] else None
            return Row(cells + verdict(says is not None and says[k]), lit)

        title = N_("{count} left; the bias picks the shaded one")
        if space.count is None:
            title = N_("The boundaries G and S; the bias picks the shaded one")
        return [
            table_chart(
                ["", *map(frame.problem.names.feature, range(space.n_features)), *extra],
                len(boxes) + nothing,
                row,
                title=frame.captioned(frame.say(title, count=space.count)),
                hover=lambda k, _column: (
                    member_cue(space, frame, boxes[k]) if k < len(boxes) else None
                ),
            )
        ]


VIEWS = [Hypotheses()]
