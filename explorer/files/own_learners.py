"""Learners from outside: the user's files, and installed packages.

Everything here runs other people's code, so none of it is called on a document's word.
"""

import linecache
import re
import sys
from collections.abc import Callable
from importlib.util import find_spec
from inspect import isabstract
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from algorithms import DEMONSTRATIONS, LEARNERS, InputError, Learner
from algorithms.core.i18n import _
from algorithms.core.learner import Demonstration
from algorithms.core.punctuation import series
from algorithms.registry import Registry
from explorer.document import own_code
from explorer.files.disk import read_bytes, replacing
from explorer.files.learners import kind_named, own_name
from explorer.resources import ASSETS

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

SUFFIX = ".py"
GROUP = "ml_explorer.learners"
_MAX_MEGABYTES = 10

Kinds = dict[str, type[Learner]]
Watch = Callable[[set[str]], object]
"""Told which modules' code is about to run."""


def write_template(path: Path) -> None:
    title = " ".join(re.findall(r"[^\W_]+", path.stem)) or "My algorithm"
    text = (ASSETS / "algorithm.py.txt").read_text("utf-8")
    with replacing(path) as scratch:
        scratch.write_text(text.replace("My algorithm", title[0].upper() + title[1:]), "utf-8")


def read_source(path: Path) -> bytes:
    return read_bytes(path, _MAX_MEGABYTES)


def _module_name(path: Path) -> str:
    """The file's own, so that a script can import it, unless that would hide another module."""
    if (name := path.stem).isidentifier():
        if name in sys.modules:
            taken = getattr(sys.modules[name], "__file__", "")
        else:
            taken = (spec.origin or "") if (spec := find_spec(name)) else str(path)
        if taken == str(path):
            return name
    return "own_" + re.sub(r"\W", "_", name)


def _trains(kind: object) -> bool:
    if not (isinstance(kind, type) and issubclass(kind, Learner)) or isabstract(kind):
        return False
    if issubclass(kind, Demonstration):
        return kind.run is not Demonstration.run
    return kind.train is not Learner.train or kind.steps is not Learner.steps


def _try_out(kind: type[Learner]) -> None:
    """So that a fault is reported now, and not in the middle of an edit."""
    for learner in (kind(), kind(**kind.classroom)):
        own_code.require_description(learner)


def load_file(path: Path, source: bytes, watch: Watch = own_code.MODULES.update) -> Kinds:
    """Run the file, and return its learners by name. Any fault is an ``InputError``."""
    path = path.resolve()
    module = ModuleType(name := _module_name(path))
    module.__file__, sys.modules[name] = str(path), module
    linecache.cache.pop(str(path), None)
    watch({name})
    sys.path.append(folder := str(path.parent))
    try:
        # Not imported: cached bytecode misses a second save within the same second.
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
        kinds = [k for k in vars(module).values() if _trains(k) and k.__module__ == name]
        for kind in kinds:
            _try_out(kind)
    except (Exception, SystemExit) as failure:
        said = own_code.blame(failure) or f"{path.name}: {own_code.cause(failure)}"
        raise InputError(said) from None
    finally:
        if folder in sys.path:
            del sys.path[-1 - sys.path[::-1].index(folder)]
    if not kinds:
        message = _("{file} has no learner: no subclass of Learner with a train or steps method.")
        raise InputError(message.format(file=path.name))
    return {own_name(kind): kind for kind in kinds}


def registry_for(kind: type[Learner]) -> Registry:
    return DEMONSTRATIONS if issubclass(kind, Demonstration) else LEARNERS


def _installed() -> list["EntryPoint"]:
    from importlib.metadata import entry_points

    return list(entry_points(group=GROUP))


def _load_entry(entry: "EntryPoint", watch: Watch) -> None:
    try:
        watch({entry.module})
        if not _trains(kind := entry.load()):
            raise TypeError(_("It is not a subclass of Learner with a train or steps method."))
        if LEARNERS.get(entry.name, DEMONSTRATIONS.get(entry.name, kind)) is not kind:
            raise InputError(_("Another learner already has that name."))
        _try_out(kind)
    except (Exception, SystemExit) as failure:
        message = _("The installed learner “{name}” was skipped. {cause}")
        said = own_code.blame(failure) or own_code.cause(failure)
        raise InputError(message.format(name=entry.name, cause=said)) from None
    registry_for(kind)[entry.name] = kind


def load_installed(watch: Watch = own_code.MODULES.update) -> list[str]:
    """Register every installed package's learners, and say which had to be skipped."""
    skipped = []
    for entry in _installed():
        try:
            _load_entry(entry, watch)
        except InputError as problem:
            skipped.append(str(problem))
    return skipped


def chosen(name: str) -> type[Learner]:
    """The learner that the user has typed: a name, ``my.py`` or ``my.py:Class``."""
    file, _colon, wanted = name.rpartition(":") if SUFFIX + ":" in name else (name, "", "")
    if not file.endswith(SUFFIX):
        known = name in (*LEARNERS, *DEMONSTRATIONS)
        for entry in () if known else [e for e in _installed() if e.name == name][:1]:
            _load_entry(entry, own_code.MODULES.update)
        return kind_named(name)
    kinds = load_file(Path(file), read_source(Path(file)))
    for key, kind in kinds.items():
        registry_for(kind)[key] = kind
    classes = {kind.__name__: kind for kind in kinds.values()}
    if wanted and wanted not in classes:
        message = _("{file} has no learner “{name}”. It has: {names}.")
        raise InputError(message.format(file=file, name=wanted, names=series(classes)))
    return classes[wanted or list(classes)[-1]]
