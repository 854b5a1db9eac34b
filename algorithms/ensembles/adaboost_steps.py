"""What AdaBoost records and says at each step."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.i18n import N_
from algorithms.core.step import Phase
from algorithms.core.wording import abridged, number
from algorithms.ensembles.model import WeightedVote

_ADDED = 5
"""The most different weights that are written out in a sum."""


class Phases(NamedTuple):
    start: Phase
    weighted_start: Phase
    error: Phase
    alpha: Phase
    perfect: Phase
    reweight: Phase
    done: Phase
    guessing: Phase
    flawless: Phase


@cache
def phases(many_classes: bool, shrunk: bool) -> Phases:
    start = Phase(
        "start",
        0,
        N_("Start"),
        N_("Each of the {points:points} starts with the same weight, {each}."),
        r"D_1(i) = \frac{1}{n}",
        "D₁ = 1/{points} = {each}",
    )
    weighted_start = start.but(
        sentence=N_("The {points:points} start with their given weights, scaled to add up to 1."),
        formula=r"D_1(i) = \frac{w_i}{\sum_j w_j}",
        working="",
    )
    error = Phase(
        "error",
        3,
        N_("Weigh its mistakes"),
        N_("Member {number} gets {wrong:points} wrong, with a total weight of {error}."),
        r"\varepsilon_t = \sum_i D_t(i)\, [h_t(\mathbf{x}_i) \ne y_i]",
        "ε = {arithmetic} = {error}",
        level=1,
    )
    odds, worked = r"\ln \frac{1 - \varepsilon_t}{\varepsilon_t}", "ln((1 − {error})/{error})"
    if many_classes:
        odds, worked = rf"\left({odds} + \ln(K - 1)\right)", f"({worked} + ln({{classes}} − 1))"
    alpha = Phase(
        "alpha",
        4,
        N_("Give it a say"),
        N_(
            "Member {number} joins the vote with α = {alpha}. The ensemble's training error is now"
            " {training_error:percent}."
        ),
        (r"\alpha_t = \frac{\nu}{2} " if shrunk else r"\alpha_t = \frac{1}{2} ") + odds,
        "α = " + "{rate} × " * shrunk + f"½ {worked} = {{alpha}}",
        level=1,
    )
    perfect = alpha.but(
        sentence=N_(
            "Member {number} makes no mistake, so its α would be infinite. It is given {alpha},"
            " which outvotes all the others."
        ),
        working="",
    )
    power = r"\pm\alpha_t" if many_classes else r"-\alpha_t y_i h_t(\mathbf{x}_i)"
    reweight = Phase(
        "reweight",
        5,
        N_("Reweight the points"),
        N_(
            "The weights of its {wrong:mistakes} are multiplied by {up} and the others by {down},"
            " so the mistakes now hold {share:percent} of the weight."
        ),
        rf"D_{{t+1}}(i) = \frac{{D_t(i)\, e^{{{power}}}}}{{Z_t}}",
        "Z = {error} × exp({alpha}) + {right} × exp(−{alpha}) = {Z}",
    )
    done = Phase(
        "converged",
        6,
        N_("Finish"),
        N_("After {rounds:rounds}, the weighted vote has training error {training_error:percent}."),
        r"\frac{1}{n} \sum_i [H(\mathbf{x}_i) \ne y_i] \le \prod_t Z_t",
        "{training_error} ≤ {bound}",
    )
    guessing = done.but(
        sentence=N_(
            "Member {last} has ε = {error}, no better than the {chance} of guessing, so it is"
            " dropped and boosting ends with {rounds:members}."
        )
    )
    flawless = done.but(
        sentence=N_("No mistake is left to stress, so boosting ends after {rounds:rounds}.")
    )
    return Phases(start, weighted_start, error, alpha, perfect, reweight, done, guessing, flawless)


def weighted(data: Data, shares: Array, members: int) -> Data:
    return data.reweighted(shares * data.weights.sum(), members)


def _added(weights: Array) -> str:
    """The sum written out, with equal weights gathered."""
    if not len(weights):
        return "0"
    ordered = np.sort(weights)[::-1]
    firsts = np.append(0, np.flatnonzero(ordered[1:] < ordered[:-1] * (1 - 1e-9)) + 1)
    counts = np.diff(firsts[: _ADDED + 1], append=len(ordered))[:_ADDED].tolist()
    terms = [
        f"{count} × " * (count > 1) + number(weight)
        for count, weight in zip(counts, ordered[firsts[:_ADDED]].tolist(), strict=True)
    ]
    return abridged(terms, len(firsts))


class Round(NamedTuple):
    """The record of a step after a member's training."""

    model: WeightedVote
    known: Mapping[str, Any]
    weights: Array
    wrong: Array
    before: Array | None = None
    """The weights that the member was trained on, once they have changed."""

    @property
    def focus(self) -> Array:
        return np.flatnonzero(self.wrong & (self.weights > 0))

    @property
    def values(self) -> Mapping[str, Any]:
        known, mistakes = self.known, self.weights[self.focus]
        values = {**known, "wrong": len(mistakes), "right": 1 - known["error"]}
        if self.before is None:
            return values | {"arithmetic": _added(mistakes)}
        up, down = (math.exp(sign * known["alpha"]) / known["Z"] for sign in (1, -1))
        return values | {"up": up, "down": down, "share": float(mistakes.sum())}

    @property
    def detail(self) -> Mapping[str, Array]:
        before = self.weights if self.before is None else self.before
        return {"weights": self.weights, "before": before}
