"""A learner as plain data: its name in the registry, and its parameters."""

import math
import sys
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np

from algorithms import DEMONSTRATIONS, LEARNERS, InputError, Learner
from algorithms.core.i18n import _
from algorithms.core.punctuation import series
from explorer.document.estimators import Estimator, spelling


class UnknownLearner(InputError):
    """A name that is in no registry. Nothing is ever imported because a file names it."""


def kind_named(name: str) -> type[Learner]:
    for registry in (LEARNERS, DEMONSTRATIONS):
        if name in registry:
            return registry[name]
    message, (file, colon, _class) = _("There is no learner called “{name}”."), name.partition(":")
    if close := get_close_matches(name.casefold(), [*LEARNERS, *DEMONSTRATIONS], 1, 0.75):
        message = _("“{name}” is not known here. Did you mean “{close}”?")
    if colon and file.endswith(".py"):
        message = _("“{name}” is not loaded. If you trust {file}, use File › Load an algorithm.")
    raise UnknownLearner(message.format(name=name, file=file, close="".join(close)))


def own_name(kind: type[Learner]) -> str:
    """For one in no registry. It is the same wherever the file is, and however it was run."""
    if issubclass(kind, Estimator):
        return spelling(kind.prototype)
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return f"{Path(file).name}:{kind.__name__}" if file else kind.__name__


def name_of(learner: Learner) -> str:
    kind = type(learner)
    return LEARNERS.name_of(kind) or DEMONSTRATIONS.name_of(kind) or own_name(kind)


def to_plain(value: Any) -> Any:
    """As JSON can hold it."""
    if isinstance(value, Learner):
        parameters = {name: to_plain(getattr(value, name)) for name in value.parameters()}
        return {"name": name_of(value), "parameters": parameters}
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, tuple | list):
        return [to_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return {"number": str(value)}
    return value if isinstance(value, str | int | float | None) else repr(value)


def from_plain(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(from_plain, value))
    if not isinstance(value, dict):
        return value
    if "number" in value:
        return float(value["number"])
    parameters = {name: from_plain(item) for name, item in value["parameters"].items()}
    if (kind := kind_named(value["name"])).__module__.startswith("algorithms."):
        return built(kind, parameters)
    return _with_what_fits(kind(), parameters)  # its code may have changed since


def _with_what_fits(learner: Learner, parameters: Mapping[str, Any]) -> Learner:
    known = {name: value for name, value in parameters.items() if name in learner.parameters()}
    with suppress(Exception):
        return learner.replace(**known)
    for name, value in known.items():
        with suppress(Exception):
            learner = learner.replace(**{name: value})
    return learner


def carried_over(learner: Learner, successors: Mapping[type[Learner], type[Learner]]) -> Learner:
    """In its reloaded class. A parameter left at its default takes the new default."""
    kind, values = type(learner), {name: getattr(learner, name) for name in learner.parameters()}
    inner = {k: carried_over(v, successors) for k, v in values.items() if isinstance(v, Learner)}
    if kind not in successors:
        return _with_what_fits(learner, inner) if inner else learner
    usual, new = kind(**kind.classroom), successors[kind]
    changed = {name: value for name, value in values.items() if value != getattr(usual, name)}
    return _with_what_fits(
        new(**new.classroom), changed | {k: inner[k] for k in changed if k in inner}
    )


def require_parameter(kind: type[Learner], name: str) -> None:
    if name not in kind.parameters():
        message = _("{learner} has no parameter “{name}”. It has: {names}.")
        names = series(kind.parameters())
        raise InputError(message.format(learner=kind.__name__, name=name, names=names))


def built(kind: type[Learner], parameters: Mapping[str, Any]) -> Learner:
    for name in parameters:
        require_parameter(kind, name)
    return kind(**parameters)
