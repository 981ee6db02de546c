"""The penalty for answering differently on two forms of one example: λₕ Σ (g(x) − g(x′))²."""

from simulator.arrays import Floats
from simulator.engine.kernels import passes, single
from simulator.engine.kernels.compiler import ONE, TWO, ZERO, Index, formula, kernel
from simulator.engine.kernels.errors import output_delta, through_outputs
from simulator.engine.kernels.lanes import span
from simulator.engine.kernels.layout import Examples, Hinted, Indices, Plan, Signals
from simulator.engine.kernels.propagation import backward, forward


@formula
def _side(plan: Plan, signals: Signals, side: Index) -> Signals:
    at = side * plan.stride
    return Signals(signals.net[at:], signals.out[at:], signals.delta[at:])


@kernel
def sweep(
    plan: Plan,
    weights: Floats,
    signals: Signals,
    examples: Hinted,
    rows: Indices,
    tasks: Index,
    slope_offset: float,
    total: Floats,
    scale: float,
) -> tuple[float, float]:
    """As `passes.sweep`, with the penalty in the gradient but not in the score."""
    inputs, targets, twins, strength = examples
    for n in span(ZERO, len(rows) if tasks & passes.GRADIENT else 0):
        for side in span(ZERO, TWO):
            own = _side(plan, signals, side)
            forward(single, plan, weights, own, twins if side else inputs, rows[n:], ONE)
        for side in span(ZERO, TWO):
            own, other = _side(plan, signals, side), _side(plan, signals, ONE - side)
            for at in span(plan.first_output, plan.first_output + plan.outputs):
                own.delta[at] = 2.0 * strength * (own.out[at] - other.out[at])
            through_outputs(plan, own)
            if side == ZERO:  # the error's own deltas go back in the same pass
                for k in span(ZERO, plan.outputs):
                    at = plan.first_output + k
                    own.delta[at] += output_delta(
                        plan, own.out[at], targets[rows[n], k], slope_offset
                    )
            backward(single, plan, weights, own, ONE)
            single.add_gradient(plan, total, scale, own.out, own.delta, ONE)
    scored, plain = rows if tasks & passes.SCORE else rows[:0], Examples(inputs, targets)
    return passes.sweep(plan, weights, signals, plain, scored, passes.SCORE, 0.0, total, 0.0)
