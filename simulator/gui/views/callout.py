"""Text drawn over a view. Unlike a tooltip, it follows the numbers while they change."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from simulator.gui import theme


def draw_callout(painter: QPainter, lines: list[str], at: QPointF, within: QRectF) -> None:
    """Beside the pointer, on whichever side has room. The first line is the heading."""
    fonts = [theme.font(theme.SMALL + 1, bold=number == 0) for number in range(len(lines))]
    pad, step = theme.px(7), QFontMetricsF(fonts[0]).height() + 1
    widths = (
        QFontMetricsF(f).horizontalAdvance(line) for f, line in zip(fonts, lines, strict=True)
    )
    box = QRectF(at + QPointF(2 * pad, 2 * pad), at)
    box.setWidth(max(widths) + 2 * pad)
    box.setHeight(step * len(lines) + pad)
    if box.right() > within.right():
        box.moveLeft(max(at.x() - pad - box.width(), within.left()))
    if box.bottom() > within.bottom():
        box.moveTop(max(at.y() - pad - box.height(), within.top()))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(theme.colours.faint))
    painter.setBrush(QColor(theme.colours.card))
    painter.drawRoundedRect(box, pad, pad)
    painter.setPen(QColor(theme.colours.text))
    for number, (font, line) in enumerate(zip(fonts, lines, strict=True)):
        painter.setFont(font)
        place = QRectF(box.left() + pad, box.top() + pad / 2 + number * step, box.width(), step)
        painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, line)


def pill_size(text: str, size: int = theme.SMALL) -> tuple[float, float]:
    metrics = QFontMetricsF(theme.font(size, bold=True))
    return metrics.horizontalAdvance(text) + theme.px(8), metrics.height() + theme.px(2)


def draw_pill(
    painter: QPainter, text: str, centre: QPointF, colour: str, size: int = theme.SMALL
) -> None:
    """A number on a patch of its own, legible over lines."""
    box = QRectF(0, 0, *pill_size(text, size))
    box.moveCenter(centre)
    painter.setPen(QPen(theme.faded(colour, 0.45), 1))
    painter.setBrush(QColor(theme.colours.card))
    painter.drawRoundedRect(box, theme.px(4), theme.px(4))
    painter.setPen(QColor(colour))
    painter.setFont(theme.font(size, bold=True))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
