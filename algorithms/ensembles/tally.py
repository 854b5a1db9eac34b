"""A bagged ensemble's errors on its training points, kept up as each member joins."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data


class _Total:
    """For a regression or two classes, whose votes are −1 and 1."""

    def __init__(self, data: Data) -> None:
        self.data, self.total = data, np.zeros(len(data.X))

    def add(self, votes: Array, cast: Array | bool) -> None:
        self.total += votes * cast

    def own(self, votes: Array) -> Array:
        """Each point's loss under one member."""
        data = self.data
        return (votes >= 0) != data.y if len(data.classes) else np.square(votes - data.y)

    def losses(self, voters: Array | int) -> Array:
        return self.own(self.total if len(self.data.classes) else self.total / voters)


class _Leaders(_Total):
    """For more classes, where a vote is a class's position. Of those tied, the last leads."""

    def __init__(self, data: Data) -> None:
        self.data, self.classes = data, len(data.classes)
        self._firsts = np.arange(len(data.X)) * self.classes
        self._counts = np.zeros(len(data.X) * self.classes, np.int32)
        self._best = np.zeros(len(data.X), np.intp)
        """The leader's count × classes + its position."""

    def add(self, votes: Array, cast: Array | bool) -> None:
        cells = self._firsts + votes
        self._counts[cells] = counts = self._counts.take(cells) + cast
        np.maximum(self._best, counts * self.classes + votes, out=self._best)

    def own(self, votes: Array) -> Array:
        return votes != self.data.y

    def losses(self, voters: Array | int) -> Array:
        return self.own(self._best % self.classes)


class Tally:
    """The members' votes on the training points: all of them, and those cast out of bag."""

    def __init__(self, data: Data) -> None:
        kind = _Leaders if len(data.classes) not in (0, 2) else _Total
        self.weights, self.members, self.judges = data.weights, 0, np.zeros(len(data.X))
        self._all, self._unseen = kind(data), kind(data)

    def add(self, votes: Array, out: Array) -> dict[str, float]:
        """Count in a member, which never saw the ``out`` rows. Returns the errors."""
        weights = self.weights
        self.members += 1
        self.judges += out
        self._all.add(votes, True)
        self._unseen.add(votes, out)
        errors = {"training_error": float(weights @ self._all.losses(self.members) / weights.sum())}
        if total := float((own := weights * out).sum()):
            errors["error"] = float(own @ self._all.own(votes) / total)
        if total := float((judged := weights * (self.judges > 0)).sum()):
            lost = float(judged @ self._unseen.losses(np.maximum(self.judges, 1)))
            errors |= {"oob_sum": lost, "oob_weight": total, "oob_error": lost / total}
            errors["oob_points"] = int(np.count_nonzero(judged))
        return errors
