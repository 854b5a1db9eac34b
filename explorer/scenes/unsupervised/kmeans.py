"""k-means on the plane: Voronoi cells, the centres and their trails."""

from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.wording import subscript
from algorithms.unsupervised.clusters import Clusters, squared_distances
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport, fit
from explorer.scenes.marks import Arrow, Cells, Dots, Mark, Path, Segments, Text, Tone
from explorer.scenes.regions import outline
from explorer.scenes.rows import centrepiece
from explorer.scenes.unsupervised.scatter import Colouring, pair_of, scatter_chart
from explorer.scenes.view import Chart, Look
from explorer.scenes.workings import (
    MOST_MARKS,
    Appearance,
    appearance,
    picture,
    point_size,
    probe_note,
    spotlight,
    thinned,
)

_MOST_NAMED = 8
_MOST_TRAILED = 400
"""Of rounds times centres. Trails lose their oldest part beyond it."""


def cluster_name(j: int) -> str:
    return _("cluster {number}").format(number=j + 1)


@appearance.register
def _appearance(model: Clusters, frame: Frame) -> Appearance:
    names = [cluster_name(j) if j < _MOST_NAMED else "" for j in range(len(model.centers))]
    return Appearance(groups=model.labels, names=names)


def _cells(centres: Array, viewport: Viewport) -> Cells:
    """The nearest centre has the highest c·x − ½‖c‖². Of equal ones, the first has the cell."""
    own = np.sort(np.unique(centres, axis=0, return_index=True)[1])
    normals = centres[own] - viewport.centre
    offsets = -np.square(normals).sum(axis=1) / 2
    label = _("edge of a Voronoi cell") * (len(own) > 1)
    return Cells(normals, offsets, viewport.centre, own.tolist(), True, label=label, key="cells")


def _centres(model: Clusters, frame: Frame) -> list[Mark]:
    centres, marks = pair_of(model.centers), list[Mark]()
    stops = [
        pair_of(earlier.centers) for earlier in model.rounds()[-_MOST_TRAILED // len(centres) :]
    ]
    stops += [centres] * (frame.step.kind == "relocate")
    if len(stops) > 1:
        marks.append(Path(centres[:0], tone="soft", width=2, dashed=True, label=_("trail")))
        for j, trail in enumerate(np.stack(stops, axis=1)):
            tone: Tone = (
                j if len(frame.X) <= MOST_MARKS else "ink"
            )  # a crowd would hide its own colour
            marks += [
                Path(trail, tone=tone, width=2, dashed=True, front=True),
                Dots(trail[:-1], 5, front=True),
            ]
    if frame.step.kind in ("move", "relocate"):
        moves = zip(pair_of(frame.detail["previous"]), centres, strict=True)
        marks += [
            Arrow(old, new, tone="accent", width=2.5, label=_("move"), front=True)
            for old, new in moves
            if (old != new).any()
        ]
    marks.append(Dots(centres, 23, "hollow", label=_("centre"), key="centres", front=True))
    for j, centre in enumerate(centres):
        marks += [
            Dots(centre[None], 14, tone=j, key=f"centre {j}", front=True),
            Text(
                centre,
                "μ" + subscript(j + 1),
                (1, -1),
                9,
                boxed=True,
                bold=True,
                key=f"name {j}",
                front=True,
            ),
        ]
    return marks


def _odds(model: Clusters, frame: Frame) -> list[Mark]:
    """How likely each point was to be drawn, as the area of a disc."""
    rows, label = thinned(frame.data.active, _("chance of being drawn, ∝ D²"))
    odds = np.min(
        [squared_distances(frame.X[rows].T, centre) for centre in model.centers[:-1]], axis=0
    )
    sizes = 3.2 * point_size(len(frame.X)) * np.sqrt(odds / (odds.max() or 1))
    return [Dots(pair_of(frame.X[rows]), sizes, "disc", tone="second", label=label)]


def _beneath(model: Clusters, frame: Frame) -> list[Mark]:
    if frame.step.kind == "seed":
        return _odds(model, frame)
    if model.inertia is None or len(frame.X) > MOST_MARKS:
        return []
    ends = np.hstack([pair_of(frame.X), pair_of(model.centers)[model.labels]])
    return [Segments(ends, tone="soft", opacity=0.4, label=_("point to its centre"), key="spokes")]


def _focus(frame: Frame) -> list[Mark]:
    rows, kind = frame.focus, frame.step.kind
    if kind == "assign" and frame.values["round"] == 1:
        rows = rows[:1]
    if not len(rows) or frame.member.inertia is None:
        return []
    rows, label = thinned(
        rows,
        _("this point")
        if kind == "assign" and len(rows) < len(frame.focus)
        else _("changed cluster"),
    )
    return spotlight(frame, pair_of(frame.X[rows]), rows, label)


@picture.register
def _picture(model: Clusters, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    marks = frame.once(
        "picture", None, lambda: _beneath(model, frame) + _focus(frame) + _centres(model, frame)
    )
    return [_cells(model.centers, viewport), *marks]


@outline.register
def _outline(model: Clusters, viewport: Viewport, **style: Any) -> list[Mark]:
    return [Dots(model.centers, 23, "double", tone=style.get("tone", "ink"))]


@probe_note.register
def _probe_note(model: Clusters, frame: Frame, row: Array) -> str:
    distances = model.transform(row)[0]
    return frame.say(
        N_("nearest centre {j}, at {distance}"),
        j=int(distances.argmin()) + 1,
        distance=distances.min(),
    )


@centrepiece.register
def _centrepiece(model: Clusters, frame: Frame, look: Look) -> list[Chart]:
    """Two of the features. Cells cannot be drawn, because the others count too."""
    names, xy, features = frame.problem.names, pair_of(frame.X), frame.data.features
    groups = _appearance(model, frame).names
    colouring = Colouring(model.labels, [*range(len(groups)), "soft"], [*groups, _("point")])
    title = frame.say(N_("The first two of {count} features"), count=features) * (features > 2)
    axes = names.feature(0), names.feature(1) if features > 1 else ""
    under, over = _beneath(model, frame), _focus(frame) + _centres(model, frame)
    bounds = frame.once_a_run("bounds", None, lambda: fit(xy))
    return [
        scatter_chart(
            frame, look, xy, colouring, bounds, axes, title, lambda _v: under, lambda _v: over
        )
    ]
