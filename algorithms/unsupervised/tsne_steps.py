"""What t-SNE says at each step."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_
from algorithms.core.step import Facts, Phase, Step
from algorithms.unsupervised.embedding import Embedding

DIVERGENCE = r"\operatorname{KL}{(P \Vert Q)} = \sum_{i \ne j} p_{ij} \ln \frac{p_{ij}}{q_{ij}}"

START = Phase(
    "start",
    0,
    N_("Start"),
    N_("The map starts as a tiny copy of the principal components of the {count:points}."),
    r"q_{ij} \propto {\left(1 + {\Vert\mathbf{y}_i - \mathbf{y}_j\Vert}^2\right)}^{-1}",
    "y{row:sub} = {y}",
)
RANDOM = START.but(sentence=N_("The map starts as a tiny random cloud of {count:points}."))
AFFINITIES = Phase(
    "affinities",
    2,
    N_("Find neighbours"),
    N_(
        "Each point gets a Gaussian just wide enough to cover about {perplexity} neighbours: σ runs"
        " from {narrowest} where points crowd to {widest} where they are sparse."
    ),
    r"p_{j|i} \propto e^{-{\Vert\mathbf{x}_i - \mathbf{x}_j\Vert}^2 / 2\sigma_i^2}, \quad"
    r" p_{ij} = \frac{p_{j|i} + p_{i|j}}{2m}",
    "σ{row:sub} = {sigma},  KL = {divergence}",
    lead=1,
)
LOWERED = AFFINITIES.but(
    sentence=N_(
        "A perplexity of {asked} needs more than {count:points}, so it is lowered to {perplexity}."
        " Each point gets a Gaussian that covers about so many neighbours."
    )
)
UPDATE = Phase(
    "update",
    5,
    N_("Move the points"),
    N_(
        "Iteration {iteration}: neighbours in the data pull together, and all points push apart."
        " Point {row:row} moves furthest, by {distance}."
    ),
    r"\mathbf{g}_i = 4 \sum_j \frac{(a\, p_{ij} - q_{ij})(\mathbf{y}_i - \mathbf{y}_j)}"
    r"{1 + {\Vert\mathbf{y}_i - \mathbf{y}_j\Vert}^2}",
    "g{row:sub} = {gradient}\nΔy{row:sub} = {momentum} × {velocity} − {rates} ⊙ g{row:sub}\n="
    " {move}",
    level=1,
    lead=1,
)
EXAGGERATED = UPDATE.but(
    sentence=N_(
        "Iteration {iteration}: the pull between neighbours is {exaggeration} times its true"
        " strength, so that groups gather. Point {row:row} moves furthest, by {distance}."
    )
)
MEASURED = UPDATE.but(
    level=0,
    sentence=N_(
        "Iteration {iteration}: neighbours in the data pull together, and all points push apart."
        " The KL divergence is now {divergence}."
    ),
)
MEASURED_EXAGGERATED = MEASURED.but(
    sentence=N_(
        "Iteration {iteration}: the pull between neighbours is {exaggeration} times its true"
        " strength, so that groups gather. The true KL divergence is {divergence}."
    )
)
RELEASE = Phase(
    "release",
    6,
    N_("End exaggeration"),
    N_(
        "After iteration {iteration} the pull drops to its true strength, so the groups can unfold."
    ),
    r"a \leftarrow 1",
    "a = {exaggeration} → 1",
)
CONVERGED = Phase(
    "converged",
    7,
    N_("Finish"),
    N_(
        "After iteration {iteration} the KL divergence is {divergence}. Near points on the map are"
        " near in the data, but the groups' sizes and the gaps between them mean little."
    ),
    DIVERGENCE,
    "KL = {divergence}",
)
DIVERGED = CONVERGED.but(
    kind="diverged",
    action=N_("Stop"),
    sentence=N_(
        "Stopped after iteration {iteration}, because the map flew apart; lower the learning rate."
    ),
)
NO_BETTER = DIVERGED.but(
    kind="limit",
    sentence=N_(
        "Stopped after iteration {iteration} with a map worse than the start; allow more"
        " iterations, or lower the learning rate."
    ),
)

_UPDATES = ((UPDATE, MEASURED), (EXAGGERATED, MEASURED_EXAGGERATED))


def _setting(model: Embedding, rate: float) -> dict[str, Any]:
    return {"count": len(model.places), "row": int(model.data.active[0]), "learning_rate": rate}


def start(model: Embedding, init: str, rate: float) -> Step:
    facts = Facts(model, (), _setting(model, rate), {"y": model.places[0]})
    return Step(START if init == "pca" else RANDOM, facts)


def similarities(
    model: Embedding, rate: float, perplexity: float, asked: float, divergence: float
) -> Step:
    sigma, scores = np.asarray(model.sigma), {"divergence": divergence}
    values = _setting(model, rate) | scores | {"perplexity": perplexity, "asked": asked}
    values |= {"sigma": sigma[0], "narrowest": sigma.min(), "widest": sigma.max()}
    return Step(AFFINITIES if perplexity == asked else LOWERED, Facts(model, (), values), scores)


def update(
    model: Embedding,
    iteration: int,
    exaggeration: float,
    momentum: float,
    divergence: float | None,
    working: Mapping[str, Array],
) -> Step:
    """It keeps the ``working`` only of the point that moves furthest."""
    i = int(np.einsum("ij,ij->i", working["move"], working["move"]).argmax())
    row, detail = model.data.active.item(i), {k: v[i].copy() for k, v in working.items()}
    values = {"exaggeration": exaggeration, "momentum": momentum, "iteration": iteration}
    moved = {"row": row, "divergence": divergence, "distance": math.hypot(*detail["move"])}
    scores = None if divergence is None else {"divergence": divergence}
    facts = Facts(model, (row,), values | moved, detail)
    return Step(_UPDATES[exaggeration > 1][bool(scores)], facts, scores, model.places.nbytes)


def ending(model: Embedding, done: int, asked: int, first: float, last: float) -> Step:
    phase = DIVERGED if done < asked else NO_BETTER if last > first + 1e-6 else CONVERGED
    scores = {"divergence": last}
    return Step(phase, Facts(model, (), scores | {"iteration": done}), scores)
