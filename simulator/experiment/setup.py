"""From settings and a data set to a network."""

import numpy as np

from simulator.data.dataset import Dataset
from simulator.engine import builders, fields, newton, recurrence
from simulator.engine.method import NEWTON
from simulator.engine.network import Network
from simulator.engine.stack import AVERAGE
from simulator.errors import InputError
from simulator.experiment.images import layers
from simulator.experiment.settings import Settings
from simulator.experiment.settings.network import OUTPUTS, Output
from simulator.streams import Stream


def output_for(settings: Settings, data: Dataset) -> Output:
    key = settings.method.kind.output or settings.output
    if key == "auto":
        key = "softmax" if len(data.classes) > 2 else "sigmoid" if data.classes else "linear"
    return OUTPUTS[key]


def activations_for(settings: Settings, data: Dataset) -> tuple[str, ...]:
    """The last activation named also serves any further hidden layers. Averages are linear."""
    named = settings.activation
    averages = {layer for layer, stage in enumerate(settings.stack) if stage.kind == AVERAGE}
    hidden = (
        "linear" if layer in averages else named[min(layer, len(named) - 1)]
        for layer in range(len(settings.hidden))
    )
    return (*hidden, output_for(settings, data).activation)


def wiring_for(settings: Settings, place: int = 0) -> builders.Wiring:
    random = Stream.WEIGHTS.generator(settings.seed, settings.draw, place)
    spread = None if settings.initial_range < 0 else settings.initial_range
    return builders.Wiring(random, spread, settings.biases)


def make_network(settings: Settings, data: Dataset) -> Network:
    settings, outputs = layers.with_sizes(settings, data), len(data.outputs)
    units = activations_for(settings, data), output_for(settings, data).cross_entropy
    wiring = wiring_for(settings)
    if settings.layers:
        return fields.stacked(layers.grid_of(data), settings.stack, outputs, *units, wiring)
    sizes = (len(data.input_names), *settings.hidden, outputs)
    return recurrence.with_loops(builders.layered(sizes, *units, wiring), settings.loops, wiring)


def check_together(settings: Settings, data: Dataset, network: Network) -> None:
    """Refuse settings, data and a network that would not train rightly together."""
    settings.check()
    output = output_for(settings, data)
    if output.activation == "softmax" and len(data.classes) < 3:
        raise InputError("Softmax needs three classes or more. For two, choose a sigmoid output.")
    if output.cross_entropy and not data.classes and not (np.abs(data.targets - 0.5) <= 0.5).all():
        raise InputError("Cross-entropy needs targets from 0 to 1. Choose a linear output.")
    if settings.method.kind.kernel == NEWTON:
        newton.require_room_for_hessian(network, "Newton's method", "Adam (adam)")
