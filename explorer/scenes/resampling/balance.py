"""What rebalancing buys and costs: the smallest class's curves and measures, before and after."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job
from algorithms.core.wording import Rate, number
from algorithms.evaluation import Confusion, Ranking
from algorithms.evaluation.balance import class_sizes
from algorithms.resampling.rebalanced import Balanced
from explorer.document.dataset import Part
from explorer.document.problem import CHUNK
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Dots, Mark, Path, Tone
from explorer.scenes.tables import Cell, Row, table_chart
from explorer.scenes.view import Chart, Cue, Look, Option, View

_SIDES: tuple[tuple[str, Tone], ...] = ((N_("before"), "second"), (N_("after"), "ink"))


class Verdict(NamedTuple):
    ranking: Ranking
    confusion: Confusion
    accuracy: float

    def curve(self, kind: str) -> Array:
        ranking = self.ranking
        stops = ranking.stops()
        if kind == "roc":
            return np.column_stack([ranking.fpr, ranking.tpr])[stops]
        tp, fp = ranking.tp[stops[1:]], ranking.fp[stops[1:]]
        return np.column_stack([tp / ranking.tp[-1], tp / (tp + fp)])

    def point(self, kind: str) -> Array:
        """Where the model itself stands; nowhere if its precision is undefined."""
        own = self.confusion
        if kind == "roc":
            return np.array([[own.fp / (own.fp + own.tn), own.recall]])
        return (
            np.empty((0, 2)) if own.precision is None else np.array([[own.recall, own.precision]])
        )

    @property
    def measures(self) -> list[float | None]:
        own = self.confusion
        return [own.recall, own.precision, own.f1, Rate(self.accuracy), self.ranking.area()]


def _judge(frame: Frame, model: Any, rows: Array, rare: int) -> Job[Verdict]:
    scores, answers = [], []
    for start in range(0, len(rows), CHUNK):
        X = frame.inputs(rows[start : start + CHUNK])
        scores.append(model.class_score(X, rare))
        answers.append(model.predict(X))
        yield
    true, predicted = np.asarray(frame.problem.outputs(rows)), np.concatenate(answers)
    positive, called = true == model.classes[rare], predicted == model.classes[rare]
    if positive.all() or not positive.any():
        raise Unavailable(_("These curves need points both in and out of the smallest class."))
    tn, fp, fn, tp = np.bincount(2 * positive + called, minlength=4).tolist()
    ranking = Ranking.of(positive, np.concatenate(scores))
    return Verdict(ranking, Confusion(tp, fp, fn, tn), float((true == predicted).mean()))


class Balance(View):
    title = N_("Balance")
    rank = 5

    def offers(self, frame: Frame) -> bool:
        return isinstance(frame.model, Balanced)

    def controls(self, frame: Frame, look: Look) -> list[Option]:
        held = {"test": _("Test points"), "validation": _("Validation points")}
        parts = {k: v for k, v in held.items() if len(frame.problem.rows_of(Part[k.upper()]))}
        return [
            Option("judged", _("Points to judge on"), parts | {"training": _("Training points")}),
            Option("curve", _("Curve"), {"pr": _("Precision-recall"), "roc": _("ROC")}),
        ]

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        model: Balanced = frame.model
        part, kind = (option.chosen(look) for option in self.controls(frame, look))
        rows = frame.problem.rows_of(Part[part.upper()])
        sizes = class_sizes(model.given), model.sizes
        rare, trained = int(sizes[0].argmin()), frame.step.kind in ("move", "converged", "limit")
        verdicts = [
            own and frame.slowly(f"balance {k}", part, partial(_judge, frame, own, rows, rare))
            for k, own in enumerate((model.plain, model.estimator if trained else None))
        ]
        marks, lit = list[Mark](), list[tuple[Array, Verdict]]()
        for verdict, (name, tone) in zip(verdicts, _SIDES, strict=True):
            if verdict:
                style: dict[str, Any] = {"dashed": tone == "second", "width": 1.8, "label": _(name)}
                lit.append((verdict.point(kind), verdict))
                marks += [
                    Path(verdict.curve(kind), tone=tone, **style),
                    Dots(lit[-1][0], 11, tone=tone, key=name, front=True),
                ]
        marks.append(Dots(np.empty((0, 2)), 9, tone="soft", label=_("its threshold")))

        def hover(at: Array, viewport: Viewport) -> Cue | None:
            for xy, verdict in lit:
                if len(xy) and np.abs((xy - at) / viewport.pixel).max() < 10:
                    text = N_("{tp} found, {fn} missed, {fp} false alarms")
                    return Cue(frame.say(text, **verdict.confusion._asdict()))
            return None

        labels, tones = model.classes.tolist(), frame.tones_of(model.classes)
        lines = [
            Row(
                [
                    Cell(frame.say("{label:class}", label=label), symbol=tones[k]),
                    *(number(s[k]) for s in sizes),
                ]
            )
            for k, label in enumerate(labels)
        ]
        for k, name in enumerate((_("recall"), _("precision"), "F1", _("accuracy"), "AUC")):
            lines.append(Row([name, *(number(v.measures[k], 3) if v else "–" for v in verdicts)]))
        axes = ("FPR", "TPR") if kind == "roc" else (_("recall"), _("precision"))
        return [
            Chart(
                (-0.06, 1.06, -0.06, 1.06),
                lambda _viewport: marks,
                axes,
                frame.say(N_("Positive: {label:class}"), label=labels[rare]),
                legend_rows=2,
                hover=hover,
                place=(0, 0, 0.5, 1),
            ),
            table_chart(
                ["", *(_(name) for name, _tone in _SIDES)],
                len(lines),
                lines.__getitem__,
                title=_("Class sizes and measures"),
                place=(0.5, 0, 0.5, 1),
            ),
        ]


VIEWS = [Balance()]
