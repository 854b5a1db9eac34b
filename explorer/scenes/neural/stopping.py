"""The training and validation losses by epoch, and the epoch that early stopping goes back to."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport, fit
from explorer.scenes.marks import Boxes, Dots, Group, Mark, Path
from explorer.scenes.neural.reading import NetworkView
from explorer.scenes.progress import heights, step_cue
from explorer.scenes.view import Chart, Cue, Look
from explorer.scenes.wishes import Seek


class ValidationLoss(NetworkView):
    title = N_("Validation")
    rank = 12

    def offers(self, frame: Frame) -> bool:
        first = frame.timeline.steps[0]
        return not frame.step.path and "validation" in first.scores and super().offers(frame)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        steps = frame.timeline.steps

        def curves() -> tuple[Array, Array, Array, bool, Group]:
            places = [k for k in frame.scored("validation") if steps[k].kind in ("start", "epoch")]
            epochs = np.array([steps[k].values["epoch"] for k in places])
            losses = [
                np.array([steps[k].scores[name] for k in places]) for name in ("loss", "validation")
            ]
            (trained, held), log = heights(losses)
            paths: list[Mark] = [
                Path(np.column_stack([epochs, trained]), width=1.5, label=_("training")),
                Path(
                    np.column_stack([epochs, held]), width=1.5, tone="second", label=_("validation")
                ),
            ]
            return (
                np.array(places),
                epochs,
                np.array([trained, held]),
                log,
                Group(paths, still=True),
            )

        places, epochs, lines, log, layer = frame.once_a_run("epoch losses", None, curves)
        index = frame.index - frame.told.phase.interrupts
        latest = steps[frame.timeline.before(index + 1, 0)].values
        now, best = (
            latest["epoch"],
            int(np.where(epochs <= latest["epoch"], lines[1], np.inf).argmin()),
        )
        stops = getattr(frame.learner, "early_stopping", False)

        def draw(viewport: Viewport) -> list[Mark]:
            marks: list[Mark] = []
            if stops:
                waiting = np.array([[now - latest["waited"], now, -np.inf, np.inf]])
                marks.append(
                    Boxes(
                        waiting,
                        0.12,
                        width=0,
                        tone="soft",
                        label=_("no improvement"),
                        key="waiting",
                    )
                )
            return [
                *marks,
                layer,
                viewport.upright(now, tone="accent", key="now"),
                Dots(
                    np.array([[epochs[best], lines[1, best]]]),
                    11,
                    "ring",
                    tone="accent",
                    label=_("best so far"),
                    key="best",
                ),
            ]

        def nearest(at: Array) -> int:
            return int(np.abs(epochs - at[0]).argmin())

        def hover(at: Array, _viewport: Viewport) -> Cue:
            place = int(places[nearest(at)])
            text = frame.say(
                N_("epoch {epoch}\ntraining {loss}\nvalidation {validation}"), **steps[place].values
            )
            return step_cue(frame, place)._replace(text=text)

        title = frame.say(
            N_("Validation loss is least at epoch {epoch}: {loss}"),
            epoch=epochs[best],
            loss=steps[places[best]].scores["validation"],
        )
        bounds = fit(np.column_stack([np.tile(epochs, 2), lines.ravel()]), 0.05)
        return [
            Chart(
                bounds,
                draw,
                (_("epoch"), _("loss")),
                title,
                log_y=log,
                whole_x=True,
                legend_rows=2,
                hover=hover,
                press=lambda at, _viewport: Seek(int(places[nearest(at)])),
            )
        ]


VIEWS = [ValidationLoss()]
