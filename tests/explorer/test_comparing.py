import numpy as np
import pytest

from algorithms import CART, PCA, SVM
from explorer.document.built_in import DATA_SETS
from explorer.document.state import State
from explorer.document.training import trainings
from explorer.scenes.comparison import run_name
from explorer.scenes.marks import flatten
from explorer.ui.export.stills import svg
from explorer.ui.export.studio import Studio
from tests.support import clouds


@pytest.fixture
def pair(open_window):
    user = open_window(SVM(kernel="linear"), *clouds(0))
    user.push("pin")
    user.enter("C", 0.01)
    return user


def runs(user):
    return user.window.session.trainings


def test_a_pinned_run_keeps_its_settings_and_edits_reach_both(pair):
    first = pair.window.stage.panes.panes[0]
    assert first.name.accessibleName() == "A  SVM, C = 1"
    pair.click((0.5, 0.5), canvas=first.mirror)
    assert pair.points.xy[-1] == pytest.approx((0.5, 0.5), abs=0.05)
    for run, C in zip(runs(pair), (1, 0.01), strict=True):
        expected = SVM(kernel="linear", C=C).fit(pair.points.xy, pair.points.label)
        assert np.array_equal(run.timeline.steps[-1].model.coef, expected.coef)


def test_zoom_and_probe_are_linked(pair):
    mirror, before = pair.window.stage.panes.panes[0].mirror, pair.plane.view
    pair.scroll((0, 0), 2, canvas=mirror)
    assert mirror.view == pair.plane.view != before
    pair.keys("P")
    pair.click((1, 1))
    notes = [
        next(m.text for m in flatten(c.overlay) if hasattr(m, "text")) for c in (mirror, pair.plane)
    ]
    for run, note in zip(runs(pair), notes, strict=True):
        score = run.timeline.steps[-1].model.decision_function([pair.plane.pinned])[0]
        assert float(note.rpartition("= ")[2].replace("−", "-")) == pytest.approx(score, rel=1e-3)


def test_runs_step_together_or_alone(pair):
    pair.keys("Home", "Right", "Right")
    assert [run.timeline.index for run in runs(pair)] == [2, 2]
    pair.window.commands["together"].trigger()
    kept = list(runs(pair))
    pair.push(pair.window.stage.panes.panes[0].name)
    pair.keys("Right")
    assert ([run.timeline.index for run in runs(pair)], pair.learner.C, runs(pair)) == (
        [3, 2],
        1,
        kept,
    )


def test_at_most_four_and_removal_undoes(pair):
    pair.keys("C", "C", "C")
    assert len(runs(pair)) == 4
    pair.push(pair.window.stage.panes.panes[0].close)
    assert [run.learner.C for run in runs(pair)] == [0.01] * 3
    pair.keys("Ctrl+Z")
    assert runs(pair)[0].learner.C == 1
    pair.keys("Shift+C")
    assert (len(runs(pair)), pair.plane.width()) == (1, pair.window.stage.width())


def test_a_comparison_saves_and_exports(pair, open_window, tmp_path):
    pair.window.keeper.save_to(tmp_path / "a.mlexp")
    other = open_window()
    other.window.opener.open(tmp_path / "a.mlexp")
    other.settle()
    assert other.window.session.state.runs == pair.window.session.state.runs
    with Studio(other.window.exporter._shot("plane")) as studio:
        picture = svg(studio, studio.index).decode()
    assert "A  SVM, C = 1" in picture
    assert "B  SVM, C = 0.01" in picture


def test_trees_on_a_wide_table_compare_as_diagrams(open_window):
    user = open_window(CART(), *clouds(0, features=4, apart=0.5))
    user.push("pin")
    user.enter("max_depth", 1)
    pinned, active = user.window.stage.panes.panes[0].board.canvases[0], user.centre[0]
    assert "2 leaves" in active.chart.title
    assert "leaves" in pinned.chart.title != active.chart.title


def test_new_data_standardises_all_the_runs_or_none():
    state = State.opening(SVM()).pinned().with_source(DATA_SETS["penguins"])
    assert [run.standardise for run in state.runs] == [True, True]


def test_pinned_runs_share_their_columns_or_say_that_they_cannot():
    state = State.opening(SVM()).with_source(DATA_SETS["penguins"]).but(standardise=False)
    compared = trainings(state.pinned().with_learner(CART()), None)
    assert [run.problem.features for run in compared] == [[1, 2], [1, 2]]
    wide = state.with_dataset(state.dataset.but(wide=True))
    compared = trainings(wide.pinned().with_learner(CART()), None)
    assert list(map(run_name, compared)) == ["A  SVM", "B  CART, 6 columns"]


def test_projections_compare_as_maps(open_window):
    user = open_window(PCA(), *clouds(0, features=4))
    alone = user.centre[0].chart.title
    user.push("pin")
    pinned = user.window.stage.panes.panes[0].board.canvases[0]
    assert pinned.chart.title == user.centre[0].chart.title == alone != ""
