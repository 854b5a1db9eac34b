"""Any estimator with scikit-learn's interface, as a learner whose whole training is one step."""

import copy
import ctypes
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from algorithms import Classifier, Facts, InputError, Learner, Model, Phase, Step
from algorithms.core.arrays import Array, grid_cells
from algorithms.core.data import Data
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job
from algorithms.core.learner import require_learner
from algorithms.core.step import Run
from explorer.document.own_code import cause

_TASKS = {
    "classifier": "classification",
    "regressor": "regression",
    "clusterer": "clustering",
    "density_estimator": "clustering",
}
_LONGEST_TITLE = 34
_COST = 300
"""For ``surface_cost``: nothing is known of the estimator's speed, so its grid is coarser."""
_START = Phase("start", 0, N_("Start"), N_("{name} has not been fitted yet."))
_FITTED = Phase(
    "converged",
    1,
    N_("Fit"),
    N_("{name} was fitted to {count:points}. It reports no steps, so this is its final model."),
)


@dataclass(frozen=True, eq=False)
class Fitted(Model):
    estimator: Any
    features: int
    surface_cost = _COST

    @property
    def n_features(self) -> int:
        return self.features

    def _output(self, X: Array) -> Array:
        return np.asarray(self.estimator.predict(X), float).reshape(len(X))


@dataclass(frozen=True, eq=False)
class FittedClassifier(Classifier, Fitted):
    """``classes`` are in the caller's order, which need not be the estimator's."""

    def _places(self, X: Array) -> Array:
        return (np.asarray(self.estimator.predict(X)).reshape(-1, 1) == self.classes).argmax(axis=1)

    def predict(self, X: ArrayLike) -> Array:
        return self.classes[self._places(self._rows(X))]

    def _ordered(self, columns: Array) -> Array:
        theirs = list(getattr(self.estimator, "classes_", sorted(self.classes)))
        return columns[:, [theirs.index(label) for label in self.classes]]

    def _scores(self, X: Array) -> Array:
        """A column for each class, from the best that the estimator offers."""
        count, final = (
            len(self.classes),
            getattr(self.estimator, "_final_estimator", self.estimator),
        )
        pairwise = count > 2 and getattr(final, "decision_function_shape", "") == "ovo"
        for method in ("decision_function", "predict_proba")[pairwise:]:
            if hasattr(self.estimator, method):
                scores = np.asarray(getattr(self.estimator, method)(X), float)
                scores = np.column_stack([-scores / 2, scores / 2]) if scores.ndim == 1 else scores
                if scores.shape[1] == count:
                    return self._ordered(scores)
        return np.eye(count)[self._places(X)]

    def _output(self, X: Array) -> Array:
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes) == 2 else scores

    def _surface(self, xs: Array, ys: Array) -> Array:
        """Where ``predict`` overrules the scores, as in a tied vote, the regions follow it."""
        X = grid_cells(xs, ys)
        scores, places = self._output(X), self._places(X)
        if scores.ndim == 1:
            scores = np.where(places, np.maximum(scores, 1e-9), np.minimum(scores, -1e-9))
        else:
            cells = np.flatnonzero(scores.argmax(axis=1) != places)
            scores[cells, places[cells]] = scores[cells].max(axis=1) + 1e-9
        return scores.reshape(len(ys), len(xs), *scores.shape[1:])


class FittedProbabilities(FittedClassifier):
    def predict_proba(self, X: ArrayLike) -> Array:
        return self._ordered(np.asarray(self.estimator.predict_proba(self._rows(X))))


@dataclass(frozen=True, eq=False)
class FittedClusters(Fitted):
    labels: Array
    surface_cost = 0

    def _output(self, X: Array) -> Array:
        return np.asarray(self.estimator.predict(X), int)


def _aside(work: Callable[[], Model]) -> Job[Model]:
    """``fit`` cannot hand back control, so it gets a thread, which is ended if the run is."""
    outcome: list[Model | BaseException] = []

    def attempt() -> None:
        try:
            outcome.append(work())
        except BaseException as failure:
            outcome.append(failure)

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    try:
        while thread.join(0.005) or not outcome:  # type: ignore[func-returns-value]
            yield
    finally:
        if not outcome:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
            )
    if isinstance(result := outcome[0], BaseException):
        raise InputError(
            _("The estimator could not be fitted. {cause}").format(cause=cause(result))
        )
    return result


class Estimator(Learner):
    """``as_learner`` makes a subclass for each estimator."""

    prototype: ClassVar[Any]
    pseudocode = (N_("copy the estimator"), N_("call its fit on the training points"))

    def train(self, data: Data) -> Run:
        values = {"name": self.title, "count": len(data.active)}
        yield Step(_START, Facts(values=values))
        model = yield from _aside(lambda: self._fitted(data))
        yield Step(_FITTED, Facts(model, values=values))

    def _fitted(self, data: Data) -> Model:
        fresh, rows = _unfitted(self.prototype), data.active
        X, y, weights = data.X[rows], data.y[rows], data.weights[rows]
        more = {"sample_weight": weights} if (weights != 1).any() else {}
        if self.task == "clustering":
            fresh.fit(X, **more)
            return FittedClusters(fresh, data.features, np.asarray(fresh.predict(data.X), int))
        if self.task == "regression":
            fresh.fit(X, y, **more)
            return Fitted(fresh, data.features)
        fresh.fit(X, data.classes[y], **more)
        kind = FittedProbabilities if hasattr(fresh, "predict_proba") else FittedClassifier
        return kind(fresh, data.features, data.classes)


def _unfitted(estimator: Any) -> Any:
    clone = getattr(estimator, "__sklearn_clone__", None)
    return clone() if clone else copy.deepcopy(estimator)


def _task(estimator: Any) -> str | None:
    tags = getattr(estimator, "__sklearn_tags__", None)
    if declared := tags().estimator_type if tags else getattr(estimator, "_estimator_type", None):
        return _TASKS.get(declared)
    if hasattr(estimator, "fit_predict"):
        return "clustering"
    scores = hasattr(estimator, "predict_proba") or hasattr(estimator, "decision_function")
    return "classification" if scores else "regression"


def spelling(estimator: Any) -> str:
    plain = type(estimator).__repr__ is object.__repr__  # type: ignore[comparison-overlap]
    return type(estimator).__name__ if plain else " ".join(repr(estimator).split())


def _title(estimator: Any) -> str:
    parts = [part for _name, part in getattr(estimator, "steps", ()) if hasattr(part, "fit")]
    title = " → ".join(type(part).__name__ for part in parts) or spelling(estimator)
    title = title.removesuffix("()")
    if len(title) <= _LONGEST_TITLE:
        return title
    return "… → " + _title(parts[-1]) if parts else title[: _LONGEST_TITLE - 1] + "…"


def as_learner(given: Any) -> Learner:
    """A learner stays as it is. The caller's estimator is never fitted or changed."""
    if isinstance(given, Learner | type) or not hasattr(given, "fit"):
        require_learner(given)
        return given
    if not hasattr(given, "predict") or (task := _task(given)) is None:
        message = _("{name} is not a classifier, regressor or clusterer with a predict method.")
        raise InputError(message.format(name=type(given).__name__))
    members = {"prototype": _unfitted(given), "task": task, "title": _title(given)}
    return type(
        f"{type(given).__name__}Learner", (Estimator,), members | {"__module__": __name__}
    )()
