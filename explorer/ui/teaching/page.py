"""One page's words, and what is said once its task is done or its question answered."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from algorithms.core.i18n import _
from algorithms.core.punctuation import sentences
from explorer.teaching.moment import Moment
from explorer.teaching.quantities import quoted
from explorer.teaching.script import Page
from explorer.ui.teaching import exhibits
from explorer.ui.teaching.answers import AnswerForm
from explorer.ui.widgets import Item, column, flag, label, row

_IN_A_FORMULA = re.compile(r"(?<= [=+−×≤≥<>]) | (?=[=+−×≤≥<>] )|(?<=\d,) (?=[−\d.]+\))")
"""Spaces at which a line should not break."""


def _say(widget: QLabel, text: str) -> None:
    widget.setText(text)
    widget.setVisible(bool(text))


class PageView(QWidget):
    """In the strip above the plane, what a page showed takes the place of what it first said."""

    def __init__(self, page: Page, start: Moment, covering: bool, scale: float) -> None:
        super().__init__()
        self.page, self.start = page, start
        self.done = False
        self.title, self.text = label("", "lead", True), label("", "", True)
        self.task, self.hint = label("", "task", True), label("", "aside", True)
        self.verdict, self.after = label("", "verdict", True), label("", "", True)
        self.form = AnswerForm(page.question, start, self._filled) if page.question else None
        latex = page.entries.get("formula")
        items: list[QWidget | None] = [
            self.title,
            self.text,
            exhibits.FormulaLine(latex, 0.85 * scale) if latex else None,
            self.task,
            self.hint,
            self.form,
            self.verdict,
            self.after,
        ]
        words = column(*filter(None, items), None, spacing=12 if covering else 4)
        self.exhibits: list[QWidget] = []
        if covering and page.entries.get("table"):
            self.exhibits.append(exhibits.data_table(start.state.dataset))
        if covering and page.entries.get("figure"):
            self.exhibits.append(exhibits.figure(start, self.devicePixelRatioF()))
        beside: list[Item] = [column(*self.exhibits, None)] if self.exhibits else []
        whole = row(words, *beside, spacing=28)
        whole.setStretch(0, 1)
        self.setLayout(whole)
        self.setStyleSheet(
            f"QLabel, QLineEdit {{ font-size: {round(14 * scale)}px; }}"
            'QLabel[role="note"], #exhibit QLabel { font-size: 13px; }'
        )
        for widget in (self.hint, self.verdict, self.after):
            widget.hide()
        self.quote(start)

    def _filled(self, text: str, now: Moment | None = None) -> str:
        return _IN_A_FORMULA.sub("\N{NO-BREAK SPACE}", quoted(text, now or self.start, self.start))

    def quote(self, now: Moment) -> None:
        page = self.page
        for widget, text in ((self.title, page.title), (self.text, page.text)):
            _say(widget, self._filled(str(text), now))
        _say(self.task, "▸  " + self._filled(str(page.task)) if page.task else "")
        if not (page.until or page.question):
            _say(self.after, self._filled(str(page.after), now))

    def show_hint(self) -> None:
        _say(self.hint, self._filled(str(self.page.hint)))

    def complete(self, now: Moment) -> None:
        self.done = True
        _say(self.task, "✓  " + self._filled(str(self.page.task)))
        flag(self.task, "right", True)
        _say(self.after, self._filled(str(self.page.after), now))
        self.hint.hide()
        self.text.setVisible(bool(self.page.text) and not self.page.after)

    def remark(self, text: str) -> None:
        _say(self.verdict, text)

    def conclude(self, right: bool, remarks: list[str]) -> None:
        self.done = True
        self.remark(sentences([_("Right.") if right else _("Not quite."), *remarks]))
        flag(self.verdict, "right", right)
        _say(self.after, self._filled(str(self.page.after)))

    def condense(self) -> None:
        """For the strip, once a quiz's question has been answered."""
        for widget in filter(None, (self.form, self.verdict, *self.exhibits)):
            widget.hide()
        self.setStyleSheet("QLabel { font-size: 14px; }")

    def height_for(self, width: int) -> int:
        """With room for what is yet to be said, so that the plane does not move under a drag."""
        height, page = self.heightForWidth(width), self.page
        if page.until and not self.done:
            metrics, wrap = self.text.fontMetrics(), Qt.TextFlag.TextWordWrap
            before, after = (
                metrics.boundingRect(0, 0, width, 0, wrap, text).height() if text else 0
                for text in (self.text.text(), self._filled(str(page.after)))
            )
            height += max(0, after + 4 - before)
        return height
