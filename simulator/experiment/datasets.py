"""From settings to a data set."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from simulator.data.bundled import BUNDLED, bundled_dataset
from simulator.data.dataset import Dataset
from simulator.data.derived import DERIVED
from simulator.data.generators import Request, generate, typed_examples
from simulator.data.reproduction import reproducing
from simulator.data.sequences import LANGUAGES, sequence_dataset
from simulator.data.series import is_series
from simulator.data.signals import SIGNALS, signal_tables
from simulator.data.table import Tables
from simulator.data.tabular import dataset_from_table
from simulator.errors import InputError
from simulator.experiment.images import data as image_data
from simulator.experiment.settings import Settings
from simulator.experiment.settings.data import (
    ENCODE,
    FORECAST,
    TABLE,
    TYPED,
    is_in_time,
    takes_derived,
)
from simulator.streams import Stream

_TABLE_SETTINGS = ("target", "ignore", "categorical", "keep", "task", "window", "gap_markers")


def make_dataset(
    settings: Settings, tables: Tables | None = None, like: Dataset | None = None, epoch: int = 0
) -> Dataset:
    """`like` is a data set whose coding and scaling a trained network depends on."""
    data = _examples(settings, tables, like, epoch)
    if settings.task == ENCODE and not is_in_time(data) and settings.data not in (TYPED, "drift"):
        data = reproducing(data)
    return with_start(with_derived(data, settings.derived), settings)


def with_start(data: Dataset, settings: Settings) -> Dataset:
    """A series gains the input that marks its start when the network has loops."""
    wanted = bool(settings.loops) and is_series(data)
    return data if wanted == data.adds_start else replace(data, adds_start=wanted)


def _examples(
    settings: Settings, tables: Tables | None, like: Dataset | None, epoch: int
) -> Dataset:
    key, seed = settings.data, settings.seed
    encoding = like.origin.encoding if like and like.origin else None
    reading: dict[str, Any] = {"validation": settings.validation, "seed": seed}
    random, turn = Stream.DATA.generator(seed, epoch), math.radians(settings.drift * epoch)
    request = Request(
        settings.points, settings.noise, settings.classes, settings.bits, random, turn
    )
    if key in LANGUAGES:
        return sequence_dataset(key, settings.points, settings.length, settings.lag, **reading)
    forecasts = key == TABLE and settings.task == FORECAST
    if not forecasts and (pictures := image_data.dataset_for(settings, tables, like)):
        return pictures
    if key == TYPED:
        return typed_examples(np.ones((1, settings.inputs)), np.ones((1, settings.outputs)))
    if key in BUNDLED and like and like.origin:
        return dataset_from_table(like.origin.table, encoding=encoding, **reading)
    if key in BUNDLED:
        return bundled_dataset(key, **reading)
    if key in SIGNALS:
        tables = signal_tables(key, request)
        reading |= {"task": FORECAST, "window": settings.window}
    elif key != TABLE:
        return generate(key, request, **reading)
    elif tables is None:
        raise InputError("No table has been opened yet.")
    else:
        reading |= {name: getattr(settings, name) for name in _TABLE_SETTINGS}
    return dataset_from_table(tables.table, test=tables.test, encoding=encoding, **reading)


def with_derived(data: Dataset, keys: tuple[str, ...]) -> Dataset:
    """Those of the derived inputs that the data has the axes for."""
    usable = (key for key in dict.fromkeys(keys) if DERIVED[key].axes_needed <= len(data.axes))
    return replace(data, derived=tuple(usable) if takes_derived(data) else ())
