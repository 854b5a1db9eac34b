"""t-SNE: a map in which the neighbours of each point are its neighbours in the data."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job
from algorithms.core.learner import NEIGHBOURS, Learner
from algorithms.core.parameters import Choice, Number, declare, seed
from algorithms.core.step import Facts, Run, Step
from algorithms.unsupervised import tsne_steps as told
from algorithms.unsupervised.affinities import (
    Affinities,
    affinities,
    forces,
)
from algorithms.unsupervised.components import covariance_of, principal_axes
from algorithms.unsupervised.embedding import Embedding, even_weights

_EXAGGERATED = 250
_MEASURE_EVERY = 10
_FIRST_SPREAD = 1e-4
_RUNAWAY = 1e6
"""Further out, rounding would swamp the distances between neighbours."""


class TSNE(Learner):
    title = N_("t-SNE")
    chapter = NEIGHBOURS
    classroom = {"perplexity": 15.0, "max_iter": 500}
    task = "projection"
    max_points = 5000
    objective = r"\min\; " + told.DIVERGENCE
    levels = (N_("Ten iterations"), N_("Iteration"))
    curves = {"divergence": N_("KL divergence")}
    pseudocode = (
        N_("start with a tiny map"),
        N_("fit each point's σ to the perplexity"),
        N_("work out the similarities p in the data"),
        N_("for each iteration:"),
        N_("    work out the similarities q on the map"),
        N_("    move the points down the gradient"),
        N_("    early on, multiply p by a"),
        N_("return the map"),
    )

    perplexity: float = declare(
        30.0,
        Number(
            N_("Perplexity"),
            N_("About how many neighbours each point attends to."),
            low=1,
            high=5000,
            usual=(2, 100),
        ),
    )
    init: str = declare(
        "pca",
        Choice(
            N_("Start", "initial values"),
            N_("Where the points start on the map."),
            options={"pca": N_("PCA"), "random": N_("Random")},
        ),
    )
    early_exaggeration: float = declare(
        12.0,
        Number(
            N_("Exaggeration"),
            N_(
                "Multiplies the pull between neighbours for the first 250 iterations, or the"
                " first half"
                " of a run of under 500."
            ),
            "a",
            low=1,
            high=1000,
        ),
    )
    learning_rate: float | str = declare(
        "auto",
        Number(
            N_("Learning rate"),
            N_("The automatic value is points / (4 × exaggeration), and at least 50."),
            "η",
            positive=True,
            high=1e6,
            special={"auto": N_("auto")},
        ),
    )
    max_iter: int = declare(
        1000,
        Number(
            N_("Iterations"),
            N_("How many times the points move."),
            positive=True,
            whole=True,
            high=100_000,
        ),
    )
    n_components: int = declare(
        2,
        Number(
            N_("Dimensions"),
            N_("How many axes the map has."),
            shown=False,
            positive=True,
            whole=True,
            high=3,
        ),
    )
    random_state: int = declare(0, seed(lambda p: p.init == "random"))

    def admit(self, data: Data) -> Data:
        if len(data.active) < 2:
            raise InputError(_("t-SNE compares points, so it needs at least two."))
        return super().admit(data)

    def train(self, data: Data) -> Run:
        count = len(data.active)
        model = Embedding(data, read_only((yield from self._first_map(data))))
        yield told.start(model, self.init, self._rate(count))

        perplexity = self.perplexity if self.perplexity < count else max(1, (count - 1) / 3)
        X = np.ascontiguousarray(data.X[data.active])
        P = yield from affinities(X, even_weights(data), perplexity)
        model = replace(model, sigma=read_only(np.sqrt(0.5 / P.beta)))
        first = yield from _divergence(P, model)
        yield told.similarities(model, self._rate(count), perplexity, self.perplexity, first)

        early, a = min(_EXAGGERATED, self.max_iter // 2), self.early_exaggeration
        model, done = yield from self._descend(P, model, range(early), a, momentum=0.5)
        if done == early:
            if early and a > 1:
                yield Step(told.RELEASE, Facts(model, (), {"iteration": done, "exaggeration": a}))
            rest = range(early, self.max_iter)
            model, done = yield from self._descend(P, model, rest, 1.0, momentum=0.8)
        last = yield from _divergence(P, model)
        yield told.ending(model, done, self.max_iter, first, last)

    def _first_map(self, data: Data) -> Job[Array]:
        shape = len(data.active), self.n_components
        if self.init == "random":
            return np.random.default_rng(self.random_state).normal(0, _FIRST_SPREAD, shape)
        axes = principal_axes((yield from covariance_of(data)))[1][: self.n_components]
        Y = np.zeros(shape)
        Y[:, : len(axes)] = (data.X[data.active] - data.moments[0]) @ axes.T
        return Y * (_FIRST_SPREAD / (Y[:, 0].std() or 1))

    def _rate(self, count: int) -> float:
        rate = self.learning_rate
        return max(count / self.early_exaggeration / 4, 50.0) if isinstance(rate, str) else rate

    def _descend(
        self, P: Affinities, model: Embedding, span: range, exaggeration: float, momentum: float
    ) -> Generator[Step | None, None, tuple[Embedding, int]]:
        """Gradient descent with momentum, where a coordinate speeds up while it keeps its way."""
        Y, rate = model.places, self._rate(len(model.places))
        velocity, gains = np.zeros(Y.shape), np.ones(Y.shape)
        now = yield from forces(P, Y, measure=False)
        for done in span:
            gradient = -exaggeration * now.pull - now.push
            gains = np.maximum(np.where(velocity * gradient < 0, gains + 0.2, gains * 0.8), 0.01)
            rates = rate * gains
            move = momentum * velocity - rates * gradient
            Y = Y + move
            if not np.abs(Y).max() < _RUNAWAY:
                return model, done
            model = Embedding(model.data, read_only(Y), model.sigma)
            now = yield from forces(P, Y, measure=(done + 1) % _MEASURE_EVERY == 0)
            working = {"gradient": gradient, "velocity": velocity, "rates": rates, "move": move}
            yield told.update(model, done + 1, exaggeration, momentum, now.divergence, working)
            velocity = move
        return model, span.stop


def _divergence(P: Affinities, model: Embedding) -> Job[float]:
    found = yield from forces(P, model.places, measure=True, precise=True)
    return found.divergence or 0.0
