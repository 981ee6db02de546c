"""A Hinton diagram: a square for each weight, its area the size and its colour the sign."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QWidget

from simulator.arrays import Floats, Ints
from simulator.engine.network import CONSTANT, Structure
from simulator.experiment.matrices import NO_LINK, link_matrix, read_by, weights_of
from simulator.experiment.sampling import spread
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot
from simulator.gui.views.canvas import Canvas, Cell, Grid, outline
from simulator.gui.views.chart import Chart
from simulator.gui.views.inside.selection import (
    layer_name,
    names_in,
    selected_links,
    selected_unit,
)
from simulator.gui.views.legend import Key
from simulator.gui.views.shading import unit_name
from simulator.gui.widgets import Choice
from simulator.notation import significant

_ALL = 0
_MOST_ROWS, _MOST_COLUMNS = 32, 44
_LEAST_CELL, _MARGIN = 7, 60  # pixels
_FILL = 0.9  # of a cell's side, for the largest weight


class Table(NamedTuple):
    targets: Ints  # the position of each row's unit
    sources: Ints  # … and of each column's
    links: Ints
    note: str


class Diagram(NamedTuple):
    table: Table
    weights: Floats
    grid: Grid
    blocks: list[QRectF]  # where there are links
    squares: tuple[list[QRectF], list[QRectF]]  # negative, positive
    pruned: list[QRectF]
    lit: list[QRectF]


def _some(structure: Structure, positions: Ints, most: int, wanted: int | None) -> Ints:
    """Small layers stay whole, and the large ones share the rest of the room."""
    layers = np.split(positions, 1 + np.flatnonzero(np.diff(structure.layer_of[positions])))
    sizes = np.array([len(layer) for layer in layers])
    each = max((n for n in range(1, most + 1) if np.minimum(sizes, n).sum() <= most), default=1)
    chosen = spread(np.concatenate([spread(layer, each) for layer in layers]), most)
    return np.union1d(chosen, positions[positions == wanted])


@lru_cache(maxsize=2)
def _table(
    structure: Structure, layer: int, target: int | None, source: int | None, room: Cell
) -> Table:
    if layer == _ALL:
        targets = np.arange(structure.starts[1], len(structure.ids))
        sources = np.unique(structure.sources)
    else:
        targets, sources = structure.layer(layer), read_by(structure, layer)
    rows = _some(structure, targets, min(room[0], _MOST_ROWS), target)
    sources = sources if len(sources) else np.array([CONSTANT])
    columns = _some(structure, sources, min(room[1], _MOST_COLUMNS), source)
    parts = [
        f"{len(shown)} of {len(every):,} {noun}"
        for shown, every, noun in ((rows, targets, "rows"), (columns, sources, "columns"))
        if len(shown) < len(every)
    ]
    note = f"A sample: {' and '.join(parts)}." * bool(parts)
    return Table(rows, columns, link_matrix(structure, rows, columns), note)


def _runs(grid: Grid, chosen: np.ndarray) -> list[QRectF]:
    """A rectangle for each unbroken stretch of chosen cells in a row."""
    rows, columns = np.nonzero(np.diff(chosen, prepend=False, append=False, axis=1))
    stretches = zip(rows[::2].tolist(), columns[::2].tolist(), columns[1::2].tolist(), strict=True)
    return [grid.cell(row, first, 1, end - first) for row, first, end in stretches]


def _squares(grid: Grid, shares: Floats) -> list[QRectF]:
    """With areas in proportion to the positive shares."""
    (rows, columns), cell = np.nonzero(shares > 0), grid.cell(0, 0)
    sides = _FILL * cell.width() * np.sqrt(shares[rows, columns])
    left = cell.center().x() + columns * cell.width() - sides / 2
    top = cell.center().y() + rows * cell.height() - sides / 2
    return [QRectF(*box) for box in np.column_stack([left, top, sides, sides]).tolist()]


def diagram_of(frame: Frame, layer: int, size: QSizeF) -> Diagram:
    structure, names = frame.moment.structure, names_in(frame)
    down, across = (
        max(int((side / theme.scale - _MARGIN) / _LEAST_CELL), 4)
        for side in (size.height(), size.width())
    )
    ends = selected_unit(frame, "target"), selected_unit(frame, "source")
    table = _table(structure, layer, *ends, (down, across))
    rows = [names.out(position).text for position in table.targets]
    grid = Grid.fitted(size, rows, [names.out(position).text for position in table.sources], 1)
    weights, is_link = weights_of(frame.moment.network, table.links), table.links != NO_LINK
    shares = weights / (np.abs(weights).max() or 1.0)
    squares = _squares(grid, -shares), _squares(grid, shares)
    pruned = _squares(grid, 0.25 * (is_link & ~structure.live_links[table.links]))
    lit = _runs(grid, np.isin(table.links, selected_links(frame)))
    return Diagram(table, weights, grid, _runs(grid, is_link), squares, pruned, lit)


class HintonView(Chart):
    key, title, slot = "hinton", "Hinton diagram", Slot.PLOT
    shown: Diagram

    def __init__(self, lab: Lab) -> None:
        self.plot = Canvas("The weights as squares")
        super().__init__(lab, self.plot)
        self._layer = _ALL
        self.layer = Choice("Weights into", self._choose).narrow(4)

    def tools(self) -> list[QWidget]:
        return [self.layer]

    def _choose(self, layer: int) -> None:
        self._layer = layer
        self.refresh()

    def job(self, frame: Frame) -> Job:
        if self._layer >= len(frame.moment.structure.sizes):
            self._layer = _ALL
        layer, size = self._layer, QSizeF(self.plot.size())
        return lambda: diagram_of(frame, layer, size)

    def display(self, frame: Frame) -> None:
        structure, colours, shown = frame.moment.structure, theme.colours, self.shown
        layers = {n: layer_name(structure, n) for n in range(1, len(structure.sizes))}
        self.layer.offer({_ALL: "All"} | layers).show_value(self._layer)
        self.layer.setVisible(len(layers) > 1)
        largest = f"Largest |w| {significant(np.abs(shown.weights).max(), 3)}"
        keys = [
            Key("Positive", colours.positive, "s"),
            Key("Negative", colours.negative, "s", True),
        ]
        keys += [Key("Pruned", colours.muted, "x")] * bool(shown.pruned)
        self.legend.set([*keys, Key(largest, room="Largest |w| 0.000")])
        self.say(shown.table.note)
        self.plot.paint_with(self._paint)

    def _paint(self, painter: QPainter) -> None:
        shown, colours = self.shown, theme.colours
        shown.grid.label(painter, "To unit", "From unit (1 is the bias)")
        for blocks, colour in ((shown.blocks, colours.window), (shown.lit, colours.accent_wash)):
            for block in blocks:
                painter.fillRect(block, colour)
        negative, positive = shown.squares
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(negative + positive) < 300)
        for edge, fill, squares in (
            (colours.negative, theme.washed(colours.negative, 0.45), negative),
            (theme.faded(colours.card, 0), colours.positive, positive),
        ):
            painter.setPen(QPen(QColor(edge), 1))
            painter.setBrush(QColor(fill))
            painter.drawRects(squares)
        painter.setPen(QColor(colours.muted))
        for box in shown.pruned:
            painter.drawLines([box.topLeft(), box.bottomRight(), box.topRight(), box.bottomLeft()])
        for box in shown.lit:
            outline(painter, box, colours.accent, 1.5)

    def _link_at(self, place: QPointF) -> int | None:
        cell = self.shown.grid.cell_at(place)
        link = NO_LINK if cell is None else int(self.shown.table.links[cell])
        return None if link == NO_LINK else link

    def about(self, frame: Frame, place: QPointF) -> list[str]:
        moment, names, link = frame.moment, names_in(frame), self._link_at(place)
        if link is None:
            return []
        structure, entry = moment.structure, moment.structure.entries[link]
        source, target = (
            (unit_name(moment, end) if end else "the constant 1") or names.out(end).text
            for end in (structure.sources[link], structure.targets[link])
        )
        value = significant(moment.network.weights[entry], 6)
        state = ["Pruned"] * int(structure.pruned[entry]) + ["Frozen"] * int(
            structure.frozen[entry]
        )
        return [f"{names.weight(link).text} = {value}", f"From {source} to {target}", *state]

    def press(self, frame: Frame, place: QPointF) -> None:
        link = self._link_at(place)
        self.lab.look(selected=None if link is None else frame.moment.structure.link_id(link))
