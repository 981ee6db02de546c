"""A network's links as one matrix a layer. This is all that exported models know of links."""

from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.engine.network import CONSTANT, Network

_SPARSE = 4  # a full matrix may hold this many times the numbers that lists of sources would


class Links(NamedTuple):
    """Sources are columns of all the values: the inputs, then each layer's units."""

    sources: Ints  # [source] if all the units read the same ones, else [unit, source]
    weights: Floats  # [unit, source], 0 where there is no link

    @property
    def are_local(self) -> bool:
        return self.sources.ndim == 2


class Layer(NamedTuple):
    activation: str
    biases: Floats  # [unit]
    links: Links
    loops: Links | None  # they read the values of the step before


def layers_of(network: Network) -> list[Layer]:
    return [_layer(network, number) for number in range(1, len(network.structure.sizes))]


def _layer(network: Network, number: int) -> Layer:
    structure = network.structure
    first, end = structure.starts[number : number + 2]
    links = np.arange(*np.searchsorted(structure.targets, (first, end)))
    links = links[structure.live_links[links]]
    units, weights = structure.targets[links] - first, network.weights[structure.entries[links]]
    is_bias, biases = structure.sources[links] == CONSTANT, np.zeros(end - first)
    biases[units[is_bias]] = weights[is_bias]
    columns, is_delayed = structure.sources[links] - 1, structure.delayed[links]
    forward, loops = (
        _matrices(len(biases), units[chosen], columns[chosen], weights[chosen])
        for chosen in (~is_bias & ~is_delayed, is_delayed)
    )
    activation = structure.activations[number - 1]
    return Layer(activation, biases, forward, loops if is_delayed.any() else None)


def _matrices(size: int, units: Ints, columns: Ints, weights: Floats) -> Links:
    if len(units) == 0:  # pruned bare; runtimes differ on matrices with no rows
        return Links(np.zeros(1, dtype=np.int64), np.zeros((size, 1)))
    sources, places = np.unique(columns, return_inverse=True)
    fan_in = int(np.bincount(units).max())
    if len(sources) > _SPARSE * fan_in:
        places = np.arange(len(units)) - np.searchsorted(units, units)
        sources = np.zeros((size, fan_in), dtype=np.int64)
        sources[units, places] = columns
    matrix = np.zeros((size, sources.shape[-1]))
    matrix[units, places] = weights
    return Links(sources, matrix)
