"""Turns the timeline's position into what every panel shows, at most once a frame."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np
from PySide6.QtCore import QCoreApplication, QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from algorithms import InputError
from algorithms.core.threads import one_thread
from explorer.document.viewing import Viewing
from explorer.scenes import wishes
from explorer.scenes.composition import Composition, compose
from explorer.scenes.frame import Frame
from explorer.scenes.view import Cue, Look
from explorer.scenes.workings import motion
from explorer.ui.canvas import Canvas
from explorer.ui.explanation import ExplanationPanel
from explorer.ui.linked import LinkedPanel
from explorer.ui.player import Player
from explorer.ui.session import Session
from explorer.ui.stage import Stage
from explorer.ui.transport import Transport

_TRAINING_SHARE = 4
"""While training, it gets this many times as long as painting its progress took."""


class Presenter(QObject):
    presented = Signal(object)
    """The frame that has just been put on show."""

    def __init__(
        self,
        session: Session,
        player: Player,
        stage: Stage,
        explanation: ExplanationPanel,
        linked: LinkedPanel,
        transport: Transport,
        failed: Callable[[Any], None],
    ) -> None:
        super().__init__(session)
        self._session, self._player, self._failed = session, player, failed
        self._stage, self._explanation = stage, explanation
        self._linked, self._transport = linked, transport
        self.frame: Frame | None = None
        self.composition = Composition(Look())
        self.options: dict[str, Any] = {}
        self.cue: Cue | None = None
        self.together = True
        """Compared runs all stand at the step that the active one does."""
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._draw)
        self._pause = 0
        self._identity = session.state.dataset.identity
        plane = stage.plane
        for signal in (session.edited, player.changed, plane.pointed, plane.moved):
            signal.connect(self.request)
        for board in (linked.board, stage.board):
            board.changed.connect(self.request)
        linked.board.cued.connect(self._set_cue)
        stage.board.cued.connect(self._cue_from_stage)
        for source in (linked.board, stage.board, linked.controls, plane):
            source.asked.connect(self.obey)
        stage.panes.changed.connect(self.request)
        session.edited.connect(player.settle)
        session.edited.connect(self._follow_data)
        session.advanced.connect(self._advanced)
        player.about_to_ease.connect(self._begin_easing)
        player.eased.connect(self._ease)
        linked.switched.connect(self._switched)

    def request(self) -> None:
        self._timer.start(0)

    def _advanced(self) -> None:
        if self._session.done:
            self.request()
        elif not self._timer.isActive():
            self._timer.start(self._pause)

    def flush(self, patient: bool = True) -> None:
        """Paint now whatever is out of date, waiting for a view's long work if ``patient``.

        Painting can change the layout, hence the loop.
        """
        attempts = 4
        while attempts:
            if self._timer.isActive():
                self._timer.stop()
                self._draw()
            QCoreApplication.sendPostedEvents()
            attempts = (
                attempts - (not (patient and self.composition.pending))
                if self._timer.isActive()
                else 0
            )

    @property
    def viewing(self) -> Viewing:
        timeline, plane, player = self._session.training.timeline, self._stage.plane, self._player
        stopped = timeline.steps and timeline.steps[-1].phase.interrupts
        return Viewing(
            None if timeline.at_end and not stopped else max(timeline.index, 0),
            self._linked.wanted,
            self.options,
            plane.view[:4] if plane.chart and not plane.isHidden() else None,
            None if plane.pinned is None else (plane.pinned.item(0), plane.pinned.item(1)),
            tuple(plane.selection.tolist()),
            player.secondary_place,
            bool(player.driven),
            player.level,
            player.speed,
            () if self.together else tuple(t.timeline.wanted for t in self._session.trainings),
        )

    def look_as(self, viewing: Viewing) -> None:
        plane, player = self._stage.plane, self._player
        self.options, self._linked.wanted = dict(viewing.options), viewing.view
        plane.pinned = None if viewing.probe is None else np.array(viewing.probe, float)
        plane.select(viewing.rows)
        plane.look_at(viewing.bounds)
        player.pace(viewing.level, viewing.speed)
        player.secondary_place, self.together = viewing.place, not viewing.apart
        for training, step in zip(self._session.trainings, viewing.apart, strict=False):
            training.timeline.seek(step)
        player.jump(viewing.step, secondary=False)
        player.drive_secondary(viewing.driven)

    def _follow_data(self) -> None:
        """What was set by hand on other data means nothing on this."""
        if (identity := self._session.state.dataset.identity) is not self._identity:
            self._identity, self.options = identity, {}
            self._stage.board.forget_zoom()

    def _set_cue(self, cue: Cue | None) -> None:
        if cue or self.cue:
            self.cue = cue
            self.request()

    def _cue_from_stage(self, cue: Cue | None) -> None:
        """Its value is in the terms of the learner's own views, and means nothing to the others."""
        shared = self._linked.view is not None and self._linked.view.rank >= 50
        self._set_cue(cue._replace(value=None) if cue and shared else cue)

    def _drop_cue(self) -> None:
        """A cue belongs to the step that it was given on."""
        self.cue = None
        self._linked.board.drop_cue()
        self._stage.board.drop_cue()

    def _switched(self) -> None:
        self._drop_cue()
        self._player.reset_secondary()
        self._player.drive_secondary(True)

    def obey(self, wish: wishes.Wish | None, gesture: object = None) -> None:
        state = self._session.state
        match wish:
            case wishes.Seek(step, secondary):
                self._player.jump(step, secondary)
            case wishes.Adjust(parameters):
                try:
                    learner = state.learner.replace(**parameters)
                except InputError as problem:
                    self._stage.alert(str(problem))
                else:
                    if learner != state.learner:
                        self._session.edit(state.but(learner=learner), gesture)
            case wishes.Choose(options):
                self.options = self.options | dict(options)
                self._drop_cue()
                self.request()
            case wishes.Select(row):
                self._stage.plane.select([] if row is None or row < 0 else [row])
            case wishes.Copy(text):
                QGuiApplication.clipboard().setText(text)
            case wishes.Load(dataset):
                self._session.edit(state.with_table(dataset))

    @property
    def _canvases(self) -> list[Canvas]:
        return [
            self._stage.plane,
            *self._stage.board.canvases,
            *self._stage.panes.canvases,
            *self._linked.board.canvases,
        ]

    def _begin_easing(self) -> None:
        for canvas in self._canvases:
            canvas.begin_easing()

    def _ease(self) -> None:
        t = self._player.progress()
        for canvas in self._canvases:
            canvas.ease(t * t * (3 - 2 * t))
        if self._player.motion:
            self.request()

    def _draw(self) -> None:
        started = perf_counter()
        try:
            with one_thread():
                self._present()
        except (Exception, SystemExit) as failure:
            self.composition = Composition(Look())
            self._failed(failure)
        self._pause = max(50, int(1000 * _TRAINING_SHARE * (perf_counter() - started)))

    def _present(self) -> None:
        training, player, linked = self._session.training, self._player, self._linked
        plane, frame, index = self._stage.plane, self.frame, training.timeline.index
        if frame is None or frame.training is not training or frame.index != index:
            self.frame = frame = Frame(training, index) if index >= 0 else None
            self._drop_cue()
        for fellow in training.fellows if self.together else ():
            fellow.timeline.wanted = training.timeline.wanted
        linked.offer(frame)
        moves = frame and not player.driven and training.problem.on_plane
        player.motion = motion(frame.member, frame) if frame and moves else 0.0
        probe, row = plane.asking()
        look = Look(probe, self.cue, self.options, player.progress(player.motion), row=row)

        player.offer(None)
        self.composition = shown = compose(training, frame, linked.view, look, player.offer)
        told = shown.told(training, frame, bool(player.driven))
        self._explanation.present(told, training.problem.names)
        self._transport.refresh()
        self._stage.refresh(frame, shown, linked.view.name if linked.view else "")
        linked.controls.present(shown.controls, look)
        linked.board.present(shown.linked, shown.message)
        self.presented.emit(frame)
        if shown.pending:
            self.request()
