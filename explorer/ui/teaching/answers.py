"""Where a question is answered: its choices, or a box for numbers."""

from collections.abc import Callable

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QFrame, QLineEdit, QRadioButton, QWidget

from algorithms.core.i18n import _, ngettext
from explorer.teaching.moment import Moment
from explorer.teaching.questions import Question
from explorer.ui.widgets import column, control, flag, label, row


class ChoiceRow(QFrame):
    """A button's own text cannot wrap."""

    def __init__(self, text: str, several: bool) -> None:
        super().__init__()
        self.setObjectName("choice")
        self.button = control(QCheckBox() if several else QRadioButton(), text)
        self.sign = label()
        line = row(self.button, label(text, wrap=True), self.sign, spacing=4, margins=(8, 3, 8, 3))
        line.setStretch(1, 1)
        self.setLayout(line)
        self.button.toggled.connect(lambda on: flag(self, "picked", on))
        self.button.clicked.connect(lambda: self.button.setFocus())  # so that Enter checks it

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.button.click()


class AnswerForm(QWidget):
    def __init__(self, question: Question, start: Moment, fill: Callable[[str], str]) -> None:
        super().__init__()
        self._question, self._start, self._fill = question, start, fill
        self.rows = [ChoiceRow(fill(str(c.text)), question.several) for c in question.choices]
        self.entry, self._group = (
            QLineEdit(self),
            QButtonGroup(self, exclusive=not question.several),
        )
        self.entry.setAccessibleName(_("Your answer"))
        self.entry.setFixedWidth(200)
        self.entry.setVisible(not self.rows)
        for choice in self.rows:
            self._group.addButton(choice.button)
        if self.rows:
            self._right = question.right_choices(start)
            note = [label(_("Tick all that are right."), "note")] if question.several else []
            self.setLayout(column(*note, *self.rows, spacing=4))
        else:
            self.setLayout(row(self.entry, label(self._format(), "note"), None, spacing=10))

    def _format(self) -> str:
        values, decimals = self._question.right_numbers(self._start), self._question.decimals
        self.entry.setPlaceholderText(", ".join("…" * min(len(values), 12)))
        if values.dtype.kind in "iu" or not decimals:
            return _("A whole number") if len(values) == 1 else _("Whole numbers, parted by commas")
        return ngettext(
            "To {count} decimal, or as a fraction",
            "To {count} decimals, or as a fraction",
            decimals,
        ).format(count=decimals)

    @property
    def given(self) -> str | list[int]:
        picked = [k for k, choice in enumerate(self.rows) if choice.button.isChecked()]
        return picked if self.rows else self.entry.text()

    def reveal(self) -> list[str]:
        """Marks the choices, and returns whatever there is to say about the answer given."""
        self.entry.setReadOnly(True)
        if isinstance(given := self.given, str):
            answer = self._question.solution(self._start)
            return [_("The answer is {answer}.").format(answer=answer)]
        for k, choice in enumerate(self.rows):
            choice.button.setEnabled(False)
            choice.sign.setText("✓" if k in self._right else "✗" * (k in given))
            flag(choice, "right", k in self._right)
            flag(choice, "wrong", k in given and k not in self._right)
        return [self._fill(str(self._question.choices[k].why)) for k in given]
