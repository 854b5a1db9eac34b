"""Every optimiser on every linear model, and the perceptron."""

from collections import Counter
from functools import partial

import numpy as np
from scipy.optimize import linprog
from scipy.special import expit, huber, log_softmax, softmax

import algorithms as ml
from algorithms.optimise.descent import SOLVERS
from tests.algorithms.arithmetic.audit import Among, audits, near
from tests.support import LI_HANG, clouds, separable


class Optimiser:
    """The textbook's rules. ``move`` returns what its working shows, and the new ``weights``."""

    def __init__(self, solver, beta=0.9, beta_1=0.9, beta_2=0.999):
        self.solver, self.beta, self.beta_1, self.beta_2 = solver, beta, beta_1, beta_2
        self.t = self.v = self.m = self.s = 0

    def ahead(self, w):
        return w + self.beta * self.v * (self.solver == "nesterov")

    def move(self, w, g, rate, hessian=None):
        self.t += 1
        b1, b2, shown = self.beta_1, self.beta_2, {"velocity": self.v + 0 * w}
        if self.solver == "adam":
            self.m, self.s = b1 * self.m + (1 - b1) * g, b2 * self.s + (1 - b2) * g**2
            mean, spread = self.m / (1 - b1**self.t), np.sqrt(self.s / (1 - b2**self.t))
            shown, change = {"mean": mean, "spread": spread}, -rate * mean / (spread + 1e-8)
        elif self.solver == "newton":
            shown = {"direction": np.linalg.pinv(hessian, 1e-10) @ g}
            change = -rate * shown["direction"]
        else:
            coasts = self.solver in ("momentum", "nesterov")
            change = self.v = coasts * self.beta * self.v - rate * g
        fixed = {"step": self.t, "rate": rate, "beta": self.beta}
        return shown | fixed | {"before": w, "gradient": g, "weights": w + change}


def weights_of(model):
    if hasattr(model, "planes"):
        return np.ravel([[*plane.coef, plane.intercept] for plane in model.planes])
    return np.append(model.coef, model.intercept)


class Loss:
    """As the manual's table gives it. ``pointwise`` is each point's loss, slope and curvature."""

    def __init__(self, learner, X, y):
        self.learner, self.y, self.A = learner, y, np.column_stack([X, np.ones(len(X))])
        penalty = 1 / learner.C if hasattr(learner, "C") else getattr(learner, "alpha", 0)
        self.ridge = np.append(np.full(X.shape[1], penalty / len(X)), 0)
        self.classes = len(set(y)) if isinstance(learner, ml.SoftmaxRegression) else 1

    def pointwise(self, z):
        learner, y = self.learner, self.y[:, None]
        if self.classes > 1:
            p, truth = softmax(z, axis=1), y == np.arange(self.classes)
            bend = p[:, :, None] * (np.eye(self.classes) - p[:, None])
            return -log_softmax(z, axis=1)[truth], p - truth, bend
        if isinstance(learner, ml.LogisticRegression):
            return np.logaddexp(0, z) - y * z, expit(z) - y, (expit(z) * expit(-z))[..., None]
        if isinstance(learner, ml.HuberRegression):
            r, sigma, delta = z - y, learner.scale, learner.scale * learner.epsilon
            bend = (abs(r) <= delta)[..., None] / sigma
            return sigma / 2 + huber(delta, r) / sigma, r.clip(-delta, delta) / sigma, bend
        return (z - y) ** 2 / 2, z - y, np.ones((len(z), 1, 1))

    def at(self, w, rows=slice(None)):
        """The loss, the gradient over ``rows``, and the Hessian."""
        A, W = self.A, w.reshape(self.classes, -1)
        losses, slopes, bends = self.pointwise(A @ W.T)
        gradient = slopes[rows].T @ A[rows] / len(A[rows]) + self.ridge * W
        hessian = np.einsum("ikl,ia,ib->kalb", bends, A, A).reshape(w.size, -1) / len(A)
        hessian += np.diag(np.tile(self.ridge, self.classes))
        return losses.mean() + np.sum(self.ridge * W**2) / 2, gradient.ravel(), hessian

    @property
    def bowl(self):
        """The Hessian of the penalty and of a point's loss at its most curved."""
        most = {ml.LogisticRegression: 1 / 4, ml.SoftmaxRegression: 1 / 2}.get(type(self.learner))
        most = most or 1 / getattr(self.learner, "scale", 1)
        return most, most * self.A.T @ self.A / len(self.A) + np.diag(self.ridge)

    def steepness(self, w):
        _loss, g, hessian = self.at(w)
        if self.learner.solver == "newton":
            return np.sqrt(abs(g @ np.linalg.pinv(hessian, 1e-10) @ g) / self.at(0 * w)[0])
        (most, bowl), G = self.bowl, g.reshape(self.classes, -1)
        squared = hasattr(self.learner, "degree") and not hasattr(self.learner, "scale")
        return np.sqrt(most * np.sum(G @ np.linalg.inv(bowl) * G)) / (
            self.y.std() if squared else 1
        )


def each_solver(learner):
    return [learner.replace(solver=solver, max_iter=2, batch_size=6) for solver in SOLVERS]


@audits(
    *each_solver(ml.LinearRegression()),
    *each_solver(ml.Ridge(alpha=3, eta0=0.05, init=(1, -1, 0.5), momentum=0.7, beta_1=0.8)),
    *each_solver(ml.HuberRegression(scale=1.5, alpha=0.5)),
    *each_solver(ml.LogLinearRegression(shift=3)),
    *each_solver(ml.LogisticRegression(C=2)),
    ml.LinearRegression(solver="gd", tol=0.01),
    ml.LinearRegression(solver="gd", eta0=9),
    ml.LogisticRegression(init=(9, 9, 9)),
    ml.SoftmaxRegression(solver="gd", max_iter=3),
)
@audits(*each_solver(ml.SoftmaxRegression()), on=clouds(3, 12, classes=3))
def descent(run):
    learner, X, y = run[:3]
    fixed = {"tol": learner.tol}
    if isinstance(learner, ml.LogLinearRegression):
        fixed |= {"shift": learner.shift, "row": 0, "y": y[0]}
        y = np.log(y + learner.shift)
        fixed["log"] = y[0]
    loss, seen = Loss(learner, X, y), Counter()
    rule = Optimiser(learner.solver, learner.momentum, learner.beta_1, learner.beta_2)
    for before, step in run.pairs:
        w = weights_of(before) if before else np.zeros(loss.ridge.size * loss.classes)
        w = w if before or learner.init is None else np.array(learner.init)
        J, gradient, hessian = loss.at(w)
        shown = {"weights": w, "gradient": gradient, "step": rule.t}
        if step.kind == "update":
            rows = step.focus if len(step.focus) else np.arange(len(X))
            rate, g = step.values["rate"], loss.at(rule.ahead(w), rows)[1]
            assert rate == learner.eta0 or learner.eta0 is None or learner.solver == "newton"
            seen.update(rows.tolist())
            shown = rule.move(w, g, rate, hessian) | {"loss_before": J, "batch": rows}
            shown |= {"epoch": max(seen.values()), "batch_size": len(rows)}
        elif before:
            shown |= {
                "steepness": loss.steepness(w),
                "rate": learner.eta0 or step.values.get("rate"),
            }
            shown |= {"passes": max(seen.values())} if step.kind == "limit" else {}
            assert (shown["steepness"] <= learner.tol) == (step.kind == "converged")
        if step.kind == "diverged":
            assert step.values["safe_rate"] < 2 / np.linalg.eigvalsh(loss.bowl[1])[-1]
            shown["safe_rate"] = step.values["safe_rate"]
        assert weights_of(step.model) == near(shown["weights"])
        yield fixed | shown | {"loss": loss.at(shown["weights"])[0]}


_perceptron = partial(ml.Perceptron, eta0=0.3, max_iter=3)


@audits(ml.Perceptron(order="first"), ml.Perceptron(order="first", form="dual"), on=LI_HANG)
@audits(ml.Perceptron(order="worst"), on=separable(1, 12))
@audits(_perceptron(), _perceptron(form="dual", shuffle=True), _perceptron(pocket=True))
@audits(_perceptron(init="random"), _perceptron(init="random", eta0=1e30))
def perceptron(run):
    learner, X, rate = run.learner, run.X, run.learner.eta0
    signs, alphas = np.where(run.y == run.y.max(), 1, -1), np.zeros(len(X))
    start = run.steps[0].model
    w, b, updates, best = start.coef, start.intercept, 0, None
    assert learner.init == "random" or not (w.any() or b)
    for step in run.steps:
        margins = signs * (X @ w + b)
        shown = {"negative": run.y.min(), "positive": run.y.max()}
        shown |= {"passes": learner.max_iter} if step.kind == "limit" else {}
        if step.kind in ("mistake", "update"):
            (i,) = step.focus
            chosen = {"first": np.argmax(margins <= 0), "worst": margins.argmin()}
            assert margins[i] <= 0
            assert i == chosen.get(learner.order, i)
            shown |= {"row": i, "x": X[i], "y": signs[i], "rate": rate, "margin": margins[i]}
            shown |= {"w_before": w, "b_before": b, "alpha_before": alphas[i]}
            shown["terms"] = Among([0, 1, *alphas, *(alphas * signs), *(X @ X[i]), X[i] @ w])
        if step.kind == "update":
            w, b, updates = w + rate * signs[i] * X[i], b + rate * signs[i], updates + 1
            alphas = alphas + rate * (np.arange(len(X)) == i)
            shown["alpha"] = alphas[i]
        line = int(np.sum(signs * (X @ w + b) <= 0)), w, b
        best = line if best is None or line[0] < best[0] else best
        last = step is run.steps[-1]
        errors, coef, intercept = best if last and learner.pocket else line
        assert weights_of(step.model) == near(np.append(*(best if learner.pocket else line)[1:]))
        shown |= {"w": coef, "b": intercept, "errors": errors, "alphas": alphas, "points": len(X)}
        shown |= {"update": updates + (step.kind == "mistake")}
        if "witnesses" in step.detail:
            rows = step.detail["witnesses"]
            A = -signs[rows, None] * np.column_stack([X[rows], np.ones(len(rows))])
            assert not linprog(0 * A[0], A, -np.ones(len(rows)), bounds=(None, None)).success
            shown["witnesses"] = rows
        yield shown | {"least": np.min(signs * (X @ coef + intercept))}
