"""A seeded user who does anything in any order.

``ML_EXPLORER_RANDOM_ACTIONS`` lengthens the run, and ``ML_EXPLORER_RANDOM_SEED`` varies it.
"""

import gc
import os
import random
from time import perf_counter

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QTimer
from PySide6.QtWidgets import QApplication, QPushButton, QSlider

import explorer
from algorithms import DEMONSTRATIONS, LEARNERS, InputError
from algorithms.core import i18n
from algorithms.core.learner import Inner
from algorithms.core.parameters import Choice, Flag, Number
from explorer.document.built_in import DATA_SETS
from explorer.document.dataset import Part
from explorer.document.generators import SHAPES, Recipe
from explorer.document.state import for_classroom
from explorer.document.training import Training
from explorer.examples import examples
from explorer.files import documents
from explorer.files.jobs import finished
from explorer.resources import use_language
from explorer.ui.export.saving import Span, export
from explorer.ui.export.studio import SUBJECTS
from explorer.ui.table.model import typed_in
from explorer.ui.tools import TOOLS
from explorer.ui.widgets import Menu
from tests.explorer.test_every_view import check
from tests.explorer.user import LEFT, RIGHT, User

ACTIONS = int(os.environ.get("ML_EXPLORER_RANDOM_ACTIONS", "100"))
SEED = int(os.environ.get("ML_EXPLORER_RANDOM_SEED", "0"))
KEYS = "Right Right Left Home End Space Ctrl+Z Ctrl+Y F X T Del Esc Shift+Up N 1 2 5".split()  # noqa: SIM905
_BRIEF = {"max_iter": 25, "n_estimators": 12}


def any_value(parameter, dice):
    if isinstance(parameter, Choice):
        return dice.choice(list(parameter.options))
    if isinstance(parameter, Number):
        least = (1 if parameter.whole else 1e-9) if parameter.positive else parameter.low
        return dice.choice(
            [*parameter.special, *(parameter.usual or ()), least, min(parameter.high, 1e9)]
        )
    if isinstance(parameter, Inner):
        return for_classroom(dice.choice(list(LEARNERS.values())))
    return dice.random() < 0.5 if isinstance(parameter, Flag) else None


class Wanderer(User):
    """Never waits long for training, so that much happens while it goes on."""

    def __init__(self, window, dice, folder):
        super().__init__(window)
        self.dice, self.folder = dice, folder

    def settle(self):
        session, deadline = self.window.session, perf_counter() + 0.03
        while not session.done and perf_counter() < deadline:
            session.train()
        self.window.player.settle()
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
        self.hover(place(), canvas)

    def do_scroll(self):
        canvas, place = self.somewhere()
        self.scroll(place(), self.dice.choice([-40, -2, 2, 2, 40]), canvas)

    def do_keys(self):
        self.window.focus_stage()
        self.keys(*self.dice.choices([*KEYS, *(tool.key for tool in TOOLS.values())], k=2))

    def do_select_or_clear(self):
        self.window.commands["clear" if self.dice.random() < 0.1 else "all"].trigger()

    def do_learner(self):
        self.window.learner_panel.pick(self.dice.choice([*LEARNERS, *DEMONSTRATIONS]))

    def do_parameter(self):
        name, parameter = self.dice.choice(list(self.learner.parameters().items()))
        brief = {k: v for k, v in _BRIEF.items() if k in self.learner.parameters()}
        try:
            learner = self.learner.replace(**{name: any_value(parameter, self.dice)} | brief)
        except InputError:
            return
        self.edit(self.state.but(learner=learner))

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
        self.load_example(self.dice.choice(list(examples())))

    def do_tab(self):
        if self.window.linked.views:
            self.window.linked.choose(self.dice.choice(self.window.linked.views))

    def do_control(self):
        names = list(self.window.linked.controls.widgets)
        widget = self.control(self.dice.choice(names)) if names else self.window.transport.level
        if isinstance(widget, QSlider):
            widget.setValue(self.dice.randint(0, widget.maximum()))
        elif isinstance(widget, QPushButton):
            widget.click()
        else:
            self.activate(widget)

    def activate(self, menu):
        if isinstance(menu, Menu) and menu.count() and menu.isVisible():
            menu.setCurrentIndex(index := self.dice.randrange(menu.count()))
            menu.activated.emit(index)

    def do_roles(self):
        roles = self.window.data_panel.roles
        self.activate(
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

    def do_stop(self):
        self.window.session.stop()

    def rarely_reopen(self):
        keeper, runs = self.window.keeper, self.state.runs
        keeper.save_to(self.folder / "work.mlexp")
        self._wait_for_jobs()
        self.window.opener.open(self.folder / "work.mlexp")
        self._wait_for_jobs()
        assert self.state.runs == runs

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

    def act(self):
        prefix = "rarely_" if self.dice.random() < 0.03 else "do_"
        names = [name for name in dir(type(self)) if name.startswith(prefix)]
        getattr(
            self, name := self.dice.choice([*names, *["do_tab", "do_scrub"] * (prefix == "do_")])
        )()
        self.settle()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return name

    def assert_as_a_fresh_run(self):
        """Of the document as it would be saved."""
        frame = self.window.presenter.frame
        if frame is None or frame.told.phase.interrupts or frame.index > 2000:
            return
        text = documents.dumps(self.state, self.window.presenter.viewing)
        fresh = Training(finished(documents.loads(text, "")).state)
        while fresh.timeline.last < frame.index and not fresh.timeline.done:
            fresh.advance(0.001)
        assert frame.training is self.window.session.training
        assert fresh.timeline.steps[frame.index].explain(fresh.problem.names) == frame.told.explain(
            frame.problem.names
        )

    def census(self):
        gc.collect()
        return (
            len(QApplication.allWidgets()),
            len(self.window.findChildren(QTimer)),
            len(gc.get_objects()),
        )


@pytest.fixture
def wanderer(qtbot, tmp_path):
    user = Wanderer(explorer.show(block=False), random.Random(SEED), tmp_path)
    user.window.resize(1366, 738)
    user.window.activateWindow()
    yield user
    user.window.close()
    user.window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    use_language("en")
    assert not QApplication.topLevelWidgets()


def test_nothing_a_user_does_breaks_the_window(wanderer):
    checked = None
    for turn in range(ACTIONS):
        name = wanderer.act()
        try:
            check(wanderer)
            if (frame := wanderer.window.presenter.frame) is not checked:
                wanderer.assert_as_a_fresh_run()
            checked = frame
        except AssertionError as failure:
            failure.add_note(f"after action {turn}, {name}, on {wanderer.learner}")
            raise
        if turn % 1000 == 999:
            widgets, timers, objects = wanderer.census()
            print(f"{turn + 1} actions: {widgets} widgets, {timers} timers, {objects} objects")
            assert (widgets < 1500, timers < 60) == (True, True)
