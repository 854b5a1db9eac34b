"""An editor for any set of declared parameters."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from algorithms import LEARNERS, InputError, Learner
from algorithms.core.i18n import N_, _
from algorithms.core.learner import Inner
from algorithms.core.parameters import Matrix, Number, Parameter, Settings
from explorer.ui.editors import arrays, choice_or_matrix, choices
from explorer.ui.editors.base import Editor, Vocabulary, editor_for
from explorer.ui.editors.number import NumberEditor
from explorer.ui.widgets import chip, column, discard, label, row, set_tip

__all__ = ["Form", "arrays", "choice_or_matrix", "choices"]


_MOST_ROWS, _INNER_ROWS = 7, 3
_NO_WORDS = Vocabulary()


def _names_data(settings: Settings) -> bool:
    return any(p.of_data or isinstance(p, Inner | Matrix) for p in settings.parameters().values())


def _typed_only(parameter: Parameter) -> bool:
    """Limits, tolerances and the like, which go below the ones worth playing with."""
    return isinstance(parameter, Number) and not parameter.usual


class Form(QWidget):
    edited = Signal(object, object)
    """The new settings, and the gesture that they are part of."""

    def __init__(self, without: tuple[str, ...] = ()) -> None:
        super().__init__()
        self._without = without
        self.editors: dict[str, Editor] = {}
        self.error = label(role="error", wrap=True)
        self._settings: Settings | None = None
        self._words = _NO_WORDS
        self.more = chip(_("More settings…"), "chip")
        self.more.clicked.connect(self._show_active)
        self._rows = column(row(self.more, None), self.error, spacing=4)
        self.setLayout(self._rows)

    def present(self, settings: Settings, words: Vocabulary = _NO_WORDS) -> None:
        self.error.hide()
        if settings == self._settings and words == self._words:
            return
        if type(settings) is not type(self._settings) or (
            words != self._words and _names_data(settings)
        ):
            self._words = words
            self._build(settings)
        self._settings, self._words = settings, words
        for name, editor in self.editors.items():
            editor.present(getattr(settings, name))
        self._show_active()

    def _show_active(self) -> None:
        """A long form folds its untouched limits away, so that the data stays in view. An inner
        learner's folds all that is untouched after its first few."""
        if (settings := self._settings) is None:
            return
        active = [name for name in self.editors if settings.is_active(name)]
        usual = type(settings)(**getattr(settings, "classroom", {}))
        later = active[_INNER_ROWS:] if self._without else []
        minor = [
            name
            for name in active
            if (
                _typed_only(settings.parameters()[name])
                or (name in later and not self.editors[name].underMouse())
            )
            and getattr(settings, name) == getattr(usual, name)
        ]
        folds = len(minor) > 1 and (len(active) > _MOST_ROWS or bool(self._without))
        for name, editor in self.editors.items():
            editor.setVisible(
                name in active and not (folds and name in minor and not self.more.isChecked())
            )
        self.more.setVisible(folds)
        self.more.setText(_("Fewer settings") if self.more.isChecked() else _("More settings…"))

    def suggest(self, values: Mapping[str, Any]) -> None:
        """Show in grey what the automatic parameters came to."""
        for name, editor in self.editors.items():
            if isinstance(editor, NumberEditor):
                editor.suggest(values.get(name))

    def _build(self, settings: Settings) -> None:
        for old in self.editors.values():
            discard(old)
        self.editors = {}
        for name, parameter in sorted(
            settings.parameters().items(), key=lambda item: _typed_only(item[1])
        ):
            if self._without and name == "random_state":  # the outer learner has a seed too
                parameter = replace(parameter, label=N_("Inner seed"))
            if (
                parameter.shown
                and name not in self._without
                and (editor := editor_for(parameter, getattr(settings, name), self._words))
            ):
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


@editor_for.register(Inner)
class InnerEditor(Editor):
    """A choice of learner, with that learner's own form beneath it."""

    def __init__(self, parameter: Inner, value: Any, words: Vocabulary) -> None:
        super().__init__()
        self._words, self.form = words, Form(without=("task",))  # the outer learner's decides
        plain = (kind for kind in LEARNERS.values() if not kind.around)
        kinds = dict.fromkeys([*(k for k in plain if parameter.suits(k())), type(value)])
        self.kind = choices.MenuEditor(parameter, {k: _(k.title) or k.__name__ for k in kinds})
        self.kind.chosen.connect(lambda kind: self.chosen.emit(kind(**kind.classroom), None))
        self.form.edited.connect(self.chosen)
        self.setLayout(column(self.kind, self.form, spacing=4))

    def present(self, value: Learner) -> None:
        self.kind.present(type(value))
        self.form.present(value, self._words)
