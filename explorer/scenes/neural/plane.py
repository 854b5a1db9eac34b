"""A network's step on the plane: its predictions, the batch, and the layer that is at work."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import _
from algorithms.neural.model import NetworkModel
from algorithms.neural.network import NeuralNetwork
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Contours, Dots, Field, Grid, Line, Mark, Path, Segments, Tone
from explorer.scenes.neural.reading import SWEEPS, places, responses, shades, signs
from explorer.scenes.regions import sample
from explorer.scenes.view import Look
from explorer.scenes.workings import motion, picture, point_size, predictions_of, spotlight, thinned

_MOST_CUTS = 12
_CELLS = 64


def neuron_marks(frame: Frame, layer: int, neuron: int, viewport: Viewport) -> list[Mark]:
    """One neuron's output across the plane, in place of the network's own."""
    model, grid = frame.member, viewport.grid(_CELLS * (1 if frame.data.features == 2 else 4))
    nets, outputs = responses(model, places(grid, frame.data.features))
    shade, label = shades(model, layer, outputs[layer])[neuron], model.layout.name(layer, neuron)
    if frame.data.features == 1:
        height = viewport.centre[1] + 0.4 * shade * (viewport.y1 - viewport.y0)
        return [
            Path(
                np.column_stack([grid.xs, height]),
                tone="accent",
                width=2,
                label=_("{neuron}, to its own scale").format(neuron=label),
            )
        ]
    return [
        Field(grid, shade.reshape(_CELLS, -1), signs(frame), depth=2),
        Contours(
            grid,
            nets[layer][neuron].reshape(_CELLS, -1),
            [0.0],
            tone="accent",
            width=2,
            label=f"z({label}) = 0",
        ),
    ]


def _cuts(model: NetworkModel, layer: int, viewport: Viewport) -> list[Mark]:
    """Where each neuron of a layer turns over: straight in the first layer, and bent after it."""
    style: dict[str, Any] = {"tone": "second", "dashed": True, "label": _("z = 0 in this layer")}
    if layer == 1:
        rows, centre = model.layout.layers(model.weights)[0][:_MOST_CUTS], viewport.centre
        return [Line(row[:2], float(row[:2] @ centre + row[2]), centre, **style) for row in rows]
    grid = viewport.grid(_CELLS)
    nets = responses(model, places(grid, 2))[0][layer][:_MOST_CUTS]
    return [Contours(grid, net.reshape(_CELLS, -1), [0.0], **style) for net in nets]


def _rings(frame: Frame, rows: Array, label: str, tone: Tone) -> Mark:
    rows, label = thinned(rows, label)
    size = point_size(len(frame.problem.points)) + 6
    return Dots(frame.places(rows), size, "ring", tone=tone, label=label, front=True)


def _set_aside(frame: Frame) -> list[Mark]:
    learner, data = frame.learner, frame.data
    held = learner.parts_of(data)[1] if isinstance(learner, NeuralNetwork) else None
    if held is None or held.X is not data.X:
        return []
    return [_rings(frame, held.active, _("set aside"), "soft")]


@sample.register
def _single_precision(model: NetworkModel, viewport: Viewport) -> tuple[Grid, Array]:
    """A sketch of several outputs is not on their scale, so only its caller may ask for one."""
    rough = replace(model, sketch=True) if model.layout.sizes[-1] == 1 else model
    return sample.dispatch(object)(rough, viewport)


@picture.register
def _network(model: NetworkModel, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    def sketch() -> list[Mark]:
        return predictions_of(replace(model, sketch=True), frame, viewport)

    # The steps inside an update share their weights, and so one picture.
    key = viewport, frame.step.path, model.weights.tobytes()
    marks = [*frame.once_a_run("network", key, sketch)]
    marks += frame.once_a_run("set aside", frame.step.path, lambda: _set_aside(frame))
    if len(frame.focus) > 1 and len(frame.focus) < len(frame.data.active):
        marks.append(_rings(frame, frame.focus, _("this batch"), "accent"))
    if frame.step.kind not in SWEEPS and len(frame.focus) != 1:
        return marks
    rows, layer = frame.detail["row"], frame.values.get("layer", model.layout.depth)
    at = frame.places(rows)
    if frame.data.features == 2 and layer < model.layout.depth:
        marks += frame.once("cuts", viewport, lambda: _cuts(model, layer, viewport))
    if frame.data.features == 1:
        ends = np.column_stack([at, at[:, 0], model.predict(at[:, :1])])
        marks.append(Segments(ends, tone="accent", width=2, label=_("residual")))
    return marks + spotlight(frame, at, rows, _("this point"))


@motion.register
def _flow(model: NetworkModel, frame: Frame) -> float:
    return 0.45 if frame.step.kind in ("forward", "backward") else 0.0
