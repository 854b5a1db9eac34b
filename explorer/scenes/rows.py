"""The data's rows, which take the plane's place when the model is not one of two numbers."""

from functools import singledispatch
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import _
from algorithms.core.wording import number
from explorer.document.dataset import PART_NAMES
from explorer.document.problem import Problem
from explorer.scenes.frame import Frame
from explorer.scenes.marks import Tone
from explorer.scenes.tables import Cell, Row, measured, table_chart
from explorer.scenes.view import Chart, Cue, Look
from explorer.scenes.wishes import Select

_BATCH = 32
_MOST_COLUMNS = 60
_MOST_KEPT = 2000
_written: WeakKeyDictionary[Problem, dict[int, list[Cell]]] = WeakKeyDictionary()
"""Rows as text, which is the same at every step."""


@singledispatch
def centrepiece(model: Any, frame: Frame, look: Look) -> list[Chart]:
    """What stands in for the plane. ``model`` is the frame's member."""
    return [] if frame.problem.task == "demonstration" else [rows_chart(frame.problem, frame, look)]


def _shown(problem: Problem) -> list[int]:
    features = problem.features or problem.dataset.features
    return [*features[:_MOST_COLUMNS], *(problem.targets or problem.dataset.targets[:1])]


def row_headers(problem: Problem) -> list[str]:
    """For ``row_cells``."""
    return ["#", *(problem.dataset.columns[k].name for k in _shown(problem))]


def row_cells(problem: Problem, row: int) -> list[Cell]:
    """One of the table's rows: its number, its features in the learner's order, and its target."""
    written = _written.setdefault(problem, {})
    if row not in written:
        if len(written) >= _MOST_KEPT:
            del written[next(iter(written))]
        written[row] = _cells(problem, row)
    return written[row].copy()


def _cells(problem: Problem, row: int) -> list[Cell]:
    cells = [Cell(str(row + 1), "soft")]
    for column in (problem.dataset.columns[k] for k in _shown(problem)):
        if (value := column.value(row)) is None:
            cells.append(Cell("?", "accent", True))
        elif column is problem.points.classes:
            cells.append(Cell(str(value), symbol=int(column.cells[row])))
        else:
            cells.append(Cell(number(value, 6) if column.numeric else str(value)))
    return cells


def rows_chart(problem: Problem, frame: Frame | None, look: Look) -> Chart:
    """Every row, with the step's own lit and what the whole model predicts for each."""
    parts, count = problem.dataset.part, len(problem.dataset)
    model = frame.model if frame and len(problem.targets) == 1 else None
    held, lit = bool(parts.any()), dict[int, Tone]()
    focus = problem.table_rows(frame.focus[:2000]).tolist() if frame else []
    lit |= dict.fromkeys(focus, "accent")
    if look.cue and look.cue.rows is not None:
        lit |= dict.fromkeys(problem.table_rows(look.cue.rows[:2000]).tolist(), "second")
    if look.row is not None:
        lit[look.row] = "second"

    def predicted(rows: Array) -> dict[int, Any]:
        known = dict.fromkeys(rows.tolist())
        if frame is None or model is None or not len(rows := rows[problem.predictable[rows]]):
            return known
        said = model.predict(frame.inputs(rows)).tolist()
        return known | dict(zip(rows.tolist(), said, strict=True))

    answers = predicted(np.array(measured(count), np.intp))

    def prediction(index: int) -> Cell:
        if index not in answers:
            answers.update(predicted(np.arange(index, min(index + _BATCH, count))))
        value, target = answers[index], problem.dataset.target
        if value is None or problem.regression or target is None:
            return Cell("–" if value is None else number(value))
        right = target.value(index) in (value, None)
        return Cell(
            str(value) + " ✗" * (not right),
            "ink" if right else "accent",
            symbol=problem.slots[value],
        )

    def row(index: int) -> Row:
        cells = row_cells(problem, index)
        cells += [Cell(_(PART_NAMES[parts[index]]), "soft")] * held
        cells += [prediction(index)] if model is not None else []
        return Row(cells, lit.get(index), not problem.usable[index])

    return table_chart(
        row_headers(problem) + [_("part")] * held + [_("predicted")] * (model is not None),
        count,
        row,
        follow=max(focus[0], 0) if focus else None,
        hover=lambda index, _column: (
            None if problem.usable[index] else Cue(_("Left out: a cell is missing."))
        ),
        press=lambda index, _column: Select(None if index == look.row else index),
    )
