"""Setting examples aside for validation."""

import numpy as np

from simulator.arrays import Ints
from simulator.data.dataset import TRAIN, VALIDATION
from simulator.streams import Stream


def split(labels: Ints, validation: float, seed: int) -> Ints:
    """TRAIN or VALIDATION for each row, each class in proportion and never wholly set aside.

    For regression, give every row the same label.
    """
    count = len(labels)
    shuffled = Stream.SPLIT.generator(seed).permutation(count)
    by_class = shuffled[np.argsort(labels[shuffled], kind="stable")]
    # Walking the classes in turn and taking a row whenever one is due keeps the total exact too.
    due = np.floor(np.arange(count + 1) * validation + 0.5)
    membership = np.empty(count, dtype=np.int64)
    membership[by_class] = np.where(np.diff(due) > 0, VALIDATION, TRAIN)
    classes, first_rows = np.unique(labels, return_index=True)
    membership[first_rows[~np.isin(classes, labels[membership == TRAIN])]] = TRAIN
    return membership
