"""What SMO records at each step, for the SVM and SVR alike."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from algorithms.core.arrays import Array
from algorithms.core.history import Journal
from algorithms.core.step import Phase
from algorithms.kernel.model import KernelModel


class Wording(NamedTuple):
    """A learner's phase for each thing that the loop can do, short of converging."""

    start: Phase
    choose: Phase
    update: Phase
    clipped: Phase
    flat: Phase
    limit: Phase
    badly_scaled: Phase
    crawling: Phase
    swamped: Phase
    inseparable: Phase
    unbounded: Phase


class Ledger(NamedTuple):
    """Everything needed to rebuild a model from any moment of a run."""

    build: Callable[[Array, float], KernelModel]
    """Given the multipliers and b."""
    alpha: Journal
    rows: int


@dataclass(slots=True, eq=False)
class State:
    """The solver after a number of updates, each of which wrote two alphas."""

    ledger: Ledger
    updates: int
    offset: float
    violation: float
    dual: float
    primal: float | None
    norm_squared: float

    @property
    def model(self) -> KernelModel:
        return self.ledger.build(self.ledger.alpha.at(2 * self.updates), self.offset)

    @property
    def scores(self) -> dict[str, float]:
        scores = {"dual": self.dual}
        if self.primal is not None:
            scores["primal"] = self.primal
        return scores

    def describe(self, model: KernelModel) -> dict[str, Any]:
        bound = int(model.bound.sum())
        return {
            "updates": self.updates,
            "b": model.intercept,
            "support": len(model.support),
            "bound": bound,
            "free": len(model.support) - bound,
            "largest": float(model.multipliers.max()),
            "violation": max(self.violation, 0.0),
            "dual": self.dual,
            "primal": self.primal,
            "width": 2 / math.sqrt(self.norm_squared) if self.norm_squared > 0 else None,
        }


@dataclass(slots=True, eq=False)
class Pair:
    """The record of choosing a pair (``state`` is ``before``) or of moving it.

    ``i`` and ``j`` count multipliers, of which SVR has two a row.
    """

    before: State
    state: State
    i: int
    j: int
    wanted_i: float
    wanted_j: float
    move: tuple[float, float, float] | None = None

    @property
    def model(self) -> KernelModel:
        return self.state.model

    @property
    def focus(self) -> tuple[int, int]:
        return self.i % self.state.ledger.rows, self.j % self.state.ledger.rows

    @property
    def values(self) -> Mapping[str, Any]:
        before, model = self.before.model, self.model
        basis = model.basis
        shift = before.intercept - before.offset  # from the solver's origin to the caller's
        values = self.state.describe(model) | dict(zip("ij", self.focus, strict=True))
        values |= {"b_i": self.wanted_i + shift, "b_j": self.wanted_j + shift}
        values["pull"] = self.wanted_i - self.wanted_j
        for name, k, direction in (("i", self.i, 1), ("j", self.j, -1)):
            values[f"name_{name}"] = model.symbol(basis.signs[k])
            values[f"y_{name}"] = int(basis.signs[k])
            values[f"sign_{name}"] = "+" if basis.signs[k] * direction > 0 else "−"
            values[f"box_{name}"] = float(basis.box[k])
            values[f"alpha_{name}_before"] = float(before.multipliers[k])
            values[f"alpha_{name}"] = float(model.multipliers[k])
        if self.move is not None:
            curvature, best, room = self.move
            if best <= room:  # a curvature that is lost in rounding has been raised to a floor
                curvature = values["pull"] / best
            values |= {"curvature": curvature, "best": best, "room": room, "step": min(best, room)}
        return values

    @property
    def detail(self) -> Mapping[str, Array]:
        return {"alpha": self.model.alpha}
