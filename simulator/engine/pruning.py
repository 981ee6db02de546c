"""Taking weights and units out of a network, and putting them back."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from simulator.arrays import Bools, Ints
from simulator.engine import edits, measures
from simulator.engine.draft import Draft
from simulator.engine.network import CONSTANT, Network, Structure
from simulator.engine.saliency import DAMAGE, SURGEON, Assessment, hidden_positions

NO_ENTRIES = np.empty(0, dtype=np.int64)
_PATH_WORK = 2e8  # multiplications for each halving of the weights, so that a slider keeps up


def without_weights(assessment: Assessment, entries: Ints) -> Network:
    network = assessment.network.with_weights(assessment.weights_without(entries))
    return cleared(edits.prune(network, entries))


def without_units(assessment: Assessment, positions: Ints) -> Network:
    network = assessment.network.with_weights(assessment.weights_without_units(positions))
    return cleared(_removed(network, positions))


def path(assessment: Assessment, count: int) -> Iterator[Network]:
    """Ever smaller networks, with no training between, until `count` weights or fewer are left.

    Where it stops has no effect on the way there.
    """
    while (left := assessment.network.structure.weight_count) > count:
        stride = min(max(left // _assessments_affordable(assessment), 1), left - count)
        entries = assessment.least_salient(stride, NO_ENTRIES)
        if len(entries) == 0:
            return
        assessment = replace(assessment, network=without_weights(assessment, entries))
        yield assessment.network


def _assessments_affordable(assessment: Assessment) -> int:
    rows, outputs = assessment.examples.targets.shape
    size = len(assessment.network.weights)
    passes = {DAMAGE: 20 * outputs, SURGEON: (20 + size // 10) * outputs}.get(assessment.pruner, 2)
    return int(np.clip(_PATH_WORK / (rows * size * passes), 3, 40))


def cleared(network: Network) -> Network:
    """The same function, without the hidden units that pruning has cut off."""
    while True:
        s = network.structure
        hidden, signals = hidden_positions(s), s.live_links & (s.sources != CONSTANT)
        gone = np.setdiff1d(hidden, s.sources[signals])
        if len(gone) == 0:
            network, gone = _folded(network, np.setdiff1d(hidden, s.targets[signals]))
        smaller = _removed(network, gone) if len(gone) else network
        if smaller.structure.sizes == s.sizes:
            return smaller
        network = smaller


def _folded(network: Network, constants: Ints) -> tuple[Network, Ints]:
    """A unit with no inputs still feeds a constant, which its readers' biases can take over.

    Returns the units for which they have. The others have to stay.
    """
    if len(constants) == 0:
        return network, constants
    s = network.structure
    values = measures.respond(network, np.zeros((1, s.sizes[0])), constants).out[:, 0]
    unshared = np.bincount(s.entries) == 1
    biases = np.full(len(s.ids), -1)
    own_biases = (s.sources == CONSTANT) & unshared[s.entries]
    biases[s.targets[own_biases]] = s.entries[own_biases]
    done = np.zeros(len(constants), dtype=bool)
    for k, (position, value) in enumerate(zip(constants, values, strict=True)):
        links = np.flatnonzero((s.sources == position) & s.live_links)
        takers, entries = biases[s.targets[links]], s.entries[links]
        # A pruned bias comes back only in exchange for a weight, so their number never rises.
        fits = (takers >= 0) & (unshared[entries] | ~s.pruned[takers])
        done[k] = value == 0 or fits.all()
        if value != 0 and done[k]:
            sums = network.weights[takers] + value * network.weights[entries]
            network = edits.set_weights(network, takers, sums)
    return network, constants[done]


def _removed(network: Network, positions: Ints) -> Network:
    draft = Draft.of(network)
    draft.remove_units(network.structure.ids[positions].tolist())
    if len(draft.links) == 0:  # a network needs a link, if only a pruned one
        return edits.prune(network, np.arange(len(network.weights)))
    return draft.finish()


def revived(network: Network, whole: Network) -> Network:
    """The same function with every pruned weight back at zero, and free to learn.

    Units of `whole` that were cleared away return with their old inputs and, as yet, no say;
    unless the network has gained something that `whole` has no place for.
    """
    s, old = network.structure, whole.structure
    _, here, there = np.intersect1d(_link_keys(s), _link_keys(old), return_indices=True)
    same_inputs = np.array_equal(s.ids[s.layer(0)], old.ids[old.layer(0)])
    if s.sizes == old.sizes or len(here) < len(s.entries) or not same_inputs:
        return _unpruned(network)
    returning: Bools = ~np.isin(old.ids, s.ids)
    silenced = old.entries[returning[old.sources] & ~returning[old.targets]]
    weights, frozen = whole.weights.copy(), old.frozen.copy()
    weights[silenced] = 0.0
    weights[old.entries[there]] = network.weights[s.entries[here]]
    frozen[old.entries[there]] = s.frozen[s.entries[here]]
    if weights[silenced].any():  # shared with links that are in use, so they cannot be silenced
        return _unpruned(network)
    return _unpruned(Network(replace(old, frozen=frozen, next_id=s.next_id), weights))


def _unpruned(network: Network) -> Network:
    return edits.set_weights(network, np.arange(len(network.weights)), network.weights)


def _link_keys(structure: Structure) -> Ints:
    return structure.ids[structure.sources] * 2**31 + structure.ids[structure.targets]
