"""The layout of a network over images: layers as pixel maps, and weights as pictures."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from simulator.data.dataset import Dataset
from simulator.data.reproduction import reproduces
from simulator.engine.stack import FULL
from simulator.experiment.images.layers import grid_of, sheets_in
from simulator.experiment.images.maps import ABSENT, Geometry, Maps, columns_for, picture_of
from simulator.experiment.moment import Moment
from simulator.gui import theme
from simulator.gui.views.network.layout import Grid, Layout, in_columns, is_too_tall

_MOST_MAPS = 64  # a layer with more is packed like any other
_MOST_WIRES = 16
_SHARE = 0.52  # of the width, for all the maps
_PACK_SHARE = 0.25  # of its column, for a packed layer beside them
_CAPTION = 44  # pixels under the kernels


def maps_over_taps(moment: Moment) -> tuple[int, ...]:
    """By layer; nothing unless a stack of layers reads a delay line."""
    structure, data, stack = moment.structure, moment.data, moment.settings.stack
    if data.picture or not stack:
        return ()
    sheets = sheets_in(structure, grid_of(data), stack)
    return tuple(len(sheets[n].ids) if n in sheets else 1 for n in range(len(structure.sizes)))


def output_side(data: Dataset) -> int:
    """Of the image that the outputs make; 0 unless they rebuild the one that goes in."""
    return data.picture.side if data.picture and reproduces(data) else 0


def as_maps(geometry: Geometry, area: QRectF, output_side: int) -> Layout:
    structure, last = geometry.structure, len(geometry.structure.sizes) - 1
    drawn = {n: maps for n, maps in geometry.maps.items() if len(maps.positions) <= _MOST_MAPS}
    if output_side:
        drawn[last] = Maps(None, structure.layer(last).reshape(1, output_side, output_side))
    widths = _widths(drawn, area, len(structure.sizes))
    for layer in range(len(structure.sizes)):
        if layer not in drawn and is_too_tall(structure, layer, area.height()):
            widths[layer] = _PACK_SHARE * area.width() / len(structure.sizes)
    layout = in_columns(structure, area, 0.2, widths)
    layout.geometry = geometry
    room = area.adjusted(0, 0, 0, -theme.px(_CAPTION))
    layout.packs = [p for p in layout.packs if structure.layer_of[p.cells.max()] not in drawn]
    boxes: dict[int, list[QRectF]] = {}
    for layer, maps in drawn.items():
        boxes[layer] = _place_maps(layout, layer, maps, room)
    for layer in (n + 1 for n in drawn if n + 1 < last + (not output_side)):
        if layer not in boxes and structure.layer(layer)[0] in layout.tiles:
            boxes[layer] = _place_tiles(layout, layer)
        if layer in boxes:
            layout.matrices = [grid for grid in layout.matrices if grid.layer != layer]
            _place_kernels(layout, layer, boxes[layer - 1], boxes[layer], room)
    return layout


def _widths(drawn: dict[int, Maps], area: QRectF, layers: int) -> dict[int, float]:
    """Wider for larger and more maps, but never more than the height lets them use."""
    shapes = np.array([maps.positions.shape for maps in drawn.values()], dtype=np.float64)
    claims = shapes[:, 2] ** 0.7 * np.ceil(shapes[:, 0] / 8)
    widths = _SHARE * area.width() * claims / claims.sum() * min((len(drawn) + 1.3) / layers, 1)
    most = 0.75 * area.height() / np.minimum(shapes[:, 0], 8) * np.ceil(shapes[:, 0] / 8)
    most = np.minimum(most, theme.px(40) * shapes[:, 2] * np.ceil(shapes[:, 0] / 8))
    return dict(zip(drawn, np.minimum(widths, most).tolist(), strict=True))


def slots(box: QRectF, count: int, columns: int, tallest: float = np.inf) -> list[QRectF]:
    """Equal places for so many things, row by row, about the middle of a box."""
    rows = -(-count // columns)
    width, height = box.width() / columns, min(box.height() / rows, tallest)
    top = box.center().y() - rows * height / 2
    places = (divmod(number, columns) for number in range(count))
    return [QRectF(box.left() + c * width, top + r * height, width, height) for r, c in places]


def fitted(slot: QRectF, shape: tuple[int, ...], largest: float = np.inf) -> QRectF:
    """For square cells, in the middle of a slot."""
    cell = max(min(slot.width() / shape[1], slot.height() / shape[0], largest), 0.01)
    box = QRectF(0, 0, cell * shape[1], cell * shape[0])
    box.moveCenter(slot.center())
    return box


def _inset(slot: QRectF, across: float, down: float) -> QRectF:
    across, down = min(across, slot.width() / 8), min(down, slot.height() / 10)
    return slot.adjusted(across, down, -across, -down)


def _place_maps(layout: Layout, layer: int, maps: Maps, room: QRectF) -> list[QRectF]:
    width, (count, *shape) = layout.widths[layer], maps.positions.shape
    box = QRectF(layout.columns[layer] - width / 2, room.top(), width, room.height())
    columns = 1 if count <= 8 else columns_for(count, tuple(shape), width, room.height())
    boxes = []
    tallest = 1.5 * width / columns + theme.px(12)
    for cells, slot in zip(maps.positions, slots(box, count, columns, tallest), strict=True):
        rect = fitted(_inset(slot, 2 * (columns > 1), 4), cells.shape)
        cell, (rows, across) = rect.width() / shape[1], np.nonzero(cells != ABSENT)
        corner = np.array([rect.left(), rect.top()])
        layout.centres[cells[rows, across]] = corner + cell * (np.stack([across, rows], 1) + 0.5)
        layout.sizes[cells[rows, across]] = cell
        layout.packs.append(Grid(rect, cells))
        boxes.append(rect)
    return boxes


def _place_tiles(layout: Layout, layer: int) -> list[QRectF]:
    """Where they are already. Each one's weights go beside it."""
    units = layout.structure.layer(layer)
    places = zip(layout.centres[units].tolist(), layout.sizes[units].tolist(), strict=True)
    return [QRectF(x - side / 2, y - side / 2, side, side) for (x, y), side in places]


def _place_kernels(
    layout: Layout, layer: int, below: list[QRectF], above: list[QRectF], room: QRectF
) -> None:
    assert layout.geometry
    kernels = layout.geometry.kernels.get(layer)
    if kernels is None:  # each map is the average of one below
        pairs = zip(below, above, strict=False) if _is_column(above) else ()
        layout.wires += [QLineF(_right(one), _left(other)) for one, other in pairs]
        return
    left, right = max(box.right() for box in below), min(box.left() for box in above)
    width = min(0.68 * (right - left), theme.px(170))
    middles = sorted({round(box.center().y(), 3) for box in above})
    pitch = min(np.diff(middles), default=0.6 * room.height())
    gap = QRectF((left + right - width) / 2, middles[0] - pitch / 2, width, pitch * len(middles))
    places = slots(gap, len(above), -(-len(above) // len(middles)))
    title = "weights" if kernels.stage.kind == FULL else kernels.title.replace(" ", "\n")
    grids, strips, strip = [], [], min(theme.px(5), pitch / 10)
    for links, biases, slot in zip(
        kernels.links, layout.geometry.biases(layer), places, strict=True
    ):
        slot = _inset(slot, 1, 3).adjusted(0, 0, 0, -1.4 * strip)
        cells = picture_of(links, slot.width(), slot.height())
        grids.append(Grid(fitted(slot, cells.shape, theme.px(15)), cells, layer=layer))
        box = grids[-1].rect
        if (biases != ABSENT).any():
            under = QRectF(box.left(), box.bottom() + 0.4 * strip, box.width(), strip)
            strips.append(Grid(under, biases[None], layer=layer))
    *others, last = *grids, *strips
    layout.matrices += [*others, last._replace(caption=title)]
    if _is_column(above):
        layout.wires += [
            QLineF(_right(g.rect), _left(b)) for g, b in zip(grids, above, strict=True)
        ]
        if _is_column(below) and len(below) * len(above) <= _MOST_WIRES:
            layout.wires += [QLineF(_right(box), _left(g.rect)) for box in below for g in grids]


def _is_column(boxes: list[QRectF]) -> bool:
    return len(boxes) == 1 or boxes[1].top() > boxes[0].top()


def _left(box: QRectF) -> QPointF:
    return QPointF(box.left(), box.center().y())


def _right(box: QRectF) -> QPointF:
    return QPointF(box.right(), box.center().y())


def stops(layout: Layout) -> list[int]:
    """The units that the keyboard visits: each square, and the middle of each map."""
    maps = layout.geometry.maps.values() if layout.geometry else ()
    middles = [cells[len(cells) // 2, cells.shape[1] // 2] for m in maps for cells in m.positions]
    return sorted({*layout.tiles.tolist(), *map(int, middles)} - {ABSENT})


def draw_subject(painter: QPainter, moment: Moment, row: int | None, area: QRectF) -> float:
    """What the maps are responding to. Returns its right edge."""
    data = moment.data
    text = "Your drawing" if row is None else f"Example {row + 1:,}"
    text += f", class {data.classes[data.labels[row]]}" if row is not None and data.classes else ""
    painter.setFont(theme.font(theme.SMALL))
    painter.setPen(QColor(theme.colours.muted))
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)
    left: float = painter.fontMetrics().horizontalAdvance(text) + theme.px(12)
    if area.width() < left + theme.px(250):
        return left
    ramp = QRectF(left + theme.px(10), area.center().y() - theme.px(4), theme.px(56), theme.px(8))
    painter.drawImage(ramp, theme.image(theme.signed(np.linspace(-1, 1, 33)[None])))
    for sign, x in (("−", left), ("+", ramp.right() + theme.px(3))):
        painter.drawText(area.translated(x, 0), Qt.AlignmentFlag.AlignVCenter, sign)
    left, text = ramp.right() + theme.px(24), "Strips are biases"
    if area.width() < left + theme.px(250):
        return left
    painter.drawText(area.translated(left, 0), Qt.AlignmentFlag.AlignVCenter, text)
    return left + painter.fontMetrics().horizontalAdvance(text)
