"""The learner: which one, what it optimises, and its parameters."""

from collections import ChainMap
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QWidget,
    QWidgetAction,
)

from algorithms import DEMONSTRATIONS, LEARNERS, Learner
from algorithms.core.i18n import _
from explorer.document.state import for_classroom, put_around
from explorer.ui import theme
from explorer.ui.drawing import formula
from explorer.ui.drawing.surface import Surface
from explorer.ui.editors.base import Vocabulary
from explorer.ui.editors.form import Form
from explorer.ui.session import Session
from explorer.ui.widgets import column, control, label, set_tip

_KIND = Qt.ItemDataRole.UserRole
_KINDS = ChainMap(LEARNERS, DEMONSTRATIONS)
_FORMULA_ROW = 42


class Catalogue(QMenu):
    """The learners by chapter, with a search field."""

    picked = Signal(str)
    opening = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.current = ""
        self.search = QLineEdit(placeholderText=_("Search learners"))
        self.list = QListWidget()
        self.list.setMouseTracking(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setFixedSize(260, 460)
        body, action = QWidget(), QWidgetAction(self)
        body.setLayout(column(self.search, self.list, margins=(4, 4, 4, 4)))
        action.setDefaultWidget(body)
        self.addAction(action)
        self.search.installEventFilter(self)
        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(lambda: self._pick(self.list.currentItem()))
        self.list.itemClicked.connect(self._pick)
        self.list.itemEntered.connect(self.list.setCurrentItem)
        self.aboutToShow.connect(self._open)

    def _open(self) -> None:
        self.opening.emit()
        self.search.clear()
        self._fill("")
        self.search.setFocus()

    def _fill(self, wanted: str) -> None:
        self.list.clear()
        chapter, ranks, words = None, {}, wanted.strip().casefold()
        for name, kind in sorted(_KINDS.items(), key=lambda entry: entry[1].chapter):
            title = _(kind.title) or kind.__name__
            if words not in f"{name} {title} {_(kind.chapter[1])}".casefold():
                continue
            if kind.chapter != chapter:
                chapter = kind.chapter
                text = "{title}" if chapter == Learner.chapter else _("Chapter {number}: {title}")
                heading = QListWidgetItem(
                    text.format(number=chapter[0], title=_(chapter[1])), self.list
                )
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setFont(theme.font(11, bold=True))
            QListWidgetItem("  " + title, self.list).setData(_KIND, name)
            spellings = name, title.casefold()
            close = (
                words in spellings,
                *(
                    any(test(s, words) for s in spellings)
                    for test in (str.startswith, str.__contains__)
                ),
            )
            ranks[self.list.count() - 1] = close if words else (name == self.current,)
        self.list.setCurrentRow(max(ranks, key=ranks.__getitem__, default=1))

    def _pick(self, item: QListWidgetItem | None) -> None:
        if item is not None and item.data(_KIND):
            self.close()
            self.picked.emit(item.data(_KIND))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down)
        ):
            QApplication.sendEvent(self.list, event)
            return True
        return False


class Objective(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        set_tip(self, _("What this learner optimises."))

    def present(self, latex: str) -> None:
        self.lines = [line for line in latex.split(r" \\ ") if line]
        self.setFixedHeight(_FORMULA_ROW + 24 * (len(self.lines) - 1) if self.lines else 0)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        top = 0
        with QPainter(self) as painter:
            surface = Surface.over(self, painter)
            for line, height in zip(self.lines, (_FORMULA_ROW, 24), strict=False):
                room = self.width() - 20, height - 4
                if stamp := formula.typeset(line, *room, surface.theme.ink):
                    x, y = (self.width() - stamp.width) / 2, top + (height - stamp.height) / 2
                    stamp.put(surface, x, y)
                top += height


class LearnerPanel(QWidget):
    remarked = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: Learner | None = None
        self._remembered: dict[type[Learner], Learner] = {}
        self.picker = control(QPushButton(), _("Learner"), "picker")
        self.catalogue = Catalogue(self)
        self.picker.setMenu(self.catalogue)
        self.catalogue.picked.connect(self.pick)
        self.objective, self.form = Objective(), Form()
        self.form.edited.connect(
            lambda learner, gesture: session.edit(session.state.but(learner=learner), gesture)
        )
        self.standardise = control(QCheckBox(_("Standardise the features")), _("Standardise"))
        set_tip(
            self.standardise,
            _("Train on features shifted to mean 0 and scaled to standard deviation 1."),
        )
        self.standardise.clicked.connect(lambda on: session.edit(session.state.but(standardise=on)))
        self.setLayout(
            column(
                label(_("Learner"), "heading"),
                self.picker,
                self.objective,
                self.form,
                self.standardise,
                spacing=4,
            )
        )

    def pick(self, name: str) -> None:
        """Parameters are as they were left, but picking a failing learner again resets them."""
        kind, session = _KINDS[name], self._session
        if session.training.failure and type(session.state.learner) is kind:
            self._remembered.pop(kind, None)
        learner = self._remembered.get(kind) or for_classroom(kind)
        if kind.around and type(session.state.learner) is not kind:
            learner = put_around(learner, session.state.learner)
        if learner != session.state.learner:
            compared = session.state.others
            session.edit(session.state.with_learner(learner))
            if compared and not session.state.others:
                self.remarked.emit(
                    _("The pinned runs were for another task. Undo brings them back.")
                )

    def list_methods(self, menu: QMenu) -> None:
        """The ways to train or judge the current learner."""
        menu.clear()
        learner = self._session.state.learner
        for name, kind in LEARNERS.items():
            if kind.around:
                action = menu.addAction(_(kind.title), partial(self.pick, name))
                action.setEnabled(learner.task in ("classification", "regression"))
        if learner.around:
            menu.addSeparator()
            plain = self._session.state.but(learner=learner.alone)
            menu.addAction(_("Back to the learner alone"), partial(self._session.edit, plain))

    def refresh(self) -> None:
        state = self._session.state
        self.standardise.setChecked(state.standardise)
        if (learner := state.learner) is not self._shown:
            kind, self._shown = type(learner), learner
            self._remembered[kind] = learner.without_data()
            self.picker.setText("  " + (_(learner.title) or type(learner).__name__))
            self.catalogue.current = LEARNERS.name_of(kind) or DEMONSTRATIONS.name_of(kind) or ""
            self.objective.present(learner.objective)
            self.standardise.setVisible(not learner.scale_free)
        problem = self._session.training.problem
        classes = (problem.points.classes and problem.points.classes.values) or ()
        self.form.present(learner, Vocabulary(tuple(problem.names.features), classes))
        starts = [
            step for step in self._session.training.timeline.steps[:2] if step.kind == "start"
        ]
        self.form.suggest(starts[-1].values if starts else {})
