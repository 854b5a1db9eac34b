"""Softmax regression: one linear score a class, turned into probabilities that sum to 1."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array, blocks, grid_sum, inner, read_only
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.hyperplane import Hyperplane
from algorithms.core.i18n import N_, _
from algorithms.core.model import Classifier
from algorithms.core.odds import log_sum_exp, softmax
from algorithms.core.one_against_rest import require_classes
from algorithms.core.step import Run
from algorithms.core.wording import number, subscript
from algorithms.linear.logistic import Probabilistic
from algorithms.linear.objective import DesignedObjective
from algorithms.optimise.objective import BatchGradient

_MOST_FOR_NEWTON = 1500
_LARGEST_START = 1e9
"""What the classes' scores have in common never shrinks, and more would swamp their differences."""


@dataclass(frozen=True, eq=False)
class SoftmaxModel(Classifier):
    """For two classes, ``coef`` and the decision function are the second score less the first."""

    planes: tuple[Hyperplane, ...]
    score_name = N_("log-odds against the rest")

    @property
    def n_features(self) -> int:
        return len(self.planes[0].coef)

    @property
    def plane(self) -> Hyperplane | None:
        if len(self.planes) > 2:
            return None
        first, second = self.planes
        return Hyperplane(second.coef - first.coef, second.offset - first.offset, first.origin)

    @property
    def coef(self) -> Array:
        return read_only(self.plane.coef if self.plane else [one.coef for one in self.planes])

    @property
    def intercept(self) -> Array | float:
        return self.plane.intercept if self.plane else read_only([p.intercept for p in self.planes])

    def scores(self, X: Array) -> Array:
        """A row for each class."""
        return np.array([plane.at(X) for plane in self.planes])

    def _output(self, X: Array) -> Array:
        return self.plane.at(X) if self.plane else self.scores(X).T

    def _surface(self, xs: Array, ys: Array) -> Array:
        if self.plane:
            return self.plane.surface(xs, ys)
        across, up = map(
            np.array, zip(*(plane.along(xs, ys) for plane in self.planes), strict=True)
        )
        return grid_sum(across, up).transpose(1, 2, 0)

    def predict_proba(self, X: ArrayLike) -> Array:
        return softmax(self.scores(self._rows(X))).T

    def class_score(self, X: ArrayLike, position: int) -> Array:
        return log_odds(self.scores(self._rows(X)), position)


def log_odds(scores: Array, position: int) -> Array:
    """Of one class against the rest. A score alone does not rank points by its probability."""
    return scores[position] - log_sum_exp(np.delete(scores, position, axis=0))


class SoftmaxLoss(DesignedObjective):
    """The weights are each class's (w, b) in turn."""

    curvature = 0.5
    formula = (
        r"\nabla_k J = \frac{1}{n} \sum_i (p_{ik} - y_{ik})\, (\mathbf{x}_i, 1)"
        r" + \frac{(\mathbf{w}_k, 0)}{Cn}"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self._count = len(self.data.classes)
        self.size *= self._count
        self._latest: tuple[bytes, float, Array] = b"", 0.0, np.empty(0)

    @cached_property
    def _truth(self) -> Array:
        return (self.data.y[self._kept] == np.arange(self._count)[:, None]) * 1.0

    @cached_property
    def _own(self) -> Array:
        """Where each point's score for its own class is, among all the scores."""
        return self.data.y[self._kept] * len(self.shares) + np.arange(len(self.shares))

    @property
    def names(self) -> tuple[str, ...]:
        features = [subscript(j + 1) for j in range(self.data.features)]
        classes = (subscript(k + 1) for k in range(self._count))
        return tuple(name for k in classes for name in (*(f"w{k},{j}" for j in features), "b" + k))

    def _by_class(self, w: Array) -> Array:
        return w.reshape(self._count, -1)

    def _scores(self, w: Array) -> Array:
        return self._by_class(w) @ self.design.rows.T

    def _forward(self, w: Array) -> tuple[float, Array]:
        """The mean cross-entropy and the probabilities. A step asks thrice at one place."""
        if (key := w.tobytes()) != self._latest[0]:
            scores = self._scores(w)
            scores -= scores.max(axis=0)
            own = scores.take(self._own)
            totals = np.exp(scores, out=scores).sum(axis=0)
            scores /= totals
            self._latest = key, float(self.shares @ (np.log(totals) - own)), scores
        return self._latest[1:]

    def model(self, w: Array) -> SoftmaxModel:
        return SoftmaxModel(self.data.classes, tuple(map(self.design.read, self._by_class(w))))

    def loss(self, w: Array) -> float:
        return self._forward(w)[0] + self.design.penalty(self._by_class(w))

    def gradient(self, w: Array) -> Array:
        missed = self._forward(w)[1] - self._truth
        return (inner(missed, self._shared_rows.T) + self.design.pull(self._by_class(w))).ravel()

    def batch_gradient(self, order: Array) -> BatchGradient:
        rows, truth = np.ascontiguousarray(self.design.rows[order]), self._truth[:, order]
        pull = rows * (self.shares[order] * len(order))[:, None]
        labels, count, shrink = truth.argmax(axis=0).tolist(), self._count, self.design.pull

        def gradient(w: Array, start: int, stop: int) -> Array:
            W = w.reshape(count, -1)
            if stop - start == 1:
                scores = W.dot(rows[start])
                missed = np.exp(scores - np.logaddexp.reduce(scores))
                missed[labels[start]] -= 1
                return (missed[:, None] * pull[start] + shrink(W)).ravel()
            missed = softmax(W.dot(rows[start:stop].T)) - truth[:, start:stop]
            return (missed.dot(pull[start:stop]) / missed.shape[1] + shrink(W)).ravel()

        return gradient

    def hessian(self, w: Array) -> Array:
        """Adding the same to every class's score changes nothing, so the true Hessian is singular.

        Those directions get a curvature of 1 here, which keeps rounding out of Newton's step.
        """
        chances, width, stiffness = self._forward(w)[1], self.design.size, self._stiffness
        free = np.diag(stiffness.diagonal() == 0) / self._count
        pairs = np.zeros((self._count, width, self._count, width))
        for part in blocks(self.design.rows, 1000):
            p, shared, rows = chances[:, part], self._shared_rows[part].T, self.design.rows[part].T
            for k, m in combinations(range(self._count), 2):
                pairs[k, :, m] -= inner(shared * (p[k] * p[m]), rows)
        pairs += pairs.transpose(2, 1, 0, 3)
        every = np.arange(self._count)
        pairs[every, :, every] = stiffness - pairs.sum(axis=2)  # as the probabilities sum to 1
        return (pairs + free[:, None]).reshape(self.size, self.size)

    def standardised(self) -> tuple["SoftmaxLoss", Array]:
        scaled, to_raw = self._standardised
        return scaled, np.kron(np.eye(self._count), to_raw)

    def steepness(self, gradient: Array) -> float:
        return float(np.linalg.norm(self._by_class(gradient) @ self._whitener.T))

    @property
    def flattest(self) -> float:
        return float(self.curvatures[0]) / 32

    def safe_rate(self, batch: int) -> float:
        """Nearer the stable limit of twice this, because the loss flattens as the fit improves."""
        return super().safe_rate(batch) * (1.5 if batch >= len(self.shares) else 0.5)

    def unbounded(self, w: Array) -> bool:
        scores = self._scores(w)
        beaten = (scores < (scores * self._truth).sum(axis=0)).sum(axis=0) == self._count - 1
        return self.design.ridge is None and bool(beaten.all())

    @property
    def pictured_points(self) -> int:
        return min(len(self.shares), 2000 // self._count)

    def losses(self, many: Array, near: Array) -> Array:
        picked, away = self._pictured, (many - near).reshape(len(many), self._count, -1)
        rows, shares = self.design.rows[picked], self.shares[picked]
        shares, scores = shares / shares.sum(), self._by_class(near) @ rows.T
        parts = np.array_split(away.swapaxes(0, 1), 1 + len(many) * scores.size // 60_000, axis=1)
        moved = ((scores[:, None] + part @ rows.T).astype(np.float32) for part in parts)
        rise = (
            np.concatenate([log_sum_exp(z) @ shares for z in moved]) - log_sum_exp(scores) @ shares
        )
        # Match the true slope at `near`, so that a sample cannot move the minimum.
        tilt = self.gradient(near) - ((softmax(scores) * shares) @ rows).ravel()
        penalty = (self.design.pull(away) * away).sum(axis=(1, 2)) / 2
        return self.loss(near) + rise + (many - near) @ tilt + penalty


class SoftmaxRegression(Probabilistic):
    title = N_("Softmax regression")
    objective = (
        r"J = -\frac{1}{n} \sum_i \ln p_{i,y_i} + \sum_k \frac{{\Vert\mathbf{w}_k\Vert}^2}{2Cn}"
    )

    def objective_on(self, data: Data) -> SoftmaxLoss:
        return SoftmaxLoss(data, self.design_on(data))

    def train(self, data: Data) -> Run:
        require_classes(data)
        size = len(data.classes) * (data.features + 1)
        if self.solver == "newton" and size > _MOST_FOR_NEWTON:
            message = _(
                "Newton's method takes {limit} weights, not {count}. Choose another solver."
            )
            raise InputError(message.format(limit=number(_MOST_FOR_NEWTON), count=number(size)))
        if self.init and np.abs(self.init).max() > _LARGEST_START:
            message = _("No starting weight may be larger than {limit}.")
            raise InputError(message.format(limit=number(_LARGEST_START)))
        return self.minimise(data)
