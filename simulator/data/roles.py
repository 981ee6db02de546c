"""Deciding which columns are inputs and targets, and which of them are categories."""

import re
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from simulator.data.chronology import tells_time
from simulator.data.limits import MAX_CLASSES
from simulator.data.phrases import listed, quoted
from simulator.data.table import CATEGORY, DATE, NUMBER, TEXT, Column, Table
from simulator.errors import InputError

Task = Literal["auto", "classify", "regress", "encode", "forecast"]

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
    caption: str = ""  # see Encoding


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
    targets = list(dict.fromkeys(map(table.position, target)))
    if both := [table.names[place] for place in targets if place in ignored]:
        raise InputError(f"{listed(both)} cannot be both a target and ignored. Choose one.")
    if task == "forecast":
        others = [place for place in free if place not in targets]
        groups = (targets, others, [place for place in others if place in kept])
        return _for_forecast(table.name, *([columns[place] for place in g] for g in groups))
    targets = targets or ([] if task == "encode" else free[-1:])
    candidates = [place for place in free if place not in targets]
    varying = (place for place in candidates if not _is_constant_number(columns[place]))
    has_choice = len(list(islice(varying, 2))) == 2  # a count is needed where nothing else varies
    inputs, notices = [], []
    for place in candidates:
        column, may_be_id = columns[place], place not in kept and has_choice
        if reason := reason_to_leave_out(column, place, may_be_id):
            notices.append(f"Column {quoted(column.name)} is left out: {reason}.")
        elif column.doubt:
            raise InputError(
                f"{column.doubt} Correct the cell, or mark the column as categorical or ignored."
            )
        else:
            inputs.append(column)
    if task == "encode":
        return _for_encoding(table.name, inputs, [columns[place] for place in targets], notices)
    if not inputs:
        raise no_inputs(table.name, notices)
    return Roles(inputs, _as_targets([columns[place] for place in targets], task), notices)


def _for_encoding(name: str, usable: list[Column], named: list[Column], said: list[str]) -> Roles:
    """Numbers are reproduced. A named target, or else the last category, colours the plots."""
    inputs = [column for column in usable if column.kind == NUMBER]
    words = [column for column in usable if column.kind != NUMBER]
    if aside := [column.name for column in words + named]:
        said = [*said, f"Not encoded, being a category or a target: {listed(aside)}."]
    if not inputs:
        way_out = "An auto-associator reproduces columns of numbers."
        raise InputError(" ".join([f"{name} has no column to encode.", *said, way_out]))
    return Roles(inputs, [], said, aside[-1] if aside else "")


def _for_forecast(name: str, named: list[Column], rest: list[Column], kept: list[Column]) -> Roles:
    """The inputs are the past of the targets and of the kept columns."""
    clock = next((column for column in rest if tells_time(column) and column not in kept), None)
    numbers = [c for c in rest if c is not clock and (c.kind == NUMBER or c.doubt)]
    targets = named or [column for column in numbers if column not in kept][-1:] or numbers[-1:]
    if not targets and clock and clock.kind == NUMBER:
        targets, clock = [clock], None
    if not targets:
        raise InputError(f"{name} has no column of numbers to forecast. Add one.")
    inputs = list(dict.fromkeys(targets + kept))
    for column in inputs:
        if column.kind != NUMBER:
            cause = column.doubt or f"{quoted(column.name)} does not hold numbers."
            raise InputError(f"{cause} A forecast needs numbers. Correct it, or choose another.")
    for column in targets:
        _count_values(column)
    notices = []
    if unused := [column.name for column in numbers if column not in inputs]:
        notices.append(
            f"Forecasting {listed([column.name for column in targets])} without {listed(unused)}."
            " The setting 'keep' adds the past of other columns."
        )
    return Roles(inputs, targets, notices, clock.name if clock else "")


def no_inputs(name: str, notices: list[str]) -> InputError:
    way_out = "It needs a column of numbers or categories besides the target."
    return InputError(" ".join([f"{name} has no column to use as an input.", *notices, way_out]))


def reason_to_leave_out(column: Column, place: int, may_be_id: bool = True) -> str:
    if column.doubt and not _ID_NAME.fullmatch(column.name):
        return ""  # it was meant as numbers, so it is for the user to settle
    if column.kind == DATE:
        return "it holds dates or times"
    if column.kind == TEXT:
        return "it holds names or free text (mark it as categorical to use it)"
    if may_be_id and column.kind == NUMBER and _is_row_id(column, place):
        return "it looks like a row id"
    return ""


def _is_constant_number(column: Column) -> bool:
    return column.kind == NUMBER and len(np.unique(column.values[~column.gaps])) < 2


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
