"""Networks with links that read a unit's value from the step before.

Their examples are sequences: rows are steps in time, and the last input is 1 where one starts.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.engine.builders import Wiring
from simulator.engine.draft import Draft
from simulator.engine.kernels import sequences
from simulator.engine.kernels.compiler import index
from simulator.engine.kernels.layout import Examples, Sequences, Signals
from simulator.engine.kernels.passes import GRADIENT
from simulator.engine.network import CONSTANT, Network
from simulator.errors import InputError

LOOPS = {"self": "Self", "hidden": "Hidden to hidden", "output": "Output to hidden"}
MAX_CELLS = 20_000_000  # steps × units in one sequence; each takes 24 bytes
_WHOLE = 2**62  # a depth that never cuts


class Steps(NamedTuple):
    """Every unit's numbers through one sequence, each [step, position]."""

    net: Floats
    out: Floats
    delta: Floats


def with_loops(network: Network, kinds: tuple[str, ...], wiring: Wiring) -> Network:
    """Each hidden layer reads itself, and the first the outputs. Links already there are kept."""
    if not kinds:
        return network
    draft = Draft.of(network)
    for number, layer in enumerate(draft.layers[1:-1]):
        units = np.array(layer.units)
        fan_in = 3 * len(units)  # calm enough not to explode
        if "hidden" in kinds:
            draft.make_room(len(units) ** 2)
            sources, targets = np.meshgrid(units, units)
            wanted = (sources != targets) | ("self" in kinds)
            wiring.fill(draft, sources[wanted], targets[wanted], fan_in)
        elif "self" in kinds:
            wiring.fill(draft, units, units, fan_in)
        if number == 0 and "output" in kinds:
            sources, targets = np.meshgrid(draft.layers[-1].units, units)
            wiring.fill(draft, sources, targets, fan_in)
    return draft.finish()


def starts_of(inputs: Floats) -> Ints:
    """The first row of each sequence, then the number of rows."""
    begins = inputs[:, -1] > 0.5
    begins[:1] = True
    return np.append(np.flatnonzero(begins), len(inputs))


def as_sequences(examples: Examples, depth: int = 0, per_step: bool = False) -> Sequences:
    """With a `depth` of 0, the error goes back through a whole sequence."""
    starts = starts_of(examples.inputs)
    own = np.empty((int(np.diff(starts).max(initial=0)), examples.targets.shape[1]))
    rows = np.arange(len(examples.inputs), dtype=index)
    return Sequences(
        *examples[:2], rows, starts.astype(index), own, index(depth or _WHOLE), per_step
    )


def workspace(network: Network, steps: int) -> Signals:
    cells = (steps + 2) * int(network.structure.plan.stride)
    if cells > MAX_CELLS:
        raise InputError(
            f"A sequence of {steps:,} steps is too long for this network. Use shorter sequences."
        )
    return Signals.allocate(cells)


def steps_in(network: Network, signals: Signals, steps: int) -> Steps:
    stride, units = int(network.structure.plan.stride), len(network.structure.ids)
    copies = Steps(
        *(array[: steps * stride].reshape(steps, stride)[::-1, :units].copy() for array in signals)
    )
    copies.out[:, CONSTANT] = 1.0
    return copies


def _forward(network: Network, inputs: Floats) -> Signals:
    signals, rows = workspace(network, len(inputs)), np.arange(len(inputs), dtype=index)
    sequences.run_forward(network.structure.plan, network.weights, signals, inputs, rows)
    return signals


def carrying_on(network: Network, so_far: Floats) -> Callable[[Floats], Floats]:
    """A function from each further step's row of inputs to its outputs."""
    plan, first = network.structure.plan, network.structure.starts[-2]
    stride, signals = int(plan.stride), _forward(network, so_far)

    def step(inputs: Floats) -> Floats:
        signals.out[stride : 2 * stride] = signals.out[:stride]
        sequences.run_forward(plan, network.weights, signals, inputs[None], np.zeros(1, index))
        return signals.out[first : first + int(plan.outputs)].copy()

    return step


def each_sequence(inputs: Floats) -> list[slice]:
    return [slice(*ends) for ends in pairwise(starts_of(inputs).tolist())]


def respond(network: Network, inputs: Floats, units: Ints, net: Floats, out: Floats) -> None:
    """Fill net and out, each [unit, row]."""
    for rows in each_sequence(inputs):
        steps = steps_in(network, _forward(network, inputs[rows]), rows.stop - rows.start)
        net[:, rows], out[:, rows] = steps.net[:, units].T, steps.out[:, units].T


def send_back(
    network: Network, inputs: Floats, own: Floats, depth: int = 0
) -> tuple[Floats, Steps]:
    """The gradient and all numbers of one sequence, given each step's own output deltas."""
    signals, total = _forward(network, inputs), np.zeros_like(network.weights)
    given = network.structure.plan, network.weights, signals, index(len(inputs))
    sequences.run_backward(*given, np.ascontiguousarray(own), index(depth or _WHOLE), total, 1.0)
    return total, steps_in(network, signals, len(inputs))


def backpropagated(network: Network, sequence: Examples, depth: int) -> Steps:
    """All the numbers of one sequence, by the same sweep that trains on it."""
    steps = len(sequence.inputs)
    signals, total = workspace(network, steps), np.zeros_like(network.weights)
    given = network.structure.plan, network.weights, signals, as_sequences(sequence, depth)
    sequences.sweep(*given, np.zeros(1, dtype=index), GRADIENT, 0.0, total, 1.0)
    return steps_in(network, signals, steps)


def gradient_rows(network: Network, inputs: Floats, deltas: Floats, totals: Floats) -> None:
    """totals[row, m] = the gradient, through all earlier steps, of output deltas[row, m]."""
    for rows in each_sequence(inputs):
        steps, signals = rows.stop - rows.start, _forward(network, inputs[rows])
        given = network.structure.plan, network.weights, signals, index(steps)
        own = np.zeros((steps, deltas.shape[2]))
        for step, row in enumerate(range(rows.start, rows.stop)):
            for total, own[step] in zip(totals[row], deltas[row], strict=True):
                sequences.run_backward(*given, own[: step + 1], index(_WHOLE), total, 1.0)
            own[step] = 0.0
