"""What rebalancing says at each step."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_
from algorithms.core.step import Facts, Phase, Step
from algorithms.evaluation.balance import class_sizes, class_weights, neighbours

_RECALL = r"R_c = \frac{TP_c}{m_c}"
_START = Phase(
    "start",
    0,
    N_("Start"),
    N_(
        "{rare:class} has {least} of the {total} points, so always answering {common:class}"
        " is already {share:percent} right."
    ),
    r"\frac{\max_c m_c}{\min_c m_c}",
    "{most} / {least} = {ratio}",
)
_EVEN = N_("Every class has {least} of the {total} points, so there is nothing to even out.")
_PLAIN = Phase(
    "plain",
    1,
    N_("Score the plain fit"),
    N_(
        "Trained on the points as they are, it finds {before:percent} of the smallest class,"
        " {rare:class}."
    ),
    _RECALL,
    "R = {found} / {least} = {before:percent}",
)
_TRAIN = N_("train on the rebalanced points")


def _stage(kind: str, action: str, sentence: str, formula: str, working: str) -> Phase:
    return Phase(kind, 2, action, sentence, formula, working, level=1)


METHODS: Mapping[str, tuple[Phase, str, str]] = {
    "undersample": (
        _stage(
            "drop",
            N_("Drop points"),
            N_("{label:class} loses {count:points} at random, which leaves it {now}."),
            r"m_c \leftarrow \min_j m_j",
            "{size} − {change} = {now}",
        ),
        N_("drop random points of the larger classes"),
        _TRAIN,
    ),
    "oversample": (
        _stage(
            "repeat",
            N_("Repeat points"),
            N_(
                "{label:class} repeats {count:points}, drawn at random, to reach {now}. No"
                " point is new."
            ),
            r"m_c \leftarrow \max_j m_j",
            "{size} + {change} = {now}",
        ),
        N_("repeat random points of the smaller classes"),
        _TRAIN,
    ),
    "smote": (
        _stage(
            "interpolate",
            N_("Make a point"),
            N_(
                "New point {made} of {count} lies {gap:percent} of the way from point {seed:row}"
                " to its neighbour {partner:row}."
            ),
            r"\mathbf{x} = \mathbf{x}_i + \lambda\,(\mathbf{x}_j - \mathbf{x}_i)",
            "{start} + {gap} × {along} = {point}",
        ),
        N_("add points between neighbours of a small class"),
        _TRAIN,
    ),
    "weights": (
        _stage(
            "weigh",
            N_("Weigh a class"),
            N_("Each point of {label:class} counts {factor} times, so together {now}."),
            r"w_c = \frac{m}{K\, m_c}",
            "w = {total} / ({classes} × {size}) = {factor}",
        ),
        N_("weigh each class by the inverse of its size"),
        _TRAIN,
    ),
    "threshold": (
        _stage(
            "move",
            N_("Move the threshold"),
            N_(
                "Nothing is retrained: each class's probability is divided by its size, and the"
                " greatest wins."
            ),
            r"\hat y = \arg\max_c \frac{P(c \mid \mathbf{x})}{m_c}",
            "m = {sizes}",
        ),
        N_("divide each probability by its class's size"),
        N_("predict the class with the greatest result"),
    ),
}
_MOVED = METHODS["threshold"][0].but(
    sentence=N_(
        "Nothing is retrained: a point is now called {rare:class} once its probability passes"
        " {threshold}, instead of 0.5."
    ),
    formula=r"\frac{p}{1 - p} > \frac{m^+}{m^-}",
    working="p > {least} / ({least} + {most}) = {threshold}",
)
_CALIBRATED = _MOVED.but(
    sentence=N_(
        "A sigmoid fitted to the scores turns them into probabilities, and a point is now called"
        " {rare:class} once its own passes {threshold}."
    )
)
_DONE = Phase(
    "converged",
    3,
    N_("Finish"),
    N_(
        "Among the training points it finds {after:percent} of {rare:class}, and"
        " {common_after:percent} of {common:class}."
    ),
    _RECALL,
    "R = {found} / {least} = {after:percent}",
)
_CHANGED = N_(
    "Among the training points, the recall of {rare:class} goes from {before:percent} to"
    " {after:percent}, and that of {common:class} from {common_before:percent} to"
    " {common_after:percent}."
)
_SHORT = N_(
    "It finds {after:percent} of {rare:class}, but training stopped short at a limit or diverged."
)


def _census(model: Any, **recalls: Array | None) -> dict[str, Any]:
    """The smallest and the largest class as they were given, with any recalls of theirs."""
    sizes, labels = class_sizes(model.given), model.classes.tolist()
    rare, common = sizes.argsort(kind="stable")[[0, -1]]
    least, most, total = float(sizes[rare]), float(sizes[common]), float(sizes.sum())
    values = {"rare": labels[rare], "common": labels[common], "total": total}
    values |= {"least": least, "most": most, "ratio": most / least, "share": most / total}
    for name, recall in recalls.items():
        if recall is not None:
            values |= {name: float(recall[rare]), f"common_{name}": float(recall[common])}
            values["found"] = values[name] * least
    return values


def start(model: Any) -> Step:
    values = _census(model)
    phase = _START if values["ratio"] > 1 else _START.but(sentence=_EVEN)
    return Step(phase, Facts(model, (), values))


def plain(model: Any, recalls: Array) -> Step:
    return Step(_PLAIN, Facts(model, (), _census(model, before=recalls), {"recalls": recalls}))


def moved(model: Any) -> Step:
    values, phase = _census(model), METHODS["threshold"][0]
    if len(model.classes) == 2:
        values["threshold"] = values["least"] / values["total"]
        phase = _MOVED if model.estimator.sigmoids is None else _CALIBRATED
    return Step(phase, Facts(model, (), values, {"sizes": model.sizes}))


def reweighed(model: Any, position: int, count: int) -> dict[str, Any]:
    size, now = float(class_sizes(model.given)[position]), float(model.sizes[position])
    return _census(model) | {
        "label": model.classes.tolist()[position],
        "classes": len(model.classes),
        "count": count,
        "size": size,
        "now": now,
        "change": abs(now - size),
        "factor": float(class_weights(model.given)[position]),
    }


def ending(model: Any, before: Array | None, after: Array, short: int) -> Step:
    phase = _DONE if before is None else _DONE.but(sentence=_CHANGED)
    phase = phase.but(kind="limit", sentence=_SHORT) if short else phase
    values = _census(model, before=before, after=after)
    return Step(phase, Facts(model, (), values, {"recalls": after}))


class Interpolated(NamedTuple):
    """The newest of SMOTE's points."""

    model: Any
    k: int

    @property
    def focus(self) -> Array:
        made, newest = self.model.synthetic, self.model.made - 1
        return np.array([made.seeds[newest], made.partners[newest]])

    @property
    def values(self) -> Mapping[str, Any]:
        made, (seed, partner) = self.model.synthetic, self.focus.tolist()
        gap = float(made.gaps[self.model.made - 1])
        counts = {"made": self.model.made, "count": len(made.seeds)}
        return counts | {"seed": seed, "partner": partner, "gap": gap}

    @property
    def detail(self) -> Mapping[str, Array]:
        data = self.model.given
        first, second = data.X[self.focus]
        return {
            "start": first,
            "along": second - first,
            "point": self.model.synthetic.X[self.model.made - 1],
            "neighbours": neighbours(data, self.focus[:1], self.k)[0],
        }
