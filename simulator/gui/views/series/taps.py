"""The delay line: each tap's value as a bar in its box, and the forecast that is made from them."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from simulator.gui import theme
from simulator.gui.views.canvas import text_width, write
from simulator.gui.views.series.outlook import Outlook
from simulator.notation import significant

HEIGHT = 62
_LINE, _ANSWER, _ARROW, _WIDEST = 14, 58, 22, 64


def paint_taps(painter: QPainter, size: QSizeF, outlook: Outlook, is_hidden: bool) -> None:
    """Values enter on the right and move left, so the line reads as the plot above does."""
    colours, line, count = theme.colours, theme.px(_LINE), len(outlook.taps)
    beside = theme.px(_ANSWER + _ARROW)
    step = min((size.width() - beside - 2) / count, theme.px(_WIDEST))
    left = (size.width() - beside - step * count) / 2
    taps = QRectF(left, 2, step * count, size.height() - line - theme.px(10))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _boxes(painter, taps, outlook)
    answer = QRectF(taps.right() + theme.px(_ARROW), taps.top(), theme.px(_ANSWER), taps.height())
    _wires(painter, taps, count, answer)
    painter.setBrush(QColor(colours.card))
    painter.setPen(QPen(QColor(colours.positive), 1.6 * theme.scale))
    painter.drawRoundedRect(answer, theme.px(5), theme.px(5))
    painter.setPen(QColor(colours.muted))
    top = size.height() - line
    write(painter, QRectF(answer.left(), top, answer.width(), line), "t")
    every = int(text_width([f"t−{count} "]) // step) + 1
    for lag in range(1, count + 1, every):
        box = QRectF(0, top, 2 * every * step, line)
        box.moveLeft(taps.right() - (lag - 0.5) * step - box.width() / 2)
        if box.center().x() > text_width([f"t−{lag}"]) / 2 - theme.px(2):
            write(painter, box, f"t−{lag}")
    painter.setPen(QColor(colours.text))
    painter.setFont(theme.font(theme.SMALL + 1, bold=True))
    digits = 4 if abs(outlook.answer) >= 1 else 3
    write(painter, answer, "?" if is_hidden else significant(outlook.answer, digits))


def _boxes(painter: QPainter, taps: QRectF, outlook: Outlook) -> None:
    colours, step, (*_, low, high) = theme.colours, taps.width() / len(outlook.taps), outlook.box
    gap, texts = min(step / 10, 3), [significant(value, 3) for value in outlook.taps.tolist()]
    is_written = step - gap >= text_width(texts)
    for number, share in enumerate(np.clip((outlook.taps - low) / (high - low), 0, 1)):
        box = QRectF(taps.left() + number * step, taps.top(), step, taps.height())
        box.adjust(gap / 2, 0, -gap / 2, 0)
        painter.fillRect(box, colours.accent_wash)
        bar = box.adjusted(0, (1 - share) * box.height(), 0, 0)
        painter.fillRect(bar, theme.washed(colours.accent, 0.45))
        if is_written:
            painter.setPen(QColor(colours.text))
            write(painter, box, texts[number])


def _wires(painter: QPainter, taps: QRectF, count: int, answer: QRectF) -> None:
    """Every tap feeds the network, whose answer is the forecast."""
    step, bus = taps.width() / count, taps.bottom() + theme.px(5)
    turn, tip = taps.right() + theme.px(7), QPointF(answer.left() - 2, answer.center().y())
    painter.setPen(QPen(QColor(theme.colours.muted), theme.scale))
    drops = taps.left() + step * (np.arange(count) + 0.5)
    painter.drawLines([QLineF(x, taps.bottom(), x, bus) for x in drops[:: int(4 // step) + 1]])
    painter.drawPolyline([QPointF(drops[0], bus), QPointF(turn, bus), QPointF(turn, tip.y()), tip])
    head = [tip, *(tip + QPointF(-theme.px(6), side * theme.px(4)) for side in (-1, 1))]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.colours.muted))
    painter.drawPolygon(head)
