"""A slanted cut among all the angles, and the oblique tree beside the staircase it replaces."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job, to_its_end
from algorithms.trees.cart import CART
from algorithms.trees.model import Tree
from algorithms.trees.oblique import ObliqueTree
from algorithms.trees.survey import Survey
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Viewport, fit
from explorer.scenes.marks import Dots, Mark, Path, Segments
from explorer.scenes.regions import regions
from explorer.scenes.trees.common import cued, subject
from explorer.scenes.trees.plane import chord, region
from explorer.scenes.view import Chart, Cue, Look, View
from explorer.scenes.workings import point_size

_ANGLES = np.arange(0, 181, 2)
_AT_ONCE = 40_000
"""Rows times angles."""
_MOST_POINTS = 1500


def _normal(degrees: Array | float) -> Array:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]).T.round(15)


def _fan(survey: Survey, angles: Array, impurity: float) -> Job[Array]:
    """A row for each angle that allows a cut: the angle, and the least impurity."""
    gains, parts = [], min(len(angles), 1 + len(angles) * len(survey.rows) // _AT_ONCE)
    for normals in np.array_split(_normal(angles), parts):
        gains.append(survey.gains_along(normals))
        yield None
    fan = np.column_stack([angles, np.maximum(impurity - np.concatenate(gains), 0)])
    return fan[np.isfinite(fan[:, 1])]


class Angles(View):
    title = N_("Angles")
    rank = 13

    def offers(self, frame: Frame) -> bool:
        tree = frame.member
        return isinstance(tree, Tree) and tree.search.rules.slanted and tree.n_features == 2

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        tree, node = frame.member, subject(frame)
        survey = Survey.of(tree, node)
        if not (found := survey.trial(2)):
            raise Unavailable(_("Step to a node that looks for a cut to see every angle's score."))
        chosen = float(np.degrees(np.arctan2(*found.test.normal[0, ::-1])))
        key = frame.step.path, tree.nodes, node
        angles, before = np.union1d(_ANGLES, [chosen]), found.impurity
        curve = frame.slowly("fan", key, lambda: _fan(survey, angles, before))

        def draw(viewport: Viewport) -> list[Mark]:
            k = cued(look, "angle")
            return [
                Segments(
                    np.array([[0, before, 180, before]]), tone="soft", dashed=True, label=_("uncut")
                ),
                Path(curve, tone="second", width=1.5, label=_("best cut")),
                Dots(curve[curve[:, 0] % 90 == 0], 8, tone="ink", label=_("an axis")),
                Dots(curve[k or 0 :][: k is not None], 13, "ring"),
                Dots(np.array([[chosen, found.score]]), 10, tone="accent", label=_("found")),
            ]

        def hover(at: Array, _viewport: Viewport) -> Cue:
            angle = curve.item(k := int(np.abs(curve[:, 0] - at[0]).argmin()), 0)
            trial = survey.along(_normal(angle))
            assert trial is not None
            score, threshold = trial.score, trial.test.threshold.item(0)

            def line(plane: Viewport) -> list[Mark]:
                ends = chord(region(tree, node, plane), _normal(angle), threshold)
                return [Segments(ends, width=2, dashed=True, tone="second")]

            return Cue(frame.say("{angle}°:  S = {S}", angle=angle, S=score), line, ("angle", k))

        return [
            Chart(
                (-5, 185, -0.05 * before, 1.1 * before),
                draw,
                (_("angle of w, in degrees"), _("impurity S")),
                frame.say(N_("The best cut of node {number} at each angle"), number=node + 1),
                legend_rows=1,
                hover=hover if len(curve) else None,
            )
        ]


def _upright(frame: Frame) -> Job[Tree]:
    """CART with the oblique tree's settings."""
    learner = frame.training.learner
    settings = {name: getattr(learner, name) for name in learner.parameters()}
    last = yield from to_its_end(CART(**settings).replace(forced_splits=()).run_on(frame.data))
    return last.model


class Staircase(View):
    title = N_("Staircase")
    rank = 12

    def offers(self, frame: Frame) -> bool:
        return isinstance(frame.training.learner, ObliqueTree) and frame.problem.on_plane

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        upright = frame.slowly("upright", None, lambda: _upright(frame))
        stride = len(frame.X) // _MOST_POINTS + 1
        X, y = frame.X[::stride], frame.data.y[::stride]
        size = max(point_size(len(X)) - 4, 3)
        points = [Dots(X[y == k], size, tone=tone) for k, tone in enumerate(frame.tones)]

        def chart(tree: Tree, title: str, left: float) -> Chart:
            return Chart(
                fit(X, 0.04),
                lambda viewport: [*regions(tree, viewport, frame.tones), *points],
                title=frame.say(title, leaves=tree.n_leaves),
                legend_rows=1,
                place=(left, 0, 0.5, 1),
            )

        return [
            chart(upright, N_("CART: {leaves:leaves}"), 0),
            chart(frame.member, N_("Oblique: {leaves:leaves}"), 0.5),
        ]


VIEWS = [Staircase(), Angles()]
