"""The picture part-way between two steps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.scenes.marks import Group, Mark


def blend(old: Sequence[Mark], new: Sequence[Mark], t: float) -> list[Mark]:
    """Marks that share a key move; a keyed mark that has no partner fades in."""
    earlier = {(type(mark), mark.key): mark for mark in old if mark.key}
    return [_between(earlier.get((type(mark), mark.key)), mark, t) for mark in new]


def _between(old: Mark | None, new: Mark, t: float) -> Mark:
    if old is new or not new.key:
        return new
    if isinstance(old, Group) and isinstance(new, Group):
        return replace(new, marks=blend(old.marks, new.marks, t), still=False)
    if old is None:
        return replace(new, opacity=new.opacity * t)
    moving = {}
    for name in new.eased:
        start, end = getattr(old, name), getattr(new, name)
        if np.shape(start) != np.shape(end) or not np.isfinite([start, end]).all():
            return new
        moving[name] = start + (end - start) * t
    return replace(new, **moving)
