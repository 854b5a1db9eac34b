"""Keeps numpy's linear algebra on one thread.

The arrays here are too small to gain from more. Whenever another program has a core, the threads
wait for each other, and each call takes ten times as long.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any


@cache
def _libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@contextmanager
def one_thread() -> Iterator[None]:
    """As ``threadpool_limits`` does, which would take as long as a small fit."""
    counts = [(library, library.get_num_threads()) for library in _libraries()]
    for library, _count in counts:
        library.set_num_threads(1)
    try:
        yield
    finally:
        for library, count in counts:
            library.set_num_threads(count)
