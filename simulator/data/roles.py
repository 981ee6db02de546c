"""Deciding which columns are inputs and targets, and which of them are categories."""

import re
from typing import Literal, NamedTuple

import numpy as np

from simulator.data.limits import MAX_CLASSES
from simulator.data.phrases import listed, quoted
from simulator.data.table import CATEGORY, DATE, NUMBER, TEXT, Column, Table
from simulator.errors import InputError

Task = Literal["auto", "classify", "regress"]

_ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?id|id[ _.-].*|index|idx|#|n[or]\.?|row([ _.]?(no|number|names?))?"
    r"|unnamed: 0|(sample|serial|case)[ _.]?(code )?(no\.?|number))|.*[a-z]I[dD]"
)
_QUANTITY_NAME = re.compile(r"(?i)x\d*|[nt]|(time|step|hour|day|week|month|year|age|dose)s?")


class Roles(NamedTuple):
    """Each column is of the kind it will be coded as: a number or a category."""

    inputs: list[Column]
    targets: list[Column]
    notices: list[str]


def assign_roles(
    table: Table,
    *,
    target: tuple[str, ...] = (),
    ignore: tuple[str, ...] = (),
    categorical: tuple[str, ...] = (),
    keep: tuple[str, ...] = (),
    task: Task = "auto",
) -> Roles:
    ignored, categories, kept = (
        set(map(table.position, names)) for names in (ignore, categorical, keep)
    )
    columns = [c.as_category() if p in categories else c for p, c in enumerate(table.columns)]
    free = [place for place in range(len(columns)) if place not in ignored]
    targets = list(dict.fromkeys(map(table.position, target))) or free[-1:]
    if both := [table.names[place] for place in targets if place in ignored]:
        raise InputError(f"{listed(both)} cannot be both a target and ignored. Choose one.")
    candidates = [place for place in free if place not in targets]
    inputs, notices = [], []
    for place in candidates:
        may_be_id = place not in kept and len(candidates) > 1
        if reason := _reason_to_leave_out(columns[place], place, may_be_id):
            notices.append(f"Column {quoted(table.names[place])} is left out: {reason}.")
        else:
            inputs.append(columns[place])
    if not inputs:
        raise no_inputs(table.name, notices)
    return Roles(inputs, _as_targets([columns[place] for place in targets], task), notices)


def no_inputs(name: str, notices: list[str]) -> InputError:
    way_out = "It needs a column of numbers or categories besides the target."
    return InputError(" ".join([f"{name} has no column to use as an input.", *notices, way_out]))


def _reason_to_leave_out(column: Column, place: int, may_be_id: bool) -> str:
    if column.doubt and not _ID_NAME.fullmatch(column.name):
        raise InputError(
            f"{column.doubt} Correct the cell, or mark the column as categorical or ignored."
        )
    if column.kind == DATE:
        return "it holds dates or times"
    if column.kind == TEXT:
        return "it holds names or free text (mark it as categorical to use it)"
    if may_be_id and column.kind == NUMBER and _is_row_id(column, place):
        return "it looks like a row id"
    return ""


def _is_row_id(column: Column, place: int) -> bool:
    values = column.values[~column.gaps]
    if len(values) < 2 or (values % 1).any():
        return False
    if _ID_NAME.fullmatch(column.name):
        return len(np.unique(values)) > len(values) / 2
    if place > 0 or len(values) < 10 or _QUANTITY_NAME.fullmatch(column.name):
        return False
    if values[0] in (0, 1) and (np.diff(values) == 1).all():
        return True
    # With no name to go by: long numbers that hardly repeat, as case numbers are.
    is_long = column.name == "column 1" and np.median(values) >= 100_000
    return bool(is_long and len(np.unique(values)) > 0.85 * len(values))


def _as_targets(columns: list[Column], task: Task) -> list[Column]:
    counts = [_count_values(column) for column in columns]
    first = columns[0]
    if len(columns) == 1 and task != "regress":
        if task == "classify" or first.kind != NUMBER or counts[0] == 2:
            return [_as_classes(first, counts[0])]
    elif task == "classify":
        raise InputError("Classifying takes one target column. Choose one, or regress.")
    if words := [column.name for column in columns if column.kind != NUMBER]:
        raise InputError(
            f"Regression needs numbers as targets, which {listed(words)} does not hold. "
            "Choose other targets, or classify one column."
        )
    return columns


def _count_values(target: Column) -> int:
    """How many different values a target has; it is refused if there is nothing to learn."""
    if target.doubt:
        raise InputError(f"{target.doubt} Correct the cell, or mark the column as categorical.")
    present = (target.values if target.kind == NUMBER else target.codes)[~target.gaps]
    count = len(np.unique(present))
    if count == 0:
        raise InputError(f"The target {quoted(target.name)} is empty. Choose another column.")
    if count == 1:
        only = target.cell(int(np.argmin(target.gaps)))
        raise InputError(
            f"The target {quoted(target.name)} has only one value, {quoted(only)}, so there is "
            "nothing to learn. Choose another column, or add rows with another value or class."
        )
    return count


def _as_classes(target: Column, count: int) -> Column:
    hardly_repeats = target.kind != CATEGORY and count > max(20, target.rows / 2)
    if count > MAX_CLASSES or hardly_repeats:
        way_out = "Regress instead" if target.kind == NUMBER else "Choose another target column"
        raise InputError(
            f"The target {quoted(target.name)} has {count:,} different values in "
            f"{target.rows:,} rows, too many to be classes. {way_out}."
        )
    return target.as_category()
