"""A network's answers for the rows of a table, in the table's own units."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.data.dataset import Dataset
from simulator.data.encoding import Coding, Encoding
from simulator.data.table import Table
from simulator.engine import measures
from simulator.experiment.moment import Moment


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
        own = [axis.to_own(values) for axis, values in zip(data.outputs, out, strict=True)]
        names = tuple(axis.name for axis in data.outputs)
        return Prediction(names, np.column_stack(own), notices=notices)
    if moment.output.cross_entropy:
        names = tuple(f"p({label})" for label in data.classes)
        out = np.vstack([1 - out, out]) if len(out) == 1 else out
    else:  # these outputs are no probabilities, and are not called so
        names = tuple(f"output({label})" for label in data.classes[-len(out) :])
    target = encoding.targets[0].name
    return Prediction(names, out.T, target, data.classes, measures.classes_of(net), notices)


def encoding_of(data: Dataset) -> Encoding:
    """Generated data has no table behind it, so its axes stand in for columns."""
    if data.origin:
        return data.origin.encoding
    inputs, outputs = (
        tuple(Coding(axis.name, axis.offset, axis.scale) for axis in axes)
        for axes in (data.axes, data.outputs)
    )
    targets = (Coding("class", labels=data.classes),) if data.classes else outputs
    names = tuple(coding.name for coding in inputs + targets)
    return Encoding(names, inputs, targets, has_header=False)
