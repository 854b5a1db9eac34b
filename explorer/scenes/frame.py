"""One step of a training, unpacked for drawing."""

from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.i18n import _
from algorithms.core.step import Step, WrappedStep
from algorithms.core.wording import fill
from explorer.document.training import Training
from explorer.scenes.marks import Tone

T = TypeVar("T")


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
        self.learner, self.timeline = training.learner, training.timeline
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

    def say(self, template: str, **fields: Any) -> str:
        return fill(template, fields, self.training.names)

    @cached_property
    def model(self) -> Any:
        """The whole model."""
        return self.step.model.inner if self.training.standardised else self.step.model

    @cached_property
    def member(self) -> Any:
        """The part in training, which for most learners is the whole."""
        return innermost(self.step).model if self.step.path else self.model

    def nearest_member(self) -> "Frame":
        """This frame or, at the first or last step of a composite model, one of a member's."""
        beside = self.values.get("cause", self.index - 1) if self.index else 1
        if not self.step.path and beside <= self.timeline.last and self.timeline.steps[beside].path:
            return self.once("beside", None, lambda: Frame(self.training, beside))
        return self

    def captioned(self, caption: str) -> str:
        """With the member's name in front, if a composite model is in training."""
        member = self.step.explain(self.training.names).context if self.step.path else ""
        return "  ·  ".join(filter(None, (member, caption)))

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
    def data(self) -> Data:
        """What the member is trained on."""
        data, path = self.training.data, self.step.path
        if not path:
            return data
        return _remember(
            self.training.memo, "member data", path, lambda: data.against_rest(path[0])
        )

    @property
    def X(self) -> Array:
        return self.data.X

    @property
    def singled_out(self) -> Any:
        """The label that the member tells from the rest, if it is such a member."""
        return self.training.data.classes.tolist()[self.step.path[0]] if self.step.path else None

    @cached_property
    def tones(self) -> list[Tone]:
        """The tone of each of the member's classes."""
        slots = self.training.slots
        if self.step.path:
            return ["soft", slots[self.singled_out]]
        return [slots[label] for label in self.training.data.classes.tolist()]

    def class_name(self, position: int) -> str:
        """Of one of the member's classes."""
        tone = self.tones[position]
        return _("the rest") if isinstance(tone, str) else self.training.points.class_names[tone]

    @cached_property
    def units(self) -> tuple[Array, Array] | None:
        """From the plane's coordinates to the learner's. A regression's target is not scaled."""
        scaling = self.training.scaling
        if scaling is None or not self.training.regression:
            return scaling
        return np.append(scaling.mean, 0.0), np.append(scaling.scale, 1.0)

    def own(self, xy: Array) -> Array:
        """Points on the plane as rows that ``model`` takes."""
        xy = np.atleast_2d(xy if self.units is None else (xy - self.units[0]) / self.units[1])
        return xy[:, :1] if self.training.regression else xy

    def member_span(self) -> range:
        """The steps so far of the member that this step belongs to."""
        if not self.step.path:
            return range(len(self.timeline.steps))
        index = self.index - self.told.phase.interrupts
        return range(self.timeline.before(index, 0) + 1, self.timeline.after(index - 1, 0) + 1)

    def scored(self, curve: str) -> list[int]:
        """Of ``member_span``, the steps on a thinned ``curve``: a fair sample of the run."""
        span = self.member_span()
        places = self.timeline.curve(curve)[0]
        inside = places[(places > span[0]) & (places <= span[-1])].tolist()
        return sorted(
            {span[0], *inside} | ({span[-1]} if self.timeline.steps[span[-1]].scores else set())
        )
