"""Rows of a text file whose cells are parted by commas, semicolons, tabs, bars or spaces."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from simulator.data.header import Row
from simulator.data.limits import check_size
from simulator.data.spelling import is_number
from simulator.errors import InputError

# Left to choose among all it knows, the detector takes short Western files for rare code pages.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_DELIMITERS = "\t;|, "  # the less often a mark is found inside cells, the earlier
_NO_DELIMITER = "\0"
_SAMPLE_LINES = 60
_SAMPLE_CHARACTERS = 6_000


def decode(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if found is None:
        raise InputError("This is not a table. Choose a CSV, TSV, text, xlsx, xls or ods file.")
    return data.decode(found)


def text_rows(text: str, progress: Callable[[float], None]) -> Iterator[Row]:
    text = text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    count = text.count("\n") + 1
    check_size(count // 2, 1)  # half may be empty; the exact count is checked while reading
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    delimiter, quote = _dialect(lines)
    reader = csv.reader(
        _prepared(lines, delimiter, quote),
        delimiter=delimiter,
        quotechar=quote,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
            if line % 500 == 0:
                progress(line / count)
    except csv.Error as error:
        raise InputError(
            f"Row {line:,} cannot be split into cells ({error}). Look there for a quotation mark "
            "that is not closed, or that should be doubled."
        ) from error


def _prepared(lines: list[str], delimiter: str, quote: str) -> Iterable[str]:
    if delimiter == " ":
        return (line.replace("\t", " ").strip() + "\n" for line in lines)
    stray_spaces = re.compile(rf"(?<={quote}) +(?={re.escape(delimiter)}|$)")
    return ((stray_spaces.sub("", line) if quote in line else line) + "\n" for line in lines)


def _dialect(lines: list[str]) -> tuple[str, str]:
    """The delimiter and the quotation mark."""
    sample = [_squeezed(line) for line in islice(filter(str.strip, lines), _SAMPLE_LINES)]
    body = sample[len(sample) // 2 :]  # below any title
    candidates = _candidates(body)
    if not body or not candidates or _is_series_with_decimal_commas(sample):
        return _NO_DELIMITER, '"'
    if len(candidates) == 1 and not any("'" in line for line in body):
        return candidates[0], '"'
    import clevercsv

    # The detector's time grows with the sample, and a few rows of a wide table tell it enough.
    count = max(3, _SAMPLE_CHARACTERS // len(sample[-1] + "\n"))
    text = "\n".join(sample[-count:])[-10 * _SAMPLE_CHARACTERS :]
    found = clevercsv.Detector().detect(text, delimiters=candidates)
    return (found and found.delimiter) or candidates[0], (found and found.quotechar) or '"'


def _candidates(lines: list[str]) -> list[str]:
    lines = [re.sub(r'"[^"]*"', "q", line) for line in lines]  # quoted marks part nothing
    marks = [mark for mark in _DELIMITERS if 2 * sum(mark in line for line in lines) >= len(lines)]
    if ";" in marks or "|" in marks:
        return [mark for mark in marks if mark != " "]
    if " " in marks and all(is_number(word) for word in " ".join(lines).split() if "," in word):
        return [mark for mark in marks if mark != ","]  # decimal commas
    return marks


def _squeezed(line: str) -> str:
    """Without the spaces that only pad or align."""
    return re.sub(r" ?([,;\t|]) ?", r"\1", " ".join(filter(None, line.split(" "))))


def _is_series_with_decimal_commas(sample: list[str]) -> bool:
    """One name over numbers such as 20,7."""
    name, *cells = sample
    are_numbers = all(re.fullmatch(r"-?\d+(,\d+)?", cell) for cell in cells)
    return bool(cells) and are_numbers and "," not in name
