"""The network's answer across the plotted plane: shaded regions and a boundary, or a curve."""

from typing import Any, NamedTuple

import contourpy
import numpy as np
from PySide6.QtGui import QImage

from simulator.arrays import Floats
from simulator.data.generators import GENERATORS
from simulator.engine import measures
from simulator.experiment.moment import Moment
from simulator.experiment.plane import Box, Plane
from simulator.gui import theme
from simulator.gui.views.shading import grid_side, shaded

_WASH = 0.42  # how strongly regions are coloured, so that points stand out on them
_CURVE_POINTS = 240
NOTHING = np.empty((0, 2))


class Field(NamedTuple):
    image: QImage | None
    line: Floats  # the boundary or the fitted curve, [point, 2], broken by NaN


def field_of(moment: Moment, plane: Plane, box: Box, fine: bool, unit: int | None = None) -> Field:
    """Of the outputs, or of the unit at position `unit`."""
    side = grid_side(moment, 12e6, 260) if fine else grid_side(moment, 1.2e6, 88)
    columns, rows = (_CURVE_POINTS, 1) if plane.is_line else (side, side)
    across, up, points = plane.grid(box, columns, rows)
    positions = moment.structure.layer(-1) if unit is None else np.array([unit])
    net, out = measures.respond(moment.network, moment.data.inputs_for(points), positions)
    if plane.is_line:
        return _along_line(moment, across, net, out, is_answer=unit is None)
    net, out = net.reshape(-1, rows, columns), out.reshape(-1, rows, columns)
    if unit is not None:
        is_input = moment.structure.layer_of[unit] == 0
        line = NOTHING if is_input else _contours(across, up, net)
        return Field(theme.image(shaded(moment, positions, out, _WASH)[0]), line)
    if not moment.data.classes:
        levels = np.array([-0.5, 0.0, 0.5])[:, None, None]
        shade = regression_shade(moment, out[0])
        return Field(theme.image(theme.signed(shade, _WASH)), _contours(across, up, shade - levels))
    return Field(theme.image(_regions(moment, net, out)), _contours(across, up, _margins(net)))


def regression_shade(moment: Moment, values: Floats) -> Floats:
    return values / shade_limit(moment)


def shade_limit(moment: Moment) -> float:
    """The size of target that is given the full colour, or of output if that is bounded."""
    largest = float(np.abs(moment.data.targets[:, 0]).max())
    return (largest or 1.0) if moment.structure.activations[-1] == "linear" else max(largest, 1.0)


def _regions(moment: Moment, net: Floats, out: Floats) -> np.ndarray:
    if len(net) == 1:
        sureness = np.abs(out[0]) if moment.output.low else np.abs(2 * out[0] - 1)
    else:
        sureness = (out.max(axis=0) - 1 / len(out)) / (1 - 1 / len(out))
    return theme.tinted(measures.classes_of(net), sureness, _WASH)


def _margins(net: Floats) -> Floats:
    """For each class but the last, a field that is zero where it meets its best rival."""
    if len(net) == 1:
        return net
    second, best = np.partition(net, -2, axis=0)[-2:]
    return (net - np.where(net == best, second, best))[:-1]


def _contours(across: Floats, up: Floats, fields: Floats) -> Floats:
    pieces: list[Any] = [NOTHING]
    for field in fields:
        if field.min() <= 0 < field.max():
            generator = contourpy.contour_generator(across, up, field, line_type="ChunkCombinedNan")
            pieces += [generator.lines(0.0)[0][0], np.full((1, 2), np.nan)]
    return np.vstack([piece for piece in pieces if piece is not None])


def _along_line(moment: Moment, across: Floats, net: Floats, out: Floats, is_answer: bool) -> Field:
    data, image = moment.data, None
    if is_answer and data.classes:
        image = theme.image(_regions(moment, net[:, None], out[:, None]))
        out = (out - moment.output.low) / (1 - moment.output.low)
    elif is_answer:
        out = np.array(
            [axis.to_own(values) for axis, values in zip(data.outputs, out, strict=True)]
        )
    pieces = [np.column_stack([across, values]) for values in out]
    return Field(image, np.vstack([np.vstack([piece, (np.nan, np.nan)]) for piece in pieces]))


def truth_of(moment: Moment, plane: Plane, box: Box) -> Floats:
    """The noiseless function or the true posterior, where the data has a formula for it."""
    generator = GENERATORS.get(moment.settings.data)
    if not (plane.is_line and generator and generator.truth):
        return NOTHING
    across = np.linspace(box.left, box.right, _CURVE_POINTS)
    return np.column_stack([across, generator.truth(across[:, None])])
