"""Trains any learner on features of mean 0 and standard deviation 1."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array, read_only
from algorithms.core.data import Data, table
from algorithms.core.learner import Learner, Validation, given, require_learner
from algorithms.core.model import Model
from algorithms.core.step import Run, WrappedStep, Wrapper

_TAKE_POINTS = frozenset({"predict_proba", "decision_function", "class_score", "transform"})
_HAVE_NO_UNITS = frozenset({"classes", "support", "alpha", "neutral_score"})


class Scaling(NamedTuple):
    mean: Array
    scale: Array

    @classmethod
    def of(cls, data: Data) -> "Scaling":
        """A constant feature is centred and left unscaled."""
        mean, variance = data.moments
        return cls(read_only(mean), read_only(np.where(variance > 0, np.sqrt(variance), 1.0)))

    def apply(self, X: ArrayLike) -> Array:
        return (table(X, len(self.mean)) - self.mean) / self.scale


@dataclass(frozen=True, eq=False)
class StandardisedModel(Model):
    """Takes and reports original units. ``inner`` is the model in standardised ones."""

    scaling: Scaling
    inner: Any

    @property
    def n_features(self) -> int:
        return len(self.scaling.mean)

    def _output(self, X: Array) -> Array:
        return self.inner._output(self.scaling.apply(X))

    def _surface(self, xs: Array, ys: Array) -> Array:
        mean, scale = self.scaling
        return self.inner._surface((xs - mean[0]) / scale[0], (ys - mean[1]) / scale[1])

    def predict(self, X: ArrayLike) -> Array:
        return self.inner.predict(self.scaling.apply(X))

    @property
    def coef(self) -> Array:
        return self.inner.coef / self.scaling.scale

    @property
    def intercept(self) -> Any:
        return self.inner.intercept - self.coef @ self.scaling.mean

    def __getattr__(self, name: str) -> Any:
        """Offers whichever of the optional parts of a model the inner one has."""
        if name in _HAVE_NO_UNITS:
            return getattr(self.inner, name)
        if name in _TAKE_POINTS:
            method = getattr(self.inner, name)
            return lambda X, *more: method(self.scaling.apply(X), *more)
        raise AttributeError(name)


class Standardised(Learner):
    """The steps' sentences and numbers are in the standardised units the learner works in."""

    learner: Learner = field(kw_only=False)

    def __post_init__(self) -> None:
        require_learner(self.learner)

    @property
    def task(self) -> str:
        return self.learner.task

    @property
    def objective(self) -> str:
        return self.learner.objective

    @property
    def pseudocode(self) -> Sequence[str]:
        return self.learner.pseudocode

    @property
    def levels(self) -> Sequence[str]:
        return self.learner.levels

    @property
    def curves(self) -> Mapping[str, str]:
        return self.learner.curves

    def steps(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        *,
        sample_weight: ArrayLike | None = None,
        validation: Validation = None,
    ) -> Run:
        data = self.learner.check(X, y, sample_weight)
        scaling = Scaling.of(data)
        if validation is not None:
            validation = scaling.apply(validation[0]), validation[1]
        wrapper = Wrapper(partial(StandardisedModel, scaling))
        for step in self.learner.steps(
            scaling.apply(data.X), y, **given(sample_weight=sample_weight, validation=validation)
        ):
            yield step and WrappedStep(step, wrapper)
