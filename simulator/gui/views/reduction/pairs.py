"""Inputs beside their reconstructions: as pictures for images, and otherwise as bars."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from simulator.arrays import Floats
from simulator.data.dataset import Dataset
from simulator.gui import theme
from simulator.gui.views.canvas import LEFT, RIGHT, text_width, write
from simulator.gui.views.images.thumbnails import draw_thumbnail, thumbnails
from simulator.notation import significant

_LINE, _LEAST_ROW, _TALLEST_ROW, _LARGEST_PICTURE = 17, 13, 30, 84


class Pairs(NamedTuple):
    """The first is the chosen one. A code that was dragged to has no input: it is NaN."""

    heading: str
    inputs: Floats  # [example, axis]
    outputs: Floats

    @property
    def has_input(self) -> bool:
        return not np.isnan(self.inputs[0, 0])


def height_for(data: Dataset, size: QSizeF) -> int:
    """The share of a view that the pairs take."""
    wanted = 2 * _LARGEST_PICTURE if data.picture else len(data.axes) * (_LEAST_ROW + 5)
    return int(min(theme.px(wanted + _LINE + 4), (0.3 if data.picture else 0.42) * size.height()))


def paint_pairs(painter: QPainter, size: QSizeF, data: Dataset, pairs: Pairs) -> None:
    line = theme.px(_LINE)
    painter.setPen(QColor(theme.colours.text))
    painter.setFont(theme.font(theme.SMALL + 1, bold=True))
    write(painter, QRectF(0, 0, size.width(), line), pairs.heading, LEFT)
    painter.setFont(theme.font(theme.SMALL))
    box = QRectF(0, line, size.width(), size.height() - line - 2)
    if data.picture:
        _pictures(painter, box, data, pairs)
    elif box.height() / len(data.axes) >= theme.px(_LEAST_ROW):
        _rows(painter, box, data, pairs)
    else:
        _profile(painter, box, pairs)


def _pictures(painter: QPainter, box: QRectF, data: Dataset, pairs: Pairs) -> None:
    side, left = box.height() / 2, text_width(["Output"]) + theme.px(2)
    count = max(int((box.width() - left) // side), 1)
    for row, (name, points) in enumerate((("Input", pairs.inputs), ("Output", pairs.outputs))):
        top = box.top() + row * side
        painter.setPen(QColor(theme.colours.muted))
        write(painter, QRectF(0, top, left, side), name, LEFT)
        for column, image in enumerate(thumbnails(data.picture, np.nan_to_num(points[:count]))):
            if row or column or pairs.has_input:
                place = QRectF(left + column * side, top, side, side).adjusted(2, 2, -2, -2)
                draw_thumbnail(painter, place, image, is_marked=column == 0)


def _reach(pairs: Pairs) -> float:
    """The size of value that a whole bar stands for. It changes in steps, so bars compare."""
    return max(float(np.ceil(np.nanmax(np.abs([pairs.inputs[0], pairs.outputs[0]])))), 3.0)


def _rows(painter: QPainter, box: QRectF, data: Dataset, pairs: Pairs) -> None:
    """A row for each input: a pale bar for it and a dark one for its reconstruction."""
    colours, step = theme.colours, min(box.height() / len(data.axes), theme.px(_TALLEST_ROW))
    names = min(text_width([axis.name for axis in data.axes]), 0.33 * box.width())
    numbers = text_width(["−0.0000 → −0.0000"])
    half = max(box.width() - names - numbers - theme.px(12), 2) / 2
    middle, unit = names + theme.px(6) + half, half / _reach(pairs)
    for number, axis in enumerate(data.axes):
        top, given, rebuilt = (
            box.top() + number * step,
            pairs.inputs[0, number],
            pairs.outputs[0, number],
        )
        for value, thickness, colour in _bars(given, rebuilt):
            bar = QRectF(middle, top + step * (1 - thickness) / 2, unit * value, step * thickness)
            painter.fillRect(bar.normalized(), colour)
        painter.setPen(QColor(colours.muted))
        write(painter, QRectF(0, top, names, step), axis.name, RIGHT)
        painter.setPen(QColor(colours.text))
        values = [significant(axis.to_own(v), 4) for v in (given, rebuilt) if not np.isnan(v)]
        write(painter, QRectF(box.width() - numbers, top, numbers, step), " → ".join(values), RIGHT)
    painter.setPen(QColor(colours.faint))
    painter.drawLine(QLineF(middle, box.top(), middle, box.top() + step * len(data.axes)))


def _profile(painter: QPainter, box: QRectF, pairs: Pairs) -> None:
    """The same bars upright, where there are too many to name."""
    box = box.adjusted(0, 0, 0, -theme.px(_LINE))
    count, middle = pairs.outputs.shape[1], box.center().y()
    step, unit = box.width() / count, box.height() / 2 / _reach(pairs)
    for number, values in enumerate(zip(pairs.inputs[0], pairs.outputs[0], strict=True)):
        for value, thickness, colour in _bars(*values):
            bar = QRectF(
                step * (number + (1 - thickness) / 2), middle, step * thickness, -unit * value
            )
            painter.fillRect(bar.normalized(), colour)
    painter.setPen(QColor(theme.colours.faint))
    painter.drawLine(QLineF(0, middle, box.width(), middle))
    painter.setPen(QColor(theme.colours.muted))
    caption = f"{count:,} inputs (wide) and their reconstructions (narrow)"
    write(painter, QRectF(0, box.bottom(), box.width(), theme.px(_LINE)), caption)


def _bars(given: float, rebuilt: float) -> list[tuple[float, float, str]]:
    """Value, thickness and colour."""
    bars = [
        (given, 0.8, theme.washed(theme.colours.positive, 0.45)),
        (rebuilt, 0.3, theme.colours.text),
    ]
    return [bar for bar in bars if not np.isnan(bar[0])]
