"""The menu of worked examples, by chapter."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from PySide6.QtWidgets import QMenu, QWidget

from algorithms.core.i18n import _
from explorer.examples import Example, examples


class ExamplesMenu(QMenu):
    """Filled when it is first opened, because that imports every learner."""

    def __init__(self, parent: QWidget, load: Callable[[Example], None]) -> None:
        super().__init__(_("E&xamples"), parent)
        self._load = load
        self.addSeparator()  # an empty menu cannot be opened on macOS
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.aboutToShow.disconnect(self._fill)
        self.clear()
        entries = [(example.learner().chapter, example) for example in examples().values()]
        entries.sort(key=lambda entry: entry[0])
        for (_number, title), group in groupby(entries, lambda entry: entry[0]):
            menu = self.addMenu(_(title))
            for _chapter, example in group:
                menu.addAction(_(example.title), partial(self._load, example))
