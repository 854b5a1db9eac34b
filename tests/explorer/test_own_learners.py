import sys

import numpy as np
import pytest
from PySide6.QtTest import QTest

from algorithms import LEARNERS, SVM, InputError
from explorer.cli.main import main
from explorer.document import own_code
from explorer.files import own_learners
from explorer.files.learners import kind_named
from explorer.files.script import script

PULL = "            centres = centres.copy()"


@pytest.fixture(autouse=True)
def _nothing_stays_loaded():
    names, modules = set(LEARNERS), set(own_code.MODULES)
    yield
    for name in set(LEARNERS) - names:
        del LEARNERS[name]
    for name in own_code.MODULES - modules:
        own_code.MODULES.discard(name)
        sys.modules.pop(name, None)


@pytest.fixture
def file(tmp_path):
    own_learners.write_template(path := tmp_path / "mine.py")
    return path


@pytest.fixture
def author(user, file):
    user.window.commands["load algorithm"].trigger()
    user.name_file(file)
    user.window.session.watchdog.limit = 0.3
    return user


def change(file, old, new):
    """As the editors do that write another file and rename it."""
    text = file.read_text("utf-8")
    assert old in text
    file.with_suffix(".tmp").write_text(text.replace(old, new), "utf-8")
    file.with_suffix(".tmp").replace(file)


def save(user, file, old, new):
    change(file, old, new)
    for _look in range(2):
        user.window.workshop.look_for_changes()
    user.settle()
    user.settle()


def line_of(file, text):
    lines = file.read_text("utf-8").splitlines()
    return f"mine.py, line {next(k for k, line in enumerate(lines, 1) if text in line)}:"


def test_a_new_algorithm_gets_the_whole_window(user, tmp_path):
    user.window.commands["new algorithm"].trigger()
    user.name_file(tmp_path / "running_mean")
    assert len((tmp_path / "running_mean.py").read_text("utf-8").splitlines()) < 40
    assert user.learner.title == "Running mean"
    user.enter("rate", 1)
    assert len(user.window.steps) == len(user.points) + 2
    last = [user.points.xy[user.points.label == k][-1] for k in (0, 1)]
    assert user.step.model.centres == pytest.approx(np.array(last))
    assert user.marks("boundary")
    user.open_tab("ROC")
    assert user.charts
    user.keys("C")
    user.choose_learner("svm")
    assert [type(run.learner).__name__ for run in user.window.session.state.runs] == [
        "MyAlgorithm",
        "SVM",
    ]


def test_saving_reloads_and_keeps_the_parameters_and_the_place(author, file, qtbot):
    author.enter("rate", 0.5)
    author.window.seek(3)
    change(file, "pulls", "tugs")
    qtbot.waitUntil(lambda: "tugs" in author.window.explanation.sentence)
    assert (author.learner.rate, author.index) == (0.5, 3)
    author.keys("Ctrl+Z")
    assert author.learner.rate == 0.2
    assert "tugs" in author.window.steps[1].text
    save(author, file, "declare(0.2", "declare(0.3")
    assert author.learner.rate == 0.3
    author.enter("rate", 0.9)
    save(author, file, "class MyAlgorithm", "class Renamed")
    assert (type(author.learner).__name__, author.learner.rate) == ("Renamed", 0.9)
    assert "mine.py:MyAlgorithm" not in LEARNERS
    save(author, file, "usual=(0, 1)", "high=0.5")
    assert author.learner.rate == 0.3


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("if row == 4: 1 / 0", "ZeroDivisionError"),
        ("if row == 4: raise SystemExit", "end the program"),
        ("if row == 4: yield centres", "not ndarray"),
        ("if row == 4: yield Step(MOVE.but(sentence='{gone}'), Facts())", "'gone'"),
        ("if row == 4: yield Step(MOVE.but(line='two'), Facts())", "line cannot be 'two'"),
        ("while row == 4: pass", "Stopped here"),
        ("if row == 4: __import__('time').sleep(100)", "Stopped here"),
    ],
)
def test_a_fault_in_training_names_its_line_and_keeps_the_steps(author, file, code, said):
    save(author, file, PULL, f"            {code}\n{PULL}")
    assert line_of(file, code) in author.notice
    assert code in author.notice
    assert said in author.notice
    assert len(author.window.steps) == 5
    assert author.marks("boundary")
    save(author, file, code, "pass")
    assert author.notice == "Reloaded mine.py."
    assert author.step.kind == "converged"


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("def broken(:", "SyntaxError"),
        ("import no_such_module", "ModuleNotFoundError"),
        ("raise SystemExit", "SystemExit"),
        ("while True: pass", "Stopped here"),
    ],
)
def test_a_fault_in_loading_leaves_the_last_good_version(author, file, code, said):
    steps = author.window.steps
    save(author, file, "START = ", f"{code}\nSTART = ")
    assert line_of(file, code) in author.notice
    assert said in author.notice
    assert author.window.steps is steps
    save(author, file, code, "")
    assert author.notice == "Reloaded mine.py."


def test_what_could_not_be_painted_is_refused_on_loading(author, file):
    save(author, file, '("start at the mean", ', "(1, ")
    assert author.notice == "mine.py: pseudocode must hold only text."


@pytest.mark.qt_no_exception_capture
def test_a_formula_that_cannot_be_typeset_is_named(author, file):
    save(author, file, 'centre wins."', r'centre wins.", r"\frac{a"')
    author.picture()
    assert r"\frac{a" in author.notice


def test_a_pinned_runs_fault_is_reported_too(author, file):
    author.keys("C")
    author.choose_learner("svm")
    save(author, file, PULL, f"            1 / 0\n{PULL}")
    assert line_of(file, "1 / 0") in author.notice


def test_a_loop_that_catches_everything_is_stopped_too(author, file):
    loop = "import time\nwhile True:\n    try: time.sleep(9)\n    except: pass\n"
    save(author, file, "START = ", loop + "START = ")
    assert "Stopped here" in author.notice
    assert sys.gettrace() is None


def test_a_long_run_that_yields_is_left_alone_until_stop(author, file):
    change(file, PULL, f"            while row == 4: yield None\n{PULL}")
    QTest.qWait(1200)
    assert not author.window.session.done
    author.window.session.stop()
    assert "You stopped" in author.window.steps[-1].text


@pytest.mark.parametrize("code", ["1 / 0", "raise SystemExit", "while True: pass"])
@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.qt_no_exception_capture
def test_a_model_that_cannot_be_drawn_keeps_its_sentences(author, file, code, standardise):
    author.window.session.edit(author.window.session.state.but(standardise=standardise))
    save(author, file, "        scores = -", f"        {code}\n        scores = -")
    assert line_of(file, code) in author.notice
    author.keys("Home", "Right")
    assert "Point 1 pulls" in author.window.explanation.sentence
    assert not author.marks("boundary")
    save(author, file, code, "pass")
    assert author.marks("boundary")


def test_a_document_waits_for_the_user_to_load_its_learner(open_window, file, tmp_path):
    first = open_window()
    first.window.workshop.load(file)
    first.enter("rate", 0.7)
    first.window.keeper.save_to(tmp_path / "work.mlexp")
    first.window.close()
    change(file, "START = ", f"open({str(tmp_path / 'ran')!r}, 'w').close()\nSTART = ")
    user = open_window()
    user.window.opener.open(tmp_path / "work.mlexp")
    assert "“mine.py:MyAlgorithm” is not loaded" in user.notice
    assert not (tmp_path / "ran").exists()
    user.window.workshop.load(file)
    assert user.learner.rate == 0.7
    assert user.window.keeper.path.name == "work.mlexp"


def test_copy_as_python_imports_the_file(author):
    assert "from mine import MyAlgorithm" in script(author.window.session.training.problem)


def test_a_file_does_not_hide_a_module_of_its_name(tmp_path):
    own_learners.write_template(path := tmp_path / "random.py")
    before = sys.modules["random"]
    assert own_learners.chosen(str(path)).title == "Random"
    assert sys.modules["random"] is before


def test_built_in_learners_start_no_watchdog(open_window):
    assert open_window(SVM()).window.session.watchdog._thread is None


@pytest.fixture
def package(tmp_path, monkeypatch):
    own_learners.write_template(tmp_path / "shipped.py")
    (tmp_path / "cracked.py").write_text("1 / 0\n")
    (info := tmp_path / "shipped-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: shipped\nVersion: 1\n")
    entries = "cracked = cracked:A\nsvm = shipped:MyAlgorithm\nshipped = shipped:MyAlgorithm\n"
    (info / "entry_points.txt").write_text(f"[{own_learners.GROUP}]\n{entries}")
    monkeypatch.syspath_prepend(tmp_path)


def test_installed_learners_are_found_when_listed(package, user, tmp_path):
    user.window.keeper.save_to(path := tmp_path / "work.mlexp")
    change(path, '"perceptron"', '"shipped"')
    user.window.opener.open(path)
    assert "no learner called “shipped”" in user.notice
    assert "shipped" not in sys.modules
    user.window.learner_panel.catalogue.popup(user.window.pos())
    user.window.learner_panel.catalogue.close()
    assert "“cracked” was skipped. cracked.py, line 1" in user.notice
    assert LEARNERS["svm"] is SVM
    user.choose_learner("shipped")
    assert user.learner.title == "Shipped"


def test_the_command_line_imports_only_the_package_that_is_named(package, capsys):
    assert main(["trace", "shipped", "iris"]) == 0
    assert "cracked" not in own_code.MODULES
    assert main(["list"]) == 0
    printed = capsys.readouterr()
    assert "shipped  Shipped" in printed.out
    assert "“cracked” was skipped" in printed.err


def test_the_command_line_takes_a_file(file, capsys, tmp_path, qapp):
    assert main(["trace", str(file), "iris", "--set", "rate=0"]) == 0
    assert "Point 150 pulls its class's centre 0 towards it." in capsys.readouterr().out
    picture = tmp_path / "out.png"
    assert main(["render", f"{file}:MyAlgorithm", "iris", "-o", str(picture)]) == 0
    assert picture.stat().st_size > 10_000
    assert main(["trace", f"{file}:Other", "iris"]) == 1
    assert "It has: MyAlgorithm." in capsys.readouterr().err
    change(file, PULL, f"            1 / 0\n{PULL}")
    assert main(["trace", str(file), "iris"]) == 1
    assert line_of(file, "1 / 0") in capsys.readouterr().err


def test_a_misspelt_learner_is_answered_with_the_nearest():
    with pytest.raises(InputError, match="Did you mean “svm”"):
        kind_named("SVM")
