"""An editor for any set of declared parameters."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QLabel, QLineEdit, QSlider, QWidget

from algorithms import InputError
from algorithms.core.i18n import _
from algorithms.core.parameters import Choice, Flag, Number, Parameter, Settings, Vector
from algorithms.core.wording import number
from explorer.ui.widgets import Menu, chip, column, control, flag, label, row, set_tip

_NOTCHES = 200
_SHORT = 62
"""A name this many pixels wide or less leaves room for a slider beside it."""


def _title(parameter: Parameter) -> str:
    return f"{_(parameter.label)}  {parameter.symbol}".strip()


def _name(parameter: Parameter) -> QLabel:
    name = label(_title(parameter))
    name.setMinimumWidth(40)  # a long name must not push the controls out of the panel
    return name


def _typed(text: str) -> Any:
    """The number in ``text``, or the text itself for the parameter's own check to complain of."""
    try:
        value = float(text.replace("−", "-").replace("∞", "inf"))
    except ValueError:
        return text
    return int(value) if abs(value) < 1e15 and value.is_integer() else value


class _NumberEntry(QLineEdit):
    def event(self, event: QEvent) -> bool:
        """Space is no part of a number, so it enters the value and goes on to play the run."""
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() == Qt.Key.Key_Space
        ):
            self.clearFocus()
            return False
        return super().event(event)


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
                self.chosen.emit(read(entry.text().strip()), None)

        entry.editingFinished.connect(finish)
        entry.returnPressed.connect(entry.clearFocus)
        return entry


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class NumberEditor(Editor):
    def __init__(self, parameter: Number, ordinary: Any) -> None:
        super().__init__()
        self._parameter, self._gesture, self._blank = parameter, object(), ""
        self._special = next(iter(parameter.special), NotImplemented)
        self._span = low, high = parameter.usual or (1000, 1000)
        self._logarithmic = parameter.positive and high > 20 * low
        self._ordinary = (
            self._rounded(math.sqrt(low * high)) if ordinary in parameter.special else ordinary
        )
        name = _name(parameter)
        self.entry = self._entry(
            _NumberEntry(),
            name.text(),
            66,
            lambda text: _typed(text) if text else self._special if parameter.special else text,
        )
        self.slider = control(_Slider(Qt.Orientation.Horizontal), name.text())
        self.slider.setRange(0, _NOTCHES)
        self.slider.setSingleStep(
            _NOTCHES // 40
            if high - low > 40 or not parameter.whole
            else math.ceil(_NOTCHES / max(high - low, 1))
        )
        self.slider.setFixedHeight(15)
        self.slider.valueChanged.connect(
            lambda notch: self.chosen.emit(self._at(notch), self._gesture)
        )
        self.slider.sliderPressed.connect(self._begin)
        self.switch = chip(name.text(), "chip")
        self.switch.setText(_(parameter.special.get(self._special, "")))
        self.switch.clicked.connect(
            lambda on: self.chosen.emit(self._special if on else self._ordinary, None)
        )
        if parameter.usual and not parameter.special and name.sizeHint().width() <= _SHORT:
            name.setFixedWidth(_SHORT)
            self.setLayout(row(name, self.slider, self.switch, self.entry))
        else:
            top = row(name, None, self.switch, self.entry, spacing=4)
            self.setLayout(column(top, self.slider, spacing=1))
        self.switch.setHidden(not parameter.special)
        self.slider.setHidden(not parameter.usual)

    def suggest(self, value: float | None) -> None:
        self.entry.setPlaceholderText(self._blank if value is None else number(value, 3))

    def _begin(self) -> None:
        self._gesture = object()

    def _rounded(self, value: float) -> float:
        return round(float(f"{value:.2g}")) if self._parameter.whole else float(f"{value:.2g}")

    def _scale(self, value: float) -> float:
        return math.log(value) if self._logarithmic else value

    def _at(self, notch: int) -> float:
        (low, high), t = self._span, notch / _NOTCHES
        return self._rounded(
            low * (high / low) ** t if self._logarithmic else low + t * (high - low)
        )

    def present(self, value: Any) -> None:
        parameter, special = self._parameter, value in self._parameter.special
        self.switch.setChecked(value == self._special)
        self._blank = "∞" if value == math.inf else "–" if special else ""
        self.entry.setPlaceholderText(self._blank)
        self.entry.setText("" if special else str(value) if parameter.whole else f"{value:.12g}")
        self.entry.setCursorPosition(0)
        flag(self.slider, "idle", special)
        if not special:
            self._ordinary = value
        if parameter.usual and not self.slider.isSliderDown():
            low, high = map(self._scale, parameter.usual)
            with QSignalBlocker(self.slider):
                if self._at(self.slider.value()) != self._ordinary:
                    share = (self._scale(self._ordinary) - low) / (high - low)
                    self.slider.setValue(round(_NOTCHES * min(max(share, 0), 1)))


class ChoiceEditor(Editor):
    def __init__(self, parameter: Choice) -> None:
        super().__init__()
        self._options = {value: _(name) for value, name in parameter.options.items()}
        self.menu = Menu(_title(parameter))
        self.menu.setFixedWidth(166)
        self.menu.activated.connect(lambda: self.chosen.emit(self.menu.value, None))
        self.setLayout(row(_name(parameter), None, self.menu))

    def present(self, value: Any) -> None:
        self.menu.offer(self._options, value)


class FlagEditor(Editor):
    def __init__(self, parameter: Flag) -> None:
        super().__init__()
        self.box = control(QCheckBox(_title(parameter)), _title(parameter))
        self.box.clicked.connect(lambda on: self.chosen.emit(on, None))
        self.setLayout(row(self.box))

    def present(self, value: Any) -> None:
        self.box.setChecked(value)


class VectorEditor(Editor):
    def __init__(self, parameter: Vector) -> None:
        super().__init__()
        self.entry = self._entry(
            QLineEdit(),
            _title(parameter),
            166,
            lambda text: (
                [_typed(part) for part in text.strip("()[]").replace(",", " ").split()] or None
            ),
        )
        self.entry.setPlaceholderText(_("zero"))
        self.setLayout(row(_name(parameter), None, self.entry))

    def present(self, value: Any) -> None:
        self.entry.setText(", ".join(f"{item:.12g}" for item in value or ()))


def _typed_only(parameter: Parameter) -> bool:
    """Limits, tolerances and the like, which go below the ones worth playing with."""
    return isinstance(parameter, Vector) or (isinstance(parameter, Number) and not parameter.usual)


def editor_for(parameter: Parameter, value: Any) -> Editor | None:
    if isinstance(parameter, Number):
        return NumberEditor(parameter, value)
    if isinstance(parameter, Choice):
        return ChoiceEditor(parameter)
    if isinstance(parameter, Vector):
        return VectorEditor(parameter)
    return FlagEditor(parameter) if isinstance(parameter, Flag) else None


class Form(QWidget):
    edited = Signal(object, object)
    """The new settings, and the gesture that they are part of."""

    def __init__(self) -> None:
        super().__init__()
        self.editors: dict[str, Editor] = {}
        self.error = label(role="error", wrap=True)
        self._settings: Settings | None = None
        self._rows = column(self.error, spacing=4)
        self.setLayout(self._rows)

    def present(self, settings: Settings) -> None:
        self.error.hide()
        if settings == self._settings:
            return
        if type(settings) is not type(self._settings):
            self._build(settings)
        self._settings = settings
        for name, editor in self.editors.items():
            editor.present(getattr(settings, name))
            editor.setVisible(settings.is_active(name))

    def suggest(self, values: Mapping[str, Any]) -> None:
        """Show in grey what the automatic parameters came to."""
        for name, editor in self.editors.items():
            if isinstance(editor, NumberEditor):
                editor.suggest(values.get(name))

    def _build(self, settings: Settings) -> None:
        for old in self.editors.values():
            old.hide()
            old.deleteLater()
        self.editors = {}
        for name, parameter in sorted(
            settings.parameters().items(), key=lambda item: _typed_only(item[1])
        ):
            if parameter.shown and (editor := editor_for(parameter, getattr(settings, name))):
                set_tip(editor, _(parameter.help) + "\n" + _("In Python: {name}").format(name=name))
                editor.chosen.connect(
                    lambda value, gesture, name=name: self._choose(name, value, gesture)
                )
                self._rows.insertWidget(len(self.editors), editor)
                self.editors[name] = editor

    def _choose(self, name: str, value: Any, gesture: object) -> None:
        if (settings := self._settings) is None:
            return
        try:
            changed = settings.replace(**{name: value})
        except InputError as problem:
            self.editors[name].present(getattr(settings, name))
            self.error.setText(str(problem).replace(name, _(settings.parameters()[name].label), 1))
            self.error.show()
            return
        if changed != settings:
            self.edited.emit(changed, gesture)
