"""k-means, PCA, t-SNE, and the learners that fit nothing."""

import numpy as np
from scipy.optimize import brentq
from scipy.spatial.distance import cdist
from scipy.special import softmax
from scipy.stats import entropy

import algorithms as ml
from algorithms.neighbours.knn_steps import explain
from tests.algorithms.arithmetic.audit import Roughly, assert_shows, audits, near
from tests.support import clouds


@audits(ml.KMeans(), ml.KMeans(init="random", n_clusters=4), ml.KMeans(max_iter=1))
def kmeans(run):
    X, rounds, labels = run.X, 0, np.full(len(run.X), -1)
    for before, step in run.pairs:
        centres = before.centers if before else X[step.detail["rows"]]
        squares, shown = cdist(X, centres, "sqeuclidean"), {"k": run.learner.n_clusters}
        row = step.values.get("row", 0)
        if step.kind == "start":
            shown["rows"] = step.detail["rows"]
        elif step.kind == "seed":
            nearest, centres = squares.min(axis=1), np.vstack([centres, X[row]])
            shown |= {"j": len(centres), "row": row, "squared": nearest[row]}
            shown |= {"total": nearest.sum(), "chance": nearest[row] / nearest.sum()}
        elif step.kind == "assign":
            old, labels, rounds = labels, squares.argmin(axis=1), rounds + 1
            shown |= {"changed": np.sum(old != labels), "row": row, "j": labels[row] + 1}
            shown["distances"] = squares[row] ** 0.5
            assert np.array_equal(step.model.labels, labels)
        elif step.kind == "move":
            old, centres = centres, np.array([X[labels == j].mean(0) for j in range(len(centres))])
            shifts, j = np.linalg.norm(centres - old, axis=1), step.values["j"] - 1
            assert shifts[j] == near(shifts.max())
            shown |= {"j": j + 1, "shift": shifts[j], "mean": centres[j]}
            shown |= {"sum": X[labels == j].sum(axis=0), "size": np.sum(labels == j)}
        elif step.kind == "limit":
            labels = squares.argmin(axis=1)
        assert step.model.centers == near(centres)
        yield shown | {"round": rounds, "objective": np.sum((X - centres[labels]) ** 2)}


@audits(ml.PCA(), ml.PCA(n_components=2, max_iter=3), on=clouds(0, 20, 3))
def pca(run):
    X, j = run.X, 0
    (n, d), mean, C = X.shape, X.mean(axis=0), np.cov(X.T)
    _u, singular, axes = np.linalg.svd(X - mean)
    axes, variances = (
        axes * np.sign(axes[range(d), abs(axes).argmax(1)])[:, None],
        singular**2 / (n - 1),
    )
    for before, step in run.pairs:
        shown = {"count": n, "features": d, "divisor": n - 1, "mean": mean, "sum": X.sum(axis=0)}
        shown |= {"total": C.trace(), "first": C[0, 0], "squares": n * X[:, 0].var()}
        shown |= {"diagonal": C.diagonal(), "j": j + 1}
        if step.kind == "guess":
            w = step.model.components[-1]
            assert np.vstack([axes[:j], w]) @ w == near([0] * j + [1])
        elif step.kind == "turn":
            old = before.components[-1]
            w = C @ old / np.linalg.norm(C @ old)
            shown |= {"pulled": C @ old, "length": np.linalg.norm(C @ old), "before": old @ C @ old}
            shown["angle"] = np.degrees(np.arccos(w @ old))
        elif step.kind == "component":
            w, shown["share"], j = axes[j], variances[j] / C.trace(), j + 1
        elif j:
            row, lost = step.focus[0], variances[j:].sum()
            z = axes[:j] @ (X[row] - mean)
            shown |= {"row": row, "x": X[row], "centred": X[row] - mean, "z": z, "kept": j}
            shown |= {"rebuilt": mean + z @ axes[:j], "lost": lost, "lost_share": lost / C.trace()}
            shown["share"] = 1 - lost / C.trace()
        if "w" in step.detail:
            shown |= {"w": w, "variance": w @ C @ w}
            assert step.model.components[-1] == near(w)
        yield shown


def _affinities(X, perplexity):
    def row(i, sigma):
        squares = np.sum((X - X[i]) ** 2, axis=1) + np.where(np.arange(len(X)) == i, np.inf, 0)
        return softmax(-squares / (2 * sigma**2))

    sigmas = [
        brentq(lambda s, i=i: np.exp(entropy(row(i, s))) - perplexity, 1e-3, 1e3)
        for i in range(len(X))
    ]
    P = np.array([row(i, sigma) for i, sigma in enumerate(sigmas)])
    return (P + P.T) / (2 * len(X)), np.array(sigmas)


@audits(ml.TSNE(perplexity=5, max_iter=24), ml.TSNE(init="random", max_iter=4))
def tsne(run):
    """The run's own σ are found only closely, so it is held to a part in a thousand."""
    learner, n, count = run.learner, len(run.X), 0
    perplexity = learner.perplexity if learner.perplexity < n else (n - 1) / 3
    (P, sigmas), a, momentum = _affinities(run.X, perplexity), learner.early_exaggeration, 0.5
    rate, velocity, gains = max(n / (4 * a), 50), np.zeros((n, 2)), np.ones((n, 2))

    def roughly(value):
        return Roughly(value, 1e-3 * np.abs(value).max())

    def closeness(Y):
        return (1 - np.eye(n)) / (1 + cdist(Y, Y, "sqeuclidean"))

    for before, step in run.pairs:
        Y, row = step.model.embedding, step.values.get("row", 0)
        shown = {"count": n, "row": row, "y": Y[row], "perplexity": perplexity}
        shown |= {"asked": learner.perplexity, "sigma": roughly(sigmas[row]), "exaggeration": a}
        shown |= {"narrowest": roughly(sigmas.min()), "widest": roughly(sigmas.max())}
        if step.kind == "release":
            a, momentum, velocity, gains = 1, 0.8, 0 * velocity, np.ones((n, 2))
        elif step.kind == "update":
            old, count = before.embedding, count + 1
            forces = (a * P - closeness(old) / closeness(old).sum()) * closeness(old)
            g = 4 * np.einsum("ij,ijk->ik", forces, old[:, None] - old)
            gains = np.maximum(np.where(velocity * g < 0, gains + 0.2, gains * 0.8), 0.01)
            move = momentum * velocity - rate * gains * g
            assert np.abs(Y - old - move).max() < 1e-3 * np.abs(move).max()
            shown |= {"gradient": roughly(g[row]), "velocity": velocity[row], "momentum": momentum}
            velocity = Y - old
            shown |= {"rates": rate * gains[row], "move": velocity[row]}
            shown["distance"] = np.linalg.norm(velocity, axis=1).max()
        divergence = entropy(P.ravel(), closeness(Y).ravel())
        yield shown | {"iteration": count, "divergence": roughly(divergence)}


@audits(ml.GivenScores(threshold=-2))
def given_scores(run):
    wrong, n = np.sum((run.X[:, 0] >= run.learner.threshold) != run.y), len(run.y)
    assert np.sum(run.steps[-1].model.predict(run.X) != run.y) == wrong
    shown = {"column": 0, "label": 1, "threshold": run.learner.threshold}
    yield from [shown | {"wrong": wrong, "total": n, "error": wrong / n}] * 2


@audits(
    ml.KNN(),
    ml.KNN(weights="distance", metric="manhattan"),
    ml.KNN(task="regression", metric="chebyshev"),
    ml.KNN(task="regression", weights="distance", metric="minkowski", p=3),
)
def neighbours(run):
    """Training only stores the points, so the run that explains a prediction is audited too."""
    learner, X, y, model, place = *run[:3], run.steps[-1].model, np.array([-1.0, 0.5])
    p = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}.get(learner.metric, learner.p)
    distances = np.linalg.norm(X - place, p, axis=1)
    rows = distances.argsort()[: learner.n_neighbors]
    weights = 1 / distances[rows] if learner.weights == "distance" else np.ones(len(rows))
    shown = {"count": len(X), "k": len(rows)}
    votes = np.bincount(y[rows], weights, 2) if learner.task == "classification" else [0]
    prediction = np.argmax(votes) if len(votes) > 1 else weights @ y[rows] / weights.sum()
    assert model.predict([place]) == near([prediction])
    shown |= {
        "x": place,
        "p": p,
        "prediction": prediction,
        "sum": weights @ y[rows],
        "votes": votes,
    }
    shown |= {"total": weights.sum(), "won": max(votes), "share": max(votes) / weights.sum()}
    first, *found, last = explain(model, place)
    for rank, (step, row) in enumerate(zip(found, rows, strict=True)):
        own = {"rank": rank + 1, "row": row, "target": y[row], "distance": distances[row]}
        assert_shows(step, shown | own | {"weight": weights[rank], "terms": place - X[row]})
    assert_shows(first, shown)
    assert_shows(last, shown)
    yield from [shown] * 2
