"""The networks that are timed, each with examples."""

from typing import NamedTuple

import numpy as np

from simulator.engine.builders import Wiring, layered
from simulator.engine.draft import Draft
from simulator.engine.network import CONSTANT, Network

SHAPES = [(2, 4, 1), (2, 8, 8, 1), (2, *[8] * 6, 1), (64, 32, 10), (256, 12, 10), (784, 128, 10)]
ROWS, RATE = 1024, 0.001
NET5, RECURRENT = "Net-5", "recurrent"
SIDE = 17  # Net-5's 16×16 pixels with their row and column of padding
STEPS, STATE = 20, 16


class Problem(NamedTuple):
    """tanh hidden units, linear outputs and squared error."""

    name: str
    network: Network
    inputs: np.ndarray
    targets: np.ndarray

    @property
    def sizes(self):
        return self.network.structure.sizes

    def batches(self, size, dtype):
        """Inputs and targets as [batch, row, column]."""
        arrays = (self.inputs, self.targets)
        return [array.astype(dtype).reshape(ROWS // size, size, -1) for array in arrays]


def _with_examples(name, network):
    random, sizes = np.random.default_rng(0), network.structure.sizes
    inputs = random.normal(size=(ROWS, sizes[0]))
    targets = np.sin(inputs @ random.normal(size=(sizes[0], sizes[-1])) / np.sqrt(sizes[0]))
    return Problem(name, network, inputs, targets)


def _wiring():
    return Wiring(np.random.default_rng(1))


def dense(sizes):
    network = layered(sizes, ["tanh"] * (len(sizes) - 2) + ["linear"], False, _wiring())
    name = "-".join(map(str, sizes)).replace("-8" * 6, "-8×6")
    return _with_examples(name, network)


def _add_maps(draft, wiring, below, maps, field, stride):
    """Feature maps over units [map, y, x]: shared weights, and a bias for every unit."""
    windows = np.lib.stride_tricks.sliding_window_view(below, (len(below), field, field))
    windows = windows[0, ::stride, ::stride].reshape(-1, len(below) * field**2)
    places, taps = windows.shape
    units = np.array(draft.add_layer(len(draft.layers), maps * places, "tanh"))
    shared = draft.add_entries(wiring.draw(np.full((maps, 1, taps), float(taps))))
    draft.add_links(windows, units.reshape(maps, places, 1), shared)
    draft.connect([CONSTANT], units.tolist(), np.zeros((len(units), 1)))
    return units


def net5():
    draft, wiring = Draft(False), _wiring()
    pixels = np.reshape(draft.add_layer(0, SIDE**2, "linear"), (1, SIDE, SIDE))
    first = _add_maps(draft, wiring, pixels, 2, 3, 2)
    second = _add_maps(draft, wiring, first.reshape(2, 8, 8), 4, 5, 1)
    wiring.feed(draft, second.tolist(), draft.add_layer(3, 10, "linear"))
    network = draft.finish()
    assert (network.structure.link_count, network.structure.weight_count) == (5194, 1060)
    return _with_examples(NET5, network)


def recurrent():
    """Unfolded in time, with one input a step and one output at the end."""
    draft, wiring, state = Draft(False), _wiring(), []
    shared = draft.add_entries(wiring.draw(np.full((STATE, 2 + STATE), float(STATE))))
    for step in draft.add_layer(0, STEPS, "linear"):
        sources = [CONSTANT, step, *state]
        state = draft.add_layer(len(draft.layers), STATE, "tanh")
        draft.add_links(sources, np.array(state)[:, None], shared[:, : len(sources)])
    wiring.feed(draft, state, draft.add_layer(len(draft.layers), 1, "linear"))
    return _with_examples(RECURRENT, draft.finish())
