"""What the random user can do. Each ``do_`` and ``rarely_`` method is one action."""

from time import perf_counter

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QSlider,
    QWidget,
)

import explorer
from algorithms import (
    DEMONSTRATIONS,
    LEARNERS,
    InputError,
    LinearRegression,
    LogisticRegression,
    Perceptron,
)
from algorithms.core import i18n
from explorer.document.built_in import DATA_SETS
from explorer.document.dataset import Part
from explorer.document.generators import SHAPES, Recipe
from explorer.examples import examples
from explorer.files.jobs import finished
from explorer.teaching import library
from explorer.ui.export.saving import Span, export
from explorer.ui.export.studio import SUBJECTS
from explorer.ui.player import SPEEDS
from explorer.ui.table.model import typed_in
from explorer.ui.tools import TOOLS
from tests.algorithms.extremes import extremes, shortened
from tests.explorer.user import LEFT, RIGHT, User

TYPED = ["", "0", "1", "2", "-1", "0.5", "1e9", "1, 2", "1, 2; 3, 4", "?", "<b>{x}"]
COLUMNS = [["0", "1", "2.5", "-3", "1e6"], ["1", "2", "3", "?"], ["red", "绿", ""], ["yes", "no"]]
ENDLESS = [
    LinearRegression(solver="sgd", max_iter=10**9, tol=0),
    LogisticRegression(solver="sgd", max_iter=10**9, tol=0),
    Perceptron(max_iter=10**6),
]
KEYS = "Right Right Left Home End Space Ctrl+Z Ctrl+Y F X T Del Esc Shift+Up N 1 2 5".split()  # noqa: SIM905


class Wanderer(User):
    """Never waits long for training, so that much happens while it goes on."""

    def __init__(self, window, dice, folder):
        super().__init__(window)
        self.dice, self.folder = dice, folder

    def settle(self):
        session, deadline = self.window.session, perf_counter() + 0.03
        while not session.done and perf_counter() < deadline:
            session.train()
        QCoreApplication.processEvents()
        self.window.presenter.flush(patient=False)

    @property
    def state(self):
        return self.window.session.state

    def edit(self, state):
        self.window.session.edit(state)

    def somewhere(self):
        canvas = self.dice.choice([*self.canvases[:1], *self.canvases] or [self.plane])
        return canvas, lambda: canvas.view.at(
            self.dice.uniform(0.05, 0.95), self.dice.uniform(0.05, 0.95)
        )

    def do_click(self):
        canvas, place = self.somewhere()
        self.click(place(), self.dice.choice([LEFT, RIGHT]), canvas)

    def do_drag(self):
        canvas, place = self.somewhere()
        self.drag(place(), place(), canvas=canvas)

    def do_hover(self):
        canvas, place = self.somewhere()
        at = canvas.mapTo(self.window, canvas.position_of(*(xy := place())).toPoint())
        room = self.window.windowHandle().size()  # in full screen, the test's is too small
        if at.x() + 1 < room.width() and at.y() < room.height():
            self.hover(xy, canvas)

    def do_scroll(self):
        canvas, place = self.somewhere()
        self.scroll(place(), self.dice.choice([-40, -2, 2, 2, 40]), canvas)

    def do_keys(self):
        self.window.focus_stage()
        self.keys(*self.dice.choices([*KEYS, *(tool.key for tool in TOOLS.values())], k=2))

    def do_spray(self):
        self.window.commands["spray"].trigger()
        if self.plane.isVisible():
            places = [self.plane.view.at(self.dice.random(), self.dice.random()) for _ in "abc"]
            self.drag(*places, button=self.dice.choice([LEFT, RIGHT]))

    def do_command(self):
        names = [k for k in self.window.commands if not k.startswith(("quit", "language"))]
        self.window.commands[self.dice.choice(names)].trigger()

    def do_undo(self):
        self.window.commands[self.dice.choice(["undo", "undo", "redo"])].trigger()

    def do_play(self):
        """It goes on playing under the actions that follow."""
        self.window.player.pace(speed=self.dice.choice(SPEEDS))
        if not self.window.player.playing:
            self.window.commands["play"].trigger()

    def do_learner(self):
        self.window.learner_panel.pick(self.dice.choice([*LEARNERS, *DEMONSTRATIONS]))

    def do_parameter(self):
        name, parameter = self.dice.choice(list(self.learner.parameters().items()))
        values = [*extremes(parameter), *(getattr(parameter, "usual", None) or ())]
        try:
            learner = self.learner.replace(**{name: self.dice.choice(values)})
        except InputError:
            return
        self.edit(self.state.but(learner=shortened(learner, max_iter=25, n_estimators=12)))

    def do_data(self):
        dice = self.dice
        recipe = Recipe(
            shape=dice.choice(list(SHAPES)),
            size=dice.choice([2, 12, 60]),
            classes=dice.choice([2, 3]),
        )
        self.edit(
            self.state.with_source(dice.choice([recipe, dice.choice(list(DATA_SETS.values()))]))
        )

    def do_example(self):
        self.window.open_example(self.dice.choice(list(examples().values())))

    def do_tab(self):
        if self.window.linked.views:
            self.window.linked.choose(self.dice.choice(self.window.linked.views))

    def do_control(self):
        self.work_one_of(self.window.linked.controls)

    def do_any_widget(self):
        self.work_one_of(self.window)

    def do_activity(self):
        """Takes part in the lesson, quiz, lecture or exercise that is open, or opens one."""
        if not self.window.desk.activities:
            self.dice.choice([self.rarely_lesson, self.rarely_practise])()
        for _turn in range(3):
            if panels := list(self.window.desk.activities.values()):
                self.work_one_of(self.dice.choice(panels))
                self.settle()
                self.answer_dialogs()

    def work_one_of(self, panel):
        kinds = QAbstractButton | QComboBox | QSlider | QLineEdit
        widgets = [
            widget
            for widget in panel.findChildren(QWidget)
            if isinstance(widget, kinds) and widget.isVisible() and widget.isEnabled()
            if not (hasattr(widget, "menu") and widget.menu())  # it would wait for a choice
        ]
        if widgets:
            self.work(self.dice.choice(widgets))

    def work(self, widget):
        if isinstance(widget, QSlider):
            widget.setValue(self.dice.randint(widget.minimum(), widget.maximum()))
        elif isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, QLineEdit):
            widget.selectAll()
            QTest.keyClicks(widget, self.dice.choice(TYPED))
            QTest.keyClick(widget, Qt.Key.Key_Return)
        elif widget.count() and widget.isVisible():
            widget.setCurrentIndex(index := self.dice.randrange(widget.count()))
            widget.activated.emit(index)

    def answer_dialogs(self):
        """It chooses no file, so that nothing is written outside its folder."""
        for turn in range(12):
            deadline = perf_counter() + 2
            while hasattr(self.dialog, "bar") and perf_counter() < deadline:
                QTest.qWait(5)
            if not (dialog := self.dialog):
                self._wait_for_jobs()
                return
            if isinstance(dialog, QFileDialog) or hasattr(dialog, "bar") or turn > 3:
                dialog.reject()
            elif self.dice.random() < 0.4 or not hasattr(dialog, "ok"):
                self.work_one_of(dialog)
            else:
                [*filter(QWidget.isVisible, dialog.buttons.buttons())][-1].click()
            QCoreApplication.processEvents()

    def do_roles(self):
        roles = self.window.data_panel.roles
        self.work(
            self.dice.choice([roles.target, roles.scope, roles.scope, roles.across, roles.up])
        )

    def do_cell(self):
        dataset, dice = self.state.dataset, self.dice
        row, column = dice.randint(0, len(dataset)), dice.randrange(len(dataset.columns))
        try:
            dataset = typed_in(dataset, row, column, [[dice.choice(["?", "0", "2.5", "<b>{x}"])]])
        except InputError:
            return
        self.edit(self.state.with_edited(dataset.with_part([row], dice.choice(list(Part)))))

    def do_scrub(self):
        self.window.player.jump(self.dice.randrange(len(self.window.player.timeline.steps) + 1))

    def do_hold_out(self):
        shares = self.dice.choices([0, 0, 0.3, 0.9], k=2)
        self.edit(
            self.state.but(standardise=self.dice.random() < 0.5, points=self.points.split(*shares))
        )

    def do_compare(self):
        if self.state.others and self.dice.random() < 0.4:
            self.window.session.activate(self.dice.randrange(len(self.state.runs)))
        else:
            self.window.commands[
                self.dice.choice(["pin", "pin", "unpin", "unpin", "together"])
            ].trigger()

    def do_long_run(self):
        """It goes on training under the actions that follow."""
        self.edit(self.state.but(learner=self.dice.choice(ENDLESS)))

    def do_stop(self):
        self.window.session.stop()

    def rarely_lesson(self):
        self.window.opener.open(self.dice.choice(library.shipped()))
        self.answer_dialogs()
        self.window.teacher.turn(self.dice.randrange(3))

    def rarely_practise(self):
        names = ["predict", "predict", "set homework", "check homework", "capture"]
        self.window.commands[self.dice.choice(names)].trigger()

    def rarely_import(self):
        """A small messy table, from a file or the clipboard."""
        dice = self.dice
        columns, separator = dice.choices(COLUMNS, k=dice.randint(1, 5)), dice.choice(",;\t")
        rows = [[dice.choice(cells) for cells in columns] for _ in range(dice.choice([1, 4, 30]))]
        text = "\n".join(map(separator.join, ["abcde"[: len(columns)], *rows]))
        if dice.random() < 0.5:
            (path := self.folder / "table.csv").write_text(text, dice.choice(["utf-8", "utf-16"]))
            self.window.opener.open(path)
        else:
            QGuiApplication.clipboard().setText(text)
            self.window.commands["paste"].trigger()

    def rarely_reopen(self):
        keeper, runs = self.window.keeper, self.state.runs
        keeper.save_to(self.folder / "work.mlexp")
        self._wait_for_jobs()
        self.window.opener.open(self.folder / "work.mlexp")
        self._wait_for_jobs()
        back = [self.state, *self.window.session.document.past[:1]]  # homework may set its tree
        assert runs in [state.runs for state in back], f"{runs} came back as {self.state.runs}"

    def rarely_export(self):
        if self.window.steps and not self.window.presenter.composition.pending:
            shot = self.window.exporter._shot(self.dice.choice(list(SUBJECTS)))._replace(
                size=(400, 300)
            )
            path = self.folder / (
                "out" + self.dice.choice([".png", ".svg", ".pdf", ".gif", ".html"])
            )
            finished(export(path, shot, Span(most=2)))
            assert path.stat().st_size

    def rarely_change_window(self):
        """By another language, or by closing in the middle of whatever goes on."""
        old = self.window
        if self.dice.random() < 0.5:
            old.choose_language("zh" if i18n.language() == "en" else "en")
        if old.isVisible():
            old.close()
        self.window = old.successor or explorer.show(block=False)
        self.plane = self.window.plane
        self.window.resize(1366, 738)
        self.window.activateWindow()
        old.deleteLater()

    def choose_action(self):
        """A run that plays is likely to be interrupted by the less usual ones."""
        rare = self.dice.random() < (0.12 if self.window.player.playing else 0.05)
        names = [k for k in dir(type(self)) if k.startswith("rarely_" if rare else "do_")]
        return self.dice.choice(names + ["do_tab", "do_scrub", "do_play"] * (not rare))

    def act(self, name):
        getattr(self, name)()
        self.answer_dialogs()
        self.settle()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
