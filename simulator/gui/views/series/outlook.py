"""All that the forecast view draws, worked out off the window's thread. Places across are steps."""

from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats
from simulator.data.dataset import TEST, TRAIN, VALIDATION, Axis
from simulator.data.delay_line import windows
from simulator.data.series import Series, series_of
from simulator.engine import measures
from simulator.experiment.forecasting import autoregression, running_free
from simulator.experiment.moment import Moment
from simulator.experiment.plane import Box
from simulator.experiment.summary import rmse
from simulator.gui.focus import Frame
from simulator.gui.views.chart import round_range
from simulator.notation import significant

ALL, SPLIT, WINDOW = "All", "At the split", "At the window"
PARTS = {TRAIN: "Training", VALIDATION: "Validation", TEST: "Test"}
LEGIBLE = 400  # steps that can be told apart in one plot
_NEAR, _FREE_STEPS, _SLOW_PACE = 120, 300, 30


class Asked(NamedTuple):
    span: str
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
    splits = {p: int(series.steps[data.parts[p].rows[0]]) for p in PARTS if len(data.parts[p].rows)}
    split = splits.get(VALIDATION, splits.get(TEST, total))
    start = split if asked.start is None else min(max(asked.start, window), total)
    now = _step_in_hand(frame, series, start)
    low, high = _span(asked.span, split if asked.span == SPLIT else now, total, window)
    high = max(high, total + min(total // 5, _NEAR)) if start == high == total else high
    now = now if asked.pointed is None else min(max(asked.pointed, window), total)
    steps, one_step = np.arange(low, min(high, total)), np.full(total, np.nan)
    rows = slice(*np.searchsorted(series.steps, (low, high)))
    one_step[series.steps[rows]] = measures.respond(moment.network, data.points[rows]).out[target]
    count = min(max(high - start, 0), _FREE_STEPS) if start + _FREE_STEPS > low else 0
    free = running_free(moment, lines[start], count, series.held[start:])[:, target]
    answer = measures.respond(moment.network, lines[now].reshape(1, -1)).out[target, 0]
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


def _step_in_hand(frame: Frame, series: Series, otherwise: int) -> int:
    """That of the example being learnt from, unless they go by too fast or all at once."""
    moment, cursor, status = frame.moment, frame.cursor, frame.status
    if cursor:
        return int(series.steps[cursor.trace.rows[cursor.step.example]])
    if moment.batch_size > 1 or (status.running and not 0 < status.pace <= _SLOW_PACE):
        return otherwise
    return int(series.steps[moment.data.parts[TRAIN].rows[moment.next_rows[0]]])


def _span(span: str, around: int, total: int, window: int) -> tuple[int, int]:
    length = total if span == ALL else min(max(_NEAR, 3 * window), total)
    if span == WINDOW:  # by pages, so that it is the window that is seen to move
        around -= around % (length // 3 or 1)
    low = min(max(around - length // 3, 0), total - length)
    return low, low + length


def _scores(moment: Moment, part: int) -> str:
    data, rows = moment.data, moment.data.parts[part].rows
    own = f"{PARTS[part]} RMSE {significant(rmse(moment, part), 3)}"
    if data.points.size * len(data.axes) > 2e9:  # too large a fit to wait for
        return f"{own}."
    misses = (autoregression(data) - data.targets)[rows] * [axis.scale for axis in data.outputs]
    return f"{own}; linear autoregression {significant(np.sqrt(np.square(misses).mean()), 3)}."
