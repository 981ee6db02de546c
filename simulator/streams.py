"""Independent random streams from one seed, so that changing one thing leaves the others alone."""

from enum import IntEnum

import numpy as np


class Stream(IntEnum):
    DATA = 0
    SPLIT = 1
    WEIGHTS = 2
    ORDER = 3
    GROWTH = 4

    def generator(self, seed: int, *place: int) -> np.random.Generator:
        """The stream at a named place. It has no state that a checkpoint would have to keep."""
        return np.random.default_rng([seed, self.value, *place])
