"""How large a table may be."""

from simulator.errors import InputError

MAX_ROWS = 1_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000  # as read, and again once categories are one-hot: 400 MB of float64
MAX_BYTES = 500_000_000  # after decompression
MAX_CLASSES = 1_000
MAX_WINDOW = 2_000


def check_size(rows: int, columns: int) -> None:
    for count, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"The table has more than {limit:,} {unit}. Use a part of it.")


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise InputError(
            f"The file holds more than {MAX_BYTES // 1_000_000:,} MB of data. Use a part of it."
        )
