"""The lists, sliders and buttons that a view asks for."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QPushButton, QSlider, QWidget

from algorithms.core.wording import number
from explorer.scenes.view import Action, Control, Dial, Look, Option
from explorer.scenes.wishes import Choose
from explorer.ui import theme
from explorer.ui.widgets import Menu, control, discard, label, row, set_tip


class _Slider(QWidget):
    def __init__(self, dial: Dial) -> None:
        super().__init__()
        self.dial, self.caption = dial, label(role="note")
        self.caption.setFont(theme.font(12))
        self.caption.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.slider = control(QSlider(Qt.Orientation.Horizontal), dial.title)
        self.slider.setMinimumWidth(44)
        self.slider.setMaximumWidth(170)
        self.setLayout(row(self.caption, self.slider))

    def _ends(self) -> tuple[float, float]:
        low, high = self.dial.low, self.dial.high
        return (math.log(low), math.log(high)) if self.dial.log else (low, high)

    @property
    def value(self) -> float:
        low, high = self._ends()
        place = low + (high - low) * self.slider.value() / self.dial.notches
        exact = float(f"{math.exp(place):.3g}") if self.dial.log else float(f"{place:.10g}")
        return min(max(exact, self.dial.low), self.dial.high)

    def present(self, dial: Dial, value: float) -> None:
        self.dial = dial
        low, high = self._ends()
        self.caption.setText(f"{dial.title} = {number(value, 3)}")
        self.caption.setFixedWidth(self.caption.fontMetrics().horizontalAdvance(dial.title) + 50)
        share = ((math.log(value) if dial.log else value) - low) / (high - low or 1)
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, dial.notches)
            self.slider.setValue(round(share * dial.notches))


class ControlBar(QWidget):
    asked = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.widgets: dict[str, QWidget] = {}
        self._controls: dict[str, Control] = {}
        self._row = row(None, margins=(12, 0, 12, 0))
        self.setLayout(self._row)
        self.setMinimumWidth(1)  # many controls must not widen the panel

    def present(self, controls: Sequence[Control], look: Look) -> None:
        before, self._controls = self._controls, {entry.name: entry for entry in controls}
        if [(c.name, type(c)) for c in before.values()] != [(c.name, type(c)) for c in controls]:
            for old in self.widgets.values():
                discard(old)
            self.widgets = {entry.name: self._build(entry) for entry in controls}
            for place, widget in enumerate(self.widgets.values()):
                self._row.insertWidget(place, widget)
        for entry, widget in zip(controls, self.widgets.values(), strict=True):
            if isinstance(entry, Option) and isinstance(widget, Menu):
                widget.offer(entry.choices, entry.chosen(look))
            elif isinstance(entry, Dial) and isinstance(widget, _Slider):
                widget.present(entry, entry.chosen(look))
            elif isinstance(entry, Action) and isinstance(widget, QPushButton):
                widget.setText(entry.title.replace("&", "&&"))
                widget.setEnabled(entry.wish is not None)
                set_tip(widget, entry.tip or entry.title)
        self.setVisible(bool(controls))

    def _build(self, entry: Control) -> QWidget:
        name = entry.name
        if isinstance(entry, Option):
            menu = Menu(entry.title)
            menu.setSizeAdjustPolicy(Menu.SizeAdjustPolicy.AdjustToContents)
            menu.setMinimumWidth(88)
            menu.setMaximumWidth(300)
            set_tip(menu, entry.title)
            menu.activated.connect(lambda: self.asked.emit(Choose({name: menu.value}), None))
            return menu
        if isinstance(entry, Dial):
            dial = _Slider(entry)
            dial.slider.valueChanged.connect(
                lambda: self.asked.emit(Choose({name: dial.value}), None)
            )
            return dial
        button = control(QPushButton(), entry.title)
        button.clicked.connect(lambda: self._push(name))
        return button

    def _push(self, name: str) -> None:
        if isinstance(entry := self._controls.get(name), Action) and entry.wish:
            self.asked.emit(entry.wish(), None)
