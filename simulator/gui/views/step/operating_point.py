"""A unit's activation curve, with the point it is working at and the slope there."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from simulator.engine import measures
from simulator.gui import theme
from simulator.gui.views.step.working import Operating
from simulator.notation import significant


class OperatingPoint(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.point: Operating | None = None
        self.setAccessibleName("The activation curve")

    def set(self, point: Operating | None) -> None:
        self.point = point
        self.setVisible(point is not None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (point := self.point) is None:
            return
        colours, line = theme.colours, theme.px(16)
        reach = max(3.0, 1.25 * abs(point.net))
        nets = np.linspace(-reach, reach, 81)
        outs = measures.activation_curve(point.activation, nets)[0]
        low, high = min(outs.min(), 0), outs.max()
        box = QRectF(
            6, line + 10, self.width() - 12, min(self.height() - 4 * line - 16, 0.7 * self.width())
        )

        def at(net: float, out: float) -> QPointF:
            return QPointF(
                box.center().x() + net / reach * box.width() / 2,
                box.bottom() - (out - low) / (high - low) * box.height(),
            )

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(theme.SMALL + 1))
            painter.setPen(QColor(colours.muted))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignHCenter, point.activation)
            values = f"net input {significant(point.net, 3)}\noutput {significant(point.out, 3)}"
            below = QRectF(0, box.bottom() + 8, self.width(), 3 * line)
            painter.drawText(below, Qt.AlignmentFlag.AlignHCenter, values)
            painter.setPen(QColor(colours.accent))
            painter.drawText(
                below, Qt.AlignmentFlag.AlignHCenter, f"\n\nslope {significant(point.slope, 3)}"
            )
            painter.setClipRect(box.adjusted(-6, -8, 6, 8))
            painter.setPen(QPen(QColor(colours.faint), 1))
            painter.drawLines(
                [QLineF(at(-reach, 0), at(reach, 0)), QLineF(at(0, low), at(0, high))]
            )
            painter.setPen(QPen(QColor(colours.text), 2 * theme.scale))
            painter.drawPolyline(
                QPolygonF([at(net, out) for net, out in zip(nets, outs, strict=True)])
            )
            painter.setPen(QPen(QColor(colours.accent), 2 * theme.scale))
            painter.drawLine(
                *(
                    at(point.net + d, point.out + d * point.slope)
                    for d in (-reach / 2.5, reach / 2.5)
                )
            )
            painter.setBrush(QColor(colours.card))
            painter.drawEllipse(at(point.net, point.out), theme.px(4), theme.px(4))
