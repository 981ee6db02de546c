"""A surface for a view that paints itself, and a labelled grid of cells to paint on it."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from simulator.gui import theme
from simulator.gui.views.callout import draw_callout

Align = Qt.AlignmentFlag
RIGHT, LEFT = Align.AlignRight | Align.AlignVCenter, Align.AlignLeft | Align.AlignVCenter
Cell = tuple[int, int]  # row, column


class Canvas(QWidget):
    """It answers the pointer as a Plot does. Places are in pixels."""

    pointed = Signal(object)
    pressed = Signal(object)
    reshaped = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(mouseTracking=True)
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(theme.px(120), theme.px(70))
        self.pointer: QPointF | None = None
        self.callout: list[str] = []
        self._paint: Callable[[QPainter], None] | None = None

    def paint_with(self, paint: Callable[[QPainter], None]) -> None:
        self._paint = paint
        self.update()

    def tell(self, lines: list[str]) -> None:
        if lines or self.callout:
            self.callout = lines
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position()
        self.pointed.emit(self.pointer)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.pressed.emit(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.pointed.emit(None)

    def resizeEvent(self, event: object) -> None:
        self.reshaped.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colours.card)
            painter.setFont(theme.font(theme.SMALL))
            if self._paint:
                self._paint(painter)
            if self.callout and self.pointer is not None:
                draw_callout(painter, self.callout, self.pointer, QRectF(self.rect()))


def write(painter: QPainter, box: QRectF, text: str, align: Align = Align.AlignCenter) -> None:
    """On one line, cut short if it must be."""
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, align | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip, fitted)


def outline(painter: QPainter, box: QRectF, colour: str, width: float = 2.0) -> None:
    painter.setPen(QPen(QColor(colour), width * theme.scale))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)


def text_width(texts: list[str]) -> int:
    metrics = QFontMetrics(theme.font(theme.SMALL))
    return max(map(metrics.horizontalAdvance, texts), default=0) + theme.px(4)


class Grid(NamedTuple):
    """Cells with their rows named on the left and their columns named below."""

    box: QRectF
    rows: list[str]
    columns: list[str]
    side: float  # the room for the rows' names
    foot: float  # … and for the columns', which stand on end if they would not fit lying down

    @classmethod
    def fitted(cls, size: QSizeF, rows: list[str], columns: list[str], stretch: float) -> "Grid":
        """Cells are up to `stretch` times as wide as they are high."""
        side, line = min(text_width(rows), size.width() / 4), theme.px(17)
        left = side + line + theme.px(4)
        across, longest = max(size.width() - left - 2, 1), text_width(columns)
        width = min(across, stretch * len(columns) * size.height() / (len(rows) + 2)) / len(columns)
        foot = line if longest <= max(width, line) else min(longest + 2, size.height() / 5)
        down = max(size.height() - foot - line - 4, 1)
        height = min(down / len(rows), across / len(columns), theme.px(120))
        whole = QSizeF(min(across, stretch * height * len(columns)), height * len(rows))
        corner = QPointF(left + (across - whole.width()) / 2, 2 + (down - whole.height()) / 2)
        return cls(QRectF(corner, whole), rows, columns, side, max(foot, line))

    def cell(self, row: int, column: int, rows: int = 1, columns: int = 1) -> QRectF:
        width, height = self.box.width() / len(self.columns), self.box.height() / len(self.rows)
        left, top = self.box.left() + column * width, self.box.top() + row * height
        return QRectF(left, top, columns * width, rows * height)

    def cell_at(self, place: QPointF) -> Cell | None:
        cell, offset = self.cell(0, 0), place - self.box.topLeft()
        row, column = int(offset.y() // cell.height()), int(offset.x() // cell.width())
        return (
            (row, column) if 0 <= row < len(self.rows) and 0 <= column < len(self.columns) else None
        )

    def label(self, painter: QPainter, up: str, across: str) -> None:
        """Every second or third name, where there is no room for all."""
        box, cell, line = self.box, self.cell(0, 0), theme.px(17)
        painter.setPen(QColor(theme.colours.muted))
        painter.setFont(theme.font(theme.SMALL))
        left = box.left() - self.side - theme.px(4)
        for row in range(0, len(self.rows), int(theme.px(11) // cell.height()) + 1):
            place = QRectF(left, self.cell(row, 0).top(), self.side, cell.height())
            write(painter, place, self.rows[row], RIGHT)
        is_upright = self.foot > line
        step = int((theme.px(11) if is_upright else text_width(self.columns)) // cell.width()) + 1
        for column in range(0, len(self.columns), step):
            middle = self.cell(0, column).center().x()
            if is_upright:
                end = QPointF(middle, box.bottom() + 2 + self.foot / 2)
                _write_upright(painter, end, self.foot, self.columns[column], RIGHT)
            else:
                place = QRectF(middle - 50, box.bottom(), 100, line)
                painter.drawText(place, Align.AlignCenter, self.columns[column])
        painter.setFont(theme.font(theme.SMALL + 1))
        length = theme.px(200)
        below = QRectF(box.center().x() - length / 2, box.bottom() + self.foot, length, line)
        write(painter, below, across)
        beside = QPointF(left - line / 2, box.center().y())
        _write_upright(painter, beside, length, up, Align.AlignCenter)


def _write_upright(
    painter: QPainter, centre: QPointF, length: float, text: str, align: Align
) -> None:
    painter.save()
    painter.translate(centre)
    painter.rotate(-90)
    write(painter, QRectF(-length / 2, -theme.px(9), length, theme.px(18)), text, align)
    painter.restore()
