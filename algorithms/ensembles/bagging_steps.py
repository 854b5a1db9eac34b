"""The bags, and what bagging and forests record and say at each step."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.i18n import N_
from algorithms.core.step import Phase
from algorithms.ensembles.model import Bagged


class Bags(NamedTuple):
    """What each member is given. It is drawn again from the seed whenever it is needed."""

    data: Data
    seed: int
    members: int
    share: float = 1.0
    replace: bool = True
    width: int | None = None
    """How many features each member has, if that is drawn too."""

    @property
    def size(self) -> int:
        return max(1, int(self.share * len(self.data.active)))

    def counts(self, member: int) -> Array:
        """How often each row is drawn."""
        active, random = self.data.active, np.random.default_rng([self.seed, member])
        if self.replace:
            drawn = random.integers(len(active), size=self.size)
        else:
            drawn = random.permutation(len(active))[: self.size]
        return np.bincount(active.take(drawn), minlength=len(self.data.X))

    def features(self, member: int) -> Array:
        random = np.random.default_rng([self.seed, member, 1])
        return np.sort(random.permutation(self.data.features)[: self.width])

    def problem(self, member: int) -> Data:
        return self.data.reweighted(self.counts(member) * self.data.weights, self.members)


class Drawn(NamedTuple):
    """The record of a step about one member's bag."""

    model: Bagged
    bags: Bags
    member: int
    known: Mapping[str, Any] = {}
    focus: tuple[()] = ()

    @property
    def values(self) -> Mapping[str, Any]:
        bags, points = self.bags, len(self.bags.data.active)
        distinct = int(np.count_nonzero(bags.counts(self.member)))
        expected = (1 - 1 / points) ** bags.size if bags.replace else 1 - bags.size / points
        return {
            "number": self.member + 1,
            "points": points,
            "draws": bags.size,
            "distinct": distinct,
            "left_out": points - distinct,
            "share_out": 1 - distinct / points,
            "expected": expected,
            "width": bags.width,
            "columns": bags.data.features,
            **self.known,
        }

    @property
    def detail(self) -> Mapping[str, Array]:
        counts = self.bags.counts(self.member)
        detail = {"counts": counts, "weights": counts * self.bags.data.weights}
        return detail | ({"features": self.bags.features(self.member)} if self.bags.width else {})


BOOTSTRAP = Phase(
    "draw",
    1,
    N_("Draw a bag"),
    N_(
        "Bag {number} is drawn with replacement. It holds {distinct} of the {points:points}, some"
        " more than once, and leaves {left_out} out."
    ),
    r"P(\mathbf{x}_i \notin D_t) = \left(1 - \frac{1}{n}\right)^{m}",
    N_("(1 − 1/{points}){draws:power} = {expected:percent}; here {share_out:percent}"),
    level=1,
)
SAMPLE = BOOTSTRAP.but(
    sentence=N_("Bag {number} is drawn without replacement: {distinct} of the {points:points}."),
    formula=r"P(\mathbf{x}_i \notin D_t) = 1 - \frac{m}{n}",
    working="1 − {draws}/{points} = {expected:percent}",
)
SUBSPACE = BOOTSTRAP.but(
    action=N_("Draw features"),
    sentence=N_("Member {number} gets every point, but may cut only along {features:feature}."),
    formula=r"F_t \subseteq \{1, \dots, d\},\quad |F_t| = k",
    working="k = {width}, d = {columns}",
)


class Phases(NamedTuple):
    start: Phase
    join: Phase
    join_unscored: Phase
    """For when no point has yet been left out."""
    done: Phase
    done_unscored: Phase
    short: Phase


@cache
def phases(regression: bool) -> Phases:
    if regression:
        rule = r"H(\mathbf{x}) = \frac{1}{T} \sum_t h_t(\mathbf{x})"
        oob = r"\varepsilon^{oob} = \frac{1}{n'} \sum_i (H^{oob}(\mathbf{x}_i) - y_i)^2"
        working, action = "ε = {oob_sum}/{oob_weight} = {oob_error}", N_("Add it to the mean")
        start = N_("The mean of {count:members} will predict. Until then, the targets' mean does.")
        join = N_(
            "Member {number} joins the mean. Predicted only by members that never saw them,"
            " {oob_points:points} have mean squared error {oob_error}."
        )
        plain = N_("Member {number} joins the mean, whose training MSE is now {training_error}.")
        done = N_(
            "The mean of {count:members} has training MSE {training_error} and out-of-bag MSE"
            " {oob_error}."
        )
        ended = N_("The mean of {count:members} has training MSE {training_error}.")
    else:
        rule = r"H(\mathbf{x}) = \arg\max_y \sum_t [h_t(\mathbf{x}) = y]"
        oob = r"\varepsilon^{oob} = \frac{1}{n'} \sum_i [H^{oob}(\mathbf{x}_i) \ne y_i]"
        working, action = "ε = {oob_sum}/{oob_weight} = {oob_error:percent}", N_("Add its vote")
        start = N_("A vote of {count:members} will predict. Until then, the commonest class does.")
        join = N_(
            "Member {number} joins the vote. Judged only by members that never saw them,"
            " {oob_points:points} have error {oob_error:percent}."
        )
        plain = N_(
            "Member {number} joins the vote, whose training error is now {training_error:percent}."
        )
        done = N_(
            "The vote of {count:members} has training error {training_error:percent} and"
            " out-of-bag error {oob_error:percent}."
        )
        ended = N_("The vote of {count:members} has training error {training_error:percent}.")
    last = Phase("converged", 4, N_("Finish"), ended, rule, "T = {count}")
    return Phases(
        Phase("start", 0, N_("Start"), start, rule, "T = {count}"),
        Phase("vote", 3, action, join, oob, working),
        Phase("vote", 3, action, plain, rule, "T = {number}"),
        last.but(sentence=done, formula=oob, working=working),
        last,
        last.but(
            kind="limit",
            sentence=N_("All {count:members} are combined, but {short} stopped at a limit."),
        ),
    )
