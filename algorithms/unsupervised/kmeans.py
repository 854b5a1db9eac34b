"""k-means, by Lloyd's alternation of assigning the points and moving the centres."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.choice_or_matrix import ChoiceOrMatrix
from algorithms.core.data import MAX_CLASSES, Data
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.learner import CLUSTERING, Learner
from algorithms.core.parameters import Number, declare, seed
from algorithms.core.step import Facts, Phase, Run, Step
from algorithms.unsupervised import kmeans_steps as phases
from algorithms.unsupervised.clusters import Clusters, means, nearest
from algorithms.unsupervised.kmeans_steps import Assignment, Move


def _drawn(learner: Any) -> bool:
    return isinstance(learner.init, str)


def _draw(odds: Array, random: "np.random.Generator") -> int:
    running = odds.cumsum()
    return int(running.searchsorted((1 - random.random()) * running[-1]))


class _Points:
    """The rows that take part, and the way back to the caller's numbering."""

    def __init__(self, data: Data) -> None:
        self.data, self.rows = data, data.active
        self.columns = np.ascontiguousarray(data.of_active(data.X).T)
        self.weights = data.of_active(data.weights)
        self.unassigned = read_only(np.full(len(data.X), -1, np.int8))

    def assigned(self, model: Clusters, labels: Array, squared: Array) -> Clusters:
        whole = self.unassigned.copy()
        whole[self.rows if self.data.weighted else slice(None)] = labels
        before = model.before if model.midway else model
        return Clusters(
            model.centers, read_only(whole), float(self.weights @ squared), before, True
        )

    def starting_on(self, chosen: list[int]) -> Clusters:
        return Clusters(read_only(self.columns.T[chosen]), self.unassigned, None)


class KMeans(Learner):
    title = N_("k-means")
    chapter = CLUSTERING
    task = "clustering"
    objective = r"\min\; " + phases.OBJECTIVE
    levels = (N_("Round"), N_("Half-step"))
    curves = {"objective": N_("squared error E")}
    pseudocode = (
        N_("choose k starting centres"),
        N_("repeat:"),
        N_("    assign each point to its nearest centre"),
        N_("    give an empty cluster the furthest point"),
        N_("    move each centre to its cluster's mean"),
        N_("until no centre moves"),
    )

    n_clusters: int = declare(
        3,
        Number(
            N_("Clusters"),
            N_("How many centres there are."),
            "k",
            lambda p: _drawn(p) or len(p.init) != p.n_clusters,
            whole=True,
            low=1,
            high=MAX_CLASSES,
            usual=(1, 10),
        ),
    )
    init: Any = declare(
        "k-means++",
        ChoiceOrMatrix(
            N_("Start", "initial values"),
            N_(
                "Where the centres start. k-means++ draws points that are far apart. To place"
                " them by"
                " hand, drag the starts on the plane, or type them with a semicolon after each."
            ),
            of_data=True,
            options={"k-means++": N_("k-means++"), "random": N_("Random points")},
        ),
    )
    n_init: int = declare(
        1,
        Number(
            N_("Starts"),
            N_("Run from this many starts, and keep the lowest error."),
            when=_drawn,
            positive=True,
            whole=True,
            high=1000,
        ),
    )
    max_iter: int = declare(
        300,
        Number(
            N_("Most rounds"),
            N_("Give up after this many rounds."),
            positive=True,
            whole=True,
            high=100_000,
        ),
    )
    tol: float = declare(
        0.0,
        Number(
            N_("Tolerance"),
            N_(
                "Stop when the centres' squared moves add up to no more than this, times the"
                " features'"
                " mean variance. At 0 they must stand still."
            ),
            high=1,
        ),
    )
    random_state: int = declare(0, seed(_drawn))

    def admit(self, data: Data) -> Data:
        k, count = self.n_clusters, len(data.active)
        if count < k:
            message = _("{k} clusters need at least {k} points. Add points, or lower k.")
            raise InputError(message.format(k=k))
        if not _drawn(self) and (shape := np.shape(self.init)) != (k, data.features):
            message = _(
                "The start (init) must be {k} × {features}, a row for each cluster and a column for"
                " each feature, not {rows} × {columns}."
            )
            raise InputError(
                message.format(k=k, features=data.features, rows=shape[0], columns=shape[1])
            )
        return super().admit(data)

    def train(self, data: Data) -> Run:
        points, random = _Points(data), np.random.default_rng(self.random_state)
        attempts, ends = self.n_init if _drawn(self) else 1, []
        for attempt in range(attempts):
            model = yield from self._start(points, random, "restart" if attempt else "start")
            ends.append(end := (yield from self._rounds(points, model)))
            yield (
                end
                if attempts == 1
                else _told(end.phase.but(kind="attempt"), end.model, **end.values)
            )
        if attempts > 1:
            best = min(range(attempts), key=lambda attempt: ends[attempt].model.inertia)
            end, place = ends[best], {"attempt": best + 1, "attempts": attempts}
            yield (
                end if end.kind == "limit" else _told(phases.BEST, end.model, **end.values, **place)
            )

    def _start(
        self, points: _Points, random: "np.random.Generator", kind: str
    ) -> Generator[Step | None, None, Clusters]:
        k, weights = self.n_clusters, points.weights
        if not _drawn(self):
            model = Clusters(read_only(np.array(self.init)), points.unassigned, None)
            yield Step(phases.PLACED, Facts(model, (), {"k": k}))
            return model
        if self.init == "random":
            # The earliest of exponential clocks are a weighted draw without replacement.
            clocks = random.exponential(size=len(weights)) / np.maximum(weights, 1e-200)
            phase, chosen = phases.RANDOM, sorted(clocks.argpartition(k - 1)[:k].tolist())
        else:
            phase, chosen = phases.FIRST, [_draw(weights, random)]
        model, rows = points.starting_on(chosen), points.rows[chosen]
        yield Step(phase.but(kind=kind), Facts(model, rows, {"k": k}, {"rows": rows}))

        squared = np.full(len(weights), np.inf)
        while len(chosen) < k:
            squared = np.minimum(
                squared, (yield from nearest(points.columns, model.centers[-1:]))[1]
            )
            odds = squared * weights
            total = float(odds.sum())
            chosen.append(i := _draw(odds if total else weights, random))
            model, row = points.starting_on(chosen), int(points.rows[i])
            values = {"j": len(chosen), "row": row, "squared": odds.item(i), "total": total}
            values["chance"] = odds.item(i) / (total or 1)
            yield Step(phases.SEED if total else phases.COINCIDE, Facts(model, (row,), values))
        return model

    def _rounds(self, points: _Points, model: Clusters) -> Generator[Step | None, None, Step]:
        """Returns the last step."""
        data, columns, weights = points.data, points.columns, points.weights
        enough = self.tol and self.tol * data.moments[1].mean()
        for round_ in range(1, self.max_iter + 1):
            start = model
            labels, squared = yield from nearest(columns, model.centers)
            model = points.assigned(model, labels, squared)
            settled = not np.count_nonzero(model.labels != start.labels)
            phase = phases.SETTLED if settled else phases.ASSIGN
            yield _scored(phase, Assignment(data, start.labels, model, round_), len(data.X))

            model = yield from _fill_empty(points, model, labels, squared)

            centres, objective = yield from means(
                columns, weights if data.weighted else None, labels, model.centers
            )
            moved = float(np.square(centres - start.centers).sum())
            previous, model = model.centers, Clusters(centres, model.labels, objective, start)
            phase = phases.MOVE if np.count_nonzero(centres != previous) else phases.STILL
            yield _scored(phase, Move(data, previous, model, round_), centres.nbytes)
            if moved <= enough:
                break

        k = self.n_clusters
        filled = sum(bool(np.count_nonzero(labels == j)) for j in range(k))
        phase = phases.CONVERGED if filled == k else phases.SHORT
        if moved:
            labels, squared = yield from nearest(columns, model.centers)
            model = points.assigned(model, labels, squared)
            phase = phases.NEARLY if moved <= enough else phases.LIMIT
        return _told(phase, model, round=round_, k=k, filled=filled)


def _fill_empty(
    points: _Points, model: Clusters, labels: Array, squared: Array
) -> Generator[Step, None, Clusters]:
    """Changes ``labels`` and ``squared`` in place. No cluster gives up its only point."""
    k = len(model.centers)
    for j in (j for j in range(k) if not np.count_nonzero(labels == j)):
        spare = squared * (np.bincount(labels, minlength=k) > 1)[labels]
        if not spare[i := int(spare.argmax())]:
            break
        row, centres = int(points.rows[i]), model.centers.copy()
        values = {
            "j": j + 1,
            "row": row,
            "before": model.inertia,
            "squared": float(points.weights[i] * squared[i]),
        }
        centres[j], labels[i], squared[i] = points.columns[:, i], j, 0
        detail = {"previous": model.centers}
        model = points.assigned(replace(model, centers=read_only(centres)), labels, squared)
        facts = Facts(model, (row,), values | {"objective": model.inertia}, detail)
        yield _scored(phases.RELOCATE, facts, len(model.labels))
    return model


def _scored(phase: Phase, record: Assignment | Move | Facts, size: int = 0) -> Step:
    return Step(phase, record, {"objective": record.model.inertia or 0.0}, size)


def _told(phase: Phase, model: Clusters, **values: Any) -> Step:
    return _scored(phase, Facts(model, (), values | {"objective": model.inertia}))
