"""The records that kernels read. They are data, so a changed network needs no new compilation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.arrays import Floats, Ints
from simulator.engine.kernels.compiler import ONE, THREE, TWO, Index, formula

Indices = NDArray[np.uint64]

FIRST_UNIT, END_UNIT, KIND, FIRST_BLOCK, END_BLOCK, FIRST_LINK, END_LINK = range(7)
NO_BIAS = -1

_LINE = 8  # numbers in a line of the processor's cache


class Plan(NamedTuple):
    """A network as biases, blocks of links that lie side by side in memory, and loose links."""

    layers: Indices  # a row for each layer after the inputs, FIRST_UNIT … END_LINK
    biases: Ints  # each unit's bias entry, or NO_BIAS
    blocks: Indices  # see `block_at`
    links: NDArray[np.uint32]  # see `link_at`
    inputs: Index
    first_output: Index
    outputs: Index
    output_kind: Index
    cross_entropy: bool
    chunk: Index  # how many examples go through together
    stride: Index  # from one copy of an example's signals to the next, as for steps in time


@formula
def block_at(blocks: Indices, b: Index) -> tuple[Index, ...]:
    """target, targets, source, sources, entry, stride.

    The link from unit source + i to unit target + j has the weight at entry + j·stride + i.
    """
    return blocks[b, 0], blocks[b, 1], blocks[b, 2], blocks[b, 3], blocks[b, 4], blocks[b, 5]


@formula
def link_at(links: NDArray[np.uint32], k: Index) -> tuple[Index, ...]:
    """target, source, entry."""
    return links[k, 0], links[k, 1], links[k, 2]


@formula
def four_rows(first: Index, stride: Index, row: Index, rows: Index) -> tuple[Index, ...]:
    """Where a row of a table starts, and the next three. Past the end, the last is repeated."""
    start, last = first + row * stride, first + (rows - ONE) * stride
    return (
        start if row < rows else last,
        start + stride if row + ONE < rows else last,
        start + TWO * stride if row + TWO < rows else last,
        start + THREE * stride if row + THREE < rows else last,
    )


class Signals(NamedTuple):
    """Every unit's numbers for `width` examples at once, at [unit × width + example]."""

    net: Floats
    out: Floats
    delta: Floats

    @classmethod
    def allocate(cls, count: int) -> "Signals":
        """With room for lanes to run over at the end, and none of them astride two cache lines."""
        size = (count // _LINE + 2) * _LINE
        memory = np.zeros(3 * size + _LINE)
        first = -memory.ctypes.data // memory.itemsize % _LINE
        return cls(*memory[first : first + 3 * size].reshape(3, size))


class Examples(NamedTuple):
    inputs: Floats  # [row, input]
    targets: Floats  # [row, output]


class Sequences(NamedTuple):
    """For a recurrent network, whose examples are sequences of rows."""

    inputs: Floats
    targets: Floats
    rows: Indices  # 0, 1, 2 …
    starts: Indices  # each sequence's first row, then the number of rows
    own: Floats  # room for the outputs' deltas of the longest sequence
    depth: Index  # the steps that the network is unfolded over
    per_step: bool  # whether a batch's gradient is to be a mean over its steps


class Hinted(NamedTuple):
    """Examples, each with another form of itself that should get the same answer."""

    inputs: Floats
    targets: Floats
    twins: Floats
    strength: float  # λₕ


AnyExamples = Examples | Sequences | Hinted
