"""A table whose cells are worked out only when they are seen, so that its size costs nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QTableView

from simulator.errors import InputError
from simulator.gui import theme
from simulator.gui.lab import Lab

Index = QModelIndex | QPersistentModelIndex
Role, Flag = Qt.ItemDataRole, Qt.ItemFlag
_ROOT = QModelIndex()


@dataclass(frozen=True)
class Column:
    title: str
    cell: Callable[[int], str | bool]  # by row; a bool is a tick box
    widest: str = ""
    edit: Callable[[int, Any], None] | None = None  # it may raise InputError
    colour: Callable[[int], str] | None = None


class _Model(QAbstractTableModel):
    def __init__(self, lab: Lab, parent: QTableView) -> None:
        super().__init__(parent)
        self._lab = lab
        self.columns: list[Column] = []
        self.rows = 0
        self.lit: int | None = None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self.rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        column, align = self.columns[section], Qt.AlignmentFlag
        if role == Role.TextAlignmentRole:  # tick boxes stand on the left
            return (align.AlignRight if column.widest else align.AlignLeft) | align.AlignVCenter
        return column.title if role == Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        column, flags = self.columns[index.column()], Flag.ItemIsEnabled | Flag.ItemIsSelectable
        if column.edit is None:
            return flags
        return flags | (Flag.ItemIsEditable if column.widest else Flag.ItemIsUserCheckable)

    def data(self, index: Index, role: int = 0) -> Any:
        column, row = self.columns[index.column()], index.row()
        if role in (Role.DisplayRole, Role.EditRole):
            return column.cell(row) if column.widest else None
        if role == Role.CheckStateRole and not column.widest:
            return Qt.CheckState.Checked if column.cell(row) else Qt.CheckState.Unchecked
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == Role.ForegroundRole and column.colour:
            return QColor(column.colour(row))
        return (
            QColor(theme.colours.accent_wash)
            if role == Role.BackgroundRole and row == self.lit
            else None
        )

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        column = self.columns[index.column()]
        value = (
            Qt.CheckState(value) == Qt.CheckState.Checked if role == Role.CheckStateRole else value
        )
        try:
            if column.edit and value != column.cell(index.row()):
                column.edit(index.row(), value)
        except InputError as error:
            self._lab.say(str(error), alert=True)
        return True


class Sheet(QTableView):
    def __init__(self, lab: Lab, name: str) -> None:
        super().__init__()
        self.cells = _Model(lab, self)
        self.setModel(self.cells)
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        triggers = QAbstractItemView.EditTrigger
        self.setEditTriggers(
            triggers.DoubleClicked
            | triggers.SelectedClicked
            | triggers.AnyKeyPressed
            | triggers.EditKeyPressed
        )
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(theme.px(20))
        self.verticalHeader().setDefaultSectionSize(theme.px(22))
        self._widths: list[tuple[str, str]] = []

    def set(self, columns: list[Column], rows: int, lit: int | None = None) -> None:
        cells, widths = self.cells, [(column.title, column.widest) for column in columns]
        if (len(columns), rows) != (len(cells.columns), cells.rows):
            current = self.currentIndex()
            cells.beginResetModel()
            cells.columns, cells.rows, self._widths = columns, rows, []
            cells.endResetModel()
            self.setCurrentIndex(cells.index(current.row(), current.column()))
            self.updateGeometries()  # or it could scroll only as far as the old rows went
        cells.columns = columns
        if lit != cells.lit:
            cells.lit = lit
            self._show_lit()
        if widths != self._widths:
            self._widths, metrics = widths, self.fontMetrics()
            for number, texts in enumerate(widths):
                widest = max(map(metrics.horizontalAdvance, texts))
                self.setColumnWidth(number, min(widest, theme.px(180)) + theme.px(22))
            self.horizontalHeader().viewport().update()
        self.viewport().update()  # not dataChanged, which would wipe what is being typed

    def _show_lit(self) -> None:
        if self.cells.lit is not None:
            across = self.horizontalScrollBar().value()
            self.scrollTo(self.cells.index(self.cells.lit, max(self.columnAt(0), 0)))
            self.horizontalScrollBar().setValue(across)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_lit()

    def text(self, row: int, title: str) -> str | bool:
        return next(column for column in self.cells.columns if column.title == title).cell(row)

    def closeEditor(self, editor: Any, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter moves down, so that a list of numbers can be typed straight in."""
        super().closeEditor(editor, hint)
        below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and below.isValid():
            self.setCurrentIndex(below)


def room_for(decimals: int) -> str:
    return "−00." + "0" * decimals
