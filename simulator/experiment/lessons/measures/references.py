"""A run against an answer that is known by other means."""

import numpy as np

from simulator.arrays import Floats
from simulator.data.dataset import TRAIN, VALIDATION
from simulator.data.generators import GENERATORS
from simulator.engine import measures
from simulator.experiment.lessons.measures.registry import measure
from simulator.experiment.lessons.trial import Trial
from simulator.experiment.moment import Moment


@measure
def excess_over_least_squares(trial: Trial) -> float:
    """How far the training error is above that of the best straight line, as a share of it."""
    moment = trial.trained().moment
    inputs, targets = moment.examples(TRAIN)
    augmented = np.column_stack([np.ones(len(inputs)), inputs])
    misses = augmented @ np.linalg.lstsq(augmented, targets)[0] - targets
    return moment.score(TRAIN).error / (np.square(misses).sum(axis=1).mean() / 2) - 1


@measure
def gap_from_truth(trial: Trial) -> float:
    """The mean distance of the output from the true function or posterior, over the examples."""
    moment = trial.trained().moment
    outputs = measures.respond(moment.network, moment.examples(TRAIN).inputs).out[0]
    return np.abs(outputs - _truth(moment, TRAIN)).mean()


@measure
def rmse_over_noise(trial: Trial) -> float:
    """The validation RMSE as a multiple of the true function's own, which is all noise."""
    moment = trial.trained().moment
    noise = moment.examples(VALIDATION).targets[:, 0] - _truth(moment, VALIDATION)
    return np.sqrt(2 * moment.score(VALIDATION).error / np.square(noise).mean())


@measure
def gap_from_worked_step(trial: Trial, error: float, weights: list[float]) -> float:
    """The largest difference from a printed error before one update, and the weights after it."""
    run = trial.start()
    before = run.moment.score(TRAIN).error
    run.train(updates=1)
    return np.abs([before - error, *(run.moment.network.weights - weights)]).max()


def _truth(moment: Moment, part: int) -> Floats:
    generator, data = GENERATORS[moment.settings.data], moment.data
    if generator.truth is None:
        raise ValueError(f"The data set {data.name} has no known function behind it.")
    return generator.truth(data.points[data.parts[part].rows] * generator.scale)
