"""Backpropagation: activations forward, deltas backward, and the gradient from the two.

The sums are left to `form`, a module: `single` for one example, `several` for `width` of them.
"""

from types import ModuleType

from simulator.arrays import Floats
from simulator.engine.kernels.activations import SOFTMAX, activate, softmax
from simulator.engine.kernels.compiler import EIGHT, ONE, ZERO, Index, formula, index, inlined
from simulator.engine.kernels.errors import output_delta
from simulator.engine.kernels.lanes import eight, span, store
from simulator.engine.kernels.layout import (
    END_UNIT,
    FIRST_UNIT,
    KIND,
    Indices,
    Plan,
    Signals,
)


@formula
def forward(
    form: ModuleType,
    plan: Plan,
    weights: Floats,
    signals: Signals,
    inputs: Floats,
    rows: Indices,
    width: Index,
) -> None:
    """netⱼ = Σᵢ wⱼᵢ outᵢ and outⱼ = f(netⱼ), layer by layer."""
    net, out = signals.net, signals.out
    form.present(inputs, rows, out, ONE, width)  # the inputs follow the constant unit
    for number in span(ZERO, len(plan.layers)):
        layer = plan.layers[number]
        form.sum_forward(plan, layer, weights, net, out, width)
        first, end, kind = layer[FIRST_UNIT], layer[END_UNIT], layer[KIND]
        if kind == SOFTMAX:
            softmax(net, out, first, end, width)
        else:
            activate(kind, net, out, first * width, end * width)


@inlined
def backward(form: ModuleType, plan: Plan, weights: Floats, signals: Signals, width: Index) -> None:
    """δᵢ = f′(netᵢ) Σⱼ wⱼᵢ δⱼ for the hidden units, from whatever deltas the outputs hold."""
    for i in span((ONE + plan.inputs) * width, plan.first_output * width):
        signals.delta[i] = 0.0
    send_back(form, plan, weights, signals, width)


@inlined
def send_back(
    form: ModuleType, plan: Plan, weights: Floats, signals: Signals, width: Index
) -> None:
    """As `backward`, with each sum starting from what the unit's delta holds already."""
    delta, layers = signals.delta, index(len(plan.layers))
    for done in span(ONE, layers):
        form.sum_backward(plan, plan.layers[layers - done], weights, delta, width)
        form.times_slope(plan.layers[layers - done - ONE], signals.out, delta, width)


@inlined
def backpropagate(
    form: ModuleType,
    plan: Plan,
    weights: Floats,
    signals: Signals,
    count: Index,
    width: Index,
    slope_offset: float,
    total: Floats,
    scale: float,
) -> None:
    """Add scale × ∂E/∂wⱼᵢ = δⱼ outᵢ to `total`, where links that share an entry add up.

    `count` examples have gone forward, and their targets wait in the output units' deltas.
    """
    out, delta = signals.out, signals.delta
    first, end = plan.first_output * width, (plan.first_output + plan.outputs) * width
    for at in span(first, end, EIGHT):
        store(delta, at, output_delta(plan, eight(out, at), eight(delta, at), slope_offset))
    for spare in span(count, width):
        for at in span(first + spare, end, width):
            delta[at] = 0.0
    backward(form, plan, weights, signals, width)
    form.add_gradient(plan, total, scale, out, delta, width)
