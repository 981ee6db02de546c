"""From a scene to a run."""

from dataclasses import replace
from typing import Any

import numpy as np

from simulator.data.generators import typed_examples
from simulator.data.table import Tables
from simulator.engine import edits as network_edits
from simulator.errors import InputError
from simulator.experiment.lessons.model import Scene
from simulator.experiment.run import Run


def stage(scene: Scene, tables: Tables | None = None, /, **overrides: Any) -> Run:
    """The scene's run at update 0. Its typed weights apply only while they fit the network."""
    run = Run.start(tables, **(scene.settings | overrides))
    moment = run.moment
    if scene.examples and tables is None and "data" not in overrides:
        points, targets = _typed(scene.examples, len(moment.data.axes), len(moment.data.outputs))
        moment = replace(moment, data=typed_examples(points, targets))
    network = moment.network
    if scene.weights and len(scene.weights) == len(network.weights):
        entries = np.arange(len(scene.weights))
        network = network_edits.set_weights(network, entries, np.array(scene.weights)).as_initial()
    if scene.freeze_biases:
        network = network_edits.freeze(network, np.flatnonzero(network.structure.is_bias))
    if moment is run.moment and network is moment.network:
        return run
    return Run.from_moment(moment.with_network(network), run.stops)


def _typed(
    examples: list[tuple[list[float], list[float]]], inputs: int, outputs: int
) -> tuple[np.ndarray, np.ndarray]:
    if any((len(point), len(target)) != (inputs, outputs) for point, target in examples):
        raise InputError(
            f"Each of the scene's examples needs {inputs} inputs and {outputs} targets."
        )
    points, targets = zip(*examples, strict=True)
    return np.array(points, dtype=np.float64), np.array(targets, dtype=np.float64)
