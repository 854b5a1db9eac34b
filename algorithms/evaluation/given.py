"""Scores that some other program made, so that they can be judged like any model's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.learner import EVALUATION, Learner
from algorithms.core.model import Classifier
from algorithms.core.parameters import LARGEST, ClassLabel, ColumnOrder, Number, declare
from algorithms.core.step import Facts, Phase, Run, Step

_SCORE_NAME = re.compile(
    r"(y|model|predicted|decision)?[\W_]*"
    r"(scores?|prob(a|s|ability|abilities)?|pred(s|icted|ictions?)?|confidence|logits?)[\W_\d]*"
    r"|(模型|预测|預測)?(得分|分数|分數|评分|評分|概率|機率|置信度|预测值?|預測值?)",
    re.IGNORECASE,
)
"""The whole name: a “credit score” is a feature to learn from."""

_RULE = r"f(\mathbf{x}) = [s \geq t]"
_START = Phase(
    "start",
    0,
    N_("Start"),
    N_("Nothing is learned: “{column:feature}” is taken as the score for {label:class}."),
    _RULE,
    "t = {threshold}",
)
_DONE = Phase(
    "converged",
    1,
    N_("Apply the threshold"),
    N_(
        "A score of {threshold} or more is called {label:class}. That is wrong for {wrong} of"
        " {total:rows}."
    ),
    _RULE,
    "E = {wrong}/{total} = {error}",
)
_HIGHEST = _DONE.but(
    sentence=N_("Calling the class with the highest score gets {wrong} of {total:rows} wrong."),
    formula=r"f(\mathbf{x}) = \arg\max_k\, s_k",
)


@dataclass(frozen=True, eq=False)
class ScoreModel(Classifier):
    width: int
    columns: tuple[int, ...]
    owners: tuple[int, ...]
    """The position of the class that each of ``columns`` scores."""
    threshold: float
    score_name = N_("given score")

    @property
    def n_features(self) -> int:
        return self.width

    @property
    def neutral_score(self) -> float:
        """Just short of the threshold, so that a score equal to it is called positive."""
        return float(np.nextafter(self.threshold, -np.inf))

    def _output(self, X: Array) -> Array:
        scores = np.zeros((len(X), len(self.classes)))
        scores[:, self.owners] = X[:, self.columns] - self.neutral_score
        return scores[:, 1] - scores[:, 0] if len(self.classes) == 2 else scores

    def class_score(self, X: ArrayLike, position: int) -> Array:
        """A class without a column mirrors the best of the others about the threshold."""
        scores = self._rows(X)[:, self.columns]
        if position in self.owners:
            return scores[:, self.owners.index(position)]
        return 2 * self.neutral_score - scores.max(axis=1)


def _positivity(label: Any) -> tuple[bool, Any]:
    """Most names for the positive class sort last (1, yes, 是), whichever a table has first."""
    return str(label).startswith(("+", "正", "阳", "陽")), label


class GivenScores(Learner):
    title = N_("Given scores")
    chapter = EVALUATION
    scale_free = True
    objective = _RULE
    pseudocode = (N_("read each row's score"), N_("call it positive if score ≥ threshold"))

    threshold: float = declare(
        0.5,
        Number(
            N_("Threshold"),
            N_("A score of this or more is called positive."),
            "t",
            low=-LARGEST,
            usual=(0, 1),
        ),
    )
    pos_label: Any = declare(
        None,
        ClassLabel(
            N_("Positive class"),
            N_("Of two classes, the one that a high score means."),
            blank=N_("by its name"),
        ),
    )
    columns: Sequence[int] | None = declare(
        None,
        ColumnOrder(
            N_("Score columns"),
            N_("Two classes use the first. More classes take one each, in their own order."),
        ),
    )

    @classmethod
    def made_for(cls, features: Sequence[str]) -> bool:
        return bool(features) and all(_SCORE_NAME.fullmatch(name.strip()) for name in features)

    def _model(self, data: Data) -> ScoreModel:
        names, columns = data.classes.tolist(), tuple(self.columns or range(data.features))
        if len(names) < 2:
            raise InputError(_("y has only one class, and scores need two to tell apart."))
        if max(columns) >= data.features:
            raise InputError(_("columns names a column that X does not have."))
        if self.pos_label is not None and self.pos_label not in names:
            raise InputError(_("pos_label {label} is not in y.").format(label=repr(self.pos_label)))
        owners = tuple(range(len(names)))[-len(columns) :]
        if len(names) == 2:
            label = max(names, key=_positivity) if self.pos_label is None else self.pos_label
            owners = (names.index(label),)
        return ScoreModel(
            data.classes, data.features, columns[: len(owners)], owners, self.threshold
        )

    def train(self, data: Data) -> Run:
        model, rows = self._model(data), data.active
        values = {
            "column": model.columns[0],
            "label": data.classes.item(model.owners[0]),
            "threshold": self.threshold,
        }
        yield Step(_START, Facts(model, values=values))
        wrong = rows[model.predict(data.X[rows]) != data.classes[data.y[rows]]]
        tally = {"wrong": len(wrong), "total": len(rows), "error": len(wrong) / len(rows)}
        yield Step(
            _DONE if len(data.classes) == 2 else _HIGHEST, Facts(model, wrong, values | tally)
        )
