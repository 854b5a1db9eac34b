"""What the network's views share: the point that is followed, and each neuron's own surface."""

from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array, grid_cells
from algorithms.core.i18n import N_, _
from algorithms.neural.layers import Trace, with_ones
from algorithms.neural.model import NetworkModel
from algorithms.neural.objective import targets_of
from algorithms.neural.units import ACTIVATIONS
from explorer.scenes.frame import Frame
from explorer.scenes.marks import Grid, Tone
from explorer.scenes.view import Look, MemberView

SWEEPS = ("forward", "loss", "backward")


class NetworkView(MemberView):
    shows = NetworkModel


class Reading(NamedTuple):
    """One point's way through the network, as far as the step has come."""

    trace: Trace
    caption: str
    """What to call the point."""
    reached: int
    """Layers up to this one have their outputs."""
    blamed: int
    """Layers from this one on have their δ."""
    asked: bool = True
    """The step or the user chose the point."""

    @classmethod
    def of(cls, frame: Frame, look: Look) -> "Reading":
        """Inside an update it is the batch's first point; otherwise the probe, or the first row."""
        model, data, kind = frame.member, frame.data, frame.step.kind
        layout, depth, inside = model.layout, model.layout.depth, "row" in frame.detail
        sample = None if inside else look.sample(frame)
        if sample is not None and np.shape(sample)[1:] == (model.n_features,):
            probed = look.row is None or (look.probe is not None and frame.problem.on_plane)
            caption = _("the probe") if probed else _("point {row}").format(row=(look.row or 0) + 1)
            return cls(
                layout.trace(model.weights, np.asarray(sample)[0]), caption, depth, depth + 1
            )
        rows = frame.detail["row"] if inside else data.active[:1]
        w, target = frame.detail.get("evaluated", model.weights), targets_of(layout, data, rows)
        layer = frame.values.get("layer", 1 if inside else depth + 1)
        reached, blamed = (layer, depth + 1) if kind == "forward" else (depth, layer)
        return cls(
            layout.trace(w, data.X[rows[0]], target[:, 0]),
            frame.say(N_("point {row:row}"), row=rows[0]),
            reached,
            blamed,
            inside,
        )


def pointed(look: Look) -> tuple[Any, ...]:
    """("neuron", layer, neuron), ("weight", its place in the flat vector), or nothing."""
    return look.cue.value if look.cue and isinstance(look.cue.value, tuple) else ()


def signs(frame: Frame) -> tuple[Tone, Tone]:
    """The colours of negative and positive, which for two classes are the classes' own."""
    return (frame.tones[0], frame.tones[1]) if len(frame.data.classes) == 2 else (0, 1)


def responses(model: NetworkModel, X: Array) -> tuple[list[Array], list[Array]]:
    """Every layer's net inputs and outputs, from the input layer's on, with a row a neuron."""
    layout, layers = model.layout, model.layout.layers(model.weights)
    signals, z = layout.forward(layers, with_ones(X))
    outputs = [*(signal[:-1] for signal in signals), layout.output.activation(z)]
    return [X.T, *layout.nets(layers, signals)], outputs


def places(grid: Grid, features: int) -> Array:
    return grid_cells(*grid) if features == 2 else grid.xs[:, None]


def shades(model: NetworkModel, layer: int, outputs: Array) -> Array:
    """A layer's outputs from −1 to 1: over the activation's range, or its own if it has none."""
    layout = model.layout
    f = layout.output.activation if layer == layout.depth else layout.hidden
    if not layer or (layer == layout.depth and f is ACTIVATIONS["identity"]):
        outputs = outputs - outputs.mean(axis=1, keepdims=True) * (outputs.shape[1] > 1)
    elif f is ACTIVATIONS["tanh"]:
        return outputs
    elif f not in (ACTIVATIONS["relu"], ACTIVATIONS["identity"]):
        return 2 * outputs - 1
    reach = np.abs(outputs).max(axis=1 if outputs.shape[1] > 1 else None, keepdims=True)
    return outputs / np.where(reach > 0, reach, 1)
