"""What training produces. Models are immutable."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from algorithms.core.arrays import Array, grid_cells
from algorithms.core.checks import numbers, table
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.threads import one_thread

_HAVE_NO_UNITS = frozenset(
    {"classes", "support", "alpha", "neutral_score", "labels"}
    | {"components", "explained_variance", "embedding"}
)
"""A projection's directions and places are in the space that it was trained in."""


@dataclass(frozen=True, eq=False)
class Model(ABC):
    @property
    @abstractmethod
    def n_features(self) -> int: ...

    @abstractmethod
    def _output(self, X: Array) -> Array:
        """The model's raw output for checked rows."""

    @property
    def surface_cost(self) -> int:
        """How many terms ``surface`` evaluates for each cell; 0 if it has a shortcut."""
        return 0

    def _rows(self, X: ArrayLike) -> Array:
        """A caller's rows, checked. A model of mixed tables overrides this with ``coded_as``."""
        return table(X, self.n_features)

    def predict(self, X: ArrayLike) -> Array:
        return self._output(self._rows(X))

    def restated(self, name: str, mean: Array, scale: Array) -> Any:
        """An attribute of a model trained on ``(x − mean) / scale``, as it applies to x."""
        if name == "coef":
            return getattr(self, name) / scale
        if name == "intercept":
            return getattr(self, name) - self.restated("coef", mean, scale) @ mean
        if name == "centers":
            return getattr(self, name) * scale + mean
        if name in _HAVE_NO_UNITS:
            return getattr(self, name)
        raise AttributeError(name)

    def surface(self, xs: ArrayLike, ys: ArrayLike) -> Array:
        """The raw output over a grid of two features, with a row for each of ``ys``."""
        if self.n_features != 2:
            message = _("A surface needs a model of two features; this one has {count}.")
            raise InputError(message.format(count=self.n_features))
        with one_thread():
            return self._surface(numbers(xs, "xs").ravel(), numbers(ys, "ys").ravel())

    def _surface(self, xs: Array, ys: Array) -> Array:
        """Evaluates every cell. A model overrides this when its structure allows better."""
        output = self._output(grid_cells(xs, ys))
        return output.reshape(len(ys), len(xs), *output.shape[1:])


@dataclass(frozen=True, eq=False)
class Classifier(Model):
    """Its output is one score for two classes (positive means the second), else one a class."""

    classes: Array
    score_name = N_("score f(x)")
    """What ``class_score`` is."""

    def decision_function(self, X: ArrayLike) -> Array:
        return self._output(self._rows(X))

    def predict(self, X: ArrayLike) -> Array:
        scores = self.decision_function(X)
        return self.classes[(scores > 0) * 1 if scores.ndim == 1 else scores.argmax(axis=1)]

    def class_score(self, X: ArrayLike, position: int) -> Array:
        """What ranks the rows by how much they look like ``classes[position]``, as for ROC."""
        scores = self.decision_function(X)
        return scores[:, position] if scores.ndim > 1 else scores if position else -scores

    @property
    def neutral_score(self) -> float:
        """The ``class_score`` at which a class and the rest are level."""
        return 0.0
