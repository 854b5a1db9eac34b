"""The views that say which run is better: their curves overlaid, and tests of significance."""

from typing import TYPE_CHECKING

from algorithms.core.i18n import N_, _
from algorithms.core.learner import EVALUATION
from explorer.scenes.frame import Frame, Pending, Unavailable
from explorer.scenes.general.judged import classifies
from explorer.scenes.general.refitting import run_switch
from explorer.scenes.view import Chart, Control, Look, Option, Secondary, View
from explorer.scenes.wishes import Choose

if TYPE_CHECKING:
    from explorer.scenes.judging.trials import Trial

_STOPPED = "test stopped"


def _stopped(look: Look) -> bool:
    return look.options.get(_STOPPED) is True


class Compare(View):
    title = N_("Compare")
    rank = 5
    joint = True

    def offers(self, frame: Frame) -> bool:
        return bool(frame.training.fellows) and frame.problem.task != "demonstration"

    def controls(self, frame: Frame, look: Look) -> list[Control]:
        from explorer.scenes.judging import overlay

        return overlay.controls(frame)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        from explorer.scenes.judging import overlay

        return overlay.charts(frame, look)


class Significance(View):
    title = N_("Significance")
    rank = 6
    joint = True

    def offers(self, frame: Frame) -> bool:
        return bool(frame.training.fellows and frame.problem.targets)

    def controls(self, frame: Frame, look: Look) -> list[Control]:
        from explorer.scenes.judging import trials

        stopped = _stopped(look)
        switch = run_switch(not stopped, Choose({_STOPPED: not stopped}))
        own = trials.controls(frame, look)
        one_fit = isinstance(own[0], Option) and own[0].chosen(look) == "binomial"
        return own if one_fit and not stopped else [*own, switch]

    def secondary(self, frame: Frame, look: Look) -> Secondary | None:
        run = self._trial(frame, look).secondary
        return run if run.timeline.done or not _stopped(look) else None

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        trial = self._trial(frame, look)
        timeline = trial.secondary.timeline
        live = timeline.done or not _stopped(look)
        return trial.charts(timeline.steps[look.secondary if live else -1])

    def _trial(self, frame: Frame, look: Look) -> "Trial":
        from explorer.scenes.judging import trials

        try:
            trial = trials.trial(frame, look)
            if trial.secondary.timeline.steps or not _stopped(look):
                return trial
        except Pending:
            if not _stopped(look):
                raise
        raise Unavailable(_("The test is stopped. Press Run to carry on."))


class BinomialTest(Significance):
    """A run alone has only its own error rate to test, and that is no reason to come first."""

    rank = 93
    joint = False

    def offers(self, frame: Frame) -> bool:
        return not frame.training.fellows and classifies(frame)


class MeanRanks(View):
    title = N_("Significance")
    rank = 10

    def offers(self, frame: Frame) -> bool:
        if frame.problem.task != "demonstration" or frame.learner.chapter != EVALUATION:
            return False
        from algorithms.evaluation.friedman_steps import FriedmanTest

        return isinstance(frame.learner, FriedmanTest)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        from explorer.scenes.judging.evidence import null_chart

        return [null_chart(frame.step.model, "F", (0, 0, 1, 1))]

    def stage(self, frame: Frame, look: Look) -> list[Chart]:
        from explorer.scenes.judging.evidence import typed_ranks

        return typed_ranks(frame)


VIEWS = [Compare(), Significance(), BinomialTest(), MeanRanks()]
