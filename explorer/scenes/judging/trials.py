"""Sets up a test of significance on the runs in the window."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import combinations, tee
from typing import NamedTuple

import numpy as np

from algorithms import InputError, Standardised, Step
from algorithms.core.arrays import Array
from algorithms.core.data import Validation
from algorithms.core.i18n import _
from algorithms.core.jobs import Job
from algorithms.core.step import Run
from algorithms.evaluation import friedman_steps, significance_steps
from algorithms.evaluation.contests import Entrant, Errors, each_split, errors_on
from algorithms.evaluation.fitting import held_out
from algorithms.evaluation.significance import binomial_test, mcnemar
from algorithms.evaluation.splits import hold_out, k_fold
from explorer.document.dataset import Part
from explorer.document.generators import SHAPES, Recipe
from explorer.document.problem import Problem
from explorer.document.state import State
from explorer.document.timeline import Timeline
from explorer.document.training import Training
from explorer.scenes.comparison import LETTERS
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.general.judged import predicted
from explorer.scenes.judging import evidence
from explorer.scenes.judging.overlay import standing
from explorer.scenes.view import Chart, Control, Dial, Look, Option, Secondary

FOLDS = 10
_SET_SIZE, _SET_NOISE, _SET_FOLDS = 100, 0.3, 5
"""Of the generated data sets that the Friedman test ranks the runs on."""
_ALPHA = Option("alpha", "α", {alpha: f"α = {alpha}" for alpha in (0.05, 0.1, 0.01)})


class Trial(NamedTuple):
    secondary: Secondary
    charts: Callable[[Step], list[Chart]]


def _tests(frame: Frame) -> Option:
    count, classes = len(frame.training.fellows), not frame.problem.regression
    offered = [
        ("t", _("Paired t"), count > 1),
        ("5x2", _("5×2cv"), count > 1),
        ("5x2 mean", _("5×2cv (Zhou)"), count > 1),
        ("mcnemar", _("McNemar"), count > 1 and classes),
        ("friedman", _("Friedman"), count > 2),
        ("binomial", _("Binomial"), classes),
    ]
    return Option(
        "test", _("Test of significance"), {name: title for name, title, suits in offered if suits}
    )


def _pairs(frame: Frame) -> Option:
    pairs = combinations(LETTERS[: len(frame.training.fellows)], 2)
    choices = {a + b: _("{a} against {b}").format(a=a, b=b) for a, b in pairs}
    return Option("pair", _("Runs to test"), choices)


def _rate() -> Dial:
    return Dial("rate", "ε₀", 0.01, 0.5, 0.1, 49)


def controls(frame: Frame, look: Look) -> list[Control]:
    tests = _tests(frame)
    if tests.chosen(look) == "binomial":
        return [tests, _ALPHA, _rate()]
    paired = tests.chosen(look) != "friedman" and len(frame.training.fellows) > 2
    return [tests, _ALPHA, _pairs(frame)] if paired else [tests, _ALPHA]


def _entrants(problems: Sequence[Problem]) -> list[Entrant]:
    """On the training rows that all of them can use, so that the folds are the same."""
    rows = reduce(np.intersect1d, (problem.rows for problem in problems))
    return [
        Entrant(
            Standardised(learner=problem.learner) if problem.standardised else problem.learner,
            problem.learner.check(
                problem.inputs(rows), problem.outputs(rows), None, _validation(problem)
            ),
        )
        for problem in problems
    ]


def _validation(problem: Problem) -> Validation:
    held = problem.given.validation
    return held.pair() if held else None


def _over_folds(runs: Sequence[Training], folds: int, repeats: int) -> Errors:
    entrants = _entrants([run.problem for run in runs])
    data = entrants[0].data
    yield from each_split(entrants, k_fold(data, min(folds, max(len(data.X), 2)), repeats))


def _shapes(task: str) -> list[str]:
    return [name for name, shape in SHAPES.items() if shape.task == task]


def _over_data_sets(runs: Sequence[Training]) -> Errors:
    for shape in _shapes(runs[0].problem.task):
        dataset = Recipe(shape=shape, size=_SET_SIZE, noise=_SET_NOISE).dataset()
        states = (
            State.of(dataset, run.learner.without_data(), standardise=run.run.standardise)
            for run in runs
        )
        entrants, errors = _entrants(list(map(Problem, states))), []
        for split in k_fold(entrants[0].data, _SET_FOLDS):
            errors.append((yield from errors_on(entrants, split)))
        yield np.mean(errors, axis=0)


def _replayed(name: str, runs: Sequence[Training], work: Callable[[], Errors]) -> Errors:
    """``work()`` from its start, without training again what another level or test has trained.

    It is kept with the first run, so that making another run the active one loses nothing.
    """
    memo, key = (
        runs[0].memo.setdefault("significance trials", {}),
        (name, *(run.run for run in runs)),
    )
    current = [run.run for run in runs[0].fellows]
    for stale in [old for old in memo if any(run not in current for run in old[1:])]:
        del memo[stale]

    def guarded() -> Iterator[Array | InputError | None]:
        try:
            yield from work()
        except InputError as cause:
            yield cause

    memo[key], replay = tee(memo.get(key) or guarded())
    for row in replay:
        if isinstance(row, InputError):
            raise Unavailable(str(row))
        yield row


def _retrained(runs: Sequence[Training]) -> Job[list[Array]]:
    entrants, wrong = _entrants([run.problem for run in runs]), []
    split = hold_out(entrants[0].data, 1 / 3)[0]
    for learner, data in entrants:
        called = yield from held_out(learner, data, split)
        wrong.append(called != data.y[split.test])
    return wrong


def _mistakes(frame: Frame, runs: Sequence[Training]) -> tuple[list[Array], str]:
    """Where each run is wrong on points that none was trained on, and which points those are."""
    tested = [run.problem.rows_of(Part.TEST) for run in runs]
    if len(rows := reduce(np.intersect1d, tested)):
        true = np.asarray(frame.problem.outputs(rows))
        called = [predicted(standing(frame, run), "test") for run in runs]
        wrong = [c[own.searchsorted(rows)] != true for c, own in zip(called, tested, strict=True)]
        return wrong, _("The models as they stand, on the test points")
    try:
        wrong = frame.slowly("retrained", tuple(run.run for run in runs), lambda: _retrained(runs))
    except InputError as cause:
        raise Unavailable(str(cause)) from None
    return wrong, _("No test points, so trained again with a third held out")


def _timeline(frame: Frame, key: object, run: Callable[[], Run]) -> Timeline:
    """One that stopped with a reason gives that reason whenever it is asked for."""
    memo = frame.training.memo

    def remembering() -> Run:
        try:
            yield from run()
        except Unavailable as reason:
            memo["trial"] = key, str(reason)
            raise

    if memo.get("trial", (None,))[0] != key:
        memo["trial"] = key, Timeline(remembering())
    if isinstance(found := memo["trial"][1], str):
        raise Unavailable(found)
    return found


def trial(frame: Frame, look: Look) -> Trial:
    tests, fellows, alpha = _tests(frame), frame.training.fellows, _ALPHA.chosen(look)
    test, steps = tests.chosen(look), significance_steps
    if test == "binomial":
        names, runs = "", [frame.training]
    else:
        names = LETTERS[: len(fellows)] if test == "friedman" else _pairs(frame).chosen(look)
        runs = [fellows[LETTERS.index(letter)] for letter in names]
    if not all(run.timeline.steps for run in runs):
        raise Unavailable(_("One of the runs has no model to test."))

    run: Callable[[], Run]
    code: Sequence[str]
    basis: object = None
    if test == "friedman":
        errors = _replayed(test, runs, partial(_over_data_sets, runs))
        scores = (row if row is None else -row for row in errors)
        run, code = (
            partial(friedman_steps.friedman_steps, scores, names, alpha),
            friedman_steps.PSEUDOCODE,
        )
        titles = [_(SHAPES[shape].title) for shape in _shapes(frame.problem.task)]
        charts = partial(evidence.trained_ranks, titles)
    elif test == "t":
        errors = _replayed(test, runs, partial(_over_folds, runs, FOLDS, 1))
        run, code = partial(steps.paired_t_steps, errors, names, alpha), steps.PAIRED_T
        charts = partial(evidence.over_folds, 1)
    elif test.startswith("5x2"):
        errors = _replayed("5x2", runs, partial(_over_folds, runs, 2, 5))
        run = partial(steps.five_by_two_steps, errors, names, alpha, test == "5x2 mean")
        code, charts = steps.FIVE_BY_TWO, partial(evidence.over_folds, 2)
    elif test == "mcnemar":
        (a, b), source = _mistakes(frame, runs)
        outcome = mcnemar(np.zeros_like(a), a, b)
        run, code = partial(steps.mcnemar_steps, outcome, names, alpha), steps.MCNEMAR
        basis, charts = outcome.table.tolist(), partial(evidence.disagreements, source)
    else:
        (wrong,), source = _mistakes(frame, runs)
        basis = counts = int(wrong.sum()), len(wrong), _rate().chosen(look)
        run, code = partial(steps.binomial_steps, binomial_test(*counts), alpha), steps.BINOMIAL
        charts = partial(evidence.mistakes, source)
    key = test, names, alpha, basis, [one.run for one in runs]
    title, afresh = tests.choices[test.removesuffix(" mean")], test not in ("mcnemar", "binomial")
    return Trial(Secondary(title, _timeline(frame, key, run), code, afresh=afresh), charts)
