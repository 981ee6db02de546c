"""Stopping a run before its numbers overflow, and finding where it can go on from."""

import numpy as np

from simulator.arrays import Floats
from simulator.engine.kernels.epochs import TRAIN_ERROR, UPDATE, VALIDATION_ERROR
from simulator.engine.network import MAX_WEIGHT
from simulator.experiment.moment import Moment
from simulator.experiment.timeline import Timeline
from simulator.experiment.tuning import procedures

MARK = "Diverged"
_WARY = MAX_WEIGHT / 1000  # weights that swing above this could pass the limit and come back unseen
_STEADY = 0.01
_STRIDES = 256  # of a careful walk, so that it stays short


def guarded(before: Moment, updates: int, until_mistake: bool) -> tuple[Moment, Floats, bool]:
    """At most `updates` later, with the log, and whether the next update would diverge."""
    after, log = procedures.advance(before, updates, until_mistake)
    if _is_calm(before, after, log):
        return after, log, False
    sound, diverges = _walk(before, after.update)
    if sound == 0:
        return before, log[:0], diverges
    return *procedures.advance(before, sound), diverges


def _walk(moment: Moment, goal: int) -> tuple[int, bool]:
    """How many updates are sound, taken singly wherever the weights swing.

    Halving alone would find some update at which they pass the limit, but not always the first.
    """
    first, stride = moment.update, 1
    for _ in range(_STRIDES):
        after, log = procedures.advance(moment, min(stride, goal - moment.update))
        if _is_calm(moment, after, log):
            moment, stride = after, 2 * stride
        elif stride > 1:
            stride //= 2
        elif _is_sound(after, log):
            moment = after
        else:
            return moment.update - first, True
        if moment.update == goal:
            break
    return moment.update - first, False


def _largest(moment: Moment) -> float:
    return float(np.abs(moment.network.weights).max())


def _is_sound(moment: Moment, log: Floats, limit: float = MAX_WEIGHT) -> bool:
    errors = log[:, [TRAIN_ERROR, VALIDATION_ERROR][: 1 + moment.has_validation]]
    return _largest(moment) <= limit and bool(np.isfinite(errors).all())


def _is_calm(before: Moment, after: Moment, log: Floats) -> bool:
    if _is_sound(after, log, _WARY):
        return True
    return _is_sound(after, log) and abs(_largest(after) - _largest(before)) < _STEADY * _largest(
        before
    )


def is_at(timeline: Timeline, update: int) -> bool:
    """Whether the run diverged here, and has not been edited since."""
    return any((mark.update, mark.label) == (update, MARK) for mark in timeline.marks[-1:])


def fresh_start(timeline: Timeline) -> int:
    """The update for a diverged run to go on from.

    A single layer finds its way back from any weights. Hidden units that have been thrown so far
    stay saturated or unstable at any rate, so they return to the lowest error since the last edit.
    """
    if not timeline.head.structure.hidden:
        return timeline.head.update
    edits = (point for point in reversed(timeline.checkpoints) if point.pinned)
    edited = next(edits, timeline.checkpoints[0]).moment
    rows = np.vstack(
        [edited.log_row, timeline.history[timeline.history[:, UPDATE] > edited.update]]
    )
    return int(rows[rows[:, TRAIN_ERROR].argmin(), UPDATE])
