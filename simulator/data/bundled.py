"""The real data sets that come with the program. Their makers are in resources/datasets."""

from dataclasses import dataclass, replace

from simulator.data.dataset import Dataset
from simulator.data.reader import read_table
from simulator.data.tabular import dataset_from_table
from simulator.errors import InputError
from simulator.locations import RESOURCES


@dataclass(frozen=True)
class Bundled:
    label: str
    file: str  # the target is its last column
    ignore: tuple[str, ...] = ()


BUNDLED = {
    "penguins": Bundled("Penguins", "penguins.csv", ("bill_depth_mm", "body_mass_g")),
    "penguins-all": Bundled("Penguins, four measurements", "penguins.csv"),
    "iris": Bundled("Iris", "iris.csv"),
}


def bundled_dataset(key: str, validation: float, seed: int) -> Dataset:
    if key not in BUNDLED:
        raise InputError(f'There is no data set "{key}". Choose from {", ".join(BUNDLED)}.')
    bundled = BUNDLED[key]
    table = replace(read_table(RESOURCES / "datasets" / bundled.file), name=bundled.label)
    return dataset_from_table(table, ignore=bundled.ignore, validation=validation, seed=seed)
