"""Learners around another: many classes from two, resampling and rebalancing."""

from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist

import algorithms as ml
from tests.algorithms.arithmetic.audit import audit_members, audits, near
from tests.algorithms.arithmetic.descent import descent
from tests.algorithms.extremes import settings
from tests.support import clouds

_INNER = ml.LogisticRegression(tol=0.01)


def _member(run, number, learner, rows, y):
    """Its steps are audited as a run on those rows alone. Returns the model that they end with."""
    own = run._replace(learner=learner, X=run.X[rows], y=y[rows])
    return audit_members(descent, own, number)[-1].model


@audits(
    _INNER,
    ml.OneVsRest(estimator=_INNER),
    ml.OneVsOne(estimator=_INNER),
    *(ml.ECOC(estimator=_INNER, code=code) for code in ("random", "ternary", "exhaustive")),
    on=clouds(4, 24, classes=4, apart=0.9),
)
def many_classes(run):
    learner, X, y, last = *run[:3], run.steps[-1].model
    unit = np.eye(len(set(y)))
    if isinstance(learner, ml.OneVsOne):
        code = np.transpose([b - a for a, b in combinations(unit, 2)])
    else:
        code = last.code_book if isinstance(learner, ml.ECOC) else 2 * unit - 1
    members = [
        _member(run, k, _INNER, signs[y] != 0, 1 * (signs[y] > 0)) for k, signs in enumerate(code.T)
    ]
    scores = np.transpose([member.decision_function(X) for member in members])
    merits = (
        np.sign(scores) if hasattr(last, "decoding") and last.decoding != "scores" else scores
    ) @ code.T
    assert merits[np.arange(len(y)), last.predict(X)] == near(merits.max(axis=1))
    apart = min(np.sum(a * b < 0) for a, b in combinations(code, 2))
    shown = {"classes": len(unit), "count": code.shape[1], "apart": apart, "points": len(y)}
    shown |= {"corrects": (apart - 1) // 2, "wrong": np.sum(last.predict(X) != y)}
    return (None if step.path else shown for step in run.steps)


@audits(
    ml.CrossValidation(estimator=_INNER, n_splits=3, n_repeats=2),
    ml.HoldOut(estimator=_INNER),
    ml.HoldOut(estimator=ml.LinearRegression(solver="newton"), n_repeats=2),
    ml.Bootstrap(estimator=_INNER, n_repeats=3),
)
def resampling(run):
    learner, X, y = run[:3]
    n, errors, folds = len(y), [], getattr(learner, "n_splits", 1)
    shown = {"points": n, "folds": folds, "repeats": learner.n_repeats}
    shown |= {"count": folds * learner.n_repeats, "chance": (1 - 1 / n) ** n}
    for step in run.steps:
        if step.kind == "hold":
            test, (repeat, fold) = step.focus, divmod(len(errors), folds)
            counts = step.model.splits.counts(len(errors))
            assert np.array_equal(np.flatnonzero(counts == 0), np.sort(test))
            shown |= {"number": len(errors) + 1, "repeat": repeat + 1, "fold": fold + 1}
            shown |= {"held": len(test), "kept": n - len(test), "share": len(test) / n}
        elif step.kind == "score":
            model = _member(run, len(errors), learner.estimator, np.repeat(range(n), counts), y)
            losses = (model.predict(X[test]) - y[test]) ** 2.0
            errors.append(losses.mean())
            shown |= {"lost": losses.sum(), "weight": len(test), "error": errors[-1]}
            shown |= {"mean": np.mean(errors), "total": sum(errors), "wrong": np.sum(losses > 0)}
        elif step.kind == "converged":
            model = _member(run, len(errors), learner.estimator, slice(None), y)
            assert step.model.predict(X) == near(model.predict(X))
            shown |= {"std": np.std(errors, ddof=1)} if len(errors) > 1 else {}
        yield None if step.path else shown


_LOPSIDED = clouds(3, 20)[0], np.array([0, 1, 1, 1] * 5)


@audits(*settings(ml.Rebalanced(estimator=_INNER, compare=True, k_neighbors=2)), on=_LOPSIDED)
def rebalancing(run):
    learner, X, y = run[:3]
    n, sizes, made = len(y), np.bincount(y), []
    (least, most), weights = sizes, np.ones(n)
    shown = {"rare": 0, "common": 1, "least": least, "most": most, "total": n, "classes": 2}
    shown |= {"ratio": most / least, "share": most / n, "threshold": least / n}

    def recalls(predicted, name):
        rare, common = (np.mean(predicted[y == k] == k) for k in (0, 1))
        return {name: rare, f"common_{name}": common, "found": rare * least}

    for step in run.steps:
        said = step.values
        if step.path:
            pass
        elif step.kind == "plain":
            plain = _member(run, 0, _INNER, slice(None), y)
            shown |= recalls(plain.predict(X), "before")
        elif "gap" in said:
            (i, j), gap = step.focus, said["gap"]
            fellows = np.flatnonzero(y == 0)
            assert j in fellows[cdist(X[[i]], X[fellows])[0].argsort()[1 : 1 + learner.k_neighbors]]
            assert 0 <= gap <= 1
            made.append(X[i] + gap * (X[j] - X[i]))
            shown |= {"seed": i, "partner": j, "gap": gap, "start": X[i], "along": X[j] - X[i]}
            shown |= {"point": made[-1], "made": len(made), "count": most - least}
        elif "now" in said:
            k, weights = said["label"], step.model.weights
            now = {"undersample": least, "oversample": most, "weights": n / 2}[learner.method]
            assert weights[y == k].sum() == near(now)
            shown |= {"label": k, "size": sizes[k], "now": now, "change": abs(now - sizes[k])}
            shown |= {"factor": n / (2 * sizes[k])}
            shown |= {} if learner.method == "weights" else {"count": most - least}
        elif step.kind == "converged":
            if learner.method == "threshold":
                predicted = 1 * (plain.predict_proba(X)[:, 0] <= least / n)
            else:
                more = np.vstack([X, *made]), np.append(y, [0] * len(made)).astype(int)
                model = _INNER.fit(*more, sample_weight=np.append(weights, [1] * len(made)))
                predicted = model.predict(X)
            assert np.array_equal(step.model.predict(X), predicted)
            shown |= recalls(predicted, "after")
        yield None if step.path else shown
