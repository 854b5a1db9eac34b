"""Bags, forests and AdaBoost. Their members' steps go to the members' own auditors."""

import numpy as np

import algorithms as ml
from tests.algorithms.arithmetic.audit import Among, audit_members, audits, near
from tests.algorithms.arithmetic.trees import stump, tree
from tests.support import clouds


@audits(ml.AdaBoost(n_estimators=4), ml.AdaBoost(n_estimators=3, learning_rate=0.5))
@audits(ml.AdaBoost(n_estimators=3), on=clouds(5, 21, classes=3))
def adaboost(run):
    X, y, rate, classes = run.X, run.y, run.learner.learning_rate, len(set(run.y))
    D, votes, bound, rounds = np.full(len(y), 1 / len(y)), np.zeros((len(y), classes)), 1, 0
    shown = {"points": len(y), "each": 1 / len(y), "classes": classes, "rate": rate}
    for step in run.steps:
        if step.path:
            member = step.member
        elif step.kind == "error":
            audit_members(stump, run._replace(learner=run.learner.estimator, weights=D), rounds)
            wrong, rounds = member.predict(X) != y, rounds + 1
            error = D @ wrong
            terms = Among([*D[wrong], *range(wrong.sum() + 1)])
            shown |= {"number": rounds, "wrong": wrong.sum(), "error": error, "arithmetic": terms}
            shown["right"] = 1 - error
        elif step.kind == "alpha":
            alpha = rate * np.log((classes - 1) * (1 - error) / error) / 2
            votes[np.arange(len(y)), member.predict(X)] += alpha
            assert np.array_equal(step.model.predict(X), votes.argmax(axis=1))
            Z = D @ np.exp(np.where(wrong, alpha, -alpha))
            shown |= {"alpha": alpha, "Z": Z, "training_error": np.mean(votes.argmax(axis=1) != y)}
        elif step.kind == "reweight":
            up, down, bound = np.exp(alpha) / Z, np.exp(-alpha) / Z, bound * Z
            D = D * np.where(wrong, up, down)
            shown |= {"up": up, "down": down, "share": D @ wrong}
        elif step.kind == "converged":
            assert shown["training_error"] <= bound
            shown = {"training_error": shown["training_error"], "bound": min(bound, 1)}
        yield None if step.path else shown | {"weights": D, "rounds": rounds}


_FEW = {"n_estimators": 3, "max_depth": 2}


@audits(
    ml.Bagging(n_estimators=3, estimator=ml.CART(max_depth=2)),
    ml.Bagging(n_estimators=2, estimator=ml.CART(max_depth=1), bootstrap=False, max_samples=0.6),
    ml.Bagging(n_estimators=2, task="regression", estimator=ml.RegressionTree(max_depth=2)),
    *(kind(**_FEW) for kind in (ml.RandomForest, ml.RandomSubspace)),
    *(kind(**_FEW, task="regression") for kind in (ml.RandomForest, ml.RandomSubspace)),
)
def bagging(run):
    learner, X, y = run[:3]
    n, regression, answers, unseen = len(y), learner.task == "regression", [], []
    grown = getattr(learner, "estimator", ml.RegressionTree() if regression else ml.CART())

    def verdicts(heard):
        if regression:
            return np.sum(heard * np.array(answers), axis=0) / np.maximum(heard.sum(axis=0), 1)
        votes = [np.sum(heard * np.equal(answers, k), axis=0) for k in (0, 1)]
        return 1 * (votes[1] >= votes[0])

    shown = {"count": learner.n_estimators, "points": n, "columns": X.shape[1]}
    for step in run.steps:
        if step.path:
            member = step.member
        elif step.kind == "draw":
            counts, draws = step.detail["counts"], round(n * getattr(learner, "max_samples", 1))
            assert counts.sum() == draws
            missed = (1 - 1 / n) ** draws if getattr(learner, "bootstrap", 0) else 1 - draws / n
            shown |= {"number": len(answers) + 1, "draws": draws, "expected": missed}
            shown |= {"distinct": np.sum(counts > 0), "left_out": np.sum(counts == 0)}
            shown |= {"share_out": np.mean(counts == 0)}
            if "features" in step.detail:
                shown |= {"features": step.detail["features"], "width": int(X.shape[1] ** 0.5)}
        elif step.kind == "vote":
            audit_members(tree, run._replace(learner=grown, weights=1.0 * counts), len(answers))
            answers.append(member.predict(X))
            unseen.append(counts == 0)
            everyone, judged = verdicts(np.ones_like(unseen)), np.any(unseen, axis=0)
            assert step.model.predict(X) == near(everyone)
            losses = (verdicts(np.array(unseen)) - y)[judged] ** 2.0
            shown |= {"training_error": np.mean((everyone - y) ** 2), "oob_sum": losses.sum()}
            shown |= {"oob_points": len(losses), "oob_weight": len(losses)}
            shown |= {"oob_error": losses.sum() / max(len(losses), 1)}
        yield None if step.path else shown
