"""Opening, typing in, keeping and exporting, through the window."""

import base64
import csv
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtTest import QTest

from algorithms import CART, SVM, Perceptron
from explorer.document.dataset import Part
from explorer.ui import autosave, dialogs, preferences
from tests.explorer.user import LEFT
from tests.files.samples import HEADER, ROWS, cells, written
from tests.support import LI_HANG, clouds


@pytest.fixture
def melons(tmp_path):
    (path := tmp_path / "西瓜.csv").write_text(written(), encoding="utf-8")
    return path


def test_a_table_is_previewed_opened_and_recast(user, melons):
    user.keys("Ctrl+O")
    user.name_file(melons)
    preview = user.dialog
    assert preview.summary.text() == "6 rows  ·  5 columns  ·  2 rows with missing cells"
    user.pick(preview.roles.across, "width")
    user.answer("Open")
    assert (user.plane.chart.axes, cells(user.points.dataset)) == (("width", "length"), ROWS)
    assert {"bad", "good"} <= set(user.plane.legend)
    assert user.window.stage.hint.aside == "1 row with missing cells left out"
    assert user.window.learner_panel.standardise.isChecked()
    user.pick(user.window.data_panel.roles.target, "width")
    assert (user.learner.task, user.plane.chart.axes) == ("regression", ("length", "width"))
    assert preferences.recent() == [melons]


def test_dropping_and_pasting_and_settling_a_doubt(user, melons):
    (given := QMimeData()).setUrls([QUrl.fromLocalFile(str(melons))])
    user.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, given, LEFT, Qt.KeyboardModifier.NoModifier)
    )
    user.answer("Open")
    assert [column.name for column in user.points.dataset.columns] == HEADER
    QGuiApplication.clipboard().setText("a\tb\tc\n1,234\t1\tu\n5,678\t2\tv\n")
    user.keys("Ctrl+V")
    user.answer("It marks decimals")
    user.answer("Open")
    assert user.points.xy.tolist() == [[1.234, 1], [5.678, 2]]
    user.keys("Ctrl+Z")
    assert cells(user.points.dataset) == ROWS


def test_a_bad_file_leaves_the_open_work_alone(user, tmp_path):
    user.click((0, 0))
    state = user.window.session.state
    for name, cause in (("a.mlexp", "damaged"), ("a.csv", "two columns")):
        (tmp_path / name).write_text("{")
        user.window.opener.open(tmp_path / name)
        assert (cause in user.notice, user.dialog, user.window.session.state) == (True, None, state)


def type_cells(user, *texts):
    for text in texts:
        QTest.keyClicks(user.window.drawer.table.grid, text[0])
        QTest.keyClicks(user.window.focusWidget(), text[1:])
        QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Tab)
        user.settle()


def test_an_exercise_is_typed_in_from_nothing(user):
    user.keys("Ctrl+Shift+N")
    type_cells(user, "3", "3", "yes", "4", "3", "yes", "1", "1", "no")
    assert cells(user.points.dataset) == [[3, 3, "yes"], [4, 3, "yes"], [1, 1, "no"]]
    user.window.drawer.table.grid.configure(2)
    user.dialog.values.setPlainText("no\nyes\nmaybe")
    user.answer("OK")
    assert user.points.dataset.target.values == ("no", "yes", "maybe")
    assert (user.step.model.coef.tolist(), user.step.model.intercept) == ([1, 1], -3)
    assert user.plane.view.holds(user.points.xy).all()
    type_cells(user, "tall")
    assert "Row 4, column “attribute 1”: “tall” is not a number" in user.notice


def test_codes_become_categories_and_no_value_in_use_can_be_dropped(open_window):
    user = open_window(CART(), [[1, 0.5], [2, 1.5], [3, 0.5]], [0, 1, 0])
    user.keys("T")
    header = user.window.drawer.table.grid.horizontalHeader()
    QTest.mouseClick(
        header.viewport(),
        LEFT,
        pos=QPoint(30, 10),
    )
    user.pick(user.dialog.kind, "ordered categories")
    user.dialog.values.setPlainText("3\n1")
    user.answer("OK")
    assert user.dialog.error.text() == "“2” cannot be left out, because row 2 has it."
    user.dialog.values.setPlainText("3\n2\n1\n0")
    user.answer("OK")
    column = user.points.dataset.columns[0]
    assert (column.values, column.ordered, column.cells.tolist()) == ((3, 2, 1, 0), True, [2, 1, 0])
    assert user.centre[0].isVisible()


def test_the_table_and_the_plane_share_selection_and_edits(open_window):
    user = open_window(Perceptron(), *LI_HANG)
    user.keys("T", "V")
    table = user.window.drawer.table
    user.click((4, 3))
    assert table.grid.rows.tolist() == [1]
    user.pick(table.parts, "test")
    assert user.points.dataset.part.tolist() == [Part.TRAINING, Part.TEST, Part.TRAINING]
    QTest.mouseClick(
        table.grid.viewport(), LEFT, pos=table.grid.visualRect(table.table.index(2, 0)).center()
    )
    assert user.plane.selection.tolist() == [2]
    QGuiApplication.clipboard().setText("0\t0.5\t-1\n2\t0\t-1\n")
    user.keys("Ctrl+V")
    assert user.points.xy[2:].tolist() == [[0, 0.5], [2, 0]]
    user.keys("Del")
    assert user.points.placed.tolist() == [True, True, False, True]


def test_reopening_shows_the_same_frame(open_window, tmp_path):
    user = open_window(SVM(), *clouds(0))
    user.enter("test_percent", 30)
    user.window.seek(7)
    user.open_tab("ROC")
    user.pick(user.control("part"), "Test points")
    user.scroll((0, 0), 2)
    user.keys("Right", "Ctrl+S")
    user.name_file(tmp_path / "work v1.2")
    other = open_window()
    other.window.opener.open(tmp_path / "work v1.2.mlexp")
    other.settle()
    assert other.window.windowTitle() == "work v1.2.mlexp – ML Explorer"
    assert other.window.presenter.viewing == user.window.presenter.viewing
    for first, second in zip(
        [user.window.explanation, *user.charts],
        [other.window.explanation, *other.charts],
        strict=True,
    ):
        assert first.grab().toImage() == second.grab().toImage()
    assert other.plane.view == pytest.approx(user.plane.view)


def test_unsaved_work_is_asked_about(user, tmp_path):
    user.choose_learner("cart")
    assert not user.window.keeper.unsaved
    user.click((0, 0))
    user.keys("Ctrl+N")
    user.answer("Cancel")
    user.window.windowHandle().close()
    assert (len(user.points), user.window.isVisible()) == (41, True)
    user.answer("Save")
    user.name_file(tmp_path / "a.mlexp")
    assert ((tmp_path / "a.mlexp").exists(), user.window.isVisible()) == (True, False)


def test_work_is_recovered_after_a_kill(open_window):
    code = """
import os, explorer
from PySide6.QtTest import QTest
from explorer.ui import autosave
autosave._DELAY = 0
windows = [explorer.show(block=False) for _ in range(2)]
for x, window in enumerate(windows):
    window.move_point(0, x, 9)
while not all(window.keeper.autosave.path.exists() for window in windows):
    QTest.qWait(10)
assert autosave.abandoned() == []
os._exit(7)
"""
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2]).returncode == 7
    )
    users = [open_window(), open_window()]
    for user in users:
        user.window.opener.offer_recovery()
        user.answer("Recover")
        assert user.window.keeper.unsaved
    assert sorted(user.points.xy[0].tolist() for user in users) == [[0, 9], [1, 9]]
    assert autosave.abandoned() == []


def test_the_layout_is_remembered(open_window):
    user = open_window()
    user.keys("T")
    user.window.splitter.setSizes([300, 560, 500])
    sizes = user.window.splitter.sizes()
    user.window.close()
    again = open_window().window
    assert again.drawer.table.isVisible()
    assert again.splitter.sizes()[0] == sizes[0]


def test_a_picture_is_copied_or_saved_at_the_chosen_size(user, tmp_path):
    user.keys("Ctrl+C")
    assert QGuiApplication.clipboard().image().size().toTuple() == (1440, 1200)
    user.keys("Ctrl+E")
    user.pick(user.dialog.subject, "All three")
    user.dialog.across.setValue(1000)
    user.answer("Save…")
    user.name_file(tmp_path / "a")
    assert Image.open(tmp_path / "a.png").size == (1000, 1400)


def test_a_film_shows_progress_and_can_be_cancelled(user, tmp_path, monkeypatch):
    monkeypatch.setattr(dialogs, "_PATIENCE", 0)
    monkeypatch.setattr(dialogs, "_SLICE", 0)
    (tmp_path / "a.mp4").write_text("old")
    from explorer.ui.export.saving import Span, export

    job = export(tmp_path / "a.mp4", user.window.exporter._shot("plane"), Span())
    dialogs.run(user.window, "", job, pytest.fail, pytest.fail)
    while user.dialog.bar.value() <= 0:
        QTest.qWait(1)
    user.answer("Cancel")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text, self.sources = [], "", []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_worked_solution_and_the_log_keep_labels_as_text(open_window, tmp_path):
    name = '=1+1 <script>alert("x")</script> &'
    user = open_window(CART(), LI_HANG[0], [name, name, "b"])
    user.window.commands["solution"].trigger()
    user.answer("Save…")
    user.name_file(tmp_path / "a.html")
    page = Page((tmp_path / "a.html").read_text("utf-8"))
    assert (page.tags.count("section"), "script" in page.tags) == (len(user.window.steps), False)
    assert all(
        step.explain(user.window.session.training.problem.names).text in page.text
        for step in user.window.steps
    )
    drawings = [
        ElementTree.fromstring(base64.b64decode(re.sub("^data:.*?,", "", s))) for s in page.sources
    ]
    assert any("<script>" in (element.text or "") for element in drawings[-1].iter())
    assert sum(element.text == "2" for element in drawings[-1].iter()) >= 2
    assert not any(
        element.tag.endswith("script") for drawing in drawings for element in drawing.iter()
    )

    user.window.commands["log"].trigger()
    user.name_file(tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["kind"] for row in rows] == [step.kind for step in user.window.steps]
    assert not any(cell.startswith("=") for row in rows for cell in row.values())


def test_copy_as_python_gives_the_same_model(user):
    user.window.commands["script"].trigger()
    exec(QGuiApplication.clipboard().text(), names := {})
    assert np.array_equal(names["model"].coef, user.step.model.coef)
