"""Which inputs matter, what an auto-associator keeps, and how well a series is forecast."""

import numpy as np

from simulator.data.dataset import TEST, TRAIN
from simulator.engine import measures
from simulator.experiment import reduction
from simulator.experiment.forecasting import autoregression
from simulator.experiment.lessons.measures.registry import measure
from simulator.experiment.lessons.trial import Trial
from simulator.experiment.significance import sensitivities, weight_sizes
from simulator.experiment.summary import rmse


@measure
def signal_over_noise(trial: Trial, by_weights: bool = False) -> float:
    """The least significant real input over the most significant noise input."""
    moment = trial.trained().moment
    network, inputs = moment.network, moment.examples().inputs
    values = weight_sizes(network) if by_weights else sensitivities(network, inputs)
    is_noise = np.array([name.startswith("noise") for name in moment.data.input_names])
    return values[~is_noise].min() / values[is_noise].max()


@measure
def angle_to_pca(trial: Trial) -> float:
    return reduction.angle_to_principal(trial.trained().moment)


@measure
def error_over_pca(trial: Trial) -> float:
    """The training error as a multiple of PCA's, with a component for each code unit."""
    moment = trial.trained().moment
    floor = reduction.principal(moment.data).error(min(moment.structure.hidden))
    return moment.score(TRAIN).error / floor


@measure
def examples_reproduced(trial: Trial) -> float:
    """How many training examples have every output within 0.5 of its input."""
    moment = trial.trained().moment
    inputs, targets = moment.examples()
    misses = measures.respond(moment.network, inputs).out.T - targets
    return (np.abs(misses) < 0.5).all(axis=1).sum()


@measure
def error_over_variance(trial: Trial, variance: float) -> float:
    """The mean squared test error, in the targets' own units, as a share of a given variance."""
    return rmse(trial.trained().moment, TEST) ** 2 / variance


@measure
def error_over_autoregression(trial: Trial) -> float:
    """The test error as a multiple of that of the least-squares fit to the same window."""
    moment = trial.trained().moment
    misses = (autoregression(moment.data) - moment.data.targets)[moment.data.parts[TEST].rows]
    return moment.score(TEST).error / (np.square(misses).sum(axis=1).mean() / 2)
