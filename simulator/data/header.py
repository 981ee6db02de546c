"""Finding the header and the first row of data among a file's first rows."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from simulator.data.spelling import NUMBER_GAPS, is_date, is_number, tidy

Row = tuple[int, list[str]]  # the line of the file, counted from 1, and its cells


class Layout(NamedTuple):
    header: int | None  # both are places among the rows looked at
    first_data: int
    width: int


def find_layout(rows: list[Row]) -> Layout:
    """`rows` are the first that are not blank."""
    cells = [[tidy(cell).strip() for cell in row] for _, row in rows]
    body = cells[len(cells) // 2 :]
    width = _usual([len(row) for row in body])
    numeric = [place for place in range(width) if _holds_values(body, place)]
    start = _skip_titles([line for line, _ in rows], cells, numeric)
    if not _is_header(cells[start], cells[start + 1 :], numeric):
        return Layout(None, start, width)
    # A second row of words is either the names under group names, or units under the names.
    if start + 2 < len(cells) and _is_second_header(cells[start + 1 :], numeric):
        upper, lower = (len(set(row) - {""}) for row in cells[start : start + 2])
        return Layout(start + (lower > upper), start + 2, width)
    return Layout(start, start + 1, width)


def _usual(counts: list[int]) -> int:
    return max(Counter(counts).items(), key=lambda pair: (pair[1], pair[0]))[0]


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def _at(row: list[str], places: list[int]) -> list[str]:
    """The cells at some places, without the gaps."""
    return [row[p] for p in places if p < len(row) and row[p] not in NUMBER_GAPS]


def _holds_values(rows: list[list[str]], place: int) -> bool:
    cells = [cell for row in rows for cell in _at(row, [place])]
    return bool(cells) and 2 * sum(map(_is_value, cells)) >= len(cells)


def _skip_titles(lines: list[int], cells: list[list[str]], numeric: list[int]) -> int:
    """The place of the first row that belongs to the table."""
    body = cells[len(cells) // 2 :]
    width, filled = _usual(list(map(len, body))), _usual(list(map(_filled, body)))
    start = 0
    while start + 1 < len(cells) and _is_title(cells[start], width, filled, numeric):
        start += 1
    return _skip_details(lines, cells, numeric, start)


def _skip_details(lines: list[int], cells: list[list[str]], numeric: list[int], start: int) -> int:
    """Export details such as "Rows,150" pass for data until a header turns up below them."""
    for place in range(start + 1, min(len(cells) - 1, 20)):
        above, row = cells[place - 1], cells[place]
        if _is_value(above[0]) or (_filled(above) > 2 and len(above) == len(row)):
            break
        is_names = bool(_at(row, numeric)) and not any(map(_is_value, row))
        after_blank = lines[place] > lines[place - 1] + 1
        if is_names and (after_blank or _filled(row) > max(map(_filled, cells[start:place]))):
            return place
    return start


def _is_title(row: list[str], width: int, filled: int, numeric: list[int]) -> bool:
    first = next((cell for cell in row if cell), "")
    if _is_value(first) or first in NUMBER_GAPS:
        return False
    is_comment = row[0] == "#" and len(row) > width + 1
    if is_comment or first.startswith(("```", "sep=")) or len(row) < width - 1:
        return True
    if len(row) == width == 2 and row[1]:  # one name beside an unnamed column of row numbers
        return False
    is_alone = _filled(row) == 1 < filled
    return is_alone or (_filled(row) <= filled / 2 and not any(map(_is_value, _at(row, numeric))))


def _is_header(row: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    if not numeric:
        return not _recurs(row, below)
    cells = _at(row, numeric)
    values = [cell for cell in cells if _is_value(cell)]
    if len(cells) > len(values) and 2 * len(values) <= len(cells):
        return True
    return _are_numbered_names(values, len(cells) > len(values), below, numeric)


def _recurs(row: list[str], below: list[list[str]]) -> bool:
    """Whether a word of this row is found again in its column, as a category would be."""
    return any(
        cell == other and cell not in NUMBER_GAPS
        for later in below
        if later != row or len(row) == 1
        for cell, other in zip(row, later, strict=False)
    )


def _are_numbered_names(
    values: list[str], has_word: bool, below: list[list[str]], numeric: list[int]
) -> bool:
    """Columns called 0, 1, 2 or 2019, 2020, 2021, over numbers that are plainly not like them."""
    if len(values) < 2 or not all(value.isdecimal() and len(value) < 9 for value in values):
        return False
    steps = {int(right) - int(left) for left, right in pairwise(values)}
    if len(steps) > 1 or min(steps) < 1:
        return False
    if has_word:
        return True
    rows = [_at(row, numeric) for row in below]
    unlike = [
        any(not cell.isdecimal() or len(cell) < len(values[0]) - 1 for cell in row) for row in rows
    ]
    return len(values) > 2 and steps == {1} and len(rows) > 1 and all(unlike)


def _is_second_header(rows: list[list[str]], numeric: list[int]) -> bool:
    if not "".join(rows[0]).strip("-–="):  # a rule under the names, or dashes for "no unit"
        return True
    if rows[0] == [f"({number + 1})" for number in range(len(rows[0]))]:  # the columns' numbers
        return True
    cells = _at(rows[0], numeric)
    # One word among full cells is more likely a mistyped number than a unit.
    is_sparse = 2 * _filled(rows[0]) <= len(rows[0])
    has_evidence = len(cells) > 1 or (len(cells) == 1 and (is_sparse or cells[0][0] in "(["))
    return has_evidence and not any(map(_is_value, cells)) and not _recurs(rows[0], rows[1:])
