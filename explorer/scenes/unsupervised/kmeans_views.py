"""k-means in numbers: the centres, each point's distances, the rounds, and the choice of k."""

from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core.arrays import Array, drawn_from
from algorithms.core.data import Data
from algorithms.core.i18n import N_, _, pgettext
from algorithms.core.jobs import Job
from algorithms.core.wording import number, subscript
from algorithms.unsupervised.clusters import Clusters
from algorithms.unsupervised.kmeans import KMeans
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport, notch
from explorer.scenes.marks import Dots, Mark, Path, Segments
from explorer.scenes.progress import ghost, progress_chart
from explorer.scenes.tables import Cell, Row, table_chart
from explorer.scenes.unsupervised.kmeans import cluster_name
from explorer.scenes.view import Chart, Cue, Handle, Look, View
from explorer.scenes.wishes import Adjust, Seek, Select
from explorer.scenes.workings import asked_row

_MOST_COLUMNS = 12
_MOST_K = 10
_ELBOW_STARTS = 5
_ELBOW_POINTS = 5000


def _learner(frame: Frame) -> KMeans:
    assert isinstance(frame.learner, KMeans)
    return frame.learner


def _moved_start(starts: Array, j: int, at: Array) -> Adjust:
    moved = starts.copy()
    moved[j] = at
    return Adjust({"init": moved})


class _ClusterView(View):
    def offers(self, frame: Frame) -> bool:
        return isinstance(frame.model, Clusters)

    def handles(self, frame: Frame, look: Look) -> list[Handle]:
        learner, placed = _learner(frame), frame.model.rounds()[0].centers
        starts, missing = placed, learner.n_clusters - len(placed)
        if missing:  # k-means++ has more to draw, one a step
            starts = Frame(
                frame.training, min(frame.index + missing, frame.timeline.last)
            ).model.centers
        if len(starts) < learner.n_clusters:
            return []
        return [
            Handle(at, partial(_moved_start, starts, j), _("start (drag it)"))
            for j, at in enumerate(placed)
        ]


class Centres(_ClusterView):
    title = N_("Centres")
    rank = 10

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        model, features = frame.model, range(min(frame.data.features, _MOST_COLUMNS))
        k, assigned = len(model.centers), model.inertia is not None
        asked = asked_row(frame, look)

        def row(j: int) -> Row:
            size = number(int((model.labels == j).sum())) if assigned else "–"
            place = [number(model.centers[j, f]) for f in features]
            lit = asked is not None and model.labels[asked] == j
            return Row(
                [Cell("μ" + subscript(j + 1), symbol=j), *place, size], "second" if lit else None
            )

        def hover(j: int, _column: int) -> Cue:
            centre = [Dots(model.centers[[j]], 33, "halo", tone="second")]
            return Cue(
                cluster_name(j), lambda _viewport: centre, rows=np.flatnonzero(model.labels == j)
            )

        share = min(0.1 + 0.085 * _learner(frame).n_clusters, 0.45)
        headers = [
            _("centre"),
            *map(frame.problem.names.feature, features),
            pgettext("how many", "points"),
        ]
        return [
            table_chart(headers, k, row, hover=hover, place=(0, 0, 1, share)),
            replace(progress_chart(frame, look), place=(0, share, 1, 1 - share)),
        ]


class CentreDistances(_ClusterView):
    title = N_("Distances")

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        model, asked, rows = frame.model, asked_row(frame, look), frame.problem.rows
        changed = frame.detail["previous"] != model.labels if frame.step.kind == "assign" else None
        shown = range(min(len(model.centers), _MOST_COLUMNS))

        def row(i: int) -> Row:
            distances, own = model.transform(frame.X[[i]])[0], int(model.labels[i])
            least = int(distances.argmin())
            cells = [
                Cell(number(distances[j]), j, True, 0.2)
                if j == least
                else Cell(number(distances[j]))
                for j in shown
            ]
            cluster = Cell("–") if own < 0 else Cell(str(own + 1), symbol=own)
            moved = changed is not None and changed[i] and frame.values["round"] > 1
            return Row(
                [Cell(str(rows[i] + 1), "soft"), *cells, cluster],
                "second" if i == asked else "accent" if moved else None,
            )

        return [
            table_chart(
                [
                    _("point"),
                    *(_("to μ{j}").format(j=subscript(j + 1)) for j in shown),
                    _("cluster"),
                ],
                len(rows),
                row,
                follow=frame.values.get("row") if asked is None else asked,
                hover=lambda i, _column: Cue(
                    frame.say(N_("point {row:row}"), row=i), rows=np.array([i])
                ),
                press=lambda i, _column: Select(int(rows[i])),
            )
        ]


class CentreRounds(_ClusterView):
    title = N_("Rounds", "each")

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        """A line for each centre in each round, so that any k fits."""
        rounds, features = frame.model.rounds(), range(min(frame.data.features, _MOST_COLUMNS))
        height = len(rounds[0].centers) + 1

        def row(line: int) -> Row:
            round_, j = line // height, line % height - 1
            model = rounds[round_]
            if j < 0:
                template = N_("round {round}:  E = {objective}") if round_ else N_("start")
                return Row(
                    [frame.say(template, round=round_, objective=model.inertia)], heading=True
                )
            size = number(int((model.labels == j).sum())) if round_ else "–"
            return Row(
                [
                    Cell("μ" + subscript(j + 1), symbol=j),
                    *(number(model.centers[j, f], 6) for f in features),
                    size,
                ]
            )

        def press(line: int, _column: int) -> Seek:
            steps, wanted = frame.timeline.steps, rounds[line // height].centers
            earlier = (
                k
                for k in range(frame.index + 1)
                if Frame(frame.training, k).model.centers is wanted
            )
            return Seek(next(earlier, len(steps) - 1))

        return [
            table_chart(
                [
                    _("centre"),
                    *map(frame.problem.names.feature, features),
                    pgettext("how many", "points"),
                ],
                height * len(rounds),
                row,
                follow=height * len(rounds) - 1,
                hover=lambda line, _column: Cue(
                    _("Click to go to this round."), ghost(rounds[line // height])
                ),
                press=press,
            )
        ]


def _least_errors(data: Data, most: int) -> Job[Array]:
    if len(data.X) > _ELBOW_POINTS:
        data = Data.check("clustering", drawn_from(data.X, _ELBOW_POINTS), None)
    errors = np.zeros(most)
    for k in range(most):
        learner = KMeans(n_clusters=k + 1, n_init=_ELBOW_STARTS, tol=1e-4)
        for step in learner.train(data):
            errors[k] = step.scores.get("objective", 0) if step else errors[k]
            yield None
    return errors


class Elbow(_ClusterView):
    title = N_("Choose k")
    rank = 30

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        learner, count = _learner(frame), len(frame.X)
        k, most = learner.n_clusters, min(_MOST_K, count)
        errors = frame.slowly("elbow", None, lambda: _least_errors(frame.data, most))
        xy, top = np.column_stack([np.arange(most) + 1, errors]), 1.1 * float(errors.max() or 1)
        marks: list[Mark] = [
            Segments(np.array([[k, 0, k, top]]), tone="accent"),
            Path(xy, width=1.5),
            Dots(xy, 7),
        ]

        def under(at: Array) -> int:
            return notch(at, 1, most)

        def hover(at: Array, _viewport: Viewport) -> Cue:
            return Cue(
                frame.say(
                    N_("k = {k}: error {error}. Click to use it."),
                    k=under(at),
                    error=errors[under(at) - 1],
                )
            )

        init = learner.init if isinstance(learner.init, str) else "k-means++"
        title = (
            N_("Best of {starts} starts, on a sample")
            if count > _ELBOW_POINTS
            else N_("Best of {starts} starts: look for the elbow")
        )
        return [
            Chart(
                (0.5, most + 0.5, -0.04 * top, top),
                lambda _viewport: marks,
                ("k", _("squared error E")),
                frame.say(title, starts=_ELBOW_STARTS),
                whole_x=True,
                hover=hover,
                press=lambda at, _viewport: Adjust({"n_clusters": under(at), "init": init}),
            )
        ]


VIEWS = [Centres(), CentreDistances(), CentreRounds(), Elbow()]
