"""Judging a model: measures and curves."""

from algorithms.evaluation.confusion import Confusion
from algorithms.evaluation.roc import Ranking, roc_auc, roc_curve, roc_steps

__all__ = ["Confusion", "Ranking", "roc_auc", "roc_curve", "roc_steps"]
