"""Changes to a network that keep every weight they do not touch."""

from dataclasses import replace

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.engine.builders import Wiring
from simulator.engine.draft import SOURCE, TARGET, Draft
from simulator.engine.network import CONSTANT, MAX_WEIGHT, LinkId, Network
from simulator.errors import InputError

# A newcomer starts with little say, so that what has been learnt is hardly disturbed.
NEWCOMER_SPREAD = 0.1
FIRST_LAYER_SIZE = 4


def set_weights(network: Network, entries: Ints, values: Floats) -> Network:
    """A pruned weight that is given a value is restored."""
    if not (np.abs(values) <= MAX_WEIGHT).all():
        raise InputError(f"A weight must be a number between ±{MAX_WEIGHT:,.0f}.")
    weights = network.weights.copy()
    weights[entries] = values
    if not network.structure.pruned[entries].any():
        return network.with_weights(weights)
    pruned = network.structure.pruned.copy()
    pruned[entries] = False
    return Network(replace(network.structure, pruned=pruned), weights)


def freeze(network: Network, entries: Ints, frozen: bool = True) -> Network:
    flags = network.structure.frozen.copy()
    flags[entries] = frozen
    return Network(replace(network.structure, frozen=flags), network.weights)


def prune(network: Network, entries: Ints) -> Network:
    """The weights become zero and stay so, but keep their places and can be restored."""
    pruned = network.structure.pruned.copy()
    pruned[entries] = True
    return Network(replace(network.structure, pruned=pruned), np.where(pruned, 0, network.weights))


def add_link(network: Network, link: LinkId) -> Network:
    """A link of weight zero between any two layers. Its ends may be given either way round."""
    structure = network.structure
    ends = [structure.position(unit) for unit in link]
    if None in ends:
        raise InputError("One of those units is no longer in the network.")
    source, target = sorted(end for end in ends if end is not None)
    if structure.layer_of[source] == structure.layer_of[target] or structure.layer_of[target] < 1:
        raise InputError("A link must join two different layers, and cannot lead into an input.")
    link = LinkId(int(structure.ids[source]), int(structure.ids[target]))
    if (existing := structure.find(link)) is not None:
        if structure.live_links[existing]:
            raise InputError("Those two units are linked already.")
        return set_weights(network, structure.entries[[existing]], np.zeros(1))
    draft = Draft.of(network)
    draft.connect([link.source], [link.target], np.zeros((1, 1)))
    return draft.finish()


def add_units(network: Network, layer: int, count: int, wiring: Wiring) -> Network:
    """More inputs or hidden units, linked to the same layers as the units beside them."""
    structure, draft = network.structure, Draft.of(network)
    source_layers = structure.layer_of[structure.sources[~structure.delayed]]
    target_layers = structure.layer_of[structure.targets[~structure.delayed]]
    below = {layer - 1, *np.unique(source_layers[target_layers == layer]).tolist()} - {-1}
    above = {layer + 1, *np.unique(target_layers[source_layers == layer]).tolist()}
    sources = [unit for number in sorted(below) for unit in draft.layers[number].units]
    targets = [unit for number in sorted(above) for unit in draft.layers[number].units]
    draft.make_room(count * (len(sources) + len(targets)))
    units = draft.add_units(layer, count)
    if layer > 0:
        wiring.feed(draft, sources, units)
    quiet(wiring).link(draft, units, targets, count)
    return draft.finish()


def quiet(wiring: Wiring) -> Wiring:
    """For the links that give a newcomer its say."""
    spread = NEWCOMER_SPREAD if wiring.spread is None else min(wiring.spread, NEWCOMER_SPREAD)
    return replace(wiring, spread=spread)


def remove_units(network: Network, units: list[int], wiring: Wiring) -> Network:
    """When a layer's last unit goes, the layers on either side of it are linked."""
    draft = Draft.of(network)
    if any(set(draft.layers[end].units) <= set(units) for end in (0, -1)):
        raise InputError("A network needs at least one input and one output.")
    numbers = {id(layer): number for number, layer in enumerate(draft.layers)}
    draft.remove_units(units)
    for below, above in zip(draft.layers, draft.layers[1:], strict=False):
        if numbers[id(above)] - numbers[id(below)] > 1:
            draft.make_room(len(below.units) * len(above.units))
            wiring.fill(draft, *np.meshgrid(below.units, above.units), len(below.units))
    return draft.finish()


def add_layer(network: Network, after: int, activation: str, wiring: Wiring) -> Network:
    """A hidden layer between layer `after` and the next.

    Above a hidden layer it has one unit for each of that layer's, which starts by passing its
    value on and takes over its outgoing weights. Above the inputs it is wired afresh.
    """
    draft = Draft.of(network)
    below, above = draft.layers[after].units, draft.layers[after + 1].units
    between = np.isin(draft.links[:, SOURCE], below) & np.isin(draft.links[:, TARGET], above)
    if after == 0:
        draft.links = draft.links[~between]
        units = draft.add_layer(1, FIRST_LAYER_SIZE, activation)
        wiring.feed(draft, below, units)
        wiring.link(draft, units, above, len(units))
        return draft.finish()
    draft.make_room(len(below) ** 2)
    units = draft.add_layer(after + 1, len(below), activation)
    mirror = np.zeros(draft.next_id, dtype=np.int64)
    mirror[below] = units
    draft.links[between, SOURCE] = mirror[draft.links[between, SOURCE]]
    gain, bias = {"sigmoid": (5.0, -2.5), "tanh": (1.25, 0.0)}.get(activation, (1.0, 0.0))
    draft.connect(below, units, gain * np.eye(len(units)))
    if wiring.biases:
        draft.connect([CONSTANT], units, np.full((len(units), 1), bias))
    return draft.finish()


def with_activations(network: Network, names: tuple[str, ...], cross_entropy: bool) -> Network:
    structure = replace(network.structure, activations=names, cross_entropy=cross_entropy)
    return Network(structure, network.weights)
