"""The error of an example, and its derivative by each output unit's net input."""

import math

from simulator.arrays import Floats
from simulator.engine.kernels.activations import SOFTMAX, THRESHOLD, exp, slope
from simulator.engine.kernels.compiler import ONE, ZERO, Index, formula
from simulator.engine.kernels.layout import Plan, Signals


@formula
def winner(plan: Plan, signals: Signals, example: Index, width: Index) -> Index:
    """The output unit with the largest net input, counted from the first output."""
    first = plan.first_output
    best: Index = ZERO
    for k in range(ONE, plan.outputs):
        net = signals.net[(first + k) * width + example]
        if net > signals.net[(first + best) * width + example]:
            best = k
    return best


@formula
def is_right(plan: Plan, signals: Signals, target: Floats, example: Index, width: Index) -> bool:
    if plan.outputs == ONE:
        return bool((signals.net[plan.first_output * width + example] > 0.0) == (target[0] > 0.5))
    return bool(target[winner(plan, signals, example, width)] > 0.5)


@formula
def error_of(plan: Plan, signals: Signals, target: Floats, example: Index, width: Index) -> float:
    # Cross-entropy is taken from the net inputs: the logarithm of a saturated output is infinite.
    error = 0.0
    if plan.output_kind == SOFTMAX:
        best = (plan.first_output + winner(plan, signals, example, width)) * width + example
        log_total = signals.net[best] - math.log(signals.out[best])
        for k in range(plan.outputs):
            net = signals.net[(plan.first_output + k) * width + example]
            error += target[k] * (log_total - net)
        return error
    for k in range(plan.outputs):
        at = (plan.first_output + k) * width + example
        if plan.cross_entropy:
            net = signals.net[at]
            error += max(net, 0.0) - target[k] * net + math.log1p(exp(-abs(net)))
        else:
            error += 0.5 * (target[k] - signals.out[at]) ** 2
    return error


@formula
def output_delta(plan: Plan, out: float, target: float, slope_offset: float) -> float:
    """δ = ∂E/∂net at an output unit.

    Cross-entropy cancels the slope. A threshold has none; leaving it out is the perceptron rule.
    """
    if plan.cross_entropy or plan.output_kind == THRESHOLD:
        return out - target
    return (out - target) * (slope(plan.output_kind, out) + slope_offset)
