"""The records of one update. Each holds only the move, and works its numbers out when read."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.wording import abridged, factor, number
from algorithms.neural.layers import Layout, Trace
from algorithms.neural.objective import targets_of
from algorithms.optimise.records import Move

_MOST_TERMS, _MOST_LISTED = 2, 3


def _products(left: Array, right: Array, digits: int) -> str:
    pairs = zip(left[:_MOST_TERMS], right, strict=False)
    return abridged([f"{factor(a, digits)} × {factor(b, digits)}" for a, b in pairs], len(left))


def _listed(values: Array, digits: int) -> str:
    text = abridged([number(value, digits) for value in values[:_MOST_LISTED]], len(values), ", ")
    return text if len(values) == 1 else f"({text})"


def layout_values(layout: Layout) -> dict[str, Any]:
    terms = [f"({inputs} + 1) × {neurons}" for inputs, neurons in pairwise(layout.sizes)]
    return {
        "shape": "-".join(map(str, layout.sizes)),
        "parameters": layout.size,
        "count": " + ".join(terms),
        "target_unit": layout.unit,
    }


def _batch(move: Move) -> Array:
    return move.objective.data.active if move.order is None else move.focus


def _layout(move: Any) -> Layout:
    return move.objective.layout


def _where(move: Move) -> dict[str, Any]:
    return {"step": move.step, "epoch": move.epoch, "batch_size": len(_batch(move))}


def _detail(move: Move) -> dict[str, Array]:
    """``evaluated`` is where the gradient was measured, and ``row`` the point that is followed."""
    at = move.rule.ahead(move.before, move.memory)
    return {"gradient": move.gradient, "evaluated": at, "row": _batch(move)[:1]}


@dataclass(slots=True, eq=False)
class Sweep:
    """One layer's part in an update, for the first point of the batch."""

    move: Move
    layer: int
    """Counted from 1. It is negative on the way back, and the loss comes at the turn, 0."""
    digits: int

    @property
    def model(self) -> Any:
        return self.move.objective.model(self.move.before)

    @property
    def focus(self) -> Array:
        return self.move.focus if self.move.order is not None else _batch(self.move)[:1]

    def _follow(self) -> tuple[Trace, list[Array], int]:
        layout, data, detail = _layout(self.move), self.move.objective.data, _detail(self.move)
        w, row = detail["evaluated"], detail["row"]
        trace = layout.trace(w, data.X[row[0]], targets_of(layout, data, row)[:, 0])
        return trace, layout.layers(w), abs(self.layer) or layout.depth

    @property
    def detail(self) -> Mapping[str, Array]:
        trace, _layers, k = self._follow()
        own = {"net": trace.nets[k], "output": trace.outputs[k], "delta": trace.deltas[k]}
        own |= {"target": trace.target, "losses": trace.losses, "weights": self.move.before}
        return _detail(self.move) | own

    @property
    def values(self) -> Mapping[str, Any]:
        (trace, layers, k), layout, digits = self._follow(), _layout(self.move), self.digits
        a, delta = trace.outputs[k], trace.deltas[k]
        values = _where(self.move) | {
            "point": int(_batch(self.move)[0]),
            "layer": k,
            "neuron": layout.name(k, 0),
            "error": float(trace.losses.sum()),
            "outputs": _listed(a, 4),
            "deltas": _listed(delta, 4),
            "targets": _listed(trace.target, 4),
        }
        shown = {"z": trace.nets[k], "a": a, "d": delta}
        values |= {f"{name}1": number(vector[0], digits) for name, vector in shown.items()}
        values |= {name: _listed(vector, digits) for name, vector in shown.items()}
        if self.layer > 0:
            weighed = _products(layers[k - 1][0, :-1], trace.outputs[k - 1], digits)
            return values | {"terms": f"{weighed} + {factor(layers[k - 1][0, -1], digits)}"}
        if self.layer < 0:
            weighed = _products(layers[k][:, 0], trace.deltas[k + 1], digits)
            return values | {"terms": weighed, "slope": number(layout.hidden.slope(a)[0], digits)}
        parts = trace.losses[trace.losses > 0] if len(a) > 1 else a[:0]
        summed = abridged([number(part, digits) for part in parts[:_MOST_TERMS]], len(parts))
        return values | {
            "total": f"{summed} = " * (len(parts) > 1) + number(trace.losses.sum(), digits),
            "t1": factor(trace.target[0], digits),
        }


@dataclass(slots=True, eq=False)
class Change:
    """The update itself, worked through for the weight that moves furthest."""

    move: Move
    digits: int

    @property
    def model(self) -> Any:
        return self.move.model

    @property
    def focus(self) -> Array:
        return self.move.focus

    @property
    def detail(self) -> Mapping[str, Array]:
        return {**self.move.detail, **_detail(self.move)}

    @property
    def values(self) -> Mapping[str, Any]:
        move, detail = self.move, self.move.detail
        change = np.abs(move.weights - move.before)
        k = int(change.argmax())
        values = (
            _where(move)
            | vars(move.rule)
            | {
                "rate": move.rate,
                "link": k if change[k] else None,
                "name": _layout(move).link_name(k),
                "old": float(move.before[k]),
                "new": float(move.weights[k]),
            }
        )
        vectors = {name: v[k] for name, v in detail.items() if name != "batch"}
        values |= {f"its_{name}": number(v, self.digits) for name, v in vectors.items()}
        return values | {f"by_{name}": factor(v, self.digits) for name, v in vectors.items()}
