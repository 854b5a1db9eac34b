"""Names for a run's own numbers, such as ``step[split 2].gain`` or ``model.support.count``.

A name is only ever looked up, one part at a time. Nothing that it reaches is called.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from algorithms import InputError, Step
from algorithms.core.i18n import _
from algorithms.core.jobs import finish
from algorithms.core.punctuation import series
from algorithms.core.spacing import woven
from algorithms.core.wording import Names, fill
from explorer.document.dataset import Part
from explorer.files.learners import name_of
from explorer.teaching.entries import at, named, unknown
from explorer.teaching.moment import Moment, step_index

_PART = re.compile(r"\.?([^\W\d][\w-]*)|\[([^\[\]]+)\]")
QUOTE = re.compile(r"\$\{([^{}:]+)(?::([^{}:]+))?\}")
_SUMMARIES: dict[str, Callable[[Any], Any]] = {
    "count": lambda cells: cells.size if cells.ndim < 2 else len(cells),
    "sum": np.sum,
    "mean": np.mean,
    "min": np.nanmin,
    "max": np.nanmax,
    "argmin": np.nanargmin,
    "argmax": np.nanargmax,
    "abs": np.abs,
    "norm": np.linalg.norm,
    "nonzero": np.flatnonzero,
}


def parts(name: str) -> list[str]:
    found = list(_PART.finditer(name := name.strip()))
    if not found or "".join(part[0] for part in found) != name:
        raise InputError(_("“{name}” is not the name of a quantity.").format(name=name))
    return [(part[1] or part[2]).strip() for part in found]


def _error(moment: Moment, part: Part) -> float | None:
    problem, model = moment.training.problem, moment.frame.step.model
    if model is None or not problem.targets:
        return None
    return finish(problem.error(model, problem.rows_of(part) if part else problem.rows))


def _at_probe(moment: Moment, method: str) -> Any:
    sample, model = moment.look.sample(moment.frame), moment.frame.model
    if sample is None or not hasattr(model, method):
        raise InputError(_("This needs a probe or one selected row, and a model that gives it."))
    return getattr(model, method)(sample)[0]


def _of_step(step: Step, index: int, steps: list[Step]) -> dict[str, Callable[[], Any]]:
    return {
        "index": lambda: index,
        "last": lambda: len(steps) - 1,
        "kind": lambda: step.kind,
        "focus": lambda: step.focus,
        "model": lambda: step.model,
        "member": lambda: step.member,
        "values": lambda: step.values,
        "detail": lambda: step.detail,
        "scores": lambda: step.scores,
        "so_far": lambda: _tally(steps, index),
    }


def _tally(steps: list[Step], index: int) -> dict[str, int]:
    counts = dict.fromkeys((step.kind for step in steps), 0)
    for step in steps[: index + 1]:
        counts[step.kind] += 1
    return counts


def _first(moment: Moment, name: str, rest: Iterator[str]) -> Any:
    """The value that a name begins with."""
    state, viewing = moment.state, moment.viewing
    untrained: dict[str, Callable[[], Any]] = {
        "learner": lambda: name_of(state.learner),
        "parameters": lambda: state.learner,
        "options": lambda: viewing.options,
        "points": lambda: state.points.xy,
        "size": lambda: len(state.points),
        "tally": lambda: state.points.tally,
        "probe": lambda: viewing.probe,
        "selected": lambda: np.array(viewing.rows, int) + 1,
    }
    if name in untrained:
        return untrained[name]()
    if name == "secondary":
        timeline, index, name = moment.secondary.timeline, moment.secondary_index, next(rest, "")
        if name == "step":
            index, name = step_index(timeline, next(rest, "")), next(rest, "")
    else:
        timeline, index = moment.training.timeline, moment.frame.index
    step = timeline.steps[index]
    known = _of_step(step, index, timeline.steps) | {
        "error": lambda: _error(moment, named(next(rest, ""), {p.name.lower(): p for p in Part})),
        "prediction": lambda: _at_probe(moment, "predict"),
        "decision": lambda: _at_probe(moment, "decision_function"),
        "probabilities": lambda: _at_probe(moment, "predict_proba"),
    }
    if name in known:
        return known[name]()
    if name in step.values:
        return step.values[name]
    if name in step.detail:
        return step.detail[name]
    raise unknown(name, [*step.values, *step.detail, *known, *untrained])


def _within(value: Any, name: str, names: Names) -> Any:
    if isinstance(value, Mapping):
        return named(name, value)
    if re.fullmatch(r"-?[1-9]\d{0,8}", name) and isinstance(value, np.ndarray | tuple | list):
        return value[int(name) - (int(name) > 0)]
    if type(value).__module__.startswith("algorithms.") and not name.startswith("_"):
        if hasattr(value, name) and not callable(found := getattr(value, name)):
            return found
        if not (name in _SUMMARIES and isinstance(value, tuple)):
            public = (
                n for n in dir(value) if n[0] != "_" and not callable(getattr(type(value), n, 0))
            )
            raise unknown(name, public)
    if name == "count" and isinstance(value, tuple | list):
        return len(value)
    if name == "row":
        return np.vectorize(names.row, otypes=[int])(value)
    if name == "feature":
        return names.feature(int(value))
    if name not in _SUMMARIES:
        raise unknown(name, [*_SUMMARIES, "row", "feature"])
    return _SUMMARIES[name](np.asarray(value))


def quantity(name: str, moment: Moment, before: Moment | None = None) -> Any:
    """A number, text, or an array of those. ``before`` is the moment at which the page began."""
    rest = iter(parts(name))
    with at(name):
        try:
            for part in rest:
                if part == "before":
                    moment = before or moment
                elif part == "run":
                    slots = {str(k + 1): k for k in range(len(moment.state.runs))}
                    moment = moment.of_run(named(next(rest, ""), slots))
                elif part == "step":
                    index = step_index(moment.training.timeline, next(rest, ""))
                    moment = moment.looking(step=index)
                else:
                    break
            value = _first(moment, part, rest)
            for part in rest:
                value = _within(value, part, moment.training.problem.names)
            cells = np.asarray(name_of(value) if hasattr(value, "pseudocode") else value)
        except InputError:
            raise
        except (IndexError, TypeError, ValueError):
            cells = np.asarray(None)
        if cells.dtype.kind not in "biufU":
            raise InputError(_("It has no number or text for a value here."))
    return cells if cells.ndim else cells.item()


def worded(value: Any, form: str, names: Names) -> str:
    """``form`` is a number of decimals, or any format that a step's sentence can use."""
    if form.isdecimal() and len(form) < 3:
        shown = [f"{round(x, int(form)) + 0.0:.{form}f}" for x in np.ravel(value).tolist()]
        listed = ", ".join(shown).replace("-", "−")
        return f"({listed})" if len(shown) > 1 else listed
    if form == "list":
        return series(fill("{x}", {"x": x}, names) for x in np.ravel(value).tolist())
    return fill(f"{{x:{form}}}", {"x": value}, names)


def quoted(text: str, moment: Moment, before: Moment | None = None, strict: bool = False) -> str:
    """With each ``${name}`` filled in. Unless ``strict``, one that cannot be stays as it is."""

    def filled(quote: re.Match[str]) -> str:
        try:
            value = quantity(quote[1], moment, before)
            return worded(value, quote[2] or "", moment.runs[moment.state.slot].problem.names)
        except (ValueError, TypeError, LookupError) as problem:
            if not strict:
                return quote[0]
            if isinstance(problem, InputError):
                raise
            message = _("{quote} cannot be written in that format.")
            raise InputError(message.format(quote=quote[0])) from None

    pieces: list[str] = []
    end = 0
    for quote in QUOTE.finditer(text):
        pieces += text[end : quote.start()], filled(quote)
        end = quote.end()
    return woven([*pieces, text[end:]])


def rows_named(given: Any, moment: Moment) -> list[int]:
    """The table's rows, from 0, for a number or list counted from 1, or for a quantity.

    A quantity holds the learner's own rows, as ``model.support`` does; ``not`` gives the others.
    """
    size = len(moment.state.points)
    if given is True:
        return list(range(size))
    if isinstance(given, str):
        found = np.ravel(quantity(given.removeprefix("not "), moment))
        own = moment.training.problem.rows
        if found.dtype.kind not in "iu" or not np.isin(found, np.arange(len(own))).all():
            raise InputError(_("“{name}” does not hold rows.").format(name=given))
        return (np.setdiff1d(own, own[found]) if given.startswith("not ") else own[found]).tolist()
    numbers = given if isinstance(given, list) else [given]
    if not all(type(number) is int and 1 <= number <= size for number in numbers):
        message = _("Rows are counted from 1 to {count}, so {rows} will not do.")
        raise InputError(message.format(count=size, rows=given))
    return [number - 1 for number in numbers]
