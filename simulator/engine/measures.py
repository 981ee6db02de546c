"""What a network makes of some examples: outputs, errors, gradients and curvature."""

from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.engine.kernels import passes
from simulator.engine.kernels.activations import ACTIVATIONS
from simulator.engine.kernels.compiler import index
from simulator.engine.kernels.layout import Examples, Signals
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


def checked(network: Network, examples: Examples) -> Examples:
    inputs = _inputs(network, examples.inputs)
    expected = (len(inputs), network.structure.sizes[-1])
    if examples.targets.shape != expected:
        raise InputError(f"The targets have shape {examples.targets.shape}, not {expected}.")
    return Examples(inputs, np.require(examples.targets, np.float64, ["C", "W"]))


def workspace(network: Network, rows: int) -> Signals:
    return Signals.allocate(network.structure.plan, min(rows, passes.CHUNK))


def respond(network: Network, inputs: Floats, positions: Ints | None = None) -> Response:
    """The net input and output of some units, by default the outputs, for each row of inputs."""
    structure, inputs = network.structure, _inputs(network, inputs)
    units = structure.layer(-1) if positions is None else np.arange(len(structure.ids))[positions]
    net, out = np.empty((2, len(units), len(inputs)))
    signals = workspace(network, len(inputs))
    passes.respond(structure.plan, network.weights, signals, inputs, units.astype(index), net, out)
    out[units == CONSTANT] = 1.0
    return Response(net, out)


def classes_of(output_nets: Floats) -> Ints:
    """The class that output units [unit, row] choose for each row."""
    if len(output_nets) == 1:
        return (output_nets[0] > 0).astype(np.int64)
    return output_nets.argmax(axis=0)


def score(network: Network, examples: Examples) -> Score:
    examples, signals = checked(network, examples), workspace(network, len(examples.inputs))
    return Score(*passes.evaluate(network.structure.plan, network.weights, signals, examples))


def backpropagate(
    network: Network, examples: Examples, slope_offset: float = 0.0
) -> tuple[Floats, Signals]:
    """The summed ∂E/∂w of some examples. For a single example, also every unit's numbers."""
    examples, count = checked(network, examples), len(examples.inputs)
    total, signals = np.zeros_like(network.weights), workspace(network, count)
    rows = np.arange(count, dtype=index)
    passes.add_error_gradient(
        network.structure.plan, network.weights, signals, examples, rows, slope_offset, total, 1.0
    )
    signals.out[CONSTANT] = 1.0
    return total, signals


def gradient(network: Network, examples: Examples) -> Floats:
    """∂E/∂w of the mean error, for frozen and pruned weights too."""
    return backpropagate(network, examples)[0] / len(examples.inputs)


def finite_difference(network: Network, examples: Examples, entry: int, step: float) -> float:
    """∂E/∂w of the mean error as (E(w + ε) − E(w − ε)) / 2ε."""
    nudge = np.zeros_like(network.weights)
    nudge[entry] = step
    above, below = (network.with_weights(network.weights + sign * nudge) for sign in (1, -1))
    return (score(above, examples).error - score(below, examples).error) / (2 * step)


def gradient_rows(network: Network, inputs: Floats, deltas: Floats) -> Floats:
    """[row, m, weight]: the gradient from each of m output-delta vectors [row, m, output]."""
    inputs, structure = _inputs(network, inputs), network.structure
    deltas = np.broadcast_to(deltas, (len(inputs), deltas.shape[1], structure.sizes[-1])).copy()
    rows = np.zeros((*deltas.shape[:2], len(network.weights)))
    passes.gradient_rows(
        structure.plan, network.weights, workspace(network, 1), inputs, deltas, rows
    )
    return rows


def gauss_newton(network: Network, inputs: Floats, diagonal: bool = False) -> Floats:
    """The Gauss–Newton Hessian JᵀJ of the mean error, or only its diagonal."""
    size = len(network.weights)
    total = np.zeros(size if diagonal else (size, size))
    step = max(1, _JACOBIAN_CELLS // (size * network.structure.sizes[-1]))
    for first in range(0, len(inputs), step):
        chunk = inputs[first : first + step]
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
    out, slopes = np.empty((2, net.size))
    passes.activation_curve(index(ACTIVATIONS[name]), net.astype(np.float64).ravel(), out, slopes)
    return out.reshape(net.shape), slopes.reshape(net.shape)
