"""The losses that stand in for a count of mistakes, with the current points on them."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from algorithms import Classifier
from algorithms.core.arrays import Array, every_nth
from algorithms.core.data import Data
from algorithms.core.i18n import N_, _
from algorithms.core.punctuation import labelled
from algorithms.core.wording import number
from algorithms.neural.model import NetworkClassifier
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Boxes, Dots, Mark, Path, Text, Tone
from explorer.scenes.view import Chart, Cue, Look, Option, View
from explorer.scenes.wishes import Select

_MOST = 1000
_TOP = 4.0


class Loss(NamedTuple):
    name: str
    formula: str
    of: Callable[[Array], Array]
    tone: Tone
    dashed: bool = False


LOSSES = {
    "hinge": Loss(N_("hinge"), "max(0, 1 − z)", lambda z: np.maximum(0, 1 - z), "ink"),
    "logistic": Loss(
        N_("logistic"), "log₂(1 + e⁻ᶻ)", lambda z: np.logaddexp(0, -z) / math.log(2), "second"
    ),
    "exponential": Loss(N_("exponential"), "e⁻ᶻ", lambda z: np.exp(-z), "second", True),
    "0/1": Loss("0/1", "[z ≤ 0]", lambda z: (z <= 0) * 1.0, "soft"),
}
"""Of z = y·f(x). The logarithm is to base 2 so that all four pass through (0, 1)."""


def _has_margin(model: Any) -> bool:
    """Its score is a weighted sum, where a vote, a leaf's share or a product of counts is not."""
    own = getattr(model, "estimator", model)
    return isinstance(model, Classifier) and (
        isinstance(own, NetworkClassifier)
        or any(hasattr(own, name) for name in ("margin_loss", "support", "coef"))
    )


def _scorer(frame: Frame) -> tuple[Frame, Any] | None:
    """The whole model if it has two classes, or else the two-class member in training."""
    if _has_margin(frame.model) and len(frame.model.classes) == 2:
        return frame, frame.model
    if len(getattr(frame.model, "classes", ())) >= 2:
        frame = frame.nearest_member()
        if frame.data.groups and _has_margin(frame.member):
            return frame, frame.member
    return None


def _margins(frame: Frame, model: Any, data: Data) -> tuple[Array, Array]:
    rows = every_nth(data.active, _MOST)
    return rows, data.signs[rows] * model.decision_function(data.table[rows])


class MarginLosses(View):
    title = N_("Losses")
    rank = 70

    def offers(self, frame: Frame) -> bool:
        return _scorer(frame) is not None

    def controls(self, frame: Frame, look: Look) -> list[Option]:
        _frame, model = _scorer(frame) or (frame, None)
        own = getattr(
            model, "margin_loss", "logistic" if hasattr(model, "predict_proba") else "hinge"
        )
        said = N_("Points on {name}: {formula}")
        names = {k: frame.say(said, name=_(v.name), formula=v.formula) for k, v in LOSSES.items()}
        return [
            Option("margin loss", _("The curve to put the points on"), {own: names[own]} | names)
        ]

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        chosen = self.controls(frame, look)[0].chosen(look)
        frame, model = _scorer(frame) or (frame, None)
        whole = model is frame.model
        data = frame.whole_data if whole else frame.data
        tones = frame.tones_of(data.classes) if whole else frame.tones
        rows, z = frame.once("margins", None, lambda: _margins(frame, model, data))
        with np.errstate(over="ignore"):
            losses = {key: loss.of(z) for key, loss in LOSSES.items()}
            means = {key: np.average(v, weights=data.weights[rows]) for key, v in losses.items()}
        left, right = -3.0, 4.0
        along = np.sort(np.append(np.linspace(left - 1, right + 1, 91), [0, 1e-9, 1]))
        exact = np.column_stack([z, losses[chosen]])
        xy = np.clip(exact, (left, 0), (right, _TOP))
        beyond = (xy != exact).any(axis=1)
        marks: list[Mark] = [
            Boxes(np.array([[-np.inf, 0, -np.inf, np.inf]]), 0.07, width=0, tone="soft"),
            Text((left, 0.3), _("wrong side"), (1, 0), tone="soft"),
        ]
        marks += [
            Path(
                np.column_stack([along, loss.of(along)]),
                tone=loss.tone,
                dashed=loss.dashed,
                width=2.2 if key == chosen else 1.2,
                label=labelled(_(loss.name), number(means[key], 3)),
            )
            for key, loss in LOSSES.items()
        ]
        size, side = 8 if len(rows) <= 100 else 5, data.y[rows]
        marks += [Dots(xy[side == k], size, tone=t, key=f"class {k}") for k, t in enumerate(tones)]
        if beyond.any():
            marks.append(Dots(xy[beyond], size + 5, "ring", tone="soft", label=_("off the chart")))
        marks += [
            Dots(
                xy[np.isin(rows, frame.focus[:9]) & (len(frame.focus) < 9)],
                17,
                "halo",
                tone="accent",
            ),
            Dots(xy[frame.problem.table_rows(rows) == look.row], 17, "halo", tone="second"),
        ]

        def under(at: Array, viewport: Viewport) -> int | None:
            return viewport.nearest(xy, at)

        def hover(at: Array, viewport: Viewport) -> Cue | None:
            if (k := under(at, viewport)) is None:
                return None
            said = frame.say(N_("z = {z}, loss {loss}"), z=z[k], loss=losses[chosen][k])
            return Cue(said, rows=rows[[k]])

        def press(at: Array, viewport: Viewport) -> Select:
            k = under(at, viewport)
            return Select(None if k is None else int(frame.problem.table_rows(rows[k])))

        if len(rows) < len(data.active):
            title = frame.say(N_("Means over a sample of {count:points}"), count=len(rows))
        else:
            title = _("Each loss, with its mean")
        return [
            Chart(
                (left - 0.2, right + 0.2, -0.3, _TOP + 0.3),
                lambda _viewport: marks,
                ("z = y·f(x)", _("loss")),
                title if whole else frame.captioned(title),
                legend_rows=2,
                hover=hover,
                press=press,
            )
        ]


VIEWS = [MarginLosses()]
