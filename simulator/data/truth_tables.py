"""Tables that list every case once, so that a row held out is a case never learnt."""

import math

import numpy as np

from simulator.data.dataset import Dataset

_MOST_LEVELS = 10  # of an input; on a finer grid, a row's neighbours stand in for it


def is_truth_table(data: Dataset) -> bool:
    if data.origin is None or not data.classes:
        return False
    table, encoding = data.origin.table, data.origin.encoding
    columns = []
    for column in encoding.find(table, encoding.inputs):  # the first settles it for most tables
        columns.append(column.as_category())
        if len(columns[-1].labels) > _MOST_LEVELS:
            return False
    if math.prod(len(column.labels) for column in columns) != table.rows:
        return False
    return len(np.unique([column.codes for column in columns], axis=1).T) == table.rows
