"""Forecasting columns of a table from their own past. The split is in time order."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.data.chronology import follows_on
from simulator.data.dataset import TEST, TRAIN, VALIDATION, Axis, Dataset
from simulator.data.delay_line import held, tap_names, windows
from simulator.data.encoding import Coding, Encoding, number_coding
from simulator.data.origin import Origin
from simulator.data.phrases import counted, quoted
from simulator.data.roles import Roles
from simulator.data.table import Column, Table
from simulator.errors import InputError

# What instruments write for a reading that failed.
_MARKERS = (-99.0, -99.9, -99.99, -200.0, -999.0, -999.9, -999.99, -9999.0, -99999.0)


class Series(NamedTuple):
    """The table and then the test table, in time order. The targets are the first columns."""

    values: Floats  # [step, column], scaled; NaN for a gap
    held: Floats  # the same as the taps hold them
    steps: Ints  # the step that each example forecasts
    test_start: int
    notices: tuple[str, ...]


def fit_series(
    table: Table, roles: Roles, window: int, validation: float, markers: bool
) -> Encoding:
    """Scaled by the rows up to the last training example."""
    unscaled = tuple(
        Coding(column.name, marker=_marker(column) if markers else None) for column in roles.inputs
    )
    targets = len(roles.targets)
    plain = Encoding(
        table.names, unscaled, unscaled[:targets], table.has_header, window, roles.caption
    )
    values = plain.in_time(table)[0]
    steps = _example_steps(table, plain, values, window)
    early = values[: steps[_training_count(len(steps), validation) - 1] + 1]
    inputs = tuple(map(_scaled_by, unscaled, early.T))
    return replace(plain, inputs=inputs, targets=inputs[:targets])


def series_dataset(origin: Origin, validation: float) -> Dataset:
    encoding, series = origin.encoding, series_of(origin)
    steps, window = series.steps, encoding.window
    membership = np.where(steps < series.test_start, VALIDATION, TEST)
    membership[: _training_count(int((membership != TEST).sum()), validation)] = TRAIN
    return Dataset(
        name=origin.table.name,
        points=windows(series.held, window)[steps].reshape(len(steps), -1),
        targets=series.values[steps, : len(encoding.targets)],
        membership=membership,
        axes=tuple(
            Axis(name, coding.offset, coding.scale)
            for coding in encoding.inputs
            for name in tap_names(coding.name, window)
        ),
        outputs=tuple(Axis(c.name, c.offset, c.scale) for c in encoding.targets),
        notices=series.notices,
        origin=origin,
    )


@lru_cache(maxsize=2)
def series_of(origin: Origin) -> Series:
    """A test table whose times do not carry on from the table's fills its own delay line."""
    table, test, encoding = origin.table, origin.test, origin.encoding
    values, notices = encoding.in_time(table)
    steps = _example_steps(table, encoding, values, encoding.window)
    if test is None:
        return Series(values, held(values), steps, len(values), notices)
    later, more = encoding.in_time(test)
    carries_on = follows_on(encoding.caption_in(table), encoding.caption_in(test))
    lead_in, both = 0 if carries_on else encoding.window, np.vstack([values, later])
    if lead_in:
        more += (f"The first {counted(lead_in, 'row')} only fill the window.",)
    return Series(
        both,
        held(both) if carries_on else np.vstack([held(values), held(later)]),
        np.append(steps, len(values) + _example_steps(test, encoding, later, lead_in)),
        len(values),
        (*notices, *(f"Test table: {notice}" for notice in (*test.notices, *more))),
    )


def is_series(data: Dataset) -> bool:
    return data.origin is not None and data.origin.encoding.window > 0


def stamp(origin: Origin, step: int) -> str:
    """What the table calls a step, or else its number."""
    table, place = origin.table, step
    if origin.test and step >= table.rows:
        table, place = origin.test, step - table.rows
    clock = origin.encoding.caption_in(table)
    if clock is None:
        return f"{step + 1:,}"
    return clock.cell(origin.encoding.order_of(table)[place]) if 0 <= place < table.rows else ""


def _example_steps(table: Table, encoding: Encoding, values: Floats, lead_in: int) -> Ints:
    steps = np.flatnonzero(~np.isnan(values[:, : len(encoding.targets)]).any(axis=1))
    if len(steps) and lead_in:
        steps = steps[steps >= steps[0] + lead_in]
    if len(steps) == 0:
        raise InputError(
            f"{table.name} has {counted(table.rows, 'row')}, which leave no value to forecast after"
            f" a window of {encoding.window:,}. Use a shorter window or a longer series."
        )
    return steps


def _training_count(examples: int, validation: float) -> int:
    return max(examples - int(examples * validation + 0.5), 1)


def _scaled_by(coding: Coding, early: Floats) -> Coding:
    present = early[~np.isnan(early)]
    if len(present) == 0:
        raise InputError(f"{quoted(coding.name)} has no value in the training rows. Leave it out.")
    return replace(number_coding(coding.name, present), marker=coding.marker)


def _marker(column: Column) -> float | None:
    """A customary mark for a gap, if it recurs and no other value comes half way to it."""
    values = column.values[~column.gaps]
    lowest = float(values.min(initial=0))
    others = values[values != lowest]
    stands_apart = len(others) and len(values) - len(others) > 1 and others.min() > lowest / 2
    return lowest if lowest in _MARKERS and stands_apart else None
