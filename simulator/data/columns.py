"""Telling what each column's cells hold: numbers, categories, dates or text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import msgspec
import numpy as np

from simulator.arrays import Floats
from simulator.data.grid import SEPARATOR, Grid
from simulator.data.phrases import counted, listed, quoted
from simulator.data.spelling import (
    GAPS,
    NUMBER_GAPS,
    NUMBER_PATTERNS,
    UNIT_SIGNS,
    first_debit,
    is_date,
    is_number,
    plain_signs,
    tidy,
)
from simulator.data.table import CATEGORY, DATE, LARGEST, NO_LABEL, NUMBER, TEXT, Column, match_key

_ALL_NUMBERS = {
    mark: re.compile(rf"(?:{pattern}(?:{SEPARATOR}|\Z))*+")
    for mark, pattern in NUMBER_PATTERNS.items()
}
_SURELY_DECIMAL = re.compile(r"\d[.,](?!\d{3}(?!\d))|(?<![\d.,])0[.,]")  # it groups no thousands
_AS_NAN = dict.fromkeys(NUMBER_GAPS, "nan")
_PLAIN_GAPS = ("", "?", "NA", "nan", "NaN")
_JSON_NUMBERS = msgspec.json.Decoder(list[float | None])

Readings = dict[str, Floats]  # a column's numbers under each decimal mark that suits it


def number_readings(text: str) -> Readings:
    """Two readings mean cells such as 1,234; the mark "" means that it makes no difference."""
    mark = "".join(mark for mark in ".," if mark in text)
    if not mark or (len(mark) == 1 and _SURELY_DECIMAL.search(text)):
        plain = _plain_numbers(text.replace(",", "."))
        if plain is not None:
            return {mark: plain}
    text = _bare_numbers(text)
    plain = _plain_numbers(text)
    if "." not in text and "," not in text:
        values = _numbers(text, ".") if plain is None else plain
        return {} if values is None else {"": values}
    readings = {".": _numbers(text, ".") if plain is None else plain, ",": _numbers(text, ",")}
    return {mark: values for mark, values in readings.items() if values is not None}


def read_columns(grid: Grid, readings: list[Readings], notices: list[str]) -> Iterator[Column]:
    marks = {next(iter(reading)) for reading in readings if len(reading) == 1} - {""}
    for name, text, reading in zip(grid.names, grid.texts, readings, strict=True):
        values = _choose(reading, marks, text)
        if values is not None and (not np.isnan(values).all() or set(_cells(text)) <= GAPS):
            yield _number_column(name, text, values, grid.lines, notices)
        else:
            column = _label_column(name, _cells(text), notices)
            if doubt := _doubt(column, grid.lines, len(reading) > 1):
                notices.append(f"{doubt} The column is read as text.")
                column = replace(column, kind=TEXT, doubt=doubt)
            yield column


def _cells(text: str) -> list[str]:
    return list(map(str.strip, tidy(text).split(SEPARATOR)))


def _plain_numbers(text: str) -> Floats | None:
    """The quick way, for numbers and gaps as programs write them: as a JSON list."""
    if "," in text:
        return None
    cells = f",{text},".replace(SEPARATOR, ",")
    values = _from_json(cells)
    if values is None:
        for gap in _PLAIN_GAPS:
            if gap[:1] in text:  # twice, since neighbouring gaps share a comma
                cells = cells.replace(f",{gap},", ",null,").replace(f",{gap},", ",null,")
        values = _from_json(cells)
    return values


def _from_json(cells: str) -> Floats | None:
    try:
        values = _JSON_NUMBERS.decode(f"[{cells[1:-1]}]")
    except (msgspec.DecodeError, UnicodeError):
        return None
    return np.array(values, dtype=np.float64) if values else None


def _bare_numbers(text: str) -> str:
    """The column with its gaps as "nan", and without a unit sign that every number carries."""
    cells = _cells(plain_signs(tidy(text)))
    cells = list(map(_AS_NAN.get, cells, cells))
    for sign in UNIT_SIGNS:
        if sign in text and all(cell == "nan" or sign in (cell[0], cell[-1]) for cell in cells):
            cells = [cell.strip(sign + " ") or sign for cell in cells]
    return SEPARATOR.join(cells)


def _numbers(text: str, mark: str) -> Floats | None:
    if not _ALL_NUMBERS[mark].fullmatch(text):
        return None
    for group_mark in ".,' ".replace(mark, ""):
        text = text.replace(group_mark, "")
    return np.array(list(map(float, text.replace(mark, ".").split(SEPARATOR))))


def _choose(readings: Readings, marks: set[str], text: str) -> Floats | None:
    """Settle 1,234 or 1.234 by the decimal mark of the table's other columns."""
    if len(readings) < 2:
        return next(iter(readings.values()), None)
    if len(marks) == 1:
        return readings[next(iter(marks))]
    return readings["."] if not marks and "," not in text else None


def _number_column(
    name: str, text: str, values: Floats, lines: Sequence[int], notices: list[str]
) -> Column:
    too_large = np.abs(values) > LARGEST
    if too_large.any():
        notices.append(
            f"Column {quoted(name)} has {counted(int(too_large.sum()), 'value')} too large to use, "
            f"the first in row {lines[int(too_large.argmax())]:,}. They count as gaps."
        )
    if signs := [sign for sign in UNIT_SIGNS if sign in text]:
        notices.append(f"Column {quoted(name)} is read as numbers without the {signs[0]} sign.")
    if debit := first_debit(text):
        notices.append(f"Column {quoted(name)}: numbers such as {quoted(debit)} are negative.")
    return Column(name, NUMBER, np.where(too_large, np.nan, values))


def _label_column(name: str, cells: list[str], notices: list[str]) -> Column:
    labels: list[str] = []
    by_key: dict[str, int] = {}
    code_of = dict.fromkeys(GAPS, NO_LABEL)
    merged = []
    for cell, _ in Counter(cells).most_common():  # so the commonest spelling becomes the label
        if cell not in GAPS:
            code_of[cell] = code = by_key.setdefault(match_key(cell), len(labels))
            if code == len(labels):
                labels.append(cell)
            else:
                merged.append(cell)
    codes = np.array([code_of[cell] for cell in cells], dtype=np.int64)
    kind = _kind(labels, int((codes != NO_LABEL).sum()))
    if merged and kind == CATEGORY:
        usual = [labels[code_of[cell]] for cell in merged]
        notices.append(f"Column {quoted(name)}: {listed(merged)} read as {listed(usual)}.")
    return Column(name, kind, codes=codes, labels=tuple(labels))


def _kind(labels: list[str], filled: int) -> str:
    if sum(map(is_date, labels[:1000])) > 0.8 * len(labels[:1000]):
        return DATE
    never_repeats = len(labels) == filled > 4
    return TEXT if never_repeats or len(labels) > max(20, filled / 2) else CATEGORY


def _doubt(column: Column, lines: Sequence[int], is_ambiguous: bool) -> str:
    """Name the cell at fault if a column of labels was surely meant to be numbers."""

    def place(code: int) -> str:
        line = lines[int(np.argmax(column.codes == code))]
        return f"Row {line:,}, column {quoted(column.name)}: {quoted(column.labels[code])}"

    numeric = np.array([is_number(label) for label in column.labels])
    counts = np.bincount(column.codes[~column.gaps], minlength=len(numeric))
    words = [c for c, label in enumerate(column.labels) if not (numeric[c] or label in NUMBER_GAPS)]
    word_cells, number_cells = counts[words].sum(), counts[numeric].sum()
    if number_cells == 0 or word_cells > number_cells:
        return ""
    if not words:
        code = _odd_number(column.labels)
        if is_ambiguous:
            return f"{place(code)} could have a decimal mark or a thousands mark."
        return f"{place(code)} has another decimal mark or unit than other rows."
    is_scale = len(numeric) <= 10 and word_cells >= max(3, number_cells / 20)  # 2, 3, 4, "5+"
    is_code = len(words) > 20 and word_cells > number_cells / 10  # ticket or part numbers
    return "" if is_scale or is_code else f"{place(words[0])} is not a number, unlike other rows."


def _odd_number(labels: tuple[str, ...]) -> int:
    """One of the numbers that are written in the column's rarest way."""
    styles = [re.sub(rf"[^.,{UNIT_SIGNS}]", "", label) for label in labels]
    return styles.index(Counter(filter(None, styles)).most_common()[-1][0]) if any(styles) else 0
