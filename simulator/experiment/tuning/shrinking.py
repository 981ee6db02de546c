"""Prune and retrain until accuracy would suffer."""

from dataclasses import replace

import numpy as np

from simulator.data.dataset import TRAIN
from simulator.engine import measures, newton, pruning
from simulator.engine.network import Network
from simulator.engine.saliency import DAMAGE, SURGEON
from simulator.experiment.moment import Moment
from simulator.experiment.tuning import cuts, phases, recipes
from simulator.experiment.tuning.phases import Decision
from simulator.experiment.tuning.recipes import DECAYS
from simulator.experiment.tuning.state import Search, Tuning
from simulator.notation import counted

ONE_AT_A_TIME = 10  # with no more weights than this; above it a share goes at once
LARGEST_SHARE, SMALLEST_SHARE = 0.5, 0.015
NEGLIGIBLE_VARIANCE = 0.001  # a rise in error that explains less of the variance is no loss
MEMORISED = 0.07  # the most training accuracy that is put down to learning by heart
MOST_RISE = 0.1  # of a regression's error, however few the examples that measure it


def decide(moment: Moment, tuning: Tuning) -> Decision | None:
    if not phases.is_over(moment, tuning):
        return None
    network, search = phases.best_network(moment, tuning), tuning.search
    if search is None or search.units != moment.settings.prune_units:
        search = _search_from(moment, network)
        if recipes.chooses_decay(moment.settings):
            return _try_decay(moment, tuning, search, DECAYS[0])
        return _first_cut(moment, tuning, search)
    if not search.tried:
        return _after_decay(moment, tuning, search)
    if not _is_harmless(moment, network, search):
        return _after_harm(moment, tuning, search)
    standard = min(_loss(moment, network, phases.watched_part(moment)), search.standard)
    search = replace(search, kept=network, standard=standard, misses=0, spared=())
    return _cut(moment, replace(tuning, cuts=cuts.after_retraining(moment, network)), search)


def _search_from(moment: Moment, network: Network) -> Search:
    training = _loss(moment, network, TRAIN)
    return Search(
        network,
        standard=_loss(moment, network, phases.watched_part(moment)),
        stride=len(network.weights),
        units=moment.settings.prune_units,
        training_limit=training + _allowance(moment, training),
    )


def _try_decay(moment: Moment, tuning: Tuning, search: Search, decay: float) -> Decision:
    """Decay draws idle weights to zero, so pruning wants the firmest that does no harm."""
    moment, tuning = recipes.with_decay(moment, decay), replace(tuning, search=search)
    return Decision(phases.starting_from(moment, search.kept, tuning), f"Try a decay of {decay:g}")


def _after_decay(moment: Moment, tuning: Tuning, search: Search) -> Decision:
    decay, trial = moment.settings.decay, _search_from(moment, moment.network)
    if trial.standard <= search.standard + _decay_allowance(moment, search):
        # Only what was learnt by heart is written off; otherwise the cuts share the allowance.
        standard = trial.standard if _memorises(moment) else min(trial.standard, search.standard)
        return _first_cut(moment, tuning, replace(trial, standard=standard))
    lighter = [rung for rung in DECAYS if rung < decay]
    if lighter and recipes.chooses_decay(moment.settings):
        return _try_decay(moment, tuning, search, lighter[0])
    return _first_cut(moment, tuning, search)


def _decay_allowance(moment: Moment, search: Search) -> float:
    return MEMORISED if _memorises(moment) else _allowance(moment, search.standard) / 2


def _memorises(moment: Moment) -> bool:
    """Whether a few training examples lost to the firmest decay were likely learnt by heart."""
    settings = moment.settings
    unchecked = bool(moment.data.classes) and not moment.has_validation
    roomy = 4 * moment.structure.weight_count >= moment.training_size
    return unchecked and roomy and settings.decay == DECAYS[0] and settings.prune_tolerance < 0


def _first_cut(moment: Moment, tuning: Tuning, search: Search) -> Decision:
    record = cuts.cuts_of(moment.with_network(search.kept))
    return _cut(moment, replace(tuning, cuts=record), search)


def _loss(moment: Moment, network: Network, part: int) -> float:
    """The share of the examples that are wrong; in regression, the error."""
    error, accuracy = measures.score(network, moment.examples(part))
    return 1 - accuracy if moment.data.classes else error


def _is_harmless(moment: Moment, network: Network, search: Search) -> bool:
    """A few validation examples can be right by luck, so the training ones must agree."""
    limit = search.standard + _allowance(moment, search.standard) + 1e-12
    watched = _loss(moment, network, phases.watched_part(moment))
    if watched > limit or not moment.has_validation:
        return watched <= limit
    return _loss(moment, network, TRAIN) <= max(limit, search.training_limit)


def _allowance(moment: Moment, standard: float) -> float:
    """By default one standard error: a smaller loss cannot be told from chance."""
    tolerance = moment.settings.prune_tolerance
    targets = moment.examples(phases.watched_part(moment)).targets
    if moment.data.classes:
        return tolerance if tolerance >= 0 else (standard * (1 - standard) / len(targets)) ** 0.5
    if tolerance >= 0:
        return tolerance * standard
    negligible = NEGLIGIBLE_VARIANCE * float(targets.var(axis=0).sum()) / 2
    return max(standard * min((2 / targets.size) ** 0.5, MOST_RISE), negligible)


def _after_harm(moment: Moment, tuning: Tuning, search: Search) -> Decision:
    """Try fewer at once; when they cannot be fewer, leave these alone and try the next."""
    settings = moment.settings
    if len(search.tried) > _strides(search)[0]:
        return _cut(moment, tuning, replace(search, stride=len(search.tried) // 2), undoing=True)
    search = replace(search, misses=search.misses + 1, spared=search.spared + search.tried)
    halfway = 2 * search.misses >= settings.tuning_patience
    if halfway and recipes.chooses_decay(settings) and settings.decay > recipes.last_decay(moment):
        # The last few weights may have to be large to do the work of the rest.
        moment = recipes.with_decay(moment, recipes.last_decay(moment))
        search = replace(search, spared=())
    return _cut(moment, tuning, search, undoing=True)


def _strides(search: Search) -> tuple[int, int]:
    """The fewest and the most to cut at once."""
    structure = search.kept.structure
    left = sum(structure.hidden) if search.units else structure.weight_count
    most = int(LARGEST_SHARE * left) if left > ONE_AT_A_TIME else 1
    return max(int(SMALLEST_SHARE * left), 1), most


def _cut(moment: Moment, tuning: Tuning, search: Search, undoing: bool = False) -> Decision:
    if search.misses >= moment.settings.tuning_patience:
        measure = "accuracy" if moment.data.classes else "the fit"
        return _finish(moment, tuning, search.kept, f"Any more and {measure} would suffer")
    smaller, tried = _smaller(moment, tuning, search)
    if not tried:
        is_empty = search.kept.structure.is_bias[search.kept.structure.live_links].all()
        unlearnt = "It had learnt nothing worth a weight, so try more hidden units"
        return _finish(moment, tuning, search.kept, unlearnt if is_empty else "Nothing more can go")
    tuning = replace(tuning, search=replace(search, tried=tried))
    what = counted(len(tried), "unit" if search.units else "weight")
    verb = f"Undo; prune {what} instead" if undoing else f"Prune {what}"
    label = f"{verb}: {smaller.structure.weight_count:,} left"
    return Decision(phases.starting_from(moment, smaller, tuning), label)


def _smaller(moment: Moment, tuning: Tuning, search: Search) -> tuple[Network, tuple[int, ...]]:
    kept, (fewest, most) = search.kept, _strides(search)
    # Units added by hand may have taken the network past the surgeon's limit.
    outgrown = tuning.prune == SURGEON and len(kept.weights) > newton.MAX_HESSIAN_WEIGHTS
    assessment = cuts.assess(moment, DAMAGE if outgrown else tuning.prune, kept)
    count, spared = max(min(search.stride, most), fewest), np.array(search.spared, dtype=np.int64)
    if search.units:
        chosen = assessment.least_salient_units(count, spared)
        return pruning.without_units(assessment, chosen), tuple(chosen.tolist())
    chosen = assessment.least_salient(count, spared)
    return pruning.without_weights(assessment, chosen), tuple(chosen.tolist())


def _finish(moment: Moment, tuning: Tuning, kept: Network, reason: str) -> Decision:
    whole = tuning.cuts.whole if tuning.cuts else kept
    left, before = kept.structure.weight_count, counted(whole.structure.weight_count, "weight")
    return phases.finished(moment, kept, tuning, f"{reason}. Pruned to {left:,} of {before}.")
