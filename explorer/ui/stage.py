"""The middle of the window: the tools, the plane, and what is written around it."""

from collections.abc import Callable, Mapping
from time import perf_counter

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from algorithms import InputError
from algorithms.core.errors import TooManyPoints
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job
from algorithms.core.step import TERMINAL
from algorithms.core.wording import number
from explorer.document.dataset import Part
from explorer.document.problem import CHUNK
from explorer.scenes.composition import Composition
from explorer.scenes.frame import Frame
from explorer.ui.board import Board
from explorer.ui.panes import Panes
from explorer.ui.plane import PlaneCanvas
from explorer.ui.session import Session
from explorer.ui.tools import TOOLS
from explorer.ui.widgets import Line, Sheet, button, column, control, flag, label, row

_ROOMY = 655
"""The width that the tools need to show their names."""
_NOTICE_TOP, _PANE_HEADING = 43, 56
_REST = 120
"""Milliseconds that a step must stay on show before a large data set is scored on it."""
_ERRORS = (
    (N_("training error {error:percent}"), N_("training MSE {error}")),
    (N_("validation error {error:percent}"), N_("validation MSE {error}")),
    (N_("test error {error:percent}"), N_("test MSE {error}")),
)
"""For each ``Part``."""


class Notice(QFrame):
    """A sentence across the top of the plane, with a button for the remedy if there is one."""

    def __init__(self, stage: QWidget) -> None:
        super().__init__(stage)
        self.setObjectName("notice")
        self.text, self.button = label(wrap=True), control(QPushButton(), "")
        self.top = _NOTICE_TOP
        self._remedy: Callable[[], object] = self.hide
        self.button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.button.clicked.connect(lambda: self._remedy())
        self.setLayout(row(self.text, self.button, spacing=12, margins=(14, 4, 14, 4)))
        self.hide()

    def say(self, text: str, remedy: tuple[str, Callable[[], object]] | None = None) -> None:
        self.setVisible(bool(text))
        if text and (stage := self.parentWidget()):
            self.text.setText(text)
            self.button.setVisible(remedy is not None)
            self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, remedy is None)
            if remedy:
                self.button.setText(remedy[0])
                self._remedy = remedy[1]
            wanted = self.text.fontMetrics().horizontalAdvance(text) + 36
            width = min(
                wanted + (self.button.sizeHint().width() + 12 if remedy else 0), stage.width() - 20
            )
            self.setGeometry(
                (stage.width() - width) // 2, self.top, width, self.heightForWidth(width)
            )
            self.raise_()


def _in_original_units(frame: Frame | None) -> str:
    """A standardised linear model's weights, as they apply to the plane's own coordinates."""
    if frame is None or not frame.problem.standardised:
        return ""
    model = frame.step.member
    if np.ndim(getattr(model, "coef", 0)) != 1 or len(model.coef) != frame.data.features:
        return ""
    return frame.say(
        N_("in the data's own units, w = {w} and b = {b}"), w=model.coef, b=model.intercept
    )


class Stage(Sheet):
    def __init__(
        self, session: Session, plane: PlaneCanvas, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__()
        self._session, self.plane = session, plane
        self.notice, self.board = Notice(self), Board()
        self.panes = Panes(session, plane, self.board)
        self.hint, self.readout = Line(), Line()
        self._alert = self._news = ""
        self._news_timer = QTimer(self, singleShot=True, interval=2500)
        self._news_timer.timeout.connect(self._drop_news)
        self._scored: Frame | None = None
        self._scoring: Job[None] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._score_on)
        self._tools = tools = [button(actions[name], named=True) for name in TOOLS]
        self.setMinimumWidth(360)
        self._others = others = [
            button(actions[name]) for name in ("undo", "redo", "clear", "fit", "table", "pin")
        ]
        self.setLayout(
            column(
                row(*tools, None, *others, spacing=0, margins=(8, 6, 4, 2)),
                row(self.hint, margins=(14, 0, 8, 0)),
                self.panes,
                row(self.readout, margins=(12, 0, 12, 2)),
                spacing=0,
            )
        )
        self.board.hide()
        self.board.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        session.edited.connect(self._forget_alert)

    def resizeEvent(self, event: QResizeEvent) -> None:
        style = Qt.ToolButtonStyle
        for tool in self._tools:
            tool.setToolButtonStyle(
                style.ToolButtonTextBesideIcon
                if self.width() >= _ROOMY
                else style.ToolButtonIconOnly
            )

    def alert(self, text: str) -> None:
        """Shown until it is dismissed or the next edit."""
        self._alert = text
        flag(self.notice, "calm", False)
        self.notice.say(text, (_("Dismiss"), self.dismiss))

    def inform(self, text: str) -> None:
        """Good news, which goes away by itself."""
        self._news = text
        self._news_timer.start()
        self._advise(self._scored)

    def _drop_news(self) -> None:
        self._news = ""
        self._advise(self._scored)

    def _forget_alert(self) -> None:
        self._news = ""
        if self._session.training.failure is None or isinstance(
            self._session.training.failure, InputError
        ):
            self._alert = ""

    def dismiss(self) -> None:
        self._alert = ""
        self.notice.hide()

    def refresh(self, frame: Frame | None, shown: Composition, view: str) -> None:
        problem, plane = self._session.training.problem, self.plane
        on_plane = problem.on_plane and not shown.stage
        if on_plane == plane.isHidden():
            coming, going = (plane, self.board) if on_plane else (self.board, plane)
            coming.show()
            if going.hasFocus():  # or the keys that step the run would go to some control
                coming.setFocus()
            going.hide()
            for tool in self._tools:
                tool.setVisible(on_plane)
            if layout := self.layout():
                layout.activate()
        for other in self._others[2:]:
            other.setVisible(problem.task != "demonstration")
        self.panes.arrange()
        if on_plane:
            plane.refresh(frame, shown)
        self.board.present(shown.stage)
        self.panes.refresh(shown.look, view)
        self._advise(frame)
        hint = _(plane.tool.hint_for(problem.points)) if on_plane else ""
        omissions = "  ·  ".join(problem.omissions)
        self.hint.say(hint * self.notice.isHidden(), omissions)
        self.hint.setVisible(bool(hint or omissions))
        self.readout.say(plane.readout(frame, "  →  ") or _in_original_units(frame))
        if frame is not self._scored:
            self._scored, self._scoring = frame, self._score(frame) if frame else None
            self._timer.stop()
            if frame and len(problem.points) <= CHUNK:
                self._score_on(patience=1.0)
            else:
                self.readout.say(aside="")
                self._timer.start(_REST)

    def _advise(self, frame: Frame | None) -> None:
        session = self._session
        failure, state = session.training.failure, session.state
        self.notice.top = _NOTICE_TOP + _PANE_HEADING * bool(state.others)
        flag(self.notice, "calm", bool(self._news and not self._alert))
        if self._alert:
            self.alert(self._alert)
        elif self._news:
            self.notice.say(self._news)
        elif isinstance(failure, TooManyPoints):
            self.notice.say(
                str(failure),
                (_("Train on a sample"), lambda: session.edit(state.but(sampled=True))),
            )
        elif isinstance(failure, InputError):
            self.notice.say(str(failure))
        elif frame and frame.step.phase.blames_scale and not state.standardise:
            remedy = _("Standardise"), lambda: session.edit(state.but(standardise=True))
            self.notice.say(_("Training stopped short because of the features' scale."), remedy)
        elif frame and frame.step.kind == "diverged":
            said = frame.step.explain(frame.problem.names)
            self.notice.say(said.reason or said.sentence)
        else:
            self.notice.say("")

    def _score(self, frame: Frame) -> Job[None]:
        """Of the member if it tells some classes from others, else of the whole model."""
        problem, parts = frame.problem, []
        in_a_fold = frame.training.learner.holds_out and frame.step.kind not in TERMINAL
        scored = problem.targets and frame.model is not None and not in_a_fold
        groups = frame.data.groups if scored else ()
        model = frame.step.member if groups else frame.step.model
        for part in Part if scored else ():
            rows = problem.rows_of(part) if part else problem.rows
            if (error := (yield from problem.error(model, rows, groups))) is not None:
                parts.append(frame.say(_ERRORS[part][problem.regression], error=error))
        if problem.sampled:
            parts.insert(0, _("sample of {count}").format(count=number(len(problem.rows))))
        self.readout.say(aside="  ·  ".join(parts))

    def _score_on(self, patience: float = 0.004) -> None:
        deadline = perf_counter() + patience
        for _chunk in self._scoring or ():
            if perf_counter() > deadline:
                self._timer.start(0)
                return
