"""Turns the timeline's position into what every panel shows, at most once a frame."""

from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QCoreApplication, QObject, QTimer

from algorithms.core.i18n import _
from algorithms.core.wording import Names
from explorer.scenes.frame import Frame
from explorer.scenes.view import Adjust, Look, Seek, Unavailable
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
    def __init__(
        self,
        session: Session,
        player: Player,
        stage: Stage,
        explanation: ExplanationPanel,
        linked: LinkedPanel,
        transport: Transport,
        failed: Callable[[Exception], None],
    ) -> None:
        super().__init__(session)
        self._session, self._player, self._failed = session, player, failed
        self._stage, self._explanation, self._linked, self._transport = (
            stage,
            explanation,
            linked,
            transport,
        )
        self.frame: Frame | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._draw)
        self._pause = 0
        plane = stage.plane
        for signal in (session.edited, player.changed, plane.pointed, plane.moved, linked.changed):
            signal.connect(self.request)
        session.edited.connect(player.settle)
        session.advanced.connect(self._advanced)
        player.about_to_ease.connect(self._begin_easing)
        player.eased.connect(self._ease)
        linked.switched.connect(self._switched)
        linked.board.asked.connect(self._obey)

    def request(self) -> None:
        self._timer.start(0)

    def _advanced(self) -> None:
        if self._session.training.timeline.done:
            self.request()
        elif not self._timer.isActive():
            self._timer.start(self._pause)

    def flush(self) -> None:
        """Paint now whatever is out of date. Painting can change the layout, hence the loop."""
        for _attempt in range(4):
            if self._timer.isActive():
                self._timer.stop()
                self._draw()
            QCoreApplication.sendPostedEvents()
            if not self._timer.isActive():
                return

    def _switched(self) -> None:
        self._player.reset_secondary()
        self._player.drive_secondary(True)

    def _obey(self, wish: Seek | Adjust | None) -> None:
        state = self._session.state
        if isinstance(wish, Seek):
            self._player.jump(wish.step, wish.secondary)
        elif isinstance(wish, Adjust):
            self._session.edit(state.but(learner=state.learner.replace(**wish.parameters)))

    @property
    def _canvases(self) -> list[Canvas]:
        return [self._stage.plane, *self._linked.board.canvases]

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
            self._present()
        except Exception as failure:
            self._failed(failure)
        self._pause = max(50, int(1000 * _TRAINING_SHARE * (perf_counter() - started)))

    def _present(self) -> None:
        training, player, linked, plane = (
            self._session.training,
            self._player,
            self._linked,
            self._stage.plane,
        )
        frame, index = self.frame, training.timeline.index
        if frame is None or frame.training is not training or frame.index != index:
            self.frame = frame = Frame(training, index) if index >= 0 else None
            linked.drop_cue()
        linked.offer(frame)
        player.motion = motion(frame.member, frame) if frame and not player.driven else 0.0
        probe = plane.probe
        if probe is None and len(plane.selection) == 1:
            probe = plane.points.xy[plane.selection[0]]
        look = Look(probe, linked.cue, linked.options, player.progress(player.motion))
        linked.show_options(frame, look)

        charts, instead, message = [], None, ""
        player.offer(None)
        if frame and (view := linked.view):
            try:
                secondary = view.secondary(frame, look)
                player.offer(secondary)
                look = look._replace(secondary=secondary.timeline.index if secondary else 0)
                charts, instead = view.charts(frame, look), view.plane(frame, look)
            except Unavailable as reason:
                message = str(reason)

        if driven := player.driven:
            self._explanation.present(
                driven.timeline.steps[look.secondary],
                Names(),
                driven.pseudocode,
                _("{run} at training step {index}").format(run=driven.title, index=index),
            )
        else:
            note = _("in standardised units") * training.standardised
            self._explanation.present(
                frame.told if frame else None, training.names, training.learner.pseudocode, note
            )
        self._transport.refresh()
        plane.refresh(frame, look, instead)
        self._stage.refresh(frame)
        linked.board.present(charts, message)
