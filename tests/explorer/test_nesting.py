"""Learners around learners around learners, in every view."""

from itertools import product

import numpy as np
import pytest

from algorithms import LEARNERS, SVM, AdaBoost, CrossValidation, InputError, OneVsRest, Rebalanced
from explorer.scenes.marks import flatten
from tests.explorer.test_every_view import brief, check
from tests.support import EXHAUSTIVE

_OUTER = [kind for kind in LEARNERS.values() if "estimator" in kind.parameters()]
_INNER = ("svm", "cart", "logistic-regression", "naive-bayes")
_RANDOM = np.random.default_rng(0)
Y = np.repeat([0, 1, 2], [16, 11, 8])
X = _RANDOM.normal(size=(len(Y), 2)) + np.array([(0, 0), (2, 1), (0, 3)])[Y]


def _around(kind, inner):
    few = {"n_splits": 2, "n_repeats": 2, "n_estimators": 2}
    return brief(kind).replace(
        estimator=inner, **{k: few[k] for k in few if k in kind.parameters()}
    )


def _nested():
    for outer, middle, name in product(_OUTER, _OUTER, _INNER):
        try:
            learner = _around(outer, _around(middle, brief(LEARNERS[name])))
        except InputError:
            continue
        yield pytest.param(learner, id=f"{outer.__name__}-{middle.__name__}-{name}")


_SMOTE = Rebalanced(estimator=SVM(max_iter=4))
_SOME = [
    OneVsRest(estimator=_SMOTE),
    *(_around(AdaBoost, inner) for inner in (_SMOTE, brief(AdaBoost))),
]


@pytest.mark.parametrize("learner", _nested() if EXHAUSTIVE else _SOME)
def test_every_kind_of_step_at_every_depth_can_be_shown(open_window, learner):
    user = open_window(learner, X, Y)
    window = user.window
    places = {(step.kind, len(step.path)): k for k, step in enumerate(window.steps)}
    for index in places.values():
        window.seek(index)
        for view in [view for view in window.linked.views if view.rank < 50]:
            window.linked.choose(view)
            window.presenter.flush()
            check(user)


def test_points_made_up_inside_a_member_are_drawn(open_window):
    user = open_window(_SOME[0], X, Y)
    user.window.seek(max(k for k, step in enumerate(user.window.steps) if len(step.path) == 2))
    made = [mark for mark in flatten(user.plane.marks) if getattr(mark, "style", "") == "plus"]
    assert sum(len(mark.xy) for mark in made) == 27 - 8


@pytest.mark.parametrize("member", [OneVsRest(), CrossValidation()])
def test_a_member_that_makes_no_sense_is_refused(member):
    with pytest.raises(InputError, match="classifier"):
        OneVsRest(estimator=member)
