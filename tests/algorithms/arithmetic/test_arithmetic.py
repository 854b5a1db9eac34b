"""Runs every auditor, and the calculator over the runs that have none."""

from contextlib import suppress
from importlib import import_module
from itertools import islice

import numpy as np
import pytest

from algorithms import (
    LDA,
    PCA,
    SVM,
    GaussianBayes,
    InputError,
    LogisticRegression,
    Standardised,
    XGBoost,
)
from explorer.files.script import spelt
from tests.algorithms.arithmetic import MODULES
from tests.algorithms.arithmetic.audit import CASES, assert_shows, audit
from tests.algorithms.arithmetic.printed import assert_adds_up
from tests.algorithms.extremes import KINDS, settings, shortened
from tests.algorithms.test_contract import AWKWARD, data_for
from tests.support import EXHAUSTIVE, in_turn, messy

for module in MODULES:
    import_module(module)


@pytest.mark.parametrize("case", CASES, ids=lambda case: spelt(case.learner))
def test_each_step_prints_what_follows_from_the_model_before_it(case):
    audit(case.auditor, case.run())


@pytest.mark.parametrize("name", KINDS)
def test_every_learner_has_an_auditor_for_each_of_its_ways_to_work(name):
    audited = [case.learner for case in CASES if type(case.learner) is KINDS[name]]
    assert audited
    for way in {"solver", "form", "task", "kernel", "method", "loss"} & {*KINDS[name].parameters()}:
        assert {getattr(one, way) for one in audited} == {*KINDS[name].parameters()[way].options}


@pytest.mark.parametrize("name", KINDS)
def test_every_printed_sum_adds_up(name):
    """Also on weights, tables, standardised features and awkward data, which auditors leave out."""
    learners = settings(shortened(KINDS[name](), max_iter=12, n_estimators=2, n_repeats=2))
    cases = ["weighted", "standardised", "table", *AWKWARD]
    for learner, case in in_turn(learners, cases):
        X, y = AWKWARD.get(case) or (messy(1, 30) if case == "table" else data_for(learner, 3))
        weights = np.linspace(0.5, 2, len(y)) if case == "weighted" else None
        with suppress(InputError):
            if learner.task == "demonstration":
                run = learner.run()
            else:
                learner = Standardised(learner) if case == "standardised" else learner
                run = learner.steps(X, y, sample_weight=weights)
            for step in islice(filter(None, run), 100 if EXHAUSTIVE else 12):
                assert_adds_up(step.working)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("w = −(−1.333)/(2.222 + 1) = 0.4138", "0.4143"),
        ("Ent = −5/6 log₂(5/6) − 1/6 log₂(1/6) = 0.65", "0.66"),
        ("∇J = (0.9838, −1.315)\nθ = (0, 0) − 0.7417 × ∇J\n   = (−0.7297, 0.9754)", "−0.9754)"),
        ("α = ½ (ln((1 − 0.4)/0.4) + ln(3 − 1)) = 0.5493", "1.099"),
        ("t = min(2 / 0.3109, 1) = 1\nα₂ = 0 + t = 1,  α₁₇ = 2 − t = 1", "3"),
        ("(1 − 1/30)³⁰ = 36.2%", "38.2%"),
        ("E = 4/30 = 13.3%", "13.5%"),
        ("g = 2 × 2.781×10⁻⁵ = 5.562×10⁻⁵", "5.562×10⁻⁶"),
    ],
)
def test_the_calculator_allows_rounding_and_no_more(right, wrong):
    assert assert_adds_up(right)
    with pytest.raises(AssertionError, match="not"):
        assert_adds_up(f"{right.rpartition(' ')[0]} {wrong}")


@pytest.mark.parametrize(
    ("learner", "case"),
    [
        (LDA(), "all points the same"),
        (GaussianBayes(), "one point"),
        (PCA(), "all points the same"),
        (SVM(kernel="poly", max_iter=2), "values near 1e9"),
        (LogisticRegression(solver="adam", max_iter=1), "a constant column"),
        (XGBoost(task="regression", n_estimators=1, base_score=1e9), "a constant column"),
    ],
)
def test_zeros_and_exponents_are_written_so_that_they_add_up(learner, case):
    for step in filter(None, learner.steps(*AWKWARD[case])):
        assert_adds_up(step.working)


def test_an_audit_notices_one_wrong_or_unchecked_number():
    case = next(case for case in CASES if isinstance(case.learner, SVM))
    run = case.run()
    worked = list(case.auditor(run))[2]
    assert_shows(run.steps[2], worked)
    for changed in (worked | {"step": worked["step"] * 1.001}, {"step": worked["step"]}):
        with pytest.raises(AssertionError):
            assert_shows(run.steps[2], changed)
