"""Everything naive Bayes has estimated, as a small chart for the priors and one an attribute."""

import math
from typing import NamedTuple

import numpy as np

from algorithms.bayes.naive_model import Bells, Counts, Estimate, NaiveModel
from algorithms.bayes.naive_steps import fraction
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.punctuation import labelled
from algorithms.core.wording import number
from explorer.scenes.bayes.common import asked
from explorer.scenes.bayes.naive import bell, ceiling, estimated, filled, grounded
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Boxes, Dots, Inset, Mark, Segments, Text, Tone
from explorer.scenes.tables import clipped
from explorer.scenes.view import Chart, Cue, Look, MemberView, Page

_CAPTION, _TICKS, _PAD = 20, 18, 7
_MOST_VALUES = 24


class _Box(NamedTuple):
    """Where a small chart is plotted, in the page's pixels."""

    left: float
    right: float
    bottom: float
    top: float

    def x(self, share: float) -> float:
        return self.left + share * (self.right - self.left)

    def tick(
        self, share: float, text: str, room: float, tone: Tone = "soft", side: float = 0
    ) -> Text:
        text = clipped(text, room / 0.8)
        return Text(
            (self.x(share), self.bottom), text, (side, -1), 1, scale=0.85, tone=tone, loose=True
        )


def _span(bells: Bells) -> tuple[float, float]:
    reach = 3 * np.sqrt(bells.variances)
    low, high = float((bells.means - reach).min()), float((bells.means + reach).max())
    return low, max(high, low + 1e-9 * abs(low))


class _Sheet:
    """Panel 0 is the priors, and panel i + 1 is attribute i."""

    def __init__(self, frame: Frame, look: Look) -> None:
        self.frame, self.known, self.count = frame, estimated(frame), frame.data.features + 1
        self.columns = 2
        self.height = 120 if self.count <= 4 else 92
        sample = asked(frame, look)
        self.sample = sample.row if sample.chosen else np.full(self.count - 1, np.nan)
        self.position = frame.values.get("position")
        self.current = None if self.position is None else frame.values.get("feature", -1) + 1
        self.priors = frame.detail.get("priors", frame.member.priors)

    def box(self, panel: int, viewport: Viewport) -> _Box:
        (row, column), width = divmod(panel, self.columns), (viewport.width - 10) / self.columns
        left, top = column * width, -row * self.height
        return _Box(left + _PAD, left + width - _PAD, top - self.height + _TICKS, top - _CAPTION)

    def draw(self, viewport: Viewport) -> list[Mark]:
        first, last = int(-viewport.y1 // self.height), math.ceil(-viewport.y0 / self.height)
        panels = range(max(first, 0) * self.columns, min(last * self.columns, self.count))
        return [mark for panel in panels for mark in self._panel(panel, self.box(panel, viewport))]

    def _panel(self, panel: int, box: _Box) -> list[Mark]:
        name = self.frame.problem.names.feature(panel - 1) if panel else _("prior")
        tone: Tone = "accent" if panel == self.current else "ink"
        reached = panel <= len(self.known)
        caption = clipped(name, box.right - box.left)
        marks: list[Mark] = [
            Text(
                (box.left, box.top),
                caption,
                (1, 1),
                bold=True,
                scale=0.92,
                tone=tone if reached else "faint",
                loose=True,
            ),
            Segments(np.array([[box.left, box.bottom, box.right, box.bottom]]), tone="faint"),
        ]
        if not panel:
            return marks + self._priors(box)
        if not reached:
            return marks
        estimate, classes = self.known[panel - 1]
        lit = self.position if panel == self.current else None
        if isinstance(estimate, Counts):
            return marks + self._counts(estimate, classes, panel - 1, lit, box)
        return marks + self._bells(estimate, classes, self.sample[panel - 1], lit, box)

    def _bar(
        self, box: _Box, left: float, right: float, share: float, k: int, lit: bool
    ) -> list[Mark]:
        top = box.bottom + share * (box.top - box.bottom - 12)
        corners = np.array([[box.x(left), box.x(right) - 1, box.bottom, top]])
        marks: list[Mark] = [Boxes(corners, 0.8, width=0, tone=self.frame.tones[k])]
        room, at = corners[0, 1] - corners[0, 0], (corners[0, :2].mean(), top)
        if lit and share:
            marks.append(Boxes(corners, tone="accent", width=1.5))
        if room >= 21 or not share:
            text = number(share, 3) if room > 40 or not share else f"{share + 1e-9:.2f}"
            tone: Tone = "soft" if share else "accent"
            marks.append(
                Text(at, text, (0, 1), 0, bold=not share, scale=0.75, tone=tone, loose=True)
            )
        return marks

    def _priors(self, box: _Box) -> list[Mark]:
        count, marks = len(self.priors), list[Mark]()
        shown = count if self.current != 0 or self.position is None else self.position + 1
        room = (box.right - box.left) / count
        for k in range(count):
            if room > 24:
                marks.append(box.tick((k + 0.5) / count, self.frame.class_name(k), room - 2))
            if k < shown and self.frame.step.kind != "start":
                lit = self.current == 0 and k == self.position
                marks += self._bar(
                    box, (k + 0.2) / count, (k + 0.8) / count, self.priors[k], k, lit
                )
        return marks

    def _counts(
        self, counts: Counts, classes: int, column: int, lit: int | None, box: _Box
    ) -> list[Mark]:
        names = self.frame.data.attributes[column].values[:_MOST_VALUES]
        shares, room, marks = counts.shares, (box.right - box.left) / len(names), list[Mark]()
        for v, name in enumerate(names):
            edges = (v + np.linspace(0.1, 0.9, len(shares) + 1)) / len(names)
            if chosen := v == self.sample[column]:
                band = np.array([[box.x(v / len(names)), box.x((v + 1) / len(names)), *box[2:]]])
                marks.append(Boxes(band, 0.13, width=0, tone="second"))
            for k in range(classes):
                marks += self._bar(box, edges[k], edges[k + 1], shares[k, v], k, k == lit)
            if room > 18:
                marks.append(
                    box.tick(
                        (v + 0.5) / len(names), str(name), room, "second" if chosen else "soft"
                    )
                )
        return marks

    def _bells(
        self, bells: Bells, classes: int, value: float, lit: int | None, box: _Box
    ) -> list[Mark]:
        if not bells.floor:
            return [box.tick(0.5, _("constant: left out"), box.right - box.left)]
        (low, high), top, inner = _span(bells), 1.08 * ceiling(bells), list[Mark]()
        for k, tone in enumerate(self.frame.tones[:classes]):
            inner += filled(grounded(bell(bells, k, low, high)), tone, k == lit, "")
        if low <= value <= high:
            inner.append(Segments(np.array([[value, 0, value, top]]), tone="second"))
            for height, tone in zip(
                np.exp(bells.logs(np.array([value])))[:classes, 0], self.frame.tones, strict=False
            ):
                inner.append(Dots(np.array([[value, height]]), 7, tone=tone))
        ends = [box.tick(0, number(low, 3), 90, side=1), box.tick(1, number(high, 3), 90, side=-1)]
        return [Inset(box, (low, high, 0, top), inner), *ends]

    def hover(self, at: Array, viewport: Viewport) -> Cue | None:
        column = int(np.clip(at[0] * self.columns // (viewport.width - 10), 0, self.columns - 1))
        panel, data = int(-at[1] // self.height) * self.columns + column, self.frame.data
        box = self.box(panel, viewport)
        across = (at[0] - box.left) / (box.right - box.left)
        if not (0 <= panel <= len(self.known) and 0 <= across < 1):
            return None
        if panel:
            return self._about(*self.known[panel - 1], panel - 1, across)
        k = int(across * len(self.priors))
        text = f"P({self.frame.class_name(k)}) = {number(self.priors[k])}"
        return Cue(text, rows=data.active[data.y[data.active] == k])

    def _about(self, estimate: Estimate, classes: int, column: int, across: float) -> Cue | None:
        frame, data = self.frame, self.frame.data
        if isinstance(estimate, Bells):
            lines = (
                labelled(
                    frame.class_name(k), f"μ = {number(mean)}, σ = {number(math.sqrt(variance))}"
                )
                for k, mean, variance in zip(
                    range(min(classes, 8)), estimate.means, estimate.variances, strict=False
                )
            )
            return Cue("\n".join(lines))
        names = data.attributes[column].values[:_MOST_VALUES]
        place, within = divmod(across * len(names), 1)
        v, k = int(place), math.floor((within - 0.1) / 0.8 * len(estimate.counts))
        if not 0 <= k < classes:
            return None
        share = f"{fraction(estimate, k, v)} = {number(estimate.shares[k, v])}"
        rows = np.flatnonzero((data.y == k) & (data.X[:, column] == v) & (data.weights > 0))
        return Cue(f"P({names[v]} | {frame.class_name(k)}) = {share}", rows=rows)


class NaiveEstimates(MemberView):
    title = N_("Estimates")
    rank = 10
    shows = NaiveModel

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        sheet = _Sheet(frame.nearest_member(), look)
        depth = None if sheet.current is None else sheet.current // sheet.columns * sheet.height
        follow = None if depth is None else (depth, depth + sheet.height)
        page = Page(300, math.ceil(sheet.count / sheet.columns) * sheet.height, follow)
        title = sheet.frame.captioned(_("Nothing is counted yet") * (frame.index == 0))
        return [Chart(page, sheet.draw, title=title, hover=sheet.hover)]


VIEWS = [NaiveEstimates()]
