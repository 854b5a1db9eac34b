"""What k-means records and says at each step."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.i18n import N_
from algorithms.core.step import Phase
from algorithms.core.wording import subscript
from algorithms.unsupervised.clusters import Clusters

OBJECTIVE = r"E = \sum_j \sum_{\mathbf{x} \in C_j} {\Vert\mathbf{x} - \mathbf{\mu}_j\Vert}^2"

PLACED = Phase(
    "start",
    0,
    N_("Start"),
    N_("The centres start where they were placed, and no point has a cluster yet."),
    OBJECTIVE,
    "k = {k}",
)
RANDOM = PLACED.but(
    sentence=N_("The centres start on points drawn at random: {rows:row}."),
)
FIRST = PLACED.but(
    sentence=N_("The first centre starts on point {rows:row}, drawn at random."),
)
SEED = Phase(
    "seed",
    0,
    N_("Draw a centre"),
    N_(
        "Centre {j} starts on point {row:row}. The further a point is from the centres so far, the"
        " likelier it is to be drawn."
    ),
    r"P(\mathbf{x}) \propto D(\mathbf{x})^2, \quad"
    r" D(\mathbf{x}) = \min_j {\Vert\mathbf{x} - \mathbf{\mu}_j\Vert}",
    "P(x{row:sub}) = {squared} / {total} = {chance}",
    level=1,
)
COINCIDE = SEED.but(
    sentence=N_("Every point already has a centre on it, so centre {j} shares point {row:row}."),
    working="D = 0",
)
ASSIGN = Phase(
    "assign",
    2,
    N_("Assign points"),
    N_(
        "Round {round}: each point joins its nearest centre, which gives {changed:points} a new"
        " cluster."
    ),
    r"\lambda_i = \arg\min_j\, d_{ij}, \quad"
    r" d_{ij} = \Vert\mathbf{x}_i - \mathbf{\mu}_j\Vert",
    "d{row:sub} = {distances},  λ{row:sub} = {j}\nE = {objective}",
    level=1,
)
SETTLED = ASSIGN.but(
    sentence=N_(
        "Round {round}: every point is already with its nearest centre, so none changes cluster."
    )
)
RELOCATE = Phase(
    "relocate",
    3,
    N_("Fill a cluster"),
    N_(
        "Cluster {j} is empty and has no mean, so it takes point {row:row}, the one furthest from"
        " its own centre."
    ),
    r"\mathbf{\mu}_j = \arg\max_{\mathbf{x}_i}"
    r" {\Vert\mathbf{x}_i - \mathbf{\mu}_{\lambda_i}\Vert}",
    "E = {before} − {squared} = {objective}",
    level=1,
)
MOVE = Phase(
    "move",
    4,
    N_("Move centres"),
    N_(
        "Round {round}: each centre moves to the mean of its points. Centre {j} goes furthest, by"
        " {shift}, and E falls to {objective}."
    ),
    r"\mathbf{\mu}_j = \frac{1}{|C_j|} \sum_{\mathbf{x} \in C_j} \mathbf{x}",
    "μ{index} = {sum} / {size} = {mean}\nE = {objective}",
)
STILL = MOVE.but(
    sentence=N_("Round {round}: each centre is already the mean of its points, so none moves.")
)
CONVERGED = Phase(
    "converged",
    5,
    N_("Finish"),
    N_(
        "No centre moved in round {round}, so the clusters are final, with E = {objective}. Another"
        " start may end lower."
    ),
    OBJECTIVE,
    "E = {objective}",
)
NEARLY = CONVERGED.but(
    sentence=N_(
        "In round {round} the centres moved less than the tolerance, so the points are assigned"
        " once more, with E = {objective}."
    )
)
SHORT = CONVERGED.but(
    sentence=N_(
        "No centre moved in round {round}. There are too few distinct points to fill more than"
        " {filled} of the {k} clusters."
    )
)
LIMIT = CONVERGED.but(
    kind="limit",
    action=N_("Stop"),
    sentence=N_("Stopped at the limit of {round:rounds}, with the centres still moving."),
)
BEST = CONVERGED.but(
    sentence=N_(
        "Of {attempts} starts, start {attempt} ended lowest, with E = {objective}, and is kept."
    )
)


class Assignment(NamedTuple):
    """The working follows the first point that changed cluster."""

    data: Data
    previous: Array
    model: Clusters
    round: int

    @property
    def focus(self) -> Array:
        return np.flatnonzero(self.model.labels != self.previous)

    @property
    def values(self) -> Mapping[str, Any]:
        changed = self.focus
        row = int((changed if len(changed) else self.data.active)[0])
        return {
            "round": self.round,
            "changed": len(changed),
            "row": row,
            "j": int(self.model.labels[row]) + 1,
            "objective": self.model.inertia,
        }

    @property
    def detail(self) -> Mapping[str, Array]:
        distances = self.model.transform(self.data.X[[self.values["row"]]])[0]
        return {"distances": distances, "previous": self.previous}


class Move(NamedTuple):
    """The working follows the centre that went furthest."""

    data: Data
    previous: Array
    model: Clusters
    round: int

    @property
    def focus(self) -> tuple[()]:
        return ()

    @property
    def values(self) -> Mapping[str, Any]:
        shifts = np.linalg.norm(self.model.centers - self.previous, axis=1)
        j = int(shifts.argmax())
        members = self.model.labels == j
        size = self.data.weights @ members if self.data.weighted else np.count_nonzero(members)
        return {
            "round": self.round,
            "j": j + 1,
            "index": subscript(j + 1),
            "shift": float(shifts[j]),
            "size": size,
            "objective": self.model.inertia,
        }

    @property
    def detail(self) -> Mapping[str, Array]:
        values = self.values
        mean = self.model.centers[values["j"] - 1]
        return {"mean": mean, "sum": mean * values["size"], "previous": self.previous}
