"""The normal equations, step by step."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.step import Facts, Phase, Run, Step
from algorithms.regression import normal_steps as phases
from algorithms.regression.basis import Basis
from algorithms.regression.model import Fit, swept
from algorithms.regression.objective import Dress, undressed
from algorithms.regression.squares import Squares


class Equations(NamedTuple):
    """The record of a step. Its matrices are only worked out for whoever looks."""

    squares: Squares
    model: Fit
    values: Mapping[str, Any]
    added: float
    """To the diagonal, so far."""
    solved: bool
    focus: tuple[()] = ()

    @property
    def detail(self) -> Mapping[str, Array]:
        squares = self.squares
        gram, moment = squares.normal_equations()
        plain = gram.diagonal()
        gram = gram + np.diag(np.append(np.full(len(gram) - 1, self.added), 0))
        detail = {"weights": self.model.weights, "gram": gram, "moment": moment}
        detail |= {"first": gram[0], "second": gram[1], "plain": plain, "diagonal": gram.diagonal()}
        if len(squares.idle) and not self.added:
            series = np.append(squares.idle[0], -squares.means @ squares.idle[0])
            idle = Fit(squares.basis, swept(series, 25.0)).weights
            detail["idle"] = idle / idle[np.abs(idle[:-1]).argmax()]
        elif self.solved:
            root = squares.basis.to_powers @ squares.whitening(self.added / squares.total)[0]
            lengths = np.linalg.norm(root, axis=1)
            detail["inverse"] = (
                swept(root @ root.T, 25 * np.outer(lengths, lengths)) / squares.total
            )
        return detail


def normal_equations(
    data: Data, degree: int, alpha: float | None = None, dress: Dress = undressed
) -> Run:
    """With ``alpha``, those of ridge regression."""
    basis, total = Basis.of(data, degree), float(data.weights.sum())
    fit = dress(Fit(basis, np.zeros(basis.count + 1), np.zeros(basis.count + 1)))
    loss = float(data.weights @ np.square(data.y)) / (2 * total)
    facts: dict[str, Any] = {"points": len(data.active), "size": basis.count + 1, "alpha": alpha}
    start = phases.START if degree == 1 else phases.START_POWERS
    values = {**facts, "degree": degree, "loss": loss}
    yield Step(start, Facts(fit, (), values, {"weights": fit.weights}), {"loss": loss})

    squares = yield from Squares.of(data, basis)
    facts |= {"rank": len(squares.rows) + 1, "more": ", …" * (basis.count > 1)}

    def step(phase: Phase, added: float) -> Step:
        record = Equations(squares, fit, {**facts, "loss": loss}, added, phase.kind == "converged")
        return Step(phase, record, {"loss": loss})

    yield step(phases.FORMED_WEIGHTED if data.weighted else phases.FORMED, 0.0)
    if alpha is not None:
        yield step(phases.PENALISED, alpha)
    singular, lower = len(squares.idle) and not alpha, alpha is not None
    if singular:
        few = len(data.active) <= basis.count
        yield step((phases.TOO_FEW if few else phases.SINGULAR).but(line=2 + lower), 0.0)
    fit = dress(squares.solve((alpha or 0.0) / total))
    loss = (squares.mse(fit) + (alpha * float(fit.coef @ fit.coef) / total if alpha else 0)) / 2
    ending = phases.SHORTEST if singular else phases.RIDGE_SOLVED if alpha else phases.SOLVED
    yield step(ending.but(line=3) if lower else ending, alpha or 0.0)
