"""The passes over a set of examples that Python and the training loop call."""

import math

from simulator.arrays import Floats
from simulator.engine.kernels import several, single
from simulator.engine.kernels.activations import activate, slope
from simulator.engine.kernels.compiler import (
    EIGHT,
    ONE,
    TWO,
    ZERO,
    Index,
    formula,
    index,
    inlined,
    kernel,
)
from simulator.engine.kernels.errors import error_of, is_right
from simulator.engine.kernels.lanes import WIDE, keep_first, span, sum_of
from simulator.engine.kernels.layout import Examples, Indices, Plan, Signals
from simulator.engine.kernels.propagation import backpropagate, backward, forward
from simulator.engine.kernels.rules import (
    DESCENT,
    QUICKPROP,
    Memory,
    Rule,
    adam,
    clip,
    descend,
    quickprop,
)

SCORE, GRADIENT = ONE, TWO  # the tasks of a sweep


@formula
def chunk_at(plan: Plan, rows: Indices, first: Index) -> tuple[Indices, Index, Index]:
    """The rows that go through together, their number, and that rounded up to whole lanes."""
    chunk = rows[first : first + plan.chunk]
    count = index(len(chunk))
    return chunk, count, (count + WIDE - ONE) // WIDE * WIDE


@kernel
def respond(
    plan: Plan,
    weights: Floats,
    signals: Signals,
    inputs: Floats,
    rows: Indices,
    units: Indices,
    net: Floats,
    out: Floats,
) -> None:
    """Fill net and out, each [unit, row], for the chosen units."""
    for first in span(ZERO, len(rows), plan.chunk):
        chunk, count, width = chunk_at(plan, rows, first)
        forward(several, plan, weights, signals, inputs, chunk, width)
        for k in span(ZERO, len(units)):
            at = units[k] * width
            for n in span(ZERO, count):
                net[k, chunk[n]], out[k, chunk[n]] = signals.net[at + n], signals.out[at + n]


@kernel
def sweep(
    plan: Plan,
    weights: Floats,
    signals: Signals,
    examples: Examples,
    rows: Indices,
    tasks: Index,
    slope_offset: float,
    total: Floats,
    scale: float,
) -> tuple[float, float]:
    """Take some rows forward, for either task or both.

    SCORE returns their mean error and the share classified rightly; NaN where there are no rows.
    GRADIENT adds scale × the summed gradient of their error to `total`.
    """
    inputs, targets = examples
    error, right = 0.0, 0.0
    for first in span(ZERO, len(rows), plan.chunk):
        chunk, count, width = chunk_at(plan, rows, first)
        forward(several, plan, weights, signals, inputs, chunk, width)
        several.present(targets, chunk, signals.delta, plan.first_output, width)
        if tasks & SCORE:
            for n in span(ZERO, count, EIGHT):
                error += keep_first(error_of(plan, signals, n, width), count - n)
                right += keep_first(is_right(plan, signals, n, width), count - n)
        if tasks & GRADIENT:
            backpropagate(several, plan, weights, signals, count, width, slope_offset, total, scale)
    among = len(rows) if len(rows) else math.nan
    return sum_of(error) / among, sum_of(right) / among


def _add_example_gradient(
    plan: Plan,
    weights: Floats,
    signals: Signals,
    examples: Examples,
    rows: Indices,
    slope_offset: float,
    total: Floats,
    scale: float,
) -> None:
    """Add scale × the gradient of the error of a single row to `total`."""
    inputs, targets = examples
    single.present(targets, rows, signals.delta, plan.first_output, ONE)
    forward(single, plan, weights, signals, inputs, rows, ONE)
    backpropagate(single, plan, weights, signals, ONE, ONE, slope_offset, total, scale)


# The training loop has it pasted in, since a call would cost a tiny network much of its speed.
add_example_gradient = kernel(_add_example_gradient)
add_example_gradient_inline = inlined(_add_example_gradient)


@kernel
def gradient_rows(
    plan: Plan,
    weights: Floats,
    signals: Signals,
    inputs: Floats,
    rows: Indices,
    deltas: Floats,
    totals: Floats,
) -> None:
    """totals[n, m] = the gradient that output deltas[n, m] give on the nth of the rows."""
    for n in span(ZERO, len(rows)):
        forward(single, plan, weights, signals, inputs, rows[n:], ONE)
        for m in span(ZERO, deltas.shape[1]):
            for k in span(ZERO, plan.outputs):
                signals.delta[plan.first_output + k] = deltas[n, m, k]
            backward(single, plan, weights, signals, ONE)
            single.add_gradient(plan, totals[n, m], 1.0, signals.out, signals.delta, ONE)


@kernel
def apply_rule(rule: Rule, memory: Memory, weights: Floats, gradient: Floats) -> None:
    """One update, which uses the gradient up."""
    if rule.clip > 0.0:
        clip(rule, gradient)
    if rule.kind == DESCENT:
        descend(rule, memory, weights, gradient)
    elif rule.kind == QUICKPROP:
        quickprop(rule, memory, weights, gradient)
    else:
        adam(rule, memory, weights, gradient)


@kernel
def activation_curve(kind: Index, signals: Signals, count: Index) -> None:
    """From the first `count` net inputs: their outputs, and their slopes in place of deltas."""
    activate(kind, signals.net, signals.out, ZERO, count)
    for i in span(ZERO, count):
        signals.delta[i] = slope(kind, signals.out[i])
