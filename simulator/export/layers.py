"""A network's links as one matrix a layer. This is all that exported models know of links."""

from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.engine.network import CONSTANT, Network
from simulator.errors import InputError

_SPARSE = 4  # a full matrix may hold this many times the numbers that lists of sources would


class Layer(NamedTuple):
    """Sources are columns of all the values so far: the inputs, then each layer's units."""

    activation: str
    biases: Floats  # [unit]
    sources: Ints  # [source] if all the units read the same ones, else [unit, source]
    weights: Floats  # [unit, source], 0 where there is no link

    @property
    def is_local(self) -> bool:
        return self.sources.ndim == 2


def layers_of(network: Network) -> list[Layer]:
    if network.structure.is_recurrent:
        raise InputError("A recurrent network cannot be exported as a model. Export its weights.")
    return [_layer(network, number) for number in range(1, len(network.structure.sizes))]


def _layer(network: Network, number: int) -> Layer:
    structure = network.structure
    first, end = structure.starts[number : number + 2]
    links = np.arange(*np.searchsorted(structure.targets, (first, end)))
    links = links[structure.live_links[links]]
    units, weights = structure.targets[links] - first, network.weights[structure.entries[links]]
    is_bias, biases = structure.sources[links] == CONSTANT, np.zeros(end - first)
    biases[units[is_bias]] = weights[is_bias]
    columns = structure.sources[links[~is_bias]] - 1
    matrices = _matrices(len(biases), units[~is_bias], columns, weights[~is_bias])
    return Layer(structure.activations[number - 1], biases, *matrices)


def _matrices(size: int, units: Ints, columns: Ints, weights: Floats) -> tuple[Ints, Floats]:
    if len(units) == 0:  # pruned bare; runtimes differ on matrices with no rows
        return np.zeros(1, dtype=np.int64), np.zeros((size, 1))
    sources, places = np.unique(columns, return_inverse=True)
    fan_in = int(np.bincount(units).max())
    if len(sources) > _SPARSE * fan_in:
        places = np.arange(len(units)) - np.searchsorted(units, units)
        sources = np.zeros((size, fan_in), dtype=np.int64)
        sources[units, places] = columns
    matrix = np.zeros((size, sources.shape[-1]))
    matrix[units, places] = weights
    return sources, matrix
