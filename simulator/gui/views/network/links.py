"""Drawing links: colour is a weight's sign, and width its size."""

from functools import cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from simulator.arrays import Floats, Ints
from simulator.gui import theme
from simulator.gui.views.network.layout import Layout, along

LEVELS = 40
PRUNED = LEVELS + 1
_HALF_WIDTH_AT = 2.0  # the scale is fixed, so that weights are seen to grow, and never overflows
_LEGEND = (-8, -2, -0.5, 0, 0.5, 2, 8)


def levels_of(weights: Floats) -> Ints:
    """From −LEVELS to LEVELS, and 0 only for a weight that is exactly zero."""
    sizes = np.abs(weights)
    return (np.sign(weights) * np.ceil(LEVELS * sizes / (sizes + _HALF_WIDTH_AT))).astype(np.int64)


def widest(layout: Layout) -> int:
    """The width of the largest weight: less where links are many."""
    return theme.px(int(np.clip(64 / np.sqrt(len(layout.lines) + 1), 4, 12)))


@cache
def _pen(palette: theme.Palette, level: int, width: int, dimmed: bool) -> QPen:
    if level in (0, PRUNED):
        style = Qt.PenStyle.DotLine if level == PRUNED else Qt.PenStyle.SolidLine
        return QPen(QColor(palette.border if dimmed else palette.faint), 1, style)
    share = abs(level) / LEVELS
    strength = min(0.4 + 1.1 * share, 1) * (0.22 if dimmed else 1)
    colour = theme.signed_colour(np.sign(level) * strength)
    return QPen(colour, 1.05 + width * share, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)


def pen_for(level: int, width: int, dimmed: bool = False) -> QPen:
    return _pen(theme.colours, level, width, dimmed)


def stroke(painter: QPainter, controls: list[list[float]]) -> None:
    (x1, y1), (xm, ym), (x2, y2) = controls
    if abs(y1 + y2 - 2 * ym) < 0.01:
        painter.drawLine(QLineF(x1, y1, x2, y2))  # far faster than a path
    else:
        path = QPainterPath(QPointF(x1, y1))
        path.quadTo(xm, ym, x2, y2)
        painter.strokePath(path, painter.pen())


def draw_links(
    painter: QPainter,
    layout: Layout,
    links: Ints,
    controls: Floats,
    levels: Ints,
    dimmed: bool = False,
) -> None:
    """The weakest first, so that the strongest lie on top. A frozen link wears a square."""
    structure, width = layout.structure, widest(layout)
    entries = structure.entries[links]
    levels = np.where(structure.pruned[entries], PRUNED, levels)
    frozen = structure.frozen[entries] & ~structure.pruned[entries]
    if layout.is_ladder:
        _draw_dots(painter, layout, controls[:, 0], levels, frozen, dimmed)
        return
    order = np.argsort(np.where(levels == PRUNED, -1, np.abs(levels)), kind="stable")
    for level, points in zip(levels[order].tolist(), controls[order].tolist(), strict=True):
        painter.setPen(pen_for(level, width, dimmed))
        stroke(painter, points)
    for x, y in along(controls[frozen], 0.42)[:, 0].tolist():
        draw_clamp(painter, QPointF(x, y), dimmed)


def draw_clamp(painter: QPainter, at: QPointF, dimmed: bool = False) -> None:
    half = theme.px(4)
    painter.setPen(QPen(QColor(theme.colours.card), 1.5))
    painter.setBrush(QColor(theme.colours.border if dimmed else theme.colours.muted))
    painter.drawRect(QRectF(at.x() - half, at.y() - half, 2 * half, 2 * half))


def dot_size(layout: Layout) -> float:
    return min(0.75 * float(layout.sizes[-1]), theme.px(22))


def _draw_dots(
    painter: QPainter,
    layout: Layout,
    places: Floats,
    levels: Ints,
    frozen: np.ndarray,
    dimmed: bool,
) -> None:
    largest = dot_size(layout)
    for (x, y), level, square in zip(
        places.tolist(), levels.tolist(), frozen.tolist(), strict=True
    ):
        draw_dot(painter, QPointF(x, y), level, square, largest, dimmed)


def draw_dot(
    painter: QPainter, at: QPointF, level: int, square: bool, largest: float, dimmed: bool = False
) -> None:
    pen = pen_for(level, 1, dimmed)
    half = largest * (0.3 if level == PRUNED else 0.12 + 0.38 * abs(level) / LEVELS)
    painter.setPen(pen if level == PRUNED else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.colours.card) if level == PRUNED else pen.color())
    box = QRectF(at.x() - half, at.y() - half, 2 * half, 2 * half)
    painter.drawRect(box) if square else painter.drawEllipse(box)


def draw_scale(painter: QPainter, layout: Layout, area: QRectF) -> float:
    """The legend: sample weights, and marks for frozen and pruned links. Returns its right edge."""
    structure, step = layout.structure, theme.px(33)
    samples = [
        (f"{w:+g}".replace("-", "−") if w else "0", int(levels_of(np.array([w]))[0]))
        for w in _LEGEND
    ]
    samples += [("pruned", PRUNED)] * bool(structure.pruned.any()) + [("frozen", 0)] * bool(
        structure.frozen.any()
    )
    painter.setFont(theme.font(theme.SMALL))
    painter.setPen(QColor(theme.colours.muted))
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, "Weight")
    left = area.left() + theme.px(44)
    for text, level in samples:
        box = QRectF(left, area.top(), step * (1.45 if text.isalpha() else 1), area.height())
        left, at = box.right(), QPointF(box.center().x(), area.top() + theme.px(7))
        if layout.is_ladder:
            draw_dot(
                painter,
                at,
                20 if text == "frozen" else level,
                text == "frozen",
                min(dot_size(layout), theme.px(14)),
            )
        else:
            painter.setPen(pen_for(level, widest(layout)))
            painter.drawLine(QLineF(box.left() + 4, at.y(), box.right() - 4, at.y()))
            if text == "frozen":
                draw_clamp(painter, at)
        painter.setPen(QColor(theme.colours.muted))
        painter.drawText(box, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom, text)
    return left
