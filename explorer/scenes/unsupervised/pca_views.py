"""PCA in numbers: the variance along each direction, the matrices, and the projection."""

from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _, pgettext
from algorithms.core.punctuation import labelled
from algorithms.core.wording import number, subscript
from algorithms.unsupervised.components import Components
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Viewport, heading, notch, standing
from explorer.scenes.marks import Boxes, Dots, Mark, Path, Segments, Text
from explorer.scenes.progress import progress_chart
from explorer.scenes.tables import Cell, Row, clipped, table_chart
from explorer.scenes.unsupervised.pca import SEARCHING, axis_line, projection_chart, shadows
from explorer.scenes.unsupervised.scatter import load_action
from explorer.scenes.view import Action, Chart, Cue, Look, View
from explorer.scenes.wishes import Adjust

_MOST_SHOWN = 20


def _known(frame: Frame) -> Components:
    """The model, or before there is a covariance matrix, the one that first has it."""
    model = frame.model
    if model.covariance.size:
        return model
    later = Frame(frame.training, min(2, frame.timeline.last)).model
    if not later.covariance.size:
        raise Unavailable(_("The covariance has not been worked out yet."))
    return later


def _angle_chart(frame: Frame, look: Look) -> Chart:
    """The variance of the projection on every direction of the plane."""
    model, known = frame.model, _known(frame)
    C, top = known.covariance, 1.15 * float(known.eigenvalues[0] or 1)

    def on_curve(degrees: Array) -> Array:
        return np.column_stack(
            [degrees, np.einsum("ij,jk,ik->i", heading(degrees), C, heading(degrees))]
        )

    marks: list[Mark] = [Path(on_curve(np.linspace(0, 180, 91)), width=1.5)]
    for j, w in enumerate(model.components[: len(model.explained_variance)]):
        at = on_curve(np.degrees(np.arctan2(w[1:], w[:1])) % 180)
        current = j + 1 == frame.values.get("j")
        name = "w" if current and frame.step.kind in SEARCHING else "w" + subscript(j + 1)
        marks += [
            Segments(
                np.array([[at[0, 0], 0, *at[0]]]),
                tone="accent" if current else "soft",
                key=f"stem {j}",
            ),
            Dots(at, 9, tone="accent" if current else "ink", key=f"direction {j}"),
            Text(
                at[0],
                name,
                (0, 1),
                5,
                bold=True,
                tone="accent" if current else "ink",
                key=f"name {j}",
            ),
        ]
    if look.cue and isinstance(look.cue.value, float):
        marks.append(Dots(on_curve(np.array([look.cue.value])), 12, "halo", tone="second"))

    def hover(at: Array, _viewport: Viewport) -> Cue:
        degrees = np.clip(at[:1].round(), 0, 180)
        w, text = heading(degrees)[0], N_("{angle}°: variance {variance}")
        shown = [
            axis_line(w, known.mean, tone="second", width=1.5),
            *shadows(frame, known.mean, w, "second", "", ""),
        ]
        return Cue(
            frame.say(text, angle=degrees.item(), variance=on_curve(degrees).item(1)),
            lambda _viewport: shown,
            degrees.item(),
        )

    return Chart(
        (-6, 186, 0, top),
        lambda _viewport: marks,
        (_("direction, in degrees"), _("variance")),
        hover=hover,
    )


def _scree_chart(frame: Frame) -> Chart:
    model, eigenvalues = frame.model, _known(frame).eigenvalues
    shares = 100 * eigenvalues[:_MOST_SHOWN] / (eigenvalues.sum() or 1)
    places, found = np.arange(len(shares)) + 1.0, 100 * model.explained_variance_ratio[:_MOST_SHOWN]

    def bars(heights: Array) -> Array:
        middles = places[: len(heights)]
        return standing(middles, heights)

    running = np.column_stack([places, shares.cumsum()])
    marks: list[Mark] = [
        Boxes(bars(shares), 0.2, width=0, tone="soft"),
        Boxes(bars(found), 0.8, width=0, tone="accent", label=_("kept"), key="kept"),
        Path(running, width=1.5, label=_("running total")),
        Dots(running, 5),
    ]

    def under(at: Array) -> int:
        return notch(at, 1, len(shares))

    def hover(at: Array, _viewport: Viewport) -> Cue:
        j, text = under(at), N_("λ{j} = {value}; {share:percent} so far. Click to keep {count}.")
        return Cue(
            frame.say(
                text,
                j=subscript(j),
                value=eigenvalues[j - 1],
                share=running[j - 1, 1] / 100,
                count=j,
            )
        )

    return Chart(
        (0.4, len(shares) + 0.6, 0, 106),
        lambda _viewport: marks,
        (pgettext("principal", "component"), _("% of the variance")),
        whole_x=True,
        legend_rows=2,
        hover=hover,
        press=lambda at, _viewport: Adjust({"n_components": under(at)}),
    )


class _ComponentView(View):
    def offers(self, frame: Frame) -> bool:
        return isinstance(frame.model, Components)

    def controls(self, frame: Frame, look: Look) -> list[Action]:
        return [load_action(frame, "z")]


class ComponentVariance(_ComponentView):
    title = N_("Variance")
    rank = 10

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        left = _angle_chart(frame, look) if frame.problem.on_plane else progress_chart(frame, look)
        return [
            replace(left, place=(0, 0, 0.55, 1), legend_rows=2),
            replace(_scree_chart(frame), place=(0.55, 0, 0.45, 1)),
        ]


class ComponentMatrices(_ComponentView):
    title = N_("Matrices")

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        model, C = frame.model, _known(frame).covariance
        names, shown = frame.problem.names, range(min(len(C), _MOST_SHOWN))
        largest, count = float(np.abs(C).max() or 1), len(model.explained_variance)

        def tinted(values: Array, scale: float) -> list[Cell]:
            return [
                Cell(number(v), int(v > 0), fill=0.3 * abs(v) / scale + 1e-3)
                for v in values[:_MOST_SHOWN].tolist()
            ]

        def row(line: int) -> Row:
            if line in (0, len(C) + 1):
                return Row(
                    [_("components, with their variances") if line else _("covariance matrix C")],
                    heading=True,
                )
            if line <= len(C):
                name = Cell(
                    clipped(f"#{line} " * (len(C) >= 4) + names.feature(line - 1), 110), "soft"
                )
                return Row([name, *tinted(C[line - 1], largest)], faded=not model.covariance.size)
            j = line - len(C) - 2
            index = "" if j == count - 1 and frame.step.kind in SEARCHING else subscript(j + 1)
            name = Cell(labelled(f"w{index}", number(model.explained_variance[j])), bold=True)
            return Row(
                [name, *tinted(model.components[j], 1)],
                "accent" if j + 1 == frame.values.get("j") else None,
            )

        lines = 1 + len(C) + (count and 1 + count)
        headers = [
            "",
            *(clipped(names.feature(k), 85) if len(C) < 4 else f"#{k + 1}" for k in shown),
        ]
        return [table_chart(headers, lines, row, follow=lines - 1 if count else 0)]


class ComponentProjection(_ComponentView):
    title = N_("Projection")

    def offers(self, frame: Frame) -> bool:
        return super().offers(frame) and frame.problem.on_plane

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        return [replace(projection_chart(frame, look, small=True), title="")]


VIEWS = [ComponentVariance(), ComponentProjection(), ComponentMatrices()]
