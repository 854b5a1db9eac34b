"""Opening, saving, exporting and editing large data. They have no rival."""

import tempfile
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from algorithms import LogisticRegression
from explorer.files import documents, spreadsheets, tables
from explorer.files.choices import Choices
from explorer.files.jobs import finished
from explorer.ui.export.saving import Span, export
from tests.benchmarks.common import Cell, figure, timed
from tests.benchmarks.data import dataset
from tests.benchmarks.window import opened


def _spray(window):
    """A stroke of ten puffs, with a frame after each."""
    plane, viewport = window.plane, window.plane.viewport()
    window.use_tool("spray")
    places = [plane.area.center().toPoint() + QPoint(10 * k, 0) for k in range(10)]
    QTest.mousePress(viewport, Qt.MouseButton.LeftButton, pos=places[0])
    for place in places[1:]:
        window.presenter.flush()
        QTest.mouseMove(viewport, place)
    QTest.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=places[-1])


def _jobs(window, folder):
    state, viewing, shot = (
        window.session.state,
        window.presenter.viewing,
        window.exporter._shot("plane"),
    )
    table, document = folder / "a.csv", folder / "a.mlexp"

    def edit(change):
        change()
        window.presenter.flush()

    return {
        "export the table": lambda: finished(spreadsheets.save_table(table, state.dataset)),
        "read it": lambda: finished(tables.read_table(table, Choices())),
        "save a document": lambda: finished(documents.save(document, state, viewing)),
        "open it": lambda: finished(documents.load(document)),
        "export an SVG": lambda: finished(export(folder / "a.svg", shot, Span())),
        "export a GIF": lambda: finished(export(folder / "a.gif", shot, Span())),
        "add a point and paint": lambda: edit(
            lambda: window.plane.change(state.points.added([[0, 0]], 0))
        ),
        "spray ten puffs, painting each": lambda: edit(lambda: _spray(window)),
        "undo and paint": lambda: edit(window.session.undo),
    }


def files(seed, only):
    """Files and edits, in seconds"""
    for count in (200, 2000, 20_000, 100_000, 1_000_000):
        with (
            tempfile.TemporaryDirectory() as folder,
            opened(LogisticRegression(), *dataset("moons", count, seed)) as window,
        ):
            window.finish()
            for name, job in _jobs(window, Path(folder)).items():
                yield Cell(name, f"{count:,}", figure(timed(job)))
