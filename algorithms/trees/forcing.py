"""Cuts that the user has chosen, in place of the ones that would win."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.trees.frontier import Scorer
from algorithms.trees.nodes import Imposed
from algorithms.trees.search import Search


class Forcing:
    def __init__(self, search: Search) -> None:
        self.search = search
        self.paths: dict[int, tuple[int, ...]] = {0: ()} if search.rules.forced else {}
        """The waiting nodes that lie on the way to a forced one, and the branches to each."""

    def impose(self, scorer: Scorer, gains: Array, feature: Array) -> Imposed:
        """Changes ``feature``. The nodes returned are positions in the scorer's."""
        search, imposed = self.search, Imposed()
        for node, path in self.paths.items():
            for _path, column, threshold in (f for f in search.rules.forced if f[0] == path):
                for slot in np.flatnonzero((scorer.part.ids == node) & (gains[column] > -np.inf)):
                    if threshold is not None and not search.kinds[column]:
                        values = search.columns.cells[column].take(scorer.rows[scorer.node == slot])
                        low, high = values[values <= threshold], values[values > threshold]
                        if min(len(low), len(high)) < search.rules.min_leaf:
                            continue
                        imposed[int(slot)] = threshold, high.min() - low.max()
                    imposed.setdefault(int(slot), None)
                    feature[slot] = column
        return imposed

    def follow(self, ids: Array, first: Array, arity: Array) -> None:
        """Move on from some nodes to their children, which are numbered from ``first``."""
        for node, path in list(self.paths.items()):
            for slot in np.flatnonzero(ids == node):
                del self.paths[node]
                for goal, _feature, _threshold in self.search.rules.forced:
                    ahead = goal[len(path) :] if goal[: len(path)] == path else ()
                    if ahead and ahead[0] < arity[slot]:
                        self.paths[int(first[slot] + ahead[0])] = (*path, ahead[0])
