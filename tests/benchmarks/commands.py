"""The command line, each run in a new process, against the script as a program."""

import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from explorer.files.learners import name_of
from tests.benchmarks import script
from tests.benchmarks.cases import each_learner
from tests.benchmarks.common import Cell, figure, ratio, timed
from tests.benchmarks.data import dataset
from tests.benchmarks.processes import compile_source


def _run(*words):
    command = [sys.executable, *map(str, words)]
    return timed(
        lambda: subprocess.run(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True
        )
    )


def _words(learner, table):
    usual = type(learner)()
    changed = [
        name for name in learner.parameters() if getattr(learner, name) != getattr(usual, name)
    ]
    settings = (f"--set={name}={getattr(learner, name)}" for name in changed)
    return [name_of(learner), table, "--all", *settings]


def _table(folder, shape, count, seed):
    if not (path := folder / f"{shape} {count}.csv").exists():
        X, y = dataset(shape, count, seed)
        header = ",".join([*(f"x{k + 1}" for k in range(X.shape[1])), "target"])
        np.savetxt(path, np.column_stack([X, y]), "%.9g", ",", header=header, comments="")
    return path


def commands(seed, only):
    """The command line"""
    compile_source()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        picture, estimator = folder / "a.png", folder / "a.pickle"
        for row, case in each_learner(only).items():
            estimator.write_bytes(pickle.dumps(case.rival))
            for count in case.sizes:
                table = _table(folder, case.shape, count, seed)
                words = _words(case.learner, table)
                ours = _run("-m", "explorer", "render", *words, "-o", picture)
                if case.rival is None or count > 20_000:
                    yield Cell(row, f"{count:,}", f"{figure(ours)} s")
                else:
                    theirs = _run(script.__file__, estimator, table, picture)
                    yield ratio(row, f"{count:,}", ours, theirs, 1)
            words = _words(case.learner, _table(folder, case.shape, 200, seed))
            yield Cell(row, "`trace`, 200", f"{figure(_run('-m', 'explorer', 'trace', *words))} s")
