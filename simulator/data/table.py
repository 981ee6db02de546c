"""A table as it was read. Saved experiments hold these fields, so they are a file format."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from simulator.arrays import Bools, Floats, Ints
from simulator.data.phrases import counted, listed, quoted
from simulator.errors import InputError

NUMBER, CATEGORY, DATE, TEXT = KINDS = ("number", "category", "date", "text")
NO_LABEL = -1
LARGEST = 1e100  # squares and sums of squares of anything smaller stay finite


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers are in `values`; every other kind is in `codes` and `labels`."""

    name: str
    kind: str
    values: Floats = field(default_factory=lambda: np.empty(0))  # NaN for a gap
    codes: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # NO_LABEL for a gap
    labels: tuple[str, ...] = ()
    doubt: str = ""  # which cell keeps a column of numbers from being read as numbers

    @property
    def rows(self) -> int:
        return len(self.values if self.kind == NUMBER else self.codes)

    @property
    def gaps(self) -> Bools:
        return np.isnan(self.values) if self.kind == NUMBER else self.codes == NO_LABEL

    @property
    def missing(self) -> int:
        return int(self.gaps.sum())

    def cell(self, row: int) -> str:
        """One cell for display; empty for a gap."""
        if self.kind == NUMBER:
            return "" if np.isnan(self.values[row]) else number_label(self.values[row])
        return "" if self.codes[row] == NO_LABEL else self.labels[self.codes[row]]

    def as_category(self) -> Column:
        if self.kind != NUMBER:
            return Column(self.name, CATEGORY, codes=self.codes, labels=self.labels)
        distinct = np.unique(self.values[~self.gaps])
        codes = np.where(self.gaps, NO_LABEL, np.searchsorted(distinct, self.values))
        return Column(self.name, CATEGORY, codes=codes, labels=tuple(map(number_label, distinct)))

    def is_sound(self) -> bool:
        if (self.values.dtype, self.codes.dtype) != (np.float64, np.int64):
            return False
        return (
            self.kind in KINDS
            and self.values.ndim == self.codes.ndim == 1
            and not (np.abs(self.values) > LARGEST).any()
            and bool(((self.codes >= NO_LABEL) & (self.codes < len(self.labels))).all())
        )


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    notices: tuple[str, ...] = ()
    has_header: bool = True

    @property
    def rows(self) -> int:
        return self.columns[0].rows if self.columns else 0

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {match_key(name): place for place, name in enumerate(self.names)}

    def position(self, reference: str) -> int:
        """Where a column is, given its name or else its number counted from 1."""
        keys = self._places
        if match_key(reference) in keys:
            return keys[match_key(reference)]
        if re.fullmatch(r"\s*\d{1,9}\s*", reference) and 1 <= int(reference) <= len(keys):
            return int(reference) - 1
        raise InputError(
            f"{self.name} has no column {quoted(reference)}. It has {counted(len(keys), 'column')}"
            f": {listed(self.names, 20)}. Give one of these names, or a number counted from 1."
        )

    def is_sound(self) -> bool:
        return (
            all(column.is_sound() for column in self.columns)
            and self.rows > 0
            and all(column.rows == self.rows for column in self.columns)
        )


class Tables(NamedTuple):
    table: Table
    test: Table | None = None


def number_label(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")  # adding zero turns −0 into 0


def match_key(text: str) -> str:
    """Equal for names or labels that differ only in case, spacing or how a letter is encoded."""
    key = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return re.sub(r"(?<=[^\W\d]{2})\.$|(?<=\d)\.0+$", "", key)  # "yes." is "yes"; "2.0" is "2"


def natural_key(label: str) -> tuple[float, list[str]]:
    """Sorts numbers by value, and "class 2" before "class 10"."""
    value = float(label) if re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", label) else np.inf
    parts = re.split(r"([0-9]+)", label.casefold())
    return value, [part.zfill(30) if place % 2 else part for place, part in enumerate(parts)]
