"""Log-linear regression: the straight fit to ln y, and the link that bends it back."""

import numpy as np

from algorithms.core.i18n import N_, _
from algorithms.regression.log_linear import LogFit
from explorer.scenes.frame import Frame
from explorer.scenes.general.point_charts import Plotted, sampled
from explorer.scenes.geometry import extent_of, fit
from explorer.scenes.marks import Mark, Path, Segments
from explorer.scenes.tables import clipped
from explorer.scenes.view import Chart, Look, View


class Link(View):
    title = N_("Link")
    rank = 10
    shows = LogFit

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        model, rows = frame.member, sampled(frame, look)[0]
        y, scores = frame.data.y[rows], model.score(frame.X[rows])
        logs, name = np.log(y + model.shift), "ln(y + c)" if model.shift else "ln y"
        text = "y = {value}\n" + name + " = {y}\nw·x + b = {score}"

        link = Plotted.own(frame, rows, y, logs, text, value=y, score=scores)
        bounds = fit(link.xy, 0.1)
        heights = np.linspace(bounds[2], bounds[3], 120)
        curve = Path(np.column_stack([model.unlinked(heights), heights]), tone="soft", width=2)
        left: list[Mark] = [curve, link.dots(tone=0), *link.lit(look)]

        single = frame.data.features == 1
        x = frame.X[rows, 0] if single else scores
        straight = Plotted.own(frame, rows, x, logs, text, value=y, score=scores)
        span = x if single else np.append(x, logs)
        x0, x1 = extent_of(span)
        xs = np.linspace(x0, x1, 120)
        right: list[Mark] = [
            Segments(
                np.column_stack([x, logs, x, scores]), tone="second", opacity=0.7, key="missed"
            ),
            Path(
                np.column_stack([xs, model.score(xs[:, None]) if single else xs]),
                width=2.2,
                key="fit",
            ),
            straight.dots(tone=0, key="points"),
            *straight.lit(look),
        ]
        across = clipped(frame.problem.names.feature(0), 150) if single else "w·x + b"
        return [
            Chart(
                bounds,
                lambda _viewport: left,
                ("y", name),
                _("The link function"),
                hover=link.hover,
                press=link.press,
                place=(0, 0, 0.5, 1),
            ),
            Chart(
                (x0, x1, *bounds[2:]),
                lambda _viewport: right,
                (across, ""),
                _("The linear fit"),
                hover=straight.hover,
                press=straight.press,
                place=(0.5, 0, 0.5, 1),
            ),
        ]


VIEWS = [Link()]
