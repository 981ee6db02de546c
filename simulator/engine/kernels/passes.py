"""The passes over a set of examples that Python and the training loop call."""

from simulator.arrays import Floats
from simulator.engine.kernels.activations import activate, slope
from simulator.engine.kernels.compiler import ONE, ZERO, Index, index, inlined, kernel
from simulator.engine.kernels.errors import error_of, is_right, output_delta
from simulator.engine.kernels.layout import Examples, Indices, Plan, Signals
from simulator.engine.kernels.propagation import add_gradient, backward, forward, present
from simulator.engine.kernels.rules import Memory, Rule, update

# Examples that go through together: enough to fill the vector units, few enough to stay in cache.
CHUNK = 128


@inlined
def forward_rows(
    plan: Plan, weights: Floats, signals: Signals, inputs: Floats, first: Index, width: Index
) -> None:
    for example in range(width):
        present(plan, signals, inputs[first + example], example, width)
    forward(plan, weights, signals, width)


@kernel
def respond(
    plan: Plan,
    weights: Floats,
    signals: Signals,
    inputs: Floats,
    units: Indices,
    net: Floats,
    out: Floats,
) -> None:
    """Fill net and out, each [unit, row], for the chosen units."""
    for first in range(0, len(inputs), CHUNK):
        width = index(min(CHUNK, len(inputs) - first))
        forward_rows(plan, weights, signals, inputs, index(first), width)
        for k in range(len(units)):
            for example in range(width):
                net[k, index(first) + example] = signals.net[units[k] * width + example]
                out[k, index(first) + example] = signals.out[units[k] * width + example]


@kernel
def evaluate(
    plan: Plan, weights: Floats, signals: Signals, examples: Examples
) -> tuple[float, float]:
    """The mean error and the share classified rightly. NaN where there are no examples."""
    count = len(examples.inputs)
    if count == 0:
        return float("nan"), float("nan")
    error, right = 0.0, 0
    for first in range(0, count, CHUNK):
        width = index(min(CHUNK, count - first))
        forward_rows(plan, weights, signals, examples.inputs, index(first), width)
        for example in range(width):
            target = examples.targets[index(first) + example]
            error += error_of(plan, signals, target, example, width)
            right += is_right(plan, signals, target, example, width)
    return error / count, right / count


@inlined
def add_chunk_gradient(
    plan: Plan,
    weights: Floats,
    signals: Signals,
    examples: Examples,
    rows: Indices,
    width: Index,
    slope_offset: float,
    total: Floats,
    scale: float,
) -> None:
    """Add scale × the summed gradient of the error of the first `width` rows to `total`."""
    for example in range(width):
        present(plan, signals, examples.inputs[rows[example]], example, width)
    forward(plan, weights, signals, width)
    for k in range(plan.outputs):
        for example in range(width):
            at = (plan.first_output + k) * width + example
            target = examples.targets[rows[example], k]
            signals.delta[at] = output_delta(plan, signals.out[at], target, slope_offset)
    backward(plan, weights, signals, width)
    add_gradient(plan, total, scale, signals, width)


@kernel
def add_error_gradient(
    plan: Plan,
    weights: Floats,
    signals: Signals,
    examples: Examples,
    rows: Indices,
    offset: float,
    total: Floats,
    scale: float,
) -> None:
    for first in range(0, len(rows), CHUNK):
        chunk = rows[first : first + CHUNK]
        width = index(len(chunk))
        add_chunk_gradient(plan, weights, signals, examples, chunk, width, offset, total, scale)


@kernel
def gradient_rows(
    plan: Plan, weights: Floats, signals: Signals, inputs: Floats, deltas: Floats, rows: Floats
) -> None:
    """rows[n, m] = the gradient that output deltas[n, m] give on example n."""
    for n in range(len(inputs)):
        forward_rows(plan, weights, signals, inputs, index(n), ONE)
        for m in range(deltas.shape[1]):
            for k in range(plan.outputs):
                signals.delta[plan.first_output + k] = deltas[n, m, k]
            backward(plan, weights, signals, ONE)
            add_gradient(plan, rows[n, m], 1.0, signals, ONE)


@kernel
def apply_rule(rule: Rule, memory: Memory, weights: Floats, gradient: Floats) -> None:
    """One update, which uses the gradient up."""
    update(rule, memory, weights, gradient)
    for i in range(len(gradient)):
        gradient[i] = 0.0


@kernel
def activation_curve(kind: Index, net: Floats, out: Floats, slopes: Floats) -> None:
    activate(kind, net, out, ZERO, index(len(net)))
    for i in range(len(net)):
        slopes[i] = slope(kind, out[i])
