"""A network's answers for the rows of a table, in the table's own units."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.data.dataset import Dataset
from simulator.data.delay_line import held, windows
from simulator.data.encoding import Coding, Encoding
from simulator.data.phrases import listed
from simulator.data.reproduction import reproduces
from simulator.data.table import Table
from simulator.engine import measures
from simulator.errors import InputError
from simulator.experiment.forecasting import running_free
from simulator.experiment.hidden import codes_of
from simulator.experiment.moment import Moment
from simulator.experiment.reduction import code_layer

MAX_AHEAD = 100_000


@dataclass(frozen=True, eq=False)
class Prediction:
    names: tuple[str, ...]  # of the columns of `values`
    values: Floats  # [row, column]: outputs in their own units, or each class's probability
    target: str = ""  # the heading of the labels
    classes: tuple[str, ...] = ()
    choices: Ints | None = None  # each row's class; None for regression
    notices: tuple[str, ...] = ()

    @property
    def labels(self) -> list[str]:
        return [] if self.choices is None else [self.classes[i] for i in self.choices.tolist()]

    def rows(self) -> Iterator[list[str | float]]:
        """A header, then a row for each row of the table."""
        labels = self.labels
        yield [*[self.target] * bool(labels), *self.names]
        for row, values in enumerate(self.values):
            yield [*labels[row : row + 1], *values.tolist()]


def predict(moment: Moment, table: Table) -> Prediction:
    data, encoding = moment.data, encoding_of(moment.data)
    points, coding_notices = encoding.points(table)
    notices = (*table.notices, *coding_notices)
    net, out = measures.respond(moment.network, data.inputs_for(points))
    if not data.classes:
        return _in_own_units(data, out, notices)
    if moment.output.cross_entropy:
        names = tuple(f"p({label})" for label in data.classes)
        out = np.vstack([1 - out, out]) if len(out) == 1 else out
    else:  # these outputs are no probabilities, and are not called so
        names = tuple(f"output({label})" for label in data.classes[-len(out) :])
    target = encoding.targets[0].name
    return Prediction(names, out.T, target, data.classes, measures.classes_of(net), notices)


def forecast(moment: Moment, table: Table, count: int) -> Prediction:
    """So many steps on from the end of a table, each made from the forecasts before it."""
    encoding = encoding_of(moment.data)
    if not encoding.window:
        raise InputError("Only a forecast can look ahead. Train one with the task 'forecast'.")
    if not 0 < count <= MAX_AHEAD:
        raise InputError(f"A forecast can look from 1 to {MAX_AHEAD:,} steps ahead.")
    values, notices = encoding.in_time(table)
    if table.rows < encoding.window:
        raise InputError(
            f"The network forecasts from {encoding.window:,} rows, but {table.name} has only"
            f" {table.rows:,}. Give more of the series."
        )
    if others := [coding.name for coding in encoding.inputs[len(encoding.targets) :]]:
        notices += (f"Not forecast, so held at the last value: {listed(others)}.",)
    lines = windows(held(values), encoding.window)
    earlier = lines[: table.rows * moment.data.adds_start].reshape(-1, encoding.width)
    steps = running_free(moment, earlier, lines[-1], count)
    return _in_own_units(moment.data, steps.T, (*table.notices, *notices))


def encode(moment: Moment, table: Table) -> Prediction:
    """The outputs of the narrowest hidden layer."""
    if not moment.structure.hidden:
        raise InputError("This network has no hidden layer, so it makes no code. Train another.")
    points, notices = encoding_of(moment.data).points(table)
    codes = codes_of(moment, code_layer(moment.structure), points)
    names = tuple(f"code {number + 1}" for number in range(codes.shape[1]))
    return Prediction(names, codes, notices=(*table.notices, *notices))


def _in_own_units(data: Dataset, out: Floats, notices: tuple[str, ...]) -> Prediction:
    with np.errstate(over="ignore"):
        own = [axis.to_own(values) for axis, values in zip(data.outputs, out, strict=True)]
    names = tuple(axis.name for axis in data.outputs)
    return Prediction(names, np.column_stack(own), notices=notices)


def encoding_of(data: Dataset) -> Encoding:
    """Generated data has no table behind it, so its axes stand in for columns."""
    if data.origin:
        encoding = data.origin.encoding
        return replace(encoding, targets=()) if reproduces(data) else encoding
    inputs, outputs = (
        tuple(Coding(axis.name, axis.offset, axis.scale) for axis in axes)
        for axes in (data.axes, data.outputs)
    )
    targets = (Coding("class", labels=data.classes),) if data.classes else outputs
    targets = () if reproduces(data) else targets
    names = tuple(coding.name for coding in inputs + targets)
    return Encoding(names, inputs, targets, has_header=False)
