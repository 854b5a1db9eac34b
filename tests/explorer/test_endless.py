"""A run without end stops at the history's limit, and says so wherever it is watched."""

from itertools import islice

import pytest
from PySide6.QtGui import QGuiApplication

from algorithms import ConvergenceWarning, Perceptron
from algorithms.core import driver
from explorer.cli.main import main
from explorer.scenes.wishes import Choose
from explorer.ui.export.saving import Span, export
from tests.support import clouds

XOR = [[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]
ENDLESS = Perceptron(max_iter=10**9)
FULL = "Stopped after 199 steps because the history is full"


@pytest.fixture(autouse=True)
def short_history(monkeypatch):
    monkeypatch.setattr(driver, "MAX_STEPS", 200)


def test_in_python():
    with pytest.warns(ConvergenceWarning, match=FULL):
        ENDLESS.fit(*XOR)


def test_in_the_window(open_window):
    window = open_window(ENDLESS, *XOR).window
    assert (len(window.steps), window.transport.stop.isVisible()) == (200, False)
    assert window.explanation.sentence.startswith(FULL)


def test_on_the_command_line(tmp_path, capsys):
    (table := tmp_path / "xor.csv").write_text("a,b,c\n0,0,no\n1,1,no\n0,1,yes\n1,0,yes\n")
    main(["trace", "perceptron", str(table), "--set", "max_iter=1000000000"])
    assert FULL in capsys.readouterr().out.splitlines()[-1]


def test_a_view_that_works_for_ever_holds_up_neither_a_copy_nor_an_export(open_window, tmp_path):
    user = open_window(Perceptron(max_iter=1), *clouds(3, 30))
    window, session = user.window, user.window.session
    session.edit(session.state.but(learner=ENDLESS))
    window.seek(3)
    window.linked.choose(next(view for view in window.linked.views if view.name == "biasvariance"))
    window.presenter.obey(Choose({"run biasvariance": True}))
    window.presenter.flush(patient=False)
    window.commands["copy linked"].trigger()
    assert not QGuiApplication.clipboard().image().isNull()
    job = export(tmp_path / "out.png", window.exporter._shot("linked"), Span())
    assert list(islice(job, 2)) == [0, 0]
    assert window.presenter.composition.pending
    job.close()
