"""Settings for a series that is too short to spare its latest rows for early stopping."""

from dataclasses import fields
from typing import Any

import numpy as np

from simulator.data.dataset import TRAIN
from simulator.data.signals import SIGNALS
from simulator.data.table import Tables
from simulator.experiment.datasets import make_dataset
from simulator.experiment.forecasting import autoregression
from simulator.experiment.settings import Settings
from simulator.experiment.settings.data import FORECAST, TABLE

_MOST_ROWS = 1000
_SMOOTH = 0.05  # of the variance
_DECAY, _L1 = 9, 0.9  # per unit of noise variance and for one example
_OTHER_TRAINING = {"rule", "momentum", "batch", "grow", "prune"}


def for_short_series(chosen: dict[str, Any], tables: Tables | None = None) -> dict[str, Any]:
    """If a test part is held out already, all the rest trains, and penalties curb the network.

    As a prior on the weights would have it, the penalties grow with the noise and shrink with the
    number of examples. What a linear fit leaves over stands for the noise.
    """
    forecasts = chosen.get("task") == FORECAST if tables else chosen.get("data") in SIGNALS
    if not forecasts or chosen.keys() & _OTHER_TRAINING or chosen.get("hidden") == ():
        return {}
    if chosen.get("validation") or (tables and tables.table.rows > _MOST_ROWS):
        return {}
    given = {field.name: chosen[field.name] for field in fields(Settings) if field.name in chosen}
    data = make_dataset(Settings(**{"data": TABLE, **given, "validation": 0.0}), tables)
    training = data.parts[TRAIN]
    is_tested = len(training.rows) < len(data.points)
    is_short = 4 * len(data.axes) <= len(training.rows) <= _MOST_ROWS  # yet enough for a linear fit
    if not (is_short and (is_tested or "validation" in chosen)):
        return {}
    noise = np.square(autoregression(data)[training.rows] - training.targets).mean()
    # A smooth series may be a trend, which bounded units cannot follow beyond what they have seen.
    is_bounded = noise > _SMOOTH and len(chosen.get("hidden", ())) < 2
    network = {"hidden": (8,), "activation": ("sigmoid",)} if is_bounded else {}
    size = 2 if "sigmoid" in (network | chosen).get("activation", ()) else 1  # of its weights
    return network | {
        "validation": 0.0,
        "decay": float(f"{_DECAY / size**2 * noise / len(training.rows):.2g}"),
        "l1": float(f"{_L1 / size * noise / len(training.rows):.2g}") * ("decay" not in chosen),
        "batch": 0,
        "rate": 0.01,
        "patience": 200,
        "stop_epoch": 2000,
    }
