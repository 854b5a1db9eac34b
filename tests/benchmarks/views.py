"""From a seek to its painted frame, for every learner in every view."""

from collections import defaultdict
from contextlib import contextmanager

import numpy as np
from sklearn import linear_model

from algorithms import DEMONSTRATIONS, LDA, LogisticRegression, Perceptron
from explorer.document.generators import Recipe
from explorer.document.state import for_classroom
from explorer.scenes.frame import Frame
from explorer.scenes.registry import views
from tests.benchmarks.cases import cases
from tests.benchmarks.common import Cell, median_time, ratio
from tests.benchmarks.data import dataset
from tests.benchmarks.script import Script
from tests.benchmarks.window import longest_stall, opened

_BARS = {2000: 3, 100_000: 20}
_PATIENCE = 1.0
"""Seconds that a view which trains models of its own is given to finish."""


def _seek_time(seek, places):
    places = np.random.default_rng(0).choice(places, 21).tolist()
    return median_time(lambda k: seek(places[k]), 20)


def _redraw_time(count, seed):
    script = Script(*dataset("moons", count, seed))
    result = script.result(linear_model.LogisticRegression())
    return median_time(lambda _: script.redraw(result), 15)


def _offers(window):
    """Each view, with some steps that offer it. Long runs are sampled."""
    places = defaultdict(list)
    for index in np.unique(np.linspace(0, len(window.steps) - 1, 24).astype(int)).tolist():
        for view in window.linked.source(Frame(window.session.training, index)):
            places[view].append(index)
    return places


def _view_times(window):
    """Yields each view's name and seconds a seek, for the training and any run of its own."""
    presenter, player = window.presenter, window.player

    def seek(index, secondary=False):
        player.jump(index, secondary)
        presenter.flush(patient=False)

    for view, places in _offers(window).items():
        seek(places[-1])
        longest_stall(
            lambda v=view: window.linked.choose(v),
            lambda: not presenter.composition.pending,
            _PATIENCE,
        )
        own, unfinished = player.secondary, presenter.composition.pending
        if own and not unfinished:
            steps = range(len(own.timeline.steps))
            yield view.name, _seek_time(lambda index: seek(index, True), steps)
        if not unfinished:
            yield view.name, _seek_time(seek, places)


@contextmanager
def _generated(learner):
    """The window's own data, whose best possible boundary is known."""
    with opened(learner) as window:
        window.session.edit(window.session.state.with_source(Recipe(size=2000)))
        yield window


def _windows(seed, only):
    """Between them they offer every view."""
    for count in _BARS:
        for name, case in cases(only).items():
            if count in case.seeks:
                yield name, count, opened(case.learner, *dataset(case.shape, count, seed))
    others = {
        "logistic, generated data": _generated(LogisticRegression()),
        "LDA beside logistic": opened([LDA(), LogisticRegression()], *dataset("moons", 2000, seed)),
    }
    for name, kind in DEMONSTRATIONS.items():
        if kind().task == "demonstration":
            others[name] = opened(for_classroom(kind))
    yield from ((name, 2000, window) for name, window in others.items() if only in name)


def seeks(seed, only):
    """Seek to painted frame"""
    redraws, seen = {count: _redraw_time(count, seed) for count in _BARS}, set()
    for name, count, opening in _windows(seed, only):
        with opening as window:
            window.finish()
            times = list(_view_times(window))
        seen |= {view for view, _seconds in times}
        view, slowest = max(times, key=lambda pair: pair[1])
        detail = ", ".join(f"{view} {1000 * seconds:.1f}" for view, seconds in times)
        rival = redraws[count], _BARS[count]
        yield ratio(name, f"{count:,}", times[0][1], *rival)
        cell = ratio(name, f"Slowest view, {count:,}", slowest, *rival, detail)
        yield cell._replace(text=f"{cell.text} `{view}`")
    if not only:
        untimed = ", ".join(view.name for view in views() if view.name not in seen)
        yield Cell(
            "Views timed",
            "2,000",
            f"{len(seen)} of {len({view.name for view in views()})}",
            not untimed,
            None,
            untimed,
        )


def _member(window, member):
    return [k for k, step in enumerate(window.steps) if step.path[:1] == (member - 1,)]


def _late(row, window, early, late):
    window.finish()
    pairs = [
        [_seek_time(window.seek, places(window)) for places in (early, late)] for _ in range(3)
    ]
    share = float(np.median([late / early for early, late in pairs]))
    return Cell(row, "Times as long", f"{share:.2f}", share < 1.15)


def histories(seed, only):
    """A late seek against an early one"""
    for name, case in cases(only).items():
        if case.far:
            with opened(case.learner, *dataset(case.shape, 2000, seed)) as window:
                early, late = (lambda window, k=k: _member(window, k) for k in case.far)
                yield _late(
                    f"{name}: round {case.far[1]} against {case.far[0]}", window, early, late
                )
    with opened(Perceptron(max_iter=200), *dataset("moons", 2000, seed)) as window:
        early, late = (lambda _window, k=k: range(k, k + 80) for k in (10, 100_000))
        yield _late("perceptron: step 100,000 against 10", window, early, late)
