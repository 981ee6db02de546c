"""Stacks of local, shared and averaging layers."""

import numpy as np
import pytest
from scipy.signal import correlate

from simulator.engine import fields, measures
from simulator.engine.builders import Wiring
from simulator.engine.kernels.layout import Examples
from simulator.engine.stack import Stage, read_stack, sheets
from simulator.errors import InputError

FIRST = "shared 3x3 stride 2 maps 2 pad 1"


def built(grid, *texts, outputs=10):
    stack = read_stack(texts)
    kinds = ["linear" if stage.kind == "average" else "tanh" for stage in stack]
    wiring = Wiring(np.random.default_rng(0))
    network = fields.stacked(grid, stack, outputs, [*kinds, "softmax"], True, wiring)
    network.structure.check()
    return network


@pytest.mark.parametrize(
    ("texts", "links", "weights"),
    [
        ((), 2570, 2570),
        (("full 12",), 3214, 3214),
        (("local 3x3 stride 2 pad 1", "local 5x5"), 1226, 1226),
        ((FIRST, "local 5x5"), 2266, 1132),
        ((FIRST, "shared 5x5 maps 4"), 5194, 1060),
    ],
)
def test_le_cuns_networks_have_the_published_counts(texts, links, weights):
    structure = built((16, 16), *texts).structure
    assert (structure.link_count, structure.weight_count) == (links, weights)


def test_a_shared_map_is_a_correlation_and_an_average_is_a_mean():
    texts = "shared 3x2 maps 2 pad 2 tied", "average 2x2", "average all"
    network, image = built((6, 7), *texts), np.random.default_rng(1).normal(size=(6, 7))
    s = network.structure
    inputs = np.append(image, np.zeros(s.sizes[0] - image.size))[None]
    out = measures.respond(network, inputs, np.arange(len(s.ids))).out[:, 0]
    below, maps, means, whole = (sheet.ids for sheet in sheets((6, 7), read_stack(texts)))
    for number, units in enumerate(maps):
        links = s.incoming(units[0, 0])
        weight = dict(zip(s.sources[links], network.weights[s.entries[links]], strict=True))
        kernel = np.vectorize(weight.get)(below[0, :3, :2])
        expected = np.tanh(correlate(np.pad(image, 1), kernel, "valid") + weight[0])
        assert out[units] == pytest.approx(expected)
        assert out[means[number]] == pytest.approx(expected.reshape(3, 2, 4, 2).mean(axis=(1, 3)))
        assert out[whole[number]].item() == pytest.approx(expected.mean())


@pytest.mark.parametrize(
    ("grid", "texts"),
    [
        ((8, 8), ("shared 3x3 maps 2 pad 2", "average 2x2", "local 3x3 maps 2", "full 3")),
        ((1, 12), ("shared 1x3 maps 3 tied", "shared 1x4 stride 2 maps 2", "average all")),
    ],
)
def test_the_gradient_matches_finite_differences(grid, texts):
    network, random = built(grid, *texts, outputs=3), np.random.default_rng(2)
    examples = Examples(random.normal(size=(3, network.structure.sizes[0])), np.eye(3))
    entries = range(len(network.weights))
    expected = [measures.finite_difference(network, examples, entry, 1e-6) for entry in entries]
    assert measures.gradient(network, examples) == pytest.approx(expected, abs=1e-7)


def test_a_cone_widens_down_to_the_pixels():
    structure = built((16, 16), FIRST, "shared 5x5 maps 4").structure
    inside = fields.cone(structure, structure.layer(2)[0])
    assert [inside[structure.layer(i)].sum() for i in range(4)] == [11 * 11, 2 * 5 * 5, 1, 0]


@pytest.mark.parametrize(
    "text",
    [FIRST, "average 2x2", "average 1x3 stride 1", "average all", "shared 1x3 tied", "full 9"],
)
def test_a_layer_is_written_as_it_is_read(text):
    assert str(Stage.read(text.upper().replace("X", "×"))) == text


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (("conv 3",), "is not a layer"),
        (("local 0x3",), "is not a layer"),
        (("local 3x3 tied",), "cannot have 'tied'"),
        (("local 17x17",), "larger than the 16×16"),
        (("local 3x3", "local 3x3 pad 1"), "Only the first"),
        (("full 4", "local 1x1"), "no rows and columns"),
        (("local 3x3 pad 9",), "only padding"),
        (("shared 3x3 maps 999999",), "fewer maps"),
        (("shared 1x1 maps 1000", "shared 9x9 maps 1000"), "the limit"),
    ],
)
def test_a_stack_that_cannot_be_built_is_refused_with_the_cause(texts, cause):
    with pytest.raises(InputError, match=cause):
        built((16, 16), *texts)
