"""Gathering a file's rows into named columns of text, accounting for every row left out."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from simulator.data.header import Layout, Row, find_layout
from simulator.data.limits import MAX_COLUMNS, check_size
from simulator.data.phrases import counted, quoted
from simulator.data.spelling import is_number, tidy
from simulator.data.table import match_key
from simulator.errors import InputError

# A column is kept as one string, which takes a tenth of the memory of a string for each cell.
SEPARATOR = "\0"
_HEAD_ROWS = 60
_BLOCK_CELLS = 5_000  # few enough to stay in the processor's cache
_TOTAL = re.compile(r"(?i)((grand )?totals?|sum|summe|gesamt|toplam):?")


class Grid(NamedTuple):
    names: list[str]
    texts: list[str]  # each column's cells, joined by SEPARATOR
    lines: list[int]  # each row's line in the file
    has_header: bool


def read_grid(source: Iterator[Row], notices: list[str]) -> Grid:
    rows = _without_blanks(source, notices)
    head = list(islice(rows, _HEAD_ROWS))
    if not head:
        raise InputError("The file is empty. Choose one that holds a table.")
    check_size(1, max(_extent(cells) for _, cells in head))
    layout = find_layout(head)
    data = head[layout.first_data :]
    if not data:
        raise InputError("There are column names but no rows of data. Add rows below the names.")
    skipped = [row for place, row in enumerate(head[: layout.first_data]) if place != layout.header]
    header = _header(head, layout)
    needed = _extent(header) if header else min(layout.width, max(_extent(c) for _, c in data))
    width = max(needed, min(layout.width, MAX_COLUMNS))  # any further cells are empty
    body = _without_footer(_rectangular(chain(data, rows), header, needed, width, skipped), skipped)
    texts, lines = _transpose(body, width)
    notices += [_skip_notice(row) for row in skipped[:5]]
    if len(skipped) > 5:
        notices.append(f"Left out {counted(len(skipped) - 5, 'more row')} of that sort.")
    if not lines:
        raise InputError("There are no rows of data. Add rows with a cell for each column.")
    return _named(header, texts, lines, notices)


def _extent(cells: list[str]) -> int:
    """The number of cells up to the last that is filled."""
    return next((len(cells) - p for p, cell in enumerate(reversed(cells)) if cell.strip()), 0)


def _without_blanks(rows: Iterator[Row], notices: list[str]) -> Iterator[Row]:
    blanks = 0
    for row in rows:
        if any(map(str.strip, row[1])):
            yield row
        else:
            blanks += 1
    if blanks:
        notices.append(f"Left out {counted(blanks, 'empty row')}.")


def _header(head: list[Row], layout: Layout) -> list[str]:
    if layout.header is None:
        return []
    line, names = head[layout.header]
    data = [cells for _, cells in head[layout.first_data :]]
    if names[0] == "#" and len(names) > layout.width:  # NumPy writes "# x y"
        return names[1:]
    if len(names) >= max(map(_extent, data)) or len(names) >= layout.width:
        return [names[0].removeprefix("# "), *names[1:]]
    firsts = [cells[0] for cells in data]
    counts_rows = firsts == [str(number + 1) for number in range(len(firsts))]
    names_rows = len(set(firsts)) == len(firsts) and not any(map(is_number, firsts))
    if len(names) == layout.width - 1 > 1 and (counts_rows or names_rows):
        return ["row name", *names]  # R writes no name over its row names
    raise _ragged(line, len(names), layout.width)


def _rectangular(
    rows: Iterator[Row], header: list[str], needed: int, width: int, skipped: list[Row]
) -> Iterator[Row]:
    """Rows of `width` cells. Only those after the first `needed` may be left off."""
    notes: list[Row] = []  # lone words: footnotes, unless more data follows
    for line, cells in rows:
        fits = len(cells) == width or (len(cells) >= needed and _extent(cells) <= width)
        if cells == header or (not fits and cells[0].startswith(("#", "```"))):
            skipped.append((line, cells))
        elif not fits and len(cells) == 1 and not is_number(cells[0]):
            notes.append((line, cells))
        elif notes or not fits:
            line, cells = notes[0] if notes else (line, cells)
            raise _ragged(line, len(cells), needed)
        else:
            yield line, cells if len(cells) == width else (cells + [""] * width)[:width]
    skipped += notes


def _ragged(line: int, count: int, width: int) -> InputError:
    return InputError(
        f"Row {line:,} has {counted(count, 'cell')} where the table has {width:,}, so column "
        f"{min(count, width) + 1:,} cannot be placed. Give every row a cell for each column: "
        "write ? for a gap, and put quotes round text that holds the separator."
    )


def _without_footer(rows: Iterator[Row], skipped: list[Row]) -> Iterator[Row]:
    """Drop a last row of totals, unless "total" is an ordinary value of the first column."""
    last = next(rows, None)
    if last is None:
        return
    totals = 0
    for row in rows:
        totals += _TOTAL.fullmatch(last[1][0]) is not None
        yield last
        last = row
    if not totals and _TOTAL.fullmatch(next(filter(None, map(str.strip, last[1])), "")):
        skipped.append(last)
    else:
        yield last


def _transpose(rows: Iterator[Row], width: int) -> tuple[list[str], list[int]]:
    pieces: list[list[str]] = [[] for _ in range(width)]
    lines: list[int] = []
    while block := list(islice(rows, max(20, _BLOCK_CELLS // width))):
        lines += [line for line, _ in block]
        check_size(len(lines), width)
        for piece, cells in zip(pieces, zip(*(c for _, c in block), strict=True), strict=True):
            piece.append(SEPARATOR.join(cells))
    return [SEPARATOR.join(pieces.pop(0)) for _ in range(width)], lines


def _skip_notice(row: Row) -> str:
    text = " ".join(" ".join(row[1]).split())
    return f"Left out row {row[0]:,}, which is not data: {quoted(text)}."


def _named(header: list[str], texts: list[str], lines: list[int], notices: list[str]) -> Grid:
    titles = [" ".join(tidy(name).split()) for name in header] + [""] * len(texts)
    kept = [p for p, text in enumerate(texts) if titles[p] or re.search(r"[^\0\s]", text)]
    if not header:
        kept = list(range(kept[0], kept[-1] + 1))  # columns are known by position, so none may move
        notices.append("There is no header, so the columns are called column 1, column 2, ...")
    if len(kept) < len(texts):
        notices.append(f"Left out {counted(len(texts) - len(kept), 'empty column')}.")
    check_size(len(lines), len(kept))
    names = [titles[place] or f"column {number + 1}" for number, place in enumerate(kept)]
    return Grid(_distinct(names, notices), [texts[place] for place in kept], lines, bool(header))


def _distinct(names: list[str], notices: list[str]) -> list[str]:
    taken: dict[str, str] = {}
    for number, name in enumerate(names, start=1):
        unique = name
        while match_key(unique) in taken:
            unique = f"{unique} ({number})"
        if unique != name:
            notices.append(f"Column {number} repeats a name, so it is called {quoted(unique)}.")
        taken[match_key(unique)] = unique
    return list(taken.values())
