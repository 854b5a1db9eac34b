"""The Gram matrix as a heat map: all that the solver knows of the points."""

import numpy as np

from algorithms.core.arrays import Array, every_nth
from algorithms.core.i18n import N_, _
from algorithms.core.wording import number
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Viewport
from explorer.scenes.kernel.support import KernelView
from explorer.scenes.marks import Boxes, Contours, Mark, Text, Tiles
from explorer.scenes.view import Chart, Cue, Draw, Look, Option
from explorer.scenes.wishes import Select
from explorer.scenes.workings import asked_row

_MOST = 150
_WRITTEN = 7
"""Up to so many points, the cells hold their numbers."""


def _kernel(frame: Frame, rows: Array, others: Array) -> Array:
    """Of the points as they are: the solver's shift of origin would change a plain x·z."""
    return frame.member.basis.kernel.matrix(frame.X[rows].T, frame.X[others].T)


def _likeness(frame: Frame, row: int, top: float) -> Draw:
    def draw(viewport: Viewport) -> list[Mark]:
        if frame.data.features != 2:
            return []
        grid = viewport.grid(96)
        values = frame.member.basis.kernel.surface(frame.X[[row]].T, np.ones(1), *grid)
        label = frame.say(N_("equal κ(x{row:sub}, x)"), row=row)
        return [Contours(grid, values, [top / 4, top / 2, 0.75 * top], tone="second", label=label)]

    return draw


class Gram(KernelView):
    title = N_("Gram")
    rank = 15

    def controls(self, frame: Frame, look: Look) -> list[Option]:
        orders = {
            "grouped": _("Sorted"),
            "rows": _("In the table's order"),
            "support": _("Support vectors only"),
        }
        return [Option("gram", _("The points and their order"), orders)]

    def _rows(self, frame: Frame, look: Look) -> tuple[Array, bool]:
        """And whether they are only a sample."""
        order, data = self.controls(frame, look)[0].chosen(look), frame.data
        rows = frame.member.support if order == "support" else data.active
        if not len(rows):
            raise Unavailable(_("There are no support vectors yet. Step forward."))
        sampled, rows = len(rows) > _MOST, every_nth(rows, _MOST)
        if order != "rows" and len(rows) > _WRITTEN:
            keys = [data.X[rows, 0]] + [data.y[rows]] * bool(len(data.classes))
            rows = rows[np.lexsort(keys)]
        return rows, sampled

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        frame = frame.nearest_member()
        rows, sampled = self._rows(frame, look)
        gram, count = _kernel(frame, rows, rows), len(rows)
        low, high = min(float(gram.min()), 0.0), max(float(gram.max()), 0.0)
        top, unit = max(high, -low) or 1.0, count / 30
        strength = 0.5 if count <= _WRITTEN else 1.0
        scale = np.linspace(high, low, 48)[:, None] * strength / top
        marks: list[Mark] = [
            Tiles((0, count, -count, 0), gram * strength / top, ("ink", "second")),
            Boxes(np.array([[0, count, -count, 0]]), tone="faint"),
            Tiles((count + 2 * unit, count + 3 * unit, -count, 0), scale, ("ink", "second")),
            Text((count + 3 * unit, 0), number(high, 3), (1, -1), 3, tone="soft"),
            Text((count + 3 * unit, -count), number(low, 3), (1, 1), 3, tone="soft"),
        ]
        for k, tone in enumerate(frame.tones):
            at = np.flatnonzero(frame.data.y[rows] == k)
            near, far = np.full(len(at), 0.3 * unit), np.full(len(at), unit)
            strips = [
                np.column_stack(c) for c in ([at, at + 1, near, far], [-far, -near, -at - 1, -at])
            ]
            marks.append(
                Boxes(np.vstack(strips), 0.9, width=0, tone=tone, label=frame.class_name(k))
            )
        if count <= _WRITTEN:
            for (i, j), value in np.ndenumerate(gram):
                marks.append(
                    Text(
                        (j + 0.5, -i - 0.5),
                        number(round(value, 12), 4 if count < 5 else 2),
                        scale=0.9,
                    )
                )
            for k, row in enumerate(rows.tolist()):
                name = str(frame.problem.names.row(row))
                marks.append(Text((-unit, -k - 0.5), name, (-1, 0), 3, tone="soft"))
        if len(at := np.flatnonzero(rows == asked_row(frame, look))):
            cross = np.array([[0, count, -at[0] - 1, -at[0]], [at[0], at[0] + 1, -count, 0]])
            marks.append(Boxes(cross, label=_("the chosen point")))
        if "i" in frame.values and len(at := np.flatnonzero(np.isin(rows, frame.focus))) == 2:
            cells = np.array([[j, j + 1, -i - 1, -i] for i in at for j in at], float)
            marks.append(Boxes(cells, tone="accent", width=2, label=_("the pair")))

        def under(at: Array) -> tuple[int, int] | None:
            return (int(-at[1]), int(at[0])) if 0 <= at[0] < count and 0 <= -at[1] < count else None

        def hover(at: Array, _viewport: Viewport) -> Cue | None:
            if (cell := under(at)) is None:
                return None
            i, j = rows[list(cell)]
            said = frame.say("κ(x{i:sub}, x{j:sub}) = {value}", i=i, j=j, value=gram[cell])
            return Cue(said, _likeness(frame, i, top), rows=np.unique([i, j]))

        def press(at: Array, _viewport: Viewport) -> Select:
            return Select(
                int(frame.problem.table_rows(rows[cell[0]])) if (cell := under(at)) else None
            )

        title = (
            N_("κ(xᵢ, xⱼ) for a sample of {count:points}")
            if sampled
            else N_("κ(xᵢ, xⱼ) for {count:points}")
        )
        return [
            Chart(
                (-4 * unit, count + 8 * unit, -count - unit / 2, 1.5 * unit),
                lambda _viewport: marks,
                title=frame.captioned(frame.say(title, count=count)),
                equal=1,
                legend_rows=1,
                hover=hover,
                press=press,
            )
        ]


VIEWS = [Gram()]
