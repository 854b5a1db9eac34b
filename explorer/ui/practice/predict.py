"""Predict the step: the panel that asks, takes the answer, and shows the working."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QLineEdit, QPushButton

from algorithms import LEARNERS, InputError
from algorithms.core.i18n import N_, _
from algorithms.core.punctuation import series
from algorithms.core.wording import number
from explorer.document.built_in import DATA_SETS
from explorer.document.generators import SHAPES, Recipe
from explorer.document.training import Training
from explorer.scenes.composition import offered
from explorer.teaching.practice.exercise import Exercise, Tally, topics, topics_for, trying, unveil
from explorer.teaching.practice.questions import Question, Topic
from explorer.teaching.practice.view import Asking
from explorer.ui import tools
from explorer.ui.practice.activity import Activity, paragraph, paragraphs, text_box
from explorer.ui.widgets import Item, Menu, label, push, row, rule

if TYPE_CHECKING:
    from explorer.ui.window import Window

_MOST_BUTTONS = 8


def _hint(question: Question) -> str:
    if question.points and question.points.many:
        return N_("Click points or rows to pick them, or drag a box. Click again to drop one.")
    if question.points:
        return N_("Click the point, or its row in the table.")
    if question.numbers and question.numbers.reach:
        return N_("Click the place on the plane, or type it.")
    return N_("Answer on the left. Hover over a row of the table to find its point.")


class PredictPanel(Activity):
    def __init__(self, window: "Window") -> None:
        super().__init__(window, _("Predict the step"))
        self.tally = Tally()
        self.exercise: Exercise | None = None
        self._topic: Topic | None = None
        self._training: Training | None = None
        self.topics = Menu(_("Topic"))
        self.topics.activated.connect(lambda: self._choose(topics()[self.topics.value]))
        shapes = {
            name: Recipe(shape=name) for name, shape in SHAPES.items() if shape.task != "regression"
        }
        self.data = self.data_menu({**shapes, **DATA_SETS})
        self.head.addWidget(self.topics)
        self.head.addWidget(self.data)
        self.score, self.complaint = label(role="note"), paragraph(role="error")
        self.reveal = push(_("Show me"), self._give_up, "quiet")
        self.go = push(_("Check"), self._go_on, "primary")
        self.foot.addWidget(self.complaint)
        self.foot.addLayout(row(self.score, None, self.reveal, self.go))
        self.entries: list[QLineEdit] = []
        self.buttons: dict[object, QPushButton] = {}
        self.menu: Menu | None = None
        self.picked = paragraph()
        self.session.advanced.connect(self.follow)
        window.desk.entered.connect(self.go.click)
        self.follow()

    def _closed(self) -> None:
        self.session.advanced.disconnect(self.follow)
        super()._closed()

    def follow(self) -> None:
        training = self.session.training
        if not self.session.done:
            if self._training is not None or not self.scroller.widget():
                self._training = self.exercise = None
                self._say(_("Training…"))
            unveil(training, 0)
            self.curtain(lambda _frame: [])
        elif training is not self._training:
            self._training = training
            self._start()
        elif self.exercise and self.exercise.question:
            self._show(self.exercise, self.exercise.question)  # the window has freed its tools

    def _choose(self, topic: Topic) -> None:
        self._topic, state = topic, self.session.state
        unveil(self.session.training)
        if topic in topics_for(self.session.training) and not state.others:
            self._start()
        else:
            self.session.edit(trying(state, topic))

    def _start(self) -> None:
        training, state = self.session.training, self.session.state
        unveil(training)
        own, self.exercise = topics_for(training), None
        if self._topic not in own:
            self._topic = next((topic for topic in own if topic.rank < 50), None)
        titles = {k: _(topic.title) for k, topic in enumerate(topics())}
        self.topics.offer(titles, topics().index(self._topic) if self._topic else None)
        self.data.setCurrentIndex(-1)
        self.topics.setVisible(self._topic is not None)
        if state.others:
            alone = push(_("Keep only this run"), self.main.unpin)
            self._say(_("The other runs on show would give the answers away."), alone)
        elif training.failure:
            self._say(str(training.failure), *self._offers())
        elif self._topic is None:
            said = _("{learner} has no questions of its own. These have:")
            self._say(said.format(learner=_(training.learner.title)), *self._offers(own))
        else:
            self.exercise = Exercise(training, self._topic, self.tally)
            self._ask()

    def _offers(self, own: list[Topic] | None = None) -> list[Item]:

        items: list[Item] = []
        for topic in topics():
            learner = (
                self.session.state.learner if topic in (own or ()) else LEARNERS[topic.learner]
            )
            items += [2, label(_(learner.title), "heading")]
            items.append(push(_(topic.title), partial(self._choose, topic), "next"))
        return items

    def _say(self, text: str, *items: Item) -> None:
        """For when there is no question."""
        self.curtain(None)
        self.fill(paragraph(text), *items)
        self._show_foot()

    def _show_foot(self) -> None:
        exercise, tally = self.exercise, self.tally
        said = _("{right} of {asked} right").format(right=tally.right, asked=tally.asked)
        self.score.setText(said * (tally.asked > 0))
        self.complaint.hide()
        self.reveal.setVisible(bool(exercise and exercise.open))
        self.go.setVisible(bool(exercise and exercise.question))
        self.go.setText(_("Check") if exercise and exercise.open else _("Next question"))

    def _ask(self) -> None:
        if (exercise := self.exercise) is None:
            return
        if (question := exercise.question) is None:
            self._finish(exercise)
            return
        self.picked = paragraph(role="note")
        count = label(_("Question {number}").format(number=exercise.count), "heading")
        asked = paragraph(question.frame.captioned(question.prompt), "title")
        self.fill(count, asked, paragraph(question.given), *self._inputs(question), self.picked)
        self._show(exercise, question)
        self._show_answer()
        (self.entries[0] if self.entries and question.options else self.main.plane).setFocus()

    def _finish(self, exercise: Exercise) -> None:
        again = [push(_("Start again"), self._start)] * (exercise.count > 0)
        if isinstance(source := self.session.state.source, Recipe):
            fresh = source.replace(random_state=(source.random_state + 1) % 2**32)
            state = self.session.state
            again.append(
                push(_("Try new data"), lambda: self.session.edit(state.with_source(fresh)))
            )
        said = (
            _("That was the last question of this run. Change the data or the topic for more.")
            if exercise.count
            else _("This run has no such step to ask about. Change the data or the topic.")
        )
        self._say(said, row(*again, None))
        self.main.player.jump(None, secondary=False)

    def _inputs(self, question: Question) -> list[Item]:
        items: list[Item] = []
        self.entries, self.buttons, self.menu = [], {}, None
        if question.options and len(question.options.titles) > _MOST_BUTTONS:
            self.menu = menu = Menu(question.prompt)
            menu.activated.connect(lambda: self._take_choice(menu.value))
            items.append(menu)
        elif question.options:
            for choice, title in question.options.titles.items():
                self.buttons[choice] = button = push(
                    title, partial(self._take_choice, choice), "option"
                )
                button.setCheckable(True)
                button.setMinimumWidth(1)
                items.append(button)
        for quantity in question.numbers.quantities if question.numbers else ():
            self.entries.append(entry := text_box(quantity.title))
            entry.setFixedWidth(130)
            entry.textEdited.connect(self._take_text)
            entry.returnPressed.connect(self._go_on)
            items.append(row(paragraph(quantity.title), entry))
        return items

    def _show(self, exercise: Exercise, question: Question) -> None:
        """Bring the rest of the window to the question, or to its answer."""
        view, player = Asking(exercise, question, self._show_answer), self.main.player
        alone = exercise.open or question.sweep
        hint = _hint(question) if exercise.open else N_("Step back to see how it got here.")
        self.curtain(
            lambda frame: [view, *([] if alone else offered(frame))],
            tools.Tool("", "", hint, self._press),
        )
        self.main.plane.deselect()
        player.seek(None, secondary=False, ease=not exercise.open)
        player.reset_secondary()
        player.drive_secondary(question.sweep is not None)
        self._show_foot()

    def _press(self, plane: tools.Plane, press: tools.Press) -> tools.Drag:
        """The plane's tool while a question is on show."""
        exercise = self.exercise
        if not (exercise and exercise.open and (question := exercise.question)):
            return
        if question.numbers and question.numbers.reach:
            at: np.ndarray | None = press.at
            while at is not None:
                exercise.answer.place = question.frame.own(tools.tidy(plane, at))[0]
                self._show_answer()
                at = yield
        elif question.points and question.table:
            rows = question.table.rows
            own = question.frame.problem.rows[rows]
            if (row := tools.nearest(plane, press.at)) is not None:
                here = (plane.points.xy[own] == plane.points.xy[row]).all(axis=1)
                exercise.pick(rows[here].tolist())
            elif question.points.many:
                yield from tools.select(plane, press._replace(extend=False))
                exercise.pick(rows[np.isin(own, plane.selection)].tolist(), add=True)
                plane.selection = plane.selection[:0]
            self._show_answer()

    def _take_choice(self, choice: object) -> None:
        if self.exercise:
            self.exercise.answer.choice = choice
            self._show_answer()

    def _take_text(self) -> None:
        if self.exercise:
            answer = self.exercise.answer
            answer.texts, answer.place = {k: e.text() for k, e in enumerate(self.entries)}, None
            self._show_answer()

    def _show_answer(self) -> None:
        exercise = self.exercise
        if not (exercise and exercise.open and (question := exercise.question)):
            return
        answer = exercise.answer
        for choice, button in self.buttons.items():
            button.setChecked(choice == answer.choice)
        if self.menu and question.options:
            self.menu.offer(question.options.titles, answer.choice)
        for entry, value in zip(
            self.entries, () if answer.place is None else answer.place, strict=False
        ):
            entry.setText(number(value))
        rows = series(str(question.frame.problem.names.row(k)) for k in sorted(answer.rows)[:60])
        self.picked.setText(_("Picked: {rows}").format(rows=rows) * bool(rows))
        self.complaint.hide()
        self.main.presenter.request()

    def _give_up(self) -> None:
        if self.exercise:
            self.exercise.give_up()
            self._tell(self.exercise, shown=True)

    def _go_on(self) -> None:
        if (exercise := self.exercise) is None:
            return
        if not exercise.open:
            exercise.advance()
            self._ask()
            return
        try:
            exercise.check()
        except InputError as problem:
            self.complaint.setText(str(problem))
            self.complaint.show()
        else:
            self._tell(exercise)

    def _tell(self, exercise: Exercise, shown: bool = False) -> None:
        if (question := exercise.question) and (verdict := exercise.verdict):
            outcome = (
                paragraph(_("✓ Right"), "right")
                if verdict.right
                else paragraph(_("✗ Not quite"), "wrong")
            )
            self.fill(
                label(_("Question {number}").format(number=exercise.count), "heading"),
                paragraph(question.frame.captioned(question.prompt), "title"),
                *[outcome] * (not shown),
                *paragraphs([verdict.text]),
                rule(),
                label(_("Worked answer"), "heading"),
                *paragraphs(question.worked),
            )
            self._show(exercise, question)
            self.go.setFocus()
