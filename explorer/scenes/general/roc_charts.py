"""The three charts of an ROC sweep: the curve, the scores and the confusion matrix."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array, every_nth
from algorithms.core.i18n import N_, _
from algorithms.core.wording import number
from algorithms.evaluation import roc
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.general.judged import rows_cue, rows_in, scored
from explorer.scenes.geometry import Viewport, extent_of
from explorer.scenes.marks import Area, Boxes, Dots, Mark, Path, Segments, Text, Tone
from explorer.scenes.regions import above
from explorer.scenes.view import Chart, Cue, Look
from explorer.scenes.wishes import Seek

_BINS = 30
_CURVE_POINTS = 600
UNIT_SQUARE = (-0.04, 1.04, -0.04, 1.04)
BESIDE = (0.51, 0, 0.49, 0.65)


class Sweep(NamedTuple):
    """One model's scores on one part of the data, for one positive class."""

    key: tuple[str, object]
    rows: Array
    """Of the table."""
    scores: Array
    positive: Array
    position: int
    tones: tuple[Tone, Tone]
    ranking: roc.Ranking
    stops: Array

    def entry(self, step: int) -> int:
        return int(self.stops[min(step, len(self.stops) - 1)])

    def cutoff(self, step: int) -> roc.Cutoff:
        return roc.Cutoff(self.ranking, self.entry(max(step - 1, 0)), self.entry(step))

    def step_for(self, threshold: float) -> int:
        past_all = threshold == -np.inf
        return int(self.stops.searchsorted(self.ranking.entry(threshold))) + past_all

    def place_of(self, step: int) -> float:
        """The threshold, as what carries a position over to another sweep."""
        return (
            -np.inf if step >= len(self.stops) else float(self.ranking.thresholds[self.entry(step)])
        )

    def threshold(self, step: int) -> float:
        """Where to draw it. The infinite one at the start is drawn just above every score."""
        finite = self.ranking.thresholds[1:]
        room = 0.04 * (finite[0] - finite[-1] or 1.0)
        return float(min(self.ranking.thresholds[self.entry(step)], finite[0] + room))


def sweep_of(frame: Frame, part: str, label: object) -> Sweep:
    def build() -> Sweep:
        problem, model, labels = frame.problem, frame.model, frame.model.classes.tolist()
        rows, position = rows_in(problem, part), labels.index(label)
        positive = problem.points.label[rows] == problem.slots[label]
        if positive.all() or not positive.any():
            raise Unavailable(_("ROC needs points both in and out of the positive class."))
        scores = scored(frame, part, position)
        ranking = roc.Ranking.of(positive, scores)
        stops = ranking.stops(including=np.nextafter(model.neutral_score, np.inf))
        other: Tone = problem.slots[labels[1 - position]] if len(labels) == 2 else "soft"
        tones = other, problem.slots[label]
        return Sweep((part, label), rows, scores, positive, position, tones, ranking, stops)

    return frame.once(f"sweep {label}", part, build)


def corners(ranking: roc.Ranking) -> tuple[Array, Array]:
    """The ROC curve, and the entries where it turns: at most a few hundred of those."""
    up, right = np.diff(ranking.tp), np.diff(ranking.fp)
    turns = 1 + np.flatnonzero(up[1:] * right[:-1] != up[:-1] * right[1:])
    kept = np.concatenate([[0], every_nth(turns, _CURVE_POINTS), [len(up)]])
    return np.column_stack([ranking.fpr, ranking.tpr]), kept


def curve_chart(frame: Frame, look: Look, sweep: Sweep, probed: int | None) -> Chart:
    ranking, entry = sweep.ranking, sweep.entry(look.secondary)

    xy, kept = frame.once("roc curve", sweep.key, lambda: corners(ranking))
    done = xy[np.append(kept[kept < entry], entry)]
    marks: list[Mark] = [
        Area(np.vstack([done, [done[-1, 0], 0]]), tone="accent", opacity=0.14),
        Segments(np.array([[0.0, 0, 1, 1]]), tone="faint", dashed=True),
        Path(xy[np.append(entry, kept[kept > entry])], tone="soft"),
        Path(done, tone="accent", width=2),
        Dots(xy[: entry if len(xy) <= 60 else 0], 4, tone="accent"),
        Dots(xy[[] if probed is None else [probed]], 13, "ring", tone="second"),
        Dots(done[-1:], 9, tone="accent", key="here"),
        Text(
            (1, 0) if (clear := ranking.area() >= 0.5) else (0, 1),  # the corner that it avoids
            frame.say(N_("area so far {area}"), area=ranking.area(entry)),
            (-1, 1) if clear else (1, -1),
            2,
            tone="soft",
        ),
    ]

    def nearest(at: Array) -> int:
        return int(np.square(xy[sweep.stops] - at).sum(axis=1).argmin())

    return Chart(
        UNIT_SQUARE,
        lambda _viewport: marks,
        (_("false positive rate"), _("true positive rate")),
        frame.say("AUC = {auc}", auc=ranking.area()),
        hover=lambda at, _viewport: threshold_cue(frame, sweep, nearest(at)),
        press=lambda at, _viewport: Seek(nearest(at), secondary=True),
        place=(0, 0, 0.51, 0.65),
    )


def threshold_cue(frame: Frame, sweep: Sweep, step: int) -> Cue:
    def edge(viewport: Viewport) -> list[Mark]:
        return above(
            frame.model, viewport, sweep.position, sweep.threshold(step), sweep.tones, dashed=True
        )[-1:]

    threshold = sweep.ranking.thresholds[sweep.entry(step)]
    return Cue(frame.say(N_("threshold {threshold}"), threshold=threshold), edge, sweep.entry(step))


def histogram_chart(frame: Frame, look: Look, sweep: Sweep, probed: int | None) -> Chart:
    """Positives stand on the axis and negatives hang from it."""
    finite = sweep.ranking.thresholds[1:]
    low, high = extent_of(finite[[0, -1]], 0.001)

    def bars() -> tuple[list[Mark], float]:
        edges, marks, tallest = np.linspace(low, high, _BINS + 1), [], 1.0
        bins = np.minimum((sweep.scores - low) * (_BINS / (high - low)), _BINS - 1).astype(int)
        both = np.bincount(bins + _BINS * sweep.positive, minlength=2 * _BINS).reshape(2, -1)
        for counts, sign, tone in zip(both, (-1, 1), sweep.tones, strict=True):
            corners = np.column_stack(
                [
                    edges[:-1],
                    edges[1:] - 0.12 * (high - low) / _BINS,
                    np.minimum(sign * counts, 0),
                    np.maximum(sign * counts, 0),
                ]
            )
            marks.append(Boxes(corners[counts > 0], 0.75, width=0, tone=tone))
            tallest = max(tallest, float(counts.max()))
        return list(marks), tallest

    marks, tallest = frame.once("histogram", sweep.key, bars)
    threshold = sweep.threshold(look.secondary)

    def draw(viewport: Viewport) -> list[Mark]:
        x0, x1, y0, y1 = viewport[:4]
        ring = [] if probed is None else [[sweep.ranking.thresholds[max(probed, 1)], 0]]
        return [
            Boxes(np.array([[threshold, x1, y0, y1]]), 0.07, width=0, tone="accent", key="called"),
            *marks,
            Text((x0, 0), _("positives"), (1, 1), 1, tone=sweep.tones[1]),
            Text((x0, 0), _("negatives"), (1, -1), 1, tone=sweep.tones[0]),
            Segments(
                np.array([[threshold, y0, threshold, y1]]), tone="accent", width=2, key="threshold"
            ),
            Dots(np.array([[threshold, 0]]), 10, tone="accent", key="handle"),
            Dots(np.array(ring).reshape(-1, 2), 13, "ring", tone="second"),
        ]

    def nearest(at: Array) -> int:
        drawn = np.append(sweep.threshold(0), sweep.ranking.thresholds[sweep.stops[1:]])
        return int(np.abs(drawn - at[0]).argmin())

    margin = 0.07 * (high - low)
    return Chart(
        (low - 3.5 * margin, high + margin, -1.1 * tallest, 1.1 * tallest),
        draw,
        (_(frame.model.score_name), ""),
        hint=_("Drag the threshold."),
        hover=lambda at, _viewport: threshold_cue(frame, sweep, nearest(at)),
        press=lambda at, _viewport: Seek(nearest(at), secondary=True),
        place=(0, 0.65, 1, 0.35),
    )


def matrix_chart(frame: Frame, look: Look, sweep: Sweep) -> Chart:
    entry = sweep.entry(look.secondary)
    confusion, (negative, positive) = sweep.ranking.confusion(entry), sweep.tones
    marks: list[Mark] = [
        Text((1.5, 6), _("called +"), (0, 1), tone="soft"),
        Text((2.5, 6), _("called −"), (0, 1), tone="soft"),
        Text((1, 5.25), _("is +"), (-1, 0), 5, tone=positive),
        Text((1, 3.75), _("is −"), (-1, 0), 5, tone=negative),
    ]
    cells = [
        ("TP", confusion.tp, 1, 4.5),
        ("FN", confusion.fn, 2, 4.5),
        ("FP", confusion.fp, 1, 3),
        ("TN", confusion.tn, 2, 3),
    ]
    for (name, count, x, y), total in zip(
        cells, np.repeat([confusion.tp + confusion.fn, confusion.fp + confusion.tn], 2), strict=True
    ):
        corners = np.array([[x + 0.02, x + 0.98, y + 0.04, y + 1.46]])
        marks.append(
            Boxes(
                corners, 0.06 + 0.34 * count / total, width=0, tone=positive if y > 3 else negative
            )
        )
        marks.append(Text((x + 0.5, y + 0.75), f"{name} {number(count)}", bold=True))
    measures = {
        _("precision"): confusion.precision,
        _("recall"): confusion.recall,
        "F1": confusion.f1,
    }
    for row, (name, value) in enumerate(measures.items()):
        marks.append(Text((0.55, 2.3 - 0.85 * row), name, (1, 0), tone="soft"))
        marks.append(Text((3, 2.3 - 0.85 * row), number(value, 3), (-1, 0), bold=True))

    def hover(at: Array, _viewport: Viewport) -> Cue | None:
        if confusion.precision is None and 1.9 < at[1] < 2.7:
            return Cue(_("0/0: no point is called positive"))
        if not (1 <= at[0] <= 3 and 3 <= at[1] <= 6):
            return None
        called = sweep.scores >= sweep.ranking.thresholds[entry]
        rows = np.flatnonzero((called == (at[0] < 2)) & (sweep.positive == (at[1] > 4.5)))
        names = (
            _("true negatives"),
            _("false positives"),
            _("false negatives"),
            _("true positives"),
        )
        return rows_cue(frame, names[2 * int(at[1] > 4.5) + int(at[0] < 2)], sweep.rows[rows])

    title = frame.say(
        N_("score ≥ {threshold}"),
        threshold=sweep.cutoff(look.secondary).values["threshold"],
    )
    return Chart(
        (0.4, 3.05, 0, 6.9),
        lambda _viewport: marks,
        None,
        title,
        hover=hover,
        place=BESIDE,
    )
