"""Rows of a text file whose cells are parted by commas, semicolons, tabs, bars or spaces."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator

from simulator.data.header import Row
from simulator.data.limits import MAX_ROWS, check_size
from simulator.errors import InputError

# Left to choose among all it knows, the detector takes short Western files for rare code pages.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251")
_SAMPLE_LINES = 40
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
    # Twice the limit leaves room for empty rows; the exact count is checked while reading.
    check_size(count if count > 2 * MAX_ROWS else 0, 1)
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
    import clevercsv

    sample = "\n".join(" ".join(filter(None, line.split(" "))) for line in lines[:_SAMPLE_LINES])
    found = clevercsv.Detector().detect(sample, delimiters=list(",;\t| "))
    return (found and found.delimiter) or "\0", (found and found.quotechar) or '"'
