import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image
from sklearn.datasets import load_iris

from algorithms import LEARNERS, SVM
from explorer.cli.main import main

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")

    def runner(line):
        try:
            status = main(line.split())
        except SystemExit as end:
            status = end.code
        return status, *capsys.readouterr()

    return runner


def test_list_names_every_learner_and_parameter(run):
    status, out, _err = run("list")
    assert status == 0
    assert all(
        f"{name}  " in out and all(f"{k}=" in out for k in kind.parameters())
        for name, kind in LEARNERS.items()
    )
    assert "ml-explorer 0." in run("--version")[1]
    assert "--target" in run("trace --help")[1]


def test_list_names_the_task_in_the_chosen_language(run):
    assert "(classification)" in run("list svm")[1]
    assert run("list svm --lang zh")[1].startswith("svm  支持向量机（分类）")


def test_data_prints_the_table_as_it_was_understood(run):
    Path("瓜.txt").write_bytes(
        "标题\r\n密度;含糖率;好瓜\r\n0,697;?;是\r\n0,5;1;否\r\n".encode("gbk")
    )
    assert run("data 瓜.txt") == (0, "密度,含糖率,好瓜\n0.697,,是\n0.5,1,否\n", "")
    _header, *rows = csv.reader(io.StringIO(run("data iris")[1]))
    assert np.array_equal(np.array(rows)[:, :4].astype(float), load_iris().data)
    assert run("data iris --x 2 --y petal_length")[1].startswith(
        "sepal width,petal length,species\n3.5,1.4,setosa"
    )


def test_trace_gives_the_steps_of_the_python_api(run):
    iris, steps = load_iris(), []
    SVM(kernel="linear", C=2).fit(
        iris.data[:, [0, 2]], iris.target_names[iris.target], observer=steps.append
    )
    status, out, err = run("trace svm iris --x 1 --y 3 --set kernel=linear --set C=2 --json")
    records = [json.loads(line) for line in out.splitlines()]
    assert (status, err) == (0, "")
    assert [(r["kind"], r["text"], r["focus"], r["path"]) for r in records] == [
        (s.kind, s.text, s.focus.tolist(), list(s.path)) for s in steps
    ]
    assert records[-1]["model"]["coef"] == steps[-1].model.coef.tolist()


def test_an_example_that_shares_a_learners_name_needs_no_file(run):
    status, out, err = run("trace cross-validation --level 0")
    assert (status, err) == (0, "")
    assert "fold" in out


def test_trace_counts_rows_as_the_file_does_and_owns_up_to_what_it_leaves_out(run):
    Path("a.csv").write_text("a,b,c\n?,1,+\n3,3,+\n4,3,+\n1,1,-\n")
    _status, out, err = run("trace perceptron a.csv --json")
    assert next(r for r in map(json.loads, out.splitlines()) if r["focus"])["focus"] == [1]
    assert err == "1 row with missing cells left out\n"
    assert (
        "sugar"
        in run("trace cart watermelon-3.0a --set attribute_priority=sugar --set tie_class=bad")[1]
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("trace svn iris", "no learner called “svn”"),
        ("trace svm", "needs a FILE"),
        ("trace svm nothing.csv", "no file"),
        ("data .", "Cannot read"),
        ("trace svm iris --set C=-1", "C must be"),
        ("trace svm iris --set c", "NAME=VALUE"),
        ("trace svm iris --set cost=1", "no parameter “cost”"),
        ("trace svm iris --x petals", "no column “petals”"),
        ("trace svm iris --x species", "cannot be an axis"),
        ("trace svm watermelon-2.0", "needs columns of numbers"),
        ("trace svm anscombe-1", "cannot predict “y”"),
        ("trace linear-regression iris", "cannot predict “species”"),
        ("trace information iris", "takes no FILE"),
        ("render svm iris -o nowhere/a.png", "Cannot write"),
        ("render svm li-hang -o a.gif --most 0", "--most"),
        ("trace svm iris --frobnicate", "unrecognized"),
        ("render svm li-hang -o a.bmp", "must end in"),
        ("render svm li-hang -o a.png --step 99", "no step 99"),
        ("render svm li-hang -o a.png --size big", "--size"),
        ("render svm li-hang -o a.png --view nothing", "roc"),
        ("render svm li-hang -o nowhere/a.png", "Cannot write"),
    ],
)
def test_an_error_is_one_line(run, qapp, line, cause):
    status, out, err = run(line)
    assert (bool(status), out, err.count("\n")) == (True, "", 1)
    assert cause in err
    assert not list(Path().iterdir())


def test_only_render_imports_qt_and_it_needs_no_display(tmp_path):
    code = f"""
import os, sys
from explorer.cli.main import main
os.environ.pop("DISPLAY", None), os.environ.pop("QT_QPA_PLATFORM", None)
assert [main(line.split()) for line in ("list", "data iris", "trace li-hang-2.1")] == [0, 0, 0]
assert "PySide6" not in sys.modules
out = {str(tmp_path / "图.PNG")!r}
assert main(["render", "cart", "iris", "-o", out, "--size", "901x700"]) == 0
"""
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True).returncode == 0
    )
    assert Image.open(tmp_path / "图.PNG").size == (901, 700)


def test_a_gif_has_a_frame_a_step_each_like_its_picture(run, qapp):
    assert run("render perceptron li-hang -o a.gif --first 2 --step 6 --show all --rate 4")[0] == 0
    assert run("render perceptron li-hang -o a.png --step 6 --show all")[0] == 0
    with Image.open("a.gif") as film:
        assert (film.n_frames, film.info["duration"], film.info["loop"]) == (5, 250, 0)
        film.seek(4)
        difference = np.asarray(film.convert("RGB"), int) - np.asarray(
            Image.open("a.png").convert("RGB")
        )
    assert np.abs(difference).mean() < 0.1


def test_a_film_of_an_odd_size_plays_and_says_when_steps_are_sampled(run, qapp):
    status, _out, err = run("render perceptron li-hang -o a.mp4 --size 301x251 --most 4")
    about = next(frames := imageio_ffmpeg.read_frames("a.mp4"))
    frames.close()
    assert (status, about["size"], about["codec"]) == (0, (300, 250), "h264")
    assert about["duration"] == pytest.approx(4, abs=0.6)
    assert "Drew 4 of the 16 steps" in err


def test_a_pdf_is_one_page_without_images(run, qapp):
    assert run("render svm moons -o a.pdf --show all")[0] == 0
    data = Path("a.pdf").read_bytes()
    assert (data[:4], data.count(b"/Type /Page\n"), b"/Subtype /Image" in data) == (
        b"%PDF",
        1,
        False,
    )


SALARIES = "level,age,pay\n" + "".join(f"{k},{k * k % 7 + 20},{100 + k * k}\n" for k in range(12))


@pytest.mark.parametrize(
    "line",
    [
        "knn",
        "gradient-boosting --set n_estimators=2",
        "bagging --set n_estimators=2",
        "bagging --set n_estimators=2 --set estimator.n_neighbors=2 --set estimator=knn",
        "cross-validation --set estimator=ridge",
        "cross-validation --set estimator=knn",
    ],
)
def test_a_learner_of_either_task_follows_the_target(run, line):
    Path("a.csv").write_text(SALARIES)
    name, _space, settings = line.partition(" ")
    status, out, err = run(f"trace {name} a.csv {settings} --json --level 0")
    assert (status, err) == (0, "")
    assert not json.loads(out.splitlines()[-1])["model"].get("classes")


def test_a_quantity_taken_for_classes_is_owned_up_to(run):
    Path("a.csv").write_text(SALARIES)
    for line in ("cart a.csv", "knn a.csv --set task=classification"):
        assert run(f"trace {line}")[2] == "The numbers in “pay” are taken as 12 classes.\n"


def test_learners_without_a_target_can_use_the_last_column(run):
    Path("a.csv").write_text(SALARIES)
    means = np.loadtxt("a.csv", delimiter=",", skiprows=1).mean(axis=0)

    def centre(options):
        _status, out, err = run(f"trace kmeans a.csv --set n_clusters=1 --json {options}")
        return pytest.approx(json.loads(out.splitlines()[-1])["model"]["centers"][0]), err

    assert centre("--x age --y pay") == (list(means[1:]), "")
    assert centre("--all --target none") == (list(means), "")
    assert centre("--all") == (list(means[:2]), "“pay” is the target, so it is left out\n")


def test_a_row_that_is_passed_over_is_owned_up_to(run):
    Path("a.csv").write_text("who,a,b\np,1,2\nq,3,4\nTotal,4,6\n")
    assert run("data a.csv")[2] == "1 line of titles, notes or totals was passed over.\n"
