"""The last few values of a series as a network's inputs. Nothing here looks ahead."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from simulator.arrays import Floats


def held(values: Floats) -> Floats:
    """Scaled values [step, column] with each gap holding the last value, or at first the mean."""
    known = np.where(np.isnan(values), 0, 1 + np.arange(len(values))[:, None])
    padded = np.pad(values, ((1, 0), (0, 0)))
    return np.take_along_axis(padded, np.maximum.accumulate(known, axis=0), axis=0)


def windows(values: Floats, window: int) -> Floats:
    """[step, column, tap]: the values before each step, oldest first, with 0 before the start.

    A view, with one step more than `values`: the last is the one that comes next.
    """
    return sliding_window_view(np.pad(values, ((window, 0), (0, 0))), window, axis=0)


def tap_names(name: str, window: int) -> list[str]:
    return [f"{name}(t−{lag})" for lag in range(window, 0, -1)]
