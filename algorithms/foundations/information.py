"""Self-information, entropy and their relatives, each as an average over a distribution p."""

import heapq
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.learner import Demonstration
from algorithms.core.parameters import Choice, declare
from algorithms.core.step import Phase, Run, Step
from algorithms.foundations import information_steps as phases
from algorithms.foundations.parameters import Numbers
from algorithms.foundations.working import terms

OUTCOMES = "ABCDEFGH"
MEASURES = ("entropy", "cross_entropy", "divergence", "gini", "error")


def self_information(p: Array, unit: str = "bits") -> Array:
    with np.errstate(divide="ignore"):
        return 0.0 - (np.log2(p) if unit == "bits" else np.log(p))


def huffman(p: Array) -> list[str | None]:
    """A shortest prefix code. An impossible outcome gets no word, and a certain one needs none."""
    words = dict.fromkeys(np.flatnonzero(p).tolist(), "")
    groups = sorted((p[k], [k]) for k in words)
    while len(groups) > 1:
        pair = sorted((heapq.heappop(groups), heapq.heappop(groups)), key=lambda group: group[1])
        for bit, (_share, members) in zip("01", pair, strict=True):
            words |= {k: bit + words[k] for k in members}
        heapq.heappush(groups, (pair[0][0] + pair[1][0], pair[0][1] + pair[1][1]))
    return [words.get(k) for k in range(len(p))]


def word_lengths(p: Array) -> Array:
    return np.array([math.inf if word is None else len(word) for word in huffman(p)], float)


@dataclass(frozen=True, eq=False)
class Distributions:
    """The true distribution p and a model q of it."""

    p: Array
    q: Array
    unit: str = "bits"
    told: int = len(OUTCOMES)
    """How many outcomes' self-information the run has come to."""

    @cached_property
    def costs(self) -> dict[str, Array]:
        """What each measure charges for each outcome."""
        own, modelled = (self_information(d, self.unit) for d in (self.p, self.q))
        return {
            "entropy": own,
            "cross_entropy": modelled,
            "divergence": modelled - np.where(self.p > 0, own, 0),
            "gini": 1 - self.p,
            "error": 1.0 * (np.arange(len(self.p)) != self.p.argmax()),
            "code_p": word_lengths(self.p),
            "code_q": word_lengths(self.q),
        }

    def average(self, measure: str) -> float:
        """An outcome that never happens adds nothing, whatever it would cost."""
        possible = self.p > 0
        total = float(self.p[possible] @ self.costs[measure][possible])
        return total if total > 1e-14 else 0.0


class Reading(NamedTuple):
    """A step's record, which names the unit in the reader's language."""

    model: Distributions
    numbers: Mapping[str, Any]
    amount: float | None
    """The number that the unit follows in the sentence."""
    focus: tuple[int, ...] = ()

    @property
    def values(self) -> Mapping[str, Any]:
        name = phases.unit_after(self.amount, self.model.unit)
        return {**self.numbers, "unit": name, "log": phases.LOGARITHMS[self.model.unit]}

    @property
    def detail(self) -> Mapping[str, Array]:
        return {"p": self.model.p, "q": self.model.q}


def _weights(label: str, help: str, symbol: str) -> Numbers:
    return Numbers(label, help, symbol, count=(2, len(OUTCOMES)), span=(0, 10**9))


class Information(Demonstration):
    title = N_("Information and entropy")
    objective = r"H(p, q) = H(p) + D_{KL}(p \,\|\, q)"
    levels = (N_("Measure"), N_("Outcome"))
    pseudocode = (
        N_("for each outcome: I = −log p"),
        N_("entropy: the average of −log p"),
        N_("cross-entropy: the average of −log q"),
        N_("KL divergence: their difference"),
        N_("build a code for p, and one for q"),
        N_("Gini index and misclassification error"),
    )

    p: Sequence[float] = declare(
        (0.5, 0.25, 0.125, 0.125),
        _weights(N_("Truth"), N_("Probabilities or counts. They are scaled to add up to 1."), "p"),
    )
    q: Sequence[float] = declare(
        (0.1, 0.2, 0.3, 0.4),
        _weights(N_("Model"), N_("What is believed. The shorter list is filled with zeros."), "q"),
    )
    unit: str = declare(
        "bits",
        Choice(
            N_("Unit"),
            N_("Logarithms to base 2 give bits, and natural logarithms give nats."),
            options={"bits": N_("Bits"), "nats": N_("Nats")},
        ),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("p", "q"):
            if not any(getattr(self, name)):
                raise InputError(_("{name} must not be all zeros.").format(name=name))

    def run(self) -> Run:
        count = max(len(self.p), len(self.q))
        p, q = (read_only(np.pad(d, (0, count - len(d))) / sum(d)) for d in (self.p, self.q))
        pair = Distributions(p, q, self.unit)
        values: dict[str, Any] = {name: pair.average(name) for name in pair.costs}

        def step(phase: Phase, model: Distributions = pair, **more: Any) -> Step:
            amount = more.get("information", values.get(phase.kind, values["entropy"]))
            return Step(phase, Reading(model, values | more, amount))

        def written(measure: str) -> str:
            return terms("{a}×{b:factor}", p[p > 0], pair.costs[measure][p > 0])

        yield step(phases.START, replace(pair, told=0), count=count)
        for k, information in enumerate(pair.costs["entropy"].tolist()):
            phase = phases.SURPRISE if p[k] else phases.IMPOSSIBLE
            told = replace(pair, told=k + 1)
            yield step(phase, told, outcome=OUTCOMES[k], share=p[k], information=information)
        most = self_information(np.array(1 / count), self.unit).item()
        yield step(phases.ENTROPY, terms=written("entropy"), most=most, count=count)
        missed = OUTCOMES[int(((p > 0) & (q == 0)).argmax())]
        finite = math.isfinite(values["cross_entropy"])
        phase = phases.CROSS_ENTROPY if finite else phases.RULED_OUT
        yield step(phase, terms=written("cross_entropy"), outcome=missed)
        reverse = Distributions(q, p, self.unit).average("divergence")
        yield step(phases.DIVERGENCE, reverse=reverse)
        yield step(
            phases.CODES if finite else phases.NO_WORD,
            terms=written("code_p"),
            bits=Distributions(p, q).average("entropy"),
            outcome=missed,
        )
        yield step(phases.GINI, terms=terms("{a:factor}²", p))
        yield step(phases.ERROR, outcome=OUTCOMES[p.argmax()], share=p.max())
        yield step(phases.SUMMARY)
