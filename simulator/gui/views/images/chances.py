"""Each network's class probabilities as a row of bars."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from simulator.experiment.images.readings import Reading
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.views.canvas import LEFT, RIGHT, Canvas, text_width, write
from simulator.notation import percent

_LINE, _VERDICT = 17, 70


class Chances(Canvas):
    """Clicking a compared network's row opens it in every view."""

    def __init__(self, lab: Lab) -> None:
        super().__init__("Class probabilities")
        self._lab, self.readings = lab, list[Reading]()
        self._classes, self._opened, self._title = tuple[str, ...](), -1, ""
        self.pointed.connect(lambda place: self.tell(self._about(place)))
        self.pressed.connect(self._open)

    def display(self, frame: Frame, readings: list[Reading]) -> None:
        self.readings, self._classes = readings, frame.moment.data.classes
        self._opened = -1 if frame.snapshot.entrant is None else frame.snapshot.entrant
        self._title = "Probability" if frame.moment.output.cross_entropy else "Output"
        self._title += " of each class" + " (not trained yet)" * (frame.moment.update == 0)
        self.setAccessibleDescription("; ".join(f"{r.name} {self._said(r)}" for r in readings))
        self.paint_with(self._draw)
        self.tell(self._about(self.pointer))

    def _said(self, reading: Reading) -> str:
        return "" if reading.choice is None else self._classes[reading.choice]

    def row_box(self, number: int) -> QRectF:
        line, count = theme.px(_LINE), len(self.readings)
        height = min((self.height() - 2 * line) / count, theme.px(150 if count == 1 else 54))
        top = (self.height() - count * height) / 2
        return QRectF(0, top + number * height, self.width(), height)

    def _bars(self, number: int) -> QRectF:
        names = [reading.name for reading in self.readings]
        left = min(text_width(names) + theme.px(10), self.width() / 3) * any(names)
        return self.row_box(number).adjusted(left, 3, -theme.px(_VERDICT), -3)

    def _draw(self, painter: QPainter) -> None:
        colours, line = theme.colours, theme.px(_LINE)
        painter.setPen(QColor(colours.muted))
        write(
            painter, QRectF(0, self.row_box(0).top() - line, self.width(), line), self._title, LEFT
        )
        for number, reading in enumerate(self.readings):
            self._draw_row(painter, number, reading)
        bars = self._bars(len(self.readings) - 1)
        painter.setPen(QColor(colours.muted))
        painter.setFont(theme.font(theme.SMALL))
        pitch = bars.width() / len(self._classes)
        for place, name in enumerate(self._classes if pitch >= theme.px(8) else ()):
            write(
                painter, QRectF(bars.left() + place * pitch, bars.bottom() + 3, pitch, line), name
            )

    def _draw_row(self, painter: QPainter, number: int, reading: Reading) -> None:
        colours, box, bars = theme.colours, self.row_box(number), self._bars(number)
        if reading.entrant == self._opened:
            painter.fillRect(box, colours.accent_wash)
        painter.setFont(theme.font(theme.SMALL))
        painter.setPen(QColor(colours.text))
        write(
            painter, QRectF(4, box.top(), max(bars.left() - 4, 0), box.height()), reading.name, LEFT
        )
        pitch = bars.width() / len(self._classes)
        for place, value in enumerate(np.clip(reading.values, 0, 1).tolist()):
            track = QRectF(
                bars.left() + (place + 0.1) * pitch, bars.top(), 0.8 * pitch, bars.height()
            )
            painter.fillRect(track, theme.faded(colours.faint, 0.22))
            track.setTop(track.bottom() - value * track.height())
            painter.fillRect(track, colours.accent if place == reading.choice else colours.muted)
        if reading.choice is not None:
            verdict = QRectF(bars.right() + theme.px(6), box.top(), 0, box.height())
            verdict.setRight(box.right() - 3)
            write(painter, verdict, percent(reading.values[reading.choice]), RIGHT)
            said = self._said(reading)
            largest = theme.HUGE if box.height() >= theme.px(28) else theme.BODY
            painter.setFont(theme.font(largest if len(said) == 1 else theme.SMALL, bold=True))
            write(painter, verdict.adjusted(0, 0, -theme.px(36), 0), said, LEFT)

    def _row_at(self, place: QPointF | None) -> int | None:
        numbers = range(len(self.readings) if place is not None else 0)
        return next((n for n in numbers if place and self.row_box(n).contains(place)), None)

    def _about(self, place: QPointF | None) -> list[str]:
        if (number := self._row_at(place)) is None:
            return []
        reading = self.readings[number]
        best = np.argsort(-reading.values)[: 0 if reading.choice is None else 3]
        lines = [f"{self._classes[i]}: {reading.values[i]:.4f}" for i in best]
        opens = ["Click to open this network"] * (reading.entrant is not None)
        return [*filter(None, [reading.name]), *lines, *opens]

    def _open(self, place: QPointF) -> None:
        number = self._row_at(place)
        if number is not None and (entrant := self.readings[number].entrant) is not None:
            self._lab.send(lambda experiment: experiment.select_entrant(entrant))
