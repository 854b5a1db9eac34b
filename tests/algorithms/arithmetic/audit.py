"""Holds what a run prints to what an auditor has worked out."""

from collections.abc import Callable
from string import Formatter
from typing import NamedTuple

import numpy as np
import pytest

from algorithms import Learner
from algorithms.core.wording import Names, fill
from tests.algorithms.arithmetic.printed import assert_adds_up, numbers_in
from tests.support import clouds, sloped

CASES = []


class Run(NamedTuple):
    learner: Learner
    X: np.ndarray
    y: np.ndarray
    steps: list
    weights: np.ndarray | None = None
    validation: tuple | None = None

    @property
    def pairs(self):
        """Each step, after the model of the one before it."""
        models = [None, *(step.model for step in self.steps[:-1])]
        return zip(models, self.steps, strict=True)


class Case(NamedTuple):
    auditor: Callable
    learner: Learner
    data: tuple | None
    validation: tuple | None

    def run(self):
        learner, held = self.learner, self.validation
        if learner.task == "demonstration":
            return Run(learner, None, None, [*filter(None, learner.run())])
        X, y = self.data or (sloped(0, 20) if learner.task == "regression" else clouds(3, 20))
        return Run(learner, X, y, [*filter(None, learner.steps(X, y, validation=held))], None, held)


def audits(*learners, on=None, validation=None):
    """Registers an auditor for these learners, on that data or on 20 ordinary points."""

    def register(auditor):
        CASES.extend(Case(auditor, learner, on, validation) for learner in learners)
        return auditor

    return register


def near(expected, tolerance=1e-6):
    return pytest.approx(np.asarray(expected, float), rel=tolerance, abs=1e-3 * tolerance)


class Among(tuple):
    """For a sum that is written out: its figures in any order. The calculator checks the rest."""


class Roughly(NamedTuple):
    """For a reference that is itself only so exact."""

    value: object
    within: float


def assert_prints(text, worked, dust=1e-9):
    printed = numbers_in(text)
    if isinstance(worked, Among):
        for figure in printed:
            assert any(figure.covers(sign * x) for x in worked for sign in (1, -1)), figure
        return
    exact = np.ravel(worked)
    assert len(printed) == len(exact) or ("…" in text and len(printed) < len(exact))
    assert all(figure.covers(x, dust) for figure, x in zip(printed, exact, strict=False))


def assert_shows(step, worked):
    """Every field that it prints has been worked out, and every value that has been is right."""
    own, phase = {**step.detail, **step.values}, step.phase
    fields = {field[1:3] for field in Formatter().parse(phase.sentence + phase.working) if field[1]}
    for name, spec in fields | {(name, None) for name in worked.keys() & own.keys()}:
        text = fill(f"{{{name}:{spec or ''}}}", own, Names())
        try:
            if name not in worked:
                assert isinstance(own[name], str) and not numbers_in(text), "not worked out"
            elif isinstance(value := worked[name], str) or spec in (
                "class",
                "feature",
                "sub",
                "power",
            ):
                assert np.array_equal(own[name], value)
            elif isinstance(value, Roughly):
                assert own[name] == pytest.approx(value.value, abs=value.within)
            elif spec is None and not isinstance(own[name], str):
                assert own[name] == near(value)
            elif spec is not None:
                assert_prints(text, np.add(value, 1) if spec == "row" else value)
        except AssertionError as failure:
            failure.add_note(f"{name} is {text}, worked out as {worked.get(name)}, in {step}")
            raise
    assert_adds_up(step.working)


def audit(auditor, run):
    """An auditor yields ``None`` for a member's step, which it answers for in another way."""
    for step, worked in zip(run.steps, auditor(run), strict=True):
        if worked is not None:
            assert_shows(step, worked)
        assert worked is not None or step.path


def audit_members(auditor, run, number):
    """The steps of one member, as a run of ``run.learner`` on ``run``'s data. Returns them."""
    steps = [step.inner for step in run.steps if step.path == (number,)]
    audit(auditor, run._replace(steps=steps))
    return steps
