"""A table whose rows are square images, whatever the range of its pixels."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from simulator.data.dataset import TRAIN, Dataset
from simulator.data.encoding import Coding, Encoding
from simulator.data.phrases import counted, listed
from simulator.data.picture import Picture
from simulator.data.table import Tables
from simulator.data.tabular import dataset_from_table
from simulator.errors import InputError


def images_from_table(tables: Tables, like: Dataset | None, **reading: Any) -> Dataset:
    """All pixels share one scale, on which the background is 0 and the strongest ink is ±1."""
    if like and like.origin and like.picture:
        encoding, picture = like.origin.encoding, Picture(like.picture.side, like.picture.ink)
    else:
        encoding, picture = _fitted(dataset_from_table(tables.table, **reading))
    data = dataset_from_table(tables.table, test=tables.test, encoding=encoding, **reading)
    return replace(data, picture=picture)


def _fitted(data: Dataset) -> tuple[Encoding, Picture]:
    assert data.origin
    encoding = data.origin.encoding
    _require_square(data, encoding)
    side = math.isqrt(len(data.axes))
    offsets, scales = np.array([(axis.offset, axis.scale) for axis in data.axes]).T
    own = (offsets + scales * data.points[data.membership == TRAIN]).reshape(-1, side, side)
    low, high = (float(f"{value:.12g}") for value in np.round([own.min(), own.max()], 12))
    border = np.median([own[:, 0], own[:, -1], own[:, :, 0], own[:, :, -1]])
    background, ink = (low, 1.0) if border <= (low + high) / 2 else (high, -1.0)
    inputs = tuple(Coding(c.name, background, high - low or 1.0) for c in encoding.inputs)
    return replace(encoding, inputs=inputs), Picture(side, ink)


def _require_square(data: Dataset, encoding: Encoding) -> None:
    if words := [coding.name for coding in encoding.inputs if coding.labels]:
        raise InputError(f"Pixels are numbers, unlike {listed(words)}. Ignore such columns.")
    if not data.could_be_square:
        raise InputError(
            f"{data.name} has {counted(len(data.axes), 'input column')}, which is no square image"
            " such as 8×8 = 64 or 16×16 = 256. Ignore the columns that are not pixels."
        )
