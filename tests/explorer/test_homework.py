import re
from html import unescape

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from algorithms import ID3, InputError
from explorer.document.built_in import DATA_SETS
from explorer.document.dataset import Dataset
from explorer.document.state import State
from explorer.document.viewing import Viewing
from explorer.files.jobs import finished
from explorer.teaching.homework import sheets
from explorer.teaching.homework.assignment import Solution, Terms, posed
from explorer.teaching.homework.checking import IMPURITY, THRESHOLD, Check, Choice
from explorer.teaching.homework.generated import Shopping
from explorer.teaching.practice.rounding import agrees, fixed

COLOR, ROOT, SOUND, TEXTURE, NAVEL, TOUCH = range(6)


def solved(dataset="watermelon-2.0", method="ID3", **terms):
    dataset = DATA_SETS[dataset].dataset() if isinstance(dataset, str) else dataset
    terms = Terms(**terms)
    return Solution(posed(State.of(dataset, ID3()), method, terms), int(terms.places))


def words(page):
    return unescape(re.sub(r"<style>.*</style>|<[^>]*>", "", page, flags=re.DOTALL))


def answers(*solutions):
    return words(finished(sheets.answer_sheet("Homework", solutions)))


def test_the_answers_are_the_exact_values_behind_zhou_section_4_2():
    text = answers(solved(places="6"))
    gains = re.findall(r"Gain\((\w+)\) = .*= ([\d.]+)\n", text)
    assert " ".join(gain for _name, gain in gains[:16]) == (
        "0.108125 0.142675 0.140781 0.380592 0.289159 0.006046 "
        "0.043068 0.458106 0.330856 0.458106 0.458106 "
        "0.321928 0.072906 0.321928 0.170951 0.721928"
    )
    assert "Ent(D) = −9/17 log₂ 9/17 − 8/17 log₂ 8/17 = 0.997503" in text
    assert re.findall(r"Tie between (.*) \(Gain = (.*)\)", text) == [
        ("root, navel, touch", "0.458106"),
        ("color, touch", "0.251629"),
    ]
    assert re.findall(r"Split on (\w+)", text) == ["texture", "root", "touch", "color", "touch"]
    assert "empty branch, so it becomes a leaf for its parent's majority, “good”" in text


def test_c45_filters_by_average_gain_and_then_prefers_touch():
    text = answers(solved(method="C4.5", places="6"))
    assert re.findall(r"IV\(\w+\) = −\d.*= ([\d.]+)\n", text)[:6] == [
        *("1.579863", "1.402081", "1.332820", "1.446648", "1.548565", "0.873981")
    ]
    assert "The average gain is 0.177896. At or above it: texture, navel." in text
    assert re.findall(r"Best: (\w+) \(Gain ratio = (.*)\)", text)[:2] == [
        ("texture", "0.263085"),
        ("touch", "0.498865"),
    ]


def test_missing_cells_and_thresholds_are_worked_as_in_zhou_section_4_4():
    assert re.search(
        r"Gain\(color\) = 14/17 × \(0.985 − .* = 0.252", answers(solved("watermelon-2.0a"))
    )
    text = answers(solved("watermelon-3.0", depth="1"))
    assert re.search(r"Gain\(density ≤ 0.3815\) = .* = 0.262", text)
    assert re.search(r"Gain\(sugar ≤ 0.126\) = .* = 0.349", text)


@pytest.mark.parametrize("method", ["ID3", "C4.5", "CART"])
def test_on_any_table_the_trees_own_choice_is_a_winner_and_the_sums_add_up(method):
    for seed in range(6):
        dataset = Shopping(random_state=seed, quantities=seed % 3).dataset()
        if seed % 2:
            cells = np.where(np.arange(12) % 5, dataset.columns[0].cells, np.nan)
            dataset = dataset.but(
                columns=(dataset.columns[0].but(cells=cells), *dataset.columns[1:])
            )
        solution = solved(dataset, method, places="6")
        for node in np.flatnonzero(solution.tree.is_cut).tolist():
            work = solution.working(node)
            assert work.chosen == work.winners[0]
            for line in (line for f in work.trials for line in work.scores(f)):
                python = line.arithmetic.replace(" log₂", "*log2").translate(
                    str.maketrans("−×÷", "-*/")
                )
                assert eval(python, {"log2": np.log2}) == pytest.approx(line.value, abs=1e-3)
        assert "Split on" in answers(solution)


def test_a_seed_always_gives_the_same_table():
    first, again, other = (
        [column.cells.tolist() for column in Shopping(random_state=k).dataset().columns]
        for k in (4, 4, 5)
    )
    assert first == again != other
    for rows, categories, quantities in ((6, 6, 2), (60, 2, 0)):
        recipe = Shopping(rows=rows, categories=categories, quantities=quantities)
        assert solved(recipe.dataset()).tree.n_leaves > 1


def test_the_questions_tell_no_answer_and_a_users_text_stays_text():
    assert not re.search(r"0\.\d{3}|Split on", words(sheets.question_sheet("", [solved()])))
    hostile = "<script>1/2 {x}</script>"
    rows = [[hostile, "<b>"], ["plain", "&amp;"], [hostile, "<b>"]]
    solution = solved(Dataset.from_rows(["<img src=x>", "<u>"], rows))
    for page in (
        sheets.question_sheet(hostile, [solution]),
        finished(sheets.answer_sheet(hostile, [solution])),
    ):
        assert not re.search("<script|<img|<u>|http", page)
        assert hostile in words(page)


def test_rounding_is_tolerated_but_a_wrong_number_is_not():
    assert all(agrees(text, 0.108125, 0.0015) for text in ("0.108", "0.109", "0,11", "４/３７"))
    assert not any(agrees(text, 0.108125, 0.0015) for text in ("0.1", "0.110", "0", "-0.108"))
    assert (fixed(0.125, 2), fixed(-1e-9, 3)) == ("0.13", "0.000")
    for text in ("abc", "1/0", "nan", "1 2"):
        with pytest.raises(InputError):
            agrees(text, 1, 0.1)


def test_only_the_first_mistake_is_shown_and_the_books_rounded_values_pass():
    check = Check(solved())
    printed = {IMPURITY: "0.998", (COLOR, 0): "0.109", (ROOT, 0): "0.143", (TEXTURE, 0): "0.381"}
    mistake = check.submit(printed | {(SOUND, 0): "0.2", (TOUCH, 0): "0.5"}, Choice(False, NAVEL))
    assert (mistake.field, mistake.text) == ((SOUND, 0), "Gain(sound) is 0.141, not 0.2.")
    assert "navel is not the best" in check.submit(printed, Choice(False, NAVEL)).text
    assert "can still be split" in check.submit(printed, Choice(True, 0)).text
    assert check.submit(printed, Choice(False, TEXTURE)) is None
    assert (check.node, check.corrected) == (1, 1)


def test_a_tied_choice_is_followed_to_its_own_subtree():
    check = Check(solved())
    for feature in (TEXTURE, TOUCH, TOUCH):
        assert check.submit({}, Choice(False, feature)) is None
    assert check.work.title.endswith("texture = clear ∧ touch = soft")
    assert check.work.survey.rows.tolist() == [5, 9, 14]


def test_a_tied_threshold_is_pointed_out_and_followed():
    solution = solved(Dataset.from_rows(["x", "y"], list(zip(range(1, 5), "abba", strict=True))))
    assert "Tie between the thresholds 1.5, 3.5" in answers(solution)
    check = Check(solution)
    assert check.submit({(0, THRESHOLD): "2.5"}, Choice(False, 0)).field == (0, THRESHOLD)
    assert check.submit({(0, THRESHOLD): "3.5"}, Choice(False, 0)) is None
    assert check.solution.tree.threshold[0] == 3.5


def test_a_tied_vote_takes_either_class():
    solution = solved(Dataset.from_rows(["x", "y"], [["p", "a"], ["q", "a"], ["q", "b"]]))
    assert "The vote is tied between a, b" in answers(solution)
    for label in (0, 1):
        check = Check(solution)
        assert check.submit({}, Choice(False, 0)) is None
        assert check.submit({}, Choice(True, label)) is None
        assert check.work is None


def press(user, panel, text):
    QTest.qWait(1)
    user.push(
        next(b for b in panel.findChildren(QPushButton) if b.text() == text and b.isVisible())
    )


def test_setting_and_checking_in_the_window(user, tmp_path):
    window = user.window
    window.commands["set homework"].trigger()
    panel = window.desk.activities["beside"]
    press(user, panel, "Generate")
    assert window.session.state.dataset.title == "Shopping, seed 1"
    window.session.edit(window.session.state.with_source(DATA_SETS["watermelon-2.0"]))
    press(user, panel, "Export the sheets…")
    user.name_file(tmp_path / "week 3.html")
    assert "0.381" not in words((tmp_path / "week 3.html").read_text("utf-8"))
    assert "0.381" in words((tmp_path / "week 3 answers.html").read_text("utf-8"))

    QTest.mouseClick(panel.tabs, Qt.MouseButton.LeftButton, pos=panel.tabs.tabRect(1).center())
    assert len(window.steps) == 1
    press(user, panel, "Start ID3")
    QTest.keyClicks(window.focusWidget(), "0.998")
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
    QTest.keyClicks(window.focusWidget(), "0.5\r")
    assert panel.form.said.text() == "Gain(color) is 0.108, not 0.5."
    QTest.keyClicks(window.focusWidget(), "0.109")
    for name in ("texture", "navel"):
        user.pick(panel.form.menu, f"Split on {name}")
        press(user, panel, "Check")
    assert window.steps[-1].model.feature[:3].tolist() == [TEXTURE, NAVEL, -1]
    press(user, panel, "Close")
    assert window.steps[-1].kind == "converged"
    assert window.explanation.isVisible()


def test_a_table_that_cannot_be_homework_says_why():
    regression = State.opening().with_source(DATA_SETS["anscombe-1"])
    with pytest.raises(InputError, match="column of classes"):
        posed(regression, "ID3", Terms())
    with pytest.raises(InputError, match="Nothing can be split"):
        solved(Dataset.from_rows(["x", "y"], [["p", "a"], ["p", "b"]])).working(0)


def test_homework_gives_way_to_a_document_of_another_learner(user, tmp_path):
    window, learner = user.window, user.learner
    window.keeper.save_to(tmp_path / "other.mlexp")
    user._wait_for_jobs()
    window.keeper.begin(window.session.state.with_source(DATA_SETS["watermelon-2.0"]), Viewing())
    window.commands["set homework"].trigger()
    window.opener.open(tmp_path / "other.mlexp")
    user._wait_for_jobs()
    assert (user.learner, window.keeper.unsaved, window.desk.activities) == (learner, False, {})
