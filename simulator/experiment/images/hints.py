"""Ways to tell a network that a moved image keeps its class."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats
from simulator.data.dataset import TRAIN, Dataset
from simulator.data.limits import MAX_CELLS
from simulator.data.picture import CENTRE, SIZE, SLANT, Picture
from simulator.errors import InputError
from simulator.experiment.settings import Settings
from simulator.streams import Stream

_HELD_OUT, _VIRTUAL, _TWINS = 1, 2, 3  # places in the data's random stream
_MOST_TWINS, _TWIN_CELLS = 24, 4_000_000


class Moves(NamedTuple):
    """The limits within which an image keeps its class."""

    shift: int
    turn: float
    scale: float
    seed: int

    @classmethod
    def of(cls, settings: Settings) -> "Moves":
        return cls(settings.max_shift, settings.max_turn, settings.max_scale, settings.seed)

    def made(self, picture: Picture, points: Floats, purpose: int) -> Floats:
        """Each image moved at random. Shifts are whole pixels, so they blur nothing."""
        random, count = Stream.DATA.generator(self.seed, 0, purpose), len(points)
        shifts = random.integers(-self.shift, self.shift + 1, (count, 2)).astype(np.float64)
        turns = np.radians(self.turn) * random.uniform(-1, 1, count)
        return picture.moved(points, shifts, turns, 1 + self.scale * random.uniform(-1, 1, count))

    @property
    def canonical(self) -> tuple[str, ...]:
        limits = {CENTRE: self.shift, SLANT: self.turn, SIZE: self.scale}
        return tuple(name for name, limit in limits.items() if limit)


def applied(settings: Settings, data: Dataset) -> Dataset:
    """With the hints that act on the data: virtual examples and the canonical form."""
    assert data.picture
    picture, moves, training = data.picture, Moves.of(settings), data.membership == TRAIN
    if settings.move_held_out:
        points = data.points.copy()
        points[~training] = moves.made(picture, points[~training], _HELD_OUT)
        data = replace(data, points=points)
    rows = np.repeat(np.flatnonzero(training), settings.virtual)
    if len(rows):
        if (len(rows) + len(data.points)) * len(data.axes) > MAX_CELLS:
            raise InputError(
                f"{len(rows):,} virtual examples make more than {MAX_CELLS:,} numbers. Ask for"
                " fewer copies of each image."
            )
        copies = moves.made(picture, data.points[rows], _VIRTUAL)
        data = data.with_rows(copies, data.targets[rows], data.membership[rows])
    canonical = moves.canonical if settings.canonical else ()
    return replace(data, picture=replace(picture, canonical=canonical, virtual=len(rows)))


def twins(settings: Settings, data: Dataset) -> Floats | None:
    """[training row, k, input]: moved copies x′ for the penalty. None unless these are images."""
    return _twins(Moves.of(settings), data) if data.picture else None


@lru_cache(maxsize=2)
def _twins(moves: Moves, data: Dataset) -> Floats:
    assert data.picture
    points = data.points[data.membership == TRAIN]
    count = min(max(_TWIN_CELLS // points.size, 1), _MOST_TWINS)
    copies = moves.made(data.picture, np.repeat(points, count, axis=0), _TWINS)
    return data.inputs_for(copies).reshape(len(points), count, -1)
