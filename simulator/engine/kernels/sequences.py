"""Backpropagation through time: the ordinary passes, on a copy of the signals for each step.

The copies lie `plan.stride` apart, the latest first. So a link that reads unit i a step earlier is
an ordinary link from unit stride + i, and sends its share of a delta back there.
"""

import math

from simulator.arrays import Floats
from simulator.engine.kernels import single
from simulator.engine.kernels.compiler import ONE, ZERO, Index, formula, index, kernel
from simulator.engine.kernels.errors import error_of, is_right, output_delta, through_outputs
from simulator.engine.kernels.lanes import lane, span
from simulator.engine.kernels.layout import Indices, Plan, Sequences, Signals
from simulator.engine.kernels.passes import GRADIENT, SCORE
from simulator.engine.kernels.propagation import forward, send_back


@formula
def copy_of(plan: Plan, signals: Signals, step: Index, steps: Index) -> Signals:
    at = (steps - ONE - step) * plan.stride
    return Signals(signals.net[at:], signals.out[at:], signals.delta[at:])


@kernel
def run_forward(
    plan: Plan, weights: Floats, signals: Signals, inputs: Floats, rows: Indices
) -> None:
    """One sequence, from the state in the copy before its first step."""
    steps = index(len(rows))
    for step in span(ZERO, steps):
        forward(
            single, plan, weights, copy_of(plan, signals, step, steps), inputs, rows[step:], ONE
        )


@kernel
def run_backward(
    plan: Plan,
    weights: Floats,
    signals: Signals,
    steps: Index,
    own: Floats,
    depth: Index,
    total: Floats,
    scale: float,
) -> None:
    """From step len(own) − 1 back to the first, where `own` [step, output] holds each step's own
    ∂E/∂net at the outputs. No delta crosses a cut, and there is one after every `depth` steps."""
    last = index(len(own)) - ONE
    for done in span(ZERO, len(own)):
        step = last - done
        now = copy_of(plan, signals, step, steps)
        is_cut = step == last or (step + ONE) % depth == ZERO
        for i in span(ZERO if is_cut else plan.stride, plan.stride + plan.stride):
            now.delta[i] = 0.0
        through_outputs(plan, now)
        for k in span(ZERO, plan.outputs):
            now.delta[plan.first_output + k] += own[step, k]
        send_back(single, plan, weights, now, ONE)
        single.sum_backward(plan, plan.layers[0], weights, now.delta, ONE)
        single.add_gradient(plan, total, scale, now.out, now.delta, ONE)


@kernel
def sweep(
    plan: Plan,
    weights: Floats,
    signals: Signals,
    examples: Sequences,
    chosen: Indices,
    tasks: Index,
    slope_offset: float,
    total: Floats,
    scale: float,
) -> tuple[float, float]:
    """As `passes.sweep`, for the chosen sequences. Its means are over their steps."""
    starts, own, all_steps = examples.starts, examples.own, 0.0
    for sequence in chosen:
        all_steps += starts[sequence + ONE] - starts[sequence]
    if examples.per_step and all_steps:
        scale *= len(chosen) / all_steps
    error, right = 0.0, 0.0
    for sequence in chosen:
        rows = examples.rows[starts[sequence] : starts[sequence + ONE]]
        steps = index(len(rows))
        for i in span(steps * plan.stride, (steps + ONE) * plan.stride):
            signals.out[i] = 0.0
        run_forward(plan, weights, signals, examples.inputs, rows)
        for step in span(ZERO, steps):
            now = copy_of(plan, signals, step, steps)
            single.present(examples.targets, rows[step:], now.delta, plan.first_output, ONE)
            if tasks & SCORE:
                error += lane(error_of(plan, now, ZERO, ONE), ZERO)
                right += lane(is_right(plan, now, ZERO, ONE), ZERO)
            for k in span(ZERO, plan.outputs):
                at = plan.first_output + k
                own[step, k] = output_delta(plan, now.out[at], now.delta[at], slope_offset)
        if tasks & GRADIENT:
            run_backward(plan, weights, signals, steps, own[:steps], examples.depth, total, scale)
    among = all_steps if all_steps else math.nan
    return error / among, right / among
