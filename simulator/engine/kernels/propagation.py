"""Backpropagation: activations forward, deltas backward, and the gradient from the two.

Each pass has a form for one example (width 1), which runs along a unit's links, and a form for
several, which runs along the examples. Either way the innermost loop reads memory in order.
"""

from simulator.arrays import Floats
from simulator.engine.kernels.activations import SOFTMAX, activate, slope, softmax
from simulator.engine.kernels.compiler import ONE, Index, formula, index
from simulator.engine.kernels.layout import (
    END_BLOCK,
    END_UNIT,
    ENTRY,
    FIRST_BLOCK,
    FIRST_UNIT,
    KIND,
    NO_BIAS,
    SOURCE,
    SOURCES,
    STRIDE,
    TARGET,
    TARGETS,
    Plan,
    Signals,
)
from simulator.engine.kernels.sums import add_dots, add_rows


@formula
def block_at(plan: Plan, b: Index) -> tuple[Index, ...]:
    row = plan.blocks[b]
    return row[TARGET], row[TARGETS], row[SOURCE], row[SOURCES], row[ENTRY], row[STRIDE]


@formula
def present(plan: Plan, signals: Signals, inputs: Floats, example: Index, width: Index) -> None:
    """Put one example on the input units, which follow the constant unit."""
    for i in range(plan.inputs):
        signals.out[(ONE + i) * width + example] = inputs[i]


@formula
def forward(plan: Plan, weights: Floats, signals: Signals, width: Index) -> None:
    """netⱼ = Σᵢ wⱼᵢ outᵢ and outⱼ = f(netⱼ), layer by layer."""
    net, out = signals.net, signals.out
    for layer in range(index(len(plan.layers))):
        first, end = plan.layers[layer, FIRST_UNIT], plan.layers[layer, END_UNIT]
        for unit in range(first, end):
            bias = 0.0 if plan.biases[unit] == NO_BIAS else weights[index(plan.biases[unit])]
            for example in range(width):
                net[unit * width + example] = bias
        for b in range(plan.layers[layer, FIRST_BLOCK], plan.layers[layer, END_BLOCK]):
            target, targets, source, sources, entry, stride = block_at(plan, b)
            if width == ONE:
                add_dots(net, target, 1.0, out, source, weights, entry, stride, targets, sources)
                continue
            for j in range(targets):
                at, row = (target + j) * width, entry + j * stride
                add_rows(net, at, weights, row, ONE, out, source * width, width, sources, width)
        kind = plan.layers[layer, KIND]
        if kind == SOFTMAX:
            softmax(net, out, first, end, width)
        else:
            activate(kind, net, out, first * width, end * width)


@formula
def backward(plan: Plan, weights: Floats, signals: Signals, width: Index) -> None:
    """δᵢ = f′(netᵢ) Σⱼ wⱼᵢ δⱼ for the hidden units, from whatever deltas the outputs hold."""
    out, delta = signals.out, signals.delta
    for i in range((ONE + plan.inputs) * width, plan.first_output * width):
        delta[i] = 0.0
    for layer in range(len(plan.layers) - 1, 0, -1):
        for b in range(plan.layers[layer, FIRST_BLOCK], plan.layers[layer, END_BLOCK]):
            target, targets, source, sources, entry, stride = block_at(plan, b)
            if source <= plan.inputs:
                continue
            if width == ONE:
                add_rows(
                    delta, source, delta, target, ONE, weights, entry, stride, targets, sources
                )
                continue
            for i in range(sources):
                at, above = (source + i) * width, target * width
                add_rows(delta, at, weights, entry + i, stride, delta, above, width, targets, width)
        below = plan.layers[layer - 1]
        kind = below[KIND]
        for i in range(below[FIRST_UNIT] * width, below[END_UNIT] * width):
            delta[i] *= slope(kind, out[i])


@formula
def add_gradient(plan: Plan, total: Floats, scale: float, signals: Signals, width: Index) -> None:
    """Add scale × ∂E/∂wⱼᵢ = δⱼ outᵢ to `total`. Links that share an entry add up in it."""
    out, delta = signals.out, signals.delta
    for unit in range(ONE + plan.inputs, plan.first_output + plan.outputs):
        if plan.biases[unit] != NO_BIAS:
            deltas = 0.0
            for example in range(width):
                deltas += delta[unit * width + example]
            total[index(plan.biases[unit])] += scale * deltas
    for b in range(index(len(plan.blocks))):
        target, targets, source, sources, entry, stride = block_at(plan, b)
        for j in range(targets):
            row, at = entry + j * stride, (target + j) * width
            if width == ONE:
                factor = scale * delta[at]
                for i in range(sources):
                    total[row + i] += factor * out[source + i]
            else:
                add_dots(total, row, scale, delta, at, out, source * width, width, sources, width)
