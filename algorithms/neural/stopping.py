"""When a network stops training, and the rows that are set aside to decide it."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.i18n import _
from algorithms.core.step import Phase
from algorithms.neural import training_steps as say

_BLOW_UP = 1e6
_POOR = 0.1
"""A run that stalls above this share of its first loss has not learnt much."""


def _only(data: Data, kept: Array) -> Data:
    """Unlike ``Data.reweighted``, this keeps every class, since each has an output neuron."""
    return replace(data, weights=read_only(data.weights * kept), weighted=True, validation=None)


def given_validation(data: Data) -> Data | None:
    """Less the rows of any class that the training rows lack."""
    held = data.validation
    if held is None or not len(data.classes):
        return held
    return _only(held, held.y >= 0) if (held.y >= 0).any() else None


def set_aside(data: Data, share: float, seed: int) -> tuple[Data, Data]:
    """The rows to train on, and a random share of them, with the classes in proportion."""
    rows = np.random.default_rng(seed).permutation(data.active)
    if len(rows) < 2:
        raise InputError(
            _("Early stopping needs at least two points, so that one can be set aside.")
        )
    if len(data.classes):
        rows = rows[data.y[rows].argsort(kind="stable")]
    count, held = min(math.ceil(share * len(rows)), len(rows) - 1), np.zeros(len(data.X), bool)
    held[rows[((np.arange(count) + 0.5) * len(rows) / count).astype(int)]] = True
    return _only(data, ~held), _only(data, held)


class Patience:
    """Remembers the best epoch, and counts those in a row that fail to beat it by ``tol``."""

    def __init__(self, tol: float) -> None:
        self._tol, self._mark = tol, math.inf
        self.best, self.epoch, self.weights, self.waited = math.inf, 0, np.empty(0), 0

    @property
    def values(self) -> dict[str, float]:
        return {"best": self.best, "best_epoch": self.epoch, "waited": self.waited}

    def see(self, loss: float, epoch: int, w: Array) -> None:
        """Small gains add up: the loss to beat moves only when it has been beaten."""
        self.waited += 1
        if loss < self._mark - self._tol:
            self._mark, self.waited = loss, 0
        if loss < self.best:
            self.best, self.epoch, self.weights = loss, epoch, w


class Schedule(NamedTuple):
    solver: str
    epochs: int
    tol: float
    patience: int
    early_stopping: bool
    by_hand: bool
    """The start was typed in, so the working shows enough figures to check a calculation."""
    cramped: bool
    """There are fewer ``epochs`` than were asked for, to fit the history."""


class Referee:
    """Says after each epoch whether training is over, and at the end why."""

    def __init__(self, schedule: Schedule, perceptron: bool, first_loss: float) -> None:
        self._schedule, self._perceptron, self._first = schedule, perceptron, first_loss
        self.patience = Patience(schedule.tol)

    def see(self, scores: Mapping[str, float], epoch: int, w: Array) -> Phase | None:
        schedule, perceptron, loss = self._schedule, self._perceptron, scores["loss"]
        self.patience.see(scores["validation"] if schedule.early_stopping else loss, epoch, w)
        if loss > _BLOW_UP * (1 + self._first):
            return say.DIVERGED
        if perceptron and not loss:
            return say.ALL_RIGHT
        if self._stalled and (schedule.early_stopping or not perceptron):
            return say.SETTLED
        if epoch == schedule.epochs:
            return say.STILL_WRONG if perceptron else say.LIMIT
        return None

    @property
    def _stalled(self) -> bool:
        return self.patience.waited >= self._schedule.patience

    def explained(self, ending: Phase, loss: float, badly_scaled: bool) -> Phase:
        """With the likely cause, if a run has stopped without learning much."""
        if ending not in (say.SETTLED, say.LIMIT):
            return ending
        if loss > _POOR * self._first and badly_scaled:
            return say.BADLY_SCALED
        if loss > 1.5 * self._first + self._schedule.tol:
            return say.BOUNCING
        return say.FLAT if ending is say.SETTLED and not self._stalled else ending
