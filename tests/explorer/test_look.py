"""What all views have in common: colours, numbers, type, hints, and what is offered."""

from itertools import pairwise
from unittest.mock import patch

import pytest
from PySide6.QtCore import QTextBoundaryFinder
from PySide6.QtGui import QColor

from algorithms import (
    CART,
    ID3,
    KNN,
    LEARNERS,
    SVM,
    AdaBoost,
    Bagging,
    CrossValidation,
    NaiveBayes,
    RandomForest,
)
from algorithms.core.wording import Names, fill
from algorithms.evaluation.friedman_steps import FriedmanTest
from explorer.document.state import for_classroom
from explorer.scenes.marks import Crowd, Text, flatten
from explorer.scenes.tables import clipped
from explorer.scenes.trees.diagram import layout_of
from explorer.ui import theme
from explorer.ui.drawing.breaking import LEGIBLE, fitted, unbroken
from explorer.ui.drawing.lettering import _lettering
from explorer.ui.drawing.stamps import Stamp
from explorer.ui.widgets import Line
from tests.explorer.user import of_type
from tests.support import clouds


def test_a_hint_has_its_own_line_above_the_charts_and_goes_with_its_view(open_window):
    user = open_window(CART())
    hint = user.window.linked.board.hint
    user.settle()
    assert hint.isVisible()
    assert hint.text.startswith("Click a node")
    assert user.charts[0].y() > hint.geometry().bottom()
    user.open_tab("Rules")
    assert (hint.isVisible(), user.charts[0].y()) == (False, 0)


@pytest.mark.parametrize(
    ("kind", "offered"), [(SVM, True), (AdaBoost, True), (NaiveBayes, False), (CART, False)]
)
def test_margin_losses_need_a_margin(open_window, kind, offered):
    user = open_window(kind())
    user.settle()
    assert ("marginlosses" in [view.name for view in user.window.linked.views]) == offered


def test_only_held_out_figures_are_marked_best(open_window):
    user = open_window(SVM(), *clouds(0, 60, 2))

    def bold_figures():
        marks = flatten(user.charts[-1].marks)
        return [m for m in marks if isinstance(m, Text) and m.bold and m.text[:1].isdigit()]

    user.push("pin")
    assert not bold_figures()
    session = user.window.session
    session.edit(session.state.but(points=user.points.split(0.3, 0)))
    user.settle()
    assert bold_figures()


def test_an_inner_form_is_short_and_names_its_own_seed(open_window):
    user = open_window(CrossValidation(estimator=for_classroom(RandomForest)))
    inner = user.editor("estimator").form
    assert sum(editor.isVisible() for editor in inner.editors.values()) == 3
    user.push(inner.more)
    assert inner.editors["random_state"].isVisible()
    assert inner.editors["random_state"].entry.accessibleName() == "Inner seed"


def test_significance_follows_a_trees_scores(open_window):
    user = open_window(ID3())
    user.open_tab("Scores")
    user.open_tab("Significance")
    assert user.charts
    assert not user.trouble


def hold_out(user):
    session = user.window.session
    session.edit(session.state.but(points=user.points.split(0.2, 0.2)))
    user.window.finish()


def ticks(axis):
    """The numbers along it, as they are written."""
    ((spacing, values),) = axis.tickValues(*axis.range, max(axis.size().toTuple()))
    return axis.tickStrings(values, 1, spacing)


@pytest.mark.parametrize(
    ("learner", "tab"),
    [
        (Bagging(n_estimators=3), "Errors"),
        (Bagging(n_estimators=3), "Progress"),
        (CrossValidation(estimator=CART()), "Splits"),
        (CART(), "Cost path"),
        (CART(pruning="post"), "Progress"),
        (KNN(), "Choose k"),
    ],
)
def test_error_rates_are_percentages_on_axes(open_window, learner, tab):
    user = open_window(learner, *clouds(0, 60, 2))
    hold_out(user)
    user.open_tab(tab)
    labels = ticks(user.charts[-1].axes[1])
    assert len(labels) > 1
    assert all(label.endswith("%") for label in labels)


def test_one_error_rate_reads_the_same_everywhere(open_window):
    X, y = [[k, 0] for k in range(8)], [0, 0, 1, 0, 1, 1, 1, 1]
    user = open_window(CART(max_depth=1), X, y)
    assert user.window.explanation.working == "E = 1/8 = 12.5%"
    user.open_tab("Measures")
    assert {"12.5%", "87.5%"} <= set(user.texts(user.charts[1]))
    assert user.window.explanation.working == "E = 1/8 = 12.5%,   acc = 7/8 = 87.5%"


def test_a_mean_squared_error_is_no_percentage(open_window):
    X, _classes = clouds(0, 30, 2)
    user = open_window(KNN(task="regression"), X[:, :1], X[:, 1])
    user.open_tab("Choose k")
    assert "%" not in "".join(ticks(user.charts[0].axes[1]))


@pytest.mark.parametrize(
    ("learner", "tab"), [(Bagging(n_estimators=3), "Errors"), (CART(), "Cost path")]
)
def test_training_and_validation_have_their_colours(open_window, learner, tab):
    user = open_window(learner, *clouds(0, 60, 2))
    hold_out(user)
    user.open_tab(tab)
    legend = user.charts[-1].legend
    assert (legend["training"].tone, legend["validation"].tone) == ("ink", "second")


def test_a_logarithmic_axis_has_round_numbers(open_window):
    user = open_window(CART(), *clouds(0, 60, 2))
    user.open_tab("Cost path")
    labels = ticks(user.charts[-1].axes[0])
    assert len(labels) > 1
    assert {label.strip("0.") for label in labels} <= {"1", "2", "3", "5"}


def test_contrast_is_as_wcag_defines_it():
    white = QColor("white")
    assert theme.contrast(QColor("black"), white) == pytest.approx(21)
    assert theme.contrast(QColor("#767676"), white) == pytest.approx(4.54, abs=0.005)


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_type_of_every_colour_can_be_read(colours):
    for tone in ("ink", "soft", "faint", "accent", "second", *range(len(colours.classes))):
        assert theme.contrast(colours.lettering(tone), colours.colour("paper")) >= 4.5
    assert theme.contrast(colours.colour("soft"), QColor(colours.panel)) >= 4.5


@pytest.mark.parametrize(
    "pieces",
    [
        ["2.3²/(1.8 + 1) ", "− 1.6²/(3.7 + 1) ", "= 1.468"],
        ["Ent ", "= −4/6 ", "log₂(4/6)"],
        ["q = 59.35 / 73.25 ", "= 0.8102"],
        ["so ", "σ = 1.062, ", "with ", "error 0%."],
    ],
)
def test_where_working_may_break(pieces):
    text = unbroken("".join(pieces))
    finder = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Line, text)
    found = (text[a:b] for a, b in pairwise([0, *iter(finder.toNextBoundary, -1)]))
    assert [part.replace("\u2060", "").replace("\xa0", " ") for part in found] == pieces


def test_long_vectors_are_cut_short_rather_than_set_in_tiny_type(qapp):
    line = "∇J = (" + ", ".join(["−0.0006537"] * 6) + ", …)"
    written, size = fitted("\n".join([line] * 3), 400, 52, 13)
    assert size >= LEGIBLE
    assert 9 <= written.count("−0.0006537") < 18
    assert written.count("…)") == 3


def test_no_number_is_cut_in_two():
    assert clipped("flipper length ≤ 206.5", 112) == "flipper length ≤ …"


def test_a_change_too_small_for_four_figures_gets_more():
    said = fill("{loss_before} to {loss}", {"loss_before": 0.164123, "loss": 0.164061}, Names())
    assert said == "0.16412 to 0.16406"


def test_the_labels_of_a_trees_nodes_have_room(user):
    user.load_example("zhou-4.9")
    layout, canvas = layout_of(user.window.presenter.frame), user.charts[0]
    (crowd,) = (mark for mark in canvas.marks if isinstance(mark, Crowd))
    assert layout.pitch / canvas.view.pixel[0] > 34
    assert sum(text.text.startswith("slightly") for text in crowd.texts) == 3


def test_stepping_into_a_member_moves_no_panel(open_window):
    user = open_window(AdaBoost(n_estimators=2))
    heights = set()
    for index in range(len(user.window.steps)):
        user.window.seek(index)
        heights.add(user.window.explanation.height())
    assert len(heights) == 1


@pytest.mark.parametrize(
    ("learner", "tab"), [(CART(), "Impurity"), (Bagging(n_estimators=3), "Bag")]
)
def test_a_view_is_not_empty_at_the_end(open_window, learner, tab):
    user = open_window(learner)
    user.open_tab(tab)
    assert user.charts


def test_errors_that_are_all_nought_get_a_modest_axis(open_window):
    user = open_window(CrossValidation(estimator=SVM()))
    user.open_tab("Progress")
    assert -0.02 < user.charts[0].view.y0 < 0 < user.charts[0].view.y1 < 0.2


def test_a_hint_that_is_too_long_loses_whole_sentences(qtbot):
    qtbot.addWidget(line := Line())
    line.resize(200, 20)
    line.say("Drag 0.5 up. Click it. Then scroll to zoom in on the plane.")
    assert line.shown == "Drag 0.5 up. Click it."
    line.say("拖动可移动。" + "滚动可缩放，" * 9)
    assert line.shown == "拖动可移动。"


def test_the_tabs_stay_put_inside_a_member_and_beside_a_views_own_run(open_window):
    user = open_window(RandomForest(n_estimators=2))
    window, tops = user.window, set()
    for step in (0, len(window.steps) // 3, -1):
        window.seek(step)
        user.settle()
        tops.add(window.linked.y())
    user.open_tab("Variance")
    user.push(user.control("run"))
    assert "Bias and variance" in window.explanation.heading
    assert tops == {window.linked.y()}


def _crowded(user):
    """The texts for which a crowd finds room."""
    crowd, painted, put = of_type(user.charts[0], Crowd)[0], [], Stamp.put

    def record(stamp, surface, *at):
        painted.extend(t.text for t in crowd.texts if _lettering(t, surface) is stamp)
        put(stamp, surface, *at)

    with patch.object(Stamp, "put", record):
        user.charts[0].grab()
    return painted


def test_every_node_of_the_books_largest_tree_has_its_number(user):
    user.load_example("zhou-4.9")
    user.window.seek(-1)
    assert {str(number) for number in range(1, 22)} <= set(_crowded(user))


def test_a_lone_root_says_what_it_holds(open_window):
    user = open_window(CART(), [[0, 0], [1, 1], [2, 0]], ["a", "b", "b"])
    user.window.seek(0)
    assert "Node 1 is waiting in the queue.\n2 × b, 1 × a" in _crowded(user)


def test_friedmans_table_has_its_scores_before_they_are_ranked(open_window):
    user = open_window(FriedmanTest(scores=[[0.9, 0.8], [0.6, 0.7]]))
    for step, cells in enumerate([{"0.9", "0.7"}, {"0.9 (1)", "0.7"}, {"0.9 (1)", "0.7 (1)"}]):
        user.window.seek(step)
        assert cells <= set(user.texts(user.centre[1]))


@pytest.mark.parametrize("kind", [AdaBoost, Bagging, RandomForest])
def test_an_ensemble_without_members_scores_nought(kind):
    X, y = clouds(0, 21, 2)
    assert not next(filter(None, kind().steps(X, y))).model.class_score(X, 1).any()


def test_a_short_axis_of_long_numbers_shows_two_of_them(user):
    assert user.plane.axes[0].tickValues(-8000, 208000, 127)[0][1][:2] == [0, 100000]


@pytest.mark.parametrize("name", ["perceptron", "logistic-regression", "naive-bayes"])
def test_the_legend_names_no_boundary_until_there_is_one(open_window, name):
    user = open_window(for_classroom(LEARNERS[name]))
    for step, named in ((0, False), (-1, True)):
        user.window.seek(step)
        assert bool(user.marks("boundary")) == named


def test_a_stumps_rule_moves_off_the_points(open_window):
    X = [[0, -0.1], [1, -0.1], [9, -5], [0, 0.1], [1, 0.1], [9, 5]]
    user = open_window(LEARNERS["stump"](), X, list("aaabbb"))
    user.window.seek(-1)
    (rule,) = (text for text in of_type(user.plane, Text) if "ε" in text.text)
    assert rule.at[0] > 5
