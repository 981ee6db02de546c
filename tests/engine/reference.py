"""Plain NumPy that shares nothing with the kernels, and random networks to compare them on."""

import numpy as np

from simulator.engine import edits
from simulator.engine.draft import Draft
from simulator.engine.kernels.layout import Examples
from simulator.engine.network import CONSTANT

FUNCTIONS = {
    "threshold": lambda a: (a > 0).astype(float),
    "linear": lambda a: a,
    "sigmoid": lambda a: 1 / (1 + np.exp(-a)),
    "tanh": np.tanh,
    "relu": lambda a: np.maximum(a, 0),
    "softmax": lambda a: np.exp(a) / np.exp(a).sum(axis=1, keepdims=True),
}
SLOPES = {
    "threshold": np.zeros_like,
    "linear": np.ones_like,
    "sigmoid": lambda a: np.exp(-a) / (1 + np.exp(-a)) ** 2,
    "tanh": lambda a: np.cosh(a) ** -2,
    "relu": lambda a: (a > 0).astype(float),
}
HIDDEN = ("linear", "sigmoid", "tanh", "relu", "threshold")
OUTPUTS = [(name, False) for name in HIDDEN[:-1]] + [("sigmoid", True), ("softmax", True)]


def matrix(network):
    """The weights as [target, source]."""
    s = network.structure
    table = np.zeros((len(s.ids), len(s.ids)))
    table[s.targets, s.sources] = network.weights[s.entries]
    return table


def forward(network, inputs):
    """net and out, each [row, unit]."""
    s, table = network.structure, matrix(network)
    net, out = np.zeros((2, len(inputs), len(s.ids)))
    out[:, CONSTANT], out[:, s.layer(0)] = 1, inputs
    for number, name in enumerate(s.activations, 1):
        units = s.layer(number)
        net[:, units] = out @ table[units].T
        out[:, units] = FUNCTIONS[name](net[:, units])
    return net, out


def error(network, examples):
    s, r = network.structure, examples.targets
    y = forward(network, examples.inputs)[1][:, s.layer(-1)]
    if s.activations[-1] == "softmax":
        return -(r * np.log(y)).sum() / len(r)
    if s.cross_entropy:
        return -(r * np.log(y) + (1 - r) * np.log(1 - y)).sum() / len(r)
    return ((r - y) ** 2).sum() / 2 / len(r)


def deltas(network, examples):
    s, table = network.structure, matrix(network)
    net, out = forward(network, examples.inputs)
    delta, top = np.zeros_like(out), s.layer(-1)
    delta[:, top] = out[:, top] - examples.targets
    if not s.cross_entropy and s.activations[-1] != "threshold":
        delta[:, top] *= SLOPES[s.activations[-1]](net[:, top])
    for number in range(len(s.sizes) - 2, 0, -1):
        units = s.layer(number)
        delta[:, units] = delta @ table[:, units] * SLOPES[s.activations[number - 1]](net[:, units])
    return delta


def gradient(network, examples):
    """Of the mean error."""
    s = network.structure
    by_link = deltas(network, examples).T @ forward(network, examples.inputs)[1]
    return np.bincount(s.entries, by_link[s.targets, s.sources]) / len(examples.inputs)


def differences(function, weights, step=1e-6):
    """The derivative of a function by each weight, in the last axis."""
    nudges = step * np.eye(len(weights))
    slopes = [(function(weights + n) - function(weights - n)) / (2 * step) for n in nudges]
    return np.stack(slopes, axis=-1)


def random_network(random, output=("linear", False), largest=7):
    """Full, sparse, shared and sliding links between any layers; some frozen, some pruned."""
    draft = Draft(output[1])
    names = ["linear", *random.choice(HIDDEN, random.integers(0, 4)).tolist(), output[0]]
    for number, name in enumerate(names):
        size = int(random.integers(2 if name == "softmax" else 1, largest + 1))
        units = draft.add_layer(number, size, name)
        for below in range(number):
            if below == number - 1 or random.random() < 0.4:
                _link(draft, random, draft.layers[below].units, units)
        biased = [unit for unit in units if number and random.random() < 0.9]
        draft.add_links(CONSTANT, biased, draft.add_entries(random.uniform(-1, 1, len(biased))))
    network = draft.finish()
    luck = random.random(len(network.weights))
    network = edits.freeze(network, np.flatnonzero(luck < 0.1))
    return edits.prune(network, np.flatnonzero(luck > 0.9))


def _link(draft, random, sources, targets):
    j, i = np.indices((len(targets), len(sources)))
    entries = draft.add_entries(random.uniform(-1, 1, j.shape) / np.sqrt(len(sources)))
    style, kept = random.integers(6), np.ones(j.shape, dtype=bool)
    if style == 0:
        kept = (random.random(j.shape) < 0.6) | (i + j == 0)
    elif style == 1:
        entries = random.choice(entries.ravel()[:3], j.shape)
    elif style == 2:
        entries = entries.ravel()[i + j * random.integers(2)]
    elif style == 3:
        kept, entries = (i >= j) & (i < j + 3), entries.ravel()[np.maximum(i - j, 0)]
    draft.add_links(np.array(sources)[i[kept]], np.array(targets)[j[kept]], entries[kept])


def random_examples(random, network, count):
    sizes = network.structure.sizes
    targets = random.random((count, sizes[-1]))
    if network.structure.activations[-1] == "softmax":
        targets = np.eye(sizes[-1])[targets.argmax(axis=1)]
    return Examples(random.normal(size=(count, sizes[0])), targets)


def part(examples, rows):
    return Examples(examples.inputs[rows], examples.targets[rows])


def nothing_like(examples):
    return part(examples, slice(0))
