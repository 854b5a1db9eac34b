"""The benchmark's data. Most is made by scikit-learn, and none by the window's own generators."""

import numpy as np
from sklearn import datasets

_OTHERS = {
    "classification": ("ties", "uneven", "clouds"),
    "clustering": ("ties", "uneven", "clouds"),
    "regression": ("heavy", "stairs", "friedman"),
    "projection": ("roll", "low rank", "redundant"),
}
"""Besides each case's own shape. Nothing is tuned on the last of each."""


def shapes(case, count):
    """Fewer as the rivals get slow, but always with the one that nothing is tuned on."""
    others = _OTHERS[case.learner.task]
    if count > 20_000:
        return others[-1:]
    return (case.shape, *(others if count < 20_000 else others[-1:]))


def _regression(shape, count, seed):
    random = np.random.default_rng(seed)
    if shape in ("line", "plane"):
        features = 1 + (shape == "plane")
        return datasets.make_regression(count, features, noise=15, bias=20, random_state=seed)
    if shape == "measurements":
        return datasets.make_regression(count, 50, noise=15, random_state=seed)
    if shape == "wave":
        X = random.uniform(-3, 3, (count, 3))
        return X[:, :2], np.sin(X[:, 0]) * X[:, 1] + 0.1 * X[:, 2]
    if shape == "heavy":
        X = random.multivariate_normal([0, 1], [[1, 0.9], [0.9, 1]], count)
        return X, X @ (6, -2) + random.standard_t(3, count)
    if shape == "stairs":
        X = random.integers(-5, 6, (count, 2)).astype(float)
        return X, 3 * (X[:, 0] // 3) + (X[:, 1] > 1) + random.normal(0, 0.3, count)
    X, y = datasets.make_friedman1(count, 5, random_state=seed)
    return 4 * X[:, [0, 3]] - 2, y


def _wide(shape, count, seed):
    if shape == "wide":
        return datasets.make_blobs(count, 10, centers=5, random_state=seed)
    if shape == "table":
        return datasets.make_classification(
            count, 50, n_informative=10, n_redundant=0, random_state=seed
        )
    if shape == "roll":
        return datasets.make_swiss_roll(count, noise=0.3, random_state=seed)
    if shape == "low rank":
        return 100 * datasets.make_low_rank_matrix(count, 50, random_state=seed), np.zeros(count)
    return datasets.make_classification(count, 20, n_informative=4, random_state=seed)


def _classes(shape, count, seed):
    if shape == "moons":
        return datasets.make_moons(count, noise=0.25, random_state=seed)
    if shape == "ties":
        X, y = datasets.make_circles(count, noise=0.15, factor=0.5, random_state=seed)
        return np.rint(8 * X) / 4, y
    if shape == "three":
        return datasets.make_blobs(count, centers=[(-2, 0), (1.5, 1.5), (1, -2)], random_state=seed)
    if shape == "uneven":
        sizes = np.diff(np.rint(count * np.array([0, 0.6, 0.8, 0.9, 0.95, 1]))).astype(int)
        centres = [(0, 0), (3, 1), (-3, 1), (1, -3), (-1, 3)]
        spreads = [1.2, 0.8, 0.5, 1, 0.4]
        return datasets.make_blobs(sizes, centers=centres, cluster_std=spreads, random_state=seed)
    if shape == "clouds":
        return datasets.make_classification(count, 2, n_redundant=0, random_state=seed)
    X, y = datasets.make_blobs(count, centers=[(-1, -0.5), (1.5, 1)], random_state=seed)
    if shape == "separable":
        y = (X @ (0.8, 0.6) > 0.3) * 1
        X = X + np.outer(2 * y - 1, (0.2, 0.15))
    return X, y


def dataset(shape, count, seed):
    if shape in ("line", "plane", "wave", "measurements", *_OTHERS["regression"]):
        return _regression(shape, count, seed)
    wide = shape in ("wide", "table", *_OTHERS["projection"])
    return (_wide if wide else _classes)(shape, count, seed)
