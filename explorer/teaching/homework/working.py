"""One node of a tree as it is worked by hand: the scores, their arithmetic, and the ties."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import _
from algorithms.core.punctuation import sentences, series
from algorithms.core.wording import Names, Precise, number
from algorithms.trees import rules
from algorithms.trees.columns import Kind
from algorithms.trees.impurity import MEASURES, TIE, Impurity
from algorithms.trees.model import Tree
from algorithms.trees.survey import Survey, Trial


class Sum(NamedTuple):
    """A line of working. Only ``name`` may hold the user's words."""

    title: str
    name: str
    arithmetic: str
    value: float
    shown: str

    def __str__(self) -> str:
        return " = ".join(filter(None, (self.name, self.arithmetic, self.shown)))


class Working:
    def __init__(
        self, tree: Tree, node: int, names: Names, show: Callable[[float], str] = number
    ) -> None:
        self.tree, self.node, self.names, self.show = tree, node, names, show
        self.nodes, self.rules = tree.nodes, tree.search.rules
        self.criterion, self.survey = tree.search.criterion, Survey(tree, node)
        self.chosen = int(self.nodes.tests.feature[node]) if self.nodes.arity[node] else None
        """The feature that the node is split on, unless it is a leaf."""

    @cached_property
    def trials(self) -> dict[int, Trial]:
        """For each feature that can split the node."""
        usable = np.flatnonzero(self.nodes.usable[self.node]).tolist()
        found = {f: trial for f in usable if (trial := self.survey.trial(f))}
        return found if self.chosen is None else found | {self.chosen: self.survey.made}

    def use(self, feature: int, trial: Trial | None) -> None:
        """Score a feature by another of its tied cuts, or with ``None`` by the first again."""
        self.trials[feature] = trial or self.survey.trial(feature) or self.trials[feature]

    @cached_property
    def unused(self) -> list[int]:
        """The features that no ancestor has used up."""
        tests, above = self.nodes.tests, self.tree.lineage(self.node)[:-1]
        used = {int(tests.feature[k]) for k in above if tests.kind[k] == Kind.VALUES}
        return [f for f in range(self.tree.n_features) if f not in used]

    @property
    def path(self) -> tuple[int, ...]:
        below, nodes = self.tree.lineage(self.node)[1:], self.nodes
        return tuple(k - int(nodes.first_child[nodes.parent[k]]) for k in below)

    @property
    def title(self) -> str:
        if not self.node:
            return _("Node 1: the root")
        conditions = " ∧ ".join(rules.conditions(self.tree, self.node, self.names, whole=True))
        return _("Node {number}: {conditions}").format(number=self.node + 1, conditions=conditions)

    @property
    def counts(self) -> Array:
        return self.nodes.summary[self.node]

    @property
    def majorities(self) -> list[int]:
        """The classes that tie for the vote, which in an empty branch is the parent's."""
        shares = self.nodes.output[self.node]
        return np.flatnonzero(shares >= shares.max() * (1 - TIE)).tolist()

    @property
    def _slack(self) -> float:
        return 2 * TIE * self.impurity.value

    @property
    def mean_gain(self) -> float:
        return float(np.mean([trial.gain for trial in self.trials.values()]))

    @property
    def competing(self) -> list[int]:
        least = self.mean_gain - self._slack if self.rules.above_average else -np.inf
        return [f for f, trial in self.trials.items() if trial.gain >= least]

    @property
    def winners(self) -> list[int]:
        """All the features that tie for the best."""
        trials = self.trials
        merits = {
            f: trials[f].ratio if self.rules.ratio else trials[f].gain for f in self.competing
        }
        return [f for f, merit in merits.items() if merit >= max(merits.values()) - self._slack]

    def numeric(self, feature: int) -> bool:
        return feature < self.tree.n_features and not self.tree.attributes[feature].values

    def thresholds(self, feature: int) -> tuple[Array, Array, Array]:
        """Every candidate, its gain, and whether it ties for the best."""
        thresholds, gains = self.survey.curve(feature)
        return thresholds, gains, gains >= gains.max() - self._slack

    def name(self, feature: int) -> str:
        return self.names.feature(feature) if feature < self.tree.n_features else _("slanted cut")

    def listed(self, features: list[int]) -> str:
        return series(map(self.name, features))

    def question(self, feature: int) -> str:
        return rules.question(self.tree, self.trials[feature].test, 0, self.names)

    def branch(self, feature: int, branch: int) -> str:
        return rules.condition(self.tree, self.trials[feature].test, 0, branch, self.names, True)

    def _sum(self, title: str, name: str, arithmetic: str, value: float) -> Sum:
        return Sum(title, name, arithmetic, value, self.show(value))

    def impurity_of(self, summary: Array, of: str = "D") -> Sum:
        criterion, weight = self.criterion, float(self.criterion.weight(summary))
        value = float(criterion.impurity(summary[:, None])[0]) / weight if weight else 0.0
        title = _(criterion.measure.title) if isinstance(criterion, Impurity) else criterion.symbol
        arithmetic = criterion.facts(summary, None)["arithmetic"] if value else ""
        return self._sum(title, f"{criterion.symbol}({of})", arithmetic, value)

    @cached_property
    def impurity(self) -> Sum:
        return self.impurity_of(self.counts)

    @property
    def by_index(self) -> bool:
        """The books rank by the branches' Gini index. With missing cells only the gain will do."""
        return self.criterion.symbol == "Gini" and not self.tree.search.gappy

    @property
    def titles(self) -> list[str]:
        """Of ``scores``."""
        if self.rules.ratio:
            return [_("Gain"), _("IV"), _("Gain ratio")]
        return [_("Gini index") if self.by_index else _("Gain")]

    def _mean(self, trial: Trial) -> str:
        total, pairs = (
            number(trial.weights.sum()),
            zip(trial.weights, trial.impurities, strict=True),
        )
        return " + ".join(f"{number(w)}/{total} × {self.show(i)}" for w, i in pairs if w)

    def gain(self, feature: int) -> Sum:
        trial = self.trials[feature]
        fall = f"{self.show(trial.impurity)} − ({self._mean(trial)})"
        if trial.rho < 1:
            fall = f"{number(trial.weights.sum())}/{number(trial.portions.sum())} × ({fall})"
        return self._sum(_("Gain"), f"Gain({self.question(feature)})", fall, trial.gain)

    def scores(self, feature: int) -> list[Sum]:
        """What a student works out for a feature. The last decides."""
        trial, name, titles = self.trials[feature], self.question(feature), self.titles
        if self.by_index:
            return [self._sum(titles[0], f"Gini_index({name})", self._mean(trial), trial.score)]
        if not self.rules.ratio:
            return [self.gain(feature)]
        spread = MEASURES["entropy"].arithmetic(trial.portions)
        quotient = f"{self.show(trial.gain)} ÷ {self.show(trial.intrinsic)}"
        return [
            self.gain(feature),
            self._sum(titles[1], f"IV({name})", spread, trial.intrinsic),
            self._sum(titles[2], f"Gain_ratio({name})", quotient, trial.ratio),
        ]

    @property
    def shortlist(self) -> str:
        """C4.5's first stage, in words."""
        if not self.rules.above_average or len(self.trials) < 2:
            return ""
        message = _("The average gain is {mean}. At or above it: {features}.")
        return message.format(mean=self.show(self.mean_gain), features=self.listed(self.competing))

    @property
    def decision(self) -> str:
        """Which feature wins, or which tie."""
        best = self.scores(self.winners[0])[-1]
        message = _("Best: {features} ({score} = {value}).")
        if len(self.winners) > 1:
            message = _("Tie between {features} ({score} = {value}). Any of them is right.")
        said = [
            message.format(features=self.listed(self.winners), score=best.title, value=best.shown)
        ]
        close = _("{feature} ties only after rounding: {own} against {best}.")
        for feature in (f for f in self.competing if f not in self.winners):
            if (own := self.scores(feature)[-1]).shown == best.shown:
                pair = (Precise.within(s.value, abs(own.value - best.value)) for s in (own, best))
                lost, won = map(number, pair)
                said.append(close.format(feature=self.name(feature), own=lost, best=won))
        return sentences(said)

    def why_not(self, feature: int) -> str:
        """For a feature that is not among the winners."""
        if feature not in self.trials:
            return _("{feature} cannot split these rows.").format(feature=self.name(feature))
        own = self.scores(feature)[-1]
        message = _("{feature} is not the best ({score} = {value}).")
        if feature not in self.competing:
            message = _("{feature} gains less than the average, so its ratio does not count.")
        return message.format(feature=self.name(feature), score=own.title, value=own.shown)
