import numpy as np
import pytest
from numpy.testing import assert_allclose

from simulator.engine import measures
from simulator.engine.builders import Wiring, layered
from simulator.engine.kernels.layout import Examples
from simulator.errors import InputError
from tests.engine import reference


def fixed(sizes, activations, cross_entropy, weights):
    network = layered(sizes, activations, cross_entropy, Wiring(np.random.default_rng(0)))
    return network.with_weights(np.array(weights, dtype=float))


@pytest.mark.parametrize("output", reference.OUTPUTS)
@pytest.mark.parametrize("rows", [1, 5])
def test_gradients_agree_with_finite_differences(output, rows):
    for seed in range(12):
        random = np.random.default_rng(seed)
        network = reference.random_network(random, output)
        # Pruned weights would put some units exactly on the corner of ReLU or the step.
        network = network.with_weights(network.weights + 0.01)
        examples = reference.random_examples(random, network, rows)
        entries = range(len(network.weights))
        expected = [measures.finite_difference(network, examples, i, 1e-6) for i in entries]
        assert_allclose(measures.gradient(network, examples), expected, atol=1e-7)


@pytest.mark.parametrize("output", [*reference.OUTPUTS, ("threshold", False)])
@pytest.mark.parametrize("rows", [1, 2, 8, 13, 129, 300])
def test_every_number_agrees_with_plain_numpy(output, rows):
    for seed in range(10):
        random = np.random.default_rng([seed, rows])
        network = reference.random_network(random, output, largest=21)
        examples = reference.random_examples(random, network, rows)
        everyone = np.arange(len(network.structure.ids))
        response = measures.respond(network, examples.inputs, everyone)
        for ours, theirs in zip(response, reference.forward(network, examples.inputs), strict=True):
            assert_allclose(ours.T, theirs, atol=1e-12)
        assert_allclose(measures.score(network, examples).error, reference.error(network, examples))
        expected = reference.gradient(network, examples)
        assert_allclose(measures.gradient(network, examples), expected, atol=1e-12)


@pytest.mark.parametrize("seed", range(10))
def test_one_example_gives_every_unit_its_numbers(seed):
    random = np.random.default_rng(seed)
    network = reference.random_network(random)
    example = reference.random_examples(random, network, 1)
    expected = (*reference.forward(network, example.inputs), reference.deltas(network, example))
    for ours, theirs in zip(measures.backpropagate(network, example)[1], expected, strict=True):
        assert_allclose(ours, theirs[0], atol=1e-12)


@pytest.mark.parametrize("output", reference.OUTPUTS)
def test_gauss_newton_is_the_hessian_where_outputs_meet_their_targets(output):
    random = np.random.default_rng(0)
    network = layered((2, 3, 3), ("tanh", output[0]), output[1], Wiring(random))
    inputs = random.normal(size=(9, 2))
    examples = Examples(inputs, measures.respond(network, inputs).out.T)
    expected = reference.differences(
        lambda weights: reference.gradient(network.with_weights(weights), examples), network.weights
    )
    assert_allclose(measures.gauss_newton(network, inputs), expected, atol=1e-8)
    assert_allclose(measures.gauss_newton(network, inputs, True), np.diag(expected), atol=1e-8)


@pytest.mark.parametrize("outputs", [1, 4])
def test_accuracy_counts_the_chosen_classes(outputs):
    random = np.random.default_rng(0)
    network = layered((3, outputs), ("sigmoid",), True, Wiring(random))
    inputs, labels = random.normal(size=(203, 3)), random.integers(max(outputs, 2), size=203)
    y = reference.forward(network, inputs)[1][:, -outputs:]
    chosen = y.argmax(axis=1) if outputs > 1 else y[:, 0] > 0.5
    targets = np.eye(outputs)[labels] if outputs > 1 else labels[:, None].astype(float)
    assert measures.score(network, Examples(inputs, targets)).accuracy == (chosen == labels).mean()
    assert (measures.classes_of(measures.respond(network, inputs).net) == chosen).all()


@pytest.mark.parametrize("name", reference.HIDDEN)
def test_activations_agree_with_the_library(name):
    net = np.append(np.linspace(-30, 30, 6001), [0, 1e-9, -1e-9])
    out, slopes = measures.activation_curve(name, net)
    assert_allclose(out, reference.FUNCTIONS[name](net), rtol=0, atol=5e-16)
    assert_allclose(slopes, reference.SLOPES[name](net), rtol=0, atol=1e-15)


def test_our_exponential_is_as_exact_as_the_librarys():
    net = np.linspace(-700, -40, 100_001)  # here the sigmoid is eˣ to the last place
    assert_allclose(measures.activation_curve("sigmoid", net)[0], np.exp(net), rtol=7e-16)


def test_a_point_on_a_perceptrons_line_falls_on_the_same_side_alone_and_in_company():
    corners = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    for a, b in 0.1 * np.random.default_rng(0).integers(-9, 10, (50, 2)):
        network = fixed((2, 1), ("threshold",), False, [round(-a - b, 1), a, b])
        alone = measures.backpropagate(network, Examples(corners[3:], np.ones((1, 1))))[1]
        assert alone.net[-1] == measures.respond(network, corners).net[0, 3]


def test_a_bias_alone_sets_the_output():
    network = fixed((2, 1), ("sigmoid",), True, [-1, 0, 0])
    assert measures.respond(network, np.ones((1, 2))).out.item() == pytest.approx(0.2689, abs=5e-5)


@pytest.mark.parametrize("output", reference.OUTPUTS)
def test_huge_net_inputs_stay_finite(output):
    network = fixed((1, 2), (output[0],), output[1], [0, 1000, 0, -1000])
    examples = Examples(np.array([[1.0], [-1.0]]), np.array([[0.0, 1], [0, 1]]))
    assert np.isfinite(measures.gradient(network, examples)).all()
    error = measures.score(network, examples).error
    assert error == pytest.approx(1000) if output[1] else np.isfinite(error)


def test_softmax_of_two_thousands_is_two_halves():
    network = fixed((1, 2), ("softmax",), True, [1000, 0, 1000, 0])
    assert measures.respond(network, np.zeros((1, 1))).out.ravel().tolist() == [0.5, 0.5]


def test_no_examples_have_no_score():
    network = fixed((1, 1), ("linear",), False, [0, 1])
    assert np.isnan(measures.score(network, Examples(*np.empty((2, 0, 1))))).all()
    assert measures.respond(network, np.empty((0, 1))).out.shape == (1, 0)


def test_the_wrong_number_of_inputs_is_refused_with_both_sizes():
    network = fixed((2, 1), ("linear",), False, [0, 1, 1])
    with pytest.raises(InputError, match=r"2 inputs.*given 6"):
        measures.respond(network, np.zeros((4, 6)))
    with pytest.raises(InputError, match="targets"):
        measures.score(network, Examples(np.zeros((4, 2)), np.zeros((3, 1))))


def test_weights_that_do_not_fit_the_structure_are_refused():
    with pytest.raises(InputError, match=r"3 weights.*given 2"):
        fixed((2, 1), ("linear",), False, [0, 1])
