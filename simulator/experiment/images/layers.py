"""How the `layers` setting meets a data set and a network."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from simulator.data.dataset import Dataset
from simulator.engine import stack as stacks
from simulator.engine.network import Structure
from simulator.engine.stack import FULL, Shape, Sheet, Stage
from simulator.errors import InputError
from simulator.experiment.settings import Settings
from simulator.experiment.settings.images import LE_CUN

_SMALL = 12  # the side below which Le Cun's second layer would have one unit a map, or none
_sheets = lru_cache(maxsize=32)(stacks.sheets)


def grid_of(data: Dataset) -> Shape:
    """Inputs that are no image lie in one row, as the taps of a delay line do."""
    return (data.picture.side,) * 2 if data.picture else (1, len(data.input_names))


def fitted(stack: tuple[Stage, ...], grid: Shape) -> tuple[Stage, ...]:
    """Le Cun's networks do not halve a small image, so at 8×8 they have their published sizes."""
    is_his = len(stack) > 1 and tuple(map(str, stack)) in LE_CUN.values()
    return (
        (replace(stack[0], stride=1, pad=2), *stack[1:]) if is_his and max(grid) < _SMALL else stack
    )


def sheets_for(settings: Settings, data: Dataset) -> list[Sheet]:
    """The inputs and the stack's layers as they were built. Units may have gone since."""
    if not data.picture and any(stage.pad or stage.field[0] > 1 for stage in settings.stack):
        raise InputError(
            "Padding and fields of several rows need images. Choose the digits or a table of"
            " pixels, or use unpadded fields of one row, such as 1x3."
        )
    return _sheets(grid_of(data), fitted(settings.stack, grid_of(data)))


def with_frame(settings: Settings, data: Dataset) -> Dataset:
    """With the zeros that the first layer's padding reads."""
    if data.picture is None:
        return data
    frame = sheets_for(settings, data)[0].ids.size - len(data.axes)
    picture = replace(data.picture, frame=frame)
    return data if picture == data.picture else replace(data, picture=picture)


def with_sizes(settings: Settings, data: Dataset) -> Settings:
    """With `hidden` as the stack makes it."""
    if not settings.layers:
        return settings
    built = sheets_for(settings, data)[1:]
    hidden, layers = zip(*((sheet.ids.size, str(sheet.stage)) for sheet in built), strict=True)
    return replace(settings, hidden=hidden, layers=layers)


def sheets_in(structure: Structure, grid: Shape, stack: tuple[Stage, ...]) -> dict[int, Sheet]:
    """By layer, those of a network that have rows and columns. Ids outlast pruning."""
    found = {}
    for sheet in _sheets(grid, tuple(stage for stage in stack if stage.kind != FULL)):
        for layer in range(len(structure.sizes) - 1):
            ids = structure.ids[structure.layer(layer)]
            if sheet.ids.min() <= ids.min() and ids.max() <= sheet.ids.max():
                found[layer] = sheet
    return found


def stack_of(settings: Settings, data: Dataset, structure: Structure) -> tuple[Stage, ...]:
    """The stack that describes a network as it is now, with any full layers edited by hand."""
    found = sheets_in(structure, grid_of(data), settings.stack)
    stages = {layer: sheet.stage for layer, sheet in found.items()}
    sizes = enumerate(structure.hidden, start=1)
    return tuple(stages.get(layer) or Stage(FULL, maps=size) for layer, size in sizes)


def positions_of(sheet: Sheet, structure: Structure) -> np.ndarray:
    """[map, row, column]: each unit's position in the network, or −1 if it has gone."""
    places = np.full(max(structure.next_id, sheet.ids.max() + 1), -1)
    places[structure.ids] = np.arange(len(structure.ids))
    return places[sheet.ids]
