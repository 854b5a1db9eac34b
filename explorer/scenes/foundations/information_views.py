"""Beside the two distributions: all the measures, the code words, and the impurity curves."""

import math

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.wording import number
from algorithms.foundations.information import MEASURES, OUTCOMES, Distributions, huffman
from algorithms.foundations.information_steps import unit_after
from explorer.scenes.foundations.drawing import Companion, columns, knob, reach, snapped
from explorer.scenes.foundations.information import MODEL, TRUTH, lit_outcome, with_share
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Boxes, Dots, Mark, Path, Segments, Text
from explorer.scenes.tables import Cell, Row, table_chart
from explorer.scenes.view import Action, Chart, Cue, Look, Pull
from explorer.scenes.wishes import Adjust, Seek

_NAMES = (
    N_("entropy"),
    N_("cross-entropy"),
    N_("KL divergence"),
    N_("Gini index", "of one set"),
    N_("error", "rate"),
)


class _Editing(Companion):
    model = Distributions

    def controls(self, frame: Frame, look: Look) -> list[Action]:
        p, q = frame.member.p, frame.member.q
        more = Adjust({"p": [*p * 0.9, 0.1], "q": [*q * 0.9, 0.1]})
        fewer = Adjust({"p": p[:-1], "q": q[:-1]})
        spare = len(p) > 2 and p[:-1].any() and q[:-1].any()
        return [
            Action("match", "q ← p", lambda: Adjust({"q": p}), _("Make the model exactly right")),
            Action("swap", _("Swap"), lambda: Adjust({"p": q, "q": p}), _("Exchange p and q")),
            Action(
                "even",
                _("Even p"),
                lambda: Adjust({"p": [1] * len(p)}),
                _("Make all outcomes equally likely"),
            ),
            Action(
                "more", "+", (lambda: more) if len(p) < len(OUTCOMES) else None, _("Add an outcome")
            ),
            Action("fewer", "−", (lambda: fewer) if spare else None, _("Remove the last outcome")),
        ]


class Quantities(_Editing):
    title = N_("Measures")

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        values, (entropy, cross, *_rest) = frame.values, (frame.values[m] for m in MEASURES)
        end = reach([entropy, cross if math.isfinite(cross) else 0], 4)
        marks: list[Mark] = []
        for k, (measure, name) in enumerate(zip(MEASURES, _NAMES, strict=True)):
            start, now = entropy * (measure == "divergence"), measure == frame.step.kind
            stop, tone = min(start + values[measure], end), (TRUTH, MODEL, MODEL, 2, 3)[k]
            amount = frame.say(
                "{amount} {unit}" if k < 3 else "{amount}",
                amount=values[measure],
                unit=unit_after(values[measure], frame.model.unit),
            )
            marks += [
                Boxes(
                    columns(start, stop, -k - 0.3, -k + 0.3), 0.45, width=0, tone=tone, key=measure
                ),
                Text((0, -k), _(name), (-1, 0), 6, bold=now, tone="accent" if now else "ink"),
                Text((stop, -k), amount, (1, 0), 5, bold=now),
            ]
        marks.append(Segments(columns(0, -4.4, 0, 0.4), tone="faint"))

        def press(at: Array, _viewport: Viewport) -> Seek:
            kinds = [step.kind for step in frame.timeline.steps]
            return Seek(kinds.index(MEASURES[int(np.clip(round(-at[1]), 0, 4))]))

        return [Chart((-0.5 * end, 1.3 * end, -4.6, 0.6), lambda _viewport: marks, press=press)]


class Codes(_Editing):
    title = N_("Codes")
    rank = 20

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        pair: Distributions = frame.member
        bits, lit = Distributions(pair.p, pair.q), lit_outcome(frame, look)
        sides = [
            (bits.costs["entropy"], huffman(pair.p), TRUTH),
            (bits.costs["cross_entropy"], huffman(pair.q), MODEL),
        ]

        def row(k: int) -> Row:
            cells = [Cell(OUTCOMES[k], bold=True), Cell(number(pair.p[k], 3))]
            for ideal, words, tone in sides:
                cells += [
                    Cell(number(ideal[k])),
                    Cell("–" if words[k] is None else words[k] or "", tone, True),
                ]
            return Row(cells, "accent" if k == lit else None)

        averages = [
            Cell(number(bits.average(m)), bold=True)
            for m in ("entropy", "code_p", "cross_entropy", "code_q")
        ]
        return [
            table_chart(
                ["", "p", "−log₂ p", _("p's code"), "−log₂ q", _("q's code")],
                len(pair.p),
                row,
                title=_("Ideal lengths in bits, and Huffman's code words"),
                footer=Row([_("mean"), "", *averages]),
                hover=lambda k, _column: Cue("", value=k),
            )
        ]


class ImpurityCurves(Companion):
    title = N_("Impurity")
    model = Distributions
    rank = 20

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        pair: Distributions = frame.member
        shares, now = np.linspace(0, 1, 101), pair.p[0]
        drawn = {0: TRUTH, 3: 2, 4: 3}

        def measure() -> Array:
            family = (Distributions(p, p, pair.unit) for p in with_share(pair.p, 0, shares))
            return np.array([[d.average(MEASURES[k]) for k in drawn] for d in family]).T

        curves: list[Mark] = []
        for (k, tone), heights in zip(
            drawn.items(), frame.once_a_run("impurity", None, measure), strict=True
        ):
            curves.append(Path(columns(shares, heights), tone=tone, width=2, label=_(_NAMES[k])))
            curves.append(Dots(columns(now, frame.values[MEASURES[k]]), 8, tone=tone))
        top = 1.1 * max(math.log2(len(pair.p)) if pair.unit == "bits" else math.log(len(pair.p)), 1)

        def grab(_start: Array, _viewport: Viewport) -> Pull:
            return lambda at: Adjust({"p": with_share(pair.p, 0, snapped(at[0], 0, 1))})

        return [
            Chart(
                (-0.03, 1.03, -0.06 * top, top),
                lambda view: [
                    view.upright(now, tone="second"),
                    *curves,
                    *knob(columns(now, 0), "share"),
                ],
                (_("probability of A; the others share the rest"), _("impurity")),
                legend_rows=1,
                grab=grab,
            )
        ]


VIEWS = [Quantities(), Codes(), ImpurityCurves()]
