"""What the benchmark runs for each learner. Each module here lists its ``CASES``."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any, NamedTuple

from algorithms import Learner

SIZES = (200, 2000, 20_000, 1_000_000)


class Case(NamedTuple):
    learner: Learner
    shape: str
    """Its own data, from ``data.dataset``."""
    rival: Any = None
    """An estimator with equal settings. Without one, times are given but not compared."""
    sizes: tuple[int, ...] = SIZES[:3]
    """The points to train on."""
    seeks: tuple[int, ...] = (2000, 100_000)
    """The points to time seeks and stalls on."""
    batch: bool = True
    """Its fits count towards the geometric mean."""
    wide: bool = True
    """It is also compared on a table of 50 features."""
    update_bar: int = 0
    """For a per-sample learner, the microseconds that a recorded update may take."""
    growth: int = 13
    """What ten times the points cost the method itself: 13 for n log n, 100 for n²."""
    rounds: tuple[str, int, int] | None = None
    """The parameter that sets the length of a run, with two values a factor of ten apart."""
    far: tuple[int, int] | None = None
    """Two members, of which the later must cost no more to seek to than the earlier."""


def cases(only=""):
    """Those whose family or name has one of these texts in it, separated by commas."""
    modules = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
    return {
        name: case
        for module in modules
        for name, case in module.CASES.items()
        if any(
            text in f"{module.__name__.rpartition('.')[2]} {name}".casefold()
            for text in only.casefold().split(",")
        )
    }


def each_learner(only=""):
    """The first case of each kind of learner."""
    firsts = {}
    for name, case in cases(only).items():
        firsts.setdefault(type(case.learner), (name, case))
    return dict(firsts.values())
