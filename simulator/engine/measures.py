"""What a network makes of some examples: outputs, errors, gradients and curvature."""

from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.engine import recurrence
from simulator.engine.kernels import kinds, passes
from simulator.engine.kernels.activations import ACTIVATIONS
from simulator.engine.kernels.compiler import index
from simulator.engine.kernels.layout import (
    AnyExamples,
    Examples,
    Hinted,
    Indices,
    Sequences,
    Signals,
)
from simulator.engine.network import CONSTANT, Network
from simulator.errors import InputError

_JACOBIAN_CELLS = 2_000_000  # how much of the Jacobian is held at a time


class Response(NamedTuple):
    net: Floats  # [unit, row]
    out: Floats


class Score(NamedTuple):
    error: float  # the mean over the examples, without penalties
    accuracy: float


def _inputs(network: Network, inputs: Floats) -> Floats:
    """Kernels do not check their bounds, so it is done here."""
    inputs = np.require(inputs, np.float64, ["C", "W"])
    expected = network.structure.sizes[0]
    if inputs.ndim != 2 or inputs.shape[1] != expected:
        given = inputs.shape[-1] if inputs.ndim == 2 else f"an array of shape {inputs.shape}"
        raise InputError(f"The network takes rows of {expected} inputs, but was given {given}.")
    return inputs


def checked(network: Network, examples: AnyExamples) -> AnyExamples:
    """As the kernels take them. For a recurrent network, plain examples become sequences."""
    inputs = _inputs(network, examples.inputs)
    expected = (len(inputs), network.structure.sizes[-1])
    if examples.targets.shape != expected:
        raise InputError(f"The targets have shape {examples.targets.shape}, not {expected}.")
    plain = Examples(inputs, np.require(examples.targets, np.float64, ["C", "W"]))
    if isinstance(examples, Hinted):
        if examples.twins.shape != inputs.shape or network.structure.is_recurrent:
            raise InputError("A hint needs one twin for each example, and no recurrent links.")
        return Hinted(*plain, _inputs(network, examples.twins), float(examples.strength))
    if isinstance(examples, Sequences):
        return recurrence.as_sequences(plain, int(examples.depth), examples.per_step)
    return recurrence.as_sequences(plain) if network.structure.is_recurrent else plain


def each_of(examples: AnyExamples) -> Indices:
    """0, 1, 2 … through the examples, which may be sequences."""
    count = len(examples.starts) - 1 if isinstance(examples, Sequences) else len(examples.inputs)
    return np.arange(count, dtype=index)


def workspace(network: Network, *examples: AnyExamples) -> Signals:
    if steps := [len(some.own) for some in examples if isinstance(some, Sequences)]:
        return recurrence.workspace(network, max(steps))
    return Signals.allocate(len(network.structure.ids) * int(network.structure.plan.chunk))


def _all_rows(inputs: Floats) -> Indices:
    return np.arange(len(inputs), dtype=index)


def respond(network: Network, inputs: Floats, positions: Ints | None = None) -> Response:
    """The net input and output of some units, by default the outputs, for each row of inputs."""
    structure, inputs = network.structure, _inputs(network, inputs)
    units = structure.layer(-1) if positions is None else np.arange(len(structure.ids))[positions]
    net, out = np.empty((2, len(units), len(inputs)))
    if structure.is_recurrent:
        recurrence.respond(network, inputs, units, net, out)
    else:
        given = structure.plan, network.weights, workspace(network), inputs, _all_rows(inputs)
        passes.respond(*given, units.astype(index), net, out)
    out[units == CONSTANT] = 1.0
    return Response(net, out)


def classes_of(output_nets: Floats) -> Ints:
    """The class that output units [unit, row] choose for each row."""
    if len(output_nets) == 1:
        return (output_nets[0] > 0).astype(np.int64)
    return output_nets.argmax(axis=0)


def score(network: Network, examples: AnyExamples) -> Score:
    examples, plan, weights = checked(network, examples), network.structure.plan, network.weights
    signals, rows, no_total = workspace(network, examples), each_of(examples), np.empty(0)
    return Score(
        *kinds.sweep(plan, weights, signals, examples, rows, passes.SCORE, 0.0, no_total, 0.0)
    )


def backpropagate(
    network: Network, examples: AnyExamples, slope_offset: float = 0.0
) -> tuple[Floats, Signals]:
    """The summed ∂E/∂w of some examples. For a single example, also every unit's numbers."""
    examples = checked(network, examples)
    rows, total, signals = (
        each_of(examples),
        np.zeros_like(network.weights),
        workspace(network, examples),
    )
    given = network.structure.plan, network.weights, signals, examples, rows
    if len(rows) == 1:  # by the very sums of an online update, so that a threshold falls alike
        kinds.add_example_gradient(*given, float(slope_offset), total, 1.0)
    else:
        kinds.sweep(*given, passes.GRADIENT, float(slope_offset), total, 1.0)
    signals.out[CONSTANT] = 1.0
    return total, Signals(*(values[: len(network.structure.ids)].copy() for values in signals))


def gradient(network: Network, examples: AnyExamples) -> Floats:
    """∂E/∂w of the mean error, for frozen and pruned weights too."""
    return backpropagate(network, examples)[0] / len(examples.inputs)


def finite_difference(network: Network, examples: AnyExamples, entry: int, step: float) -> float:
    """∂E/∂w of the mean error as (E(w + ε) − E(w − ε)) / 2ε."""
    nudge = np.zeros_like(network.weights)
    nudge[entry] = step
    above, below = (network.with_weights(network.weights + sign * nudge) for sign in (1, -1))
    return (score(above, examples).error - score(below, examples).error) / (2 * step)


def gradient_rows(network: Network, inputs: Floats, deltas: Floats) -> Floats:
    """[row, m, weight]: the gradient from each of m output-delta vectors [row, m, output]."""
    inputs, structure = _inputs(network, inputs), network.structure
    deltas = np.broadcast_to(deltas, (len(inputs), deltas.shape[1], structure.sizes[-1])).copy()
    totals, signals = np.zeros((*deltas.shape[:2], len(network.weights))), workspace(network)
    if structure.is_recurrent:
        recurrence.gradient_rows(network, inputs, deltas, totals)
    else:
        rows = _all_rows(inputs)
        passes.gradient_rows(structure.plan, network.weights, signals, inputs, rows, deltas, totals)
    return totals


def gauss_newton(network: Network, inputs: Floats, diagonal: bool = False) -> Floats:
    """The Gauss–Newton Hessian JᵀJ of the mean error, or only its diagonal."""
    size = len(network.weights)
    total = np.zeros(size if diagonal else (size, size))
    step = max(1, _JACOBIAN_CELLS // (size * network.structure.sizes[-1]))
    chunks = [slice(first, first + step) for first in range(0, len(inputs), step)]
    for rows in recurrence.each_sequence(inputs) if network.structure.is_recurrent else chunks:
        chunk = inputs[rows]
        jacobian = gradient_rows(network, chunk, _curvature_roots(network, chunk)).reshape(-1, size)
        total += np.einsum("ij,ij->j", jacobian, jacobian) if diagonal else jacobian.T @ jacobian
    return total / len(inputs)


def _curvature_roots(network: Network, inputs: Floats) -> Floats:
    """For each row, the matrix R whose RᵀR is the error's curvature in the outputs' net inputs."""
    structure, name = network.structure, network.structure.activations[-1]
    net, out = (values.T for values in respond(network, inputs))
    identity = np.eye(structure.sizes[-1])
    if name == "softmax":
        return np.sqrt(out)[:, :, None] * (identity - out[:, None, :])
    slopes = activation_curve(name, net)[1]
    return (np.sqrt(slopes) if structure.cross_entropy else slopes)[:, :, None] * identity


def activation_curve(name: str, net: Floats) -> tuple[Floats, Floats]:
    """f(net) and f′(net) for a unit that needs no others, so not for softmax."""
    signals = Signals.allocate(net.size)
    signals.net[: net.size] = net.ravel()
    passes.activation_curve(index(ACTIVATIONS[name]), signals, index(net.size))
    return signals.out[: net.size].reshape(net.shape), signals.delta[: net.size].reshape(net.shape)
