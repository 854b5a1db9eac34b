"""SMO: each pair's step in its box, beside the two objectives closing in."""

import math
from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _, pgettext
from algorithms.core.wording import number
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.kernel.support import KernelView
from explorer.scenes.marks import (
    Arrow,
    Boxes,
    Crowd,
    Dots,
    Line,
    Mark,
    Segments,
    Text,
)
from explorer.scenes.progress import progress_chart
from explorer.scenes.view import Chart, Cue, Look


def _box_chart(frame: Frame) -> Chart:
    values = frame.values
    before = np.array([values["alpha_i_before"], values["alpha_j_before"]])
    after = np.array([values["alpha_i"], values["alpha_j"]])
    along = np.array([values["y_i"], -values["y_j"]], dtype=float)
    walls = np.array([values["box_i"], values["box_j"]])
    # A box far larger than the step, or endless, is shown only around the step.
    reach = 3 * max(before.max(), after.max(), frame.member.multipliers.max()) or 1.0
    side = float(walls.max() if walls.max() <= 4 * reach else reach)

    balance = "Σ (α⁺ − α⁻) = 0" if frame.problem.regression else "Σ α y = 0"

    def draw(viewport: Viewport) -> list[Mark]:
        box = np.array([[0, walls[0], 0, walls[1]]])
        marks: list[Mark] = [
            Boxes(box, 0.08, tone="soft", label="0 ≤ α ≤ C" if walls.max() < math.inf else "α ≥ 0"),
            Line(np.array([along[1], -along[0]]), 0.0, before, tone="soft", label=balance),
        ]
        if "best" in values:
            if values["best"] > values["step"]:
                best = before + along * min(values["best"], 3 * side)
                ends = np.hstack([after, best])[None]
                marks.append(
                    Segments(ends, tone="second", width=2, dashed=True, label=_("clipped off"))
                )
                marks.append(Dots(best[None], 9, "cross", tone="second"))
            marks.append(
                Arrow(before, after, tone="accent", width=2.5, label=pgettext("move", "step"))
            )
        return [
            *marks,
            Dots(before[None], 8, "hollow"),
            Dots(after[None], 8, tone="accent", key="alphas"),
        ]

    axes = frame.say("{name_i}{i:sub}", **values), frame.say("{name_j}{j:sub}", **values)
    return Chart(
        (-0.25 * side, 1.25 * side) * 2,
        draw,
        axes,
        _("The pair in its box"),
        equal=1,
        legend_rows=2,
    )


def _alpha_chart(frame: Frame, look: Look) -> Chart:
    """Between pairs: every support vector's alpha, largest first."""
    model = frame.member
    sizes = np.abs(model.alpha[model.support])
    order = np.argsort(-sizes, kind="stable")
    alpha, bound = sizes[order], model.bound[order]

    def name(row: int) -> str:
        return model.symbol(model.dual_coef[row]) + frame.say("{row:sub}", row=row)

    left = np.arange(len(alpha)) + 0.6
    bars = np.column_stack(
        [left, left + (0.8 if len(alpha) <= 40 else 1), np.zeros(len(alpha)), alpha]
    )
    marks: list[Mark] = [
        Boxes(
            bars[bound], 0.7, width=0, tone="second", label=_("bound, α = C") if bound.any() else ""
        ),
        Boxes(bars[~bound], 0.7, width=0, label=_("free, 0 < α < C")),
    ]
    if len(alpha) <= 6:
        names = [
            Text((x + 0.4, height), name(row), (0, 1))
            for x, height, row in zip(left, alpha, model.support[order], strict=True)
        ]
        marks.append(Crowd(names, np.empty((0, 2))))
    if (probed := look.sample(frame)) is not None:
        lit = np.isclose(frame.X[model.support[order]], probed, 1e-12, 0).all(axis=1)
        marks.append(Dots(np.column_stack([left + 0.4, alpha])[lit], 12, "halo", tone="second"))
    if not len(alpha):
        marks = [Text((1, 0.5), _("every α is 0"), tone="soft")]

    def hover(at: Array, _viewport: Viewport) -> Cue | None:
        if not 1 <= (rank := round(at[0])) <= len(alpha):
            return None
        rows = model.support[order[rank - 1 : rank]]
        text = f"{name(rows[0])} = {number(alpha[rank - 1])}"
        return Cue(text, rows=rows)

    bounds = 0, max(len(alpha), 1) + 1, 0, 1.15 * float(alpha.max(initial=0) or 1)
    axes = _("rank by size"), "α"
    return Chart(
        bounds,
        lambda _viewport: marks,
        axes,
        frame.captioned("") or _("The alphas"),
        whole_x=True,
        legend_rows=2,
        hover=hover,
    )


class Pairs(KernelView):
    title = N_("SMO")
    rank = 10

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        member = frame.nearest_member()
        left = _box_chart(member) if "i" in member.values else _alpha_chart(member, look)
        right = replace(
            progress_chart(frame, look, member.learner.curves),
            title=_("Closing in"),
            place=(0.5, 0, 0.5, 1),
        )
        return [replace(left, place=(0, 0, 0.5, 1)), right]


VIEWS = [Pairs()]
