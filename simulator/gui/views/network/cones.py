"""What a unit of a map can see, from the layer below it down to the pixels."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from simulator.arrays import Bools, Ints
from simulator.engine import fields
from simulator.engine.network import CONSTANT, Structure
from simulator.gui import theme
from simulator.gui.focus import Focus
from simulator.gui.views.network.layout import Grid, Layout

_cone = lru_cache(maxsize=4)(fields.cone)
_MOST_BEAMS = 8


def apex_of(layout: Layout, focus: Focus) -> int | None:
    """The position of the unit whose cone is shown: the one pointed at, or else the selected."""
    part = focus.selected if focus.hovered is None else focus.hovered
    if layout.geometry is None or focus.lit or not isinstance(part, int):
        return None
    position = layout.structure.position(part) or 0
    layer = layout.structure.layer_of[position]
    return position if layer > 0 and layer in layout.geometry.maps else None


def _bounds(grid: Grid, chosen: Bools) -> QRectF | None:
    """Round the chosen cells."""
    rows, columns = np.nonzero(chosen)
    if len(rows) == 0:
        return None
    width, height = grid.rect.width() / chosen.shape[1], grid.rect.height() / chosen.shape[0]
    left, top = grid.rect.left() + columns.min() * width, grid.rect.top() + rows.min() * height
    return QRectF(left, top, (np.ptp(columns) + 1) * width, (np.ptp(rows) + 1) * height)


def draw_cone(painter: QPainter, layout: Layout, apex: int) -> None:
    """The rest of each map below fades, and a beam joins each layer's patch to the next."""
    structure, colours = layout.structure, theme.colours
    inside = np.append(_cone(structure, apex), False)
    patches: list[list[QRectF]] = [[] for _ in range(structure.layer_of[apex] + 1)]
    for grid in layout.packs:
        if 0 <= (layer := structure.layer_of[max(grid.cells.max(), 0)]) < len(patches):
            outside = QPainterPath()
            outside.addRect(grid.rect)
            if patch := _bounds(grid, inside[grid.cells]):
                outside.addRect(patch)
                patches[layer].append(patch)
            painter.fillPath(outside, theme.faded(colours.card, 0.62))
    painter.setPen(QPen(theme.faded(colours.accent, 0.5), 1))
    painter.setBrush(theme.faded(colours.accent, 0.1))
    for below, above in pairwise(patches):
        for low, high in [(low, high) for low in below for high in above][:_MOST_BEAMS]:
            corners = low.topRight(), high.topLeft(), high.bottomLeft(), low.bottomRight()
            painter.drawPolygon(QPolygonF(corners))
    _outline(painter, [patch for layer in patches for patch in layer])


def draw_threads(painter: QPainter, layout: Layout, links: Ints) -> None:
    """Many links as fine lines with a dot at each end, which leave the maps legible."""
    structure = layout.structure
    sources, targets = structure.sources[links], structure.targets[links]
    ends = np.hstack([layout.centres[sources], layout.centres[targets]])[sources != CONSTANT]
    painter.setPen(QPen(theme.faded(theme.colours.accent, 0.45), 1))
    painter.drawLines([QLineF(*line) for line in ends.tolist()])
    painter.setPen(QPen(QColor(theme.colours.card), 1))
    painter.setBrush(QColor(theme.colours.text))
    for position in np.setdiff1d(np.append(sources, targets), CONSTANT).tolist():
        radius = min(0.32 * layout.sizes[position], theme.px(4))
        painter.drawEllipse(QPointF(*layout.centres[position]), radius, radius)


def mark_weights(painter: QPainter, structure: Structure, grids: list[Grid], links: Ints) -> None:
    """Frame the cells of the kernels that hold the weights of some links."""
    entries, chosen = structure.entries, np.zeros(len(structure.initial), dtype=bool)
    chosen[entries[links]] = True
    found = (_bounds(g, chosen[entries[g.cells]] & (g.cells >= 0)) for g in grids)
    _outline(painter, [box for box in found if box], theme.colours.text)


def _outline(painter: QPainter, boxes: list[QRectF], colour: str = "") -> None:
    painter.setPen(QPen(QColor(colour or theme.colours.accent), 2 * theme.scale))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRects(boxes)


def about(layout: Layout, position: int) -> list[str]:
    """A line for the callout: how much of the image the unit depends on."""
    structure, geometry = layout.structure, layout.geometry
    if geometry is None or structure.layer_of[position] == 0:
        return []
    inputs = geometry.maps[0].positions[0]
    seen = _cone(structure, position)[inputs] & (inputs >= 0)
    return [f"Sees {seen.any(axis=1).sum()}×{seen.any(axis=0).sum()} inputs"]
