"""The votes or the code table for one point, counted a model at a time."""

from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.wording import number, subscript
from algorithms.multiclass import counting
from algorithms.multiclass.reductions import Reduction
from explorer.document.timeline import Timeline
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Dots, Mark
from explorer.scenes.multiclass.problems import name_of, turn_of
from explorer.scenes.progress import ghost
from explorer.scenes.regions import outline, regions
from explorer.scenes.tables import Cell, Row, table_chart
from explorer.scenes.view import Chart, Cue, Draw, Look, Secondary, View, asking_hint
from explorer.scenes.wishes import Seek

_TOTALS = {"highest": N_("score"), "votes": N_("votes")}
_DISTANCE = N_("distance")
_SIGNS = {1: "+1", 0: "0", -1: "−1"}


class Count(NamedTuple):
    point: Any
    subject: str
    scores: Array
    timeline: Timeline


def _count(frame: Frame, look: Look) -> Count:
    """For the probed point, or else the first training point."""
    point = look.sample(frame)
    if point is not None and look.probe is not None and frame.problem.on_plane:
        subject = frame.say("x = {x}", x=look.probe)
    elif point is not None:
        subject = frame.say(N_("Point {row}"), row=(look.row or 0) + 1)
    else:
        point = frame.inputs(frame.problem.rows[:1])
        subject = frame.say(N_("Point {row:row}"), row=0)

    def build() -> tuple[Array, Timeline]:
        scores = frame.model.member_scores(point)[0]
        return scores, Timeline.whole(counting.count(frame.model, scores))

    key = look.row, None if look.probe is None else tuple(look.probe)
    return Count(point, subject, *frame.once("count", key, build))


class Verdict(View):
    """A row a model and a column a class, since there are more models than classes."""

    title = N_("Verdict")
    rank = 9

    def offers(self, frame: Frame) -> bool:
        return isinstance(frame.training.learner, Reduction)

    def secondary(self, frame: Frame, look: Look) -> Secondary:
        return Secondary(_("Counting"), _count(frame, look).timeline, counting.PSEUDOCODE)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        model, count, turn = frame.model, _count(frame, look), turn_of(frame)
        step, decoding = count.timeline.steps[look.secondary], counting.decoding_of(frame.model)
        asked, winner = step.values["asked"], step.values.get("winner")
        tones, code = frame.tones_of(model.classes), model.code

        def row(k: int) -> Row:
            score, known = count.scores[k], k < asked
            answer = 1 if score > 0 else -1
            cells = [
                Cell("f" + subscript(k + 1), "soft"),
                Cell(number(score) if known else ""),
                Cell(_SIGNS[answer] if known else "", bold=True),
            ]
            for entry, tone in zip(code[:, k].tolist(), tones, strict=True):
                agrees = known and entry == answer and (entry > 0 or decoding != "highest")
                cells.append(Cell(_SIGNS[entry], tone if agrees else "soft", agrees, 0.25 * agrees))
            current = k == asked - 1 if step.kind == "ask" else k == turn
            return Row(cells, "accent" if current else None, k > turn)

        totals = [number(total) for total in counting.totals(model, count.scores, asked).tolist()]
        totals += [""] * (len(tones) - len(totals))
        footer = [
            Cell(""),
            Cell(_(_TOTALS.get(decoding, _DISTANCE)), "soft", True),
            Cell(""),
        ] + [
            Cell(total, tone if c == winner else "ink", True, 0.35 * (c == winner))
            for c, (total, tone) in enumerate(zip(totals, tones, strict=True))
        ]
        names = [frame.say("{label:class}", label=label) for label in model.classes.tolist()]
        note = (
            _("Faded models are still untrained.")
            if turn + 1 < len(model.members)
            else _("A class's entry is shaded where the answer matches it.")
        )
        return [
            table_chart(
                [_("model"), "f(x)", _("answer"), *names],
                len(model.members),
                row,
                title=f"{count.subject}\n{note}",
                footer=Row(footer),
                hint=asking_hint(frame),
                follow=asked - 1 if step.kind == "ask" else None,
                hover=lambda k, _column: Cue(
                    name_of(frame, k), ghost(model.members[k]) if frame.problem.on_plane else None
                ),
                press=lambda k, _column: Seek(k + 1, secondary=True),
            )
        ]

    def plane(self, frame: Frame, look: Look) -> Draw | None:
        model, count = frame.model, _count(frame, look)
        step = count.timeline.steps[look.secondary]
        if frame.step.path and step.kind != "ask":
            return None

        def draw(viewport: Viewport) -> list[Mark]:
            tones = frame.tones_of(model.classes)
            marks = list(
                frame.once("whole regions", viewport, lambda: regions(model, viewport, tones))
            )
            if step.kind == "ask":
                k = step.values["asked"] - 1
                marks += outline(
                    model.members[k], viewport, tone="accent", width=2.5, label=name_of(frame, k)
                )
            here = Dots(
                np.asarray(count.point),
                15,
                "plus",
                tone="second",
                label=_("the point asked about"),
                front=True,
            )
            return [*marks, here]

        return draw


VIEWS = [Verdict()]
