"""The run that LEARNER, FILE and ``--set`` describe."""

import ast
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from algorithms import DEMONSTRATIONS, InputError, Learner
from algorithms.core.i18n import _
from algorithms.core.learner import Inner
from algorithms.core.parameters import Choice, ClassLabel, ColumnOrder, Matrix, Parameter, Vector
from algorithms.core.punctuation import series
from explorer.cli import sources
from explorer.cli.progress import note, shown
from explorer.document.dataset import FEW_CLASSES, Dataset
from explorer.document.problem import Problem
from explorer.document.state import State
from explorer.document.viewing import Viewing
from explorer.examples import examples
from explorer.files import documents
from explorer.files.learners import require_parameter
from explorer.files.own_learners import chosen

_WORDS = {"true": True, "false": False, "none": None, "null": None, "inf": float("inf")}


def _literal(text: str) -> Any:
    if text.casefold() in _WORDS:
        return _WORDS[text.casefold()]
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return ast.literal_eval(text)
    return text


def _value(parameter: Parameter, text: str, problem: Problem, task: str) -> Any:
    if isinstance(parameter, Inner):
        return chosen(text)().for_task(task)
    if isinstance(parameter, Choice):
        return text
    if isinstance(parameter, ClassLabel) and problem.points.classes:
        return problem.points.classes.value_for(text)
    value = _literal(text)
    if (
        isinstance(parameter, ColumnOrder)
        and value is not None
        and not text.strip("[]")[:1].isdecimal()
    ):
        return [
            sources.position(list(problem.names.features), name.strip()) for name in text.split(",")
        ]
    if isinstance(parameter, Matrix) and ";" in text:
        return [_literal(f"[{row}]") for row in text.split(";")]
    return (
        [value]
        if isinstance(parameter, Vector | ColumnOrder) and isinstance(value, int | float)
        else value
    )


def _set(learner: Learner, settings: list[tuple[str, str]], problem: Problem, task: str) -> Learner:
    """A dot in a name reaches into an inner learner."""
    changes: dict[str, Any] = {}
    for name, text in sorted(settings, key=lambda setting: setting[0].count(".")):
        outer, _dot, inner = name.partition(".")
        require_parameter(type(learner), outer)
        held = changes.get(outer, getattr(learner, outer))
        if inner and not isinstance(held, Learner):
            require_parameter(type(learner), name)
        changes[outer] = (
            _set(held, [(inner, text)], problem, task)
            if inner
            else _value(learner.parameters()[outer], text, problem, task)
        )
    return learner.replace(**changes)


def _settings(options: Namespace) -> list[tuple[str, str]]:
    for entry in options.set:
        if "=" not in entry:
            raise InputError(_("--set needs NAME=VALUE, not “{text}”.").format(text=entry))
    pairs = (entry.partition("=") for entry in options.set)
    return [(name.strip(), text.strip()) for name, _sign, text in pairs]


def _opened(name: str, whole: bool = False) -> tuple[State, Viewing]:
    opened = shown(_("Reading"), documents.load(Path(name)))
    if whole and opened.warning:
        raise InputError(opened.warning)
    return opened.state, opened.viewing


def _for_table(
    learner: Learner, dataset: Dataset, settings: list[tuple[str, str]], task: str = ""
) -> Learner:
    """With the task that the settings give, or else the one that the target calls for."""
    deciding = [pair for pair in settings if pair[0].rpartition(".")[2] in ("task", "estimator")]
    task = dict(deciding).get("task", task or dataset.task)
    return _set(learner.for_task(task), deciding, Problem(State.of(dataset, learner)), task)


def _start(options: Namespace) -> tuple[State, Viewing]:
    name, file = options.learner, options.file
    if file is None and sources.is_document(name):
        return _opened(name, whole=True)
    if file is None and name not in DEMONSTRATIONS and (example := examples().get(name)):
        return example.state(State.opening()), example.viewing
    learner = chosen(name)()
    if file is None and learner.task != "demonstration":
        raise InputError(_("{learner} needs a FILE to learn from.").format(learner=name))
    if file and learner.task == "demonstration":
        raise InputError(_("{learner} is a demonstration, and takes no FILE.").format(learner=name))
    if file and sources.is_document(file):
        state, viewing = _opened(file)
        if type(state.learner) is type(learner):
            return state, viewing
        learner = _for_table(learner, state.dataset, _settings(options), state.learner.task)
        return State.of(state.dataset, learner), Viewing()
    if file is None:
        return State.opening(learner), Viewing()
    dataset = sources.cast(sources.load(file, options), options)
    learner = _for_table(learner, dataset, _settings(options))
    state = State.of(dataset, learner)
    if (
        learner.task in ("classification", "regression")
        and state.dataset.targets != dataset.targets
    ):
        message = _("{learner} cannot predict “{column}”. Choose another learner, or --target.")
        if options.target or (
            dataset.target and (learner.task == "classification" or not (options.x and options.y))
        ):
            raise InputError(
                message.format(learner=name, column=dataset.target and dataset.target.name)
            )
    return state, Viewing()


def described(options: Namespace) -> tuple[State, Viewing]:
    state, viewing = _start(options)
    if options.file is None or sources.is_document(options.file):
        state = state.but(
            points=state.of(sources.cast(state.dataset, options), state.learner).points
        )
    learner = _set(state.learner, _settings(options), Problem(state), state.learner.task)
    state = state.but(learner=learner, standardise=state.standardise or options.standardise)
    return state, viewing


def own_up(problem: Problem) -> None:
    """Say what of the table is not being used."""
    for omission in problem.omissions:
        note(omission)
    if problem.task == "classification" and (classes := problem.points.classes):
        values = classes.values or ()
        many = len(values) > FEW_CLASSES or len(values) == len(problem.dataset) > 3
        if many and not isinstance(values[0], str):
            message = _("The numbers in “{column}” are taken as {count} classes.")
            note(message.format(column=classes.name, count=len(values)))
    if (
        not problem.wide
        and problem.task != "demonstration"
        and problem.dataset.wide is None
        and len(problem.dataset.numeric_features) > 2
    ):
        message = _("Learning from {columns}. Choose others with --x and --y, or use --all.")
        note(message.format(columns=series(problem.names.features)))
