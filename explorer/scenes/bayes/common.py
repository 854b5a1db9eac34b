"""What the Bayes scenes share: the sample asked about, class ellipses, and the cost's effect."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.bayes.decision import BayesModel
from algorithms.core.arrays import Array
from algorithms.core.columns import Table, coded_as
from algorithms.core.i18n import N_, _
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport, ellipse
from explorer.scenes.marks import Contours, Dots, Mark, Path, Tone
from explorer.scenes.regions import regions
from explorer.scenes.view import Look
from explorer.scenes.workings import MOST_MARKS, point_size, predictions


class Asked(NamedTuple):
    X: Table
    caption: str
    chosen: bool
    """The user picked it."""

    @property
    def row(self) -> Array:
        return self.X.codes[0]


def asked(frame: Frame, look: Look) -> Asked:
    """The probe or the selected row, and failing those the first training row."""
    attributes, given = frame.data.attributes, look.sample(frame)
    if given is None or frame.data.features != frame.whole_data.features:
        first = frame.data.active[:1]
        how = N_("Point {row:row}") if frame.problem.on_plane else N_("Row {row:row}")
        return Asked(frame.data.table[first], frame.say(how, row=first[0]), False)
    X = Table(coded_as(given, attributes), attributes)
    if look.row is None or (look.probe is not None and frame.problem.on_plane):
        return Asked(X, _("At the probe"), True)
    return Asked(X, frame.say(N_("Row {row}"), row=look.row + 1), True)


def probe_mark(row: Array) -> Mark:
    return Dots(row[None], 15, "plus", tone="second", label=_("the point asked about"), front=True)


def class_members(frame: Frame) -> list[Mark]:
    """Rings the points of the class that the step is about, if that would not hide them."""
    if not 0 < len(rows := frame.focus) <= MOST_MARKS // 4:
        return []
    size = point_size(len(frame.problem.points)) + 5
    return [Dots(frame.X[rows], size, "ring", tone="accent", opacity=0.6, label=_("this class"))]


def mean_marks(frame: Frame, means: Array, lit: int | None = None) -> list[Mark]:
    marks: list[Mark] = []
    for k, (at, tone) in enumerate(zip(means[:, None], frame.tones, strict=False)):
        rim: Tone = "accent" if k == lit else "ink"
        marks += [
            Dots(at, 19, "hollow", tone=rim, key=f"mean rim {k}", front=True),
            Dots(at, 12, "plus", tone=tone, key=f"mean {k}", front=True),
        ]
    return marks + [Dots(means[:0], 12, "plus", label=_("class mean"))] * bool(marks)


def contour(frame: Frame, xy: Array, tone: Tone, width: float, key: str) -> list[Mark]:
    """A class's ellipse. Among many points of its own colour it goes on top, with a pale edge."""
    crowded = len(frame.problem.points) > MOST_MARKS
    edge: list[Mark] = [Path(xy, tone="paper", width=width + 2.5, key=f"{key} edge", front=True)]
    return [*edge * crowded, Path(xy, tone=tone, width=width, key=key, front=crowded)]


def ellipses(frame: Frame, k: int, mean: Array, covariance: Array, tone: Tone) -> list[Mark]:
    inner = contour(frame, ellipse(mean, covariance), tone, 1.8, f"ellipse {k}")
    return inner + contour(frame, ellipse(mean, covariance, 2), tone, 0.9, f"outer ellipse {k}")


def ellipse_key(label: str) -> Mark:
    return Path(np.empty((0, 2)), tone="soft", width=1.8, label=label)


def decision(frame: Frame, viewport: Viewport) -> list[Mark]:
    """The regions and, if there are costs, where the boundary would lie without them."""
    model: BayesModel = frame.member
    marks = list(predictions(frame, viewport))
    if model.cost is not None:
        marks += [
            replace(edge, tone="soft", width=1.5, dashed=True, label=_("with equal costs"), key="")
            for edge in regions(replace(model, cost=None), viewport, frame.tones)
            if isinstance(edge, Contours)
        ]
    return marks
