"""k-nearest neighbours, for classes and for quantities."""

import math
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job
from algorithms.core.learner import NEIGHBOURS, Learner
from algorithms.core.parameters import Choice, ClassLabel, Number, declare
from algorithms.core.step import Facts, Run, Step
from algorithms.neighbours import knn_steps as phases
from algorithms.neighbours.model import NeighbourMean, Neighbours, NeighbourVote
from algorithms.neighbours.search import Search

_POWERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": math.inf}
_BATCH = 100


class KNN(Learner):
    title = N_("k-nearest neighbours")
    chapter = NEIGHBOURS
    pseudocode = phases.PSEUDOCODE

    task: str = declare(
        "classification",
        Choice(
            N_("Task"),
            N_("Whether the neighbours vote for a class or average a quantity."),
            options={"classification": N_("Classification"), "regression": N_("Regression")},
        ),
    )
    n_neighbors: int = declare(
        5,
        Number(
            N_("Neighbours", "how many"),
            N_("How many of the nearest points decide. More give a smoother prediction."),
            "k",
            positive=True,
            whole=True,
            high=1000,
            usual=(1, 50),
        ),
    )
    weights: str = declare(
        "uniform",
        Choice(
            N_("Weights"),
            N_("Whether all the neighbours count alike, or the nearer ones count for more."),
            "w",
            options={"uniform": N_("Equal"), "distance": N_("1 / distance")},
        ),
    )
    metric: str = declare(
        "euclidean",
        Choice(
            N_("Distance"),
            N_("How nearness is measured. It decides the shape of the ball round a place."),
            "d",
            options={
                "euclidean": N_("Euclidean"),
                "manhattan": N_("Manhattan"),
                "chebyshev": N_("Chebyshev"),
                "minkowski": N_("Minkowski"),
            },
        ),
    )
    p: float = declare(
        2.0,
        Number(
            N_("Power"),
            N_("1 is the Manhattan distance, and 2 the Euclidean."),
            "p",
            lambda p: p.metric == "minkowski",
            low=1,
            high=10,
            usual=(1, 10),
        ),
    )
    tie_class: Any = declare(
        None,
        ClassLabel(
            N_("Tied vote goes to"),
            N_("The class that wins a tied vote. By default it is the last of those tied."),
            when=lambda p: p.task == "classification",
        ),
    )

    @property
    def objective(self) -> str:
        return phases.MEAN if self.task == "regression" else phases.VOTE

    def train(self, data: Data) -> Run:
        count, p = len(data.active), _POWERS.get(self.metric, self.p)
        k = min(self.n_neighbors, count)
        parts: dict[str, Any] = {
            "data": data,
            "k": k,
            "p": p,
            "by_distance": self.weights == "distance",
        }
        model = (
            NeighbourMean(**parts)
            if self.task == "regression"
            else NeighbourVote(data.classes, favourite=self._favourite(data), **parts)
        )
        facts = Facts(model, (), {"count": count, "k": k, "asked": self.n_neighbors})
        yield Step(phases.STORE.but(formula=phases.distance_formula(p)), facts)
        ending = phases.READY if k == self.n_neighbors else phases.TOO_FEW
        yield Step(ending.but(formula=self.objective), facts)

    def _favourite(self, data: Data) -> int:
        labels = data.classes.tolist()
        if self.tie_class in labels and not data.groups:
            return labels.index(self.tie_class)
        if self.tie_class is None or data.groups or data.weighted:  # a member may lack the class
            return len(labels) - 1
        raise InputError(
            _("tie_class {label} is not one of the classes.").format(label=repr(self.tie_class))
        )


def leave_one_out(model: Neighbours, rows: Array, most: int) -> Job[Array]:
    """For each k up to ``most``, the error on training ``rows`` when none may be its own
    neighbour. It is the error rate, or the mean squared error."""
    data, errors = model.data, np.zeros(most)
    search = Search(data.X, data.active, model.p, most + 1)
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH]
        distances, found = search.nearest(data.X[batch])
        others = np.argsort(found == batch[:, None], axis=1, kind="stable")
        distances, found = (np.take_along_axis(part, others, axis=1) for part in (distances, found))
        for k in range(1, most + 1):
            pooled = model.pooled(distances[:, :k], found[:, :k])
            if isinstance(model, NeighbourVote):
                wrong = model.decided(pooled).argmax(axis=1) != data.y[batch]
            else:
                wrong = np.square(pooled - data.y[batch])
            errors[k - 1] += data.weights[batch] @ wrong
            yield None
    return errors / data.weights[rows].sum()
