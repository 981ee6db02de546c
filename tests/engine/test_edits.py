from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from simulator.engine import edits, measures
from simulator.engine.builders import Wiring, layered, redrawn
from simulator.engine.network import LinkId
from simulator.errors import InputError
from tests.engine import reference


@pytest.fixture
def wiring():
    return Wiring(np.random.default_rng(0))


@pytest.fixture
def network(wiring):
    return layered((2, 3, 2, 1), ("tanh", "relu", "linear"), False, wiring)


def by_link(network):
    s = network.structure
    s.check()
    columns = (network.weights, s.initial, s.frozen, s.pruned)
    return {s.link_id(i): tuple(c[entry] for c in columns) for i, entry in enumerate(s.entries)}


@pytest.mark.parametrize("seed", range(30))
def test_units_come_and_go_and_the_other_weights_stay(seed, wiring):
    random = np.random.default_rng(seed)
    network = reference.random_network(random)
    for _ in range(5):
        s, before = network.structure, by_link(network)
        hidden = s.ids[s.starts[1] : s.starts[-2]]
        if len(hidden) and random.random() < 0.6:
            unit = int(random.choice(hidden))
            network = edits.remove_units(network, [unit], wiring)
            before = {link: state for link, state in before.items() if unit not in link}
            assert network.structure.position(unit) is None
        else:
            network = edits.add_units(network, int(random.integers(len(s.sizes) - 1)), 2, wiring)
            assert len(network.structure.ids) == len(s.ids) + 2
        assert before.items() <= by_link(network).items()


def test_shared_weights_stay_shared_through_an_edit(wiring):
    for seed in range(10):
        network = reference.random_network(np.random.default_rng(seed))
        old, new = network.structure, edits.add_units(network, 0, 1, wiring).structure
        assert len(new.entries) - len(new.initial) == len(old.entries) - len(old.initial)


def test_removing_a_layer_links_its_neighbours(network, wiring):
    s = network.structure
    after = edits.remove_units(network, s.ids[s.layer(1)].tolist(), wiring).structure
    assert (after.sizes, after.activations, after.link_count) == ((2, 2, 1), ("relu", "linear"), 9)


@pytest.mark.parametrize("layer", [0, -1])
def test_the_last_input_or_output_cannot_go(network, wiring, layer):
    s = network.structure
    with pytest.raises(InputError, match="at least one"):
        edits.remove_units(network, s.ids[s.layer(layer)].tolist(), wiring)


def test_a_new_linear_layer_or_link_changes_no_output(network, wiring):
    inputs = wiring.random.normal(size=(9, 2))
    for edited in (
        edits.add_layer(network, 1, "linear", wiring),
        edits.add_link(network, LinkId(8, 1)),
    ):
        assert len(by_link(edited)) > len(by_link(network))
        assert_allclose(measures.respond(edited, inputs), measures.respond(network, inputs))


def test_a_new_first_layer_keeps_the_layers_above(network, wiring):
    above = {link: state for link, state in by_link(network).items() if link.source not in (1, 2)}
    assert above.items() <= by_link(edits.add_layer(network, 0, "tanh", wiring)).items()


@pytest.mark.parametrize("ends", [(1, 2), (0, 1), (1, 3), (3, 3), (1, 99)])
def test_impossible_links_are_refused(network, ends):
    with pytest.raises(InputError):
        edits.add_link(network, LinkId(*ends))


def test_a_pruned_weight_is_zero_until_it_is_given_a_value(network):
    entry = np.array([4])
    pruned = edits.prune(network, entry)
    assert (pruned.weights[4], pruned.restarted().weights[4]) == (0, 0)
    assert pruned.structure.weight_count == network.structure.weight_count - 1
    assert by_link(edits.set_weights(pruned, entry, network.weights[entry])) == by_link(network)
    with pytest.raises(InputError):
        edits.set_weights(network, entry, np.array([np.nan]))


def test_reset_returns_to_the_last_draw_and_spares_frozen_weights(network, wiring):
    drawn = redrawn(edits.freeze(network, np.array([0])), replace(wiring, spread=0.01))
    assert drawn.weights[0] == network.weights[0]
    assert 0.005 < np.abs(drawn.weights[1:]).max() <= 0.01
    moved = drawn.with_weights(drawn.weights + drawn.structure.trainable)
    assert_array_equal(moved.restarted().weights, drawn.weights)


def test_a_huge_network_is_refused(wiring):
    with pytest.raises(InputError, match="limit"):
        layered((100_000, 100_000, 1), ("tanh", "linear"), False, wiring)


@pytest.mark.parametrize(
    "damage",
    [
        lambda s: {"entries": s.entries + 1},
        lambda s: {"sources": s.sources[::-1]},
        lambda s: {"targets": s.targets + 1},
        lambda s: {"activations": ("softmax", "relu", "linear")},
        lambda s: {"activations": ("tanh", "relu", "softmax")},
        lambda s: {"cross_entropy": True},
        lambda s: {"ids": np.zeros_like(s.ids)},
    ],
)
def test_a_damaged_structure_is_refused(network, damage):
    with pytest.raises(InputError):
        replace(network.structure, **damage(network.structure)).check()
