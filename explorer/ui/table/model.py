"""A ``Dataset`` as Qt's table views take it."""

from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QIcon

from algorithms import InputError
from algorithms.core.arrays import Array
from algorithms.core.data import MAX_CLASSES
from algorithms.core.i18n import N_, _
from algorithms.core.punctuation import series
from explorer.document.column import Column
from explorer.document.dataset import PART_NAMES, Dataset, Part
from explorer.scenes.tables import clipped
from explorer.ui import theme
from explorer.ui.drawing.symbols import sprite

Index = QModelIndex | QPersistentModelIndex
TYPES = (N_("numbers"), N_("categories"), N_("ordered categories"))
_ROLE = Qt.ItemDataRole
_ROOT = QModelIndex()


def type_of(column: Column) -> int:
    """Its place in ``TYPES``."""
    return (not column.numeric) + column.ordered


def typed_in(dataset: Dataset, row: int, column: int, block: list[list[str]]) -> Dataset:
    """With a block of text entered from that cell on. The table grows to take it."""
    dataset = dataset.with_blank_rows(max(0, row + len(block) - len(dataset)))
    for k in range(column, column + max(map(len, block))):
        dataset = (
            with_new_column(dataset, len(dataset.columns)) if k == len(dataset.columns) else dataset
        )
        changed = dataset.columns[k]
        for down, cells in enumerate(block):
            changed = (
                changed.typed(row + down, cells[k - column]) if k - column < len(cells) else changed
            )
        dataset = dataset.with_column(k, changed)
    return dataset


def with_new_column(dataset: Dataset, place: int) -> Dataset:
    taken = {column.name for column in dataset.columns}
    names = (
        _("attribute {number}").format(number=k) for k in range(len(dataset.features) + 1, 9999)
    )
    name = next(name for name in names if name not in taken)
    return dataset.with_inserted(place, Column(name, np.full(len(dataset), np.nan)))


class TableModel(QAbstractTableModel):
    """The data's columns, then each row's part. If it is editable, a blank row ends it."""

    edited = Signal(object)
    refused = Signal(str)

    def __init__(self, parent: QObject, dataset: Dataset, editable: bool) -> None:
        super().__init__(parent)
        self.dataset, self._editable = dataset, editable
        self._usable: Array | None = None
        self._lit: set[int] = set()

    def present(self, dataset: Dataset, usable: Array | None = None) -> None:
        """Rows come and go at the end, so that the view keeps its place and any open editor."""
        grown = len(dataset) - len(self.dataset)
        reshaped = (
            len(dataset.columns) != len(self.dataset.columns)
            or dataset.identity is not self.dataset.identity
        )
        end = self.rowCount()
        if reshaped:
            self.beginResetModel()
        elif grown > 0:
            self.beginInsertRows(_ROOT, end, end + grown - 1)
        elif grown < 0:
            self.beginRemoveRows(_ROOT, end + grown, end - 1)
        self.dataset, self._usable = dataset, usable
        if reshaped:
            self.endResetModel()
        elif grown:
            self.endInsertRows() if grown > 0 else self.endRemoveRows()
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)

    def light(self, rows: set[int]) -> bool:
        """Returns whether that changes anything."""
        before, self._lit = self._lit, rows
        return before != rows

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.dataset) + self._editable

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.dataset.columns) + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if self._editable else flags

    def _role(self, k: int) -> str:
        dataset = self.dataset
        if k in dataset.targets:
            return _("target")
        if not dataset.columns[k].used:
            return _("not used")
        return (
            (_("X axis"), _("Y axis"))[dataset.axes.index(k)]
            if k in dataset.axes and not dataset.wide
            else ""
        )

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole
    ) -> Any:
        if role != _ROLE.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1) if section < len(self.dataset) else "+"
        if section >= len(self.dataset.columns):
            return _("part") + "\n"
        column = self.dataset.columns[section]
        about = filter(None, (_(TYPES[type_of(column)]), self._role(section)))
        return f"{clipped(column.name, 220)}\n" + " · ".join(about)

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        dataset, row, k, colours = self.dataset, index.row(), index.column(), theme.current()
        if row >= len(dataset):
            return None
        if role == _ROLE.BackgroundRole:
            return colours.tint("accent", 0.14) if row in self._lit else None
        if k >= len(dataset.columns):
            if role == _ROLE.ForegroundRole:
                return colours.colour("ink" if dataset.part[row] else "soft")
            return (
                _(PART_NAMES[dataset.part[row]])
                if role in (_ROLE.DisplayRole, _ROLE.EditRole)
                else None
            )
        column = dataset.columns[k]
        if role in (_ROLE.DisplayRole, _ROLE.EditRole):
            return column.text(row) or "?" * (role == _ROLE.DisplayRole)
        if role == _ROLE.TextAlignmentRole and column.numeric:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == _ROLE.ForegroundRole:
            idle = not column.used or (self._usable is not None and not self._usable[row])
            return colours.colour("accent" if column.missing[row] else "soft" if idle else "ink")
        classes = column is dataset.target and 0 < len(column.values or ()) <= MAX_CLASSES
        if role == _ROLE.DecorationRole and classes and not column.missing[row]:
            return QIcon(sprite(colours, int(column.cells[row]), "solid", 9, 2.0))
        return None

    def setData(self, index: Index, value: Any, role: int = _ROLE.EditRole) -> bool:
        row, k, text = index.row(), index.column(), str(value or "").strip()
        if text == (self.data(index, _ROLE.EditRole) or ""):
            return False
        try:
            if k < len(self.dataset.columns):
                self.edited.emit(typed_in(self.dataset, row, k, [[text]]))
            elif row < len(self.dataset):
                self.edited.emit(self.dataset.with_part([row], _part(text)))
        except InputError as problem:
            self.refused.emit(str(problem))
            return False
        return True


def _part(text: str) -> Part:
    """By its name or the start of it."""
    found = [part for part in Part if _(PART_NAMES[part]).startswith(text.casefold())]
    if not found:
        message = _("A row's part is one of: {parts}.")
        raise InputError(message.format(parts=series(map(_, PART_NAMES))))
    return found[0]
