"""Which column of a table tells the time, and the order in time of its rows."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.data.phrases import quoted
from simulator.data.table import DATE, NUMBER, Column

_TIME_NAME = re.compile(r"(?i)t|(time|step|year|date|epoch|period)s?|time[ _]?(stamp|step)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?")
_ORDERS = ("ymd", "dmy", "mdy", "ym", "my")
_JITTER = 1.2  # a step may be so many times the longest before it: months differ in length


class Chronology(NamedTuple):
    order: Ints  # the rows, the earliest first
    notices: tuple[str, ...] = ()


def tells_time(column: Column) -> bool:
    """Dates, or numbers that are named as a time is and run one way."""
    if column.kind != NUMBER or not _TIME_NAME.fullmatch(column.name):
        return column.kind == DATE
    return _rises(column.values) or _rises(column.values[::-1])


@lru_cache(maxsize=4)
def chronology(clock: Column | None, rows: int) -> Chronology:
    """Rows stay as they are unless the clock leaves no doubt that they are out of order."""
    as_given = np.arange(rows)
    readings = list(_readings(clock)) if clock else []
    if clock is None or not readings or any(map(_rises, readings)):
        return Chronology(as_given)
    name = quoted(clock.name)
    if any(_rises(times[::-1]) for times in readings):
        return Chronology(as_given[::-1], (f"{name} runs backwards, so the last row is first.",))
    if len(readings) == 1 and not clock.missing:
        order = np.argsort(readings[0], kind="stable")
        return Chronology(order, (f"The rows are put in order of {name}.",))
    return Chronology(as_given, (f"{name} is not in order. The rows are taken as they stand.",))


def follows_on(earlier: Column | None, later: Column | None) -> bool:
    """Whether one table's times begin a step after another's end."""
    if earlier is None or later is None:
        return False
    for before in _readings(earlier):
        longest = np.diff(np.sort(before[~np.isnan(before)])).max(initial=0)
        steps = (np.nanmin(after) - np.nanmax(before) for after in _readings(later))
        if any(0 < step <= _JITTER * longest for step in steps):
            return True
    return False


def _rises(times: Floats) -> bool:
    return bool((np.diff(times[~np.isnan(times)]) >= 0).all())


def _readings(clock: Column) -> Iterator[Floats]:
    """Each row's time, under each order of year, month and day that suits every cell."""
    if clock.missing == clock.rows:
        return
    if clock.kind == NUMBER:
        yield clock.values
        return
    for order in _ORDERS:
        try:
            days = [_days(label.lower(), order) for label in clock.labels]
        except (ValueError, OverflowError):
            continue
        yield np.array([*days, np.nan])[clock.codes]


def _days(text: str, order: str) -> float:
    of_day = 0.0
    if time := _CLOCK.search(text):
        hours = int(time[1]) % 12 + 12 * (time[4] == "pm") if time[4] else int(time[1])
        of_day = (hours + int(time[2]) / 60 + float(time[3] or 0) / 3600) / 24
        text = text[: time.start()]
    parts = dict(zip(order, re.findall(r"\d+|[a-z]{3,}", text), strict=True))
    if len(parts["y"]) != 4 and (order[0] == "y" or len(parts["y"]) != 2):
        raise ValueError(text)
    year, month = int(parts["y"]), parts["m"]
    year += 0 if len(parts["y"]) == 4 else 1900 if year > 68 else 2000  # as POSIX has it
    number = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
    return date(year, number, int(parts.get("d", 1))).toordinal() + of_day
