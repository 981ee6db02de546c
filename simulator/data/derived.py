"""Extra inputs computed from the first two."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats


class Derived(NamedTuple):
    label: str
    axes_needed: int
    of: Callable[[Floats], Floats]


DERIVED = {
    "x1^2": Derived("x₁²", 1, lambda x: x[:, 0] ** 2),
    "x2^2": Derived("x₂²", 2, lambda x: x[:, 1] ** 2),
    "x1*x2": Derived("x₁x₂", 2, lambda x: x[:, 0] * x[:, 1]),
    "sin-x1": Derived("sin πx₁", 1, lambda x: np.sin(np.pi * x[:, 0])),
    "sin-x2": Derived("sin πx₂", 2, lambda x: np.sin(np.pi * x[:, 1])),
}
