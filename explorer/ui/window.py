"""The main window: it lays out the panels, lists the commands, and is what scripts drive."""

import traceback
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QDialog, QMainWindow

from algorithms import Step
from algorithms.core import i18n
from algorithms.core.i18n import _
from explorer.document.state import State
from explorer.examples import Example
from explorer.ui import commands, preferences, theme
from explorer.ui.appearance import Appearance
from explorer.ui.data_panel import DataPanel
from explorer.ui.dialogs import went_wrong
from explorer.ui.drawer import Drawer
from explorer.ui.drawing import formula
from explorer.ui.examples_menu import ExamplesMenu
from explorer.ui.explanation import ExplanationPanel
from explorer.ui.exporter import Exporter
from explorer.ui.keeper import Keeper, Then
from explorer.ui.layout import Desk
from explorer.ui.learner_panel import LearnerPanel
from explorer.ui.linked import LinkedPanel
from explorer.ui.menus import enable, menus
from explorer.ui.opener import Opener
from explorer.ui.plane import PlaneCanvas
from explorer.ui.player import Player
from explorer.ui.presenter import Presenter
from explorer.ui.projector import Projector
from explorer.ui.session import Session
from explorer.ui.stage import Stage
from explorer.ui.tools import TOOLS
from explorer.ui.transport import Transport
from explorer.ui.workshop import Workshop

if TYPE_CHECKING:
    from explorer.ui.teaching.running import Runner
    from explorer.ui.teaching.teacher import Teacher


class Window(QMainWindow):
    closed = Signal()
    language_chosen = Signal(str)
    successor: "Window | None" = None
    """The window that took over when the language was changed."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self._leaving = False
        self.appearance = Appearance(self)
        self.projector, self.drawer = Projector(self), Drawer(self)
        self.session = Session(state, self)
        self.player = Player(self.session)
        self.plane = PlaneCanvas(self.session)
        self.commands = commands.install(self, menus(self))
        self.examples = ExamplesMenu(self, self.open_example)
        self.menuBar().insertMenu(self.menuBar().actions()[-1], self.examples)
        self.commands[f"language {i18n.language()}"].setChecked(True)
        self.commands[self.appearance.name].setChecked(True)
        self.learner_panel, self.data_panel = (
            LearnerPanel(self.session),
            DataPanel(self.session, self.commands["open"]),
        )
        self.stage = Stage(self.session, self.plane, self.commands)
        self.explanation, self.linked = ExplanationPanel(), LinkedPanel(self.commands["enlarge"])
        self.transport = Transport(self.session, self.player, self.commands)
        self.presenter = Presenter(
            self.session,
            self.player,
            self.stage,
            self.explanation,
            self.linked,
            self.transport,
            self._log_and_report,
        )
        self.keeper = Keeper(self, self.session, self.presenter, self.stage)
        self.opener = Opener(self, self.session, self.stage, self.keeper)
        self.exporter = Exporter(
            self, self.session, self.player, self.presenter, self.stage, self.keeper
        )
        self.workshop = Workshop(self)
        self._lay_out()
        self.session.edited.connect(self.follow_document)
        self.presenter.presented.connect(
            lambda: self.commands["together"].setChecked(self.presenter.together)
        )
        self.presenter.presented.connect(self.session.housekeeper.postpone)
        self.session.failed.connect(self._log_and_report)
        self.opener.taught.connect(lambda path: self.teacher.open(path))
        self.keeper.complained.connect(self.desk.uncover)
        self.desk.vacated.connect(self.focus_stage)
        self.learner_panel.remarked.connect(self.stage.inform)
        self.plane.refused.connect(self.stage.alert)
        self.data_panel.class_chosen.connect(self.plane.choose_class)
        self.appearance.changed.connect(self._follow_theme)
        commands.paint_icons(self.commands)
        self.setWindowIcon(theme.icon("app"))
        self.session.train()
        self.follow_document()
        self.plane.setFocus()

    @property
    def steps(self) -> list[Step]:
        """The training's steps so far."""
        return self.session.training.timeline.steps

    @cached_property
    def teacher(self) -> "Teacher":
        from explorer.ui.teaching.teacher import Teacher

        return Teacher(self)

    @cached_property
    def runner(self) -> "Runner":
        from explorer.ui.teaching.running import Runner

        return Runner(self)

    def focus_stage(self) -> None:
        (self.stage.board if self.plane.isHidden() else self.plane).setFocus()

    def finish(self) -> None:
        """Train to the end, and return with the last step painted."""
        self.seek(-1)

    def seek(self, index: int) -> None:
        """Return with that step painted. A negative index counts from the end."""
        self.start_typesetting()
        self.session.train_to(index if index >= 0 else None)
        self.player.jump(index if index >= 0 else len(self.steps) + index, secondary=False)
        self.presenter.flush()

    def move_point(self, index: int, x: float, y: float) -> None:
        """What dragging a point does."""
        self.plane.change(self.plane.points.moved([index], [(x, y)]))

    def open_example(self, example: Example) -> None:
        """It ends a lesson, and asks before it replaces unsaved data."""

        def load() -> None:
            self.teacher.close_lesson()
            self.keeper.borrow(example.state(self.session.state), example.viewing, lent=False)
            self.focus_stage()

        if example.data is None:
            self.teacher.close_lesson()
            self.session.edit(example.state(self.session.state))
            self.presenter.look_as(example.viewing)
        else:
            self.keeper.guard(load)

    def start_typesetting(self) -> None:
        if not self.explanation.underline:
            commands.late("glossary.links", "link_terms", self)()
        if formula.enable():
            self.explanation.update()
            self.learner_panel.update()
            self.presenter.request()

    def _log_and_report(self, failure: Exception) -> None:
        traceback.print_exception(failure)
        self.report(failure)

    def report(self, failure: BaseException) -> None:
        """Say that something unexpected happened. The document is untouched by it."""
        if self.workshop.explain(failure):
            return
        self.player.pause()
        self.stage.alert(went_wrong(failure))

    def _lay_out(self) -> None:
        self.desk = Desk(
            [self.learner_panel, self.data_panel],
            self.stage,
            [self.explanation, self.linked],
            self.transport,
        )
        self.sidebar, self.splitter = self.desk.sidebar, self.desk.splitter
        self.setCentralWidget(self.desk)
        room = self.screen().availableGeometry()
        self.resize(min(1400, room.width()), min(900, room.height() - 30))
        self.restoreGeometry(preferences.fetch("geometry", QByteArray))
        self.drawer.recall()

    def remember_layout(self) -> None:
        if not self.projector.on:
            preferences.store("geometry", self.saveGeometry())
        self.desk.remember()
        self.drawer.remember()

    def pin(self) -> None:
        self.session.edit(self.session.state.pinned())
        self.stage.inform(_("Pinned. Now choose another learner, or change a parameter."))

    def unpin(self) -> None:
        self.session.edit(self.session.state.but(others=(), slot=0))

    def link_steps(self) -> None:
        self.presenter.together = self.commands["together"].isChecked()
        self.presenter.request()

    def paste(self) -> None:
        if given := QGuiApplication.clipboard().mimeData():
            self.opener.receive(given)

    def choose_language(self, code: str) -> None:
        self.commands[f"language {i18n.language()}"].setChecked(True)  # until it has happened
        self.language_chosen.emit(code)

    def use_tool(self, name: str) -> None:
        self.plane.tool = TOOLS[name]
        self.plane.select([])

    def use_class(self, label: int) -> None:
        self.data_panel.chips.button(label).click()

    def fit(self) -> None:
        self.linked.board.forget_zoom()
        self.plane.fit()

    def enlarge(self) -> None:
        self.desk.enlarge(self.commands["enlarge"].isChecked())

    def use_theme(self, chosen: theme.Theme | None) -> None:
        self.appearance.use(chosen)

    def _follow_theme(self) -> None:
        commands.paint_icons(self.commands)
        self.data_panel.refresh()
        self.presenter.request()

    def follow_document(self) -> None:
        self.learner_panel.refresh()
        self.data_panel.refresh()
        enable(self.commands, self.session)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and commands.give_way(
            event, self.focusWidget(), covered="over" in self.desk.activities
        ):
            event.accept()
            return True
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.receive(event.mimeData())

    def guard(self, then: Then) -> None:
        """Do something that gives up the window's lecture and its work, once both are settled."""
        self.teacher.guard(lambda: self.keeper.guard(then))

    def close(self) -> bool:
        """At once. Only the user's own ways of closing ask about unsaved work."""
        self._leaving = True
        return super().close()

    def closeEvent(self, event: QCloseEvent) -> None:
        lecturing = "teacher" in vars(self) and self.teacher.unsaved
        if (lecturing or self.keeper.at_risk) and not self._leaving:
            event.ignore()
            self.guard(self.close)
            return
        self.remember_layout()
        for panel in list(self.desk.activities.values()):
            self.desk.dismiss(panel)
        self.keeper.autosave.discard()
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        for timer in self.findChildren(QTimer):
            timer.stop()
        self.session.close()
        self.closed.emit()
