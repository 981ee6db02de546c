"""Data sets whose inputs are the pixels of an image."""

from typing import Any

from simulator.data import digits, pixel_tables
from simulator.data.dataset import Dataset
from simulator.data.table import Tables
from simulator.experiment.images import hints, layers
from simulator.experiment.settings import Settings
from simulator.experiment.settings.data import TABLE


def dataset_for(settings: Settings, tables: Tables | None, like: Dataset | None) -> Dataset | None:
    """None unless the settings ask for images."""
    if settings.data == digits.DIGITS:
        data = digits.varied_digits(settings.images, settings.validation, settings.seed)
    elif settings.data == digits.ZIP_CODES:
        data = digits.zip_codes(settings.validation, settings.seed)
    elif settings.data == TABLE and tables and (like.picture if like else wants_pixels(settings)):
        data = pixel_tables.images_from_table(tables, like, **_reading(settings))
    else:
        return None
    return layers.with_frame(settings, hints.applied(settings, data))


def wants_pixels(settings: Settings) -> bool:
    return settings.pixels or any(stage.field[0] > 1 for stage in settings.stack)


def _reading(settings: Settings) -> dict[str, Any]:
    keys = ("target", "ignore", "categorical", "keep", "task", "validation", "seed")
    return {key: getattr(settings, key) for key in keys}
