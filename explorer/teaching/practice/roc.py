"""Which way does the ROC curve go next?"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from algorithms import Classifier
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.wording import number
from algorithms.evaluation import roc
from explorer.document.timeline import Timeline
from explorer.document.training import Training
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Dots, Mark, Path
from explorer.scenes.regions import above
from explorer.scenes.view import Chart, Look, Secondary
from explorer.teaching.practice.questions import DIGITS, Options, Question, Rows, Topic

_WAYS = {(True, False): N_("Up"), (False, True): N_("Right"), (True, True): N_("Diagonally")}
"""By whether the step takes in positives, and negatives."""
_AHEAD = 8
"""The rows in the table, besides those that the step takes in."""
_EVERY = 20
"""A longer curve is asked about where it turns, and now and then where it does not."""


def _curve(ranking: roc.Ranking, entry: int, _look: Look, out: bool) -> list[Chart]:
    xy = np.column_stack([ranking.fpr, ranking.tpr])[: entry + out]
    marks: list[Mark] = [
        Path(np.array([[0.0, 0], [1, 1]]), tone="faint", dashed=True),
        Path(xy, width=2),
        Path(xy[entry - 1 :], tone="accent", width=3),
        Dots(xy[-1:], 9, tone="accent"),
    ]
    bounds, title = (-0.05, 1.05, -0.05, 1.05), _("The curve so far")
    return [Chart(bounds, lambda _viewport: marks, ("FPR", "TPR"), title, place=(0, 0, 0.5, 1))]


def _contour(frame: Frame, ranking: roc.Ranking, sweep: Timeline, viewport: Viewport) -> list[Mark]:
    if not np.isfinite(threshold := float(ranking.thresholds[sweep.index])):
        return []
    tones = frame.tones_of(frame.model.classes)
    pair = tones[0] if len(tones) == 2 else "soft", tones[-1]
    style = {"tone": "accent", "width": 2, "label": _("score = threshold")}
    return frame.once(
        "asked contour",
        (threshold, viewport),
        lambda: above(frame.model, viewport, len(tones) - 1, threshold, pair, **style),
    )


def _asked(ways: list[tuple[bool, bool]]) -> list[int]:
    turns = [k for k in range(len(ways)) if not k or ways[k] != ways[k - 1]]
    if len(ways) <= _EVERY:
        return list(range(len(ways)))
    straight = np.random.default_rng(len(ways)).choice(len(ways), len(turns) + 2)
    return sorted({*turns, *straight.tolist()})


def questions(training: Training) -> Iterator[Question]:
    frame = Frame(training, training.timeline.last)
    model, problem = frame.model, frame.problem
    label = model.classes.tolist()[-1]
    positive = problem.points.label[problem.rows] == problem.slots[label]
    if positive.all() or not positive.any():
        return
    scores: Array = model.class_score(frame.inputs(problem.rows), len(model.classes) - 1)
    ranking = roc.Ranking.of(positive, scores)
    timeline = Timeline.whole(roc.sweep(ranking, np.arange(len(ranking.thresholds))))
    steps, passed = timeline.steps, ranking.tp + ranking.fp
    sweep = Secondary(_("ROC sweep"), timeline, roc.PSEUDOCODE)
    ways = list(
        zip((np.diff(ranking.tp) > 0).tolist(), (np.diff(ranking.fp) > 0).tolist(), strict=True)
    )
    for k in _asked(ways):
        rows = np.sort(ranking.order[passed[k] : passed[k + 1] + _AHEAD])
        said, top = steps[k + 1].explain(), number(scores[rows].max(), DIGITS)
        # Scores that differ only beyond the digits on show may fairly be read as tied.
        alike = positive[[row for row in rows.tolist() if number(scores[row], DIGITS) == top]]
        seen = bool(alike.any()), not alike.all()
        yield Question(
            frame,
            frame.index,
            _("Which way does the ROC curve go next?"),
            [
                frame.say(N_("Next by score: {rows:row}."), rows=steps[k + 1].focus),
                said.sentence,
                said.working,
            ],
            frame.say(
                N_(
                    "“{label:class}” is positive. The table has the highest scores"
                    " that are still below the threshold, unsorted."
                ),
                label=label,
            ),
            options=Options({way: _(title) for way, title in _WAYS.items()}, [ways[k], seen]),
            table=Rows(rows, {_("score"): scores[rows]}, features=False),
            plane=partial(_contour, frame, ranking, timeline),
            charts=partial(_curve, ranking, k + 1),
            sweep=(sweep, k),
        )


TOPICS = [
    Topic(N_("Which way the ROC curve turns"), Classifier, questions, "logistic-regression", 50)
]
