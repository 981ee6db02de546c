"""What a column holds, at a glance."""

from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.data.reader import Progress
from simulator.data.remedies import Remedy, remedies
from simulator.data.roles import reason_to_leave_out
from simulator.data.table import CATEGORY, NUMBER, Column, Table
from simulator.notation import significant

_BARS, _LABELS_SHOWN, _ROWS_MEASURED = 16, 8, 30


class Profile(NamedTuple):
    values: str  # the range, or the labels
    gaps: int
    bars: Floats  # a histogram, with the tallest bar 1
    widest: str  # of the first cells
    remedies: list[Remedy]
    unfit: str  # why it is no input unless the user says so


class Profiled(NamedTuple):
    table: Table
    profiles: list[Profile]


def profiled(table: Table, progress: Progress) -> Profiled:
    profiles = []
    for place, column in enumerate(table.columns):
        progress(1.0)
        profiles.append(_profile(column, place))
    return Profiled(table, profiles)


def _profile(column: Column, place: int) -> Profile:
    gaps = column.gaps
    counts: Floats | Ints
    if gaps.all():
        values, counts = "empty", np.zeros(0)
    elif column.kind == NUMBER:
        values, counts = _numbers(column.values[~gaps])
    else:
        values, counts = _labels(column), np.bincount(column.codes[~gaps])[:_BARS]
    cells = map(column.cell, range(min(column.rows, _ROWS_MEASURED)))
    widest = max(cells, key=len).ljust(3, "0")
    bars, unfit = counts / counts.max(initial=1), reason_to_leave_out(column, place)
    return Profile(values, int(gaps.sum()), bars, widest, remedies(column), unfit)


def _numbers(present: Floats) -> tuple[str, Floats]:
    low, high = present.min(), present.max()
    if low == high:
        return f"always {_written(low)}", np.ones(1)
    is_scale = high - low < _BARS and (present == np.rint(present)).all()  # a bar for each value
    bars = int(high - low) + 1 if is_scale else _BARS
    places = np.minimum((present - low) / (high - low) * bars, bars - 1).astype(np.intp)
    return f"{_written(low)} to {_written(high)}", np.bincount(places).astype(float)


def _written(value: float) -> str:
    return significant(value, 12 if value.is_integer() else 6)


def _labels(column: Column) -> str:
    count = len(column.labels)
    shown = ", ".join(" ".join(label[:40].split()) for label in column.labels[:_LABELS_SHOWN])
    if count <= 3 and column.kind == CATEGORY:
        return shown
    return f"{count:,} values: {shown}{', …' * (count > _LABELS_SHOWN)}"
