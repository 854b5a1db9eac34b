"""The kernel trick: the points lifted into three dimensions, where a plane can cut them."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array, grid_cells
from algorithms.core.data import Data
from algorithms.core.hyperplane import Hyperplane
from algorithms.core.i18n import N_, _
from algorithms.kernel.kernels import Polynomial
from algorithms.kernel.model import SupportModel
from algorithms.kernel.svm import SVM
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.kernel.cube import EDGES, Camera, section
from explorer.scenes.kernel.support import draws_on_plane, trained
from explorer.scenes.marks import Area, Contours, Dots, Grid, Mark, Path, Segments, Text
from explorer.scenes.regions import outline, shaded
from explorer.scenes.view import Chart, Control, Cue, Dial, Draw, Look, Option, Pull, View
from explorer.scenes.wishes import Choose
from explorer.scenes.workings import asked_row, point_size, sides, thinned

_HOME = Camera(0.55, 0.33)
_MESH, _EVERY = 41, 4
_RAISED = Dial("raised", N_("Lift"), 0, 1, 1, 50)


def _bowl(X: Array) -> Array:
    return np.column_stack([X, np.square(X).sum(axis=1)])


def _saddle(X: Array) -> Array:
    return np.column_stack([X, X.prod(axis=1)])


def _squares(X: Array) -> Array:
    """φ(x)·φ(z) = (x·z)²."""
    return np.column_stack([np.square(X), math.sqrt(2) * X.prod(axis=1)])


_MAPS = {
    "bowl": (_bowl, ("x₁", "x₂", "x₁² + x₂²")),
    "saddle": (_saddle, ("x₁", "x₂", "x₁x₂")),
    "squares": (_squares, ("x₁²", "x₂²", "√2 x₁x₂")),
}
_HEIGHT = "x₁", "x₂", "f(x)"


class Lifting(NamedTuple):
    place: Callable[[Array], Array]
    """From the plane into the cube."""
    plane: Hyperplane
    names: tuple[str, str, str]
    caption: str
    own: bool
    """The plane is the model's at this step, not one fitted for the picture."""


def _is_square(model: SupportModel) -> bool:
    kernel = model.basis.kernel
    return isinstance(kernel, Polynomial) and (kernel.degree, kernel.coef0) == (2, 0)


def _span(points: Array) -> tuple[Array, Array]:
    """The middle and half-width of the box that becomes the cube."""
    low, high = points.min(axis=0), points.max(axis=0)
    return (low + high) / 2, np.where(high > low, 0.54 * (high - low), 1.0)


def _lifting(frame: Frame, name: str, rows: Array) -> Lifting:
    model, X = frame.member, frame.X[rows]
    if name == "height":

        def raised(X: Array) -> Array:
            return np.column_stack([X, model._output(X)])

        middle, half = _span(X)
        middle, half = (
            np.append(middle, 0),
            np.append(half, 1.1 * max(np.abs(raised(X)[:, 2]).max(), 1)),
        )
        level = Hyperplane(np.array([0, 0, 1.0]), 0.0, np.zeros(3))
        caption = _("Feature space seen along w: the height is w·φ(x) + b.")
        return Lifting(lambda X: (raised(X) - middle) / half, level, _HEIGHT, caption, True)

    lift, names = _MAPS[name]
    own, (low, high) = name == "squares" and _is_square(model), frame.data.extent
    centred = not own and bool((low * high > 0).any())
    origin = (low + high) / 2 * centred
    middle, half = _span(lift(X - origin))

    def place(X: Array) -> Array:
        return (lift(X - origin) - middle) / half

    if own:
        w = model.basis.kernel.gamma**2 * model.expansion[1] @ lift(model.expansion[0].T)
        plane = Hyperplane(w * half, float(w @ middle) + model.offset, np.zeros(3))
        caption = _("This kernel's own space: κ(x, z) = γ² φ(x)·φ(z).")
        return Lifting(place, plane, names, caption, True)
    y = frame.data.y[rows]
    cutter = SVM(kernel="linear", C=100, max_iter=5000)
    work = partial(trained, cutter, Data.check("classification", place(X), y))
    plane = frame.slowly(f"lift {frame.step.path}", name, work).model.plane
    if centred:
        caption = N_(
            "With x from the data's middle, a linear SVM here gets {wrong} of {count} wrong."
        )
    else:
        caption = N_("A linear SVM in this space gets {wrong} of {count} wrong.")
    wrong = int(((plane.at(place(X)) > 0) != y).sum())
    return Lifting(place, plane, names, frame.say(caption, wrong=wrong, count=len(y)), False)


class Sheet(NamedTuple):
    """The flat plane as it lies in the cube: its mesh, the cut through it, and the points."""

    mesh: Array
    cut: Array
    points: Array


def _links(line: Array) -> Array:
    return np.stack([line[..., :-1, :], line[..., 1:, :]], axis=-2).reshape(-1, 2, 3)


def _sheet(lifting: Lifting, X: Array, raised: float) -> Sheet:
    middle, half = _span(X)

    def place(X: Array, lifted: Array) -> Array:
        flat = np.column_stack([(X - middle) / half, np.full(len(X), -1.0)])
        return flat + raised * (lifted - flat)

    def inside(ends: Array) -> Array:
        return ends[(np.abs(ends) < 1.001).all(axis=(1, 2))]

    grid = Grid(*np.linspace(middle - half, middle + half, _MESH).T)
    cells = grid_cells(*grid)
    lifted = lifting.place(cells)
    nodes = place(cells, lifted).reshape(_MESH, _MESH, 3)
    mesh = _links(np.vstack([nodes[::_EVERY], nodes.transpose(1, 0, 2)[::_EVERY]]))
    lines = Contours(grid, lifting.plane.at(lifted).reshape(_MESH, _MESH), [0.0]).lines
    cut = np.vstack([mesh[:0], *(_links(place(line, lifting.place(line))) for line in lines)])
    return Sheet(inside(mesh), inside(cut), place(X, lifting.place(X)))


def _walls(camera: Camera, names: tuple[str, str, str]) -> list[Mark]:
    """The cube's three far walls, with each axis named beside an outer edge."""
    middles, eye = EDGES.mean(axis=1), np.sign(camera.axes[2])
    near = (middles * eye > 0).sum(axis=1)
    marks: list[Mark] = [Segments(camera.segments(EDGES[near < 2]), tone="faint")]
    for axis, name in enumerate(names):
        spots = camera.flat(middles[(middles[:, axis] == 0) & (near < 2)])
        at = spots[spots[:, int(axis < 2)].argmin()]
        side = (-1, 0) if axis == 2 else (float(np.sign(at[0])), -1)
        marks.append(Text(at, name, side, 4, tone="soft"))
    return marks


class Lift(View):
    title = N_("Lift")
    rank = 14

    def offers(self, frame: Frame) -> bool:
        return draws_on_plane(frame)

    def _maps(self, frame: Frame) -> Option:
        maps = {name: "({}, {}, {})".format(*names) for name, (_map, names) in _MAPS.items()}
        maps["height"] = _("Height f(x)")
        first = (
            "squares" if _is_square(frame.member) else "bowl" if frame.member.plane else "height"
        )
        return Option("lift", _("The map into three dimensions"), {first: maps[first]} | maps)

    def controls(self, frame: Frame, look: Look) -> list[Control]:
        return [self._maps(frame.nearest_member()), _RAISED._replace(title=_(_RAISED.title))]

    def _lifted(self, frame: Frame, look: Look) -> tuple[Array, Lifting]:
        name, data = self._maps(frame).chosen(look), frame.data
        rows = np.concatenate(
            [thinned(data.active[data.y[data.active] == k], "")[0] for k in (0, 1)]
        )
        return rows, frame.once("lifting", name, lambda: _lifting(frame, name, rows))

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        frame = frame.nearest_member()
        (rows, lifting), raised = self._lifted(frame, look), _RAISED.chosen(look)
        sheet = frame.once(
            "sheet", (lifting.names, raised), lambda: _sheet(lifting, frame.X[rows], raised)
        )
        angles = look.numbers("camera", 2)
        camera = _HOME if angles is None else Camera(*angles.tolist())
        xy, y, size = (
            camera.flat(sheet.points),
            frame.data.y[rows],
            max(4, point_size(len(rows)) - 3),
        )

        def layer(front: bool) -> list[Mark]:
            wires = sheet.mesh[camera.in_front(lifting.plane, sheet.mesh.mean(axis=1)) == front]
            shown = camera.in_front(lifting.plane, sheet.points) == front
            return [
                Segments(camera.segments(wires), tone="soft", opacity=0.3),
                *(
                    Dots(xy[shown & (y == k)], size, tone=tone)
                    for k, tone in enumerate(frame.tones)
                ),
            ]

        marks = _walls(camera, lifting.names if raised else ("x₁", "x₂", "")) + layer(False)
        if raised == 1 and len(pane := camera.flat(section(lifting.plane))):
            marks += [
                Area(pane, tone="paper", opacity=0.35),
                Area(pane, tone="second", opacity=0.18),
                Path(np.vstack([pane, pane[:1]]), tone="second", label=_("cutting plane")),
            ]
        marks += [
            Segments(camera.segments(sheet.cut), width=1.8, label=_("the cut")),
            *layer(True),
            Dots(xy[np.isin(rows, frame.focus)], size + 10, "halo", tone="accent"),
            Dots(xy[rows == asked_row(frame, look)], size + 10, "halo", tone="second"),
        ]

        def hover(at: Array, viewport: Viewport) -> Cue | None:
            return None if (k := viewport.nearest(xy, at)) is None else Cue("", rows=rows[[k]])

        def grab(start: Array, _viewport: Viewport) -> Pull:
            def pull(at: Array) -> Choose:
                turn, tilt = (np.array(camera) - 0.8 * (at - start)).tolist()
                return Choose({"camera": (turn, min(max(tilt, -math.pi / 2), math.pi / 2))})

            return pull

        bounds = -1.75, 1.75, -1.55, 1.45
        title = frame.captioned(lifting.caption)
        return [
            Chart(
                bounds,
                lambda _viewport: marks,
                None,
                title,
                equal=1,
                legend_rows=1,
                hover=hover,
                grab=grab,
                hint=_("Drag to turn."),
            )
        ]

    def plane(self, frame: Frame, look: Look) -> Draw | None:
        frame = frame.nearest_member()
        if (lifting := self._lifted(frame, look)[1]).own:
            return None

        def draw(viewport: Viewport) -> list[Mark]:
            grid = viewport.grid(160)
            values = lifting.plane.at(lifting.place(grid_cells(*grid))).reshape(160, 160)
            label = _("the cut, brought back down")
            marks = shaded(grid, values, frame.tones, width=2, label=label)
            own = outline(
                frame.member, viewport, tone="soft", dashed=True, label=_("the trained boundary")
            )
            return marks + own + sides(frame)

        return lambda viewport: frame.once("cut", (lifting.names, viewport), lambda: draw(viewport))


VIEWS = [Lift()]
