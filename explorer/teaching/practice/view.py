"""What stands on and beside the plane while a question is asked."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from algorithms.core.i18n import N_, _
from algorithms.core.wording import number
from explorer.document.problem import Problem
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Dots, Mark, Path, Text, Tone
from explorer.scenes.rows import row_cells, row_headers
from explorer.scenes.tables import Cell, Row, table_chart
from explorer.scenes.view import Chart, Cue, Draw, Look, Secondary, View
from explorer.scenes.workings import MOST_MARKS, picture, point_size, surroundings
from explorer.teaching.practice.exercise import Exercise
from explorer.teaching.practice.questions import DIGITS, Question, Rows

_MOST_NUMBERED = 40
_SIDES = np.array([(1, 1), (-1, 1), (1, -1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1)])


def rows_table(
    problem: Problem,
    table: Rows,
    lit: dict[int, Tone],
    feature: int | None,
    press: Callable[[int, int], None],
    title: str = "",
) -> Chart:
    """``press`` is given the learner's row and feature. The column of ``feature`` is tinted."""
    kept = slice(None) if table.features else slice(0, None, len(row_headers(problem)) - 1)

    def line(index: int) -> Row:
        row = int(table.rows[index])
        cells = row_cells(problem, int(problem.rows[row]))[kept]
        if feature is not None and feature < len(problem.features[: len(cells) - 1]):
            cells[feature + 1] = cells[feature + 1]._replace(tone="second", fill=0.16)
        values = (column[index : index + 1].tolist()[0] for column in table.more.values())
        more = [Cell(number(v, DIGITS) if isinstance(v, float) else str(v)) for v in values]
        return Row(cells + more, lit.get(row))

    return table_chart(
        [*row_headers(problem)[kept], *table.more],
        len(table.rows),
        line,
        title=title,
        hover=lambda index, _column: Cue("", rows=table.rows[index : index + 1]),
        press=lambda index, column: press(int(table.rows[index]), column - 1),
    )


def numbered(frame: Frame, rows: np.ndarray, viewport: Viewport) -> list[Mark]:
    """So that a point can be found in the table. Each number takes the side with most room."""
    rows, names = rows[: len(rows) * (len(rows) <= _MOST_NUMBERED)], frame.problem.names
    places, marks = frame.places(rows), list[Mark]()
    taken = places / viewport.pixel
    for at, row in zip(places, rows.tolist(), strict=True):
        middles = at / viewport.pixel + 11 * _SIDES
        room = np.abs(middles[:, None] - taken).max(axis=2).min(axis=1)
        best = np.fmin(room, 10.5).argmax()
        taken, side = np.vstack([taken, middles[best]]), tuple(_SIDES[best].tolist())
        marks.append(Text(at, str(names.row(row)), side, 4, tone="soft", scale=0.85, front=True))
    return marks


class Asking(View):
    title = N_("Question")

    def __init__(self, exercise: Exercise, question: Question, changed: Callable[[], None]) -> None:
        self.exercise, self.question, self._changed = exercise, question, changed

    def _press(self, row: int, feature: int) -> None:
        exercise, question = self.exercise, self.question
        exercise.pick([row])
        choice = question.table.option(feature) if question.table else None
        if exercise.open and question.options and choice in question.options.titles:
            exercise.answer.choice = choice
        self._changed()

    def _table(self, frame: Frame) -> list[Chart]:
        question, answer = self.question, self.exercise.answer
        if question.table is None:
            return []
        lit: dict[int, Tone] = dict.fromkeys(answer.rows, "second")
        if question.points and not self.exercise.open:
            lit |= dict.fromkeys(question.points.wanted, "accent")
        choice = answer.choice
        if question.options and not self.exercise.open:
            choice = question.options.wanted[0]
        feature = choice if isinstance(choice, int) else None
        return [rows_table(frame.problem, question.table, lit, feature, self._press)]

    def stage(self, frame: Frame, look: Look) -> list[Chart]:
        return [] if frame.problem.on_plane else self._table(frame)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        own = self.question.charts(look, not self.exercise.open) if self.question.charts else []
        left = sum(chart.place[2] for chart in own)
        if not frame.problem.on_plane:
            return [replace(chart, place=(0, 0, 1, 1)) for chart in own]
        return own + [
            replace(t, place=(left, 0, 1 - left, 1)) for t in self._table(frame) if left < 1
        ]

    def secondary(self, frame: Frame, look: Look) -> Secondary | None:
        return self.question.sweep[0] if self.question.sweep else None

    def plane(self, frame: Frame, look: Look) -> Draw:
        question = self.question
        plain = frame.index == question.frame.index and question.plane

        def draw(viewport: Viewport) -> list[Mark]:
            if plain:
                marks = list(plain(viewport))
            else:
                marks = picture(frame.member, frame, look, viewport)
                marks = marks + surroundings(frame.model, frame, look, viewport)
            if self.exercise.open and question.table:
                marks += numbered(frame, question.table.rows, viewport)
            return marks + self._answer(frame)

        return draw

    def _answer(self, frame: Frame) -> list[Mark]:
        answer, numbers, marks = self.exercise.answer, self.question.numbers, list[Mark]()
        if answer.rows:
            xy = frame.places(np.array(sorted(answer.rows)[:MOST_MARKS]))
            size = point_size(len(frame.X)) + 13
            marks.append(Dots(xy, size, "halo", tone="second", label=_("your answer"), front=True))
        if answer.place is not None:
            at = answer.place[None]
            marks.append(Dots(at, 19, "plus", tone="second", label=_("your answer"), front=True))
            if numbers and not self.exercise.open:
                turn = np.linspace(0, 2 * np.pi, 65)
                ring = numbers.values(answer) + numbers.reach * np.c_[np.cos(turn), np.sin(turn)]
                marks.append(
                    Path(ring, tone="second", dashed=True, label=_("near enough"), front=True)
                )
        return marks
