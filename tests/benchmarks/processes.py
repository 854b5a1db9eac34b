"""The bars that need a fresh process: launch time and memory."""

import compileall
import statistics
import subprocess
import sys
from time import perf_counter

import algorithms
import explorer
from tests.benchmarks.common import Cell

_BARE = """
import PySide6.QtWidgets, pyqtgraph
app = pyqtgraph.mkQApp()
window = pyqtgraph.PlotWidget()
window.resize(1400, 900)
window.show()
while not window.windowHandle().isExposed():
    app.processEvents()
window.repaint()
print(flush=True)
"""
_OURS = """
import explorer
window = explorer.show(block=False)
print(flush=True)
"""
_MEMORY = """
import numpy as np, explorer
from algorithms import *
def megabytes():
    return int(open("/proc/self/statm").read().split()[1]) * 4096 / 1e6
window = explorer.show(block=False)
window.finish()
launched = megabytes()
random = np.random.default_rng({seed})
X = random.normal(size=(10_000, 2))
window = explorer.show({learner}, X, X[:, 0] + random.normal(size=len(X)) > 0, block=False)
window.seek(100_000)
assert len(window.steps) > 100_000
print(launched, megabytes() - launched)
"""


def _time_to_paint(code):
    start = perf_counter()
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        return perf_counter() - start


def compile_source():
    """As installing does, and as the rivals' libraries have been."""
    for package in (algorithms, explorer):
        compileall.compile_dir(package.__path__[0], quiet=1)


def _row(row, measured, bar, unit, detail=""):
    yield Cell(row, "Measured", f"{measured:.3g}{unit}", measured <= bar, detail=detail)
    yield Cell(row, "Bar", f"{bar}{unit}")


def processes(seed, only):
    """Launch and memory"""
    compile_source()
    pairs = [(_time_to_paint(_OURS), _time_to_paint(_BARE)) for _ in range(7)]
    ours, bare = map(statistics.median, zip(*pairs, strict=True))
    detail = f"{ours:.2f} s against {bare:.2f}"
    yield from _row("launch, against a bare window", ours / bare, 1.5, " times as long", detail)
    if sys.platform != "linux":
        return
    for name, learner in (
        ("perceptron", "Perceptron()"),
        ("SGD", "LogisticRegression(solver='sgd', max_iter=20)"),
        ("SMO", "SVM(C=1000)"),
    ):
        code = _MEMORY.format(seed=seed, learner=learner)
        launched, added = map(float, subprocess.check_output([sys.executable, "-c", code]).split())
        yield from _row(f"added by 100,000 {name} steps on 10,000 points", added, 300, " MB")
    yield from _row("memory at launch", launched, 250, " MB")
