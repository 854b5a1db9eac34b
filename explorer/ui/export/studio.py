"""Paints any step of a run on any device, through canvases that are never shown."""

import math
from time import perf_counter
from types import TracebackType
from typing import NamedTuple, Self

import numpy as np
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget
from shiboken6 import delete

from algorithms import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.wording import number
from explorer.document.timeline import Timeline
from explorer.document.training import Training
from explorer.document.viewing import Viewing
from explorer.scenes.comparison import portrait, tiled
from explorer.scenes.composition import Composition, Telling, compose, offered
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import Viewport, fit
from explorer.scenes.plane import plane_chart
from explorer.scenes.view import Chart, Look, Secondary
from explorer.ui import theme
from explorer.ui.board import placed
from explorer.ui.canvas import Canvas
from explorer.ui.drawing import formula
from explorer.ui.drawing.breaking import write_fitted
from explorer.ui.drawing.surface import Surface
from explorer.ui.explanation import ExplanationPanel

_SIDE, _CAPTION = 440, 64


class Subject(NamedTuple):
    title: str
    width: int
    height: int
    """The size at which its type and marks are as large as in the window."""


SUBJECTS = {
    "plane": Subject(N_("The plane"), 720, 600),
    "explained": Subject(N_("The plane and its explanation"), 800, 760),
    "linked": Subject(N_("The linked view"), 680, 460),
    "explanation": Subject(N_("The explanation"), 800, 200),
    "both": Subject(N_("The plane and the linked view"), 960, 460),
    "all": Subject(N_("All three"), 1200, 700),
}


class Shot(NamedTuple):
    """What to export."""

    training: Training
    viewing: Viewing
    subject: str = "plane"
    size: tuple[int, int] | None = None
    """In pixels. By default it is the subject's own."""
    colours: theme.Theme = theme.LIGHT
    patience: float = math.inf
    """Seconds to wait for a view's long work, which is then drawn as far as it has got."""

    @property
    def natural(self) -> tuple[int, int]:
        """Compared runs get more room."""
        _title, width, height = SUBJECTS[self.subject]
        count = len(self.training.fellows) * (self.subject not in ("linked", "explanation"))
        return width + 340 * (count > 0), height + 220 * (count > 2)

    @property
    def pixels(self) -> QSize:
        return QSize(*(self.size or self.natural))

    @property
    def ratio(self) -> float:
        """How much everything is enlarged to fill the size."""
        width, height = self.natural
        return min(self.pixels.width() / width, self.pixels.height() / height * 1.25)


class Studio:
    """``captioned`` adds the step's sentence to a subject that has no explanation."""

    def __init__(self, shot: Shot, captioned: bool = False) -> None:
        formula.enable()
        self.shot, self.training, self.viewing = shot, shot.training, shot.viewing
        self.size = QSize(*(math.ceil(side / shot.ratio) for side in shot.pixels.toTuple()))
        self._captioned = captioned and shot.subject in ("plane", "linked", "both")
        self._memo: dict[str, object] = {}
        self._canvases: list[Canvas] = []
        self._used, self._deadline = 0, perf_counter() + shot.patience
        timeline = self.training.timeline
        if not timeline.steps:
            raise self.training.failure or InputError(_("Nothing has been trained yet."))
        step = timeline.last if self.viewing.step is None else min(self.viewing.step, timeline.last)
        self._frame = Frame(self.training, step)
        run = self._compose(self._frame, None).secondary if self.viewing.driven else None
        self._driven = run is not None
        self.timeline: Timeline = run.timeline if run else timeline
        """The run whose steps are painted: the training, or the view's own if that is driven."""
        self.index = self.timeline.index if run else step
        self._holder = QWidget()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, value: object, trace: TracebackType | None) -> None:
        delete(self._holder)

    def _compose(self, frame: Frame, secondary: int | None) -> Composition:
        viewing, points, views = self.viewing, self.training.points, offered(frame)
        view = next((v for v in views if v.name == viewing.view), next(iter(views), None))
        row = viewing.rows[0] if len(viewing.rows) == 1 else None
        probe = points.xy[row] if row is not None and points.placed[row] else None
        look = Look(
            np.array(viewing.probe) if viewing.probe else probe, options=viewing.options, row=row
        )

        def place(run: Secondary) -> None:
            wanted = run.step_for(run.home if viewing.place is None else viewing.place)
            run.timeline.seek(wanted if secondary is None else secondary)

        while (shown := compose(self.training, frame, view, look, place)).pending:
            if perf_counter() > self._deadline:
                break
        return shown

    def scene(self, index: int) -> tuple[Frame, Composition, Telling]:
        frame = (
            self._frame
            if self._driven or index == self._frame.index
            else Frame(self.training, index)
        )
        shown = self._compose(frame, index if self._driven else None)
        return frame, shown, shown.told(self.training, frame, self._driven)

    def paint(self, painter: QPainter, index: int, ratio: float, vector: bool = False) -> None:
        frame, shown, told = self.scene(index)
        subject, room, self._used = self.shot.subject, QRect(0, 0, *self.size.toTuple()), 0
        surface = Surface(painter, Viewport(0, 1, 0, 1, 1, 1), self.shot.colours, ratio, vector)
        with theme.using(self.shot.colours):
            painter.fillRect(room, surface.theme.colour("paper"))
            if self._captioned:
                room.setHeight(room.height() - _CAPTION)
                self._caption(
                    surface, told, index, QRect(14, room.height(), room.width() - 28, _CAPTION)
                )
            side = QRect(room)
            if subject in ("both", "all"):
                room.setWidth(room.width() - max(_SIDE, int(0.42 * room.width())))
                side.setLeft(room.width())
            if subject in ("explained", "explanation", "all"):
                height = self._explain(surface, told, side, at_foot=subject == "explained")
                room.setHeight(room.height() - height * (subject == "explained"))
                side.setTop(height + 6)
            if subject not in ("linked", "explanation"):
                self._charts(surface, self._stage(frame, shown, room), room)
            if subject in ("linked", "both", "all"):
                self._charts(surface, shown.linked, side, shown.message)

    def _stage(self, frame: Frame, shown: Composition, room: QRect) -> list[Chart]:
        charts = shown.stage or self._plane(frame, shown)
        if not (fellows := self.training.fellows):
            return charts
        last = frame.index == self.training.timeline.last
        steps = self.viewing.apart or [None if last else frame.index] * len(fellows)
        bounds = self.viewing.bounds or fit(self.training.points.extent)
        panes = [
            (frame, charts)
            if run is self.training
            else portrait(run, step, self.viewing.view, shown.look, bounds, {})
            for run, step in zip(fellows, [*steps, *[None] * len(fellows)], strict=False)
        ]
        return tiled(fellows, panes, room.height())

    def _plane(self, frame: Frame, shown: Composition) -> list[Chart]:
        if not self.training.problem.on_plane:
            return []
        bounds = self.viewing.bounds or fit(self.training.points.extent)
        return [plane_chart(self.training, frame, shown.look, shown.instead, bounds, self._memo)]

    def _charts(
        self, surface: Surface, charts: list[Chart], room: QRect, message: str = ""
    ) -> None:
        for chart in charts:
            if self._used == len(self._canvases):
                self._canvases.append(Canvas(self._holder))
            canvas, box = self._canvases[self._used], placed(chart.place, room.size())
            self._used += 1
            canvas.resize(box.size())
            canvas.present(chart)
            self._put(surface, canvas, box.translated(room.topLeft()))
        if message:
            surface.painter.setPen(surface.theme.colour("soft"))
            write_fitted(
                surface.painter, room.adjusted(30, room.height() // 3, -30, 0), message, 13
            )

    @staticmethod
    def _put(surface: Surface, widget: Canvas | ExplanationPanel, box: QRect) -> None:
        surface.painter.save()
        try:
            surface.painter.translate(box.topLeft())
            surface.painter.setClipRect(widget.rect(), Qt.ClipOperation.ReplaceClip)
            widget.paint_on(surface)
        finally:
            surface.painter.restore()

    def _explain(self, surface: Surface, told: Telling, room: QRect, at_foot: bool) -> int:
        """Returns the height that it took."""
        panel = ExplanationPanel()
        try:
            panel.resize(room.width(), 1)
            panel.present(told, self.training.problem.names)
            self._put(
                surface, panel, room.translated(0, (room.height() - panel.height()) * at_foot)
            )
            return panel.height()
        finally:
            delete(panel)

    def _caption(self, surface: Surface, told: Telling, index: int, room: QRect) -> None:
        position = _("step {index} / {last}").format(
            index=number(index), last=number(self.timeline.last)
        )
        surface.painter.setPen(surface.theme.colour("accent"))
        write_fitted(surface.painter, room.adjusted(0, 0, 0, -48), position, 12)
        surface.painter.setPen(surface.theme.colour("ink"))
        text = told.step.explain(self.training.problem.names).text if told.step else ""
        write_fitted(surface.painter, room.adjusted(0, 17, 0, -3), text, 15)
