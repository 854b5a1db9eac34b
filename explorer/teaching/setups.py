"""A set-up: the data, learner and view that a page starts from, or what “Show me” changes."""

from collections.abc import Mapping
from io import StringIO
from typing import Any

import numpy as np

from algorithms import InputError, Learner
from algorithms.core.checks import numbers
from algorithms.core.i18n import _
from algorithms.core.punctuation import series
from explorer.document.built_in import DATA_SETS
from explorer.document.dataset import Dataset, Part
from explorer.document.generators import SHAPES, Recipe
from explorer.document.points import PALETTE
from explorer.document.state import MOST_RUNS, Pinned, Source, State, for_classroom, learner_for
from explorer.document.viewing import Viewing
from explorer.examples import examples
from explorer.files import documents
from explorer.files.jobs import Job, finished
from explorer.files.learners import kind_named, require_parameter
from explorer.teaching.entries import at, expect, named, require, table, text
from explorer.teaching.moment import Moment, step_index
from explorer.teaching.quantities import rows_named

Setup = Mapping[str, Any]

_ROWS = (int, list, str)
_ORIGINS = {
    "example": (str,),
    "data": (str,),
    "generator": (dict,),
    "rows": (list,),
    "document": (str,),
}
_RUN = {"learner": (str,), "parameters": (dict,), "standardise": (bool,)}
ENTRIES: dict[str, tuple[type, ...]] = {
    **_ORIGINS,
    **_RUN,
    **dict.fromkeys(("columns", "axes", "pinned", "move", "add", "relabel", "bounds"), (list,)),
    **dict.fromkeys(("all_features", "pin", "driven"), (bool,)),
    **dict.fromkeys(("test", "validation"), (float, list)),
    **dict.fromkeys(("step", "secondary_step"), (int, str)),
    **dict.fromkeys(("remove", "select"), _ROWS),
    "target": (bool,),
    "view": (str,),
    "options": (dict,),
    "probe": (list, bool),
    "level": (int,),
    "speed": (float,),
}


def read_setup(given: Any) -> Setup:
    setup = table(given, ENTRIES)
    if len(origins := [name for name in _ORIGINS if name in setup]) > 1:
        raise InputError(_("Give only one of {names}.").format(names=series(origins)))
    return setup


def stands_alone(setup: Setup) -> bool:
    """It brings its own data, so the pages before it do not matter."""
    return any(name in setup for name in _ORIGINS)


def captured(state: State, viewing: Viewing) -> Job[Setup]:
    text = StringIO()
    yield from documents.write(text, state, viewing)
    return {"document": text.getvalue()}


def plain(value: Any) -> Any:
    """A parameter's or option's value. A table is a learner."""
    if isinstance(value, list):
        return tuple(map(plain, value))
    if isinstance(value, dict):
        require(table(value, _RUN), "learner")
        return _learner(value, None)
    return value


def _learner(setup: Setup, current: Learner | None) -> Learner:
    learner = current if current and "learner" not in setup else None
    learner = learner or for_classroom(kind_named(setup["learner"]))
    changes = {}
    for name, value in setup.get("parameters", {}).items():
        require_parameter(type(learner), name)
        # TOML has no null.
        is_none = value == "none" and value not in getattr(
            learner.parameters()[name], "options", ()
        )
        changes[name] = None if is_none else plain(value)
    return learner.replace(**changes) if changes else learner


def _inline(setup: Setup) -> Dataset:
    def cell(value: Any) -> Any:
        if isinstance(expect(value, str, float, bool, dict), dict):
            return str(text({"cell": value}, "cell"))
        return None if value == "?" else value

    rows = [[cell(value) for value in expect(row, list)] for row in setup["rows"]]
    require(setup, "columns")
    names = [str(cell(name)) for name in setup["columns"]]
    if not (names and rows) or any(len(row) != len(names) for row in rows):
        raise InputError(_("There must be rows, each with one cell for every column."))
    return Dataset.from_rows(names, rows, -1 if setup.get("target", True) else None)


def _origin(setup: Setup, previous: Moment) -> Moment:
    source: Source | None = None
    if "document" in setup:
        opened = finished(documents.loads(setup["document"], "document"))
        return Moment(opened.state, opened.viewing)
    if "example" in setup:
        example = named(setup["example"], examples())
        return Moment(example.state(State.opening()), example.viewing)
    if "data" in setup:
        source = named(setup["data"], DATA_SETS | {name: Recipe(shape=name) for name in SHAPES})
    elif "generator" in setup:
        for name in setup["generator"]:
            named(name, Recipe.parameters())
        source = Recipe(**setup["generator"])
    elif "rows" not in setup:
        return previous
    dataset = source.dataset() if source else _inline(setup)
    learner = previous.state.learner.without_data()
    if "learner" in setup:
        learner = _learner(setup, None)  # its parameters may decide its task
    else:
        learner = learner_for(dataset, source.task if source else dataset.task, learner)
    return Moment(State.of(dataset, learner, source=source), Viewing())


def _roles(setup: Setup, state: State) -> State:
    if "axes" in setup:
        with at("axes"):
            usable = {str(k + 1): k for k in state.dataset.numeric_features}
            axes = list(dict.fromkeys(named(str(number), usable) for number in setup["axes"]))
        state = state.with_dataset(state.dataset.with_axes(axes[:2]).but(wide=False))
    if "all_features" in setup:
        state = state.with_dataset(state.dataset.but(wide=setup["all_features"]))
    held = {part: setup.get(part.name.lower(), 0) for part in (Part.TEST, Part.VALIDATION)}
    if any(shares := [0 if isinstance(share, list) else share for share in held.values()]):
        if not (min(shares) >= 0 and sum(shares) <= 0.9):
            raise InputError(_("The test and validation shares must add up to between 0 and 0.9."))
        state = state.but(points=state.points.split(shares[0], shares[1]))
    for part, given in held.items():
        if isinstance(given, list):
            rows = rows_named(given, Moment(state, Viewing()))
            state = state.with_dataset(state.dataset.with_part(rows, part))
    return state


def _place(given: Any, count: int = 2) -> Any:
    cells = numbers([expect(value, float) for value in expect(given, list)], "a place")
    if cells.shape != (count,):
        raise InputError(_("Expected a list of {count} numbers.").format(count=count))
    return tuple(cells.tolist())


def _label(edit: Setup) -> int:
    return named(str(edit.get("class", 1)), {str(k + 1): k for k in range(PALETTE)})


def _edited(setup: Setup, moment: Moment) -> State:
    """Rows are named as they were before any of the edits."""
    points = moment.state.points
    with at("move"):
        for edit in setup.get("move", ()):
            require(table(edit, {"row": _ROWS, "to": (list,), "by": (list,)}), "row")
            row, shift = rows_named(edit["row"], moment)[:1], _place(edit.get("by", [0, 0]))
            start = np.tile(_place(edit["to"]), (len(row), 1)) if "to" in edit else points.xy[row]
            points = points.moved(np.array(row, int), start + shift)
    with at("relabel"):
        for edit in setup.get("relabel", ()):
            require(table(edit, {"row": _ROWS, "class": (int,)}), "row", "class")
            points = points.relabelled(np.array(rows_named(edit["row"], moment), int), _label(edit))
    with at("add"):
        for edit in setup.get("add", ()):
            require(table(edit, {"at": (list,), "class": (int,)}), "at")
            points = points.added([_place(edit["at"])], _label(edit))
    if "remove" in setup:
        with at("remove"):
            points = points.without(np.array(rows_named(setup["remove"], moment), int))
    return moment.state if points is moment.state.points else moment.state.with_points(points)


def _runs(setup: Setup, state: State) -> State:
    if setup.get("pin"):
        state = state.pinned()
    learner = _learner(setup, state.learner)
    if learner is not state.learner or "standardise" in setup:
        state = state.but(learner=learner, standardise=setup.get("standardise", state.standardise))
    if "pinned" in setup:
        with at("pinned"):
            others = tuple(
                Pinned(
                    _learner(table(run, _RUN), learner), run.get("standardise", state.standardise)
                )
                for run in setup["pinned"]
            )
        state = state.but(others=others, slot=len(others))
    if len(state.runs) > MOST_RUNS:
        raise InputError(_("At most {count} runs can be compared.").format(count=MOST_RUNS))
    return state


def _looked_at(setup: Setup, moment: Moment) -> Moment:
    same = {name: setup[name] for name in ("view", "driven", "level", "speed") if name in setup}
    options = {name: plain(value) for name, value in setup.get("options", {}).items()}
    moment = moment.looking(**same, options={**moment.viewing.options, **options})
    if "view" in setup:
        moment = moment.looking(place=None)
    for name, count in (("probe", 2), ("bounds", 4)):
        if name in setup:
            with at(name):
                place = None if setup[name] is False else _place(setup[name], count)
                moment = moment.looking(**{name: place})
    if (box := moment.viewing.bounds) and not (box[0] < box[1] and box[2] < box[3]):
        raise InputError(_("bounds are left, right, bottom and top, in that order."))
    if (step := setup.get("step")) == "last":
        moment = moment.looking(step=None)
    elif step is not None:
        with at("step"):
            moment = moment.looking(step=step_index(moment.training.timeline, step))
    if "select" in setup:
        with at("select"):
            moment = moment.looking(rows=tuple(rows_named(setup["select"], moment)))
    if "secondary_step" in setup:
        with at("secondary_step"):
            run = moment.secondary
            index = step_index(run.timeline, setup["secondary_step"])
            moment = moment.looking(place=run.place_of(index), driven=True)
    return moment


def applied(setup: Setup, previous: Moment) -> Moment:
    """Whatever ``setup`` does not mention stays as it was."""
    moment = _origin(setup, previous)
    state = _runs(setup, _roles(setup, _edited(setup, moment)))
    if state is not moment.state:
        viewing = moment.viewing
        if len(state.points) < len(moment.state.points):
            viewing = viewing._replace(rows=())
        if type(state.learner) is not type(moment.state.learner):
            viewing = viewing._replace(step=None, view="", driven=False, place=None, level=None)
        moment = Moment(state, viewing._replace(apart=()))
    return _looked_at(setup, moment)
