"""Finds the blocks in a list of links, since lists of indices do not vectorise."""

import numpy as np

from simulator.arrays import Ints
from simulator.engine.kernels.compiler import index
from simulator.engine.kernels.layout import NO_BIAS, TARGET, Plan


def compile_plan(
    starts: Ints, kinds: list[int], cross_entropy: bool, sources: Ints, targets: Ints, entries: Ints
) -> Plan:
    biases = np.full(starts[-1], NO_BIAS, dtype=np.int64)
    is_bias = sources == 0
    biases[targets[is_bias]] = entries[is_bias]
    blocks = _blocks(starts, sources[~is_bias], targets[~is_bias], entries[~is_bias])
    first_blocks = np.searchsorted(blocks[:, TARGET], starts[1:])
    layers = np.column_stack([starts[1:-1], starts[2:], kinds, first_blocks[:-1], first_blocks[1:]])
    return Plan(
        layers=layers.astype(index),
        blocks=blocks.astype(index),
        biases=biases,
        inputs=index(starts[1] - 1),
        first_output=index(starts[-2]),
        outputs=index(starts[-1] - starts[-2]),
        output_kind=kinds[-1],
        cross_entropy=cross_entropy,
    )


def _blocks(starts: Ints, sources: Ints, targets: Ints, entries: Ints) -> Ints:
    if len(sources) == 0:
        return np.empty((0, 6), dtype=np.int64)
    # A run is one unit's links from neighbouring sources through neighbouring entries. It ends with
    # the inputs, which take no deltas.
    goes_on = (np.diff(targets) == 0) & (np.diff(sources) == 1) & (np.diff(entries) == 1)
    firsts = np.flatnonzero(np.append(True, ~goes_on | (sources[1:] == starts[1])))
    lengths = np.diff(firsts, append=len(sources))
    target, source, entry = targets[firsts], sources[firsts], entries[firsts]

    # A block is the runs of neighbouring units in a layer that read the same sources.
    strides = np.diff(entry)
    stacks = (np.diff(target) == 1) & (np.diff(source) == 0) & (np.diff(lengths) == 0)
    stacks &= (strides >= 0) & ~np.isin(target[1:], starts)
    stacks[1:] &= ~stacks[:-1] | (strides[1:] == strides[:-1])
    tops = np.flatnonzero(np.append(True, ~stacks))
    heights = np.diff(tops, append=len(firsts))
    stride = np.where(heights > 1, np.append(strides, 0)[tops], 0)
    return np.column_stack(
        [target[tops], heights, source[tops], lengths[tops], entry[tops], stride]
    )
