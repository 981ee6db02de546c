"""The records that kernels read. They are data, so a changed network needs no new compilation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.arrays import Floats, Ints
from simulator.engine.kernels.compiler import Index

Indices = NDArray[np.uint64]

FIRST_UNIT, END_UNIT, KIND, FIRST_BLOCK, END_BLOCK = range(5)
TARGET, TARGETS, SOURCE, SOURCES, ENTRY, STRIDE = range(6)
NO_BIAS = -1


class Plan(NamedTuple):
    """A network as blocks of links that lie side by side in memory.

    In a block, the link from unit SOURCE + i to unit TARGET + j has weight ENTRY + j·STRIDE + i.
    """

    layers: Indices  # a row for each layer after the inputs, FIRST_UNIT … END_BLOCK
    blocks: Indices  # TARGET … STRIDE
    biases: Ints  # each unit's bias entry, or NO_BIAS
    inputs: Index
    first_output: Index
    outputs: Index
    output_kind: int
    cross_entropy: bool


class Signals(NamedTuple):
    """Every unit's numbers for `width` examples at once, at [unit × width + example]."""

    net: Floats
    out: Floats
    delta: Floats

    @classmethod
    def allocate(cls, plan: Plan, width: int) -> "Signals":
        return cls(*np.zeros((3, len(plan.biases) * width)))


class Examples(NamedTuple):
    inputs: Floats  # [row, input]
    targets: Floats  # [row, output]
