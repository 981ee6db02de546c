"""All that the forecast view draws, worked out off the window's thread. Places across are steps."""

from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats
from simulator.data.dataset import PART_NAMES, TEST, TRAIN, VALIDATION, Axis
from simulator.data.delay_line import windows
from simulator.data.series import Series, series_of
from simulator.experiment.forecasting import autoregression, running_free
from simulator.experiment.moment import Moment
from simulator.experiment.plane import Box
from simulator.experiment.summary import rmse
from simulator.gui.focus import Frame
from simulator.gui.views.chart import round_range
from simulator.notation import significant

_BEYOND, _FREE_STEPS, _SLOW_PACE = 40, 300, 30


class Asked(NamedTuple):
    length: int | None  # how many steps there is room for; None shows them all
    target: int
    start: int | None  # of the free run; by default the first step that is held out
    pointed: int | None


class Outlook(NamedTuple):
    """Values are in the target's own units."""

    axis: Axis
    box: Box
    steps: Floats
    truth: Floats  # for each of `steps`, with NaN for a gap
    one_step: Floats  # the same, with NaN where there is no example
    start: int
    free: Floats  # for each step from `start`
    splits: dict[int, int]  # the first step of each part that has any
    now: int  # the step that the window leads up to
    taps: Floats
    answer: float
    note: str


def outlook_of(frame: Frame, asked: Asked) -> Outlook:
    moment, data = frame.moment, frame.moment.data
    assert data.origin
    series, window = series_of(data.origin), data.origin.encoding.window
    target, total = min(asked.target, len(data.outputs) - 1), len(series.values)
    axis, lines = data.outputs[target], windows(series.held, window)
    splits = {
        p: int(series.steps[data.parts[p].rows[0]]) for p in PART_NAMES if len(data.parts[p].rows)
    }
    split = splits.get(VALIDATION, splits.get(TEST, total))
    start = split if asked.start is None else min(max(asked.start, window), total)
    in_hand = _step_in_hand(frame, series)
    end = total + min(total // 5, _BEYOND) * (split == total)  # with nothing held out, look ahead
    low, high = _span(in_hand, split, min(max(asked.length or end, 3 * window), end), end)
    now = in_hand or start
    now = now if asked.pointed is None else min(max(asked.pointed, window), total)
    steps, one_step = np.arange(low, min(high, total)), np.full(total, np.nan)
    rows = slice(*np.searchsorted(series.steps, (low, high)))
    one_step[series.steps[rows]] = moment.responses_to(rows).out[target]
    count = min(max(high - start, 0), _FREE_STEPS) if start + _FREE_STEPS > low else 0

    def onward(step: int, count: int) -> Floats:
        begun = max((first for first in splits.values() if first <= step), default=step)
        earlier = data.points[slice(*np.searchsorted(series.steps, (begun, step)))]
        return running_free(moment, earlier, lines[step], count, series.held[step:])[:, target]

    free, answer = onward(start, count), onward(now, 1)[0]
    truth = axis.to_own(series.values[steps, target])
    heights = axis.to_own(series.held[steps, target])
    return Outlook(
        axis,
        Box(low - 0.5, high - 0.5, *round_range(heights, 0.12, 0.2 * axis.scale)),
        steps.astype(np.float64),
        truth,
        axis.to_own(one_step[steps]),
        start,
        axis.to_own(np.clip(free, -1e6, 1e6)),
        splits,
        now,
        axis.to_own(lines[now, target]),
        axis.to_own(answer),
        _scores(moment, max(splits)),
    )


def _step_in_hand(frame: Frame, series: Series) -> int | None:
    """That of the example being learnt from, unless they go by too fast or all at once."""
    moment, cursor, status = frame.moment, frame.cursor, frame.status
    if cursor:
        return int(series.steps[cursor.trace.rows[cursor.step.example]])
    is_fast = status.running and not 0 < status.pace <= _SLOW_PACE
    is_between_epochs = moment.settings.shuffle and moment.clock.position == 0
    if moment.batch_size > 1 or is_fast or is_between_epochs:
        return None
    return int(series.steps[moment.data.parts[TRAIN].rows[moment.next_rows[0]]])


def _span(in_hand: int | None, split: int, length: int, end: int) -> tuple[int, int]:
    """It follows the example in hand by pages, so that it is the window that is seen to slide."""
    around = in_hand - in_hand % (length // 2 or 1) if in_hand else split
    low = min(max(around - length // 3, 0), end - length)
    return low, low + length


def _scores(moment: Moment, part: int) -> str:
    data, rows = moment.data, moment.data.parts[part].rows
    own = f"{PART_NAMES[part]} RMSE {significant(rmse(moment, part), 3)}"
    if data.points.size * len(data.axes) > 2e9:  # too large a fit to wait for
        return f"{own}."
    misses = (autoregression(data) - data.targets)[rows] * [axis.scale for axis in data.outputs]
    return f"{own}; linear autoregression {significant(np.sqrt(np.square(misses).mean()), 3)}."
