"""A row for each column of a table, with switches for its role and its kind."""

from collections.abc import Sequence
from html import escape
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from simulator.gui import theme
from simulator.gui.importing.choices import Role
from simulator.gui.importing.entries import GAPS, KIND, NAME, ROLE, SPREAD, VALUES, Entry
from simulator.gui.views.tables.sheet import Index

_TITLES = ("Column", "Role", "Kind", "Spread", "Values", "Gaps")
_WIDTHS = {ROLE: 204, KIND: 152, SPREAD: 92, GAPS: 68}
_ROOT = QModelIndex()
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
Key, DataRole = Qt.Key, Qt.ItemDataRole
_KEYS: dict[int, Role | bool] = {
    Key.Key_I: Role.INPUT,
    Key.Key_T: Role.TARGET,
    Key.Key_X: Role.IGNORED,
    Key.Key_Delete: Role.IGNORED,
    Key.Key_N: False,
    Key.Key_C: True,
}
KEYS_HINT = "For the selected columns: I input, T target, X ignored, N number, C category"


def role_colour(role: Role) -> str:
    colours = theme.colours
    return {Role.INPUT: colours.text, Role.TARGET: colours.accent, Role.IGNORED: colours.muted}[
        role
    ]


def _positions(cell: QRect, entry: Entry, part: int) -> dict[str, QRectF]:
    room = QRectF(cell).adjusted(theme.px(6), theme.px(4), -theme.px(6), -theme.px(4))
    width = room.width() / (3 if part == ROLE else 2)
    labels = list(entry.switch(part))
    first = room.right() - width * len(labels)
    return {
        label: QRectF(first + place * width, room.top(), width, room.height())
        for place, label in enumerate(labels)
    }


class _Model(QAbstractTableModel):
    entries: Sequence[Entry] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.entries)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_TITLES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = role == DataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return _TITLES[section] if is_title else None

    def data(self, index: Index, role: int = 0) -> Any:
        text = self.entries[index.row()].text(index.column())
        if role == DataRole.ToolTipRole and index.column() in (NAME, VALUES):
            return f"<qt>{escape(text)}</qt>"
        return text if role == DataRole.DisplayRole else None


class _Painter(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, part, cell, colours = index.model(), index.column(), option.rect, theme.colours
        assert isinstance(model, _Model)
        entry = model.entries[index.row()]
        painter.save()
        if entry.is_at_fault:
            painter.fillRect(cell, colours.warning_wash)
        elif option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(cell, colours.accent_wash)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw = {ROLE: _draw_switch, KIND: _draw_switch, SPREAD: _draw_bars}.get(part, _draw_text)
        draw(painter, cell, entry, part)
        painter.restore()


def _draw_text(painter: QPainter, cell: QRect, entry: Entry, part: int) -> None:
    colour = role_colour(entry.role) if part == NAME else theme.colours.muted
    painter.setPen(theme.colours.warning if entry.is_at_fault and part != GAPS else colour)
    painter.setFont(theme.font(bold=part == NAME and entry.role is not Role.IGNORED))
    room = cell.adjusted(theme.px(7), 0, -theme.px(4), 0)
    text = painter.fontMetrics().elidedText(
        entry.text(part), Qt.TextElideMode.ElideRight, room.width()
    )
    painter.drawText(room, _LEFT, text)


def _draw_switch(painter: QPainter, cell: QRect, entry: Entry, part: int) -> None:
    colours, places, radius = theme.colours, _positions(cell, entry, part), theme.px(6)
    boxes, chosen = list(places.values()), entry.text(part)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours.field))
    painter.drawRoundedRect(boxes[0].united(boxes[-1]), radius, radius)
    fill, edge, ink = {
        Role.INPUT.value: (colours.accent_wash, colours.accent, colours.text),
        Role.TARGET.value: (colours.accent, colours.accent, colours.on_accent),
    }.get(chosen, (colours.card, colours.faint, colours.text))
    painter.setPen(edge)
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(places[chosen].adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)
    for label, box in places.items():
        painter.setPen(ink if label == chosen else colours.muted)
        painter.setFont(theme.font(theme.SMALL + 1, bold=label == chosen))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, label)


def _draw_bars(painter: QPainter, cell: QRect, entry: Entry, _: int) -> None:
    room = QRectF(cell).adjusted(theme.px(6), theme.px(6), -theme.px(6), -theme.px(6))
    colours, bars = theme.colours, entry.profile.bars.tolist()
    colour = colours.faint if entry.role is Role.IGNORED else colours.accent
    width = room.width() / max(len(bars), 4)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setOpacity(0.55 if entry.role is Role.INPUT else 1.0)
    for place, share in enumerate(bars):
        height = share and max(share * room.height(), 1)
        bar = QRectF(room.left() + place * width, room.bottom() - height, width - 1, height)
        painter.fillRect(bar, colour)


class ColumnList(QTableView):
    chosen = Signal(object, object)  # some columns, and their Role or whether they are categories

    def __init__(self) -> None:
        super().__init__()
        self.cells = _Model(self)
        self.setModel(self.cells)
        self.setItemDelegate(_Painter(self))
        self.setAccessibleName("Columns")
        self.setAccessibleDescription(KEYS_HINT)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(theme.px(30))
        header = self.horizontalHeader()
        header.setDefaultAlignment(_LEFT)
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        header.setSectionResizeMode(VALUES, header.ResizeMode.Stretch)
        for part, width in _WIDTHS.items():
            self.setColumnWidth(part, theme.px(width))

    def set(self, entries: Sequence[Entry]) -> None:
        if len(entries) != len(self.cells.entries):
            self.cells.beginResetModel()
            self.cells.entries = entries
            self.cells.endResetModel()
            self._fit_names()
        self.cells.entries = entries
        self.viewport().update()

    def _fit_names(self) -> None:
        longest = max((entry.column.name for entry in self.cells.entries), key=len, default="")
        wanted = 1.1 * self.fontMetrics().horizontalAdvance(longest) + theme.px(20)
        self.setColumnWidth(NAME, round(min(max(wanted, theme.px(100)), self.width() / 4)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_names()

    def position_of(self, row: int, part: int, label: str) -> QRectF:
        cell = self.visualRect(self.cells.index(row, part))
        return _positions(cell, self.cells.entries[row], part)[label]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A switch in a selected row sets the whole selection."""
        index = self.indexAt(event.position().toPoint())
        row, part = index.row(), index.column()
        is_plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        switch = self.cells.entries[row].switch(part) if index.isValid() and is_plain else {}
        for label, value in switch.items():
            if self.position_of(row, part, label).contains(event.position()):
                if not self.selectionModel().isSelected(index):
                    self.setCurrentIndex(index)
                self._choose(value)
                return
        super().mousePressEvent(event)

    mouseDoubleClickEvent = mousePressEvent

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _KEYS and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._choose(_KEYS[event.key()])
        else:
            super().keyPressEvent(event)

    def _choose(self, value: Role | bool) -> None:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        rows = {row for span in spans for row in range(span.top(), span.bottom() + 1)}
        if rows:
            self.chosen.emit([self.cells.entries[row].column for row in sorted(rows)], value)
