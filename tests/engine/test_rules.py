"""Whole training runs against implementations that share no code with ours."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Perceptron, SGDRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor

from simulator.engine import edits, measures
from simulator.engine.builders import Wiring, layered
from simulator.engine.kernels import epochs
from simulator.engine.kernels.layout import Examples
from simulator.engine.learner import Learner, train
from simulator.engine.method import Method
from tests.engine import reference

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def trained(network, method, examples, epoch_count):
    learner = Learner(network)
    updates = learner.updates_until(epoch_count, method, len(examples.inputs))
    return train(learner, method, examples, reference.nothing_like(examples), updates)


def problem(sizes, activations, cross_entropy=False, count=24):
    random = np.random.default_rng(0)
    network = layered(sizes, activations, cross_entropy, Wiring(random))
    return network, reference.random_examples(random, network, count)


def layer_tables(network):
    """For each layer, the weights as [source, target] and the biases."""
    s, table = network.structure, reference.matrix(network)
    layers = [(s.layer(n - 1), s.layer(n)) for n in range(1, len(s.sizes))]
    return [(table[np.ix_(up, down)].T.copy(), table[up, 0].copy()) for down, up in layers]


def quickprop_change(slope, last_slope, last, rate, growth):
    """Case by case, as Fahlman describes it."""
    if last == 0:
        return -rate * slope
    downhill = np.sign(slope) == -np.sign(last)
    towards, towards_before = -np.sign(last) * slope, -np.sign(last) * last_slope
    if towards > growth / (1 + growth) * towards_before:
        jump = growth * last
    else:
        jump = slope / (last_slope - slope) * last if slope != last_slope else 0
    return jump - downhill * rate * slope


def plain_run(network, method, examples, epoch_count):
    """The final weights, and each epoch's error and rate."""
    s, count = network.structure, len(examples.inputs)
    w, rate, history = network.weights, method.rate, []
    errors, batch, t = [reference.error(network, examples)], method.batch or count, 0
    change = last_slope = mean = square = np.zeros_like(w)
    for epoch in range(1, epoch_count + 1):
        for first in range(0, count, batch):
            rows, t = reference.part(examples, slice(first, first + batch)), t + 1
            slope = reference.gradient(network.with_weights(w), rows)
            slope *= len(rows.inputs) if method.sum_gradients else 1
            penalty = method.decay * w + method.l1 * np.sign(w)
            slope = (slope + penalty * (method.decay_biases | ~s.is_bias)) * s.trainable
            if method.rule == "adam":
                mean, square = 0.9 * mean + 0.1 * slope, 0.999 * square + 0.001 * slope**2
                change = -rate * mean / (1 - 0.9**t) / (np.sqrt(square / (1 - 0.999**t)) + 1e-8)
            elif method.rule == "quickprop":
                each = np.vectorize(quickprop_change, otypes=[float])
                change, last_slope = each(slope, last_slope, change, rate, method.max_growth), slope
            else:
                change = -rate * slope + method.momentum * change
            w = w + change
        errors.append(reference.error(network.with_weights(w), examples))
        if method.rule == "adaptive" and epoch % method.rate_window == 0:
            fell = errors[-1] < errors[-1 - method.rate_window]
            rate += method.rate_up if fell else -method.rate_down * rate
        history.append((errors[-1], rate))
    return w, np.array(history)


METHODS = [
    Method(),
    Method(batch=4),
    Method(batch=0),
    Method(batch=4, sum_gradients=True, rate=0.01),
    Method(momentum=0.8, rate=0.01),
    Method(batch=10, momentum=0.9, decay=0.1),
    Method(l1=0.01, decay=0.05, decay_biases=True),
    Method("adaptive", batch=0, rate=0.2, rate_up=0.2),
    Method("adaptive", batch=3, momentum=0.3, rate_window=2),
    Method("adam", rate=0.003),
    Method("adam", rate=0.01, batch=8, decay=0.01, l1=0.001),
    Method("quickprop", rate=0.2, batch=0, decay=0.001),
]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(len(reference.OUTPUTS)))
def test_runs_agree_with_plain_numpy(method, seed):
    random = np.random.default_rng(seed)
    tangled = reference.random_network(random, reference.OUTPUTS[seed])
    free = edits.freeze(tangled, np.arange(len(tangled.weights)), False)
    free = edits.set_weights(free, np.arange(len(free.weights)), free.weights + 0.01)
    examples = reference.random_examples(random, tangled, 21)
    for network in (tangled, free):
        learner, log = trained(network, method, examples, 6)
        weights, history = plain_run(network, method, examples, 6)
        assert_allclose(learner.network.weights, weights, atol=1e-8)
        assert_allclose(log[:, [epochs.TRAIN_ERROR, epochs.STEP_SIZE]], history, atol=1e-8)
        fixed = ~network.structure.trainable
        assert (learner.network.weights[fixed] == network.weights[fixed]).all()


@pytest.mark.parametrize("batch", [0, 150])
def test_batches_of_hundreds_agree_with_plain_numpy(batch):
    network, examples = problem((5, 9, 2), ("tanh", "linear"), count=301)
    method = Method(batch=batch, rate=0.1)
    expected = plain_run(network, method, examples, 3)[0]
    assert_allclose(trained(network, method, examples, 3)[0].network.weights, expected, atol=1e-12)


@pytest.mark.parametrize("batch", [1, 8, 24])
@pytest.mark.parametrize(
    ("hidden", "output", "outputs"),
    [("tanh", "linear", 2), ("relu", "sigmoid", 1), ("sigmoid", "softmax", 3)],
)
def test_momentum_and_decay_agree_with_scikit_learn(batch, hidden, output, outputs):
    network, examples = problem((3, 6, 5, outputs), (hidden, hidden, output), output != "linear")
    if output == "sigmoid":
        examples = Examples(examples.inputs, examples.targets.round())
    method = Method(rate=0.02, momentum=0.7, decay=0.01, batch=batch)
    peer = (MLPRegressor if output == "linear" else MLPClassifier)(
        hidden_layer_sizes=(6, 5),
        activation={"sigmoid": "logistic"}.get(hidden, hidden),
        solver="sgd",
        alpha=method.decay * batch,
        batch_size=batch,
        learning_rate_init=method.rate,
        momentum=method.momentum,
        nesterovs_momentum=False,
        shuffle=False,
        warm_start=True,
        max_iter=1,
    )
    labels = {"softmax": examples.targets.argmax(axis=1), "sigmoid": examples.targets[:, 0]}
    targets = labels.get(output, examples.targets)
    peer.fit(examples.inputs, targets)
    peer.coefs_, peer.intercepts_ = map(list, zip(*layer_tables(network), strict=True))
    peer.set_params(max_iter=8).fit(examples.inputs, targets)
    ours = layer_tables(trained(network, method, examples, 8)[0].network)
    for (weights, biases), *theirs in zip(ours, peer.coefs_, peer.intercepts_, strict=True):
        assert_allclose(weights, theirs[0], atol=1e-10)
        assert_allclose(biases, theirs[1], atol=1e-10)


@pytest.mark.parametrize("rule", ["perceptron", "lms"])
def test_single_layer_rules_agree_with_scikit_learn(rule):
    method = Method(rule, rate=0.05)
    network, (inputs, targets) = problem((3, 1), (method.kind.output,))
    same = {"eta0": method.rate, "max_iter": 10, "tol": None, "shuffle": False, "penalty": None}
    peer = SGDRegressor(learning_rate="constant", **same) if rule == "lms" else Perceptron(**same)
    [(weights, biases)] = layer_tables(network)
    peer.fit(inputs, targets.round().ravel(), coef_init=weights.T, intercept_init=biases)
    ours = trained(network, method, Examples(inputs, targets.round()), 10)[0].network.weights
    assert_allclose(ours, np.append(peer.intercept_, peer.coef_), atol=1e-12)


def test_single_layer_rules_leave_hidden_layers_alone():
    network, examples = problem((2, 3, 1), ("tanh", "linear"))
    changed = trained(network, Method("lms"), examples, 1)[0].network.weights != network.weights
    assert changed.tolist() == [False] * 9 + [True] * 4


@pytest.mark.parametrize("rule", ["sgd", "adam"])
def test_runs_agree_with_pytorch(rule):
    torch = pytest.importorskip("torch")
    network, examples = problem((4, 7, 3), ("tanh", "softmax"), True)
    method = Method(rule, rate=0.02, momentum=0.9, decay=0.01, decay_biases=True, batch=5)
    tables = [torch.tensor(t, requires_grad=True) for pair in layer_tables(network) for t in pair]
    kind, extra = (torch.optim.SGD, {"momentum": 0.9}) if rule == "sgd" else (torch.optim.Adam, {})
    optimiser = kind(tables, lr=method.rate, weight_decay=method.decay, **extra)
    batches = list(zip(*(torch.tensor(array).split(5) for array in examples), strict=True))
    for x, r in batches * 10:
        optimiser.zero_grad()
        net = torch.tanh(x @ tables[0] + tables[1]) @ tables[2] + tables[3]
        torch.nn.functional.cross_entropy(net, r).backward()
        optimiser.step()
    ours = layer_tables(trained(network, method, examples, 10)[0].network)
    for table, theirs in zip((t for pair in ours for t in pair), tables, strict=True):
        assert_allclose(table, theirs.detach(), atol=1e-10)


def test_quickprop_jumps_to_the_bottom_of_a_parabola():
    network = layered((1, 1), ("linear",), False, Wiring(np.random.default_rng(0), 0, False))
    example = Examples(np.ones((1, 1)), np.full((1, 1), 3.0))
    learner = trained(network, Method("quickprop", rate=1.5), example, 2)[0]
    assert learner.network.weights.item() == pytest.approx(3)


def test_newton_agrees_with_levenberg_marquardt_by_finite_differences():
    network, examples = problem((2, 3, 2), ("tanh", "linear"))
    network = edits.freeze(network, np.array([1, 10]))
    method, free = Method("newton", decay=0.01), network.structure.trainable
    roots = np.sqrt(method.decay * ~network.structure.is_bias)

    def residuals(w):
        y = reference.forward(network.with_weights(w), examples.inputs)[1][:, -2:]
        return np.append((y - examples.targets) / np.sqrt(len(y)), roots * w)

    w, damping, accepted = network.weights, method.damping, 0
    while accepted < 6:
        jacobian, trial = reference.differences(residuals, w)[:, free], w.copy()
        curvature = jacobian.T @ jacobian + damping * np.eye(free.sum())
        trial[free] -= np.linalg.solve(curvature, jacobian.T @ residuals(w))
        if np.square(residuals(trial)).sum() < np.square(residuals(w)).sum():
            w, damping, accepted = trial, damping / 10, accepted + 1
        else:
            damping *= 10
    assert_allclose(trained(network, method, examples, 6)[0].network.weights, w, atol=1e-6)


def test_newton_finds_least_squares_and_follows_a_small_change_of_the_data():
    network, examples = problem((3, 1), ("linear",))
    learner, design = Learner(network), np.column_stack([np.ones(24), examples.inputs])
    for targets in (examples.targets, examples.targets + 1e-4):
        moved = Examples(examples.inputs, targets)
        learner = train(learner, Method("newton"), moved, moved, 20)[0]
        best = np.linalg.lstsq(design, targets)[0].ravel()
        assert_allclose(learner.network.weights, best, atol=1e-7)


def test_worked_step_a():
    network = problem((2, 2, 2), ("sigmoid", "sigmoid"))[0]
    start = [0.35, 0.15, 0.2, 0.35, 0.25, 0.3, 0.6, 0.4, 0.45, 0.6, 0.5, 0.55]
    biases = network.structure.is_bias
    network = edits.freeze(network.with_weights(np.array(start)), np.flatnonzero(biases))
    example = Examples(np.array([[0.05, 0.1]]), np.array([[0.01, 0.99]]))
    learner, log = trained(network, Method(rate=0.5), example, 1)
    hidden = [0.149780716, 0.199561432, 0.249751144, 0.299502287]
    output = [0.358916480, 0.408666186, 0.511301270, 0.561370121]
    assert round(measures.score(network, example).error, 9) == 0.298371109
    assert learner.network.weights[~biases].round(9).tolist() == hidden + output
    assert round(log[0, epochs.TRAIN_ERROR], 9) == 0.291027774


def test_worked_step_b():
    network = problem((2, 1, 1), ("sigmoid", "linear"))[0]
    network = network.with_weights(np.array([0.1, 0.2, -0.1, 0.05, 0.3]))
    example = Examples(np.array([[1.0, 0.0]]), np.ones((1, 1)))
    change = trained(network, Method(rate=0.5), example, 1)[0].network.weights - network.weights
    assert measures.backpropagate(network, example)[1].out[3:].round(6).tolist() == [
        0.574443,
        0.222333,
    ]
    assert round(measures.score(network, example).error, 6) == 0.302383
    assert change.round(6).tolist() == [0.028516, 0.028516, 0, 0.388834, 0.223363]
