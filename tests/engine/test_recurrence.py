import numpy as np
import pytest

from simulator.engine import measures, recurrence
from simulator.engine.builders import Wiring, layered
from simulator.engine.kernels.layout import Examples, Hinted
from simulator.engine.learner import Learner, train
from simulator.engine.method import Method

LENGTHS = (5, 1, 8, 3)
CASES = [
    ((3, 6, 1), ("tanh", "sigmoid"), True, ("self", "hidden")),
    ((3, 5, 3), ("scaled-tanh", "softmax"), True, ("self", "hidden", "output")),
    ((2, 4, 3, 2), ("sigmoid", "tanh", "linear"), False, ("self", "output")),
    ((2, 17, 1), ("tanh", "tanh"), False, ("hidden", "output")),
]
FUNCTIONS = {
    "tanh": np.tanh,
    "scaled-tanh": lambda a: 1.7159 * np.tanh(2 * a / 3),
    "sigmoid": lambda a: 1 / (1 + np.exp(-a)),
    "linear": lambda a: a,
    "softmax": lambda a: np.exp(a) / np.exp(a).sum(),
}


def problem(sizes, activations, cross_entropy, loops, seed=0):
    random = np.random.default_rng(seed)
    wiring = Wiring(random, 0.7)
    network = recurrence.with_loops(
        layered(sizes, activations, cross_entropy, wiring), loops, wiring
    )
    inputs = random.normal(size=(sum(LENGTHS), sizes[0]))
    inputs[:, -1] = np.isin(np.arange(len(inputs)), np.cumsum((0, *LENGTHS)))
    labels = random.integers(max(sizes[-1], 2), size=len(inputs))
    return network, Examples(inputs, np.eye(max(sizes[-1], 2))[labels][:, -sizes[-1] :])


def unfolded_error(network, weights, examples, depth=10**6):
    """The summed error, step by step with full matrices. It takes complex weights, whose imaginary
    parts carry a derivative; dropping them at a cut is what truncation does to the gradient."""
    structure, total = network.structure, 0
    matrix = np.zeros((len(structure.ids),) * 2, dtype=complex)
    matrix[structure.targets, structure.sources] = weights[structure.entries]
    for inputs, target in zip(*examples, strict=True):
        if inputs[-1]:
            values, step = np.zeros(len(matrix), dtype=complex), 0
        values = values.real + 0j if step % depth == 0 else values
        values[: structure.starts[1]], step = (1, *inputs), step + 1
        for layer, name in enumerate(
            structure.activations, 1
        ):  # later units still hold the last step
            values[structure.layer(layer)] = FUNCTIONS[name](
                matrix[structure.layer(layer)] @ values
            )
        y = values[structure.layer(-1)]
        if not structure.cross_entropy:
            total += ((target - y) ** 2).sum() / 2
        else:
            total -= (target * np.log(y) + (len(y) == 1) * (1 - target) * np.log(1 - y)).sum()
    return total


def complex_step(error, weights):
    return np.array(
        [error(weights + 1e-30j * nudge).imag / 1e-30 for nudge in np.eye(len(weights))]
    )


@pytest.mark.parametrize("case", CASES)
def test_gradients_through_time_agree_with_finite_differences(case):
    network, examples = problem(*case)
    expected = [
        measures.finite_difference(network, examples, k, 1e-6) for k in range(len(network.weights))
    ]
    assert np.allclose(measures.gradient(network, examples), expected, atol=1e-7)


@pytest.mark.parametrize("depth", [0, 1, 3])
@pytest.mark.parametrize("case", CASES[:3])
def test_a_clipped_update_agrees_with_an_independent_unfolding(case, depth):
    network, examples = problem(*case)
    steps, weights = sum(LENGTHS), network.weights
    assert measures.score(network, examples).error == pytest.approx(
        unfolded_error(network, weights, examples).real / steps
    )
    gradient = (
        complex_step(lambda w: unfolded_error(network, w, examples, depth or 99), weights) / steps
    )
    for clip in (0, 0.05):
        method = Method(rate=0.1, batch=0, unfold=depth, clip=clip)
        trained = train(Learner(network), method, examples, examples, 1)[0]
        share = clip / np.linalg.norm(gradient) if clip else 1
        assert np.allclose(trained.network.weights, weights - 0.1 * share * gradient, atol=1e-13)


def test_it_agrees_with_pytorch():
    torch = pytest.importorskip("torch")
    network, (inputs, targets) = problem(*CASES[0])
    first, second = network.weights[:60].reshape(6, 10), network.weights[60:]
    rnn = torch.nn.RNN(3, 6).double()
    given = (first[:, 1:4], first[:, 4:], first[:, 0], np.zeros(6))
    for parameter, values in zip(rnn.parameters(), given, strict=True):
        parameter.data = torch.tensor(values)
    states = torch.cat([rnn(part)[0] for part in torch.tensor(inputs).split(LENGTHS)])
    logits = states @ torch.tensor(second[1:]) + second[0]
    torch.nn.functional.binary_cross_entropy_with_logits(
        logits, torch.tensor(targets[:, 0])
    ).backward()
    ours = measures.gradient(network, Examples(inputs, targets))[:60].reshape(6, 10)
    assert np.allclose(ours[:, 4:], rnn.weight_hh_l0.grad) and np.allclose(
        ours[:, 1:4], rnn.weight_ih_l0.grad
    )


@pytest.mark.parametrize("rule, batch", [("sgd", 1), ("adam", 3), ("quickprop", 0), ("newton", 0)])
def test_single_updates_equal_a_run_and_the_error_falls(rule, batch):
    network, examples = problem(*CASES[1])
    method = Method(rule, rate=0.05, momentum=0.5, batch=batch, shuffle_key=3)
    whole, log = train(Learner(network), method, examples, examples, 12)
    stepped = Learner(network)
    for _ in range(12):
        stepped = train(stepped, method, examples, examples, 1)[0]
    assert np.array_equal(stepped.network.weights, whole.network.weights)
    assert whole.clock.examples == 4 * whole.clock.epoch and log[-1, 2] < log[0, 2]


def test_the_jacobian_reaches_back_through_earlier_steps():
    network, examples = problem(*CASES[2])
    rows = measures.gradient_rows(network, examples.inputs, np.eye(2)[None])
    for entry in range(0, len(network.weights), 5):
        nudge = 1e-6 * np.eye(len(network.weights))[entry]
        above, below = (
            measures.respond(network.with_weights(network.weights + d), examples.inputs).net
            for d in (nudge, -nudge)
        )
        assert np.allclose(rows[:, :, entry], (above - below).T / 2e-6, atol=1e-7)


@pytest.mark.parametrize("case", CASES[:3])
def test_the_hints_gradient_agrees_with_finite_differences(case):
    network, examples = problem(*case[:3], loops=())
    twins = examples.inputs + np.random.default_rng(1).normal(size=examples.inputs.shape)

    def penalised(weights):
        trial = network.with_weights(weights)
        gaps = measures.respond(trial, examples.inputs).out - measures.respond(trial, twins).out
        return measures.score(trial, examples).error + 0.7 * (gaps**2).sum(axis=0).mean()

    nudges = 1e-6 * np.eye(len(network.weights))
    expected = (
        np.array([penalised(network.weights + d) - penalised(network.weights - d) for d in nudges])
        / 2e-6
    )
    hinted = Hinted(*examples, twins, 0.7)
    assert np.allclose(measures.gradient(network, hinted), expected, atol=1e-7)
    trained, log = train(Learner(network), Method(rate=0.1, batch=0), hinted, examples, 1)
    assert np.allclose(trained.network.weights, network.weights - 0.1 * expected, atol=1e-7)
    assert log[0, 2] == log[0, 4]  # the curve leaves the penalty out
