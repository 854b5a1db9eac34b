"""Where a student enters one node's scores and their choice."""

from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from algorithms.core.i18n import _, pgettext
from algorithms.core.punctuation import labelled
from explorer.teaching.homework.checking import IMPURITY, THRESHOLD, Check, Choice, Field, Mistake
from explorer.teaching.homework.working import Working
from explorer.ui.practice.activity import paragraph, text_box
from explorer.ui.widgets import Menu, column, flag, label


class NodeForm(QWidget):
    entered = Signal()
    chosen = Signal(object)
    """The feature to split on, if any."""

    def __init__(self, check: Check, work: Working) -> None:
        super().__init__()
        self.entries: dict[Field, QLineEdit] = {}
        self._choices, features = check.choices, check.features
        self.menu = Menu(_("What this node becomes"))
        self.menu.setPlaceholderText(_("What this node becomes…"))
        self.menu.setMinimumWidth(1)
        self.menu.offer(self._choices, None)
        self.menu.activated.connect(self._announce)
        places = dict(enumerate(work.titles))
        if any(map(work.numeric, features)):
            places = {THRESHOLD: pgettext("tree", "Threshold")} | places
        grid = QGridLayout()
        grid.setSpacing(4)
        if features:
            grid.addWidget(label(work.impurity.name), 0, 0)
            grid.addWidget(self._entry(IMPURITY, work.impurity.name), 0, 1)
            for across, title in enumerate(places.values(), 1):
                grid.addWidget(label(title, "heading"), 1, across)
        for down, feature in enumerate(features, 2):
            grid.addWidget(name := paragraph(work.name(feature)), down, 0)
            name.setMinimumWidth(64)
            for across, (place, title) in enumerate(places.items(), 1):
                if place != THRESHOLD or work.numeric(feature):
                    entry = self._entry((feature, place), labelled(work.name(feature), title))
                    grid.addWidget(entry, down, across)
        blanks = _("Decimals or fractions. A box left empty is not marked.") * bool(features)
        self.said, self.working = paragraph(role="wrong"), paragraph()
        self.setLayout(
            column(
                paragraph(work.title, "title"),
                grid,
                paragraph(blanks, "note"),
                self.menu,
                self.said,
                self.working,
                spacing=8,
            )
        )

    def _entry(self, field: Field, name: str) -> QLineEdit:
        self.entries[field] = entry = text_box(name)
        entry.setMinimumWidth(44)
        entry.returnPressed.connect(self.entered)
        return entry

    @property
    def texts(self) -> dict[Field, str]:
        return {field: entry.text() for field, entry in self.entries.items()}

    @property
    def choice(self) -> Choice | None:
        return self.menu.value if self.menu.currentIndex() >= 0 else None

    def begin(self) -> None:
        order = [*self.entries.values(), self.menu]
        for first, second in pairwise(order):
            self.setTabOrder(first, second)
        order[0].setFocus()

    def choose(self, feature: int) -> None:
        """As a click in the table's column does."""
        if (choice := Choice(False, feature)) in self._choices:
            self.menu.offer(self._choices, choice)
            self._announce()

    def _announce(self) -> None:
        choice = self.choice
        self.chosen.emit(choice.which if choice and not choice.leaf else None)

    def point_at(self, mistake: Mistake) -> None:
        self.said.setText(mistake.text)
        self.working.setText("\n".join(filter(None, mistake.working)))
        flag(self.said, "calm", not mistake.counts)
        for field, entry in self.entries.items():
            flag(entry, "wrong", field == mistake.field)
        if mistake.field is None:
            self.menu.setFocus()
        else:
            self.entries[mistake.field].setFocus()
            self.entries[mistake.field].selectAll()
