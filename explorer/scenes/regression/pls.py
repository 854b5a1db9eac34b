"""Partial least squares: each component's direction, and the regression on its scores."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.regression.pls_model import PLSFit
from explorer.scenes.frame import Frame
from explorer.scenes.general.point_charts import Plotted, sampled
from explorer.scenes.geometry import Viewport, fit, standing
from explorer.scenes.marks import Arrow, Boxes, Dots, Line, Mark, Path, Segments, Tone
from explorer.scenes.regression.plane import residuals
from explorer.scenes.view import Chart, Cue, Look, View
from explorer.scenes.workings import picture, predictions, thinned

_MOST_BARS = 12


def _left_over(model: PLSFit, X: Array, count: int) -> Array:
    """What the first so many components leave of some rows."""
    X = model.centred(X)
    for part in model.parts[:count]:
        X = X - np.outer(X @ part.direction, part.loading)
    return X


@picture.register
def _picture(model: PLSFit, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    marks = list(predictions(frame, viewport))
    if frame.problem.points.curve or model.basis.degree > 1:
        return [*marks, residuals(model, frame)]
    (mean, unit), k = model.x_units, frame.values.get("k")
    earlier = model.parts if k is None else model.parts[: k - 1]
    directions = [part.direction for part in earlier]
    if k:
        rows, w = thinned(frame.data.active, "")[0], frame.detail["direction"]
        left = _left_over(model, frame.X[rows], k - 1)
        directions.append(w)
        if frame.step.kind == "deflate":
            ends, label = _left_over(model, frame.X[rows], k), _("what is left of x")
        else:
            ends, label = np.outer(left @ w, w), _("score t along w")
        starts, ends = mean + unit * left, mean + unit * ends
        marks += [
            Line(np.array([-w[1], w[0]]) / unit, 0.0, mean, tone="accent", opacity=0.5),
            Segments(np.hstack([starts, ends]), tone="second", opacity=0.45, key="drops"),
            Dots(ends, 5, tone="second", label=label, key="feet", front=True),
        ]
        if k > 1:
            marks.append(
                Dots(starts, 6, "hollow", tone="soft", label=_("left by earlier components"))
            )
    else:
        marks.append(residuals(model, frame))
    reach = 0.22 * min(viewport.width, viewport.height)
    for j, direction in enumerate(directions, 1):
        along = unit * direction
        tip = mean + along * reach / np.hypot(*(along / viewport.pixel))
        tone: Tone = "accent" if j == k else "ink"
        label = _("this direction") if j == k else _("a component's direction")
        marks.append(
            Arrow(mean, tip, str(j), tone=tone, width=2.5, label=label, key=f"w {j}", front=True)
        )
    return marks


def _regression(frame: Frame, look: Look, model: PLSFit) -> Chart:
    """What is left of y against a component's scores; between components, y against ŷ."""
    rows, k = sampled(frame, look)[0], frame.values.get("k")
    X, y = frame.X[rows], frame.data.y[rows].reshape(len(rows), -1)[:, 0]
    slope: float | None = 1.0
    if k is None:
        x, axes, title = model.predict(X).reshape(len(rows), -1)[:, 0], ("ŷ", "y"), _("All so far")
        bounds = fit(np.column_stack([y, y]))
    else:
        x, y = (
            model.centred(X) @ frame.detail["rotation"],
            (y - model.y_units[0][0]) / model.y_units[1][0],
        )
        bounds = fit(np.column_stack([x, y]))
        done = k - (frame.step.kind != "deflate")
        y = y - model.transform(X)[:, :done] @ np.array(
            [part.slope[0] for part in model.parts[:done]]
        )
        bounds = *bounds[:2], min(bounds[2], y.min()), max(bounds[3], y.max())
        slope = {"update": frame.detail.get("q", [0])[0], "deflate": 0.0}.get(frame.step.kind)
        axes, title = (_("score t"), _("what is left of y")), frame.say(N_("Component {k}"), k=k)
    points = Plotted.own(frame, rows, x, y, "({x}, {y})")
    marks: list[Mark] = [points.dots(tone=0, key="points"), *points.lit(look)]
    if slope is not None:
        xs, label = np.array(bounds[:2]), frame.say(N_("slope {q}"), q=slope) if k else "y = ŷ"
        marks.append(
            Path(
                np.column_stack([xs, slope * xs]),
                tone="accent" if k else "ink",
                width=2,
                label=label,
                key="slope",
            )
        )
    return Chart(
        bounds,
        lambda _viewport: marks,
        axes,
        frame.captioned(title),
        legend_rows=1,
        hover=points.hover,
        press=points.press,
        place=(0, 0, 0.58, 1),
    )


def _shares(frame: Frame, model: PLSFit) -> Chart:
    shares = 100 * np.array([(p.x_share, p.y_share) for p in model.parts[:_MOST_BARS]]).reshape(
        -1, 2
    )
    middles = np.arange(len(shares)) + 1.0
    sides: tuple[tuple[float, Tone, str], ...] = ((-0.38, "soft", "X"), (0.0, "second", "y"))
    marks: list[Mark] = [
        Boxes(
            standing(middles + left + 0.19, heights, 0.38),
            0.8,
            width=0,
            tone=tone,
            label=label,
        )
        for heights, (left, tone, label) in zip(shares.T, sides, strict=True)
    ]

    def hover(at: Array, _viewport: Viewport) -> Cue | None:
        if not 1 <= (k := round(at[0])) <= len(shares):
            return None
        part, text = model.parts[k - 1], "w = {w}\nX: {x:percent}\ny: {y:percent}"
        return Cue(frame.say(text, w=part.direction, x=part.x_share, y=part.y_share))

    most = min(getattr(frame.learner, "n_components", 1), model.basis.count, _MOST_BARS)
    return Chart(
        (0.4, most + 0.6, 0, 104),
        lambda _viewport: marks,
        (_("component"), "%"),
        _("Variance explained"),
        whole_x=True,
        legend_rows=1,
        hover=hover,
        place=(0.58, 0, 0.42, 1),
    )


class PlsComponents(View):
    title = N_("Components", "each")
    rank = 10
    shows = PLSFit

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        return [_regression(frame, look, frame.member), _shares(frame, frame.member)]


VIEWS = [PlsComponents()]
