"""What a penalty does to one weight in one update, and to all of them as α grows."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job
from algorithms.linear.objective import weight_names
from algorithms.regression.coordinates import Bowl, soft_threshold
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.linear.weight_paths import NAMED, WeightPath
from explorer.scenes.marks import Arrow, Boxes, Dots, Mark, Path
from explorer.scenes.regression.constraint import Penalty, is_penalised, penalty_of
from explorer.scenes.regression.plane import term_names
from explorer.scenes.view import Chart, Cue, Look, View


class SoftThreshold(View):
    title = N_("Threshold", "soft")
    rank = 11

    def offers(self, frame: Frame) -> bool:
        return is_penalised(frame) and getattr(frame.learner, "solver", "cd") == "cd"

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        bowl, w = penalty_of(frame).bowl, frame.member.coef
        variances = bowl.gram.diagonal()
        pulls = bowl.moment - bowl.gram @ w + variances * w
        j, names = frame.values.get("j", 0), weight_names(len(w))
        rho, z = float(pulls[j]), float(variances[j]) or 1.0

        def rule_of(pull: Array) -> Array:
            return soft_threshold(pull, bowl.l1) / (z + bowl.l2)

        reach = 1.2 * max(abs(rho), abs(bowl.moment[j]), 1.5 * bowl.l1) or 1.0
        xs = np.array([-reach, -bowl.l1, bowl.l1, reach])
        free, shrunk = np.array([rho, rho / z]), np.array([rho, rule_of(np.array(rho))])
        marks: list[Mark] = [
            Path(
                np.column_stack([xs, xs / z]),
                tone=0,
                dashed=True,
                width=1.3,
                label=_("no penalty: ρ/z"),
                key="free",
            ),
            Path(
                np.column_stack([xs, rule_of(xs)]),
                width=2.2,
                label=_("soft threshold") if bowl.l1 else _("shrunk"),
                key="rule",
            ),
            Dots(free[None], 8, "hollow", tone=0, key="free"),
            Arrow(
                free, shrunk, tone="accent", width=2, label=_("the penalty's effect"), key="shrink"
            ),
            Dots(shrunk[None], 9, tone="accent", key="shrunk"),
        ]
        if bowl.l1:
            zone = np.array([[-bowl.l1, bowl.l1, -np.inf, np.inf]])
            marks.insert(0, Boxes(zone, 0.13, width=0, tone="second", label=_("set to 0")))

        def hover(at: Array, _viewport: Viewport) -> Cue:
            return Cue(
                frame.say("ρ = {rho}\n{name} = {w}", rho=at[0], name=names[j], w=rule_of(at[:1]))
            )

        title = frame.say("ρ = {rho}  →  {name} = {w}", rho=rho, name=names[j], w=shrunk[1])
        return [
            Chart(
                (-reach, reach, -reach / z, reach / z),
                lambda viewport: [viewport.level(), viewport.upright(0), *marks],
                (_("pull ρ on {name}").format(name=names[j]), names[j]),
                frame.captioned(title),
                legend_rows=2,
                hover=hover,
            )
        ]


def _alphas(penalty: Penalty, given: float) -> Array:
    """From where the penalty hardly matters to where it has flattened the fit."""
    bowl, (l1, l2) = penalty.bowl, penalty.unit
    curvatures = np.linalg.eigvalsh(bowl.gram)
    top = (
        min(
            1.5 * np.abs(bowl.moment).max() / l1 if l1 else np.inf,
            100 * curvatures[-1] / l2 if l2 else np.inf,
        )
        or 1.0
    )
    ratio = curvatures[-1] / max(curvatures[0], 1e-10 * curvatures[-1]) if curvatures[-1] > 0 else 1
    low = top / (200 * ratio**0.6 if l1 else 1e4 * ratio)
    return np.geomspace(
        min(low, given or low), max(top, given), 81 if len(curvatures) <= 50 else 21
    )


class AlphaPath(View):
    title = N_("Path of α")
    rank = 13

    def offers(self, frame: Frame) -> bool:
        return is_penalised(frame)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        penalty = penalty_of(frame)
        squares, (l1, l2) = penalty.bowl.squares, penalty.unit

        def work() -> Job[WeightPath]:
            given = getattr(frame.learner, "alpha", 0)
            alphas, models = _alphas(penalty, given), []
            for alpha in alphas.tolist():
                bowl = Bowl(squares, alpha * l1, alpha * l2)
                models.append(squares.fit_of(bowl.best()) if l1 else squares.solve(bowl.l2))
                yield
            names, weights = term_names(frame, NAMED), np.array([model.coef for model in models])
            sizes = np.abs(weights).max(axis=1)
            telling = np.flatnonzero((sizes >= sizes.max() / 200) | (alphas <= given))
            end = telling[-1] + 5  # a long flat tail shows nothing
            return WeightPath.of(
                alphas[:end], models[:end], weights[:end], names, range(len(names))
            )

        path = frame.slowly("path of α", frame.step.path, work)
        return [path.chart(frame, look, "alpha", "α", frame.member.coef)]


VIEWS = [SoftThreshold(), AlphaPath()]
