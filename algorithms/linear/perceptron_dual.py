"""The perceptron's dual form: w is Σ αⱼ yⱼ xⱼ, where αⱼ is η times the corrections for point j.

It makes the same updates as the primal form, whose w is the running total of that sum. So training
keeps the total, which spares it the n² entries of the Gram matrix, and counts the corrections.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.history import Journal
from algorithms.core.i18n import N_
from algorithms.core.step import Run, Step
from algorithms.core.wording import Names, abridged, fill
from algorithms.linear import perceptron_steps as primal
from algorithms.linear.perceptron_steps import PerceptronModel

_TERM, _TERMS = "{alpha}×({y:sign})×{G:factor}", 4
PSEUDOCODE = (
    N_("α ← 0,  b ← 0,  Gⱼᵢ ← xⱼ·xᵢ"),
    primal.PSEUDOCODE[1],
    N_("    find a point i with yᵢ(Σ αⱼ yⱼ Gⱼᵢ + b) ≤ 0"),
    "    αᵢ ← αᵢ + η,  b ← b + η yᵢ",
    primal.PSEUDOCODE[-1],
)
_SENTENCE = N_(
    "Every α starts at 0, and the points will only ever be used through their inner products."
)
_START = {"sentence": _SENTENCE, "formula": r"G_{ji} = \mathbf{x}_j\cdot\mathbf{x}_i"}
_MISTAKE = primal.MISTAKE.but(
    sentence=N_("Point {row:row} is a mistake, because its y f(x) is {margin}, not above 0."),
    formula=r"y_i\, (\sum_j \alpha_j\, y_j\, G_{ji} + b) \le 0",
    working="{y:sign} × ({terms} + {b:factor}) = {margin} ≤ 0",
)
_UPDATE = primal.UPDATE.but(
    action=N_("Update α and b"),
    sentence=N_(
        "Update {update} adds η to the α of point {row:row}, which leaves {errors:mistakes}."
    ),
    formula=r"\alpha_i \leftarrow \alpha_i + \eta, \quad b \leftarrow b + \eta\, y_i",
    working="α{row:sub} = {alpha_before} + {rate} = {alpha}\n"
    "b = {b_before} + {rate} × ({y:sign}) = {b}\nα = {alphas}",
)
_END = {"line": 4, "working": "α = {alphas}\nw = Σ α y x = {w},  b = {b}"}


@dataclass(frozen=True, eq=False)
class DualModel(PerceptronModel):
    alpha: Array

    @property
    def support(self) -> Array:
        return np.flatnonzero(self.alpha)


class _Counted(NamedTuple):
    """The record of a primal step, with the counts as they stood."""

    step: Step
    data: Data
    rate: float
    counts: Journal
    time: int

    def _alphas(self, earlier: bool = False) -> Array:
        return self.rate * self.data.weights * self.counts.at(self.time - earlier)

    @property
    def model(self) -> DualModel:
        alphas = self._alphas()
        alphas.setflags(write=False)
        return DualModel(self.data.classes, self.step.model.plane, alphas)

    @property
    def focus(self) -> Array:
        return self.step.focus

    @property
    def values(self) -> Mapping[str, Any]:
        values = dict(self.step.values)
        if (i := values.get("row")) is None:
            return values
        alphas, X = self._alphas(), self.data.X
        values["alpha"] = float(alphas[i])
        if self.step.kind == "update":
            return values | {"alpha_before": float(self._alphas(earlier=True)[i])}
        used = np.flatnonzero(alphas)
        terms = [
            fill(_TERM, {"alpha": alphas[j], "y": self.data.signs[j], "G": X[j] @ X[i]}, Names())
            for j in used[:_TERMS]
        ]
        return values | {"terms": abridged(terms, len(used)) or "0"}

    @property
    def detail(self) -> Mapping[str, Array]:
        return {**self.step.detail, "alphas": self._alphas()}


def counted(run: Run, data: Data, rate: float) -> Run:
    """A primal run from zero, told in terms of α."""
    counts = Journal(len(data.X))
    for step in run:
        if step is None:
            yield None
            continue
        if step.phase is primal.MISTAKE:
            phase = _MISTAKE
        elif step.phase is primal.UPDATE:
            phase, i = _UPDATE, step.focus.item()
            counts.write(i, counts.now.item(i) + 1)
        else:
            phase = step.phase.but(**(_START if step.kind == "start" else _END))
        yield Step(phase, _Counted(step, data, rate, counts, counts.time), step.scores, step.size)
