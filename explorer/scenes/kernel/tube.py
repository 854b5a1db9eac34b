"""SVR's tube pulled straight: each point's residual, which works for any number of features."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.kernel.model import TubeModel
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport, extent_of
from explorer.scenes.kernel.support import conditions, slack_lines
from explorer.scenes.marks import Boxes, Dots, Mark, Segments, Tone
from explorer.scenes.view import Chart, Cue, Look, Pull, View
from explorer.scenes.wishes import Adjust, Select
from explorer.scenes.workings import asked_row, thinned


class Tube(View):
    title = N_("Tube")
    rank = 11
    shows = TubeModel

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        model, found, y = frame.member, conditions(frame), frame.data.y
        every, epsilon = np.column_stack([y, y - found.scores]), model.epsilon
        rows, label = thinned(frame.data.active, "α = 0")
        xy, size = every[rows], np.abs(model.alpha[rows])
        bound = size >= model.basis.box[rows]
        edge = np.clip(xy[:, 1], -epsilon, epsilon)
        kinds: list[tuple[Array, Tone, str]] = [
            (size == 0, "soft", label),
            (bound, "second", "α = C"),
            ((size > 0) & ~bound, "ink", "0 < α < C"),
        ]
        asked = asked_row(frame, look)
        # The range must not follow ε, or the edge would slip away from under a drag.
        x0, x1 = extent_of(y[frame.data.active])
        reach = max((x1 - x0) / 4, 1.1 * float(np.abs(xy[:, 1]).max()))
        edges = np.array([[x0, side, x1, side] for side in (-epsilon, epsilon)])
        marks: list[Mark] = [
            Boxes(np.array([[x0, x1, -epsilon, epsilon]]), 0.13, width=0, tone="soft"),
            Segments(edges, dashed=True, label="± ε"),
            *slack_lines(np.column_stack([xy, xy[:, 0], edge])[xy[:, 1] != edge]),
            *(Dots(xy[kind], 6, tone=tone, label=name) for kind, tone, name in kinds),
            Dots(every[frame.focus], 16, "halo", tone="accent"),
            Dots(every[[] if asked is None else [asked]], 16, "halo", tone="second"),
        ]

        def under(at: Array, viewport: Viewport) -> int | None:
            k = viewport.nearest(xy, at, 6)  # closely, to leave the edges free to drag
            return None if k is None else int(rows[k])

        def hover(at: Array, viewport: Viewport) -> Cue | None:
            if (row := under(at, viewport)) is None:
                return None
            said = "y − f(x) = {error},  ξ = {slack}"
            return Cue(
                frame.say(said, error=every[row, 1], slack=found.slack[row]), rows=np.array([row])
            )

        def press(at: Array, viewport: Viewport) -> Select:
            row = under(at, viewport)
            return Select(None if row is None else int(frame.problem.table_rows(row)))

        own = frame.learner is frame.training.learner

        def grab(at: Array, viewport: Viewport) -> Pull | None:
            if not own or abs(abs(at[1]) - epsilon) > 6 * viewport.pixel[1]:
                return None
            return lambda to: Adjust({"epsilon": float(f"{abs(to[1]):.2g}")})

        return [
            Chart(
                (x0, x1, -reach, reach),
                lambda _viewport: marks,
                (_("target y"), "y − f(x)"),
                frame.captioned(_("The tube, pulled straight")),
                hint=_("Drag an edge to set ε.") if own else "",
                legend_rows=1,
                hover=hover,
                press=press,
                grab=grab,
            )
        ]


VIEWS = [Tube()]
