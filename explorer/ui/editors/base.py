"""What all editors share."""

from collections.abc import Callable
from functools import singledispatch
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from algorithms.core.i18n import _
from algorithms.core.parameters import Parameter
from explorer.ui import theme
from explorer.ui.widgets import label


class Vocabulary(NamedTuple):
    """The columns and classes that a parameter may name."""

    features: tuple[str, ...] = ()
    classes: tuple[Any, ...] = ()


def title(parameter: Parameter) -> str:
    return f"{_(parameter.label)}  {parameter.symbol}".strip()


def name_label(parameter: Parameter) -> QLabel:
    name = label(title(parameter))
    name.setFont(theme.font())  # so that it can be measured before the style sheet reaches it
    name.setMinimumWidth(40)  # a long name must not push the controls out of the panel
    return name


def room_beside(name: QLabel) -> int:
    """The width of a list or an entry that shares a row with ``name``."""
    return min(166, max(100, 234 - name.sizeHint().width()))


def typed(text: str) -> Any:
    """The number in ``text``, or the text itself for the parameter's own check to complain of."""
    try:
        value = float(text.replace("−", "-").replace("∞", "inf"))
    except ValueError:
        return text
    return int(value) if abs(value) < 1e15 and value.is_integer() else value


_AS_ASCII = {code + 0xFEE0: code for code in range(33, 127)} | str.maketrans("。、【】", ".,[]")
"""A Chinese keyboard types these for digits, stops, commas and brackets."""


class Editor(QWidget):
    chosen = Signal(object, object)
    """The new value, and the gesture that it is part of."""

    def present(self, value: Any) -> None:
        raise NotImplementedError

    def _entry(
        self, entry: QLineEdit, name: str, width: int, read: Callable[[str], Any]
    ) -> QLineEdit:
        entry.setAlignment(Qt.AlignmentFlag.AlignRight)
        entry.setAccessibleName(name)
        entry.setFixedWidth(width)

        def finish() -> None:
            if entry.isModified():
                entry.setModified(False)
                self.chosen.emit(read(entry.text().translate(_AS_ASCII).strip()), None)

        entry.editingFinished.connect(finish)
        entry.returnPressed.connect(entry.clearFocus)
        return entry


@singledispatch
def editor_for(parameter: Parameter, value: Any, words: Vocabulary) -> Editor | None:
    """Each kind of parameter registers its editor. One without any is for Python only."""
    return None
