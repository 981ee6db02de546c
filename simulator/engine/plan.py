"""Finds the blocks in a list of links, since lists of indices do not vectorise."""

import numpy as np

from simulator.arrays import Bools, Ints
from simulator.engine.kernels.compiler import index
from simulator.engine.kernels.layout import NO_BIAS, Plan

SMALLEST_BLOCK = 12  # fewer links are quicker one by one, unless they are all that a layer has


def compile_plan(
    starts: Ints, kinds: list[int], cross_entropy: bool, sources: Ints, targets: Ints, entries: Ints
) -> Plan:
    biases = np.full(starts[-1], NO_BIAS, dtype=np.int64)
    is_bias, stride = sources == 0, starts[-1] + 8  # with room for lanes to run over
    delayed = sources >= starts[np.searchsorted(starts, targets, side="right") - 1]
    sources = sources + stride * delayed
    biases[targets[is_bias]] = entries[is_bias]
    links = np.column_stack([targets, sources, entries]).astype(np.int32)[~is_bias]
    blocks, is_loose = _blocks(starts, links) if len(links) else (np.empty((0, 6)), is_bias[:0])
    loose = links[is_loose]
    block_at, link_at = (np.searchsorted(rows[:, 0], starts[1:]) for rows in (blocks, loose))
    spans = [block_at[:-1], block_at[1:], link_at[:-1], link_at[1:]]
    return Plan(
        layers=np.column_stack([starts[1:-1], starts[2:], kinds, *spans]).astype(index),
        biases=biases,
        blocks=blocks.astype(index),
        links=_interleaved(starts, loose).astype(np.uint32),
        inputs=index(starts[1] - 1),
        first_output=index(starts[-2]),
        outputs=index(starts[-1] - starts[-2]),
        output_kind=index(kinds[-1]),
        cross_entropy=bool(cross_entropy),
        chunk=index(64 if starts[-1] <= 200 else 32),  # their signals should stay in the cache
        stride=index(stride),
    )


def _blocks(starts: Ints, links: Ints) -> tuple[Ints, Bools]:
    """The blocks that are worth having, layer by layer, and which links are in none of them."""
    # A run is one unit's links from neighbouring sources through neighbouring entries. It ends with
    # the inputs, which take no deltas.
    goes_on = (np.diff(links, axis=0) == (0, 1, 1)).all(axis=1) & (links[1:, 1] != starts[1])
    firsts = np.flatnonzero(np.append(True, ~goes_on))
    lengths = np.diff(firsts, append=len(links))
    layers = np.searchsorted(starts, links[firsts, 0], side="right")
    order = np.lexsort((lengths, links[firsts, 1], layers))
    (target, source, entry), length, layer = links[firsts[order]].T, lengths[order], layers[order]

    # A block is the runs of neighbouring units in a layer that read the same sources.
    strides = np.diff(entry)
    stacks = (np.diff(target) == 1) & (np.diff(source) == 0) & (np.diff(length) == 0)
    stacks &= (strides >= 0) & (np.diff(layer) == 0)
    stacks[1:] &= ~stacks[:-1] | (strides[1:] == strides[:-1])
    tops = np.flatnonzero(np.append(True, ~stacks))
    heights = np.diff(tops, append=len(firsts))
    stride = np.where(heights > 1, np.append(strides, 0)[tops], 0)
    blocks = np.column_stack(
        [target[tops], heights, source[tops], length[tops], entry[tops], stride]
    )

    kept = (heights * length[tops] >= SMALLEST_BLOCK) | (np.bincount(layer[tops]) == 1)[layer[tops]]
    is_loose = np.repeat(np.repeat(~kept, heights)[np.argsort(order)], lengths)
    return blocks[kept][np.argsort(blocks[kept, 0], kind="stable")], is_loose


def _interleaved(starts: Ints, links: Ints) -> Ints:
    """A layer's units take turns, each from a different one of its links.

    Links in a row then seldom add to the same number, so none has to wait for the last.
    """
    targets = links[:, 0]
    turn = (np.arange(len(links)) + targets) % np.bincount(targets)[targets]
    return links[np.lexsort((turn, np.searchsorted(starts, targets, side="right")))]
