"""The regressors' own solvers: normal equations, coordinates, reweighting and PLS."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import huber
from sklearn.preprocessing import PolynomialFeatures

import algorithms as ml
from tests.algorithms.arithmetic.audit import audits, near
from tests.algorithms.arithmetic.descent import weights_of
from tests.support import awry


def design(run):
    powers = PolynomialFeatures(run.learner.degree, include_bias=False).fit_transform(run.X)
    return np.column_stack([powers, np.ones(len(powers))])


@audits(ml.LinearRegression(), ml.Ridge(alpha=2.5, degree=2), ml.LogLinearRegression(shift=3))
def normal_equations(run):
    A, y, alpha = design(run), run.y, getattr(run.learner, "alpha", 0)
    (n, size), shown = A.shape, {}
    if isinstance(run.learner, ml.LogLinearRegression):
        y = np.log(y + run.learner.shift)
        shown = {"shift": run.learner.shift, "row": 0, "y": run.y[0], "log": y[0]}
    ridge, gram, w = alpha * np.diag([1] * (size - 1) + [0]), A.T @ A, np.zeros(size)
    shown |= {
        "points": n,
        "size": size,
        "alpha": alpha,
        "moment": A.T @ y,
        "plain": gram.diagonal(),
    }
    shown["degree"] = run.learner.degree
    for step in run.steps:
        gram = gram + ridge * (step.kind == "penalise")
        if step.kind == "converged":
            w, shown["inverse"] = np.linalg.solve(gram, A.T @ y), np.linalg.inv(gram)
        assert weights_of(step.model) == near(w)
        shown |= {"gram": gram, "first": gram[0], "second": gram[1], "diagonal": gram.diagonal()}
        yield shown | {"weights": w, "loss": (np.sum((y - A @ w) ** 2) + w @ ridge @ w) / (2 * n)}


@audits(
    ml.Lasso(alpha=0.5, tol=1e-3),
    ml.ElasticNet(alpha=0.8, l1_ratio=0.3, max_iter=3),
    ml.Ridge(alpha=4, solver="cd", tol=0.01),
    on=awry(0, 3)[:2],
)
def coordinates(run):
    learner, X, y, count = run.learner, design(run)[:, :-1], run.y, 0
    share = getattr(learner, "l1_ratio", isinstance(learner, ml.Lasso))
    l1, l2 = learner.alpha * share, learner.alpha * (1 - share)
    l2 /= len(X) if isinstance(learner, ml.Ridge) else 1
    for before, step in run.pairs:
        w, shown = before.coef.copy() if before else np.zeros(X.shape[1]), {"l1": l1, "l2": l2}
        if step.kind in ("update", "zeroed"):
            (sweep, j), count = divmod(count, len(w)), count + 1
            x, old = X[:, j] - X[:, j].mean(), w[j]
            rho = np.mean(x * (y - before.predict(run.X) + old * x))
            shrunk = np.sign(rho) * max(abs(rho) - l1, 0)
            w[j] = shrunk / (x.var() + l2)
            assert (step.kind == "zeroed") == (w[j] == 0)
            shown |= {"sweep": sweep + 1, "j": j, "rho": rho, "z": x.var(), "shrunk": shrunk}
            shown |= {"old": old, "new": w[j]}
        b, error = np.mean(y - X @ w), np.var(y - X @ w) / 2
        penalty = l1 * np.abs(w).sum() + l2 * w @ w / 2
        assert weights_of(step.model) == near([*w, b])
        shown |= {
            "w": w,
            "b": b,
            "zeros": np.sum(w == 0),
            "count": len(w),
            "sweeps": count / len(w),
        }
        yield shown | {"error": error, "penalty": penalty, "loss": error + penalty}


@audits(
    ml.HuberRegression(alpha=0.5, tol=0.01),
    ml.HuberRegression(scale=0.4, max_iter=2),
    ml.HuberRegression(epsilon=1e30),
    on=awry(0)[:2],
)
def reweighting(run):
    learner, A, y, epsilon = run.learner, design(run), run.y, run.learner.epsilon
    ridge = learner.alpha * np.diag([1] * (A.shape[1] - 1) + [0])

    def standing(w):
        sizes = np.abs(y - A @ w)
        sigma = learner.scale or brentq(
            lambda s: np.mean(np.minimum(sizes / s, epsilon) ** 2) - 1, 1e-9, 1e9
        )
        delta, trusts = epsilon * sigma, np.minimum(1, epsilon * sigma / sizes)
        loss = sigma / 2 + huber(delta, sizes).mean() / sigma + w @ ridge @ w / (2 * len(y))
        worst = {"row": sizes.argmax(), "size": sizes.max(), "trust": trusts.min()}
        now = {"weights": w, "sigma": sigma, "delta": delta, "outliers": np.sum(sizes > delta)}
        return now | worst | {"loss": loss, "epsilon": epsilon, "trusts": trusts}

    rounds = 0
    for before, step in run.pairs:
        shown = old = standing(weights_of(before) if before else np.linalg.lstsq(A, y)[0])
        rounds += step.kind == "weigh"
        if step.kind == "update":
            weighed = A.T * old["trusts"]
            shown = standing(np.linalg.solve(weighed @ A + old["sigma"] * ridge, weighed @ y))
            shown |= {"previous": old["weights"], "loss_before": old["loss"]}
            moved = np.sqrt(np.mean((A @ (shown["weights"] - old["weights"])) ** 2))
        if step.kind in ("update", "limit", "converged"):
            shown["moved"] = moved
        assert weights_of(step.model) == near(shown["weights"])
        yield shown | {"round": rounds} | ({"max_iter": rounds} if step.kind == "limit" else {})


@audits(ml.PLS(), ml.PLS(n_components=9, scale=False), on=awry(0, 3)[:2])
def partial_least_squares(run):
    X, y, scaled = run.X, run.y, run.learner.scale
    x_unit, y_unit = (X.std(axis=0, ddof=1), y.std(ddof=1)) if scaled else (1, 1)
    E, f = (X - X.mean(axis=0)) / x_unit, (y - y.mean()) / y_unit
    whole, k, fitted, shown = np.sum(E**2), 0, np.full(len(y), y.mean()), {"mean": [y.mean()]}
    for step in run.steps:
        if step.kind == "direction":
            k, pull = k + 1, E.T @ f
            w = pull / np.linalg.norm(pull)
            shown |= {"k": k, "pull": pull, "length": np.linalg.norm(pull), "direction": w}
        elif step.kind == "update":
            t = E @ w
            q, p, shown["count"] = t @ f / (t @ t), t @ E / (t @ t), k
            shown |= {"tt": t @ t, "ty": [t @ f], "q": [q], "tx": t @ E, "p": p}
            fitted, E, f = fitted + y_unit * q * t, E - np.outer(t, p), f - q * t
        assert step.model.predict(X) == near(fitted)
        *coef, b = np.linalg.lstsq(design(run), fitted)[0]
        mse = np.mean((y - fitted) ** 2)
        shown |= {"mse": mse, "y_share": 1 - mse / y.var(), "x_share": 1 - np.sum(E**2) / whole}
        yield shown | {"coef": coef, "b": b}
