"""What there is to show of growing and pruning, as functions of a moment."""

from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats
from simulator.engine.cascade import Race
from simulator.engine.kernels.epochs import TRAIN_ERROR, UPDATE
from simulator.experiment.moment import Moment
from simulator.experiment.settings.tuning import CASCADE, DNC
from simulator.experiment.timeline import Timeline
from simulator.experiment.tuning import cuts, phases
from simulator.experiment.tuning.phases import tuning_of
from simulator.experiment.tuning.state import IDLE, PRUNING, WEIGHTS
from simulator.notation import counted, significant


class Curve(NamedTuple):
    """The pruning so far, the largest network first. NaN where a figure has no meaning."""

    weights: Floats
    train_error: Floats
    train_accuracy: Floats
    validation_error: Floats
    validation_accuracy: Floats


class Trigger(NamedTuple):
    value: float  # NaN until a whole window has passed since the last addition
    threshold: float
    window: int  # epochs
    since: int  # the epoch of the last addition
    error_needed: float  # a unit is added unless the error is below this now; NaN as for `value`


def weight_saliency(moment: Moment, pruner: str) -> Floats:
    """By entry; NaN for a frozen or pruned one."""
    return cuts.assessment(moment, pruner).of_weights


def unit_saliency(moment: Moment, pruner: str) -> Floats:
    """By position; NaN unless the unit is hidden."""
    return cuts.assessment(moment, pruner).of_units


def most_weights(moment: Moment) -> int:
    """The top of the slider: how many weights restoring them all would give."""
    return cuts.cuts_of(moment).whole.structure.weight_count


def pruning_curve(moment: Moment) -> Curve:
    recorded = moment.tuning.cuts if moment.tuning else None
    points = recorded.points if recorded else np.empty((0, len(Curve._fields)))
    return Curve(*points.T[WEIGHTS:])


def trigger(moment: Moment) -> Trigger | None:
    """None unless dynamic node creation is under way."""
    tuning = tuning_of(moment)
    if not phases.creates_nodes(tuning):
        return None
    phase, threshold = phases.phase_of(tuning), phases.threshold(moment, tuning)
    value = float(phases.falls(moment, tuning, phase.recent)[-1])
    needed = float(phase.recent[-1]) + (value - threshold) * phase.first_error
    return Trigger(value, threshold, phases.window(moment, tuning), phase.first_epoch, needed)


def race(moment: Moment) -> Race | None:
    """None unless candidates are racing. See its `scores` [epoch, candidate] and `leader`."""
    return tuning_of(moment).race


def errors_by_size(timeline: Timeline, moment: Moment) -> tuple[Floats, Floats]:
    """The numbers of hidden units up to a moment, and the training error that each ended with."""
    points = timeline.checkpoints[: timeline.place(moment.update)]
    errors, before = {}, sum(timeline.checkpoints[0].moment.structure.hidden)
    for point in (point for point, is_edit in points if is_edit):
        if (size := sum(point.structure.hidden)) != before:
            row = np.searchsorted(timeline.history[:, UPDATE], point.update, side="right") - 1
            errors[before] = timeline.history[row, TRAIN_ERROR]
        before = size
    errors[sum(moment.structure.hidden)] = moment.log_row[TRAIN_ERROR]
    sizes, values = np.array(sorted(errors.items()), dtype=np.float64).T
    return sizes, values


def status(moment: Moment) -> str:
    """One line; empty if no procedure is under way or has just ended."""
    tuning, structure = tuning_of(moment), moment.structure
    units = sum(structure.hidden)
    if tuning.stage == IDLE:
        return tuning.outcome
    if tuning.stage == PRUNING:
        weights = counted(structure.weight_count, "weight")
        cut = tuning.search and tuning.search.tried
        return f"Retraining {weights}" if cut else f"Training {weights} before pruning"
    if tuning.race:
        leader, score = tuning.race.leader, significant(tuning.race.scores[-1].max(), 3)
        return f"Racing to be unit {units + 1}: candidate {leader + 1} leads with {score}"
    if tuning.grow == DNC:
        return f"Training {counted(units, 'hidden unit')} until the error levels off"
    if tuning.grow == CASCADE or units == 0:
        return f"Training the output weights, with {counted(units, 'hidden unit')}"
    return f"Training unit {units}; the earlier weights are frozen"
