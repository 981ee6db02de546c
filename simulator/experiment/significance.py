"""How much each input matters, by the size of its weights and by the outputs' sensitivity to it.

Both are in the network's own units, in which a table's columns are scaled alike.
"""

import numpy as np

from simulator.arrays import Floats
from simulator.engine import measures
from simulator.engine.network import Network
from simulator.engine.newton import one_blas_thread
from simulator.experiment.matrices import link_matrix, read_by, weights_of


def weight_sizes(network: Network) -> Floats:
    """For each input, √(Σ w²) over the links that leave it."""
    structure = network.structure
    squares = np.square(network.weights[structure.entries])
    return np.sqrt(np.bincount(structure.sources, squares, len(structure.ids))[structure.layer(0)])


def sensitivities(network: Network, inputs: Floats) -> Floats:
    """For each input x, the mean of |∂y/∂x| over the examples and the outputs y."""
    one_blas_thread()
    structure = network.structure
    net, out = measures.respond(network, inputs, np.arange(len(structure.ids)))
    layers = []
    for number, name in enumerate(structure.activations, 1):
        units, sources = structure.layer(number), read_by(structure, number)
        weights = weights_of(network, link_matrix(structure, units, sources))
        slopes = None if name == "softmax" else measures.activation_curve(name, net[units])[1]
        layers.append((units, sources, weights, slopes))
    total = np.zeros(structure.sizes[0])
    for output in structure.layer(-1):
        effect = np.zeros_like(out)  # ∂y/∂(each unit's output), [unit, example]
        effect[output] = 1.0
        for units, sources, weights, slopes in reversed(layers):
            if slopes is None:  # softmax: ∂yₖ/∂netⱼ = yₖ (δₖⱼ − yⱼ)
                deltas = out[output] * (effect[units] - out[units])
            else:
                deltas = slopes * effect[units]
            effect[sources] += weights.T @ deltas
        total += np.abs(effect[structure.layer(0)]).mean(axis=1)
    return total / structure.sizes[-1]
