"""Every parameter at its extremes gives a right answer or a clear reason.

Each value meets one data set. With ``ML_EXPLORER_EXHAUSTIVE`` set it meets all the awkward ones,
and each solver, kernel or task in which it has an effect.
"""

import itertools
import re
import time
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from algorithms import LEARNERS, InputError
from algorithms.core import driver
from algorithms.core.step import TERMINAL
from explorer.files.script import spelt
from tests.algorithms.extremes import KINDS, accepted, awake, extremes, settings
from tests.algorithms.optimality import assert_optimal
from tests.algorithms.test_contract import AWKWARD, data_for
from tests.support import EXHAUSTIVE

_ORDINARY = {"three classes": 3, "two classes": 2}
_HISTORY = 400 if EXHAUSTIVE else 60


@pytest.fixture
def short_history(monkeypatch):
    """So that every run, however endless, can be followed to its last step."""
    monkeypatch.setattr(driver, "MAX_STEPS", _HISTORY)


def assert_sound(learner, case):
    X, y = AWKWARD[case] if case in AWKWARD else data_for(learner, _ORDINARY[case])
    steps, started = [], time.process_time()
    try:
        run = learner.run() if learner.task == "demonstration" else learner.steps(X, y)
        training = driver.Driver(run, steps.append)
        while not training.done:
            training.advance(0.1)
            assert time.process_time() - started < 10, "it hangs"
    except InputError as reason:
        assert str(reason).endswith(".")
        return
    for step in steps[:3] + steps[-3:]:
        assert not re.search(r"\b(nan|inf)\b", step.text + step.working), step.text + step.working
    last = steps[-1]
    assert last.kind in TERMINAL
    assert last.text.endswith(".")
    if learner.task == "projection":
        assert np.isfinite(last.model.embedding).all()
    elif learner.task != "demonstration":
        assert np.isfinite(last.model.predict(X).astype(float)).all()
    if last.kind == "converged":
        assert_optimal(learner, last.model, X, y)


def trials(kind):
    every = ["two classes"] if kind().task == "demonstration" else [*_ORDINARY, *AWKWARD]
    cases = itertools.cycle(every)
    for name, parameter in kind.parameters().items():
        values, (first, *others) = extremes(parameter), awake(kind, name)
        for learner in accepted(first, name, values):
            yield from ((learner, case) for case in (every if EXHAUSTIVE else [next(cases)]))
        for other in others if EXHAUSTIVE and name != "estimator" else ():
            for learner in accepted(other, name, values):
                yield from ((learner, case) for case in {every[0], next(cases)})


@pytest.mark.parametrize("name", KINDS)
def test_each_parameter_at_its_extremes(short_history, name):
    faults = []
    for learner, case in dict.fromkeys(trials(KINDS[name])):
        try:
            assert_sound(learner, case)
        except Exception as failure:
            faults.append(f"{spelt(learner):.200} on {case}: {failure!r:.150}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("name", [k for k in LEARNERS if "max_iter" in KINDS[k].parameters()])
def test_a_limit_that_the_history_has_lowered_says_so(short_history, name):
    kind = KINDS[name]
    for learner in settings(kind(max_iter=kind.parameters()["max_iter"].high)):
        data = replace(learner.check(*data_for(learner, 3)), budget=_HISTORY)
        with suppress(InputError):
            training = driver.Driver(learner.run_on(data))
            training.advance()
            assert training.last.kind != "limit" or "history is full" in training.last.text
