"""What a linked view is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import _
from explorer.document.timeline import Timeline
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Bounds, Viewport
from explorer.scenes.marks import Mark, Tone
from explorer.scenes.wishes import Wish

Draw = Callable[[Viewport], Sequence[Mark]]
Pull = Callable[[Array], Wish | None]
"""Given each position of the pointer throughout a drag."""
Place = tuple[float, float, float, float]
"""Left, top, width and height, as fractions of a panel."""


class Cue(NamedTuple):
    """What the pointer is over in a chart."""

    text: str
    plane: Draw | None = None
    """Lights the same thing on the plane, in the learner's units."""
    value: Any = None
    """Lets the view that gave the cue light it too."""
    step: int | None = None
    """The training step that it stands for."""
    rows: Array | None = None
    """The learner's rows that it stands for, which light up on the plane or in the table."""


class Secondary(NamedTuple):
    """A run on the current model, which the transport can drive instead of the training.

    The window advances its timeline between frames until it is done.
    """

    title: str
    timeline: Timeline
    pseudocode: Sequence[str]
    curves: Mapping[str, str] = {}
    home: float = np.inf
    """Where it stands until the user moves it: a place that outlasts a change of model."""
    place_of: Callable[[int], float] = float
    step_for: Callable[[float], int] = lambda place: int(min(place, 1e18))
    afresh: bool = False
    """It trains models of its own, so the training's step makes no difference to it."""
    leads: bool = False
    """The training has nothing to watch, so choosing the learner puts the transport on this run."""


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
    row: int | None = None
    """The table's row being asked about."""

    def numbers(self, name: str, *shape: int) -> Array | None:
        """An option that ``Choose`` has set, if it is finite numbers of this shape."""
        try:
            value = np.array(self.options.get(name), float)
        except (TypeError, ValueError):
            return None
        return value if value.shape == shape and np.isfinite(value).all() else None

    def sample(self, frame: Frame) -> Any:
        """The place or row being asked about, as an ``X`` of one row for ``frame.model``."""
        if self.probe is not None and frame.problem.on_plane:
            return frame.own(self.probe)
        if self.row is not None and frame.problem.predictable[self.row]:
            return frame.inputs(np.array([self.row]))
        return None


class Page(NamedTuple):
    """A chart that is laid out in pixels, and scrolls if it does not fit.

    x runs right from 0 and y *down* from 0, as negative numbers. The viewport is the part on show.
    """

    width: float
    height: float
    follow: tuple[float, float] | None = None
    """Whenever it changes, the page scrolls to show from this depth to that, counted positive."""
    give: float = 1.0
    """It fits itself into as little as this share of its width."""


@dataclass(eq=False, repr=False)
class Chart:
    bounds: Bounds | Page
    draw: Draw
    axes: tuple[str, str] | None = None
    """The axes' names; ``None`` hides the axes, and an empty second name hides that one."""
    title: str = ""
    equal: float | None = None
    """Lock the scales, so that one unit of y is as long as this many of x."""
    log_y: bool = False
    """The y values are base-10 logarithms, to be labelled as plain numbers."""
    log_x: bool = False
    whole_x: bool = False
    categories: tuple[str, ...] = ()
    """Names for the places 0, 1, … of a ``whole_x`` axis."""
    percent: bool = False
    """The y values are shares, such as error rates, to be labelled as percentages."""
    legend_rows: int = 0
    zoomable: bool = False
    least_height: float = 0.0
    """Zooming in further than this range of y only stretches x."""
    hover: Callable[[Array, Viewport], Cue | None] | None = None
    press: Callable[[Array, Viewport], Wish | None] | None = None
    """Called for a click, and again throughout a drag unless the chart zooms or scrolls."""
    grab: Callable[[Array, Viewport], Pull | None] | None = None
    """Asked first at a press. What it returns is called for that press and the rest of the drag."""
    place: Place = (0, 0, 1, 1)
    least_gutter: int = 0
    """Pixels for the y labels at least, so that stacked charts can share one x axis."""
    hint: str = ""
    """A sentence on what the pointer can do here. The window shows it, and exports do not."""


class Option(NamedTuple):
    """A drop-down list above a view."""

    name: str
    title: str
    choices: Mapping[Any, str]
    """The first is the default."""

    def chosen(self, look: Look) -> Any:
        value = look.options.get(self.name)
        return value if value in self.choices else next(iter(self.choices))


class Dial(NamedTuple):
    """A slider above a view."""

    name: str
    title: str
    low: float
    high: float
    default: float
    notches: int = 100
    log: bool = False

    def chosen(self, look: Look) -> float:
        value = look.options.get(self.name)
        return (
            value
            if isinstance(value, int | float) and self.low <= value <= self.high
            else self.default
        )


class Action(NamedTuple):
    """A button above a view. Without a ``wish`` it is greyed out."""

    name: str
    title: str
    wish: Callable[[], Wish] | None
    tip: str = ""


Control = Option | Dial | Action


class Handle(NamedTuple):
    """A spot on the plane that can be dragged, in the learner's units."""

    at: Array
    pull: Pull
    label: str
    tone: Tone = "second"


class View:
    """A panel beside the plane. It offers itself for the models it can show."""

    title = ""
    shows: Any = ()
    """The type of model that it offers itself for."""
    rank = 20
    """Tabs go by rank: 10 for a learner's own idea, 20 for more on it, 50 up for any learner."""
    joint = False
    """It is about all the compared runs at once, so each pane keeps its run's own picture."""

    @property
    def name(self) -> str:
        """What documents and the command line call it."""
        return type(self).__name__.lower()

    def offers(self, frame: Frame) -> bool:
        return isinstance(frame.member, self.shows)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        raise NotImplementedError

    def controls(self, frame: Frame, look: Look) -> Sequence[Control]:
        return []

    def secondary(self, frame: Frame, look: Look) -> Secondary | None:
        return None

    def plane(self, frame: Frame, look: Look) -> Draw | None:
        """A picture to take the place of the training's own on the plane."""
        return None

    def handles(self, frame: Frame, look: Look) -> list[Handle]:
        return []

    def stage(self, frame: Frame, look: Look) -> list[Chart]:
        """Charts to take the plane's place altogether while this view is open."""
        return []


def asking_hint(frame: Frame) -> str:
    """For a chart that is about ``Look.sample``."""
    if frame.problem.on_plane:
        return _("Point at the plane to ask about another place.")
    return _("Click a row of the table to ask about it.")


class MemberView(View):
    """A view of one type of model, whether it stands alone or is an ensemble's member."""

    def offers(self, frame: Frame) -> bool:
        return isinstance(frame.nearest_member().member, self.shows)
