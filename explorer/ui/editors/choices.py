"""Editors that choose among given things."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QCheckBox, QSizePolicy

from algorithms.core.i18n import _
from algorithms.core.parameters import Choice, ClassLabel, ColumnOrder, Flag, Parameter
from explorer.ui.editors.base import Editor, Vocabulary, editor_for, name_label, room_beside, title
from explorer.ui.widgets import Menu, column, control, row


class MenuEditor(Editor):
    def __init__(self, parameter: Parameter, options: Mapping[Any, str]) -> None:
        super().__init__()
        self._options = options
        self.menu, name = Menu(title(parameter)), name_label(parameter)
        self.menu.activated.connect(lambda: self.chosen.emit(self.menu.value, None))
        longest = max(map(name.fontMetrics().horizontalAdvance, options.values()), default=0)
        if longest + 30 > room_beside(name):
            self.menu.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self.setLayout(column(name, self.menu, spacing=1))
        else:
            self.menu.setFixedWidth(room_beside(name))
            self.setLayout(row(name, None, self.menu))

    def present(self, value: Any) -> None:
        self.menu.offer(self._options, value)


@editor_for.register
def _choice(parameter: Choice, value: Any, words: Vocabulary) -> Editor:
    return MenuEditor(parameter, {value: _(name) for value, name in parameter.options.items()})


@editor_for.register
def _class(parameter: ClassLabel, value: Any, words: Vocabulary) -> Editor:
    unset = _(parameter.blank)
    unset = unset[:1].upper() + unset[1:]
    return MenuEditor(parameter, {None: unset} | {k: str(k) for k in words.classes})


@editor_for.register(Flag)
class FlagEditor(Editor):
    def __init__(self, parameter: Flag, value: Any, words: Vocabulary) -> None:
        super().__init__()
        self.box = control(QCheckBox(title(parameter)), title(parameter))
        self.box.clicked.connect(lambda on: self.chosen.emit(on, None))
        self.setLayout(row(self.box))

    def present(self, value: Any) -> None:
        self.box.setChecked(value)


@editor_for.register(ColumnOrder)
class OrderEditor(Editor):
    """A list of the columns, where a click moves one to the front."""

    def __init__(self, parameter: ColumnOrder, value: Any, words: Vocabulary) -> None:
        super().__init__()
        self._names, self._order = words.features, list(range(len(words.features)))
        self.menu, name = Menu(title(parameter)), name_label(parameter)
        self.menu.setFixedWidth(room_beside(name))
        self.menu.activated.connect(self._promote)
        self.setLayout(row(name, None, self.menu))

    def _promote(self) -> None:
        order = list(dict.fromkeys([self.menu.value, *self._order]))
        self.chosen.emit(None if self.menu.value is None or order == sorted(order) else order, None)

    def present(self, value: Any) -> None:
        columns = range(len(self._names))
        self._order = [k for k in dict.fromkeys([*(value or ()), *columns]) if k in columns]
        ranked = {k: f"{rank}. {self._names[k]}" for rank, k in enumerate(self._order, 1)}
        choices = {None: _("Column order"), Menu.Heading(): _("Click one to put it first")}
        self.menu.offer(choices | ranked, self._order[0] if value and self._order else None)
