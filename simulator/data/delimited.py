"""Rows of a text file whose cells are parted by commas, semicolons, tabs, bars or spaces."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from simulator.data.header import Row
from simulator.data.limits import MAX_CELLS, MAX_ROWS, check_size
from simulator.data.phrases import quoted
from simulator.data.spelling import is_number
from simulator.errors import InputError

# Left to choose among all it knows, the detector takes short Western files for rare code pages.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
CODE_PAGES = {
    "cp1252": "Western European", "cp1250": "Central European", "cp1257": "Baltic",
    "cp1254": "Turkish", "cp1251": "Cyrillic", "cp1253": "Greek", "cp1255": "Hebrew",
    "cp1256": "Arabic", "cp874": "Thai", "cp1258": "Vietnamese", "cp932": "Japanese",
    "cp949": "Korean", "cp936": "Simplified Chinese", "cp950": "Traditional Chinese",
    "mac-roman": "Macintosh",
}  # fmt: skip
NAME_THE_ALPHABET = "choose the alphabet in the window, or save the file as UTF-8"
_DELIMITERS = "\t;|, "  # the less often a mark is found inside cells, the earlier
_NO_DELIMITER = "\0"
_SAMPLE_LINES = 60
_SAMPLE_CHARACTERS = 6_000
_LINE_END = re.compile(r"\r\n?|\n")
_PIECE = 500_000  # characters split at a time: one long call would hold up every other thread


def decode(data: bytes, code_page: str | None, notices: list[str]) -> str:
    """`code_page` is the user's choice, if there is one."""
    import chardet

    encoding = (
        code_page
        or chardet.detect(
            data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False
        )["encoding"]
    )
    if encoding is None:
        raise InputError("This is not a table. Choose a CSV, TSV, text, xlsx, xls or ods file.")
    text = data.decode(encoding)
    if encoding in CODE_PAGES:
        word = quoted(_foreign_word(text))
        notices.append(
            f"The file does not say which alphabet it uses. Read as {CODE_PAGES[encoding]}, it "
            f"has {word}. If that is wrong, {NAME_THE_ALPHABET}."
        )
    return text


def _foreign_word(text: str) -> str:
    """The first that is not ASCII."""
    letter = re.search(r"[^\0-\x7f]", text)
    at = letter.start() if letter else 0
    words = re.findall(r'[^\s,;|"]+', text[max(at - 30, 0) : at + 30], re.ASCII)
    return next((word for word in words if not word.isascii()), "")


def text_rows(text: str, progress: Callable[[float], None]) -> Iterator[Row]:
    delimiter, quote = _dialect(_lines(text))
    _refuse_early(text, delimiter, quote)
    yield from _split(_lines(text, progress), delimiter, quote)


def _refuse_early(text: str, delimiter: str, quote: str) -> None:
    """Rows are counted far faster than they are split. The exact size is checked later."""
    head = [cells for _, cells in islice(_split(_lines(text), delimiter, quote), _SAMPLE_LINES)]
    body = head[len(head) // 2 :]
    width = sum(any(map(str.strip, cells)) for cells in zip(*body, strict=False))
    most = min(MAX_ROWS, MAX_CELLS // max(width, 1)) + _SAMPLE_LINES  # some may be titles
    if text.count("\n" if "\n" in text else "\r") <= most:
        return
    rows, quotes, blank = 0, 0, f" \t{delimiter}{quote}"
    for line in _lines(text):
        rows += quotes % 2 == 0 and line.lstrip(blank)[:1] not in ("", "#")
        quotes += line.count(quote) if quote in line else 0
        if rows > most:
            check_size(rows, width)


def _split(lines: Iterable[str], delimiter: str, quote: str) -> Iterator[Row]:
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
    except csv.Error as error:
        raise InputError(
            f"Row {line:,} cannot be split into cells ({error}). Look there for a quotation mark "
            "that is not closed, or that should be doubled."
        ) from error


def _lines(text: str, progress: Callable[[float], None] = lambda _: None) -> Iterator[str]:
    start = 0
    while start < len(text):
        progress(start / len(text))
        found = _LINE_END.search(text, start + _PIECE)
        end = found.end() if found else len(text)
        piece = text[start:end].replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
        yield from piece.removesuffix("\n").split("\n")
        start = end


def _prepared(lines: Iterable[str], delimiter: str, quote: str) -> Iterable[str]:
    if delimiter == " ":
        return (line.replace("\t", " ").strip() + "\n" for line in lines)
    stray_spaces = re.compile(rf"(?<={quote}) +(?={re.escape(delimiter)}|$)")
    return ((stray_spaces.sub("", line) if quote in line else line) + "\n" for line in lines)


def _dialect(lines: Iterable[str]) -> tuple[str, str]:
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
