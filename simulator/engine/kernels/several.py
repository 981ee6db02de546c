"""The sums of backpropagation for `width` examples, a multiple of `WIDE`.

Lanes hold one unit's numbers for neighbouring examples. Blocks go four units at a time, so that
each number fetched is used several times.
"""

from simulator.arrays import Floats
from simulator.engine.kernels.activations import slope
from simulator.engine.kernels.compiler import (
    EIGHT,
    FOUR,
    ONE,
    THREE,
    TWO,
    ZERO,
    Index,
    formula,
    index,
)
from simulator.engine.kernels.lanes import (
    WIDE,
    Lanes,
    eight,
    four,
    lane,
    side_by_side,
    span,
    store,
    sum_of,
    sum_of_each,
    wide,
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

_STRIP = index(64)  # sources whose values stay in the nearest cache while every target reads them


@formula
def present(table: Floats, rows: Indices, values: Floats, first: Index, width: Index) -> None:
    """Put rows on the units from `first` on. The last row fills any spare lanes."""
    for n in span(ZERO, width, FOUR):
        a, b, c, d = four_rows(ZERO, ONE, n, index(len(rows)))
        a, b, c, d = rows[a], rows[b], rows[c], rows[d]
        for i in span(ZERO, table.shape[1]):
            column = side_by_side(table[a, i], table[b, i], table[c, i], table[d, i])
            store(values, (first + i) * width + n, column)


@formula
def sum_forward(
    plan: Plan, layer: Indices, weights: Floats, net: Floats, out: Floats, width: Index
) -> None:
    """netⱼ = Σᵢ wⱼᵢ outᵢ for the units of a layer."""
    for unit in span(layer[FIRST_UNIT], layer[END_UNIT]):
        bias = plan.biases[unit]
        w = 0.0 if bias == NO_BIAS else weights[index(bias)]
        for at in span(unit * width, (unit + ONE) * width, FOUR):
            store(net, at, side_by_side(w, w, w, w))
    for k in span(layer[FIRST_LINK], layer[END_LINK]):
        target, source, entry = link_at(plan.links, k)
        _pass_along(net, target, out, source, weights[entry], width)
    for block in span(layer[FIRST_BLOCK], layer[END_BLOCK]):
        target, targets, source, sources, entry, stride = block_at(plan.blocks, block)
        _pass_through(
            net, target, targets, out, source, sources, weights, entry, stride, ONE, width
        )


@formula
def sum_backward(plan: Plan, layer: Indices, weights: Floats, delta: Floats, width: Index) -> None:
    """Add Σⱼ wⱼᵢ δⱼ over the units j of a layer to each hidden unit i that feeds it."""
    for k in span(layer[FIRST_LINK], layer[END_LINK]):
        target, source, entry = link_at(plan.links, k)
        if source > plan.inputs:
            _pass_along(delta, source, delta, target, weights[entry], width)
    for block in span(layer[FIRST_BLOCK], layer[END_BLOCK]):
        target, targets, source, sources, entry, stride = block_at(plan.blocks, block)
        if source > plan.inputs:
            _pass_through(
                delta, source, sources, delta, target, targets, weights, entry, ONE, stride, width
            )


@formula
def times_slope(layer: Indices, out: Floats, delta: Floats, width: Index) -> None:
    """Multiply the deltas of a layer by f′."""
    kind = layer[KIND]
    for at in span(layer[FIRST_UNIT] * width, layer[END_UNIT] * width, EIGHT):
        store(delta, at, eight(delta, at) * slope(kind, eight(out, at)))


@formula
def add_gradient(
    plan: Plan, total: Floats, scale: float, out: Floats, delta: Floats, width: Index
) -> None:
    """Add scale × δⱼ outᵢ, summed over the examples, to the entry of each link."""
    for unit in span(ONE + plan.inputs, plan.first_output + plan.outputs):
        bias = plan.biases[unit]
        if bias != NO_BIAS:
            deltas = 0.0
            for n in span(ZERO, width, EIGHT):
                deltas += eight(delta, unit * width + n)
            total[index(bias)] += scale * sum_of(deltas)
    for k in span(ZERO, len(plan.links)):
        target, source, entry = link_at(plan.links, k)
        products = 0.0
        for n in span(ZERO, width, EIGHT):
            products += eight(delta, target * width + n) * eight(out, source * width + n)
        total[entry] += scale * sum_of(products)
    for block in span(ZERO, len(plan.blocks)):
        target, targets, source, sources, entry, stride = block_at(plan.blocks, block)
        for strip in span(ZERO, sources, _STRIP):
            for j in span(ZERO, targets, TWO):  # two targets, u and v, by four sources, a to d
                row, paired = entry + j * stride, j + ONE < targets
                u = (target + j) * width
                v = u + width if paired else u
                for i in span(strip, min(strip + _STRIP, sources), FOUR):
                    a, b, c, d = four_rows(source * width, width, i, sources)
                    ua = ub = uc = ud = va = vb = vc = vd = 0.0
                    for n in span(ZERO, width, FOUR):
                        du, dv = four(delta, u + n), four(delta, v + n)
                        xa, xb = four(out, a + n), four(out, b + n)
                        xc, xd = four(out, c + n), four(out, d + n)
                        ua, ub, uc, ud = ua + du * xa, ub + du * xb, uc + du * xc, ud + du * xd
                        va, vb, vc, vd = va + dv * xa, vb + dv * xb, vc + dv * xc, vd + dv * xd
                    at, left = row + i, sources - i
                    _add_first(total, at, scale * sum_of_each(ua, ub, uc, ud), left)
                    if paired:
                        _add_first(total, at + stride, scale * sum_of_each(va, vb, vc, vd), left)


@formula
def _pass_along(
    totals: Floats, to: Index, values: Floats, origin: Index, weight: Lanes, width: Index
) -> None:
    """Add weight × unit `origin`'s values to unit `to`'s totals."""
    for n in span(ZERO, width, EIGHT):
        at = to * width + n
        store(totals, at, eight(totals, at) + weight * eight(values, origin * width + n))


@formula
def _pass_through(
    totals: Floats,
    to: Index,
    receivers: Index,
    values: Floats,
    origin: Index,
    senders: Index,
    weights: Floats,
    entry: Index,
    j_step: Index,
    i_step: Index,
    width: Index,
) -> None:
    """The same for a block: unit origin + i reaches to + j by entry + j·j_step + i·i_step."""
    for j in span(ZERO, receivers, FOUR):
        a, b, c, d = four_rows(entry, j_step, j, receivers)
        for n in span(ZERO, width, WIDE):
            sum_a = sum_b = sum_c = sum_d = 0.0
            for i in span(ZERO, senders):
                x, along = wide(values, (origin + i) * width + n), i * i_step
                sum_a += weights[a + along] * x
                sum_b += weights[b + along] * x
                sum_c += weights[c + along] * x
                sum_d += weights[d + along] * x
            at = (to + j) * width + n
            store(totals, at, wide(totals, at) + sum_a)
            if j + ONE < receivers:
                store(totals, at + width, wide(totals, at + width) + sum_b)
            if j + TWO < receivers:
                store(totals, at + TWO * width, wide(totals, at + TWO * width) + sum_c)
            if j + THREE < receivers:
                store(totals, at + THREE * width, wide(totals, at + THREE * width) + sum_d)


@formula
def _add_first(total: Floats, at: Index, sums: Lanes, count: Index) -> None:
    """Add no more than `count` of four lanes, since the weights have no room to run over."""
    if count >= FOUR:
        store(total, at, four(total, at) + sums)
    else:
        for k in span(ZERO, count):
            total[at + k] += lane(sums, k)
