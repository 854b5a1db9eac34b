"""Published data sets that ship with the program."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.core.i18n import N_, _
from explorer.document.points import Points
from explorer.resources import ASSETS


class Example(NamedTuple):
    title: str
    credit: str
    task: str
    file: str
    columns: tuple[int, ...] = (0, 1, 2)
    axes: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    landmarks: tuple[tuple[float, float], ...] = ()

    def points(self) -> Points:
        table = np.loadtxt(ASSETS / "data" / self.file, delimiter=",", usecols=self.columns)
        label = table[:, 2] if self.task == "classification" else 0
        points = Points.of(
            table[:, :2], label, tuple(map(_, self.axes)), tuple(map(_, self.classes))
        )
        return replace(points, landmarks=self.landmarks)


_ANSCOMBE = N_("F. J. Anscombe, Graphs in Statistical Analysis (1973)")

EXAMPLES = {
    "watermelon-3.0a": Example(
        N_("Watermelon 3.0α"),
        N_("Zhou Zhihua, Machine Learning (2016), table 4.5"),
        "classification",
        "watermelon-3.0a.csv",
        axes=(N_("density"), N_("sugar")),
        classes=(N_("bad"), N_("good")),
    ),
    "li-hang": Example(
        N_("Li Hang's three points"),
        N_("Li Hang, Statistical Learning Methods, examples 2.1 and 7.1"),
        "classification",
        "li-hang.csv",
        classes=(N_("negative"), N_("positive")),
        landmarks=((-1.5, -1.5), (5, 5)),  # the perceptron's first lines pass by the origin
    ),
    "anscombe-1": Example(N_("Anscombe I"), _ANSCOMBE, "regression", "anscombe.csv", (0, 1)),
    "anscombe-2": Example(N_("Anscombe II"), _ANSCOMBE, "regression", "anscombe.csv", (0, 2)),
    "anscombe-3": Example(N_("Anscombe III"), _ANSCOMBE, "regression", "anscombe.csv", (0, 3)),
    "anscombe-4": Example(N_("Anscombe IV"), _ANSCOMBE, "regression", "anscombe.csv", (4, 5)),
}
