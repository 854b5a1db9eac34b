"""Which columns are the axes and the target."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from algorithms.core.i18n import _
from explorer.document.dataset import Dataset
from explorer.ui.widgets import Menu, column, label, row, set_tip

_WIDTH = 166


class RolePicker(QWidget):
    chosen = Signal(object)
    """The table with its new roles."""

    def __init__(self, stacked: bool = True) -> None:
        super().__init__()
        self._dataset: Dataset | None = None
        self.target, self.scope = Menu(_("Target")), Menu(_("Learn from"))
        self.across, self.up = Menu(_("X axis")), Menu(_("Y axis"))
        set_tip(self.target, _("The column to predict."))
        set_tip(self.scope, _("With more than two features, the table takes the plane's place."))
        self.target.activated.connect(self._choose_target)
        self.scope.activated.connect(self._choose_scope)
        self.across.activated.connect(lambda: self._choose_axis(0, self.across.value))
        self.up.activated.connect(lambda: self._choose_axis(1, self.up.value))
        self._rows: dict[Menu, QWidget] = {}
        for menu in (self.target, self.scope, self.across, self.up):
            menu.setFixedWidth(_WIDTH)
            self._rows[menu] = holder = QWidget()
            name = label(menu.accessibleName(), "" if stacked else "heading")
            holder.setLayout(row(name, None, menu) if stacked else column(name, menu, spacing=2))
        rows = self._rows.values()
        self.setLayout(column(*rows, spacing=4) if stacked else row(*rows, None, spacing=12))

    def present(self, dataset: Dataset, wide: bool | None) -> None:
        """``wide`` is whether all the columns are in use as things stand, if that is known."""
        self._dataset = dataset
        names: dict[Any, str] = {k: entry.name for k, entry in enumerate(dataset.columns)}
        numeric = {
            k: names[k]
            for k, c in enumerate(dataset.columns)
            if c.numeric and k not in dataset.targets
        }
        across, up = (*dataset.axes, None, None)[:2]
        self.target.offer(names | {None: _("None")}, next(iter(dataset.targets), None))
        scopes: dict[bool | None, str] = {False: _("The axes"), True: _("All the columns")}
        self.scope.offer(
            scopes if wide is not None else {None: _("Automatic")} | scopes,
            dataset.wide if wide is None else wide,
        )
        self.across.offer(numeric, across)
        quantity = dataset.target is not None and dataset.target.numeric
        self.up.offer(numeric | ({None: _("the target")} if quantity else {}), up)
        has_plane = len(dataset.axes) + quantity >= 2
        self._rows[self.scope].setVisible(has_plane and len(dataset.features) > len(dataset.axes))
        for menu in (self.across, self.up):
            self._rows[menu].setVisible(has_plane and not (wide and len(dataset.features) > 2))

    def _choose_target(self) -> None:
        if self._dataset is not None:
            chosen = () if self.target.value is None else (self.target.value,)
            self.chosen.emit(self._dataset.with_targets(chosen))

    def _choose_scope(self) -> None:
        if self._dataset is not None:
            self.chosen.emit(self._dataset.but(wide=self.scope.value))

    def _choose_axis(self, axis: int, chosen: int | None) -> None:
        """Choosing the other axis's column swaps the two."""
        if self._dataset is not None:
            axes: list[int | None] = [*self._dataset.axes, None][:2]
            if axes[1 - axis] == chosen:
                axes[1 - axis] = axes[axis]
            axes[axis] = chosen
            self.chosen.emit(self._dataset.with_axes([k for k in axes if k is not None]))
