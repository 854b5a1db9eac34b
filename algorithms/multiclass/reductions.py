"""One against one, one against the rest, and error-correcting output codes."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.data import Data, Takes
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.learner import LINEAR_MODELS, Inner, Learner, Outer
from algorithms.core.one_against_rest import Plan, RestModel, in_turn, require_classes, rest_code
from algorithms.core.parameters import Choice, Matrix, Number, declare, seed
from algorithms.core.standardised import Standardised
from algorithms.core.step import Phase, Run
from algorithms.kernel.svm import SVM
from algorithms.multiclass import codes
from algorithms.multiclass import reductions_steps as phases
from algorithms.multiclass.model import CodeModel


def _suits(learner: Learner) -> bool:
    """Two classes cannot be split any further."""
    inner = learner.learner if isinstance(learner, Standardised) else learner
    return Inner.suits(learner) and not isinstance(inner, Reduction)


class Reduction(Outer):
    """Turns many classes into two-class problems for another learner. Write ``_plan``."""

    chapter = LINEAR_MODELS
    task = "classification"

    estimator: Learner = declare(
        SVM(kernel="linear"),
        Inner(N_("Learner"), N_("What is trained on each two-class problem."), suits=_suits),
    )

    @property
    def takes(self) -> Takes:
        return self.estimator.takes

    @property
    def curves(self) -> Mapping[str, str]:
        return self.estimator.curves

    @property
    def levels(self) -> Sequence[str]:
        return [N_("Sub-problem"), *self.estimator.levels_on(2)]

    def train(self, data: Data) -> Run:
        require_classes(data)
        if len(data.classes) == 2:
            plan = _coded(data.classes, codes.pairs(2), "votes", phases.SINGLE)
        else:
            plan = self._plan(data.classes)
        return in_turn(data, self.estimator.run_on, plan._replace(learner=self.estimator))

    def _plan(self, classes: Array) -> Plan:
        """For three classes or more."""
        raise NotImplementedError


def _coded(classes: Array, code: Array, decoding: str, said: Mapping[str, Phase]) -> Plan:
    whole = partial(CodeModel, classes, code_book=read_only(code), decoding=decoding)
    apart = codes.separation(code)
    values = {"classes": len(classes), "apart": apart, "corrects": max(apart - 1, 0) // 2}
    return Plan(code, whole, said, values)


class OneVsRest(Reduction):
    title = N_("One against the rest")
    objective = phases.RULES["highest"]
    pseudocode = (
        N_("for each class k:"),
        N_("    train fₖ on k (+1) against the rest (−1)"),
        N_("predict the class whose fₖ(x) is highest"),
    )

    def _plan(self, classes: Array) -> Plan:
        return Plan(rest_code(len(classes)), partial(RestModel, classes), phases.REST)


class OneVsOne(Reduction):
    title = N_("One against one")
    objective = phases.RULES["votes"]
    pseudocode = (
        N_("for each pair of classes:"),
        N_("    train a model on their points alone"),
        N_("predict the class with the most votes"),
    )

    def _plan(self, classes: Array) -> Plan:
        return _coded(classes, codes.pairs(len(classes)), "votes", phases.PAIRS)


class ECOC(Reduction):
    title = N_("Output codes (ECOC)")
    classroom = {"code": "exhaustive"}
    pseudocode = (
        N_("give each class a row of the code table M"),
        N_("train a model on each column's +1 against its −1"),
        N_("predict the class whose row is nearest the answers"),
    )

    code: str = declare(
        "random",
        Choice(
            N_("Code"),
            N_("How the table is made. A ternary code leaves some classes out of each problem."),
            "M",
            lambda p: p.code_book is None,
            options={
                "random": N_("Random"),
                "ternary": N_("Ternary"),
                "exhaustive": N_("Exhaustive"),
            },
        ),
    )
    code_size: float = declare(
        1.5,
        Number(
            N_("Code length"),
            N_("Columns for each class. A longer code can correct more wrong answers."),
            "L/N",
            lambda p: p.code_book is None and p.code != "exhaustive",
            positive=True,
            high=codes.MAX_MEMBERS,
            usual=(0.5, 8),
        ),
    )
    decoding: str = declare(
        "hamming",
        Choice(
            N_("Distance"),
            N_(
                "Hamming and Euclidean compare each row with the answers ±1. The last is the"
                " Euclidean distance to the scores themselves, as in scikit-learn."
            ),
            "d",
            options={
                "hamming": N_("Hamming"),
                "euclidean": N_("Euclidean"),
                "scores": N_("To the scores"),
            },
        ),
    )
    code_book: tuple[tuple[float, ...], ...] | None = declare(
        None,
        Matrix(
            N_("Own table"),
            N_("A row of −1, 0 and +1 for each class, and a column for each model."),
            of_data=True,
            blank=N_("none"),
        ),
    )
    random_state: int = declare(0, seed(lambda p: p.code_book is None and p.code != "exhaustive"))

    @property
    def objective(self) -> str:
        return phases.RULES[self.decoding]

    def _plan(self, classes: Array) -> Plan:
        count = len(classes)
        if self.code_book is not None:
            code = codes.checked(self.code_book, count)
        elif self.code == "exhaustive":
            code = codes.exhaustive(count)
        else:
            columns = max(1, int(count * self.code_size))
            code = codes.drawn(count, columns, self.code == "ternary", self.random_state)
        if len(np.unique(code, axis=0)) < count:
            raise InputError(
                _("Two classes have the same row of the code table, so it needs more columns.")
            )
        return _coded(classes, code, self.decoding, phases.coded(self.decoding))
