"""The base of every learner: frozen parameters and a generator of steps."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

from numpy.typing import ArrayLike

from algorithms.core.data import Data, Takes, Validation
from algorithms.core.driver import Driver, Observer
from algorithms.core.errors import ConvergenceWarning, InputError, TooManyPoints
from algorithms.core.i18n import N_, _
from algorithms.core.parameters import LARGEST, Parameter, Settings
from algorithms.core.step import Run
from algorithms.core.wording import number

FOUNDATIONS = (1, N_("Foundations"))
EVALUATION = (2, N_("Evaluation"))
LINEAR_MODELS = (3, N_("Linear models"))
DECISION_TREES = (4, N_("Decision trees"))
NEURAL_NETWORKS = (5, N_("Neural networks"))
SUPPORT_VECTORS = (6, N_("Support vector machines"))
BAYES = (7, N_("Bayes classifiers"))
ENSEMBLES = (8, N_("Ensembles"))
CLUSTERING = (9, N_("Clustering"))
NEIGHBOURS = (10, N_("Neighbours and projections"))
"""Chapters of Zhou's book."""


def require_learner(value: object) -> None:
    if not isinstance(value, Learner):
        message = _("Expected a learner, such as SVM(), not {value}.")
        raise InputError(message.format(value=repr(value)))


def given(**optional: Any) -> dict[str, Any]:
    """Only the arguments that are used, so that ``steps`` need not accept the others."""
    return {name: value for name, value in optional.items() if value is not None}


class Learner(Settings):
    """Subclass it, declare parameters as fields, and write ``train`` or ``steps``.

    The properties below describe the learner to the window. A subclass sets them as plain class
    attributes, or overrides them where they depend on its parameters.
    """

    title: ClassVar[str] = ""
    chapter: ClassVar[tuple[int, str]] = (99, N_("Other learners"))
    classroom: ClassVar[Mapping[str, Any]] = {}
    """Parameters that the window preselects because they are better to watch."""
    usual_level: ClassVar[int] = -1
    """The one of ``levels`` that the window first steps by."""
    around: ClassVar[bool] = False
    """It is a way to train or judge another learner, and the window puts it around the last."""
    holds_out: ClassVar[bool] = False
    """It keeps rows from that learner, so standardising must happen inside it."""
    two_class: ClassVar[bool] = False
    """It takes more classes by ``one_against_rest``."""

    @property
    def scale_free(self) -> bool:
        """Rescaling a feature changes nothing: the learner uses no distances or angles."""
        return False

    @property
    def max_points(self) -> int | None:
        return None

    @property
    def takes(self) -> Takes:
        return Takes()

    @property
    def task(self) -> str:
        return "classification"

    @property
    def objective(self) -> str:
        """What training optimises, in LaTeX."""
        return ""

    @property
    def pseudocode(self) -> Sequence[str]:
        return ()

    @property
    def levels(self) -> Sequence[str]:
        """The name of a step at each level, coarsest first."""
        return (N_("Step"),)

    @classmethod
    def made_for(cls, features: Sequence[str]) -> bool | None:
        """Whether columns of these names are its own kind of table; ``None`` if it takes any."""
        return None

    @property
    def alone(self) -> "Learner":
        """The learner that this one is ``around``, or else itself."""
        return self

    def wrapping(self, inner: "Learner") -> Self:
        """The same, ``around`` another learner."""
        raise NotImplementedError

    def for_task(self, task: str) -> Self:
        """Set for ``task``, if it offers the choice."""
        options = getattr(self.parameters().get("task"), "options", ())
        return self.replace(task=task) if task in options else self

    def levels_on(self, classes: int) -> Sequence[str]:
        """``levels``, under any that so many classes add."""
        return [N_("Class")] * (self.two_class and classes > 2) + list(self.levels)

    @property
    def curves(self) -> Mapping[str, str]:
        """The name of each of the steps' ``scores``. The slider shows the first."""
        return {}

    def steps(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        *,
        sample_weight: ArrayLike | None = None,
        validation: Validation = None,
    ) -> Run:
        """Train, yielding the start state first and a step of a terminal kind last."""
        return self.train(self.check(X, y, sample_weight, validation))

    def train(self, data: Data) -> Run:
        """``steps``, for a learner that wants its input checked and converted first."""
        raise NotImplementedError

    def run_on(self, data: Data) -> Run:
        """Train on checked data, whichever of ``train`` and ``steps`` this learner has written."""
        if type(self).steps is Learner.steps:
            return self.train(self.admit(data))
        held = data.validation
        more = given(
            sample_weight=data.weights if data.weighted else None,
            validation=held and held.pair(),
        )
        return self.steps(*data.pair(), **more)

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        *,
        sample_weight: ArrayLike | None = None,
        validation: Validation = None,
        observer: Observer | None = None,
    ) -> Any:
        """Train to the end, passing each step to ``observer``, and return the final model."""
        run = self.steps(X, y, **given(sample_weight=sample_weight, validation=validation))
        driver = Driver(run) if observer is None else Driver(run, observer)
        driver.advance()
        if driver.last is None:
            raise RuntimeError(f"{type(self).__name__}.steps yielded no step")
        if driver.last.kind in ("limit", "diverged"):
            warnings.warn(driver.last.text, ConvergenceWarning, stacklevel=2)
        return driver.last.model

    def check(
        self,
        X: ArrayLike,
        y: ArrayLike | None,
        sample_weight: ArrayLike | None = None,
        validation: Validation = None,
    ) -> Data:
        """The input as checked arrays, or a ``ValueError`` that names what is wrong."""
        data = Data.check(self.task, X, y, sample_weight, self.takes)
        supervised = self.task in ("classification", "regression")
        return self.admit(data.validated_on(validation if supervised else None, self.takes))

    def admit(self, data: Data) -> Data:
        """Refuse what is past this learner's own limits."""
        if self.max_points is not None and len(data.active) > self.max_points:
            message = _("This learner takes at most {limit} points, and there are {count}.")
            raise TooManyPoints(
                message.format(limit=number(self.max_points), count=number(len(data.active)))
            )
        if not self.scale_free:
            low, high = data.extent
            spans = high - low
            if (
                spans.item(spans.argmin()) < 1 / LARGEST
                and (faint := (spans > 0) & (spans < 1 / LARGEST)).any()
            ):
                message = _("Column {column} varies by less than {limit}, too little to work with.")
                raise InputError(
                    message.format(column=faint.argmax() + 1, limit=number(1 / LARGEST))
                )
        return data


class Demonstration(Learner):
    """A run that needs no data set: its parameters say everything. Write ``run``."""

    chapter = FOUNDATIONS
    task = "demonstration"
    scale_free = True

    def run(self) -> Run:
        raise NotImplementedError


class Outer(Learner):
    """Trains an ``estimator`` on its own rows, and so has that learner's limits."""

    if TYPE_CHECKING:  # each subclass declares it, in its own place on the form
        estimator: Learner

    @property
    def scale_free(self) -> bool:
        return self.estimator.scale_free

    @property
    def max_points(self) -> int | None:
        return self.estimator.max_points


@dataclass(frozen=True)
class Inner(Parameter):
    """A learner that another is built around."""

    suits: Callable[[Learner], bool] = lambda learner: (
        learner.task == "classification" and not learner.holds_out
    )
    needs: str = N_("a classifier, such as SVM()")

    def accept(self, value: Any) -> Learner:
        if isinstance(value, Learner) and self.suits(value):
            return value
        raise ValueError(_(self.needs))
