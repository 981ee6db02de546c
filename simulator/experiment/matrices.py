"""A network's links as a table, with a row for each unit fed and a column for each unit read."""

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.engine.network import Network, Structure

NO_LINK = -1


def link_matrix(structure: Structure, targets: Ints, sources: Ints) -> Ints:
    """Both are positions."""
    row, column = np.full((2, len(structure.ids)), -1)
    row[targets], column[sources] = np.arange(len(targets)), np.arange(len(sources))
    rows, columns = row[structure.targets], column[structure.sources]
    links = np.flatnonzero((rows >= 0) & (columns >= 0))
    matrix = np.full((len(targets), len(sources)), NO_LINK)
    matrix[rows[links], columns[links]] = links
    return matrix


def weights_of(network: Network, links: Ints) -> Floats:
    """Zero where there is no link."""
    return np.where(links == NO_LINK, 0.0, network.weights[network.structure.entries[links]])


def read_by(structure: Structure, layer: int) -> Ints:
    """The positions that a layer has links from, the constant unit included."""
    first, end = np.searchsorted(structure.targets, structure.starts[[layer, layer + 1]])
    return np.flatnonzero(np.bincount(structure.sources[first:end]))
