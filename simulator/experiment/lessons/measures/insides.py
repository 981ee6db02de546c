"""What the hidden units, their weights and their gradients are doing."""

import numpy as np

from simulator.arrays import Floats
from simulator.engine import measures
from simulator.experiment.lessons.measures.registry import measure
from simulator.experiment.lessons.trial import Trial
from simulator.experiment.moment import Moment

_FLAT = 0.1  # a unit is saturated where its slope is below this share of its steepest


@measure
def hidden_unit_spread(trial: Trial) -> float:
    """The largest difference between two first-layer units' weights from the same input."""
    return np.ptp(_first_layer(trial.trained().moment), axis=0).max()


@measure
def saturated_share(trial: Trial) -> float:
    """Of the first hidden layer's responses to the training examples, before any training."""
    moment = trial.start().moment
    structure, inputs = moment.structure, moment.examples().inputs
    net = measures.respond(moment.network, inputs, structure.layer(1)).net
    slopes = measures.activation_curve(structure.activations[0], np.append(0.0, net))[1]
    return (slopes[1:] < _FLAT * slopes[0]).mean()


@measure
def first_layer_gradient_share(trial: Trial) -> float:
    """The size of the first layer's gradient over the output layer's, before any training."""
    moment = trial.start().moment
    structure, gradient = moment.structure, measures.gradient(moment.network, moment.examples())
    layers = structure.layer_of[structure.targets[structure.first_links]]
    return _size(gradient[layers == 1]) / _size(gradient[layers == layers.max()])


@measure
def noise_weight_share(trial: Trial, at_best: bool = False) -> float:
    """The size of the weights from the noise inputs over that of the weights from the others."""
    run = trial.trained()
    if at_best:
        run.seek(run.moment.record.update)
    is_noise = np.array([name.startswith("noise") for name in run.moment.data.input_names])
    weights = _first_layer(run.moment)[:, -len(is_noise) :]
    return _size(weights[:, is_noise]) / _size(weights[:, ~is_noise])


def _first_layer(moment: Moment) -> Floats:
    """[unit, source] of a fully linked first layer."""
    structure = moment.structure
    links = [structure.incoming(unit) for unit in structure.layer(1)]
    return moment.network.weights[structure.entries[np.array(links)]]


def _size(values: Floats) -> float:
    return np.sqrt(np.square(values).mean())
