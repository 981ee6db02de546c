"""Everything between a table's cells and `predict`'s answers, for the model formats to write."""

from typing import NamedTuple

import numpy as np

from simulator.data.dataset import Axis
from simulator.data.encoding import Encoding
from simulator.data.picture import Picture
from simulator.data.table import NUMBER, Column, Table
from simulator.experiment.moment import Moment
from simulator.experiment.prediction import encoding_of, predict
from simulator.export.layers import Layer, layers_of


class Extra(NamedTuple):
    """A derived input: the product of some scaled inputs, or the sine of π times that."""

    factors: tuple[int, ...]
    is_sine: bool = False


EXTRAS = {
    "x1^2": Extra((0, 0)),
    "x2^2": Extra((1, 1)),
    "x1*x2": Extra((0, 1)),
    "sin-x1": Extra((0,), is_sine=True),
    "sin-x2": Extra((1,), is_sine=True),
}


class Model(NamedTuple):
    encoding: Encoding
    picture: Picture | None
    extras: list[Extra]
    adds_start: bool  # a last input that is 1 on the first row
    sizes: tuple[int, ...]  # of the inputs and of each layer
    layers: list[Layer]
    outputs: tuple[Axis, ...]  # for regression, the way back to the table's own units
    classes: tuple[str, ...]
    target: str  # the heading of the labels
    names: tuple[str, ...]  # of the numbers that `predict` gives

    @property
    def is_recurrent(self) -> bool:
        return any(layer.loops for layer in self.layers)

    @property
    def adds_complement(self) -> bool:
        """Whether one output unit gives the probabilities of two classes."""
        return len(self.names) > len(self.layers[-1].biases)


def model_of(moment: Moment) -> Model:
    data, encoding = moment.data, encoding_of(moment.data)
    gaps = (Column(coding.name, NUMBER, np.full(1, np.nan)) for coding in encoding.inputs)
    headed = predict(moment, Table("", tuple(gaps)))  # so that the headings are its own
    return Model(
        encoding,
        data.picture,
        [] if data.picture else [EXTRAS[key] for key in data.derived],
        data.adds_start,
        moment.structure.sizes,
        layers_of(moment.network),
        () if data.classes else data.outputs,
        data.classes,
        headed.target,
        headed.names,
    )
