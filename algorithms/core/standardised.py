"""Trains any learner on features of mean 0 and standard deviation 1."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array, read_only
from algorithms.core.checks import table
from algorithms.core.data import Data, Takes, Validation
from algorithms.core.errors import InputError
from algorithms.core.i18n import _
from algorithms.core.learner import Learner, require_learner
from algorithms.core.model import Model
from algorithms.core.step import Run, WrappedStep, Wrapper

_TAKE_POINTS = frozenset({"predict_proba", "decision_function", "class_score", "transform"})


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

    def applied_to(self, data: Data) -> Data:
        held = data.validation and self.applied_to(data.validation)
        return replace(data, X=read_only(self.apply(data.X)), validation=held)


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

    def __getattr__(self, name: str) -> Any:
        """Offers whichever of the optional parts of a model the inner one has."""
        if name in _TAKE_POINTS:
            method = getattr(self.inner, name)
            return lambda X, *more: method(self.scaling.apply(X), *more)
        if name.startswith("_") or name in ("inner", "scaling"):
            raise AttributeError(name)
        return self.inner.restated(name, *self.scaling)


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

    @property
    def max_points(self) -> int | None:
        return self.learner.max_points

    @property
    def takes(self) -> Takes:
        return Takes(targets=self.learner.takes.targets)

    def levels_on(self, classes: int) -> Sequence[str]:
        return self.learner.levels_on(classes)

    def check(
        self,
        X: ArrayLike,
        y: ArrayLike | None,
        sample_weight: ArrayLike | None = None,
        validation: Validation = None,
    ) -> Data:
        data = self.learner.check(X, y, sample_weight, validation)
        if any(attribute.values for attribute in data.attributes):
            raise InputError(_("To be standardised, X must hold only numbers."))
        for part in (data, data.validation) if self.learner.takes.missing else ():
            if part:
                table(part.X)
        return data

    def admit(self, data: Data) -> Data:
        return self.learner.admit(data)

    def train(self, data: Data) -> Run:
        if self.learner.holds_out:
            inner = Standardised(learner=self.learner.alone)
            yield from self.learner.wrapping(inner).run_on(data)
            return
        scaling = Scaling.of(data)
        scaled = scaling.applied_to(data)
        wrapper = Wrapper(partial(StandardisedModel, scaling), data=lambda: scaled, scaling=scaling)
        for step in self.learner.run_on(scaled):
            yield step and WrappedStep(step, wrapper)
