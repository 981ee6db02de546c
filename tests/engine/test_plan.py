import numpy as np
import pytest

from simulator.engine.builders import Wiring, layered
from simulator.engine.kernels.layout import NO_BIAS
from tests.engine import reference


def links_of(plan):
    """(target, source, entry) of each link, checking that it is listed under its own layer."""
    yield from ((unit, 0, entry) for unit, entry in enumerate(plan.biases) if entry != NO_BIAS)
    for first, end, _, first_block, end_block, first_link, end_link in plan.layers.tolist():
        for target, source, entry in plan.links[first_link:end_link].tolist():
            assert first <= target < end
            yield target, source, entry
        for block in plan.blocks[first_block:end_block].tolist():
            target, targets, source, sources, entry, stride = block
            assert first <= target < target + targets <= end
            assert (source <= plan.inputs) == (source + sources - 1 <= plan.inputs)
            for j, i in np.ndindex(targets, sources):
                yield target + j, source + i, entry + j * stride + i


@pytest.mark.parametrize("largest", [3, 12])
def test_the_plan_holds_each_link_once(largest):
    for seed in range(100):
        s = reference.random_network(np.random.default_rng(seed), largest=largest).structure
        s.check()
        assert sorted(links_of(s.plan)) == list(zip(s.targets, s.sources, s.entries, strict=True))


def test_a_full_layer_is_one_block():
    network = layered((2, 4, 8, 1), ("tanh",) * 3, False, Wiring(np.random.default_rng(0)))
    assert len(network.structure.plan.blocks) == 3
