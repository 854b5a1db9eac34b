"""The run's curves, for any learner that has some."""

from dataclasses import replace

from algorithms.core.i18n import N_
from explorer.scenes.frame import Frame
from explorer.scenes.progress import progress_chart
from explorer.scenes.view import Chart, Look, View


class Progress(View):
    title = N_("Progress")
    rank = 50

    def offers(self, frame: Frame) -> bool:
        return bool(frame.training.learner.curves or frame.learner.curves)

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        titles = frame.training.learner.curves or frame.learner.curves
        if not any("accuracy" in title for title in titles.values()):
            return [progress_chart(frame, look, titles)]
        charts = [progress_chart(frame, look, {name: title}) for name, title in titles.items()]
        share = 1 / len(charts)  # an accuracy has no axis in common with a count of mistakes
        return [
            replace(chart, place=(0, k * share, 1, share), least_gutter=35)
            for k, chart in enumerate(charts)
        ]


VIEWS = [Progress()]
