"""Networks of local receptive fields, shared weights and averages."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from simulator.arrays import Bools, Ints
from simulator.engine.builders import Wiring, redrawn
from simulator.engine.draft import Draft
from simulator.engine.network import CONSTANT, Network, Structure
from simulator.engine.stack import AVERAGE, FULL, SHARED, WHOLE, Shape, Stage, sheets


def stacked(
    grid: Shape,
    stack: tuple[Stage, ...],
    outputs: int,
    activations: Sequence[str],
    cross_entropy: bool,
    wiring: Wiring,
) -> Network:
    """The stack over a grid of inputs, row by row, and a full layer of outputs above it."""
    stack = (*stack, Stage(FULL, maps=outputs))
    layers = [sheet.ids for sheet in sheets(grid, stack)]
    draft = Draft(cross_entropy)
    draft.add_layer(0, layers[0].size, "linear")
    for stage, activation, below, units in zip(
        stack, activations, layers, layers[1:], strict=False
    ):
        draft.add_layer(len(draft.layers), units.size, activation)
        if stage.kind == AVERAGE:
            _average(draft, fields_of(stage, below), units)
        else:
            _weigh(draft, stage, fields_of(stage, below), units, wiring.biases)
    return redrawn(draft.finish(), wiring)


def fields_of(stage: Stage, below: Ints) -> Ints:
    """[row, column, map below, row in the field, column in the field]: who is read where."""
    field = below.shape[1:] if stage.field == WHOLE else stage.field
    windows = sliding_window_view(below, (len(below), *field))[0]
    return windows[:: stage.stride, :: stage.stride]


def _weigh(draft: Draft, stage: Stage, fields: Ints, units: Ints, biases: bool) -> None:
    draft.make_room(len(units) * fields.size)
    one_a_map = (len(units), 1, 1)
    kernels = one_a_map if stage.kind == SHARED else units.shape
    entries = draft.add_entries(np.zeros((*kernels, *fields.shape[2:])))
    draft.add_links(fields, units[..., None, None, None], entries)
    if biases:
        shape = one_a_map if stage.tied else units.shape
        draft.add_links(CONSTANT, units, draft.add_entries(np.zeros(shape)))


def _average(draft: Draft, fields: Ints, units: Ints) -> None:
    """One frozen weight of 1/n serves the whole layer."""
    draft.make_room(fields.size)
    entry = draft.add_entries(np.array([1 / fields[0, 0, 0].size]))
    draft.entries["frozen"][entry] = True
    draft.add_links(fields, units.transpose(1, 2, 0)[..., None, None], entry)


def cone(structure: Structure, position: int) -> Bools:
    """For each position, whether its output can reach this unit, which is counted in."""
    inside = np.arange(len(structure.ids)) == position
    for _ in range(structure.layer_of[position]):
        inside[structure.sources[inside[structure.targets] & structure.live_links]] = True
    inside[CONSTANT] = False
    return inside
