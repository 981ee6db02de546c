"""The sums of backpropagation for one example. Lanes hold neighbouring links of a unit.

The functions are those of `several`, with a `width` of one.
"""

from simulator.arrays import Floats
from simulator.engine.kernels.activations import slope
from simulator.engine.kernels.compiler import FOUR, ONE, ZERO, Index, formula, index
from simulator.engine.kernels.lanes import (
    four,
    keep_first,
    side_by_side,
    span,
    store,
    sum_of_each,
)
from simulator.engine.kernels.layout import (
    END_BLOCK,
    END_LINK,
    END_UNIT,
    FIRST_BLOCK,
    FIRST_LINK,
    FIRST_UNIT,
    KIND,
    NO_BIAS,
    Indices,
    Plan,
    block_at,
    four_rows,
    link_at,
)


@formula
def present(table: Floats, rows: Indices, values: Floats, first: Index, width: Index) -> None:
    """Put the first of the rows on the units from `first` on."""
    row = rows[ZERO]
    for i in span(ZERO, table.shape[1]):
        values[first + i] = table[row, i]


@formula
def sum_forward(
    plan: Plan, layer: Indices, weights: Floats, net: Floats, out: Floats, width: Index
) -> None:
    """netⱼ = Σᵢ wⱼᵢ outᵢ for the units of a layer."""
    for unit in span(layer[FIRST_UNIT], layer[END_UNIT]):
        bias = plan.biases[unit]
        net[unit] = 0.0 if bias == NO_BIAS else weights[index(bias)]
    for k in span(layer[FIRST_LINK], layer[END_LINK]):
        target, source, entry = link_at(plan.links, k)
        net[target] += weights[entry] * out[source]
    for block in span(layer[FIRST_BLOCK], layer[END_BLOCK]):
        target, targets, source, sources, entry, stride = block_at(plan.blocks, block)
        in_fours = sources - sources % FOUR
        for j in span(ZERO, targets, FOUR):  # four units at a time share each number fetched
            a, b, c, d = four_rows(entry, stride, j, targets)
            sum_a = sum_b = sum_c = sum_d = 0.0
            for i in span(ZERO, in_fours, FOUR):
                x = four(out, source + i)
                sum_a += four(weights, a + i) * x
                sum_b += four(weights, b + i) * x
                sum_c += four(weights, c + i) * x
                sum_d += four(weights, d + i) * x
            sums = sum_of_each(sum_a, sum_b, sum_c, sum_d)
            for i in span(in_fours, sources):
                w = side_by_side(weights[a + i], weights[b + i], weights[c + i], weights[d + i])
                sums += w * out[source + i]
            store(net, target + j, four(net, target + j) + keep_first(sums, targets - j))


@formula
def sum_backward(plan: Plan, layer: Indices, weights: Floats, delta: Floats, width: Index) -> None:
    """Add Σⱼ wⱼᵢ δⱼ over the units j of a layer to each hidden unit i that feeds it."""
    for k in span(layer[FIRST_LINK], layer[END_LINK]):
        target, source, entry = link_at(plan.links, k)
        if source > plan.inputs:
            delta[source] += weights[entry] * delta[target]
    for block in span(layer[FIRST_BLOCK], layer[END_BLOCK]):
        target, targets, source, sources, entry, stride = block_at(plan.blocks, block)
        if source <= plan.inputs:
            continue
        in_fours = sources - sources % FOUR
        for i in span(ZERO, in_fours, FOUR):
            sums = 0.0
            for j in span(ZERO, targets):
                sums += four(weights, entry + j * stride + i) * delta[target + j]
            store(delta, source + i, four(delta, source + i) + sums)
        for i in span(in_fours, sources):
            total = 0.0
            for j in span(ZERO, targets):
                total += weights[entry + j * stride + i] * delta[target + j]
            delta[source + i] += total


@formula
def times_slope(layer: Indices, out: Floats, delta: Floats, width: Index) -> None:
    """Multiply the deltas of a layer by f′."""
    kind = layer[KIND]
    for unit in span(layer[FIRST_UNIT], layer[END_UNIT]):
        delta[unit] *= slope(kind, out[unit])


@formula
def add_gradient(
    plan: Plan, total: Floats, scale: float, out: Floats, delta: Floats, width: Index
) -> None:
    """Add scale × δⱼ outᵢ to the entry of each link."""
    for unit in span(ONE + plan.inputs, plan.first_output + plan.outputs):
        bias = plan.biases[unit]
        if bias != NO_BIAS:
            total[index(bias)] += scale * delta[unit]
    for k in span(ZERO, len(plan.links)):
        target, source, entry = link_at(plan.links, k)
        total[entry] += scale * delta[target] * out[source]
    for block in span(ZERO, len(plan.blocks)):
        target, targets, source, sources, entry, stride = block_at(plan.blocks, block)
        in_fours = sources - sources % FOUR
        for done in span(ZERO, targets):
            j: Index = targets - ONE - done  # the rows that were read last are still in the cache
            row, factor = entry + j * stride, scale * delta[target + j]
            for i in span(ZERO, in_fours, FOUR):
                store(total, row + i, four(total, row + i) + factor * four(out, source + i))
            for i in span(in_fours, sources):
                total[row + i] += factor * out[source + i]
