"""Each program as a function from a problem, a batch size and a rule to `train(epochs)`.

One that cannot take the problem gives None. We shuffle and measure the error after every epoch, in
float64. The peers are spared both, and work in float32, which is their fastest.
"""

import ctypes
import ctypes.util
import tempfile
import warnings
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np

from simulator.data.dataset import TRAIN, Axis, Dataset
from simulator.engine.learner import Learner
from simulator.experiment.moment import Moment
from simulator.experiment.pauses import Reason
from simulator.experiment.run import Run
from simulator.experiment.settings import Settings, Stops
from tests.benchmarks.peers_problems import NET5, RATE, RECURRENT, ROWS, SIDE, STATE


def ours(problem, batch, rule):
    axes = [tuple(Axis(str(i)) for i in range(problem.sizes[end])) for end in (0, -1)]
    data = Dataset(problem.name, problem.inputs, problem.targets, np.full(ROWS, TRAIN), *axes)
    settings = Settings(rule=rule, rate=RATE, batch=batch)
    run = Run.from_moment(Moment(settings, data, Learner(problem.network)), Stops())

    def train(epochs):
        assert run.train(epochs).reason is Reason.EPOCHS

    return train


@cache
def _fann(name, result=None):
    function = getattr(ctypes.CDLL(ctypes.util.find_library("floatfann")), f"fann_{name}")
    function.restype = result
    return function


def _fann_examples(inputs, targets):
    with tempfile.TemporaryDirectory() as folder:
        path, header = Path(folder, "data"), f"{len(inputs)} {inputs.shape[1]} {targets.shape[1]}"
        np.savetxt(path, np.hstack([inputs, targets]), "%.8f", header=header, comments="")
        return ctypes.c_void_p(_fann("read_train_from_file", ctypes.c_void_p)(bytes(path)))


def fann(problem, batch, rule):
    if rule != "sgd" or problem.name in (NET5, RECURRENT):
        return None
    linear, tanh, online, whole = 0, 5, 0, 1  # from fann_data.h
    sizes = (ctypes.c_uint * len(problem.sizes))(*problem.sizes)
    net = ctypes.c_void_p(_fann("create_standard_array", ctypes.c_void_p)(len(sizes), sizes))
    for layers, activation in (("hidden", tanh), ("output", linear)):
        _fann(f"set_activation_function_{layers}")(net, activation)
        _fann(f"set_activation_steepness_{layers}")(net, ctypes.c_float(1))
    _fann("set_train_error_function")(net, linear)
    _fann("set_training_algorithm")(net, online if batch == 1 else whole)
    _fann("set_learning_rate")(net, ctypes.c_float(RATE))
    batches = zip(*problem.batches(ROWS if batch == 1 else batch, np.float32), strict=True)
    parts, learn = [_fann_examples(*pair) for pair in batches], _fann("train_epoch")

    def train(epochs):
        for part in parts * epochs:
            learn(net, part)

    return train


def _jax_model(problem):
    """The shapes of the weights, and the outputs as a function of them and the inputs."""
    import jax.numpy as jnp
    from jax import lax

    def layers(w, x):
        for weights, biases in zip(w[:-2:2], w[1:-2:2], strict=True):
            x = jnp.tanh(x @ weights + biases)
        return x @ w[-2] + w[-1]

    def net5(w, x):
        x = jnp.tanh(lax.conv(x.reshape(-1, 1, SIDE, SIDE), w[0], (2, 2), "VALID") + w[1])
        x = jnp.tanh(lax.conv(x, w[2], (1, 1), "VALID") + w[3])
        return layers(w[4:], x.reshape(-1, 64))

    def recurrent(w, x):
        def step(state, now):
            return jnp.tanh(now[:, None] * w[0] + state @ w[1] + w[2]), None

        return layers(w[3:], lax.scan(step, jnp.zeros((len(x), STATE)), x.T)[0])

    if problem.name == NET5:
        return [(2, 1, 3, 3), (2, 8, 8), (4, 2, 5, 5), (4, 4, 4), (64, 10), (10,)], net5
    if problem.name == RECURRENT:
        return [(STATE,), (STATE, STATE), (STATE,), (STATE, 1), (1,)], recurrent
    return [shape for pair in pairwise(problem.sizes) for shape in (pair, pair[1:])], layers


def jax(problem, batch, rule):
    import jax
    import jax.numpy as jnp

    (shapes, model), random = _jax_model(problem), np.random.default_rng(0)
    weights = [jnp.asarray(random.uniform(-0.1, 0.1, shape), jnp.float32) for shape in shapes]
    slopes_of = jax.grad(lambda w, x, r: 0.5 * jnp.square(r - model(w, x)).sum() / batch)

    def descend(w, pair):
        return jax.tree.map(lambda w, g: w - RATE * g, w, slopes_of(w, *pair)), None

    def adam(state, pair):
        w, mean, square, t = state
        slopes = slopes_of(w, *pair)
        mean = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, mean, slopes)
        square = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, square, slopes)
        rate, unbias = RATE / (1 - 0.9**t), 1 / (1 - 0.999**t)
        step = jax.tree.map(lambda m, v: rate * m / (jnp.sqrt(v * unbias) + 1e-8), mean, square)
        return (jax.tree.map(jnp.subtract, w, step), mean, square, t + 1), None

    zeros = [jnp.zeros_like(w) for w in weights]
    update, start = (descend, weights) if rule == "sgd" else (adam, (weights, zeros, zeros, 1.0))
    batches = [jnp.asarray(array) for array in problem.batches(batch, np.float32)]

    @jax.jit
    def run(state, batches, epochs):
        return jax.lax.fori_loop(0, epochs, lambda _, s: jax.lax.scan(update, s, batches)[0], state)

    return lambda epochs: jax.block_until_ready(run(start, batches, epochs))


def _torch_model(problem):
    """The modules that hold the weights, and the outputs as a function of the inputs."""
    import torch
    from torch import nn

    if problem.name == NET5:
        one, two = nn.Conv2d(1, 2, 3, 2, bias=False), nn.Conv2d(2, 4, 5, bias=False)
        top, biases = nn.Linear(64, 10), nn.ParameterList(map(torch.zeros, [(2, 8, 8), (4, 4, 4)]))

        def net5(x):
            x = torch.tanh(one(x.view(-1, 1, SIDE, SIDE)) + biases[0])
            return top(torch.tanh(two(x) + biases[1]).flatten(1))

        return nn.ModuleList([one, two, top, biases]), net5
    if problem.name == RECURRENT:
        loop, top = nn.RNN(1, STATE, batch_first=True), nn.Linear(STATE, 1)
        return nn.ModuleList([loop, top]), lambda x: top(loop(x[:, :, None])[1][0])
    parts = [part for pair in pairwise(problem.sizes) for part in (nn.Linear(*pair), nn.Tanh())]
    model = nn.Sequential(*parts[:-1])
    return model, model


def pytorch(problem, batch, rule):
    import torch

    torch.set_num_threads(1)
    modules, model = _torch_model(problem)
    kind = torch.optim.SGD if rule == "sgd" else torch.optim.Adam
    optimiser = kind(modules.parameters(), lr=RATE, fused=True)
    batches = list(zip(*map(torch.from_numpy, problem.batches(batch, np.float32)), strict=True))

    def train(epochs):
        for x, r in batches * epochs:
            optimiser.zero_grad()
            torch.nn.functional.mse_loss(model(x), r).backward()
            optimiser.step()

    return train


def scikit_learn(problem, batch, rule):
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor

    if problem.name in (NET5, RECURRENT):
        return None
    warnings.simplefilter("ignore", ConvergenceWarning)
    model = MLPRegressor(hidden_layer_sizes=problem.sizes[1:-1], activation="tanh", solver=rule)
    model.set_params(learning_rate_init=RATE, batch_size=batch, momentum=0, alpha=0, shuffle=False)
    model.set_params(nesterovs_momentum=False, n_iter_no_change=np.inf)
    [inputs], [targets] = problem.batches(ROWS, np.float32)
    return lambda epochs: model.set_params(max_iter=epochs).fit(inputs, targets.squeeze())


def installed_peers():
    found = {
        "FANN": ctypes.util.find_library("floatfann") and fann,
        "JAX": find_spec("jax") and jax,
        "PyTorch": find_spec("torch") and pytorch,
        "scikit-learn": find_spec("sklearn") and scikit_learn,
    }
    return {name: trainer for name, trainer in found.items() if trainer}
