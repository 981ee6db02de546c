"""A shared weight's gradient, term by term, laid out like the map whose units share it."""

from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.engine.stack import SHARED
from simulator.experiment.images.maps import ABSENT, Geometry
from simulator.experiment.trace import Pass


class Shares(NamedTuple):
    """Arrays are [row, column]. Where a unit has gone, the link is ABSENT and the numbers are 0."""

    links: Ints
    sent: Floats  # what each link carries forward
    deltas: Floats  # ∂E/∂net of the unit that it feeds

    @property
    def terms(self) -> Floats:
        return self.sent * self.deltas


def shared_layers(geometry: Geometry) -> list[int]:
    return [layer for layer, kernels in geometry.kernels.items() if kernels.stage.kind == SHARED]


def _sharers(geometry: Geometry, link: int) -> Ints:
    return np.flatnonzero(geometry.structure.entries == geometry.structure.entries[link])


def is_shared(geometry: Geometry, link: int) -> bool:
    structure = geometry.structure
    in_shared_layer = structure.layer_of[structure.targets[link]] in shared_layers(geometry)
    return in_shared_layer and len(_sharers(geometry, link)) > 1


def first_shared(geometry: Geometry) -> int | None:
    """A link from the middle of the lowest shared kernel."""
    for layer in shared_layers(geometry):
        for kernel in geometry.kernels[layer].links:
            if len(links := kernel[kernel != ABSENT]):
                return int(links[len(links) // 2])
    return None


def shares_of(geometry: Geometry, link: int, numbers: Pass) -> Shares:
    structure = geometry.structure
    target = structure.targets[link]
    maps = geometry.maps[int(structure.layer_of[target])].positions
    units = maps[np.argwhere(maps == target)[0, 0]]
    sharers = _sharers(geometry, link)
    into = np.full(len(structure.ids), ABSENT)
    into[structure.targets[sharers]] = sharers
    links = np.where(units == ABSENT, ABSENT, into[units])
    sent, deltas = numbers.sent(structure, links), numbers.delta[units]
    return Shares(links, sent * (links != ABSENT), deltas * (links != ABSENT))
