"""Equality, bit for bit, of the records that a run is made of."""

import dataclasses

import numpy as np


def assert_same(left, right, where="", skip=()):
    assert type(left) is type(right) or isinstance(left, int | float), where
    if isinstance(left, np.ndarray):
        assert (left.dtype, left.shape) == (right.dtype, right.shape), where
        assert np.array_equal(left, right, equal_nan=True), where
    elif dataclasses.is_dataclass(left):
        for name in (field.name for field in dataclasses.fields(left) if field.name not in skip):
            assert_same(getattr(left, name), getattr(right, name), f"{where}.{name}", skip)
    elif isinstance(left, tuple):
        assert len(left) == len(right), where
        for place, pair in enumerate(zip(left, right, strict=True)):
            assert_same(*pair, f"{where}[{place}]", skip)
    else:
        assert left == right, where


def finished(steps):
    """The result of one of the generators that yield their progress."""
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            return stop.value
