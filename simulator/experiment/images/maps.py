"""A network over images, seen as maps of units and pictures of weights."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from simulator.arrays import Ints
from simulator.engine.fields import fields_of
from simulator.engine.network import CONSTANT, Structure
from simulator.engine.stack import AVERAGE, FULL, SHARED, Sheet, Stage
from simulator.experiment.images import layers
from simulator.experiment.moment import Moment

ABSENT = -1


class Maps(NamedTuple):
    stage: Stage | None  # None for the image
    positions: Ints  # [map, row, column]; ABSENT where a unit has gone

    @property
    def size(self) -> str:
        count, rows, columns = self.positions.shape
        return f"{count}×" * (count > 1) + f"{rows}×{columns}"


class Kernels(NamedTuple):
    """The weights into a layer, laid out like what they read."""

    stage: Stage
    links: Ints  # [map or unit, row, column, map below, field row, field column]; a shared map
    # or a full layer's unit has one row and one column.

    @property
    def title(self) -> str:
        return "{} {}×{}".format(self.stage.kind, *self.links.shape[-2:])


class Geometry:
    def __init__(self, structure: Structure, sheets: dict[int, Sheet]) -> None:
        self.structure = structure
        self.maps = {n: Maps(s.stage, layers.positions_of(s, structure)) for n, s in sheets.items()}
        above = (n + 1 for n in self.maps)
        self.kernels = {n: found for n in above if (found := self._kernels(n))}

    def _kernels(self, layer: int) -> Kernels | None:
        own, structure = self.maps.get(layer), self.structure
        stage = own.stage if own and own.stage else Stage(FULL)
        if stage.kind == AVERAGE:
            return None
        units = own.positions if own else structure.layer(layer)[:, None, None]
        fields = fields_of(stage, self.maps[layer - 1].positions)
        if fields.shape[:2] != units.shape[1:]:  # the layer that it read has been cleared away
            return None
        links = self._links(fields, units[..., None, None, None])
        return Kernels(stage, _most_central(links) if stage.kind == SHARED else links)

    def _links(self, sources: Ints, targets: Ints) -> Ints:
        structure, count = self.structure, len(self.structure.ids)
        keys, wanted = structure.targets * count + structure.sources, targets * count + sources
        found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        return np.where((keys[found] == wanted) & (sources != ABSENT), found, ABSENT)

    def biases(self, layer: int) -> Ints:
        """[map or unit, bias]: the links of a layer's biases, one for each that differs."""
        own = self.maps.get(layer)
        units = own.positions if own else self.structure.layer(layer)
        links = self._links(np.array(CONSTANT), units.reshape(len(units), -1))
        return links.max(axis=1, keepdims=True) if own and own.stage and own.stage.tied else links

    def place_of(self, position: int) -> str:
        """In words; nothing for a unit that is in no map."""
        maps = self.maps.get(int(self.structure.layer_of[position]))
        if maps is None:
            return ""
        number, row, column = np.argwhere(maps.positions == position)[0] + 1
        return f"Map {number}, row {row}, column {column}" if maps.stage else ""


def _most_central(links: Ints) -> Ints:
    """Any unit's links stand for a shared map's, but one in the middle mostly has ink to read."""
    count, rows, columns, *field = links.shape
    down, across = np.divmod(np.arange(rows * columns), columns)
    outwards = np.argsort(np.hypot(down - rows // 2, across - columns // 2), kind="stable")
    ranked = links.reshape(count, rows * columns, *field)[:, outwards]
    first = (ranked != ABSENT).argmax(axis=1, keepdims=True)
    return np.take_along_axis(ranked, first, axis=1)[:, None]


def geometry_of(moment: Moment) -> Geometry | None:
    """None unless the inputs are an image. It is the same object while the links are the same."""
    picture = moment.data.picture
    return _geometry(moment.structure, picture.side, moment.settings.stack) if picture else None


@lru_cache(maxsize=8)
def _geometry(structure: Structure, side: int, stack: tuple[Stage, ...]) -> Geometry:
    return Geometry(structure, layers.sheets_in(structure, (side, side), stack))


def mosaic(blocks: Ints, columns: int) -> Ints:
    """Blocks [block, row, column] in rows of so many, with a line of ABSENT between them."""
    count, high, wide = blocks.shape
    rows = -(-count // columns)
    spaced = np.pad(blocks, ((0, rows * columns - count), (0, 1), (0, 1)), constant_values=ABSENT)
    whole = spaced.reshape(rows, columns, high + 1, wide + 1).swapaxes(1, 2)
    return whole.reshape(rows * (high + 1), -1)[:-1, :-1]


def columns_for(count: int, shape: tuple[float, ...], width: float, height: float) -> int:
    """How many abreast let things of a shape (rows, columns) be largest in a box."""
    columns = np.arange(1, count + 1)
    rows = -(-count // columns)
    return int(np.minimum(width / columns / shape[1], height / rows / shape[0]).argmax()) + 1


def picture_of(links: Ints, width: float, height: float) -> Ints:
    """One map's or unit's kernels as cells for a box: a block for each map below."""
    rows, columns, below, high, wide = links.shape
    by_map = links.transpose(2, 0, 1, 3, 4).reshape(below, rows * columns, high, wide)
    blocks = np.array([mosaic(fields, columns) for fields in by_map])
    return mosaic(blocks, columns_for(below, blocks.shape[1:], width, height))
