"""The ``render`` command."""

import os
import re
from argparse import Namespace
from pathlib import Path

from algorithms import InputError
from algorithms.core.driver import MAX_STEPS
from algorithms.core.i18n import _
from algorithms.core.punctuation import series
from algorithms.core.wording import number
from explorer.cli.progress import note, shown
from explorer.cli.runs import described, own_up
from explorer.document.training import Training, trainings
from explorer.files.jobs import Job
from explorer.scenes.composition import offered
from explorer.scenes.frame import Frame
from explorer.system import require_display


def _train(training: Training, step: int | None) -> Job[None]:
    timeline = training.timeline
    for run in training.fellows or [training]:
        while not run.timeline.done:
            run.advance(0.1)
            yield len(run.timeline.steps) / MAX_STEPS
    if training.failure:
        raise training.failure
    if step is not None and not -len(timeline.steps) <= step <= timeline.last:
        message = _("There is no step {step}: the run goes from 0 to {last}.")
        raise InputError(message.format(step=step, last=timeline.last))


def _size(text: str | None, sides: range) -> tuple[int, int] | None:
    if text is None:
        return None
    found = re.fullmatch(r"(\d{1,5})[xX×](\d{1,5})", text)
    if not found or int(found[1]) not in sides or int(found[2]) not in sides:
        message = _("--size must be a width and a height from {low} to {high}, such as 1600x1200.")
        raise InputError(message.format(low=sides[0], high=sides[-1]))
    return int(found[1]), int(found[2])


def _one_of(option: str, value: str, choices: list[str]) -> str:
    if value not in choices:
        raise InputError(
            _("{option} must be one of: {choices}.").format(option=option, choices=series(choices))
        )
    return value


def run(options: Namespace) -> None:
    state, viewing = described(options)
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    require_display()
    from PySide6.QtWidgets import QApplication

    from explorer.ui import theme
    from explorer.ui.export import saving
    from explorer.ui.export.studio import SUBJECTS, Shot

    path, size = Path(options.output), _size(options.size, saving.SIDES)
    page = saving.require_format(path) == saving.PAGE
    if not (
        0.1 <= options.rate <= 50
        and options.first >= 0
        and (options.most is None or options.most > 0)
    ):
        raise InputError(
            _("--rate must be from 0.1 to 50, --first 0 or more, and --most 1 or more.")
        )
    training = trainings(state, None)[state.slot]
    shown(_("Training"), _train(training, options.step))
    step = viewing.step if options.step is None else options.step % len(training.timeline.steps)
    viewing = viewing._replace(step=step)
    if options.view:
        frame = Frame(training, min(training.timeline.last, MAX_STEPS if step is None else step))
        viewing = viewing._replace(
            view=_one_of("--view", options.view.lower(), [view.name for view in offered(frame)])
        )
    usual = (
        "plane"
        if (training.problem.on_plane and not (page or options.view)) or state.others
        else "both"
    )
    subject = _one_of("--show", options.show or usual, list(SUBJECTS))

    application = QApplication.instance() or QApplication(["ml-explorer"])
    shot = Shot(training, viewing, subject, size, theme.DARK if options.dark else theme.LIGHT)
    last = None if options.step is None else step
    span = saving.Span(options.first, last, options.level, options.most, options.rate)
    drawn, count = shown(_("Drawing"), saving.export(path, shot, span))
    application.processEvents()
    own_up(training.problem)
    if drawn < count:
        message = _("Drew {shown} of the {count} steps, evenly spread. Ask for more with --most.")
        note(message.format(shown=number(drawn), count=number(count)))
