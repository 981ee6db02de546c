"""A pad to draw a digit on, and what each network makes of it."""

from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QBoxLayout, QWidget

from simulator.data import strokes
from simulator.experiment.images.readings import Reading, readings_of
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot, View
from simulator.gui.views.canvas import Align
from simulator.gui.views.images.chances import Chances
from simulator.gui.views.images.thumbnails import classifies_images, draw_thumbnail, thumbnails
from simulator.gui.widgets import push, row

_LEAST_STEP = 0.012  # of the pad's side, between the points of a stroke
_MOST_POINTS = 3000


class Pad(QWidget):
    """Strokes are kept in shares of its side, so they outlast a change of its size."""

    drawn = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.strokes: list[list[tuple[float, float]]] = []
        self.preview: QImage | None = None
        self.setAccessibleName("Drawing pad")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMinimumSize(theme.px(80), theme.px(80))

    @property
    def paper(self) -> QRectF:
        side = min(self.width(), self.height()) - 2
        return QRectF((self.width() - side) / 2, (self.height() - side) / 2, side, side)

    def clear(self) -> None:
        self.strokes = []
        self.drawn.emit()
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self.clear()
        elif event.button() == Qt.MouseButton.LeftButton:
            self.strokes.append([])
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (self.strokes and event.buttons() & Qt.MouseButton.LeftButton):
            return
        at, stroke = (
            (event.position() - self.paper.topLeft()) / self.paper.width(),
            self.strokes[-1],
        )
        x, y = np.clip((at.x(), at.y()), 0, 1).tolist()
        is_further = not stroke or np.hypot(x - stroke[-1][0], y - stroke[-1][1]) >= _LEAST_STEP
        if not stroke or (is_further and sum(map(len, self.strokes)) < _MOST_POINTS):
            stroke.append((x, y))
            self.drawn.emit()
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, paper = theme.colours, self.paper
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.faint))
            painter.setBrush(QColor(colours.field))
            painter.drawRoundedRect(paper, theme.px(8), theme.px(8))
            if not self.strokes:
                painter.setPen(QColor(colours.muted))
                painter.drawText(paper, Align.AlignCenter, "Draw here\nRight-click to clear")
            elif self.preview:
                side = max(paper.width() / 5, theme.px(32))
                corner = paper.bottomRight() - QPointF(side + 5, side + 5)
                draw_thumbnail(painter, QRectF(corner.x(), corner.y(), side, side), self.preview)
            pen = QPen(QColor(colours.text), paper.width() / 22, c=Qt.PenCapStyle.RoundCap)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.setPen(pen)
            painter.setClipRect(paper)
            for stroke in self.strokes:
                points = [paper.topLeft() + QPointF(*point) * paper.width() for point in stroke]
                painter.drawPoint(points[0])
                painter.drawPolyline(QPolygonF(points))


class Shown(NamedTuple):
    readings: list[Reading]
    preview: QImage | None


class PadView(View):
    key, title, slot = "pad", "Draw", Slot.PLOT
    applies = staticmethod(classifies_images)

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.pad, self.chances = Pad(), Chances(lab)
        self.clear = push("Clear", self.pad.clear, "Rub the drawing out.")
        self._box = row(self.pad, self.chances, gap=6)
        self.setLayout(self._box)
        self.pad.drawn.connect(self._publish)

    def tools(self) -> list[QWidget]:
        return [self.clear]

    def _publish(self) -> None:
        """Put the drawing in the focus, where the graph finds it too."""
        data = self.lab.frame.moment.data if self.lab.frame else None
        if data and data.picture and self.pad.strokes and self.isVisible():
            lines = [np.array(stroke) for stroke in self.pad.strokes]
            pixels = strokes.drawn(lines, strokes.manner_of(data))
            self.lab.look(drawing=tuple(pixels.tolist()), row=None)
        else:
            self.lab.look(drawing=None)

    def showEvent(self, event: Any) -> None:
        super().showEvent(event)
        self._publish()

    def hideEvent(self, event: Any) -> None:
        self.lab.look(drawing=None)

    def resizeEvent(self, event: Any) -> None:
        is_wide, directions = self.width() > 1.25 * self.height(), QBoxLayout.Direction
        self._box.setDirection(directions.LeftToRight if is_wide else directions.TopToBottom)
        self._box.setStretch(0, 4 if is_wide else 5)
        self._box.setStretch(1, 5)

    def job(self, frame: Frame) -> Job:
        data, drawing = frame.moment.data, frame.focus.drawing
        point = np.array([drawing]) if drawing and len(drawing) == len(data.axes) else None

        def shown() -> Shown:
            if point is None or data.picture is None:
                return Shown(readings_of(frame.snapshot, None), None)
            preview = thumbnails(data.picture, data.inputs_for(point))[0]
            return Shown(readings_of(frame.snapshot, point), preview)

        return shown

    def draw(self, frame: Frame, shown: Shown) -> None:
        self.pad.preview = shown.preview
        self.pad.update()
        self.chances.display(frame, shown.readings)
        if self.frame and self.frame.moment.data is not frame.moment.data:
            self._publish()  # other training images are drawn in another manner
