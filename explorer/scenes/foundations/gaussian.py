"""A Gaussian to drag over its points, and the likelihood of its two parameters."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.foundations.gaussian import MOST_POINTS, Bell, GaussianLikelihood, log_density
from algorithms.foundations.parameters import REACH
from explorer.scenes.foundations.drawing import (
    Companion,
    columns,
    hill,
    knob,
    reach,
    snapped,
    swapped,
)
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Contours, Dots, Field, Grid, Mark, Path, Segments, Tone
from explorer.scenes.rows import centrepiece
from explorer.scenes.view import Action, Chart, Cue, Look, Place, Pull
from explorer.scenes.wishes import Adjust

NARROWEST_DRAG = 0.05


def _asked(frame: Frame) -> tuple[Array, Bell, float]:
    """All the points, the user's guess on those counted so far, and the half-width to show."""
    learner = frame.learner
    assert isinstance(learner, GaussianLikelihood)
    sample = np.array(learner.sample)
    return sample, Bell(frame.member.x, learner.mu, learner.sigma), reach([*sample, learner.mu], 5)


def _moved(frame: Frame) -> bool:
    return frame.step.kind not in ("start", "point")


def _density(bell: Bell, x: Array) -> Array:
    return np.exp(log_density(x, bell.mu, bell.sigma))


def _curve(bell: Bell, end: float, tone: Tone, key: str, label: str) -> list[Mark]:
    xs = np.sort(
        np.append(np.linspace(-end, end, 100), bell.mu + bell.sigma * np.linspace(-4, 4, 121))
    )
    return hill(xs, _density(bell, xs), tone, key, label)


def _bells(bell: Bell, frame: Frame) -> Chart:
    sample, guess, end = _asked(frame)
    # A far narrower fit runs off the top, so that the guess stays tall enough to drag.
    narrowest = np.clip(frame.timeline.steps[-1].model.sigma, guess.sigma / 4, guess.sigma)
    top = 1.1 * reach(0.4 / narrowest, 0.5)
    places = guess.mu + guess.sigma * np.array([0, -1, 1])
    knobs, points, counted = (
        columns(places, _density(guess, places)),
        columns(sample, 0),
        len(bell.x),
    )
    marks = _curve(guess, end, "second", "guess", _("your guess"))
    if _moved(frame):
        label = _("best mean") if frame.step.kind == "mean" else _("maximum likelihood")
        marks += _curve(bell, end, "ink", "fit", label)
    stems = columns(bell.x, 0, bell.x, _density(bell, bell.x))
    marks += [
        Segments(stems, tone=0, width=1.5, key="stems", label=_("density at a point")),
        Dots(stems[:, 2:], 5, tone=0, key="tips"),
        Dots(points[counted:], 11, "hollow", tone=0),
        Dots(points[:counted], 11, tone=0, label=_("point")),
        Segments(knobs[1:].reshape(1, 4), tone="second", dashed=True, label="μ ± σ"),
        *knob(knobs, "knobs"),
    ]
    if frame.step.kind == "point":
        marks.append(
            Segments(stems[-1:], tone="accent", width=3, key="stem", label=_("this point"))
        )

    def grab(start: Array, viewport: Viewport) -> Pull | None:
        k = viewport.nearest(np.vstack([knobs, points]), start)
        if k == 0:
            return lambda at: Adjust({"mu": snapped(at[0], *_span(end))})
        if k in (1, 2):
            return lambda at: Adjust(
                {"sigma": snapped(abs(at[0] - guess.mu), NARROWEST_DRAG, min(end, REACH))}
            )
        if k is None and (start[1] > top / 20 or len(sample) == MOST_POINTS):
            return None
        index = len(sample) if k is None else k - len(knobs)
        return lambda at: Adjust(
            {"sample": swapped(sample.tolist(), index, snapped(at[0], *_span(end)))}
        )

    def hover(at: Array, viewport: Viewport) -> Cue | None:
        if (k := viewport.nearest(points, at)) is None:
            return None
        return Cue(frame.say("p({x}) = {p}", x=sample[k], p=float(_density(bell, sample[k]))))

    return Chart(
        (-1.03 * end, 1.03 * end, -0.05 * top, top),
        lambda _viewport: marks,
        ("x", _("density")),
        hint=_("Drag the rings or the points, or click on the axis to add a point."),
        legend_rows=1,
        grab=grab,
        hover=hover,
        place=(0, 0, 1, 0.62),
    )


def _span(end: float) -> tuple[float, float]:
    return -min(end, REACH), min(end, REACH)


def _slice(bell: Bell, frame: Frame, name: str, title: str, place: Place) -> Chart:
    """The log-likelihood as one parameter moves and the other stays where it is."""
    _sample, guess, end = _asked(frame)
    low, high = (
        _span(end) if name == "mu" else (NARROWEST_DRAG, min(reach(guess.sigma, 0.8 * end), REACH))
    )
    xs = np.linspace(low, high, 200)

    def heights(through: Bell) -> Array:
        return through.log_likelihood(**{"mu": through.mu, "sigma": through.sigma, name: xs})

    def curve(through: Bell, tone: Tone) -> Mark:
        xy = columns(xs, np.maximum(heights(through), best - 9 * depth))
        return Path(xy, tone=tone, width=2, key=f"slice {tone}")

    best = max(heights(guess).max(), heights(bell).max(), bell.score)
    depth = max(1.5 * (best - guess.score), 2.0 * len(bell.x), 1)
    marks = [
        curve(guess, "second"),
        *knob(columns(getattr(guess, name), guess.score), "guess"),
    ]
    if _moved(frame):
        marks[:0] = [
            curve(bell, "ink"),
            Dots(columns(getattr(bell, name), bell.score), 9, key="fit"),
        ]
    return Chart(
        (low, high, best - depth, best + 0.12 * depth),
        lambda _viewport: marks,
        ("μ" if name == "mu" else "σ", "ℓ"),
        title,
        press=lambda at, _viewport: Adjust({name: snapped(at[0], low, high)}),
        place=place,
    )


@centrepiece.register
def _centrepiece(bell: Bell, frame: Frame, look: Look) -> list[Chart]:
    return [
        _bells(bell, frame),
        _slice(bell, frame, "mu", _("Log-likelihood as μ moves"), (0, 0.63, 0.5, 0.37)),
        _slice(bell, frame, "sigma", _("Log-likelihood as σ moves"), (0.5, 0.63, 0.5, 0.37)),
    ]


class LikelihoodMap(Companion):
    title = N_("Log-likelihood")
    model = Bell

    def controls(self, frame: Frame, look: Look) -> list[Action]:
        sample, best = _asked(frame)[0], frame.timeline.steps[-1].model
        adopt = Adjust({"mu": best.mu, "sigma": best.sigma})
        return [
            Action(
                "fewer",
                _("Remove a point"),
                (lambda: Adjust({"sample": sample[:-1]})) if len(sample) > 1 else None,
            ),
            Action("best", _("Guess the peak"), lambda: adopt),
        ]

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        bell: Bell = frame.member
        _sample, guess, end = _asked(frame)
        top = min(reach(guess.sigma, 0.8 * end), REACH)
        grid, marks = (
            Grid(np.linspace(-end, end, 90), np.linspace(NARROWEST_DRAG, top, 70)),
            list[Mark](),
        )
        if len(bell.x):
            scores = bell.log_likelihood(grid.xs, grid.ys[:, None])
            closeness = np.exp((scores - scores.max()) / len(bell.x))
            marks += [
                Field(grid, closeness, ("soft", "soft"), depth=3, key="field"),
                Contours(
                    grid,
                    closeness,
                    np.arange(0.15, 1, 0.16).tolist(),
                    tone="soft",
                    opacity=0.6,
                    label=_("equal ℓ"),
                ),
            ]
        if _moved(frame):
            route = columns([guess.mu, bell.mu, bell.mu], [guess.sigma, guess.sigma, bell.sigma])
            marks += [
                Path(route, tone="accent", width=2, key="route", label=_("the two moves")),
                Dots(route[-1:], 9, key="fit"),
            ]
        marks += knob(columns(guess.mu, guess.sigma), "guess", _("your guess"))

        def place(at: Array) -> dict[str, float]:
            return {"mu": snapped(at[0], *_span(end)), "sigma": snapped(at[1], NARROWEST_DRAG, top)}

        def hover(at: Array, _viewport: Viewport) -> Cue:
            return Cue(frame.say("ℓ = {score}", score=float(bell.log_likelihood(**place(at)))))

        return [
            Chart(
                (-end, end, 0, top),
                lambda _viewport: marks,
                ("μ", "σ"),
                legend_rows=1,
                hover=hover,
                press=lambda at, _viewport: Adjust(place(at)),
            )
        ]


VIEWS = [LikelihoodMap()]
