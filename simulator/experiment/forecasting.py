"""Forecasts of a series: one step ahead, running free, and the linear ones to compare with."""

from functools import lru_cache

import numpy as np

from simulator.arrays import Floats
from simulator.data.dataset import TRAIN, Dataset
from simulator.engine import measures
from simulator.engine.newton import one_blas_thread
from simulator.experiment.moment import Moment


def running_free(moment: Moment, taps: Floats, count: int, others: Floats | None = None) -> Floats:
    """[step, target]: forecasts that are each fed back as the newest value.

    `taps` is [column, tap]. Columns that are not forecast read `others` [step, column] while it
    lasts, and then hold their last value.
    """
    (columns, window), targets = taps.shape, len(moment.data.outputs)
    line = np.pad(taps, ((0, 0), (0, count)), mode="edge")
    if others is not None and len(others) and columns > targets:
        line[:, window:] = np.pad(others[:count], ((0, count), (0, 0)), mode="edge")[:count].T
    for step in range(count):
        inputs = moment.data.inputs_for(line[:, step : step + window].reshape(1, -1))
        line[:targets, step + window] = measures.respond(moment.network, inputs).out[:, 0]
    return line[:targets, window:].T


@lru_cache(maxsize=2)
def autoregression(data: Dataset) -> Floats:
    """[row, target]: the forecasts of the least-squares linear fit to the training examples."""
    one_blas_thread()
    inputs, training = np.pad(data.points, ((0, 0), (1, 0)), constant_values=1), data.parts[TRAIN]
    return inputs @ np.linalg.lstsq(inputs[training.rows], training.targets)[0]
