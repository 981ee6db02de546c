"""The error as two weights vary and the rest stay as they are."""

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.engine import measures
from simulator.engine.kernels.layout import Examples
from simulator.engine.network import Network

_MOST_FOR_BOWL = 50  # weights


def error_surface(
    network: Network, examples: Examples, entries: Ints, across: Floats, up: Floats
) -> Floats:
    """[up, across]: the mean error with the two entries of the weights at those values."""
    trial = network.with_weights(network.weights.copy())  # ours alone, so it can change in place
    errors, (first, second) = np.empty((len(up), len(across))), entries.tolist()
    for row, column in np.ndindex(errors.shape):
        trial.weights[first], trial.weights[second] = across[column], up[row]
        errors[row, column] = measures.score(trial, examples).error
    return errors


def bottom_of_bowl(network: Network, examples: Examples, entries: Ints) -> Floats | None:
    """The two entries' best values, for linear units, whose surface is a bowl. Otherwise None."""
    if network.structure.activations != ("linear",) or len(network.weights) > _MOST_FOR_BOWL:
        return None
    curvature = measures.gauss_newton(network, examples.inputs)[np.ix_(entries, entries)]
    slope = measures.gradient(network, examples)[entries]
    return network.weights[entries] - np.linalg.lstsq(curvature, slope, rcond=1e-9)[0]
