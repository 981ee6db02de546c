"""Drawing units: squares, packed layers, weight matrices and their names."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF

from simulator.data.reproduction import reproduces
from simulator.experiment.moment import Moment
from simulator.gui import theme
from simulator.gui.views.network.layout import CONSTANT_SIZE, Layout
from simulator.gui.views.network.responses import Responses
from simulator.gui.views.shading import unit_name
from simulator.notation import significant

Align = Qt.AlignmentFlag
_LONGEST_NAME, _NUMBER = 112, 34  # pixels


def square(layout: Layout, position: int, grown: float = 0.0) -> QRectF:
    (x, y), half = layout.centres[position], layout.sizes[position] / 2 + grown
    return QRectF(x - half, y - half, 2 * half, 2 * half)


def _name(moment: Moment, position: int) -> str:
    """Beside images, the word "Class" would take room from the maps."""
    name = unit_name(moment, position)
    return name.removeprefix("Class ") if moment.data.picture else name


def name_room(moment: Moment, layer: int, numbered: bool = False) -> float:
    """The width beside the input or the output layer for its units' names."""
    if moment.data.picture and (layer == 0 or reproduces(moment.data)):
        return 0
    positions = moment.structure.layer(layer)[:64]
    metrics = QFontMetricsF(theme.font(theme.BODY))
    widest = max(metrics.horizontalAdvance(_name(moment, unit)) for unit in positions)
    return min(widest, theme.px(_LONGEST_NAME)) + theme.px(10 + _NUMBER * numbered)


def draw_rails(painter: QPainter, layout: Layout) -> None:
    """The ladder's rows and columns."""
    starts, centres = layout.structure.starts, layout.centres
    painter.setPen(QPen(QColor(theme.colours.border), 1))
    painter.drawLines([QLineF(x, y, centres[-1, 0], y) for x, y in centres[: starts[-2]].tolist()])
    painter.drawLines([QLineF(x, centres[0, 1], x, y) for x, y in centres[starts[1] :].tolist()])


def draw_units(painter: QPainter, layout: Layout, responses: Responses) -> None:
    colours, radius = theme.colours, theme.px(4)
    edge = QPen(QColor(colours.muted), 1.6 if layout.sizes[1:].min() > 24 else 1)
    side = responses.tiles.width() if responses.tiles else 0
    for number, position in enumerate(layout.tiles.tolist()):
        box = square(layout, position)
        if responses.tiles:
            inner = box.adjusted(0.8, 0.8, -0.8, -0.8)
            painter.drawImage(inner, responses.tiles, QRectF(0, number * side, side, side))
        painter.setPen(edge)
        painter.setBrush(Qt.BrushStyle.NoBrush if responses.tiles else QColor(colours.field))
        painter.drawRoundedRect(box, radius, radius)
        if responses.curves is not None:
            _draw_curve(painter, box, responses.curves[number])
    half = min(theme.px(CONSTANT_SIZE), layout.sizes[-1] if layout.is_ladder else 99) / 2
    painter.setFont(theme.font(theme.SMALL, bold=True))
    for x, y in np.unique(layout.constants[~np.isnan(layout.constants[:, 0])], axis=0).tolist():
        box = QRectF(x - half, y - half, 2 * half, 2 * half)
        painter.setPen(edge)
        painter.setBrush(QColor(colours.field))
        painter.drawEllipse(box)
        painter.setPen(QColor(colours.text))
        painter.drawText(box, Align.AlignCenter, "1")


def _draw_curve(painter: QPainter, box: QRectF, values: np.ndarray) -> None:
    margin, width = min(3, box.width() / 8), min(1.5 * theme.scale, box.width() / 10)
    across = np.linspace(box.left() + margin, box.right() - margin, len(values)).tolist()
    up = (box.center().y() - 0.38 * box.height() * values).tolist()
    painter.setPen(QPen(QColor(theme.colours.border), 1))
    painter.drawLine(QLineF(across[0], box.center().y(), across[-1], box.center().y()))
    painter.setPen(QPen(QColor(theme.colours.text), width))
    painter.drawPolyline(QPolygonF([QPointF(x, y) for x, y in zip(across, up, strict=True)]))


def draw_grids(painter: QPainter, layout: Layout, responses: Responses) -> None:
    painter.save()
    painter.setPen(QPen(QColor(theme.colours.border), 1))
    painter.drawLines(layout.wires)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setFont(theme.font(theme.SMALL))
    images = responses.packs + [image for image, _ in responses.matrices]
    for grid, image in zip(layout.packs + layout.matrices, images, strict=True):
        painter.drawImage(grid.rect, image)
        painter.setPen(QPen(QColor(theme.colours.faint if grid.layer else theme.colours.muted), 1))
        painter.drawRect(grid.rect)
    painter.setPen(QColor(theme.colours.muted))
    for grid, at, (_, limit) in zip(
        layout.matrices, layout.caption_places, responses.matrices, strict=True
    ):
        if at is not None:
            text = "saliency" if limit is None else f"{grid.caption}\n±{significant(limit, 2)}"
            below = QRectF(at.x() - 99, at.y(), 198, 99)
            painter.drawText(below, Align.AlignHCenter, text)
    painter.restore()


def draw_names(painter: QPainter, layout: Layout, moment: Moment, numbered: bool) -> None:
    """`numbered` names make way for the numbers of a step, which are wider than small squares."""
    structure, room = layout.structure, theme.px(_LONGEST_NAME)
    painter.setFont(theme.font(theme.BODY if layout.sizes[1] > theme.px(18) else theme.SMALL))
    painter.setPen(QColor(theme.colours.text))
    metrics, last = painter.fontMetrics(), len(structure.sizes) - 1
    for position in layout.tiles[np.isin(structure.layer_of[layout.tiles], (0, last))].tolist():
        box, is_input = square(layout, position, theme.px(5)), structure.layer_of[position] == 0
        crowded = layout.is_ladder and (
            position != len(structure.ids) - 1 or structure.sizes[-1] > 1
        )
        if (crowded and not is_input) or layout.sizes[position] < theme.px(9):
            continue
        if numbered:
            box.setRight(max(box.right(), box.center().x() + theme.px(_NUMBER)))
        name = metrics.elidedText(_name(moment, position), Qt.TextElideMode.ElideMiddle, room + 1)
        place = QRectF(
            box.left() - room if is_input else box.right(), box.top(), room, box.height()
        )
        painter.drawText(
            place, Align.AlignVCenter | (Align.AlignRight if is_input else Align.AlignLeft), name
        )


def draw_halo(painter: QPainter, layout: Layout, position: int) -> None:
    painter.setPen(QPen(QColor(theme.colours.accent), 3 * theme.scale))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(square(layout, position, theme.px(2)), theme.px(6), theme.px(6))
