"""Drawing links: colour is a weight's sign, and width its size."""

from functools import cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen

from simulator.arrays import Floats, Ints
from simulator.engine.network import Structure
from simulator.gui import theme
from simulator.gui.views.network.layout import Grid, Layout, along

LEVELS, RANKS = 40, 16
PRUNED = LEVELS + 1
_HALF_WIDTH_AT = 2.0  # the scale is fixed, so that weights are seen to grow, and never overflows
_DELAYED = "step before"
_LEGEND = {"−8": -8, "−2": -2, "−0.5": -0.5, "0": 0, "+0.5": 0.5, "+2": 2, "+8": 8}


def levels_of(weights: Floats) -> Ints:
    """From −LEVELS to LEVELS, and 0 only for a weight that is exactly zero."""
    sizes = np.abs(weights)
    return (np.sign(weights) * np.ceil(LEVELS * sizes / (sizes + _HALF_WIDTH_AT))).astype(np.int64)


def widest(layout: Layout) -> int:
    """The width of the largest weight: less where links are many."""
    if layout.geometry and len(layout.lines) == 0:
        return theme.px(2)  # they end on pixels
    return theme.px(int(np.clip(64 / np.sqrt(len(layout.lines) + 1), 4, 12)))


class Look(NamedTuple):
    level: int  # or PRUNED
    rank: int | None = None  # by saliency, from 0 to RANKS; it then decides the colour
    dimmed: bool = False


def _steps(ranks: Floats) -> Ints:
    return np.rint(np.nan_to_num(ranks, nan=1.0) * RANKS).astype(np.int64)


def saliency_image(structure: Structure, grid: Grid, ranks: Floats) -> QImage:
    """A matrix in the colours that its links would have as lines. Pruned cells are empty."""
    colours = [pen_for(Look(1, step), 1).color().rgb() for step in range(RANKS + 1)]
    pixels = np.array(colours, dtype=np.uint32)[_steps(ranks[structure.entries[grid.cells]])]
    pixels[(grid.cells < 0) | ~structure.live_links[grid.cells]] = QColor(theme.colours.card).rgb()
    return theme.image(pixels)


def looks(levels: Ints, ranks: Floats | None, dimmed: bool) -> list[Look]:
    if ranks is None:
        return [Look(level, None, dimmed) for level in levels.tolist()]
    steps = _steps(ranks).tolist()
    return [Look(level, rank, dimmed) for level, rank in zip(levels.tolist(), steps, strict=True)]


@cache
def _pen(palette: theme.Palette, look: Look, width: int) -> QPen:
    level, rank, dimmed = look
    if level == PRUNED or (level == 0 and rank is None):
        style = Qt.PenStyle.DotLine if level == PRUNED else Qt.PenStyle.SolidLine
        return QPen(QColor(palette.border if dimmed else palette.faint), 1, style)
    share, fade = abs(level) / LEVELS, 0.22 if dimmed else 1
    if rank is None:
        colour = theme.signed_colour(np.sign(level) * min(0.4 + 1.1 * share, 1) * fade)
    elif rank == 0:
        colour = QColor(theme.washed(palette.warning, fade))
    else:
        colour = QColor(theme.washed(palette.accent, (0.15 + 0.85 * (rank / RANKS) ** 1.5) * fade))
    return QPen(colour, 1.05 + width * share, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)


def pen_for(look: Look, width: int) -> QPen:
    return _pen(theme.colours, look, width)


def stroke(painter: QPainter, controls: list[list[float]]) -> None:
    (x1, y1), (xm, ym), (x2, y2) = controls
    if abs(y1 + y2 - 2 * ym) + abs(x1 + x2 - 2 * xm) < 0.01:
        painter.drawLine(QLineF(x1, y1, x2, y2))  # far faster than a path
    else:
        path = QPainterPath(QPointF(x1, y1))
        path.quadTo(xm, ym, x2, y2)
        painter.strokePath(path, painter.pen())


def draw_links(
    painter: QPainter, layout: Layout, links: Ints, controls: Floats, styles: list[Look]
) -> None:
    """The weakest first, so that the strongest lie on top. A frozen link wears a square."""
    structure, width = layout.structure, widest(layout)
    pruned = structure.pruned[structure.entries[links]]
    frozen = structure.frozen[structure.entries[links]] & ~pruned
    for link in np.flatnonzero(pruned).tolist():
        styles[link] = styles[link]._replace(level=PRUNED)
    if layout.is_ladder:
        largest = dot_size(layout)
        for (x, y), look, square in zip(
            controls[:, 0].tolist(), styles, frozen.tolist(), strict=True
        ):
            draw_dot(painter, QPointF(x, y), look, square, largest)
        return
    for look, points in sorted(
        zip(styles, controls.tolist(), strict=True), key=lambda pair: abs(pair[0].level) % PRUNED
    ):
        painter.setPen(pen_for(look, width))
        stroke(painter, points)
    for x, y in along(controls[frozen], 0.42)[:, 0].tolist():
        draw_clamp(painter, QPointF(x, y), styles[0].dimmed)


def draw_clamp(painter: QPainter, at: QPointF, dimmed: bool = False) -> None:
    half = theme.px(4)
    painter.setPen(QPen(QColor(theme.colours.card), 1.5))
    painter.setBrush(QColor(theme.colours.border if dimmed else theme.colours.muted))
    painter.drawRect(QRectF(at.x() - half, at.y() - half, 2 * half, 2 * half))


def dot_size(layout: Layout) -> float:
    return min(0.75 * float(layout.sizes[-1]), theme.px(22))


def draw_dot(painter: QPainter, at: QPointF, look: Look, square: bool, largest: float) -> None:
    pen, is_pruned = pen_for(look, 1), look.level == PRUNED
    half = largest * (0.3 if is_pruned else 0.14 + 0.36 * abs(look.level) / LEVELS)
    painter.setPen(pen if is_pruned else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.colours.card) if is_pruned else pen.color())
    box = QRectF(at.x() - half, at.y() - half, 2 * half, 2 * half)
    painter.drawRect(box) if square else painter.drawEllipse(box)


def _samples(layout: Layout, by_saliency: bool) -> dict[str, Look]:
    if by_saliency:
        samples = {
            "least": Look(15, 0),
            "low": Look(15, 2),
            "middle": Look(15, RANKS // 2),
            "most": Look(15, RANKS),
        }
    else:
        levels = levels_of(np.array(list(_LEGEND.values()))).tolist()
        samples = dict(zip(_LEGEND, map(Look, levels), strict=True))
    if layout.structure.pruned.any():
        samples["pruned"] = Look(PRUNED)
    if layout.structure.frozen.any():
        samples["frozen"] = Look(30 * layout.is_ladder)
    if layout.structure.delayed[layout.lines].any():
        samples[_DELAYED] = Look(0)
    return samples


def draw_scale(painter: QPainter, layout: Layout, area: QRectF, by_saliency: bool) -> float:
    """The legend: sample links with their meanings. Returns its right edge."""
    title, samples = "Saliency" if by_saliency else "Weight", _samples(layout, by_saliency)
    painter.setFont(theme.font(theme.SMALL))
    painter.setPen(QColor(theme.colours.muted))
    widths = [
        max(painter.fontMetrics().horizontalAdvance(text) + theme.px(6), theme.px(29))
        for text in (title, *samples)
    ]
    left = area.left()
    if sum(widths) <= area.width():
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, title)
        left += widths[0]
    for (text, look), width in zip(samples.items(), widths[1:], strict=True):
        box = QRectF(left, area.top(), width, area.height())
        left, at = box.right(), QPointF(box.center().x(), area.top() + theme.px(7))
        if layout.is_ladder:
            draw_dot(painter, at, look, text == "frozen", min(dot_size(layout), theme.px(16)))
        elif text == _DELAYED:
            (x, y), half = at.toTuple(), theme.px(14)
            painter.setPen(QPen(QColor(theme.colours.muted), 1.5 * theme.scale))
            stroke(painter, [[x - half, y + half / 3], [x, y - half], [x + half, y + half / 3]])
        else:
            painter.setPen(pen_for(look, widest(layout)))
            painter.drawLine(QLineF(box.left() + 3, at.y(), box.right() - 3, at.y()))
            if text == "frozen":
                draw_clamp(painter, at)
        painter.setPen(QColor(theme.colours.muted))
        painter.drawText(box, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom, text)
    return left
