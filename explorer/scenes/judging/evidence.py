"""The charts of a test of significance: what it counted, and what chance alone would give."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from algorithms import Step
from algorithms.core.arrays import Array
from algorithms.core.i18n import _
from algorithms.core.punctuation import labelled, series
from algorithms.core.wording import Names, fill, number
from algorithms.evaluation.ranks import Friedman, ranked
from algorithms.evaluation.significance import Binomial, Outcome, Student
from algorithms.evaluation.significance_steps import Evidence
from explorer.scenes.comparison import LETTERS, RUN_TONES
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport, standing
from explorer.scenes.judging.matrices import count_marks, framed
from explorer.scenes.marks import Area, Arrow, Boxes, Dots, Mark, Path, Segments, Text, Tone
from explorer.scenes.tables import Cell, Row, clipped, table_chart
from explorer.scenes.view import Chart, Cue, Place

_BODY = 0.17
"""The verdict takes this much of the panel."""
_MOST_BARS = 80


def _tone(name: str) -> Tone:
    return RUN_TONES[LETTERS.index(name)] if name in LETTERS else "soft"


def _verdict(step: Step, source: str, height: float = _BODY) -> Chart:
    values = defaultdict(lambda: None, step.values)
    said = fill(step.model.verdict, values, Names()) if step.model.verdict else _("No verdict yet")

    def draw(viewport: Viewport) -> list[Mark]:
        tone: Tone = "ink" if step.model.verdict else "soft"
        return [
            Text(
                (0, 0.75),
                clipped(said, viewport.width / 1.2),
                (1, 0),
                6,
                tone=tone,
                bold=True,
                scale=1.15,
                loose=True,
            ),
            Text((0, 0.2), source, (1, 0), 6, tone="soft", loose=True),
        ]

    return Chart((0, 1, 0, 1), draw, place=(0, 0, 1, height))


def _curve(outcome: Outcome, critical: float) -> tuple[list[Mark], float, float, float]:
    """With the span of x, and the height."""
    size = abs(outcome.statistic) if math.isfinite(outcome.statistic) else 0
    high = min(max(1.6 * critical, 1.15 * size), 6 * critical)
    two_sided = isinstance(outcome, Student)
    xs = np.linspace(-high if two_sided else high / 60, high, 161)
    tail = np.linspace(critical, high, 40)
    shape = np.column_stack([[critical, *tail, high], [0, *outcome.density(tail), 0]])
    ys, marks = outcome.density(xs), list[Mark]()
    for side in (1, -1)[: 1 + two_sided]:
        zone = np.array([[*sorted((side * critical, side * np.inf)), 0, np.inf]])
        marks.append(Boxes(zone, 0.12, width=0, tone="second", label=_("significant")))
        marks.append(Area(shape * (side, 1), tone="second", opacity=0.6))
    marks.append(Path(np.column_stack([xs, ys]), width=1.5, label=_("by chance")))
    return marks, -high * two_sided, high, float(ys.max())


def _bars(outcome: Binomial, critical: float) -> tuple[list[Mark], float, float, float]:
    mean = outcome.total * outcome.rate
    reach = 4 * math.sqrt(mean * (1 - outcome.rate)) + 1
    first, last = max(0, int(mean - reach)), min(outcome.total, int(mean + reach))
    stride = 1 + (last - first) // _MOST_BARS
    xs = np.arange(first, last + 1, stride)
    ys = outcome.density(xs)
    bars = standing(xs, ys, 0.76 * stride)
    zone = np.array([[critical + 0.5, np.inf, 0, np.inf]])
    marks: list[Mark] = [
        Boxes(bars[xs <= critical], 0.55, width=0, tone="soft", label=_("by chance")),
        Boxes(zone, 0.12, width=0, tone="second", label=_("significant")),
        Boxes(bars[xs > critical], 0.8, width=0, tone="second"),
    ]
    low, high = min(first, outcome.statistic), max(last, outcome.statistic)
    return marks, low - 0.6, high + 0.6, float(ys.max())


def null_chart(evidence: Evidence, symbol: str, place: Place) -> Chart:
    """The statistic against its distribution if the null hypothesis holds."""
    if (outcome := evidence.outcome) is None:
        note = [Text((0.5, 0.5), _("{symbol} is still to come").format(symbol=symbol), tone="soft")]
        return Chart((0, 1, 0, 1), lambda _viewport: note, place=place)
    critical, counted = outcome.critical(evidence.alpha), isinstance(outcome, Binomial)
    shape = _bars(outcome, critical) if isinstance(outcome, Binomial) else _curve(outcome, critical)
    marks, low, high, top = shape
    if not counted:
        marks.append(Text((critical, 0.6 * top), number(critical), (1, 0), 2, tone="second"))
    if not math.isnan(outcome.statistic):
        x = min(max(outcome.statistic, low), high)
        said = f"{symbol} = {number(outcome.statistic)}"
        said = (
            f"{said} →" if x < outcome.statistic else f"← {said}" if x > outcome.statistic else said
        )
        marks += [
            Segments(np.array([[x, 0, x, 1.05 * top]]), tone="accent", width=2, key="statistic"),
            Dots(np.array([[x, 0]]), 8, tone="accent", key="foot"),
            Text((x, 1.05 * top), said, (0, 1), 1, tone="accent", bold=True),
        ]
    margin = 0.03 * (high - low)
    return Chart(
        (low - margin, high + margin, -0.06 * top, 1.4 * top),
        lambda _viewport: marks,
        (_("mistakes") if counted else symbol, ""),
        whole_x=counted,
        legend_rows=1,
        place=place,
    )


def over_folds(per_repeat: int, step: Step) -> list[Chart]:
    evidence = step.model
    table, (a, b) = evidence.table, evidence.names
    newest = len(table) - 1 if step.kind == "fold" else None

    def cells(name: str, first: float, second: float) -> list[Cell]:
        gap = 0 if math.isclose(first, second) else first - second
        return [
            Cell(name, "soft"),
            Cell(number(first, 3), _tone(a), gap < 0),
            Cell(number(second, 3), _tone(b), gap > 0),
            Cell(number(gap, 3)),
        ]

    def row(k: int) -> Row:
        name = str(k + 1) if per_repeat == 1 else f"{k // per_repeat + 1}.{k % per_repeat + 1}"
        return Row(cells(name, *table[k]), "accent" if k == newest else None)

    folds = table_chart(
        [_("fold"), a, b, "Δ"],
        len(table),
        row,
        footer=Row(cells(_("mean"), *table.mean(axis=0))) if len(table) else None,
        follow=newest,
        place=(0, _BODY, 0.52, 1 - _BODY),
    )
    source = _("Each run's error, cross-validated on the training points")
    return [
        _verdict(step, source),
        folds,
        null_chart(evidence, "t", (0.52, _BODY, 0.48, 1 - _BODY)),
    ]


def disagreements(source: str, step: Step) -> list[Chart]:
    counts, (a, b) = step.model.table, step.model.names

    def draw(viewport: Viewport) -> list[Mark]:
        marks = count_marks(counts, counts / counts.max(), viewport)
        for k, text in enumerate((_("{run} right"), _("{run} wrong"))):
            marks.append(Text((0, -k - 0.5), text.format(run=a), (-1, 0), 4, tone=_tone(a)))
            marks.append(Text((k + 0.5, 0), text.format(run=b), (0, 1), 2, tone=_tone(b)))
        disputed = np.array([[1.01, 1.99, -0.99, -0.01], [0.01, 0.99, -1.99, -1.01]])
        return [*marks, Boxes(disputed, tone="accent", width=1.5)]

    return [
        _verdict(step, source),
        framed(2, (0.32, 0.2), draw, None, (0, _BODY, 0.5, 0.68)),
        null_chart(step.model, "χ²", (0.5, _BODY, 0.5, 1 - _BODY)),
    ]


def mistakes(source: str, step: Step) -> list[Chart]:
    return [_verdict(step, source), null_chart(step.model, "k", (0, _BODY, 1, 1 - _BODY))]


def _rank_table(
    step: Step,
    titles: Sequence[str],
    text: Callable[[float, float], str],
    place: Place,
    unranked: Callable[[int, int], str] = lambda _row, _column: "–",
) -> Chart:
    """``text`` words a score and its rank, and ``unranked`` a cell that is still to come."""
    scores, names = step.model.table, step.model.names
    ranks, newest = ranked(scores), len(scores) - 1 if step.kind == "rank" else None

    def row(k: int) -> Row:
        if k >= len(scores):
            texts = titles[k], *(unranked(k, column) for column in range(len(names)))
            return Row([Cell(text, "soft") for text in texts])
        best = ranks[k].min()
        cells = [Cell(text(s, r), bold=r == best) for s, r in zip(scores[k], ranks[k], strict=True)]
        return Row([Cell(titles[k], "soft"), *cells], "accent" if k == newest else None)

    means = [Cell(number(mean), bold=True) for mean in ranks.mean(axis=0)] if len(ranks) else []
    return table_chart(
        [_("data set"), *names],
        len(titles),
        row,
        footer=Row([_("mean rank"), *means]) if means else None,
        follow=newest,
        hover=lambda k, column: (
            Cue(labelled(titles[k], _scored(scores[k])))
            if text is _rank and k < len(scores)
            else None
        ),
        place=place,
    )


def _scored(scores: Array) -> str:
    return _("errors {values}").format(values=series(number(-score, 3) for score in scores))


def _rank(_score: float, rank: float) -> str:
    return number(rank)


def _nemenyi(step: Step, tones: Sequence[Tone], place: Place) -> Chart:
    """Each mean rank, in a bar one critical difference long: two differ if their bars are apart."""
    evidence = step.model
    outcome, k, ranks = evidence.outcome, len(evidence.names), ranked(evidence.table)
    means = ranks.mean(axis=0) if len(ranks) else np.full(k, (k + 1) / 2)
    marks: list[Mark] = [
        Segments(np.array([[(k + 1) / 2, 0.4 - k, (k + 1) / 2, 0.4]]), tone="faint", dashed=True)
    ]
    half = 0.0
    if isinstance(outcome, Friedman) and step.kind != "statistic":
        half = outcome.critical_difference(evidence.alpha) / 2
        best = means.min()
        ends = np.array([best - half, 0.55]), np.array([best + half, 0.55])
        marks += [
            Boxes(
                np.array([[best - half, best + half, 0.4 - k, 0.55]]), 0.08, width=0, tone="accent"
            ),
            Arrow(*ends, both_ends=True, tone="accent"),
            Text((best, 0.55), f"CD = {number(2 * half)}", (0, 1), 2, tone="accent", bold=True),
        ]
    for j, (name, mean, tone) in enumerate(zip(evidence.names, means, tones, strict=False)):
        marks += [
            Segments(
                np.array([[mean - half, -j, mean + half, -j]]), tone=tone, width=3, key=f"bar {j}"
            ),
            Dots(np.array([[mean, -j]]), 10, tone=tone, key=f"rank {j}"),
            Text((mean, -j), labelled(name, number(mean)), (0, 1), 6, tone=tone, bold=True),
        ]
    low, high = min(0.7, means.min() - half - 0.15), max(k + 0.3, means.max() + half + 0.15)
    name = (
        _("mean rank; bars that do not overlap differ")
        if half and place[2] == 1
        else _("mean rank")
    )
    return Chart(
        (low, high, 0.4 - k, 1.2), lambda _viewport: marks, (name, ""), whole_x=True, place=place
    )


def trained_ranks(titles: Sequence[str], step: Step) -> list[Chart]:
    source = _("Ranked by cross-validated error on generated data sets")
    return [
        _verdict(step, source),
        _rank_table(step, [clipped(t, 80) for t in titles], _rank, (0, _BODY, 0.6, 1 - _BODY)),
        _nemenyi(step, RUN_TONES, (0.6, _BODY, 0.4, 1 - _BODY)),
    ]


def typed_ranks(frame: Frame) -> list[Chart]:
    step, sign = frame.step, 1 if getattr(frame.learner, "better", "") == "higher" else -1
    typed = getattr(frame.learner, "scores", step.model.table)
    titles = [f"D{k + 1}" for k in range(len(typed))]

    def text(score: float, rank: float) -> str:
        return number(rank) if sign * score == rank else f"{number(sign * score)} ({number(rank)})"

    return [
        _verdict(step, _("Each learner's rank on each data set, where 1 is the best"), 0.09),
        _rank_table(step, titles, text, (0, 0.09, 1, 0.36), lambda k, j: number(typed[k][j])),
        _nemenyi(step, ["ink"] * len(step.model.names), (0, 0.45, 1, 0.55)),
    ]
