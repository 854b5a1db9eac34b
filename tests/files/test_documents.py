import json
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from algorithms import CART, SVM, InputError, Perceptron
from explorer.document.built_in import DATA_SETS
from explorer.document.dataset import Dataset, Part
from explorer.document.state import State
from explorer.document.training import Training
from explorer.document.viewing import Viewing
from explorer.examples import examples
from explorer.files import documents
from explorer.files.jobs import finished
from explorer.files.script import script
from tests.files.samples import cells, damaged

VIEWING = Viewing(
    3,
    "roc",
    {"part": "test", "line": (1.5, (2, None))},
    (0, 1, -2, 2),
    (0.5, 1),
    (1, 2),
    np.inf,
    True,
)


def penguins():
    dataset = DATA_SETS["penguins"].dataset().without(np.arange(8, 335)).with_part([0], Part.TEST)
    island = (
        dataset.columns[0].with_values(["Dream", "海", "Biscoe", "Torgersen"]).but(ordered=True)
    )
    return State.of(dataset.with_column(0, island), SVM(C=np.inf, kernel="poly"), standardise=True)


@pytest.fixture
def path(tmp_path):
    finished(documents.save(path := tmp_path / "企鹅.mlexp", penguins(), VIEWING))
    return path


def described(state):
    dataset = state.dataset
    columns = [(c.name, c.values, c.ordered, c.used) for c in dataset.columns]
    roles = [
        getattr(dataset, k)
        for k in ("targets", "axes", "wide", "shares", "title", "credit", "landmarks")
    ]
    return (
        cells(dataset),
        columns,
        roles,
        dataset.part.tolist(),
        state.runs,
        state.standardise,
        state.source,
    )


@pytest.mark.parametrize("name", ["penguins", "empty", "generated", *examples()])
def test_everything_comes_back(tmp_path, name):
    state = State.opening()
    special = {
        "penguins": penguins(),
        "empty": state.with_points(state.points.cleared()),
        "generated": state,
    }
    state = special[name] if name in special else examples()[name].state(state)
    viewing = VIEWING if name == "penguins" else Viewing()
    finished(documents.save(tmp_path / "a.mlexp", state, viewing))
    opened = finished(documents.load(tmp_path / "a.mlexp"))
    assert (described(opened.state), opened.viewing, opened.warning) == (
        described(state),
        viewing,
        "",
    )


def test_a_document_in_format_1_opens():
    opened = finished(documents.load(Path(__file__).with_name("format-1.mlexp")))
    assert (described(opened.state)[:4], opened.viewing) == (described(penguins())[:4], VIEWING)
    assert (opened.state.learner.C, opened.state.learner.kernel) == (np.inf, "poly")


def test_a_cancelled_save_leaves_the_old_file_whole(path):
    before, job = path.read_bytes(), documents.save(path, State.opening(), Viewing())
    next(job), next(job)
    assert path.read_bytes() == before
    job.close()
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on the size of files")
def test_a_full_disk_leaves_the_old_file_whole(path):
    code = f"""
import resource, signal
from tests.files.test_documents import *
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
finished(documents.save(Path({str(path)!r}), State.opening(), Viewing()))
"""
    before = path.read_bytes()
    result = subprocess.run(
        [sys.executable, "-B", "-c", code],
        capture_output=True,
        text=True,
        cwd=Path(__file__).parents[2],
    )
    assert "InputError: Cannot write" in result.stderr
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def changed(path, **entries):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | entries))
    return finished(documents.load(path))


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ({"version": 2}, "newer ML Explorer"),
        ({"format": "other"}, "not an ML Explorer document"),
        ({"parts": [0]}, "damaged.*“cells”"),
        ({"axes": [0, 1]}, "damaged.*“axes”"),
        ({"runs": [{"learner": {"name": "svm", "parameters": {"C": -1}}}]}, "damaged: C must be"),
    ],
)
def test_a_damaged_or_newer_file_says_so(path, entries, cause):
    with pytest.raises(InputError, match=cause):
        changed(path, **entries)


def test_an_unknown_learner_is_never_imported_and_the_data_still_opens(path):
    opened = changed(
        path,
        runs=[
            {
                "learner": {"name": "antigravity.geohash", "parameters": {}},
                "standardise": False,
                "sampled": False,
            }
        ],
    )
    assert "antigravity" not in sys.modules
    assert "antigravity.geohash" in opened.warning
    assert cells(opened.state.dataset) == cells(penguins().dataset)


def mutated(value, dice):
    if isinstance(value, dict | list) and value and dice.random() < 0.85:
        key = dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = mutated(value[key], dice)
        return value
    return dice.choice(
        [None, True, -1, 2, 1e300, 10**400, 0.5, "", "x", [], [[]], [1, 1], {}, {"number": "nan"}]
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_damaged_document_opens_and_trains_or_gives_a_message(path, seed):
    dice, data, opened = random.Random(seed), path.read_bytes(), 0
    for turn in range(200):
        path.write_bytes(
            json.dumps(mutated(json.loads(data), dice)).encode()
            if turn % 3
            else damaged(data, dice)
        )
        try:
            state = finished(documents.load(path)).state
        except InputError:
            continue
        opened += 1
        (training := Training(state)).advance(0.002)
        assert isinstance(training.failure, InputError | None)
        assert len(cells(state.dataset)) == len(state.points)
    assert opened > 10


def scripted_states():
    labels = ["it's", '"quoted"\nprint(1/0)']
    odd = Dataset.from_rows(["a\nprint(1/0)", "b", "c"], [[0, 0, labels[0]], [1, 1, labels[1]]])
    return {"penguins": penguins(), "odd names": State.of(odd, CART(tie_class=labels[0]))} | {
        name: example.state(State.opening(Perceptron())) for name, example in examples().items()
    }


@pytest.mark.parametrize("name", scripted_states())
def test_the_script_repeats_the_run(name):
    state = scripted_states()[name]
    short = {k: 5 for k in ("max_iter", "n_estimators") if (getattr(state.learner, k, 0) or 0) > 20}
    (training := Training(state.but(learner=state.learner.replace(**short)))).advance()
    exec(script(training.problem).rpartition("for number")[0], names := {})
    assert [step.text for step in names["steps"][-50:]] == [
        step.text for step in training.timeline.steps[-50:]
    ]
