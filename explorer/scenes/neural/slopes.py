"""Why deep networks learn slowly: each activation with its derivative, and gradients by layer."""

import numpy as np

from algorithms.core.arrays import Array, every_nth
from algorithms.core.i18n import N_, _
from algorithms.core.wording import number
from algorithms.neural.layers import Layout
from algorithms.neural.units import ACTIVATIONS
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Viewport, notch, standing
from explorer.scenes.marks import Boxes, Dots, Mark, Path, Segments, Text
from explorer.scenes.neural.reading import NetworkView, Reading, responses
from explorer.scenes.view import Chart, Cue, Look, Option

_REACH, _BINS, _SAMPLE = 5.0, 40, 300
_RANGES = {
    "logistic": (-0.15, 1.1),
    "step": (-0.15, 1.1),
    "tanh": (-1.15, 1.15),
    "relu": (-0.4, 3.0),
}
_FLOOR = -16.0
"""A smaller power of ten is drawn as this."""


class Activations(NetworkView):
    title = N_("Activation")
    rank = 22

    def controls(self, frame: Frame, look: Look) -> list[Option]:
        choices = {"own": _("This network's")} | {k: _(f.title) for k, f in ACTIVATIONS.items()}
        return [Option("function", _("Function"), choices)]

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        frame = frame.nearest_member()
        model, layout, chosen = (
            frame.member,
            frame.member.layout,
            self.controls(frame, look)[0].chosen(look),
        )
        own = layout.hidden if layout.depth > 1 else layout.output.activation
        name = next(
            (k for k, f in ACTIVATIONS.items() if (f is own if chosen == "own" else k == chosen)),
            "logistic",
        )
        f, (low, high) = ACTIVATIONS[name], _RANGES.get(name, (-3.0, 3.0))
        layers = slice(1, max(2, layout.depth))
        rows = every_nth(frame.data.active, _SAMPLE)
        nets = np.concatenate(responses(model, frame.X[rows])[0][layers], None)
        zs = np.sort(np.append(np.linspace(-_REACH, _REACH, 200), [-1e-9, 1e-9]))
        counts, edges = np.histogram(np.clip(nets, -_REACH, _REACH), _BINS, (-_REACH, _REACH))
        bars = np.column_stack(
            [
                edges[:-1],
                edges[1:],
                np.full(_BINS, low),
                low + 0.3 * (high - low) * counts / counts.max(),
            ]
        )
        marks: list[Mark] = [
            Boxes(bars, 0.25, width=0, tone="soft", label=_("the points' z")),
            Segments(np.array([[-_REACH, 0, _REACH, 0], [0, low, 0, high]]), tone="faint"),
            Path(np.column_stack([zs, f(zs)]), width=2.2, label="f(z)", key="f"),
            Path(
                np.column_stack([zs, f.slope(f(zs))]),
                width=2,
                dashed=True,
                tone="second",
                label="f′(z)",
                key="slope",
            ),
        ]
        reading = Reading.of(frame, look)
        if reading.asked:
            active = frame.values.get("layer", layout.depth)
            z = (
                reading.trace.nets[active]
                if active < layout.depth
                else np.concatenate(reading.trace.nets[layers])
            )
            xy = np.column_stack([np.tile(z, 2), np.append(f(z), f.slope(f(z)))])
            marks.append(Dots(xy, 7, tone="accent", label=reading.caption, key="neurons"))
        title = frame.say(
            N_("{name}: f′(z) averages {mean} over the points"),
            name=_(f.title),
            mean=float(f.slope(f(nets)).mean()),
        )

        def hover(at: Array, _viewport: Viewport) -> Cue:
            z = at[:1].round(1)
            return Cue(
                frame.say("z = {z}\nf(z) = {a}\nf′(z) = {slope}", z=z, a=f(z), slope=f.slope(f(z)))
            )

        return [
            Chart(
                (-_REACH, _REACH, low, high),
                lambda _viewport: marks,
                (_("net input z"), "f, f′"),
                frame.captioned(title),
                legend_rows=2,
                hover=hover,
            )
        ]


def layer_sizes(layout: Layout, gradient: Array) -> Array:
    """The root mean square of each layer's weights' gradients, biases aside."""
    return np.array([np.sqrt(np.square(layer[:, :-1]).mean()) for layer in layout.layers(gradient)])


def _powers(sizes: Array) -> Array:
    return np.log10(np.maximum(sizes, 10**_FLOOR))


class LayerGradients(NetworkView):
    title = N_("Gradients")
    rank = 21

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        frame = frame.nearest_member()
        if "gradient" not in frame.detail:
            raise Unavailable(_("Training is starting."))
        layout, steps = frame.member.layout, frame.timeline.steps
        sizes, layers = (
            layer_sizes(layout, frame.detail["gradient"]),
            np.arange(1, layout.depth + 1),
        )

        def history() -> Array:
            scored = frame.scored("loss")
            some = every_nth(scored, 24)
            return _powers(
                np.array([layer_sizes(layout, steps[k].detail["gradient"]) for k in some])
            )

        past, heights = frame.once_a_run("gradient sizes", frame.step.path, history), _powers(sizes)
        low = np.floor(min(past.min(), heights.min()) - 0.3)
        high = np.ceil(max(past.max(), heights.max()) + 0.3)
        bars = standing(layers, heights, base=low)
        active = layers == frame.values.get("layer")

        def draw(viewport: Viewport) -> list[Mark]:
            marks: list[Mark] = [
                Boxes(bars, 0.4, width=0, tone="second", label=_("latest gradient"), key="bars"),
                Boxes(bars[active], width=2, tone="accent"),
                Path(
                    np.column_stack([layers, past[0]]),
                    dashed=True,
                    tone="soft",
                    label=_("at the start"),
                ),
                Dots(np.column_stack([layers, past[0]]), 5, tone="soft"),
            ]
            if viewport.width > 50 * len(layers):
                marks += [
                    Text((k, h), number(size, 2), (0, 1), 2, scale=0.9)
                    for k, h, size in zip(layers, heights, sizes, strict=True)
                ]
            return marks

        def hover(at: Array, _viewport: Viewport) -> Cue:
            k = notch(at, 1, layout.depth)
            return Cue(frame.say(N_("layer {layer}: {size}"), layer=k, size=sizes[k - 1]))

        title = ""
        if layout.depth > 1 and sizes[-1] > 0:
            ratio = number(sizes[0] / sizes[-1], 2)
            title = _("The first layer's gradient is {ratio} times the last's").format(ratio=ratio)
        axes = _("layer, from input to output"), _("root mean square")
        return [
            Chart(
                (0.4, layout.depth + 0.6, low, high),
                draw,
                axes,
                frame.captioned(title),
                log_y=True,
                whole_x=True,
                legend_rows=1,
                hover=hover,
            )
        ]


VIEWS = [Activations(), LayerGradients()]
