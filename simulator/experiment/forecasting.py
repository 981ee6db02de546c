"""Forecasts of a series: one step ahead, running free, and the linear ones to compare with."""

from collections.abc import Callable
from functools import lru_cache
from itertools import chain, repeat

import numpy as np

from simulator.arrays import Floats
from simulator.data.dataset import TRAIN, Dataset
from simulator.engine import measures, recurrence
from simulator.engine.newton import one_blas_thread
from simulator.experiment.moment import Moment


def running_free(
    moment: Moment, earlier: Floats, taps: Floats, count: int, others: Floats | None = None
) -> Floats:
    """[step, target]: forecasts that are each fed back as the newest value.

    `taps` is [column, tap]. Columns that are not forecast read `others` [step, column] while it
    lasts, and then hold their last value. The `earlier` points give a recurrent network its state.
    """
    (columns, window), targets = taps.shape, len(moment.data.outputs)
    line = np.pad(taps, ((0, 0), (0, count)), mode="edge")
    if others is not None and len(others) and columns > targets:
        line[:, window:] = np.pad(others[:count], ((0, count), (0, 0)), mode="edge")[:count].T
    answer = _answering(moment, earlier)
    for step in range(count):
        line[:targets, step + window] = answer(line[:, step : step + window].ravel())
    return line[:targets, window:].T


def _answering(moment: Moment, earlier: Floats) -> Callable[[Floats], Floats]:
    """A function from the point of each further step to the outputs."""
    data, network = moment.data, moment.network
    if not data.adds_start:
        return lambda point: measures.respond(network, point[None]).out[:, 0]
    step = recurrence.carrying_on(network, data.inputs_for(earlier))
    starts = chain([len(earlier) == 0], repeat(False))
    return lambda point: step(np.append(point, next(starts)))


@lru_cache(maxsize=2)
def autoregression(data: Dataset) -> Floats:
    """[row, target]: the forecasts of the least-squares linear fit to the training examples."""
    one_blas_thread()
    inputs, training = np.pad(data.points, ((0, 0), (1, 0)), constant_values=1), data.parts[TRAIN]
    return inputs @ np.linalg.lstsq(inputs[training.rows], training.targets)[0]
