"""What must hold of a window, whatever has been done to it."""

import gc
import re
import sys
import traceback
import warnings
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QLineEdit, QTableView

from explorer.document.training import trainings
from explorer.files import documents
from explorer.files.jobs import finished
from explorer.scenes.composition import compose, offered
from explorer.scenes.frame import Frame
from explorer.scenes.general.compare import _STOPPED
from explorer.scenes.marks import Mark
from explorer.scenes.plane import plane_chart
from tests.explorer.test_every_view import on_screen

_LONGEST = 3000
"""Steps. Longer runs would take most of the time to repeat."""


@contextmanager
def faults_collected():
    """Into a list: what event handlers raise, what the window reports, and Qt's warnings."""
    faults = []

    def from_qt(_level, _context, message):
        if "This plugin does not support" not in message:
            faults.append(Warning(message))

    previous = qInstallMessageHandler(from_qt)
    with (
        patch.object(sys, "excepthook", lambda _kind, failure, _trace: faults.append(failure)),
        patch.object(traceback, "print_exception", faults.append),
        warnings.catch_warnings(action="error", category=RuntimeWarning),
    ):
        try:
            yield faults
        finally:
            qInstallMessageHandler(previous)


def assert_no_nan(user):
    texts = on_screen(user) + [box.placeholderText() for box in user.window.findChildren(QLineEdit)]
    texts += [canvas.toolTip() for canvas in user.canvases]
    for table in (grid.model() for grid in user.window.findChildren(QTableView)):
        rows, columns = min(table.rowCount(), 12), min(table.columnCount(), 12)
        texts += [str(table.index(*cell).data()) for cell in np.ndindex(rows, columns)]
    assert not (found := re.findall(r".{0,40}\b(?:nan|inf)\b", "\n".join(texts))), found[0]


def assert_alike(ours, theirs, where):
    """Marks, and whatever they are made of."""
    if isinstance(ours, Mark):
        assert type(ours) is type(theirs), f"{where}: {type(ours)} is not {type(theirs)}"
        for name in (field.name for field in fields(ours)):
            part = f"{where} {type(ours).__name__}.{name}"
            assert_alike(getattr(ours, name), getattr(theirs, name), part)
    elif isinstance(ours, list | tuple):
        assert len(ours) == len(theirs), f"{where}: {len(ours)} items, not {len(theirs)}"
        for one, other in zip(ours, theirs, strict=True):
            assert_alike(one, other, where)
    elif np.asarray(ours).dtype.kind == "f":
        assert np.shape(ours) == np.shape(theirs), f"{where}: another shape"
        assert np.allclose(ours, theirs, 1e-6, 1e-9, equal_nan=True), f"{where}: other numbers"
    else:
        assert np.array_equal(ours, theirs), f"{where}: {ours!r:.80} is not {theirs!r:.80}"


def content(frame):
    step, problem, model = frame.told, frame.problem, frame.step.model
    predicts = hasattr(model, "predict") and problem.task != "projection"
    return (
        step.explain(problem.names),
        step.focus,
        list(step.values.items()),
        list(step.detail.items()),
        model.predict(problem.inputs(problem.rows[:200])) if predicts else (),
    )


def assert_as_a_fresh_run(user):
    """Of the document as it would be saved. Returns how much could be compared."""
    window, presenter = user.window, user.window.presenter
    frame, timeline = presenter.frame, window.session.training.timeline
    if frame is None or frame.told.phase.interrupts or frame.index > _LONGEST:
        return "nothing"
    assert frame.training is window.session.training
    state = finished(documents.loads(documents.dumps(user.state, presenter.viewing), "")).state
    runs = trainings(state, timeline.wanted)
    whole = window.linked.source is offered and all(
        t.timeline.done and t.timeline.last < _LONGEST and not t.timeline.steps[-1].phase.interrupts
        for t in window.session.trainings
        if t.timeline.steps
    )
    fresh = runs[state.slot]
    while fresh.timeline.last < frame.index and not fresh.timeline.done:
        fresh.advance(0.001)
    assert_alike(content(frame), content(Frame(fresh, frame.index)), "the step")
    if not (whole and window.session.done) or presenter.composition.pending:
        return "step"
    for run, shown in zip(runs, window.session.trainings, strict=True):
        run.advance()
        run.timeline.wanted = shown.timeline.wanted
    return _assert_same_marks(user, Frame(fresh, frame.index))


def _assert_same_marks(user, frame):
    window, shown = user.window, user.window.presenter.composition
    for _attempt in range(10):
        fresh = compose(
            frame.training,
            frame,
            window.linked.view,
            shown.look,
            lambda run: run.timeline.seek(shown.look.secondary),
        )
        if not fresh.pending:
            break
    else:
        return "step"
    view = window.linked.view and window.linked.view.name
    if shown.look.options.get(f"run {view}") is False or (
        view == "significance" and shown.look.options.get(_STOPPED)
    ):
        return "step"  # the results of stopped work are not saved
    assert fresh.message == shown.message, f"{view}: {shown.message} is not {fresh.message}"
    pairs = [*zip(user.charts, fresh.linked, strict=False)]
    pairs += zip(user.centre, fresh.stage, strict=False)
    if not user.plane.isHidden():
        bounds = user.plane.view[:4]
        plane = plane_chart(frame.training, frame, fresh.look, fresh.instead, bounds, {})
        pairs.append((user.plane, plane))
    for canvas, chart in pairs:
        where = f"{view}, {type(canvas).__name__}"
        assert_alike(canvas.chart.title, chart.title, where)
        assert_alike(canvas.marks, chart.draw(canvas.view), where)
    return "marks"


def census(window):
    gc.unfreeze()
    gc.collect()
    status, things = Path("/proc/self/status"), gc.get_objects()
    resident = re.search(r"VmRSS:\s*(\d+)", status.read_text()) if status.exists() else None
    return {
        "MB": resident and int(resident[1]) // 1000,
        "allocations": sys.getallocatedblocks(),
        "objects": len(things),
        "windows": sum(type(thing) is type(window) for thing in things),
        "widgets": len(QApplication.allWidgets()),
        "timers": len(window.findChildren(QTimer)),
    }
