"""Naive Bayes: within a class, the attributes are taken to be independent."""

from dataclasses import replace

import numpy as np

from algorithms.bayes import naive_steps as told
from algorithms.bayes.decision import COST, checked_cost, even_priors, verdict
from algorithms.bayes.moments import DDOF, VAR_FLOOR, class_rows
from algorithms.bayes.naive_model import Bells, Counts, Estimate, NaiveModel
from algorithms.core.arrays import Array, read_only
from algorithms.core.data import Data, Takes
from algorithms.core.i18n import N_
from algorithms.core.jobs import Job
from algorithms.core.learner import BAYES, Learner
from algorithms.core.parameters import Number, declare
from algorithms.core.step import Facts, Run, Step


class NaiveBayes(Learner):
    title = N_("Naive Bayes")
    chapter = BAYES
    classroom = {"alpha": 0.0, "var_floor": 1e-3}
    scale_free = True
    takes = Takes(mixed=True, missing=True)
    objective = r"\max_c\; P(c) \prod_i P(x_i \mid c)"
    levels = (N_("Attribute"), N_("Class"))
    pseudocode = (
        N_("P(c) ← each class's share of the rows"),
        N_("for each attribute i and class c:"),
        N_("    nominal: count each value's rows"),
        N_("    continuous: fit a Gaussian"),
        N_("predict by P(c) ∏ P(xᵢ | c)"),
    )

    alpha: float = declare(
        1.0,
        Number(
            N_("Smoothing"),
            N_(
                "Added to every count, the classes' own included, so that none is 0. The Laplace"
                " correction is 1. Li Hang's λ."
            ),
            "α",
            usual=(0, 5),
        ),
    )
    ddof: int = declare(1, DDOF)
    var_floor: float = declare(1e-9, VAR_FLOOR)
    cost: tuple[tuple[float, ...], ...] | None = declare(None, COST)

    def train(self, data: Data) -> Run:
        cost, even = checked_cost(self.cost, data), even_priors(data)
        model = NaiveModel(data.classes, even, None, data.attributes, ())
        yield Step(told.START, Facts(model, values={"prior": even.item(0)}))

        rows = yield from class_rows(data)
        sizes = Counts(np.bincount(data.y, data.weights, len(even))[None], self.alpha)
        before, model = model, replace(model, priors=read_only(sizes.shares[0]))
        yield from told.priors(before, model, rows, sizes)

        for column in range(data.features):
            estimate = yield from self._estimate(data, column, rows)
            before, model = model, replace(model, estimates=(*model.estimates, estimate))
            yield from told.attribute(before, model, data, rows)

        model = replace(model, cost=cost)
        yield told.finish(model, *verdict(model, told.FINISH))

    def _estimate(self, data: Data, column: int, rows: list[Array]) -> Job[Estimate]:
        values, found = len(data.attributes[column].values), []
        for own in rows:
            cells, weights = data.X[:, column].take(own), data.weights.take(own)
            if values:
                places = np.where(np.isnan(cells), values, cells).astype(np.intp)
                found.append(np.bincount(places, weights, values + 1)[:values])
            else:
                found.append(np.array(Bells.summary(cells, weights), float))
            yield
        table = read_only(np.array(found))
        return Counts(table, self.alpha) if values else Bells.of(table, self.ddof, self.var_floor)
