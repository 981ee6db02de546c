"""What the views of an auto-associator share."""

import numpy as np

from simulator.arrays import Ints
from simulator.data.dataset import PART_NAMES, TEST, TRAIN, Dataset
from simulator.data.reproduction import reproduces
from simulator.experiment.moment import Moment
from simulator.experiment.reduction import principal
from simulator.experiment.sampling import affordable, some_of
from simulator.experiment.snapshot import Snapshot
from simulator.gui.views.data.points import MAX_POINTS
from simulator.notation import significant

_MOST_AXES = 1024  # the principal components of more take too long for a live view


def encodes(snapshot: Snapshot) -> bool:
    return reproduces(snapshot.moment.data) and bool(snapshot.moment.structure.hidden)


def has_components(snapshot: Snapshot) -> bool:
    return encodes(snapshot) and 2 <= len(snapshot.moment.data.axes) <= _MOST_AXES


def rows_to_draw(moment: Moment) -> Ints:
    rows = np.flatnonzero(moment.data.membership != TEST)
    return rows[some_of(len(rows), min(affordable(moment, 3e7), MAX_POINTS))]


def example_name(data: Dataset, row: int) -> str:
    return f"{PART_NAMES[data.membership[row]]} example {row + 1:,}"


def against_pca(moment: Moment) -> str:
    if len(moment.data.axes) > _MOST_AXES:
        return ""
    size = min(*moment.structure.hidden, len(moment.data.axes))
    own, floor = moment.score(TRAIN).error, principal(moment.data).error(size)
    return f"Error {significant(own)}; PCA's {significant(floor)}."
