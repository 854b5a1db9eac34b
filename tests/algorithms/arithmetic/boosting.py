"""Gradient boosting and XGBoost, round by round from the raw scores F."""

from functools import partial

import numpy as np
from scipy.special import expit, logit, softmax

import algorithms as ml
from tests.algorithms.arithmetic.audit import audit_members, audits, near
from tests.algorithms.arithmetic.trees import midpoints, tree
from tests.support import clouds


def scores(model, X):
    raw = model.decision_function(X) if hasattr(model, "classes") else model.predict(X)
    return raw.reshape(len(X), -1)


class Loss:
    def __init__(self, learner, y):
        self.classes = len(set(y)) * (learner.task == "classification")
        self.absolute = getattr(learner, "loss", "") == "absolute_error"
        self.Y = np.eye(self.classes)[y] if self.classes > 2 else y[:, None]
        self.doubled = self.classes > 2 and isinstance(learner, ml.XGBoost)

    @property
    def best_constant(self):
        mean = self.Y.mean(axis=0)
        if self.classes:
            return np.log(mean) - np.log(mean).mean() if self.classes > 2 else logit(mean)
        return np.median(self.Y, axis=0) if self.absolute else mean

    def at(self, F):
        """The mean loss, and each point's prediction, residual and curvature."""
        Y = self.Y
        if self.absolute:
            return np.abs(Y - F).mean(), F, np.sign(Y - F), np.zeros_like(F)
        if not self.classes:
            return np.mean((Y - F) ** 2) / 2, F, Y - F, np.ones_like(F)
        p = softmax(F, axis=1) if self.classes > 2 else expit(F)
        own = p[Y == 1] if self.classes > 2 else np.where(Y, p, 1 - p)
        return -np.log(own).mean(), p, Y - p, p * (1 - p) * (1 + self.doubled)


_GAPPY = clouds(2, 40, apart=0.8)
_GAPPY[0][::4, 0] = _GAPPY[0][1::5, 1] = np.nan
_gradient = partial(ml.GradientBoosting, n_estimators=2, max_depth=2)
_newton = partial(ml.XGBoost, n_estimators=2, max_depth=3, min_child_weight=0.3)


@audits(
    _gradient(),
    _gradient(task="regression", subsample=0.8, init="zero"),
    _gradient(task="regression", loss="absolute_error"),
    _newton(),
    _newton(task="regression", gamma=1, subsample=0.8),
    _newton(task="regression", tree_method="approx", max_bin=4),
)
@audits(_gradient(), _newton(), on=clouds(2, 21, classes=3))
@audits(_newton(reg_lambda=2, gamma=0.7), on=_GAPPY)
def boosting(run):
    learner, X, y = run[:3]
    loss, rate, trees = Loss(learner, y), learner.learning_rate, 0
    start = loss.best_constant * (getattr(learner, "init", "mean") == "mean")
    F = np.tile(start, (len(y), 1))
    for step in run.steps:
        if step.path:
            member = step.member
            yield None
            continue
        done, k = divmod(trees, F.shape[1])
        shown = {"start": start, "label": loss.classes - 1, "rounds": done}
        if step.kind == "residuals":
            began = began if k else F.copy()  # noqa: F821
            p, r, h = (part[:, k] for part in loss.at(began)[1:])
            weights = step.detail["weights"]
            assert weights.sum() == round(learner.subsample * len(y))
            row = step.focus[0]
            assert abs(r[row]) == near(np.abs(r * weights).max())
            turn = {"round": done + 1, "number": trees + 1, "label": k, "row": row, "rate": rate}
            turn |= {"F": began[row, k], "y": loss.Y[row, k], "p": p[row], "r": r[row]}
            turn |= {
                "g": -r[row],
                "h": h[row],
                "residuals": r,
                "hessians": h,
                "classes": loss.classes,
            }
        if step.kind == "leaves":
            leaves, misses = member.apply(X), y - began[:, k]
            fix, turn = _leaf_values(loss, leaves, weights, r, h, misses, row, turn)
        elif step.kind == "add":
            if isinstance(learner, ml.XGBoost):
                fix = np.zeros(len(y))
                own = run._replace(y=(-r, h, fix), weights=weights)
                audit_members(newton_tree, own, trees)
            else:
                own = run._replace(learner=ml.RegressionTree(), y=r, weights=weights)
                audit_members(tree, own, trees)
                fix = fix if loss.classes or loss.absolute else member.predict(X)
            turn["before"], trees = loss.at(F)[0], trees + 1
            F[:, k] += rate * fix
            turn |= {"fix": fix[row], "after": F[row, k]}
        assert scores(step.model, X) == near(F)
        misses = step.model.predict(X) - y
        shown = turn if step.kind in ("residuals", "leaves", "add") else shown
        yield shown | {
            "loss": loss.at(F)[0],
            "error": np.mean(misses != 0 if loss.classes else misses**2),
        }


def _leaf_values(loss, leaves, weights, r, h, misses, row, turn):
    fix, share = np.zeros(len(r)), 1 - 1 / loss.classes if loss.classes > 2 else 1
    for leaf in set(leaves):
        own = (leaves == leaf) & (weights > 0)
        step = np.median(misses[own]) if loss.absolute else share * r[own].sum() / h[own].sum()
        fix[leaves == leaf] = step
    own = (leaves == leaves[row]) & (weights > 0)
    sums = {"pull": r[own].sum(), "curve": h[own].sum(), "points": own.sum()}
    return fix, turn | sums | {"step": fix[row]}


def newton_tree(run):
    """``run.y`` is g, h, and an array that it fills with the tree's output."""
    learner, X, (g, h, output), seen = run.learner, run.X, run.y, run.weights > 0
    nodes, children, gains = [np.ones(len(X), bool)], {}, {}

    def sums(rows):
        return g @ (rows & seen), h @ (rows & seen)

    def score(rows):
        return sums(rows)[0] ** 2 / (sums(rows)[1] + learner.reg_lambda)

    def parted(rows, x, threshold, missing_left):
        left = rows & np.where(np.isnan(x), missing_left, x <= threshold)
        return left, rows & ~left

    def gain(left, right):
        return score(left) + score(right) - score(left | right)

    def leaves(k=0):
        return [leaf for child in children[k] for leaf in leaves(child)] if k in children else [k]

    for step in run.steps:
        said, k = step.values, step.values.get("node", 0)
        rows, (G, H) = nodes[k], sums(nodes[k])
        shown = {"number": k + 1, "points": np.sum(rows & seen), "G": G, "H": H}
        shown |= {"w": -G / (H + learner.reg_lambda), "penalty": learner.reg_lambda}
        shown |= {"gamma": learner.gamma, "lightest": learner.min_child_weight}
        shown |= {name: said[name] for name in ("feature", "threshold") if name in said}
        if "G_left" in said:
            x, side = X[:, said["feature"]], said.get("missing_left", True)
            parts, cuts = parted(rows, x, said["threshold"], side), midpoints(x[rows & seen])
            shown |= dict(zip(("G_left", "H_left"), sums(parts[0]), strict=True))
            shown |= dict(zip(("G_right", "H_right"), sums(parts[1]), strict=True))
            shown["gain"] = gain(*parts)
            shown["other_gain"] = gain(*parted(rows, x, said["threshold"], not side))
            shown["missing"] = np.sum(rows & seen & np.isnan(x))
            tried = [parted(rows, x, cut, side) for cut in (*cuts, np.inf) for side in (0, 1)]
            fit = [p for p in tried if min(sums(q)[1] for q in p) >= learner.min_child_weight]
            best = max(gain(*p) for p in fit)
            assert shown["gain"] == near(best) or learner.tree_method == "approx"
        if step.kind == "split":
            children[k], gains[k] = (len(nodes), len(nodes) + 1), shown["gain"]
            nodes += parts
        elif step.kind == "prune":
            assert gains[k] < learner.gamma
            shown["gain"] = gains.pop(k)
            del children[k]
        elif step.kind == "converged":
            for rows in (nodes[leaf] for leaf in leaves()):
                output[rows] = -sums(rows)[0] / (sums(rows)[1] + learner.reg_lambda)
            shown = {"leaves": len(leaves()), "total": sum(gains.values()), "root": score(nodes[0])}
            shown["scores"] = sum(score(nodes[leaf]) for leaf in leaves())
        yield shown
