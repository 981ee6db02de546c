"""Pages of images, each with its true class and the network's answer."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from simulator.gui import theme
from simulator.gui.lab import Lab
from simulator.gui.views.canvas import Canvas, write
from simulator.gui.views.images.thumbnails import draw_thumbnail

_SIDE, _GAP, _CAPTION = 40, 5, 15


class Exhibit(NamedTuple):
    row: int
    image: QImage
    truth: str
    answer: str


class Gallery(Canvas):
    """The image under the pointer is the one that the graph responds to."""

    def __init__(self, lab: Lab) -> None:
        super().__init__("Gallery of examples")
        self._lab, self.exhibits = lab, list[Exhibit]()
        self._empty = ""
        self.pointed.connect(self._point)

    @property
    def _shape(self) -> tuple[int, int, float]:
        """Rows, columns and the side of an image."""
        least = theme.px(_SIDE + _GAP)
        columns = max(self.width() // least, 1)
        side = self.width() / columns - theme.px(_GAP)
        rows = int(self.height() // (side + theme.px(_CAPTION + 2)))
        return max(rows, 1), columns, side

    @property
    def capacity(self) -> int:
        return self._shape[0] * self._shape[1]

    def box(self, number: int) -> QRectF:
        _, columns, side = self._shape
        row, column = divmod(number, columns)
        left, top = column * (side + theme.px(_GAP)), row * (side + theme.px(_CAPTION + 2))
        return QRectF(left + 2, top + 2, side, side)

    def display(self, exhibits: list[Exhibit], if_empty: str) -> None:
        self.exhibits, self._empty = exhibits, if_empty
        self.paint_with(self._draw)
        if self.pointer is not None:
            self._point(self.pointer)

    def _draw(self, painter: QPainter) -> None:
        painter.setPen(QColor(theme.colours.muted))
        write(painter, QRectF(self.rect()), "" if self.exhibits else self._empty)
        for number, (row, image, truth, answer) in enumerate(self.exhibits):
            box = self.box(number)
            draw_thumbnail(painter, box, image, row == self._lab.focus.row)
            painter.setPen(QColor(theme.colours.text))
            below = QRectF(box.left() - 2, box.bottom(), box.width() + 4, theme.px(_CAPTION))
            write(painter, below, truth if truth == answer else f"{truth} → {answer}")

    def _point(self, place: QPointF | None) -> None:
        under = (e for n, e in enumerate(self.exhibits) if place and self.box(n).contains(place))
        found = next(under, None)
        self._lab.look(row=found.row if found else None)
        lines = found and [f"Example {found.row + 1:,}", f"{found.truth}, read as {found.answer}"]
        self.tell(lines or [])
