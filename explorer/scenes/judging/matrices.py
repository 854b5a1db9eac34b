"""A confusion matrix of any size, and the measures that are read from it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from algorithms import Step
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.wording import Rate, number
from algorithms.evaluation.confusion import WHY_UNDEFINED, ConfusionMatrix, Measure
from algorithms.evaluation.confusion_steps import miss_costs
from explorer.scenes.frame import Frame
from explorer.scenes.general.judged import rows_cue
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Boxes, Dots, Mark, Text, Tiles, Tone
from explorer.scenes.tables import Cell, Row, clipped, table_chart
from explorer.scenes.view import Chart, Cue, Place
from explorer.scenes.wishes import Choose

_MEASURES: tuple[Measure, ...] = ("precision", "recall", "f", "f")
_TOP = 0.5


class Tally(NamedTuple):
    """A model's answers on some of the table's rows, and how the user weighs them."""

    rows: Array
    true: Array
    called: Array
    matrix: ConfusionMatrix
    beta: float
    positive: int
    cost: float


def count_marks(counts: Array, shares: Array, viewport: Viewport) -> list[Mark]:
    """Cell (i, j) runs right from j and down from −i. Its count shows if there is room."""
    k, (wide, tall) = len(counts), 1 / viewport.pixel
    if wide < 14 or tall < 10:
        return [Tiles((0, k, -k, 0), shares, ("soft", "soft"))]
    marks: list[Mark] = []
    for (i, j), count in np.ndenumerate(counts):
        box = np.array([[j + 1 / wide, j + 1 - 1 / wide, -i - 1 + 1 / tall, -i - 1 / tall]])
        marks.append(Boxes(box, 0.06 + 0.4 * shares.item(i, j), width=0, tone="soft"))
        text, size = number(count), min(1, tall / 16, wide / (2 + 8 * len(number(count))))
        marks.append(
            Text(
                (j + 0.5, -i - 0.5), text, bold=bool(count), scale=size, opacity=1 if count else 0.5
            )
        )
    return marks


def framed(
    k: int,
    margins: tuple[float, float],
    draw: Callable[[Viewport], Sequence[Mark]],
    hover: Callable[[int, int], Cue | None] | None,
    place: Place,
) -> Chart:
    """A chart for ``count_marks``, with shares of its width and height kept for the labels."""

    def over(at: Array, _viewport: Viewport) -> Cue | None:
        inside = 0 <= at[0] < k and 0 <= -at[1] < k
        return hover(int(-at[1]), int(at[0])) if hover and inside else None

    left, top = (k * share / (1 - share) for share in margins)
    return Chart((-left, k, -k, top), draw, hover=over, place=place)


def _lit_cells(step: Step, k: int) -> Array:
    """Those that the step reads."""
    at = step.values.get("position", 0)
    row, column = [0, k, -at - 1, -at], [at, at + 1, -k, 0]
    diagonal = [[j, j + 1, -j - 1, -j] for j in range(k)]
    boxes = {"precision": [column], "recall": [row], "f": [row, column], "converged": [row]}
    return np.array(boxes.get(step.kind, diagonal), float)


def matrix_chart(frame: Frame, tally: Tally, step: Step) -> Chart:
    (classes, counts), k = tally.matrix, len(tally.matrix.classes)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    def draw(viewport: Viewport) -> list[Mark]:
        dx, dy = viewport.pixel
        marks = count_marks(counts, shares, viewport)
        marks.append(Text((k / 2, 14 * dy), _("called"), (0, 1), tone="soft"))
        marks.append(Text((-4 * dx, 8 * dy), _("truly"), (-1, 0), tone="soft"))
        for j, tone in enumerate(frame.tones_of(classes)):
            places = np.array([[j + 0.5, 8 * dy], [-10 * dx, -j - 0.5]])
            marks.append(Dots(places, min(9, max(3, 0.9 / dy)), tone=tone))
            if dy < 1 / 13:
                name = clipped(str(classes[j]), -viewport.x0 / dx - 19)
                marks.append(Text((-18 * dx, -j - 0.5), name, (-1, 0), tone="soft"))
        return [*marks, Boxes(_lit_cells(step, k), tone="accent", width=1.5, key="read")]

    def hover(i: int, j: int) -> Cue:
        rows = tally.rows[(tally.true == classes[i]) & (tally.called == classes[j])]
        text = N_("{count} of {true:class} called {called:class}")
        return rows_cue(
            frame, frame.say(text, count=len(rows), true=classes[i], called=classes[j]), rows
        )

    return framed(k, (0.38, 0.28), draw, hover, (0, 0, 0.56, _TOP))


def totals_chart(frame: Frame, tally: Tally, step: Step) -> Chart:
    matrix = tally.matrix
    costs = miss_costs(len(matrix.classes), tally.positive, tally.cost)
    lines = [
        (_("error rate"), Rate(matrix.error_rate), "start"),
        (_("accuracy"), Rate(matrix.accuracy), "start"),
        (_("error by cost"), matrix.cost_error(costs), "converged"),
        (_("macro-F1 (Zhou)"), matrix.f_of_macros(), "macro"),
    ]
    marks: list[Mark] = []
    for k, (name, value, kind) in enumerate(lines):
        marks.append(Text((0, -k), name, (1, 0), tone="soft"))
        tone: Tone = "accent" if kind == step.kind else "ink"
        marks.append(Text((1, -k), number(value), (-1, 0), bold=True, tone=tone))
    said = N_("Missing {label:class} costs {cost}; other mistakes cost 1")
    cue = Cue(frame.say(said, label=matrix.classes[tally.positive], cost=tally.cost))
    return Chart(
        (0, 1, -3.6, 0.9),
        lambda _viewport: marks,
        hover=lambda at, _viewport: cue if round(at[1]) == -2 else None,
        place=(0.56, 0, 0.44, _TOP),
    )


def classes_chart(frame: Frame, tally: Tally, step: Step) -> Chart:
    matrix, labels = tally.matrix, tally.matrix.classes.tolist()
    asked, k = list(zip(_MEASURES, (1, 1, 1, tally.beta), strict=True)), len(labels)
    figures = [[one.measure(*column) for column in asked] for one in (*matrix.each, matrix.micro)]
    figures.insert(k, [matrix.macro(*column) for column in asked])
    tones = frame.tones_of(matrix.classes)
    names = [Cell(str(label), symbol=tone) for label, tone in zip(labels, tones, strict=True)]
    names += [Cell(_("macro"), bold=True), Cell(_("micro"), bold=True)]
    lit = {"macro": k, "micro": k + 1}.get(step.kind, step.values.get("position"))

    def row(index: int) -> Row:
        cells = (
            Cell(
                number(value),
                "soft" if value is None else "ink",
                name == step.kind and index == lit,
            )
            for name, value in zip(_MEASURES, figures[index], strict=True)
        )
        return Row([names[index], *cells], "accent" if index == lit else None)

    def hover(index: int, column: int) -> Cue | None:
        if not column or figures[index][column - 1] is not None:
            return None
        cause = index if index < k else [line[column - 1] for line in figures].index(None)
        return Cue(frame.say(WHY_UNDEFINED[_MEASURES[column - 1]], label=labels[cause]))

    return table_chart(
        [_("class"), _("precision"), _("recall"), "F1", "Fβ"],
        k + 2,
        row,
        follow=lit,
        hover=hover,
        press=lambda index, _column: Choose({"positive": labels[index]}) if index < k else None,
        place=(0, _TOP, 1, 1 - _TOP),
    )
