"""A diagram's neurons: a thumbnail of what each computes, its name, and one point's numbers."""

import numpy as np

from algorithms.core.i18n import _
from algorithms.core.wording import number
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport, fit
from explorer.scenes.marks import Boxes, Dots, Field, Inset, Mark, Path, Text, Tone
from explorer.scenes.neural.reading import Reading, places, responses, shades, signs
from explorer.scenes.neural.wiring import LINE, Wiring
from explorer.scenes.tables import clipped

NAME_ROOM = 78
_DEPTH = 5.0


def input_names(frame: Frame) -> list[str]:
    return [
        clipped(frame.problem.names.feature(k), NAME_ROOM)
        for k in range(min(frame.data.features, 16))
    ]


def output_names(frame: Frame) -> list[str]:
    count, classes = frame.member.layout.sizes[-1], len(frame.data.classes)
    if classes:
        return [clipped(frame.class_name(k), NAME_ROOM) for k in range(classes - count, classes)]
    unit, columns = frame.member.layout.unit, frame.problem.dataset.columns
    suffix = f"\n/ {number(unit)}" * (unit != 1)
    return [clipped(columns[k].name, NAME_ROOM) + suffix for k in frame.problem.targets]


def _tones(frame: Frame, layer: int, neuron: int) -> tuple[Tone, Tone]:
    """Each of several classes' outputs is in its own colour."""
    many = layer == frame.member.layout.depth and len(frame.data.classes) > 2
    return ("paper", frame.tones[neuron]) if many else signs(frame)


def _extent(frame: Frame) -> Viewport:
    ends = np.array(frame.data.extent)
    return Viewport(*fit(ends[:, [0, -1]], 0.1), 1, 1)


def thumbnails(frame: Frame, wiring: Wiring) -> list[Mark]:
    """Each neuron's output across the data's own range."""
    model, features, extent = frame.member, frame.data.features, _extent(frame)
    grid, marks = extent.grid(int(np.clip(wiring.sides.max() * 0.6, 20, 40))), list[Mark]()
    for layer, outputs in enumerate(responses(model, places(grid, features))[1]):
        values = shades(model, layer, outputs)
        for neuron, box in enumerate(wiring.boxes(layer).tolist()):
            if features == 2:
                field = values[neuron].reshape(len(grid.ys), -1)
                marks.append(
                    Inset(
                        box,
                        extent[:4],
                        [Field(grid, field, _tones(frame, layer, neuron), depth=_DEPTH)],
                    )
                )
            else:
                curve = Path(np.column_stack([grid.xs, values[neuron]]), tone="second", width=1.6)
                marks.append(Inset(box, (extent.x0, extent.x1, -1.25, 1.25), [curve]))
        if 0 < layer < model.layout.depth and len(
            dead := np.flatnonzero(~outputs[: wiring.shown[layer]].any(axis=1))
        ):
            centres = np.column_stack(
                [np.full(len(dead), wiring.xs[layer]), wiring.ys[layer][dead]]
            )
            marks.append(Dots(centres, 9, "cross", tone="soft", label=_("never fires")))
    return marks


def fills(frame: Frame, wiring: Wiring, reading: Reading) -> list[Mark]:
    """Without a plane to draw a thumbnail of, a neuron is shaded by its output for one point."""
    marks: list[Mark] = []
    for layer, outputs in enumerate(reading.trace.outputs[: reading.reached + 1]):
        values = shades(frame.member, layer, outputs[:, None])[:, 0]
        for neuron, (box, value) in enumerate(
            zip(wiring.boxes(layer), values.tolist(), strict=False)
        ):
            tone = _tones(frame, layer, neuron)[value > 0]
            marks.append(Boxes(box[None], 0.7 * abs(value), width=0, tone=tone))
    return marks


def whereabouts(frame: Frame, wiring: Wiring, reading: Reading) -> Mark:
    """The followed point's place in each thumbnail that its signal has reached."""
    extent, x = _extent(frame), reading.trace.outputs[0]
    share = np.clip((x - extent.at(0, 0)) / extent.pixel, 0, 1)
    boxes = np.vstack([wiring.boxes(layer) for layer in range(reading.reached + 1)])
    return Dots(boxes[:, ::2] + share * (boxes[:, 1::2] - boxes[:, ::2]), 5)


def names(frame: Frame, wiring: Wiring) -> list[Mark]:
    layout, marks = frame.member.layout, list[Mark]()
    for layer, side, texts in ((0, -1, input_names(frame)), (layout.depth, 1, output_names(frame))):
        for y, text in zip(wiring.ys[layer][: wiring.shown[layer]], texts, strict=False):
            marks.append(
                Text(
                    (wiring.xs[layer], y), text, (side, 0), wiring.sides[layer] / 2 + 4, loose=True
                )
            )
    for layer, (shown, size) in enumerate(zip(wiring.shown, layout.sizes, strict=True)):
        x, ys = wiring.xs[layer], wiring.ys[layer]
        if shown < size:
            marks.append(Text((x, ys[-1]), f"+{size - shown}", tone="soft", loose=True))
        if wiring.lines > 1 and layer:
            gap = wiring.sides[layer] / 2 + 1
            marks += [
                Text((x, y), layout.name(layer, k), (0, 1), gap, bold=True, loose=True)
                for k, y in enumerate(ys[:shown])
            ]
    return marks


def numbers(wiring: Wiring, reading: Reading, active: int | None) -> list[Mark]:
    """z, a and δ under each neuron; with less room the latest, or only the active layer's."""
    trace, marks = reading.trace, list[Mark]()
    for layer in range(reading.reached + 1):
        known = [("z", trace.nets), ("a", trace.outputs), ("δ", trace.deltas)]
        known = known[: 2 + (layer >= reading.blamed)] if layer else [("x", trace.nets)]
        x, half = wiring.xs[layer], wiring.sides[layer] / 2
        for line, (symbol, values) in enumerate(known[-max(wiring.lines, 1) :]):
            tone: Tone = "accent" if layer == active else "second" if symbol == "δ" else "ink"
            for y, value in zip(
                wiring.ys[layer][: wiring.shown[layer]], values[layer].tolist(), strict=False
            ):
                text = (
                    f"{symbol} = {number(value)}"
                    if wiring.lines > 1
                    else "δ " * (symbol == "δ") + number(value, 3 - (symbol == "δ"))
                )
                if wiring.lines:
                    scale = 1.0 if wiring.lines > 1 else 0.85
                    marks.append(
                        Text(
                            (x, y),
                            text,
                            (0, -1),
                            half + 1 + LINE * line,
                            scale=scale,
                            tone=tone,
                            loose=True,
                        )
                    )
                elif layer == (reading.reached if active is None else active):
                    side = 1 if layer < len(wiring.xs) - 1 else -1
                    marks.append(
                        Text(
                            (x, y),
                            text,
                            (side, 0),
                            half + 3,
                            True,
                            scale=0.85,
                            tone=tone,
                            loose=True,
                        )
                    )
    return marks
