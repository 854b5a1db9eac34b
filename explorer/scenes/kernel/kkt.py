"""Every point's α, y·f(x) and slack, grouped by its KKT case, with columns that sum to w and b."""

import math
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.wording import number, subscript
from algorithms.kernel.duality import Conditions
from explorer.scenes.frame import Frame
from explorer.scenes.kernel.support import KernelView, conditions
from explorer.scenes.tables import Cell, Row, table_chart
from explorer.scenes.view import Chart, Cue, Look
from explorer.scenes.wishes import Select
from explorer.scenes.workings import asked_row

_MOST_FEATURES = 12
_MARGIN = (
    N_("0 < α < C: on the margin, y·f = 1"),
    N_("α = C: at or past the margin, y·f ≤ 1"),
    N_("α = 0: clear of the margin, y·f ≥ 1"),
)
_TUBE = (
    N_("0 < α < C: on an edge, |y − f| = ε"),
    N_("α = C: at or past an edge, |y − f| ≥ ε"),
    N_("α = 0: inside the tube, |y − f| ≤ ε"),
)
"""What the conditions ask of each case."""


class Column(NamedTuple):
    header: str
    values: Array
    total: float | None = None
    shown: Array | None = None
    """The rows that have an entry, if not all."""


def _sums(frame: Frame, look: Look, found: Conditions, free: Array) -> tuple[list[Column], str]:
    """The columns that add up to the model, and the sentence that reads them."""
    model, tube = found.model, frame.problem.regression
    weights, name = model.dual_coef, "c" if tube else "αy"
    columns, support = list[Column](), weights != 0
    if model.plane:
        terms = weights[:, None] * frame.X[:, :_MOST_FEATURES]
        columns += [
            Column(f"{name} x{subscript(k + 1)}", term, float(model.coef[k]), support)
            for k, term in enumerate(terms.T)
        ]
        said = frame.say("w = Σ {name} x = {w}", name=name, w=model.coef)
    elif (probe := look.sample(frame)) is not None:
        basis = model.basis
        terms = weights * basis.kernel.matrix((probe - basis.origin).T, basis.columns)[0]
        columns.append(Column(f"{name} κ(xᵢ, x)", terms, float(terms.sum()), support))
        said = frame.say("f(x) = {sum} + b = {f}", sum=terms.sum(), f=terms.sum() + model.offset)
    else:
        columns.append(Column(f"{name} κ(xᵢ, x)", weights, None, np.zeros_like(support)))
        said = _("Probe a place x to sum f(x)")
    columns.append(Column("bᵢ", found.wanted, model.intercept if free.any() else None, free))
    b = N_("b = mean bᵢ = {b}") if free.any() else N_("b = {b}, the middle of its range")
    return columns, f"{said}  ·  {frame.say(b, b=model.intercept)}"


def _text(value: float, scale: float) -> str:
    """To the figures that its column's largest value shows, so that dust does not widen it."""
    return number(round(float(value), 4 - math.floor(math.log10(5 * scale or 1))))


class Kkt(KernelView):
    title = N_("KKT")
    rank = 13

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        frame = frame.nearest_member()
        found, model, data = conditions(frame), frame.member, frame.data
        tube, size, tol = (
            frame.problem.regression,
            np.abs(model.alpha),
            getattr(frame.learner, "tol", 0),
        )
        case = np.where(size == 0, 2, size >= model.basis.box[: len(size)])
        sums, title = _sums(frame, look, found, case == 0)
        if tube:
            columns = [
                Column("c = α⁺ − α⁻", model.alpha, 0.0),
                Column("y − f", data.y - found.scores),
            ]
        else:
            columns = [
                Column("α", size, float(size.sum())),
                Column("y·f", data.signs * found.scores),
            ]
        columns += [Column("ξ", found.slack, float(found.slack.sum())), *sums]
        scales = [float(np.abs(column.values).max()) for column in columns]
        scales[2] = scales[1]

        groups = [np.flatnonzero((case == k) & found.present) for k in range(3)]
        lines = np.concatenate([[-1 - k, *rows] for k, rows in enumerate(groups) if len(rows)])
        asked, pair = asked_row(frame, look), frame.focus.tolist()

        def row(line: int) -> Row:
            if (k := int(lines[line])) < 0:
                rule = _((_TUBE if tube else _MARGIN)[-1 - k])
                if k == -2 and (data.weights[found.present] != 1).any():
                    rule = frame.say(N_("{rule}  (C times the point's weight)"), rule=rule)
                if broken := np.count_nonzero(found.breach[groups[-1 - k]] > tol):
                    rule = frame.say(
                        N_("{rule}  ({broken} shaded: not yet)"), rule=rule, broken=broken
                    )
                return Row([rule], heading=True)
            symbol = None if tube else frame.tones[data.y[k]]
            cells = [Cell(str(frame.problem.names.row(k)), "soft", symbol=symbol)]
            cells += [
                Cell(_text(c.values[k], scale) if c.shown is None or c.shown[k] else "")
                for c, scale in zip(columns, scales, strict=True)
            ]
            if found.breach[k] > tol:
                cells[2] = Cell(cells[2].text, "accent", fill=0.25)
            return Row(cells, "second" if k == asked else "accent" if k in pair else None)

        def hover(line: int, _column: int) -> Cue:
            if (k := int(lines[line])) < 0:
                return Cue(
                    frame.say("{count:points}", count=len(groups[-1 - k])), rows=groups[-1 - k]
                )
            broken = N_("Point {row:row} breaks its condition by {breach}.")
            said = broken if found.breach[k] > tol else N_("Point {row:row} meets its condition.")
            return Cue(frame.say(said, row=k, breach=found.breach[k]), rows=np.array([k]))

        def press(line: int, _column: int) -> Select:
            k = int(lines[line])
            return Select(None if k < 0 else int(frame.problem.table_rows(k)))

        totals = [
            "" if c.total is None else _text(c.total, s)
            for c, s in zip(columns, scales, strict=True)
        ]
        followed = np.flatnonzero(lines == asked)
        return [
            table_chart(
                ["#", *(column.header for column in columns)],
                len(lines),
                row,
                title=frame.captioned(title),
                footer=Row([Cell(text, bold=True) for text in ("Σ", *totals)]),
                follow=int(followed[0]) if len(followed) else None,
                hover=hover,
                press=press,
            )
        ]


VIEWS = [Kkt()]
