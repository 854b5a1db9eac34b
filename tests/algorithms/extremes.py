"""The extreme values of each kind of parameter."""

import itertools

import numpy as np

from algorithms import DEMONSTRATIONS, LEARNERS, InputError
from algorithms.core.choice_or_matrix import ChoiceOrMatrix
from algorithms.core.learner import Inner
from algorithms.core.parameters import (
    LARGEST,
    Choice,
    ClassLabel,
    ColumnOrder,
    Flag,
    Matrix,
    Number,
    Vector,
)
from algorithms.foundations.parameters import Bits, Numbers, Rows
from algorithms.neural.settings import MOST_LAYERS, MOST_NEURONS, Layers
from algorithms.trees.parameters import ForcedSplits

KINDS = dict(LEARNERS) | dict(DEMONSTRATIONS)


def shortened(learner, **most):
    """With those of its parameters, and of any learner's inside it, at most these."""
    changes = {
        name: min(getattr(learner, name) or limit, limit)
        for name, limit in most.items()
        if name in learner.parameters()
    }
    if "estimator" in learner.parameters():
        changes["estimator"] = shortened(learner.estimator, **most)
    return learner.replace(**changes)


def _filled(shapes, low=-LARGEST, high=LARGEST):
    """Arrays of each shape: all low, all high, all 0, all tiny, and low and high by turns."""
    patterns = [low], [high], [0], [1 / LARGEST], [low, high], [0, 1, high]
    return [np.resize(pattern, shape).tolist() for shape in shapes for pattern in patterns]


def extremes(parameter):
    """Arrays come in the shapes that two features and two or three classes call for."""
    match parameter:
        case ChoiceOrMatrix():
            return [*parameter.options, *_filled([(3, 2), (1, 1)])]
        case Choice():
            return list(parameter.options)
        case Flag():
            return [False, True]
        case Number():
            least = (1 if parameter.whole else 1 / LARGEST) if parameter.positive else parameter.low
            return [least, parameter.high, *parameter.special]
        case Layers():
            return [(), (1,), (MOST_NEURONS,), *((n,) * MOST_LAYERS for n in (1, MOST_NEURONS))]
        case Bits():
            return [np.resize(b, n).tolist() for n in parameter.count for b in ([0], [1], [0, 1])]
        case Numbers():
            return _filled(parameter.count, *parameter.span)
        case Rows():
            widths = {parameter.lengths[0], parameter.lengths[-1]}
            return _filled(itertools.product(parameter.count, widths), *parameter.span)
        case Matrix():
            signs = [[[1], [-1]], [[1, 0, -1], [-1, 1, 0], [0, -1, 1]]]
            return [None, *signs, *_filled([(1, 1), (2, 2), (3, 3)])]
        case Vector():
            return [None, [], *_filled([2, 3, 6, 9])]
        case ColumnOrder():
            return [None, [], [1, 0], [1, 1], [10**9]]
        case ClassLabel():
            return [None, 0, 2, "absent"]
        case ForcedSplits():
            roots = [[((), 1, at)] for at in (None, 0, -LARGEST, LARGEST)]
            return [(), *roots, [((), 10**9)], [((0,) * 50, 0)], [((10**9,), 0)]]
        case Inner():
            inner = [kind() for kind in KINDS.values()]
            inner += [k.replace(task="regression") for k in inner if "task" in k.parameters()]
            return [shortened(k, max_iter=10, n_estimators=2, n_repeats=2) for k in inner]
    raise TypeError(f"{type(parameter).__name__} has no extremes yet")


def settings(learner):
    """The learner with each option of each of its choices and switches in turn."""
    found = [learner]
    for name, parameter in learner.parameters().items():
        if isinstance(parameter, Choice | Flag):
            options = getattr(parameter, "options", (False, True))
            found += accepted(learner, name, options)
    return list(dict.fromkeys(found))


def accepted(learner, name, values):
    for value in values:
        try:
            yield learner.replace(**{name: value})
        except InputError as reason:
            assert str(reason).endswith(".")


def awake(kind, name):
    """Its settings in which that parameter has an effect."""
    return [learner for learner in settings(kind()) if learner.is_active(name)] or [kind()]
