"""How a run stands, as plain values that JSON can hold."""

import math
from typing import Any

import numpy as np

from simulator.data.dataset import TEST, TRAIN, VALIDATION
from simulator.engine import measures
from simulator.experiment.moment import Moment

PARTS = {"train": TRAIN, "validation": VALIDATION, "test": TEST}


def summarise(moment: Moment, stopped: str | None = None) -> dict[str, Any]:
    structure = moment.structure
    return {
        "epochs": moment.clock.epoch,
        "updates": moment.update,
        "hidden_units": sum(structure.hidden),
        "links": structure.link_count,
        "weights": structure.weight_count,
        "stopped": stopped,
        **{name: _scores(moment, part) for name, part in PARTS.items()},
    }


def rmse(moment: Moment, part: int) -> float:
    """The root mean square error over every output, in the targets' own units."""
    inputs, targets = moment.examples(part)
    scales = np.array([axis.scale for axis in moment.data.outputs])
    misses = (measures.respond(moment.network, inputs).out.T - targets) * scales
    with np.errstate(over="ignore"):
        return float(np.sqrt(np.square(misses).mean()))


def _scores(moment: Moment, part: int) -> dict[str, float | None] | None:
    if len(moment.data.parts[part].rows) == 0:
        return None
    scores = moment.score(part)._asdict()
    if not moment.data.classes:
        scores["rmse"] = rmse(moment, part)
    return {name: float(value) if math.isfinite(value) else None for name, value in scores.items()}
