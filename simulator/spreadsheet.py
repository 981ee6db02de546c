"""CSV in which users' text stays text when a spreadsheet opens it."""

import csv
import re
from collections.abc import Iterable
from typing import TextIO

# A sign alone and a signed number are common class labels, and are not formulas.
_FORMULA = re.compile(r"\s*(?![+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\Z)[=+\-@].", re.DOTALL)


def as_text(cell: str) -> str:
    """With a leading apostrophe if a spreadsheet would otherwise evaluate it."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def write_csv(file: TextIO, rows: Iterable[Iterable[str | float]]) -> None:
    """Numbers are written so that they read back exactly."""
    csv.writer(file, lineterminator="\n").writerows(
        [as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
