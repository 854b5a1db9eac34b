"""A penalty as a shape that the contours of the error must touch."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job
from algorithms.core.punctuation import labelled
from algorithms.linear.objective import weight_names
from algorithms.regression.coordinates import Bowl
from algorithms.regression.lasso import Lasso
from algorithms.regression.model import Fit
from algorithms.regression.ridge import Ridge
from algorithms.regression.squares import Squares
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Viewport, circle, ellipse, fit
from explorer.scenes.marks import Area, Arrow, Dots, Group, Mark, Path
from explorer.scenes.progress import ghost
from explorer.scenes.regression.plane import term_names
from explorer.scenes.tables import clipped
from explorer.scenes.view import Chart, Cue, Look, Option, View

_TAIL = 40
_MOST_CHOICES = 40


class Penalty(NamedTuple):
    bowl: Bowl
    unit: tuple[float, float]
    """The two strengths at α = 1."""
    best: Array


def is_penalised(frame: Frame) -> bool:
    return isinstance(frame.learner, Ridge | Lasso) and isinstance(frame.member, Fit)


def penalty_of(frame: Frame) -> Penalty:
    def work() -> Job[Penalty]:
        learner = frame.learner
        assert isinstance(learner, Ridge | Lasso)
        squares = yield from Squares.of(frame.data, frame.member.basis)
        l1, l2 = learner.strengths(squares.total)
        bowl = Bowl(squares, learner.alpha * l1, learner.alpha * l2)
        return Penalty(bowl, (l1, l2), bowl.best())

    return frame.slowly("penalty", frame.step.path, work)


def _trail(frame: Frame) -> Array:
    """w at the steps so far: the last few one by one, and earlier ones thinned."""
    steps = frame.timeline.steps

    def sample() -> tuple[Array, Array]:
        places = frame.scored("loss")
        return np.array(places), np.array([steps[k].detail["weights"] for k in places])

    places, path = frame.once_a_run("trail of w", frame.step.path, sample)
    first, known = (
        max(frame.member_span()[0], frame.index - _TAIL),
        dict(zip(places.tolist(), path, strict=True)),
    )
    recent = [
        known[k] if k in known else steps[k].detail["weights"] for k in range(first, frame.index)
    ]
    return np.vstack([path[places < first], *recent, frame.member.weights])[:, :-1]


def _shape(unit: tuple[float, float], through: Array) -> Array:
    """Where the penalty is what it is at ``through``."""
    (l1, l2), rays = unit, circle()
    level = l1 * np.abs(through).sum() + l2 * through @ through / 2
    if not level:
        return 0 * rays
    slope = l1 * np.abs(rays).sum(axis=1, keepdims=True)
    return rays * (2 * level / (slope + np.sqrt(slope**2 + 2 * l2 * level)))


def _asking(frame: Frame, bowl: Bowl, w: Array) -> Cue:
    text = N_("w = {w}\nerror {error} + penalty {penalty} = {loss}")
    said = frame.say(text, w=w, error=bowl.error(w), penalty=bowl.penalty(w), loss=bowl.loss(w))
    return Cue(said, ghost(bowl.squares.fit_of(w)))


def _one_weight(frame: Frame, penalty: Penalty) -> Chart:
    """With one weight there is room to draw the heights themselves."""
    bowl, best, now = penalty.bowl, penalty.best, frame.member.coef
    free = bowl.squares.solve().coef
    reach = abs(free[0]) or bowl.spread / bowl.lengths[0]
    ws = np.union1d(free[0] / 2 + reach * np.linspace(-1.1, 1.1, 81), [0])[:, None]
    errors, penalties = bowl.error(ws), bowl.penalty(ws)
    marks: list[Mark] = [
        Path(np.column_stack([ws, errors]), tone=0, width=1.5, label=_("error")),
        Path(np.column_stack([ws, penalties]), tone="second", width=1.5, label=_("penalty")),
        Path(np.column_stack([ws, errors + penalties]), width=2.2, label=_("their sum J")),
        Dots(
            np.array([[free[0], bowl.error(free)]]), 11, "cross", tone=0, label=_("least squares")
        ),
        Dots(np.array([[best[0], bowl.loss(best)]]), 15, "ring", label=_("minimum")),
        Dots(np.array([[now[0], bowl.loss(now)]]), 9, tone="accent", label=_("this step"), key="w"),
    ]
    top = 1.1 * float(errors.max()) or 1.0
    return Chart(
        (ws[0, 0], ws[-1, 0], -0.04 * top, top),
        lambda viewport: [viewport.upright(0), *marks],
        ("w", "J"),
        frame.captioned(_("With the best b for each w")),
        hint=_("Raise the degree to see two weights."),
        legend_rows=2,
        hover=lambda at, _viewport: _asking(frame, bowl, at[:1]),
    )


def _two_weights(frame: Frame, penalty: Penalty, pair: list[int]) -> Chart:
    bowl, best = penalty.bowl, penalty.best
    if not np.trace(gram := bowl.gram[np.ix_(pair, pair)]):
        raise Unavailable(_("These features are constant, so no weights fit better than others."))
    spread = np.linalg.inv(
        gram + 1e-10 * np.diag(np.where(gram.diagonal(), gram.diagonal(), np.trace(gram)))
    )
    centre = best[pair] + spread @ (bowl.moment - bowl.gram @ best)[pair]
    touching, step = (
        float(np.sqrt(max(v @ gram @ v, 0))) for v in (best[pair] - centre, centre / 4)
    )
    shape, (l1, l2) = _shape(penalty.unit, best[pair]), penalty.unit
    name = _("equal penalty") if l1 and l2 else "||w||₁ ≤ t" if l1 else "||w|| ≤ t"

    def ground() -> Group:
        marks: list[Mark] = [
            Area(shape, tone="second", opacity=0.16),
            *(Path(ellipse(centre, spread, k * step), tone=0, opacity=0.35) for k in range(1, 9)),
            Path(ellipse(centre, spread, touching), tone=0, width=1.8, label=_("equal error")),
            Path(shape, tone="second", width=1.8, label=name),
            Dots(centre[None], 11, "cross", tone=0, label=_("least squares")),
            Dots(best[pair][None], 15, "ring", label=_("minimum")),
        ]
        return Group(marks, still=True)

    marks: list[Mark] = [frame.once_a_run("constraint", (frame.step.path, *pair), ground)]
    path = _trail(frame)[:, pair]
    if getattr(frame.learner, "solver", "") != "normal":
        marks.append(Path(path, width=1.3, label=_("path")))
    if len(path) > 1 and (path[-1] != path[-2]).any():
        marks.append(Arrow(path[-2], path[-1], tone="accent", width=2.2))
    marks.append(Dots(path[-1:], 8, tone="accent", label=_("this step"), key="w"))

    def hover(at: Array, _viewport: Viewport) -> Cue:
        w = best.copy()
        w[pair] = at
        return _asking(frame, bowl, w)

    names, title = (
        weight_names(len(best)),
        _("The other weights are held at their best") * (len(best) > 2),
    )
    return Chart(
        fit(np.vstack([shape, best[pair], 1.15 * centre]), 0.06),
        lambda viewport: [viewport.level(), viewport.upright(0), *marks],
        (names[pair[0]], names[pair[1]]),
        frame.captioned(title),
        equal=1,
        legend_rows=2,
        zoomable=True,
        hover=hover,
    )


class Constraint(View):
    title = N_("Constraint")
    rank = 10

    def offers(self, frame: Frame) -> bool:
        return is_penalised(frame)

    def controls(self, frame: Frame, look: Look) -> list[Option]:
        if (count := frame.member.basis.count) <= 2:
            return []
        terms = zip(weight_names(count), term_names(frame, _MOST_CHOICES), strict=False)
        names = {j: labelled(w, clipped(term, 90)) for j, (w, term) in enumerate(terms)}
        across = Option("across", _("Horizontal axis"), names)
        others = {j: name for j, name in names.items() if j != across.chosen(look)}
        return [across, Option("up", _("Vertical axis"), others)]

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        penalty = penalty_of(frame)
        if len(penalty.best) == 1:
            return [_one_weight(frame, penalty)]
        pair = [option.chosen(look) for option in self.controls(frame, look)]
        return [_two_weights(frame, penalty, pair or [0, 1])]


VIEWS = [Constraint()]
