"""What these learners share: an estimator inside, and a model that speaks for its model."""

from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from numpy.typing import ArrayLike

from algorithms.core.arrays import Array
from algorithms.core.data import Data, Takes
from algorithms.core.errors import InputError
from algorithms.core.learner import EVALUATION, Learner, Outer
from algorithms.core.model import Classifier, Model
from algorithms.core.step import Step, WrappedStep
from algorithms.ensembles.members import Recorder
from algorithms.evaluation.fitting import run_of


class Around(Outer):
    chapter = EVALUATION
    around = True

    @property
    def task(self) -> str:
        return self.estimator.task

    @property
    def takes(self) -> Takes:
        return self.estimator.takes._replace(targets=False)

    @property
    def alone(self) -> Learner:
        return self.estimator

    def wrapping(self, inner: Learner) -> Self:
        return self.replace(estimator=inner)

    def for_task(self, task: str) -> Self:
        with suppress(InputError):
            return self.wrapping(self.estimator.for_task(task))
        return self

    def levels_on(self, classes: int) -> Sequence[str]:
        return [*self.levels, *self.estimator.levels_on(classes)]

    def follow(
        self,
        recorder: Recorder,
        member: int,
        problem: Callable[[], Data],
        assemble: Callable[[Any], Any],
        context: str,
        **fields: Any,
    ) -> Generator[Step | None, None, Any]:
        """Trains the estimator as a member, and returns its model."""
        run, wrapper = run_of(self.estimator, problem()), None
        for step in recorder.follow(run, member, None, problem, context, **fields):
            if isinstance(step, WrappedStep):
                wrapper = wrapper or step.wrappers[0]._replace(assemble=assemble)
                last = step.inner
                step = WrappedStep(last, wrapper)
            yield step
        return last.model


@dataclass(frozen=True, eq=False, kw_only=True)
class Holder(Model):
    """Predicts as ``estimator`` does, and offers whatever else that has."""

    estimator: Any

    @property
    def n_features(self) -> int:
        return self.estimator.n_features

    @property
    def surface_cost(self) -> int:
        return self.estimator.surface_cost

    def _rows(self, X: ArrayLike) -> Array:
        return self.estimator._rows(X)

    def _output(self, X: Array) -> Array:
        return self.estimator._output(X)

    def _surface(self, xs: Array, ys: Array) -> Array:
        return self.estimator._surface(xs, ys)

    def predict(self, X: ArrayLike) -> Array:
        return self.estimator.predict(X)

    def restated(self, name: str, mean: Array, scale: Array) -> Any:
        if name in vars(self) or isinstance(getattr(type(self), name, None), property):
            return getattr(self, name)
        return self.estimator.restated(name, mean, scale)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "estimator":
            raise AttributeError(name)
        return getattr(self.estimator, name)


@dataclass(frozen=True, eq=False, kw_only=True)
class ClassHolder(Holder, Classifier):
    @property
    def score_name(self) -> str:  # type: ignore[override]
        return self.estimator.score_name

    @property
    def neutral_score(self) -> float:
        return self.estimator.neutral_score

    def decision_function(self, X: ArrayLike) -> Array:
        return self.estimator.decision_function(X)

    def class_score(self, X: ArrayLike, position: int) -> Array:
        return self.estimator.class_score(X, position)
