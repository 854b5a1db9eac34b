"""Work that hands back control as it goes, so that the window stays alive."""

from collections.abc import Generator
from typing import Any, TypeVar

T = TypeVar("T")
Job = Generator[None, None, T]


def finish(job: Generator[Any, None, T]) -> T:
    """Its result, all at once."""
    while True:
        try:
            next(job)
        except StopIteration as done:
            return done.value
