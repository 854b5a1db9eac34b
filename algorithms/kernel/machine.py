"""What the SVM and SVR share: a kernel's parameters, and the SMO loop with its steps."""

import math
from collections.abc import Callable
from typing import ClassVar

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.learner import SUPPORT_VECTORS, Learner
from algorithms.core.parameters import Choice, Number, declare
from algorithms.core.step import Facts, Phase, Run, Step
from algorithms.kernel.kernels import KERNELS
from algorithms.kernel.model import Basis, KernelModel
from algorithms.kernel.records import Ledger, Pair, State, Wording
from algorithms.kernel.smo import Solver

_RUNAWAY = 1e14
"""Once Σα·κ passes this many times the targets' reach, rounding is no longer small beside it."""
_REVIEW = 2000
"""Updates between checks that the run is getting anywhere."""


class KernelMachine(Learner):
    chapter = SUPPORT_VECTORS
    max_points = 20_000
    levels = (N_("Pair"), N_("Half-step"))
    curves = {"dual": N_("dual objective"), "primal": N_("primal objective")}
    wording: ClassVar[Wording]

    kernel: str = declare(
        "rbf",
        Choice(
            N_("Kernel"),
            N_("The measure of similarity that decides which shapes the boundary can take."),
            "κ",
            options={
                "linear": N_("Linear"),
                "poly": N_("Polynomial"),
                "rbf": N_("Gaussian (RBF)"),
                "laplacian": N_("Laplacian, L1"),
                "laplacian-l2": N_("Laplacian, L2"),
                "sigmoid": N_("Sigmoid"),
            },
        ),
    )
    C: float = declare(
        1.0,
        Number(
            N_("Cost of slack"),
            N_("The price of each unit of slack."),
            "C",
            positive=True,
            usual=(0.01, 1000),
        ),
    )
    gamma: float | str = declare(
        "scale",
        Number(
            N_("Sharpness"),
            N_(
                "In Zhou's notation γ is 1/(2σ²) for the Gaussian kernel, 1/σ for the Laplacian and"
                " β for the sigmoid. The automatic value is 1 / (features × variance of X)."
            ),
            "γ",
            lambda p: p.kernel != "linear",
            positive=True,
            usual=(0.01, 100),
            special={"scale": N_("auto"), "auto": N_("1 / features")},
        ),
    )
    degree: int = declare(
        3,
        Number(
            N_("Degree"),
            N_("The highest power in the polynomial."),
            "d",
            lambda p: p.kernel == "poly",
            positive=True,
            whole=True,
            high=20,
        ),
    )
    coef0: float = declare(
        0.0,
        Number(
            N_("Constant"),
            N_("Added to γ x·z. Above 0, a polynomial has the lower powers too. Zhou's θ."),
            "r",
            lambda p: p.kernel in ("poly", "sigmoid"),
            low=-1e6,
            high=1e6,
        ),
    )
    max_iter: int = declare(
        100_000,
        Number(
            N_("Most updates"),
            N_("Give up after moving this many pairs."),
            positive=True,
            whole=True,
            high=10**9,
        ),
    )
    tol: float = declare(
        1e-3,
        Number(
            N_("Tolerance"),
            N_("Stop when no pair breaks the KKT conditions by more than this."),
            low=1e-12,
            high=1,
        ),
    )

    def _with_kernel(self, goal: str) -> str:
        formula = KERNELS[self.kernel].formula
        return goal if self.kernel == "linear" else rf"{goal} \\ \kappa = {formula}"

    def _ending(self, model: KernelModel) -> Phase:
        """What to say of a run that has converged."""
        raise NotImplementedError

    def _optimise(
        self, data: Data, basis: Basis, build: Callable[[Array, float], KernelModel]
    ) -> Run:
        phases, smo = self.wording, _solver(basis)
        ledger, primal = Ledger(build, smo.alpha, len(data.X)), self._primal(smo)

        def snapshot(updates: int) -> State:
            return State(
                ledger, updates, smo.b, smo.violation, smo.dual, primal(), smo.norm_squared
            )

        state = snapshot(0)
        scores = state.scores
        yield self._standing(phases.start, state)
        if self.C == math.inf:
            found = basis.kernel.obstacle(data.X[data.active], basis.signs[data.active])
            if found is not None:
                yield self._standing(phases.inseparable, state, data.active[found])
                return

        most = min(self.max_iter, data.budget // 2 - 2)
        reach = max(float(np.ptp(basis.targets[basis.box > 0])) / 2, self.tol)
        pace = _Pace(smo, most)
        while smo.violation > self.tol and state.updates < most:
            i = smo.worst
            j = smo.partner(i)
            pair = i, j, smo.wanted.item(i), smo.wanted.item(j)
            yield Step(phases.choose, Pair(state, state, *pair), scores)
            curvature, best, room = move = smo.move(i, j)
            if (curvature <= 0 and room == math.inf) or smo.total * smo.largest > _RUNAWAY * reach:
                ending = phases.unbounded if self.C == math.inf else phases.swamped
                yield self._standing(ending, state)
                return
            before, state = state, snapshot(state.updates + 1)
            phase = (
                phases.update if best <= room else phases.clipped if curvature > 0 else phases.flat
            )
            scores = state.scores
            yield Step(phase, Pair(before, state, *pair, move), scores)
            if (
                not state.updates % _REVIEW
                and pace.hopeless()
                and basis.kernel.hampered_by_scale(data)
            ):
                yield self._standing(phases.crawling, state)
                return

        if smo.violation <= self.tol:
            yield self._standing(self._ending(state.model), state)
        else:
            hampered = basis.kernel.hampered_by_scale(data)
            ending = phases.badly_scaled if hampered else phases.limit
            yield self._standing(ending.cramped_if(most < self.max_iter), state)

    def _basis(self, data: Data, signs: Array, targets: Array) -> Basis:
        gamma = self.gamma
        if isinstance(gamma, str):
            variance = float(data.X[data.active].var()) if gamma == "scale" else 1.0
            gamma = 1 / (data.features * variance) if variance > 1e-100 else 1.0
        kernel = KERNELS[self.kernel](gamma, self.degree, self.coef0)
        low, high = data.extent
        origin = (low + high) / 2 if kernel.shift_free else np.zeros(data.features)
        box = np.zeros(len(data.X))
        box[data.active] = self.C * data.weights[data.active]
        arrays = origin, (data.X - origin).T, signs, targets, np.resize(box, len(signs))
        return Basis(kernel, *map(read_only, arrays))

    def _primal(self, smo: Solver) -> Callable[[], float | None]:
        """The primal objective of the current w: an upper bound that the dual rises to meet."""
        signs, box, zeros = smo.signs, smo.box, np.zeros(len(smo.box))
        positive, negative = (signs > 0) & (box > 0), (signs < 0) & (box > 0)

        def soft() -> float:
            slack = smo.wanted - smo.b
            slack *= signs
            return smo.norm_squared / 2 + float(box.dot(np.maximum(slack, zeros, out=slack)))

        def hard() -> float | None:
            """Scales w until it clears every point; there is no value until it separates them."""
            margin = 1 - float(smo.wanted[positive].max() - smo.wanted[negative].min()) / 2
            return smo.norm_squared / (2 * margin**2) if margin > 1e-9 else None

        return hard if self.C == math.inf else soft

    def _standing(self, phase: Phase, state: State, witnesses: Array | None = None) -> Step:
        model = state.model
        values = state.describe(model) | {"tol": self.tol, "gamma": model.basis.kernel.gamma}
        detail = {"alpha": model.alpha}
        if model.plane is not None:
            detail["w"] = model.coef
        if witnesses is not None:
            detail["witnesses"] = witnesses
        return Step(phase, Facts(model, detail.get("witnesses", ()), values, detail), state.scores)


def _solver(basis: Basis) -> Solver:
    kernel, columns = basis.kernel, basis.columns
    count = columns.shape[1]
    copies = len(basis.signs) // count
    with np.errstate(over="ignore"):
        diagonal = kernel.diagonal(columns)
    if not np.abs(diagonal).max() < 1e100:
        raise InputError(_("The kernel's values overflow. Lower γ or the degree, or standardise."))

    matrix = kernel.against(columns)

    def row(k: int) -> Array:
        values = matrix(columns[:, k % count, None])[0]
        return values if copies == 1 else np.concatenate([values] * copies)

    return Solver(row, np.tile(diagonal, copies), basis.signs, basis.targets, basis.box)


class _Pace:
    """Tells a run that is creeping up an endless slope from one that is nearing its top."""

    def __init__(self, smo: Solver, most: int) -> None:
        self._smo, self._reviews = smo, most / _REVIEW
        self._dual, self._rise = 0.0, math.inf

    def hopeless(self) -> bool:
        """The dual rises as fast as ever, yet no α would get near C in all the updates allowed."""
        smo, earlier = self._smo, self._rise
        self._dual, self._rise = smo.dual, smo.dual - self._dual
        least = float(smo.box[smo.box > 0].min())
        steady = abs(self._rise - earlier) < self._rise / self._reviews
        return steady and self._rise < least / self._reviews / 1000 < math.inf
