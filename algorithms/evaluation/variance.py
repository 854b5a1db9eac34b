"""Splits a learner's expected error into bias², variance and noise, by fitting it many times.

A class is scored as its indicator vector divided by √2, whose squared error is the 0/1 loss. One
set of sums then serves regression and gives Kohavi and Wolpert's decomposition for classes.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.driver import Driver
from algorithms.core.i18n import N_
from algorithms.core.learner import Learner
from algorithms.core.step import Facts, Phase, Run, Step
from algorithms.core.wording import as_error
from algorithms.evaluation.fitting import fitted, part, predictions
from algorithms.evaluation.splits import bootstrap

CURVES = {"variance": N_("variance")}
PSEUDOCODE = (
    N_("for each of T samples D:"),
    N_("    train on D, and predict points outside it"),
    N_("bias² ← how far the mean fit is from the truth"),
    N_("variance ← how far the fits are from their mean"),
)
_START = Phase(
    "start",
    0,
    N_("Start"),
    N_("The learner is trained on {count} fresh samples from the generator behind the points."),
    r"E = (\bar h - f)^2 + \mathbb{E}_D (h_D - \bar h)^2 + \varepsilon^2",
    "T = {count}",
)
_FIT = _START.but(
    kind="fit",
    line=1,
    action=N_("Fit another sample"),
    sentence=N_(
        "With fit {number}, the bias² is {bias}, the variance {variance} and the noise {noise}."
    ),
    working="E = {bias} + {variance} + {noise} = {error}",
)
_DONE = _FIT.but(
    kind="converged",
    line=3,
    lead=1,
    action=N_("Finish"),
    sentence=N_(
        "Of the expected error {error}, {bias} is bias² (wrong on average), {variance} is variance"
        " (changing with the sample) and {noise} is noise."
    ),
)
_JOINT = {
    "formula": r"E = (\bar h - y)^2 + \mathbb{E}_D (h_D - \bar h)^2",
    "working": "E = {bias} + {variance} = {error}",
}
_FRESH = _START, _FIT, _DONE
_BOOTSTRAPPED = (
    _START.but(
        sentence=N_(
            "The learner is trained on {count} bootstrap samples, and each point is predicted by"
            " the fits that missed it."
        ),
        formula=_JOINT["formula"],
    ),
    _FIT.but(
        sentence=N_(
            "With fit {number}, bias² and noise come to {bias}, and the variance is {variance}."
        ),
        **_JOINT,
    ),
    _DONE.but(
        sentence=N_(
            "Of the error {error}, {variance} is variance. The other {bias} is bias² and noise,"
            " which one sample cannot tell apart."
        ),
        **_JOINT,
    ),
)


class Decomposition(NamedTuple):
    bias: float
    """Squared. It includes the noise if that is unknown."""
    variance: float
    noise: float | None

    @property
    def error(self) -> float:
        return self.bias + self.variance + (self.noise or 0.0)


def _vectors(data: Data, y: Array) -> Array:
    return np.eye(len(data.classes))[y] / np.sqrt(2) if len(data.classes) else y[:, None]


@dataclass(eq=False)
class Refits:
    """``run()`` fills in ``models`` and, after each, ``parts``."""

    learner: Learner
    count: int
    sample: Callable[[int], tuple[Data, Array]]
    """A training set, and the rows of ``probes`` that its model is judged on."""
    probes: Data
    truth: Array | None = None
    """At each probe, the expected target or the classes' probabilities, if they are known."""
    models: list[Any] = field(default_factory=list)
    parts: list[Decomposition] = field(default_factory=list)

    @classmethod
    def bootstrapped(cls, learner: Learner, data: Data, count: int, seed: int = 0) -> "Refits":
        splits = bootstrap(data, count, random_state=seed)
        return cls(learner, count, lambda t: (part(data, splits[t].train), splits[t].test), data)

    def _target(self) -> tuple[Array, float | None]:
        """What the mean fit is compared with, and the noise about that."""
        probes, truth = self.probes, self.truth
        if truth is None:
            return _vectors(probes, probes.y), None
        if len(probes.classes):
            return truth / np.sqrt(2), float(1 - np.square(truth).sum(axis=1).mean()) / 2
        return truth[:, None], float(np.square(probes.y - truth).mean())

    def run(self) -> Run:
        start, fit, done = _BOOTSTRAPPED if self.truth is None else _FRESH
        yield Step(start, Facts(None, (), {"count": self.count}))
        target, noise = self._target()
        seen, means, squares = np.zeros(len(target)), np.zeros(target.shape), np.zeros(len(target))
        for t in range(self.count):
            data, rows = self.sample(t)
            model = yield from fitted(self.learner, data)
            answers = _vectors(self.probes, (yield from predictions(model, self.probes, rows)))
            seen[rows] += 1
            surprise = answers - means[rows]  # Welford's update, which far-off targets cannot upset
            means[rows] += surprise / seen[rows, None]
            squares[rows] += (surprise * (answers - means[rows])).sum(axis=1)
            weights = self.probes.weights * (seen > 0)
            bias = np.average(np.square(means - target).sum(axis=1), weights=weights)
            variance = np.average(squares / np.maximum(seen, 1), weights=weights)
            self.models.append(model)
            self.parts.append(parts := Decomposition(float(bias), float(variance), noise))
            terms = parts._asdict() | {"error": parts.error}
            shown = {name: as_error(term, not len(data.classes)) for name, term in terms.items()}
            record = Facts(model, (), shown | {"number": t + 1})
            yield Step(fit, record, {"variance": parts.variance})
        yield Step(done, record)


def bias_variance(
    learner: Learner, X: ArrayLike, y: ArrayLike, n_repeats: int = 30, random_state: int = 0
) -> Decomposition:
    """From bootstrap samples, each judged on the rows that it missed."""
    refits = Refits.bootstrapped(learner, learner.check(X, y), n_repeats, random_state)
    Driver(refits.run()).advance()
    return refits.parts[-1]
