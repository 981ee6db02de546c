"""Growing and pruning procedures, as a run sees them. With both set, growing comes first."""

from dataclasses import replace

from simulator.arrays import Floats
from simulator.engine import growth
from simulator.engine.saliency import require_pruner
from simulator.experiment import edits
from simulator.experiment.moment import Moment
from simulator.experiment.settings.tuning import CASCADE, DNC, NONE, SIMPLE
from simulator.experiment.tuning import growing, phases, recipes, shrinking
from simulator.experiment.tuning.phases import Decision, tuning_of
from simulator.experiment.tuning.state import GROWING, IDLE, PRUNING, Tuning


def begin(moment: Moment) -> Moment:
    """With the procedure that the settings ask for, if any, ready to start."""
    settings, old = moment.settings, moment.tuning or Tuning()
    if (old.grow, old.prune) == (settings.grow, settings.prune):
        return moment
    new = Tuning(settings.grow, settings.prune, cuts=old.cuts)
    if old.grow != new.grow and moment.update == 0:
        moment = _with_first_network(moment, was_growing=old.grow != NONE)
    if new.prune != NONE:
        require_pruner(new.prune, moment.network)
    if new.grow != NONE and old.grow != new.grow:
        return _entering(moment, replace(new, stage=GROWING, cuts=None), old.grow)
    if new.grow != NONE and old.stage == GROWING:
        return replace(moment, tuning=replace(old, prune=new.prune))
    if new.prune != NONE and (old.prune != new.prune or old.stage != IDLE):
        return _entering(moment, replace(new, stage=PRUNING), old.grow)
    return replace(moment, tuning=new)


def _with_first_network(moment: Moment, was_growing: bool) -> Moment:
    """Before any training a grower starts from its own network, and gives the user's back."""
    if was_growing and moment.untuned:
        network = edits.with_present_units(moment, moment.untuned)
        moment = replace(moment, untuned=None).with_network(network).with_fresh_record()
    if moment.settings.grow == NONE:
        return moment
    moment = replace(moment, untuned=moment.untuned or moment.network)
    return moment.with_network(growing.first_network(moment))


def _entering(moment: Moment, tuning: Tuning, grown_by: str) -> Moment:
    moment = replace(moment, untuned=moment.untuned or moment.network)
    moment = recipes.with_recipe(moment, tuning.stage)
    network = moment.network
    if grown_by in (CASCADE, SIMPLE):
        network = growth.with_all_frozen(network, False)
    if tuning.stage == GROWING and tuning.grow != DNC:
        network = growth.with_hidden_frozen(network)
    return phases.starting_from(moment, network, tuning)


def advance(moment: Moment, updates: int, until_mistake: bool = False) -> tuple[Moment, Floats]:
    """At least one and at most `updates` updates later. A pure function: replay depends on it."""
    if not is_active(moment):
        return moment.trained(updates, until_mistake)
    tuning = tuning_of(moment)
    if tuning.race:
        return growing.raced(moment, tuning, tuning.race, updates)
    return phases.trained(moment, tuning, updates, until_mistake)


def first_due(moment: Moment, log: Floats) -> int | None:
    """The first row of the log of `advance(moment, …)` after which a decision is due."""
    if not is_active(moment) or not backpropagates(moment):  # a race stops by itself
        return None
    return phases.first_due(moment, tuning_of(moment), log)


def decide(moment: Moment) -> Decision | None:
    """The decision that is due now, if one is."""
    if not is_active(moment):
        return None
    tuning = tuning_of(moment)
    if tuning.stage == PRUNING:
        return shrinking.decide(moment, tuning)
    decision = growing.decide(moment, tuning)
    if decision and decision.finished and tuning.prune != NONE:
        pruning = Tuning(tuning.grow, tuning.prune, PRUNING)
        return Decision(_entering(decision.moment, pruning, tuning.grow), decision.label)
    return decision


def is_active(moment: Moment) -> bool:
    """Whether a procedure is under way. It ends by its own rule, so early stopping waits."""
    return moment.tuning is not None and moment.tuning.stage != IDLE


def backpropagates(moment: Moment) -> bool:
    """Whether the next update is one of the network's own weights."""
    return tuning_of(moment).race is None
