"""Helpers for curves against the epoch."""

from typing import Any

import numpy as np

from simulator.arrays import Floats
from simulator.experiment.plane import Box
from simulator.gui import theme
from simulator.gui.views.plot import Plot

TINY = 1e-16  # where zero goes on a logarithmic axis
_STEPS = np.array([1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10])
_MARKERS_ALONG = 9


def thinned(x: Floats, y: Floats, columns: int = 160) -> tuple[Floats, Floats]:
    """The ends, and the lowest and highest point in each narrow column, so that spikes survive."""
    if len(x) <= 2 * columns:
        return x, y
    starts = np.unique(np.searchsorted(x, np.linspace(x[0], x[-1], columns, endpoint=False)))
    sizes = np.diff(starts, append=len(x))
    keep = np.zeros(len(x), dtype=bool)
    keep[[0, -1]] = True
    for extreme in (np.fmin, np.fmax):
        hits = np.flatnonzero(y == extreme.reduceat(y, starts).repeat(sizes))
        if len(hits):
            keep[hits[np.minimum(np.searchsorted(hits, starts), len(hits) - 1)]] = True
    return x[keep], y[keep]


def stepped_up(value: float) -> float:
    """The next round limit for an axis. Axes that grow in steps are calmer, and cheaper to draw."""
    decade = 10.0 ** np.floor(np.log10(max(value, TINY)))
    return float(
        _STEPS[min(int(np.searchsorted(_STEPS * decade, value)), len(_STEPS) - 1)] * decade
    )


def logarithm(values: Floats) -> Floats:
    return np.log10(np.maximum(values, TINY))


def box_around(epochs: float, series: list[Floats], logarithmic: bool) -> Box:
    """For curves from epoch 0. With `logarithmic`, the series are logarithms already."""
    values = np.concatenate(series)
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    right = stepped_up(max(epochs, 1))
    if logarithmic:
        low, high = np.floor(4 * low) / 4, np.floor(4 * high + 1) / 4
    else:
        low, high = -stepped_up(-low) if low < 0 else 0.0, stepped_up(high) if high > 0 else 0.0
    high = high if high > low else low + 1
    margin = 0.04 * (high - low)
    return Box(-0.01 * right, 1.015 * right, low - margin, high + margin)


class Line:
    """A curve with a few markers along it, so that it can be told from others without colour."""

    def __init__(
        self, plot: Plot, colour: Any, shape: str = "", width: float = 2.0, hollow: bool = True
    ) -> None:
        self._curve = plot.curve(colour, width)
        fill = theme.colours.card if hollow else colour
        self._marks = plot.marks(shape, 7, colour, fill, 1.5) if shape else None

    def set(
        self, x: Floats, y: Floats, right: float = 0.0, phase: float = 0.5, left: float = 0.0
    ) -> None:
        """Markers are evenly spaced from `left` to `right`; `phase` staggers different lines'."""
        self._curve.setData(x, y)
        if self._marks is not None and (len(x) or len(self._marks.data)):
            at = left + (np.arange(_MARKERS_ALONG) + phase) * (right - left) / _MARKERS_ALONG
            at = at[(at >= x[0]) & (at <= x[-1])] if len(x) else at[:0]
            self._marks.setData(at, np.interp(at, x, y) if len(at) else at)

    def clear(self) -> None:
        self.set(np.empty(0), np.empty(0))
