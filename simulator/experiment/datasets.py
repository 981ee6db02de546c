"""From settings to a data set."""

import math
from dataclasses import replace
from typing import Any, cast

import numpy as np

from simulator.data.bundled import BUNDLED, bundled_dataset
from simulator.data.dataset import Dataset
from simulator.data.derived import DERIVED
from simulator.data.generators import Request, generate, typed_examples
from simulator.data.table import Tables
from simulator.data.tabular import dataset_from_table
from simulator.errors import InputError
from simulator.experiment.images import data as image_data
from simulator.experiment.settings import Settings
from simulator.experiment.settings.data import TABLE, TYPED
from simulator.streams import Stream


def make_dataset(
    settings: Settings, tables: Tables | None = None, like: Dataset | None = None, epoch: int = 0
) -> Dataset:
    """`like` is a data set whose coding and scaling a trained network depends on."""
    key, seed = settings.data, settings.seed
    if pictures := image_data.dataset_for(settings, tables, like):
        data = pictures
    elif key == TABLE:
        if tables is None:
            raise InputError("No table has been opened yet.")
        data = dataset_from_table(
            tables.table,
            test=tables.test,
            target=settings.target,
            ignore=settings.ignore,
            categorical=settings.categorical,
            keep=settings.keep,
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
