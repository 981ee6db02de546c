"""Data sets whose inputs are the pixels of an image."""

from simulator.data.dataset import Dataset
from simulator.data.table import Tables
from simulator.experiment.settings import Settings


def dataset_for(settings: Settings, tables: Tables | None, like: Dataset | None) -> Dataset | None:
    """None unless the settings ask for images."""
    return None
