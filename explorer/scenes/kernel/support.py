"""What the pictures and views of the SVM and SVR share."""

import numpy as np

from algorithms import Learner
from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.i18n import _
from algorithms.core.jobs import Job, to_its_end
from algorithms.core.step import Step
from algorithms.kernel.duality import Conditions
from algorithms.kernel.model import KernelModel, SupportModel
from algorithms.kernel.svm import SVM
from explorer.scenes.frame import Frame
from explorer.scenes.marks import Dots, Mark, Segments, Style, Tone
from explorer.scenes.view import MemberView
from explorer.scenes.workings import MOST_MARKS, point_size, spotlight, thinned

_AT_ONCE = 3_000_000
"""Kernel values that can be worked out within a frame."""


class KernelView(MemberView):
    shows = KernelModel


def draws_on_plane(frame: Frame) -> bool:
    """The member is an SVM of the plane's own two coordinates."""
    frame = frame.nearest_member()
    whole = isinstance(frame.member, SupportModel) and frame.member.n_features == 2
    return whole and frame.problem.on_plane and isinstance(frame.learner, SVM)


def conditions(frame: Frame) -> Conditions:
    """Of the frame's member."""
    model, X = frame.member, frame.X
    parts = 1 if model.plane else 1 + len(X) * len(model.support) // _AT_ONCE

    def work() -> Job[Conditions]:
        scores = []
        for part in np.array_split(X, parts):
            scores.append(model._output(part))
            if parts > 1:
                yield
        return Conditions(model, np.concatenate(scores))

    return frame.slowly("conditions", frame.index, work)


def trained(learner: Learner, data: Data) -> Job[Step]:
    """The last step of a run that a view makes for itself, for ``Frame.slowly``."""
    return (yield from to_its_end(learner.run_on(data)))


def slack_lines(ends: Array, label: str = "") -> list[Mark]:
    if not 0 < len(ends) <= MOST_MARKS:
        return []
    return [
        Segments(
            ends,
            tone="second",
            opacity=0.7 if len(ends) <= 20 else 0.3,
            label=label or _("slack ξ"),
        )
    ]


def rings(model: KernelModel, frame: Frame) -> list[Mark]:
    least, alpha = point_size(len(frame.problem.points)), np.abs(model.alpha)

    def some(rows: Array, style: Style, tone: Tone, label: str) -> list[Mark]:
        rows, label = thinned(rows, label)
        sizes = least + 4 + 1.2 * least * np.sqrt(alpha[rows] / alpha.max())
        return [Dots(frame.places(rows), sizes, style, tone=tone, label=label)] if len(rows) else []

    bound = some(model.support[model.bound], "ring", "second", _("bound support vector, α = C"))
    return bound + some(
        model.support[~model.bound], "double", "ink", _("free support vector, sized by α")
    )


def pair(frame: Frame) -> list[Mark]:
    if "i" not in frame.values:
        return []
    ends = frame.places(frame.focus)
    link = Segments(ends.reshape(1, 4), tone="accent", width=1.5, key="pair")
    return [link, *spotlight(frame, ends, frame.focus, _("the pair"))]
