"""Data and helpers that several test modules share."""

import itertools
import os

import numpy as np

from algorithms import Table
from explorer.document.built_in import DATA_SETS
from explorer.document.points import Points

EXHAUSTIVE = bool(os.environ.get("ML_EXPLORER_EXHAUSTIVE"))
LI_HANG = np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([1, 1, -1])


def in_turn(subjects, cases):
    """Each subject with the next case, or with every case if the run is to be exhaustive."""
    return list(
        itertools.product(subjects, cases) if EXHAUSTIVE else zip(subjects, itertools.cycle(cases))
    )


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


def awry(seed, features=2, count=40):
    """Correlated, off centre, curved, with outliers, and weighted unless the seed is 0."""
    X, y = sloped(seed, count, features)
    X = X + 0.5 * X[:, :1] + 0.3
    y = y + 0.3 * X[:, 0] ** 2 + 6 * (np.arange(count) < 3)
    return X, y, np.random.default_rng(seed).uniform(0.5, 2, count) if seed else None


def messy(seed, count=80):
    """A number, a nominal and an ordinal column, each with gaps."""
    random, (X, y) = np.random.default_rng(seed), clouds(seed, count, 3, 3, apart=0.9)
    cells = X.round(1).astype(object)
    cells[:, 1:] = np.array(list("abcd"))[np.digitize(X[:, 1:], [-1, 0, 1])]
    cells[random.random(X.shape) < 0.12] = None
    return Table.of(cells, {1: "dbca"}, {2: "abcd"}), y


def points_of(source):
    """A recipe, or a built-in data set's name, as the plane shows it."""
    source = DATA_SETS[source] if isinstance(source, str) else source
    return Points.of(source.dataset(), source.task)


def table_of(name, *columns):
    """A built-in data set as ``X`` and ``y``: the named columns, or all its features."""
    dataset = DATA_SETS[name].dataset()
    by_name = {column.name: column for column in dataset.columns}
    chosen = [by_name[k] for k in columns] or [dataset.columns[k] for k in dataset.features]
    X = Table(np.column_stack([c.cells for c in chosen]), tuple(c.attribute for c in chosen))
    return X, np.array([dataset.target.value(row) for row in range(len(dataset))])
