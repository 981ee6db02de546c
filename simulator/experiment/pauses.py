"""Why a run has paused, and the search of a log for the first reason to."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from simulator.arrays import Bools, Floats
from simulator.engine.kernels.epochs import EPOCH, TRAIN_ACCURACY, TRAIN_ERROR
from simulator.experiment.moment import Moment
from simulator.experiment.settings import Stops
from simulator.experiment.tuning import procedures


class Reason(StrEnum):
    EPOCHS = "epochs"
    UPDATES = "updates"
    ERROR = "error"
    SOLVED = "solved"
    MISTAKE = "mistake"
    UPTURN = "upturn"
    EARLY = "early-stopping"
    DIVERGED = "diverged"
    TUNED = "tuned"  # a growing or pruning procedure has finished
    DECISION = "decision"  # it has made a decision, which is worth dwelling on but ends nothing


class Pause(NamedTuple):
    reason: Reason
    message: str


def conditions(
    stops: Stops, moment: Moment, log: Floats, last_stall: int | None = None
) -> dict[Reason, Bools]:
    """For each condition that is set, whether it holds after each epoch that follows `moment`.

    Early stopping does not stop again until the error has fallen since epoch `last_stall`.
    """
    holds = {}
    if stops.stop_solved and moment.data.classes:
        holds[Reason.SOLVED] = log[:, TRAIN_ACCURACY] == 1
    if stops.stop_error:
        holds[Reason.ERROR] = log[:, TRAIN_ERROR] < stops.stop_error
    if (stops.stop_upturn or stops.early_stopping) and not procedures.is_active(moment):
        lows = moment.record.through(log)
        if stops.early_stopping:
            stalled = log[:, EPOCH] - lows.progress_epoch >= stops.patience
            holds[Reason.EARLY] = stalled & (lows.progress_epoch != last_stall)
        if stops.stop_upturn and moment.has_validation:
            holds[Reason.UPTURN] = log[:, EPOCH] - lows.epoch >= stops.patience
    if stops.stop_epoch:
        holds[Reason.EPOCHS] = log[:, EPOCH] == stops.stop_epoch
    return holds


def first_onset(holds: dict[Reason, Bools], held: frozenset[Reason]) -> tuple[int, Reason] | None:
    """A condition pauses when it comes true, so that Run carries on while it stays true."""
    onsets = []
    for reason, series in holds.items():
        rows = np.flatnonzero(series & ~np.append(reason in held, series[:-1]))
        if len(rows):
            onsets.append((int(rows[0]), reason))
    return min(onsets, key=lambda onset: onset[0], default=None)


def explained(reason: Reason, stops: Stops, moment: Moment) -> Pause:
    watched = "validation" if moment.has_validation else "training"
    best = f"epoch {moment.record.epoch:,}"
    messages = {
        Reason.EPOCHS: f"Epoch {moment.clock.epoch:,} is reached.",
        Reason.UPDATES: f"Update {moment.update:,} is reached.",
        Reason.ERROR: f"The training error is below {stops.stop_error:g}.",
        Reason.SOLVED: "Every training example is classified rightly.",
        Reason.MISTAKE: "The next update has a misclassified example.",
        Reason.UPTURN: f"The validation error has turned up since {best}.",
        Reason.EARLY: f"The {watched} error stopped falling.",
        Reason.DIVERGED: (
            "Training diverged: each step overshoots further than the last. The run is paused at"
            f" update {moment.update:,}, before the numbers overflow. Lower the learning rate."
        ),
    }
    return Pause(reason, messages[reason])
