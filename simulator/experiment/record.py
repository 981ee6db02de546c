"""The lowest error so far, which early stopping watches and the curve marks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.engine.kernels.epochs import EPOCH, TRAIN_ERROR, UPDATE, VALIDATION_ERROR

# An error counts as falling while it passes one of these marks now and then: 0.1% apart, and never
# closer than a millionth, or an error on its way to zero would fall for ever.
_PROGRESS, _FLOOR = 1e-3, 1e-3


class Lows(NamedTuple):
    """The record as it stood after each row of a log."""

    error: Floats
    row: Ints  # of the minimum, or −1 where that lies before the log
    epoch: Floats
    progress_epoch: Floats


@dataclass(frozen=True)
class Record:
    """Of the validation error, or of the training error where there is no validation set."""

    error: float = np.inf
    epoch: int = 0
    update: int = 0
    progress_epoch: int = 0  # when it last fell by enough to count

    def through(self, log: Floats) -> Lows:
        watched = log[:, TRAIN_ERROR if np.isnan(log[0, VALIDATION_ERROR]) else VALIDATION_ERROR]
        lows = np.fmin.accumulate(np.append(self.error, watched))
        marks = np.floor(np.log(np.abs(lows) + _FLOOR) / _PROGRESS)
        row, progress = (_latest(series[1:] < series[:-1]) for series in (lows, marks))
        return Lows(
            lows[1:],
            row,
            np.where(row < 0, self.epoch, log[row, EPOCH]),
            np.where(progress < 0, self.progress_epoch, log[progress, EPOCH]),
        )

    def after(self, log: Floats) -> Record:
        if len(log) == 0:
            return self
        error, row, epoch, progress_epoch = (series[-1] for series in self.through(log))
        update = self.update if row < 0 else int(log[row, UPDATE])
        return Record(float(error), int(epoch), update, int(progress_epoch))


def _latest(happened: np.ndarray) -> Ints:
    return np.maximum.accumulate(np.where(happened, np.arange(len(happened)), -1))
