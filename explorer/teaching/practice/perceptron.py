"""Which point does the perceptron update next?"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from algorithms.core.hyperplane import Hyperplane
from algorithms.core.i18n import N_
from algorithms.core.punctuation import sentences
from algorithms.linear.perceptron_steps import PerceptronModel
from explorer.document.training import Training
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Mark
from explorer.scenes.regions import boundary_style, halves
from explorer.scenes.workings import sides
from explorer.teaching.practice.questions import Points, Question, Rows, Topic, steps_of, told

_RULES = {
    "first": N_("It takes the first mistake in the order of the rows."),
    "cyclic": N_("It goes on through the rows from point {last:row}, and round again."),
    "worst": N_("It takes the point with the lowest y(w·x + b)."),
    "shuffled": N_("The order is shuffled, so any point that it could take is right."),
}


def _line(frame: Frame, plane: Hyperplane, viewport: Viewport) -> list[Mark]:
    return halves(plane, viewport, frame.tones, **boundary_style()) + sides(frame)


def questions(training: Training) -> Iterator[Question]:
    for index in steps_of(training, "mistake", PerceptronModel):
        frame, found = Frame(training, index - 1), Frame(training, index)
        data, row = found.data, found.values["row"]
        if "w_before" not in found.detail or index == training.timeline.last:
            continue
        w, b = found.detail["w_before"], found.values["b_before"]
        margins = data.signs * (data.X @ w + b)
        dust = 1e-12 * (np.abs(data.X) @ np.abs(w) + abs(b))
        rule, last = getattr(found.learner, "order", "cyclic"), frame.values.get("row")
        tied = (data.X[row] == data.X).all(axis=1) & (data.signs == data.signs[row])
        if rule == "worst":
            tied = margins <= margins[row] + dust
        elif getattr(found.learner, "shuffle", False):
            rule, tied = "shuffled", margins <= dust
        elif last is None:
            rule = "first"
        yield Question(
            frame,
            index + 1,
            frame.say(N_("Which point is updated next?")),
            told(found) + told(Frame(training, index + 1)),
            sentences(
                [
                    frame.say(N_("Now w = {w} and b = {b}."), w=w, b=b),
                    frame.say(_RULES[rule], last=last),
                ]
            ),
            Points(frozenset([row, *data.active[tied[data.active]].tolist()])),
            table=Rows(data.active, {"y": data.signs[data.active]}),
            plane=partial(_line, found, Hyperplane.from_weights(np.append(w, b))),
        )


TOPICS = [Topic(N_("Which point is updated"), PerceptronModel, questions, "perceptron")]
