"""Pruning and restoring by hand, as edits; and what a cut would do, before it is made."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from simulator.arrays import Floats
from simulator.data.dataset import TRAIN, VALIDATION
from simulator.engine import edits as network_edits
from simulator.engine import pruning
from simulator.engine.network import LinkId, Network
from simulator.engine.pruning import NO_ENTRIES
from simulator.engine.saliency import Assessment, hidden_positions
from simulator.errors import InputError
from simulator.experiment import edits
from simulator.experiment.edits import Edit
from simulator.experiment.moment import Moment
from simulator.experiment.tuning.stamps import stamp_of_weights
from simulator.experiment.tuning.state import WEIGHTS, Cuts, Tuning
from simulator.notation import counted


def assess(moment: Moment, pruner: str, network: Network) -> Assessment:
    return Assessment(network, pruner, moment.settings.method, moment.examples())


@lru_cache(maxsize=1)
def assessment(moment: Moment, pruner: str) -> Assessment:
    """Kept, so that hovering over one link after another costs one Hessian."""
    return assess(moment, pruner, moment.network)


def without_link(moment: Moment, pruner: str, link: LinkId) -> Network:
    """Without its weight, and so without every link that shares it."""
    entry = _entry(moment.network, link)
    if moment.structure.pruned[entry]:
        raise InputError("That link is pruned already.")
    return pruning.without_weights(assessment(moment, pruner), np.array([entry]))


def without_unit(moment: Moment, pruner: str, unit: int) -> Network:
    position = edits.position_of(moment, unit)
    if position not in hidden_positions(moment.structure):
        raise InputError("Only hidden units can be pruned: the data fixes inputs and outputs.")
    return pruning.without_units(assessment(moment, pruner), np.array([position]))


def prune_link(moment: Moment, pruner: str, link: LinkId | None = None) -> Edit:
    """By default the least salient."""
    if link is None:
        entries = assessment(moment, pruner).least_salient(1, NO_ENTRIES)
        if len(entries) == 0:
            raise InputError("Every weight is pruned or frozen. Restore or unfreeze some first.")
        link = moment.structure.link_id(moment.structure.first_links[entries[0]])
    return _cut_to(moment, without_link(moment, pruner, link), "Prune a weight")


def prune_unit(moment: Moment, pruner: str, unit: int | None = None) -> Edit:
    """By default the least salient."""
    if unit is None:
        positions = assessment(moment, pruner).least_salient_units(1, NO_ENTRIES)
        if len(positions) == 0:
            raise InputError("The network has no hidden unit to prune.")
        unit = int(moment.structure.ids[positions[0]])
    return _cut_to(moment, without_unit(moment, pruner, unit), "Prune a unit")


def prune_to(moment: Moment, pruner: str, count: int) -> Edit:
    """To at most `count` weights, from above or below. The same count gives the same network."""
    if count < 0:
        raise InputError("The number of weights to keep cannot be negative.")
    cuts = cuts_of(moment)
    start = cuts.base if count <= cuts.base.structure.weight_count else cuts.whole
    network, points = start, _with_point(moment, cuts.points, start)
    for network in pruning.path(assess(moment, pruner, start), count):
        points = _with_point(moment, points, network)
    left = counted(network.structure.weight_count, "weight")
    return _edit(moment, network, replace(cuts, points=points), f"Prune to {left}")


def restore_all(moment: Moment) -> Edit:
    """Straight after pruning, the network as it was. After more training, they return at zero."""
    cuts = cuts_of(moment)
    if cuts.whole.structure.weight_count <= moment.structure.weight_count:
        raise InputError("Nothing has been pruned.")
    return _cut_to(moment, cuts.whole, "Restore all weights")


def restore_link(moment: Moment, link: LinkId) -> Edit:
    """With the value that `restore_all` would give it."""
    entry, whole = _entry(moment.network, link), cuts_of(moment).whole
    if not moment.structure.pruned[entry]:
        raise InputError("That link is not pruned.")
    if whole.structure.weight_count == moment.structure.weight_count + 1:
        return _cut_to(moment, whole, "Restore a weight")  # which undoes the surgeon's work too
    value = whole.weights[[_entry(whole, link)]]
    network = network_edits.set_weights(moment.network, np.array([entry]), value)
    return _cut_to(moment, network, "Restore a weight")


def clear_units(moment: Moment) -> Edit:
    """Remove the units that links removed by hand have cut off."""
    network = pruning.cleared(moment.network)
    if network.structure.sizes == moment.structure.sizes:
        raise InputError("No hidden unit is cut off.")
    return _cut_to(moment, network, "Clear cut-off units")


def cuts_of(moment: Moment) -> Cuts:
    """As they stand now, whatever training or editing has followed the last cut."""
    network, cuts = moment.network, moment.tuning.cuts if moment.tuning else None
    stamp = stamp_of_weights(network)
    if cuts and cuts.left == stamp:
        return cuts
    whole = pruning.revived(network, cuts.whole if cuts else network)
    points = _with_point(moment, cuts.points if cuts else None, network)
    return Cuts(edits.with_present_units(moment, whole), network, stamp, points)


def after_retraining(moment: Moment, network: Network) -> Cuts:
    """With a network that the automatic procedure has accepted."""
    cuts = moment.tuning.cuts if moment.tuning else None
    if cuts is None:
        return cuts_of(moment.with_network(network))
    points = _with_point(moment, cuts.points, network)
    return Cuts(cuts.whole, network, stamp_of_weights(network), points)


def _with_point(moment: Moment, points: Floats | None, network: Network) -> Floats:
    """In place of any points at its size or below."""
    trial, count = moment.with_network(network), network.structure.weight_count
    row = np.array([[count, *trial.score(TRAIN), *trial.score(VALIDATION)]], dtype=np.float64)
    return row if points is None else np.vstack([points[points[:, WEIGHTS] > count], row])


def _cut_to(moment: Moment, network: Network, label: str) -> Edit:
    cuts = cuts_of(moment)
    points = _with_point(moment, cuts.points, network)
    return _edit(moment, network, replace(cuts, base=network, points=points), label)


def _edit(moment: Moment, network: Network, cuts: Cuts, label: str) -> Edit:
    cuts = replace(cuts, left=stamp_of_weights(network))
    tuning = replace(moment.tuning or Tuning(), cuts=cuts)
    moment = replace(moment, tuning=tuning, untuned=moment.untuned or moment.network)
    return Edit(moment.with_network(network).with_fresh_record(), label)


def _entry(network: Network, link: LinkId) -> int:
    found = network.structure.find(LinkId(*link))
    if found is None:
        raise InputError("That link is not in the network.")
    return int(network.structure.entries[found])
