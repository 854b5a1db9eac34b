"""The Bayes classifier whose classes are Gaussians with full covariance matrices."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.bayes import gaussian_steps as told
from algorithms.bayes.decision import COST, BayesModel, checked_cost, even_priors, verdict
from algorithms.bayes.moments import DDOF, VAR_FLOOR, Gaussian, Moments, per, tally
from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.i18n import N_
from algorithms.core.learner import BAYES, Learner
from algorithms.core.parameters import Choice, Number, declare
from algorithms.core.step import Facts, Run, Step


@dataclass(frozen=True, eq=False)
class GaussianModel(BayesModel):
    moments: Moments
    gaussians: tuple[Gaussian, ...]
    """For the first so many classes. Until all have one, the model goes by the priors alone."""

    @property
    def n_features(self) -> int:
        return self.moments.means.shape[1]

    @property
    def centers(self) -> Array:
        return self.moments.means

    @property
    def covariances(self) -> Array:
        return np.array([gaussian.covariance for gaussian in self.gaussians])

    @property
    def complete(self) -> bool:
        return len(self.gaussians) == len(self.classes)

    def log_likelihood(self, X: Array) -> Array:
        if not self.complete:
            return np.zeros((len(self.classes), len(X)))
        return np.array([gaussian.log_density(X) for gaussian in self.gaussians])

    def _grid_likelihood(self, xs: Array, ys: Array) -> Array:
        logs = np.zeros((len(self.classes), len(ys), len(xs)))
        for gaussian, own in zip(self.gaussians if self.complete else (), logs, strict=False):
            gaussian.on_grid(xs, ys, own)
        return logs


class GaussianBayes(Learner):
    title = N_("Gaussian Bayes")
    chapter = BAYES
    classroom = {"var_floor": 1e-3}
    objective = r"\min_c\; \sum_t \lambda_{tc}\, P(t)\, \mathcal{N}(\mathbf{x}; \mu_t, \Sigma_t)"
    levels = (N_("Class"), N_("Estimate"))
    pseudocode = (
        N_("for each class c:"),
        N_("    P(c) ← its share;  μ ← its mean"),
        N_("    Σ ← its covariance about μ"),
        N_("if Σ is shared: pool the classes' scatter"),
        N_("predict the class of least risk"),
    )

    covariance_type: str = declare(
        "full",
        Choice(
            N_("Covariance"),
            N_(
                "A matrix for each class gives curved boundaries. One that all share gives the"
                " straight ones of linear discriminant analysis."
            ),
            "Σ",
            options={"full": N_("One a class"), "tied": N_("Shared")},
        ),
    )
    reg_param: float = declare(
        0.0,
        Number(
            N_("Shrinkage"),
            N_("Draws each ellipse towards the unit circle: Σ becomes (1 − r) Σ + r I."),
            "r",
            high=1,
            usual=(0, 1),
        ),
    )
    ddof: int = declare(1, DDOF)
    var_floor: float = declare(1e-9, VAR_FLOOR)
    cost: tuple[tuple[float, ...], ...] | None = declare(None, COST)

    def train(self, data: Data) -> Run:
        cost, even = checked_cost(self.cost, data), even_priors(data)
        moments = yield from Moments.of(data, self.reg_param > 0)
        model = GaussianModel(data.classes, even, None, moments, ())
        yield Step(told.START, Facts(model, values={"prior": even.item(0)}), size=moments.size)

        divisors = moments.divisors(self.ddof)
        for k, (mean, scatter) in enumerate(zip(moments.means, moments.scatters, strict=True)):
            yield told.mean(told.MEAN, model, moments, k)
            gaussian = self._gaussian(moments, mean, per(scatter, divisors[k]))
            model = replace(model, gaussians=(*model.gaussians, gaussian))
            model = replace(model, priors=moments.priors) if model.complete else model
            yield told.covariance(model, moments, gaussian, k, tally(divisors[k]), self.reg_param)

        if self.covariance_type == "tied":
            pooled = self._gaussian(moments, moments.centre, per(moments.within, divisors.sum()))
            model = replace(model, gaussians=tuple(pooled._replace(mean=m) for m in moments.means))
            yield told.pooled(model, moments, pooled, tally(divisors.sum()), self.reg_param)

        model = replace(model, cost=cost)
        phase, values = verdict(model, told.ending(moments, self.covariance_type == "tied"))
        detail = {"labels": data.classes, "priors": model.priors, "cost": model.losses}
        yield Step(phase, Facts(model, (), values | {"idle": moments.idle}, detail))

    def _gaussian(self, moments: Moments, mean: Array, covariance: Array) -> Gaussian:
        rounded = (1 - self.reg_param) * covariance + self.reg_param * np.eye(len(mean))
        return moments.gaussian(mean, rounded, self.var_floor)
