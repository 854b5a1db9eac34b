"""Naive and Gaussian Bayes, and Fisher's discriminant."""

import numpy as np
from scipy import linalg, stats
from scipy.special import softmax

import algorithms as ml
from tests.algorithms.arithmetic.audit import Among, audits, near
from tests.support import clouds, messy

UNEVEN = clouds(3, 23)
THREE = clouds(1, 25, classes=3)


@audits(ml.NaiveBayes(), ml.NaiveBayes(alpha=0, ddof=0), on=messy(1, 40))
@audits(ml.NaiveBayes(alpha=0.5), on=UNEVEN)
def naive_bayes(run):
    X, y, alpha = getattr(run.X, "codes", run.X), run.y, run.learner.alpha
    sizes = np.bincount(y)
    priors = (sizes + alpha) / (len(y) + alpha * len(sizes))
    products = np.tile(priors, (len(y), 1))
    for step in run.steps:
        k, feature = step.values.get("position"), step.values.get("feature")
        shown = {"prior": 1 / len(sizes), "priors": priors, "labels": np.unique(y), "alpha": alpha}
        if k is not None:
            shown |= {"label": k, "count": sizes[k], "total": len(y), "prior": priors[k]}
            shown["fraction"] = Among([sizes[k], len(y), alpha, alpha * len(sizes)])
        if feature is not None:
            known = ~np.isnan(X[:, feature])
            x, cells = X[known & (y == k), feature], X[known, feature]
            shown |= {"feature": feature, "known": len(x)}
        if step.kind == "gaussian":
            variance, divisor = x.var(ddof=run.learner.ddof), len(x) - run.learner.ddof
            shown |= {"sum": x.sum(), "mean": x.mean(), "squares": variance * divisor}
            shown |= {"divisor": divisor, "variance": variance, "deviation": variance**0.5}
            products[known, k] *= stats.norm.pdf(cells, x.mean(), variance**0.5)
        elif step.kind == "count":
            counts = np.bincount(x.astype(int), minlength=len(run.X.attributes[feature].values))
            shares = (counts + alpha) / (len(x) + alpha * len(counts))
            shown |= {"counts": counts, "shares": shares, "cured": shares.min()}
            shown["fractions"] = Among([*counts, *shares, len(x), alpha, alpha * len(counts)])
            products[known, k] *= shares[cells.astype(int)]
        yield shown
    assert step.model.predict_proba(run.X) == near(products / products.sum(axis=1)[:, None])


def _moments(X, y):
    """For each class, and its scatter matrix."""
    for k in np.unique(y):
        own = X[y == k]
        sums = {"label": k, "count": len(own), "total": len(y), "prior": len(own) / len(y)}
        sums |= {"sum": own.sum(axis=0), "mean": own.mean(axis=0)}
        yield sums | {"scatter": len(own) * np.cov(own.T, ddof=0)}


def _posteriors(X, classes, covariances):
    logs = [
        np.log(c["prior"]) + stats.multivariate_normal.logpdf(X, c["mean"], covariance)
        for c, covariance in zip(classes, covariances, strict=True)
    ]
    return softmax(np.transpose(logs), axis=1)


@audits(ml.GaussianBayes(), ml.GaussianBayes(covariance_type="tied", ddof=0), on=THREE)
@audits(ml.GaussianBayes(reg_param=0.2), on=UNEVEN)
def gaussian_bayes(run):
    classes, r, covariances = list(_moments(run.X, run.y)), run.learner.reg_param, []
    for step in run.steps:
        shown = {"prior": 1 / len(classes), "labels": np.unique(run.y), "r": r}
        shown["priors"] = [c["prior"] for c in classes]
        own = [classes[step.values["position"]]] if "position" in step.values else classes
        shown |= own[0] if len(own) == 1 else {}
        if step.kind in ("covariance", "pool"):
            covariances = [] if step.kind == "pool" else covariances
            scatter = sum(c["scatter"] for c in own)
            divisor = sum(c["count"] - run.learner.ddof for c in own)
            covariances += [(1 - r) * scatter / divisor + r * np.eye(len(scatter))] * len(own)
            shown |= {"scatter": scatter, "divisor": divisor, "covariance": covariances[-1]}
        yield shown
    assert step.model.predict_proba(run.X) == near(_posteriors(run.X, classes, covariances))


@audits(ml.LDA(), ml.LDA(shrinkage=0.3, ddof=0), on=UNEVEN)
@audits(ml.LDA(), on=THREE)
def fisher(run):
    X, classes, s = run.X, list(_moments(run.X, run.y)), run.learner.shrinkage
    means, sizes = (np.array([c[name] for c in classes]) for name in ("mean", "count"))
    within, gap, off = sum(c["scatter"] for c in classes), means[-1] - means[0], means - X.mean(0)
    within = (1 - s) * within + s * np.trace(within) / len(gap) * np.eye(len(gap))
    between = np.outer(gap, gap) if len(classes) == 2 else off.T * sizes @ off
    pooled = within / (len(X) - len(classes) * run.learner.ddof)
    for step in run.steps:
        shown = {"within": within, "between": between, "gap": gap, "centre": X.mean(axis=0)}
        shown |= {"shrinkage": s, "labels": np.unique(run.y), "priors": sizes / len(X)}
        shown |= classes[step.values["position"]] if "position" in step.values else {}
        if "direction" in step.detail:
            ratios, vectors = linalg.eigh(between, None if step.kind == "guess" else within)
            w = vectors[:, -1] / np.linalg.norm(vectors[:, -1]) * np.sign(vectors[:, -1] @ gap)
            shown |= {"direction": w, "apart": w @ between @ w, "spread": w @ within @ w}
            shown |= {"ratio": shown["apart"] / shown["spread"], "places": means @ w}
            shown |= {} if step.kind == "guess" else {"ratios": ratios[::-1][: len(classes) - 1]}
        if "cut" in step.values:
            shown |= {"middle": means.mean(axis=0) @ w, "distance": gap @ w}
            shown |= {"variance": w @ pooled @ w, "log_odds": np.log(sizes[0] / sizes[1])}
            shown["cut"] = shown["middle"] + shown["variance"] / (gap @ w) * shown["log_odds"]
            shown["solved"] = np.linalg.solve(within, gap)
            assert run.steps[-1].model.predict_proba([shown["cut"] * w])[0] == near([0.5, 0.5])
        yield shown
    assert step.model.predict_proba(X) == near(_posteriors(X, classes, [pooled] * len(classes)))
