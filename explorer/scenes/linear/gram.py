"""The dual perceptron's Gram matrix, with each point's α beside its row."""

import numpy as np

from algorithms.core.arrays import Array, every_nth
from algorithms.core.i18n import N_, _
from algorithms.core.wording import number
from algorithms.linear.perceptron_dual import DualModel
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Boxes, Mark, Tiles
from explorer.scenes.tables import Cell, Row, table_chart
from explorer.scenes.view import Chart, Cue, Look, MemberView
from explorer.scenes.wishes import Select

_MOST_LISTED = 10
_MOST_SHADED = 100


def _entry(frame: Frame, j: int, i: int) -> Cue:
    value = float(frame.X[j] @ frame.X[i])
    return Cue(
        frame.say("x{j:sub}·x{i:sub} = {value}", j=j, i=i, value=value), rows=np.unique([j, i])
    )


def _table(frame: Frame, look: Look) -> Chart:
    """The footer sums each column, to give that point's score."""
    rows, model, data = frame.data.active, frame.member, frame.data
    gram, current = frame.X[rows] @ frame.X[rows].T, frame.values.get("row")

    def cell(value: float, i: int, bold: bool = False) -> Cell:
        return Cell(number(value), "accent" if i == current else "ink", bold, 0.15 * (i == current))

    def row(k: int) -> Row:
        j = rows[k]
        name = Cell(frame.say("x{j:sub}", j=j), symbol=frame.tones[data.y[j]])
        changed = j == current and frame.step.kind == "update"
        alpha = Cell(number(model.alpha[j]), "accent" if changed else "ink", True)
        cells: list[Cell | str] = [
            name,
            frame.say("{y:sign}", y=data.signs[j]),
            alpha,
            *map(cell, gram[k], rows),
        ]
        return Row(cells, "second" if frame.problem.table_rows(j) == look.row else None)

    terms = (model.alpha * data.signs)[rows, None] * gram
    scores = terms.sum(axis=0) + model.intercept
    scores[np.abs(scores) < 1e-13 * np.abs(terms).sum(axis=0)] = 0
    return table_chart(
        ["", "y", "α", *(frame.say("·x{i:sub}", i=i) for i in rows)],
        len(rows),
        row,
        title=frame.captioned(frame.say("f(xᵢ) = Σ αⱼ yⱼ Gⱼᵢ + b,  b = {b}", b=model.intercept)),
        footer=Row(
            [
                Cell("f(x)", "soft"),
                "",
                "",
                *(cell(s, i, True) for s, i in zip(scores, rows, strict=True)),
            ]
        ),
        hover=lambda k, column: (
            _entry(frame, rows[k], rows[column - 3])
            if column > 2
            else Cue("", rows=rows[k : k + 1])
        ),
        press=lambda k, _column: Select(int(frame.problem.table_rows(rows[k]))),
    )


def _heat_map(frame: Frame, look: Look) -> Chart:
    """In order of class. Of many points, it shows a sample and the step's own."""
    data, alpha = frame.data, frame.member.alpha
    rows = every_nth(data.active, _MOST_SHADED)
    if len(rows) < len(data.active):
        heaviest = frame.member.support[np.argsort(-alpha[frame.member.support])[:20]]
        rows = np.union1d(rows, np.append(heaviest, frame.focus))
    rows = rows[np.argsort(data.y[rows], kind="stable")]
    gram, count, alpha = frame.X[rows] @ frame.X[rows].T, len(rows), alpha[rows]
    tops = 1 - np.arange(count) / count
    lengths = 0.35 * alpha / (alpha.max() or 1)
    bars = np.column_stack([np.full(count, 1.05), 1.05 + lengths, tops - 1 / count, tops])
    marks: list[Mark] = [
        Tiles((0, 1, 0, 1), gram / (np.abs(gram).max() or 1), ("soft", "second")),
        Boxes(np.empty((0, 4)), 0.7, width=0, tone="second", label="xⱼ·xᵢ > 0"),
        Boxes(np.empty((0, 4)), 0.7, width=0, tone="soft", label="xⱼ·xᵢ < 0"),
        Boxes(
            bars, 0.9, width=0, label=frame.say(N_("α, up to {most}"), most=alpha.max()), key="α"
        ),
    ]
    for k, tone in enumerate(frame.tones):
        high, low = (
            tops[data.y[rows] == k][[0, -1]] - (0, 1 / count) if k in data.y[rows] else (0, 0)
        )
        sides = np.array([[-0.04, -0.015, low, high], [1 - high, 1 - low, 1.015, 1.04]])
        marks.append(Boxes(sides, 1.0, width=0, tone=tone))
    for k in np.flatnonzero(rows == frame.values.get("row", -1)).tolist():
        column, line = [1 - tops[k], 1 - tops[k] + 1 / count, 0, 1], [0, 1.42, *bars[k, 2:]]
        lit = np.array([line if frame.step.kind == "update" else column])
        marks.append(
            Boxes(
                lit,
                tone="accent",
                width=1.5,
                label=frame.say(N_("point {row:row}"), row=rows[k]),
                key="lit",
            )
        )
    for k in np.flatnonzero(frame.problem.table_rows(rows) == look.row).tolist():
        marks.append(Boxes(np.array([[0, 1.42, *bars[k, 2:]]]), tone="second", width=1.5))

    def under(at: Array) -> tuple[int, int] | None:
        j, i = int((1 - at[1]) * count // 1), int(at[0] * count // 1)
        return (j, i) if 0 <= j < count and i >= 0 else None

    def hover(at: Array, _viewport: Viewport) -> Cue | None:
        if (cell := under(at)) is None:
            return None
        j, i = cell
        if i < count:
            return _entry(frame, rows[j], rows[i])
        return Cue(frame.say("α{j:sub} = {alpha}", j=rows[j], alpha=alpha[j]), rows=rows[j : j + 1])

    def press(at: Array, _viewport: Viewport) -> Select:
        return Select(int(frame.problem.table_rows(rows[cell[0]])) if (cell := under(at)) else None)

    title = _("By class") if count == len(data.active) else _("A sample, by class")
    return Chart(
        (-0.07, 1.45, -0.02, 1.06),
        lambda _viewport: marks,
        None,
        frame.captioned(title),
        1,
        legend_rows=2,
        hover=hover,
        press=press,
    )


class DualGram(MemberView):
    title = N_("Gram matrix")
    rank = 9
    shows = DualModel

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        frame = frame.nearest_member()
        return [(_table if len(frame.data.active) <= _MOST_LISTED else _heat_map)(frame, look)]


VIEWS = [DualGram()]
