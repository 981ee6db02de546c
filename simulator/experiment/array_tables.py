"""NumPy arrays as a table, so that they are coded, scaled and saved as any other."""

import numpy as np
from numpy.typing import ArrayLike

from simulator.data.limits import check_size
from simulator.data.table import CATEGORY, LARGEST, NO_LABEL, NUMBER, Column, Table
from simulator.errors import InputError


def table_from_arrays(inputs: ArrayLike, targets: ArrayLike | None = None) -> Table:
    """Columns x1, x2, … then y or y1, y2, …. A 1-D array is one column, and NaN is a gap."""
    xs = _matrix(inputs, "inputs")
    ys = xs[:, :0] if targets is None else _matrix(targets, "targets")
    if len(xs) != len(ys):
        raise InputError(f"There are {len(xs):,} rows of inputs but {len(ys):,} of targets.")
    check_size(len(xs), xs.shape[1] + ys.shape[1])
    columns = [_column(f"x{i}", x) for i, x in enumerate(xs.T, start=1)]
    columns += [_column(f"y{i}" if len(ys.T) > 1 else "y", y) for i, y in enumerate(ys.T, start=1)]
    return Table("The array", tuple(columns), has_header=False)


def _matrix(given: ArrayLike, name: str) -> np.ndarray:
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError(f"The rows of the {name} must all be of one length.") from None
    if array.ndim not in (1, 2) or array.size == 0:
        raise InputError(f"The {name} need a row for each example, not the shape {array.shape}.")
    return array.reshape(len(array), -1)


def _column(name: str, cells: np.ndarray) -> Column:
    try:
        values = cells.astype(np.float64)
    except (TypeError, ValueError):
        return _category(name, cells)
    if (np.abs(values) > LARGEST).any():
        raise InputError(f"Column {name} has a number beyond ±{LARGEST:g}. Use NaN for a gap.")
    return Column(name, NUMBER, values)


def _category(name: str, cells: np.ndarray) -> Column:
    texts = cells.astype(str)
    present = ~np.isin(texts, ("", "nan", "None"))
    labels = np.unique(texts[present])
    codes = np.where(present, np.searchsorted(labels, texts), NO_LABEL).astype(np.int64)
    return Column(name, CATEGORY, codes=codes, labels=tuple(labels.tolist()))
