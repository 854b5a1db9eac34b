"""Bayes decision theory for one sample: its posteriors, and the risk of each verdict."""

import numpy as np

from algorithms.bayes.decision import BayesModel
from algorithms.bayes.gaussian import GaussianModel
from algorithms.bayes.naive_model import NaiveModel
from algorithms.bayes.product import from_log
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.wording import abridged, number
from explorer.scenes.bayes.common import Asked, asked, probe_mark
from explorer.scenes.frame import Frame, Unavailable, innermost
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Boxes, Dots, Mark, Path, Segments, Text
from explorer.scenes.tables import Cell, Row, clipped, table_chart
from explorer.scenes.view import Action, Chart, Cue, Draw, Look, MemberView, asking_hint
from explorer.scenes.wishes import Adjust
from explorer.scenes.workings import picture


def _adjustable(frame: Frame) -> bool:
    """The costs are those of the learner in the form, and the step is the one that uses them."""
    return frame.learner is frame.training.learner and frame.step.kind == "converged"


def _table(frame: Frame, sample: Asked, share: float) -> Chart:
    model: BayesModel = frame.member
    posteriors, risks = model.predict_proba(sample.X)[0], model.risk(sample.X)[0]
    chosen = model.classes.tolist().index(model.predict(sample.X).tolist()[0])
    if isinstance(model, NaiveModel):
        logs = model.log_factors(sample.row)[1:].sum(axis=0)
    else:
        logs = model.log_likelihood(sample.X.codes)[:, 0]

    def row(k: int) -> Row:
        numbers = number(model.priors[k]), from_log(logs[k]), number(posteriors[k])
        name = Cell(frame.class_name(k), symbol=frame.tones[k])
        risk = Cell(number(risks[k]), bold=k == chosen)
        return Row([name, *numbers, risk], frame.tones[k] if k == chosen else None)

    def hover(k: int, _column: int) -> Cue:
        terms = zip(model.losses[:, k], posteriors, strict=True)
        added = [f"{number(cost)} × {number(p, 3)}" for cost, p in terms if cost]
        return Cue("R = " + (abridged(added[:4], len(added)) or "0"))

    headers = ["c", "P(c)", "p(x | c)", "P(c | x)", _("risk")]
    title = frame.captioned(sample.caption)
    return table_chart(
        headers, len(risks), row, title=title, follow=chosen, hover=hover, place=(0, 0, 1, share)
    )


def _lines(frame: Frame, sample: Asked, share: float) -> Chart:
    """Of two classes, each verdict's risk is a straight line in the posterior."""
    model: BayesModel = frame.member
    losses, posterior = model.losses, float(model.predict_proba(sample.X)[0, 1])
    low, high = min(float(losses.min()), 0), float(losses.max())
    high = low + 1.12 * (high - low or 1)
    marks: list[Mark] = []
    if (cut := model.threshold) is not None:
        for ends, tone in zip(((0, cut), (cut, 1)), frame.tones, strict=True):
            marks.append(Boxes(np.array([[*ends, low, high]]), 0.12, width=0, tone=tone))
        marks.append(Segments(np.array([[cut, low, cut, high]]), width=2, key="cut"))
        marks.append(Text((cut, high), number(cut, 3), (1 if cut < 0.8 else -1, -1), 4, bold=True))
    marks.append(
        Segments(
            np.array([[posterior, low, posterior, high]]),
            tone="second",
            dashed=True,
            label=_("asked about"),
        )
    )
    for k, tone in enumerate(frame.tones):
        label = clipped(frame.say(N_("call it {name}"), name=frame.class_name(k)), 130)
        marks.append(
            Path(
                np.column_stack([(0, 1), losses[:, k]]),
                tone=tone,
                width=2,
                label=label,
                key=f"risk {k}",
            )
        )
        marks.append(
            Dots(np.array([[posterior, losses[:, k] @ (1 - posterior, posterior)]]), tone=tone)
        )

    def press(at: Array, _viewport: Viewport) -> Adjust:
        """The cheaper mistake costs 1, and the dearer what it takes to cross there."""
        place = float(np.clip(at[0], 0.01, 0.99))
        odds = place / (1 - place)
        false_alarm, miss = (float(f"{max(cost, 1):.2g}") for cost in (odds, 1 / odds))
        return Adjust({"cost": ((0, false_alarm), (miss, 0))})

    movable = _adjustable(frame)
    return Chart(
        (-0.02, 1.02, low, high),
        lambda _viewport: marks,
        (frame.say("P({name} | x)", name=frame.class_name(1)), _("risk")),
        legend_rows=1,
        press=press if movable else None,
        hint=_("Drag to set the costs.") if movable else asking_hint(frame),
        place=(0, share, 1, 1 - share),
    )


def _stacks(frame: Frame, sample: Asked, share: float) -> Chart:
    """Each verdict's risk, made up of what each true class contributes."""
    model: BayesModel = frame.member
    parts = model.losses * model.predict_proba(sample.X)[0][:, None]
    gains, debts = np.maximum(parts, 0).cumsum(axis=0), np.minimum(parts, 0).cumsum(axis=0)
    ends, places = np.where(parts < 0, debts, gains), np.arange(len(parts))
    low, high = float(debts.min()), float(gains.max()) or 1.0
    marks: list[Mark] = [
        Boxes(
            np.column_stack([places - 0.3, places + 0.3, end - part, end]), 0.75, width=0, tone=tone
        )
        for end, part, tone in zip(ends, parts, frame.tones, strict=True)
    ]

    def draw(viewport: Viewport) -> list[Mark]:
        room = viewport.width / len(places)
        names = [clipped(frame.class_name(k), room) for k in places.tolist() if room > 25]
        risks = parts.sum(axis=0).tolist() if room > 45 else []
        totals = [Text((k, gains[-1, k]), number(r), (0, 1), 2) for k, r in enumerate(risks)]
        return (
            marks
            + totals
            + [
                Text((k, low), name, (0, -1), 2, scale=0.9, tone="soft")
                for k, name in enumerate(names)
            ]
        )

    bounds = -0.6, len(places) - 0.4, low - 0.22 * (high - low), high + 0.22 * (high - low)
    title = _("Each verdict's risk, coloured by the true class")
    return Chart(bounds, draw, title=title, place=(0, share, 1, 1 - share))


class BayesRisk(MemberView):
    title = N_("Risk")
    shows = NaiveModel | GaussianModel

    def controls(self, frame: Frame, look: Look) -> list[Action]:
        if getattr(frame.training.learner, "cost", None) is None:
            return []
        return [Action("equal costs", _("Make the costs equal"), lambda: Adjust({"cost": None}))]

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        frame = frame.nearest_member()
        if innermost(frame.step).kind != "converged":
            raise Unavailable(_("The risks are weighed in the last step, once all is estimated."))
        sample = asked(frame, look)
        if len(frame.member.classes) == 2:
            return [_table(frame, sample, 0.36), _lines(frame, sample, 0.36)]
        return [_table(frame, sample, 0.5), _stacks(frame, sample, 0.5)]

    def plane(self, frame: Frame, look: Look) -> Draw | None:
        if not isinstance(frame.member, self.shows):
            return None
        row = asked(frame, look).row
        spot = [probe_mark(row)] * bool(np.isfinite(row).all())
        return lambda viewport: [*picture(frame.member, frame, look, viewport), *spot]


VIEWS = [BayesRisk()]
