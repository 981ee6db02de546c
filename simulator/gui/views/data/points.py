"""The examples as markers: a shape and colour for each class, hollow if not trained on."""

from typing import Any

import numpy as np
from PySide6.QtWidgets import QGraphicsItem

from simulator.arrays import Floats, Ints
from simulator.data.dataset import TEST, TRAIN, VALIDATION, Dataset
from simulator.gui import theme
from simulator.gui.views.legend import Key
from simulator.gui.views.plot import Plot
from simulator.gui.views.shading import class_name

MAX_POINTS = 1500
_SHADES = 9


def shown_rows(data: Dataset) -> Ints:
    """An even sample where there are too many to tell apart. Test rows are not looked at."""
    rows = np.flatnonzero(data.membership != TEST)
    if len(rows) <= MAX_POINTS:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, MAX_POINTS, replace=False))


class Points:
    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self._items: dict[tuple[Any, ...], Any] = {}
        self.rows: Ints = np.empty(0, dtype=np.int64)  # of the data set
        self.places: Floats = np.empty((0, 2))

    def set(self, data: Dataset, rows: Ints, places: Floats, shades: Floats | None = None) -> None:
        """`places`, and `shades` from −1 to 1 for regression on a plane, go with `rows`."""
        self.rows, self.places = rows, places
        if data.classes:
            groups = data.labels[rows]
        else:
            groups = np.rint((np.zeros(len(rows)) if shades is None else shades) * _SHADES)
        room = min(self._plot.area.width(), self._plot.area.height()) / theme.scale
        size = round(np.clip(0.55 * room / np.sqrt(len(rows)), 5, 17 if len(rows) <= 16 else 11))
        trained, drawn = data.membership[rows] == TRAIN, {}
        for group in np.unique(groups).astype(int).tolist():
            if data.classes:
                shape, colour = theme.marker(group), theme.series_colour(group)
            elif shades is None:
                shape, colour = "o", theme.colours.positive
            else:
                shape, colour = "o", theme.signed_colour(group / _SHADES).name()
            for solid in (False, True):
                look = (
                    shape,
                    size * (1.15 if shape != "o" else 0.92),
                    colour,
                    solid,
                    shades is not None,
                )
                drawn[look] = places[(groups == group) & (trained == solid)]
        for look in self._items.keys() - drawn.keys():
            self._plot.area.removeItem(self._items.pop(look))
        for look, at in drawn.items():
            if look not in self._items:
                self._items[look] = self._item(*look)
            self._items[look].setData(pos=at)

    def keep_as_pictures(self, keep: bool) -> None:
        """While training, drawing every marker afresh would be most of the plot's work."""
        modes = QGraphicsItem.CacheMode
        mode = modes.DeviceCoordinateCache if keep else modes.NoCache
        for item in self._items.values():
            if item.cacheMode() != mode:
                item.setCacheMode(mode)

    def _item(self, shape: str, size: float, colour: str, solid: bool, is_shade: bool) -> Any:
        colours = theme.colours
        if is_shade:  # the fill is taken, so held-out points differ by shape
            item = self._plot.marks("o" if solid else "d", size, colours.muted, colour, 0.8)
        elif solid:
            item = self._plot.marks(shape, size, colours.card, colour, 0.9)
        else:
            item = self._plot.marks(shape, size - 1.5, colour, colours.card, 1.4)
        item.setZValue(2 + solid)
        return item


def point_keys(data: Dataset, is_shaded: bool = False) -> list[Key]:
    keys = [
        Key(class_name(name), theme.series_colour(number), theme.marker(number))
        for number, name in enumerate(data.classes)
    ]
    colour = theme.colours.muted if data.classes or is_shaded else theme.colours.positive
    keys = keys or [Key("Training", colour, "o", is_shaded)]
    if (data.membership == VALIDATION).any():
        keys.append(Key("Validation", colour, "d" if is_shaded else "o", hollow=True))
    return keys
