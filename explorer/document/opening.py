"""The state that a call of ``explorer.show`` describes."""

from numpy.typing import ArrayLike

from algorithms import InputError, Standardised
from algorithms.core.i18n import _
from algorithms.core.punctuation import series
from explorer.document.estimators import as_learner
from explorer.document.own_code import require_description
from explorer.document.state import MOST_RUNS, Pinned, State


def opening(given: object, X: ArrayLike | None, y: ArrayLike | None) -> State:
    if given is None:
        return State.opening(None, X, y)
    learners = [as_learner(one) for one in (given if isinstance(given, list | tuple) else [given])]
    if not 1 <= len(learners) <= MOST_RUNS:
        message = _("From 1 to {limit} learners can be compared, not {count}.")
        raise InputError(message.format(limit=MOST_RUNS, count=len(learners)))
    for learner in learners:
        require_description(learner)
    if len(learners) == 1:
        return State.opening(learners[0], X, y)
    if len(tasks := {learner.task for learner in learners}) > 1 or "demonstration" in tasks:
        message = _("Compared learners must learn one task, and these are for: {tasks}.")
        raise InputError(message.format(tasks=series(sorted(tasks))))
    runs = [
        Pinned(one.learner, True) if isinstance(one, Standardised) else Pinned(one)
        for one in learners
    ]
    return State.opening(learners[0], X, y).with_runs(runs, 0)
