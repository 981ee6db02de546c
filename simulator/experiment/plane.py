"""The slice of the input space that is drawn: a line, a plane, or a plane through more inputs."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.data.dataset import TRAIN, Axis, Dataset

_MARGIN = 0.08
_ALL = slice(None)
_PCA_CELLS = 2_000_000  # more of a table than this hardly turns its components


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


@dataclass(frozen=True, eq=False)
class Plane:
    """Places on it are in its axes' own units. With one input it has one axis."""

    axes: tuple[Axis, ...]
    origin: Floats  # a point of the input space
    directions: Floats  # [axis, input], orthonormal
    box: Box  # around the examples; with one axis its height is that of the targets
    held: str = ""  # how the inputs that are not shown are held

    @property
    def is_line(self) -> bool:
        return len(self.axes) == 1

    @property
    def is_whole(self) -> bool:
        """Whether a place on it fixes every input."""
        return len(self.axes) == len(self.origin)

    def places(self, points: Floats) -> Floats:
        along = points @ self.directions.T - self.directions @ self.origin
        return np.column_stack([axis.to_own(along[:, i]) for i, axis in enumerate(self.axes)])

    def points(self, places: Floats) -> Floats:
        along = np.column_stack([axis.from_own(places[:, i]) for i, axis in enumerate(self.axes)])
        return self.origin + along @ self.directions

    @lru_cache(maxsize=4)  # noqa: B019 - the same few are asked for in every frame
    def grid(self, box: Box, columns: int, rows: int) -> tuple[Floats, Floats, Floats]:
        """The centres of a box's cells across and up, and their points, row by row upwards."""
        across = box.left + (np.arange(columns) + 0.5) / columns * (box.right - box.left)
        up = box.bottom + (np.arange(rows) + 0.5) / rows * (box.top - box.bottom)
        places = [across] if self.is_line else [np.tile(across, rows), up.repeat(columns)]
        return across, up, self.points(np.column_stack(places))

    def holds(self, data: Dataset) -> bool:
        places, box = plotted(self, data), self.box
        low, high = places.min(axis=0), places.max(axis=0)
        return bool((low >= (box.left, box.bottom)).all() and (high <= (box.right, box.top)).all())


def plotted(plane: Plane, data: Dataset, rows: Ints | slice = _ALL) -> Floats:
    """Where examples are drawn. With one input, the height is the target or the class."""
    places = plane.places(data.points[rows])
    if not plane.is_line:
        return places
    top = max(len(data.classes) - 1, 1)
    heights = data.labels / top if data.classes else data.outputs[0].to_own(data.targets[:, 0])
    return np.column_stack([places, heights[rows]])


def plane_of(data: Dataset, pair: tuple[int, int] | None = (0, 1)) -> Plane:
    """Along a pair of inputs, or with None along the first two principal components."""
    count, is_training = len(data.axes), data.membership == TRAIN
    origin = is_training @ data.points / is_training.sum()  # without a copy of a large table
    if count > 2 and pair is None:
        directions = _components(data.points, np.flatnonzero(is_training))
        axes: tuple[Axis, ...] = (Axis("Principal component 1"), Axis("Principal component 2"))
        held = "The other components are held at their training means."
    else:
        chosen = list(pair) if pair and count > 2 and max(pair) < count else list(range(count))[:2]
        directions = np.zeros((len(chosen), count))
        origin[chosen], directions[range(len(chosen)), chosen] = 0.0, 1.0
        axes = tuple(data.axes[i] for i in chosen)
        held = "The other inputs are held at their training means." * (count > 2)
    places = plotted(Plane(axes, origin, directions, Box(0, 1, 0, 1)), data)
    low, high = places.min(axis=0), places.max(axis=0)
    few = len(np.unique(places[:64], axis=0)) <= 4 and len(axes) == 2
    margin = np.where(high > low, (high - low) * (0.4 if few else _MARGIN), 1.0)
    (left, bottom), (right, top) = (low - margin).tolist(), (high + margin).tolist()
    return Plane(axes, origin, directions, Box(left, right, bottom, top), held)


def _components(points: Floats, rows: Ints) -> Floats:
    sample = points[rows[:: max(1, len(rows) * points.shape[1] // _PCA_CELLS)]]
    centred = sample - sample.mean(axis=0)
    directions = np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1].T
    largest = directions[[0, 1], np.abs(directions).argmax(axis=1)]
    return directions * np.sign(largest)[:, None]
