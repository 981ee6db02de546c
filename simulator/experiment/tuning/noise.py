"""Telling overlapping classes from an intricate boundary, by the examples' neighbours."""

import numpy as np

from simulator.arrays import Floats, Ints

_MOST_ROWS = 1000


def classes_overlap(points: Floats, labels: Ints) -> bool:
    """A vote of several neighbours evens out noise, but blurs detail that the nearest one sees."""
    step = -(-len(points) // _MOST_ROWS)
    points, labels = points[::step], labels[::step]
    squares = np.square(points).sum(axis=1)
    distances = squares[:, None] + squares - 2 * points @ points.T
    np.fill_diagonal(distances, np.inf)
    voters = min(max(len(points) // 15, 9), 25)
    near = labels[np.argsort(distances, axis=1, kind="stable")[:, :voters]]
    voted = np.array([np.bincount(row).argmax() for row in near])
    commonest = np.bincount(labels).max()
    return bool((voted == labels).sum() > max((near[:, 0] == labels).sum(), commonest))
