"""The error of an example, and its derivative by each output unit's net input.

Lanes hold examples n … n + 7. Their targets wait in the output units' deltas.
"""

import math

from simulator.engine.kernels.activations import SOFTMAX, THRESHOLD, exp, slope
from simulator.engine.kernels.compiler import ONE, Index, formula
from simulator.engine.kernels.lanes import Lanes, at_least, at_most, eight, log, log1p, span, step
from simulator.engine.kernels.layout import Plan, Signals


@formula
def error_of(plan: Plan, signals: Signals, n: Index, width: Index) -> Lanes:
    # Cross-entropy is taken from the net inputs: the logarithm of a saturated output is infinite.
    first, end = plan.first_output * width + n, (plan.first_output + plan.outputs) * width
    error: Lanes = 0.0
    log_total: Lanes = 0.0  # ln Σ exp(net), from the largest output since it cannot be near zero
    if plan.output_kind == SOFTMAX:
        top_net, top_out = -math.inf, 0.0
        for at in span(first, end, width):
            top_net = at_least(eight(signals.net, at), top_net)
            top_out = at_least(eight(signals.out, at), top_out)
        log_total = top_net - log(top_out)
    for at in span(first, end, width):
        net, out, target = eight(signals.net, at), eight(signals.out, at), eight(signals.delta, at)
        if plan.output_kind == SOFTMAX:  # −r ln y
            error += target * (log_total - net)
        elif plan.cross_entropy:  # −r ln y − (1 − r) ln(1 − y)
            above, below = exp(at_most(net, 0.0 - net))
            error += at_least(net, 0.0) - target * net + log1p(above / below)
        else:
            error += 0.5 * (target - out) * (target - out)
    return error


@formula
def output_delta(plan: Plan, out: Lanes, target: Lanes, slope_offset: float) -> Lanes:
    """δ = ∂E/∂net at an output unit.

    Cross-entropy cancels the slope. A threshold has none; leaving it out is the perceptron rule.
    """
    if plan.cross_entropy or plan.output_kind == THRESHOLD:
        return out - target
    return (out - target) * (slope(plan.output_kind, out) + slope_offset)


@formula
def through_outputs(plan: Plan, signals: Signals) -> None:
    """For one example, turn the ∂E/∂y that the output units' deltas hold into ∂E/∂net."""
    out, delta, end = signals.out, signals.delta, plan.first_output + plan.outputs
    mean = 0.0
    for unit in span(plan.first_output, end):
        mean += out[unit] * delta[unit]
    for unit in span(plan.first_output, end):
        if plan.output_kind == SOFTMAX:  # every output depends on every net input
            delta[unit] = out[unit] * (delta[unit] - mean)
        else:
            delta[unit] *= slope(plan.output_kind, out[unit])


@formula
def is_right(plan: Plan, signals: Signals, n: Index, width: Index) -> Lanes:
    """1 or 0. A lone output says yes by a positive net input; of several, the largest wins."""
    first, end = plan.first_output * width + n, (plan.first_output + plan.outputs) * width
    best, wanted = eight(signals.net, first), step(eight(signals.delta, first) - 0.5)
    if plan.outputs == ONE:
        miss = step(best) - wanted
        return 1.0 - miss * miss
    for at in span(first + width, end, width):
        net = eight(signals.net, at)
        wanted += step(net - best) * (step(eight(signals.delta, at) - 0.5) - wanted)
        best = at_least(net, best)
    return wanted
