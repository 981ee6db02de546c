"""Lanes: a few numbers side by side, which the processor works on as if they were one.

Here they are short NumPy arrays, which says what they mean. `instructions` has Numba compile each
of these functions, and + − × ÷, to a vector instruction or a few.
"""

from typing import Any

import numpy as np
from numba.core.codegen import get_host_cpu_features

from simulator.arrays import Floats

Lanes = Any  # a plain number will do for the same number in every lane
# As many as two of the processor's registers hold. No result depends on it.
WIDE = np.uint64(16 if "+avx512f" in get_host_cpu_features() else 8)


def four(array: Floats, at: Any) -> Lanes:
    return array[at : at + 4].copy()


def eight(array: Floats, at: Any) -> Lanes:
    return array[at : at + 8].copy()


def wide(array: Floats, at: Any) -> Lanes:
    return array[at : at + WIDE].copy()


def store(array: Floats, at: Any, lanes: Lanes) -> None:
    array[at : at + len(lanes)] = lanes


def lane(lanes: Lanes, number: Any) -> float:
    return float(lanes[number])


def side_by_side(a: float, b: float, c: float, d: float) -> Lanes:
    return np.array([a, b, c, d])


def keep_first(lanes: Lanes, count: Any) -> Lanes:
    """With zero in the rest."""
    return np.where(np.arange(len(lanes)) < count, lanes, 0.0)


def sum_of(lanes: Lanes) -> float:
    return float(np.sum(lanes))


def sum_of_each(a: Lanes, b: Lanes, c: Lanes, d: Lanes) -> Lanes:
    return side_by_side(sum_of(a), sum_of(b), sum_of(c), sum_of(d))


def at_least(lanes: Lanes, low: Lanes) -> Lanes:
    return np.maximum(lanes, low)


def at_most(lanes: Lanes, high: Lanes) -> Lanes:
    return np.minimum(lanes, high)


def step(lanes: Lanes) -> Lanes:
    """1 where positive, else 0."""
    return np.greater(lanes, 0.0).astype(np.float64)


def nearest_whole(lanes: Lanes) -> Lanes:
    return np.rint(lanes)


def two_to_the(whole: Lanes) -> Lanes:
    """For powers from −1022 to 1023."""
    return np.exp2(whole)


def log(lanes: Lanes) -> Lanes:
    return np.log(lanes)


def log1p(lanes: Lanes) -> Lanes:
    return np.log1p(lanes)


def span(start: Any, stop: Any, step: Any = 1) -> Any:
    """A `range` of indices, in a function whose loops the compiler is to leave as they are written.

    They use lanes already or are short, so unrolling them would slow them and their compilation.
    """
    return range(start, stop, step)
