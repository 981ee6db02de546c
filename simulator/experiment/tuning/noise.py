"""Telling overlapping classes from an intricate boundary, by the examples' neighbours."""

import numpy as np

from simulator.arrays import Floats, Ints

_MOST_ROWS = 1000


def is_clear_cut(points: Floats, labels: Ints) -> bool:
    """The nearest neighbour tells more than chance could, and a vote of several tells no more.

    A vote evens out noise, but blurs detail. In parity the nearest is telling by being wrong.
    """
    step = -(-len(points) // _MOST_ROWS)
    # A repeated row would be its own nearest neighbour.
    points, first = np.unique(points[::step], axis=0, return_index=True)
    labels = labels[::step][first]
    if len(points) < 2:
        return False
    squares = np.square(points).sum(axis=1)
    distances = squares[:, None] + squares - 2 * points @ points.T
    np.fill_diagonal(distances, np.inf)
    voters = min(max(len(points) // 15, 9), 25)
    near = labels[np.argsort(distances, axis=1, kind="stable")[:, :voters]]
    voted = np.array([np.bincount(row).argmax() for row in near])
    shares, nearest = np.bincount(labels) / len(labels), (near[:, 0] == labels).mean()
    chance = np.square(shares).sum()
    is_telling = abs(nearest - chance) > 3 * np.sqrt(chance * (1 - chance) / len(labels))
    return bool(is_telling and (voted == labels).mean() <= max(nearest, shares.max()))
