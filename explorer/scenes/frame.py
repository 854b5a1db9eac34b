"""One step of a training, unpacked for drawing."""

from collections.abc import Callable, Generator, Hashable, Mapping
from functools import cached_property
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

from algorithms import Learner
from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.i18n import _
from algorithms.core.standardised import Scaling, Standardised, StandardisedModel
from algorithms.core.step import Step, WrappedStep
from algorithms.core.wording import as_error, fill
from explorer.document.training import Training
from explorer.scenes.marks import Tone

T = TypeVar("T")
_SLICE, _SHARED_SLICE = 0.012, 0.003
"""Seconds of a frame for a view's long work, and the same while training takes its share."""


class Unavailable(Exception):
    """A view has nothing to show for now. The message says what to do about it."""


class Pending(Unavailable):
    """A view is still working something out, and should be asked again."""


def _remember(memo: dict[Any, Any], name: str, key: Hashable, make: Callable[[], T]) -> T:
    if name not in memo or memo[name][0] != key:
        memo[name] = key, make()
    return memo[name][1]


def innermost(step: Step) -> Step:
    while isinstance(step, WrappedStep):
        step = step.inner
    return step


class Frame:
    """Scenes draw in the units that the learner works in, so everything here is in those."""

    def __init__(self, training: Training, index: int) -> None:
        self.training, self.index = training, index
        self.problem, self.timeline = training.problem, training.timeline
        self.told = self.timeline.steps[index]
        self.step = self.timeline.steps[index - self.told.phase.interrupts]
        """The step to draw: the one that is ``told``, unless that merely interrupts the run."""
        self._memo: dict[Any, Any] = {}

    def once(self, name: str, key: Hashable, make: Callable[[], T]) -> T:
        """``make()``, worked out again only when this step is asked with another ``key``."""
        return _remember(self._memo, name, key, make)

    def once_a_run(self, name: str, key: Hashable, make: Callable[[], T]) -> T:
        """The same for what all steps share. It is renewed while the run still grows."""
        return _remember(self.training.memo, name, (key, len(self.timeline.steps)), make)

    def slowly(self, name: str, key: Hashable, work: Callable[[], Generator[Any, None, T]]) -> T:
        """What ``work()`` returns, kept for all steps. It must yield every few milliseconds.

        Raises ``Pending`` until it is done, so the window stays alive meanwhile.
        """
        job: list[Any] = _remember(self.training.memo, name, key, lambda: [work()])
        deadline = perf_counter() + (_SLICE if self.timeline.done else _SHARED_SLICE)
        while len(job) == 1:
            if perf_counter() > deadline:
                raise Pending(_("Working it out…"))
            try:
                next(job[0])
            except StopIteration as done:
                job.append(done.value)
            except Exception:
                del self.training.memo[name]
                raise
        return job[1]

    def say(self, template: str, **fields: Any) -> str:
        return fill(template, fields, self.problem.names)

    def error(self, value: float | None) -> Any:
        """As errors are shown: a percentage, or for a regression a plain number."""
        return as_error(value, self.problem.regression)

    @cached_property
    def learner(self) -> Learner:
        """The learner whose step this is. ``training.learner`` is the one around them all."""
        inner = [wrapper.learner for wrapper in self.step.wrappers if wrapper.learner]
        learner = inner[-1] if inner else self.training.learner
        return learner.learner if isinstance(learner, Standardised) else learner

    @cached_property
    def model(self) -> Any:
        """The whole model."""
        model = self.step.model
        return model.inner if isinstance(model, StandardisedModel) else model

    @cached_property
    def scaling(self) -> Scaling | None:
        """From the table's units to those of ``model``."""
        model = self.step.model if self.problem.standardised else None
        return model.scaling if isinstance(model, StandardisedModel) else None

    @cached_property
    def member(self) -> Any:
        """The part in training, which for most learners is the whole."""
        return innermost(self.step).model if self.step.path else self.model

    @property
    def holders(self) -> list[Any]:
        """The whole model, and any member of it that is built ``around`` the one in training."""
        models, step = [self.model], self.step
        while isinstance(step, WrappedStep) and not self.training.learner.around:
            learner, step = step.wrappers[0].learner, step.inner
            models += [step.model] if learner and learner.around else []
        return models

    def nearest_member(self) -> "Frame":
        """This frame or, between the members of a composite model, one of a member's."""
        beside = self.values.get("cause", self.index - 1) if self.index else 1
        if not self.step.path and beside <= self.timeline.last and self.timeline.steps[beside].path:
            return self.once("beside", None, lambda: Frame(self.training, beside))
        return self

    def captioned(self, caption: str) -> str:
        """With the member's name in front, if a composite model is in training."""
        members = (self.say(w.context, **w.fields) for w in self.step.wrappers if w.context)
        return "  ·  ".join(filter(None, (" › ".join(members), caption)))

    @cached_property
    def values(self) -> Mapping[str, Any]:
        return self.step.values

    @cached_property
    def detail(self) -> Mapping[str, Array]:
        return self.step.detail

    @cached_property
    def focus(self) -> Array:
        return self.step.focus

    @cached_property
    def whole_data(self) -> Data:
        """What the whole model is trained on."""
        if scaler := next((w.data for w in self.step.wrappers if w.scaling), None):
            return scaler()
        if (scaling := self.scaling) is None:
            return self.problem.given
        key = scaling.mean.tobytes(), scaling.scale.tobytes()
        return _remember(
            self.training.memo, "scaled", key, lambda: scaling.applied_to(self.problem.given)
        )

    @cached_property
    def data(self) -> Data:
        """What the member is trained on."""
        makers = [wrapper.data for wrapper in self.step.wrappers if wrapper.data]
        if not (self.step.path and makers):
            return self.whole_data
        return _remember(self.training.memo, "member data", self.step.path, makers[-1])

    @property
    def X(self) -> Array:
        return self.data.X

    def tones_of(self, labels: Array) -> list[Tone]:
        """For some of the table's own classes."""
        return [self.problem.slots[label] for label in labels.tolist()]

    @cached_property
    def tones(self) -> list[Tone]:
        """The tone of each of the member's classes."""
        if not self.data.groups:
            return self.tones_of(self.data.classes)
        merged: tuple[Tone, Tone] = ("soft", "second")
        return [
            self.problem.slots[group[0]] if len(group) == 1 else tone
            for group, tone in zip(self.data.groups, merged, strict=True)
        ]

    def class_name(self, position: int) -> str:
        """Of one of the member's classes."""
        if not self.data.groups:
            return str(self.data.classes[position])
        group = self.data.groups[position]
        if 1 < len(group) == len(self.whole_data.classes) - 1:
            return _("the rest")
        return self.say("{labels:class}", labels=np.array(group))

    @cached_property
    def units(self) -> tuple[Array, Array] | None:
        """From the plane's coordinates to the learner's. A regression's target is not scaled."""
        scaling = self.scaling if self.problem.on_plane else None
        if scaling is None or not self.problem.points.curve:
            return scaling
        return np.append(scaling.mean, 0.0), np.append(scaling.scale, 1.0)

    def own(self, xy: Array) -> Array:
        """Points on the plane as rows that ``model`` takes."""
        xy = np.atleast_2d(xy if self.units is None else (xy - self.units[0]) / self.units[1])
        return xy[:, :1] if self.problem.points.curve else xy

    def inputs(self, rows: Array) -> Any:
        """Rows of the table, held-out ones too, as ``model`` takes them."""
        X, scaling = self.problem.inputs(rows), self.scaling
        return X if scaling is None else scaling.apply(X)

    def places(self, rows: Array) -> Array:
        """Where the learner's ``rows`` lie on the plane, in its units."""
        X = self.X[rows]
        return np.column_stack([X, self.data.y[rows]]) if self.problem.points.curve else X

    def member_span(self) -> range:
        """The steps so far of the member that this step belongs to."""
        if not self.step.path:
            return range(len(self.timeline.steps))
        index = self.index - self.told.phase.interrupts
        level = sum(w.depth for w in self.step.wrappers if w.member is not None) - 1
        first, last = self.timeline.before(index, level), self.timeline.after(index - 1, level)
        return range(first + 1, last + 1)

    def latest(self, wanted: Callable[[Step], bool], reach: int = 200) -> "Frame | None":
        """This frame or the nearest before it whose step is ``wanted``, for a view between uses."""
        steps, earlier = self.timeline.steps, range(self.index, max(self.index - reach, -1), -1)

        def look_back() -> Frame | None:
            index = next((k for k in earlier if wanted(steps[k])), None)
            return None if index is None else Frame(self.training, index)

        return self if wanted(self.step) else self.once("latest", wanted, look_back)

    def scored(self, curve: str) -> list[int]:
        """Of ``member_span``, the steps on a thinned ``curve``: a fair sample of the run."""
        span = self.member_span()
        places = self.timeline.curve(curve)[0]
        inside = places[(places > span[0]) & (places <= span[-1])].tolist()
        return sorted(
            {span[0], *inside} | ({span[-1]} if self.timeline.steps[span[-1]].scores else set())
        )
