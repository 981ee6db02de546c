"""What each unit's square shows: its response over the plotted inputs, or to one example."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor, QImage

from simulator.arrays import Floats
from simulator.data.dataset import TRAIN
from simulator.data.reproduction import reproduces
from simulator.data.series import is_series
from simulator.engine import measures
from simulator.engine.network import Network
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.views.network.layout import Grid, Layout
from simulator.gui.views.network.links import saliency_image
from simulator.gui.views.shading import centred, grid_side, shaded

_STRENGTH = 0.85
_CURVE_POINTS = 24
_MOST_INPUTS = 12  # past this, a slice along two of them says little


class Responses(NamedTuple):
    tiles: QImage | None  # a square for each of the layout's tiles, one below another
    curves: Floats | None  # instead, with one input: [tile, point] from −1 to 1
    packs: list[QImage]
    matrices: Sequence[tuple[QImage, float | None]]  # each with the weight that has the full colour
    example: Floats  # each unit's output for `row`
    row: int | None  # None for the drawing


def example_row(frame: Frame) -> int:
    """The example that the graph is about: pointed at, being stepped through, or next."""
    moment, cursor, row = frame.moment, frame.cursor, frame.focus.row
    if row is not None and row < len(moment.data.points):
        return row
    if cursor:
        return int(cursor.trace.rows[cursor.step.example])
    rows = moment.data.parts[TRAIN].rows
    return int(rows[0 if frame.status.running else moment.next_rows[0]])


def drawing_of(frame: Frame) -> Floats | None:
    """The pad's drawing as a row of points, unless an example is pointed at or stepped through."""
    drawing = frame.focus.drawing
    if frame.cursor or frame.focus.row is not None or drawing is None:
        return None
    return np.array([drawing]) if len(drawing) == len(frame.moment.data.axes) else None


def responses_of(frame: Frame, layout: Layout, ranks: Floats | None) -> Responses:
    """With `ranks` by saliency, those colour the matrices in place of the weights."""
    moment, plane, row = frame.moment, frame.plane, example_row(frame)
    data, structure, tiles, curves = moment.data, moment.structure, None, None
    every = np.arange(len(structure.ids))
    drawing = drawing_of(frame)
    inputs = moment.leading_to(row) if drawing is None else data.inputs_for(drawing)
    example = measures.respond(moment.network, inputs, every).out[:, -1]
    is_sliced = len(data.axes) <= (2 if is_series(data) or reproduces(data) else _MOST_INPUTS)
    if not is_sliced or structure.is_recurrent or len(layout.tiles) == 0:
        tiles = (
            theme.image(_by_layer(frame, example)[layout.tiles, None])
            if len(layout.tiles)
            else None
        )
    else:
        side = grid_side(moment, 1.5e5, 26) if frame.status.running else grid_side(moment, 1e6, 64)
        columns, rows = (_CURVE_POINTS, 1) if plane.is_line else (side, side)
        inputs = data.inputs_for(plane.grid(plane.box, columns, rows)[2])
        out = measures.respond(moment.network, inputs, layout.tiles).out.reshape(-1, rows, columns)
        layers = np.split(
            np.arange(len(out)), np.flatnonzero(np.diff(structure.layer_of[layout.tiles])) + 1
        )
        if plane.is_line:
            curves = np.vstack([centred(moment, layout.tiles[i], out[i]) for i in layers])[:, 0]
        else:
            pixels = np.vstack(
                [shaded(moment, layout.tiles[i], out[i, ::-1], _STRENGTH) for i in layers]
            )
            tiles = theme.image(pixels.reshape(-1, columns))
    packs = []
    if layout.packs:
        pixels = np.append(_by_layer(frame, example), theme.signed(np.zeros(1)))
        if data.picture:  # the padding is no part of the image
            pixels[1 + len(data.axes) : structure.starts[1]] = QColor(theme.colours.border).rgb()
        packs = [theme.image(pixels[pack.cells]) for pack in layout.packs]
    matrices = (
        weight_images(moment.network, layout.matrices)
        if ranks is None
        else [(saliency_image(structure, grid, ranks), None) for grid in layout.matrices]
    )
    return Responses(tiles, curves, packs, matrices, example, row if drawing is None else None)


def _by_layer(frame: Frame, out: Floats) -> np.ndarray:
    """A pixel for each position. Unbounded units are scaled with the rest of their layer."""
    moment = frame.moment
    layers = (moment.structure.layer(number) for number in range(len(moment.structure.sizes)))
    pixels = (
        shaded(moment, units, out[units, None, None], together=True).ravel() for units in layers
    )
    return np.concatenate([theme.signed(np.ones(1)), *pixels])


def weight_images(network: Network, grids: list[Grid]) -> list[tuple[QImage, float]]:
    """Each with the weight that has the full colour: the largest in its layer. Pruned is grey."""
    entries, limits = network.structure.entries, dict[int, float]()
    weights = [np.where(g.cells >= 0, network.weights[entries[g.cells]], 0.0) for g in grids]
    for grid, values in zip(grids, weights, strict=True):
        is_strip = network.structure.is_bias[entries[grid.cells[grid.cells >= 0]]].all()
        largest = 0.0 if is_strip else float(np.abs(values).max())  # biases would dim the rest
        limits[grid.layer] = max(limits.get(grid.layer, 0.0), largest)
    scales = [limits[grid.layer] or 1.0 for grid in grids]
    grey, images = QColor(theme.colours.faint).rgb(), []
    for grid, values, scale in zip(grids, weights, scales, strict=True):
        is_pruned = (grid.cells >= 0) & network.structure.pruned[entries[grid.cells]]
        pixels = theme.signed(values / scale)
        pixels[is_pruned] = grey
        images.append((theme.image(pixels), scale))
    return images
