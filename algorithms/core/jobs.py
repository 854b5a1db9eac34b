"""Work that hands back control as it goes, so that the window stays alive."""

from collections.abc import Generator
from typing import Any, TypeVar

from algorithms.core.step import Run, Step

T = TypeVar("T")
Job = Generator[None, None, T]


def finish(job: Generator[Any, None, T]) -> T:
    """Its result, all at once."""
    while True:
        try:
            next(job)
        except StopIteration as done:
            return done.value


def to_its_end(run: Run) -> Job[Step]:
    """The last step of a run whose others are not wanted."""
    last = None
    for step in run:
        last = step or last
        yield None
    assert last
    return last
