"""Rows of a spreadsheet: xlsx, xls or ods."""

import io
import zipfile
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from simulator.data.header import Row
from simulator.data.limits import check_bytes, check_size
from simulator.data.phrases import listed, quoted
from simulator.errors import InputError

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def workbook_rows(
    data: bytes, progress: Callable[[float], None], notices: list[str]
) -> Iterator[Row]:
    sheet = _largest_sheet(data, notices)
    if sheet is None:
        return
    check_size(sheet.height - 1, sheet.width)
    top = sheet.start[0] if sheet.start else 0
    for place, cells in enumerate(sheet.to_python()):
        yield top + place + 1, [_text(cell) for cell in cells]
        if place % 500 == 0:
            progress(place / sheet.height)


def _largest_sheet(data: bytes, notices: list[str]) -> "CalamineSheet | None":
    """The first sheet is often a cover or a read-me, so size is the better guide."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(_ZIP):
            check_bytes(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        sheet = max(sheets, key=_area, default=None)
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, OSError) as error:
        raise InputError(
            f"This cannot be opened as a workbook ({error}). Unpack it if it is a zip archive, "
            "or save it again as xlsx or CSV, without a password."
        ) from error
    if sheet is not None and (others := [n for n in book.sheet_names if n != sheet.name]):
        notices.append(f"Read the largest sheet, {quoted(sheet.name)}, and not {listed(others)}.")
    return sheet


def _area(sheet: "CalamineSheet") -> int:
    return sheet.height * sheet.width


def _text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell).replace("\0", "")
    text = repr(cell).removesuffix(".0")
    # A fourth decimal keeps a true 1.234 from being taken for a thousand and more.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text
