"""Chooses the steps and the writer for a file."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from algorithms import InputError
from algorithms.core.i18n import _
from explorer.document.timeline import Timeline
from explorer.files import solution
from explorer.files.disk import replacing
from explorer.files.jobs import Job
from explorer.ui.drawing import formula
from explorer.ui.export import stills
from explorer.ui.export.studio import Shot, Studio

STILLS, FILMS, PAGE = tuple(stills.FORMATS), (".gif", ".mp4"), ".html"
SIDES = range(200, 8001)
"""The widths and heights that can be asked for."""
_USUAL = {".gif": 200, ".mp4": 600, PAGE: 60}
"""A run of more steps is sampled evenly, unless the user asks for more."""


class Span(NamedTuple):
    """Which steps go into a film or a page."""

    first: int = 0
    last: int | None = None
    level: int = 99
    most: int | None = None
    rate: float = 2
    """Steps a second."""

    def steps(self, timeline: Timeline) -> list[int]:
        last = timeline.last if self.last is None else min(self.last, timeline.last)
        if self.first > last:
            message = _("There is no step {first} to start from; the range ends at step {last}.")
            raise InputError(message.format(first=self.first, last=last))
        return sorted({self.first, *timeline.at_level(self.level, self.first, last), last})

    def sample(self, timeline: Timeline, suffix: str) -> list[int]:
        steps = self.steps(timeline)
        count = min(len(steps), self.most or _USUAL[suffix])
        return [steps[k] for k in np.linspace(len(steps) - 1, 0, count).round().astype(int)[::-1]]


def _formula(latex: str) -> bytes:
    return formula.svg(latex.replace(r" \\ ", r"\quad ")) if latex else b""


def _save_page(path: Path, studio: Studio, indices: list[int]) -> Job[None]:
    problem = studio.training.problem
    pseudocode = studio.scene(indices[0])[2].pseudocode
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", errors="replace") as page:
        page.write(solution.opening(problem, _formula(problem.learner.objective), pseudocode))
        for done, index in enumerate(indices, 1):
            step = studio.timeline.steps[index]
            said, figure = step.explain(problem.names), stills.svg(studio, index)
            worked = solution.Worked(
                index, _(step.phase.action), said, step.formula, _formula(step.formula), figure
            )
            page.write(solution.section(worked))
            yield done / len(indices)
        page.write(solution.CLOSING)


def require_format(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in (*STILLS, *FILMS, PAGE):
        message = _("The name “{file}” must end in one of: {endings}.")
        raise InputError(message.format(file=path.name, endings=" ".join((*STILLS, *FILMS, PAGE))))
    return suffix


def export(path: Path, shot: Shot, span: Span) -> Job[tuple[int, int]]:
    """Returns how many steps were drawn, and how many the span has."""
    suffix = require_format(path)
    with Studio(shot._replace(patience=0)) as studio:
        while studio.scene(studio.index)[1].pending:  # so that the wait can be cancelled
            yield 0
    with Studio(shot, captioned=suffix in FILMS) as studio:
        if suffix in STILLS:
            stills.save_still(path, studio)
            return 1, 1
        indices = span.sample(studio.timeline, suffix)
        if suffix == PAGE:
            yield from _save_page(path, studio, indices)
        else:
            from explorer.ui.export.films import save_film

            yield from save_film(path, studio, indices, span.rate)
        return len(indices), len(span.steps(studio.timeline))
