"""What FILE names, and the ``data`` command that prints it."""

import sys
from argparse import Namespace
from pathlib import Path

from algorithms import InputError
from algorithms.core.i18n import _
from algorithms.core.punctuation import labelled, series
from explorer.cli.progress import note, shown
from explorer.document.built_in import DATA_SETS
from explorer.document.dataset import Dataset
from explorer.document.generators import SHAPES, Recipe
from explorer.document.state import Source, State
from explorer.examples import examples
from explorer.files import documents
from explorer.files.choices import Choices
from explorer.files.jobs import finished
from explorer.files.spreadsheets import write_table
from explorer.files.tables import read_table


def is_document(name: str) -> bool:
    return name.lower().endswith(documents.SUFFIX)


def built_in(name: str) -> Source | None:
    """A file of the same name comes first."""
    if Path(name).is_file():
        return None
    key = name.lower().replace("α", "a").replace("_", "-").replace(" ", "-")
    return Recipe(shape=key) if key in SHAPES else DATA_SETS.get(key)


def load(name: str, options: Namespace) -> Dataset:
    path = Path(name)
    if source := built_in(name):
        return source.dataset()
    if not path.exists():
        if example := examples().get(name):
            return example.state(State.opening()).dataset
        message = _("There is no file or built-in data set called “{name}”. See: ml-explorer list")
        raise InputError(message.format(name=name))
    if is_document(name):
        return shown(_("Reading"), documents.load(path)).state.dataset
    header = options.header and options.header == "yes"
    choices = Choices(options.sheet, header, options.decimal, options.strays)
    reading = shown(_("Reading"), read_table(path, choices))
    if reading.dropped:
        note(reading.dropped)
    return reading.dataset


def position(names: list[str], wanted: str) -> int:
    """By name, in any letter case if that is clear, or else by number from 1."""

    def plain(name: str) -> str:
        return name.casefold().replace("_", " ").replace("-", " ")

    alike = [k for k, name in enumerate(names) if plain(name) == plain(wanted)]
    if wanted in names or len(alike) == 1:
        return names.index(wanted) if wanted in names else alike[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    message = _("There is no column “{name}”. The columns are: {names}.")
    raise InputError(message.format(name=wanted, names=series(names[:40])))


def cast(dataset: Dataset, options: Namespace) -> Dataset:
    """With the roles asked for. ``--x`` alone, against a quantity, is a single feature."""
    names = [column.name for column in dataset.columns]
    untargeted = options.target == "none" and "none" not in names
    wanted = options.x, options.y, None if untargeted else options.target
    x, y, target = (None if k is None else position(names, k) for k in wanted)
    if untargeted:
        dataset = dataset.with_targets([]).with_both_axes()
    elif target is not None:
        dataset = dataset.with_targets([target]).with_both_axes()
    quantity = dataset.task == "regression"
    axes = [
        k for k in (x, y) if k is not None and not (quantity and k == y and k in dataset.targets)
    ]
    for k in axes:
        if k in dataset.targets or not dataset.columns[k].numeric or x == y:
            message = _("“{name}” cannot be an axis: each must be a different feature of numbers.")
            raise InputError(message.format(name=names[k]))
    if x is not None or y is not None:
        others = [
            k for k in dict.fromkeys([*dataset.axes, *dataset.numeric_features]) if k not in axes
        ]
        if x is None:
            axes = others[:1] + axes
        elif y is None and not quantity:
            axes += others[:1]
        dataset = dataset.with_axes(axes).but(wide=False)
    return dataset.but(wide=True) if options.all else dataset


def run(options: Namespace) -> None:
    """All the columns, or only those that the options choose."""
    dataset = cast(load(options.file, options), options)
    names = [column.name for column in dataset.columns]
    if sys.stderr.isatty():
        roles = (_("Axes"), dataset.axes), (_("Target"), dataset.targets)
        note("  ".join(labelled(role, series(names[k] for k in ks)) for role, ks in roles if ks))
    if options.x or options.y or options.target:
        kept = (*(dataset.axes if dataset.wide is False else dataset.features), *dataset.targets)
        dataset = Dataset(tuple(dataset.columns[k] for k in kept), dataset.part)
    finished(write_table(dataset, sys.stdout, "\n"))
