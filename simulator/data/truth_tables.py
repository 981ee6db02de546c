"""Tables that list every case once, so that a row held out is a case never learnt."""

import math

import numpy as np

from simulator.data.dataset import Dataset

_MOST_LEVELS = (
    10  # of an input; a finer grid samples a plane, and its neighbours stand in for a row
)


def is_truth_table(data: Dataset) -> bool:
    if data.origin is None or not data.classes:
        return False
    table, encoding = data.origin.table, data.origin.encoding
    columns = [column.as_category() for column in encoding.find(table, encoding.inputs)]
    levels = [len(column.labels) for column in columns]
    if max(levels) > _MOST_LEVELS or math.prod(levels) != table.rows:
        return False
    return len(np.unique([column.codes for column in columns], axis=1).T) == table.rows
