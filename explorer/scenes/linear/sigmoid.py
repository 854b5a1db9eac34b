"""Logistic regression from a score to a probability to a loss, and what C does to the weights."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job
from algorithms.core.odds import softplus
from algorithms.linear.logistic import LogisticModel, Probabilistic
from algorithms.optimise.newton import newton
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.general.point_charts import Plotted, sampled
from explorer.scenes.geometry import Viewport
from explorer.scenes.linear.weight_paths import NAMED, WeightPath
from explorer.scenes.marks import Dots, Mark, Path, Segments, Tone
from explorer.scenes.tables import clipped
from explorer.scenes.view import Chart, Look, MemberView, Option, View

_MOST_WEIGHTS = 200
_NUMBERS = {
    "probability": "p = σ({z}) = {p}",
    "odds": "ln({p} / {q}) = {z}",
    "loss": "−ln {own} = {loss}",
}


def _sigmoid(z: Array) -> Array:
    return np.exp(-softplus(-z))


def _curves(kind: str, reach: float, tones: list[Tone]) -> list[Mark]:
    z = np.union1d(np.linspace(-8, 8, 97), [-reach, reach])
    if kind == "odds":
        return [Path(np.column_stack([_sigmoid(z), z]), width=2, label="ln(p / (1 − p)) = w·x + b")]
    if kind == "loss":
        labels = "y = 0: −ln(1 − p)", "y = 1: −ln p"
        return [
            Path(np.column_stack([z, softplus(sign * z)]), width=2, tone=tone, label=label)
            for sign, tone, label in zip((1, -1), tones, labels, strict=True)
        ]
    step = np.array([[-reach, 0], [0, 0], [0, 1], [reach, 1]])
    return [
        Path(step, tone="soft", dashed=True, width=1.5, label=_("unit step")),
        Path(np.column_stack([z, _sigmoid(z)]), width=2, label=_("sigmoid σ(z)")),
    ]


class Sigmoid(MemberView):
    title = N_("Sigmoid")
    rank = 16
    shows = LogisticModel

    def controls(self, frame: Frame, look: Look) -> list[Option]:
        kinds = {"probability": _("Probability"), "odds": _("Log-odds"), "loss": _("Cross-entropy")}
        return [Option("curve", _("Curve"), kinds)]

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        frame, kind = frame.nearest_member(), self.controls(frame, look)[0].chosen(look)
        rows, data, plane = sampled(frame, look)[0], frame.data, frame.member.plane
        z, y = plane.at(frame.X[rows]), data.y[rows]
        p, loss = _sigmoid(z), softplus((1 - 2 * y) * z)
        across, up = {"probability": (z, 1.0 * y), "odds": (p, z), "loss": (z, loss)}[kind]
        numbers = {"z": z, "p": p, "q": _sigmoid(-z), "own": np.exp(-loss), "loss": loss}
        points = Plotted.own(frame, rows, across, up, _NUMBERS[kind], **numbers)
        reach = 3 * float(np.ceil(max(1.05 * np.abs(z).max(), 6) / 3))

        marks = _curves(kind, reach, frame.tones)
        if kind == "probability":
            ends = np.column_stack([z, y, z, p])
            marks.insert(0, Segments(ends, tone="second", opacity=0.6, label="y − p", key="missed"))
        marks += [points.dots(y == k, tone=t, key=f"class {k}") for k, t in enumerate(frame.tones)]
        if (asked := points.asked(look)) is not None:
            title = points.describe(asked)
        elif (sample := look.sample(frame)) is not None and kind != "loss":
            score = plane.at(sample)
            at = np.column_stack([score, chance := _sigmoid(score)])[
                :, :: -1 if kind == "odds" else 1
            ]
            title = frame.say(_NUMBERS[kind], z=score, p=chance, q=_sigmoid(-score))
            marks.append(Dots(at, 18, "halo", tone="second"))
        elif kind == "loss":
            mean = frame.once("cross-entropy", None, lambda: _cross_entropy(frame))
            title = frame.say(N_("Mean cross-entropy {mean}"), mean=mean)
        else:
            title = _("p is the probability of {name}").format(
                name=clipped(frame.class_name(1), 110)
            )

        def draw(viewport: Viewport) -> list[Mark]:
            middle = {"probability": viewport.level(0.5), "odds": viewport.level()}
            return [middle.get(kind) or viewport.upright(0), *marks, *points.lit(look)]

        top, score_axis = max(3.0, 1.1 * float(loss.max())), _("log-odds z = w·x + b")
        bounds, axes = {
            "probability": ((-reach, reach, -0.08, 1.08), (score_axis, "p")),
            "odds": ((-0.03, 1.03, -reach, reach), (_("probability p"), _("log-odds"))),
            "loss": ((-reach, reach, -0.05 * top, top), (score_axis, _("loss"))),
        }[kind]
        title = frame.captioned(title)
        return [
            Chart(bounds, draw, axes, title, legend_rows=1, hover=points.hover, press=points.press)
        ]


def _cross_entropy(frame: Frame) -> float:
    losses = softplus(-frame.data.signs * frame.member.plane.at(frame.X))
    return float(np.average(losses, weights=frame.data.weights))


class PenaltyPath(View):
    title = N_("Path of C")
    rank = 25

    def offers(self, frame: Frame) -> bool:
        return isinstance(frame.nearest_member().learner, Probabilistic)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        frame = frame.nearest_member()
        learner, data, now = frame.learner, frame.data, frame.member.coef
        assert isinstance(learner, Probabilistic)
        if now.size > _MOST_WEIGHTS:
            raise Unavailable(_("There are too many weights to follow."))
        tones: list[Tone] = [2 + j for j in range(min(data.features, NAMED))]
        names = [frame.problem.names.feature(j) for j in range(len(tones))]
        if now.ndim > 1:
            tones = [tone for tone in frame.tones for _feature in range(data.features)]
            names = [
                frame.class_name(k) for k in range(len(now))[:NAMED] for _j in range(data.features)
            ]

        def work() -> Job[WeightPath]:
            given = np.log10(learner.C) if learner.C < np.inf else 0
            values, models, w = np.logspace(min(-4, given), max(3, given), 29), [], None
            for C in values:
                objective = learner.replace(C=min(max(C, 1e-30), 1e30)).objective_on(data)
                steps = []
                for step in newton(
                    objective, np.zeros(objective.size) if w is None else w, 1e-5, 50
                ):
                    steps += [step] if step else []
                    yield
                w = steps[-1].detail["weights"]
                models.append(steps[-1].model)
            weights = np.array([model.coef.ravel() for model in models])
            return WeightPath.of(values, models, weights, names, tones)

        path = frame.slowly("path of C", frame.step.path, work)
        return [path.chart(frame, look, "C", "C", now.ravel())]


VIEWS = [Sigmoid(), PenaltyPath()]
