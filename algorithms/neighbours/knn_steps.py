"""What k-nearest neighbours says: little in training, and the rest when it is asked."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_
from algorithms.core.step import Facts, Phase, Step
from algorithms.core.wording import abridged, factor, number
from algorithms.neighbours.model import Neighbours, NeighbourVote

PSEUDOCODE = (
    N_("store the training points"),
    N_("to predict at a place x:"),
    N_("    grow a ball round x, to the next point"),
    N_("    until it holds k points"),
    N_("    let them vote, or average their targets"),
)
VOTE = r"\hat{y} = \arg\max_c \sum_{i \in N_k} w_i\, [y_i = c]"
MEAN = r"\hat{y} = \sum_{i \in N_k} w_i\, y_i \;{/} \sum_{i \in N_k} w_i"
_DISTANCES = {
    1: (r"d_i = \sum_j |x_j - x_{ij}|", "|{}|", " + ", "{terms}"),
    2: (r"d_i = \sqrt{\sum_j {(x_j - x_{ij})}^2}", "{}²", " + ", "√({terms})"),
    math.inf: (r"d_i = \max_j |x_j - x_{ij}|", "|{}|", ", ", "max({terms})"),
}
_MINKOWSKI = (
    r"d_i = \sqrt[p]{\sum_j {|x_j - x_{ij}|}^p}",
    "|{}|ᵖ",
    " + ",
    "({terms})^(1/{p})",
)
"""The formula, one term, what joins the terms, and what is round them."""
_TERMS = 4


def distance_formula(p: float) -> str:
    return _DISTANCES.get(p, _MINKOWSKI)[0]


STORE = Phase(
    "start",
    0,
    N_("Start"),
    N_("There is nothing to fit: the learner only stores its {count:points}."),
    working="k = {k}",
)
READY = Phase(
    "converged",
    1,
    N_("Finish"),
    N_(
        "All the work is left until a prediction is asked for. Probe a place, and the nearest"
        " {k:points} will decide it."
    ),
    working="k = {k}",
)
TOO_FEW = READY.but(
    sentence=N_(
        "k is {asked}, which is more than the {count:points} stored, so all of them take part"
        " everywhere."
    )
)

ASK = Phase(
    "start",
    1,
    N_("Start"),
    N_("To predict at {x}, a ball grows from there until it holds {k:points}."),
    working="x = {x}",
)
NEIGHBOUR = Phase(
    "neighbour",
    2,
    N_("Next neighbour"),
    N_(
        "At radius {distance} the ball reaches point {row:row}, neighbour {rank} of {k}. It"
        " votes for “{target:class}”."
    ),
)
TARGET = NEIGHBOUR.but(
    sentence=N_(
        "At radius {distance} the ball reaches point {row:row}, neighbour {rank} of {k}. Its"
        " target is {target}."
    )
)
ELECTED = Phase(
    "converged",
    4,
    N_("Vote"),
    N_(
        "The prediction at {x} is “{prediction:class}”, with {share:percent} of the neighbours'"
        " vote."
    ),
    VOTE,
    "Σw = {votes}\n{won} / {total} = {share}",
    lead=1,
)
TIED = ELECTED.but(
    sentence=N_(
        "The vote at {x} is tied at {share:percent} each, and the tie goes to “{prediction:class}”."
    )
)
AVERAGED = ELECTED.but(
    action=N_("Average"),
    sentence=N_("The prediction at {x} is {prediction}, the mean of the neighbours' targets."),
    formula=MEAN,
    working="ŷ = {sum} / {total} = {prediction}",
)
WEIGHED = AVERAGED.but(
    sentence=N_(
        "The prediction at {x} is {prediction}, the weighted mean of the neighbours' targets."
    )
)


def explain(model: Neighbours, x: Array, names: Sequence[str] = ()) -> Iterator[Step]:
    """The run of one prediction. Each step's focus is the neighbours found so far.

    ``names`` stand in for the classes, such as those that a composite model calls ±1.
    """
    classes = np.array(names) if names else model.data.classes
    distances, rows = model.kneighbors(x[None])
    weights, pooled = model.say(distances, rows)[0], model.pooled(distances, rows)
    found, k = rows[0], model.k
    targets, detail = (
        model.data.y[found],
        {"x": x, "distances": distances[0], "rows": found, "weights": weights},
    )
    formula, term, joint, whole = _DISTANCES.get(model.p, _MINKOWSKI)
    yield Step(ASK.but(formula=formula), Facts(model, (), {"k": k}, detail), {"radius": 0.0})

    working = "d{row:sub} = " + whole + " = {distance}"
    if model.by_distance and not model.data.weighted:
        working += "\nw{row:sub} = " + (
            "1 / {distance} = {weight}" if distances[0, 0] else "{weight}"
        )
    voting = isinstance(model, NeighbourVote)
    phase = (NEIGHBOUR if voting else TARGET).but(formula=formula, working=working)
    named = classes[targets] if voting else targets
    for j, (row, target) in enumerate(zip(found.tolist(), named.tolist(), strict=True)):
        gaps = (x - model.data.X[row])[:_TERMS].tolist()
        terms = [term.format(factor(g) if model.p == 2 else number(g)) for g in gaps]
        values = {"k": k, "rank": j + 1, "row": row, "target": target, "p": model.p}
        values |= {
            "distance": distances.item(j),
            "weight": weights.item(j),
            "terms": abridged(terms, len(x), joint),
        }
        yield Step(
            phase, Facts(model, found[: j + 1], values, detail), {"radius": distances.item(j)}
        )

    values = {"total": float(weights.sum())}
    if isinstance(model, NeighbourVote):
        scores = model.decided(pooled)[0]
        winner, votes = int(scores.argmax()), np.bincount(targets, weights, len(scores))
        values |= {
            "prediction": classes.tolist()[winner],
            "winner": winner,
            "share": pooled.item(winner),
            "won": votes.item(winner),
        }
        phase, detail = (
            ELECTED if scores[winner] == pooled[0, winner] else TIED,
            detail | {"votes": votes},
        )
    else:
        values |= {"prediction": pooled.item(), "sum": float(weights @ targets)}
        phase = AVERAGED if (weights == 1).all() else WEIGHED
    yield Step(phase, Facts(model, found, values, detail), {"radius": distances.item(-1)})
