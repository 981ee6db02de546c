from itertools import pairwise

import numpy as np
import pytest

from simulator.engine import builders, edits, measures, pruning
from simulator.engine.kernels.layout import Examples
from simulator.engine.method import Method
from simulator.engine.saliency import DAMPING, PRUNERS, Assessment, hidden_positions
from simulator.errors import InputError
from tests.engine import reference


def layered(*sizes, kind="tanh", biases=True):
    wiring = builders.Wiring(np.random.default_rng(0), biases=biases)
    return builders.layered(sizes, [*[kind] * (len(sizes) - 2), "linear"], False, wiring)


def outputs(network, inputs):
    return reference.forward(network, inputs)[1][:, network.structure.layer(-1)]


def ridge(design, targets, kept):
    """The weights that minimise E + (DAMPING / 2) Σ w² using only some columns, and that value."""
    x, weights = design[:, kept], np.zeros(design.shape[1])
    weights[kept] = np.linalg.solve(x.T @ x + len(x) * DAMPING * np.eye(len(kept)), x.T @ targets)
    return weights, np.mean((design @ weights - targets) ** 2) / 2 + DAMPING / 2 * weights @ weights


@pytest.fixture
def fitted():
    """A linear unit at its minimum, where the quadratic model of the error is exact."""
    random = np.random.default_rng(1)
    inputs = random.normal(size=(60, 6)) @ random.normal(size=(6, 6))
    targets = inputs @ random.normal(size=6) + random.normal(size=60)
    design = np.column_stack([np.ones(60), inputs])
    network = layered(6, 1).with_weights(ridge(design, targets, np.arange(7))[0])
    return network, Examples(inputs, targets[:, None]), design


def test_the_surgeon_foretells_and_makes_the_best_refit_without_each_weight(fitted):
    network, examples, design = fitted
    surgeon, targets = Assessment(network, "obs", Method(), examples), examples.targets[:, 0]
    lowest = ridge(design, targets, np.arange(7))[1]
    for entry in range(7):
        weights, error = ridge(design, targets, np.delete(np.arange(7), entry))
        assert surgeon.of_weights[entry] == pytest.approx(error - lowest)
        assert pruning.without_weights(surgeon, np.array([entry])).weights == pytest.approx(weights)


def test_several_cuts_by_the_surgeon_are_backward_elimination(fitted):
    network, examples, design = fitted
    kept, order = list(range(7)), []
    for _ in range(5):
        errors = [ridge(design, examples.targets[:, 0], np.setdiff1d(kept, k))[1] for k in kept]
        order.append(kept.pop(np.argmin(errors)))
    surgeon = Assessment(network, "obs", Method(), examples)
    assert surgeon.least_salient(5, pruning.NO_ENTRIES).tolist() == order
    refit = ridge(design, examples.targets[:, 0], kept)[0]
    assert surgeon.weights_without(np.array(order)) == pytest.approx(refit)


def test_brain_damage_foretells_the_rise_with_no_refit(fitted):
    network, examples, _ = fitted

    def penalised(weights):
        error = reference.error(network.with_weights(weights), examples)
        return error + DAMPING / 2 * weights @ weights

    rises = [penalised(network.weights * row) - penalised(network.weights) for row in 1 - np.eye(7)]
    assert Assessment(network, "obd", Method(), examples).of_weights == pytest.approx(rises)


def test_the_surgeon_hands_a_units_work_to_its_twin():
    network, inputs = layered(3, 3, 2), np.random.default_rng(2).normal(size=(200, 3))
    weights = network.weights.copy()
    weights[4:8] = weights[:4]
    network = network.with_weights(weights)
    network = edits.freeze(network, np.arange(12))
    examples = Examples(inputs, outputs(network, inputs))
    errors = {}
    for pruner in ("obd", "obs"):
        assessment = Assessment(network, pruner, Method(), examples)
        errors[pruner] = reference.error(pruning.without_units(assessment, np.array([4])), examples)
    assert assessment.least_salient_units(1, pruning.NO_ENTRIES)[0] in (4, 5)
    assert errors["obs"] < 1e-4 * errors["obd"]


@pytest.mark.parametrize("seed", range(60))
def test_clearing_and_reviving_keep_the_function_of_any_network(seed):
    random = np.random.default_rng(seed)
    whole = reference.random_network(random, largest=4)
    inputs = reference.random_examples(random, whole, 20).inputs
    cut = edits.prune(whole, np.flatnonzero(random.random(len(whole.weights)) < 0.6))
    cleared = pruning.cleared(cut)
    revived = pruning.revived(cleared, whole)
    for network in (cleared, revived):
        network.structure.check()
        assert outputs(network, inputs) == pytest.approx(outputs(cut, inputs))
    assert cleared.structure.weight_count <= cut.structure.weight_count
    assert not revived.structure.pruned.any()


@pytest.mark.parametrize("biases", [True, False])
def test_a_unit_without_inputs_goes_only_if_a_bias_can_take_its_constant(biases):
    network = layered(2, 2, 1, kind="sigmoid", biases=biases)
    s = network.structure
    cut = edits.prune(network, s.entries[(s.targets == 3) & (s.sources > 0)])
    inputs = np.random.default_rng(0).normal(size=(5, 2))
    assert pruning.cleared(cut).structure.hidden == ((1,) if biases else (2,))
    assert outputs(pruning.cleared(cut), inputs) == pytest.approx(outputs(cut, inputs))


@pytest.mark.parametrize("pruner", PRUNERS)
@pytest.mark.parametrize("seed", range(12))
def test_any_network_can_be_pruned_to_the_end(pruner, seed):
    random = np.random.default_rng(seed)
    network = reference.random_network(random, reference.OUTPUTS[seed % 6], largest=4)
    assessment = Assessment(
        network, pruner, Method(), reference.random_examples(random, network, 30)
    )
    s = network.structure
    assert np.array_equal(np.isfinite(assessment.of_weights), s.trainable)
    assert np.flatnonzero(assessment.of_units >= 0).tolist() == hidden_positions(s).tolist()
    for position in hidden_positions(s):
        smaller = pruning.without_units(assessment, np.array([position]))
        smaller.structure.check()
        assert smaller.structure.position(s.ids[position]) is None
    way = [network, *pruning.path(assessment, 0)]
    assert all(a.structure.weight_count > b.structure.weight_count for a, b in pairwise(way))
    assert not way[-1].structure.trainable.any()
    assert all(not step.weights[step.structure.pruned].any() for step in way)


def test_a_hessian_that_cannot_fit_is_refused_before_any_work(monkeypatch):
    monkeypatch.delattr(measures, "gauss_newton")
    examples = Examples(np.zeros((1, 1000)), np.zeros((1, 1)))
    with pytest.raises(InputError, match=r"100,201 weights.*Optimal Brain Damage \(obd\)"):
        Assessment(layered(1000, 100, 1), "obs", Method(), examples)


def test_the_surgeon_works_among_the_weights_that_are_left(fitted):
    network, examples, design = fitted
    targets, kept = examples.targets[:, 0], np.array([0, 2, 3, 5, 6])
    weights, lowest = ridge(design, targets, kept)
    smaller = edits.prune(network.with_weights(weights), np.array([1, 4]))
    rises = [ridge(design, targets, kept[kept != entry])[1] - lowest for entry in kept]
    assert Assessment(smaller, "obs", Method(), examples).of_weights[kept] == pytest.approx(rises)
