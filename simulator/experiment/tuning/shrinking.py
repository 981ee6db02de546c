"""Prune and retrain until accuracy would suffer."""

from dataclasses import replace

import numpy as np

from simulator.data.dataset import TRAIN
from simulator.engine import measures, newton, pruning
from simulator.engine.network import Network
from simulator.engine.saliency import DAMAGE, SURGEON
from simulator.experiment.moment import Moment
from simulator.experiment.tuning import cuts, phases
from simulator.experiment.tuning.phases import Decision
from simulator.experiment.tuning.state import Search, Tuning
from simulator.notation import counted

ONE_AT_A_TIME = 60  # with no more weights than this; above it a share goes at once
LARGEST_SHARE, SMALLEST_SHARE = 0.15, 0.015
NEGLIGIBLE_VARIANCE = 0.001  # a rise in error that explains less of the variance is no loss
MOST_RISE = 0.1  # of a regression's error, however few the examples that measure it


def decide(moment: Moment, tuning: Tuning) -> Decision | None:
    if not phases.is_over(moment, tuning):
        return None
    network, search = phases.best_network(moment, tuning), tuning.search
    units, loss = moment.settings.prune_units, _loss(moment, network, phases.watched_part(moment))
    if search is None or search.units != units:
        training = _loss(moment, network, TRAIN)
        limit = training + _allowance(moment, training)
        search = Search(network, loss, 0, len(network.weights), units=units, training_limit=limit)
    elif _is_harmless(moment, network, search):
        search = replace(search, kept=network, standard=min(loss, search.standard))
        search = replace(search, misses=0, tried=(), spared=())
    else:
        return _cut(moment, tuning, _after_harm(search), undoing=True)
    tuning = replace(tuning, cuts=cuts.after_retraining(moment, network, tuning.search is None))
    return _cut(moment, tuning, search, undoing=False)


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


def _after_harm(search: Search) -> Search:
    """Try fewer at once; when they cannot be fewer, leave these alone and try the next."""
    if len(search.tried) > _strides(search)[0]:
        return replace(search, stride=len(search.tried) // 2)
    return replace(search, misses=search.misses + 1, spared=search.spared + search.tried)


def _strides(search: Search) -> tuple[int, int]:
    """The fewest and the most to cut at once."""
    structure = search.kept.structure
    left = sum(structure.hidden) if search.units else structure.weight_count
    most = int(LARGEST_SHARE * left) if left > ONE_AT_A_TIME else 1
    return max(int(SMALLEST_SHARE * left), 1), most


def _cut(moment: Moment, tuning: Tuning, search: Search, undoing: bool) -> Decision:
    if search.misses >= moment.settings.tuning_patience:
        measure = "accuracy" if moment.data.classes else "the fit"
        return _finish(moment, tuning, search.kept, f"Any more and {measure} would suffer")
    smaller, tried = _smaller(moment, tuning, search)
    if not tried:
        return _finish(moment, tuning, search.kept, "Nothing more can go")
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
