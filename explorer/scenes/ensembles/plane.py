"""Ensembles on the plane: weights as sizes, a member against the whole, and the vote."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.ensembles.members import Awaiting
from algorithms.ensembles.model import (
    Bagged,
    BoostedClassifier,
    Ensemble,
    Vote,
    WeightedVote,
)
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Contours, Dots, Field, Grid, Mark, Tone
from explorer.scenes.regions import BOUNDARY_WIDTH, outline, regions, sample, top_two
from explorer.scenes.trees.plane import margins, poles
from explorer.scenes.view import Look
from explorer.scenes.workings import (
    Appearance,
    appearance,
    picture,
    point_size,
    predictions,
    probe_note,
    surroundings,
    thinned,
    weighted_sizes,
)

_FAINT_CURVES = 12


def inside(frame: Frame) -> bool:
    """Whether the step is one of a member's own. The ensemble may itself be a member."""
    return any(isinstance(wrapper.assemble, Awaiting) for wrapper in frame.step.wrappers)


def weights_of(frame: Frame) -> Array | None:
    """What the step's member is trained on, or the next will be."""
    given = frame.data.weights if frame.step.path else None
    return given if inside(frame) else frame.detail.get("weights", given)


@appearance.register
def _appearance(model: Ensemble, frame: Frame) -> Appearance:
    absent = _("out of bag") if isinstance(model, Bagged) else _("not in this round")
    return Appearance(weights_of(frame), absent)


def vote_regions(model: Ensemble, viewport: Viewport, tones: Sequence[Tone]) -> list[Mark]:
    """Shaded by how far the winner leads, so that the vote is seen to smooth out."""
    if not model.size:
        return []
    grid, lead = sample(model, viewport)
    if isinstance(model, WeightedVote):
        lead = lead / (max(lead.max(), -lead.min()) or 1)
    elif isinstance(model, BoostedClassifier) and lead.ndim == 2:
        lead = np.tanh(lead / 2)
    if lead.ndim == 2:
        return [
            Field(grid, lead, tones, depth=1.7, key="vote"),
            Contours(grid, lead, [0.0], width=BOUNDARY_WIDTH, label=_("boundary")),
        ]
    scores = np.ascontiguousarray(np.moveaxis(lead, -1, 0))
    slots, best, second = top_two(scores, -np.inf)
    margin = best - second
    if isinstance(model, BoostedClassifier):  # between the probabilities, to a shade's precision
        scores -= best
        margin = -np.expm1(-margin) / np.exp(scores, dtype=np.float32).sum(axis=0)
    return [Field(grid, 0.15 + 0.85 * margin, tones, slots, 1.7), *_borders(grid, slots)]


def _borders(grid: Grid, slots: Array) -> Iterator[Mark]:
    """Round each class's region, which is traced only within the box that holds it."""
    for slot in np.flatnonzero(np.bincount(slots.ravel())):
        own = slots == slot
        held = (np.flatnonzero(own.any(axis=axis)) for axis in (0, 1))
        across, up = (slice(max(k[0] - 1, 0), k[-1] + 2) for k in held)
        box = Grid(grid.xs[across], grid.ys[up])
        yield Contours(box, own[up, across] * 1.0, [0.5], width=1.5, label=_("boundary"))


regions.register(Vote, vote_regions)
regions.register(BoostedClassifier, vote_regions)
regions.register(WeightedVote, vote_regions)


def correction(frame: Frame, tree: Any, grid: Grid, number: int, depth: float) -> Field:
    """A regression member, shaded by which way it pulls the prediction."""
    middle = frame.model.roster.start if isinstance(frame.model, Bagged) else 0
    values = tree.surface(*grid) - middle
    tones = poles(frame, number)
    return Field(grid, values / (np.abs(values).max() or 1), tones, depth=depth, key="regions")


def mistakes(frame: Frame) -> list[Mark]:
    """Rings round the step's focus, each wide enough for its point's weight."""
    rows, label = thinned(frame.focus, _("the member's mistakes"))
    if not len(rows) or (weights := weights_of(frame)) is None:
        return []
    sizes = weighted_sizes(weights, point_size(len(frame.problem.points)))[rows]
    return [Dots(frame.places(rows), sizes + 7, "ring", tone="accent", label=label, key="mistakes")]


def size_legend(frame: Frame) -> list[Mark]:
    weights = weights_of(frame)
    if weights is None or weights.min() == weights.max():
        return []
    label = _("area: times drawn") if isinstance(frame.model, Bagged) else _("area: weight")
    return [Dots(np.empty((0, 2)), 12, "disc", tone="soft", label=label)]


def newest(frame: Frame) -> Any:
    """The member that a step of the ensemble's own is about, once it has been trained."""
    if frame.step.kind in ("vote", "alpha", "reweight"):
        return frame.member.terms[-1].model
    return Frame(frame.training, frame.index - 1).member if frame.step.kind == "error" else None


def _picture(model: Ensemble, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    marks = list(predictions(frame, viewport))
    if frame.problem.points.curve:
        marks[:0] = [
            mark
            for term in model.terms[-_FAINT_CURVES:]
            for mark in outline(
                term.model, viewport, tone="soft", opacity=0.3, label=_("latest members")
            )
        ]
    if (member := newest(frame)) is not None:
        style = {"tone": "accent", "width": 1.2, "opacity": 0.8, "label": _("newest member")}
        marks += outline(member, viewport, **style)
    return marks + (mistakes(frame) if isinstance(model, WeightedVote) else [])


picture.register(Bagged, _picture)
picture.register(WeightedVote, _picture)


def so_far(model: Ensemble, frame: Frame, viewport: Viewport) -> list[Mark]:
    """The ensemble's edge, behind the member in training."""
    style = {"tone": "second", "width": 1.5, "label": _("ensemble so far")}
    return frame.once_a_run(
        "so far", (model.size, viewport), lambda: outline(model, viewport, **style)
    )


@surroundings.register
def _surroundings(model: Ensemble, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    behind = so_far(model, frame, viewport) if inside(frame) and model.size else []
    return behind + size_legend(frame) + margins(frame, viewport)


@probe_note.register
def _votes(model: Vote, frame: Frame, row: Array) -> str:
    if not model.size:
        return _("no member has voted yet")
    return frame.say(
        N_("{label:class}, by {votes} of {total:votes}"),
        label=model.predict(row)[0],
        votes=round(model.predict_proba(row).max() * model.size),
        total=model.size,
    )
