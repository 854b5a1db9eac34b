"""Shows how a file has been understood, before it is used."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QCheckBox, QWidget

from algorithms import InputError
from algorithms.core.i18n import _
from algorithms.core.punctuation import sentences
from algorithms.core.wording import counted
from explorer.document.dataset import Dataset
from explorer.files.choices import Ambiguous, Choices
from explorer.files.jobs import Job
from explorer.files.tables import Reading
from explorer.ui import dialogs
from explorer.ui.roles import RolePicker
from explorer.ui.table.grid import Grid
from explorer.ui.table.model import TableModel
from explorer.ui.widgets import Menu, label, row

Read = Callable[[Choices], Job[Reading]]


class Preview(dialogs.Dialog):
    def __init__(
        self, parent: QWidget, name: str, read: Read, choices: Choices, reading: Reading
    ) -> None:
        super().__init__(parent, name, _("Open"))
        self._read, self._choices = read, choices
        self.table = TableModel(self, reading.dataset, editable=False)
        self.grid, self.roles = Grid(self.table), RolePicker(stacked=False)
        self.summary, self.notes = label(wrap=True), label(role="note", wrap=True)
        self.error = label(role="error", wrap=True)
        self.header, self.sheet = QCheckBox(_("The first row names the columns")), Menu(_("Sheet"))
        hint = label(_("Click a column's name to change its type."), "note")
        self.fill(
            self.summary,
            self.roles,
            self.grid,
            self.notes,
            self.error,
            row(self.sheet, self.header, None, hint),
        )
        self.resize(900, 560)
        self.table.edited.connect(self._present)
        self.roles.chosen.connect(self._present)
        self.header.clicked.connect(lambda on: self._reread(header=on))
        self.sheet.activated.connect(lambda: self._reread(sheet=self.sheet.value, header=None))
        self._take(choices, reading)

    def _reread(self, **changes: Any) -> None:
        self._restore()
        _settle(self, self._read, self._choices._replace(**changes), self._take, self._complain)

    def _restore(self) -> None:
        """The controls show what is on view until another reading has succeeded."""
        self.header.setChecked(self._reading.header)
        self.sheet.offer({name: name for name in self._reading.sheets}, self._reading.sheet)

    def _complain(self, problem: InputError) -> None:
        self.error.setText(str(problem))
        self.error.show()

    def _take(self, choices: Choices, reading: Reading) -> None:
        self._choices, self._reading = choices, reading
        self._restore()
        self.sheet.setVisible(len(reading.sheets) > 1)
        self.notes.setText(sentences(reading.notes))
        self.notes.setVisible(bool(reading.notes))
        self.error.hide()
        self._present(reading.dataset)

    def _present(self, dataset: Dataset) -> None:
        self.table.present(dataset)
        self.grid.fit_columns(grow_only=True)
        self.grid.viewport().update()
        self.roles.present(dataset, None)
        gaps = np.any([column.missing for column in dataset.columns], axis=0)
        facts = [counted(len(dataset), "rows"), counted(len(dataset.columns), "columns")]
        if incomplete := int(gaps.sum()):
            facts.append(_("{count} with missing cells").format(count=counted(incomplete, "rows")))
        self.summary.setText("  ·  ".join(facts))


def _settle(
    parent: QWidget,
    read: Read,
    choices: Choices,
    done: Callable[[Choices, Reading], object],
    failed: Callable[[InputError], object],
) -> None:
    """Read, asking about whatever is ambiguous."""

    def stumbled(problem: InputError) -> None:
        if not isinstance(problem, Ambiguous):
            failed(problem)
            return
        answers = {
            title: partial(
                _settle, parent, read, choices._replace(**{problem.choice: value}), done, failed
            )
            for value, title in problem.answers.items()
        }
        dialogs.ask(parent, _("How should this be read?"), str(problem), answers)

    dialogs.run(parent, _("Reading the table…"), read(choices), partial(done, choices), stumbled)


def preview(
    parent: QWidget,
    name: str,
    read: Read,
    take: Callable[[Dataset], object],
    failed: Callable[[InputError], object],
) -> None:
    def show(choices: Choices, reading: Reading) -> None:
        dialog = Preview(parent, name, read, choices, reading)
        dialog.accepted.connect(lambda: take(dialog.table.dataset))
        dialog.open()

    _settle(parent, read, Choices(), show, failed)
