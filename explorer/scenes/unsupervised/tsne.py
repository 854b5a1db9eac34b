"""t-SNE: the map unfolding, and one point's neighbours in the data and on the map."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.unsupervised.embedding import Embedding
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Viewport, ellipse, fit, standing
from explorer.scenes.marks import Boxes, Dots, Mark, Path, Segments
from explorer.scenes.progress import progress_chart
from explorer.scenes.rows import centrepiece
from explorer.scenes.unsupervised.scatter import by_target, load_action, pair_of, scatter_chart
from explorer.scenes.view import Action, Chart, Cue, Look, View
from explorer.scenes.workings import asked_row, picture, probe_note, spotlight

_MOST_NEIGHBOURS = 30
_STRENGTHS = (0.02, 0.15, 0.5, np.inf)
"""Links come in three weights, by their share of the strongest."""


def _subject(frame: Frame, look: Look) -> int:
    """The point whose neighbours are on show: the first, until the user picks another."""
    return asked_row(frame, look) or 0


def _similarities(frame: Frame, i: int) -> tuple[Array, Array, Array]:
    """The nearest rows, and their p and q."""

    def build() -> tuple[Array, Array, Array]:
        p, q = frame.model.similarities(i)
        rows = np.argsort(-p, kind="stable")[: min(_MOST_NEIGHBOURS, len(p) - 1)]
        return rows, p[rows], q[rows]

    return frame.once("similarities", i, build)


def _links(frame: Frame, i: int, xy: Array) -> list[Mark]:
    if frame.model.sigma is None:
        return []
    rows, p, _q = _similarities(frame, i)
    label, marks = frame.say(N_("neighbours of point {row:row} in the data"), row=i), list[Mark]()
    for level, (low, high) in enumerate(pairwise(_STRENGTHS)):
        ends = xy[rows[(p >= low * p[0]) & (p < high * p[0])]]
        marks.append(
            Segments(
                np.hstack([ends, np.broadcast_to(xy[i], ends.shape)]),
                tone="second",
                width=1 + 0.6 * level,
                opacity=0.3 + 0.3 * level,
                label=label * (level == 2),
                key=f"links {level}",
            )
        )
    return marks


@picture.register
def _picture(model: Embedding, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    if model.sigma is None:
        return []
    i = _subject(frame, look)
    rim = ellipse(frame.X[i], np.eye(2), model.sigma[i])
    marks = [
        *_links(frame, i, frame.X),
        Path(
            rim,
            tone="second",
            dashed=True,
            width=1.5,
            label=frame.say("σ{row:sub} = {sigma}", row=i, sigma=model.sigma[i]),
        ),
    ]
    return marks + (
        spotlight(frame, frame.X[frame.focus], frame.focus, _("moved furthest"))
        if len(frame.focus)
        else []
    )


@probe_note.register
def _probe_note(model: Embedding, frame: Frame, row: Array) -> str:
    return frame.say(N_("near {y} on the map"), y=model.transform(row)[0])


def _map_chart(frame: Frame, look: Look, small: bool) -> Chart:
    """The map grows a millionfold, so the view follows it."""
    xy = pair_of(frame.model.places)
    links, moved = _links(frame, _subject(frame, look), xy), list[Mark]()
    if small:
        links = [replace(link, label="") for link in links]
    elif len(frame.focus):
        moved = spotlight(frame, xy[frame.focus], frame.focus, _("moved furthest"))
    colouring = frame.once_a_run("colouring", _("point"), lambda: by_target(frame))
    return scatter_chart(
        frame,
        look,
        xy,
        colouring,
        fit(xy),
        ("y₁", "y₂"),
        _("The map"),
        lambda _v: links,
        lambda _v: moved,
        small,
    )


@centrepiece.register
def _centrepiece(model: Embedding, frame: Frame, look: Look) -> list[Chart]:
    return [_map_chart(frame, look, small=False)]


class _EmbeddingView(View):
    def offers(self, frame: Frame) -> bool:
        return isinstance(frame.model, Embedding)

    def controls(self, frame: Frame, look: Look) -> list[Action]:
        return [load_action(frame, "y")]


class Unfolding(_EmbeddingView):
    title = N_("Map", "embedding")
    rank = 10

    def offers(self, frame: Frame) -> bool:
        return super().offers(frame) and frame.problem.on_plane

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        chart = replace(_map_chart(frame, look, small=True), legend_rows=0, place=(0, 0, 0.58, 1))
        return [chart, replace(progress_chart(frame, look), place=(0.58, 0, 0.42, 1))]


class Similarities(_EmbeddingView):
    title = N_("Similarities")

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        if frame.model.sigma is None:
            raise Unavailable(_("Step forward to work out the similarities."))
        rows, p, q = _similarities(frame, i := _subject(frame, look))
        ranks = np.arange(len(rows)) + 1.0
        marks: list[Mark] = [
            Boxes(
                standing(ranks, p),
                0.55,
                width=0,
                tone="second",
                label=_("p, in the data"),
            ),
            Dots(np.column_stack([ranks, q]), 6, label=_("q, on the map"), key="q"),
        ]

        def hover(at: Array, _viewport: Viewport) -> Cue | None:
            if not 0 <= (j := round(at[0]) - 1) < len(rows):
                return None
            return Cue(
                frame.say(N_("point {row:row}: p = {p}, q = {q}"), row=rows[j], p=p[j], q=q[j]),
                rows=rows[j : j + 1],
            )

        chart = Chart(
            (0, len(rows) + 1, 0, 1.1 * max(p.max(), q.max())),
            lambda _viewport: marks,
            (_("neighbour, by rank"), _("share")),
            frame.say(N_("Point {row:row}'s neighbours"), row=i),
            whole_x=True,
            legend_rows=2,
            hover=hover,
        )
        if frame.problem.on_plane:
            return [chart]
        return [
            replace(chart, place=(0, 0, 0.55, 1)),
            replace(progress_chart(frame, look), place=(0.55, 0, 0.45, 1)),
        ]


VIEWS = [Unfolding(), Similarities()]
