"""Where every unit and link goes. Big networks change representation: layers, then matrices."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from simulator.arrays import Floats, Ints
from simulator.engine.network import CONSTANT, Structure
from simulator.experiment.images.maps import Geometry
from simulator.gui import theme

LARGEST_UNIT, LEAST_PITCH, CONSTANT_SIZE = 72, 12, 20  # pixels
MOST_LINES = 320  # between two layers; more become a matrix
_MATRIX_CELLS = 200  # along a side
_CAPTION_WIDTH = 44  # pixels
_LEGIBLE = 36  # pixels; one tall layer does not shrink the units of the others below this
_ALONG = np.linspace(0, 1, 13)[None, :, None]


class Grid(NamedTuple):
    """Cells over a rectangle: a packed layer's unit positions, or a matrix's links. −1 is none."""

    rect: QRectF
    cells: Ints
    caption: str = ""  # under a matrix, with the scale that its layer's matrices share
    layer: int = 0  # that a matrix leads into

    def at(self, x: float, y: float) -> int | None:
        if not self.rect.contains(x, y):
            return None
        rows, columns = self.cells.shape
        row = min(int((y - self.rect.top()) / self.rect.height() * rows), rows - 1)
        column = min(int((x - self.rect.left()) / self.rect.width() * columns), columns - 1)
        return int(self.cells[row, column]) if self.cells[row, column] >= 0 else None


@dataclass(eq=False)
class Layout:
    structure: Structure
    centres: Floats  # [position, 2]
    sizes: Floats  # the side of each unit's square or cell
    constants: Floats  # [layer, 2]: where that layer's biases come from, or NaN
    columns: Floats  # each layer's x
    widths: Floats  # … and the room it has
    tiles: Ints  # the positions that are drawn as squares of their own
    lines: Ints  # the links that are drawn one by one
    packs: list[Grid] = field(default_factory=list)
    matrices: list[Grid] = field(default_factory=list)
    wires: list[QLineF] = field(default_factory=list)  # from maps to the kernels that read them
    geometry: Geometry | None = None  # of a network over images
    is_ladder: bool = False  # then a link is a dot where its source's row meets its target's column

    def controls(self, links: Ints) -> Floats:
        """[link, 3, 2]: start, control point and end. Shortcuts bow past the layers between."""
        sources, targets = self.structure.sources[links], self.structure.targets[links]
        layers, is_bias = self.structure.layer_of, sources == CONSTANT
        starts = np.where(is_bias[:, None], self.constants[layers[targets]], self.centres[sources])
        starts, ends = (
            np.where(np.isnan(starts), self.centres[targets], starts),
            self.centres[targets],
        )
        if self.is_ladder:
            return np.column_stack([ends[:, 0], starts[:, 1]])[:, None].repeat(3, axis=1)
        starts[:, 0] += np.where(is_bias, 0, self.sizes[sources] / 2)
        ends[:, 0] -= self.sizes[targets] / 2
        middles = (starts + ends) / 2
        skips = ~is_bias & (layers[targets] - layers[sources] > 1)
        outwards = np.where(middles[:, 1] > self.centres[1:, 1].mean() + 1, 1, -1)
        middles[:, 1] += (
            skips * outwards * (0.12 * (ends[:, 0] - starts[:, 0]) + self.sizes[targets])
        )
        controls = np.stack([starts, middles, ends], axis=1)
        if (delayed := self.structure.delayed[links]).any():
            controls[delayed] = self._loops(sources[delayed], targets[delayed])
        return controls

    def _loops(self, sources: Ints, targets: Ints) -> Floats:
        """Within a layer they turn clockwise; to the unit itself or an earlier layer, over it."""
        starts, ends = self.centres[sources], self.centres[targets]
        half, (across, down) = self.sizes[targets] / 2, (ends - starts).T
        sides, is_over = np.sign(down) * (across == 0), (down == 0) | (across != 0)
        inward = np.where(sources == targets, 0.6, 0.0) * half
        starts = starts + np.column_stack([sides * half - inward, -half * is_over])
        ends = ends + np.column_stack([sides * half + inward, -half * is_over])
        room = np.minimum(0.45 * np.abs(down) + half, np.diff(self.columns).min() / 2)
        rise = np.where(across == 0, 1.8 * (self.pitches[targets] - 2 * half), 0.3 * np.abs(across))
        rise = np.where(across == 0, np.minimum(rise, 1.6 * half), rise)
        middles = (starts + ends) / 2 + np.column_stack([sides * room, -rise * is_over])
        return np.stack([starts, middles, ends], axis=1)

    @cached_property
    def line_controls(self) -> Floats:
        return self.controls(self.lines)

    @cached_property
    def pitches(self) -> Floats:
        """By position: the height that a unit has to itself."""
        gaps = np.append(np.abs(np.diff(self.centres[:, 1])), np.inf)
        if self.is_ladder:
            return self.sizes
        gaps[self.structure.starts[1:] - 1] = np.inf
        layers = np.minimum.reduceat(gaps, np.append(0, self.structure.starts[:-1]))
        return layers[self.structure.layer_of + 1]

    def _under(self, matrix: Grid) -> QPointF:
        """The top of a matrix's caption: below whatever it would run into on either side."""
        middle, half = matrix.rect.center().x(), theme.px(_CAPTION_WIDTH) / 2
        reached = np.abs(self.centres[1:, 0] - middle) < half + self.sizes[1:] / 2
        top = matrix.rect.bottom() + 3
        for y, side in np.unique(
            np.column_stack([self.centres[1:, 1], self.sizes[1:]])[reached], axis=0
        ).tolist():
            if y - side / 2 < top + theme.px(_CAPTION_WIDTH):
                top = max(top, y + side / 2 + 3)
        return QPointF(middle, top)

    @cached_property
    def caption_places(self) -> list[QPointF | None]:
        return [self._under(grid) if grid.caption else None for grid in self.matrices]

    @cached_property
    def _samples(self) -> Floats:
        return along(self.line_controls, _ALONG)

    def unit_at(self, x: float, y: float) -> int | None:
        reach = np.abs(self.centres[self.tiles] - (x, y)).max(axis=1) - self.sizes[self.tiles] / 2
        if (reach <= 1).any():
            return int(self.tiles[reach.argmin()])
        return next((unit for pack in self.packs if (unit := pack.at(x, y)) is not None), None)

    def is_on_constant(self, x: float, y: float) -> bool:
        return bool((np.hypot(*(self.constants - (x, y)).T) <= theme.px(CONSTANT_SIZE) / 2).any())

    def link_at(self, x: float, y: float) -> int | None:
        for matrix in self.matrices:
            if (link := matrix.at(x, y)) is not None:
                return link
        if len(self.lines) == 0:
            return None
        starts, spans = self._samples[:, :-1], np.diff(self._samples, axis=1)
        shares = (((x, y) - starts) * spans).sum(axis=2) / np.maximum((spans**2).sum(axis=2), 1e-9)
        nearest = starts + np.clip(shares, 0, 1)[:, :, None] * spans
        distances = np.linalg.norm(nearest - (x, y), axis=2).min(axis=1)
        return int(self.lines[distances.argmin()]) if distances.min() <= theme.px(6) else None


def along(controls: Floats, share: Floats | float) -> Floats:
    """[link, share, 2]: points so far along some links."""
    start, middle, end = (controls[:, None, i] for i in range(3))
    return (1 - share) ** 2 * start + 2 * share * (1 - share) * middle + share**2 * end


def _above_constants(structure: Structure, height: float) -> float:
    return height - theme.px(CONSTANT_SIZE + 8) * bool((structure.sources == CONSTANT).any())


def is_too_tall(structure: Structure, layer: int, height: float) -> bool:
    """For each of its units to have a square, and a name, in columns so high."""
    return structure.sizes[layer] * theme.px(LEAST_PITCH) > _above_constants(structure, height)


def in_columns(
    structure: Structure,
    area: QRectF,
    unit_share: float,
    packed: dict[int, float] | None = None,
    abreast: tuple[int, ...] = (),
) -> Layout:
    """A column for each layer, with the constants below. Units take `unit_share` of the width.

    `packed` gives the widths of layers that are to be packed whatever their size. `abreast`
    gives each layer's number of maps over a delay line: packed, a map is a column.
    """
    packed = packed or {}
    count, units = len(structure.sizes), len(structure.ids)
    height = _above_constants(structure, area.height())
    maps = np.array(abreast or (1,) * count)
    least_pitch = theme.px(LEAST_PITCH) * np.where(maps > 1, 2, 1)  # in one column they interleave
    is_packed = np.array(structure.sizes) * least_pitch > height
    is_packed[list(packed)] = True
    tallest = max(np.array(structure.sizes)[~is_packed], default=1)
    largest = min(theme.px(LARGEST_UNIT), unit_share * area.width() / count)
    side = min(0.8 * height / tallest, largest)
    largest = min(largest, max(side, min(theme.px(_LEGIBLE), 0.3 * area.width() / count)))
    sides = np.minimum(0.8 * height / np.array(structure.sizes), largest)
    widths = np.where(is_packed, min(0.55 * area.width() / count, 0.5 * height), sides)
    widths[list(packed)] = list(packed.values())
    gap = (area.width() - widths.sum()) / (count - 1)
    columns = area.left() + np.cumsum(widths + gap) - widths / 2 - gap
    centres, sizes = np.zeros((units, 2)), np.append(side, sides.repeat(structure.sizes))
    middle, packs = area.top() + height / 2, []
    pitch = min(height / tallest, theme.px(2.1 * LARGEST_UNIT))
    for layer, x in enumerate(columns):
        positions = structure.layer(layer)
        if is_packed[layer]:
            room = QRectF(0, 0, widths[layer], 0.85 * height)
            room.moveCenter(QPointF(x, middle))
            packs.append(_packed(positions, room, maps[layer], centres, sizes))
        else:
            wanted = 1.5 * max(pitch, sides[layer])
            spacing = min(height / len(positions), wanted, theme.px(2.1 * LARGEST_UNIT))
            centres[positions, 0] = x
            centres[positions, 1] = (
                middle + (np.arange(len(positions)) - (len(positions) - 1) / 2) * spacing
            )
    layout = Layout(
        structure,
        centres,
        sizes,
        np.full((count, 2), np.nan),
        columns,
        widths,
        np.flatnonzero(np.append(False, ~is_packed.repeat(structure.sizes))),
        np.empty(0, dtype=np.int64),
        packs,
    )
    bottom = min(
        area.bottom(), (centres[1:, 1] + sizes[1:] / 2).max() + 0.5 * side + theme.px(CONSTANT_SIZE)
    )
    _place_links(layout, is_packed, gap, middle, height, bottom)
    return layout


def _packed(positions: Ints, room: QRectF, maps: int, centres: Floats, sizes: Floats) -> Grid:
    x, y, width, height = room.center().x(), room.center().y(), room.width(), room.height()
    columns = maps if maps > 1 else int(np.ceil(np.sqrt(len(positions) * width / height / 2)))
    rows = -(-len(positions) // columns)
    cell = min(width / columns, height / rows, theme.px(22))
    rect = QRectF(x - cell * columns / 2, y - cell * rows / 2, cell * columns, cell * rows)
    row, column = np.divmod(np.arange(len(positions)), columns)
    centres[positions] = np.column_stack(
        [rect.left() + (column + 0.5) * cell, rect.top() + (row + 0.5) * cell]
    )
    sizes[positions] = cell
    cells = np.full((rows, columns), -1)
    cells[row, column] = positions
    return Grid(rect, cells)


def _place_links(
    layout: Layout,
    is_packed: np.ndarray,
    gap: float,
    middle: float,
    height: float,
    bottom: float,
) -> None:
    structure, widths, lines = layout.structure, layout.widths, [layout.lines]
    for layer in range(1, len(structure.sizes)):
        first, end = np.searchsorted(structure.targets, structure.starts[layer : layer + 2])
        links, x = np.arange(first, end), layout.columns[layer] - widths[layer] / 2 - gap / 2
        if len(links) > MOST_LINES or is_packed[layer - 1 : layer + 1].any():
            layout.matrices.append(
                _matrix(structure, links, layer, x, middle, 0.72 * gap, 0.7 * height)
            )
            continue
        lines.append(links)
        if (structure.sources[links] == CONSTANT).any():
            layout.constants[layer] = (
                layout.columns[layer - 1] + widths[layer - 1] / 2 + min(0.1 * gap, theme.px(10)),
                bottom - theme.px(CONSTANT_SIZE) / 2,
            )
    layout.lines = np.concatenate(lines)


def _matrix(
    structure: Structure, links: Ints, layer: int, x: float, y: float, width: float, height: float
) -> Grid:
    """A row for each unit of the layer and a column for each source; of a huge one, a sample."""
    sources, columns = np.unique(structure.sources[links], return_inverse=True)
    rows, shape = (
        structure.targets[links] - structure.starts[layer],
        (structure.sizes[layer], max(len(sources), 1)),
    )
    down, across = (-(-side // _MATRIX_CELLS) for side in shape)
    cells = np.full((-(-shape[0] // down), -(-shape[1] // across)), -1)
    cells[rows[::-1] // down, columns[::-1] // across] = links[::-1]
    width, height = min(width, theme.px(16) * shape[1]), min(height, theme.px(16) * shape[0])
    return Grid(QRectF(x - width / 2, y - height / 2, width, height), cells, "weights", layer)


def is_cascade(structure: Structure) -> bool:
    """Single units, one above another, with shortcuts; few enough links to draw them all."""
    spans = structure.layer_of[structure.targets] - structure.layer_of[structure.sources]
    has_shortcuts = bool((spans[structure.sources != CONSTANT] > 1).any())
    is_stack = set(structure.hidden) == {1} and has_shortcuts and not structure.is_recurrent
    return is_stack and len(spans) <= 20 * MOST_LINES


def as_ladder(structure: Structure, area: QRectF) -> Layout:
    """After Fahlman and Lebiere: a unit reads down its column and writes along its row."""
    inputs, hidden, outputs = structure.sizes[0], len(structure.hidden), structure.sizes[-1]
    largest, input_rows = theme.px(LARGEST_UNIT), min(inputs, 6)
    across = min(area.width() / (hidden + outputs + 1), 1.6 * largest)
    down = min(area.height() / (hidden + input_rows + 2), largest)
    left = area.center().x() - across * (hidden + outputs) / 2
    top = area.center().y() - down * (hidden + input_rows + 1) / 2
    steps = np.arange(1, hidden + outputs + 1)
    rows = np.concatenate(
        [
            [0],
            0.5 + (np.arange(inputs) + 0.5) * input_rows / inputs,
            input_rows + np.minimum(steps, hidden + 1),
        ]
    )
    centres = np.column_stack(
        [left + across * np.append(np.zeros(inputs + 1), steps), top + down * rows]
    )
    sizes = np.full(len(rows), min(1.25 * down, 1.15 * across, max(across, down), largest))
    sizes[: inputs + 1] = min(0.9 * down * input_rows / inputs, sizes[0])
    constants = np.tile(centres[CONSTANT], (len(structure.sizes), 1))
    tiles, lines = np.arange(1, len(rows)), np.arange(len(structure.entries))
    return Layout(
        structure,
        centres,
        sizes,
        constants,
        centres[structure.starts[:-1], 0],
        sizes[structure.starts[:-1]],
        tiles,
        lines,
        is_ladder=True,
    )
