"""A row of samples and their meanings, which wraps when it is short of room."""

from collections.abc import Iterator
from html import escape
from itertools import chain
from typing import NamedTuple

from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from simulator.gui import theme


class Key(NamedTuple):
    text: str
    colour: str = ""  # none for text alone
    shape: str = ""  # one of theme.MARKERS
    hollow: bool = False
    line: Qt.PenStyle = Qt.PenStyle.NoPen
    room: str = ""  # text as wide as this key ever gets, so that live numbers do not move the rest
    brief: str = ""  # for when the whole text does not fit


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.most_rows = 3
        self.keys: list[Key] = []
        self._places: list[tuple[Key, int, int, int]] = []
        self.setFont(theme.font(theme.SMALL + 1))
        self.setAccessibleName("Legend")
        self.row_height = self.fontMetrics().height() + theme.px(2)
        self.setFixedHeight(self.row_height)

    def set(self, keys: list[Key]) -> None:
        if keys != self.keys:
            self.keys = keys
            self._fit()
            self.update()

    def _fit(self) -> None:
        shown = self.shown
        self._places = list(self._placed(shown))
        whole = "<br>".join(escape(key.text) for key in self.keys)
        self.setToolTip("" if shown == self.keys else f"<p>{whole}</p>")
        rows = 1 + max((row for _, _, row, _ in self._places), default=0)
        if rows * self.row_height != self.height():
            self.setFixedHeight(rows * self.row_height)

    def limit(self, most_rows: int) -> None:
        self.most_rows = most_rows
        self._fit()
        self.update()

    @property
    def shown(self) -> list[Key]:
        """Short of room, keys are cut to their brief form, and then the last ones are counted."""
        brief = [key._replace(text=key.brief, room="") if key.brief else key for key in self.keys]
        fewer = (
            [*brief[:count], Key(f"{len(brief) - count} more")]
            for count in range(len(brief) - 1, 0, -1)
        )
        for keys in chain([self.keys, brief], fewer):
            if all(row < self.most_rows for _, _, row, _ in self._placed(keys)):
                return keys
        return brief[:1]

    def _placed(self, keys: list[Key]) -> Iterator[tuple[Key, int, int, int]]:
        """Each key with its left edge, its row and the width of its sample."""
        left = row = 0
        for key in keys:
            lined = key.line != Qt.PenStyle.NoPen
            sample = theme.px(24 if lined else 15) if key.colour else 0
            width = sample + max(map(self.fontMetrics().horizontalAdvance, (key.text, key.room)))
            if left and left + width > self.width():
                left, row = 0, row + 1
            yield key, left, row, sample
            left += width + theme.px(10)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for key, left, row, sample in self._places:
                box = QRectF(
                    left + sample,
                    row * self.row_height,
                    self.width() - left - sample,
                    self.row_height,
                )
                text = self.fontMetrics().elidedText(
                    key.text, Qt.TextElideMode.ElideRight, int(box.width()) + 1
                )
                painter.setPen(QColor(theme.colours.text if key.colour else theme.colours.muted))
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)
                if key.colour:
                    _draw_sample(painter, key, QPointF(left + sample / 2 - 1, box.center().y()))


def _draw_sample(painter: QPainter, key: Key, centre: QPointF) -> None:
    colour, reach = QColor(key.colour), QPointF(theme.px(8), 0)
    painter.setPen(QPen(colour, 2 * theme.scale, key.line))
    painter.drawLine(QLineF(centre - reach, centre + reach))
    if key.shape:
        edge = QPen(colour, 1.4 * theme.scale)
        edge.setCosmetic(True)
        painter.save()
        painter.translate(centre)
        fill = QBrush(QColor(theme.colours.card) if key.hollow else colour)
        drawSymbol(painter, key.shape, theme.px(8), edge, fill)
        painter.restore()
