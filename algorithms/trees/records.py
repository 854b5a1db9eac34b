"""What a tree's steps hold. Each works its numbers out when they are asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.wording import number
from algorithms.trees.columns import Kind
from algorithms.trees.impurity import TIE, TINY, written
from algorithms.trees.model import ClassTree, Tree
from algorithms.trees.rules import group_of, limit_of, threshold_of
from algorithms.trees.survey import Survey, Trial


def terms_of(trial: Trial) -> str:
    """The branches' mean impurity, written out."""
    total, filled = number(trial.weights.sum()), trial.weights > 0
    pairs = list(zip(trial.weights[filled], trial.impurities[filled], strict=True))
    pairs = pairs if len(pairs) < 12 else [*pairs[:10], pairs[-1]]
    return written([f"{number(w)}/{total} × {number(i)}" for w, i in pairs], "+")


def _trial_values(tree: Tree, trial: Trial) -> dict[str, Any]:
    test, feature = trial.test, int(trial.test.feature[0])
    values: dict[str, Any] = {
        "known": float(trial.weights.sum()),
        "known_impurity": trial.impurity,
        "rho": trial.rho,
        "terms": terms_of(trial),
        "score": trial.score,
        "gain": trial.gain,
        "intrinsic_value": trial.intrinsic,
        "gain_ratio": trial.ratio,
        "branches": len(trial.weights),
    }
    if test.kind[0] == Kind.VALUES:
        return values
    values["left"], values["right"] = trial.weights.tolist()
    values["left_impurity"], values["right_impurity"] = trial.impurities.tolist()
    if test.kind[0] == Kind.GROUP:
        return values | {"group": group_of(test, 0, tree.attributes[feature])}
    values["threshold"] = values["limit"] = threshold_of(test, 0)
    if test.kind[0] == Kind.THRESHOLD:
        values["limit"] = limit_of(test, 0, tree.attributes[feature])
    return values


@dataclass(slots=True, eq=False)
class Visit:
    """The record of a step at one node. With a ``feature``, it is about a cut on that."""

    tree: Tree
    node: int
    size: int
    decided: int
    time: int = 0
    feature: int | None = None
    more: Mapping[str, Any] | None = None

    @property
    def model(self) -> Tree:
        return self.tree.at(self.size, self.decided, self.time)

    @property
    def focus(self) -> Array:
        return Survey.of(self.tree, self.node).rows

    @property
    def _trial(self) -> Trial | None:
        if self.feature is None:
            return None
        survey = Survey.of(self.tree, self.node)
        return survey.made if self.decided > self.node else survey.trial(self.feature)

    @property
    def values(self) -> Mapping[str, Any]:
        tree, node, trial = self.tree, self.node, self._trial
        nodes, criterion, summary = tree.nodes, tree.search.criterion, tree.nodes.summary[node]
        weight = float(nodes.weight[node])
        values: dict[str, Any] = {
            "node": node,
            "number": node + 1,
            "points": int(nodes.rows[node]),
            "weight": weight,
            "impurity": float(criterion.impurity(summary[:, None])[0]) / (weight + TINY),
            "feature": self.feature,
            **criterion.facts(summary, trial.branches if trial else None),
            **(self.more or {}),
        }
        if isinstance(tree, ClassTree):
            values["label"] = tree.classes.tolist()[tree.vote(nodes.output[[node]])[0]]
        else:
            output, spread = float(nodes.output[node]), abs(values["impurity"]) ** 0.5
            values["output"] = output if abs(output) > TIE * spread else 0.0
        if trial is None:
            return values
        survey, rules = Survey.of(tree, node), tree.search.rules
        if self.decided > node:
            if trial.rho < 1:
                values["lacking"] = int((survey.branches(trial.test) < 0).sum())
            if rules.above_average:
                values["mean_gain"] = survey.mean_gain
            if nodes.forced[node]:
                values["best_gain"] = survey.own_choice.gain
        return values | _trial_values(tree, trial)

    @property
    def detail(self) -> Mapping[str, Array]:
        nodes, trial, survey = self.tree.nodes, self._trial, Survey.of(self.tree, self.node)
        detail = {"counts": nodes.summary[self.node], "weights": survey.weights}
        detail["offered"] = np.flatnonzero(nodes.offered[self.node])
        if trial is None or self.feature is None:
            return detail
        detail["rivals"] = np.flatnonzero(nodes.rivals[self.node])
        detail["branch_counts"] = trial.branches.T
        detail["shares"] = trial.weights / trial.weights.sum()
        if trial.test.kind[0] == Kind.SLANT:
            detail["normal"] = trial.test.normal[0]
        if trial.test.kind[0] in (Kind.THRESHOLD, Kind.SLANT):
            detail["thresholds"], detail["gains"] = survey.curve(self.feature)
            detail["scores"] = np.maximum(
                trial.impurity - detail["gains"] / trial.rho, -np.inf if trial.score < 0 else 0
            )
        return detail


class Ending(NamedTuple):
    model: Tree
    errors: float

    @property
    def focus(self) -> tuple[()]:
        return ()

    @property
    def values(self) -> Mapping[str, Any]:
        tree, total = self.model, float(self.model.weight[0])
        depth = int(tree.depth[tree.alive][-1])
        values = {"leaves": tree.n_leaves, "depth": depth, "weight": total}
        return values | {"errors": self.errors, "error_rate": self.errors / total}

    @property
    def detail(self) -> Mapping[str, Array]:
        return {}


class Tier(NamedTuple):
    """The nodes from ``first`` up to ``decided``, settled in one step."""

    tree: Tree
    first: int
    size: int
    decided: int
    time: int

    @property
    def model(self) -> Tree:
        return self.tree.at(self.size, self.decided, self.time)

    @property
    def focus(self) -> tuple[()]:
        return ()

    @property
    def values(self) -> Mapping[str, Any]:
        tree, span = self.model, slice(self.first, self.decided)
        cuts, leaves = int(tree.is_cut[span].sum()), int(tree.is_leaf[span].sum())
        return {"depth": int(tree.depth[self.decided - 1]), "cuts": cuts, "settled": leaves}

    @property
    def detail(self) -> Mapping[str, Array]:
        return {}
