"""From settings to a data set and a network."""

import math
from dataclasses import replace
from typing import Any, NamedTuple, cast

import numpy as np

from simulator.data.bundled import BUNDLED, bundled_dataset
from simulator.data.dataset import Dataset
from simulator.data.derived import DERIVED
from simulator.data.generators import Request, generate, typed_examples
from simulator.data.table import Table
from simulator.data.tabular import dataset_from_table
from simulator.engine import builders, newton
from simulator.engine.method import NEWTON
from simulator.engine.network import Network
from simulator.errors import InputError
from simulator.experiment.settings import Settings
from simulator.experiment.settings.data import TABLE, TYPED
from simulator.experiment.settings.network import OUTPUTS, Output
from simulator.streams import Stream


class Tables(NamedTuple):
    table: Table
    test: Table | None = None


def make_dataset(
    settings: Settings, tables: Tables | None = None, like: Dataset | None = None, epoch: int = 0
) -> Dataset:
    """`like` is a data set whose coding and scaling a trained network depends on."""
    key, seed = settings.data, settings.seed
    if key == TABLE:
        if tables is None:
            raise InputError("No table has been opened yet.")
        data = dataset_from_table(
            tables.table,
            test=tables.test,
            target=settings.target,
            ignore=settings.ignore,
            categorical=settings.categorical,
            task=cast(Any, settings.task),
            validation=settings.validation,
            seed=seed,
            encoding=like.origin.encoding if like and like.origin else None,
        )
    elif key == TYPED:
        data = typed_examples(np.ones((1, settings.inputs)), np.ones((1, settings.outputs)))
    elif key in BUNDLED and like and like.origin:
        table, encoding = like.origin.table, like.origin.encoding
        data = dataset_from_table(
            table, validation=settings.validation, seed=seed, encoding=encoding
        )
    elif key in BUNDLED:
        data = bundled_dataset(key, settings.validation, seed)
    else:
        random, turn = Stream.DATA.generator(seed, epoch), math.radians(settings.drift * epoch)
        sizes = settings.points, settings.noise, settings.classes, settings.bits
        data = generate(key, Request(*sizes, random, turn), settings.validation, seed)
    return with_derived(data, settings.derived)


def with_derived(data: Dataset, keys: tuple[str, ...]) -> Dataset:
    """Those of the derived inputs that the data has the axes for."""
    usable = (key for key in dict.fromkeys(keys) if DERIVED[key].axes_needed <= len(data.axes) <= 2)
    return replace(data, derived=tuple(usable))


def output_for(settings: Settings, data: Dataset) -> Output:
    key = settings.method.kind.output or settings.output
    if key == "auto":
        key = "softmax" if len(data.classes) > 2 else "sigmoid" if data.classes else "linear"
    return OUTPUTS[key]


def activations_for(settings: Settings, data: Dataset) -> tuple[str, ...]:
    """The last activation named also serves any further hidden layers."""
    named = settings.activation
    hidden = (named[min(layer, len(named) - 1)] for layer in range(len(settings.hidden)))
    return (*hidden, output_for(settings, data).activation)


def wiring_for(settings: Settings, place: int = 0) -> builders.Wiring:
    random = Stream.WEIGHTS.generator(settings.seed, settings.draw, place)
    spread = None if settings.initial_range < 0 else settings.initial_range
    return builders.Wiring(random, spread, settings.biases)


def make_network(settings: Settings, data: Dataset) -> Network:
    sizes = (len(data.input_names), *settings.hidden, len(data.outputs))
    cross_entropy = output_for(settings, data).cross_entropy
    return builders.layered(
        sizes, activations_for(settings, data), cross_entropy, wiring_for(settings)
    )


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
