"""What members are trained on: AdaBoost's rounds and weights, and a bag's counts."""

import math

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _, pgettext
from algorithms.core.step import Step
from algorithms.core.wording import number, subscript
from algorithms.ensembles.model import WeightedVote
from explorer.scenes.ensembles.members import EnsembleView, in_hand, member_table, require_members
from explorer.scenes.ensembles.plane import weights_of
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Viewport, notch, standing
from explorer.scenes.marks import Boxes, Dots, Mark, Text
from explorer.scenes.tables import Cell, Row, table_chart
from explorer.scenes.view import Chart, Cue, Look
from explorer.scenes.wishes import Select

_ROUNDS_SHOWN = 4


class BoostingRounds(EnsembleView):
    """The table that a hand calculation fills in."""

    title = N_("Rounds", "each")
    rank = 10
    kind = WeightedVote

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        require_members(frame)
        columns = {"error": "ε", "alpha": "α", "Z": "Z", "ensemble_error": _("error")}
        return [member_table(frame, look._replace(probe=None, row=None), columns)]


class BoostingWeights(BoostingRounds):
    """Each point's weight in the last few rounds."""

    title = N_("Weights")
    rank = 14

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        data, history, rows = frame.whole_data, frame.model.roster.weights, frame.problem.rows
        weighing = frame.step.kind == "alpha" and not frame.step.path
        reached = min(len(history), frame.model.size + (not weighing))
        rounds = range(max(0, reached - _ROUNDS_SHOWN), reached)
        heaviest, wrong = max(history[t].max() for t in rounds), np.zeros(len(rows), bool)
        wrong[frame.focus[frame.focus < len(rows)]] = True  # a member may make up more

        def row(k: int) -> Row:
            label = data.classes.tolist()[data.y[k]]
            cells = [
                Cell(str(rows[k] + 1), "soft"),
                Cell(str(label), symbol=frame.problem.slots[label]),
            ]
            cells += [
                Cell(number(history[t][k]), "second", fill=0.01 + 0.3 * history[t][k] / heaviest)
                for t in rounds
            ]
            return Row(cells, "second" if rows[k] == look.row else "accent" if wrong[k] else None)

        return [
            table_chart(
                ["#", _("class"), *("D" + subscript(t + 1) for t in rounds)],
                len(rows),
                row,
                follow=None
                if look.row is None
                else min(int(rows.searchsorted(look.row)), len(rows) - 1),
                hover=lambda k, _column: Cue("", rows=np.array([k])),
                press=lambda k, _column: Select(int(rows[k])),
            )
        ]


def _of_a_member(step: Step) -> bool:
    return bool(step.path) or "weights" in step.detail


class BagCounts(EnsembleView):
    """How often the points were drawn, against what chance leads one to expect."""

    title = N_("Bag")
    rank = 24

    def offers(self, frame: Frame) -> bool:
        return super().offers(frame) and getattr(frame.training.learner, "bootstrap", False)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        frame = frame.latest(_of_a_member) or frame
        if (weights := weights_of(frame)) is None:
            raise Unavailable(_("Step to a member to see its bag."))
        counts = np.rint(weights).astype(np.intp)
        points, draws, seen = len(counts), int(counts.sum()), np.bincount(counts, minlength=6)
        times = np.arange(len(seen))
        expected = [
            points * math.comb(draws, k) * points**-k * (1 - 1 / points) ** max(draws - k, 0)
            for k in times.tolist()
        ]

        def draw(viewport: Viewport) -> list[Mark]:
            bars = standing(times, seen)
            # A count stands on its bar, and clears the dot only if that is in its way.
            gaps = (np.array(expected) - seen) / viewport.pixel[1]
            tops = np.where((gaps > 0) & (gaps < 24), expected, seen)
            return [
                Boxes(bars[:1], 0.35, width=0, tone="soft", label=_("out of bag"), key="out"),
                Boxes(bars[1:], 0.45, width=0, tone="second", label=_("in the bag"), key="in"),
                Dots(np.column_stack([times, expected]), 7, label=_("expected")),
                *(Text((k, tops[k]), number(seen[k]), (0, 1), 5) for k in times.tolist()),
            ]

        def hover(at: Array, _viewport: Viewport) -> Cue:
            k = notch(at, 0, times[-1])
            text = frame.say(N_("drawn {k}×: {count:points}"), k=k, count=seen[k])
            return Cue(text, rows=np.flatnonzero(counts == k))

        title = frame.say(
            N_("Bag {number} holds {share:percent} of the points"),
            number=(in_hand(frame) or 0) + 1,
            share=1 - seen[0] / points,
        )
        bounds = -0.6, len(seen) - 0.4, 0, 1.2 * max(*seen, *expected)
        axes = _("times drawn"), pgettext("how many", "points")
        return [Chart(bounds, draw, axes, title, whole_x=True, legend_rows=1, hover=hover)]


VIEWS = [BoostingRounds(), BoostingWeights(), BagCounts()]
