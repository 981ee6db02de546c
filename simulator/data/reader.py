"""Reading a table from a file or from pasted text."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from simulator.data.columns import number_readings, read_columns
from simulator.data.delimited import NAME_THE_ALPHABET, decode, text_rows
from simulator.data.grid import read_grid
from simulator.data.header import Row
from simulator.data.limits import MAX_BYTES, check_bytes
from simulator.data.table import Table
from simulator.data.workbook import is_workbook, workbook_rows
from simulator.errors import InputError

# Called now and then with the share done. To cancel, raise from it.
Progress = Callable[[float], None]
_GZIP = b"\x1f\x8b"


def _unwatched(_share: float) -> None:
    """Progress that nobody is shown."""


def read_table(
    path: Path | str, progress: Progress = _unwatched, code_page: str | None = None
) -> Table:
    """The format is told from the content. `code_page` names the encoding of a text file."""
    path = Path(path)
    notices: list[str] = []
    rows = _file_rows(path, code_page, _first_half(progress), notices)
    return _table(path.name, rows, progress, notices)


def table_from_text(text: str, name: str, progress: Progress = _unwatched) -> Table:
    return _table(name, text_rows(text, _first_half(progress)), progress, [])


def _first_half(progress: Progress) -> Progress:
    return lambda share: progress(share / 2)


def _table(name: str, rows: Iterator[Row], progress: Progress, notices: list[str]) -> Table:
    try:
        grid = read_grid(rows, notices)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    readings = []
    for done, text in enumerate(grid.texts, start=1):
        readings.append(number_readings(text))
        progress(0.5 + 0.5 * done / len(grid.texts))
    columns = tuple(read_columns(grid, readings, notices))
    return Table(name, columns, tuple(notices), grid.has_header)


def _file_rows(
    path: Path, code_page: str | None, progress: Progress, notices: list[str]
) -> Iterator[Row]:
    try:
        data = _content(path)
        if is_workbook(data):
            rows = workbook_rows(data, progress, notices)
        else:
            rows = text_rows(decode(data, code_page, notices), progress)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError("The compressed file is damaged or cut short. Get it again.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path} ({error.strerror}). Check the name.") from error
    except UnicodeError as error:
        raise InputError(f"Some of its letters cannot be read: {NAME_THE_ALPHABET}.") from error
    del data  # a large file's bytes need not outlive its text
    yield from rows


def _content(path: Path) -> bytes:
    check_bytes(path.stat().st_size)
    with path.open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
        data = stream.read(MAX_BYTES + 1)
    check_bytes(len(data))
    return data
