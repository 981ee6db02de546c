"""The items that draw one stroke of a comparison."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGraphicsPathItem

from simulator.experiment.plane import Box
from simulator.gui import theme
from simulator.gui.views.comparing.figure import NO_CURVE, Curve, Stroke
from simulator.gui.views.legend import Key
from simulator.gui.views.plot import Plot

_MARKERS_ALONG = 6


def strung(curves: list[Curve]) -> Curve:
    """As one curve with breaks."""
    x, y = zip(
        NO_CURVE, *((np.append(x, np.nan), np.append(y, np.nan)) for x, y in curves), strict=True
    )
    return np.concatenate(x), np.concatenate(y)


def within(curve: Curve, box: Box) -> Curve:
    """A diverged run's heights would overflow the painter's coordinates."""
    return curve[0], np.minimum(curve[1], box.top + 20 * (box.top - box.bottom))


class Pens:
    def __init__(self, plot: Plot, key: Key, is_sweep: bool) -> None:
        self._plot, self._is_sweep = plot, is_sweep
        colour, card = key.colour, theme.colours.card
        band = QGraphicsPathItem()
        band.setPen(Qt.PenStyle.NoPen)
        band.setBrush(theme.faded(colour, 0.2))
        plot.area.addItem(band, ignoreBounds=True)
        fill = card if key.hollow else colour
        if is_sweep:
            pale = theme.washed(colour, 0.55 if key.hollow else 0.35)
            dots = plot.marks(key.shape, 5.5, pale, card if key.hollow else pale, 1)
        else:
            dots = plot.marks(key.shape, 11, card, colour, 1)
        self._items: list[Any] = [
            plot.curve(theme.washed(colour, 0.35), 1),
            band,
            plot.curve(colour, 2),
            plot.marks(key.shape, 7, colour, fill, 1.5),
            dots,
        ]
        for depth, item in zip((1, 2, 4, 5, 3 if is_sweep else 6), self._items, strict=True):
            item.setZValue(depth)

    def set(self, stroke: Stroke, threads: list[Curve], box: Box, phase: float) -> None:
        """`phase` staggers the markers of different strokes."""
        faint, band, line, marks, dots = self._items
        x, y = within(stroke.line, box)
        faint.setData(*within(strung(threads), box))
        band.setPath(pg.arrayToQPath(*within(stroke.band, box)))
        line.setData(x, y)
        if not self._is_sweep:
            at = (
                box.left
                + (np.arange(_MARKERS_ALONG) + phase) * (box.right - box.left) / _MARKERS_ALONG
            )
            at = at[(at >= x[0]) & (at <= x[-1])]
            x, y = at, np.interp(at, x, y)
        marks.setData(x, y)
        dots.setData(*within(stroke.dots, box))

    def remove(self) -> None:
        for item in self._items:
            self._plot.area.removeItem(item)
