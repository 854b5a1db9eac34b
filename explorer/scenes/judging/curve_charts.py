"""What else a ranking gives: precision against recall, the cost curve, and several at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array, every_nth
from algorithms.core.i18n import N_, _
from algorithms.core.wording import number
from algorithms.evaluation.curves import CostCurve, PrecisionRecall
from algorithms.evaluation.roc import Ranking
from explorer.scenes.frame import Frame, Pending, Unavailable
from explorer.scenes.general.roc_charts import (
    BESIDE,
    UNIT_SQUARE,
    Sweep,
    corners,
    sweep_of,
    threshold_cue,
)
from explorer.scenes.marks import Area, Dots, Mark, Path, Segments, Text, Tone
from explorer.scenes.tables import Cell, Row, table_chart
from explorer.scenes.view import Chart, Cue, Look
from explorer.scenes.wishes import Choose, Seek

_POINTS = 600
_LINES = 40
"""The most of a curve's points, and of the cost lines, that are drawn."""
_DIAGONAL = Segments(np.array([[0.0, 0, 1, 1]]), tone="faint", dashed=True)


class Traced(NamedTuple):
    """A ranking's two curves, ready to draw."""

    auc: float
    roc: Array
    measures: PrecisionRecall
    precision: Array
    """Recall and precision at each of ``entries``."""
    entries: Array


def traced(frame: Frame, sweep: Sweep) -> Traced:
    def trace() -> Traced:
        (xy, kept), curve = corners(sweep.ranking), PrecisionRecall.of(sweep.ranking)
        count = len(curve.recall)
        shown = np.linspace(0, count - 1, min(count, _POINTS)).round().astype(np.intp)
        points = np.column_stack([curve.recall[shown], curve.precision[shown]])
        return Traced(sweep.ranking.area(), xy[kept], curve, points, shown + 1)

    return frame.once(f"traced {sweep.position}", sweep.key, trace)


def _stairs(xy: Array) -> Array:
    """Each precision holds over the recall that it adds, so the area is the average precision."""
    recalls = np.append(0, xy[:, 0]).repeat(2)[1:-1]
    return np.column_stack([recalls, xy[:, 1].repeat(2)])


def _point(ranking: Ranking, entry: int | None) -> Array:
    """Recall and precision, or no point where precision is undefined."""
    confusion = ranking.confusion(entry or 0)
    return np.array([[confusion.recall, confusion.precision]] if entry else []).reshape(-1, 2)


def precision_chart(frame: Frame, look: Look, sweep: Sweep, probed: int | None) -> Chart:
    curve, ranking, entry = traced(frame, sweep), sweep.ranking, sweep.entry(look.secondary)
    here, even = _point(ranking, entry), curve.measures.break_even
    done = _stairs(np.vstack([curve.precision[curve.entries < entry], here]))
    note = frame.say(N_("break-even {value}"), value=even)
    marks: list[Mark] = [
        _DIAGONAL,
        Path(_stairs(curve.precision), tone="soft"),
        *([Path(done, tone="accent", width=2)] if entry else []),
        Dots(np.array([[even, even]]), 7, front=True),
        Text((1, 0), f"● {note}", (-1, 1), 2),
        Dots(_point(ranking, probed), 13, "ring", tone="second"),
        Dots(here, 9, tone="accent", key="here"),
    ]

    def nearest(at: Array) -> int:
        entries = sweep.stops[1:] - 1
        xy = np.column_stack([curve.measures.recall[entries], curve.measures.precision[entries]])
        return 1 + int(np.square(xy - at).sum(axis=1).argmin())

    return Chart(
        UNIT_SQUARE,
        lambda _viewport: marks,
        (_("recall"), _("precision")),
        frame.say("AP = {value}", value=curve.measures.average_precision),
        hover=lambda at, _viewport: threshold_cue(frame, sweep, nearest(at)),
        press=lambda at, _viewport: Seek(nearest(at), secondary=True),
        place=BESIDE,
    )


def cost_chart(frame: Frame, look: Look, sweep: Sweep, probed: int | None) -> Chart:
    ranking, entry = sweep.ranking, sweep.entry(look.secondary)
    whole = frame.once("cost curve", sweep.key, lambda: CostCurve.of(ranking))
    so_far = frame.once("cost so far", (sweep.key, entry), lambda: CostCurve.of(ranking, entry))

    def lines(entries: Array | list[int]) -> Array:
        fpr, fnr = ranking.fp[entries] / ranking.fp[-1], 1 - ranking.tp[entries] / ranking.tp[-1]
        return np.column_stack([np.zeros(len(fpr)), fpr, np.ones(len(fpr)), fnr])

    drawn = every_nth(sweep.stops, _LINES)
    envelope = np.column_stack([so_far.probability_cost, so_far.cost])
    marks: list[Mark] = [
        Area(np.vstack([envelope, [1, 0]]), tone="ink", opacity=0.12),
        Segments(lines(drawn[drawn < entry]), tone="soft", opacity=0.4),
        Path(np.column_stack([whole.probability_cost, whole.cost]), tone="soft", dashed=True),
        Path(envelope, width=2),
        Segments(lines([] if probed is None else [probed]), tone="second", width=1.5),
        Segments(lines([entry]), tone="accent", width=2, key="line"),
    ]

    def cheapest(at: Array) -> int:
        stretch = whole.probability_cost[1:-1].searchsorted(at[0])
        return int(sweep.stops.searchsorted(whole.entries[stretch]))

    return Chart(
        UNIT_SQUARE,
        lambda _viewport: marks,
        (_("probability cost x"), _("normalised cost")),
        frame.say(N_("Total cost {area}"), area=whole.area),
        hover=lambda at, _viewport: threshold_cue(frame, sweep, cheapest(at)),
        press=lambda at, _viewport: Seek(cheapest(at), secondary=True),
        place=BESIDE,
    )


def overlaid(curves: Sequence[tuple[Tone, Traced]], lit: Tone | None, height: float) -> list[Chart]:
    """ROC and precision-recall, side by side. The table beneath them is their legend."""
    roc: list[Mark] = [_DIAGONAL]
    precision: list[Mark] = [_DIAGONAL]
    for tone, curve in sorted(curves, key=lambda pair: pair[0] == lit):
        width, even = 2.6 if tone == lit else 1.5, curve.measures.break_even
        roc.append(Path(curve.roc, tone=tone, width=width))
        precision.append(Path(_stairs(curve.precision), tone=tone, width=width))
        precision.append(Dots(np.array([[even, even]]), 7, tone=tone))
    return [
        Chart(
            UNIT_SQUARE,
            lambda _viewport: roc,
            (_("false positive rate"), _("true positive rate")),
            place=(0, 0, 0.5, height),
        ),
        Chart(
            UNIT_SQUARE,
            lambda _viewport: precision,
            (_("recall (dot: break-even)"), _("precision")),
            place=(0.5, 0, 0.5, height),
        ),
    ]


def every_class(frame: Frame, look: Look, sweep: Sweep) -> list[Chart]:
    """Each class against the rest."""
    labels, curves = frame.model.classes.tolist(), dict[int, Traced]()
    tones = frame.tones_of(frame.model.classes)
    for position, label in enumerate(labels):
        try:
            curves[position] = traced(frame, sweep_of(frame, sweep.key[0], label))
        except Pending:
            raise
        except Unavailable:
            continue
    figures = {
        k: (c.auc, c.measures.average_precision, c.measures.break_even) for k, c in curves.items()
    }
    means = np.mean(list(figures.values()), axis=0) if len(curves) == len(labels) else [None] * 3

    def row(k: int) -> Row:
        cells = [number(value, 3) for value in figures.get(k, [None] * 3)]
        name = Cell(str(labels[k]), symbol=tones[k])
        return Row([name, *cells], "accent" if k == sweep.position else None)

    def hover(k: int, _column: int) -> Cue | None:
        return None if k in curves else Cue(_("0/0: none of these points is of this class"))

    table = table_chart(
        [_("class"), "AUC", "AP", _("break-even")],
        len(labels),
        row,
        footer=Row([_("macro"), *(Cell(number(value, 3), bold=True) for value in means)]),
        follow=sweep.position,
        hover=hover,
        press=lambda k, _column: Choose({"positive": labels[k]}) if k in curves else None,
        place=(0, 0.58, 1, 0.42),
    )
    return [*overlaid([(tones[k], c) for k, c in curves.items()], sweep.tones[1], 0.58), table]


def ranking_table(frame: Frame, look: Look, sweep: Sweep) -> Chart:
    """The rows by score, each with the counts that it gives as the threshold."""
    ranking, points, cutoff = sweep.ranking, frame.problem.points, sweep.cutoff(look.secondary)
    ends = frame.once("ranked", sweep.key, lambda: ranking.tp + ranking.fp)

    def entry_of(place: int) -> int:
        return int(ends.searchsorted(place, "right"))

    def row(place: int) -> Row:
        entry, index = entry_of(place), sweep.rows[ranking.order[place]]
        now, slot = ranking.confusion(entry), int(points.label[index])
        shares = now.fp / (now.fp + now.tn), now.recall, now.precision
        cells = [
            Cell(str(index + 1), "soft"),
            Cell(points.class_names[slot], symbol=slot),
            Cell(number(ranking.thresholds[entry], 6), bold=True),
            *(Cell(number(value, 3)) for value in (now.tp, now.fp, *shares)),
        ]
        lit: Tone | None = "second" if look.cue and look.cue.value == entry else None
        return Row(
            cells,
            "accent" if cutoff.previous < entry <= cutoff.entry else lit,
            entry > cutoff.entry,
        )

    def step_of(place: int) -> int:
        return int(sweep.stops.searchsorted(entry_of(place)))

    return table_chart(
        ["#", _("class"), _("score"), "TP", "FP", "FPR", "TPR", _("precision")],
        len(sweep.rows),
        row,
        title=_("Highest score first"),
        hint=_("Click a row to make its score the threshold."),
        follow=max(int(ends[cutoff.entry]) - 1, 0),
        hover=lambda place, _column: Cue("", value=entry_of(place)),
        press=lambda place, _column: Seek(step_of(place), secondary=True),
    )
