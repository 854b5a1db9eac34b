"""The Python API: fits against their rivals, the cost of an update, and how costs grow."""

import statistics
from collections import defaultdict

import numpy as np
from sklearn import base, manifold, metrics, multiclass

from tests.benchmarks.cases import SIZES, cases, each_learner
from tests.benchmarks.common import Cell, figure, median_time, ratio
from tests.benchmarks.data import dataset, shapes
from tests.benchmarks.script import Script

_HELD_OUT = 2000
_INSTANT = 0.016
_WIDE = "2,000 × 50"


def _quality(task, model, X, y):
    """From 0 to 1. A projection's ``model`` is its places for ``X``."""
    if task == "projection":
        return manifold.trustworthiness(X[:1000], model[:1000])
    if task == "clustering":
        return 1 - np.square(model.transform(X).min(axis=1)).mean() / X.var(axis=0).sum()
    return (metrics.r2_score if task == "regression" else metrics.accuracy_score)(
        y, model.predict(X)
    )


def _race(case, shape, count, seed):
    """Our seconds, the rival's, and our quality less the rival's."""
    (X, y), learner, last = dataset(shape, count + _HELD_OUT, seed), case.learner, {}
    script, projects = Script(X[:count], y[:count]), learner.task == "projection"

    rival = base.clone(case.rival)
    if rival.get_params().get("random_state", 0) is None:
        rival.set_params(random_state=seed)
    if learner.two_class and len(set(y)) > 2:
        rival = multiclass.OneVsRestClassifier(rival)

    def fit(_):
        last["model"] = model = learner.fit(script.X, script.y, observer=[].append)
        if projects:
            last["ours"] = model.embedding
        elif X.shape[1] > 2:
            model.predict(script.X)
        else:
            model.surface(script.xs, script.ys)

    ours = median_time(fit, 7)
    theirs = median_time(lambda _: last.update(theirs=script.result(rival)), 5)
    pair = (last["ours"], last["theirs"]) if projects else (last["model"], rival)
    rows = slice(count) if projects else slice(count, None)
    good, usual = (_quality(learner.task, model, X[rows], y[rows]) for model in pair)
    return ours, theirs, good - usual


def _slow(ours, theirs):
    return ours >= max(2 * theirs, _INSTANT)


def fits(seed, only):
    """Recorded fit and surface"""
    means, untuned = defaultdict(list), defaultdict(list)
    for name, case in cases(only).items():
        gaps = []
        for count in case.sizes if case.rival is not None else ():
            races = {shape: _race(case, shape, count, seed) for shape in shapes(case, count)}
            cells = [ratio(name, "", *race[:2], detail=shape) for shape, race in races.items()]
            mean = statistics.geometric_mean(cell.ratio for cell in cells)
            worst = min(cells, key=lambda cell: cell.ratio)
            slow = any(_slow(*times) for *times, _gap in races.values())
            text = f"{figure(mean)}x" + f" ({figure(worst.ratio)})" * (len(cells) > 1)
            detail = "; ".join(cell.detail for cell in cells)
            yield Cell(name, f"{count:,}", text, not slow, worst.ratio, detail)
            gaps += [gap for *_times, gap in races.values()]
            if case.batch:
                means[f"{count:,}"].append(mean)
                untuned[f"{count:,}"].append(cells[-1].ratio)
        if case.rival is not None and case.wide:
            shape = "measurements" if case.learner.task == "regression" else "table"
            *times, gap = _race(case, shape, 2000, seed)
            yield (cell := ratio(name, _WIDE, *times)._replace(met=not _slow(*times)))
            gaps.append(gap)
            means[_WIDE] += [cell.ratio] * case.batch
        if gaps:
            gap = round(100 * statistics.mean(gaps), 1) + 0
            yield Cell(name, "Quality", f"{gap:+}", gap > -1, detail=str(np.round(gaps, 3)))
    for row, ratios in (("**Geometric mean**", means), ("**On untuned data alone**", untuned)):
        for column, each in ratios.items():
            yield Cell(row, column, f"{statistics.geometric_mean(each):.1f}x")
        if barred := [each for count in SIZES[:3] for each in ratios.get(f"{count:,}", ())]:
            mean = statistics.geometric_mean(barred)
            yield Cell(row, "Up to 20,000", f"{mean:.1f}x", mean >= 3)


def updates(seed, only):
    """A recorded update"""
    for name, case in cases(only).items():
        if bar := case.update_bar:
            X, y, steps = *dataset(case.shape, 2000, seed), []
            fit = case.learner.fit
            fit(X, y, observer=steps.append)
            seconds = median_time(lambda _, f=fit, X=X, y=y: f(X, y, observer=[].append), 5)
            each = 1e6 * seconds / sum(step.kind == "update" for step in steps)
            yield Cell(name, "µs", f"{each:.1f}", each <= bar)
            yield Cell(name, "Bar", str(bar))


def _growth(learner, X, y, cut):
    """How many times as long the whole takes as ``cut`` gives: a learner and a part of the data."""
    times = [
        median_time(lambda _, each=each: each[0].fit(*each[1:], observer=[].append), 3)
        for each in (cut, (learner, X, y))
    ]
    return times[1] / times[0], f"{1000 * times[0]:.3g} ms, then {1000 * times[1]:.3g}"


def growth(seed, only):
    """The time of a recorded fit, for ten times the points or rounds"""
    for name, case in each_learner(only).items():
        learner = case.learner
        count = min(max(case.sizes), learner.max_points or 200_000, 200_000)
        X, y = dataset(case.shape, count, seed)
        grown, detail = _growth(learner, X, y, (learner, X[: count // 10], y[: count // 10]))
        yield Cell(name, "To this many points", f"{count:,}")
        yield Cell(name, "Points", f"{figure(grown)}x", grown < 1.6 * case.growth, detail=detail)
        yield Cell(name, "The method's own", f"{case.growth}x")
        if case.rounds:
            short, long = (learner.replace(**{case.rounds[0]: k}) for k in case.rounds[1:])
            X, y = dataset(case.shape, 1000, seed)
            grown, detail = _growth(long, X, y, (short, X, y))
            yield Cell(name, "Rounds", f"{figure(grown)}x", grown < 13, detail=detail)
