"""Principal component analysis, with power iteration to show each direction being found."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.learner import NEIGHBOURS, Learner
from algorithms.core.parameters import Number, declare, seed
from algorithms.core.step import Run, Step
from algorithms.unsupervised import pca_steps as told
from algorithms.unsupervised.components import Components, covariance_of, principal_axes

_WATCHED = 3
"""The components whose turning is recorded."""
_LEAST_TURN = 0.2
"""In degrees. A smaller turn could not be seen."""


class _CountOrShare(Number):
    def accept(self, value: Any) -> Any:
        return float(value) if isinstance(value, float) and 0 < value < 1 else super().accept(value)


class PCA(Learner):
    title = N_("Principal components (PCA)")
    chapter = NEIGHBOURS
    classroom = {"n_components": "auto"}
    task = "projection"
    objective = (
        r"\max\; \operatorname{tr}(\mathbf{W}^\top \mathbf{C}\, \mathbf{W}),\;\;"
        r" \mathbf{W}^\top \mathbf{W} = \mathbf{I}"
    )
    levels = (N_("Stage"), N_("Turn"))
    curves = {"variance": N_("variance kept")}
    pseudocode = (
        N_("take the columns of numbers"),
        N_("subtract the mean from every point"),
        N_("work out the covariance matrix C"),
        N_("for each component:"),
        N_("    pick w at right angles to the others"),
        N_("    turn w towards Cw, again and again"),
        N_("    keep the eigenvector that w tends to"),
        N_("project the points on the components"),
        N_("rebuild them from the projections"),
    )

    n_components: int | float | str | None = declare(
        None,
        _CountOrShare(
            N_("Components"),
            N_(
                "How many directions to keep. A number below 1 is the share of the variance to"
                " keep."
                " The automatic value is 2, or 1 if there are only two features."
            ),
            "d′",
            positive=True,
            whole=True,
            high=10_000,
            usual=(1, 10),
            special={"auto": N_("auto"), None: N_("all")},
        ),
    )
    max_iter: int = declare(
        15,
        Number(
            N_("Most turns"),
            N_(
                "Turns of power iteration to show before a component is solved exactly. The result"
                " does not depend on it."
            ),
            whole=True,
            high=10_000,
        ),
    )
    random_state: int = declare(0, seed(lambda p: p.max_iter > 0))

    def admit(self, data: Data) -> Data:
        if isinstance(self.n_components, int) and self.n_components > data.features:
            message = _(
                "There cannot be more components than features: lower {kept} to {features}."
            )
            raise InputError(message.format(kept=self.n_components, features=data.features))
        return super().admit(data)

    def _kept(self, data: Data, eigenvalues: Array) -> int:
        wanted = self.n_components
        if isinstance(wanted, float):
            running = eigenvalues.cumsum()
            return int(running.searchsorted(wanted * running[-1] * (1 - 1e-12))) + 1
        if isinstance(wanted, str):
            return 1 + (data.features > 2)
        return wanted or min(data.features, len(data.active))

    def train(self, data: Data) -> Run:
        model, by_share = Components.unfitted(data.X), isinstance(self.n_components, float)
        yield told.start(model, data, None if by_share else self._kept(data, model.eigenvalues))

        model = replace(model, mean=read_only(data.mean))
        yield told.centred(model, data)

        C = yield from covariance_of(data)
        eigenvalues, vectors = principal_axes(C)
        model = replace(model, covariance=C, eigenvalues=eigenvalues)
        yield told.covariance(model, data)

        random = np.random.default_rng(self.random_state) if self.max_iter else None
        watched, faint = min(_WATCHED, data.features - 1), 1e-12 * C.trace()
        for j in range(self._kept(data, eigenvalues)):
            found = slice(j + 1)
            model = replace(model, components=vectors[found], explained_variance=eigenvalues[found])
            if random and j < watched and eigenvalues[j] > faint:
                yield from self._turns(model, random.normal(size=data.features))
            yield told.component(model)

        yield from told.projected_and_rebuilt(model, data)

    def _turns(self, goal: Components, w: Array) -> Iterator[Step]:
        """Power iteration from ``w`` towards the last of the components of ``goal``."""
        C, earlier = goal.covariance, goal.components[:-1]
        w = w - earlier @ w @ earlier
        w = w / math.copysign(math.sqrt(w @ w), w @ goal.components[-1])
        model = goal.with_last(w)
        yield told.guess(model)
        for _turn in range(self.max_iter):
            pulled = C @ w
            pulled -= earlier @ pulled @ earlier  # zero but for rounding, which would grow
            length = math.sqrt(pulled @ pulled)
            previous, w = w, pulled / length
            angle = math.degrees(math.acos(min(previous @ w, 1)))
            if angle < _LEAST_TURN:
                return
            before, model = model, goal.with_last(w)
            yield told.turn(before, model, pulled, length, angle)
