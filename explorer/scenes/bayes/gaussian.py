"""Gaussian Bayes: each class's ellipse on the plane, and its numbers in a table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from algorithms.bayes.gaussian import GaussianModel
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.punctuation import labelled
from algorithms.core.wording import number
from explorer.scenes.bayes.common import class_members, decision, ellipse_key, ellipses, mean_marks
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Mark, Tone
from explorer.scenes.tables import Cell, Row, table_chart
from explorer.scenes.view import Chart, Cue, Look, MemberView
from explorer.scenes.workings import picture

_MOST_COLUMNS = 30


class Block(NamedTuple):
    """A matrix with a row for each feature. ``None`` is not worked out yet."""

    heading: str
    mean: Array | None
    matrix: Array | None
    tone: Tone = "soft"
    lit: bool = False
    rows: Array | None = None


def matrices_chart(frame: Frame, blocks: Sequence[Block], symbol: str, title: str) -> Chart:
    """A cell's tint is the correlation's strength."""
    features = frame.data.features
    names = [frame.problem.names.feature(k) for k in range(features)]
    shown, heads = min(features, _MOST_COLUMNS), names
    if features > 2:  # their names would make the columns too wide
        heads = [f"#{k + 1}" for k in range(features)]
        names = [f"{head} {name}" for head, name in zip(heads, names, strict=True)]

    def correlation(matrix: Array, i: int, j: int) -> float:
        return float(matrix[i, j] / (np.sqrt(matrix[i, i] * matrix[j, j]) or np.inf))

    def row(index: int) -> Row:
        block, i = blocks[index // (features + 1)], index % (features + 1) - 1
        if i < 0:
            return Row([block.heading], "accent" if block.lit else None, heading=True)
        cells = [Cell(names[i], "soft"), Cell("–" if block.mean is None else number(block.mean[i]))]
        if (matrix := block.matrix) is None:
            return Row(cells + [Cell("–", "soft")] * shown)
        tints = (0.02 + 0.22 * abs(correlation(matrix, i, j)) for j in range(shown))
        return Row(
            cells
            + [Cell(number(v), block.tone, fill=t) for v, t in zip(matrix[i], tints, strict=False)]
        )

    def hover(index: int, column: int) -> Cue:
        block, i, j = blocks[index // (features + 1)], index % (features + 1) - 1, column - 2
        if block.matrix is None or min(i, j) < 0:
            return Cue("", rows=block.rows)
        if i == j:
            return Cue(frame.say(N_("the spread of {i:feature}"), i=i), rows=block.rows)
        said = N_("{i:feature} with {j:feature}: correlation {r}")
        return Cue(frame.say(said, i=i, j=j, r=correlation(block.matrix, i, j)), rows=block.rows)

    return table_chart(
        ["", "μ", *(labelled(symbol, head) for head in heads[:shown])],
        len(blocks) * (features + 1),
        row,
        title=frame.captioned(title),
        follow=next(
            (k * (features + 1) + min(features, 4) for k, b in enumerate(blocks) if b.lit), None
        ),
        hover=hover,
    )


def _means_known(frame: Frame) -> int:
    return len(frame.member.gaussians) + (frame.step.kind == "mean")


@picture.register
def _picture(model: GaussianModel, frame: Frame, look: Look, viewport: Viewport) -> list[Mark]:
    def build() -> list[Mark]:
        marks, current = decision(frame, viewport) * model.complete, frame.values.get("position")
        for k, (gaussian, tone) in enumerate(zip(model.gaussians, frame.tones, strict=False)):
            lit = k == current or frame.step.kind == "pool"
            marks += ellipses(
                frame, k, gaussian.mean, gaussian.covariance, "accent" if lit else tone
            )
        marks += [ellipse_key(_("1 and 2 standard deviations"))] * bool(model.gaussians)
        means = model.centers[: _means_known(frame)]
        if frame.step.kind == "mean":
            return marks + class_members(frame) + mean_marks(frame, means, current)
        return marks + mean_marks(frame, means)

    return frame.once("picture", viewport, build)


class Gaussians(MemberView):
    title = N_("Gaussians")
    rank = 10
    shows = GaussianModel

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        frame = frame.nearest_member()
        model: GaussianModel = frame.member
        moments, known, blocks = model.moments, _means_known(frame), []
        for k, tone in enumerate(frame.tones):
            name = frame.class_name(k)
            said = frame.say(N_("{name}, prior {prior}"), name=name, prior=moments.priors[k])
            blocks.append(
                Block(
                    said if k < known else name,
                    moments.means[k] if k < known else None,
                    model.gaussians[k].covariance if k < len(model.gaussians) else None,
                    tone,
                    k == frame.values.get("position"),
                    moments.rows[k],
                )
            )
        return [matrices_chart(frame, blocks, "Σ", _("Means and covariances"))]


VIEWS = [Gaussians()]
