"""A layer's weights as pictures, laid out like the pixels or maps that they read."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QWidget

from simulator.engine.network import LinkId, Structure
from simulator.engine.stack import FULL, LOCAL
from simulator.errors import InputError
from simulator.experiment.images.maps import columns_for, geometry_of, picture_of
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.symbols import Names
from simulator.gui.views.base import Slot
from simulator.gui.views.canvas import Canvas, outline, write
from simulator.gui.views.chart import Chart
from simulator.gui.views.images.thumbnails import has_images
from simulator.gui.views.legend import Key
from simulator.gui.views.network import cones, painting
from simulator.gui.views.network.layout import Grid
from simulator.gui.views.network.maps import fitted, slots
from simulator.gui.views.network.responses import weight_images
from simulator.gui.views.network.values import short
from simulator.gui.views.shading import unit_name
from simulator.gui.widgets import Choice
from simulator.notation import significant

_MOST, _CAPTION = 64, 16


class Shown(NamedTuple):
    layer: int
    layers: dict[int, str]
    grids: list[Grid]
    images: list[QImage]
    limit: float
    note: str


def kernels_of(frame: Frame, layer: int, area: QRectF) -> Shown:
    moment, geometry = frame.moment, geometry_of(frame.moment)
    if geometry is None or not geometry.kernels:
        raise InputError("No layer reads an image.")
    structure, last = moment.structure, len(moment.structure.sizes) - 1
    layer = layer if layer in geometry.kernels else min(geometry.kernels)
    stage, links = geometry.kernels[layer]
    count, line = min(len(links), _MOST), theme.px(_CAPTION)
    shape = picture_of(links[0], 1, 1).shape
    columns = columns_for(count, (1.25 * shape[0], shape[1]), area.width(), area.height())
    tallest = area.width() / columns * shape[0] / shape[1] + line
    grids = []
    for number, slot in enumerate(slots(area, count, columns, tallest)):
        cells = picture_of(links[number], 1, 1)
        name = unit_name(moment, structure.starts[layer] + number)
        name = name or f"{'Unit' if stage.kind == FULL else 'Map'} {number + 1}"
        grids.append(Grid(fitted(slot.adjusted(4, 2, -4, -line - 2), cells.shape), cells, name))
    images = weight_images(moment.network, grids)
    note = {
        FULL: "Each unit's weights, where they meet the layer below.",
        LOCAL: "Every unit has a patch of weights of its own.",
    }.get(stage.kind, "Every unit of a map uses these same weights.")
    note += " One block for each map below." * (links.shape[3] > 1)
    note += f" The first {count} of {len(links):,}." * (count < len(links))
    note += " Crosses are pruned." * bool(structure.pruned.any())
    layers = {n: "Outputs" if n == last else f"Layer {n}" for n in geometry.kernels}
    return Shown(layer, layers, grids, [image for image, _ in images], images[0][1], note)


def crosses(structure: Structure, grid: Grid) -> list[QLineF]:
    """Over the pruned weights, which would otherwise look like zeros."""
    side = grid.rect.width() / grid.cells.shape[1]
    pruned = np.argwhere((grid.cells >= 0) & ~structure.live_links[grid.cells])[:, ::-1]
    middles = (grid.rect.left(), grid.rect.top()) + side * (pruned + 0.5)
    strokes = np.tile(middles, 2)[:, None] + side / 4 * np.array([[-1, -1, 1, 1], [-1, 1, 1, -1]])
    return [QLineF(*ends) for ends in strokes.reshape(-1, 4).tolist()]


class KernelsView(Chart):
    key, title, slot, leads = "kernels", "Kernels", Slot.PLOT, True
    applies = staticmethod(has_images)
    shown: Shown

    def __init__(self, lab: Lab) -> None:
        self.plot = Canvas("Weights as pictures")
        super().__init__(lab, self.plot)
        self._layer = 1
        self.layer = Choice("Layer whose weights are shown", self._choose).narrow(6)
        self.plot.pointed.connect(lambda place: lab.look(hovered=self._link_at(place)))

    def tools(self) -> list[QWidget]:
        return [self.layer]

    def _choose(self, layer: int) -> None:
        self._layer = layer
        self.refresh()

    def job(self, frame: Frame) -> Job:
        layer, area = self._layer, QRectF(self.plot.rect())
        return lambda: kernels_of(frame, layer, area)

    def display(self, frame: Frame) -> None:
        shown, limit = self.shown, significant(self.shown.limit, 3)
        self.layer.offer(shown.layers).show_value(shown.layer)
        ends = (f"−{limit}", theme.colours.negative), (f"+{limit}", theme.colours.positive)
        self.legend.set([Key("Weight"), *(Key(*end, "s", room="−0.000") for end in ends)])
        self.say(shown.note)
        self.plot.paint_with(self._paint)

    def _paint(self, painter: QPainter) -> None:
        assert self.frame
        focus, structure = self.frame.focus, self.frame.moment.structure
        for grid, image in zip(self.shown.grids, self.shown.images, strict=True):
            painter.drawImage(grid.rect, image)
            outline(painter, grid.rect, theme.colours.faint, 1)
            painter.setPen(QColor(theme.colours.muted))
            below = QRectF(grid.rect.left() - 4, grid.rect.bottom(), grid.rect.width() + 8, 0)
            write(painter, below.adjusted(0, 0, 0, theme.px(_CAPTION)), grid.caption)
            self._write_values(painter, grid)
            painter.setPen(QColor(theme.colours.faint))
            painter.drawLines(crosses(structure, grid))
        for part in (focus.selected, focus.hovered):
            if isinstance(part, LinkId):
                links = painting.links_of(structure, part)
                cones.mark_weights(painter, structure, self.shown.grids, links)

    def _write_values(self, painter: QPainter, grid: Grid) -> None:
        assert self.frame
        network, side = self.frame.moment.network, grid.rect.width() / grid.cells.shape[1]
        if side < theme.px(33):
            return
        cells = slots(grid.rect, grid.cells.size, grid.cells.shape[1])
        for link, cell in zip(grid.cells.ravel().tolist(), cells, strict=True):
            if link >= 0 and network.structure.live_links[link]:
                weight = network.weights[network.structure.entries[link]]
                is_dark = theme.signed_colour(weight / self.shown.limit).lightnessF() < 0.5
                painter.setPen(QColor("white" if is_dark else "black"))
                write(painter, cell, short(weight, 2))

    def _link_at(self, place: QPointF | None) -> LinkId | None:
        if self.frame is None or place is None:
            return None
        found = (grid.at(place.x(), place.y()) for grid in self.shown.grids)
        link = next((link for link in found if link is not None), None)
        return None if link is None else self.frame.moment.structure.link_id(link)

    def about(self, frame: Frame, place: QPointF) -> list[str]:
        part, structure = self._link_at(place), frame.moment.structure
        if part is None or (link := structure.find(part)) is None:
            return []
        name, sharers = Names(structure, frame.focus.notation), painting.links_of(structure, part)
        weight = frame.moment.network.weights[structure.entries[link]]
        return [
            f"{name.weight(link).text} = {significant(weight, 6)}",
            *[f"Shared by {len(sharers):,} links"] * (len(sharers) > 1),
            "Click to select it.",
        ]

    def press(self, frame: Frame, place: QPointF) -> None:
        self.lab.look(selected=self._link_at(place))
