import dataclasses
import gc
import itertools
import re

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression as ReferenceLogistic
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_info, threadpool_limits

from algorithms import (
    SVM,
    ConvergenceWarning,
    Facts,
    Learner,
    LinearRegression,
    LogisticRegression,
    Perceptron,
    Phase,
    Standardised,
    Step,
)
from algorithms.core import driver
from algorithms.core.history import Journal, due
from algorithms.core.separability import overlap
from algorithms.core.wording import Names, Precise, number
from tests.support import LI_HANG, clouds, of_kind, record, separable, sloped

TICK = Phase("tick", 0, "Tick", "Tick {count}.")


class Endless(Learner):
    def steps(self, X, y):
        for count in itertools.count():
            yield None
            yield Step(TICK, Facts(count, values={"count": count}), size=100)


@pytest.mark.parametrize(
    ("limit", "value", "steps"), [("MAX_STEPS", 50, 50), ("MAX_BYTES", 950, 11)]
)
def test_an_endless_run_ends_at_the_history_budget(monkeypatch, limit, value, steps):
    monkeypatch.setattr(driver, limit, value)
    recorded = record(Endless(), [[0]], [0])
    assert len(recorded) == steps
    assert recorded[-1].kind == "limit"
    assert "history is full" in recorded[-1].text
    assert recorded[-1].model == recorded[-2].model == Endless().fit([[0]], [0])


def test_a_run_advanced_in_slices_is_the_same_run():
    X, y = clouds(0)
    sliced = []
    running = driver.Driver(SVM().steps(X, y), sliced.append)
    while not running.done:
        running.advance(0)
    assert [step.text for step in sliced] == [step.text for step in record(SVM(), X, y)]


def test_the_collector_is_running_again_after_an_observer_raises():
    with pytest.raises(ZeroDivisionError):
        Perceptron().fit(*LI_HANG, observer=lambda step: 1 / 0)
    assert gc.isenabled()


def test_fit_warns_when_it_returns_an_unfinished_model():
    with pytest.warns(ConvergenceWarning, match="limit of 1 pass "):
        Perceptron(max_iter=1).fit(*LI_HANG)


def test_a_journal_reads_back_every_moment_bit_for_bit():
    random, journal, moments = np.random.default_rng(0), Journal(7), [np.zeros(7)]
    for _ in range(1000):
        journal.write(int(random.integers(7)), random.normal())
        moments.append(journal.now.copy())
    assert all(np.array_equal(journal.at(time), vector) for time, vector in enumerate(moments))


def test_scores_thin_out_as_a_run_grows():
    assert all(map(due, range(64)))
    assert sum(map(due, range(2**16, 2**17))) == 32


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.1 + 0.2, "0.3"),
        (-0.0, "0"),
        (-1.23456, "−1.235"),
        (12345.6, "12346"),
        (2e-7, "2×10⁻⁷"),
        (np.inf, "∞"),
        (np.nan, "undefined"),
        (100_000, "100,000"),
        (Precise.within(1e9 + 0.5, 1), "1000000000.5"),
    ],
)
def test_numbers_are_written_for_people(value, text):
    assert number(value) == text


def test_sentences_use_the_readers_names_and_leave_their_braces_alone():
    step = record(Perceptron(), LI_HANG[0], [1, 1, 0])[0]
    assert "{a} <b>" in step.explain(Names(classes={0: "no", 1: "{a} <b>"})).working
    mistake = record(Perceptron(), *LI_HANG)[1]
    assert mistake.explain(Names(rows=np.array([6, 8, 9]))).sentence.startswith("Point 7 ")


@pytest.mark.parametrize("seed", range(20))
def test_overlap_agrees_with_linear_programming(seed):
    from scipy.optimize import linprog

    X, y = clouds(seed, 14, features=2 + seed % 2)
    signs = 2.0 * y - 1

    def splits(rows):
        signed = np.column_stack([X[rows], np.ones(len(rows))]) * signs[rows, None]
        return linprog(
            np.zeros(signed.shape[1]), -signed, -np.ones(len(rows)), bounds=(None, None)
        ).success

    found = overlap(X * 1e-6 + 1000, signs)
    assert (found is None) == splits(np.arange(len(X)))
    assert found is None or (len(found) <= X.shape[1] + 2 and not splits(found))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (SVM(tol=1e-7), SVC(tol=1e-7)),
        (LogisticRegression(), ReferenceLogistic(tol=1e-10, solver="newton-cg")),
    ],
)
def test_more_classes_are_trained_one_against_the_rest(ours, theirs):
    X, y = clouds(2, 80, classes=4)
    steps, reference = record(ours, X, y), OneVsRestClassifier(theirs).fit(X, y)
    assert steps[-1].model.decision_function(X) == pytest.approx(
        reference.decision_function(X), abs=1e-4
    )
    assert [step.path for step in of_kind(steps, "member")] == [(0,), (1,), (2,), (3,)]
    assert [step.kind for step in steps if step.level == 0] == [
        "start",
        *["member"] * 4,
        "converged",
    ]
    middle = of_kind(steps, "member")[1]
    assert middle.text.startswith("1 against the rest: ")
    assert np.array_equal(
        middle.model.decision_function(X)[:, 1], middle.member.decision_function(X)
    )
    if hasattr(reference, "predict_proba"):
        assert steps[-1].model.predict_proba(X) == pytest.approx(
            reference.predict_proba(X), abs=1e-4
        )


def test_a_member_that_diverges_is_reported_at_its_step_in_the_whole_run():
    steps = record(LogisticRegression(solver="gd", eta0=500), *clouds(2, classes=3))
    assert steps[-1].kind == "diverged"
    assert steps[steps[-1].values["cause"]].kind == "member"


def test_standardised_takes_and_reports_original_units():
    X, y = separable(0)
    X = X * (1000, 0.01) + (5e4, 3)
    reference = make_pipeline(StandardScaler(), SVC(kernel="linear", tol=1e-8)).fit(X, y)
    model = Standardised(SVM(kernel="linear", tol=1e-8)).fit(X, y)
    assert model.decision_function(X) == pytest.approx(reference.decision_function(X), abs=1e-5)
    assert X @ model.coef + model.intercept == pytest.approx(model.decision_function(X))
    assert model.support.tolist() == sorted(reference[-1].support_)
    assert not hasattr(model, "predict_proba")


def test_standardising_cures_a_run_that_blames_the_scale():
    X, y = sloped(0)
    X, learner = X * (1000, 1) + 500, LinearRegression(solver="gd")
    assert record(learner, X, y)[-1].phase.blames_scale
    assert Standardised(learner).fit(X, y).coef == pytest.approx(
        LinearRegression().fit(X, y).coef, rel=1e-4
    )


@pytest.mark.parametrize(
    "learner", [Perceptron(), SVM(kernel="linear", C=100), LogisticRegression(solver="sgd")]
)
def test_members_share_the_history_so_that_every_class_is_trained(learner):
    data = dataclasses.replace(learner.check(*clouds(0, classes=3, apart=0.3)), budget=600)
    steps = list(filter(None, learner.train(data)))
    assert len(of_kind(steps, "member")) == 3
    assert len(steps) <= 600


def test_every_member_that_stops_short_is_named_with_the_first_reason():
    last = record(Perceptron(max_iter=50), [0, 1, 2, 3], list("abcd"))[-1]
    assert "2 of 4 (b, c) stopped short." in last.text
    assert re.search("b against the rest: .* not linearly separable", last.text)
    assert len(last.focus) == 3


@pytest.mark.parametrize(
    ("value", "shown"), [(0.611 / 4, "0.1528"), (0.65625, "0.6563"), (-0.65625, "−0.6563")]
)
def test_a_half_rounds_away_from_zero(value, shown):
    assert number(value) == shown


def test_training_uses_one_thread_and_gives_the_others_back():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]}

    during = []
    with threadpool_limits(2, "blas"):
        before = threads()
        Perceptron().fit([[0], [1]], [0, 1], observer=lambda _step: during.append(threads()))
        assert during == [{1} if before else set()] * len(during)
        assert threads() == before
