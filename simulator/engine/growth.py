"""The ways a network gains a hidden unit: beside the others, or on top of them all."""

from dataclasses import replace

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.engine import edits
from simulator.engine.builders import Wiring
from simulator.engine.draft import Draft
from simulator.engine.network import CONSTANT, Network, Structure


def spread_for(fan_in: int) -> float:
    """A new unit's weights lie in ±1, or in less where so many would saturate it."""
    return min(1.0, 2 / max(fan_in, 1) ** 0.5)


def feeders(structure: Structure, biases: bool) -> Ints:
    """The positions that a new cascade unit reads: all but the outputs."""
    return np.arange(CONSTANT if biases else CONSTANT + 1, structure.starts[-2])


def widened(network: Network, activation: str, wiring: Wiring) -> Network:
    """Dynamic node creation: one more unit in the last hidden layer."""
    sizes = network.structure.sizes
    if len(sizes) == 2:
        return with_random_top_unit(network, activation, wiring)
    return edits.add_units(
        network, len(sizes) - 2, 1, replace(wiring, spread=spread_for(sizes[-3]))
    )


def with_random_top_unit(network: Network, activation: str, wiring: Wiring) -> Network:
    structure, random = network.structure, wiring.random
    fan_in = len(feeders(structure, wiring.biases))
    incoming = spread_for(fan_in) * random.uniform(-1, 1, fan_in)
    outgoing = edits.NEWCOMER_SPREAD * random.uniform(-1, 1, structure.sizes[-1])
    return with_top_unit(network, activation, incoming, outgoing)


def with_top_unit(network: Network, activation: str, incoming: Floats, outgoing: Floats) -> Network:
    """A layer of one unit that reads its `feeders` and feeds the outputs."""
    structure, draft = network.structure, Draft.of(network)
    sources = structure.ids[: structure.starts[-2]][-len(incoming) :].tolist()
    unit = draft.add_layer(len(draft.layers) - 1, 1, activation)
    draft.connect(sources, unit, incoming[None])
    draft.connect(unit, draft.layers[-1].units, outgoing[:, None])
    return draft.finish()


def with_hidden_frozen(network: Network) -> Network:
    """Only the links into the outputs go on learning."""
    s = network.structure
    return edits.freeze(network, s.entries[s.targets < s.starts[-2]])


def with_all_frozen(network: Network, frozen: bool = True) -> Network:
    return edits.freeze(network, np.arange(len(network.weights)), frozen)
