"""Lets a two-class learner take more classes, by training it on each sub-problem in turn."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array, read_only
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.model import Classifier
from algorithms.core.step import Explanation, Facts, Phase, Run, Step, WrappedStep, Wrapper
from algorithms.core.wording import Names

_RULE = r"\hat y = \arg\max_k\, f_k(\mathbf{x})"
_START = Phase(
    "start",
    0,
    N_("Start"),
    N_("There are {count} classes, so each in turn is trained as +1 against the rest as −1."),
    _RULE,
    N_("k = 1, …, {count}"),
)
_DONE = _START.but(
    kind="converged",
    action=N_("Combine the classes"),
    sentence=N_("All {count} models are trained, and a point goes to the one that scores highest."),
    working=N_("{wrong} of {points} training points wrong"),
)
PHASES = {
    "start": _START,
    "converged": _DONE,
    "limit": _DONE.but(
        kind="limit",
        sentence=N_(
            "The models are combined, but {short} of {count} ({labels:class}) stopped short."
        ),
    ),
    "diverged": _DONE.but(
        kind="diverged",
        sentence=N_("Training diverged at step {cause}, on {label:class} against the rest."),
    ),
}


@dataclass(frozen=True, eq=False)
class Combination(Classifier):
    """Two-class models, one for each column of ``code``."""

    members: tuple[Classifier, ...]

    @property
    def code(self) -> Array:
        """A row a class: +1 or −1 for the side that it takes in a member, 0 if it is left out."""
        raise NotImplementedError

    @property
    def n_features(self) -> int:
        return self.members[0].n_features

    @property
    def surface_cost(self) -> int:
        return sum(member.surface_cost for member in self.members)

    def decode(self, scores: Array) -> Array:
        """The model's output, given the members' along the last axis."""
        raise NotImplementedError

    def member_scores(self, X: ArrayLike) -> Array:
        return self._scores(self._rows(X))

    def _rows(self, X: ArrayLike) -> Array:
        return self.members[0]._rows(X)

    def _scores(self, X: Array) -> Array:
        return np.stack([member._output(X) for member in self.members], axis=-1)

    def _output(self, X: Array) -> Array:
        return self.decode(self._scores(X))

    def _surface(self, xs: Array, ys: Array) -> Array:
        surfaces = np.stack([member._surface(xs, ys) for member in self.members])
        return self.decode(np.moveaxis(surfaces, 0, -1))


def rest_code(classes: int) -> Array:
    return read_only(2 * np.eye(classes, dtype=int) - 1)


@dataclass(frozen=True, eq=False)
class RestModel(Combination):
    """``members[k]`` scores ``classes[k]`` against all the others."""

    @property
    def code(self) -> Array:
        return rest_code(len(self.classes))

    def decode(self, scores: Array) -> Array:
        return scores

    def _stacked(self, name: str) -> Array:
        return read_only([getattr(member, name) for member in self.members])

    @property
    def coef(self) -> Array:
        return self._stacked("coef")

    @property
    def intercept(self) -> Array:
        return self._stacked("intercept")

    @property
    def alpha(self) -> Array:
        """A row for each member. One that made up points of its own has those last."""
        alphas = [getattr(member, "alpha") for member in self.members]  # noqa: B009
        longest = max(map(len, alphas))
        return read_only([np.pad(alpha, (0, longest - len(alpha))) for alpha in alphas])

    @property
    def support(self) -> Array:
        return np.flatnonzero(self.alpha.any(axis=0))


class Plan(NamedTuple):
    """How some classes are split into sub-problems, and what is said of that."""

    code: Array
    whole: Callable[[tuple[Classifier, ...]], Classifier]
    phases: Mapping[str, Phase] = PHASES
    """For the start and for each terminal kind."""
    values: Mapping[str, Any] = {}
    learner: Any = None
    """What trains the members, if it is not the learner whose run this is."""


def require_classes(data: Data) -> None:
    if len(data.classes) < 2:
        raise InputError(_("All the points have one class; this learner needs at least two."))


def one_against_rest(
    data: Data, train: Callable[[Data], Run], whole: type[RestModel] = RestModel
) -> Run:
    """Run ``train`` on two classes as they are, or on each of more against the rest."""
    require_classes(data)
    if len(data.classes) == 2:
        return train(data)
    return in_turn(data, train, Plan(rest_code(len(data.classes)), partial(whole, data.classes)))


def contest(classes: Array, column: Array) -> tuple[str, dict[str, Any]]:
    """A sub-problem's name, as a template and its fields."""
    positive, negative = classes[column > 0], classes[column < 0]
    if 1 < len(negative) == len(classes) - 1:
        return N_("{label:class} against the rest"), {"label": positive.tolist()[0]}
    sides = {"positive": positive, "negative": negative}
    return N_("{positive:class} against {negative:class}"), sides


class _Shortfall(Step):
    """A last step that quotes why a member stopped short."""

    __slots__ = ("_cause",)

    def __init__(self, phase: Phase, facts: Facts, cause: Step) -> None:
        super().__init__(phase, facts)
        self._cause = cause

    def explain(self, names: Names | None = None) -> Explanation:
        return super().explain(names)._replace(reason=self._cause.explain(names).text)


def _with_member(plan: Plan, members: Sequence[Classifier], k: int, new: Classifier) -> Classifier:
    return plan.whole((*members[:k], new, *members[k + 1 :]))


def sub_problem(data: Data, code: Array, k: int) -> Data:
    negative, positive = (np.flatnonzero(code[:, k] == side).tolist() for side in (-1, 1))
    return data.regrouped(negative, positive, code.shape[1])


def in_turn(data: Data, train: Callable[[Data], Run], plan: Plan) -> Run:
    """Train a member on each column of the plan's code, and then combine them."""
    problems, runs, starts = [], [], []
    for k in range(plan.code.shape[1]):
        problems.append(sub_problem(data, plan.code, k))
        runs.append(train(problems[k]))
        for step in runs[k]:
            yield None
            if step is not None:
                starts.append(step)
                break
    members, values = [start.model for start in starts], {"count": len(runs), **plan.values}
    yield Step(plan.phases["start"], Facts(plan.whole(tuple(members)), values=values))

    count, short = 0, []
    for k, (last, run) in enumerate(zip(starts, runs, strict=True)):
        assemble = partial(_with_member, plan, tuple(members), k)
        context, fields = contest(data.classes, plan.code[:, k])
        problem = partial(problems.__getitem__, k)
        wrapper = Wrapper(assemble, k, context, fields, problem, plan.learner)
        count += 1
        yield WrappedStep(last, wrapper)
        for step in run:
            if step is not None:
                count, last = count + 1, step
            yield step and WrappedStep(step, wrapper)
        members[k] = last.model
        if last.kind != "converged":
            short.append((last.kind, k, count, WrappedStep(last, wrapper)))

    model, wrong = plan.whole(tuple(members)), 0
    for rows in np.array_split(data.active, 1 + len(data.active) // 500):
        scores = model._output(data.X[rows])
        wrong += int(
            ((scores.argmax(axis=1) if scores.ndim > 1 else scores > 0) != data.y[rows]).sum()
        )
        yield None
    values = values | {"points": len(data.active), "wrong": wrong, "short": len(short)}
    line = {} if plan.learner else {"line": last.line}
    if not short:
        yield Step(plan.phases["converged"].but(**line), Facts(model, values=values))
        return
    kind, k, count, cause = next((entry for entry in short if entry[0] == "diverged"), short[0])
    phase = plan.phases[kind].but(blames_scale=cause.phase.blames_scale, **line)
    leaders = data.classes[plan.code.argmax(axis=0)]
    values |= {"label": leaders.tolist()[k], "cause": count}
    detail = {"labels": leaders[[entry[1] for entry in short]]}
    yield _Shortfall(phase, Facts(model, cause.focus, values, detail), cause)
