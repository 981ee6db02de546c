"""From a table's columns to a network's numbers. Saved experiments hold these fields."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.data.chronology import chronology
from simulator.data.delay_line import held, windows
from simulator.data.limits import MAX_CELLS, MAX_WINDOW
from simulator.data.phrases import counted, listed, quoted
from simulator.data.spelling import is_number
from simulator.data.table import LARGEST, NO_LABEL, NUMBER, Column, Table, match_key, number_label
from simulator.errors import InputError

UNSEEN = -2


@dataclass(frozen=True)
class Coding:
    """One column: one-hot over `labels` if it has any, else (value − offset) / scale."""

    name: str
    offset: float = 0.0  # also what fills a gap among numbers
    scale: float = 1.0
    labels: tuple[str, ...] = ()
    commonest: int = 0  # the label that fills a gap among categories
    marker: float | None = None  # a number that stands for a gap

    @property
    def width(self) -> int:
        return len(self.labels) or 1

    def scaled(self, column: Column) -> Floats:
        """A column's numbers as the network sees them; NaN for a gap."""
        if column.kind != NUMBER:
            raise InputError(_why_not_numbers(column))
        scaled = (column.values - self.offset) / self.scale
        return np.where(column.values == self.marker, np.nan, scaled) if self.marker else scaled

    def indices(self, column: Column) -> Ints:
        """Each cell's place in `labels`, or NO_LABEL for a gap, or UNSEEN."""
        category = column.as_category()
        known = {match_key(label): place for place, label in enumerate(self.labels)}
        places = [known.get(match_key(label), UNSEEN) for label in category.labels]
        return np.array([*places, NO_LABEL], dtype=np.int64)[category.codes]

    def is_sound(self) -> bool:
        in_range = abs(self.offset) <= 2 * LARGEST and 0 < self.scale < math.inf
        return in_range and 0 <= self.commonest < self.width


def number_coding(name: str, present: Floats | Ints) -> Coding:
    """To mean 0 and variance 1."""
    if present.min() == present.max():  # rounding can leave a constant a tiny deviation
        return Coding(name, float(present[0]))
    return Coding(name, float(present.mean()), float(present.std()) or 1.0)


@dataclass(frozen=True)
class Encoding:
    columns: tuple[str, ...]  # all of the training table's, to match others by position
    inputs: tuple[Coding, ...]
    targets: tuple[Coding, ...]  # none for an auto-associator
    has_header: bool = True
    window: int = 0  # for a forecast, how many earlier rows of the inputs the network reads
    caption: str = ""  # a column that the network never sees: a forecast's time, or a class

    @property
    def classes(self) -> tuple[str, ...]:
        """Empty for regression."""
        return self.targets[0].labels if self.targets else ()

    @property
    def width(self) -> int:
        return sum(coding.width for coding in self.inputs) * (self.window or 1)

    def points(self, table: Table) -> tuple[Floats, tuple[str, ...]]:
        """The network's inputs for every row of a table, and notices about how they were made."""
        if self.window:
            return self._windows(table)
        columns = self.find(table, self.inputs)
        self._check_cells(table.rows)
        points = np.zeros((table.rows, self.width))
        notices = self._unused_notices(table) + _gap_notices(columns)
        start = 0
        for coding, column in zip(self.inputs, columns, strict=True):
            if coding.labels:
                notices += _one_hot(coding, column, points[:, start : start + coding.width])
            else:
                points[:, start] = np.where(column.gaps, 0.0, coding.scaled(column))
            start += coding.width
        return points, tuple(notices)

    def in_time(self, table: Table) -> tuple[Floats, tuple[str, ...]]:
        """The scaled inputs [step, column] with NaN for a gap, and notices."""
        columns = self.find(table, self.inputs)
        self._check_cells(table.rows)
        order, notices = chronology(self.caption_in(table), table.rows)
        values = np.column_stack(list(map(Coding.scaled, self.inputs, columns)))[order]
        return values, (*notices, *_held_notices(self.inputs, values))

    def order_of(self, table: Table) -> Ints:
        return chronology(self.caption_in(table), table.rows).order

    def caption_in(self, table: Table) -> Column | None:
        names = [match_key(name) for name in self._names_for(table)]
        wanted = match_key(self.caption)
        return table.columns[names.index(wanted)] if wanted and wanted in names else None

    def _windows(self, table: Table) -> tuple[Floats, tuple[str, ...]]:
        values, notices = self.in_time(table)
        taps = windows(held(values), self.window)[np.argsort(self.order_of(table))]
        start = (
            f"Each row is forecast from the {self.window:,} before it. The training mean stands in"
            " for what came before the first."
        )
        return taps.reshape(table.rows, -1), (*self._unused_notices(table), *notices, start)

    def find(self, table: Table, codings: tuple[Coding, ...]) -> list[Column]:
        """A table's columns for some of the inputs or targets."""
        names = self._names_for(table)
        found = dict(zip(map(match_key, names), table.columns, strict=True))
        absent = [coding.name for coding in codings if match_key(coding.name) not in found]
        if absent:
            raise InputError(
                f"{table.name} lacks the column{'s' * (len(absent) > 1)} {listed(absent)}. It has "
                f"{counted(len(names), 'column')} ({listed(table.names)}) and the network reads "
                f"{counted(len(self.inputs), 'input column')}. Add or rename what is missing."
            )
        return [found[match_key(coding.name)] for coding in codings]

    def fits(self, table: Table) -> bool:
        """Whether a table has every input and target column."""
        try:
            self.find(table, self.inputs + self.targets)
        except InputError:
            return False
        return True

    def is_sound(self) -> bool:
        codings = self.inputs if self.window else self.inputs + self.targets
        class_counts = [len(coding.labels) for coding in self.targets]
        are_numbers = not any(coding.labels for coding in self.inputs)
        leads_inputs = self.targets and self.targets == self.inputs[: len(self.targets)]
        return (
            bool(self.inputs and (are_numbers or self.targets))
            and (not self.window or bool(are_numbers and leads_inputs))
            and 0 <= self.window <= MAX_WINDOW
            and all(coding.is_sound() for coding in codings)
            and len({coding.name for coding in codings} & set(self.columns)) == len(codings)
            and (not any(class_counts) or (len(class_counts) == 1 and class_counts[0] > 1))
        )

    def _names_for(self, table: Table) -> tuple[str, ...]:
        """What each of a table's columns was called in training."""
        if table.has_header and self.has_header:
            return table.names
        inputs = tuple(coding.name for coding in self.inputs)
        if table.has_header and set(map(match_key, inputs)) <= set(map(match_key, table.names)):
            return table.names
        targets = {coding.name for coding in self.targets} - set(inputs)
        without_targets = tuple(name for name in self.columns if name not in targets)
        for names in (self.columns, without_targets, inputs):
            if len(names) == len(table.columns):
                return names
        raise InputError(
            f"{table.name} has {counted(len(table.columns), 'column')}, but the network reads "
            f"{counted(len(inputs), 'input column')} from a table of {len(self.columns):,}. "
            "Give the same columns in the same order, with or without the target."
        )

    def _unused_notices(self, table: Table) -> list[str]:
        known = set(map(match_key, self.columns))
        extra = [name for name in self._names_for(table) if match_key(name) not in known]
        if not extra:
            return []
        return [
            f"The network reads {len(self.inputs):,} of the {len(table.columns):,} columns. "
            f"Not used: {listed(extra)}."
        ]

    def _check_cells(self, rows: int) -> None:
        if rows * self.width > MAX_CELLS:
            widest = max(self.inputs, key=lambda coding: coding.width)
            fewer = f"ignore a column: {quoted(widest.name)} makes {widest.width:,}"
            raise InputError(
                f"{rows:,} rows of {self.width:,} inputs are more than {MAX_CELLS:,} numbers. Use "
                f"fewer rows, or {'a shorter window' if self.window else fewer}."
            )


def _one_hot(coding: Coding, column: Column, block: Floats) -> list[str]:
    indices = coding.indices(column)
    indices[indices == NO_LABEL] = coding.commonest
    seen = indices != UNSEEN
    block[seen, indices[seen]] = 1.0
    if seen.all():
        return []
    unseen = list(dict.fromkeys(column.cell(row) for row in np.flatnonzero(~seen).tolist()))
    return [
        f"Column {quoted(column.name)} has values that no training row has: {listed(unseen)}. "
        f"Its inputs are all 0 in {counted(int((~seen).sum()), 'row')}."
    ]


def _gap_notices(columns: list[Column]) -> list[str]:
    names = [column.name for column in columns if column.missing]
    if not names:
        return []
    gaps = counted(sum(column.missing for column in columns), "gap")
    return [f"Filled {gaps} in {listed(names)} with the training rows' mean or commonest value."]


def _held_notices(codings: tuple[Coding, ...], values: Floats) -> Iterator[str]:
    for coding, gaps in zip(codings, np.isnan(values).sum(axis=0).tolist(), strict=True):
        marked = f", counting {number_label(coding.marker)} as one" if coding.marker else ""
        if gaps:
            yield (
                f"{quoted(coding.name)} has {counted(gaps, 'gap')}{marked}. In the window, the last"
                " value before a gap fills it."
            )


def _why_not_numbers(column: Column) -> str:
    if column.doubt:
        return f"{column.doubt} Correct the cell or leave it empty."
    cells = ((row, column.cell(row)) for row in range(column.rows))
    row, cell = next(((r, c) for r, c in cells if c and not is_number(c)), (0, column.cell(0)))
    return (
        f"Column {quoted(column.name)} should hold numbers, but data row {row + 1:,} has "
        f"{quoted(cell)}. Correct the cell or leave it empty."
    )
