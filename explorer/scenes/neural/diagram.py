"""The network as a diagram: weights as links, and what each neuron computes as a thumbnail."""

from functools import partial

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _, pgettext
from algorithms.core.wording import number
from algorithms.neural.records import layout_values
from algorithms.neural.settings import MOST_LAYERS, MOST_NEURONS, NetworkSettings
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Boxes, Crowd, Dots, Mark, Segments, Text
from explorer.scenes.neural import neurons
from explorer.scenes.neural.plane import neuron_marks
from explorer.scenes.neural.reading import SWEEPS, NetworkView, Reading, pointed, signs
from explorer.scenes.neural.wiring import HEADER, LEAST_GAP, Wiring, wiring_of
from explorer.scenes.tables import text_width
from explorer.scenes.view import Action, Chart, Control, Cue, Draw, Look, Option, Page
from explorer.scenes.wishes import Adjust

_GRADES = 6
_HEAVY = 2.5
"""A weight of this size is drawn about three quarters as thick as any can be. If all the
weights are much smaller, they are drawn to the scale of the largest."""
_MOST_PULSES = 60
_ROOM_A_LABEL = 14_000
"""The square pixels that a link needs if all are to carry their numbers."""


def _resized(sizes: tuple[int, ...]) -> Adjust:
    return Adjust({"hidden_layer_sizes": sizes, "init": None})


def _editable(frame: Frame) -> bool:
    return isinstance(frame.training.learner, NetworkSettings)


class _Diagram:
    def __init__(self, frame: Frame, look: Look, gradients: bool) -> None:
        self.frame, self.look, self.layout = frame, look, frame.member.layout
        self.reading, self.kind = Reading.of(frame, look), frame.step.kind
        self.weights = frame.detail["evaluated"] if self.kind in SWEEPS else frame.member.weights
        self.gradient = frame.detail.get("gradient", np.zeros_like(self.weights))
        self.shown = self.gradient if gradients else self.weights
        sizes = np.abs(self.shown)
        most = sizes.max() or 1.0
        self.strength = sizes / most if gradients else np.tanh(sizes / min(_HEAVY, 1.2 * most))
        self.active: int | None = frame.values.get("layer")
        self.pointed = pointed(look)
        left, right = (
            max(text_width(line) for name in names for line in name.split("\n")) + 12
            for names in (neurons.input_names(frame), neurons.output_names(frame))
        )
        self.margins = max(left, 24), max(right, 24)
        self.width = sum(self.margins) + LEAST_GAP * self.layout.depth + 20

    def wiring(self, viewport: Viewport) -> Wiring:
        return wiring_of(
            self.layout, max(viewport.width, self.width), viewport.height, self.margins
        )

    def _in_use(self, wiring: Wiring) -> Array:
        """The links that the step, or the neuron that is pointed at, is about."""
        layer, to, source = self.layout.links[wiring.links].T
        if self.pointed[:1] == ("neuron",):
            _what, k, neuron = self.pointed
            return ((layer == k) & (to == neuron)) | ((layer == k + 1) & (source == neuron))
        if self.active is None or self.kind == "loss":
            return layer > 0
        return layer == self.active + (self.kind == "backward")

    def _links(self, wiring: Wiring) -> list[Mark]:
        """One mark for each thickness and sign, with the thickest on top."""
        grades = np.rint(self.strength[wiring.links] * _GRADES).astype(int)
        kinds = 32 * self._in_use(wiring) + 2 * grades + (self.shown[wiring.links] > 0)
        tones, thickest = signs(self.frame), float(np.clip(wiring.sides.min() / 9, 3, 6))
        marks: list[Mark] = [
            Segments(np.empty((0, 4)), tone=tone, width=2.5, label=label)
            for tone, label in zip(
                tones, (pgettext("sign", "negative"), pgettext("sign", "positive")), strict=True
            )
        ]
        for kind in np.unique(kinds).tolist():
            share, lit = kind % 32 // 2 / _GRADES, kind >= 32
            width, opacity = max(1.0, thickest * share), (0.4 + 0.5 * share) * (1 if lit else 0.35)
            marks.append(
                Segments(
                    wiring.ends[kinds == kind], tone=tones[kind % 2], width=width, opacity=opacity
                )
            )
        return marks

    def _biases(self, wiring: Wiring) -> list[Mark]:
        half = np.rint(2 + min(4, wiring.sides.min() / 10) * self.strength[wiring.biases])
        squares = wiring.corners.repeat(2, axis=1) + np.outer(half, (-1, 1, -1, 1))
        positive = self.shown[wiring.biases] > 0
        return [
            *(
                Boxes(squares[positive == k], 1.0, width=0, tone=tone)
                for k, tone in enumerate(signs(self.frame))
            ),
            Boxes(squares, tone="paper"),
            Boxes(squares[:0], 0.6, width=0, tone="soft", label=_("bias, at the corner")),
        ]

    def _pulses(self, wiring: Wiring) -> list[Mark]:
        """What each link carries, on its way: w·a forwards, or w·δ back."""
        if self.active is None or self.kind == "loss" or self.look.progress >= 1:
            return []
        back, trace = self.kind == "backward", self.reading.trace
        layer, to, source = self.layout.links[wiring.links].T
        these = np.flatnonzero(layer == self.active + back)
        signal = (
            trace.deltas[self.active + 1][to[these]]
            if back
            else trace.outputs[self.active - 1][source[these]]
        )
        load = np.abs(self.weights[wiring.links[these]] * signal)
        most = load.argsort()[-_MOST_PULSES:]
        at = wiring.along(1 - self.look.progress if back else self.look.progress)[these[most]]
        return [Dots(at, np.rint(3 + 7 * np.sqrt(load[most] / (load.max() or 1))), tone="accent")]

    def _labels(self, wiring: Wiring, viewport: Viewport) -> list[Mark]:
        """The weight that is pointed at or changes most, and then all the others if they fit."""
        marks, texts = list[Mark](), list[Text]()
        lit = self.pointed[1] if self.pointed[:1] == ("weight",) else self.frame.values.get("link")
        fanned = wiring.along(np.where(self.layout.links[wiring.links, 1] % 2, 0.36, 0.24))
        fanned[wiring.links == lit] = wiring.along(0.5)[wiring.links == lit]
        spots = dict(
            zip(
                [*wiring.links.tolist(), *wiring.biases.tolist()],
                [*fanned, *wiring.corners],
                strict=True,
            )
        )
        roomy = wiring.lines and len(spots) * _ROOM_A_LABEL < viewport.width * viewport.height
        for index in spots if roomy else spots.keys() & {lit}:
            bias, text = (
                not self.layout.is_weight[index],
                number(self.shown[index], 4 if wiring.lines > 1 else 3),
            )
            if index == self.frame.values.get("link") and self.shown is self.weights:
                text = f"{number(self.frame.values['old'])} → {number(self.weights[index])}"
            label = Text(
                spots[index],
                "b = " * bias + text,
                (-bias, bias),
                3,
                True,
                scale=0.9,
                tone="accent" if index == lit else "ink",
            )
            texts.insert(0 if index == lit else len(texts), label)
        if lit in wiring.links:
            marks.append(Segments(wiring.ends[wiring.links == lit], tone="accent", width=2.5))
        return [*marks, Crowd(texts, np.empty((0, 2)))]

    def _header(self, wiring: Wiring) -> list[Mark]:
        titles = [_("input"), *map(str, self.layout.sizes[1:-1]), _("output")]
        marks: list[Mark] = [
            Text(
                (x, -HEADER / 2),
                title,
                bold=k == self.active,
                tone="accent" if k == self.active else "soft",
                loose=True,
            )
            for k, (x, title) in enumerate(zip(wiring.xs, titles, strict=True))
        ]
        for at, _layer, more in wiring.buttons() if _editable(self.frame) else ():
            marks += [
                Dots(at[None], 15, "disc", tone="faint", opacity=0.4),
                Text(at, "+" if more > 0 else "−", loose=True),
            ]
        return marks

    def draw(self, viewport: Viewport) -> list[Mark]:
        frame, wiring, reading = self.frame, self.wiring(viewport), self.reading
        marks, pictured = self._links(wiring), frame.problem.on_plane
        if pictured:
            key = wiring, frame.member.weights.tobytes()
            marks += frame.once_a_run("thumbnails", key, lambda: neurons.thumbnails(frame, wiring))
        else:
            marks += neurons.fills(frame, wiring, reading)
        marks.append(
            Boxes(np.vstack([wiring.boxes(k) for k in range(len(wiring.xs))]), tone="soft")
        )
        if self.active is not None:
            marks.append(Boxes(wiring.boxes(self.active), tone="accent", width=2))
        if self.pointed[:1] == ("neuron",):
            marks.append(Boxes(wiring.boxes(self.pointed[1])[self.pointed[2] :][:1], width=2))
        marks += [*self._biases(wiring), *self._header(wiring), *neurons.names(frame, wiring)]
        if reading.asked and pictured and frame.data.features == 2:
            marks.append(neurons.whereabouts(frame, wiring, reading))
        if reading.asked or not pictured:
            marks += neurons.numbers(wiring, reading, self.active)
        return [*marks, *self._labels(wiring, viewport), *self._pulses(wiring)]

    def hover(self, at: Array, viewport: Viewport) -> Cue | None:
        wiring = self.wiring(viewport)
        if _editable(self.frame) and (button := wiring.button_at(at)):
            return Cue(_("Add a neuron") if button[1] > 0 else _("Remove a neuron"))
        if (index := wiring.weight_at(at)) is not None:
            text = f"{self.layout.link_name(index)} = {number(self.weights[index])}"
            return Cue(f"{text}\ng = {number(self.gradient[index])}", value=("weight", index))
        if (neuron := wiring.neuron_at(at)) is None:
            return None
        (layer, k), trace, lines = neuron, self.reading.trace, [self.layout.name(*neuron)]
        if layer and layer <= self.reading.reached:
            lines[0] += "  ·  " + self.reading.caption
            lines += [
                f"z = {number(trace.nets[layer][k])}",
                f"a = {number(trace.outputs[layer][k])}",
            ]
        if layer >= self.reading.blamed:
            lines.append(f"δ = {number(trace.deltas[layer][k])}")
        return Cue("\n".join(lines), value=("neuron", layer, k))

    def press(self, at: Array, viewport: Viewport) -> Adjust | None:
        if not _editable(self.frame) or (button := self.wiring(viewport).button_at(at)) is None:
            return None
        sizes = list(self.layout.sizes)
        sizes[button[0]] = min(MOST_NEURONS, sizes[button[0]] + button[1])
        return _resized(tuple(filter(None, sizes[1:-1])))


def diagram(frame: Frame, look: Look, gradients: bool = False) -> Chart:
    frame = frame.nearest_member()
    made = _Diagram(frame, look, gradients)
    title = frame.say(N_("{shape}, {parameters} parameters"), **layout_values(made.layout))
    if made.reading.asked or not frame.problem.on_plane:
        title += "  ·  " + made.reading.caption
    return Chart(
        Page(made.width, 0),
        made.draw,
        title=frame.captioned(title),
        legend_rows=1,
        hover=made.hover,
        press=made.press,
    )


def _links_option() -> Option:
    return Option("links", _("Links"), {"weights": _("Weights"), "gradients": _("Gradients")})


class NetworkDiagram(NetworkView):
    title = N_("Network")
    rank = 10

    def controls(self, frame: Frame, look: Look) -> list[Control]:
        if not _editable(frame):
            return [_links_option()]
        sizes = frame.member.layout.sizes[1:-1]
        more = partial(_resized, (*sizes, *(sizes[-1:] or (3,))))
        return [
            _links_option(),
            Action("add layer", _("Add layer"), more if len(sizes) < MOST_LAYERS else None),
            Action(
                "remove layer", _("Remove layer"), partial(_resized, sizes[:-1]) if sizes else None
            ),
        ]

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        return [diagram(frame, look, _links_option().chosen(look) == "gradients")]

    def plane(self, frame: Frame, look: Look) -> Draw | None:
        on = pointed(look)
        return (
            partial(neuron_marks, frame.nearest_member(), *on[1:])
            if on[:1] == ("neuron",)
            else None
        )


VIEWS = [NetworkDiagram()]
