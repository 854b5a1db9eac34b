"""Homework: one panel sets it and exports the sheets, and checks a student's working."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QTabBar, QWidget

from algorithms import InputError
from algorithms.core.i18n import _
from algorithms.core.parameters import Settings
from algorithms.core.wording import counted
from explorer.document.built_in import DATA_SETS
from explorer.document.state import State
from explorer.scenes.view import View
from explorer.teaching.homework import sheets
from explorer.teaching.homework.assignment import Solution, Terms, method_of, posed
from explorer.teaching.homework.checking import Check
from explorer.teaching.homework.conventions import task
from explorer.teaching.homework.generated import Shopping
from explorer.teaching.homework.view import Checking, Waiting
from explorer.teaching.practice.exercise import unveil
from explorer.ui import dialogs
from explorer.ui.editors.form import Form
from explorer.ui.practice.activity import Activity, paragraph, paragraphs, text_box
from explorer.ui.practice.node_form import NodeForm
from explorer.ui.widgets import Item, column, control, discard, label, push, row, rule

if TYPE_CHECKING:
    from explorer.ui.window import Window


class HomeworkPanel(Activity):
    def __init__(self, window: "Window", checking: bool) -> None:
        super().__init__(window, _("Homework on trees"))
        self.terms = Terms.suiting(self.session.state.learner)
        self.recipe, self.title = Shopping(), _("Homework: decision trees")
        self.check: Check | None = None
        self.form: NodeForm | None = None
        self._generating = self._editing = self._undoing = False
        self.tabs = control(QTabBar(drawBase=False, expanding=False), _("Homework on trees"))
        self.tabs.addTab(_("Set it"))
        self.tabs.addTab(_("Check my working"))
        self.tabs.setCurrentIndex(checking)
        self.tabs.currentChanged.connect(self._set_up)
        self.head.addWidget(self.tabs)
        self.feedback, self.actions_ = column(), row(None)
        self.foot.addLayout(self.feedback)
        self.foot.addLayout(self.actions_)
        self._set_up()

    def follow(self) -> None:
        document = self.session.document
        opened = self.main.keeper.path and not (document.past or document.future)
        if opened and not method_of(document.state.learner):
            self.main.desk.dismiss(
                self
            )  # or it would put a tree in the place of the file's learner
        elif not self._editing:
            self._generating, self._undoing = False, bool(self.session.document.future)
            self._set_up()
            self._undoing = False

    def _edit(self, state: State) -> None:
        self._editing = True
        try:
            self.session.edit(state, self)
        finally:
            self._editing = False

    def _report(self, *said: Item, actions: list[Item] | None = None) -> None:
        """Replace what the foot says, and perhaps its buttons."""
        for layout, items in ((self.feedback, said), (self.actions_, actions)):
            if items is None:
                continue
            while item := layout.takeAt(0):
                if widget := item.widget():
                    discard(widget)
            for new in items:
                if isinstance(new, QWidget):
                    layout.addWidget(new)
                else:
                    layout.addStretch()

    def _set_up(self) -> None:
        self.check = self.form = None
        self.summary, self.terms_form, self.recipe_form = paragraph(), Form(), Form()
        for form, settings in ((self.terms_form, self.terms), (self.recipe_form, self.recipe)):
            form.present(settings)
            form.edited.connect(self._adjust)
        self.recipe_form.setVisible(self._generating)
        opening = push(_("Open…"), self.main.commands["open"].trigger)
        editing = push(_("Edit"), self.main.commands["table"].trigger)
        generate = push(_("Generate"), self._generate)
        built_in = self.data_menu(
            {k: v for k, v in DATA_SETS.items() if v.task == "classification"}
        )
        items: list[Item] = [label(_("Table"), "heading")]
        items += [
            row(opening, editing, generate, None),
            built_in,
            self.recipe_form,
            self.summary,
            rule(),
        ]
        items += [label(_("Task"), "heading"), self.terms_form]
        if self.tabs.currentIndex():
            said = _(
                "Choose the table and the task on your sheet. Then enter your working a node at"
                " a time, and be shown the first mistake."
                " Leaves of one class are filled in for you."
            )
        else:
            self.heading = text_box(_("Title"), self.title)
            self.heading.textEdited.connect(lambda text: setattr(self, "title", text))
            items.append(row(label(_("Title")), self.heading))
            said = _(
                "You get two pages to print or hand out: the questions, and the worked answers."
            )
        self.fill(*items, paragraph(said, "note"))
        self._review()

    def _adjust(self, settings: Settings, _gesture: object = None) -> None:
        if isinstance(settings, Terms):
            self.terms = settings
            self.terms_form.present(settings)
        elif isinstance(settings, Shopping):
            self.recipe = settings
            self.recipe_form.present(settings)
            self._edit(self.session.state.with_table(settings.dataset()))
        self._review()

    def _generate(self) -> None:
        """The seed's table, and at each further click the next seed's."""
        seed = (self.recipe.random_state + self._generating) % 2**32
        self._generating = True
        self.recipe_form.show()
        self._adjust(self.recipe.replace(random_state=seed))

    def _conceal(self, view: View | None, step: int = 0) -> None:
        """With a ``view``, the run ends at ``step``, and the explanation is put away."""
        self.curtain((lambda _frame: [view]) if view else None)
        self.main.explanation.setVisible(view is None)
        if view:
            unveil(self.session.training, step)
        self.main.player.jump(None, secondary=False)

    def _closed(self) -> None:
        self.main.explanation.show()
        super()._closed()

    def _review(self) -> None:
        self._describe()
        self._conceal(Waiting() if self.tabs.currentIndex() else None)

    def _show_tree(self, solutions: list[Solution]) -> None:
        """Put one of the task's trees in the window, unless that would fight an undo."""
        state = self.session.state
        shown = next(
            (s for s in solutions if s.method == method_of(state.learner)), solutions[0]
        ).state
        same = (shown.learner, shown.dataset, shown.others) == (
            state.learner,
            state.dataset,
            state.others,
        )
        if not (same or self._undoing):
            self._edit(shown)

    def _describe(self) -> None:
        """Say what the table is, and offer what can be done with it."""

        state = self.session.state
        dataset, target = state.dataset, state.dataset.target
        about = [dataset.title, counted(len(dataset), "rows")]
        try:
            methods, places = self.terms.methods.split(), int(self.terms.places)
            solutions = [Solution(posed(state, method, self.terms), places) for method in methods]
            sizes = [(s.method, int(s.tree.is_cut.sum()), s.tree.n_leaves) for s in solutions]
        except InputError as problem:
            self.summary.setText(" · ".join(filter(None, about)))
            self._report(paragraph(str(problem), "error"), actions=[])
            return
        self._show_tree(solutions)
        root = solutions[0].working(0)
        names, numeric = root.listed(root.unused), root.listed([*filter(root.numeric, root.unused)])
        roles = _("Predict “{target}” from {features}.")
        roles = roles.format(target=target and target.name, features=names)
        cut = _(
            "Cut at thresholds: {features}. To change a column's type, click its name under Edit."
        )
        lines = [
            " · ".join(filter(None, about)),
            roles,
            cut.format(features=numeric) * bool(numeric),
        ]
        self.summary.setText("\n".join(filter(None, lines)))
        if self.tabs.currentIndex():
            starts = [
                push(
                    _("Start {method}").format(method=s.method), partial(self._begin, s), "primary"
                )
                for s in solutions
            ]
            self._report(actions=[None, *starts])
            return
        size = _("{method}. Splits to work out: {splits}; leaves: {leaves}.")
        said = [size.format(method=m, splits=splits, leaves=leaves) for m, splits, leaves in sizes]
        export = push(_("Export the sheets…"), partial(self._export, solutions), "primary")
        self._report(*paragraphs(said, "note"), actions=[None, export])

    def _export(self, solutions: list[Solution]) -> None:
        title = _("Export the sheets")

        def write(path: Path) -> None:
            said = _("Saved {questions} and {answers} in {folder}.").format(
                questions=path.name, answers=sheets.answers_path(path).name, folder=path.parent
            )
            job = sheets.save(path, self.title.strip() or _("Homework: decision trees"), solutions)
            dialogs.run(
                self.main,
                _("Exporting…"),
                job,
                lambda _none: self._report(paragraph(said, "right")),
                self.main.keeper.complain,
            )

        def chosen(path: Path) -> None:
            dialogs.unless_taken(self.main, title, sheets.answers_path(path), partial(write, path))

        dialogs.choose_file(self.main, title, "HTML (*.html)", chosen, _("homework") + ".html")

    def _begin(self, solution: Solution) -> None:
        self.check = Check(solution)
        self._ask(self.check)

    def _ask(self, check: Check) -> None:
        if check.solution.state is not self.session.state:
            self._edit(check.solution.state)
        self.session.train_to(None)
        said: list[Item] = [*paragraphs([check.note], "right")]
        back = push(_("Back to the task"), self._set_up, "quiet")
        if (work := check.work) is None:
            self.form = None
            self._conceal(None)
            tally = _("Nodes worked: {done}. Right first time: {right}.")
            tally = tally.format(done=check.done, right=check.done - check.corrected)
            self.fill(*said, paragraph(_("Your tree is complete."), "title"), paragraph(tally))
            self._report(actions=[back, None])
        else:
            self.form = form = NodeForm(check, work)
            view = Checking(work, form.choose)
            form.chosen.connect(lambda feature: setattr(view, "feature", feature))
            form.chosen.connect(self.main.presenter.request)
            form.entered.connect(self._submit)
            self._conceal(view, check.step)
            self.fill(*(said if check.note else paragraphs([task(check.solution)], "note")), form)
            self._report(actions=[back, None, push(_("Check"), self._submit, "primary")])
            form.begin()

    def _submit(self) -> None:
        if not (self.check and self.form):
            return
        try:
            mistake = self.check.submit(self.form.texts, self.form.choice)
        except InputError as problem:  # a tied choice can lead to a tree that is too large
            self._report(paragraph(str(problem), "error"))
            return
        if mistake is None:
            self._ask(self.check)
        else:
            self.form.point_at(mistake)
            QTimer.singleShot(
                0, self.form, partial(self.scroller.ensureWidgetVisible, self.form.said)
            )


def set_homework(window: "Window") -> None:
    HomeworkPanel(window, checking=False)


def check_homework(window: "Window") -> None:
    HomeworkPanel(window, checking=True)
