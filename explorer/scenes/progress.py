"""A run's curves, such as its loss, against the step number."""

from collections.abc import Iterable, Mapping

import numpy as np

from algorithms import Model
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport, fit_curves, notch
from explorer.scenes.marks import Dots, Group, Mark, Path, Tone
from explorer.scenes.regions import outline
from explorer.scenes.view import Chart, Cue, Draw, Look
from explorer.scenes.wishes import Seek

_MEASURES = {"error": N_("error"), "loss": N_("loss"), "": N_("objective")}
"""What an axis of several curves is called, by a word in their titles."""
_TONES: tuple[Tone, ...] = ("ink", "second", "soft")


def ghost(model: Model) -> Draw:
    """Outlines some other model on the plane."""
    return lambda viewport: outline(model, viewport, tone="accent", width=1.5, dashed=True)


def step_cue(frame: Frame, index: int) -> Cue:
    other = Frame(frame.training, index)
    return Cue(frame.say(N_("step {index}"), index=index), ghost(other.member), step=index)


def heights(scores: list[Array]) -> tuple[list[Array], bool]:
    """Scores as they are plotted: as logarithms if a few large ones would flatten the rest."""
    everything = np.concatenate(scores)
    positive = everything[everything > 0]
    if (
        len(positive) < len(everything) - 1
        or not len(positive)
        or positive.max() < 50 * np.median(positive)
    ):
        return scores, False
    return [np.log10(np.maximum(part, positive.min())) for part in scores], True


def are_rates(frame: Frame, titles: Iterable[str]) -> bool:
    """Whether the curves of these titles are error rates or accuracies."""
    counts_mistakes = frame.problem.task not in ("regression", "clustering", "projection")
    return counts_mistakes and any("error" in title or "accuracy" in title for title in titles)


def progress_chart(frame: Frame, look: Look, titles: Mapping[str, str] | None = None) -> Chart:
    """``titles`` picks the curves; by default they are the learner's."""
    titles = titles or frame.learner.curves

    def curves() -> tuple[list[Array], bool]:
        series = [frame.timeline.curve(name) for name in titles]
        plotted, log = heights([scores for _places, scores in series])
        return [np.column_stack([s[0], h]) for s, h in zip(series, plotted, strict=True)], log

    lines, log = frame.once_a_run(f"curves {list(titles)}", None, curves)
    labels = [_(title) for title in titles.values()]
    layer = frame.once_a_run(
        f"curve layer {list(titles)}",
        tuple(labels),
        lambda: Group(
            [
                Path(xy, tone=t, width=1.5, label=n)
                for xy, t, n in zip(lines, _TONES, labels, strict=False)
            ],
            still=True,
        ),
    )

    def draw(viewport: Viewport) -> list[Mark]:
        marks: list[Mark] = [layer]
        lit: dict[Tone, int] = {"accent": frame.index}
        if look.cue and look.cue.step is not None:
            lit["soft"] = look.cue.step
        for tone, index in lit.items():
            marks.append(viewport.upright(index, tone=tone, key=f"step {tone}"))
        for name, tone in zip(titles, _TONES, strict=False):
            score = frame.step.scores.get(name)
            if score is not None and (score > 0 or not log):
                at = np.array([[frame.index, np.log10(score) if log else score]])
                marks.append(Dots(at, 8, tone=tone, key=name))
        return marks

    def nearest(at: Array) -> int:
        return notch(at, 0, frame.timeline.last)

    everything = np.vstack(lines) if len(lines[0]) else np.zeros((1, 2))
    floor = [[0, everything[:, 1].min() if log else 0], [frame.timeline.last, everything[0, 1]]]
    measure = next(name for word, name in _MEASURES.items() if word in " ".join(titles.values()))
    return Chart(
        fit_curves(np.vstack([everything, floor]), 0.04),
        draw,
        (_("step"), labels[0] if len(labels) == 1 else _(measure)),
        percent=are_rates(frame, titles.values()),
        log_y=log,
        whole_x=True,
        legend_rows=0 if len(labels) == 1 else 2,
        hover=lambda at, _viewport: step_cue(frame, nearest(at)),
        press=lambda at, _viewport: Seek(nearest(at)),
    )
