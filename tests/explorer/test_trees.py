"""The trees' views, worked with the mouse."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from algorithms import CART
from explorer.scenes.marks import Crowd, Text, flatten
from explorer.scenes.trees.diagram import layout_of
from explorer.ui.drawing.marks import PALE
from tests.support import clouds


def seek(user, kind, nth=0):
    user.window.seek([k for k, step in enumerate(user.window.steps) if step.kind == kind][nth])


def labels(canvas):
    return [text.text for m in flatten(canvas.marks) if isinstance(m, Crowd) for text in m.texts]


def lines(canvas):
    """A table's rows on show, each as its texts."""
    rows = {}
    for mark in flatten(canvas.marks):
        if isinstance(mark, Text):
            rows.setdefault(mark.at[1], []).append(mark.text)
    return list(rows.values())


def click_on(user, canvas, start):
    at = next(
        m.at for m in flatten(canvas.marks) if isinstance(m, Text) and m.text.startswith(start)
    )
    user.click((at[0] + 3, at[1]), canvas=canvas)


def wait(user, qtbot):
    qtbot.waitUntil(lambda: user.settle() or any(c.isVisible() for c in user.charts))


def test_the_tree_sweeps_cuts_and_lights_the_probes_path(user):
    user.choose_learner("cart")
    user.choose_data("Watermelon 3.0α")
    user.pick(user.editor("criterion").menu, "Entropy")
    assert user.shows((0.7, 0.42), 1, PALE)
    assert user.shows((0.3, 0.42), 0, PALE)
    user.hover((0.45, 0.18))
    assert user.window.stage.readout.text.endswith("good, by 1 of 1 in node 8")
    assert len(user.mark("the probe's path", user.charts[0]).xy) == 5

    user.hover(leaf := layout_of(user.window.presenter.frame).xy[3], user.charts[0])
    assert "no other class" in user.window.presenter.cue.text
    user.click(leaf, canvas=user.charts[0])
    assert (user.step.kind, user.step.values["node"]) == ("leaf", 3)

    seek(user, "sweep")
    assert user.mark("threshold").ends[0, [0, 2]] == pytest.approx(0.3815)
    assert len(user.mark("impurity").xy) == 16
    seek(user, "split")
    assert "sugar ≤ 0.126" in user.window.explanation.sentence
    assert user.mark("best cut").ends[0, [1, 3]] == pytest.approx(0.126)

    user.open_tab("Impurity")
    user.click((0.2045, 0.5), canvas=user.charts[0])
    assert user.window.steps[-1].model.threshold[0] == pytest.approx(0.2045)


def test_a_sweep_moves_the_threshold_along_its_axis(open_window, qtbot):
    user, seen = open_window(CART(), *clouds(0)), []
    seek(user, "node")
    user.window.player.eased.connect(
        lambda: seen.extend(mark.ends[0, 0] for mark in user.marks("threshold"))
    )
    user.window.player.step(1)
    qtbot.waitUntil(lambda: not user.window.player.easing)
    assert len(set(seen)) > 3
    assert seen[0] < seen[2]


def test_a_tree_of_a_hundred_leaves_shows_every_leaf_apart(open_window):
    user = open_window(CART(), *clouds(0, 330, apart=0.3))
    tree, diagram = user.step.model, user.charts[0]
    assert 100 <= tree.n_leaves <= 140
    (crowd,) = (mark for mark in diagram.marks if isinstance(mark, Crowd))
    pixels = crowd.avoid / diagram.view.pixel
    apart = np.linalg.norm(pixels[:, None] - pixels, axis=2) + 99 * np.eye(len(pixels))
    assert len(pixels) == tree.n_leaves
    assert apart.min() >= 5


def test_a_tree_thousands_deep_draws_only_what_is_in_view(open_window):
    x = np.arange(2100.0)
    user = open_window(CART(), np.column_stack([x, x]), x.astype(int) % 2)
    assert user.step.values["depth"] == 2099
    seek(user, "split", -1)
    assert user.charts[0].view.holds(user.mark("node", user.charts[0]).xy[-1])
    assert 0 < len(labels(user.charts[0])) < 80
    assert not user.trouble


def test_the_table_shows_the_books_scores_and_takes_another_split(user):
    user.load_example("zhou-4.4")
    assert {"texture", "clear", "good (5)", "good (0)"} <= set(labels(user.charts[0]))
    seek(user, "sweep")
    rows, scores = user.centre[:2]
    assert ["Node 1, if color = dark:  4 × good, 2 × bad"] in lines(rows)
    assert ["color", "0.9975", "0.8894", "0.1081", "1.5799", "0.0684", "0.4275"] in lines(scores)

    click_on(user, scores, "color")
    assert ["color = dark: Ent = −4/6 log₂(4/6) − 2/6 log₂(2/6) = 0.9183"] in lines(scores)
    click_on(user, scores, "▸")
    assert user.window.steps[-1].model.feature[0] == 0
    user.open_tab("Scores")
    user.push(user.control("unforce"))
    user.window.finish()
    user.open_tab("Rules")
    user.push(user.control("copy"))
    assert QApplication.clipboard().text().endswith("\nIF texture = blurry THEN bad")


def test_post_pruning_lists_the_books_verdicts(user):
    user.load_example("zhou-4.7")
    user.open_tab("Pruning")
    assert [line[1:] for line in lines(user.charts[0])[:5]] == [
        ["texture", "3/7 = 42.9%", "4/7 = 57.1%", "prune"],
        ["color", "4/7 = 57.1%", "4/7 = 57.1%", "keep"],
        ["color", "4/7 = 57.1%", "5/7 = 71.4%", "prune"],
        ["root", "5/7 = 71.4%", "5/7 = 71.4%", "keep"],
        ["navel", "5/7 = 71.4%", "3/7 = 42.9%", "keep"],
    ]
    click_on(user, user.charts[0], "texture")
    assert "from 42.9% to 57.1%" in user.window.explanation.sentence


@pytest.mark.parametrize(
    ("name", "leaves"),
    {"4.5": 11, "4.6": 3, "4.8": 5, "4.9": 14, "4.10": 5, "id-bias": 17}.items(),
)
def test_an_example_grows_the_books_tree(user, name, leaves):
    user.load_example(f"zhou-{name}")
    assert f"{leaves} leaves" in user.window.explanation.sentence


def test_a_row_that_lacks_a_value_flows_down_every_branch(user):
    user.load_example("zhou-4.9")
    assert labels(user.charts[0])[:3] == ["0.2", "0.333", "0.467"]
    seek(user, "split")
    assert len(user.marks("parts of this row", user.charts[0])) == 3
    assert [line[-1] for line in lines(user.centre[0]) if line[0] == "8"][:2] == [
        "0.4667",
        "0.3333",
    ]


def test_a_click_on_the_cost_path_prunes_there(user, qtbot):
    user.load_example("cost-complexity")
    wait(user, qtbot)
    user.hover((-1, 5), user.charts[0])
    assert "2 leaves" in user.window.presenter.cue.text
    user.click((-0.7, 5), canvas=user.charts[0])
    assert user.window.steps[-1].model.n_leaves == 2


def test_the_diagram_numbers_its_nodes_and_an_alpha_of_0_is_off_the_path(user, qtbot):
    user.load_example("zhou-4.5")
    assert {"9", "12"} <= set(labels(user.charts[0]))
    assert "5 and 6 are 9 and 12" in user.window.data_panel.credit.text()
    user.open_tab("Cost path")
    wait(user, qtbot)
    assert "← α = 0" in user.texts(user.charts[1])
    assert not user.marks("your α", user.charts[1])


def test_one_slanted_cut_replaces_the_staircase(user, qtbot):
    user.load_example("oblique-staircase")
    wait(user, qtbot)
    assert [len(user.mark("cut", canvas).ends) > 5 for canvas in user.charts[:2]] == [True, False]
    user.open_tab("Angles")
    wait(user, qtbot)
    curve, found = (user.mark(name, user.charts[0]).xy for name in ("best cut", "found"))
    assert found[0, 1] == curve[:, 1].min() == 0 < curve[0, 1]


def test_a_regression_sweep_draws_the_residuals_that_it_scores(user):
    user.load_example("regression-stairs")
    seek(user, "sweep", 1)
    ends = user.mark("residual").ends
    assert np.square(ends[:, 1] - ends[:, 3]).mean() == pytest.approx(user.step.values["score"])
