"""What gradient boosting and XGBoost record and say between their trees' own steps."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.data import Data
from algorithms.core.i18n import N_
from algorithms.core.step import Phase
from algorithms.ensembles.bagging_steps import Bags
from algorithms.ensembles.losses import Absolute, Loss, Softmax
from algorithms.ensembles.model import Boosted, probabilities
from algorithms.trees.model import Tree


class Turn(NamedTuple):
    """What one tree is grown on. Only the output at the start of its round is kept."""

    loss: Loss
    F: Array
    bags: Bags
    round: int
    column: int | None = None
    """With more than two classes, the one whose score the tree corrects."""

    def own(self, values: Array) -> Array:
        return values if self.column is None else values[:, self.column]

    @property
    def sample(self) -> Array | None:
        """The points' weights, if the round draws only some of them."""
        return None if self.bags.share == 1 else self.weights

    @property
    def weights(self) -> Array:
        weights = self.loss.data.weights
        return weights if self.bags.share == 1 else weights * self.bags.counts(self.round)

    def problem(self) -> Data:
        """The regression of the residuals."""
        data = self.loss.data
        return replace(
            data,
            y=read_only(self.own(self.loss.at(self.F)[0])),
            weights=read_only(self.weights),
            weighted=data.weighted or self.bags.share < 1,
            classes=np.empty(0),
            validation=None,
            budget=data.share(self.bags.members),
        )


class Stage:
    """The record of a step before or after a tree. It is worked through at the worst point."""

    __slots__ = "known", "model", "turn"

    def __init__(self, model: Boosted, turn: Turn, known: Mapping[str, Any]) -> None:
        self.model, self.turn, self.known = model, turn, known

    @property
    def detail(self) -> Mapping[str, Array]:
        residuals, hessians = map(self.turn.own, self.turn.loss.at(self.turn.F))
        return {"residuals": residuals, "hessians": hessians, "weights": self.turn.weights}

    def _worst(self, detail: Mapping[str, Array]) -> int:
        return int(np.where(detail["weights"] > 0, np.abs(detail["residuals"]), -1).argmax())

    @property
    def focus(self) -> list[int]:
        return [self._worst(self.detail)]

    @property
    def values(self) -> Mapping[str, Any]:
        turn, data, detail = self.turn, self.turn.loss.data, self.detail
        row = self._worst(detail)
        F, y, residual = float(turn.own(turn.F)[row]), data.y[row].item(), detail["residuals"][row]
        values = {"round": turn.round + 1, "row": row, "F": F, "y": y, **self.known}
        values |= {"r": float(residual), "g": -float(residual), "h": float(detail["hessians"][row])}
        if turn.column is not None:
            p = float(probabilities(turn.F[[row]])[0, turn.column])
            values |= {"y": int(y == turn.column), "p": p}
        if self.model.size == values["number"]:
            fix = float(
                self.model.roster.terms[self.model.size - 1].model._output(data.X[[row]])[0]
            )
            values |= {"fix": fix, "after": F + values["rate"] * fix}
        return values


class LeafValues(NamedTuple):
    """The record of setting a tree's leaves, worked through at the worst point's."""

    stage: Stage
    tree: Tree
    pulls: Array
    curves: Array
    """Each node's sums of the residuals and of the second derivatives."""

    @property
    def model(self) -> Boosted:
        return self.stage.model

    @property
    def focus(self) -> list[int]:
        return self.stage.focus

    @property
    def detail(self) -> Mapping[str, Array]:
        return self.stage.detail

    @property
    def values(self) -> Mapping[str, Any]:
        data, values = self.stage.turn.loss.data, self.stage.values
        leaf = self.tree.apply(data.table[np.array([values["row"]])])[0]
        sums = {"pull": float(self.pulls[leaf]), "curve": float(self.curves[leaf])}
        sizes = {"points": int(self.tree.nodes.rows[leaf]), "classes": len(data.classes)}
        return {**values, **sums, **sizes, "step": float(self.tree.nodes.output[leaf])}


@cache
def leaf_phase(loss: type[Loss]) -> Phase:
    newton = Phase(
        "leaves",
        4,
        N_("Set the leaves"),
        N_("Each leaf takes a Newton step. For the leaf of point {row:row}, that is {step}."),
        r"c = \sum_i r_i \,/\, \sum_i p_i (1 - p_i)",
        "c = {pull}/{curve} = {step}",
        level=1,
    )
    if loss is Softmax:
        return newton.but(
            formula=newton.formula.replace("=", r"= \frac{K - 1}{K}"),
            working="c = ({classes} − 1)/{classes} × {pull:factor}/{curve} = {step}",
        )
    if loss is Absolute:
        return newton.but(
            sentence=N_(
                "Each leaf takes its median miss. For the leaf of point {row:row}, it is {step}."
            ),
            formula=r"c = \operatorname{median}(y_i - F(\mathbf{x}_i))",
            working=N_("c = the median over {points:points} = {step}"),
        )
    return newton


class Phases(NamedTuple):
    start: Phase
    given_start: Phase
    residuals: Phase
    add: Phase
    done: Phase


@cache
def phases(loss: type[Loss], second_order: bool, regression: bool) -> Phases:
    many = issubclass(loss, Softmax)
    start = Phase(
        "start", 0, N_("Start"), loss.start_sentence, loss.best_constant, N_("loss = {loss}")
    )
    given = start.but(sentence=N_("The model starts as the constant {start}."), formula="F_0 = c")
    residuals = Phase(
        "residuals",
        2,
        N_("Find the residuals"),
        N_("Round {round} finds the residuals for “{label:class}”. The largest in size is {r}.")
        if many
        else N_("Round {round} finds each point's residual. The largest in size is {r}."),
        rf"r_i = -\frac{{\partial L}}{{\partial F}} = {loss.residual}",
        f"r{{row:sub}} = {loss.residual_working} = {{r}}",
        level=1,
    )
    if second_order:
        residuals = residuals.but(
            action=N_("Find the gradients"),
            sentence=N_(
                "Round {round} finds the slope g and curvature h of each point's loss for"
                " “{label:class}”. The steepest is point {row:row}'s."
            )
            if many
            else N_(
                "Round {round} finds the slope g and curvature h of each point's loss. The steepest"
                " is point {row:row}'s."
            ),
            formula=r"g_i = F(\mathbf{x}_i) - y_i,\quad h_i = 1"
            if regression
            else rf"g_i = p_i - y_i,\quad h_i = {'2' * many} p_i (1 - p_i)",
            working=f"g{{row:sub}} = −({loss.residual_working}) = {{g}},  h{{row:sub}} = {{h}}",
        )
    rate = r"\eta" if second_order else r"\nu"
    add = Phase(
        "add",
        5,
        N_("Add the tree"),
        N_("Tree {number} is shrunk by {rate} and added. The loss goes from {before} to {loss}."),
        rf"F_t(\mathbf{{x}}) = F_{{t-1}}(\mathbf{{x}}) + {rate}\, f_t(\mathbf{{x}})",
        N_("at point {row:row}:  {F} + {rate} × {fix:factor} = {after}"),
    )
    done = Phase(
        "converged",
        6,
        N_("Finish"),
        N_("After {rounds:rounds}, the loss is {loss} and the training MSE is {error}.")
        if regression
        else N_(
            "After {rounds:rounds}, the loss is {loss} and the training error {error:percent}."
        ),
        rf"F(\mathbf{{x}}) = F_0 + {rate} \sum_t f_t(\mathbf{{x}})",
        "T = {rounds}",
    )
    return Phases(start, given, residuals, add, done)
