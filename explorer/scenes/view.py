"""What a linked view is made of, and what it can ask of the window."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from algorithms.core.arrays import Array
from explorer.document.timeline import Timeline
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Bounds, Viewport
from explorer.scenes.marks import Mark

Draw = Callable[[Viewport], Sequence[Mark]]


class Seek(NamedTuple):
    step: int
    secondary: bool = False


class Adjust(NamedTuple):
    parameters: Mapping[str, Any]


class Cue(NamedTuple):
    """What the pointer is over in a linked view."""

    text: str
    plane: Draw | None = None
    """Lights the same thing on the plane, in the learner's units."""
    value: Any = None
    """Lets the view that gave the cue light it too."""
    step: int | None = None
    """The training step that it stands for."""


class Secondary(NamedTuple):
    """A run on the current model, which the transport can drive instead of the training."""

    title: str
    timeline: Timeline
    pseudocode: Sequence[str]
    curves: Mapping[str, str]
    home: float
    """Where it stands until the user moves it: a place that outlasts a change of model."""
    place_of: Callable[[int], float]
    step_for: Callable[[float], int]


class Look(NamedTuple):
    """How the user is looking at a frame."""

    probe: Array | None = None
    """The place on the plane being asked about."""
    cue: Cue | None = None
    options: Mapping[str, Any] = {}
    progress: float = 1.0
    """How far through its motion the step is."""
    secondary: int = 0
    """The step of the view's secondary run."""


@dataclass(eq=False, repr=False)
class Chart:
    bounds: Bounds
    draw: Draw
    axes: tuple[str, str] | None = None
    """The axes' names; ``None`` hides the axes, and an empty second name hides that one."""
    title: str = ""
    equal: float | None = None
    """Lock the scales, so that one unit of y is as long as this many of x."""
    log_y: bool = False
    """The y values are base-10 logarithms, to be labelled as plain numbers."""
    whole_x: bool = False
    legend_rows: int = 0
    zoomable: bool = False
    least_height: float = 0.0
    """Zooming in further than this range of y only stretches x."""
    hover: Callable[[Array, Viewport], Cue | None] | None = None
    press: Callable[[Array, Viewport], Seek | Adjust | None] | None = None
    """Called for a click, and again throughout a drag unless the chart is zoomable."""
    place: tuple[float, float, float, float] = field(default=(0, 0, 1, 1))
    """Left, top, width and height, as fractions of the panel."""


class Option(NamedTuple):
    name: str
    title: str
    choices: Mapping[Any, str]
    """The first is the default."""

    def chosen(self, look: Look) -> Any:
        value = look.options.get(self.name)
        return value if value in self.choices else next(iter(self.choices))


class Unavailable(Exception):
    """A view has nothing to show for now. The message says what to do about it."""


class View:
    """A panel beside the plane. It offers itself for the models it can show."""

    title = ""

    def offers(self, frame: Frame) -> bool:
        raise NotImplementedError

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        raise NotImplementedError

    def options(self, frame: Frame) -> list[Option]:
        return []

    def secondary(self, frame: Frame, look: Look) -> Secondary | None:
        return None

    def plane(self, frame: Frame, look: Look) -> Draw | None:
        """A picture to take the place of the training's own on the plane."""
        return None
