"""Data and helpers that several test modules share."""

import numpy as np

LI_HANG = np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([1, 1, -1])


def record(learner, X, y, **more):
    steps = []
    learner.fit(X, y, observer=steps.append, **more)
    return steps


def of_kind(steps, kind):
    return [step for step in steps if step.kind == kind]


def clouds(seed, count=60, features=2, classes=2, apart=1.5):
    """Overlapping Gaussian classes."""
    random = np.random.default_rng(seed)
    y = np.arange(count) % classes
    return random.normal(size=(count, features)) + apart * random.normal(size=(classes, features))[
        y
    ], y


def separable(seed, count=40):
    random = np.random.default_rng(seed)
    X, normal = random.normal(size=(count, 2)), random.normal(size=2)
    normal /= np.linalg.norm(normal)
    y = (X @ normal > np.median(X @ normal)) * 1
    return X + 0.2 * np.outer(2 * y - 1, normal), y


def sloped(seed, count=60, features=2):
    random = np.random.default_rng(seed)
    X = random.normal(size=(count, features))
    return X, X @ random.normal(size=features) + 1.5 + 0.3 * random.normal(size=count)
