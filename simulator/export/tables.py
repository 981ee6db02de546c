"""The weights and the history as CSV, with every digit."""

import io
import math
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from simulator.engine.kernels import epochs as log
from simulator.experiment.moment import Moment
from simulator.experiment.run import Run
from simulator.spreadsheet import write_csv

Row = list[str | float]
_ROWS_AT_A_TIME = 2000


def weights_file(moment: Moment) -> Iterator[bytes]:
    return _encoded(_weight_rows(moment))


def history_file(run: Run) -> Iterator[bytes]:
    return _encoded(_history_rows(run))


def _weight_rows(moment: Moment) -> Iterator[Row]:
    structure, weights, units = moment.structure, moment.network.weights, _units(moment)
    ends = [f"{end}_{part}" for end in ("from", "to") for part in ("layer", "unit", "name")]
    yield [*ends, "weight", "weight_number", "frozen", "pruned"]
    links = zip(structure.sources, structure.targets, structure.entries, strict=True)
    for source, target, entry in links:
        state = int(entry) + 1, int(structure.frozen[entry]), int(structure.pruned[entry])
        yield [*units[source], *units[target], float(weights[entry]), *state]


def _units(moment: Moment) -> list[Row]:
    """By position: the layer, the number within it, and the data's name for the unit."""
    data, hidden = moment.data, moment.structure.hidden
    outputs = data.classes[-len(data.outputs) :] or [axis.name for axis in data.outputs]
    layers = [data.input_names, *([""] * size for size in hidden), outputs]
    units: list[Row] = [["", 0, "bias"]]
    for layer, names in enumerate(layers):
        units += [[layer, number, name] for number, name in enumerate(names, 1)]
    return units


def _history_rows(run: Run) -> Iterator[Row]:
    """The points of the error curve: the logged epochs, and the present moment in its place."""
    moment, history = run.moment, run.timeline.history
    now, updates = moment.log_row.copy(), history[:, log.UPDATE]
    now[log.EPOCH] = moment.epochs
    rows = np.vstack([history[updates < moment.update], now, history[updates > moment.update]])
    columns = {
        "training_error": log.TRAIN_ERROR,
        "training_accuracy": log.TRAIN_ACCURACY,
        "validation_error": log.VALIDATION_ERROR,
        "validation_accuracy": log.VALIDATION_ACCURACY,
    }
    if not moment.data.classes:
        del columns["training_accuracy"], columns["validation_accuracy"]
    yield ["epoch", "update", *columns]
    for row in rows.tolist():
        epoch, values = row[log.EPOCH], (row[column] for column in columns.values())
        clock = int(epoch) if epoch.is_integer() else epoch, int(row[log.UPDATE])
        yield [*clock, *("" if math.isnan(value) else value for value in values)]


def _encoded(rows: Iterable[Row]) -> Iterator[bytes]:
    rows = iter(rows)
    while some := list(islice(rows, _ROWS_AT_A_TIME)):
        write_csv(text := io.StringIO(), some)
        yield text.getvalue().encode()
