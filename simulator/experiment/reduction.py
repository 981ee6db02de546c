"""An auto-associator's code, and the principal components that it is measured against."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats
from simulator.data.dataset import TRAIN, Dataset
from simulator.engine.network import Structure
from simulator.engine.newton import one_blas_thread


class Principal(NamedTuple):
    """Of the training examples, the largest variance first."""

    mean: Floats
    directions: Floats  # [component, axis]
    variances: Floats

    def error(self, kept: int) -> float:
        """½ Σ (x − x̂)² for each example, as a network's is measured."""
        return float(self.variances[kept:].sum() / 2)

    def rebuilt(self, points: Floats, kept: int) -> Floats:
        directions = self.directions[:kept]
        return self.mean + (points - self.mean) @ directions.T @ directions


@lru_cache(maxsize=2)
def principal(data: Dataset) -> Principal:
    one_blas_thread()
    points = data.parts[TRAIN].targets
    mean = points.mean(axis=0)
    variances, vectors = np.linalg.eigh((points - mean).T @ (points - mean) / len(points))
    directions = vectors.T[::-1]
    largest = np.take_along_axis(directions, np.abs(directions).argmax(axis=1)[:, None], axis=1)
    return Principal(mean, directions * np.sign(largest), np.maximum(variances[::-1], 0))


def code_layer(structure: Structure) -> int:
    """The narrowest hidden layer, or the last of several."""
    return len(structure.hidden) - int(np.argmin(structure.hidden[::-1]))
