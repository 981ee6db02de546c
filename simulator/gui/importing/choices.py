"""What the user has said about a table's columns. The fields are settings of the same names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np

from simulator.data.chronology import tells_time
from simulator.data.table import CATEGORY, DATE, NUMBER, TEXT, Column, Table
from simulator.experiment.moment import Moment
from simulator.experiment.settings import Settings
from simulator.experiment.settings.data import ENCODE, FORECAST

_TARGET_NAME = re.compile(r"(?i)target|class|label|digit|species|outcome|diagnosis|survived")
_MOST_CLASSES = 30  # in a column that is taken for the class though it has no name


class Role(Enum):
    INPUT = "Input"
    TARGET = "Target"
    IGNORED = "Ignored"


class Choices(NamedTuple):
    target: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    task: str = "auto"
    window: int = Settings.window
    pixels: bool = False

    def with_role(self, columns: Sequence[Column], role: Role) -> Choices:
        """New targets replace the old. Dates and text can only be inputs as categories."""
        names = tuple(column.name for column in columns)
        target, ignore, keep = (
            _without(old, names) for old in (self.target, self.ignore, self.keep)
        )
        free = self._replace(target=target, ignore=ignore, keep=keep)
        if role is Role.TARGET:
            return free._replace(target=names)
        if role is Role.IGNORED:
            return free._replace(ignore=ignore + names)
        words = [column for column in columns if is_words(column) and self.task != FORECAST]
        return free._replace(keep=keep + names).with_categories(words, True)

    def with_categories(self, columns: Sequence[Column], chosen: bool) -> Choices:
        names = tuple(column.name for column in columns if column.kind != CATEGORY)
        return self._replace(categorical=_without(self.categorical, names) + names * chosen)

    def with_task(self, task: str, table: Table) -> Choices:
        """Encoding needs no target, and `keep` means something else to a forecast."""
        keep = self.keep if (task == FORECAST) == (self.task == FORECAST) else ()
        target = self.target or _without(likely_target(table), self.ignore)
        return self._replace(task=task, keep=keep, target=() if task == ENCODE else target)


def is_words(column: Column) -> bool:
    return column.kind in (DATE, TEXT) and not column.doubt


def _without(names: tuple[str, ...], unwanted: Iterable[str]) -> tuple[str, ...]:
    dropped = set(unwanted)
    return tuple(name for name in names if name not in dropped)


def suggested(table: Table) -> Choices:
    """A lone column of numbers, with or without its dates, can only be a series."""
    target = likely_target(table)
    others = [column for column in table.columns if column.name not in target]
    is_series = all(column.kind == DATE for column in others) and all(
        table.columns[table.position(name)].kind == NUMBER for name in target
    )
    return Choices(target, task=FORECAST if is_series else "auto")


def likely_target(table: Table) -> tuple[str, ...]:
    """The last column that could be one, unless another plainly is."""
    usable = [column for column in table.columns if not (is_words(column) or tells_time(column))]
    named = [column for column in usable if _TARGET_NAME.fullmatch(column.name)]
    first, last = table.columns[0], table.columns[-1]
    # Files without names put the class at one end. Two or three columns are x and y, in order.
    is_unnamed = not table.has_header and len(table.columns) > 3
    if is_unnamed and _could_be_classes(first) and not _could_be_classes(last):
        return (first.name,)
    return tuple(column.name for column in (named or usable)[-1:])


def _could_be_classes(column: Column) -> bool:
    if column.kind != NUMBER:
        return column.kind == CATEGORY
    values = np.unique(column.values[~column.gaps])
    return 1 < len(values) <= min(_MOST_CLASSES, column.rows / 5) and not (values % 1).any()


def choices_of(moment: Moment) -> Choices:
    """Those of a run on a table, with every column by name."""
    assert moment.data.origin
    settings, table = moment.settings, moment.data.origin.table

    def names(references: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(table.names[table.position(reference)] for reference in references)

    targets = tuple(coding.name for coding in moment.data.origin.encoding.targets)
    columns = map(names, (settings.ignore, settings.categorical, settings.keep))
    ignore, categorical, keep = columns
    target = names(settings.target) or targets
    return Choices(
        target, ignore, categorical, keep, settings.task, settings.window, settings.pixels
    )
