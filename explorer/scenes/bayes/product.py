"""The probed sample's product under naive Bayes, multiplied out a factor at a time."""

import numpy as np

from algorithms.bayes import product
from algorithms.bayes.naive_model import Bells, Counts, NaiveModel
from algorithms.bayes.naive_steps import fraction
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.wording import number
from explorer.document.timeline import Timeline
from explorer.scenes.bayes.common import asked
from explorer.scenes.bayes.naive import naive_picture, readings
from explorer.scenes.frame import Frame
from explorer.scenes.tables import Cell, Row, table_chart
from explorer.scenes.view import Chart, Cue, Draw, Look, MemberView, Secondary, asking_hint
from explorer.scenes.wishes import Seek

_FITTING = 10
"""With more factors than this, the running product is also kept in view."""


def _factor(model: NaiveModel, row: Array, column: int, k: int, log: float) -> str:
    """With the counts that it comes from, if the table has room for them."""
    estimate = model.estimates[column]
    if np.isnan(row[column]) or (isinstance(estimate, Bells) and not estimate.floor):
        return "–"
    if isinstance(estimate, Counts) and len(model.classes) == 2 and estimate.known[k]:
        over = estimate.counts[k, int(row[column])] + estimate.alpha
        under = estimate.known[k] + estimate.alpha * estimate.counts.shape[1]
        return f"{number(over)}/{number(under)} = {product.from_log(log)}"
    return product.from_log(log)


class NaiveProduct(MemberView):
    title = N_("Product")
    rank = 11
    shows = NaiveModel

    def secondary(self, frame: Frame, look: Look) -> Secondary:
        frame = frame.nearest_member()
        row = asked(frame, look).row

        def run() -> Timeline:
            timeline = Timeline(product.product(frame.member, row))
            timeline.driver.advance(0.02)
            return timeline

        return Secondary(
            _("Product"), frame.once("product", row.tobytes(), run), product.PSEUDOCODE
        )

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        frame, now = frame.nearest_member(), look.secondary
        model: NaiveModel = frame.member
        sample, classes = asked(frame, look), range(len(model.classes))
        factors = model.log_factors(sample.row)
        count, running = len(factors), factors[: now + 1].sum(axis=0)

        def numbers(texts: list[str], logs: Array) -> list[Cell]:
            """The largest is tinted, and a zero stands out."""
            best = (logs == logs.max()) & (logs.max() > logs.min())
            return [
                Cell(text, tone, fill=0.16)
                if top
                else Cell(text, "accent" if np.isinf(log) else "ink", bool(np.isinf(log)))
                for text, log, top, tone in zip(texts, logs, best, frame.tones, strict=True)
            ]

        total = _("product") if now >= count - 1 else _("product so far")
        products = Row([Cell(text, bold=True) for text in (total, *map(product.from_log, running))])

        def row(index: int) -> Row:
            if index == count:
                return products
            if index > count:
                name, logs = _("posterior"), model.predict_proba(sample.X)[0]
                texts = [number(share) if now >= count else "–" for share in logs]
                logs = logs * (now >= count)
            elif index:
                column, logs = index - 1, factors[index]
                value = product.cell_text(model, sample.row, column)
                name = f"{frame.problem.names.feature(column)} = {value}"
                texts = [_factor(model, sample.row, column, k, logs[k]) for k in classes]
            else:
                name, logs = _("prior"), factors[0]
                texts = [product.from_log(log) for log in logs]
            step = min(index, count)
            return Row([name, *numbers(texts, logs)], "accent" if step == now else None, step > now)

        def hover(index: int, place: int) -> Cue | None:
            if not (0 < index < count and place) or np.isnan(value := sample.row[index - 1]):
                return None
            estimate, k, data = model.estimates[index - 1], place - 1, frame.data
            if isinstance(estimate, Bells):
                spread = np.sqrt(estimate.variances[k])
                return Cue(f"μ = {number(estimate.means[k])}, σ = {number(spread)}")
            rows = np.flatnonzero(
                (data.y == k) & (data.X[:, index - 1] == value) & (data.weights > 0)
            )
            return Cue(fraction(estimate, k, int(value)), rows=rows)

        chart = table_chart(
            [frame.captioned(sample.caption), *map(frame.class_name, classes)],
            count + 2,
            row,
            hint=asking_hint(frame),
            footer=products if count > _FITTING and now < count else None,
            follow=now + (now == count),
            hover=hover,
            press=lambda index, _column: Seek(min(index, count), secondary=True),
        )
        return [chart]

    def plane(self, frame: Frame, look: Look) -> Draw | None:
        if not isinstance(frame.member, NaiveModel):
            return None
        row = asked(frame, look).row
        return lambda viewport: [
            *naive_picture(frame.member, frame, look, viewport),
            *readings(frame, row, look.secondary - 1, viewport),
        ]


VIEWS = [NaiveProduct()]
